//! Which cards print each picture, and how large.

use std::collections::BTreeMap;

use crate::base::diag::list;
use crate::base::geom::Size;
use crate::deck::Deck;
use crate::layout::card::{Opening, PictureNote, Side};

/// How many cards [`card_names`] names before it counts the rest.
const NAMED: usize = 2;

/// By each picture's path, as the deck gives it.
#[derive(Default)]
pub struct PictureUses(BTreeMap<String, PictureUse>);

/// How the cards use one picture. Cards are given by their indices in the deck, in order.
#[derive(Default)]
pub struct PictureUse {
    /// The most room that a card gives it.
    pub room: Size,
    /// The largest opening that a card shows it in.
    pub opening: Option<Opening>,
    /// The cards that have it on either side.
    pub cards: Vec<usize>,
    /// The cards whose fronts choose it by a template and print it in its own colours.
    pub as_art_of: Vec<usize>,
    /// The cards that have it on the front.
    pub fronts: Vec<usize>,
}

impl PictureUses {
    /// Whether the card at this index in the deck prints the picture at this path.
    pub fn is_on(&self, path: &str, card: usize) -> bool {
        self.of(path)
            .is_some_and(|used| used.cards.binary_search(&card).is_ok())
    }

    /// `None` for a picture that no layout places, such as an icon.
    pub fn of(&self, path: &str) -> Option<&PictureUse> {
        self.0.get(path)
    }

    /// Every picture that a layout places.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &PictureUse)> {
        self.0.iter().map(|(path, used)| (path.as_str(), used))
    }

    /// Cards must be noted in the deck's order. `card` is `None` for an extra, of which only the
    /// room that it gives the picture is noted.
    pub fn note(&mut self, card: Option<usize>, side: Side, placed: &PictureNote) {
        let Some(used) = self.0.get_mut(&placed.path) else {
            self.0.insert(placed.path.clone(), PictureUse::default());
            return self.note(card, side, placed);
        };
        if area(placed.room) > area(used.room) {
            used.room = placed.room;
        }
        let Some(card) = card else { return };
        let is_smaller = |other: Opening| area(other.size) < area(placed.opening.size);
        if used.opening.is_none_or(is_smaller) {
            used.opening = Some(placed.opening);
        }
        if used.cards.last() != Some(&card) {
            used.cards.push(card);
        }
        if side == Side::Front {
            if used.fronts.last() != Some(&card) {
                used.fronts.push(card);
            }
            if placed.is_art {
                used.as_art_of.push(card);
            }
        }
    }
}

impl PictureUse {
    /// The cards that print it, in a few words.
    pub fn summary(&self, deck: &Deck) -> String {
        let fronts = card_names(deck, &self.fronts);
        match (self.fronts.len(), self.cards.len() - self.fronts.len()) {
            (0, 0) => "the extras".to_owned(),
            (0, 1..=NAMED) => format!("the back of {}", card_names(deck, &self.cards)),
            (0, _) => "the backs".to_owned(),
            (_, 0) => fronts,
            _ => format!("{fronts}, and on backs"),
        }
    }
}

pub(super) fn area(room: Size) -> f32 {
    room.w.pt() * room.h.pt()
}

/// As in "Green 1, Yellow 1 and 2 more", for cards given by their indices in the deck.
pub(super) fn card_names(deck: &Deck, cards: &[usize]) -> String {
    let mut names = Vec::from_iter(cards.iter().map(|&index| deck.cards[index].name.clone()));
    names.dedup();
    // Drawing sheets print this, so another language gets no English.
    if !deck.is_english() {
        let more = if names.len() > NAMED + 1 { ", …" } else { "" };
        names.truncate(NAMED + 1);
        return names.join(", ") + more;
    }
    if names.len() > NAMED + 1 {
        let more = names.split_off(NAMED).len();
        names.push(format!("{more} more"));
    }
    list(names)
}
