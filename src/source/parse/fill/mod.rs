//! A colour or a gradient as a deck gives it, and the paint that it makes in a box.

mod css;

use std::f32::consts::SQRT_2;
use std::sync::Arc;

use super::Parse;
use crate::base::color::{Circle, Color, Paint, Stop};
use crate::base::diag::Result;
use crate::base::geom::{Extent, Length, Point, Rect, Size, Transform, point, pt, size, translate};
use crate::source::{Type, Value, text_of};

/// What a `fill`, a `stroke` or a `background` says.
#[derive(Clone)]
pub enum Fill {
    Solid(Color),
    /// A gradient, and the factor by which its fixed lengths are scaled.
    Gradient(Arc<CssGradient>, f32),
}

/// A CSS gradient, which has no place until it is given a box.
pub struct CssGradient {
    geometry: Geometry,
    stops: Vec<(Color, Option<Extent>)>,
}

enum Geometry {
    /// Degrees clockwise from the top.
    Angle(f32),
    /// Towards a corner: -1 or 1 across, and -1 or 1 down.
    Corner([f32; 2]),
    Radial {
        is_circle: bool,
        radial_size: RadialSize,
        centre: [Extent; 2],
    },
}

/// Where a radial gradient ends.
#[derive(Clone, Copy)]
enum RadialSize {
    Side(MinOrMax),
    Corner(MinOrMax),
    Radii([Extent; 2]),
}

/// Takes the nearer of two distances, or the farther.
type MinOrMax = fn(Length, Length) -> Length;

impl From<Color> for Fill {
    fn from(color: Color) -> Self {
        Self::Solid(color)
    }
}

impl Parse for Fill {
    const SCHEMA: Type = Color::SCHEMA;

    fn parse(value: &Value) -> Result<Self> {
        let text = text_of(value);
        if is_gradient(&text) {
            return Ok(Self::Gradient(Arc::new(css::parse(&text)?), 1.0));
        }
        Color::parse(value).map(Self::Solid)
    }
}

/// Whether the text is meant as a gradient, rightly written or not.
pub fn is_gradient(text: &str) -> bool {
    let mut words = text.as_bytes().windows("gradient".len());
    words.any(|word| word.eq_ignore_ascii_case(b"gradient"))
}

impl Fill {
    /// The same on a card that is `factor` times as large.
    pub fn scaled(self, factor: f32) -> Self {
        match self {
            Self::Solid(_) => self,
            Self::Gradient(gradient, scale) => Self::Gradient(gradient, scale * factor),
        }
    }

    /// The paint for a box. A gradient goes on past the box's edges.
    pub fn across(&self, area: Rect) -> Paint {
        match self {
            Self::Solid(color) => Paint::Solid(*color),
            Self::Gradient(gradient, scale) => {
                let place = translate(area.x, area.y).pre_scale(*scale, *scale);
                gradient.paint(area.size().scaled(1.0 / scale), place)
            }
        }
    }
}

impl CssGradient {
    fn paint(&self, room: Size, place: Transform) -> Paint {
        match self.geometry {
            Geometry::Angle(degrees) => self.linear(degrees.to_radians(), room, place),
            Geometry::Corner([across, down]) => {
                // Halfway along, it passes through the other two corners.
                let angle = (room.h.pt() * across).atan2(-room.w.pt() * down);
                self.linear(angle, room, place)
            }
            Geometry::Radial {
                is_circle,
                radial_size,
                centre: [x, y],
            } => {
                let centre = point(x.of(room.w), y.of(room.h));
                let radii = radial_size.radii(is_circle, centre, room);
                self.radial(radii, place.pre_concat(translate(centre.x, centre.y)))
            }
        }
    }

    /// The gradient's line goes through the middle, and is just long enough to reach the corners.
    fn linear(&self, angle: f32, room: Size, place: Transform) -> Paint {
        let snap_to_zero = |value: f32| if value.abs() < 1e-6 { 0.0 } else { value };
        let sin = snap_to_zero(angle.sin());
        let cos = snap_to_zero(angle.cos());
        let length = room.w * sin.abs() + room.h * cos.abs();
        let middle = room.rect().centre();
        let along = |share: f32| {
            let distance = length * share;
            point(middle.x + distance * sin, middle.y - distance * cos)
        };
        Paint::linear(along(-0.5), along(0.5), &self.stops(length), place)
    }

    fn radial(&self, radii: Size, place: Transform) -> Paint {
        let circle = |radius| Circle {
            centre: Point::default(),
            radius,
        };
        let squashed = place.pre_scale(1.0, radii.h / radii.w);
        let stops = self.stops(radii.w);
        Paint::radial(circle(Length::ZERO), circle(radii.w), &stops, squashed)
    }

    /// No stop comes before an earlier one, and those with no position are spread evenly.
    fn stops(&self, length: Length) -> Vec<Stop> {
        let mut stops: Vec<Stop> = Vec::with_capacity(self.stops.len());
        for (index, (_, position)) in self.stops.iter().enumerate() {
            let offset = match position {
                Some(position) => position.share + position.fixed / length.max(pt(0.01)),
                None if index == 0 => 0.0,
                None if index == self.stops.len() - 1 => 1.0,
                None => continue,
            };
            let start = stops.last().map_or(offset, |stop| stop.offset);
            let end = offset.max(start);
            let waiting = &self.stops[stops.len()..=index];
            for (before_end, &(color, _)) in (0..waiting.len()).rev().zip(waiting) {
                let offset = end - (end - start) * before_end as f32 / waiting.len() as f32;
                stops.push(Stop { offset, color });
            }
        }
        stops
    }
}

impl RadialSize {
    fn radii(self, is_circle: bool, centre: Point, room: Size) -> Size {
        let sides = |pick: MinOrMax| {
            let to_side =
                |at: Length, whole: Length| pick(pt(at.pt().abs()), pt((whole - at).pt().abs()));
            size(to_side(centre.x, room.w), to_side(centre.y, room.h))
        };
        let round = |radius| size(radius, radius);
        match self {
            Self::Side(pick) if is_circle => round(pick(sides(pick).w, sides(pick).h)),
            Self::Side(pick) => sides(pick),
            Self::Corner(pick) if is_circle => {
                round(pt(sides(pick).w.pt().hypot(sides(pick).h.pt())))
            }
            Self::Corner(pick) => sides(pick).scaled(SQRT_2),
            Self::Radii([radius, _]) if is_circle => round(radius.of(room.short_side())),
            Self::Radii([across, down]) => size(across.of(room.w), down.of(room.h)),
        }
    }
}
