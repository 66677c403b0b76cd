//! Filled and stroked paths.

pub use resvg::tiny_skia::Path;
use resvg::tiny_skia::{self, LineCap, LineJoin, PathBuilder, StrokeDash};

use super::Item;
use crate::base::color::Paint;
use crate::base::geom::{Contour, Length, Point, Rect, hexagon_sides};

/// A path that is filled, and then stroked.
#[derive(Clone)]
pub struct Shape {
    pub path: Path,
    pub fill: Option<Paint>,
    pub even_odd: bool,
    pub stroke: Option<Box<Stroke>>,
}

/// A line centred on a path.
#[derive(Clone)]
pub struct Stroke {
    pub paint: Paint,
    pub width: Length,
    pub cap: LineCap,
    pub join: LineJoin,
    pub miter_limit: f32,
    /// Lengths of dashes and gaps in turn; empty for a solid line.
    pub dashes: Vec<f32>,
    pub dash_offset: f32,
}

/// The area outside which a group draws nothing.
#[derive(Clone)]
pub struct Clip {
    pub path: Path,
    pub even_odd: bool,
}

impl Shape {
    /// The paints of the fill and of the stroke, where it has them.
    pub fn paints(&self) -> impl Iterator<Item = &Paint> {
        let line = self.stroke.as_ref().map(|stroke| &stroke.paint);
        self.fill.iter().chain(line)
    }
}

impl Stroke {
    /// An unbroken line with flat ends and sharp corners.
    pub fn new(paint: impl Into<Paint>, width: Length) -> Self {
        Self {
            paint: paint.into(),
            width,
            cap: LineCap::Butt,
            join: LineJoin::Miter,
            miter_limit: 4.0,
            dashes: Vec::new(),
            dash_offset: 0.0,
        }
    }

    /// The line as tiny-skia takes it.
    pub fn pen(&self) -> tiny_skia::Stroke {
        tiny_skia::Stroke {
            width: self.width.pt(),
            miter_limit: self.miter_limit,
            line_cap: self.cap,
            line_join: self.join,
            dash: StrokeDash::new(self.dashes.clone(), self.dash_offset),
        }
    }

    /// The area that the line covers along a path, if it covers any.
    pub fn band(&self, path: &Path) -> Option<Path> {
        // Pixels to a unit, at which curves are true. An SVG's units may be far larger than points.
        let fineness =
            (1000.0 / path.bounds().width().max(path.bounds().height())).clamp(16.0, 1e4);
        let pen = self.pen();
        match &pen.dash {
            Some(dash) => path.dash(dash, fineness)?.stroke(&pen, fineness),
            None => path.stroke(&pen, fineness),
        }
    }

    /// The same line in dashes and gaps of equal length.
    pub fn dashed(self, dash: Length) -> Self {
        Self {
            dashes: vec![dash.pt(); 2],
            ..self
        }
    }
}

impl Item {
    /// A path with a fill, an outline, or both.
    pub fn shape(path: Path, fill: Option<impl Into<Paint>>, stroke: Option<Stroke>) -> Self {
        Self::Shape(Shape {
            path,
            fill: fill.map(Into::into),
            even_odd: false,
            stroke: stroke.map(Box::new),
        })
    }

    /// A path with a fill and no outline.
    pub fn filled(path: Path, paint: impl Into<Paint>) -> Self {
        Self::shape(path, Some(paint), None)
    }

    /// A path with an outline and no fill.
    pub fn stroked(path: Path, stroke: Stroke) -> Self {
        Self::shape(path, None::<Paint>, Some(stroke))
    }

    /// Separate straight lines, all in one stroke.
    pub fn lines(lines: impl IntoIterator<Item = [Point; 2]>, stroke: Stroke) -> Self {
        let mut builder = PathBuilder::new();
        for [from, to] in lines {
            builder.move_to(from.x.pt(), from.y.pt());
            builder.line_to(to.x.pt(), to.y.pt());
        }
        Self::stroked(finish(builder), stroke)
    }
}

/// A path with no points, or with points at infinity, becomes one that covers nothing.
pub(super) fn finish(builder: PathBuilder) -> Path {
    builder.finish().unwrap_or_else(|| {
        let nothing = tiny_skia::Rect::from_ltrb(0.0, 0.0, 0.0, 0.0);
        PathBuilder::from_rect(nothing.expect("an empty box is valid"))
    })
}

/// Straight lines through the points, and back to the first if `closed`.
pub fn polyline_path(points: &[Point], closed: bool) -> Path {
    let mut builder = PathBuilder::new();
    if let [first, rest @ ..] = points {
        builder.move_to(first.x.pt(), first.y.pt());
        for next in rest {
            builder.line_to(next.x.pt(), next.y.pt());
        }
    }
    if closed {
        builder.close();
    }
    finish(builder)
}

/// A rectangle whose corners are rounded by `radius`, or by as much as fits.
pub fn rect_path(area: Rect, radius: Length) -> Path {
    let radius = radius.min(area.size().short_side() / 2.0);
    if radius > Length::ZERO {
        rounded(area, radius.pt(), radius.pt())
    } else {
        polyline_path(&area.corners(), true)
    }
}

/// The ellipse that touches each side of the area.
pub fn ellipse_path(area: Rect) -> Path {
    rounded(area, area.w.pt() / 2.0, area.h.pt() / 2.0)
}

/// The line that runs `out` beyond a card's outline in `area`, all the way round.
pub fn contour_path(contour: Contour, area: Rect, out: Length) -> Path {
    match contour {
        Contour::Rect => rect_path(area.outset(out), Length::ZERO),
        Contour::Circle => ellipse_path(area.outset(out)),
        Contour::Hex if out > Length::ZERO => round_hexagon(area, out),
        Contour::Hex => polyline_path(&contour.corners(contour.inset(area, -out)), true),
    }
}

/// A hexagon grown by `out`. Its corners are rounded, since sharp ones would reach further.
fn round_hexagon(area: Rect, out: Length) -> Path {
    let sides = hexagon_sides(area, out);
    let points = Contour::Hex.corners(Contour::Hex.inset(area, -out));
    let mut builder = PathBuilder::new();
    let [_, start] = sides[5];
    builder.move_to(start.x.pt(), start.y.pt());
    for (tip, [from, to]) in points.into_iter().zip(sides) {
        builder.quad_to(tip.x.pt(), tip.y.pt(), from.x.pt(), from.y.pt());
        builder.line_to(to.x.pt(), to.y.pt());
    }
    builder.close();
    finish(builder)
}

fn rounded(area: Rect, rx: f32, ry: f32) -> Path {
    /// How far a quarter circle's control points lie from its corner, as a share of the radius.
    const K: f32 = 1.0 - 0.552_284_8;
    let [left, top, right, bottom] = [area.x, area.y, area.right(), area.bottom()].map(Length::pt);
    let [kx, ky] = [rx * K, ry * K];
    let mut b = PathBuilder::with_capacity(10, 17);
    b.move_to(left + rx, top);
    b.line_to(right - rx, top);
    b.cubic_to(right - kx, top, right, top + ky, right, top + ry);
    b.line_to(right, bottom - ry);
    b.cubic_to(right, bottom - ky, right - kx, bottom, right - rx, bottom);
    b.line_to(left + rx, bottom);
    b.cubic_to(left + kx, bottom, left, bottom - ky, left, bottom - ry);
    b.line_to(left, top + ry);
    b.cubic_to(left, top + ky, left + kx, top, left + rx, top);
    b.close();
    finish(b)
}
