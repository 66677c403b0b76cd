//! PNG files of frames, and the pixel encodings that the other exporters borrow.

use image::RgbaImage;
use png::{ColorType, Compression, DeflateCompression, Encoder, Filter, PixelDimensions, Unit};

pub use super::raster::Rasterizer;
use crate::base::diag::{Diagnostic, Result, Setting, error, hint};
use crate::base::geom::{Length, Size};
use crate::frame::{Frame, pixels_of};
use crate::picture::bitmap::{Chroma, PngChunks, encode_jpeg};

fn failed(cause: impl std::fmt::Display) -> Diagnostic {
    error!(Internal, "cannot encode a picture: {cause}").hint(hint!["try a lower ", Setting::Dpi])
}

fn write(
    samples: &[u8],
    (width, height): (u32, u32),
    color: ColorType,
    set_up: impl FnOnce(&mut Encoder<&mut Vec<u8>>),
) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width, height);
    encoder.set_color(color);
    set_up(&mut encoder);
    let mut writer = encoder.write_header().map_err(failed)?;
    writer
        .write_image_data(samples)
        .and_then(|()| writer.finish())
        .map_err(failed)?;
    Ok(file)
}

/// An RGB PNG of the frame that records its resolution.
pub fn encode(frame: &Frame, dpi: f32, painter: &Rasterizer) -> Result<Vec<u8>> {
    let (width, height) = in_pixels(frame.size, dpi);
    let canvas = painter.paint(frame, width, height)?;
    let samples = without_alpha(canvas.take());
    write_at(dpi, &samples, (width, height), ColorType::Rgb)
}

/// An RGBA PNG that records its resolution, and is clear wherever the frame draws nothing.
pub fn encode_clear(frame: &Frame, dpi: f32, painter: &Rasterizer) -> Result<Vec<u8>> {
    let (width, height) = in_pixels(frame.size, dpi);
    let canvas = painter.paint_clear(frame, width, height)?;
    let samples = pixels_of(canvas);
    write_at(dpi, &samples, (width, height), ColorType::Rgba)
}

fn in_pixels(size: Size, dpi: f32) -> (u32, u32) {
    let count = |side: Length| ((side.inches() * dpi).round() as u32).max(1);
    (count(size.w), count(size.h))
}

fn write_at(dpi: f32, samples: &[u8], size: (u32, u32), color: ColorType) -> Result<Vec<u8>> {
    let per_metre = (dpi / 0.0254).round() as u32;
    write(samples, size, color, |encoder| {
        encoder.set_compression(Compression::Fast);
        encoder.set_filter(Filter::Up);
        encoder.set_pixel_dims(Some(PixelDimensions {
            xppu: per_metre,
            yppu: per_metre,
            unit: Unit::Meter,
        }));
    })
}

/// RGBA to RGB in place. It takes four pixels at a step, which is several times faster than one.
pub(super) fn without_alpha(mut samples: Vec<u8>) -> Vec<u8> {
    let pixels = samples.len() / 4;
    samples.resize(pixels.next_multiple_of(4) * 4, 0);
    for step in 0..samples.len() / 16 {
        let four = samples[step * 16..][..16].as_chunks::<4>().0;
        let mut packed = 0u128;
        for pixel in four.iter().rev() {
            let rgb = u32::from_le_bytes(*pixel) & 0xff_ffff;
            packed = packed << 24 | u128::from(rgb);
        }
        samples[step * 12..][..12].copy_from_slice(&packed.to_le_bytes()[..12]);
    }
    samples.truncate(pixels * 3);
    samples
}

/// An RGBA PNG file of the pixels.
pub(super) fn with_alpha(pixels: &RgbaImage) -> Result<Vec<u8>> {
    write(pixels, pixels.dimensions(), ColorType::Rgba, |encoder| {
        encoder.set_compression(Compression::Fast)
    })
}

/// A JPEG file of the pixels, without any alpha.
pub(super) fn jpeg(pixels: &RgbaImage, chroma: Chroma) -> Result<Vec<u8>> {
    encode_jpeg(pixels, chroma).map_err(failed)
}

/// How hard samples are compressed.
#[derive(Clone, Copy)]
pub enum Effort {
    Usual,
    /// For pixels straight from a file of so many bytes: quickly, to about that size.
    LikeFile(usize),
}

/// The compressed rows of a PNG, without the file round them.
pub(super) fn filtered_rows(
    samples: &[u8],
    size: (u32, u32),
    grey: bool,
    effort: Effort,
) -> Result<Vec<u8>> {
    let color = if grey {
        ColorType::Grayscale
    } else {
        ColorType::Rgb
    };
    let rows = |method| {
        let file = write(samples, size, color, |encoder| {
            encoder.set_deflate_compression(method);
        })?;
        Ok(PngChunks(&file).rows())
    };
    let Effort::LikeFile(bytes) = effort else {
        return rows(DeflateCompression::Level(6));
    };
    // In a painting or a scan there are few repeats to find, and the search takes most of the time.
    if !grey && bytes > samples.len() / 4 {
        let unsearched = rows(DeflateCompression::FdeflateUltraFast)?;
        if unsearched.len() <= bytes + bytes / 4 {
            return Ok(unsearched);
        }
    }
    rows(DeflateCompression::Level(2))
}
