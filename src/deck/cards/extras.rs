//! `[[extras]]`: cards that are no part of the game, for the slots that a sheet has to spare.

use std::sync::Arc;

use super::card::{Back, Card, Field, Fields};
use crate::deck::layouts::catalogue::Catalogue;
use crate::source::Entry;

/// The layout of an extra that names none.
const LAYOUT: &str = "extra";
/// The layout that is drawn over the deck's back, so that an extra is not shuffled in.
const LABEL_LAYOUT: &str = "extra-label";

/// Whether extras take this key of `[card]`. The others are for cards that are played.
pub(super) fn inherits(default: &Entry) -> bool {
    matches!(&*default.key, "size" | "back")
}

/// Takes away an extra's number, and gives it the built-in layout for extras unless it names one.
pub(super) fn prepare(extra: &mut Fields) {
    extra.number = None;
    if extra.filled("layout").is_none() {
        extra.set(Field::new("layout", LAYOUT, &extra.span));
    }
}

/// Labels the back of each extra that could be mistaken for a card from behind, unless the extra is
/// a blank.
pub(super) fn label_backs(extras: &mut [Arc<Card>], cards: &[Arc<Card>], layouts: &Catalogue) {
    for extra in extras.iter_mut().filter_map(Arc::get_mut) {
        if !extra.is_blank() && cards.iter().any(|card| has_same_back(card, extra)) {
            extra.back_label = layouts.resolve(LABEL_LAYOUT).ok();
        }
    }
}

pub(super) fn has_same_back(one: &Card, other: &Card) -> bool {
    let is_picture = one.back == Back::Picture;
    one.back == other.back && (!is_picture || one.text("back") == other.text("back"))
}
