//! The paints of an item's shape, in full colour and when ink is being saved.

use crate::base::color::{Color, Paint};
use crate::base::geom::{Length, Rect, mm};
use crate::frame::Stroke;

use super::resolve::CardItem;

/// The widest that an outline is drawn when ink is being saved.
const THIN_LINE: Length = mm(0.35);
/// In large print, a black line of this width is a sign to be seen from afar, and is not thinned.
const FRAME: Length = mm(2.0);

/// How an item's shape is painted.
pub struct ShapePaint {
    pub fill: Option<Paint>,
    pub stroke: Option<Stroke>,
}

impl ShapePaint {
    /// The node's own paints, for its shape in `area`.
    pub fn of(node: &CardItem, area: Rect) -> Self {
        let painted = node.shape.within(area);
        let mut paint = Self {
            fill: node.fill.as_ref().map(|fill| fill.across(painted)),
            stroke: None,
        };
        if let Some((fill, width)) = &node.stroke {
            let width = width.of(area.size().short_side());
            if width > Length::ZERO {
                paint.stroke = Some(Stroke::new(fill.across(painted), width));
            }
        }
        paint
    }

    /// The paints for the ink-saver edition. Fills become white, and a dark one gets an outline,
    /// or stays black if it is as thin as a line. A translucent gradient fades to white instead.
    pub fn saving_ink(self, area: Rect, is_bleeding: bool, large_print: bool) -> Self {
        let mut colors = self.fill.iter().flat_map(Paint::colors);
        let is_strong = !is_bleeding && colors.any(|color| color.luminance() < 0.7);
        if is_strong && area.size().short_side() < mm(1.5) {
            return Self {
                fill: Some(Color::BLACK.into()),
                stroke: None,
            };
        }
        let scrim = self.fill.as_ref().filter(|paint| is_scrim(paint));
        let width = match &self.stroke {
            Some(own) if large_print && is_frame(own) => Some(own.width),
            Some(own) => Some(own.width.min(THIN_LINE)),
            None if is_strong && scrim.is_none() => Some(THIN_LINE),
            None => None,
        };
        let fill = match scrim {
            Some(scrim) => Some(scrim.map_colors(whitened)),
            None => self.fill.as_ref().and(Some(Color::WHITE.into())),
        };
        Self {
            fill,
            stroke: width.map(|width| Stroke::new(Color::BLACK, width)),
        }
    }
}

fn is_scrim(paint: &Paint) -> bool {
    paint.as_solid().is_none() && paint.colors().any(|color| color.alpha < 255)
}

fn is_frame(stroke: &Stroke) -> bool {
    FRAME.fits(stroke.width) && stroke.paint.colors().all(|color| color.luminance() < 0.03)
}

fn whitened(color: Color) -> Color {
    Color {
        alpha: color.alpha,
        ..Color::WHITE
    }
}
