//! The visible parts of images, made small enough to embed in an SVG.

use std::sync::Arc;

use image::RgbaImage;

use super::{data_url, png};
use crate::base::diag::Result;
use crate::base::geom::{Length, Rect};
use crate::frame::{Image, Memo};
use crate::picture::bitmap::{Bitmap, Chroma};
use crate::picture::visible::{Cutout, UsedImage};

/// Enough for a screen, and small enough to embed.
const IMAGE_DPI: f32 = 200.0;
/// No image is embedded with a side of more pixels than this.
const MOST_PIXELS: f32 = 2000.0;
/// Each time that this many bytes have been used, the images that were not among them are dropped.
const BYTES_IN_USE: usize = 48 << 20;

/// The pixels of the images that have been embedded lately, before they were cut.
#[derive(Default)]
pub struct ScreenImages(Memo<Arc<RgbaImage>>);

impl ScreenImages {
    /// The image's pixels, or an earlier copy of about that size. A picture's room often gives or
    /// takes a line of text, which should not cost a decoding.
    fn pixels(&self, image: &Image, width: u32, height: u32) -> Result<RgbaImage> {
        // Each grade has a fifth more pixels along a side than the one below.
        let grade = ((width.max(1) as f32 * height.max(1) as f32).log2() * 2.0) as i32;
        let key = |grade: i32| image.fingerprint.and(&grade.to_le_bytes());
        let mut near = [0, 1, 2, 3, -1, -2].into_iter();
        if let Some(pixels) = near.find_map(|step| self.0.get(key(grade + step))) {
            return Ok(RgbaImage::clone(&pixels));
        }
        let pixels = image.pixels(width, height)?;
        if self.0.weight_in_use(|pixels| pixels.len()) > BYTES_IN_USE {
            self.0.evict_unused();
        }
        self.0.put(key(grade), Arc::new(pixels.clone()));
        Ok(pixels)
    }
}

/// The image's own file, if all of it shows and encoding so many `pixels` would save little.
fn untouched(used: &UsedImage, pixels: u32) -> Result<Option<String>> {
    let image = &used.image;
    let bitmap = image.data::<Bitmap>().filter(|bitmap| {
        image.recolor.is_none()
            && bitmap.stored.length() <= pixels as usize / 2
            && used.visible.is_whole(bitmap.width, bitmap.height)
    });
    let Some((bitmap, (kind, file))) = bitmap.zip(bitmap.and_then(Bitmap::plain_file)) else {
        return Ok(None);
    };
    image.verify(bitmap)?;
    Ok(Some(data_url(kind, &file)))
}

/// The image's visible part as a data URL, and where that lies in its unit square.
pub(super) fn embedded(used: &UsedImage, cache: Option<&ScreenImages>) -> Result<(String, Rect)> {
    let in_pixels = |side: Length| (side.inches() * IMAGE_DPI).min(MOST_PIXELS) as u32;
    let [width, height] = [used.size.w, used.size.h].map(in_pixels);
    if let Some(url) = untouched(used, width * height)? {
        return Ok((url, Cutout::WHOLE));
    }
    let whole = match cache {
        Some(cache) => cache.pixels(&used.image, width, height)?,
        None => used.image.pixels(width, height)?,
    };
    let Cutout { pixels, area } = used.visible.cut(whole);
    let url = if crate::frame::is_opaque(&pixels) {
        data_url("image/jpeg", &png::jpeg(&pixels, Chroma::Full)?)
    } else {
        data_url("image/png", &png::with_alpha(&pixels)?)
    };
    Ok((url, area))
}
