//! Finds the people and other subjects of a picture, for `focus = "auto"` to keep in view.

mod crop;
mod heads;
mod interest;
mod interval;
mod network;

use image::{Rgba, RgbaImage};

pub use self::crop::{CropDirection, CropWindow, LostHeads};
use self::interest::InterestProfile;
use self::interval::Interval;
use super::Picture;
use super::bitmap::smoothed;
use super::sampler::PixelSampler;
use crate::base::color::Color;
use crate::base::geom::{Point, Size, point, pt};
use crate::frame::{Frame, color_behind};

/// The longer side, in pixels, of the thumbnail in which a bitmap's faces are looked for.
const THUMBNAIL_SIDE: f32 = 512.0;

/// Where a picture's people are, and whatever else stands out.
pub struct PictureSubject {
    heads: Vec<DetectedHead>,
    columns: InterestProfile,
    rows: InterestProfile,
}

/// A head with its hair, in shares of the picture.
#[derive(Clone, Copy, Debug)]
struct DetectedHead {
    across: Interval,
    down: Interval,
    /// The face's side, even where the picture's edge cuts the head.
    size: f32,
    /// A doubtful head is kept in view like any other, but its loss is not reported.
    is_sure: bool,
}

impl PictureSubject {
    /// Looks at the picture as it is shown: upright, turned and cropped. `None` if it is damaged.
    pub fn of(picture: &Picture) -> Option<Self> {
        let Frame { size, items, .. } = &*picture.frame;
        if !picture.is_bitmap {
            let thumbnail = thumbnail(*size, interest::SIDE, |at| color_behind(items, 0, at));
            return Some(Self::without_heads(&thumbnail));
        }
        let scale = pt(THUMBNAIL_SIDE) / size.w.max(size.h);
        let pixels = PixelSampler::new(picture, |side| (side * scale).round() as u32)?;
        let thumbnail = thumbnail(*size, THUMBNAIL_SIDE, |at| {
            let [rgb @ .., alpha] = pixels.at(at);
            let color = Color { rgb, alpha };
            if alpha == 255 {
                color
            } else {
                color.over(Color::WHITE)
            }
        });
        let mut subject = Self::without_heads(&thumbnail);
        if !subject.columns.is_even() {
            subject.heads = heads::find(&thumbnail);
        }
        Some(subject)
    }

    fn without_heads(thumbnail: &RgbaImage) -> Self {
        let (columns, rows) = interest::profiles(thumbnail);
        Self {
            heads: Vec::new(),
            columns,
            rows,
        }
    }
}

fn thumbnail(size: Size, longer_side: f32, color_at: impl Fn(Point) -> Color) -> RgbaImage {
    let scale = longer_side / size.w.max(size.h).pt();
    let [width, height] = [size.w, size.h].map(|side| (side.pt() * scale).round().max(1.0));
    RgbaImage::from_fn(width as u32, height as u32, |column, row| {
        let x = size.w * ((column as f32 + 0.5) / width);
        let y = size.h * ((row as f32 + 0.5) / height);
        let [red, green, blue] = color_at(point(x, y)).rgb;
        Rgba([red, green, blue, 255])
    })
}

fn resized(picture: &RgbaImage, scale: f32) -> RgbaImage {
    let side = |pixels: u32| ((pixels as f32 * scale).round() as u32).max(1);
    smoothed(picture, (side(picture.width()), side(picture.height())))
}
