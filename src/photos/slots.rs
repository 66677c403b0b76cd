//! The places in a deck that a photo or a drawing can take.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::uses::{area, card_names};
use super::{DrawnDeck, Photo, drawing_sheet};
use crate::deck::{Artwork, Back, Card, is_bundled_picture};
use crate::layout::card::Printable;

/// One card picture.
pub struct PhotoSlot {
    pub name: String,
    /// Every name under which a file takes its place.
    pub filled_by: Vec<String>,
    /// The first card that it is on.
    pub card: Arc<Card>,
}

impl PhotoSlot {
    /// Whether none of the `filled` names takes its place.
    pub fn is_open(&self, filled: &BTreeSet<String>) -> bool {
        !self.filled_by.iter().any(|name| filled.contains(name))
    }
}

/// A deck's pictures, as far as dealing needs to know them.
pub struct PhotoSlots {
    /// The deck's id without editions.
    pub deck_id: String,
    /// Each card's own picture once, in the deck's order. Markers come last.
    pub fronts: Vec<PhotoSlot>,
    /// The name of the picture on the deck's back; `None` if the cards do not share one.
    pub back: Option<String>,
    /// The indices of the cards that share a back which is no picture.
    pub cards_for_a_back: Vec<usize>,
    /// The names of all its pictures and groups, signs and symbols too.
    all: BTreeSet<String>,
}

impl PhotoSlots {
    /// Finds the pictures of a deck that has no photos yet.
    pub fn of(drawn: DrawnDeck) -> Self {
        let fronts = fronts(drawn);
        let mut all = drawn.pictures.names();
        all.extend(fronts.iter().map(|slot| slot.name.clone()));
        let groups = drawn.deck.gallery.groups.iter();
        all.extend(groups.map(|group| group.name.clone()));
        let (back, cards_for_a_back) = if all.contains(Artwork::BACK) {
            (Some(Artwork::BACK.to_owned()), Vec::new())
        } else {
            shared_back(drawn)
        };
        Self {
            deck_id: drawn.deck.base_id.clone(),
            fronts,
            back,
            cards_for_a_back,
            all,
        }
    }

    /// The name of the picture that a file called `name` is meant for.
    pub fn find(&self, name: &str) -> Option<&str> {
        match self.all.get(name) {
            Some(name) => Some(name),
            None => self.back.as_deref().filter(|_| name == Artwork::BACK),
        }
    }

    /// Whether a pin is for a picture of another bundled game, and so says nothing to this deck.
    pub fn is_for_another_game(&self, pin: &str) -> bool {
        self.find(pin).is_none() && is_bundled_picture(pin)
    }

    /// Whether a photo is kept off this deck.
    pub fn excludes(&self, photo: &Photo) -> bool {
        photo.is_unused() || photo.not_in().contains(&self.deck_id)
    }

    /// The names that a photo is pinned to, apart from those for another game.
    pub fn pins_of(&self, photo: &Photo) -> Vec<String> {
        let mut pins = photo.pins().to_vec();
        pins.retain(|pin| !self.is_for_another_game(pin));
        pins
    }

    /// The values that a field has on the cards with pictures, in the deck's order.
    pub fn values_of(&self, field: &str) -> Vec<String> {
        let mut values = Vec::from_iter(self.fronts.iter().map(|slot| slot.card.text(field)));
        let mut seen = BTreeSet::new();
        values.retain(|value| !value.is_empty() && seen.insert(value.clone()));
        values.into_iter().map(String::from).collect()
    }

    /// The frames for drawing sheets: each card picture, and then the back.
    pub fn for_drawing(&self, drawn: DrawnDeck) -> Vec<drawing_sheet::DrawingSlot> {
        let paths = drawn.pictures.paths_by_name();
        let mut slots = Vec::new();
        for PhotoSlot { name, card, .. } in &self.fronts {
            let (label, room) = match paths.get(name).and_then(|path| drawn.uses.of(path)) {
                Some(used) => (card_names(drawn.deck, &used.fronts), used.room),
                None => (card.name.clone(), card.size),
            };
            let name = name.clone();
            slots.push(drawing_sheet::DrawingSlot { name, label, room });
        }
        if self.back.is_some()
            && let Some(card) = drawn.deck.dealt().next()
        {
            slots.push(drawing_sheet::DrawingSlot {
                name: Artwork::BACK.to_owned(),
                // A sheet has its own words for the back.
                label: String::new(),
                room: card.size,
            });
        }
        slots
    }
}

/// The name of the back that all but the markers share, and the cards that have it if it is no
/// picture.
fn shared_back(DrawnDeck { deck, cards, .. }: DrawnDeck) -> (Option<String>, Vec<usize>) {
    let look = |card: &Printable| card.usual_back().map(|back| back.fingerprint);
    let mut dealt = cards.iter().filter(|card| !card.card.is_marker());
    let first = dealt.next();
    let Some(first) = first.filter(|first| dealt.all(|card| look(card) == look(first))) else {
        return (None, Vec::new());
    };
    if first.card.back == Back::Picture {
        let name = deck.gallery.name_of(&first.card.text("back"));
        return (Some(name), Vec::new());
    }
    let sharing = (0..cards.len()).filter(|&index| look(&cards[index]) == look(first));
    (Some(Artwork::BACK.to_owned()), sharing.collect())
}

fn fronts(drawn: DrawnDeck) -> Vec<PhotoSlot> {
    let deck = drawn.deck;
    let gallery = &deck.gallery;
    let mut seen = BTreeSet::from_iter(deck.symbols().map(|(path, _)| gallery.name_of(path)));
    seen.extend(
        deck.cards
            .iter()
            .map(|card| gallery.name_of(&card.text("sign"))),
    );

    let mut printed = vec![Vec::new(); deck.cards.len()];
    for (path, used) in drawn.uses.iter() {
        if !seen.contains(&gallery.name_of(path)) {
            for &card in &used.as_art_of {
                printed[card].push((path, used));
            }
        }
    }
    let mut cards = Vec::from_iter(deck.cards.iter().zip(printed));
    cards.sort_by_key(|(card, _)| card.is_marker());

    let mut slots = Vec::new();
    for (card, printed) in cards {
        // A card's own picture is its `art`, even if this edition leaves that out, so that every
        // edition is dealt alike. If the layout prints others in its place, it is the one that
        // fewest cards share, and then the largest.
        let art = card.text("art");
        let best = printed.iter().min_by_key(|(path, used)| {
            let is_other = gallery.name_of(path) != gallery.name_of(&art);
            is_other.then(|| (used.cards.len(), Reverse(area(used.room) as u64)))
        });
        let path = best.map_or(&*art, |(path, _)| path);
        let name = gallery.name_of(path);
        if !path.is_empty() && seen.insert(name.clone()) {
            slots.push(PhotoSlot {
                filled_by: gallery.names_for(&name).map(str::to_owned).collect(),
                name,
                card: card.clone(),
            });
        }
    }
    slots
}
