//! Turns flat-colour SVGs into frame items, which are quick to write and can be recoloured.

use resvg::tiny_skia::{LineCap, LineJoin};
use resvg::usvg::{self, BlendMode, FillRule, ImageKind, ImageRendering, Node, PaintOrder};

use crate::base::color::{Color, Paint};
use crate::base::geom::{Length, Size, Transform, pt, rect};
use crate::frame::{Clip, Group, Item, Shape, Stroke, rect_path};
use crate::picture::svg::paint::visit;

/// Gives the item for a bitmap inside the drawing.
type Bitmaps<'a> = &'a dyn Fn(&ImageKind) -> Option<Item>;

/// Whether some part of the drawing has an `opacity`.
pub fn has_translucent_group(tree: &usvg::Tree) -> bool {
    let mut is_found = false;
    visit(
        tree.root(),
        &mut |node| is_found |= matches!(node, Node::Group(group) if group.opacity().get() < 1.0),
    );
    is_found
}

/// `None` if the drawing uses anything beyond solid paint, bitmaps, opacity and simple clipping.
pub fn items(tree: &usvg::Tree, size: Size, bitmaps: Bitmaps) -> Option<Vec<Item>> {
    let items = group(tree.root(), bitmaps)?;
    let bounds = tree.root().abs_stroke_bounding_box();
    let drawn = rect(
        pt(bounds.x()),
        pt(bounds.y()),
        pt(bounds.width()),
        pt(bounds.height()),
    );
    // usvg's bounds for a bitmap cannot be trusted.
    let mut has_bitmap = false;
    visit(tree.root(), &mut |node| {
        has_bitmap |= matches!(node, Node::Image(_))
    });
    if size.rect().contains(drawn) && !has_bitmap {
        return Some(items);
    }
    let edge = rect_path(size.rect(), Length::ZERO);
    Some(vec![Item::clipped(edge, items)])
}

fn group(group: &usvg::Group, bitmaps: Bitmaps) -> Option<Vec<Item>> {
    let opacity = group.opacity().get();
    let plain = group.blend_mode() == BlendMode::Normal;
    if !plain || group.mask().is_some() || !group.filters().is_empty() {
        return None;
    }
    let mut items = Vec::new();
    for child in group.children() {
        match child {
            Node::Group(inner) => items.extend(self::group(inner, bitmaps)?),
            Node::Text(text) => items.extend(self::group(text.flattened(), bitmaps)?),
            Node::Path(path) if path.is_visible() => shapes(path, &mut items)?,
            Node::Image(image) if is_pixel_art(image) => return None,
            Node::Image(image) if image.is_visible() => items.push(bitmaps(image.kind())?),
            Node::Path(_) | Node::Image(_) => {}
        }
    }
    let clip = match group.clip_path() {
        Some(clip) if clip.clip_path().is_some() => return None,
        Some(clip) => Some(lone_path(clip.root(), clip.transform())?),
        None if group.transform().is_identity() && opacity == 1.0 => return Some(items),
        None => None,
    };
    Some(vec![Item::Group(Box::new(Group {
        transform: group.transform(),
        clip,
        opacity,
        ..Group::new(items)
    }))])
}

/// Whether its pixels are to be shown as squares, which a frame's images never are.
fn is_pixel_art(image: &usvg::Image) -> bool {
    matches!(
        image.rendering_mode(),
        ImageRendering::Pixelated | ImageRendering::CrispEdges
    )
}

/// A clip path as a [`Clip`], if it is made of exactly one path.
fn lone_path(group: &usvg::Group, outer: Transform) -> Option<Clip> {
    if group.clip_path().is_some() {
        return None;
    }
    let transform = outer.pre_concat(group.transform());
    match group.children() {
        [Node::Group(inner)] => lone_path(inner, transform),
        [Node::Path(path)] => Some(Clip {
            path: path.data().clone().transform(transform)?,
            even_odd: is_even_odd(path),
        }),
        _ => None,
    }
}

fn is_even_odd(path: &usvg::Path) -> bool {
    path.fill()
        .is_some_and(|fill| fill.rule() == FillRule::EvenOdd)
}

fn solid(paint: &usvg::Paint, opacity: usvg::Opacity) -> Option<Paint> {
    let usvg::Paint::Color(color) = paint else {
        return None;
    };
    Some(Paint::from(Color {
        rgb: [color.red, color.green, color.blue],
        alpha: opacity.to_u8(),
    }))
}

/// Adds one shape, or two where the stroke goes under the fill.
fn shapes(path: &usvg::Path, items: &mut Vec<Item>) -> Option<()> {
    let fill = match path.fill() {
        Some(fill) => Some(solid(fill.paint(), fill.opacity())?),
        None => None,
    };
    let mut stroke = match path.stroke() {
        Some(stroke) => Some(Box::new(self::stroke(stroke)?)),
        None => None,
    };
    let shape = |fill, stroke| {
        Item::Shape(Shape {
            path: path.data().clone(),
            fill,
            even_odd: is_even_odd(path),
            stroke,
        })
    };
    if path.paint_order() == PaintOrder::StrokeAndFill {
        items.push(shape(None, stroke.take()));
    }
    items.push(shape(fill, stroke));
    Some(())
}

fn stroke(stroke: &usvg::Stroke) -> Option<Stroke> {
    Some(Stroke {
        paint: solid(stroke.paint(), stroke.opacity())?,
        width: pt(stroke.width().get()),
        cap: match stroke.linecap() {
            usvg::LineCap::Butt => LineCap::Butt,
            usvg::LineCap::Round => LineCap::Round,
            usvg::LineCap::Square => LineCap::Square,
        },
        join: match stroke.linejoin() {
            usvg::LineJoin::Miter | usvg::LineJoin::MiterClip => LineJoin::Miter,
            usvg::LineJoin::Round => LineJoin::Round,
            usvg::LineJoin::Bevel => LineJoin::Bevel,
        },
        miter_limit: stroke.miterlimit().get(),
        dashes: stroke.dasharray().unwrap_or_default().to_vec(),
        dash_offset: stroke.dashoffset(),
    })
}
