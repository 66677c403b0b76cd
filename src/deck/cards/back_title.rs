//! Prints the name that the user gives a game on a back that is only a picture.

use std::sync::Arc;

use super::card::{Back, Card};
use super::extras::has_same_back;
use crate::deck::layouts::catalogue::Catalogue;

/// The layout that is drawn over the picture.
const LAYOUT: &str = "back-title";

/// Labels the picture that all the dealt cards have as their back. Backs that differ, as those of
/// flash cards do, are left alone.
pub(super) fn add(cards: &mut [Arc<Card>], extras: &mut [Arc<Card>], layouts: &Catalogue) {
    let mut dealt = cards.iter().filter(|card| !card.is_marker());
    let Some(first) = dealt.next().filter(|first| first.back == Back::Picture) else {
        return;
    };
    if !dealt.all(|card| has_same_back(card, first)) {
        return;
    }
    let shared = first.text("back").into_owned();
    for card in cards.iter_mut().chain(extras).filter_map(Arc::get_mut) {
        if card.back_label.is_none() && card.text("back") == shared {
            card.back_label = layouts.resolve(LAYOUT).ok();
        }
    }
}
