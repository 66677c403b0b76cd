//! Finds the colours at several points in one pass over a frame, outlines included.

use resvg::tiny_skia;

use super::probe::point_within;
use super::winding::encloses;
use super::{Item, Path, Shape, Stroke};
use crate::color::{Color, Paint};
use crate::geom::{Length, Point, pt, rect};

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
            Item::Group(group) => {
                let within = |&Sample { index, at }| {
                    let at = point_within(group, at)?;
                    Some(Sample { index, at })
                };
                let inside = Vec::from_iter(samples.iter().filter_map(within));
                paint(&group.items, &inside, colors);
            }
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
                        colors[index] = color.over(colors[index]);
                    }
                }
            }
            Item::Text(_) | Item::Link(..) => {}
        }
    }
}

fn paint_shape(shape: &Shape, samples: &[Sample], colors: &mut [Color]) {
    let mut fill = |path: &Path, even_odd: bool, paint: &Paint| {
        for &Sample { index, at } in samples {
            if encloses(path, even_odd, at) {
                colors[index] = paint.color_at(at).over(colors[index]);
            }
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

/// The area that the stroke would cover with no dashes, unless it is far from every sample.
fn band_near(path: &Path, stroke: &Stroke, samples: &[Sample]) -> Option<Path> {
    let bounds = path.bounds();
    let [x, y, w, h] = [bounds.x(), bounds.y(), bounds.width(), bounds.height()].map(pt);
    let reach = rect(x, y, w, h).outset(stroke.width / 2.0);
    if !samples.iter().any(|sample| reach.holds(sample.at)) {
        return None;
    }
    let pen = tiny_skia::Stroke {
        width: stroke.width.pt(),
        ..Default::default()
    };
    path.stroke(&pen, 1.0)
}
