//! Finds the colour under a point without drawing the frame.

use std::ops::RangeInclusive;

use super::winding::encloses;
use super::{Group, Item};
use crate::color::Color;
use crate::geom::Point;

/// The colour at `at` on white paper, of everything drawn before the run of
/// text numbered `run`. Outlines are ignored: they are too thin to be a
/// background.
pub fn color_behind(items: &[Item], run: usize, at: Point) -> Color {
    let mut seen = Color::WHITE;
    let mut probe = Probe {
        runs_drawn: 0,
        during: 0..=run,
        found: |color: Color| seen = color.over(seen),
    };
    probe.items(items, Some(at));
    seen
}

/// Whether something opaque is drawn at `at` once `runs` runs of text have been.
pub fn is_covered(items: &[Item], runs: usize, at: Point) -> bool {
    let mut covered = false;
    let mut probe = Probe {
        runs_drawn: 0,
        during: runs..=usize::MAX,
        found: |color: Color| covered |= color.alpha == 255,
    };
    probe.items(items, Some(at));
    covered
}

/// Tells `found` of each colour laid on a point while the count of runs drawn
/// is within `during`.
struct Probe<F> {
    runs_drawn: usize,
    during: RangeInclusive<usize>,
    found: F,
}

impl<F: FnMut(Color)> Probe<F> {
    /// `at` is `None` where the point is clipped away; runs still count there.
    fn items(&mut self, items: &[Item], at: Option<Point>) {
        for item in items {
            match (item, at) {
                (Item::Text(_), _) => self.runs_drawn += 1,
                (Item::Group(group), _) => {
                    let inside = at.and_then(|at| point_within(group, at));
                    self.items(&group.items, inside);
                }
                // The rest hold no text, and to ask a photo's colour is to
                // decode it, so they are asked only when the answer counts.
                (_, Some(at)) if self.during.contains(&self.runs_drawn) => self.sample(item, at),
                _ => {}
            }
        }
    }

    fn sample(&mut self, item: &Item, at: Point) {
        match item {
            Item::Shared(frame) if frame.size.rect().holds(at) => {
                self.items(&frame.items, Some(at));
            }
            Item::Shape(shape) => {
                if let Some(fill) = &shape.fill
                    && encloses(&shape.path, shape.even_odd, at)
                {
                    (self.found)(fill.color_at(at));
                }
            }
            Item::Image(image) => {
                if let Some(color) = image.color_near(at.x.pt(), at.y.pt()) {
                    (self.found)(color);
                }
            }
            _ => {}
        }
    }
}

/// The point in the group's own coordinates, unless the group clips it away.
fn point_within(group: &Group, at: Point) -> Option<Point> {
    let inside = at.transformed(group.transform.invert()?);
    match &group.clip {
        Some(clip) if !encloses(&clip.path, clip.even_odd, inside) => None,
        _ => Some(inside),
    }
}
