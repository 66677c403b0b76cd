//! Images made small enough to embed in an SVG.

use std::sync::Arc;

use super::{data_url, png};
use crate::diag::Result;
use crate::frame::{Chroma, Image, Memo};

/// Each time that this many bytes have been used, the images that were not among them are dropped.
const BYTES_IN_USE: usize = 32 << 20;

/// The images that have been embedded lately, as data URLs.
#[derive(Default)]
pub struct ScreenImages(Memo<Arc<str>>);

impl ScreenImages {
    /// As [`embedded`], or an earlier copy of about that size. A picture's room often gives or takes
    /// a line of text, which should not cost a decoding.
    pub(super) fn get(&self, image: &Image, width: u32, height: u32) -> Result<Arc<str>> {
        // Each grade has a fifth more pixels along a side than the one below.
        let grade = ((width as f32 * height as f32).log2() * 2.0) as i32;
        let key = |grade: i32| image.fingerprint.and(&grade.to_le_bytes());
        let mut near = [0, 1, 2, 3, -1, -2].into_iter();
        if let Some(url) = near.find_map(|step| self.0.get(key(grade + step))) {
            return Ok(url);
        }
        let url = embedded(image, width, height)?;
        if self.0.weight_in_use(|url| url.len()) > BYTES_IN_USE {
            self.0.age();
        }
        self.0.put(key(grade), url.clone());
        Ok(url)
    }
}

/// The image at this many pixels, as a data URL.
pub(super) fn embedded(image: &Image, width: u32, height: u32) -> Result<Arc<str>> {
    let pixels = image.pixels(width, height)?;
    let is_opaque = pixels.pixels().all(|pixel| pixel[3] == 255);
    let url = if is_opaque {
        data_url("image/jpeg", &png::jpeg(&pixels, Chroma::Full)?)
    } else {
        data_url("image/png", &png::with_alpha(&pixels)?)
    };
    Ok(url.into())
}
