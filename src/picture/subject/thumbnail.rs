//! A picture as a few pixels, the way it is shown on white paper.

use image::{DynamicImage, Rgb, RgbImage};

use super::interest;
use crate::base::color::Color;
use crate::base::geom::{Point, point, pt, unit_lengths};
use crate::frame::{Frame, color_behind};
use crate::picture::corners::only_image;

/// The longer side of a bitmap's thumbnail, in pixels.
const SIDE: f32 = 512.0;

/// `None` if the bitmap is damaged, which its image remembers.
pub fn of_bitmap(frame: &Frame) -> Option<DynamicImage> {
    let (image, to_frame) = only_image(frame)?;
    let to_image = to_frame.invert()?;
    let scale = pt(SIDE) / frame.size.w.max(frame.size.h);
    let [width, height] = unit_lengths(to_frame).map(|side| (side * scale).round() as u32);
    let pixels = image.pixels(width, height).ok()?;

    let index = |share: f32, count: u32| ((share * count as f32) as u32).min(count - 1);
    Some(sampled(frame, SIDE, |at| {
        let at = at.transformed(to_image);
        let column = index(at.x.pt(), pixels.width());
        let row = index(at.y.pt(), pixels.height());
        let [red, green, blue, alpha] = pixels[(column, row)].0;
        let rgb = [red, green, blue];
        Color { rgb, alpha }.over(Color::WHITE)
    }))
}

/// Large enough to show what stands out, but not faces.
pub fn of_drawing(frame: &Frame) -> DynamicImage {
    sampled(frame, interest::SIDE, |at| {
        color_behind(&frame.items, 0, at)
    })
}

fn sampled(frame: &Frame, longer_side: f32, color_at: impl Fn(Point) -> Color) -> DynamicImage {
    let size = frame.size;
    let scale = longer_side / size.w.max(size.h).pt();
    let [width, height] = [size.w, size.h].map(|side| (side.pt() * scale).round().max(1.0));
    let pixels = RgbImage::from_fn(width as u32, height as u32, |column, row| {
        let x = size.w * ((column as f32 + 0.5) / width);
        let y = size.h * ((row as f32 + 0.5) / height);
        Rgb(color_at(point(x, y)).rgb)
    });
    pixels.into()
}
