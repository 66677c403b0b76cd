//! Makes a bitmap's samples smaller.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x4;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use image::{DynamicImage, GenericImageView, RgbaImage};
use resvg::tiny_skia::ColorU8;

use crate::frame::{demultiplied, is_opaque};

/// A picture of more pixels than this is made smaller before it is given four channels.
const HUGE: u64 = 50_000_000;

/// The picture at this size, or at its own if that is smaller.
pub fn shrunk(full: DynamicImage, width: u32, height: u32) -> RgbaImage {
    let width = width.min(full.width());
    let height = height.min(full.height());
    let is_opaque = !full.color().has_alpha() || full.as_rgba8().is_some_and(is_opaque);
    if is_opaque || full.dimensions() == (width, height) {
        return shrunk_unweighted(full, width, height);
    }
    // Averaging must weight each colour by its alpha, or hidden black would darken the edges.
    let weighted = premultiplied(full.into_rgba8());
    demultiplied(shrunk_unweighted(weighted.into(), width, height))
}

/// Shrinks each channel by itself, with no regard to alpha.
pub fn shrunk_unweighted(mut full: DynamicImage, width: u32, height: u32) -> RgbaImage {
    if full.dimensions() == (width, height) {
        return full.into_rgba8();
    }
    let is_huge = u64::from(full.width()) * u64::from(full.height()) > HUGE;
    if is_huge && full.width() > width * 3 && full.height() > height * 3 {
        full = full.thumbnail_exact(width * 2, height * 2);
    }
    filtered(&full.into_rgba8(), width, height)
}

/// This filter is a polynomial, and is applied in whole numbers, so every processor gives the same.
fn filtered(full: &RgbaImage, width: u32, height: u32) -> RgbaImage {
    const FITS: &str = "a picture's buffer has the picture's size";
    let options = ResizeOptions::new()
        .resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom))
        .use_alpha(false);
    let mut small = RgbaImage::new(width, height);
    let from = TypedImageRef::<U8x4>::from_buffer(full.width(), full.height(), full).expect(FITS);
    let mut to = TypedImage::from_buffer(width, height, &mut small).expect(FITS);
    Resizer::new()
        .resize_typed(&from, &mut to, &options)
        .expect("nothing is cropped");
    small
}

fn premultiplied(mut pixels: RgbaImage) -> RgbaImage {
    for pixel in pixels.pixels_mut() {
        let [red, green, blue, alpha] = pixel.0;
        let color = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
        pixel.0 = [color.red(), color.green(), color.blue(), alpha];
    }
    pixels
}
