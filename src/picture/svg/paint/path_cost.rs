//! What it costs to paint a path, and so a picture of plain shapes.

use resvg::tiny_skia::{IntSize, PathSegment, Point, Rect};
use rustc_hash::FxHashSet;

use super::cost::{Allowance, area};
use crate::base::color::Paint;
use crate::base::diag::{Result, error};
use crate::base::geom::{Length, Transform, unit_lengths};
use crate::frame::{Fingerprint, Frame, Image, Item, Path, Shape, bounds_of, rect_path};
use crate::picture::bitmap::Bitmap;

const PATH: f64 = 2_000.0;
const POINT: f64 = 200.0;
const STROKED_POINT: f64 = 1_000.0;
/// For each row of pixels that an edge crosses.
const EDGE_ROW: f64 = 100.0;
const DASH: f64 = 4_000.0;
/// For each pixel of a clipped group.
const CLIP: f64 = 4.0;
/// For each stored pixel of a bitmap.
const BITMAP: f64 = 25.0;

/// Steps for each pixel of a flat colour.
pub fn solid(is_opaque: bool) -> f64 {
    if is_opaque { 0.4 } else { 4.0 }
}

/// Steps for each pixel of a gradient.
pub fn gradient(stops: usize) -> f64 {
    12.0 + 0.4 * stops as f64
}

fn rate(paint: &Paint) -> f64 {
    match paint.as_solid() {
        Some(color) => solid(color.alpha == 255),
        None => gradient(paint.colors().count()),
    }
}

/// The measures of a path in pixels, taken from its control points.
pub struct PathMeasures {
    points: f64,
    length: f64,
    /// The rows of the canvas that its edges cross, each as often as it is crossed.
    rows: f64,
    /// An upper bound on the pixels inside it.
    inside: f64,
    /// Pixels to a unit of the path.
    scale: f64,
    canvas: IntSize,
}

impl PathMeasures {
    /// Measures the path as it lies on a canvas.
    pub fn of(path: &Path, transform: Transform, canvas: IntSize) -> Self {
        let [across, down] = unit_lengths(transform);
        let mut measures = Self {
            points: path.points().len() as f64,
            length: 0.0,
            rows: 0.0,
            inside: 0.0,
            scale: across.max(down).into(),
            canvas,
        };
        let placed = |mut point: Point| {
            transform.map_point(&mut point);
            point
        };
        let mut start = Point::zero();
        let mut at = start;
        for segment in path.segments() {
            let corners: &[Point] = match segment {
                PathSegment::MoveTo(to) => {
                    start = to;
                    at = to;
                    continue;
                }
                PathSegment::LineTo(to) => &[to],
                PathSegment::QuadTo(a, to) => &[a, to],
                PathSegment::CubicTo(a, b, to) => &[a, b, to],
                PathSegment::Close => &[start],
            };
            for &next in corners {
                measures.add_edge(placed(start), placed(at), placed(next));
                at = next;
            }
        }
        measures.inside = measures
            .inside
            .min(pixels_within(path.bounds(), transform, canvas));
        measures
    }

    fn add_edge(&mut self, start: Point, from: Point, to: Point) {
        let row = |point: Point| point.y.clamp(0.0, self.canvas.height() as f32);
        self.rows += f64::from((row(to) - row(from)).abs());
        self.length += f64::from(from.distance(to));
        self.inside += f64::from((from - start).cross(to - start).abs()) / 2.0;
    }

    /// The steps to fill it, at `rate` for each pixel.
    pub fn filled(&self, rate: f64) -> f64 {
        PATH + self.points * POINT + self.rows * EDGE_ROW + self.inside * rate
    }

    /// The steps to stroke it, at `rate` for each pixel.
    pub fn stroked(&self, width: f32, rate: f64) -> f64 {
        let width = self.rows_across(width);
        let pixels = ((self.length + width) * (width + 1.0)).min(area(self.canvas));
        let rows = 2.0 * self.rows + self.points * width / 2.0;
        PATH + self.points * STROKED_POINT + rows * EDGE_ROW + pixels * rate
    }

    /// The further steps for its dashes, which are all made, whether they are seen or not.
    pub fn dashed(&self, width: f32, dashes: &[f32]) -> f64 {
        let period = f64::from(dashes.iter().sum::<f32>()) * self.scale;
        if period <= 0.0 {
            return 0.0;
        }
        let count = self.length / period * dashes.len() as f64 / 2.0;
        count * (DASH + self.rows_across(width) * EDGE_ROW)
    }

    fn rows_across(&self, width: f32) -> f64 {
        (f64::from(width) * self.scale).min(self.canvas.height().into())
    }
}

/// How many of a canvas's pixels lie in the box around `bounds`.
pub fn pixels_within(bounds: Rect, transform: Transform, canvas: IntSize) -> f64 {
    let all = canvas.to_int_rect(0, 0).to_rect();
    let seen = bounds
        .transform(transform)
        .and_then(|placed| placed.intersect(&all));
    seen.map_or(0.0, |seen| {
        f64::from(seen.width()) * f64::from(seen.height())
    })
}

/// Refuses a picture of plain shapes that would be too much work to paint on this canvas.
pub fn check_shapes(picture: &Frame, transform: Transform, canvas: IntSize) -> Result<()> {
    let mut counter = ShapeCounter {
        canvas,
        steps: 0.0,
        bitmaps: FxHashSet::default(),
    };
    counter.items(&picture.items, transform);
    if counter.steps <= Allowance::new(canvas, 0.0).steps {
        return Ok(());
    }
    let width = canvas.width();
    let height = canvas.height();
    let fault = error!(
        Limit,
        "{} is over the limit of work at {width} x {height} pixels, for its many shapes or dashes",
        picture.picture_name()
    );
    Err(fault.hint("simplify it in a drawing program, or export the picture as a PNG"))
}

struct ShapeCounter {
    canvas: IntSize,
    steps: f64,
    bitmaps: FxHashSet<Fingerprint>,
}

impl ShapeCounter {
    fn items(&mut self, items: &[Item], transform: Transform) {
        for item in items {
            match item {
                Item::Shape(shape) => self.shape(shape, transform),
                Item::Image(image) => self.image(image),
                Item::Group(group) => {
                    let inner = transform.pre_concat(group.transform);
                    if let Some(clip) = &group.clip {
                        self.steps += PathMeasures::of(&clip.path, inner, self.canvas).filled(CLIP);
                    }
                    if let Some(mask) = group.mask() {
                        self.items(&mask.items, inner);
                    }
                    if group.is_layer()
                        && let Some(area) = bounds_of(&group.items)
                    {
                        let layer = rect_path(area, Length::ZERO);
                        self.steps += PathMeasures::of(&layer, inner, self.canvas).filled(CLIP);
                    }
                    self.items(&group.items, inner);
                }
                _ => {}
            }
        }
    }

    fn shape(&mut self, shape: &Shape, transform: Transform) {
        let measures = PathMeasures::of(&shape.path, transform, self.canvas);
        if let Some(fill) = &shape.fill {
            self.steps += measures.filled(rate(fill));
        }
        if let Some(stroke) = &shape.stroke {
            let width = stroke.width.pt();
            self.steps += measures.stroked(width, rate(&stroke.paint));
            self.steps += measures.dashed(width, &stroke.dashes);
        }
    }

    /// Only a bitmap's second and later uses count, since its size has a limit of its own.
    fn image(&mut self, image: &Image) {
        if let Some(bitmap) = image.data::<Bitmap>()
            && !self.bitmaps.insert(image.fingerprint)
        {
            self.steps += f64::from(bitmap.width) * f64::from(bitmap.height) * BITMAP;
        }
    }
}
