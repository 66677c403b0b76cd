//! `[photos]`: what a deck asks of the photos that are dealt onto it, and how they change it.
//!
//! Where photos can go shows only once a deck is drawn, so it is then loaded again with
//! [`Artwork`].

use std::collections::BTreeMap;
use std::sync::Arc;

use super::PictureKey;
use super::replacements::{PictureOrigin, Replacements};
use crate::base::diag::Span;
use crate::deck::cards::card::Field;
use crate::deck::edition::EditionTable;
use crate::deck::{Back, Card};
use crate::source::{Place, Section, section};

section! {
    /// `[photos]`, as written.
    pub struct PhotosTable {
        /// The folder that `from` makes the cards from; if it is missing, --photos gives it
        folder: String,
        /// A field; each sub-folder of photos goes on the cards with one of its values
        sets: String,
        /// Every card picture must get a photo
        complete: bool,
        /// No two card pictures may be replaced by the same
        distinct: bool,
        /// A template for the deck's name once a photo is on a card
        name: String,
        /// A template for the deck's description once a photo is on a card
        description: String,
        /// What else changes once a photo is on a card, such as words that must not label one
        edition: EditionTable<'a>,
    }
    Section::closed("photos", "[photos]")
}

/// How photos are to be dealt onto a deck.
#[derive(Clone, Default)]
pub struct PhotoRules {
    /// The field whose values each take a sub-folder.
    pub sets: Option<(String, Span)>,
    pub complete: bool,
    pub distinct: bool,
}

impl PhotoRules {
    pub fn read(table: &PhotosTable) -> Self {
        Self {
            sets: table.sets.spanned(),
            complete: table.complete.get().unwrap_or(false),
            distinct: table.distinct.get().unwrap_or(false),
        }
    }
}

/// The replacement pictures that a command asks for.
#[derive(Clone, Default)]
pub struct Artwork {
    /// Later ones win.
    pub replacements: Vec<Replacements>,
    /// The folder of photos that the run was given, for a deck that makes its cards from one.
    pub photo_folder: Option<Place>,
    /// What is printed in place of each caption that cannot be printed whole.
    pub captions: BTreeMap<PictureKey, String>,
    /// Whether a photo is on the face of a card, so that the deck is now about its photos.
    pub has_photos: bool,
    /// Each value of the deck's `sets` field, with the name of the folder that fills it.
    pub sets: Vec<(String, String)>,
    /// The cards, by place in the deck, that take the picture called `back` in place of a layout.
    pub given_a_back: Vec<usize>,
}

impl Artwork {
    /// The name under which anyone can replace a deck's back.
    pub const BACK: &str = "back";

    /// Counts as photos the replacement art that is in a format for photos. This is for a deck with
    /// a `[photos]` table: its own words may be no way to label a person, by whatever option the
    /// photo came.
    pub(in crate::deck) fn count_art_as_photos(&mut self) {
        const PHOTO_FORMATS: [&str; 7] = ["jpg", "jpeg", "jfif", "heic", "heif", "hif", "webp"];
        for folder in &mut self.replacements {
            for (name, file) in &folder.files {
                if folder.origin == PictureOrigin::Art
                    && PHOTO_FORMATS.contains(&file.extension().as_str())
                {
                    folder.photos.insert(file.path().to_owned());
                    self.has_photos |= name != Self::BACK;
                }
            }
        }
    }

    /// Gives the picture called `back` to the cards that are to have it, and to the extras that
    /// share their back.
    pub fn give_backs(&self, cards: &mut [Arc<Card>], extras: &mut [Arc<Card>]) {
        let first = self.given_a_back.first().and_then(|&at| cards.get(at));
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
        if let Some(Card { fields, back, .. }) = Arc::get_mut(card) {
            fields.set(Field::new("back", Self::BACK, &fields.span));
            *back = Back::Picture;
        }
    }
}
