//! The operators for paths, and for the paints and lines that they are drawn in.

use resvg::tiny_skia::{LineCap, LineJoin, PathSegment, Point};

use super::{ContentWriter, changes};
use crate::base::color::{Color, Gradient, Paint};
use crate::base::geom::Length;
use crate::export::pdf::resource::Resource;
use crate::frame::{Path, Shape, Stroke, path_bounds};

/// The shape of a line's ends and corners.
#[derive(Clone, Copy, PartialEq)]
pub struct LineStyle {
    cap: LineCap,
    join: LineJoin,
    miter_limit: f32,
}

/// PDF keeps one paint for fills and another for strokes.
#[derive(Clone, Copy)]
enum Target {
    Fill,
    Stroke,
}

impl ContentWriter<'_> {
    /// Fills and strokes the shape.
    pub fn shape(&mut self, shape: &Shape) {
        // A PDF fills every pixel that a path touches, so one with no area would be a hairline.
        let fill = shape.fill.as_ref().filter(|_| has_area(&shape.path));
        let line = shape.stroke.as_deref();
        let is_graded = shape.paints().any(|paint| paint.as_solid().is_none());
        // Drawn by one operator, the stroke would knock out the fill that should show through it.
        if is_graded || line.is_some_and(|line| line.paint.alpha() < 255) {
            self.paint(shape, fill, None);
            self.paint(shape, None, line);
        } else {
            self.paint(shape, fill, line);
        }
    }

    /// Draws the shape's path with just these. If either is a gradient, the other is `None`.
    fn paint(&mut self, shape: &Shape, fill: Option<&Paint>, line: Option<&Stroke>) {
        let operator = match (fill, line) {
            (None, None) => return,
            (Some(Paint::Gradient(gradient)), _) => {
                return self.gradient(gradient, &shape.path, shape.even_odd);
            }
            (None, Some(_)) => "S",
            (Some(_), None) if shape.even_odd => "f*",
            (Some(_), None) => "f",
            (Some(_), Some(_)) if shape.even_odd => "B*",
            (Some(_), Some(_)) => "B",
        };
        if let Some(line) = line
            && let Paint::Gradient(gradient) = &line.paint
        {
            if let Some(band) = line.band(&shape.path) {
                self.gradient(gradient, &band, false);
            }
            return;
        }
        let line_alpha = line.map_or(255, |line| line.paint.alpha());
        self.with_alpha(fill.map_or(255, Paint::alpha), line_alpha, |writer| {
            if let Some(fill) = fill {
                writer.set_fill(fill);
            }
            if let Some(line) = line {
                writer.set_stroke(line);
            }
            writer.path(&shape.path);
            writer.op([], operator);
        });
    }

    /// Shades through a clip. A pattern would be tied to one place on the page, and so could not
    /// be stored once.
    fn gradient(&mut self, gradient: &Gradient, path: &Path, even_odd: bool) {
        let ramp = self.census.ramp(&gradient.ramp);
        let reach = reach(gradient, path);
        self.saved(|writer| {
            writer.clip(path, even_odd);
            writer.transform(gradient.transform);
            if !gradient.ramp.is_opaque() {
                writer.name(Resource::Mask { ramp, reach });
                writer.op([], "gs");
            }
            writer.name(Resource::Shading(ramp));
            writer.op([], "sh");
        });
    }

    /// Clips what follows, until the state is restored.
    pub fn clip(&mut self, path: &Path, even_odd: bool) {
        self.path(path);
        self.op([], if even_odd { "W* n" } else { "W n" });
    }

    fn path(&mut self, path: &Path) {
        let mut at = Point::zero();
        for segment in path.segments() {
            match segment {
                PathSegment::MoveTo(to) => {
                    self.op([to.x, to.y], "m");
                    at = to;
                }
                PathSegment::LineTo(to) => {
                    self.op([to.x, to.y], "l");
                    at = to;
                }
                PathSegment::QuadTo(control, to) => {
                    self.curve(cubic_control(at, control), cubic_control(to, control), to);
                    at = to;
                }
                PathSegment::CubicTo(a, b, to) => {
                    self.curve(a, b, to);
                    at = to;
                }
                PathSegment::Close => self.op([], "h"),
            }
        }
    }

    fn curve(&mut self, a: Point, b: Point, to: Point) {
        self.op([a.x, a.y, b.x, b.y, to.x, to.y], "c");
    }

    /// Sets the paint of fills, unless it is already set.
    pub fn set_fill(&mut self, paint: &Paint) {
        self.set_paint(paint, Target::Fill);
    }

    /// Sets whatever of the stroke is not already set.
    pub fn set_stroke(&mut self, stroke: &Stroke) {
        self.set_paint(&stroke.paint, Target::Stroke);
        if changes(&mut self.state.width, stroke.width.pt()) {
            self.op([stroke.width.pt()], "w");
        }
        self.set_line_style(LineStyle {
            cap: stroke.cap,
            join: stroke.join,
            miter_limit: stroke.miter_limit,
        });
        self.set_dashes(&stroke.dashes, stroke.dash_offset);
    }

    /// A gradient is never set: it is drawn by [`Self::gradient`].
    fn set_paint(&mut self, paint: &Paint, target: Target) {
        if let Some(color) = paint.as_solid() {
            self.set_color(color, target);
        }
    }

    /// Greys are written as grey, so that a colour printer uses black ink
    /// alone for them.
    fn set_color(&mut self, color: Color, target: Target) {
        let (known, [grey, full]) = match target {
            Target::Fill => (&mut self.state.fill, ["g", "rg"]),
            Target::Stroke => (&mut self.state.stroke, ["G", "RG"]),
        };
        if !changes(known, color.rgb) {
            return;
        }
        let [r, g, b] = color.rgb.map(channel_share);
        if r == g && g == b {
            self.op([r], grey);
        } else {
            self.op([r, g, b], full);
        }
    }

    fn set_line_style(&mut self, line_style: LineStyle) {
        if !changes(&mut self.state.line_style, line_style) {
            return;
        }
        let cap = match line_style.cap {
            LineCap::Butt => "0 J",
            LineCap::Round => "1 J",
            LineCap::Square => "2 J",
        };
        let join = match line_style.join {
            LineJoin::Miter | LineJoin::MiterClip => "0 j",
            LineJoin::Round => "1 j",
            LineJoin::Bevel => "2 j",
        };
        self.op([], cap);
        self.op([], join);
        self.op([line_style.miter_limit], "M");
    }

    fn set_dashes(&mut self, dashes: &[f32], offset: f32) {
        if dashes.is_empty() && self.state.is_undashed {
            return;
        }
        self.state.is_undashed = dashes.is_empty();
        self.out.push(b'[');
        self.op(dashes.iter().copied(), "]");
        self.op([offset], "d");
    }
}

fn has_area(path: &Path) -> bool {
    path.points().len() > 2 && !path.bounds().is_empty()
}

/// How far the path goes from the origin of the gradient's space. It is rounded well up, so that
/// most uses share one mask.
fn reach(gradient: &Gradient, path: &Path) -> u32 {
    let area = path_bounds(path).transformed(gradient.transform.invert().unwrap_or_default());
    let sides = [-area.x, -area.y, area.right(), area.bottom()].map(Length::pt);
    let farthest = sides.into_iter().fold(7.0, f32::max).min(1e9);
    (farthest as u32 + 1).next_power_of_two()
}

/// A channel from 0 to 1, rounded up so that a viewer which truncates gets the
/// same byte back.
fn channel_share(channel: u8) -> f32 {
    (f32::from(channel) / 255.0 * 10_000.0).ceil() / 10_000.0
}

/// PDF has only cubic curves. This is the control point at one end of the
/// cubic that equals a quadratic.
fn cubic_control(end: Point, quadratic: Point) -> Point {
    let x = (end.x + 2.0 * quadratic.x) / 3.0;
    let y = (end.y + 2.0 * quadratic.y) / 3.0;
    Point::from_xy(x, y)
}
