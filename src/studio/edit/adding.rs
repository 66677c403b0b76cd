//! The one step that adds photos to the folder, and moves none that are placed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::action::PhotoEdit;
use super::history::{EditStep, StepLabel};
use super::naming::FreeNames;
use super::step::one_or_many;
use super::upload::{NewPhoto, Upload};
use crate::base::diag::{Diagnostic, Report, Result, list, note, plural};
use crate::deck::{PhotoFolder, PictureSettings, is_bundled_picture};
use crate::photos::{Photo, PhotoRole};
use crate::source::Place;
use crate::studio::{FileChange, HeldFiles};

/// What an upload comes to.
pub struct Addition {
    pub step: EditStep,
    /// By their paths in the folder.
    pub photos: BTreeMap<PathBuf, NewPhoto>,
    /// What to tell the user.
    pub remarks: Vec<Diagnostic>,
}

impl Addition {
    /// If there is a `place`, the upload is of one file, which goes there.
    pub fn new(
        upload: Upload,
        place: Option<String>,
        folder: &Place,
        mut edit: PhotoEdit,
    ) -> Result<Self> {
        let mut names = FreeNames::new(folder);
        let mut photos = BTreeMap::new();
        for photo in upload.photos {
            photos.insert(names.claim(&photo.name)?, photo);
        }
        let mut after = album_with(&photos, folder, &edit)?;
        let mut remarks = Vec::from_iter(drop_unsearched(&mut photos, &after));
        for (path, photo) in &photos {
            edit.step.photos.push(FileChange {
                path: path.clone(),
                before: None,
                after: Some(photo.content.clone()),
            });
        }
        let board = edit.snapshot.board.photos.iter();
        let sheets = BTreeSet::from_iter(
            board
                .filter(|it| it.is_sheet)
                .map(|it| it.photo.file.path()),
        );
        let is_sheet = |path: &Path| {
            sheets.contains(path) || photos.get(path).is_some_and(|it| it.drawings.is_some())
        };
        after.retain(|photo| !is_sheet(photo.file.path()));
        remarks.extend(write_tables(&photos, &mut after, &mut edit)?);

        let new = after.iter().find(|it| photos.contains_key(it.file.path()));
        let repeated = upload.repeats.first().and_then(|(_, photo)| *photo);
        let mut label = StepLabel::named(format!("adding {}", plural(photos.len(), "photo")));
        match (place.as_deref(), new, repeated) {
            (Some(place), Some(photo), _) => put_new(photo, place, &mut edit)?,
            (Some(place), None, Some(photo)) => {
                edit.put(photo, place, edit.can_share(photo, place))?;
                label.name = format!("choosing “{}”", photo.path);
            }
            _ => {
                let drawn = photos.values().filter_map(|it| it.drawings.clone());
                edit.hold(&after, drawn.flatten().collect(), None)?;
            }
        }
        label.place = place;
        remarks.splice(0..0, summary(&photos, &upload.repeats));
        remarks.extend(upload.refused);
        Ok(Self {
            step: edit.step.into_step(label),
            photos,
            remarks,
        })
    }
}

/// The photos of the folder as a build will read it, once the new ones are in it.
fn album_with(
    photos: &BTreeMap<PathBuf, NewPhoto>,
    folder: &Place,
    edit: &PhotoEdit,
) -> Result<Vec<Photo>> {
    let files = photos
        .iter()
        .map(|(path, it)| (path.clone(), it.content.clone()));
    let world = HeldFiles(files.collect()).over(folder.world());
    let spread = edit.snapshot.spread.as_ref();
    let is_named = |name: &str| spread.is_some_and(|it| it.slots.find(name).is_some());
    let folder = Place::new(&world, folder.path());
    if !folder.is_folder() {
        return Ok(Vec::new());
    }
    Ok(PhotoFolder::read(&folder, is_named, &Report::default())?.photos)
}

/// Drops the files that a build would never look at, such as those in a folder of thumbnails.
fn drop_unsearched(
    photos: &mut BTreeMap<PathBuf, NewPhoto>,
    after: &[Photo],
) -> Option<Diagnostic> {
    let found = after.iter().chain(after.iter().flat_map(|it| &it.twins));
    let found = BTreeSet::from_iter(found.map(|photo| photo.file.path()));
    let lost = photos.extract_if(.., |path, _| !found.contains(&**path));
    let folders = lost.filter_map(|(_, it)| Some(it.name.path().parent()?.to_owned()));
    let folders = BTreeSet::from_iter(folders);
    let names = list(folders.iter().map(|it| format!("`{}`", it.display())));
    let why = "which is where programs keep files of their own";
    (!folders.is_empty()).then(|| note!(UnusedPicture, "nothing was added from {names}, {why}"))
}

/// Gives the new photos among `after` the settings that came with them, apart from pins to places
/// that are unknown or taken. Returns a note of those.
fn write_tables(
    photos: &BTreeMap<PathBuf, NewPhoto>,
    after: &mut [Photo],
    edit: &mut PhotoEdit,
) -> Result<Option<Diagnostic>> {
    let spread = edit.snapshot.spread.as_ref();
    let is_known =
        |pin: &str| is_bundled_picture(pin) || spread.is_none_or(|it| it.slots.find(pin).is_some());
    let mut taken = BTreeSet::from_iter(after.iter().flat_map(Photo::pins).cloned());
    taken.extend(
        spread
            .iter()
            .flat_map(|it| it.drawings())
            .map(|it| it.0.clone()),
    );
    let mut unpinned = Vec::new();
    for photo in after {
        let Some(new) = photos.get(photo.file.path()) else {
            continue;
        };
        let mut pins = new.pins.clone();
        pins.retain(|pin| is_known(pin) && taken.insert(pin.clone()));
        let mut keys = Vec::new();
        // The number that makes its name unique must not be printed.
        let caption = photo.caption_if_called(&new.name.stem);
        if caption != photo.caption() {
            keys.push(("caption", Some(caption.into())));
        }
        keys.extend(
            new.keys
                .iter()
                .map(|(key, value)| (key.as_str(), value.clone())),
        );
        if pins != new.pins {
            keys.push(("replaces", one_or_many(&pins)));
            unpinned.push(format!("`{}`", photo.path));
        }
        if !keys.is_empty() {
            edit.step.change(&photo.table, &keys)?;
            photo.settings = Some(PictureSettings {
                replaces: pins,
                ..PictureSettings::none(photo.file.span())
            });
        }
    }
    let why = "the cards that it names are taken, or are not in this game";
    let names = list(&unpinned);
    let note = || {
        note!(
            UnusedPicture,
            "`art.toml` does not place {names}, since {why}"
        )
    };
    Ok((!unpinned.is_empty()).then(note))
}

fn put_new(photo: &Photo, place: &str, edit: &mut PhotoEdit) -> Result<()> {
    let Some(spread) = edit.deal_at(place)? else {
        return edit.choose_back(Some(photo));
    };
    let (roles, slots) = (spread.making_way(place), &spread.slots);
    edit.step.assign_roles(roles, &spread.photos, slots)?;
    let role = PhotoRole::Pinned(vec![place.to_owned()]);
    edit.step.assign_role(photo, role, slots)
}

/// What was added, and what was there already.
fn summary(
    photos: &BTreeMap<PathBuf, NewPhoto>,
    repeats: &[(PathBuf, Option<&Photo>)],
) -> Vec<Diagnostic> {
    let sheets = photos.values().filter(|it| it.drawings.is_some()).count();
    let counts = [(photos.len() - sheets, "photo"), (sheets, "drawing sheet")];
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    let added = list(counts.map(|(count, noun)| plural(count, noun)));
    let names = list(repeats.iter().map(|it| format!("`{}`", it.0.display())));

    let mut remarks = Vec::new();
    if !photos.is_empty() {
        remarks.push(note!(NoEffect, "added {added}"));
    }
    if !repeats.is_empty() {
        remarks.push(note!(NoEffect, "already here, so not added again: {names}"));
    }
    remarks
}
