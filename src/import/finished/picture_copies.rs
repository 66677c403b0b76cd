//! Copies the pictures of finished cards, with an `art.toml` for those that are unlike the rest.

use std::collections::BTreeMap;

use toml_edit::{DocumentMut, Item, Table, value};

use super::card_sizes::NEAR_SHAPE;
use super::deck_file::written_length;
use super::picture_cards::CardMaker;
use super::survey::{CardPicture, FileLists};
use crate::base::diag::{Result, error};
use crate::base::geom::Length;
use crate::base::limits;
use crate::check::pictures::SAME_SHAPE;
use crate::deck::Photo;
use crate::import::memory_game::{path_of, settings_path_of};
use crate::import::{NewDeck, NewFile};
use crate::picture::svg::links_to_pictures;

impl CardMaker<'_> {
    /// The pictures that are used, with the settings of those that are unlike the rest.
    pub fn files(&mut self, all: &[Photo], usual_bleed: Length) -> Result<NewDeck> {
        let mut new = NewDeck::default();
        let used = Vec::from_iter(self.uses.keys().map(|&index| self.pictures[index].photo));
        let has_links = |photo: &&Photo| {
            let read = || photo.file.read(limits::SOURCE_BYTES);
            photo.file.extension() == "svg" && read().is_ok_and(|it| links_to_pictures(&it))
        };
        // An SVG may show any of the others.
        if used.iter().any(has_links) {
            for photo in all.iter().filter(|it| it.file.extension() != "pdf") {
                new.files
                    .insert(path_of(photo), NewFile::Picture(photo.file.clone()));
            }
        }
        new.copy_photos(used)?;

        let mut documents = BTreeMap::<String, DocumentMut>::new();
        let mut changed = FileLists::default();
        for (&index, usage) in &self.uses {
            let CardPicture { photo, extent, .. } = &self.pictures[index];
            let mut settings = Vec::new();
            if usage.cut.bleed != usual_bleed {
                settings.push((
                    "Other bleed",
                    "bleed",
                    value(written_length(usage.cut.bleed)),
                ));
            }
            if usage.is_turned {
                refuse_second_turn(photo)?;
                settings.push(("Turned", "rotate", value(90)));
            }
            let misfit = usage.cut.misfit(*extent);
            if misfit >= NEAR_SHAPE && !usage.is_back {
                settings.push(("With white edges", "fit", value("contain")));
            } else if misfit >= NEAR_SHAPE {
                changed.add("Cropped to fit", &photo.path);
            } else if misfit >= SAME_SHAPE {
                changed.add("Slightly cropped", &photo.path);
            }
            for (heading, key, setting) in settings {
                changed.add(heading, &photo.path);
                let path = settings_path_of(photo);
                let copied = match new.files.get(&path) {
                    Some(NewFile::Edited(_, text)) => text.as_str(),
                    _ => "",
                };
                let document = documents.entry(path);
                set(
                    document.or_insert_with(|| copied.parse().unwrap_or_default()),
                    photo,
                    key,
                    setting,
                );
            }
        }
        for (path, document) in documents {
            new.add(path, document.to_string());
        }
        self.summary.places.extend(changed.rows());
        Ok(new)
    }
}

/// The user's own `rotate` would stand in place of ours, and a `crop` would take another part.
fn refuse_second_turn(photo: &Photo) -> Result<()> {
    let own = photo.settings.as_ref();
    let Some(own) = own.filter(|it| it.rotate.is_some() || it.crop.is_some()) else {
        return Ok(());
    };
    let fault = error!(Conflict, "`{}` lies across its back", photo.file);
    Err(fault
        .at(&own.span)
        .hint("set `rotate` so that both lie the same way"))
}

/// Sets a key in the photo's table, unless the user has set it.
fn set(document: &mut DocumentMut, photo: &Photo, key: &str, setting: Item) {
    let shared = photo.table.shared.as_ref().and_then(|it| document.get(it));
    let start = shared.cloned().unwrap_or(Item::Table(Table::new()));
    let table = document.entry(&photo.table.heading).or_insert(start);
    if let Some(table) = table.as_table_like_mut() {
        table.entry(key).or_insert(setting);
    }
}
