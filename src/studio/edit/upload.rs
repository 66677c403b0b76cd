//! The files that the user brings: which are new photos, and what one decoding tells of each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use toml_edit::Value;
use xxhash_rust::xxh3::xxh3_128;

use super::art_file::ArtFile;
use super::naming::{UploadName, relative_paths};
use super::thumbnails::{SMALL_SIDE, thumbnail};
use crate::base::diag::{Diagnostic, Report, Result, error};
use crate::base::limits;
use crate::base::progress::Progress;
use crate::deck::{PictureFolder, SETTINGS_FILE};
use crate::photos::{Photo, PhotoArrangement, drawing_sheet};
use crate::picture::PictureCache;
use crate::source::{PathKind, Place};
use crate::studio::{FileContent, HeldFiles};

/// The files of one request.
#[derive(Default)]
pub struct Upload<'a> {
    pub photos: Vec<NewPhoto>,
    /// Each file that is there already, with the photo that it repeats, unless that is new too.
    pub repeats: Vec<(PathBuf, Option<&'a Photo>)>,
    /// Why each of the others is left out.
    pub refused: Vec<Diagnostic>,
}

/// A photo that has been decoded without fault.
pub struct NewPhoto {
    pub name: UploadName,
    pub content: FileContent,
    pub thumbnail: Vec<u8>,
    /// The names of the pictures that it has drawings for, if it shows a sheet of this deck.
    pub drawings: Option<Vec<String>>,
    /// What an `art.toml` that came with it says of it.
    pub keys: TableKeys,
    /// The names in the `replaces` among those.
    pub pins: Vec<String>,
}

type TableKeys = Vec<(String, Option<Value>)>;

/// What the photos are checked with.
pub struct UploadCheck<'a> {
    pub pictures: &'a PictureCache,
    /// Set if the deck takes drawing sheets.
    pub spread: Option<&'a PhotoArrangement>,
    pub progress: Progress,
}

impl<'a> Upload<'a> {
    /// Sorts out the files. `known` are the photos that the folder has.
    pub fn new(
        files: Vec<(String, FileContent)>,
        known: &[&'a Photo],
        check: &UploadCheck,
    ) -> Self {
        let paths = relative_paths(files.iter().map(|(path, _)| path.as_str()));
        let contents = files.into_iter().map(|(_, content)| content);
        let mut files = Vec::from_iter(paths.into_iter().zip(contents));
        let mut upload = Self::default();
        let mut tables = upload.take_tables(&mut files);
        upload.take_repeats(&mut files, known);

        check.progress.start("Adding photos", files.len() as u64);
        let read =
            |(path, content): &(PathBuf, _)| check.progress.counting(check.read(path, content));
        let photos: Vec<_> = files.par_iter().with_max_len(1).map(read).collect();
        for ((path, _), photo) in files.iter().zip(photos) {
            match photo {
                Ok(mut photo) => {
                    (photo.keys, photo.pins) = tables.remove(path).unwrap_or_default();
                    upload.photos.push(photo);
                }
                Err(fault) => upload.refused.push(fault),
            }
        }
        upload
    }

    /// Takes each `art.toml` out of the files, and returns what it says of those beside it.
    fn take_tables(
        &mut self,
        files: &mut Vec<(PathBuf, FileContent)>,
    ) -> BTreeMap<PathBuf, (TableKeys, Vec<String>)> {
        let world = HeldFiles(files.iter().cloned().collect()).world("");
        let mut tables = BTreeMap::new();
        for (path, _) in files.extract_if(.., |(path, _)| is_settings_file(path)) {
            match tables_in(&Place::new(&world, path)) {
                Ok(own) => tables.extend(own),
                Err(fault) => self.refused.push(fault),
            }
        }
        tables
    }

    /// Takes out each file with the bytes of a photo or of an earlier file. Only files of equal
    /// length are read.
    fn take_repeats(&mut self, files: &mut Vec<(PathBuf, FileContent)>, known: &[&'a Photo]) {
        let mut counts = BTreeMap::<u64, usize>::new();
        for (_, content) in files.iter() {
            *counts.entry(content.length).or_default() += 1;
        }
        let mut seen = BTreeMap::new();
        for &photo in known {
            for Photo { file, .. } in std::iter::once(photo).chain(&photo.twins) {
                if let Ok(PathKind::File { bytes }) = file.world().find(file.path())
                    && let Some(count) = counts.get_mut(&bytes)
                    && let Ok(bytes) = file.read(limits::ASSET_BYTES)
                {
                    *count += 1;
                    seen.insert(xxh3_128(&bytes), Some(photo));
                }
            }
        }
        files.retain(|(path, content)| {
            let is_worth_reading = (1..=limits::ASSET_BYTES).contains(&content.length);
            let may_repeat = is_worth_reading && counts[&content.length] > 1;
            let Some(Ok(bytes)) = may_repeat.then(|| content.bytes()) else {
                return true;
            };
            let hash = xxh3_128(&bytes);
            let Some(&original) = seen.get(&hash) else {
                seen.insert(hash, None);
                return true;
            };
            self.repeats.push((path.clone(), original));
            false
        });
    }
}

impl UploadCheck<'_> {
    /// Decodes the photo before it is saved, since a decoder that fails may stop a browser's engine,
    /// and would do so again at each start. The build then uses that decoding.
    fn read(&self, path: &Path, content: &FileContent) -> Result<NewPhoto> {
        let name = UploadName::new(path)?;
        let files = HeldFiles([(name.path(), content.clone())].into());
        let file = Place::new(&files.world(""), name.path());
        let picture = self.pictures.photo(&file, None)?;
        let thumbnail = thumbnail(&picture, SMALL_SIDE)?;
        let mut drawings = None;
        if let Some(PhotoArrangement { slots, frames, .. }) = self.spread {
            let sheet = drawing_sheet::read_loaded(Ok(picture), &slots.deck_id, frames)?;
            let place = |(name, _): (String, _)| slots.find(&name).unwrap_or(&name).to_owned();
            drawings = sheet.map(|sheet| sheet.drawings.into_iter().map(place).collect());
        }
        Ok(NewPhoto {
            name,
            content: content.clone(),
            thumbnail,
            drawings,
            keys: Vec::new(),
            pins: Vec::new(),
        })
    }
}

fn is_settings_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.eq_ignore_ascii_case(SETTINGS_FILE)
}

/// The keys and the pins that an `art.toml` has for each file beside it.
fn tables_in(file: &Place) -> Result<BTreeMap<PathBuf, (TableKeys, Vec<String>)>> {
    let report = Report::default();
    let folder = PictureFolder::read(&file.parent(), &report);
    let settings = ArtFile::parse(&file.read(limits::SOURCE_BYTES)?, file);
    let (Ok(folder), Ok(settings), false) = (folder, settings, report.has_errors()) else {
        return Err(error!(
            Syntax,
            "`{file}` has a mistake in it, so the photos come without its captions and framing"
        ));
    };
    let mut tables = BTreeMap::new();
    for photo in &folder.files {
        if let Some(own) = folder.settings_of(photo) {
            let keys = settings.keys_of(&folder.own_table(photo)).into_iter();
            let keys = keys.map(|(key, value)| (key.to_owned(), value)).collect();
            tables.insert(photo.path().to_owned(), (keys, own.replaces.clone()));
        }
    }
    Ok(tables)
}
