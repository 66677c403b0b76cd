//! Changes the size of a bitmap's samples. The filters are polynomials, and are applied in whole
//! numbers, so every processor gives the same.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::{U8, U8x4};
use fast_image_resize::{FilterType, PixelTrait, ResizeAlg, ResizeOptions, Resizer};
use image::{DynamicImage, GenericImageView, GrayImage, ImageBuffer, Pixel, RgbaImage};
use resvg::tiny_skia::{ColorU8, IntRect};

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
    let options = filter(FilterType::CatmullRom);
    filtered::<U8x4, _>(&full.into_rgba8(), (width, height), options)
}

/// An opaque picture at any size, with no sharpening.
pub fn smoothed(full: &RgbaImage, size: (u32, u32)) -> RgbaImage {
    filtered::<U8x4, _>(full, size, filter(FilterType::Bilinear))
}

/// One plane at any size, or only a `window` of that.
pub fn plane(full: &GrayImage, size: (u32, u32), window: Option<IntRect>) -> GrayImage {
    let whole = IntRect::from_xywh(0, 0, size.0, size.1).expect("neither side is zero");
    let window = window.unwrap_or(whole);
    // In steps of 1/1024, which add up exactly, so that no rounding takes an edge past the plane's.
    let edge = |at: i32, from: u32, to: u32| {
        (f64::from(at) * f64::from(to) / f64::from(from) * 1024.0).round() / 1024.0
    };
    let [left, right] = [window.left(), window.right()].map(|x| edge(x, size.0, full.width()));
    let [top, bottom] = [window.top(), window.bottom()].map(|y| edge(y, size.1, full.height()));

    // The filter reaches two pixels past the window, at whichever size has the larger pixels.
    let reach = 2.0 * edge(1, size.0, full.width()).max(1.0) + 1.0;
    let first = (left - reach).floor().max(0.0);
    let columns = (right + reach).ceil().min(full.width().into()) - first;
    let options = filter(FilterType::CatmullRom).crop(first, top, columns, bottom - top);
    let rows = filtered::<U8, _>(full, (columns as u32, window.height()), options);
    if columns == f64::from(window.width()) && size.0 == full.width() {
        return rows;
    }
    // Along a row, four channels are filtered as fast as one, so four rows go through as those.
    let packed = packed_rows(&rows);
    let height = packed.height();
    let options = options.crop(left - first, 0.0, right - left, height.into());
    let packed = filtered::<U8x4, _>(&packed, (window.width(), height), options);
    unpacked_rows(&packed, window.height())
}

/// Each four rows as the channels of one. The last row counts again, if there are too few.
fn packed_rows(plane: &GrayImage) -> RgbaImage {
    let (width, height) = (plane.width() as usize, plane.height() as usize);
    let row = |y: usize| &plane.as_raw()[y.min(height - 1) * width..][..width];
    let mut packed = RgbaImage::new(plane.width(), plane.height().div_ceil(4));
    for (y, pixels) in packed.as_chunks_mut().0.chunks_exact_mut(width).enumerate() {
        let [a, b, c, d] = [0, 1, 2, 3].map(|channel| row(y * 4 + channel));
        for (x, pixel) in pixels.iter_mut().enumerate() {
            let [a, b, c, d] = [a[x], b[x], c[x], d[x]].map(u32::from);
            *pixel = (a | b << 8 | c << 16 | d << 24).to_le_bytes();
        }
    }
    packed
}

fn unpacked_rows(packed: &RgbaImage, height: u32) -> GrayImage {
    let width = packed.width() as usize;
    let mut samples = Vec::with_capacity(width * height as usize);
    for y in 0..height as usize {
        let pixels = packed.as_chunks().0[y / 4 * width..][..width].iter();
        samples.extend(pixels.map(|pixel| (u32::from_le_bytes(*pixel) >> (y % 4 * 8)) as u8));
    }
    GrayImage::from_raw(packed.width(), height, samples).expect("it has just those rows")
}

fn filter(kind: FilterType) -> ResizeOptions {
    let algorithm = ResizeAlg::Convolution(kind);
    ResizeOptions::new().resize_alg(algorithm).use_alpha(false)
}

/// `P` and `Q` are the two libraries' names for the same pixel.
fn filtered<P: PixelTrait, Q: Pixel<Subpixel = u8>>(
    full: &ImageBuffer<Q, Vec<u8>>,
    (width, height): (u32, u32),
    options: ResizeOptions,
) -> ImageBuffer<Q, Vec<u8>> {
    const FITS: &str = "a picture's buffer has the picture's size";
    let mut resized = ImageBuffer::<Q, _>::new(width, height);
    let from = TypedImageRef::<P>::from_buffer(full.width(), full.height(), full).expect(FITS);
    let mut to = TypedImage::from_buffer(width, height, &mut resized).expect(FITS);
    Resizer::new()
        .resize_typed(&from, &mut to, &options)
        .expect("a window is inside its picture");
    resized
}

fn premultiplied(mut pixels: RgbaImage) -> RgbaImage {
    for pixel in pixels.pixels_mut() {
        let [red, green, blue, alpha] = pixel.0;
        let color = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
        pixel.0 = [color.red(), color.green(), color.blue(), alpha];
    }
    pixels
}

#[cfg(test)]
mod tests {
    use image::{Luma, imageops};

    use super::*;

    #[test]
    fn a_window_of_a_plane_is_that_part_of_the_whole_at_any_size() {
        let full = GrayImage::from_fn(61, 47, |x, y| Luma([(x * x * 7 + y * x * 13) as u8]));
        for size in [(61, 47), (61, 20), (30, 47), (17, 13), (122, 94), (9, 7)] {
            let whole = filtered::<U8, _>(&full, size, filter(FilterType::CatmullRom));
            assert_eq!(plane(&full, size, None), whole, "{size:?}");
            for (x, y) in [(0, 0), (2, 1), (size.0 - 5, size.1 - 6)] {
                let window = IntRect::from_xywh(x as i32, y as i32, 5, 6);
                let part = plane(&full, size, window);
                let expected = imageops::crop_imm(&whole, x, y, 5, 6).to_image();
                let mut pairs = part.iter().zip(expected.iter());
                assert!(pairs.all(|(a, b)| a.abs_diff(*b) <= 1), "{size:?} at {x}");
            }
        }
    }
}
