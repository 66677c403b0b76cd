//! Finds the colours at a few points of a frame, without rasterising it.

use resvg::tiny_skia;

use super::winding::encloses;
use super::{Blend, Group, Item, Path, Shape, SoftMask, Stroke, path_bounds};
use crate::base::color::{Color, Paint};
use crate::base::geom::Point;

/// The colour at each point on white paper, strokes included. Text is ignored.
pub fn colors_at(items: &[Item], points: &[Point]) -> Vec<Color> {
    let mut probe = Probe::new(points, usize::MAX, [Color::CLEAR]);
    probe.backgrounds_only = false;
    probe.run(items, points).into_flattened()
}

/// The background at `at` on white paper, made of all that is drawn before text run number `run`.
pub fn color_behind(items: &[Item], run: usize, at: Point) -> Color {
    colors_with(items, run, &[at], [Color::CLEAR])[0][0]
}

/// For each point, what would be seen on white paper if each of `inks` were painted in place of
/// text run number `run`, and nothing were drawn after it.
pub fn colors_with<const N: usize>(
    items: &[Item],
    run: usize,
    points: &[Point],
    inks: [Color; N],
) -> Vec<[Color; N]> {
    Probe::new(points, run, inks).run(items, points)
}

/// A point that is not clipped away, in the coordinates of the items that are being painted.
#[derive(Clone, Copy)]
struct ProbePoint {
    index: usize,
    at: Point,
}

/// Paints some points in one pass over the items, as far as a given text run.
struct Probe<const N: usize> {
    /// The runs that come before the given one. `None` once that one is reached.
    runs_left: Option<usize>,
    inks: [Color; N],
    /// Skips what is no background to text: thin strokes, colour glyphs, and the edging of text.
    backgrounds_only: bool,
    /// The colours so far, for each point and each ink.
    seen: Vec<[Color; N]>,
}

impl<const N: usize> Probe<N> {
    fn new(points: &[Point], run: usize, inks: [Color; N]) -> Self {
        Self {
            runs_left: Some(run),
            inks,
            backgrounds_only: true,
            seen: vec![[Color::WHITE; N]; points.len()],
        }
    }

    fn run(mut self, items: &[Item], points: &[Point]) -> Vec<[Color; N]> {
        let numbered = points.iter().enumerate();
        let points = Vec::from_iter(numbered.map(|(index, &at)| ProbePoint { index, at }));
        self.items(items, &points);
        self.seen
    }

    /// Runs are counted even where every point is clipped away.
    fn items(&mut self, items: &[Item], points: &[ProbePoint]) {
        for item in items {
            let Some(runs_left) = self.runs_left else {
                return;
            };
            match item {
                Item::Text(_) => {
                    self.runs_left = runs_left.checked_sub(1);
                    if runs_left == 0 {
                        (0..self.seen.len()).for_each(|index| self.paint(index, self.inks));
                    }
                }
                Item::Group(group) => self.group(group, points),
                Item::Tagged(_, items) => self.items(items, points),
                _ if points.is_empty() => {}
                Item::Shared(frame) if frame.is_glyph && self.backgrounds_only => {}
                Item::Shared(frame) => {
                    let mut inside = points.to_vec();
                    inside.retain(|point| !frame.is_picture || frame.size.rect().holds(point.at));
                    if !inside.is_empty() {
                        self.items(&frame.items, &inside);
                    }
                }
                Item::Shape(shape) => self.shape(shape, points),
                Item::Image(image) => {
                    for point in points {
                        if let Some(color) = image.color_near(point.at) {
                            self.paint(point.index, [color; N]);
                        }
                    }
                }
                Item::Link(..) => {}
            }
        }
    }

    fn group(&mut self, group: &Group, points: &[ProbePoint]) {
        let mut inside = Vec::new();
        if !(group.is_edging && self.backgrounds_only)
            && let Some(inverse) = group.transform.invert()
        {
            inside.extend(points.iter().map(|point| ProbePoint {
                at: point.at.transformed(inverse),
                ..*point
            }));
            inside.retain(|point| group.shows(point.at));
        }
        // The checks need only a rough colour: a mask is all or nothing, and a blend is passed over.
        if group.blend() != Blend::NORMAL {
            inside.clear();
        }
        if let Some(mask) = group.mask() {
            keep_unmasked(&mut inside, mask);
        }
        let below = (group.opacity < 1.0).then(|| self.seen.clone());
        self.items(&group.items, &inside);
        let below = below.iter().flatten().flatten();
        for (seen, below) in self.seen.iter_mut().flatten().zip(below) {
            *seen = below.mix(*seen, group.opacity);
        }
    }

    fn shape(&mut self, shape: &Shape, points: &[ProbePoint]) {
        if let Some(paint) = &shape.fill {
            self.fill(&shape.path, shape.even_odd, paint, points);
        }
        if let Some(stroke) = &shape.stroke
            && (!self.backgrounds_only || is_band(stroke, &shape.path))
            && let Some(band) = band_near(&shape.path, stroke, points)
        {
            self.fill(&band, false, &stroke.paint, points);
        }
    }

    fn fill(&mut self, path: &Path, even_odd: bool, paint: &Paint, points: &[ProbePoint]) {
        for &ProbePoint { index, at } in points {
            if encloses(path, even_odd, at) {
                self.paint(index, [paint.color_at(at); N]);
            }
        }
    }

    fn paint(&mut self, index: usize, colors: [Color; N]) {
        for (seen, color) in self.seen[index].iter_mut().zip(colors) {
            match color.alpha {
                0 => {}
                u8::MAX => *seen = color,
                _ => *seen = color.over(*seen),
            }
        }
    }
}

/// Keeps the points at which the mask shows more than it hides.
fn keep_unmasked(points: &mut Vec<ProbePoint>, mask: &SoftMask) {
    let places = Vec::from_iter(points.iter().map(|point| point.at));
    let probe = Probe {
        backgrounds_only: false,
        seen: vec![[Color::BLACK, Color::WHITE]; places.len()],
        ..Probe::new(&[], 0, [Color::CLEAR; 2])
    };
    let mut seen = probe.run(&mask.items, &places).into_iter();
    let shows = |[on_black, on_white]: [Color; 2]| match mask.is_alpha {
        true => on_white.rgb[1].saturating_sub(on_black.rgb[1]) < 128,
        false => on_black.rgb[1] >= 128,
    };
    points.retain(|_| seen.next().is_some_and(shows));
}

/// Whether the stroke is so wide, for its path, as to be a shape and not an outline.
fn is_band(stroke: &Stroke, path: &Path) -> bool {
    let bounds = path.bounds();
    stroke.dashes.is_empty() && stroke.width.pt() * 5.0 >= bounds.width().max(bounds.height())
}

/// The area that the stroke would cover with no dashes, unless it is far from every point.
fn band_near(path: &Path, stroke: &Stroke, points: &[ProbePoint]) -> Option<Path> {
    let reach = path_bounds(path).outset(stroke.width / 2.0);
    if !points.iter().any(|point| reach.holds(point.at)) {
        return None;
    }
    let pen = tiny_skia::Stroke {
        dash: None,
        ..stroke.pen()
    };
    path.stroke(&pen, 1.0)
}
