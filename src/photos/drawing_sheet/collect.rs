//! Picks out the drawing sheets among a folder's photos, and gathers their drawings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rayon::prelude::*;

use super::glance::{GLANCE_SIDE, may_show_a_sheet};
use super::grey::GreyPhoto;
use super::{DrawingSlot, ScannedSheet, read, read_loaded};
use crate::base::diag::{Diagnostic, Report, Result, error, warning};
use crate::frame::{Fingerprint, Memo};
use crate::photos::Photo;
use crate::picture::bitmap::embedded_thumbnail;
use crate::picture::{Pictures, file_identity};
use crate::source::{MemoryWorld, Place};

/// What earlier builds found out about each photo.
#[derive(Default)]
pub struct SheetCache {
    /// A sheet, or `None` for anything else.
    sheets: Memo<Option<ScannedSheet>>,
    /// Whether its thumbnail leaves it possible that it shows one.
    glances: Memo<bool>,
}

impl SheetCache {
    /// Spares later builds the search of a photo that is known to show no sheet.
    pub fn note_ordinary(&self, photo: &Place) {
        if let Some(file) = file_identity(photo) {
            self.sheets.put(file, None);
            self.glances.put(file, false);
        }
    }

    /// Evicts what no build has used since the last call.
    pub fn evict_unused(&self) {
        self.sheets.evict_unused();
        self.glances.evict_unused();
    }
}

/// Looks for one deck's sheets.
pub struct SheetSearch<'a> {
    /// The deck's id without editions.
    pub deck_id: &'a str,
    pub slots: &'a [DrawingSlot],
    /// The photos that go on cards if there is no sheet. They are decoded in any case.
    pub printed: &'a BTreeSet<PathBuf>,
    /// Keeps what is decoded of those.
    pub pictures: &'a Pictures,
    pub cache: Option<&'a SheetCache>,
}

/// A photo's sheet, or the reason why that cannot be used. `None` for any other photo.
type SheetFinding = Result<Option<ScannedSheet>>;

/// Takes the drawing sheets out of `photos`, and returns each drawing by the name of its slot.
pub fn take_drawings(
    photos: &mut Vec<Photo>,
    search: &SheetSearch,
    report: &Report,
) -> BTreeMap<String, Place> {
    let sheets = search.read_all(photos);
    let mut drawings: BTreeMap<String, Place> = BTreeMap::new();
    for (photo, sheet) in std::mem::take(photos).into_iter().zip(sheets) {
        let sheet = match sheet {
            Ok(Some(sheet)) => sheet,
            Err(fault) if photo.settings.is_none() => {
                report.push(or_ordinary(fault, &photo.file));
                continue;
            }
            // A sheet may just be lying in a photo. A table in art.toml says to print that.
            Ok(None) | Err(_) => {
                photos.push(photo);
                continue;
            }
        };
        report.extend(sheet.warnings);
        if photo.settings.is_some() {
            report.push(ignored_settings(&photo.file));
        }
        for (name, png) in sheet.drawings {
            // The drawing becomes a file in memory, named as if the photo were its folder.
            let path = format!("{}/{name}.png", photo.file);
            let file = Place::new(&MemoryWorld::holding(&[(&path, png)]), path);
            if let Some(other) = drawings.insert(name, file) {
                report.push(drawn_twice(&other.parent(), &photo.file, sheet.number));
            }
        }
    }
    drawings
}

impl SheetSearch<'_> {
    /// Sheets come in batches, and a thumbnail may hide one that is far off or spoilt. So once one
    /// is found, no photo is passed over.
    fn read_all(&self, photos: &[Photo]) -> Vec<SheetFinding> {
        let each = || photos.par_iter().with_max_len(1);
        let is_likely = |file: &Place| self.printed.contains(file.path()) || self.glance(file);
        let likely: Vec<_> = each()
            .map(|photo| searched(photo).filter(|file| is_likely(file)))
            .map(|file| Some(self.read_cached(file?)))
            .collect();
        let has_sheet = likely.iter().flatten().any(|it| !matches!(it, Ok(None)));
        let finish = |(photo, found): (&Photo, Option<SheetFinding>)| match (found, searched(photo))
        {
            (Some(found), _) => found,
            (None, Some(file)) if has_sheet => self.read_cached(file),
            _ => Ok(None),
        };
        each().zip(likely).map(finish).collect()
    }

    /// Whether it may show a sheet, as one with no thumbnail always may.
    fn glance(&self, photo: &Place) -> bool {
        let look = || {
            let thumbnail = embedded_thumbnail(photo, GLANCE_SIDE);
            thumbnail.is_none_or(|small| may_show_a_sheet(&GreyPhoto::of(&small)))
        };
        let Some((cache, file)) = self.cache_for(photo) else {
            return look();
        };
        let verdict = cache.glances.get(file).unwrap_or_else(look);
        cache.glances.put(file, verdict);
        verdict
    }

    fn read_cached(&self, photo: &Place) -> SheetFinding {
        let Some((SheetCache { sheets, .. }, file)) = self.cache_for(photo) else {
            return self.read(photo);
        };
        // What a sheet holds depends on the deck. That a photo is no sheet does not.
        let mut for_deck = file.and(self.deck_id.as_bytes());
        for DrawingSlot { name, room, .. } in self.slots {
            for_deck = for_deck.and(format!("{name} {room:?}").as_bytes());
        }
        if let Some(known) = sheets.get(file).or_else(|| sheets.get(for_deck)) {
            return Ok(known);
        }
        let sheet = self.read(photo)?;
        sheets.put(if sheet.is_some() { for_deck } else { file }, sheet.clone());
        Ok(sheet)
    }

    fn cache_for(&self, photo: &Place) -> Option<(&SheetCache, Fingerprint)> {
        Some((self.cache?, file_identity(photo)?))
    }

    fn read(&self, photo: &Place) -> SheetFinding {
        // Where builds repeat, any photo may be wanted next, for a thumbnail or on a card.
        if self.cache.is_some() || self.printed.contains(photo.path()) {
            return read_loaded(self.pictures.photo(photo), self.deck_id, self.slots);
        }
        read(photo, self.deck_id, self.slots)
    }
}

/// The photo's file, unless it is unused: that keeps a sheet's drawings off the cards too.
fn searched(photo: &Photo) -> Option<&Place> {
    (!photo.is_unused()).then_some(&photo.file)
}

fn or_ordinary(mut fault: Diagnostic, photo: &Place) -> Diagnostic {
    let table = toml::Value::from(photo.stem().as_ref());
    let way_out =
        format!(". If it is an ordinary photo, add the line [{table}] to art.toml beside it");
    *fault.hint.get_or_insert_default() += way_out;
    fault
}

fn ignored_settings(photo: &Place) -> Diagnostic {
    warning!(
        NoEffect,
        "`{photo}` shows a drawing sheet, so what art.toml says of it has no effect"
    )
    .hint("remove its table: each drawing goes to the cards that its frame names")
}

fn drawn_twice(first: &Place, second: &Place, number: u16) -> Diagnostic {
    error!(
        DrawingSheet,
        "`{first}` and `{second}` both have a drawing for the same frame of sheet {number}"
    )
    .hint("keep the better photo, and move the other out of the folder")
}
