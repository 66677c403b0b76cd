//! What one build of a deck leaves for the next, so that the preview decodes no photo twice.
//!
//! Only photos are cached: the loaded bitmaps with their subjects, which of them are drawing
//! sheets, and the reduced copies that the preview's SVGs embed. Failures are not.

use std::sync::Arc;

use crate::export::ScreenImages;
use crate::photos::drawing_sheet::SheetCache;
use crate::picture::PictureCache;

/// Using it changes nothing that is printed.
#[derive(Default)]
pub struct BuildCache {
    pub pictures: Arc<PictureCache>,
    pub sheets: SheetCache,
    pub screen_images: ScreenImages,
}

impl BuildCache {
    /// Evicts what no build has used since the last call.
    pub fn evict_unused(&self) {
        self.pictures.evict_unused();
        self.sheets.evict_unused();
    }
}
