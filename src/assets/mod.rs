//! Fonts and pictures, each read and checked once.

mod bitmap;
mod corners;
mod embedded;
mod fonts;
mod line_art;
mod picture;
mod pictures;
mod shelf;
pub mod subject;
mod svg;
mod vector;

use fonts::OwnFonts;
pub use fonts::{BUNDLED_FILES, Cause, Family, Finding, Fonts, Lack, Link, color_glyph};
pub use picture::Picture;
pub use pictures::Pictures;
pub use shelf::{Shelf, identity};

/// All that a deck is drawn with.
pub struct Assets {
    pub fonts: Fonts,
    pub pictures: Pictures,
}
