//! A photo of any format as a PNG that a browser can show.

use crate::base::diag::Result;
use crate::export::png::{self, Painter};
use crate::picture::Picture;

/// The longer side in pixels, for choosing among photos.
pub const SMALL: f32 = 200.0;
/// The same for framing one.
pub const LARGE: f32 = 1100.0;

/// Fails if the picture turns out to be damaged.
pub fn encode(picture: &Picture, side: f32) -> Result<Vec<u8>> {
    let size = picture.frame.size;
    let dpi = side / size.w.max(size.h).inches();
    png::encode_clear(&picture.frame, dpi, &Painter::default())
}
