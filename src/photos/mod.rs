//! Deals a folder of photos onto a deck's pictures.

mod arrangement;
pub mod drawing_sheet;
mod slots;
mod uses;

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::diag::{
    Diagnostic, Report, Result, Span, Task, did_you_mean, error, hint, list, plural, warning,
};
pub use crate::deck::Photo;
use crate::deck::{
    Artwork, Deck, PICTURE_FORMATS, PhotoFolder, PictureOrigin, PictureSettings, Replacements,
};
use crate::layout::card::Printable;
use crate::picture::Pictures;
use crate::source::Place;
pub use arrangement::{PhotoArrangement, PhotoRole};
use drawing_sheet::{SheetCache, take_drawings};
use slots::PhotoSlot;
pub use slots::PhotoSlots;
pub use uses::PictureUses;

/// A deck with its cards drawn, which is the only way to tell where it has room for photos.
#[derive(Clone, Copy)]
pub struct DrawnDeck<'a> {
    pub deck: &'a Deck,
    pub cards: &'a [Printable],
    pub pictures: &'a Pictures,
    pub uses: &'a PictureUses,
}

/// What became of a folder of photos, beyond which went where.
pub struct DealtPhotos {
    /// Photos for which there was no picture left.
    pub left_over: Vec<Place>,
    /// The files that were not dealt: a heading and a list for each reason.
    pub left_out: Vec<(&'static str, String)>,
    /// The names of the card pictures that got no photo.
    pub left_alone: Vec<String>,
    /// Which photo is on which picture, for the editor.
    pub spread: Arc<PhotoArrangement>,
}

/// Adds the photos in `folder` to `artwork`. `plain` is the deck as it is without them.
pub fn deal(
    folder: &Place,
    plain: DrawnDeck,
    cache: Option<&SheetCache>,
    may_be_empty: bool,
    artwork: &mut Artwork,
    report: &Report,
) -> Result<DealtPhotos> {
    let slots = PhotoSlots::of(plain);
    let mut album = PhotoFolder::read(folder, |name| slots.find(name).is_some(), report)?;
    let left_out = album.left_out();
    if album.photos.is_empty() && !may_be_empty {
        let hint = format!("pictures are {PICTURE_FORMATS} files");
        return Err(error!(MissingFile, "there are no pictures in `{folder}`").hint(hint));
    }
    let rules = &plain.deck.photo_rules;
    let by_art = artwork.replacements.iter().flat_map(|art| art.files.keys());
    let mut dealer = PhotoDealer {
        slots: &slots,
        taken: by_art.cloned().collect(),
        placed: Replacements::new(PictureOrigin::Photos),
        left_over: Vec::new(),
        report,
    };
    let (deck_id, frames) = (&plain.deck.base_id, slots.for_drawing(plain));
    for (name, file) in take_drawings(&mut album.photos, deck_id, &frames, cache, report) {
        dealer.put_file(slots.find(&name).unwrap_or(&name), &file, None);
    }
    let mut wanted = album.photos.clone();
    wanted.retain(|photo| !photo.is_unused());
    let loose = dealer.place_named(wanted);
    let placed_by_name = dealer.placed.files.len();
    match rules.sets.as_ref().filter(|_| album.sets.len() > 1) {
        Some(field) => artwork.sets = dealer.deal_sets(field, &album.sets, loose)?,
        None => dealer.deal_onto(dealer.open(), loose),
    }
    artwork.is_dealt = dealer.placed.files.len() > placed_by_name;
    if dealer.placed.files.is_empty() && !dealer.left_over.is_empty() {
        report.push(none_used(folder));
    }

    let left_alone = dealer.open();
    if artwork.is_dealt && rules.complete && !left_alone.is_empty() {
        report.push(too_few(folder, slots.fronts.len(), left_alone.len()));
    }
    let left_alone = left_alone.iter().map(|slot| slot.name.clone()).collect();
    if dealer.placed.files.contains_key(Artwork::BACK) {
        artwork.given_a_back = slots.cards_for_a_back.clone();
    }
    let (placed, left_over) = (dealer.placed, dealer.left_over);
    let spread = PhotoArrangement::new(plain.deck, slots, album.photos, &placed, artwork);
    artwork.replacements.push(placed);
    Ok(DealtPhotos {
        spread: Arc::new(spread),
        left_over,
        left_out,
        left_alone,
    })
}

fn none_used(folder: &Place) -> Diagnostic {
    let fault = warning!(
        UnusedPicture,
        "no photo in `{folder}` is used, since no card has a picture left to replace"
    );
    fault.hint(hint![
        "give the cards an `art` picture, or make a memory game of the folder with ",
        Task::Import
    ])
}

fn too_few(folder: &Place, needed: usize, lacking: usize) -> Diagnostic {
    let fault = error!(
        TooFewPictures,
        "too few pictures in `{folder}`: the game needs {needed}, and there are {}",
        needed - lacking
    );
    fault.hint(format!("add {lacking} more, each different from the rest"))
}

struct PhotoDealer<'a> {
    slots: &'a PhotoSlots,
    /// The names that replacement art has filled, or for which an error has been reported.
    taken: BTreeSet<String>,
    placed: Replacements,
    left_over: Vec<Place>,
    report: &'a Report,
}

impl<'a> PhotoDealer<'a> {
    /// The card pictures that have no replacement yet, in the deck's order.
    fn open(&self) -> Vec<&'a PhotoSlot> {
        let mut slots = Vec::from_iter(&self.slots.fronts);
        let is_filled =
            |name: &String| self.placed.files.contains_key(name) || self.taken.contains(name);
        slots.retain(|slot| !slot.filled_by.iter().any(is_filled));
        slots
    }

    fn put(&mut self, name: &str, photo: &Photo) {
        self.put_file(name, &photo.file, photo.settings.as_ref());
    }

    fn put_file(&mut self, name: &str, file: &Place, settings: Option<&PictureSettings>) {
        // Even empty settings keep out those that were meant for another file.
        let none = PictureSettings::none(file.span());
        let settings = settings.unwrap_or(&none);
        self.report
            .ok(self.placed.put(name.to_owned(), file, Some(settings)));
    }

    /// Places the photos that are pinned to a picture or named for one, and returns the rest.
    fn place_named(&mut self, photos: Vec<Photo>) -> Vec<Photo> {
        for photo in &photos {
            for pin in photo.pins() {
                self.place_pinned(pin, photo);
            }
        }
        let mut loose = Vec::new();
        for photo in photos.into_iter().filter(|photo| photo.pins().is_empty()) {
            let name = photo.name();
            match self.slots.find(&name) {
                Some(place) if !self.placed.files.contains_key(place) => self.put(place, &photo),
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
        self.report.push(fault);
    }

    fn deal_onto(&mut self, slots: Vec<&PhotoSlot>, photos: Vec<Photo>) {
        let mut slots = slots.into_iter();
        for photo in photos {
            match slots.next() {
                Some(slot) => self.put(&slot.name, &photo),
                None => self.left_over.push(photo.file),
            }
        }
    }

    /// Deals each sub-folder onto the cards with one value of `field`. Returns each value with the
    /// title of its folder.
    fn deal_sets(
        &mut self,
        (field, span): &(String, Span),
        folders: &[Place],
        mut photos: Vec<Photo>,
    ) -> Result<Vec<(String, String)>> {
        let values = self.slots.values_of(field);
        if values.len() != folders.len() {
            let names = list(folders.iter().map(|folder| format!("`{}`", folder.name())));
            let fault = error!(
                Conflict,
                "the game has {} of cards, and there are {} of pictures: {names}",
                plural(values.len(), "set"),
                plural(folders.len(), "folder")
            );
            let hint = "keep one folder for each set, or put all the pictures in one";
            return Err(fault.at(span).hint(hint));
        }

        let mut sets = Vec::new();
        for (index, (value, folder)) in values.into_iter().zip(folders).enumerate() {
            let own = Vec::from_iter(photos.extract_if(.., |photo| photo.set == Some(index)));
            let is_in_set = |slot: &&PhotoSlot| slot.card.text(field) == value;
            let mut open = self.open();
            open.retain(is_in_set);
            if own.len() < open.len() {
                let needed = self.slots.fronts.iter().filter(is_in_set).count();
                self.report
                    .push(too_few(folder, needed, open.len() - own.len()));
                self.taken.extend(open.iter().map(|slot| slot.name.clone()));
            }
            self.deal_onto(open, own);
            sets.push((value, folder.name().replace('_', " ").trim().to_owned()));
        }
        self.left_over
            .extend(photos.into_iter().map(|photo| photo.file));
        Ok(sets)
    }
}

fn no_back(file: &Place) -> Diagnostic {
    warning!(
        UnusedPicture,
        "`{file}` is not used, since the cards have no one back to replace"
    )
    .hint("rename it to put it on a card, or set `back` in the deck file")
}
