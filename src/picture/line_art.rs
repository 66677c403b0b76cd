//! Outlines flat art for `ink-saver`, where it has no dark lines of its own to be drawn by.

use std::f32::consts::FRAC_PI_4;

use resvg::tiny_skia::{LineJoin, PathSegment};

use crate::base::color::{Color, Paint};
use crate::base::geom::{Rect, Size, Transform, pt, size, translate, unit_lengths};
use crate::frame::{Frame, Item, Path, Shape, Stroke, path_bounds};

/// An outline's width, as a share of the picture's shorter side.
const OUTLINE_WIDTH: f32 = 0.012;
/// The same for the line round a white bitmap.
const EDGE_WIDTH: f32 = 0.02;
/// A shape is compared with only this many of a picture's marks, the largest.
const MOST_MARKS: usize = 2048;

/// Whether a shape is as large as its whole picture, once `transform` has put it there.
pub fn is_ground(shape: &Shape, transform: Transform, picture: Size) -> bool {
    let bounds = path_bounds(&shape.path).transformed(transform);
    bounds.w >= picture.w * 0.99 && bounds.h >= picture.h * 0.99
}

/// A drawing in its ink-saving colours, with an outline on each shape that would not show. If what
/// is still black in it spans less than a third of it, every shape gets one.
pub fn outlined_where_lost(mut frame: Frame) -> Vec<Item> {
    let is_faint = is_faint(&frame);
    let mut outliner = Outliner {
        picture: frame.size,
        marks: (!is_faint).then(|| marks(&frame)),
        has_drawn: false,
    };
    outliner.outline(&mut frame.items, Transform::identity());
    if !is_faint && !outliner.has_drawn {
        return frame.items;
    }
    shrunk(frame, OUTLINE_WIDTH)
}

/// A white picture with an outline, made of copies of its `black` form, shifted behind it.
pub fn edged(white: Frame, black: &[Item]) -> Vec<Item> {
    let reach = white.size.short_side() * EDGE_WIDTH;
    let mut items = Vec::new();
    for eighth in 0..8_u8 {
        let (down, across) = (f32::from(eighth) * FRAC_PI_4).sin_cos();
        let shift = translate(reach * across, reach * down);
        items.push(Item::transformed(shift, black.to_vec()));
    }
    items.extend(white.items);
    shrunk(Frame::new(white.size, items), EDGE_WIDTH * 2.0)
}

/// A picture may draw nothing outside its size, so it shrinks by `share` to make room for lines.
fn shrunk(frame: Frame, share: f32) -> Vec<Item> {
    let whole = frame.size.rect();
    let inside = whole.align(frame.size.scaled(1.0 - share), (0.5, 0.5));
    vec![Item::transformed(inside.mapping(whole), frame.items)]
}

/// Whether what is black in the picture covers too little of it to show what it is.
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
            if !is_backdrop(shape, transform, frame.size) {
                drawn.push(area);
            }
        }
        _ => has_image = true,
    });
    // A pattern may run far past the picture's edges.
    let shown = joint_area(drawn).min(joint_area(vec![frame.size.rect()]));
    !has_image && joint_area(black) * 3.0 < shown
}

/// Whether a shape is a plain rectangle behind the whole picture. A disc that large is the subject.
fn is_backdrop(shape: &Shape, transform: Transform, picture: Size) -> bool {
    is_ground(shape, transform, picture) && shape.path.points().len() <= 5
}

/// The area of the box round them all.
fn joint_area(areas: Vec<Rect>) -> f32 {
    area_of(areas.into_iter().reduce(Rect::union).unwrap_or_default())
}

fn is_black(paint: &Paint) -> bool {
    paint.colors().any(|color| color == Color::BLACK)
}

fn is_white(shape: &Shape) -> bool {
    let mut colors = shape.paints().flat_map(Paint::colors);
    colors.all(|color| color.rgb == Color::WHITE.rgb)
}

/// The box round each bitmap, and round each unbroken line or area that is not white.
fn marks(frame: &Frame) -> Vec<Rect> {
    let mut marks = Vec::new();
    frame.visit(&mut |item, transform| match item {
        Item::Shape(shape) if is_white(shape) => {}
        Item::Shape(shape) => {
            let own = contour_bounds(&shape.path).into_iter();
            marks.extend(own.map(|area| area.transformed(transform)));
        }
        _ => marks.push(size(pt(1.0), pt(1.0)).rect().transformed(transform)),
    });
    marks.sort_by(|a, b| area_of(*b).total_cmp(&area_of(*a)));
    marks.truncate(MOST_MARKS);
    marks
}

/// The box round each part of a path that is drawn without lifting the pen.
fn contour_bounds(path: &Path) -> Vec<Rect> {
    let mut all: Vec<Rect> = Vec::new();
    for segment in path.segments() {
        let points = match segment {
            PathSegment::MoveTo(to) | PathSegment::LineTo(to) => &[to][..],
            PathSegment::QuadTo(a, to) => &[a, to],
            PathSegment::CubicTo(a, b, to) => &[a, b, to],
            PathSegment::Close => continue,
        };
        for point in points {
            let dot = Size::default().at(pt(point.x), pt(point.y));
            match all.last_mut() {
                Some(last) if !matches!(segment, PathSegment::MoveTo(_)) => *last = last.union(dot),
                _ => all.push(dot),
            }
        }
    }
    all
}

/// Outlines the shapes of one picture.
struct Outliner {
    picture: Size,
    /// What shows already, or `None` if every shape is to be outlined.
    marks: Option<Vec<Rect>>,
    has_drawn: bool,
}

impl Outliner {
    /// A faint shape or group is shading or a gleam, and has no edge of its own.
    fn outline(&mut self, items: &mut [Item], transform: Transform) {
        let scale = unit_lengths(transform)[0];
        for item in items {
            match item {
                Item::Group(group) if group.opacity >= 0.5 => {
                    self.outline(&mut group.items, transform.pre_concat(group.transform));
                }
                Item::Shape(shape)
                    if shape.paints().any(|paint| paint.alpha() >= 128)
                        && !is_backdrop(shape, transform, self.picture)
                        && self.needs_outline(shape, transform) =>
                {
                    shape.stroke = Some(Box::new(Stroke {
                        join: LineJoin::Round,
                        ..Stroke::new(
                            Color::BLACK,
                            self.picture.short_side() * OUTLINE_WIDTH / scale,
                        )
                    }));
                    self.has_drawn = true;
                }
                _ => {}
            }
        }
    }

    /// Whether a shape would not show. A white fill that lies mostly within other marks does show,
    /// as the inside of what they draw.
    fn needs_outline(&self, shape: &Shape, transform: Transform) -> bool {
        let Some(marks) = &self.marks else {
            return !shape.paints().any(is_black);
        };
        if shape.fill.is_none() || !is_white(shape) {
            return false;
        }
        let own = path_bounds(&shape.path).transformed(transform);
        let mut unmarked = area_of(own) / 2.0;
        for &mark in marks {
            unmarked -= shared_area(own, mark);
            if unmarked <= 0.0 {
                return false;
            }
        }
        true
    }
}

fn area_of(rect: Rect) -> f32 {
    rect.w.pt() * rect.h.pt()
}

fn shared_area(a: Rect, b: Rect) -> f32 {
    let width = a.right().min(b.right()) - a.x.max(b.x);
    let height = a.bottom().min(b.bottom()) - a.y.max(b.y);
    width.pt().max(0.0) * height.pt().max(0.0)
}
