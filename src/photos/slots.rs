//! The places in a deck that a photo or a drawing can take.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use crate::compile::Project;
use crate::deck::{Artwork, Back, Card};

const BACK: &str = Artwork::BACK;

/// One card picture.
pub struct Slot {
    pub name: String,
    /// Every name under which a file takes its place.
    pub filled_by: Vec<String>,
    /// The first card that it is on.
    pub card: Arc<Card>,
}

/// A deck's pictures, as far as dealing needs to know them.
pub struct Slots {
    /// Each card's own picture once, in the deck's order. Markers come last.
    pub fronts: Vec<Slot>,
    /// The name of the picture on the deck's back; `None` if the cards do not share one.
    pub back: Option<String>,
    /// The cards that share a back which is no picture, by place in the deck.
    pub cards_for_a_back: Vec<usize>,
    /// The names of all its pictures, signs and symbols too.
    all: BTreeSet<String>,
}

impl Slots {
    /// The slots of a deck that is drawn.
    pub fn of(project: &Project) -> Self {
        let gallery = &project.deck.gallery;
        let mut slots = Self {
            fronts: fronts(project),
            back: None,
            cards_for_a_back: Vec::new(),
            all: project
                .assets
                .pictures
                .asked_for()
                .iter()
                .map(|path| gallery.name_of(path))
                .collect(),
        };
        slots
            .all
            .extend(slots.fronts.iter().map(|slot| slot.name.clone()));
        slots
            .all
            .extend(gallery.groups.iter().map(|group| group.name.clone()));
        slots.find_back(project);
        slots
    }

    /// The name of the picture that a file called `name` is meant for.
    pub fn find(&self, name: &str) -> Option<&str> {
        match self.all.get(name) {
            Some(name) => Some(name),
            None if name == BACK => self.back.as_deref(),
            None => None,
        }
    }

    /// The values that a field has on the cards with pictures, in the deck's order.
    pub fn values_of(&self, field: &str) -> Vec<String> {
        let mut values: Vec<String> = self
            .fronts
            .iter()
            .map(|slot| slot.card.text(field).into())
            .collect();
        let mut seen = BTreeSet::new();
        values.retain(|value| !value.is_empty() && seen.insert(value.clone()));
        values
    }

    fn find_back(&mut self, project: &Project) {
        if self.all.contains(BACK) {
            self.back = Some(BACK.to_owned());
            return;
        }
        let looks = Vec::from_iter(
            project
                .cards
                .iter()
                .map(|card| card.usual_back().map(|back| back.fingerprint)),
        );
        let mut dealt = project
            .cards
            .iter()
            .zip(&looks)
            .filter(|(card, _)| !card.card.is_marker());
        let Some((first, shared)) = dealt.next() else {
            return;
        };
        if dealt.any(|(_, look)| look != shared) {
            return;
        }
        if first.card.back == Back::Picture {
            self.back = Some(project.deck.gallery.name_of(&first.card.text("back")));
        } else {
            self.back = Some(BACK.to_owned());
            self.cards_for_a_back = (0..looks.len())
                .filter(|&index| looks[index] == *shared)
                .collect();
        }
    }
}

fn fronts(project: &Project) -> Vec<Slot> {
    let deck = &project.deck;
    let mut seen = BTreeSet::new();
    for (path, _) in deck.symbols() {
        seen.insert(deck.gallery.name_of(path));
    }
    for card in &deck.cards {
        seen.insert(deck.gallery.name_of(&card.text("sign")));
    }

    let mut drawn = vec![Vec::new(); deck.cards.len()];
    for (path, used) in project.picture_uses.iter() {
        if !seen.contains(&deck.gallery.name_of(path)) {
            for &card in &used.as_art_of {
                drawn[card].push(path);
            }
        }
    }
    let mut cards = Vec::from_iter(deck.cards.iter().zip(drawn));
    cards.sort_by_key(|(card, _)| card.is_marker());

    let mut slots = Vec::new();
    for (card, drawn) in cards {
        let path = own_picture(card, &drawn, project);
        let name = deck.gallery.name_of(&path);
        if !path.is_empty() && seen.insert(name.clone()) {
            slots.push(Slot {
                filled_by: deck.gallery.names_for(&name).map(str::to_owned).collect(),
                name,
                card: card.clone(),
            });
        }
    }
    slots
}

/// A card's `art`, even if this edition leaves it out, so that every edition is dealt alike. If the
/// layout draws other pictures in its place, the one that fewest cards share, and then the largest.
fn own_picture(card: &Card, drawn: &[&str], project: &Project) -> String {
    let gallery = &project.deck.gallery;
    let art = card.text("art");
    if let Some(path) = drawn
        .iter()
        .find(|path| gallery.name_of(path) == gallery.name_of(&art))
    {
        return (*path).to_owned();
    }
    let rank = |path: &&&str| {
        let used = project.picture_uses.of(path)?;
        Some((
            used.cards.len(),
            Reverse((used.room.w.pt() * used.room.h.pt()) as u64),
        ))
    };
    drawn
        .iter()
        .min_by_key(rank)
        .map_or(&*art, |path| path)
        .to_owned()
}
