//! Fits a card's text into its box, shrinking it as far as its floor.

use std::sync::Arc;

use super::TextNote;
use super::lines::{SetLine, Setter};
use crate::color::Color;
use crate::deck::Align;
use crate::diag::{Diagnostic, Span, error};
use crate::frame::Item;
use crate::geom::{Length, Point, Rect, Size, Transform, point, pt};
use crate::layout::text::Paragraph;

/// Shaped text, with the range of sizes at which it may be set.
pub struct TextBlock {
    pub paragraph: Paragraph,
    pub size: Length,
    pub floor: Length,
    pub leading: f32,
    pub color: Color,
    pub align: Align,
    /// The card's field that the text came from.
    pub field: Option<Arc<str>>,
    pub span: Span,
}

impl TextBlock {
    fn setter(&self, type_size: Length) -> Setter {
        Setter {
            type_size,
            leading: self.leading,
        }
    }

    /// The room that it takes at `type_size`, wrapped to `width`.
    pub fn measure(&self, width: Length, type_size: Length) -> Size {
        self.setter(type_size).measure(&self.paragraph, width)
    }

    fn fits(&self, room: Size, type_size: Length) -> bool {
        let needed = self.measure(room.w, type_size);
        needed.w.fits(room.w + type_size * 0.002) && needed.h.fits(room.h)
    }

    /// The largest size that fits, in steps of a quarter of a point.
    pub fn fitting_size(&self, room: Size) -> Option<Length> {
        const STEP: Length = pt(0.25);
        if self.fits(room, self.size) {
            return Some(self.size);
        }
        // A binary search, in steps above the floor.
        let mut good = 0;
        let mut bad = STEP.times_in(self.size - self.floor) + 1;
        while bad - good > 1 {
            let middle = (good + bad) / 2;
            if self.fits(room, self.floor + STEP * middle as f32) {
                good = middle;
            } else {
                bad = middle;
            }
        }
        let found = self.floor + STEP * good as f32;
        self.fits(room, found).then_some(found)
    }

    /// The error for text that has no `fitting_size`.
    pub fn overflow(&self, room: Size, large_print: bool) -> Diagnostic {
        let needed = self.measure(room.w, self.floor);
        let what = match &self.field {
            Some(field) => format!("`{field}`"),
            None => "text".to_owned(),
        };
        let why = if needed.w.fits(room.w) {
            format!("it needs {} of height and has {}", needed.h, room.h)
        } else {
            format!("a word or line is {} wide and has {}", needed.w, room.w)
        };
        let fix = if large_print {
            "give the card a `short` text, or add --edition jumbo"
        } else if !needed.w.fits(room.w) && self.paragraph.could_hyphenate {
            "set hyphenate = true on its item, shorten it, use a larger card, or lower `min_size` \
             in the layout"
        } else {
            "shorten it, use a larger card, or lower `min_size` in the layout"
        };
        let floor = (self.floor.pt() * 100.0).round() / 100.0;
        error!("overflow: {what} does not fit, even at its floor of {floor} pt")
            .at(&self.span)
            .hint(format!("{why}; {fix}"))
    }

    /// Draws into `items`. `to_card` places the note on the card when the text is rotated.
    pub fn draw(
        &self,
        area: Rect,
        type_size: Length,
        valign: f32,
        to_card: Transform,
        first_run: usize,
        items: &mut Vec<Item>,
    ) -> TextNote {
        let mut set = self
            .setter(type_size)
            .set(&self.paragraph, area.w, self.align);
        let top = area.y + (area.h - set.size.h).max(Length::ZERO) * valign;
        for line in &mut set.lines {
            line.shift(point(area.x, top));
        }
        self.draw_lines(&set.lines, type_size, to_card, first_run, items)
    }

    fn draw_lines(
        &self,
        lines: &[SetLine],
        type_size: Length,
        to_card: Transform,
        first_run: usize,
        items: &mut Vec<Item>,
    ) -> TextNote {
        let mut note = TextNote {
            lines: Vec::with_capacity(lines.len()),
            is_square: to_card.sx == 0.0 || to_card.kx == 0.0,
            slanted_corners: Vec::new(),
            size: type_size,
            color: self.color,
            runs: first_run..first_run,
            samples: Vec::new(),
            stretches: Vec::new(),
            span: self.span.clone(),
        };
        let sampled_lines = [0, lines.len() / 2, lines.len().saturating_sub(1)];
        for (index, set) in lines.iter().enumerate() {
            let SetLine {
                paragraph, line, ..
            } = set;
            if line.width <= 0.0 {
                continue;
            }
            let origin = paragraph.origin(line, set.area, type_size, set.align);
            let ink = paragraph.ink(line, origin, type_size);
            let mut widest_words: Option<Rect> = None;
            for segment in paragraph.draw(line, origin, type_size, self.color) {
                let runs = count_runs(&segment.items);
                if segment.has_letters()
                    && widest_words.is_none_or(|words| words.w < segment.area.w)
                {
                    widest_words = Some(segment.area);
                }
                if paragraph.is_styled {
                    note.add_stretch(&segment, to_card);
                }
                note.runs.end += runs;
                items.extend(segment.items);
            }
            note.lines.push(ink.transformed(to_card));
            if !note.is_square {
                let corners = ink.corners().map(|corner| corner.transformed(to_card));
                note.slanted_corners.extend(corners);
            }
            // An icon is not what the words beside it are read against.
            if let Some(words) = widest_words
                && sampled_lines.contains(&index)
            {
                let w = words.w.min(ink.right() - words.x);
                note.samples.extend(samples(
                    Rect {
                        x: words.x,
                        w,
                        ..ink
                    },
                    to_card,
                ));
            }
        }
        note
    }
}

fn count_runs(items: &[Item]) -> usize {
    items
        .iter()
        .filter(|item| matches!(item, Item::Text(_)))
        .count()
}

/// Points on the card near the start, middle and end of a line.
fn samples(ink: Rect, to_card: Transform) -> [Point; 3] {
    let y = ink.centre().y;
    [0.15, 0.5, 0.85].map(|share| point(ink.x + ink.w * share, y).transformed(to_card))
}
