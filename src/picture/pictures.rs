//! Finds and loads pictures by the paths that the deck gives, once each, from any thread.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::{Picture, Shelf};
use crate::base::diag::Result;
use crate::deck::Gallery;
use crate::fonts::OwnFonts;

/// Filled by the first thread that asks, while any others wait.
type Slot = Arc<OnceLock<Result<Arc<Picture>>>>;

/// A deck's pictures, or those that replace them.
pub struct Pictures {
    gallery: Arc<Gallery>,
    fonts: OwnFonts,
    shelf: Option<Arc<Shelf>>,
    loaded: Mutex<BTreeMap<String, Slot>>,
}

impl Pictures {
    /// Nothing is read until it is asked for.
    pub fn new(gallery: Arc<Gallery>, fonts: OwnFonts, shelf: Option<Arc<Shelf>>) -> Self {
        Self {
            gallery,
            fonts,
            shelf,
            loaded: Mutex::default(),
        }
    }

    /// The picture for a path as the deck gives it.
    pub fn get(&self, path: &str) -> Result<Arc<Picture>> {
        self.slot(path)
            .get_or_init(|| self.load(path).map(Arc::new))
            .clone()
    }

    /// Every path that has been asked for, in order.
    pub fn asked_for(&self) -> Vec<String> {
        self.slots().keys().cloned().collect()
    }

    fn slots(&self) -> MutexGuard<'_, BTreeMap<String, Slot>> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn slot(&self, path: &str) -> Slot {
        let mut slots = self.slots();
        match slots.get(path) {
            Some(slot) => slot.clone(),
            None => slots.entry(path.to_owned()).or_default().clone(),
        }
    }

    fn load(&self, path: &str) -> Result<Picture> {
        let source = self.gallery.choose(path);
        match &self.shelf {
            Some(shelf) => shelf.load(source, &self.fonts),
            None => Picture::load(source, &self.fonts),
        }
    }
}
