//! `[photos]`: what a deck asks of the photos that are dealt onto it, and how they change it.

use std::sync::Arc;

use super::card::Field;
use super::{Back, Card, Replacements};
use crate::base::diag::Span;
use crate::source::{Section, Value, section};

section! {
    /// `[photos]`, as written.
    pub struct PhotosTable {
        /// A field; each sub-folder of photos goes on the cards with one of its values
        sets: String,
        /// Every card picture must get a photo
        complete: bool,
        /// A template for the deck's name once photos are dealt
        name: String,
        /// A template for its description then
        description: String,
    }
    Section::closed("photos", "[photos]")
}

/// How photos are to be dealt onto a deck.
#[derive(Default)]
pub struct PhotoRules {
    /// The field whose values each take a sub-folder.
    pub sets: Option<(String, Span)>,
    pub complete: bool,
}

impl PhotoRules {
    pub(super) fn read(table: &PhotosTable) -> Self {
        Self {
            sets: table.sets.spanned(),
            complete: table.complete.get().unwrap_or(false),
        }
    }
}

/// The replacement pictures that a command asks for.
#[derive(Clone, Default)]
pub struct Artwork {
    /// Later ones win.
    pub replacements: Vec<Replacements>,
    /// Whether some photos went wherever they fell, so that the deck is now about them.
    pub is_dealt: bool,
    /// Each value of the deck's `sets` field, with the name of the folder that fills it.
    pub sets: Vec<(String, String)>,
    /// The cards, by place in the deck, that take the picture called `back` in place of a layout.
    pub given_a_back: Vec<usize>,
}

impl Artwork {
    /// The name under which anyone can replace a deck's back.
    pub const BACK: &str = "back";

    /// Gives the picture called `back` to the cards that are to have it, and to the extras that
    /// share their back.
    pub(super) fn give_backs(&self, cards: &mut [Arc<Card>], extras: &mut [Arc<Card>]) {
        let first = self
            .given_a_back
            .first()
            .and_then(|&index| cards.get(index));
        let Some(shared) = first.map(|card| card.back.clone()) else {
            return;
        };
        for extra in extras.iter_mut().filter(|extra| extra.back == shared) {
            Self::give_back(extra);
        }
        for &index in &self.given_a_back {
            if let Some(card) = cards.get_mut(index) {
                Self::give_back(card);
            }
        }
    }

    fn give_back(card: &mut Arc<Card>) {
        let Some(card) = Arc::get_mut(card) else {
            return;
        };
        card.fields.set(Field {
            name: "back".into(),
            value: Self::BACK.into(),
            span: card.fields.span.clone(),
        });
        card.back = Back::Picture;
    }

    /// What templates see as `deck.sets`.
    pub(super) fn sets_value(&self) -> Value {
        Value::from_pairs(self.sets.clone())
    }
}
