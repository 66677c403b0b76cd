//! Finds what hides text: the opaque fills and pictures that are drawn after it.

use super::winding::encloses;
use super::{Item, path_bounds};
use crate::base::color::Color;
use crate::base::geom::{Point, Rect, Transform};

/// The box round a fill or a picture that may hide text.
pub struct Occluder {
    /// How many text runs are drawn before it.
    pub runs: usize,
    pub area: Rect,
}

/// Every fill and picture that is drawn after some text. Outside these, nothing [`is_covered`].
pub fn occluders(items: &[Item]) -> Vec<Occluder> {
    let mut found = Vec::new();
    collect(items, Transform::identity(), &mut 0, &mut found);
    found
}

fn collect(items: &[Item], transform: Transform, runs: &mut usize, found: &mut Vec<Occluder>) {
    for item in items {
        let area = match item {
            Item::Text(_) => {
                *runs += 1;
                continue;
            }
            Item::Group(group) if !group.is_edging => {
                let inner = transform.pre_concat(group.transform);
                collect(&group.items, inner, runs, found);
                continue;
            }
            _ if *runs == 0 => continue,
            Item::Shape(shape) if shape.fill.is_some() => path_bounds(&shape.path),
            Item::Shared(frame) if !frame.is_glyph => frame.size.rect(),
            _ => continue,
        };
        found.push(Occluder {
            runs: *runs,
            area: area.transformed(transform),
        });
    }
}

/// Whether something opaque is drawn at `at` after the first `runs` text runs.
pub fn is_covered(items: &[Item], mut runs: usize, at: Point) -> bool {
    covers(items, &mut runs, Some(at))
}

/// `at` is `None` where the point is clipped away. Asking for a photo's colour decodes the photo,
/// so no colour is asked for until all the runs are passed.
fn covers(items: &[Item], runs_left: &mut usize, at: Option<Point>) -> bool {
    let is_opaque = |color: Color| color.alpha == u8::MAX;
    items.iter().any(|item| match (item, at) {
        (Item::Text(_), _) => {
            *runs_left = runs_left.saturating_sub(1);
            false
        }
        // Only a later group is see-through: one that holds the text fades it with its cover.
        (Item::Group(group), _) if *runs_left == 0 && group.is_layer() => false,
        (Item::Group(group), _) => {
            let at = at.filter(|_| !group.is_edging);
            let inside = at.and_then(|at| Some(at.transformed(group.transform.invert()?)));
            covers(
                &group.items,
                runs_left,
                inside.filter(|&at| group.shows(at)),
            )
        }
        _ if *runs_left > 0 => false,
        (Item::Shared(frame), Some(at)) if !frame.is_glyph => {
            frame.size.rect().holds(at) && covers(&frame.items, runs_left, Some(at))
        }
        (Item::Shape(shape), Some(at)) => shape.fill.as_ref().is_some_and(|fill| {
            encloses(&shape.path, shape.even_odd, at) && is_opaque(fill.color_at(at))
        }),
        (Item::Image(image), Some(at)) => image.color_near(at).is_some_and(is_opaque),
        _ => false,
    })
}
