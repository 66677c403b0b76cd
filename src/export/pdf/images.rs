//! Encodes the visible part of each image at the size that it is printed: as the JPEG or PNG that
//! it is, or from its pixels.

use resvg::tiny_skia::{IntRect, IntSize};

use super::bitmap::{
    EncodedImage, can_go_untouched, lossless, lossy, untouched_jpeg, untouched_png,
};
use crate::base::diag::Result;
use crate::base::geom::{Length, Rect};
use crate::export::png::Effort;
use crate::picture::bitmap::{Bitmap, Chroma, PngRows};
use crate::picture::svg::paint::Svg;
use crate::picture::visible::{Cutout, UsedImage};

/// Up to this, a picture keeps all its pixels. Printers gain nothing from more.
const KEEP_DPI: f32 = 900.0;
/// The same for a photo, which has no hard edges to gain from so many.
const KEEP_PHOTO_DPI: f32 = 600.0;
const RESAMPLE_DPI: f32 = 450.0;
/// An SVG that would be slow to paint more finely is painted at this.
const SLOW_SVG_DPI: f32 = 300.0;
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
            // Rounded up, unless only a rounding error would cause that.
            Self::Auto => (exact - 0.01).ceil() as u32,
            Self::AtMost(_) => exact.round() as u32,
        }
    }
}

/// The form in which an image goes into the file.
enum Treatment<'a> {
    /// A JPEG as it is.
    Untouched(&'a Bitmap),
    /// A PNG's compressed rows as they are.
    Rows(&'a Bitmap, PngRows),
    /// A bitmap's pixels, at this width and height.
    Decoded(&'a Bitmap, u32, u32),
    /// An SVG's pixels at this size, of which only the visible window is painted.
    Painted(&'a Svg, IntSize, IntRect),
}

impl<'a> Treatment<'a> {
    fn of(used: &'a UsedImage, resolution: Resolution) -> Self {
        match (used.image.data::<Bitmap>(), used.image.data::<Svg>()) {
            (Some(bitmap), _) => Self::of_bitmap(bitmap, used, resolution),
            (_, Some(svg)) => Self::of_svg(svg, used, resolution),
            _ => unreachable!("an image is a bitmap or an SVG"),
        }
    }

    fn of_svg(svg: &'a Svg, used: &UsedImage, resolution: Resolution) -> Self {
        let at = |dpi: f32| {
            let sides = [used.size.w, used.size.h];
            let [width, height] = sides.map(|side| ((side.inches() * dpi).ceil() as u32).max(1));
            let whole = IntSize::from_wh(width, height).expect("neither side is zero");
            (whole, used.visible.window((width, height)))
        };
        let (mut whole, mut window) = at(resolution.target());
        if !svg.is_cheap(whole, window) {
            (whole, window) = at(resolution.target().min(SLOW_SVG_DPI));
        }
        Self::Painted(svg, whole, window)
    }

    fn of_bitmap(bitmap: &'a Bitmap, used: &UsedImage, resolution: Resolution) -> Self {
        let is_usable = used.image.recolor.is_none()
            && can_go_untouched(bitmap)
            && used.visible.allows_whole_jpeg(bitmap.width, bitmap.height);
        let usual = if is_usable && bitmap.stored.length() <= SMALL_JPEG_BYTES {
            f32::INFINITY
        } else if used.image.suits_jpeg(bitmap) {
            KEEP_PHOTO_DPI
        } else {
            KEEP_DPI
        };
        let [_, finest] = dpi((bitmap.width, bitmap.height), used);
        if finest.round() > resolution.most_kept(usual) {
            let width = resolution.pixels(used.size.w);
            return Self::Decoded(bitmap, width, resolution.pixels(used.size.h));
        }
        if is_usable {
            return Self::Untouched(bitmap);
        }
        if used.image.recolor.is_none()
            && !used.image.suits_jpeg(bitmap)
            && used.visible.hides_only_bleed(bitmap.width, bitmap.height)
            && let Some(rows) = bitmap.plain_png_rows()
        {
            return Self::Rows(bitmap, rows);
        }
        Self::Decoded(bitmap, bitmap.width, bitmap.height)
    }
}

/// The lesser and the greater of the resolutions across and down, which differ if it is stretched.
fn dpi((width, height): (u32, u32), used: &UsedImage) -> [f32; 2] {
    let across = width as f32 / used.size.w.inches();
    let down = height as f32 / used.size.h.inches();
    [across.min(down), across.max(down)]
}

/// Keeps a file as it is where it can, and otherwise encodes the visible pixels. Also gives the
/// part of the image's unit square that the result covers.
pub fn encode(used: &UsedImage, resolution: Resolution) -> Result<(EncodedImage, Rect)> {
    let image = &used.image;
    let mut effort = Effort::Usual;
    let (Cutout { pixels, area }, size, is_photo) = match Treatment::of(used, resolution) {
        Treatment::Untouched(jpeg) => {
            image.verify(jpeg)?;
            return Ok((untouched_jpeg(jpeg, image.bytes(jpeg)?), Cutout::WHOLE));
        }
        Treatment::Rows(png, rows) => return Ok((untouched_png(png, rows), Cutout::WHOLE)),
        Treatment::Decoded(bitmap, width, height) => {
            let size = bitmap.at_most((width, height));
            if size == (bitmap.width, bitmap.height) {
                effort = Effort::LikeFile(bitmap.stored.length());
            }
            let pixels = image.window(bitmap, size, used.visible.window(size))?;
            let cutout = used.visible.cut_window(size, |_| pixels);
            (cutout, size, image.suits_jpeg(bitmap))
        }
        Treatment::Painted(svg, whole, window) => {
            let pixels = image.in_its_colors(svg.window(&image.name, whole, window)?);
            let cutout = used.visible.cut_window(whole.dimensions(), |_| pixels);
            (cutout, whole.dimensions(), svg.has_photo())
        }
    };
    let encoded = if !is_photo {
        lossless(pixels, effort)?
    } else if dpi(size, used)[0].round() >= HALVED_CHROMA_DPI {
        lossy(&pixels, Chroma::Halved)?
    } else {
        lossy(&pixels, Chroma::Full)?
    };
    Ok((encoded, area))
}

/// Fails where [`encode`] would, but resamples and compresses nothing.
pub fn dry_run(used: &UsedImage, resolution: Resolution) -> Result<()> {
    match Treatment::of(used, resolution) {
        Treatment::Untouched(bitmap)
        | Treatment::Rows(bitmap, _)
        | Treatment::Decoded(bitmap, ..) => used.image.verify(bitmap),
        Treatment::Painted(svg, whole, window) => {
            svg.window(&used.image.name, whole, window).map(drop)
        }
    }
}
