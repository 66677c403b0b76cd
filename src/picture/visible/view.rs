//! One place where an image is drawn, and what the clips round it leave visible.

use resvg::tiny_skia::Rect;

use crate::base::geom::Transform;
use crate::frame::{Clip, Fingerprint, is_upright_box};

/// One placement of an image. It starts in the unit square, and is transformed and clipped by each
/// enclosing group in turn.
#[derive(Clone)]
pub struct ImageView {
    /// From the image's unit square to the coordinates that have been reached.
    pub(super) place: Transform,
    /// `None` if nothing of the image shows.
    pub(super) region: Option<VisibleRegion>,
}

/// The part of an image's unit square that is inside a box and inside every one of some outlines.
#[derive(Clone)]
pub struct VisibleRegion {
    pub bounds: Rect,
    pub outlines: Vec<Clip>,
}

impl ImageView {
    /// All of the image, in its own unit square.
    pub fn whole() -> Self {
        let region = Rect::from_ltrb(0.0, 0.0, 1.0, 1.0).map(|bounds| VisibleRegion {
            bounds,
            outlines: Vec::new(),
        });
        Self {
            place: Transform::identity(),
            region,
        }
    }

    /// Moves to outer coordinates.
    pub fn transform(&mut self, to_outer: Transform) {
        self.place = self.place.post_concat(to_outer);
    }

    /// Applies an enclosing group: first its clip, and then its transform.
    pub fn leave_group(&mut self, clip: Option<&Clip>, opacity: f32, transform: Transform) {
        if let Some(clip) = clip {
            self.clip(clip);
        }
        if opacity == 0.0 {
            self.region = None;
        }
        self.transform(transform);
    }

    /// Hides what is outside the clip.
    pub fn clip(&mut self, clip: &Clip) {
        self.region = self.region.take().and_then(|mut region| {
            let path = clip.path.clone().transform(self.place.invert()?)?;
            region.bounds = region.bounds.intersect(&path.bounds())?;
            if !is_upright_box(&path) {
                region.outlines.push(Clip { path, ..*clip });
            }
            Some(region)
        });
    }
}

impl VisibleRegion {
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
