//! An opaque picture as JPEG holds one: a plane of luma, and two of chroma that may be coarser.
//! With halved chroma that is three eighths of the memory of RGBA.

use fearless_simd::{Level, dispatch};
use image::{GrayImage, RgbaImage};
use resvg::tiny_skia::IntRect;

use super::resample;

/// Y, Cb and Cr, each of which covers the whole picture at a size of its own.
pub struct Planes {
    pub samples: [GrayImage; 3],
    /// If not, they are in the colour space of the bitmap's file.
    pub is_srgb: bool,
}

impl Planes {
    /// By JFIF's formula, in units of 1/65536. Alpha is ignored.
    pub fn of_srgb(pixels: &RgbaImage, halves_chroma: bool) -> Self {
        let (width, height) = pixels.dimensions();
        let plane =
            |weights, offset| dispatch!(Level::new(), _ => weighted(pixels, weights, offset));
        let chroma = |weights: [i32; 3]| {
            let full = plane(weights, 128);
            if !halves_chroma {
                return full;
            }
            resample::plane(&full, (width.div_ceil(2), height.div_ceil(2)), None)
        };
        Self {
            samples: [
                plane([19595, 38470, 7471], 0),
                chroma([-11059, -21709, 32768]),
                chroma([32768, -27439, -5329]),
            ],
            is_srgb: true,
        }
    }

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        self.samples.iter().map(|plane| plane.len()).sum()
    }

    /// The picture at this size, or only a `window` of that.
    pub fn resized(&self, size: (u32, u32), window: Option<IntRect>) -> RgbaImage {
        let resize = |plane| resample::plane(plane, size, window);
        interleaved(&self.samples.each_ref().map(resize))
    }

    /// The picture at the size of its luma.
    pub fn into_rgba(self) -> RgbaImage {
        let size = self.samples[0].dimensions();
        if self.samples.iter().all(|plane| plane.dimensions() == size) {
            return interleaved(&self.samples);
        }
        self.resized(size, None)
    }
}

#[inline(always)]
fn weighted(pixels: &RgbaImage, [red, green, blue]: [i32; 3], offset: i32) -> GrayImage {
    let mut plane = GrayImage::new(pixels.width(), pixels.height());
    for (sample, pixel) in plane.iter_mut().zip(pixels.as_chunks().0) {
        let channel = |shift: u32| (i32::from_le_bytes(*pixel) >> shift) & 255;
        let sum = red * channel(0) + green * channel(8) + blue * channel(16);
        *sample = (((sum + 32767) >> 16) + offset) as u8;
    }
    plane
}

/// Planes of one size as RGBA, by JFIF's formula in units of 1/16384.
fn interleaved(planes: &[GrayImage; 3]) -> RgbaImage {
    dispatch!(Level::new(), _ => interleave(planes))
}

/// Inlined, so that it is compiled for each width of vector.
#[inline(always)]
fn interleave([luma, blue, red]: &[GrayImage; 3]) -> RgbaImage {
    let mut pixels = RgbaImage::new(luma.width(), luma.height());
    let samples = luma.iter().zip(blue.iter().zip(red.iter()));
    for (pixel, (&luma, (&blue, &red))) in pixels.as_chunks_mut().0.iter_mut().zip(samples) {
        let blue = i32::from(blue) - 128;
        let red = i32::from(red) - 128;
        let channel = |offset: i32| (i32::from(luma) + ((offset + 8192) >> 14)).clamp(0, 255);
        let packed = channel(22970 * red)
            | channel(-5638 * blue - 11700 * red) << 8
            | channel(29032 * blue) << 16
            | 255 << 24;
        *pixel = packed.to_le_bytes();
    }
    pixels
}
