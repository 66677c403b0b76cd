//! A bitmap in its file's encoding, and the one way from there to sRGB pixels.

mod colors;
#[cfg(feature = "heic")]
mod heic;
mod image;
mod jpeg;
pub(super) mod load;
mod planes;
mod press;
#[cfg(feature = "heic")]
mod proxy;
mod resample;
mod stored;

use std::io::Cursor;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ::image::{DynamicImage, ImageReader, ImageResult, RgbaImage};

use crate::base::diag::guard_decoder;
pub use colors::{Colors, Model};
#[cfg(feature = "heic")]
pub use heic::HeicHeader;
pub use jpeg::{Chroma, encode as encode_jpeg};
pub(super) use resample::shrunk;
pub use stored::Stored;

/// A value, or the reason why a picture cannot be read, as the end of a sentence.
pub type Decoded<T> = Result<T, String>;

/// A picture still in its file's encoding, and not yet turned upright.
pub struct Bitmap {
    /// A JPEG's metadata is already removed.
    pub stored: Stored,
    pub format: Format,
    pub width: u32,
    pub height: u32,
    /// Set for a JPEG.
    pub jpeg_coding: Option<JpegCoding>,
    /// As the file has it, whether or not it can be used.
    pub icc_profile: Option<Vec<u8>>,
    pub colors: Colors,
    pub findings: Findings,
}

/// The kinds of bitmap file that are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Png,
    Jpeg,
    WebP {
        is_lossy: bool,
    },
    Gif,
    /// Unlike the others, it is upright once it is decoded.
    #[cfg(feature = "heic")]
    Heic,
}

/// What is kept from decoding a bitmap, to spare doing so again.
#[derive(Default)]
pub struct Findings {
    is_sound: AtomicBool,
    #[cfg(feature = "heic")]
    proxy: proxy::Proxy,
}

/// What a JPEG's components stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum JpegCoding {
    Grey,
    /// Nearly every colour JPEG.
    YCbCr,
    /// Something in the file says RGB, which not all readers heed.
    Rgb,
    /// Stored as it is, or as YCCK. Adobe's programs store it inverted.
    Cmyk {
        inverted: bool,
    },
}

impl JpegCoding {
    /// What its samples are once they are decoded.
    pub fn model(self) -> Model {
        match self {
            Self::Grey => Model::Grey,
            Self::YCbCr | Self::Rgb => Model::Rgb,
            Self::Cmyk { .. } => Model::Cmyk,
        }
    }
}

/// A row of samples in the file's own colour space.
pub struct Row {
    pub samples: Vec<u8>,
    pub channels: usize,
}

impl Bitmap {
    /// sRGB pixels with straight alpha, at this size or at the bitmap's own if that is smaller.
    pub fn pixels(&self, width: u32, height: u32) -> Decoded<RgbaImage> {
        let width = width.clamp(1, self.width);
        let height = height.clamp(1, self.height);
        guarded(|| self.converted(width, height))
    }

    fn converted(&self, width: u32, height: u32) -> Decoded<RgbaImage> {
        let samples = self.decode((width, height))?;
        if self.jpeg_coding.is_some() {
            // A fourth channel is full, or is black ink and must not be taken for alpha.
            let small = resample::shrunk_evenly(samples, width, height);
            return self.colors.to_srgb(small);
        }
        let kind = samples.color();
        let is_deep = kind.bytes_per_pixel() > kind.channel_count();
        if is_deep && !matches!(self.colors, Colors::Srgb) {
            // Eight bits of linear light would leave steps in the shadows.
            let converted = self.colors.deep_to_srgb(samples.into_rgba16())?;
            return Ok(resample::shrunk(converted.into(), width, height));
        }
        self.colors
            .to_srgb(resample::shrunk(samples, width, height))
    }

    /// Reads all of the picture data, to find any damage in it, unless that has been done.
    pub fn verify(&self) -> Decoded<()> {
        if self.findings.is_sound.load(Relaxed) {
            return Ok(());
        }
        guarded(|| self.decode((1, 1))).map(drop)
    }

    /// Reads a JPEG's tables, and none of its picture data.
    pub fn verify_jpeg_tables(&self) -> Decoded<()> {
        jpeg::verify_tables(&self.stored.bytes()?)
    }

    /// One row, if it can be had without decoding those below it.
    pub fn row(&self, index: u32) -> Option<Row> {
        let read = || match self.jpeg_coding {
            Some(JpegCoding::Cmyk { .. }) => None,
            Some(_) => jpeg::row(&self.stored.bytes().ok()?, index),
            None if self.format == Format::Png => png_row(&self.stored.bytes().ok()?, index),
            None => None,
        };
        guard_decoder(read, |_| None)
    }

    /// Whether its pixels have been through lossy compression, so that JPEG suits them.
    pub fn is_photo(&self) -> bool {
        match self.format {
            Format::Png | Format::Gif => false,
            Format::WebP { is_lossy } => is_lossy,
            Format::Jpeg => true,
            #[cfg(feature = "heic")]
            Format::Heic => true,
        }
    }

    /// Whether it is a JPEG that every reader shows rightly, given nothing but its bytes.
    pub fn is_plain_jpeg(&self) -> bool {
        let is_common = matches!(self.jpeg_coding, Some(JpegCoding::Grey | JpegCoding::YCbCr));
        is_common && matches!(self.colors, Colors::Srgb)
    }

    /// The profile with which it is a JPEG that every reader of profiles shows rightly.
    pub fn jpeg_profile(&self) -> Option<&[u8]> {
        match (self.jpeg_coding?, self.colors.icc_model()?) {
            (JpegCoding::Grey, Model::Grey) | (JpegCoding::YCbCr, Model::Rgb) => {
                self.icc_profile.as_deref()
            }
            _ => None,
        }
    }

    /// Samples in the file's own colour space: all of them, or fewer but no fewer than `wanted`.
    fn decode(&self, wanted: (u32, u32)) -> Decoded<DynamicImage> {
        let samples = match (self.format, self.jpeg_coding) {
            (_, Some(coding)) => jpeg::decode(&self.stored.bytes()?, coding, wanted)?,
            #[cfg(feature = "heic")]
            (Format::Heic, _) => {
                let full = (self.width, self.height);
                let decode = || heic::decode(&self.stored.bytes()?, full);
                self.findings.proxy.samples(full, wanted, decode)?
            }
            _ => decode_whole(&self.stored.bytes()?).map_err(|cause| cause.to_string())?,
        };
        self.findings.is_sound.store(true, Relaxed);
        Ok(samples)
    }
}

fn guarded<T>(decode: impl FnOnce() -> Decoded<T>) -> Decoded<T> {
    guard_decoder(decode, |cause| Err(cause.to_owned()))
}

fn decode_whole(bytes: &[u8]) -> ImageResult<DynamicImage> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    // The size was checked against our own limit when the picture was loaded.
    reader.no_limits();
    reader.decode()
}

fn png_row(bytes: &[u8], index: u32) -> Option<Row> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    if reader.info().interlaced {
        return None;
    }
    let channels = reader.output_color_type().0.samples();
    for _ in 0..index {
        reader.next_row().ok()?;
    }
    let samples = reader.next_row().ok()??.data().to_vec();
    Some(Row { samples, channels })
}
