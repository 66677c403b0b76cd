//! Where each photo lies once they are dealt, and how to move one and leave the rest there.

use std::collections::{BTreeMap, BTreeSet};

use super::{Photo, Slots};
use crate::compile::Project;
use crate::deck::{Artwork, Replacements};
use crate::source::Place;

/// A folder's photos as they lie on a deck. Photos are given by their places in `photos`.
pub struct Spread {
    /// Without those of drawing sheets.
    pub photos: Vec<Photo>,
    pub slots: Slots,
    /// Whether it is an error to leave a card picture without a photo.
    pub must_be_full: bool,
    held: Holdings,
    /// The photo of a sheet for each picture that has a drawing.
    drawn: BTreeMap<String, Place>,
    /// The names that `--art` fills.
    taken: BTreeSet<String>,
    /// The set of each of the slots' fronts. Empty unless folders are dealt as sets.
    sets: Vec<Option<usize>>,
    is_dealt: bool,
}

/// The photo that has each name of a picture or of a group.
type Holdings = BTreeMap<String, usize>;

/// What `art.toml` says of where a photo goes.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// Nothing, so it goes by its name or by its turn.
    Loose,
    Pinned(Vec<String>),
    Unused,
}

impl Role {
    fn of(photo: &Photo) -> Self {
        match photo.pins() {
            [] if photo.is_unused() => Self::Unused,
            [] => Self::Loose,
            pins => Self::Pinned(pins.to_vec()),
        }
    }

    fn holding(names: Vec<String>) -> Self {
        if names.is_empty() {
            return Self::Unused;
        }
        Self::Pinned(names)
    }
}

/// A role for each photo.
struct Casting {
    roles: Vec<Role>,
    /// Whether some photo still goes by its turn.
    is_dealt: bool,
}

impl Spread {
    /// `artwork` is as the deal leaves it, but for the photos that are `placed`.
    pub(super) fn new(
        plain: &Project,
        slots: Slots,
        photos: Vec<Photo>,
        placed: &Replacements,
        artwork: &Artwork,
    ) -> Self {
        let paths = photos.iter().map(|photo| photo.file.path());
        let by_path: BTreeMap<_, usize> = paths.zip(0..).collect();
        let mut held = Holdings::new();
        let mut drawn = BTreeMap::new();
        for (name, file) in &placed.files {
            if let Some(&photo) = by_path.get(file.path()) {
                held.insert(name.clone(), photo);
            } else {
                drawn.insert(name.clone(), file.parent());
            }
        }

        let rules = &plain.deck.photo_rules;
        let mut sets = Vec::new();
        if let Some((field, _)) = rules.sets.as_ref().filter(|_| !artwork.sets.is_empty()) {
            for slot in &slots.fronts {
                let own = slot.card.text(field);
                sets.push(artwork.sets.iter().position(|(value, _)| *value == own));
            }
        }
        let by_art = artwork.replacements.iter().flat_map(|art| art.files.keys());
        Self {
            must_be_full: !sets.is_empty() || (rules.complete && artwork.is_dealt),
            taken: by_art.cloned().collect(),
            is_dealt: artwork.is_dealt,
            photos,
            slots,
            held,
            drawn,
            sets,
        }
    }

    /// The names of the pictures that a photo can be chosen for: the cards', and then the back.
    pub fn places(&self) -> impl Iterator<Item = &String> {
        let fronts = self.slots.fronts.iter().map(|slot| &slot.name);
        fronts.chain(&self.slots.back)
    }

    /// The photo that shows at a place, by the place's own name or by a group's.
    pub fn photo_at(&self, place: &str) -> Option<usize> {
        if self.drawn.contains_key(place) {
            return None;
        }
        let own = self.held.get(place).copied();
        own.or_else(|| {
            let slot = self.slots.fronts.iter().find(|slot| slot.name == place)?;
            let mut names = slot.filled_by.iter();
            names.find_map(|name| self.held.get(name).copied())
        })
    }

    /// The photo of a drawing sheet that fills a place, which no other photo can then take.
    pub fn sheet_at(&self, place: &str) -> Option<&Place> {
        self.drawn.get(place)
    }

    /// Whether a place has a photo that it can do without.
    pub fn can_clear(&self, place: &str) -> bool {
        let is_back = self.slots.back.as_deref() == Some(place);
        self.held.contains_key(place) && (is_back || !self.must_be_full)
    }

    /// The new roles that put a photo at a place. If it had one other place, the two are swapped.
    pub fn choosing(&self, place: &str, photo: usize) -> Vec<(usize, Role)> {
        let displaced = self.photo_at(place);
        if displaced == Some(photo) {
            return Vec::new();
        }
        let mut wanted = self.held.clone();
        if let [former] = &names_of(photo, &self.held)[..]
            && self.places().any(|place| place == former)
        {
            if let Some(displaced) = displaced {
                wanted.insert(former.clone(), displaced);
            } else if self.can_clear(former) {
                wanted.remove(former);
            }
        }
        wanted.insert(place.to_owned(), photo);
        self.changes_for(&wanted, None)
    }

    /// The new roles that take a place's photo off it.
    pub fn clearing(&self, place: &str) -> Vec<(usize, Role)> {
        let mut wanted = self.held.clone();
        wanted.remove(place);
        self.changes_for(&wanted, None)
    }

    /// The new roles that make way for a new photo, which is to be pinned to a place.
    pub fn making_way(&self, place: &str) -> Vec<(usize, Role)> {
        let mut wanted = self.held.clone();
        wanted.remove(place);
        self.changes_for(&wanted, Some(place))
    }

    fn changes_for(&self, wanted: &Holdings, reserved: Option<&str>) -> Vec<(usize, Role)> {
        let mut casting = self.cast(wanted, reserved, None);
        // A deck takes its words for photos, such as its name, only while one goes by its turn.
        if self.is_dealt && !casting.is_dealt {
            let unpinning = |&photo| self.cast(wanted, reserved, Some(photo));
            let mut others = wanted.values().map(unpinning);
            casting = others.find(|other| other.is_dealt).unwrap_or(casting);
        }
        let mut changes = Vec::from_iter(casting.roles.into_iter().enumerate());
        changes.retain(|(photo, role)| *role != Role::of(&self.photos[*photo]));
        changes
    }

    /// Follows the deal, and pins or sets aside each photo that would not fall as `wanted`.
    fn cast(&self, wanted: &Holdings, reserved: Option<&str>, unpinned: Option<usize>) -> Casting {
        let mut filled = self.taken.clone();
        filled.extend(self.drawn.keys().cloned());
        filled.extend(reserved.map(str::to_owned));
        let mut roles = Vec::new();
        let mut in_turn = Vec::new();
        for photo in 0..self.photos.len() {
            let names = names_of(photo, wanted);
            let named_for = self.slots.find(&self.photos[photo].name());
            let mut role = Role::of(&self.photos[photo]);
            if unpinned == Some(photo) && named_for.is_none() {
                role = Role::Loose;
            } else if names != names_of(photo, &self.held) {
                role = Role::holding(names.clone());
            }

            if role == Role::Loose {
                let Some(named_for) = named_for else {
                    in_turn.push(photo);
                    roles.push(role);
                    continue;
                };
                if names != [named_for] {
                    role = Role::holding(names.clone());
                }
            }
            filled.extend(names);
            roles.push(role);
        }

        let mut is_dealt = false;
        for photo in in_turn {
            let names = names_of(photo, wanted);
            let next = self.next_open(photo, &filled);
            if names == next.as_slice() {
                is_dealt |= next.is_some();
            } else {
                roles[photo] = Role::holding(names.clone());
            }
            filled.extend(names);
        }
        Casting { roles, is_dealt }
    }

    /// The place that a photo would be dealt onto.
    fn next_open(&self, photo: usize, filled: &BTreeSet<String>) -> Option<&str> {
        let set = self.photos[photo].set;
        for (index, slot) in self.slots.fronts.iter().enumerate() {
            let is_in_set = self.sets.is_empty() || (set.is_some() && self.sets[index] == set);
            if is_in_set && !slot.filled_by.iter().any(|name| filled.contains(name)) {
                return Some(&slot.name);
            }
        }
        None
    }
}

fn names_of(photo: usize, holdings: &Holdings) -> Vec<String> {
    let own = holdings.iter().filter(|(_, holder)| **holder == photo);
    own.map(|(name, _)| name.clone()).collect()
}
