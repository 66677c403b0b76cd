//! "Save project": the ZIP file that opens in the page again, and that the command builds.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use super::archive::{ArchiveWriter, too_large};
use super::choices::{PHOTO_FOLDER, PROJECT_FILE};
use super::desk::DeskView;
use super::wording::in_plain_words;
use crate::base::diag::{Report, Result};
use crate::base::limits;
use crate::deck::{PhotoFolder, is_picture};
use crate::picture::bitmap::without_metadata;
use crate::source::Place;

impl DeskView<'_> {
    /// Writes the project. It needs no build, so a deck that cannot be built can still be saved.
    /// Photos lose their location and any video, since a project may be passed on. Returns why
    /// any file is left out.
    pub fn write_project(&self, out: &mut dyn Write) -> Result<Vec<String>> {
        let mut files = BTreeMap::new();
        for path in self.files.held.0.keys() {
            let name = path.to_string_lossy().replace('\\', "/");
            files.insert(name.clone(), self.place(&name));
        }
        if let Some(named) = self.host.photo_folder() {
            // They stand in place of any that a project brought.
            files.retain(|name, _| !Path::new(name).starts_with(PHOTO_FOLDER));
            files.extend(photo_files(&self.photos(Some(named)))?);
        }
        files.remove(PROJECT_FILE);

        let progress = self.host.progress();
        progress.start("Saving the project", files.len() as u64);
        let mut zip = ArchiveWriter::new(out);
        zip.add(PROJECT_FILE, self.choices()?.to_toml().as_bytes())?;
        let (mut total, mut left_out) = (0, Vec::new());
        for (name, file) in &files {
            let bytes = match clean_bytes(name, file) {
                Ok(bytes) => bytes,
                Err(fault) => {
                    left_out.push(format!("A file is left out. {}", in_plain_words(&fault)));
                    continue;
                }
            };
            total += bytes.len() as u64;
            if total > limits::PROJECT_BYTES || files.len() >= limits::PROJECT_FILES {
                return Err(too_large("the project"));
            }
            progress.counting(zip.add(name, &bytes))?;
        }
        zip.finish().map(|()| left_out)
    }
}

fn clean_bytes(name: &str, file: &Place) -> Result<Vec<u8>> {
    let bytes = file.read(limits::ASSET_BYTES)?;
    if name.starts_with(PHOTO_FOLDER) && is_picture(file) {
        return without_metadata(bytes, name);
    }
    Ok(bytes)
}

/// The photos of a folder and their settings, by their paths in a project.
fn photo_files(folder: &Place) -> Result<BTreeMap<String, Place>> {
    let mut files = BTreeMap::new();
    for photo in PhotoFolder::read(folder, |_| true, &Report::default())?.photos {
        let path = format!("{PHOTO_FOLDER}/{}", photo.path);
        let (parent, _) = path.rsplit_once('/').unwrap_or_default();
        let settings = photo.table.file;
        if settings.is_file() {
            files.insert(format!("{parent}/{}", settings.name()), settings);
        }
        files.insert(path, photo.file);
    }
    Ok(files)
}
