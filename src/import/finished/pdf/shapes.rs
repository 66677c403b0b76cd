//! The straight lines and the boxes on a page, any of which may show where it is cut.

use hayro::kurbo::{BezPath, PathEl, PathSeg, Rect, Shape, segments};

use super::ink::InkKind;

/// No side of a card is shorter, in millimetres.
pub const SHORTEST_SIDE: f64 = 10.0;
/// A filled shape that is no thicker is a line.
const THICKEST_LINE: f64 = 1.2;

/// A level or an upright line.
#[derive(Clone, Copy)]
pub struct RuledLine {
    /// Its x if it is upright, and else its y.
    pub at: f64,
    pub from: f64,
    pub to: f64,
}

/// A rectangle, whose corners may be round.
#[derive(Clone, Copy)]
pub struct PageBox {
    pub rect: Rect,
    /// A clip or a white ground is not.
    pub is_seen: bool,
}

/// The lines and boxes of one page.
#[derive(Default)]
pub struct PageShapes {
    /// The upright lines, and then the level ones.
    pub lines: [Vec<RuledLine>; 2],
    pub boxes: Vec<PageBox>,
}

impl PageShapes {
    /// Takes what it can from a path that is filled, or stroked at a width, and says what that is.
    pub fn add(
        &mut self,
        path: &BezPath,
        stroke: Option<f64>,
        clip: Rect,
        is_white: bool,
    ) -> InkKind {
        let mut boxes = Vec::new();
        let mut is_art = false;
        for part in path
            .elements()
            .chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)))
        {
            if part.len() < 2 || !matches!(part[0], PathEl::MoveTo(_)) {
                continue;
            }
            let rect = part.bounding_box();
            if is_box(part) {
                boxes.push(rect);
            } else if stroke.is_some() {
                is_art |= !self.add_sides(part, clip);
            } else if rect.size().min_side() > THICKEST_LINE {
                is_art = true;
            } else if !is_white {
                self.add_line(rect, clip);
            }
        }
        for rect in &boxes {
            self.add_box(rect.intersect(clip), !is_white);
            // A thick border belongs to its card, where a thin one is cut along.
            if let Some(width) = stroke.filter(|width| *width > 0.6) {
                let outer = rect.inflate(width / 2.0, width / 2.0);
                self.add_box(outer.intersect(clip), !is_white);
            }
        }
        let is_ring =
            |a: Rect, b: Rect| (a.size() - b.size()).to_vec2().length() < 4.0 && a.overlaps(b);
        match boxes[..] {
            _ if is_art => InkKind::Art,
            _ if stroke.is_some() => InkKind::Ruled,
            [] => InkKind::Ruled,
            [outer, inner] if is_ring(outer, inner) => InkKind::Ruled,
            _ => InkKind::Panel,
        }
    }

    /// Keeps a box that is large enough for a card.
    pub fn add_box(&mut self, rect: Rect, is_seen: bool) {
        if rect.is_finite() && rect.size().min_side() >= SHORTEST_SIDE {
            self.boxes.push(PageBox { rect, is_seen });
        }
    }

    /// Whether all of its sides are level or upright.
    fn add_sides(&mut self, part: &[PathEl], clip: Rect) -> bool {
        let mut is_ruled = true;
        for side in segments(part.iter().copied()) {
            let rect = PathSeg::bounding_box(&side);
            if rect.size().min_side() < 0.1 {
                self.add_line(rect, clip);
            } else {
                is_ruled = false;
            }
        }
        is_ruled
    }

    /// Keeps the line along the middle of a thin rectangle.
    pub fn add_line(&mut self, rect: Rect, clip: Rect) {
        let (size, centre) = (rect.size(), rect.center());
        let is_line = size.max_side() > (size.min_side() * 2.0).max(0.4);
        if !is_line || !rect.is_finite() || !rect.overlaps(clip.inflate(0.1, 0.1)) {
            return;
        }
        let axis = usize::from(size.width > size.height);
        let [from, to] = ends(rect.intersect(clip.inflate(0.1, 0.1)), 1 - axis);
        let at = [centre.x, centre.y][axis];
        self.lines[axis].push(RuledLine { at, from, to });
    }
}

/// A rectangle's left and right for axis 0, and its top and bottom for axis 1.
pub fn ends(rect: Rect, axis: usize) -> [f64; 2] {
    [[rect.x0, rect.x1], [rect.y0, rect.y1]][axis]
}

/// Whether a path is large enough for a card, and all but fills its bounds.
pub fn is_box(path: &[PathEl]) -> bool {
    if !matches!(path.first(), Some(PathEl::MoveTo(_))) || path.len() > 200 {
        return false;
    }
    let rect = path.bounding_box();
    let closed = path.iter().copied().chain([PathEl::ClosePath]);
    let area = || BezPath::from_iter(closed).area().abs();
    rect.size().min_side() >= SHORTEST_SIDE && area() > rect.area() * 0.9
}

/// The rectangle round some others.
pub fn enclosing(rects: impl IntoIterator<Item = Rect>) -> Option<Rect> {
    rects.into_iter().reduce(|a, b| a.union(b))
}
