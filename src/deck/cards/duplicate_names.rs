//! Tells apart the cards that share a name, so that a message can say which it means.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::card::Fields;
use crate::deck::{Deck, Suit};

/// A longer value would swamp the name.
const LONGEST_VALUE: usize = 24;
const MOST_FIELDS: usize = 3;

/// For each card, its name with what sets it apart, as in "Give 2 (green)", or `None` if the name
/// is enough. These are printed in lists, so they have English words only in an English deck.
pub fn unique_names(cards: &[Fields], deck: &Deck) -> Vec<Option<Box<str>>> {
    let mut by_name = FxHashMap::<Cow<str>, Vec<usize>>::default();
    by_name.reserve(cards.len());
    for (index, card) in cards.iter().enumerate() {
        by_name.entry(card.text("name")).or_default().push(index);
    }
    let mut unique_names = vec![None; cards.len()];
    for (name, indices) in by_name {
        if indices.len() > 1 {
            let same_name: Vec<&Fields> = indices.iter().map(|&index| &cards[index]).collect();
            for (index, marks) in indices.into_iter().zip(differences(&same_name, deck)) {
                unique_names[index] = Some(format!("{name} ({})", marks.join(", ")).into());
            }
        }
    }
    unique_names
}

/// For each card, a few marks that together no other has: fields if possible, and else its row or
/// its place among these cards.
fn differences(cards: &[&Fields], deck: &Deck) -> Vec<Vec<String>> {
    let is_english = deck.is_english();
    let mut marks = vec![Vec::new(); cards.len()];
    let own = cards[0].iter().map(|field| &*field.name);
    for field in ["suit", "rank"].into_iter().chain(own) {
        let is_short = |card: &&Fields| card.text(field).len() <= LONGEST_VALUE;
        if marks[0].len() < MOST_FIELDS && field != "count" && cards.iter().all(is_short) {
            let values = cards.iter().map(|card| describe(card, field, deck));
            add_if_useful(&mut marks, values);
        }
    }
    if is_english {
        add_if_useful(&mut marks, cards.iter().map(|card| card.span.row_or_line()));
    }
    let sign = if is_english { "no. " } else { "#" };
    add_if_useful(&mut marks, (1..).map(|number| format!("{sign}{number}")));
    marks
}

fn describe(card: &Fields, field: &str, deck: &Deck) -> String {
    let is_english = deck.is_english();
    match card.text(field) {
        value if value.is_empty() && is_english => format!("no {field}"),
        value if value.is_empty() => "–".to_owned(),
        value if field == "suit" => Suit::printed_name(&deck.suits, &value).to_owned(),
        value if is_english => format!("{field} {value}"),
        value => value.into_owned(),
    }
}

/// Gives each card one more mark, if more of the cards then differ.
fn add_if_useful(marks: &mut [Vec<String>], more: impl Iterator<Item = String>) {
    let before = distinct(marks);
    if before == marks.len() {
        return;
    }
    for (own, mark) in marks.iter_mut().zip(more) {
        own.push(mark);
    }
    if distinct(marks) == before {
        for own in marks {
            own.pop();
        }
    }
}

fn distinct(marks: &[Vec<String>]) -> usize {
    FxHashSet::from_iter(marks).len()
}
