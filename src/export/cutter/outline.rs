//! The line that a blade follows round a card: straight edges and arcs of circles.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_3};

use resvg::tiny_skia::PathBuilder;

use crate::base::geom::{Contour, Length, Point, Rect, hexagon_sides, point, pt, rotation};
use crate::frame::Path;
use crate::layout::card::Face;

/// A closed line that runs anticlockwise, as the page is seen.
pub struct CutOutline {
    /// Each starts where the one before it ends.
    pub(super) edges: Vec<CutEdge>,
}

/// A straight line, or an arc of at most a quarter circle that bows outwards.
pub(super) struct CutEdge {
    pub from: Point,
    pub to: Point,
    /// The angle that it turns through, in radians. It is zero for a straight line.
    sweep: f32,
}

impl CutOutline {
    /// The line round a card in `area`. Without a `radius`, a rectangle has a playing card's
    /// corners, and a hexagon has sharp ones.
    pub fn of_card(contour: Contour, area: Rect, radius: Option<Length>) -> Self {
        match contour {
            Contour::Rect => {
                Self::rounded(area, radius.unwrap_or(Face::corner_radius(area.size())))
            }
            Contour::Circle => Self::rounded(area, Length::INFINITE),
            Contour::Hex => Self::hexagon(area, radius.unwrap_or_default()),
        }
    }

    fn hexagon(area: Rect, radius: Length) -> Self {
        // The sides never quite vanish, or nothing would tell which way they face.
        let radius = radius.min(area.size().short_side() * 0.499);
        let sides = hexagon_sides(Contour::Hex.inset(area, radius), radius);
        let mut corners = Vec::new();
        for [from, to] in sides.into_iter().rev() {
            corners.extend([(to, 0.0), (from, FRAC_PI_3)]);
        }
        Self::through(&corners)
    }

    /// A rectangle whose corners are rounded by `radius`, or by as much as fits.
    fn rounded(area: Rect, radius: Length) -> Self {
        let inner = area.outset(-radius.min(area.size().short_side() / 2.0));
        Self::through(&[
            (point(area.x, inner.y), 0.0),
            (point(area.x, inner.bottom()), FRAC_PI_2),
            (point(inner.x, area.bottom()), 0.0),
            (point(inner.right(), area.bottom()), FRAC_PI_2),
            (point(area.right(), inner.bottom()), 0.0),
            (point(area.right(), inner.y), FRAC_PI_2),
            (point(inner.right(), area.y), 0.0),
            (point(inner.x, area.y), FRAC_PI_2),
        ])
    }

    /// Through each corner, with the sweep of the edge that leaves it. An edge of no length is
    /// left out, since a blade would stop and swivel there.
    fn through(corners: &[(Point, f32)]) -> Self {
        let mut edges = Vec::with_capacity(corners.len());
        for (index, &(from, sweep)) in corners.iter().enumerate() {
            let (to, _) = corners[(index + 1) % corners.len()];
            let edge = CutEdge { from, to, sweep };
            if !edge.chord().fits(Length::ZERO) {
                edges.push(edge);
            }
        }
        Self { edges }
    }

    /// Where the line starts and ends.
    pub(super) fn start(&self) -> Point {
        self.edges[0].from
    }

    /// The same line, to fill or to clip with.
    pub(super) fn to_path(&self) -> Path {
        let mut builder = PathBuilder::new();
        builder.move_to(self.start().x.pt(), self.start().y.pt());
        for edge in &self.edges {
            let [x, y] = [edge.to.x, edge.to.y].map(Length::pt);
            match edge.controls() {
                Some([a, b]) => builder.cubic_to(a.x.pt(), a.y.pt(), b.x.pt(), b.y.pt(), x, y),
                None => builder.line_to(x, y),
            }
        }
        builder.close();
        builder.finish().expect("a card has an area")
    }
}

impl CutEdge {
    /// How far it bows out, as a share of half its chord.
    pub fn bulge(&self) -> f32 {
        (self.sweep / 4.0).tan()
    }

    /// The control points of the Bézier curve that stands in for an arc.
    pub fn controls(&self) -> Option<[Point; 2]> {
        if self.sweep == 0.0 {
            return None;
        }
        let half = self.sweep / 2.0;
        let share_of_chord = 2.0 / 3.0 * self.bulge() / half.sin();
        let control = |end: Point, other: Point, turn: f32| {
            let x = end.x + (other.x - end.x) * share_of_chord;
            let y = end.y + (other.y - end.y) * share_of_chord;
            point(x, y).transformed(rotation(turn.to_degrees(), end))
        };
        Some([
            control(self.from, self.to, half),
            control(self.to, self.from, -half),
        ])
    }

    fn chord(&self) -> Length {
        let across = self.to.x - self.from.x;
        let down = self.to.y - self.from.y;
        pt(across.pt().hypot(down.pt()))
    }
}
