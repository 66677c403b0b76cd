//! Centred words that are as large as their room allows, for covers and boxes.

use super::Context;
use super::text::{Paragraph, TextLine, TextStyle};
use crate::base::color::Color;
use crate::base::geom::{Length, Rect, Size, pt, rect, size, translate};
use crate::deck::Align;
use crate::frame::{Frame, Item};
use crate::markup::Inline;

/// How some words may be set.
#[derive(Clone, Copy)]
pub struct Lettering {
    pub style: TextStyle,
    pub largest: Length,
    pub least: Length,
    pub leading: f32,
    pub color: Color,
}

impl Lettering {
    /// The words, in a frame no larger than they need. `None` if even the least type overflows.
    pub fn fit(&self, words: &[Inline], room: Size, context: &mut Context) -> Option<Frame> {
        let paragraph = context.paragraph(words, self.style);
        self.sizes()
            .find_map(|type_size| self.set(&paragraph, type_size, room))
    }

    /// Each half point from the largest type down to the least.
    pub fn sizes(&self) -> impl Iterator<Item = Length> + use<> {
        let least = self.least;
        let steps = pt(0.5).times_in(self.largest - least);
        (0..=steps)
            .rev()
            .map(move |step| least + pt(0.5) * step as f32)
    }

    fn set(&self, paragraph: &Paragraph, type_size: Length, room: Size) -> Option<Frame> {
        let count = paragraph.lines(room.w / type_size).len();
        let pitch = type_size * paragraph.leading(self.leading, count);
        let height = pitch * count as f32;
        if !height.fits(room.h) {
            return None;
        }
        let lines = paragraph.balanced_lines(room.w / type_size);
        let width = type_size * TextLine::widest(&lines);
        if !width.fits(room.w) {
            return None;
        }

        let mut row = rect(Length::ZERO, Length::ZERO, width, pitch);
        let mut items = Vec::new();
        for line in &lines {
            items.extend(paragraph.draw_in(line, row, type_size, Align::Centre, self.color));
            row.y += pitch;
        }
        Some(Frame::new(size(width, height), items))
    }
}

/// The frame at its own size, in the middle of `area`.
pub fn centred(frame: Frame, area: Rect) -> Item {
    let place = area.align(frame.size, (0.5, 0.5));
    Item::transformed(translate(place.x, place.y), frame.items)
}
