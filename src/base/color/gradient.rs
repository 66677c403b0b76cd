//! Gradients, in one plain form that PDF, PNG and SVG all draw alike.

use std::sync::Arc;

use super::{Color, Paint};
use crate::base::geom::{Length, Point, Transform};

/// How many straight steps stand for a change of both colour and opacity.
const STEPS: usize = 8;

/// A ramp of colours, put in place. Past either end it goes on in that end's colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Gradient {
    pub ramp: Ramp,
    /// From the ramp's space to that of the item that is painted. It can be inverted.
    pub transform: Transform,
}

/// The colours of a gradient, in a space of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Ramp {
    pub course: Course,
    /// In order, from exactly 0 to exactly 1, with no sudden change at either end. Colour and
    /// opacity are each mixed by themselves between two stops.
    pub stops: Vec<Stop>,
}

/// Where a ramp's offsets lie in its space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Course {
    /// From x = 0 to x = 1.
    Linear,
    /// From the origin out to a circle of radius 1 about (`centre`, 0), which holds the origin.
    Radial { centre: f32 },
}

/// A colour, and how far along its gradient it lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    pub offset: f32,
    pub color: Color,
}

/// One end of a radial gradient.
#[derive(Clone, Copy)]
pub struct Circle {
    pub centre: Point,
    pub radius: Length,
}

/// How far a radial gradient's focus may lie from its centre, as a share of its radius. Viewers
/// disagree about one that is on or beyond the edge.
const FARTHEST_FOCUS: f32 = 0.99;

/// How colours are mixed between two stops of unlike opacity.
#[derive(Clone, Copy)]
enum Mixing {
    /// Each colour counts by its opacity.
    Css,
    /// Colour and opacity are mixed separately, as in a [`Ramp`].
    Svg,
}

impl Paint {
    /// A CSS gradient with offset 0 at `from` and 1 at `to`, all under `transform`. The stops are
    /// in order, and may lie outside that range. One with no length is its last colour.
    pub fn linear(from: Point, to: Point, stops: &[Stop], transform: Transform) -> Self {
        Mixing::Css.linear(from, to, stops, transform)
    }

    /// As [`Self::linear`], from one circle to another. The smaller is moved inside the larger if
    /// it is not there.
    pub fn radial(from: Circle, to: Circle, stops: &[Stop], transform: Transform) -> Self {
        Mixing::Css.radial(from, to, stops, transform)
    }

    /// As [`Self::linear`], with colours mixed as SVG mixes them.
    pub fn svg_linear(from: Point, to: Point, stops: &[Stop], transform: Transform) -> Self {
        Mixing::Svg.linear(from, to, stops, transform)
    }

    /// SVG's gradient from one circle to another. `None` unless the first is inside the second.
    pub fn svg_radial(
        from: Circle,
        to: Circle,
        stops: &[Stop],
        transform: Transform,
    ) -> Option<Self> {
        let apart = (to.centre.x - from.centre.x)
            .pt()
            .hypot((to.centre.y - from.centre.y).pt());
        let is_inside = apart < (to.radius - from.radius).pt() * FARTHEST_FOCUS;
        is_inside.then(|| Mixing::Svg.radial(from, to, stops, transform))
    }
}

impl Mixing {
    fn linear(self, from: Point, to: Point, stops: &[Stop], transform: Transform) -> Paint {
        let dx = (to.x - from.x).pt();
        let dy = (to.y - from.y).pt();
        let place = Transform::from_row(dx, dy, -dy, dx, from.x.pt(), from.y.pt());
        self.gradient(Course::Linear, stops, transform.pre_concat(place))
    }

    fn radial(self, from: Circle, to: Circle, stops: &[Stop], transform: Transform) -> Paint {
        let mut stops = stops.to_vec();
        // Offsets are counted afresh from the focus, where the circles have shrunk to a point.
        let growth = to.radius - from.radius;
        let radius = from.radius.max(to.radius);
        for stop in &mut stops {
            stop.offset = (from.radius + growth * stop.offset) / radius;
        }
        if growth.pt().abs() < 1e-6 {
            return last_color(&stops).into();
        }
        let mut outer = to.centre;
        if growth < Length::ZERO {
            stops.reverse();
            outer = from.centre;
        }

        let dx = (to.centre.x - from.centre.x) / growth;
        let dy = (to.centre.y - from.centre.y) / growth;
        let centre = dx.hypot(dy).min(FARTHEST_FOCUS);
        let angle = if centre > 0.0 { dy.atan2(dx) } else { 0.0 };
        let place = Transform::from_translate(outer.x.pt(), outer.y.pt())
            .pre_rotate(angle.to_degrees())
            .pre_scale(radius.pt(), radius.pt())
            .pre_translate(-centre, 0.0);
        self.gradient(
            Course::Radial { centre },
            &stops,
            transform.pre_concat(place),
        )
    }

    fn gradient(self, course: Course, stops: &[Stop], transform: Transform) -> Paint {
        let last = last_color(stops);
        let area = transform.sx * transform.sy - transform.kx * transform.ky;
        let is_flat = !area.is_finite() || area.abs() < 1e-8;
        if is_flat || stops.iter().all(|stop| stop.color == last) {
            return last.into();
        }
        let mut stops = match self {
            Self::Css => without_fringes(stops),
            Self::Svg => stops.to_vec(),
        };
        let start = match course {
            Course::Linear => pad_start(&mut stops),
            Course::Radial { .. } => cut_start(&mut stops),
        };
        let length = pad_end(&mut stops) - start;
        for stop in &mut stops {
            stop.offset = (stop.offset - start) / length;
        }
        let stretched = transform.pre_translate(start, 0.0);
        Paint::Gradient(Arc::new(Gradient {
            ramp: Ramp { course, stops },
            transform: stretched.pre_scale(length, length),
        }))
    }
}

fn last_color(stops: &[Stop]) -> Color {
    stops.last().map_or(Color::CLEAR, |stop| stop.color)
}

/// CSS weighs each colour by its opacity as it mixes, so that white fades to `transparent`
/// without passing through grey. The writers do not, so they get stops that come to the same.
fn without_fringes(stops: &[Stop]) -> Vec<Stop> {
    let mut mixed = Vec::new();
    for pair in stops.windows(2) {
        let [mut from, mut to] = [pair[0], pair[1]];
        if from.color.alpha == 0 {
            from.color.rgb = to.color.rgb;
        } else if to.color.alpha == 0 {
            to.color.rgb = from.color.rgb;
        }
        mixed.push(from);
        if from.color.alpha != to.color.alpha && from.color.rgb != to.color.rgb {
            mixed.extend((1..STEPS).map(|step| weighed(from, to, step as f32 / STEPS as f32)));
        }
        mixed.push(to);
    }
    mixed.dedup();
    mixed
}

/// The stop `share` of the way from one to the next, with each colour counting by its opacity.
fn weighed(from: Stop, to: Stop, share: f32) -> Stop {
    let weight = f32::from(to.color.alpha) * share;
    let alpha = f32::from(from.color.alpha) * (1.0 - share) + weight;
    Stop {
        offset: from.offset + (to.offset - from.offset) * share,
        color: Color {
            alpha: alpha.round() as u8,
            ..from.color.mix(to.color, weight / alpha)
        },
    }
}

/// How far a ramp goes on past a sudden change at its end, to hold the colour beyond.
const MARGIN: f32 = 0.01;

/// Makes the stops begin at 0 or before it, and gives that offset.
fn pad_start(stops: &mut Vec<Stop>) -> f32 {
    let first = stops[0];
    let is_sudden = stops.get(1).is_some_and(|next| next.offset == first.offset);
    let margin = if is_sudden { MARGIN } else { 0.0 };
    let offset = (first.offset - margin).min(0.0);
    if offset < first.offset {
        stops.insert(0, Stop { offset, ..first });
    }
    offset
}

/// Makes the stops begin at 0, since no circle is smaller than a point, and gives that offset.
fn cut_start(stops: &mut Vec<Stop>) -> f32 {
    let color = color_along(stops, 0.0);
    stops.retain(|stop| stop.offset > 0.0);
    stops.insert(0, Stop { offset: 0.0, color });
    0.0
}

/// Makes the stops end at 1 or after it, and gives that offset.
fn pad_end(stops: &mut Vec<Stop>) -> f32 {
    let last = stops[stops.len() - 1];
    let is_sudden = matches!(stops[..], [.., before, _] if before.offset == last.offset);
    let margin = if is_sudden { MARGIN } else { 0.0 };
    let offset = (last.offset + margin).max(1.0);
    if offset > last.offset {
        stops.push(Stop { offset, ..last });
    }
    offset
}

fn color_along(stops: &[Stop], offset: f32) -> Color {
    let next = stops.partition_point(|stop| stop.offset <= offset);
    let from = stops[next.saturating_sub(1)];
    let Some(to) = stops.get(next).filter(|_| next > 0) else {
        return from.color;
    };
    let share = (offset - from.offset) / (to.offset - from.offset);
    let alpha = f32::from(from.color.alpha) * (1.0 - share) + f32::from(to.color.alpha) * share;
    Color {
        alpha: alpha.round() as u8,
        ..from.color.mix(to.color, share)
    }
}

impl Gradient {
    /// The colour at a point of the item that is painted.
    pub(super) fn color_at(&self, at: Point) -> Color {
        let at = at.transformed(self.transform.invert().unwrap_or_default());
        let x = at.x.pt();
        let y = at.y.pt();
        let offset = match self.ramp.course {
            Course::Linear => x,
            Course::Radial { centre } => {
                let spread = 1.0 - centre * centre;
                ((x * x + spread * y * y).sqrt() - centre * x) / spread
            }
        };
        color_along(&self.ramp.stops, offset)
    }
}

impl Ramp {
    /// Whether nothing shows through any part of it.
    pub fn is_opaque(&self) -> bool {
        self.stops.iter().all(|stop| stop.color.alpha == 255)
    }
}
