//! The one reader of a folder of photos and the folders in it, for dealing, for `from` and for a
//! new deck. Each file becomes a [`Photo`], or is listed with the reason why not.

use super::photos::Artwork;
use super::settings::PictureSettings;
use super::{
    OrphanTable, OwnTable, PictureFolder, is_picture, photo_title, picture_name, title_of, twins,
};
use crate::base::diag::{Report, Result, error, list, note};
use crate::base::limits;
use crate::source::Place;

/// The hidden list of files by which a folder is known as cutdeck's output.
pub const OUTPUT_MANIFEST: &str = ".cutdeck-files.json";

/// A folder's own photos and then those of each folder in it, all in natural order.
#[derive(Default)]
pub struct PhotoFolder {
    pub photos: Vec<Photo>,
    /// The folders directly inside it that hold photos.
    pub sets: Vec<Place>,
    /// The tables of its `art.toml` files that are for no file.
    pub orphans: Vec<OrphanTable>,
    /// The paths of its other files.
    pub not_pictures: Vec<String>,
    /// Whether a PDF counts as a picture.
    takes_pdfs: bool,
    /// The folders that were not searched, each with the reason.
    not_searched: Vec<String>,
    /// The files that repeat one of the photos, each with the one that it repeats.
    counted_once: Vec<String>,
}

/// One picture file, and what the `art.toml` beside it says.
#[derive(Clone)]
pub struct Photo {
    pub file: Place,
    /// Its path from the folder that was read, with forward slashes.
    pub path: String,
    pub settings: Option<PictureSettings>,
    pub table: OwnTable,
    /// The index in `sets` of the sub-folder that it is under.
    pub set: Option<usize>,
    /// The files that were left out as the same picture.
    pub twins: Vec<Photo>,
}

impl Photo {
    /// Its file name as a picture name. If the deck has that picture, the photo replaces it.
    pub fn name(&self) -> String {
        picture_name(&self.file.stem())
    }

    /// Its caption, or else the words in its file name, or "".
    pub fn title(&self) -> String {
        title_of(self.settings.as_ref(), &self.file.stem())
    }

    /// Its title, unless that only names a card of a bundled game.
    pub fn caption(&self) -> String {
        self.caption_if_called(&self.file.stem())
    }

    /// The same, if its file had this stem.
    pub fn caption_if_called(&self, stem: &str) -> String {
        photo_title(self.settings.as_ref(), stem)
    }

    /// Whether it is kept off the cards.
    pub fn is_unused(&self) -> bool {
        self.settings.as_ref().is_some_and(|own| own.is_unused)
    }

    /// The names of the pictures that it is pinned to.
    pub fn pins(&self) -> &[String] {
        self.settings.as_ref().map_or(&[], |own| &own.replaces)
    }

    /// The ids of the decks that it is not dealt onto.
    pub fn not_in(&self) -> &[String] {
        self.settings.as_ref().map_or(&[], |own| &own.not_in)
    }
}

impl PhotoFolder {
    /// A file whose name passes `is_named` is meant for a picture of the deck, so it is kept even
    /// if it repeats another.
    pub fn read(folder: &Place, is_named: impl Fn(&str) -> bool, report: &Report) -> Result<Self> {
        let mut album = Self::default();
        let inner = album.add_tree(folder, report)?;
        let is_named = |name: &str| name == Artwork::BACK || is_named(name);
        album.counted_once = twins::remove(&mut album.photos, is_named);
        album.number_sets(inner);
        Ok(album)
    }

    /// Every picture and PDF, even one that repeats another, as copies of a finished card do.
    pub fn read_cards(folder: &Place, report: &Report) -> Result<Self> {
        let mut album = Self {
            takes_pdfs: true,
            ..Self::default()
        };
        let inner = album.add_tree(folder, report)?;
        album.number_sets(inner);
        Ok(album)
    }

    /// The photos that make cards, and the one that is pinned to the back or named for it.
    pub fn faces_and_back(&self) -> (Vec<&Photo>, Option<&Photo>) {
        let mut faces = Vec::from_iter(self.photos.iter().filter(|photo| !photo.is_unused()));
        let is_pinned = |photo: &&Photo| photo.pins().iter().any(|pin| pin == Artwork::BACK);
        let named = || faces.iter().position(|photo| photo.name() == Artwork::BACK);
        let back = faces.iter().position(is_pinned).or_else(named);
        let back = back.map(|index| faces.remove(index));
        (faces, back)
    }

    /// The files that repeat one of the photos, as a heading and a short list.
    pub fn counted_once(&self) -> Option<(&'static str, String)> {
        (!self.counted_once.is_empty()).then(|| ("Counted once", list(&self.counted_once)))
    }

    /// Notes the repeated photos of a `folder` that is given to a run.
    pub fn note_repeats(&self, folder: &Place, report: &Report) {
        if let Some((heading, files)) = self.counted_once() {
            let repeats = note!(
                UnusedPicture,
                "`{folder}` repeats some photos. {heading}: {files}"
            );
            let hint = "to choose the files that are used, give each a table in art.toml";
            report.push(repeats.hint(hint));
        }
    }

    /// The other files that are not used: a heading and a short list for each reason.
    pub fn left_out(&self) -> Vec<(&'static str, String)> {
        let unused = self.photos.iter().filter(|photo| photo.is_unused());
        let mut lists = vec![
            ("Marked unused", list(unused.map(|photo| &photo.path))),
            ("Not pictures", list(&self.not_pictures)),
            ("Not searched", list(&self.not_searched)),
        ];
        lists.retain(|(_, files)| !files.is_empty());
        lists
    }

    /// Adds all that is under `folder`, and returns the folders directly in it.
    fn add_tree(&mut self, folder: &Place, report: &Report) -> Result<Vec<Place>> {
        let inner = self.add_files(folder, "", None, report)?;
        for (set, folder) in inner.iter().enumerate() {
            self.add_all(folder, "", set, report)?;
        }
        Ok(inner)
    }

    /// Adds all that is under `folder`, whose parent has the path `prefix`.
    fn add_all(&mut self, folder: &Place, prefix: &str, set: usize, report: &Report) -> Result<()> {
        let prefix = format!("{prefix}{}/", folder.name());
        if let Some(reason) = why_not_searched(folder) {
            self.not_searched.push(format!("{prefix} ({reason})"));
            return Ok(());
        }
        if prefix.matches('/').count() > limits::NESTING {
            let fault = error!(Limit, "folders are nested too deep at `{folder}`");
            return Err(fault.hint("look for a link that loops"));
        }
        for inner in self.add_files(folder, &prefix, Some(set), report)? {
            self.add_all(&inner, &prefix, set, report)?;
        }
        Ok(())
    }

    /// Adds a folder's own files, and returns the folders in it.
    fn add_files(
        &mut self,
        place: &Place,
        prefix: &str,
        set: Option<usize>,
        report: &Report,
    ) -> Result<Vec<Place>> {
        let folder = PictureFolder::read(place, report)?;
        self.orphans.extend(folder.orphans());
        for file in &folder.files {
            let path = format!("{prefix}{}", file.name());
            if is_picture(file) || (self.takes_pdfs && file.extension() == "pdf") {
                self.photos.push(Photo {
                    file: file.clone(),
                    path,
                    settings: folder.settings_of(file).cloned(),
                    table: folder.own_table(file),
                    set,
                    twins: Vec::new(),
                });
            } else {
                self.not_pictures.push(path);
            }
        }
        Ok(folder.folders)
    }

    /// Makes a set of each of the `inner` folders that has a photo left.
    fn number_sets(&mut self, inner: Vec<Place>) {
        for same_set in self.photos.chunk_by_mut(|a, b| a.set == b.set) {
            let Some(index) = same_set[0].set else {
                continue;
            };
            for photo in same_set {
                photo.set = Some(self.sets.len());
            }
            self.sets.push(inner[index].clone());
        }
    }
}

/// What a folder holds, if a program made it and its pictures are not the user's photos.
fn why_not_searched(folder: &Place) -> Option<&'static str> {
    match &*folder.name().to_lowercase() {
        "@eadir" | "@__thumb" | "thumbnails" => Some("thumbnails"),
        "#recycle" | "@recycle" | "$recycle.bin" => Some("deleted files"),
        "__macosx" | "system volume information" => Some("system files"),
        _ if folder.join(OUTPUT_MANIFEST).is_file() => Some("cutdeck's output"),
        _ if folder.join("deck.toml").is_file() => Some("a deck"),
        _ => None,
    }
}
