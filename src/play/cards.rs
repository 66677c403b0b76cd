//! Reads the fields that engines play by, and reports each fault at its line.

use std::cell::Cell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::base::diag::{Diagnostic, Report, Result, error};
use crate::base::limits;
use crate::deck::{Card, Deck};
use crate::source::{Parse, choice, text_of};

/// A distinct card, as its index in `Deck::dealt`. Copies of a card share one.
pub type CardId = usize;

/// Reads a deck's cards for an engine. It goes on past faults, so that one run reports them all.
pub struct CardReader<'a> {
    pub deck: &'a Deck,
    report: &'a Report,
    failed: Cell<bool>,
}

impl<'a> CardReader<'a> {
    pub fn new(deck: &'a Deck, report: &'a Report) -> Self {
        Self {
            deck,
            report,
            failed: Cell::new(false),
        }
    }

    /// Once this is true, what was read holds placeholders and must not be played.
    pub fn failed(&self) -> bool {
        self.failed.get()
    }

    /// Reports a fault that already has its place.
    pub fn fault(&self, fault: Diagnostic) {
        self.failed.set(true);
        self.report.push(fault);
    }

    /// Reports a fault at the line of a card's field.
    pub fn blame(&self, card: &Card, field: &str, fault: Diagnostic) {
        self.fault(fault.at(card.span_of(field)).card(card.mention()));
    }

    /// `None` if the field is blank, or is of the wrong type, which is reported.
    pub fn get<T: Parse>(&self, card: &Card, field: &str) -> Option<T> {
        let value = &card.fields.filled(field)?.value;
        self.accept(card, field, T::parse(value))
    }

    fn accept<T>(&self, card: &Card, field: &str, read: Result<T>) -> Option<T> {
        read.map_err(|fault| self.blame(card, field, fault)).ok()
    }

    /// A whole number, bounded so that sums of them cannot overflow.
    pub fn number(&self, card: &Card, field: &str, least: u64) -> Option<usize> {
        let number: u64 = self.get(card, field)?;
        if !(least..=limits::CARDS).contains(&number) {
            let hint = format!("write a number from {least} to {}", limits::CARDS);
            let fault = error!(InvalidValue, "{field} = {number} is out of range");
            self.blame(card, field, fault.hint(hint));
        }
        Some(number.min(limits::CARDS) as usize)
    }

    /// The `amount` of an effect that needs one. It has no default, since a card's text could not
    /// show one.
    pub fn amount(&self, card: &Card, least: u64) -> usize {
        if card.fields.filled("amount").is_none() {
            let effect = card.text("effect");
            let fault = error!(Unplayable, "the effect `{effect}` needs an amount");
            let hint = "add amount = 1, or another number, to the card";
            self.blame(card, "effect", fault.hint(hint));
        }
        self.number(card, "amount", least).unwrap_or(0)
    }

    /// Looks the card's `effect` up among those of an engine.
    pub fn effect<T: Copy>(&self, card: &Card, known: &[(&str, T)]) -> Option<T> {
        let value = &card.fields.filled("effect")?.value;
        self.accept(card, "effect", choice("effect", value, known))
    }

    /// What a replay calls each card.
    pub fn labels(&self) -> Vec<String> {
        self.deck.dealt().map(Card::label).collect()
    }
}

/// A field as the deck file gave it, so that an edition's rewording cannot change what matches.
pub fn original(card: &Card, field: &str) -> String {
    let value = card.fields.original(field);
    value.map_or(String::new(), |value| text_of(value).into_owned())
}

/// Numbers values in the order first seen, so that engines compare numbers and never text.
pub fn intern<T: Eq + Hash>(seen: &mut FxHashMap<T, usize>, value: T) -> usize {
    let next = seen.len();
    *seen.entry(value).or_insert(next)
}
