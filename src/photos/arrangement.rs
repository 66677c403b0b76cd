//! Which photo is on which picture after the deal, and how to move one without moving the rest.
//!
//! The editor only writes `art.toml`, and the deck is then dealt again. So a move is worked out by
//! following the deal, and pinning or setting aside each photo that would otherwise land elsewhere.

use std::collections::{BTreeMap, BTreeSet};

use super::dealer::{DealingOrder, PhotoDeal};
use super::drawing_sheet::DrawingSlot;
use super::{Photo, PhotoSlots};
use crate::deck::PhotoRules;
use crate::source::Place;

/// A folder's photos as they are dealt onto a deck. A photo is given by its index in `photos`.
pub struct PhotoArrangement {
    /// Photos of drawing sheets are not among them.
    pub photos: Vec<Photo>,
    pub slots: PhotoSlots,
    /// What the deck's drawing sheets have frames for.
    pub frames: Vec<DrawingSlot>,
    pub rules: PhotoRules,
    /// Whether it is an error to leave a card picture without a photo.
    pub must_be_full: bool,
    assigned: Assignments,
    /// The photo of a sheet for each picture that has a drawing.
    drawn: BTreeMap<String, Place>,
    /// The names that replacement art and drawings fill.
    taken: BTreeSet<String>,
    order: DealingOrder,
}

/// The photo for each name of a picture or of a group.
type Assignments = BTreeMap<String, usize>;

/// What `art.toml` says of where a photo goes.
#[derive(Clone, Debug, PartialEq)]
pub enum PhotoRole {
    /// It goes to the picture that it is named for, or else to the next that is open.
    Loose,
    Pinned(Vec<String>),
    /// It is not dealt onto this deck.
    KeptOff,
}

impl PhotoRole {
    fn of(photo: &Photo, slots: &PhotoSlots) -> Self {
        if slots.excludes(photo) {
            return Self::KeptOff;
        }
        Self::pinned_or_loose(slots.pins_of(photo))
    }

    fn pinned_or_loose(names: Vec<String>) -> Self {
        if names.is_empty() {
            return Self::Loose;
        }
        Self::Pinned(names)
    }

    fn pinned_to(names: Vec<String>) -> Self {
        if names.is_empty() {
            return Self::KeptOff;
        }
        Self::Pinned(names)
    }
}

impl PhotoArrangement {
    pub(super) fn new(
        slots: PhotoSlots,
        frames: Vec<DrawingSlot>,
        rules: PhotoRules,
        photos: Vec<Photo>,
        deal: &PhotoDeal,
    ) -> Self {
        let paths = photos.iter().map(|photo| photo.file.path());
        let by_path: BTreeMap<_, usize> = paths.zip(0..).collect();
        let mut assigned = Assignments::new();
        let mut drawn = BTreeMap::new();
        for (name, file) in &deal.placed.files {
            if let Some(&photo) = by_path.get(file.path()) {
                assigned.insert(name.clone(), photo);
            } else {
                drawn.insert(name.clone(), file.parent());
            }
        }
        Self {
            must_be_full: deal.must_be_full,
            taken: deal.taken.clone(),
            order: deal.order.clone(),
            photos,
            slots,
            frames,
            rules,
            assigned,
            drawn,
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
        let own = self.assigned.get(place).copied();
        own.or_else(|| {
            let slot = self.slots.fronts.iter().find(|slot| slot.name == place)?;
            let mut names = slot.filled_by.iter();
            names.find_map(|name| self.assigned.get(name).copied())
        })
    }

    /// The photo of a drawing sheet that fills a place, which no other photo can then take.
    pub fn sheet_at(&self, place: &str) -> Option<&Place> {
        self.drawn.get(place)
    }

    /// The names of the pictures that have a drawing, each with the photo of its sheet.
    pub fn drawings(&self) -> impl Iterator<Item = (&String, &Place)> {
        self.drawn.iter()
    }

    /// Whether a place has a photo that it can do without.
    pub fn can_clear(&self, place: &str) -> bool {
        self.assigned.contains_key(place) && (self.is_back(place) || !self.must_be_full)
    }

    fn is_back(&self, place: &str) -> bool {
        self.slots.back.as_deref() == Some(place)
    }

    /// The new roles that put a photo at a place. If it had one other place, the two are swapped.
    pub fn choosing(&self, place: &str, photo: usize) -> Vec<(usize, PhotoRole)> {
        let displaced = self.photo_at(place);
        if displaced == Some(photo) {
            return Vec::new();
        }
        let mut wanted = self.assigned.clone();
        if let [former] = &names_of(photo, &self.assigned)[..]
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

    /// The new roles that put a photo at a place, and leave it wherever else it is.
    pub fn sharing(&self, place: &str, photo: usize) -> Vec<(usize, PhotoRole)> {
        let mut wanted = self.assigned.clone();
        wanted.insert(place.to_owned(), photo);
        self.changes_for(&wanted, None)
    }

    /// Whether a photo could be at a place as well as where it is. In a game of telling pictures
    /// apart it may be on one card only, and on the back.
    pub fn can_share(&self, place: &str, photo: usize) -> bool {
        let mut names = names_of(photo, &self.assigned).into_iter();
        let is_on_another = names.any(|name| name != place && !self.is_back(&name));
        !(self.rules.distinct && !self.is_back(place) && is_on_another)
    }

    /// The new roles that take a place's photo off it.
    pub fn clearing(&self, place: &str) -> Vec<(usize, PhotoRole)> {
        let mut wanted = self.assigned.clone();
        wanted.remove(place);
        self.changes_for(&wanted, None)
    }

    /// The new roles that give every card its own picture back.
    pub fn clearing_fronts(&self) -> Vec<(usize, PhotoRole)> {
        let mut wanted = self.assigned.clone();
        wanted.retain(|name, _| self.is_back(name));
        self.changes_for(&wanted, None)
    }

    /// The new roles that deal the photos which are kept off this deck only.
    pub fn readmitting(&self) -> Vec<(usize, PhotoRole)> {
        let photos = self.photos.iter().enumerate();
        let kept_off = photos.filter(|(_, it)| self.slots.excludes(it) && !it.is_unused());
        kept_off.map(|(at, _)| (at, PhotoRole::Loose)).collect()
    }

    /// The new roles that make way for a new photo, which is to be pinned to a place.
    pub fn making_way(&self, place: &str) -> Vec<(usize, PhotoRole)> {
        let mut wanted = self.assigned.clone();
        wanted.remove(place);
        self.changes_for(&wanted, Some(place))
    }

    /// The new roles that keep each photo where it is once the folder has the photos `after`, by
    /// their indices in that, and sheets fill the places that are `drawn`. A place is given up only
    /// to a drawing, or to a new photo that is pinned to it or named for it.
    pub fn holding(&self, after: &[Photo], drawn: &BTreeSet<String>) -> Vec<(usize, PhotoRole)> {
        let role_of = |photo: &Photo| PhotoRole::of(photo, &self.slots);
        let mut roles = Vec::from_iter(after.iter().map(role_of));
        for role in &mut roles {
            if let PhotoRole::Pinned(names) = role {
                names.retain(|name| !drawn.contains(self.slots.find(name).unwrap_or(name)));
                *role = PhotoRole::pinned_or_loose(std::mem::take(names));
            }
        }
        // Other sets are another game, which pins would spoil.
        let sets = |photos: &[Photo]| BTreeSet::from_iter(photos.iter().filter_map(|it| it.set));
        let is_same_game = self.rules.sets.is_none() || sets(after) == sets(&self.photos);
        while is_same_game && self.pin_strays(after, drawn, &mut roles) {}
        // The deal asks for a full deck only if it has a photo to deal.
        if self.must_be_full && !roles.contains(&PhotoRole::Loose) {
            let names = self.slots.fronts.iter().map(|slot| vec![slot.name.clone()]);
            let mut pins = names.map(PhotoRole::Pinned);
            if let Some(first) = pins.find_map(|pin| roles.iter().position(|it| *it == pin)) {
                roles[first] = PhotoRole::Loose;
            }
        }

        let mut changes = Vec::from_iter(roles.into_iter().enumerate());
        changes.retain(|(photo, role)| *role != role_of(&after[*photo]));
        changes
    }

    /// Follows the deal of `after`, and pins each photo that would leave its place. That may move
    /// others, so it returns whether it pinned any.
    fn pin_strays(
        &self,
        after: &[Photo],
        drawn: &BTreeSet<String>,
        roles: &mut [PhotoRole],
    ) -> bool {
        let mut filled = self.taken.clone();
        filled.retain(|name| !self.drawn.contains_key(name));
        filled.extend(drawn.iter().cloned());
        for role in roles.iter() {
            if let PhotoRole::Pinned(names) = role {
                filled.extend(
                    names
                        .iter()
                        .filter_map(|it| Some(self.slots.find(it)?.to_owned())),
                );
            }
        }
        let mut in_turn = Vec::new();
        for photo in (0..after.len()).filter(|&photo| roles[photo] == PhotoRole::Loose) {
            let named_for = self.slots.find(&after[photo].name());
            if !named_for.is_some_and(|name| filled.insert(name.to_owned())) {
                in_turn.push(photo);
            }
        }

        let open = self.assigned.iter().filter(|it| !filled.contains(it.0));
        let former = open.map(|(name, &photo)| (self.photos[photo].file.path(), name));
        let former = BTreeMap::from_iter(former);
        let mut has_pinned = false;
        for photo in in_turn {
            let next = self.order.next_open(&self.slots, &after[photo], &filled);
            let own = former.get(after[photo].file.path());
            // A card that must have a photo comes before the back.
            let is_needed = |own: &str| self.must_be_full && self.is_back(own) && next.is_some();
            if let Some(&own) = own.filter(|own| next != Some(own.as_str()) && !is_needed(own)) {
                roles[photo] = PhotoRole::Pinned(vec![own.clone()]);
                has_pinned = true;
            }
            filled.extend(next.map(str::to_owned));
        }
        has_pinned
    }

    fn changes_for(&self, wanted: &Assignments, reserved: Option<&str>) -> Vec<(usize, PhotoRole)> {
        let roles = self.plan_roles(wanted, reserved);
        let mut changes = Vec::from_iter(roles.into_iter().enumerate());
        changes.retain(|(photo, role)| *role != PhotoRole::of(&self.photos[*photo], &self.slots));
        changes
    }

    /// Follows the deal, and pins or sets aside each photo that would not fall as `wanted`.
    fn plan_roles(&self, wanted: &Assignments, reserved: Option<&str>) -> Vec<PhotoRole> {
        let mut filled = self.taken.clone();
        filled.extend(reserved.map(str::to_owned));
        let mut roles = Vec::new();
        let mut in_turn = Vec::new();
        for photo in 0..self.photos.len() {
            let names = names_of(photo, wanted);
            let named_for = self.slots.find(&self.photos[photo].name());
            let mut role = PhotoRole::of(&self.photos[photo], &self.slots);
            if names != names_of(photo, &self.assigned) {
                role = PhotoRole::pinned_to(names.clone());
            }

            if role == PhotoRole::Loose {
                let Some(named_for) = named_for else {
                    in_turn.push(photo);
                    roles.push(role);
                    continue;
                };
                if names != [named_for] {
                    role = PhotoRole::pinned_to(names.clone());
                }
            }
            filled.extend(names);
            roles.push(role);
        }

        for photo in in_turn {
            let names = names_of(photo, wanted);
            let next = self
                .order
                .next_open(&self.slots, &self.photos[photo], &filled);
            if names != next.as_slice() {
                roles[photo] = PhotoRole::pinned_to(names.clone());
            }
            filled.extend(names);
        }
        roles
    }
}

fn names_of(photo: usize, assignments: &Assignments) -> Vec<String> {
    let own = assignments.iter().filter(|(_, holder)| **holder == photo);
    own.map(|(name, _)| name.clone()).collect()
}
