//! `[[extras]]`: cards that are no part of the game, for the slots that a sheet has to spare.

use std::sync::Arc;

use super::card::{Field, Fields};
use super::layouts::Catalogue;
use super::{Back, Card};
use crate::source::Entry;

/// The layout of an extra that names none.
const LAYOUT: &str = "extra";
/// The layout that is drawn over the deck's back, so that an extra is not shuffled in.
const LABEL_LAYOUT: &str = "extra-label";

/// Whether extras take this key of `[card]`. The others are for cards that are played.
pub(super) fn inherits(default: &Entry) -> bool {
    matches!(&*default.key, "size" | "back")
}

/// Gives an extra the built-in layout for extras, unless it names one.
pub(super) fn give_layout(extra: &mut Fields) {
    if extra.filled("layout").is_none() {
        extra.set(Field {
            name: "layout".into(),
            value: LAYOUT.into(),
            span: extra.span.clone(),
        });
    }
}

/// Puts a label on each extra that has a back which a card has too, unless it is a blank.
pub(super) fn label_backs(extras: &mut [Arc<Card>], cards: &[Arc<Card>], layouts: &Catalogue) {
    for extra in extras.iter_mut().filter_map(Arc::get_mut) {
        if !extra.is_blank() && cards.iter().any(|card| has_same_back(card, extra)) {
            extra.back_label = layouts.resolve(LABEL_LAYOUT).ok();
        }
    }
}

fn has_same_back(one: &Card, other: &Card) -> bool {
    let is_picture = one.back == Back::Picture;
    one.back == other.back && (!is_picture || one.text("back") == other.text("back"))
}
