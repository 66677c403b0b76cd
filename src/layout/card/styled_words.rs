//! What the checks on size and contrast need to know of a text that has named styles in it.

use std::borrow::Cow;

use super::TextNote;
use super::text::samples;
use crate::base::color::Color;
use crate::base::geom::{Length, Point, Transform};
use crate::frame::Item;
use crate::layout::text::Segment;

/// Enough points to judge the contrast of one style, however often it is used.
const MOST_SAMPLES: usize = 30;

/// All the words of a text that have one size and colour.
#[derive(Clone)]
pub struct StyledWords {
    size: Length,
    color: Color,
    samples: Vec<Point>,
}

impl TextNote {
    /// Notes the size, colour and place of a segment of styled text.
    pub(super) fn add_styled(&mut self, segment: &Segment, to_card: Transform) {
        // Raised and lowered letters are meant to be small.
        if segment.rise != Length::ZERO || !segment.items.iter().any(has_letters) {
            return;
        }
        let &Segment {
            size, color, area, ..
        } = segment;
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
            words.samples.extend(samples(area, to_card));
        }
    }

    /// The text as one note for each size and colour in it.
    pub fn by_look(&self) -> Cow<'_, [Self]> {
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
}

fn has_letters(item: &Item) -> bool {
    // The run of an emoji is unseen, since a picture in its own colours stands in for it.
    matches!(item, Item::Text(run) if !run.is_unseen()
        && run.glyphs.iter().any(|glyph| !glyph.character.is_whitespace()))
}
