//! The page's editor, which adds, places, frames, captions and removes photos.
//!
//! It only changes files: a request becomes a step that adds or deletes photos and rewrites
//! `art.toml`, and the desk saves that step.

mod action;
mod adding;
mod art_file;
mod board;
mod history;
mod naming;
mod step;
mod thumbnails;
mod upload;

use serde::Deserialize;
use serde_json::Value;

use super::desk::DeskView;
use super::routes::understood;
use super::wording::in_plain_words;
use super::{FileContent, Studio};
use crate::base::diag::Result;
use crate::base::sync::locked;
use crate::source::Place;
use action::PhotoEdit;
use adding::Addition;
pub use board::PhotoBoard;
pub use history::{History, HistorySummary};
pub use thumbnails::Thumbnails;
use thumbnails::thumbnail_key;
use upload::{Upload, UploadCheck};

/// The details of `/edit/add`.
#[derive(Deserialize)]
struct AddDetails {
    /// The picture that the file is for, if there is just one file.
    place: Option<String>,
}

impl Studio {
    /// Does what an address under `/edit/` asks, once the deck is built from the files as they are
    /// now. Returns what to tell the user, or `None` if there is no such address.
    pub(super) fn edit(
        &self,
        verb: &str,
        details: Value,
        files: Vec<(String, FileContent)>,
    ) -> Result<Option<Vec<String>>> {
        let (desk, builder) = &mut *locked(&self.bench);
        self.build_cards(desk, builder);
        let snapshot = self.snapshot();
        let (mut view, history) = (self.view(&mut desk.files), &mut desk.history);
        match verb {
            "undo" => history.undo(&mut |changes| view.save_photos(changes))?,
            "redo" => history.redo(&mut |changes| view.save_photos(changes))?,
            "do" | "tidy" | "keep-off" | "readmit" => {
                let edit = PhotoEdit::new(&snapshot, &view);
                let step = match verb {
                    "do" => edit.perform(understood(details)?)?,
                    "tidy" => edit.tidy()?,
                    _ => edit.keep_off(verb == "keep-off")?,
                };
                history.apply(step, &mut |changes| view.save_photos(changes))?;
            }
            "add" => {
                let AddDetails { place } = understood(details)?;
                return self.add(files, place, &mut view, history).map(Some);
            }
            _ => return Ok(None),
        }
        Ok(Some(Vec::new()))
    }

    /// Returns what to tell the user. One file alone is refused, if it cannot be added.
    fn add(
        &self,
        files: Vec<(String, FileContent)>,
        place: Option<String>,
        desk: &mut DeskView,
        history: &mut History,
    ) -> Result<Vec<String>> {
        let (snapshot, is_alone) = (self.snapshot(), files.len() == 1);
        let check = UploadCheck {
            pictures: &self.cache.pictures,
            spread: snapshot.spread.as_deref(),
            progress: self.host.progress(),
        };
        let known = Vec::from_iter(snapshot.board.photos.iter().map(|it| &it.photo));
        let mut upload = Upload::new(files, &known, &check);
        if let Some(fault) = upload.refused.pop_if(|_| is_alone) {
            return Err(fault);
        }
        let (edit, place) = (PhotoEdit::new(&snapshot, desk), place.filter(|_| is_alone));
        let added = Addition::new(upload, place, &desk.photo_folder(), edit)?;
        history.apply(added.step, &mut |changes| desk.save_photos(changes))?;

        // What the check found is kept under each file's new name.
        let folder = desk.photo_folder();
        for (path, photo) in added.photos {
            let file = Place::new(folder.world(), path);
            self.thumbnails
                .keep(thumbnail_key(&file, None), &photo.thumbnail);
            if check.spread.is_some() && photo.drawings.is_none() {
                self.cache.sheets.note_ordinary(&file);
            }
        }
        Ok(added.remarks.iter().map(in_plain_words).collect())
    }

    /// The thumbnail of this name, such as `KEY-small.jpg`.
    pub(super) fn thumbnail(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let (key, size) = name.split_once('-').unwrap_or_default();
        let snapshot = self.snapshot();
        let make = |photo| {
            self.thumbnails
                .get(photo, size == "large.jpg", &self.cache.pictures)
        };
        snapshot.board.with_key(key).map(make).transpose()
    }
}
