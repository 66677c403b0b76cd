//! Finds the colour under a point without drawing the frame.

use super::winding::encloses;
use super::{Group, Item, path_bounds};
use crate::base::color::Color;
use crate::base::geom::{Point, Rect, Transform};

/// The colour at `at` on white paper, of everything drawn before the run of text numbered `run`.
pub fn color_behind(items: &[Item], run: usize, at: Point) -> Color {
    colors_with(items, run, at, [Color::CLEAR])[0]
}

/// What would be seen at `at` on white paper with each of `inks` in place of the run of text
/// numbered `run`, and nothing drawn after it. Strokes are ignored: they are too thin to be a
/// background.
pub fn colors_with<const N: usize>(
    items: &[Item],
    run: usize,
    at: Point,
    inks: [Color; N],
) -> [Color; N] {
    let mut probe = Before {
        runs_left: Some(run),
        inks,
        seen: [Color::WHITE; N],
    };
    probe.items(items, Some(at));
    probe.seen
}

/// Whether something opaque is drawn at `at` once `runs` runs of text have been.
pub fn is_covered(items: &[Item], mut runs: usize, at: Point) -> bool {
    covers(items, &mut runs, Some(at))
}

/// The box round something that may hide text.
pub struct Cover {
    /// How many runs of text are drawn before it.
    pub runs: usize,
    pub area: Rect,
}

/// Every fill and picture that is drawn after some text. Outside these, nothing [`is_covered`].
pub fn possible_covers(items: &[Item]) -> Vec<Cover> {
    let mut found = Vec::new();
    find_covers(items, Transform::identity(), &mut 0, &mut found);
    found
}

fn find_covers(items: &[Item], transform: Transform, runs: &mut usize, found: &mut Vec<Cover>) {
    for item in items {
        let area = match item {
            Item::Text(_) => {
                *runs += 1;
                continue;
            }
            Item::Group(group) if !group.is_edging => {
                let inner = transform.pre_concat(group.transform);
                find_covers(&group.items, inner, runs, found);
                continue;
            }
            _ if *runs == 0 => continue,
            Item::Shape(shape) if shape.fill.is_some() => path_bounds(&shape.path),
            Item::Shared(frame) if !frame.is_glyph => frame.size.rect(),
            _ => continue,
        };
        found.push(Cover {
            runs: *runs,
            area: area.transformed(transform),
        });
    }
}

/// Paints one point as far as a run of text.
struct Before<const N: usize> {
    /// `None` once that run is drawn.
    runs_left: Option<usize>,
    inks: [Color; N],
    seen: [Color; N],
}

impl<const N: usize> Before<N> {
    /// `at` is `None` where the point is clipped away; runs still count there.
    fn items(&mut self, items: &[Item], at: Option<Point>) {
        for item in items {
            let Some(runs_left) = self.runs_left else {
                return;
            };
            match (item, at) {
                (Item::Text(_), _) => {
                    self.runs_left = runs_left.checked_sub(1);
                    if runs_left == 0 {
                        self.lay(self.inks);
                    }
                }
                (Item::Group(group), _) => self.group(group, at),
                (Item::Shared(frame), _) if frame.is_glyph => {}
                (Item::Shared(frame), Some(at)) if frame.size.rect().holds(at) => {
                    self.items(&frame.items, Some(at));
                }
                (_, Some(at)) => {
                    if let Some(color) = color_of(item, at) {
                        self.lay([color; N]);
                    }
                }
                _ => {}
            }
        }
    }

    fn group(&mut self, group: &Group, at: Option<Point>) {
        let below = self.seen;
        self.items(&group.items, point_within(group, at));
        if group.opacity < 1.0 {
            for (seen, below) in self.seen.iter_mut().zip(below) {
                *seen = below.mix(*seen, group.opacity);
            }
        }
    }

    fn lay(&mut self, colors: [Color; N]) {
        for (seen, color) in self.seen.iter_mut().zip(colors) {
            *seen = color.over(*seen);
        }
    }
}

/// To ask a photo's colour is to decode it, so nothing is asked until no runs are left.
fn covers(items: &[Item], runs_left: &mut usize, at: Option<Point>) -> bool {
    for item in items {
        let is_after = *runs_left == 0;
        let hides = match (item, at) {
            (Item::Text(_), _) => {
                *runs_left = runs_left.saturating_sub(1);
                false
            }
            // Within the text's own group, opacity lets nothing show through.
            (Item::Group(group), _) if is_after && group.opacity < 1.0 => false,
            (Item::Group(group), _) => covers(&group.items, runs_left, point_within(group, at)),
            (Item::Shared(frame), _) if frame.is_glyph => false,
            (Item::Shared(frame), Some(at)) if is_after => {
                frame.size.rect().holds(at) && covers(&frame.items, runs_left, Some(at))
            }
            (_, Some(at)) if is_after => color_of(item, at).is_some_and(|color| color.alpha == 255),
            _ => false,
        };
        if hides {
            return true;
        }
    }
    false
}

/// What a shape's fill or an image lays on the point.
fn color_of(item: &Item, at: Point) -> Option<Color> {
    match item {
        Item::Shape(shape) => {
            let fill = shape.fill.as_ref()?;
            encloses(&shape.path, shape.even_odd, at).then(|| fill.color_at(at))
        }
        Item::Image(image) => image.color_near(at.x.pt(), at.y.pt()),
        _ => None,
    }
}

/// The point in the group's own coordinates, unless the group clips it away or is the edging of text.
fn point_within(group: &Group, at: Option<Point>) -> Option<Point> {
    let at = at.filter(|_| !group.is_edging)?;
    let inside = at.transformed(group.transform.invert()?);
    match &group.clip {
        Some(clip) if !encloses(&clip.path, clip.even_odd, inside) => None,
        _ => Some(inside),
    }
}
