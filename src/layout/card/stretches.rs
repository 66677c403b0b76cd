//! What the checks on size and contrast need to know of a text that has named styles in it.

use std::borrow::Cow;

use super::TextNote;
use crate::base::color::Color;
use crate::base::geom::{Length, Point, Transform, point};
use crate::frame::Item;
use crate::layout::text::Segment;

/// Enough to judge one look by, however often it is used.
const MOST_SAMPLES: usize = 30;

/// All the words of a text that have one size and colour.
#[derive(Clone)]
pub struct Stretch {
    size: Length,
    color: Color,
    samples: Vec<Point>,
}

impl TextNote {
    /// Notes the size, colour and place of a segment of styled text.
    pub(super) fn add_stretch(&mut self, segment: &Segment, to_card: Transform) {
        // Raised and lowered letters are meant to be small.
        if segment.rise != Length::ZERO || !segment.items.iter().any(has_letters) {
            return;
        }
        let &Segment {
            size, color, area, ..
        } = segment;
        let mut known = self.stretches.iter_mut();
        let stretch = match known.find(|known| known.size == size && known.color == color) {
            Some(known) => known,
            None => self.stretches.push_mut(Stretch {
                size,
                color,
                samples: Vec::new(),
            }),
        };
        if stretch.samples.len() >= MOST_SAMPLES {
            return;
        }
        for share in [0.15, 0.5, 0.85] {
            let sample = point(area.x + area.w * share, area.centre().y);
            stretch.samples.push(sample.transformed(to_card));
        }
    }

    /// The text as one note for each size and colour in it.
    pub fn by_look(&self) -> Cow<'_, [Self]> {
        if self.stretches.is_empty() {
            return Cow::Borrowed(std::slice::from_ref(self));
        }
        let notes = self.stretches.iter().map(|stretch| Self {
            size: stretch.size,
            color: stretch.color,
            samples: stretch.samples.clone(),
            ..self.clone()
        });
        notes.collect()
    }
}

fn has_letters(item: &Item) -> bool {
    let Item::Text(run) = item else {
        return false;
    };
    // An emoji has its own colours.
    if run.is_unseen() {
        return false;
    }
    run.glyphs
        .iter()
        .any(|glyph| !glyph.character.is_whitespace())
}
