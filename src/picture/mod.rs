//! Pictures: reading and decoding bitmaps and SVGs, and finding their subjects.

pub mod bitmap;
mod cache;
mod color_glyph;
mod corners;
mod file;
mod ground;
mod line_art;
pub mod pdf;
mod pictures;
mod recolor;
mod sampler;
pub mod subject;
pub mod svg;
pub mod visible;

pub use cache::{PictureCache, file_identity};
pub use color_glyph::color_glyph;
pub use file::Picture;
pub use pictures::Pictures;
