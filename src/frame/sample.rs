//! Finds the colours at several points in one pass over a frame, outlines included.

use resvg::tiny_skia;

use super::winding::encloses;
use super::{Group, Item, Path, Shape, Stroke, path_bounds};
use crate::base::color::{Color, Paint};
use crate::base::geom::{Length, Point, pt, rect};

/// A point that is not clipped away, in the coordinates of the items that are being looked at.
#[derive(Clone, Copy)]
struct Sample {
    index: usize,
    at: Point,
}

/// The colour at each point, on white paper. Text is ignored.
pub fn colors_at(items: &[Item], points: &[Point]) -> Vec<Color> {
    let mut colors = vec![Color::WHITE; points.len()];
    let numbered = points.iter().enumerate();
    let samples = Vec::from_iter(numbered.map(|(index, &at)| Sample { index, at }));
    paint(items, &samples, &mut colors);
    colors
}

fn paint(items: &[Item], samples: &[Sample], colors: &mut [Color]) {
    if samples.is_empty() {
        return;
    }
    for item in items {
        match item {
            Item::Group(group) => paint_group(group, samples, colors),
            Item::Shared(frame) if frame.is_picture => {
                let mut inside = samples.to_vec();
                inside.retain(|sample| frame.size.rect().holds(sample.at));
                paint(&frame.items, &inside, colors);
            }
            Item::Shared(frame) => paint(&frame.items, samples, colors),
            Item::Tagged(_, items) => paint(items, samples, colors),
            Item::Shape(shape) => paint_shape(shape, samples, colors),
            Item::Image(image) => {
                let square = rect(Length::ZERO, Length::ZERO, pt(1.0), pt(1.0));
                for &Sample { index, at } in samples {
                    if square.holds(at)
                        && let Some(color) = image.color_near(at.x.pt(), at.y.pt())
                    {
                        lay(color, &mut colors[index]);
                    }
                }
            }
            Item::Text(_) | Item::Link(..) => {}
        }
    }
}

fn paint_group(group: &Group, samples: &[Sample], colors: &mut [Color]) {
    let inside = within(group, samples);
    if group.opacity == 1.0 {
        return paint(&group.items, &inside, colors);
    }
    let mut solid = colors.to_vec();
    paint(&group.items, &inside, &mut solid);
    for (color, solid) in colors.iter_mut().zip(solid) {
        *color = color.mix(solid, group.opacity);
    }
}

/// The samples that the group does not clip away, in its own coordinates.
fn within(group: &Group, samples: &[Sample]) -> Vec<Sample> {
    let Some(inverse) = group.transform.invert() else {
        return Vec::new();
    };
    let mut inside = samples.to_vec();
    if !inverse.is_identity() {
        for sample in &mut inside {
            sample.at = sample.at.transformed(inverse);
        }
    }
    match &group.clip {
        Some(clip) => enclosed(&clip.path, clip.even_odd, &inside).collect(),
        None => inside,
    }
}

/// The samples that filling the path would cover. Most grounds and clips are boxes, which are quick.
fn enclosed(path: &Path, even_odd: bool, samples: &[Sample]) -> impl Iterator<Item = Sample> {
    let bounds = path_bounds(path);
    let is_box = is_box(path);
    let is_covered = move |at| bounds.holds(at) && (is_box || encloses(path, even_odd, at));
    let samples = samples.iter().copied();
    samples.filter(move |sample| is_covered(sample.at))
}

/// Whether the path is one closed, upright rectangle.
fn is_box(path: &Path) -> bool {
    let [a, b, c, d] = path.points() else {
        return false;
    };
    let starts_across = a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x;
    let starts_down = a.x == b.x && b.y == c.y && c.x == d.x && d.y == a.y;
    // A move, three lines and a close.
    path.len() == 5 && (starts_across || starts_down)
}

fn paint_shape(shape: &Shape, samples: &[Sample], colors: &mut [Color]) {
    let mut fill = |path: &Path, even_odd: bool, paint: &Paint| {
        for Sample { index, at } in enclosed(path, even_odd, samples) {
            lay(paint.color_at(at), &mut colors[index]);
        }
    };
    if let Some(paint) = &shape.fill {
        fill(&shape.path, shape.even_odd, paint);
    }
    if let Some(stroke) = &shape.stroke
        && let Some(band) = band_near(&shape.path, stroke, samples)
    {
        fill(&band, false, &stroke.paint);
    }
}

fn lay(color: Color, below: &mut Color) {
    *below = match color.alpha {
        u8::MAX => color,
        _ => color.over(*below),
    };
}

/// The area that the stroke would cover with no dashes, unless it is far from every sample.
fn band_near(path: &Path, stroke: &Stroke, samples: &[Sample]) -> Option<Path> {
    let reach = path_bounds(path).outset(stroke.width / 2.0);
    if !samples.iter().any(|sample| reach.holds(sample.at)) {
        return None;
    }
    let pen = tiny_skia::Stroke {
        width: stroke.width.pt(),
        ..Default::default()
    };
    path.stroke(&pen, 1.0)
}
