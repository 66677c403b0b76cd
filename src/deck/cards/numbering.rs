//! `card.number` and `deck.total`: each different card that is dealt has a number, from 1.
//!
//! Templates and editions decide which cards are dealt, so the numbers are known only after those
//! have run. If any of them reads a number, they all run a second time, on the same rows.

use super::card::Fields;
use super::expand::CardEntry;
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
            let mut cards = self.expand_entries(entries, numbers, deck, report)?;
            let keeps_faults = self.keeps_faulty_cards;
            self.overrides
                .change_cards(&mut cards, &deck.globals, keeps_faults, report);
            Some(cards)
        };

        set_total(deck, 1);
        let first_report = Report::default();
        let mut cards = expand(entries, &[], deck, &first_report);
        let errors = self.report.count(Severity::Error);
        if let Some(first) = &mut cards {
            set_total(deck, number(first));
            if let Some(entries) = second_pass {
                let numbers = Vec::from_iter(first.iter().map(|card| card.number));
                let mut second = expand(entries, &numbers, deck, self.report);
                for (card, before) in second.iter_mut().flatten().zip(first) {
                    if card.faults.is_empty() {
                        card.faults.append(&mut before.faults);
                    }
                }
                cards = second;
            }
        }
        // A second pass that fails has found the first one's errors again.
        if self.report.count(Severity::Error) == errors {
            self.report.extend(first_report.take());
        }
        cards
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
