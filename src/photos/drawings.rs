//! The pictures of a deck that a child can draw, and the drawings among a folder's photos.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Slots;
use super::album::Photo;
use crate::base::diag::{Diagnostic, Report, Result, error, warning};
use crate::compile::Project;
use crate::photos::drawing_sheet::{self, Framed, Slot};
use crate::source::{Memory, Place};

impl Project {
    /// Each card picture once, in the deck's order, and then the back.
    pub fn drawing_slots(&self) -> Vec<Slot> {
        let places = Slots::of(self);
        let paths = self.picture_names();
        let mut slots = Vec::new();
        for place in &places.fronts {
            let path = paths.get(&place.name);
            let used = path.and_then(|path| self.picture_uses.of(path));
            let label = used.map_or_else(
                || place.card.name.clone(),
                |used| self.names_of(&used.fronts),
            );
            slots.push(Slot {
                name: place.name.clone(),
                label,
                room: used.map_or(place.card.size, |used| used.room),
            });
        }
        if places.back.is_some()
            && let Some(card) = self.deck.dealt().next()
        {
            slots.push(Slot {
                name: Slot::BACK.to_owned(),
                label: "The back of every card".to_owned(),
                room: card.size,
            });
        }
        slots
    }
}

/// Takes the drawing sheets out of `photos`, and returns each drawing by the name of its slot.
pub(super) fn take(
    photos: &mut Vec<Photo>,
    plain: &Project,
    report: &Report,
) -> BTreeMap<String, Place> {
    let slots = plain.drawing_slots();
    let read = |photo: &Photo| match &plain.kept {
        Some(kept) => kept.sheet(&photo.file, &plain.deck.base_id, &slots),
        None => drawing_sheet::read(&photo.file, &plain.deck.base_id, &slots),
    };
    let sheets: Vec<_> = photos.par_iter().map(read).collect();

    let mut drawings: BTreeMap<String, Place> = BTreeMap::new();
    for (photo, sheet) in std::mem::take(photos).into_iter().zip(sheets) {
        // A busy photo can look like a sheet that was badly taken. Its table says that it is none.
        let is_ordinary = |sheet: &Result<_>| sheet.is_err() && photo.settings.is_some();
        let Some(sheet) = sheet.transpose().filter(|sheet| !is_ordinary(sheet)) else {
            photos.push(photo);
            continue;
        };
        let Some(sheet) = report.ok(sheet.map_err(|fault| or_ordinary(fault, &photo.file))) else {
            continue;
        };
        report.extend(sheet.warnings);
        if photo.settings.is_some() {
            report.push(idle_settings(&photo.file));
        }
        for Framed { name, png } in sheet.frames {
            let Some(png) = png else { continue };
            let file = in_memory(&photo.file, &name, png);
            if let Some(other) = drawings.insert(name, file) {
                report.push(drawn_twice(&other.parent(), &photo.file, sheet.number));
            }
        }
    }
    drawings
}

/// The drawing as a file, named as if the photo were its folder.
fn in_memory(photo: &Place, name: &str, png: Vec<u8>) -> Place {
    let path = format!("{photo}/{name}.png");
    Place::new(&Memory::holding(&[(&path, png)]), path)
}

fn or_ordinary(mut fault: Diagnostic, photo: &Place) -> Diagnostic {
    let table = toml::Value::from(photo.stem().as_ref());
    let way_out =
        format!(". If it is an ordinary photo, add the line [{table}] to art.toml beside it");
    *fault.hint.get_or_insert_default() += way_out;
    fault
}

fn idle_settings(photo: &Place) -> Diagnostic {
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
