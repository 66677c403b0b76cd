//! Finds people's heads, with a face detector.

use image::RgbaImage;

use super::network::{self, FaceMaps, FeatureMap};
use super::{DetectedHead, Interval, resized};

/// The pixels at which a picture is searched: once for a group, and once for a close-up.
const SEARCHED_PIXELS: [f32; 2] = [72_000.0, 14_000.0];
/// The log odds above which a detection is surely a face.
const SURE: f32 = 0.0;
/// The log odds above which a detection is a face if it has about the size of a sure one.
const LIKELY: f32 = -0.9;
/// Two detections are one face if they share this much of the smaller.
const SAME_FACE: f32 = 0.3;

/// A face, as a square from the brow to the chin, in shares of the picture.
#[derive(Clone, Copy)]
struct Detection {
    across: Interval,
    down: Interval,
    score: f32,
}

/// The heads in an upright picture, the surest first.
pub fn find(picture: &RgbaImage) -> Vec<DetectedHead> {
    let mut detections = Vec::new();
    for pixels in SEARCHED_PIXELS {
        detections.extend(search(picture, pixels));
    }
    detections.sort_by(|a, b| b.score.total_cmp(&a.score));

    let mut faces: Vec<Detection> = Vec::new();
    for found in detections {
        let is_new = faces.iter().all(|face| face.overlap(&found) <= SAME_FACE);
        let is_corroborated = faces.iter().any(|face| face.corroborates(&found));
        if is_new && (found.score >= SURE || is_corroborated) {
            faces.push(found);
        }
    }
    faces.iter().map(Detection::head).collect()
}

/// Every detection at one size. A face is usually found several times.
fn search(picture: &RgbaImage, pixels: f32) -> Vec<Detection> {
    let scale = (pixels / (picture.width() * picture.height()) as f32).sqrt();
    let small = resized(picture, scale);
    let width = small.width() as usize;
    let height = small.height() as usize;
    let samples = small.as_raw();
    let sample = |channel: usize, x: usize, y: usize| {
        if x >= width || y >= height {
            return -1.0;
        }
        f32::from(samples[(y * width + x) * 4 + channel]) / 127.5 - 1.0
    };
    let padded = |side: usize| side.next_multiple_of(32);
    let maps = network::run(FeatureMap::from_fn(
        3,
        padded(width),
        padded(height),
        sample,
    ));

    let mut detections = Vec::new();
    for row in 0..height / 4 {
        for column in 0..width / 4 {
            detections.extend(face_at(&maps, column, row, [width, height]));
        }
    }
    detections
}

/// The face that is centred near this square of 4 pixels, in a picture of this size.
fn face_at(maps: &FaceMaps, column: usize, row: usize, size: [usize; 2]) -> Option<Detection> {
    let quarter = row % 2 * 2 + column % 2;
    let score = maps.scores.at(quarter, column / 2, row / 2);
    if score < LIKELY {
        return None;
    }
    let value = |index: usize| maps.boxes.at(quarter * 16 + index, column / 2, row / 2);
    let stretch = |axis: usize, square: usize| {
        let middle = square as f32 * 4.0 + 2.0 + value(axis);
        let half = value(axis + 2) / 2.0;
        Interval {
            start: (middle - half) / size[axis] as f32,
            end: (middle + half) / size[axis] as f32,
        }
    };
    let face = Detection {
        across: stretch(0, column),
        down: stretch(1, row),
        score,
    };
    let is_inside = |side: Interval| side.length() > 0.0 && Interval::WHOLE.holds(side.middle());
    (is_inside(face.across) && is_inside(face.down)).then_some(face)
}

impl Detection {
    fn area(&self) -> f32 {
        self.across.length() * self.down.length()
    }

    /// The share of the smaller that lies in the other.
    fn overlap(&self, other: &Self) -> f32 {
        let shared = self.across.overlap(other.across) * self.down.overlap(other.down);
        shared / self.area().min(other.area())
    }

    /// Whether a doubtful detection is about the size of this sure one, as faces in a group are.
    fn corroborates(&self, other: &Self) -> bool {
        self.score >= SURE && (0.35..2.0).contains(&(other.area() / self.area()))
    }

    /// The whole head: the face with its ears, hair and chin.
    fn head(&self) -> DetectedHead {
        DetectedHead {
            across: self.across.grown(0.2, 0.2),
            down: self.down.grown(0.55, 0.1),
            size: self.area().sqrt(),
            is_sure: self.score >= SURE,
        }
    }
}
