//! Decks, cards and scenarios for the engines' tests.

use super::Rules;
use super::cards::CardId;
use super::engine::{Bot, Ending, Engine, GameRecord, Seat, Turn};
use crate::base::diag::Report;
use crate::deck::{self, DeckSelection};
use crate::source::{MemoryWorld, Place};

/// A narrated game whose table a test has set up.
pub struct Scenario<E: Engine> {
    pub rules: E,
    pub table: E::Table,
    pub record: GameRecord,
}

impl<E: Engine> Scenario<E> {
    pub fn new(rules: E, table: E::Table) -> Self {
        let record = GameRecord::new(true);
        Self {
            rules,
            table,
            record,
        }
    }

    pub fn turn(&mut self) -> Turn<'_, E> {
        Turn::new(&self.rules, &mut self.table, &mut self.record)
    }

    /// Starts again, with the cards of the bundled deck called `name`.
    pub fn deal(&mut self, name: &str, players: usize) {
        let cards = bundled(name, &[]).cards;
        self.rules
            .deal(&mut self.table, &cards, players, &mut self.record);
    }

    /// Has the sensible bot make one move.
    pub fn step(&mut self) {
        self.rules
            .step(&mut self.table, Bot::Sensible, &mut self.record);
    }

    pub fn result(&self) -> (Option<Ending>, &[Seat]) {
        (self.record.ending, &self.record.winners)
    }
}

fn rules(file: &Place, variants: &[&str]) -> Rules {
    let report = Report::default();
    let deck = deck::load(file, &DeckSelection::default(), &report).unwrap();
    let (game, play) = super::engine_of(&deck).unwrap();
    let variants = Vec::from_iter(variants.iter().map(|&name| name.to_owned()));
    let options = play.options(&variants).unwrap();
    let rules = Rules::read(&deck, game, play, &options, &report);
    assert!(!report.has_errors(), "{:?}", report.take());
    rules.unwrap()
}

pub fn bundled(name: &str, variants: &[&str]) -> Rules {
    rules(&deck::bundled(name), variants)
}

pub fn written(deck: &str) -> Rules {
    let world = MemoryWorld::holding(&[("deck.toml", deck)]);
    rules(&Place::new(&world, "deck.toml"), &[])
}

/// The cards in a list such as "Green 3, Joker". A suit in brackets may be left off.
pub fn card_ids(labels: &[String], names: &str) -> Vec<CardId> {
    let find = |name: &str| {
        let is_it = |label: &String| label == name || label.starts_with(&format!("{name} ("));
        let found = labels.iter().position(is_it);
        found.unwrap_or_else(|| panic!("no card is labelled {name}"))
    };
    let names = names.split(", ").filter(|name| !name.is_empty());
    names.map(find).collect()
}
