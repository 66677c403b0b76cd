//! A bitmap as the data of a frame's [`Image`]: its fingerprint, and the errors for its damage.

use std::sync::Arc;

use image::RgbaImage;
use resvg::tiny_skia::IntRect;

use super::stored::CHANGED;
use super::{Bitmap, BitmapColors, ColorModel, guarded};
use crate::base::diag::{Diagnostic, Result, error};
use crate::frame::{Fingerprint, Image, ImageData};
use crate::picture::visible::cropped;

impl ImageData for Bitmap {
    fn pixels(&self, image: &Image, width: u32, height: u32) -> Result<RgbaImage> {
        let pixels = Bitmap::pixels(self, image.is_used_as_photo, (width, height), None);
        pixels.map_err(|cause| damaged(image, &cause))
    }

    fn is_surely_opaque(&self) -> bool {
        self.jpeg_coding.is_some()
    }
}

impl Fingerprint {
    /// The fingerprint of a bitmap's pixels, taken without decoding them.
    pub fn of_bitmap(bitmap: &Bitmap) -> Self {
        let Bitmap {
            stored,
            icc_profile,
            colors,
            // These are read from the bytes.
            format: _,
            width: _,
            height: _,
            jpeg_coding: _,
            // This is a cache.
            proxy: _,
        } = bitmap;
        let profile = icc_profile.as_deref().unwrap_or_default();
        let plain = stored.fingerprint().and(profile);
        // The same bytes look different once a gamma, or a grey or CMYK profile, is applied.
        if matches!(colors, BitmapColors::Srgb) || colors.icc_model() == Some(ColorModel::Rgb) {
            return plain;
        }
        plain.and(b"C")
    }
}

impl Image {
    /// Fails if decoding its bitmap would, and does no more than it must to find out.
    pub fn verify(&self, bitmap: &Bitmap) -> Result<()> {
        bitmap.verify().map_err(|cause| damaged(self, &cause))
    }

    /// A `window` of its [`Self::pixels`], at a size that is no more than its bitmap's.
    pub fn window(&self, bitmap: &Bitmap, size: (u32, u32), window: IntRect) -> Result<RgbaImage> {
        // A tint depends on whether any pixel at all is clear.
        if self.recolor.is_some() {
            return Ok(cropped(self.pixels(size.0, size.1)?, window));
        }
        let pixels = bitmap.pixels(self.is_used_as_photo, size, Some(window));
        pixels.map_err(|cause| damaged(self, &cause))
    }

    /// Whether its bitmap may be stored as a JPEG. Any damage is left for decoding to report.
    pub fn suits_jpeg(&self, bitmap: &Bitmap) -> bool {
        let is_photographic = || guarded(|| bitmap.is_photographic()) == Ok(true);
        bitmap.is_lossy() || (self.is_used_as_photo && is_photographic())
    }

    /// The bytes of its bitmap's file.
    pub fn bytes(&self, bitmap: &Bitmap) -> Result<Arc<Vec<u8>>> {
        bitmap.stored.bytes().map_err(|cause| damaged(self, &cause))
    }
}

fn damaged(image: &Image, cause: &str) -> Diagnostic {
    let hint = match cause {
        CHANGED => "try again once the file has been saved",
        _ => "export it again from the original",
    };
    let name = &image.name;
    let fault = error!(UnreadableFile, "cannot read the picture `{name}`: {cause}");
    image.note_damage(fault.hint(hint))
}

#[cfg(test)]
mod tests {
    use super::super::{BitmapFormat, StoredBytes};
    use super::*;

    /// If this fails, `--changed` would reprint cards that users already have.
    #[test]
    fn a_bitmaps_fingerprint_keeps_its_released_value() {
        let mut bitmap = Bitmap {
            stored: StoredBytes::new(b"pixels".to_vec()),
            format: BitmapFormat::Png,
            width: 1,
            height: 1,
            jpeg_coding: None,
            icc_profile: Some(b"profile".to_vec()),
            colors: BitmapColors::Srgb,
            proxy: Default::default(),
        };
        let pixels = Fingerprint::of_bytes(b"pixels");
        assert_eq!(Fingerprint::of_bitmap(&bitmap), pixels.and(b"profile"));
        bitmap.icc_profile = None;
        assert_eq!(Fingerprint::of_bitmap(&bitmap), pixels.and(b""));
        bitmap.colors = BitmapColors::PlainCmyk;
        assert_eq!(Fingerprint::of_bitmap(&bitmap), pixels.and(b"").and(b"C"));
    }
}
