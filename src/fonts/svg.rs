//! The fonts that text inside an SVG can be set in.

use std::sync::Arc;

use resvg::usvg::fontdb::{Database, Source};

use super::bundled::{BODY_FAMILY, BUNDLED_FILES};
use crate::frame::Font;

/// The fonts that a deck's `[fonts]` loaded, kept for its pictures. The default has none.
#[derive(Clone, Default)]
pub struct OwnFonts(Vec<Arc<Font>>);

impl OwnFonts {
    /// Keeps a font unless it is bundled or already kept.
    pub(super) fn add(&mut self, font: &Arc<Font>) {
        let is_its_file = |file: &[u8]| std::ptr::eq(file, font.file());
        let is_known = BUNDLED_FILES.into_iter().any(is_its_file)
            || self.0.iter().any(|known| is_its_file(known.file()));
        if !is_known {
            self.0.push(font.clone());
        }
    }

    /// The bundled fonts, then the deck's own, and then the installed ones if they are given.
    /// Of two faces that fit equally, the earlier is used.
    pub fn database(&self, installed: Option<&Database>) -> Arc<Database> {
        let mut database = Database::new();
        for data in BUNDLED_FILES {
            database.load_font_source(Source::Binary(Arc::new(data)));
        }
        for font in &self.0 {
            database.load_font_source(Source::Binary(font.clone()));
        }
        for face in installed.into_iter().flat_map(Database::faces) {
            database.push_face_info(face.clone());
        }
        database.set_serif_family(BODY_FAMILY);
        database.set_sans_serif_family(BODY_FAMILY);
        Arc::new(database)
    }
}
