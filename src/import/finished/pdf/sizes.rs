//! Sizes in millimetres, as a page's geometry has them.

use hayro::kurbo::Size;

use super::grid::turned_as;
use super::shapes::SHORTEST_SIDE;
use crate::base::geom::{self, mm};
use crate::check::pictures::SHOP_BLEEDS;
use crate::import::finished::card_sizes::{TRADING, UNNAMED_SIZES};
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

/// The sizes of cards for which shops have templates.
pub fn usual_sizes() -> impl Iterator<Item = Size> {
    let named = CARD_SIZES.into_iter().map(|(_, size)| size);
    named.chain([TRADING]).map(from_lengths)
}

/// The common card that has this size, either way up, and the bleed that it has if any.
pub fn known_card(size: Size) -> Option<(Size, f64)> {
    let bare = usual_sizes().chain(UNNAMED_SIZES.map(from_lengths));
    let with_bleed = |card| SHOP_BLEEDS.map(|(bleed, _)| (card, f64::from(bleed.mm())));
    let cuts = bare
        .map(|card| (card, 0.0))
        .chain(usual_sizes().flat_map(with_bleed));
    let cuts = cuts.map(|(card, bleed)| (turned_as(card, size), bleed));
    let error = |(card, bleed): &(Size, f64)| {
        let apart = size - *card - Size::new(*bleed, *bleed) * 2.0;
        apart.width.abs().max(apart.height.abs())
    };
    let best = cuts.min_by(|a, b| error(a).total_cmp(&error(b)));
    best.filter(|cut| error(cut) < 0.25)
}

/// The same for a page that has a point for each pixel of a card at 300 dpi.
pub fn enlarged_card(page: Size) -> Option<(Size, f64)> {
    known_card(page * (72.0 / 300.0))
}

/// Whether it could be a card, with its bleed and marks. A5 paper is too large.
pub fn is_card_sized(size: Size) -> bool {
    (SHORTEST_SIDE - 0.1..135.0).contains(&size.min_side()) && size.max_side() < 185.0
}
