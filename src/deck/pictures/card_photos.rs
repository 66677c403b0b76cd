//! `folder` in `[photos]`: the folder of photos that a deck makes its cards from. If the deck has no
//! such folder, a run may give one, and the deck's paths then lead into that.

use std::collections::BTreeMap;

use super::{PICTURE_FORMATS, Photo, PhotoFolder};
use crate::base::diag::{Diagnostic, Report, Setting, Task, error, hint};
use crate::source::Place;

/// The photos that a deck's cards are made from.
pub struct CardPhotos {
    /// The folder as the deck names it.
    name: String,
    /// The folder that was read. `None` if none was given, and the deck has none of its own.
    folder: Option<Place>,
    /// Whether that folder was given for this run.
    pub is_given: bool,
    pub album: PhotoFolder,
    /// The index of each photo, by its picture's path.
    by_path: BTreeMap<String, usize>,
}

impl CardPhotos {
    /// Reads the folder called `name` in `home`, or else the one that is `given`. A file whose
    /// name passes `is_named` is kept even if it repeats another.
    pub(super) fn read(
        name: &str,
        home: &Place,
        given: Option<&Place>,
        is_named: impl Fn(&str) -> bool,
        report: &Report,
    ) -> Self {
        let own = Some(home.join(name)).filter(Place::is_folder);
        let given = given.filter(|_| own.is_none());
        let folder = own.or(given.cloned());
        let read = |folder| report.ok(PhotoFolder::read(folder, is_named, report));
        let album = folder.as_ref().and_then(read).unwrap_or_default();
        if let Some(folder) = given {
            album.note_repeats(folder, report);
        }
        let mut photos = Self {
            name: folder_path(name),
            folder,
            is_given: given.is_some(),
            album,
            by_path: BTreeMap::new(),
        };
        let paths = photos.album.photos.iter().map(|it| photos.path_of(it));
        photos.by_path = paths.zip(0..).collect();
        photos
    }

    /// The path by which the deck knows a photo, as in its card's `art`.
    pub fn path_of(&self, photo: &Photo) -> String {
        format!("{}/{}", self.name, photo.path)
    }

    /// The photo at a path as the deck gives it.
    pub fn at(&self, path: &str) -> Option<&Photo> {
        Some(&self.album.photos[*self.by_path.get(path)?])
    }

    /// Whether a path in the deck file means this folder.
    pub(in crate::deck) fn is_called(&self, path: &str) -> bool {
        folder_path(path) == self.name
    }

    /// How many of the photos make cards.
    pub fn count(&self) -> usize {
        self.album.faces_and_back().0.len()
    }

    /// The error for having no photo that makes a card.
    pub(in crate::deck) fn too_few(&self) -> Diagnostic {
        let Some(folder) = &self.folder else {
            let fault = error!(
                TooFewPictures,
                "this game is made from your photos, and was given none"
            );
            let keep = ", or make a deck that keeps them with ";
            return fault.hint(hint![
                "give a folder with ",
                Setting::Photos,
                keep,
                Task::Import
            ]);
        };
        let fault = error!(
            TooFewPictures,
            "there are no photos for the cards in `{folder}`"
        );
        let add = format!("add some {PICTURE_FORMATS} files");
        if !self.is_given {
            return fault.hint(add);
        }
        fault.hint(hint![
            add,
            ", or give another folder with ",
            Setting::Photos
        ])
    }
}

/// A folder's path with forward slashes, and none at its end.
pub(in crate::deck) fn folder_path(written: &str) -> String {
    written.replace('\\', "/").trim_end_matches('/').to_owned()
}
