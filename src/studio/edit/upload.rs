//! A file that is dropped on the page: whether it is a picture, and what it may be called.

use std::collections::BTreeSet;

use super::board::thumbnail;
use super::history::{EditStep, StepLabel};
use crate::base::diag::{Diagnostic, Report, Result, error};
use crate::base::progress::Progress;
use crate::deck::{OwnTable, PICTURE_EXTENSIONS, PICTURE_FORMATS, PictureFolder, picture_name};
use crate::photos::drawing_sheet;
use crate::source::Place;
use crate::studio::{FileChange, FileContent, HeldFiles};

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
    /// The name for a file that can go on a card.
    pub fn checked(given: &str, content: &FileContent) -> Result<Self> {
        let name = Self::new(given)?;
        let file = name.readable(content)?;
        if !matches!(drawing_sheet::read(&file, "", &[]), Ok(None)) {
            let fault = error!(
                DrawingSheet,
                "`{file}` shows a drawing sheet, which is not for one card"
            );
            let hint =
                "add it with no card picked, and each drawing goes to the cards that it names";
            return Err(fault.hint(hint));
        }
        Ok(name)
    }

    /// Keeps what it can of the name that the browser gives.
    fn new(given: &str) -> Result<Self> {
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

    /// The file, unless the engine would not print it.
    fn readable(&self, content: &FileContent) -> Result<Place> {
        let name = format!("{}.{}", self.stem, self.extension);
        let files = HeldFiles([(name.clone().into(), content.clone())].into());
        let file = Place::new(&files.world(""), name);
        thumbnail(&file, None, false).map(|_| file)
    }

    /// A path in `folder` whose stem no file or `art.toml` table has yet, and the table that will
    /// hold its settings.
    pub fn unused_path(&self, folder: &Place, added: &[Place]) -> Result<(Place, OwnTable)> {
        let contents = PictureFolder::read(folder, &Report::default())?;
        let mut taken = BTreeSet::from_iter(contents.settings.keys().cloned());
        for other in contents.files.iter().chain(&contents.folders).chain(added) {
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

/// The step that adds files to the folder, and why any of them is left out.
pub fn add_all(
    files: Vec<(String, FileContent)>,
    folder: &Place,
    progress: &Progress,
) -> Result<(EditStep, Vec<Diagnostic>)> {
    progress.start("Adding photos", files.len() as u64);
    let (mut changes, mut added, mut refused) = (Vec::new(), Vec::new(), Vec::new());
    for (given, content) in files {
        let name = UploadName::new(&given).and_then(|it| it.readable(&content).map(|_| it));
        match progress.counting(name) {
            Ok(name) => {
                let (file, _) = name.unused_path(folder, &added)?;
                changes.push(FileChange {
                    path: file.path().to_owned(),
                    before: None,
                    after: Some(content),
                });
                added.push(file);
            }
            Err(fault) => refused.push(fault),
        }
    }
    let label = StepLabel {
        name: "adding the photos",
        place: String::new(),
    };
    Ok((EditStep { label, changes }, refused))
}
