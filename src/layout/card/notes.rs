//! What painting records about each text and picture, for the checks that follow it.

use std::borrow::Cow;
use std::sync::Arc;

use super::lines::SetLine;
use super::{Edging, Opening};
use crate::base::color::Color;
use crate::base::diag::Span;
use crate::base::geom::{Length, Point, Rect, Size, Transform, point};
use crate::frame::Item;
use crate::layout::text::LineSegment;
use crate::picture::Picture;
use crate::picture::subject::LostHeads;

/// Enough points to judge the contrast of one style, however often it is used.
const MOST_SAMPLES: usize = 30;

/// A picture as drawn, for the check on resolution and the list of art.
pub struct PictureNote {
    /// As the deck gives it.
    pub path: String,
    pub picture: Arc<Picture>,
    /// The room that the layout gives it.
    pub room: Size,
    pub opening: Opening,
    /// The size at which the whole picture is drawn.
    pub drawn: Size,
    /// The people whom `focus = "auto"` could not keep.
    pub losses: LostHeads,
    /// Whether its room is the whole card.
    pub fills_card: bool,
    /// Whether all of it shows, or the deck has chosen which part does.
    pub is_framed: bool,
    /// Whether cutdeck chose which part shows, by looking at the picture.
    pub is_auto_framed: bool,
    /// Whether the deck says how much bleed it includes, even if that is none.
    pub has_bleed: bool,
    pub is_tinted: bool,
    /// Whether the card chose it, and it is no sign or symbol.
    pub is_art: bool,
    pub span: Span,
}

/// A text as drawn, for the checks on size, contrast and the safe area.
#[derive(Clone)]
pub struct TextNote {
    /// The box round each line's capitals, on the card.
    pub lines: Vec<Rect>,
    /// Whether the lines are parallel to an edge of the card, so that their boxes are tight.
    pub is_square: bool,
    /// The corners of each line, on the card, if the text is slanted.
    pub slanted_corners: Vec<Point>,
    pub size: Length,
    pub color: Color,
    pub edging: Edging,
    /// Its runs of glyphs, numbered among all those on the card.
    pub runs: std::ops::Range<usize>,
    /// A few points that it covers.
    pub samples: Vec<Point>,
    /// The box round the widest stretch of words in each line, before `to_card` turns it.
    pub words: Vec<Rect>,
    pub to_card: Transform,
    /// Its words by size and colour, if it has named styles.
    pub(super) styled: Vec<StyledWords>,
    pub span: Span,
}

/// All the words of a text that have one size and colour.
#[derive(Clone)]
pub struct StyledWords {
    size: Length,
    color: Color,
    samples: Vec<Point>,
}

impl TextNote {
    /// The corners of each of its lines, on the card.
    pub fn corners(&self) -> impl Iterator<Item = Point> {
        let tight = self.lines.iter().filter(|_| self.is_square);
        let slanted = self.slanted_corners.iter().copied();
        tight.flat_map(|line| line.corners()).chain(slanted)
    }

    /// The text as one note for each size and colour in it.
    pub fn by_style(&self) -> Cow<'_, [Self]> {
        if self.styled.is_empty() {
            return Cow::Borrowed(std::slice::from_ref(self));
        }
        let notes = self.styled.iter().map(|words| Self {
            size: words.size,
            color: words.color,
            samples: words.samples.clone(),
            ..self.clone()
        });
        notes.collect()
    }

    /// Draws a line into `items`, and records where it went.
    pub(super) fn draw_line(&mut self, set: &SetLine, is_sampled: bool, items: &mut Vec<Item>) {
        let (paragraph, line) = (set.paragraph, &set.line);
        let origin = paragraph.origin(line, set.area, self.size, set.align);
        let mut widest: Option<Rect> = None;
        for segment in paragraph.draw(line, origin, self.size, self.color) {
            self.runs.end += segment.runs().count();
            // Icons and emoji are left out, so that contrast is sampled only behind letters.
            let has_letters = segment.runs().any(|run| !run.is_unseen());
            if has_letters && widest.is_none_or(|words| words.w < segment.area.w) {
                widest = Some(segment.area);
            }
            if paragraph.is_styled {
                self.add_styled(&segment);
            }
            items.extend(segment.items);
        }
        let ink = paragraph.ink(line, origin, self.size);
        self.lines.push(ink.transformed(self.to_card));
        if !self.is_square {
            let corners = ink.corners().map(|at| at.transformed(self.to_card));
            self.slanted_corners.extend(corners);
        }
        if let Some(Rect { x, w, .. }) = widest {
            let w = w.min(ink.right() - x);
            let words = Rect { x, w, ..ink };
            self.words.push(words);
            if is_sampled {
                self.samples.extend(samples(words, self.to_card));
            }
        }
    }

    fn add_styled(&mut self, segment: &LineSegment) {
        let seen = segment.runs().filter(|run| !run.is_unseen());
        let mut glyphs = seen.flat_map(|run| &run.glyphs);
        // Raised and lowered letters are meant to be small.
        if segment.rise != Length::ZERO || glyphs.all(|glyph| glyph.character.is_whitespace()) {
            return;
        }
        let (size, color) = (segment.size, segment.color);
        let mut known = self.styled.iter_mut();
        let words = match known.find(|known| known.size == size && known.color == color) {
            Some(known) => known,
            None => self.styled.push_mut(StyledWords {
                size,
                color,
                samples: Vec::new(),
            }),
        };
        if words.samples.len() < MOST_SAMPLES {
            words.samples.extend(samples(segment.area, self.to_card));
        }
    }
}

/// Points on the card near the start, middle and end of some words.
fn samples(area: Rect, to_card: Transform) -> [Point; 3] {
    let y = area.centre().y;
    [0.15, 0.5, 0.85].map(|share| point(area.x + area.w * share, y).transformed(to_card))
}
