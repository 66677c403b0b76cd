//! A bitmap inside an SVG, made into a file that every renderer shows alike.

use std::io::Cursor;
use std::sync::Arc;

use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat};

use crate::base::diag::Result;
use crate::base::geom::Transform;
use crate::frame::{Fingerprint, Image, Item};
use crate::picture::bitmap::load::{self, unreadable};
use crate::picture::bitmap::{Bitmap, Chroma, Decoded, encode_jpeg};
use crate::picture::file::placed;

/// A checked bitmap that an SVG holds or links to.
pub struct Embedded {
    /// Why its colour profile cannot be used, if it has one that cannot.
    pub profile_fault: Option<String>,
    image: Image,
    orientation: Orientation,
    stored_size: (u32, u32),
}

/// An upright sRGB picture with no metadata.
pub struct PlainFile {
    pub bytes: Vec<u8>,
    /// Otherwise it is a PNG.
    pub is_jpeg: bool,
}

impl Embedded {
    /// `None` if the bytes are not a bitmap's.
    pub fn load(bytes: Vec<u8>, name: &str) -> Result<Option<Self>> {
        let Some(format) = load::format_of(&bytes, name)? else {
            return Ok(None);
        };
        let loaded = load::load(bytes, format, name)?;
        let bitmap = loaded.bitmap;
        let stored_size = (bitmap.width, bitmap.height);
        let fingerprint = Fingerprint::of_bitmap(&bitmap);
        let data = Arc::new(bitmap);
        Ok(Some(Self {
            profile_fault: loaded.profile_fault,
            image: Image::new(data, name.to_owned(), fingerprint),
            orientation: loaded.orientation,
            stored_size,
        }))
    }

    /// Its width and height in pixels, once it is upright.
    pub fn size(&self) -> (u32, u32) {
        self.turned(self.stored_size)
    }

    /// The picture as it would be on its own, upright and at one point to a pixel.
    pub fn item(&self) -> Item {
        let (width, height) = self.size();
        let whole = Transform::from_scale(width as f32, height as f32);
        let upright = load::upright(self.orientation);
        placed(self.image.clone(), whole.pre_concat(upright))
    }

    /// The picture at this upright size, or at its own if that is smaller.
    pub fn plain_file(&self, size: (u32, u32)) -> Result<PlainFile> {
        let (width, height) = self.turned(size);
        let pixels = self.image.pixels(width, height)?;
        let mut is_jpeg = false;
        if let Some(bitmap) = self.image.data::<Bitmap>() {
            is_jpeg = bitmap.is_photo() && pixels.pixels().all(|pixel| pixel[3] == 255);
            let is_plain = bitmap.is_plain_jpeg() && self.orientation == Orientation::NoTransforms;
            if is_plain && pixels.dimensions() == self.stored_size {
                let bytes = self.image.bytes(bitmap)?.to_vec();
                return Ok(PlainFile { bytes, is_jpeg });
            }
        }

        let mut upright = DynamicImage::from(pixels);
        upright.apply_orientation(self.orientation);
        let written = if is_jpeg {
            encode_jpeg(&upright.into_rgba8(), 92, Chroma::Full)
        } else {
            png_file(&upright)
        };
        let bytes = written.map_err(|cause| unreadable(&self.image.name, cause))?;
        Ok(PlainFile { bytes, is_jpeg })
    }

    fn turned(&self, (width, height): (u32, u32)) -> (u32, u32) {
        let is_sideways = load::upright(self.orientation).sx == 0.0;
        if is_sideways {
            (height, width)
        } else {
            (width, height)
        }
    }
}

fn png_file(picture: &DynamicImage) -> Decoded<Vec<u8>> {
    let mut bytes = Vec::new();
    let written = picture.write_to(Cursor::new(&mut bytes), ImageFormat::Png);
    written.map_err(|cause| cause.to_string())?;
    Ok(bytes)
}
