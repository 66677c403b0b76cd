//! A file that is dropped on the page: whether it is a picture, and what it may be called.

use std::collections::BTreeSet;

use super::board::thumbnail;
use crate::base::diag::{Report, Result, error};
use crate::base::limits;
use crate::deck::{OwnTable, PICTURE_EXTENSIONS, PICTURE_FORMATS, PictureFolder, picture_name};
use crate::photos::drawing_sheet;
use crate::source::{MemoryWorld, Place};

/// Leaves room for a number and an extension on any file system.
const MAX_STEM_BYTES: usize = 120;
/// Characters that some system forbids in a name, and the controls that reverse text.
const FORBIDDEN: &str = "<>:\"|?*\u{202a}\u{202b}\u{202c}\u{202d}\u{202e}";
/// Windows takes these for devices, even with a digit or an extension after them.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// A plain name for a visible picture file.
pub struct UploadName {
    stem: String,
    extension: String,
}

impl UploadName {
    /// Keeps what it can of the name that the browser gives.
    pub fn new(given: &str) -> Result<Self> {
        let last = given.rsplit(['/', '\\']).next().unwrap_or_default();
        let last = last.replace(|c: char| c.is_control() || FORBIDDEN.contains(c), "_");
        let (stem, extension) = last.trim().rsplit_once('.').unwrap_or_default();
        if !PICTURE_EXTENSIONS.contains(&extension.to_lowercase().as_str()) {
            let hint = format!("choose a {PICTURE_FORMATS} file");
            let fault = error!(UnsupportedFormat, "`{last}` is not named as a picture is");
            return Err(fault.hint(hint));
        }

        let stem = stem.trim_matches(|c: char| c == '.' || c.is_whitespace());
        let mut stem = stem[..stem.floor_char_boundary(MAX_STEM_BYTES)].to_owned();
        let first = stem.split('.').next().unwrap_or_default().to_lowercase();
        let word = first.trim().trim_end_matches(|c: char| c.is_numeric());
        if stem.is_empty() {
            stem.push_str("photo");
        } else if DEVICES.contains(&word) {
            stem.insert(0, '_');
        }
        Ok(Self {
            stem,
            extension: extension.to_owned(),
        })
    }

    /// The largest file of this kind that the engine reads.
    pub fn max_bytes(&self) -> u64 {
        if self.extension.eq_ignore_ascii_case("svg") {
            return limits::SOURCE_BYTES;
        }
        limits::ASSET_BYTES
    }

    /// Refuses what the engine would not print as a photo.
    pub fn check(&self, bytes: &[u8]) -> Result<()> {
        let name = format!("{}.{}", self.stem, self.extension);
        let file = Place::new(&MemoryWorld::holding(&[(&name, bytes)]), &name);
        thumbnail(&file, None, false)?;
        if !matches!(drawing_sheet::read(&file, "", &[]), Ok(None)) {
            let fault = error!(
                DrawingSheet,
                "`{name}` shows a drawing sheet, which is not for one card"
            );
            let hint = "copy it into the folder, and each drawing goes to the cards that it names";
            return Err(fault.hint(hint));
        }
        Ok(())
    }

    /// A path in `folder` whose stem no file or `art.toml` table has yet, and the table that will
    /// hold its settings.
    pub fn unused_path(&self, folder: &Place) -> Result<(Place, OwnTable)> {
        let contents = PictureFolder::read(folder, &Report::default())?;
        let mut taken = BTreeSet::from_iter(contents.settings.keys().cloned());
        for other in contents.files.iter().chain(&contents.folders) {
            taken.insert(picture_name(&other.stem()));
        }
        let mut stem = self.stem.clone();
        let mut number = 1;
        while taken.contains(&picture_name(&stem)) {
            number += 1;
            stem = format!("{} ({number})", self.stem);
        }
        let file = folder.join(&format!("{stem}.{}", self.extension));
        let table = contents.own_table(&file);
        Ok((file, table))
    }
}
