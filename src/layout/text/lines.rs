//! A paragraph's lines: how they are evened out or justified, and where each stands in its box.

use std::ops::Range;

use unicode_linebreak::BreakOpportunity;

use super::Paragraph;
use super::breaker::measure_words;
use super::piece::without_end_spaces;
use crate::base::geom::{Length, Point, Rect, point, rect};
use crate::deck::Align;

/// The most that justifying adds to one gap, in ems.
const MOST_STRETCH: f32 = 1.0;

/// The pieces of a paragraph that share a line.
pub struct TextLine {
    pub(super) pieces: Range<usize>,
    /// In ems, without the spaces at its end.
    pub width: f32,
    /// The size of its largest type, as a multiple of the paragraph's. Its height goes by that.
    pub scale: f32,
    pub(super) is_hyphenated: bool,
    /// Whether it parts words that are better kept together.
    pub(super) splits_group: bool,
    /// What justifying adds to each of its gaps, in ems.
    pub(super) stretch: f32,
}

impl TextLine {
    /// The width of the widest of `lines`, in ems.
    pub fn widest(lines: &[Self]) -> f32 {
        lines.iter().map(|line| line.width).fold(0.0, f32::max)
    }

    /// The place in its paragraph at which it starts.
    pub fn start(&self) -> usize {
        self.pieces.start
    }

    /// The height of `lines`, where one of the paragraph's own size is 1.
    pub fn height(lines: &[Self]) -> f32 {
        lines.iter().map(|line| line.scale).sum()
    }
}

/// Whether the `narrower` lines are more, taller or more often end badly than `lines`.
fn is_worse(narrower: &[TextLine], lines: &[TextLine]) -> bool {
    let ends_badly = |line: &&TextLine| line.is_hyphenated || line.splits_group;
    let bad_ends = |lines: &[TextLine]| lines.iter().filter(ends_badly).count();
    narrower.len() > lines.len()
        || TextLine::height(narrower) > TextLine::height(lines) + 1e-3
        || bad_ends(narrower) > bad_ends(lines)
}

impl Paragraph {
    /// The rest of the paragraph, from a line's `start`.
    pub fn starting_at(&self, start: usize) -> Self {
        Self {
            words: measure_words(&self.pieces, start.min(self.pieces.len())).into(),
            ..self.clone()
        }
    }

    /// The lines as they are drawn: evened out if they are centred, and widened if justified.
    pub fn aligned_lines(&self, width: f32, align: Align) -> Vec<TextLine> {
        if align == Align::Centre {
            return self.balanced_lines(width);
        }
        let mut lines = self.lines(width);
        if align == Align::Justify {
            for line in &mut lines {
                self.justify(line, width);
            }
        }
        lines
    }

    /// As many lines as `width` gives, but as even as they can be, which suits centred text.
    pub fn balanced_lines(&self, width: f32) -> Vec<TextLine> {
        let lines = self.lines(width);
        if lines.len() <= 1 {
            return lines;
        }
        let mut best = None;
        let mut narrow = width / 2.0;
        let mut wide = width;
        for _ in 0..6 {
            let middle = (narrow + wide) / 2.0;
            let narrower = self.lines(middle);
            if is_worse(&narrower, &lines) {
                narrow = middle;
            } else {
                (wide, best) = (middle, Some(narrower));
            }
        }
        best.unwrap_or(lines)
    }

    /// Widens the gaps of a line until it fills `width`, unless it ends a paragraph or the gaps
    /// would be too wide.
    fn justify(&self, line: &mut TextLine, width: f32) {
        let pieces = &self.pieces[line.pieces.clone()];
        if pieces[pieces.len() - 1].break_after == Some(BreakOpportunity::Mandatory) {
            return;
        }
        let Some((_, inner)) = without_end_spaces(pieces).split_last() else {
            return;
        };
        let gaps = inner.iter().filter(|piece| piece.ends_in_gap()).count();
        let stretch = (width - line.width) / gaps as f32;
        if gaps > 0 && (0.0..=MOST_STRETCH * line.scale).contains(&stretch) {
            line.stretch = stretch;
            line.width = width;
        }
    }

    /// The leading to use in place of `asked`, so that tall scripts' lines do not touch.
    pub fn leading(&self, asked: f32, lines: usize) -> f32 {
        if !self.is_tall {
            return asked;
        }
        let least = if lines > 1 { 1.4 } else { 1.0 };
        asked.max(least)
    }

    /// Where the line starts when it is set in `area`, which is one line high.
    pub fn origin(&self, line: &TextLine, area: Rect, size: Length, align: Align) -> Point {
        let in_rtl = self.pieces[line.pieces.start].in_rtl;
        let share = match align {
            Align::Start | Align::Justify if in_rtl => 1.0,
            Align::End if in_rtl => 0.0,
            Align::Left | Align::Start | Align::Justify => 0.0,
            Align::Centre => 0.5,
            Align::Right | Align::End => 1.0,
        };
        point(
            area.x + (area.w - size * line.width) * share,
            area.y + (area.h + self.caps(line, size)) / 2.0,
        )
    }

    /// The line's box from its baseline to the top of its capitals.
    pub fn ink(&self, line: &TextLine, origin: Point, size: Length) -> Rect {
        rect(
            origin.x,
            origin.y - self.caps(line, size),
            size * line.width,
            self.caps(line, size),
        )
    }

    fn caps(&self, line: &TextLine, size: Length) -> Length {
        size * self.cap_height * line.scale
    }
}
