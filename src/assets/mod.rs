//! Fonts and pictures, each read and checked once.

mod bitmap;
mod fonts;
mod installed;
mod jpeg;
mod picture;
mod pictures;
mod replacements;
mod svg;
mod vector;

pub use fonts::{BUNDLED_FILES, Family, Fonts};
pub use installed::family_with;
pub use picture::Picture;
pub use pictures::Pictures;
pub use replacements::Replacements;

pub struct Assets {
    pub fonts: Fonts,
    pub pictures: Pictures,
}
