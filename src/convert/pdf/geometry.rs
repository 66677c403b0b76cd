//! How rectangles on a page stand to each other.

use hayro::kurbo::Rect;

/// The rectangle round some others.
pub fn enclosing(rects: impl Iterator<Item = Rect>) -> Rect {
    rects.reduce(|a, b| a.union(b)).unwrap_or_default()
}

/// How much of their widths two rectangles share. It is negative for a gap.
pub fn shared_width(a: Rect, b: Rect) -> f64 {
    a.x1.min(b.x1) - a.x0.max(b.x0)
}

/// The same for their heights.
pub fn shared_height(a: Rect, b: Rect) -> f64 {
    a.y1.min(b.y1) - a.y0.max(b.y0)
}

/// The rectangle, mirrored if the page is read from the right, so that `x0` is where lines start.
pub fn facing(rect: Rect, is_rtl: bool) -> Rect {
    if is_rtl {
        Rect::new(-rect.x1, rect.y0, -rect.x0, rect.y1)
    } else {
        rect
    }
}

/// Joins the rectangles that overlap.
pub fn merged(rects: Vec<Rect>) -> Vec<Rect> {
    let mut merged: Vec<Rect> = Vec::new();
    for mut rect in rects {
        while let Some(index) = merged.iter().position(|other| other.overlaps(rect)) {
            rect = rect.union(merged.remove(index));
        }
        merged.push(rect);
    }
    merged
}
