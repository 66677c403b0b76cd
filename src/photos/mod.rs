//! Deals a folder of photos onto a deck's pictures.

mod arrangement;
mod dealer;
mod distinct;
pub mod drawing_sheet;
mod slots;
mod uses;

use std::sync::Arc;

use crate::base::diag::{Diagnostic, Report, Result, Task, error, hint, list, warning};
pub use crate::deck::Photo;
use crate::deck::{Artwork, Deck, OrphanTable, PICTURE_FORMATS, PhotoFolder};
use crate::layout::card::Printable;
use crate::picture::Pictures;
use crate::source::Place;
pub use arrangement::{PhotoArrangement, PhotoRole};
use dealer::PhotoDealer;
pub use distinct::report_same_pictures;
use drawing_sheet::{SheetCache, SheetSearch, take_drawings};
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
    /// The tables of its `art.toml` files that are for no file.
    pub orphans: Vec<OrphanTable>,
    /// The names of the card pictures that got no photo.
    pub left_alone: Vec<String>,
    /// Whether the photo on the back is there because it was spare.
    pub is_back_spare: bool,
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
    let mut left_out = album.left_out();
    let is_kept_off = |photo: &&Photo| slots.excludes(photo) && !photo.is_unused();
    let kept_off = list(album.photos.iter().filter(is_kept_off).map(|it| &it.path));
    left_out.extend((!kept_off.is_empty()).then_some(("Not in this deck", kept_off)));
    album.note_repeats(folder, report);
    if album.photos.is_empty() && !may_be_empty {
        let hint = format!("pictures are {PICTURE_FORMATS} files");
        return Err(error!(MissingFile, "there are no pictures in `{folder}`").hint(hint));
    }
    let unheard = Report::default();
    let trial = PhotoDealer::new(&slots, plain.deck, artwork, &unheard);
    let frames = slots.for_drawing(plain);
    let search = SheetSearch {
        deck_id: &plain.deck.base_id,
        slots: &frames,
        printed: &trial.deal(folder, &album.photos, &album.sets).placed.photos,
        pictures: plain.pictures,
        cache,
    };
    let mut dealer = PhotoDealer::new(&slots, plain.deck, artwork, report);
    for (name, file) in take_drawings(&mut album.photos, &search, report) {
        dealer.put_drawing(&name, &file);
    }
    let deal = dealer.deal(folder, &album.photos, &album.sets);
    if deal.placed.files.is_empty() && !deal.left_over.is_empty() {
        report.push(none_used(folder));
    }

    artwork.has_photos = deal.has_photos;
    artwork.sets.clone_from(&deal.set_titles);
    if deal.placed.files.contains_key(Artwork::BACK) {
        artwork.given_a_back = slots.cards_for_a_back.clone();
    }
    let rules = plain.deck.photo_rules.clone();
    let spread = PhotoArrangement::new(slots, frames, rules, album.photos, &deal);
    artwork.replacements.push(deal.placed);
    Ok(DealtPhotos {
        spread: Arc::new(spread),
        left_over: deal.left_over,
        left_out,
        orphans: album.orphans,
        left_alone: deal.left_alone,
        is_back_spare: deal.is_back_spare,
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
