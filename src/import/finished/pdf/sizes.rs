//! Sizes in millimetres, as a page's geometry has them.

use hayro::kurbo::Size;

use super::grid::turned_as;
use crate::base::geom::{self, mm};
use crate::source::CARD_SIZES;

/// A size as a deck has it, to a hundredth of a millimetre.
pub fn to_lengths(size: Size) -> geom::Size {
    let length = |side: f64| mm((side * 100.0).round() as f32 / 100.0);
    geom::size(length(size.width), length(size.height))
}

/// A deck's size in millimetres.
pub fn from_lengths(size: geom::Size) -> Size {
    Size::new(size.w.mm().into(), size.h.mm().into())
}

/// The usual sizes of cards.
pub fn usual_sizes() -> impl Iterator<Item = Size> {
    CARD_SIZES.into_iter().map(|(_, size)| from_lengths(size)).chain([Size::new(63.0, 88.0)])
}

/// The usual card that has this size, either way up, and the bleed that it has if any.
pub fn known_card(size: Size) -> Option<(Size, f64)> {
    for bleed in [0.0, 3.175, 3.048, 3.0] {
        for card in usual_sizes().map(|card| turned_as(card, size)) {
            let apart = size - card - Size::new(bleed, bleed) * 2.0;
            if apart.width.abs().max(apart.height.abs()) < 0.25 {
                return Some((card, bleed));
            }
        }
    }
    None
}

/// Whether it is small enough for a card, with its bleed and marks, and too small for A5 paper.
pub fn is_card_sized(size: Size) -> bool {
    size.min_side() < 135.0 && size.max_side() < 185.0
}
