//! Finds people's heads, with a face detector.

use image::DynamicImage;

use super::network::{self, Layer, Verdict};
use super::{Head, Stretch, resized};

/// The pixels at which a picture is searched: once for a group, and once for a close-up.
const SEARCHED_PIXELS: [f32; 2] = [72_000.0, 14_000.0];
/// The log odds above which a find is surely a face.
const SURE: f32 = 0.0;
/// The log odds above which a find is a face if it has about the size of a sure one.
const LIKELY: f32 = -0.9;
/// Two finds are one face if they share this much of the smaller.
const SAME_FACE: f32 = 0.3;

/// A square from the brow to the chin, in shares of the picture.
#[derive(Clone, Copy)]
struct Face {
    across: Stretch,
    down: Stretch,
    score: f32,
}

/// The heads in an upright picture, the surest first.
pub fn find(picture: &DynamicImage) -> Vec<Head> {
    let mut finds = Vec::new();
    for pixels in SEARCHED_PIXELS {
        finds.extend(search(picture, pixels));
    }
    finds.sort_by(|a, b| b.score.total_cmp(&a.score));

    let mut faces: Vec<Face> = Vec::new();
    for find in finds {
        let is_new = faces.iter().all(|face| face.overlap(&find) <= SAME_FACE);
        let has_company = faces.iter().any(|face| face.vouches_for(&find));
        if is_new && (find.score >= SURE || has_company) {
            faces.push(find);
        }
    }
    faces.iter().map(Face::head).collect()
}

/// Every find at one size. A face is usually found several times.
fn search(picture: &DynamicImage, pixels: f32) -> Vec<Face> {
    let scale = (pixels / (picture.width() * picture.height()) as f32).sqrt();
    let small = resized(picture, scale);
    let width = small.width() as usize;
    let height = small.height() as usize;
    let samples = small.as_raw();
    let sample = |channel: usize, x: usize, y: usize| {
        if x >= width || y >= height {
            return -1.0;
        }
        f32::from(samples[(y * width + x) * 3 + channel]) / 127.5 - 1.0
    };
    let padded = |side: usize| side.next_multiple_of(32);
    let verdict = network::run(Layer::from_fn(3, padded(width), padded(height), sample));

    let mut finds = Vec::new();
    for row in 0..height / 4 {
        for column in 0..width / 4 {
            finds.extend(face_at(&verdict, column, row, [width, height]));
        }
    }
    finds
}

/// The face that is centred near this square of 4 pixels, in a picture of this size.
fn face_at(verdict: &Verdict, column: usize, row: usize, size: [usize; 2]) -> Option<Face> {
    let quarter = row % 2 * 2 + column % 2;
    let score = verdict.scores.at(quarter, column / 2, row / 2);
    if score < LIKELY {
        return None;
    }
    let value = |index: usize| verdict.boxes.at(quarter * 16 + index, column / 2, row / 2);
    let stretch = |axis: usize, square: usize| {
        let middle = square as f32 * 4.0 + 2.0 + value(axis);
        let half = value(axis + 2) / 2.0;
        Stretch {
            start: (middle - half) / size[axis] as f32,
            end: (middle + half) / size[axis] as f32,
        }
    };
    let face = Face {
        across: stretch(0, column),
        down: stretch(1, row),
        score,
    };
    let is_inside = |side: Stretch| side.length() > 0.0 && Stretch::WHOLE.holds(side.middle());
    (is_inside(face.across) && is_inside(face.down)).then_some(face)
}

impl Face {
    fn area(&self) -> f32 {
        self.across.length() * self.down.length()
    }

    /// The share of the smaller that lies in the other.
    fn overlap(&self, other: &Self) -> f32 {
        let shared = self.across.overlap(other.across) * self.down.overlap(other.down);
        shared / self.area().min(other.area())
    }

    /// People who pose together have faces of much the same size.
    fn vouches_for(&self, other: &Self) -> bool {
        self.score >= SURE && (0.35..2.0).contains(&(other.area() / self.area()))
    }

    /// With the ears, the hair and all of the chin.
    fn head(&self) -> Head {
        Head {
            across: self.across.grown(0.2, 0.2),
            down: self.down.grown(0.55, 0.1),
            size: self.area().sqrt(),
            is_sure: self.score >= SURE,
        }
    }
}
