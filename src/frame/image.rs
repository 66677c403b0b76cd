//! Pictures that are not plain shapes: bitmaps, and SVGs with masks, filters and the like.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use image::{Rgba, RgbaImage};
use resvg::tiny_skia::Pixmap;

use super::Fingerprint;
use crate::base::color::Color;
use crate::base::diag::{Diagnostic, Result};
use crate::base::geom::Point;

/// A picture that is decoded only when its pixels are asked for.
#[derive(Clone)]
pub struct Image {
    pub(super) data: Arc<dyn ImageData>,
    pub recolor: Option<Recolor>,
    /// The file's name, for messages.
    pub name: String,
    pub fingerprint: Fingerprint,
    /// Whether the user gave its picture a `crop`.
    pub is_cropped: bool,
    /// The bleed that the deck says it has on each side, as a share of its shorter side.
    pub bleed: f32,
    /// Whether it was dealt as a photo or is framed as one, and so need not be kept exactly.
    pub is_used_as_photo: bool,
    pub(super) thumbnail: Arc<OnceLock<Option<RgbaImage>>>,
    /// Why it cannot be decoded. Its recoloured forms share this.
    pub(super) damage: Arc<OnceLock<Diagnostic>>,
}

/// A picture's content, which its recoloured forms share.
pub trait ImageData: Any + Send + Sync {
    /// sRGB pixels with straight alpha, at this size or at its own if that is smaller.
    fn pixels(&self, image: &Image, width: u32, height: u32) -> Result<RgbaImage>;

    /// Whether its format has no transparency, so that there is no need to decode it to find out.
    fn is_surely_opaque(&self) -> bool {
        false
    }
}

/// A change to all of a picture's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Recolor {
    /// Everything in one colour.
    Tint(Color),
    /// Black, white and light grey, to save toner.
    Grey,
}

impl Recolor {
    /// The pale grey that stands for a bitmap's colour when ink is being saved.
    pub fn greyed(color: Color) -> Color {
        let grey = f32::from(brightness(color.rgb)) / 255.0;
        Color {
            rgb: [(grey.sqrt() * 255.0) as u8; 3],
            alpha: color.alpha,
        }
    }

    fn apply(self, pixels: &mut RgbaImage) {
        let is_opaque = is_opaque(pixels);
        for pixel in pixels.pixels_mut() {
            let [red, green, blue, mut alpha] = pixel.0;
            let rgb = [red, green, blue];
            let [red, green, blue] = match self {
                Self::Tint(tint) => tint.rgb,
                Self::Grey => Self::greyed(Color { rgb, alpha }).rgb,
            };
            // With no transparency to give the outline, the dark parts are the icon.
            if is_opaque && self != Self::Grey {
                alpha = 255 - brightness(rgb);
            }
            pixel.0 = [red, green, blue, alpha];
        }
    }
}

fn brightness(rgb: [u8; 3]) -> u8 {
    let [red, green, blue] = rgb.map(u32::from);
    ((red * 54 + green * 183 + blue * 19) >> 8) as u8
}

impl Image {
    /// `fingerprint` must differ wherever the data would look different.
    pub fn new(data: Arc<dyn ImageData>, name: String, fingerprint: Fingerprint) -> Self {
        Self {
            data,
            recolor: None,
            name,
            fingerprint,
            is_cropped: false,
            bleed: 0.0,
            is_used_as_photo: false,
            thumbnail: Arc::default(),
            damage: Arc::default(),
        }
    }

    /// The same data, to be drawn in other colours.
    pub fn recolored(&self, recolor: Recolor) -> Self {
        Self {
            recolor: Some(recolor),
            fingerprint: self.fingerprint.recolored(recolor),
            thumbnail: Arc::default(),
            ..self.clone()
        }
    }

    /// A copy for a picture with a `crop`: no output stores even a sliver that a clip hides.
    pub fn marked_as_cropped(&self) -> Self {
        Self {
            is_cropped: true,
            ..self.clone()
        }
    }

    /// A copy for a picture that includes this [`Self::bleed`], which is made to be cut off and so
    /// is not private.
    pub fn marked_with_bleed(&self, bleed: f32) -> Self {
        Self {
            bleed,
            ..self.clone()
        }
    }

    /// A copy for a picture that is used as a photo. It looks the same, so it keeps its fingerprint.
    pub fn marked_as_photo(&self) -> Self {
        Self {
            is_used_as_photo: true,
            thumbnail: Arc::default(),
            ..self.clone()
        }
    }

    /// sRGB pixels with straight alpha, at this size or at the bitmap's own if that is smaller.
    pub fn pixels(&self, width: u32, height: u32) -> Result<RgbaImage> {
        let pixels = self.data.pixels(self, width.max(1), height.max(1))?;
        Ok(self.in_its_colors(pixels))
    }

    /// Pixels of its data, recoloured as it is.
    pub fn in_its_colors(&self, mut pixels: RgbaImage) -> RgbaImage {
        if let Some(recolor) = self.recolor {
            recolor.apply(&mut pixels);
        }
        pixels
    }

    /// Its `Bitmap` or its `Svg`, if it has that kind of data.
    pub fn data<T: ImageData>(&self) -> Option<&T> {
        (&*self.data as &dyn Any).downcast_ref()
    }

    /// The error from decoding it, if that has been tried and has failed.
    pub fn damage(&self) -> Option<&Diagnostic> {
        self.damage.get()
    }

    /// Keeps the first reason why it cannot be decoded, and returns that.
    pub fn note_damage(&self, fault: Diagnostic) -> Diagnostic {
        self.damage.get_or_init(|| fault).clone()
    }

    /// Whether no part of it is see-through.
    pub fn is_opaque(&self) -> bool {
        self.data.is_surely_opaque() || self.thumbnail().is_some_and(is_opaque)
    }

    /// Whether all that it shows is nearly white, with a sharp edge against a clear ground. A glow
    /// or a veil has no such edge.
    pub fn is_white_cutout(&self) -> bool {
        let is_seen = |pixel: &&Rgba<u8>| pixel[3] >= 32;
        let is_white = |pixel: &Rgba<u8>| brightness([pixel[0], pixel[1], pixel[2]]) >= 225;
        let is_all_white = |small: &RgbaImage| small.pixels().filter(is_seen).all(is_white);
        if self.is_opaque() || !self.thumbnail().is_some_and(is_all_white) {
            return false;
        }
        let Ok(pixels) = self.pixels(256, 256) else {
            return false;
        };
        let seen = pixels.pixels().filter(is_seen).count();
        let solid = pixels.pixels().filter(|pixel| pixel[3] >= 224).count();
        seen < pixels.pixels().len() && solid * 2 > seen
    }

    /// `None` if it cannot be decoded, and `damage` then says why.
    fn thumbnail(&self) -> Option<&RgbaImage> {
        self.thumbnail
            .get_or_init(|| self.pixels(64, 64).ok())
            .as_ref()
    }

    /// The average colour near a point, or `None` if that is outside the unit square.
    pub(super) fn color_near(&self, at: Point) -> Option<Color> {
        let [x, y] = [at.x.pt(), at.y.pt()];
        if !(0.0..1.0).contains(&x) || !(0.0..1.0).contains(&y) {
            return None;
        }
        let small = self.thumbnail()?;
        let column = (x * small.width() as f32) as u32;
        let row = (y * small.height() as f32) as u32;
        let [r, g, b, alpha] = small.get_pixel_checked(column, row)?.0;
        Some(Color {
            rgb: [r, g, b],
            alpha,
        })
    }
}

/// Whether no pixel is see-through.
pub fn is_opaque(pixels: &RgbaImage) -> bool {
    // With no way out in the middle of a run, the compiler does many pixels at a step.
    let least = |run: &[[u8; 4]]| run.iter().fold(!0, |all, it| all & u32::from_be_bytes(*it));
    let mut runs = pixels.as_chunks().0.chunks(1024);
    runs.all(|run| least(run) as u8 == 255)
}

/// What has been painted on a canvas, with straight alpha.
pub fn pixels_of(canvas: Pixmap) -> RgbaImage {
    let pixels = RgbaImage::from_raw(canvas.width(), canvas.height(), canvas.take());
    demultiplied(pixels.expect("a pixmap has four bytes to a pixel"))
}

/// Converts premultiplied alpha to straight alpha.
pub fn demultiplied(mut pixels: RgbaImage) -> RgbaImage {
    for pixel in pixels.pixels_mut() {
        let alpha = u32::from(pixel[3]);
        if matches!(alpha, 0 | 255) {
            continue;
        }
        for channel in &mut pixel.0[..3] {
            *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
        }
    }
    pixels
}
