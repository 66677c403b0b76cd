//! Finds the box that some items draw within.

use super::{Item, Path, Shape, visit_items};
use crate::base::geom::{Length, Rect, Transform, pt, rect, size};

/// A box that holds all that the items draw, and may be larger. `None` if they draw nothing.
pub fn bounds_of(items: &[Item]) -> Option<Rect> {
    let mut all: Option<Rect> = None;
    visit_items(items, Transform::identity(), &mut |item, transform| {
        let own = match item {
            Item::Text(run) => shape_bounds(&run.to_shape()),
            Item::Shape(shape) => shape_bounds(shape),
            Item::Image(_) => size(pt(1.0), pt(1.0)).rect(),
            _ => return,
        };
        let placed = own.transformed(transform);
        all = Some(all.map_or(placed, |all| all.union(placed)));
    });
    all
}

/// The box round a path's points.
pub fn path_bounds(path: &Path) -> Rect {
    let bounds = path.bounds();
    let [x, y, w, h] = [bounds.x(), bounds.y(), bounds.width(), bounds.height()].map(pt);
    rect(x, y, w, h)
}

fn shape_bounds(shape: &Shape) -> Rect {
    let reach = match &shape.stroke {
        Some(stroke) => stroke.width * stroke.miter_limit.max(2.0) / 2.0,
        None => Length::ZERO,
    };
    path_bounds(&shape.path).outset(reach)
}
