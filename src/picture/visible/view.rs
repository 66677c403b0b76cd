//! One place where an image is drawn, and what the clips round it leave visible.

use resvg::tiny_skia::{PathBuilder, PathSegment, Rect};

use crate::base::geom::Transform;
use crate::frame::{Clip, Fingerprint, Path};

/// An image in one place. It starts at the image, and is carried out through each enclosing group.
#[derive(Clone)]
pub struct View {
    /// From the image's unit square to the coordinates that have been reached.
    pub(super) place: Transform,
    /// `None` if nothing of the image shows.
    pub(super) window: Option<Window>,
}

/// The part of an image's unit square that is inside a box and inside every one of some outlines.
#[derive(Clone)]
pub struct Window {
    pub bounds: Rect,
    pub outlines: Vec<Clip>,
}

impl View {
    /// All of the image, in its own unit square.
    pub fn whole() -> Self {
        let window = Rect::from_ltrb(0.0, 0.0, 1.0, 1.0).map(|bounds| Window {
            bounds,
            outlines: Vec::new(),
        });
        Self {
            place: Transform::identity(),
            window,
        }
    }

    /// Moves to outer coordinates.
    pub fn transform(&mut self, to_outer: Transform) {
        self.place = self.place.post_concat(to_outer);
    }

    /// Moves to the coordinates round a group, whose clip lies inside its transform.
    pub fn leave_group(&mut self, clip: Option<&Clip>, opacity: f32, transform: Transform) {
        if let Some(clip) = clip {
            self.clip(clip);
        }
        if opacity == 0.0 {
            self.window = None;
        }
        self.transform(transform);
    }

    /// Hides what is outside the clip.
    pub fn clip(&mut self, clip: &Clip) {
        self.window = self.window.take().and_then(|mut window| {
            let path = clip.path.clone().transform(self.place.invert()?)?;
            window.bounds = window.bounds.intersect(&path.bounds())?;
            if !is_upright_box(&path) {
                window.outlines.push(Clip { path, ..*clip });
            }
            Some(window)
        });
    }

    /// Hides what is outside the box.
    pub fn clip_to_box(&mut self, bounds: Rect) {
        self.clip(&Clip {
            path: PathBuilder::from_rect(bounds),
            even_odd: false,
        });
    }

    pub(super) fn clip_to_window(&mut self, window: &Window) {
        self.clip_to_box(window.bounds);
        for outline in &window.outlines {
            self.clip(outline);
        }
    }
}

impl Window {
    /// Equal for the copies of one card.
    pub fn fingerprint(&self) -> Fingerprint {
        let Self { bounds, outlines } = self;
        let edges = [bounds.left(), bounds.top(), bounds.right(), bounds.bottom()];
        let mut bytes = Vec::from_iter(edges.into_iter().flat_map(f32::to_le_bytes));
        for outline in outlines {
            bytes.push(outline.even_odd.into());
            bytes.extend(outline.path.verbs().iter().map(|&verb| verb as u8));
            for point in outline.path.points() {
                bytes.extend(point.x.to_le_bytes());
                bytes.extend(point.y.to_le_bytes());
            }
        }
        Fingerprint::of_bytes(&bytes)
    }
}

/// Whether the path fills its own bounds exactly.
fn is_upright_box(path: &Path) -> bool {
    let &[a, b, c, d] = path.points() else {
        return false;
    };
    let is_line = |segment| matches!(segment, PathSegment::LineTo(_));
    let starts_across = a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x;
    let starts_down = a.x == b.x && b.y == c.y && c.x == d.x && d.y == a.y;
    path.segments().skip(1).take(3).all(is_line) && (starts_across || starts_down)
}
