//! Encodes the visible part of each image at the size that it is printed: as vectors, as the JPEG
//! that it is, or from its pixels.

use std::sync::Arc;

use lopdf::ObjectId;
use printpdf::XObject;

use super::bitmap::{can_go_untouched, lossless, lossy, untouched_jpeg};
use super::drawing;
use super::save::Streams;
use crate::base::diag::{Result, guard_decoder};
use crate::base::geom::{Length, Rect};
use crate::picture::bitmap::{Bitmap, Chroma};
use crate::picture::svg::paint::Svg;
use crate::picture::visible::{Cutout, UsedImage};

/// Up to this, a picture keeps all its pixels. Printers gain nothing from more.
const KEEP_DPI: f32 = 900.0;
/// The same for a photo, which has no hard edges to gain from so many.
const KEEP_PHOTO_DPI: f32 = 600.0;
const RESAMPLE_DPI: f32 = 450.0;
/// A JPEG of no more bytes than this would save too little to be worth shrinking.
const SMALL_JPEG_BYTES: usize = 1_000_000;
/// From this up, colour at half of the resolution is still finer than the eye.
const HALVED_CHROMA_DPI: f32 = 400.0;

/// How many of its pixels a picture keeps.
#[derive(Clone, Copy, Default)]
pub enum Resolution {
    /// All, unless there are far more than a printer can use, and they take much room.
    #[default]
    Auto,
    /// No picture has more dots per inch than this.
    AtMost(u32),
}

/// An image that is ready to go into the file.
pub enum Encoded {
    /// The bytes are kept apart from the object, which printpdf would copy.
    Bitmap {
        object: Option<Box<XObject>>,
        bytes: Arc<Vec<u8>>,
    },
    /// A PDF of one page.
    Drawing(Box<lopdf::Document>),
}

impl Resolution {
    /// The dots per inch of a picture that is resampled or painted.
    fn target(self) -> f32 {
        match self {
            Self::Auto => RESAMPLE_DPI,
            Self::AtMost(dpi) => dpi as f32,
        }
    }

    /// The most dots per inch that are kept, where `usual` is the most that the picture calls for.
    fn most_kept(self, usual: f32) -> f32 {
        match self {
            Self::Auto => usual,
            Self::AtMost(dpi) => dpi as f32,
        }
    }

    /// The pixels that a resampled picture has over this length.
    fn pixels(self, length: Length) -> u32 {
        let exact = length.inches() * self.target();
        match self {
            // No fewer than the target asks for, the error of the arithmetic apart.
            Self::Auto => (exact - 0.01).ceil() as u32,
            Self::AtMost(_) => exact.round() as u32,
        }
    }
}

/// The form in which an image goes into the file.
enum Treatment<'a> {
    /// A JPEG as it is.
    Untouched(&'a Bitmap),
    /// A bitmap's pixels, at this width and height.
    Decoded(&'a Bitmap, u32, u32),
    /// A PDF of one page.
    Vectors(Box<lopdf::Document>),
    /// An SVG's pixels, at this width and height.
    Painted(u32, u32),
}

impl<'a> Treatment<'a> {
    fn of(used: &'a UsedImage, resolution: Resolution) -> Self {
        match (used.image.data::<Bitmap>(), used.image.data::<Svg>()) {
            (Some(bitmap), _) => Self::of_bitmap(bitmap, used, resolution),
            (_, Some(svg)) => Self::of_svg(svg, used, resolution),
            _ => unreachable!("an image is a bitmap or an SVG"),
        }
    }

    fn of_svg(svg: &Svg, used: &UsedImage, resolution: Resolution) -> Self {
        let canvas = drawing::canvas(svg, used.size, resolution.target());
        let spare = resolution.most_kept(KEEP_DPI) / resolution.target();
        let convert = || drawing::convert(svg, canvas, spare, &used.visible);
        if used.image.recolor.is_none()
            && let Some(page) = guard_decoder(convert, |_| None)
        {
            return Self::Vectors(Box::new(page));
        }
        Self::Painted(canvas.width(), canvas.height())
    }

    fn of_bitmap(bitmap: &'a Bitmap, used: &UsedImage, resolution: Resolution) -> Self {
        let is_usable = used.image.recolor.is_none()
            && can_go_untouched(bitmap)
            && used.visible.allows_whole_jpeg(bitmap.width, bitmap.height);
        let usual = if is_usable && bitmap.stored.length() <= SMALL_JPEG_BYTES {
            f32::INFINITY
        } else if bitmap.is_photo() {
            KEEP_PHOTO_DPI
        } else {
            KEEP_DPI
        };
        if dpi(bitmap.width, used).round() > resolution.most_kept(usual) {
            let width = resolution.pixels(used.size.w);
            return Self::Decoded(bitmap, width, resolution.pixels(used.size.h));
        }
        if is_usable {
            return Self::Untouched(bitmap);
        }
        Self::Decoded(bitmap, bitmap.width, bitmap.height)
    }
}

fn dpi(width: u32, used: &UsedImage) -> f32 {
    width as f32 / used.size.w.inches()
}

/// Keeps a JPEG as it is and an SVG as vectors where it can, and otherwise encodes the visible
/// pixels. Gives the part of the image's unit square that the result covers too.
pub fn encode(used: &UsedImage, resolution: Resolution) -> Result<(Encoded, Rect)> {
    let image = &used.image;
    let (width, height, is_photo) = match Treatment::of(used, resolution) {
        Treatment::Untouched(jpeg) => {
            image.verify(jpeg)?;
            return Ok((untouched_jpeg(jpeg, image.bytes(jpeg)?), Cutout::WHOLE));
        }
        Treatment::Vectors(page) => return Ok((Encoded::Drawing(page), Cutout::WHOLE)),
        Treatment::Decoded(bitmap, width, height) => (width, height, bitmap.is_photo()),
        Treatment::Painted(width, height) => (width, height, false),
    };
    let Cutout { pixels, area } = used.visible.cut(image.pixels(width, height)?);
    let encoded = if !is_photo {
        lossless(&pixels)?
    } else if dpi(width, used) >= HALVED_CHROMA_DPI {
        lossy(&pixels, Chroma::Halved)?
    } else {
        lossy(&pixels, Chroma::Full)?
    };
    Ok((encoded, area))
}

/// Fails where [`encode`] would, but resamples and compresses nothing.
pub fn rehearse(used: &UsedImage, resolution: Resolution) -> Result<()> {
    match Treatment::of(used, resolution) {
        Treatment::Vectors(_) => Ok(()),
        Treatment::Untouched(bitmap) | Treatment::Decoded(bitmap, ..) => used.image.verify(bitmap),
        Treatment::Painted(width, height) => used.image.pixels(width, height).map(drop),
    }
}

impl Encoded {
    /// A bitmap's header, for printpdf to make an object of. It is given once.
    pub fn take_object(&mut self) -> Option<XObject> {
        if let Self::Bitmap { object, .. } = self {
            object.take().map(|object| *object)
        } else {
            None
        }
    }

    /// Puts the image in the file. `made` is the object that printpdf made for a bitmap, whose
    /// bytes go into `streams`.
    pub fn finish(
        self,
        made: Option<ObjectId>,
        file: &mut lopdf::Document,
        streams: &mut Streams,
    ) -> lopdf::Result<ObjectId> {
        match self {
            Self::Bitmap { bytes, .. } => {
                let id = made.ok_or(lopdf::Error::ObjectNotFound((0, 0)))?;
                streams.insert(id, bytes);
                Ok(id)
            }
            Self::Drawing(source) => drawing::add_to(file, *source),
        }
    }
}
