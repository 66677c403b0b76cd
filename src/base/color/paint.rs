//! What a fill, a line or a letter is drawn in.

use std::sync::Arc;

use super::{Color, Gradient};
use crate::base::geom::Point;

/// What an area is covered with.
///
/// Only this file, the fingerprint and the PDF, PNG and SVG writers match on
/// it. All other code goes through the methods, and so suits any variant.
#[derive(Clone, Debug, PartialEq)]
pub enum Paint {
    Solid(Color),
    Gradient(Arc<Gradient>),
}

impl From<Color> for Paint {
    fn from(color: Color) -> Self {
        Self::Solid(color)
    }
}

impl Paint {
    /// Every colour that the paint is made from.
    pub fn colors(&self) -> impl Iterator<Item = Color> {
        let stops = match self {
            Self::Solid(_) => &[][..],
            Self::Gradient(gradient) => &gradient.ramp.stops,
        };
        let graded = stops.iter().map(|stop| stop.color);
        self.as_solid().into_iter().chain(graded)
    }

    /// The same paint with each of its colours changed.
    pub fn map_colors(&self, change: impl Fn(Color) -> Color) -> Self {
        match self {
            Self::Solid(color) => Self::Solid(change(*color)),
            Self::Gradient(gradient) => {
                let mut changed = Gradient::clone(gradient);
                for stop in &mut changed.ramp.stops {
                    stop.color = change(stop.color);
                }
                Self::Gradient(Arc::new(changed))
            }
        }
    }

    /// The colour at a point, in the coordinates of the item that is painted.
    pub fn color_at(&self, at: Point) -> Color {
        match self {
            Self::Solid(color) => *color,
            Self::Gradient(gradient) => gradient.color_at(at),
        }
    }

    /// The colour, if it is the same everywhere.
    pub fn as_solid(&self) -> Option<Color> {
        match self {
            Self::Solid(color) => Some(*color),
            Self::Gradient(_) => None,
        }
    }

    /// The opacity that the paint as a whole is laid on with; 255 is opaque. A gradient's stops
    /// have opacities of their own.
    pub fn alpha(&self) -> u8 {
        self.as_solid().map_or(255, |color| color.alpha)
    }
}
