//! Tells apart the cards that share a name, so that a message can say which it means.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Suit;
use super::card::Fields;
use crate::source::text_of;

/// A longer value would swamp the name.
const LONGEST_VALUE: usize = 24;
const MOST_FIELDS: usize = 3;

/// For each card, its name with what sets it apart: "Give 2 (green)". `None` if the name is enough.
/// These are printed in lists, so unless the deck `is_english` they have only values and figures.
pub fn tell_apart(cards: &[Fields], suits: &[Suit], is_english: bool) -> Vec<Option<Box<str>>> {
    let mut by_name: FxHashMap<Cow<str>, Vec<usize>> = FxHashMap::default();
    for (index, card) in cards.iter().enumerate() {
        by_name.entry(text(card, "name")).or_default().push(index);
    }
    let mut mentions = vec![None; cards.len()];
    for (name, indices) in by_name {
        if indices.len() > 1 {
            let namesakes: Vec<&Fields> = indices.iter().map(|&index| &cards[index]).collect();
            for (index, marks) in indices
                .into_iter()
                .zip(differences(&namesakes, suits, is_english))
            {
                mentions[index] = Some(format!("{name} ({})", marks.join(", ")).into());
            }
        }
    }
    mentions
}

fn text<'a>(card: &'a Fields, field: &str) -> Cow<'a, str> {
    card.filled(field)
        .map_or("".into(), |field| text_of(&field.value))
}

/// A few words for each card, which no other has. They are fields if possible, and else its place.
fn differences(cards: &[&Fields], suits: &[Suit], is_english: bool) -> Vec<Vec<String>> {
    let mut marks = vec![Vec::new(); cards.len()];
    let own = cards[0].iter().map(|field| &*field.name);
    for field in ["suit", "rank"].into_iter().chain(own) {
        if marks[0].len() < MOST_FIELDS && is_telling(field, cards) {
            add_if_useful(
                &mut marks,
                cards
                    .iter()
                    .map(|card| describe(card, field, suits, is_english)),
            );
        }
    }
    if is_english {
        add_if_useful(&mut marks, cards.iter().map(|card| card.span.row_or_line()));
    }
    let sign = if is_english { "no. " } else { "#" };
    add_if_useful(&mut marks, (1..).map(|number| format!("{sign}{number}")));
    marks
}

fn is_telling(field: &str, cards: &[&Fields]) -> bool {
    field != "count"
        && cards
            .iter()
            .all(|card| text(card, field).len() <= LONGEST_VALUE)
}

fn describe(card: &Fields, field: &str, suits: &[Suit], is_english: bool) -> String {
    match text(card, field) {
        value if value.is_empty() && is_english => format!("no {field}"),
        value if value.is_empty() => "–".to_owned(),
        value if field == "suit" => Suit::printed_name(suits, &value).to_owned(),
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
