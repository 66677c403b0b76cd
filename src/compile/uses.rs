//! Which cards print each picture, and how large.

use std::collections::BTreeMap;

use crate::base::geom::Size;
use crate::layout::card::{Opening, PictureNote, Side};

/// By each picture's path, as the deck gives it.
#[derive(Default)]
pub struct Uses(BTreeMap<String, Use>);

/// How the cards use one picture. Cards are given by their places in the deck, in order.
#[derive(Default)]
pub struct Use {
    /// The most room that a card gives it.
    pub room: Size,
    /// The largest opening that a card shows it in.
    pub opening: Option<Opening>,
    /// The cards that have it on either side.
    pub cards: Vec<usize>,
    /// Those whose fronts choose it by a template and print it in its own colours.
    pub as_art_of: Vec<usize>,
    /// Those that have it on the front.
    pub fronts: Vec<usize>,
}

/// One picture on one side, without the picture itself.
#[derive(Clone)]
pub(super) struct Placed {
    path: String,
    room: Size,
    opening: Opening,
    is_art: bool,
}

impl From<PictureNote> for Placed {
    fn from(note: PictureNote) -> Self {
        Self {
            path: note.path,
            room: note.room,
            opening: note.opening,
            is_art: note.is_art,
        }
    }
}

impl Uses {
    /// Whether the card at this place in the deck prints the picture at this path.
    pub fn is_on(&self, path: &str, card: usize) -> bool {
        self.of(path)
            .is_some_and(|used| used.cards.binary_search(&card).is_ok())
    }

    /// `None` for a picture that no layout places, such as an icon.
    pub fn of(&self, path: &str) -> Option<&Use> {
        self.0.get(path)
    }

    /// Every picture that a layout places.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Use)> {
        self.0.iter().map(|(path, used)| (path.as_str(), used))
    }

    /// An extra has no place in the deck, so only the room that it gives the picture is noted.
    pub(super) fn note_on_extra(&mut self, placed: &Placed) {
        self.0
            .entry(placed.path.clone())
            .or_default()
            .widen(placed.room);
    }

    /// Cards must be noted in the deck's order.
    pub(super) fn note(&mut self, card: usize, side: Side, placed: &Placed) {
        if !self.0.contains_key(&placed.path) {
            self.0.insert(placed.path.clone(), Use::default());
        }
        let Some(used) = self.0.get_mut(&placed.path) else {
            return;
        };
        used.widen(placed.room);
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

impl Use {
    fn widen(&mut self, room: Size) {
        if area(room) > area(self.room) {
            self.room = room;
        }
    }
}

fn area(room: Size) -> f32 {
    room.w.pt() * room.h.pt()
}
