//! Finds what stands out in a picture, for pets and things, which have no detector.
//!
//! The background is whatever can be reached from the picture's edge without much change of
//! colour. So a pixel's interest is the least range of colour on any path from it to the edge.

use image::RgbaImage;

use super::{Interval, resized};

/// The longer side, in pixels, at which a picture is looked at.
pub const SIDE: f32 = 64.0;
/// A range of colour that noise and gentle shading do not reach.
const FAINT: f32 = 12.0;

/// How a picture's interest is spread along one side, in equal strips that add up to 1.
pub struct InterestProfile(Vec<f32>);

impl InterestProfile {
    /// From any weights. With none, the interest is even.
    pub fn new(mut strips: Vec<f32>) -> Self {
        if strips.iter().all(|&strip| strip == 0.0) {
            strips = vec![1.0];
        }
        let total: f32 = strips.iter().sum();
        Self(strips.iter().map(|strip| strip / total).collect())
    }

    /// Whether nothing stands out.
    pub fn is_even(&self) -> bool {
        self.0.len() == 1
    }

    /// The share of the interest that lies in this part.
    pub fn within(&self, part: Interval) -> f32 {
        let share = |(strip, interest): (Interval, f32)| interest * strip.share_in(part);
        self.strips().map(share).sum()
    }

    /// The centre of mass of the interest.
    pub fn middle(&self) -> f32 {
        let moment = |(strip, interest): (Interval, f32)| interest * strip.middle();
        self.strips().map(moment).sum()
    }

    fn strips(&self) -> impl Iterator<Item = (Interval, f32)> {
        let width = 1.0 / self.0.len() as f32;
        self.0.iter().enumerate().map(move |(index, &interest)| {
            let start = index as f32 * width;
            (Interval::starting(start, width), interest)
        })
    }
}

/// The interest of the picture's columns, and of its rows.
pub fn profiles(picture: &RgbaImage) -> (InterestProfile, InterestProfile) {
    let small = resized(picture, SIDE / picture.width().max(picture.height()) as f32);
    let width = small.width() as usize;
    let height = small.height() as usize;
    let ranges = [0, 1, 2].map(|channel| least_ranges(&opponent(&small, channel), width));

    let mut columns = vec![0.0; width];
    let mut rows = vec![0.0; height];
    for (y, row) in rows.iter_mut().enumerate() {
        for (x, column) in columns.iter_mut().enumerate() {
            let range: f32 = ranges.iter().map(|channel| channel[y * width + x]).sum();
            let contrast = (range - FAINT).max(0.0);
            let interest = contrast * contrast * centrality(x, width) * centrality(y, height);
            *column += interest;
            *row += interest;
        }
    }
    (InterestProfile::new(columns), InterestProfile::new(rows))
}

/// People aim at what they care about, so the edges count for less.
fn centrality(index: usize, count: usize) -> f32 {
    let off_centre = (index as f32 + 0.5) / count as f32 * 2.0 - 1.0;
    1.0 - 0.7 * off_centre * off_centre
}

/// Lightness, red against green, or yellow against blue.
fn opponent(picture: &RgbaImage, channel: usize) -> Vec<f32> {
    let mut values = Vec::new();
    for pixel in picture.pixels() {
        let [red, green, blue, _] = pixel.0.map(f32::from);
        values.push(match channel {
            0 => (red + 2.0 * green + blue) / 4.0,
            1 => red - green,
            _ => (red + green) / 2.0 - blue,
        });
    }
    values
}

/// For each value, about the least range on a path to the edge. Sweeps down and up in turn carry
/// the best paths inwards.
fn least_ranges(values: &[f32], width: usize) -> Vec<f32> {
    let height = values.len() / width;
    let mut paths = Vec::new();
    let mut inner = Vec::new();
    for (index, &value) in values.iter().enumerate() {
        let is_inner =
            (1..width - 1).contains(&(index % width)) && (1..height - 1).contains(&(index / width));
        if is_inner {
            inner.push(index);
        }
        let range = if is_inner { f32::INFINITY } else { 0.0 };
        paths.push(Interval::starting(value, range));
    }
    for _ in 0..4 {
        for &index in &inner {
            for neighbour in [index - width, index - 1, index + 1, index + width] {
                let path = paths[neighbour].extended_to(values[index]);
                if path.length() < paths[index].length() {
                    paths[index] = path;
                }
            }
        }
        inner.reverse();
    }
    paths.iter().map(|path| path.length()).collect()
}
