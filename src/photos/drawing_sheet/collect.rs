//! Picks out the drawing sheets among a folder's photos, and gathers their drawings.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{DrawingSlot, ScannedSheet, read};
use crate::base::diag::{Diagnostic, Report, Result, error, warning};
use crate::frame::Memo;
use crate::photos::Photo;
use crate::picture::file_identity;
use crate::source::{MemoryWorld, Place};

/// What each photo was found to be in an earlier build: a sheet, or `None` for anything else.
pub type SheetCache = Memo<Option<ScannedSheet>>;

/// Takes the drawing sheets out of `photos`, and returns each drawing by the name of its slot.
pub fn take_drawings(
    photos: &mut Vec<Photo>,
    deck_id: &str,
    slots: &[DrawingSlot],
    cache: Option<&SheetCache>,
    report: &Report,
) -> BTreeMap<String, Place> {
    let read = |photo: &Photo| read_cached(&photo.file, deck_id, slots, cache);
    let sheets: Vec<_> = photos.par_iter().map(read).collect();

    let mut drawings: BTreeMap<String, Place> = BTreeMap::new();
    for (photo, sheet) in std::mem::take(photos).into_iter().zip(sheets) {
        let sheet = match sheet {
            Ok(Some(sheet)) => sheet,
            Err(fault) if photo.settings.is_none() => {
                report.push(or_ordinary(fault, &photo.file));
                continue;
            }
            // A busy photo can look like a badly taken sheet. A table in art.toml says it is none.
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

fn read_cached(
    photo: &Place,
    deck_id: &str,
    slots: &[DrawingSlot],
    cache: Option<&SheetCache>,
) -> Result<Option<ScannedSheet>> {
    let Some((cache, file)) = cache.and_then(|cache| Some((cache, file_identity(photo)?))) else {
        return read(photo, deck_id, slots);
    };
    // What a sheet holds depends on the deck. That a photo is no sheet does not.
    let mut for_deck = file.and(deck_id.as_bytes());
    for DrawingSlot { name, room, .. } in slots {
        for_deck = for_deck.and(format!("{name} {room:?}").as_bytes());
    }
    if let Some(known) = cache.get(file).or_else(|| cache.get(for_deck)) {
        return Ok(known);
    }
    let sheet = read(photo, deck_id, slots)?;
    cache.put(if sheet.is_some() { for_deck } else { file }, sheet.clone());
    Ok(sheet)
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
