//! Whether a point is inside a path, by counting how often the path winds round it.

use resvg::tiny_skia::{Path, PathSegment, Point};

use crate::base::geom;

/// A curve is taken as this many straight steps.
const CURVE_STEPS: usize = 4;

/// Whether filling the path by this rule would cover the point.
pub fn encloses(path: &Path, even_odd: bool, at: geom::Point) -> bool {
    let at = Point::from_xy(at.x.pt(), at.y.pt());
    let bounds = path.bounds();
    let is_within_bounds = (bounds.left()..bounds.right()).contains(&at.x)
        && (bounds.top()..bounds.bottom()).contains(&at.y);
    if !is_within_bounds || is_upright_box(path) {
        return is_within_bounds;
    }
    let turns = winding(path, at);
    if even_odd { turns % 2 != 0 } else { turns != 0 }
}

/// Whether the path is one rectangle that fills its bounds, as most backgrounds and clips are.
pub fn is_upright_box(path: &Path) -> bool {
    let &[a, b, c, d] = path.points() else {
        return false;
    };
    let is_line = |segment| matches!(segment, PathSegment::LineTo(_));
    let starts_across = a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x;
    let starts_down = a.x == b.x && b.y == c.y && c.x == d.x && d.y == a.y;
    (starts_across || starts_down) && path.segments().skip(1).take(3).all(is_line)
}

/// A part of the path that is left open counts as closed, as it is in a fill.
fn winding(path: &Path, at: Point) -> i32 {
    let mut start = Point::zero();
    let mut pen = Point::zero();
    let mut turns = 0;
    for segment in path.segments() {
        let (crossed, end) = match segment {
            PathSegment::MoveTo(to) => {
                let closing = crossing(pen, start, at);
                start = to;
                (closing, to)
            }
            PathSegment::LineTo(to) => (crossing(pen, to, at), to),
            PathSegment::QuadTo(a, to) => (curve_crossings(&[pen, a, to], at), to),
            PathSegment::CubicTo(a, b, to) => (curve_crossings(&[pen, a, b, to], at), to),
            PathSegment::Close => (crossing(pen, start, at), start),
        };
        turns += crossed;
        pen = end;
    }
    turns + crossing(pen, start, at)
}

/// 1 if the line passes to the right of `at` going down, -1 going up, or else 0.
fn crossing(from: Point, to: Point, at: Point) -> i32 {
    let starts_above = from.y <= at.y;
    let ends_above = to.y <= at.y;
    if starts_above == ends_above {
        return 0;
    }
    let x = from.x + (at.y - from.y) / (to.y - from.y) * (to.x - from.x);
    let direction = if starts_above { 1 } else { -1 };
    if x > at.x { direction } else { 0 }
}

fn curve_crossings(controls: &[Point], at: Point) -> i32 {
    let mut from = controls[0];
    if controls.iter().all(|p| (p.y <= at.y) == (from.y <= at.y)) {
        return 0;
    }
    let mut turns = 0;
    for step in 1..=CURVE_STEPS {
        let to = on_curve(controls, step as f32 / CURVE_STEPS as f32);
        turns += crossing(from, to, at);
        from = to;
    }
    turns
}

/// The point `share` of the way along a Bézier curve, by de Casteljau's method.
fn on_curve(controls: &[Point], share: f32) -> Point {
    let mut points = [Point::zero(); 4];
    points[..controls.len()].copy_from_slice(controls);
    for level in (1..controls.len()).rev() {
        for i in 0..level {
            let [from, to] = [points[i], points[i + 1]];
            points[i].x = from.x + (to.x - from.x) * share;
            points[i].y = from.y + (to.y - from.y) * share;
        }
    }
    points[0]
}
