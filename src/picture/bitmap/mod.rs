//! A bitmap in its file's encoding, and the one way from there to pixels.
//!
//! `load` checks a file and reads its header. After that a large picture is only that header, a
//! `Place` and a fingerprint: its bytes are read again for each use (`stored`). [`Bitmap::pixels`]
//! is told the size that is wanted, and gives sRGB. A photo is decoded once, to a `proxy`. From a
//! JPEG's samples to a new JPEG, resampling and encoding give the same bytes with SIMD or without.
//!
//! A lossless file is stored as a JPEG only if it is both used as a photo and made like one, as a
//! screenshot of a photo is. Use alone would blur clip-art that was dealt with the photos. Content
//! alone would spoil a painted card, which its designer saved as a PNG to lose nothing.

mod cmyk;
mod colors;
mod frame_image;
#[cfg(any(test, target_family = "wasm"))]
mod handover;
#[cfg(feature = "heic")]
mod heic;
mod jpeg;
pub(super) mod load;
mod metadata;
mod planes;
mod png;
mod png_rows;
mod proxy;
mod resample;
mod stored;
mod thumbnail;

use std::io::Cursor;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageReader, ImageResult, RgbaImage};
use resvg::tiny_skia::IntRect;

use super::visible::cropped;
use crate::base::diag::guard_decoder;
use colors::{BitmapColors, ColorModel};
#[cfg(target_family = "wasm")]
pub use handover::packed_proxy;
pub use jpeg::{Chroma, encode as encode_jpeg};
pub use load::upright_size;
pub use metadata::without_metadata;
pub use png::PngChunks;
pub use png_rows::{PngColors, PngRows};
pub(super) use proxy::ProxyCache;
pub(super) use resample::smoothed;
use stored::StoredBytes;
pub use thumbnail::embedded_thumbnail;

/// Without the feature, `load` refuses a HEIC file by its first bytes, so these are not reached.
#[cfg(not(feature = "heic"))]
mod heic {
    use super::{DecodeResult, RgbaImage, load::BitmapHeader};

    pub(super) fn read_header(_: &[u8]) -> DecodeResult<BitmapHeader> {
        Err("it is a HEIC picture".to_owned())
    }

    pub(super) fn decode(_: &[u8], _: (u32, u32)) -> DecodeResult<RgbaImage> {
        Err("it is a HEIC picture".to_owned())
    }

    pub(super) fn thumbnail(_: &[u8]) -> Option<RgbaImage> {
        None
    }
}

/// A value, or the reason why a picture cannot be read, as the end of a sentence.
pub type DecodeResult<T> = Result<T, String>;

/// A picture still in its file's encoding, and not yet turned upright.
pub struct Bitmap {
    /// A JPEG's metadata is already removed.
    pub stored: StoredBytes,
    format: BitmapFormat,
    pub width: u32,
    pub height: u32,
    /// Set for a JPEG.
    pub jpeg_coding: Option<JpegCoding>,
    /// The profile as the file has it, whether or not it can be used.
    icc_profile: Option<Vec<u8>>,
    colors: BitmapColors,
    proxy: Arc<proxy::Proxy>,
}

/// The kinds of bitmap file that are read.
#[derive(Clone, Copy, PartialEq)]
pub enum BitmapFormat {
    Png,
    Jpeg,
    WebP {
        is_lossy: bool,
    },
    Gif,
    Heic,
    /// Pixels that were taken from a PDF, held as a PNG that is quick to make and is never output.
    Repacked {
        is_lossy: bool,
    },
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
    fn model(self) -> ColorModel {
        match self {
            Self::Grey => ColorModel::Grey,
            Self::YCbCr | Self::Rgb => ColorModel::Rgb,
            Self::Cmyk { .. } => ColorModel::Cmyk,
        }
    }
}

/// A row of samples in the file's own colour space.
pub struct SampleRow {
    pub samples: Vec<u8>,
    pub channels: usize,
}

impl Bitmap {
    /// Holds sRGB pixels compressed. `is_lossy` says that they were a JPEG or the like.
    pub(super) fn repacked(pixels: &DynamicImage, is_lossy: bool) -> ImageResult<Self> {
        let mut bytes = Vec::new();
        let (quickly, filter) = (CompressionType::Fast, FilterType::Adaptive);
        pixels.write_with_encoder(PngEncoder::new_with_quality(&mut bytes, quickly, filter))?;
        bytes.shrink_to_fit();
        let bitmap = Self {
            stored: StoredBytes::new(bytes),
            format: BitmapFormat::Repacked { is_lossy },
            width: pixels.width(),
            height: pixels.height(),
            jpeg_coding: None,
            icc_profile: None,
            colors: BitmapColors::Srgb,
            proxy: Arc::default(),
        };
        bitmap.proxy.is_verified.store(true, Relaxed);
        Ok(bitmap)
    }

    /// sRGB pixels with straight alpha, at this size or at the bitmap's own if that is smaller: all
    /// of them, or those in a `window`.
    fn pixels(
        &self,
        is_used_as_photo: bool,
        size: (u32, u32),
        window: Option<IntRect>,
    ) -> DecodeResult<RgbaImage> {
        let size = self.at_most(size);
        guarded(|| {
            if (is_used_as_photo || self.format == BitmapFormat::Heic)
                && let Some(planes) = self.proxy_for(size)?
            {
                let samples = planes.resized(size, window);
                if planes.is_srgb {
                    return Ok(samples);
                }
                return self.colors.to_srgb(samples);
            }
            let whole = self.converted(size.0, size.1)?;
            Ok(window.into_iter().fold(whole, cropped))
        })
    }

    /// The size that its pixels have when this size is asked for.
    pub fn at_most(&self, (width, height): (u32, u32)) -> (u32, u32) {
        (width.clamp(1, self.width), height.clamp(1, self.height))
    }

    /// sRGB pixels straight from the file.
    fn converted(&self, width: u32, height: u32) -> DecodeResult<RgbaImage> {
        let samples = self.decode((width, height))?;
        if self.jpeg_coding.is_some() {
            // The fourth channel is either opaque alpha or black ink, so it must not weight the
            // others.
            let small = resample::shrunk_unweighted(samples, width, height);
            return self.colors.to_srgb(small);
        }
        let kind = samples.color();
        let is_deep = kind.bytes_per_pixel() > kind.channel_count();
        if is_deep && !matches!(self.colors, BitmapColors::Srgb) {
            // Eight bits of linear light would leave steps in the shadows.
            let converted = self.colors.deep_to_srgb(samples.into_rgba16())?;
            return Ok(resample::shrunk(converted.into(), width, height));
        }
        self.colors
            .to_srgb(resample::shrunk(samples, width, height))
    }

    /// Reads all of the picture data, to find any damage in it, unless that has been done. A JPEG
    /// is decoded at an eighth of its size, which costs hardly more than reading its Huffman codes,
    /// and most PNGs need only be inflated.
    pub fn verify(&self) -> DecodeResult<()> {
        if self.proxy.is_verified.load(Relaxed) || self.sound_png().is_some() {
            return Ok(());
        }
        guarded(|| self.decode((1, 1))).map(drop)
    }

    /// One row, if it can be had without decoding those below it.
    pub fn row(&self, index: u32) -> Option<SampleRow> {
        let read = || match self.jpeg_coding {
            Some(JpegCoding::Cmyk { .. }) => None,
            Some(_) => jpeg::row(&self.stored.bytes().ok()?, index),
            None if self.format == BitmapFormat::Png => png::row(&self.stored.bytes().ok()?, index),
            None => None,
        };
        guard_decoder(read, |_| None)
    }

    /// Whether its pixels have been through lossy compression, so that JPEG suits them.
    pub fn is_lossy(&self) -> bool {
        match self.format {
            BitmapFormat::Png | BitmapFormat::Gif => false,
            BitmapFormat::WebP { is_lossy } | BitmapFormat::Repacked { is_lossy } => is_lossy,
            BitmapFormat::Jpeg | BitmapFormat::Heic => true,
        }
    }

    /// Whether it is a JPEG that every reader shows rightly, given nothing but its bytes.
    pub fn is_plain_jpeg(&self) -> bool {
        let is_common = matches!(self.jpeg_coding, Some(JpegCoding::Grey | JpegCoding::YCbCr));
        is_common && matches!(self.colors, BitmapColors::Srgb)
    }

    /// Its compressed rows, if it is a PNG of opaque sRGB. A PDF can hold those as they are.
    pub fn plain_png_rows(&self) -> Option<PngRows> {
        PngChunks(&self.srgb_png()?).opaque_rows()
    }

    fn srgb_png(&self) -> Option<Arc<Vec<u8>>> {
        matches!(self.colors, BitmapColors::Srgb).then(|| self.sound_png())?
    }

    /// Its file, if that is a PNG that is [sound](PngChunks::is_sound), which is found out once.
    fn sound_png(&self) -> Option<Arc<Vec<u8>>> {
        let bytes = (self.format == BitmapFormat::Png).then(|| self.stored.bytes().ok())??;
        let check = || PngChunks(&bytes).is_sound();
        let is_sound = *self.proxy.is_sound_png.get_or_init(check);
        self.proxy.is_verified.fetch_or(is_sound, Relaxed);
        is_sound.then_some(bytes)
    }

    /// Its media type and its file with only the pixels, if any browser shows that rightly.
    pub fn plain_file(&self) -> Option<(&'static str, Arc<Vec<u8>>)> {
        if self.is_plain_jpeg() {
            return Some(("image/jpeg", self.stored.bytes().ok()?));
        }
        let png = self
            .srgb_png()
            .filter(|png| PngChunks(png).is_plain_rgb())?;
        Some(("image/png", metadata::bare_png(&png).into()))
    }

    /// The ICC profile, if it is a JPEG that every reader shows rightly when given that profile.
    pub fn jpeg_profile(&self) -> Option<&[u8]> {
        match (self.jpeg_coding?, self.colors.icc_model()?) {
            (JpegCoding::Grey, ColorModel::Grey) | (JpegCoding::YCbCr, ColorModel::Rgb) => {
                self.icc_profile.as_deref()
            }
            _ => None,
        }
    }

    /// Samples in the file's own colour space: all of them, or fewer but no fewer than `wanted`.
    fn decode(&self, wanted: (u32, u32)) -> DecodeResult<DynamicImage> {
        let samples = match (self.format, self.jpeg_coding) {
            (_, Some(coding)) => jpeg::decode(&self.stored.bytes()?, coding, wanted)?,
            (BitmapFormat::Heic, _) => {
                heic::decode(&self.stored.bytes()?, (self.width, self.height))?.into()
            }
            _ => decode_whole(&self.stored.bytes()?).map_err(|cause| cause.to_string())?,
        };
        self.proxy.is_verified.store(true, Relaxed);
        Ok(samples)
    }
}

fn guarded<T>(decode: impl FnOnce() -> DecodeResult<T>) -> DecodeResult<T> {
    guard_decoder(decode, |cause| Err(cause.to_owned()))
}

fn decode_whole(bytes: &[u8]) -> ImageResult<DynamicImage> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    // The size was checked against our own limit when the picture was loaded.
    reader.no_limits();
    reader.decode()
}
