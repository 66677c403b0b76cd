//! Draws a line of a paragraph as runs of glyphs, in visual order.

use std::sync::Arc;

use unicode_bidi::{BidiInfo, Level};

use super::emoji::draw_color_glyphs;
use super::piece::{ICON_HEIGHT, PieceKind, TextPiece, without_end_spaces};
use super::shaper::WordRun;
use super::spacing::widen;
use super::{Paragraph, TextLine};
use crate::base::color::Color;
use crate::base::geom::{Length, Point, Rect, rect};
use crate::deck::Align;
use crate::frame::{Cluster, GlyphRun, Item, rect_path};

/// A stretch of a drawn line in one size and colour, which is one thing to a screen reader.
pub struct LineSegment {
    pub kind: SegmentKind,
    pub items: Vec<Item>,
    pub area: Rect,
    pub size: Length,
    pub color: Color,
    /// How far it stands above the baseline.
    pub rise: Length,
}

/// What a segment is, with a link's target or an icon's name.
#[derive(PartialEq)]
pub enum SegmentKind {
    Text,
    Link(Arc<str>),
    Icon(String),
}

impl SegmentKind {
    fn of(piece: &TextPiece) -> Self {
        match (&piece.ink, &piece.link) {
            (PieceKind::Icon(_, name), _) => Self::Icon(name.to_string()),
            (PieceKind::Word(_), Some(link)) => Self::Link(link.clone()),
            (PieceKind::Word(_), None) => Self::Text,
        }
    }
}

impl LineSegment {
    /// Its runs of glyphs.
    pub fn runs(&self) -> impl Iterator<Item = &GlyphRun> {
        self.items.iter().filter_map(|item| match item {
            Item::Text(run) => Some(run),
            _ => None,
        })
    }

    /// Underlines or strikes through a piece, from `start` on the baseline as far as `end`.
    fn add_decorations(&mut self, piece: &TextPiece, start: Point, end: Length) {
        for (is_wanted, drop) in [(piece.is_underlined, 0.1), (piece.is_struck, -0.3)] {
            if is_wanted && end > start.x {
                let y = start.y - self.rise + self.size * drop;
                let line = rect(start.x, y, end - start.x, self.size * 0.06);
                // It goes behind the letters, so that their run can be extended.
                self.items
                    .insert(0, Item::filled(rect_path(line, Length::ZERO), self.color));
            }
        }
    }

    /// Whether `piece`, in a paragraph of this `size`, belongs in it. Each icon has its own.
    fn accepts(&self, piece: &TextPiece, size: Length, color: Color) -> bool {
        let looks_alike = self.size == size * piece.scale
            && self.rise == size * piece.rise
            && self.color == color;
        looks_alike
            && matches!(piece.ink, PieceKind::Word(_))
            && self.kind == SegmentKind::of(piece)
    }
}

impl Paragraph {
    /// Draws the line in `area`, which is one line high.
    pub fn draw_in(
        &self,
        line: &TextLine,
        area: Rect,
        size: Length,
        align: Align,
        color: Color,
    ) -> impl Iterator<Item = Item> {
        let segments = self.draw(line, self.origin(line, area, size, align), size, color);
        segments.into_iter().flat_map(|segment| segment.items)
    }

    /// Draws the line, as segments in reading order.
    pub fn draw(
        &self,
        line: &TextLine,
        origin: Point,
        size: Length,
        color: Color,
    ) -> Vec<LineSegment> {
        let pieces = &self.pieces[line.pieces.clone()];
        let in_rtl = pieces[0].in_rtl;
        let mut pen = LinePen {
            at: origin,
            size,
            glyphs_left: pieces.iter().map(TextPiece::glyph_count).sum(),
            is_after_spaced: false,
        };
        let mut segments: Vec<LineSegment> = Vec::new();
        for (piece, gap) in visual_order(pieces, line) {
            let color = piece.color.unwrap_or(color);
            let segment = match segments.last_mut() {
                Some(last) if last.accepts(piece, size, color) => last,
                _ => segments.push_mut(pen.start_segment(piece, color)),
            };
            let start = pen.at;
            pen.draw(piece, gap, segment);
            if piece.is_underlined || piece.is_struck {
                segment.add_decorations(piece, start, pen.at.x.min(origin.x + size * line.width));
            }
        }

        if in_rtl {
            segments.reverse();
        }
        segments.retain(|segment| !segment.items.is_empty());
        for segment in &mut segments {
            // Glyphs are most of a large deck's memory, so runs give back their spare capacity.
            runs_mut(&mut segment.items).for_each(|run| run.glyphs.shrink_to_fit());
            draw_color_glyphs(&mut segment.items);
        }
        segments
    }
}

/// What a line draws from left to right, each with the room that is added after it, in ems.
fn visual_order<'a>(mut pieces: &'a [TextPiece], line: &TextLine) -> Vec<(&'a TextPiece, f32)> {
    let inked = without_end_spaces(pieces);
    let has_rtl = pieces[0].in_rtl || pieces.iter().any(|piece| piece.level.is_rtl());
    // A space at the end keeps words apart when text is copied, but here it would shift the line.
    if has_rtl {
        pieces = inked;
    }
    let mut drawn = Vec::with_capacity(pieces.len() + 1);
    for (index, piece) in pieces.iter().enumerate() {
        let gap = if index + 1 >= inked.len() {
            0.0
        } else if line.stretch > 0.0 && piece.ends_in_gap() {
            line.stretch
        } else {
            piece.kerning()
        };
        drawn.push((piece, gap));
    }
    if let Some(hyphen_point) = pieces.last().and_then(|last| last.hyphen_point.as_ref()) {
        drawn.push((&hyphen_point.hyphen, 0.0));
    }
    if !has_rtl {
        return drawn;
    }
    let levels: Vec<Level> = drawn.iter().map(|(piece, _)| piece.level).collect();
    let order = BidiInfo::reorder_visual(&levels);
    order.into_iter().map(|index| drawn[index]).collect()
}

/// Draws pieces from left to right along a baseline.
struct LinePen {
    at: Point,
    /// The paragraph's.
    size: Length,
    /// How many glyphs of the line are still to come. A new run gets room for them all.
    glyphs_left: usize,
    /// Whether the last piece was a part of a word with letter spacing.
    is_after_spaced: bool,
}

impl LinePen {
    fn start_segment(&self, piece: &TextPiece, color: Color) -> LineSegment {
        let size = self.size * piece.scale;
        let top = match piece.ink {
            PieceKind::Icon(..) => self.at.y - self.size * piece.rise - size * 0.9,
            PieceKind::Word(_) => self.at.y - size * 0.9,
        };
        LineSegment {
            kind: SegmentKind::of(piece),
            items: Vec::new(),
            area: rect(self.at.x, top, Length::ZERO, size * 1.15),
            size,
            color,
            rise: self.size * piece.rise,
        }
    }

    /// Adds `piece` to `segment`, and moves past it and a `gap` of so many ems.
    fn draw(&mut self, piece: &TextPiece, gap: f32, segment: &mut LineSegment) {
        match &piece.ink {
            PieceKind::Word(word) => self.draw_word(&word.parts, segment),
            PieceKind::Icon(frame, _) => segment.items.push(frame.placed(self.icon_area(piece))),
        }
        if gap != 0.0
            && let Some(Item::Text(run)) = segment.items.last_mut()
            && let Some(last) = run.glyphs.last_mut()
        {
            widen(last, &run.typeface, gap / piece.scale);
        }
        let is_spaced = piece.tail != 0.0 && !piece.is_space && piece.level.is_ltr();
        if is_spaced && self.is_after_spaced {
            join_last_clusters(&mut segment.items);
        }
        self.is_after_spaced = is_spaced;
        self.glyphs_left = self.glyphs_left.saturating_sub(piece.glyph_count());
        self.at.x += self.size * (piece.width + gap);
        segment.area.w = self.at.x - segment.area.x;
    }

    /// Like a round letter, an icon dips a little below the baseline.
    fn icon_area(&self, piece: &TextPiece) -> Rect {
        let size = self.size * piece.scale;
        rect(
            self.at.x + size * 0.05,
            self.at.y - self.size * piece.rise - size * (ICON_HEIGHT - 0.1),
            size * (piece.ink.width() - 0.1),
            size * ICON_HEIGHT,
        )
    }

    /// Adds to the last run where it can, so that a line is a few runs and not one for each word.
    fn draw_word(&self, parts: &[WordRun], segment: &mut LineSegment) {
        let mut origin = self.at;
        origin.y -= segment.rise;
        for part in parts {
            if part.glyphs.is_empty() {
                continue;
            }
            match segment.items.last_mut() {
                Some(Item::Text(run)) if run.typeface == part.typeface => append(run, part),
                _ => {
                    let run = self.start_run(part, origin, segment);
                    segment.items.push(Item::Text(run));
                }
            }
            origin.x += segment.size * part.width;
        }
    }

    fn start_run(&self, part: &WordRun, origin: Point, segment: &LineSegment) -> GlyphRun {
        let mut glyphs = Vec::with_capacity(self.glyphs_left);
        glyphs.extend_from_slice(&part.glyphs);
        GlyphRun {
            typeface: part.typeface.clone(),
            size: segment.size,
            paint: segment.color.into(),
            origin,
            glyphs,
            clusters: part.clusters.clone(),
        }
    }
}

fn append(run: &mut GlyphRun, part: &WordRun) {
    let before = run.glyphs.len();
    for Cluster { glyphs, text } in &part.clusters {
        run.clusters.push(Cluster {
            glyphs: before + glyphs.start..before + glyphs.end,
            text: text.clone(),
        });
    }
    run.glyphs.extend_from_slice(&part.glyphs);
}

/// The syllables of a word with letter spacing are still one word when they are copied.
fn join_last_clusters(items: &mut [Item]) {
    if let Some(Item::Text(run)) = items.last_mut()
        && let [.., first, second] = &mut run.clusters[..]
        && first.glyphs.end == second.glyphs.start
    {
        first.glyphs.end = second.glyphs.end;
        first.text.push_str(&second.text);
        run.clusters.pop();
    }
}

fn runs_mut(items: &mut [Item]) -> impl Iterator<Item = &mut GlyphRun> {
    items.iter_mut().filter_map(|item| match item {
        Item::Text(run) => Some(run),
        _ => None,
    })
}

/// Changes the colour of drawn text. Icons keep their own.
pub fn recolor(items: &mut [Item], color: Color) {
    runs_mut(items).for_each(|run| run.paint = color.into());
}
