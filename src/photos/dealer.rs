//! Gives each photo its place: the one that it is pinned to or named for, or else the next that is
//! open. The back comes after the last card.

use std::collections::BTreeSet;

use super::Photo;
use super::slots::{PhotoSlot, PhotoSlots};
use crate::base::diag::{
    Diagnostic, Report, Task, did_you_mean, error, hint, list, note, plural, warning,
};
use crate::deck::{Artwork, Deck, PictureOrigin, PictureSettings, Replacements};
use crate::source::{Place, folded};

/// The order in which places are filled. The editor follows it too, to foresee a deal.
#[derive(Clone, Default)]
pub struct DealingOrder {
    /// The set of each of the slots' fronts. Empty unless folders are dealt as sets.
    sets: Vec<Option<usize>>,
    /// Whether a photo that is left over goes on the back.
    includes_back: bool,
}

impl DealingOrder {
    /// The place that a photo is dealt onto, once those with these names are filled.
    pub fn next_open<'a>(
        &self,
        slots: &'a PhotoSlots,
        photo: &Photo,
        filled: &BTreeSet<String>,
    ) -> Option<&'a str> {
        for (index, slot) in slots.fronts.iter().enumerate() {
            let is_in_set =
                self.sets.is_empty() || (photo.set.is_some() && self.sets[index] == photo.set);
            if is_in_set && slot.is_open(filled) {
                return Some(&slot.name);
            }
        }
        let back = slots.back.as_deref().filter(|_| self.includes_back);
        back.filter(|back| !filled.contains(*back))
    }
}

/// Where the photos went.
pub struct PhotoDeal {
    pub placed: Replacements,
    pub order: DealingOrder,
    /// The names that replacement art or drawings had filled before.
    pub taken: BTreeSet<String>,
    /// Each value of the deck's `sets` field, with the title of the folder that fills it.
    pub set_titles: Vec<(String, String)>,
    pub left_over: Vec<Place>,
    /// The names of the card pictures that got no photo.
    pub left_alone: Vec<String>,
    /// Whether a photo is on the face of a card.
    pub has_photos: bool,
    /// Whether it is an error to leave a card picture without a photo.
    pub must_be_full: bool,
    pub is_back_spare: bool,
}

pub struct PhotoDealer<'a> {
    slots: &'a PhotoSlots,
    deck: &'a Deck,
    placed: Replacements,
    /// The names that have a picture, from replacement art too.
    filled: BTreeSet<String>,
    report: &'a Report,
}

impl<'a> PhotoDealer<'a> {
    /// `artwork` has the replacement art, whose places are not dealt onto.
    pub fn new(
        slots: &'a PhotoSlots,
        deck: &'a Deck,
        artwork: &Artwork,
        report: &'a Report,
    ) -> Self {
        let by_art = artwork.replacements.iter().flat_map(|art| art.files.keys());
        Self {
            slots,
            deck,
            placed: Replacements::new(PictureOrigin::Photos),
            filled: by_art.cloned().collect(),
            report,
        }
    }

    /// Places a drawing from a sheet, which was made for the picture called `name`.
    pub fn put_drawing(&mut self, name: &str, file: &Place) {
        self.put_file(self.slots.find(name).unwrap_or(name), file, None);
    }

    /// Deals the photos of `folder`, whose sub-folders are `set_folders`.
    pub fn deal(mut self, folder: &Place, photos: &[Photo], set_folders: &[Place]) -> PhotoDeal {
        let taken = self.filled.clone();
        let slots = self.slots;
        let loose = self.place_named(photos.iter().filter(|photo| !slots.excludes(photo)));
        let (values, sets) = self.sets_for(set_folders, &loose);
        let order = DealingOrder {
            sets,
            includes_back: !self.deck.keeps_back && !self.slots.fronts.is_empty(),
        };

        let mut left_over = Vec::new();
        let (mut is_dealt, mut is_back_spare) = (false, false);
        for photo in loose {
            let Some(place) = order.next_open(self.slots, photo, &self.filled) else {
                left_over.push(photo.file.clone());
                continue;
            };
            self.put(place, photo);
            is_back_spare |= self.slots.back.as_deref() == Some(place);
            is_dealt = true;
        }

        // Photos can be pinned one at a time, but a deck that has become full must stay so.
        let is_full = !self.slots.fronts.iter().any(|it| it.is_open(&self.filled));
        let is_complete = self.deck.photo_rules.complete && (is_dealt || is_full);
        let must_be_full = is_complete || !values.is_empty();
        if !values.is_empty() {
            for (index, folder) in set_folders.iter().enumerate() {
                let slots = self.slots.fronts.iter().zip(&order.sets);
                let own = slots.filter(|(_, set)| **set == Some(index));
                self.require_full(folder, own.map(|(slot, _)| slot));
            }
        } else if must_be_full {
            self.require_full(folder, self.slots.fronts.iter());
        }
        let fronts = self.slots.fronts.iter();
        let left_alone = fronts.clone().filter(|slot| slot.is_open(&self.filled));
        PhotoDeal {
            left_alone: left_alone.map(|slot| slot.name.clone()).collect(),
            has_photos: fronts.clone().any(|slot| self.has_photo(slot)),
            set_titles: values
                .into_iter()
                .zip(set_folders.iter().map(set_title))
                .collect(),
            placed: self.placed,
            order,
            taken,
            left_over,
            must_be_full,
            is_back_spare,
        }
    }

    fn has_photo(&self, slot: &PhotoSlot) -> bool {
        let mut files = slot
            .filled_by
            .iter()
            .filter_map(|name| self.placed.files.get(name));
        files.any(|file| self.placed.photos.contains(file.path()))
    }

    fn put(&mut self, name: &str, photo: &Photo) {
        self.placed.photos.insert(photo.file.path().to_owned());
        let mut settings = photo.settings.clone();
        // A file that is named after a card says where the user wanted it, and not what it shows.
        let title = folded(&photo.title());
        if self
            .deck
            .cards
            .iter()
            .any(|card| folded(&card.name) == title)
        {
            let own = settings.get_or_insert_with(|| PictureSettings::none(photo.file.span()));
            own.caption.get_or_insert_default();
        }
        self.put_file(name, &photo.file, settings.as_ref());
    }

    fn put_file(&mut self, name: &str, file: &Place, settings: Option<&PictureSettings>) {
        // Even empty settings keep out those that were meant for another file.
        let none = PictureSettings::none(file.span());
        let settings = settings.unwrap_or(&none);
        self.filled.insert(name.to_owned());
        self.report
            .ok(self.placed.put(name.to_owned(), file, Some(settings)));
    }

    /// Places the photos that are pinned to a picture or named for one, and returns the rest.
    fn place_named<'p>(&mut self, photos: impl Iterator<Item = &'p Photo>) -> Vec<&'p Photo> {
        let mut unpinned = Vec::new();
        for photo in photos {
            let pins = self.slots.pins_of(photo);
            if pins.is_empty() {
                unpinned.push(photo);
            }
            for pin in pins {
                self.place_pinned(&pin, photo);
            }
        }
        let mut loose = Vec::new();
        for photo in unpinned {
            let name = photo.name();
            match self.slots.find(&name) {
                Some(place) if !self.placed.files.contains_key(place) => self.put(place, photo),
                None if name == Artwork::BACK => self.report.push(no_back(&photo.file)),
                _ => loose.push(photo),
            }
        }
        loose
    }

    fn place_pinned(&mut self, pin: &str, photo: &Photo) {
        if let Some(place) = self.slots.find(pin) {
            return self.put(place, photo);
        }
        let guess = did_you_mean(pin, self.slots.fronts.iter().map(|slot| &slot.name));
        let hint = hint![
            guess,
            "; ",
            Task::ListPictures,
            " says which cards use each"
        ];
        let mut fault =
            error!(UnknownName, "the deck has no picture `{pin}` to replace").hint(hint);
        fault.span = photo.settings.as_ref().map(|own| own.span.clone());
        self.report.push(fault.about([&photo.file]));
    }

    /// The values of the deck's `sets` field, and the set of each of the slots' fronts. Both are
    /// empty if the folders are not one for each value, or fill the deck only when taken together.
    fn sets_for(&self, folders: &[Place], loose: &[&Photo]) -> (Vec<String>, Vec<Option<usize>>) {
        let rule = self.deck.photo_rules.sets.as_ref();
        let Some((field, span)) = rule.filter(|_| folders.len() > 1) else {
            return Default::default();
        };
        let values = self.slots.values_of(field);
        let set_of = |slot: &PhotoSlot| values.iter().position(|it| *it == slot.card.text(field));
        let mut open = Vec::from_iter(&self.slots.fronts);
        open.retain(|slot| slot.is_open(&self.filled));
        let falls_short = |set: usize| {
            let photos = loose.iter().filter(|photo| photo.set == Some(set));
            photos.count() < open.iter().filter(|slot| set_of(slot) == Some(set)).count()
        };
        let is_uneven = loose.len() >= open.len() && (0..values.len()).any(falls_short);
        if values.len() != folders.len() || is_uneven {
            let names = list(folders.iter().map(|folder| format!("`{}`", folder.name())));
            let as_one = note!(
                NoEffect,
                "the game has {} of cards, which the {} of pictures do not match, so they are \
                 dealt as one: {names}",
                plural(values.len(), "set"),
                plural(folders.len(), "folder")
            );
            let each = self.slots.fronts.len() / values.len().max(1);
            let hint = format!("for sets, keep one folder for each, with {each} pictures or more");
            self.report.push(as_one.at(span).hint(hint));
            return Default::default();
        }
        let sets = self.slots.fronts.iter().map(set_of).collect();
        (values, sets)
    }

    /// Reports it if `folder` left any of these slots open.
    fn require_full(&self, folder: &Place, slots: impl Iterator<Item = &'a PhotoSlot> + Clone) {
        let needed = slots.clone().count();
        let lacking = slots.filter(|slot| slot.is_open(&self.filled)).count();
        if lacking > 0 {
            let fault = error!(
                TooFewPictures,
                "too few pictures in `{folder}`: the game needs {needed}, and there are {}",
                needed - lacking
            );
            let hint = format!("add {lacking} more, each different from the rest");
            self.report.push(fault.hint(hint));
        }
    }
}

/// A folder's name as words: "Big cats" for `Big_cats`.
fn set_title(folder: &Place) -> String {
    folder.name().replace('_', " ").trim().to_owned()
}

fn no_back(file: &Place) -> Diagnostic {
    warning!(
        UnusedPicture,
        "`{file}` is not used, since the cards have no one back to replace"
    )
    .hint("rename it to put it on a card, or set `back` in the deck file")
}
