//! Decks and cards for the engines' tests.

use super::Rules;
use super::faces::Face;
use crate::base::diag::Report;
use crate::deck::{self, Selection};
use crate::source::{Memory, Place};

fn rules(file: &Place, variants: &[&str]) -> Rules {
    let report = Report::default();
    let deck = deck::load(file, &Selection::default(), &report).unwrap();
    let game = deck.game.as_ref().unwrap();
    let play = game.play.as_ref().unwrap();
    let options = play
        .options(
            &variants
                .iter()
                .map(|&name| name.to_owned())
                .collect::<Vec<_>>(),
        )
        .unwrap();
    let rules = Rules::read(&deck, game, play, &options, &report);
    assert!(!report.has_errors(), "{:?}", report.take());
    rules.unwrap()
}

pub fn bundled(name: &str, variants: &[&str]) -> Rules {
    rules(&deck::bundled(name), variants)
}

pub fn written(deck: &str) -> Rules {
    let world = Memory::holding(&[("deck.toml", deck)]);
    rules(&Place::new(&world, "deck.toml"), &[])
}

/// The cards in a list such as "Green 3, Joker". A suit in brackets may be left off.
pub fn faces(labels: &[String], names: &str) -> Vec<Face> {
    let find = |name: &str| {
        let found = labels
            .iter()
            .position(|label| label == name || label.starts_with(&format!("{name} (")));
        found.unwrap_or_else(|| panic!("no card is labelled {name}"))
    };
    names
        .split(", ")
        .filter(|name| !name.is_empty())
        .map(find)
        .collect()
}
