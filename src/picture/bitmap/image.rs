//! A bitmap as the content of a frame's image, which keeps the reason if it cannot be decoded.

use std::sync::Arc;

use image::RgbaImage;

use super::Bitmap;
use super::stored::CHANGED;
use crate::base::diag::{Diagnostic, Result, error};
use crate::frame::{Image, ImageData};

impl ImageData for Bitmap {
    fn pixels(&self, image: &Image, width: u32, height: u32) -> Result<RgbaImage> {
        Bitmap::pixels(self, width, height).map_err(|cause| damaged(image, &cause))
    }

    fn is_surely_opaque(&self) -> bool {
        self.jpeg_coding.is_some()
    }
}

impl Image {
    /// Fails if asking a bitmap for its pixels would, and does no more than it must to find out.
    pub fn verify(&self, bitmap: &Bitmap) -> Result<()> {
        bitmap.verify().map_err(|cause| damaged(self, &cause))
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
    let fault = error!(
        UnreadableFile,
        "cannot read the picture `{}`: {cause}", image.name
    );
    image.note_damage(fault.hint(hint))
}
