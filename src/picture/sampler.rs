//! Looks up a bitmap's pixels by points of its picture's upright, cropped frame.

use image::RgbaImage;

use super::Picture;
use crate::base::geom::{Point, Transform, unit_lengths};

/// A bitmap's pixels at a reduced size.
pub struct PixelSampler {
    pixels: RgbaImage,
    to_image: Transform,
}

impl PixelSampler {
    /// `resize` turns a length in the frame into a number of pixels. `None` for an SVG, and for a
    /// damaged bitmap, whose image then holds the error.
    pub fn new(picture: &Picture, resize: impl Fn(f32) -> u32) -> Option<Self> {
        let (image, to_frame) = picture.bitmap_image()?;
        let [width, height] = unit_lengths(to_frame).map(resize);
        Some(Self {
            pixels: image.pixels(width, height).ok()?,
            to_image: to_frame.invert()?,
        })
    }

    /// The nearest pixel, as RGBA.
    pub fn at(&self, point: Point) -> [u8; 4] {
        let Point { x, y } = point.transformed(self.to_image);
        let index = |share: f32, count: u32| ((share * count as f32) as u32).min(count - 1);
        let (width, height) = self.pixels.dimensions();
        self.pixels[(index(x.pt(), width), index(y.pt(), height))].0
    }
}
