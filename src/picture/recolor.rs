//! Tints a picture, or turns it into line art to save ink.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Picture, line_art};
use crate::base::color::{Color, Paint};
use crate::base::geom::{Size, Transform, point};
use crate::frame::{Frame, Item, Recolor, color_behind, map_leaves};

const BLACK: Recolor = Recolor::Tint(Color::BLACK);

/// The picture's items in other colours.
pub fn items_of(picture: &Picture, recolor: Recolor) -> Vec<Item> {
    if recolor != Recolor::Grey {
        return recolored(&picture.frame, recolor);
    }
    let frame = picture.for_ink_saver.as_ref().unwrap_or(&picture.frame);
    if picture.is_pdf() {
        return repainted(&frame.items, Recolor::Grey);
    }
    if is_one_color(frame) {
        return recolored(frame, BLACK);
    }
    let grey = Frame::new(frame.size, recolored(frame, Recolor::Grey));
    if picture.is_white_cutout() {
        return line_art::edged(grey, &recolored(frame, BLACK));
    }
    line_art::outlined_where_lost(grey)
}

/// Changes every colour as a bitmap's would be. Line art would lose a page's pale and coloured text.
fn repainted(items: &[Item], recolor: Recolor) -> Vec<Item> {
    let repaint = |paint: &mut Paint| match recolor {
        Recolor::Grey => *paint = paint.map_colors(Recolor::greyed),
        Recolor::Tint(_) => PaintUse::Fill.recolor(paint, recolor),
    };
    map_leaves(items, &|item| match item {
        Item::Image(image) => Item::Image(Arc::new(image.recolored(recolor))),
        Item::Shared(frame) => Item::Shared(Arc::new(Frame::new(
            frame.size,
            repainted(&frame.items, recolor),
        ))),
        Item::Shape(shape) => {
            let mut shape = shape.clone();
            let line = shape.stroke.as_mut().map(|stroke| &mut stroke.paint);
            shape.fill.iter_mut().chain(line).for_each(repaint);
            Item::Shape(shape)
        }
        other => other.clone(),
    })
}

fn recolored(frame: &Frame, recolor: Recolor) -> Vec<Item> {
    let mut items = frame.items.clone();
    recolor_items(&mut items, Transform::identity(), frame.size, recolor);
    items
}

fn recolor_items(items: &mut [Item], transform: Transform, picture: Size, recolor: Recolor) {
    for item in items {
        match item {
            Item::Group(group) => {
                let inner = transform.pre_concat(group.transform);
                recolor_items(&mut group.items, inner, picture, recolor);
            }
            Item::Image(image) => *image = Arc::new(image.recolored(recolor)),
            Item::Shape(shape) => {
                let is_ground = line_art::is_ground(shape, transform, picture);
                if let Some(fill) = &mut shape.fill {
                    let usage = if is_ground {
                        PaintUse::Background
                    } else {
                        PaintUse::Fill
                    };
                    usage.recolor(fill, recolor);
                }
                if let Some(stroke) = &mut shape.stroke {
                    PaintUse::Line.recolor(&mut stroke.paint, recolor);
                }
            }
            Item::Shared(_) => *item = repainted(std::slice::from_ref(item), recolor).remove(0),
            _ => {}
        }
    }
}

#[derive(Clone, Copy)]
enum PaintUse {
    /// A fill as large as the whole picture.
    Background,
    Fill,
    Line,
}

impl PaintUse {
    /// To save ink, dark lines and near-black fills stay black, and the rest turn pale or white.
    fn recolor(self, paint: &mut Paint, recolor: Recolor) {
        *paint = paint.map_colors(|old| {
            let new = match (recolor, self, old.luminance()) {
                (Recolor::Tint(tint), ..) => tint,
                (_, Self::Line, ..0.3) | (_, Self::Fill, ..0.03) => Color::BLACK,
                (_, Self::Fill, ..0.25) => Color::grey(228),
                _ => Color::WHITE,
            };
            Color {
                rgb: new.rgb,
                ..old
            }
        });
    }
}

/// Whether the picture shows something that a tint would turn into one solid square or disc.
pub fn is_lost_when_tinted(picture: &Picture) -> bool {
    let is_black = |color: Color| color.luminance() < 0.02;
    !picture.is_plain
        && middle_colors(&picture.recolored(Some(BLACK))).all(is_black)
        && !(picture.is_bitmap && is_even(&picture.frame))
}

/// The colours on white paper at a grid of points, over the ellipse that nearly fills the frame.
fn middle_colors(frame: &Frame) -> impl Iterator<Item = Color> {
    const SIDE: u16 = 48;
    let share = |index: u16| (f32::from(index) + 0.5) / f32::from(SIDE);
    let grid = (0..SIDE * SIDE).map(move |index| (share(index % SIDE), share(index / SIDE)));
    let middle = grid.filter(|(x, y)| (x - 0.5).hypot(y - 0.5) < 0.45);
    middle.map(|(x, y)| color_behind(&frame.items, 0, point(frame.size.w * x, frame.size.h * y)))
}

/// Whether the middle of the frame is all much the same colour.
fn is_even(frame: &Frame) -> bool {
    let mut colors = middle_colors(frame);
    let first = colors.next().unwrap_or(Color::WHITE);
    colors.all(|color| color.contrast(first) < 1.3)
}

/// Whether the frame holds only shapes, all in one colour at whatever opacity.
pub fn is_one_color(frame: &Frame) -> bool {
    let mut colors = BTreeSet::new();
    let mut only_shapes = true;
    frame.visit(&mut |item, _| match item {
        Item::Shape(shape) => {
            let used = shape.paints().flat_map(Paint::colors);
            colors.extend(used.map(|color| color.rgb));
        }
        _ => only_shapes = false,
    });
    only_shapes && colors.len() == 1
}
