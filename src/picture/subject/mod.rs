//! What a picture is of, so that `focus = "auto"` can keep it in view.

mod crop;
mod heads;
mod interest;
mod network;
mod stretch;
mod thumbnail;

use image::imageops::FilterType;
use image::{DynamicImage, RgbImage};

pub use self::crop::{Direction, Losses, Window};
use self::interest::Profile;
use self::stretch::Stretch;
use super::Picture;

/// Where a picture's people are, and whatever else stands out.
pub struct Subject {
    heads: Vec<Head>,
    columns: Profile,
    rows: Profile,
}

/// A head with its hair, in shares of the picture.
#[derive(Clone, Copy, Debug)]
struct Head {
    across: Stretch,
    down: Stretch,
    /// The face's side, even where the picture's edge cuts the head.
    size: f32,
    /// A doubtful head is kept like any other, but its loss is not told of.
    is_sure: bool,
}

impl Subject {
    /// Looks at the picture as it is shown: upright, turned and cropped. `None` if it is damaged.
    pub fn of(picture: &Picture) -> Option<Self> {
        if !picture.is_bitmap {
            return Some(Self::without_heads(&thumbnail::of_drawing(&picture.frame)));
        }
        Some(Self::with_heads(&thumbnail::of_bitmap(&picture.frame)?))
    }

    fn with_heads(thumbnail: &DynamicImage) -> Self {
        let mut subject = Self::without_heads(thumbnail);
        if !subject.columns.is_even() {
            subject.heads = heads::find(thumbnail);
        }
        subject
    }

    fn without_heads(thumbnail: &DynamicImage) -> Self {
        let (columns, rows) = interest::profiles(thumbnail);
        Self {
            heads: Vec::new(),
            columns,
            rows,
        }
    }
}

fn resized(picture: &DynamicImage, scale: f32) -> RgbImage {
    let side = |pixels: u32| ((pixels as f32 * scale).round() as u32).max(1);
    let width = side(picture.width());
    let height = side(picture.height());
    let small = picture.resize_exact(width, height, FilterType::Triangle);
    small.into_rgb8()
}
