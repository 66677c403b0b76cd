//! Breaks a path into dashes or dots, stretched a little so that they come out even.
//!
//! The dashes are cut here and not by each writer, so that every viewer shows the same ones.

use resvg::tiny_skia::{LineCap, LineJoin, PathSegment, Point, StrokeDash};

use crate::base::diag::{Result, error};
use crate::base::limits;
use crate::deck::Dash;
use crate::frame::{Item, Path, Stroke};

/// A dot is a dash this many points long, with round ends.
const DOT: f32 = 0.02;
/// How finely curves are measured: a curve's straight pieces, and tiny-skia's pixels to the point.
const CURVE_STEPS: u8 = 32;

/// The path stroked in dashes, which are added to the `count` of those on the card. `None` if the
/// path has no length. With `has_corners`, each corner gets a dash where there is room.
pub fn dashed(
    path: &Path,
    has_corners: bool,
    mut stroke: Stroke,
    dash: &Dash,
    count: &mut usize,
) -> Result<Option<Item>> {
    let pattern = match dash {
        Dash::Pattern(lengths) => lengths.iter().map(|length| length.pt()).collect(),
        Dash::Dots(pitch) => {
            stroke.cap = LineCap::Round;
            stroke.join = LineJoin::Round;
            vec![DOT, pitch.unwrap_or(stroke.width * 2.0).pt()]
        }
    };
    let period: f32 = pattern.iter().sum();
    let measured = PathMeasure::of(path);
    let wanted = (measured.length / period) as usize;
    *count = count.saturating_add(wanted.saturating_mul(pattern.len() / 2));
    if *count > limits::DASHES {
        let limit = limits::DASHES;
        return Err(error!(
            Limit,
            "the layout draws too many dashes: the limit is {limit} a card"
        )
        .hint("give `dash` longer lengths, or dash fewer items")
        .runaway());
    }

    let mut lengths = Vec::new();
    let offset = if measured.is_closed {
        let sides = measured.sides();
        if has_corners && sides.iter().all(|side| *side >= period * 1.5) {
            fit_to_sides(&pattern, &sides, &mut lengths) - measured.corners[0]
        } else {
            fit_to_sides(&pattern, &[measured.length], &mut lengths)
        }
    } else {
        // It ends as it begins, with a whole dash.
        let repeats = ((measured.length - pattern[0]) / period).round().max(1.0);
        let stretch = (measured.length - DOT) / (repeats * period + pattern[0]);
        lengths.extend(pattern.iter().map(|length| length * stretch));
        0.0
    };
    let dashes =
        StrokeDash::new(lengths, offset).and_then(|dash| path.dash(&dash, CURVE_STEPS.into()));
    Ok(dashes.map(|dashes| Item::stroked(dashes, stroke)))
}

/// Adds a whole number of patterns for each side, from the middle of a first dash to the middle
/// of another. Gives how far into the lengths the first side begins.
fn fit_to_sides(pattern: &[f32], sides: &[f32], lengths: &mut Vec<f32>) -> f32 {
    let period: f32 = pattern.iter().sum();
    let repeats = |side: f32| (side / period).round().max(1.0);
    let stretch = |side: f32| side / (repeats(side) * period);
    let half_dash = |side: f32| pattern[0] * stretch(side) / 2.0;

    let last = sides[sides.len() - 1];
    let mut before = last;
    for &side in sides {
        let corner = lengths.len();
        for _ in 0..repeats(side) as usize {
            lengths.extend(pattern.iter().map(|length| length * stretch(side)));
        }
        lengths[corner] = half_dash(before) + half_dash(side);
        before = side;
    }
    half_dash(last)
}

/// Distances along a path, in points.
#[derive(Default)]
struct PathMeasure {
    length: f32,
    /// The middles of its curves or, if it has none, the starts of its lines.
    corners: Vec<f32>,
    is_closed: bool,
}

impl PathMeasure {
    fn of(path: &Path) -> Self {
        let mut measured = Self::default();
        let mut bends = Vec::new();
        let mut at = Point::zero();
        let mut segments = path.segments();
        segments.set_auto_close(true);
        for segment in segments {
            match segment {
                PathSegment::MoveTo(to) => at = to,
                PathSegment::LineTo(to) | PathSegment::QuadTo(_, to) => {
                    measured.corners.push(measured.length);
                    measured.length += at.distance(to);
                    at = to;
                }
                PathSegment::CubicTo(a, b, to) => {
                    let length = curve_length([at, a, b, to]);
                    bends.push(measured.length + length / 2.0);
                    measured.length += length;
                    at = to;
                }
                PathSegment::Close => measured.is_closed = true,
            }
        }
        if !bends.is_empty() {
            measured.corners = bends;
        }
        measured
    }

    /// The distance from each corner of a closed path to the next.
    fn sides(&self) -> Vec<f32> {
        let first = self.corners.first().copied().unwrap_or_default();
        let mut sides = Vec::from_iter(self.corners.windows(2).map(|pair| pair[1] - pair[0]));
        sides.push(self.length + first - self.corners.last().unwrap_or(&first));
        sides
    }
}

fn curve_length(points: [Point; 4]) -> f32 {
    let mut length = 0.0;
    let mut at = points[0];
    for step in 1..=CURVE_STEPS {
        let t = f32::from(step) / f32::from(CURVE_STEPS);
        let u = 1.0 - t;
        let weights = [u * u * u, 3.0 * u * u * t, 3.0 * u * t * t, t * t * t];
        let mut next = Point::zero();
        for (point, weight) in points.iter().zip(weights) {
            next += Point::from_xy(point.x * weight, point.y * weight);
        }
        length += at.distance(next);
        at = next;
    }
    length
}
