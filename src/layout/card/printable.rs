//! A card with its finished faces, and the further cards on which its text continues.
//!
//! Further cards belong to their card's `Printable`, so totals, checks and the rules see one card.
//! Any output that is cut out asks for its `pieces`.

use std::iter::{once, repeat};
use std::sync::Arc;

use super::Face;
use crate::deck::Card;

/// A card and what it looks like.
#[derive(Clone)]
pub struct Printable {
    pub card: Arc<Card>,
    pub front: Arc<Face>,
    pub back: Option<Arc<Face>>,
    /// Set if its text continues, and on each of the cards that it continues on.
    pub continuation: Option<Arc<Continuation>>,
}

/// How a card's text continues.
#[derive(Default)]
pub struct Continuation {
    /// The cards after the first.
    pub further: Vec<Printable>,
    /// The further cards if no backs are printed: every later face, as a front.
    pub fronts_only: Vec<Printable>,
    /// On a further card, the number on its front, such as "3 of 4".
    pub part: Option<String>,
    /// The back that it would have if the text had fitted.
    pub usual_back: Option<Arc<Face>>,
}

impl Printable {
    /// A card whose text does not continue.
    pub fn new(card: Arc<Card>, front: Arc<Face>, back: Option<Arc<Face>>) -> Self {
        Self {
            card,
            front,
            back,
            continuation: None,
        }
    }

    /// Itself and its further cards: all that is cut out for one copy.
    pub fn pieces(&self) -> impl Iterator<Item = &Self> {
        let further = self
            .continuation
            .iter()
            .flat_map(|continuation| &continuation.further);
        once(self).chain(further)
    }

    /// All that is cut out for one copy if no backs are printed.
    pub fn one_sided_pieces(&self) -> impl Iterator<Item = &Self> {
        let further = self
            .continuation
            .iter()
            .flat_map(|continuation| &continuation.fronts_only);
        once(self).chain(further)
    }

    /// The back that the deck gives it, even if its text has taken that side.
    pub fn usual_back(&self) -> Option<&Arc<Face>> {
        match &self.continuation {
            Some(continuation) => continuation.usual_back.as_ref(),
            None => self.back.as_ref(),
        }
    }

    /// `name`, followed on a further card by its number, as in "Walk (3 of 4)".
    pub fn titled(&self, name: &str) -> String {
        match self
            .continuation
            .as_ref()
            .and_then(|continuation| continuation.part.as_ref())
        {
            Some(part) => format!("{name} ({part})"),
            None => name.to_owned(),
        }
    }
}

/// The cards with their further cards, each with its number of copies.
pub fn pieces_of<'a>(cards: &[(&'a Printable, u64)]) -> Vec<(&'a Printable, u64)> {
    let with_count = |&(card, count): &(&'a Printable, u64)| card.pieces().zip(repeat(count));
    cards.iter().flat_map(with_count).collect()
}
