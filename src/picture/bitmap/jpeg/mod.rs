//! Decodes and encodes JPEGs.
//!
//! Decoding is strict, since a lenient decoder silently paints all that follows any damage grey. So
//! zune-jpeg is called directly: `image` hides its strict mode and its CMYK samples.
//! A JPEG is decoded at a half, a quarter or an eighth of its size where that is enough.
//!
//! libjpeg-turbo-rs encodes, at three times the speed of jpeg-encoder. It makes no promise of memory
//! safety, so it is given only pixels, and never a user's file.

mod downscale;
mod segments;

use image::{DynamicImage, GrayImage, RgbImage, RgbaImage};
use libjpeg_turbo_rs::{PixelFormat, Subsampling};
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale};

use super::planes::Planes;
use super::{DecodeResult, JpegCoding, SampleRow};
pub(super) use segments::{exif, strip, stripped};

const DAMAGED: &str = "its picture data is damaged";
const QUALITY: u8 = 90;

type SliceDecoder<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

/// How finely a new JPEG holds colour, as against brightness.
#[derive(Clone, Copy)]
pub enum Chroma {
    Full,
    /// Half the resolution across and down, as cameras store it.
    Halved,
}

/// A baseline JPEG file of the pixels, without their alpha.
pub fn encode(pixels: &RgbaImage, chroma: Chroma) -> DecodeResult<Vec<u8>> {
    let sampling = match chroma {
        Chroma::Full => Subsampling::S444,
        Chroma::Halved => Subsampling::S420,
    };
    let [width, height] = [pixels.width(), pixels.height()].map(|side| side as usize);
    let file =
        libjpeg_turbo_rs::compress(pixels, width, height, PixelFormat::Rgba, QUALITY, sampling);
    let mut file = file.map_err(|cause| format!("it cannot be stored as a JPEG ({cause})"))?;
    // Hundreds may be held at once.
    file.shrink_to_fit();
    Ok(file)
}

fn decoder(bytes: &[u8], output: ColorSpace, scale: Option<JpegScale>) -> SliceDecoder<'_> {
    // The size was checked against our own limit when the picture was loaded.
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_scale(scale)
        .jpeg_set_out_colorspace(output);
    JpegDecoder::new_with_options(ZCursor::new(bytes), options)
}

fn damaged(cause: DecodeErrors) -> String {
    let cause = cause.to_string();
    format!("{DAMAGED} ({})", cause.trim().trim_matches('"'))
}

/// Reads all that comes before the picture data.
pub fn verify_tables(bytes: &[u8]) -> DecodeResult<()> {
    let mut decoder = decoder(bytes, ColorSpace::RGB, None);
    decoder.decode_headers().map_err(damaged)
}

/// Grey, RGB or RGBA samples, at the least size that is quick to decode and no less than `wanted`.
/// CMYK comes in the four channels of RGBA, with 0 for no ink.
pub fn decode(bytes: &[u8], coding: JpegCoding, wanted: (u32, u32)) -> DecodeResult<DynamicImage> {
    let output = match coding {
        JpegCoding::Grey => ColorSpace::Luma,
        JpegCoding::YCbCr => ColorSpace::RGBA,
        JpegCoding::Rgb => ColorSpace::RGB,
        JpegCoding::Cmyk { .. } => ColorSpace::CMYK,
    };
    let mut whole = decoder(bytes, output, None);
    whole.decode_headers().map_err(damaged)?;
    let (width, height) = whole.output_dimensions().ok_or(DAMAGED)?;
    let times_too_large = (width / wanted.0 as usize).min(height / wanted.1 as usize);
    if coding == JpegCoding::YCbCr
        && (2..8).contains(&times_too_large)
        && let divisor = 1 << times_too_large.ilog2()
        && let Some(planes) = planes(bytes, divisor, divisor)?
    {
        return Ok(planes.into_rgba().into());
    }

    let scale = match times_too_large {
        0..2 => None,
        2..4 => Some(JpegScale::Half),
        4..8 => Some(JpegScale::Quarter),
        8.. => Some(JpegScale::Eighth),
    };
    let mut decoder = decoder(bytes, output, scale);
    let mut samples = decoder.decode().map_err(damaged)?;
    if coding == (JpegCoding::Cmyk { inverted: true }) {
        for sample in &mut samples {
            *sample = 255 - *sample;
        }
    }

    let (width, height) = decoder.output_dimensions().ok_or(DAMAGED)?;
    let (width, height) = (width as u32, height as u32);
    let picture = match output {
        ColorSpace::Luma => GrayImage::from_raw(width, height, samples).map(DynamicImage::from),
        ColorSpace::RGB => RgbImage::from_raw(width, height, samples).map(DynamicImage::from),
        _ => RgbaImage::from_raw(width, height, samples).map(DynamicImage::from),
    };
    picture.ok_or_else(|| DAMAGED.to_owned())
}

/// A YCbCr picture with the sides of its luma and of its chroma divided by these powers of two.
/// `None` for a rare sampling, with none of the picture data read.
pub fn planes(bytes: &[u8], luma: usize, chroma: usize) -> DecodeResult<Option<Planes>> {
    let mut decoder = decoder(bytes, ColorSpace::RGBA, None);
    let samples = downscale::averaged(&mut decoder, [luma, chroma, chroma]).map_err(damaged)?;
    let is_srgb = false;
    Ok(samples.map(|samples| Planes { samples, is_srgb }))
}

/// One row as RGB.
pub fn row(bytes: &[u8], index: u32) -> Option<SampleRow> {
    let mut decoder = decoder(bytes, ColorSpace::RGB, None);
    let mut rows = decoder.scanline_output();
    rows.start().ok()?;
    let length = rows.output_row_bytes()?;
    let mut samples = vec![0; length];
    for _ in 0..=index {
        rows.read_scanlines(&mut samples, length).ok()?;
    }
    Some(SampleRow {
        samples,
        channels: 3,
    })
}
