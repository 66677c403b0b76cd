//! `card.number` and `deck.total`: each different card that is dealt has a number, from 1.
//!
//! Templates and editions decide which cards are dealt, so the numbers are known only after those
//! have run. If any of them reads a number, they all run a second time, on the same rows.

use super::card::Fields;
use super::expand::{CardEntry, expand_entries};
use crate::base::diag::{Report, Severity};
use crate::deck::Deck;
use crate::deck::file::DeckFile;
use crate::deck::template_names::with_deck_value;
use crate::source::{Scope, Template};

impl DeckFile<'_> {
    /// The numbered fields of every card, as the editions leave them.
    pub(super) fn numbered_cards(
        &self,
        entries: Vec<CardEntry>,
        deck: &mut Deck,
    ) -> Option<Vec<Fields>> {
        let own = entries.iter().flat_map(|entry| entry.assignments.iter());
        let all = own.chain(self.overrides.assignments());
        let needs_numbers = all.flat_map(|it| &it.template).any(reads_numbers);
        let second_pass = needs_numbers.then(|| entries.clone());
        let expand = |entries, numbers: &[Option<u32>], deck: &mut Deck, report: &Report| {
            let mut cards = expand_entries(entries, numbers, deck, report)?;
            self.overrides
                .change_cards(&mut cards, &deck.globals, report);
            Some(cards)
        };

        set_total(deck, 1);
        let errors = self.report.count(Severity::Error);
        let mut cards = expand(entries, &[], deck, self.report)?;
        set_total(deck, number(&mut cards));
        let Some(entries) = second_pass else {
            return Some(cards);
        };
        let numbers = Vec::from_iter(cards.into_iter().map(|card| card.number));
        // A template that failed would fail again, and its card would be blamed twice.
        let unseen = Report::default();
        let has_failed = self.report.count(Severity::Error) > errors;
        let report = if has_failed { &unseen } else { self.report };
        expand(entries, &numbers, deck, report)
    }
}

/// Numbers the cards that are dealt, and returns how many there are.
fn number(cards: &mut [Fields]) -> u32 {
    let mut total = 0;
    for card in cards {
        let is_dealt = !card.is_left_out() && !card.is_marker();
        total += u32::from(is_dealt);
        card.number = is_dealt.then_some(total);
    }
    total
}

fn set_total(deck: &mut Deck, total: u32) {
    deck.globals = with_deck_value(&deck.globals, "total", total.into());
}

fn reads_numbers(template: &Template) -> bool {
    template.may_read(Scope::CARD, Scope::NUMBER) || template.may_read("deck", "total")
}
