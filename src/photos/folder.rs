//! A folder of photos, with all the folders in it.

use crate::base::diag::{Report, Result, error};
use crate::base::limits;
use crate::deck::{OwnTable, PICTURE_EXTENSIONS, PictureFolder, PictureSettings, picture_name};
use crate::source::Place;

/// The folder's own photos and then those of each folder in it, all in natural order.
#[derive(Default)]
pub struct PhotoFolder {
    pub photos: Vec<Photo>,
    /// The folders directly inside it that hold photos.
    pub sets: Vec<Place>,
    pub not_pictures: Vec<Place>,
}

/// One picture file, and what the `art.toml` beside it says.
#[derive(Clone)]
pub struct Photo {
    pub file: Place,
    pub settings: Option<PictureSettings>,
    pub table: OwnTable,
    /// The index in `sets` of the sub-folder that it is under.
    pub set: Option<usize>,
}

impl Photo {
    /// Its file name as a picture name. If the deck has that picture, the photo replaces it.
    pub fn name(&self) -> String {
        picture_name(&self.file.stem())
    }

    /// Whether it is kept off the cards.
    pub fn is_unused(&self) -> bool {
        self.settings.as_ref().is_some_and(|own| own.is_unused)
    }

    /// The names of the pictures that it is pinned to.
    pub fn pins(&self) -> &[String] {
        self.settings.as_ref().map_or(&[], |own| &own.replaces)
    }
}

impl PhotoFolder {
    pub fn read(folder: &Place, report: &Report) -> Result<Self> {
        let mut album = Self::default();
        for inner in album.add_files(folder, None, report)? {
            let before = album.photos.len();
            album.add_all(&inner, 1, report)?;
            if album.photos.len() > before {
                album.sets.push(inner);
            }
        }
        Ok(album)
    }

    /// Adds all that is under `folder` to the set that comes next.
    fn add_all(&mut self, folder: &Place, depth: usize, report: &Report) -> Result<()> {
        if depth > limits::NESTING {
            let fault = error!(Limit, "folders are nested too deep at `{folder}`");
            return Err(fault.hint("look for a link that loops"));
        }
        for inner in self.add_files(folder, Some(self.sets.len()), report)? {
            self.add_all(&inner, depth + 1, report)?;
        }
        Ok(())
    }

    /// Adds a folder's own files, and returns the folders in it.
    fn add_files(
        &mut self,
        place: &Place,
        set: Option<usize>,
        report: &Report,
    ) -> Result<Vec<Place>> {
        let folder = PictureFolder::read(place, report)?;
        folder.report_settings_without_files(report);
        for file in &folder.files {
            if PICTURE_EXTENSIONS.contains(&file.extension().as_str()) {
                let settings = folder.settings_of(file).cloned();
                self.photos.push(Photo {
                    file: file.clone(),
                    settings,
                    table: folder.own_table(file),
                    set,
                });
            } else {
                self.not_pictures.push(file.clone());
            }
        }
        Ok(folder.folders)
    }
}

/// A folder's name as words: "Big cats" for `Big_cats`.
pub fn title_of(folder: &Place) -> String {
    folder.name().replace('_', " ").trim().to_owned()
}
