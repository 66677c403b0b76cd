//! `card.number` and `deck.total`: each different card that is dealt has a number, from 1.

use super::card::Fields;
use crate::source::{Parse, Scope, Template, text_of};

/// The numbers of a deck's cards.
#[derive(Default)]
pub(super) struct Numbers {
    /// By place among the expanded cards. A marker, or a card that is left out, has none.
    by_place: Vec<Option<u32>>,
    pub total: u32,
}

impl Numbers {
    /// Numbers the cards, and tells each its own.
    pub fn give(cards: &mut [Fields]) -> Self {
        let mut numbers = Self::default();
        for card in cards {
            card.number = is_dealt(card).then_some(numbers.total + 1);
            numbers.total += u32::from(card.number.is_some());
            numbers.by_place.push(card.number);
        }
        numbers
    }

    /// The number of the card at this place. Before any is known, 1 stands in.
    pub fn at(&self, place: usize) -> Option<u32> {
        self.by_place.get(place).copied().unwrap_or(Some(1))
    }

    /// Whether the template's value can depend on them.
    pub fn are_read_by(template: &Template) -> bool {
        template.may_read(Scope::CARD, Scope::NUMBER) || template.may_read("deck", "total")
    }
}

fn is_dealt(card: &Fields) -> bool {
    let value_of = |name| card.filled(name).map(|field| &field.value);
    let is_left_out = value_of("count").is_some_and(|count| matches!(u64::parse(count), Ok(0)));
    let is_marker =
        value_of("kind").is_some_and(|kind| text_of(kind).eq_ignore_ascii_case("marker"));
    !is_left_out && !is_marker
}
