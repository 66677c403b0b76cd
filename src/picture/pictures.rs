//! Finds and loads pictures by the paths that the deck gives, once each, from any thread.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::pdf::PdfPictures;
use super::{Picture, PictureCache};
use crate::base::diag::{Diagnostic, Result};
use crate::deck::Gallery;
use crate::fonts::OwnFonts;
use crate::source::Place;

/// Filled by the first thread that asks, while any others wait.
type LazyPicture = Arc<OnceLock<Result<Arc<Picture>>>>;
type LazyPdf = Arc<OnceLock<Result<Arc<PdfPictures>>>>;

/// A deck's pictures, or those that replace them.
pub struct Pictures {
    gallery: Arc<Gallery>,
    fonts: OwnFonts,
    cache: Arc<PictureCache>,
    loaded: Mutex<BTreeMap<String, LazyPicture>>,
    pdfs: Mutex<BTreeMap<PathBuf, LazyPdf>>,
}

impl Pictures {
    /// Nothing is read until it is asked for.
    pub fn new(gallery: Arc<Gallery>, fonts: OwnFonts, cache: Arc<PictureCache>) -> Self {
        Self {
            gallery,
            fonts,
            cache,
            loaded: Mutex::default(),
            pdfs: Mutex::default(),
        }
    }

    /// The picture for a path as the deck gives it.
    pub fn get(&self, path: &str) -> Result<Arc<Picture>> {
        self.slot(path)
            .get_or_init(|| self.load(path).map(Arc::new))
            .clone()
    }

    /// A photo that is about to be dealt. What is decoded of it is kept for when it is on a card.
    pub fn photo(&self, file: &Place) -> Result<Picture> {
        self.cache.photo(file, None)
    }

    /// Whether any that has been loaded is a bitmap.
    pub fn has_bitmap(&self) -> bool {
        let is_bitmap = |slot: &LazyPicture| matches!(slot.get(), Some(Ok(it)) if it.is_bitmap);
        self.slots().values().any(is_bitmap)
    }

    /// The path of every picture that has been asked for.
    pub fn asked_for(&self) -> Vec<String> {
        self.slots().keys().cloned().collect()
    }

    /// The path of each picture that has been loaded, by its name.
    pub fn paths_by_name(&self) -> BTreeMap<String, String> {
        let loaded = self
            .asked_for()
            .into_iter()
            .filter(|path| self.get(path).is_ok());
        loaded
            .map(|path| (self.gallery.name_of(&path), path))
            .collect()
    }

    /// The name of every picture that has been asked for, whether or not it could be loaded.
    pub fn names(&self) -> BTreeSet<String> {
        self.slots()
            .keys()
            .map(|path| self.gallery.name_of(path))
            .collect()
    }

    /// The damage that decoding has found in any of them so far.
    pub fn damage(&self) -> Vec<Diagnostic> {
        let loaded = self
            .asked_for()
            .into_iter()
            .filter_map(|path| self.get(&path).ok());
        loaded.flat_map(|picture| picture.damage()).collect()
    }

    fn slots(&self) -> MutexGuard<'_, BTreeMap<String, LazyPicture>> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn slot(&self, path: &str) -> LazyPicture {
        let mut slots = self.slots();
        match slots.get(path) {
            Some(slot) => slot.clone(),
            None => slots.entry(path.to_owned()).or_default().clone(),
        }
    }

    fn load(&self, path: &str) -> Result<Picture> {
        let source = self.gallery.choose(path);
        if source.file.extension() != "pdf" {
            return self.cache.load(source, &self.fonts);
        }
        let content = self.pdf(&source.file)?.content(&source)?;
        Ok(Picture::of_content(source, content, false).framed())
    }

    /// A PDF is opened once, however many pictures are taken from it.
    fn pdf(&self, file: &Place) -> Result<Arc<PdfPictures>> {
        let mut pdfs = self.pdfs.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = pdfs.entry(file.path().to_owned()).or_default().clone();
        drop(pdfs);
        slot.get_or_init(|| self.cache.pdf(file)).clone()
    }
}
