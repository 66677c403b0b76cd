//! Outlines flat art for `ink-saver`, where it has no dark lines of its own to be drawn by.

use resvg::tiny_skia::LineJoin;

use crate::color::{Color, Paint};
use crate::frame::{Frame, Item, Shape, Stroke, path_bounds};
use crate::geom::{Length, Rect, Size, unit_lengths};

/// An outline's width, as a share of the picture's shorter side.
const PEN: f32 = 0.012;

/// Whether a shape is as large as its whole picture.
pub fn is_ground(shape: &Shape, picture: Size) -> bool {
    let bounds = path_bounds(&shape.path);
    bounds.w >= picture.w * 0.99 && bounds.h >= picture.h * 0.99
}

/// A drawing in its ink-saving colours, with every shape outlined if what is still black in it
/// spans less than a third of it.
pub fn outlined_if_faint(mut frame: Frame) -> Vec<Item> {
    if !is_faint(&frame) {
        return frame.items;
    }
    let pen = frame.size.short_side() * PEN;
    outline(&mut frame.items, pen, frame.size);
    // A picture may draw nothing outside its size, so it shrinks to make room for the lines.
    let whole = frame.size.rect();
    let inside = whole.align(frame.size.scaled(1.0 - PEN), (0.5, 0.5));
    vec![Item::transformed(inside.mapping(whole), frame.items)]
}

fn is_faint(frame: &Frame) -> bool {
    let mut drawn = Vec::new();
    let mut black = Vec::new();
    let mut has_image = false;
    frame.visit(&mut |item, transform| match item {
        Item::Shape(shape) => {
            let area = path_bounds(&shape.path).transformed(transform);
            if shape.paints().any(is_black) {
                black.push(area);
            }
            if !is_backdrop(shape, frame.size) {
                drawn.push(area);
            }
        }
        _ => has_image = true,
    });
    // A pattern may run far past the picture's edges.
    let shown = span(drawn).min(span(vec![frame.size.rect()]));
    !has_image && span(black) * 3.0 < shown
}

/// A ground that is a plain rectangle. A disc as large as the picture is its subject.
fn is_backdrop(shape: &Shape, picture: Size) -> bool {
    is_ground(shape, picture) && shape.path.points().len() <= 5
}

/// The area of the box round them all.
fn span(areas: Vec<Rect>) -> f32 {
    let all = areas.into_iter().reduce(Rect::union).unwrap_or_default();
    all.w.pt() * all.h.pt()
}

fn is_black(paint: &Paint) -> bool {
    paint.colors().any(|color| color == Color::BLACK)
}

fn outline(items: &mut [Item], pen: Length, picture: Size) {
    for item in items {
        match item {
            Item::Group(group) => {
                let scale = unit_lengths(group.transform)[0];
                outline(&mut group.items, pen / scale, picture.scaled(1.0 / scale));
            }
            Item::Shape(shape) if needs_outline(shape, picture) => {
                shape.stroke = Some(Box::new(Stroke {
                    join: LineJoin::Round,
                    ..Stroke::new(Color::BLACK, pen)
                }));
            }
            _ => {}
        }
    }
}

/// A faint shape is shading or a gleam, and has no edge of its own.
fn needs_outline(shape: &Shape, picture: Size) -> bool {
    let is_solid = shape.paints().any(|paint| paint.alpha() >= 128);
    is_solid && !shape.paints().any(is_black) && !is_backdrop(shape, picture)
}
