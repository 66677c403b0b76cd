//! Turns an SVG into frame items, where those can show it exactly. They stay as vectors in every
//! output, are quick to write, and can be recoloured.

use resvg::tiny_skia::{LineCap, LineJoin};
use resvg::usvg::{
    self, BaseGradient, BlendMode, ColorInterpolation, FillRule, ImageKind, ImageRendering, Node,
    Opacity, PaintOrder, SpreadMethod, Tree,
};
use rustc_hash::FxHashMap;

use super::links::LinkedBitmap;
use super::parsed::ParsedSvg;
use crate::base::color::{Circle, Color, Paint, Stop};
use crate::base::geom::{Length, Transform, point, pt, rect, size};
use crate::frame::{Clip, Group, Item, Shape, Stroke, rect_path};

/// Translucent groups nested deeper than this are left to resvg, whose memory is counted.
const MOST_NESTED_LAYERS: usize = 8;
/// A drawing with more gradients and translucent groups than this is smaller as pixels, since each
/// takes several objects in a PDF.
const MOST_OBJECTS: usize = 4_000;
/// A stroke in a gradient is drawn by its outline, which is too coarse for one thinner than this.
const THINNEST_GRADIENT_STROKE: f32 = 0.25;

/// `None` if the drawing has a filter, a mask, a pattern, a blend mode, or a clip or a gradient
/// that frames lack.
pub fn items(svg: &ParsedSvg) -> Option<Vec<Item>> {
    let bitmaps = svg.bitmaps();
    let items = Converter { bitmaps }.tree(&svg.tree, 0)?;
    (objects_in(&items) <= MOST_OBJECTS).then_some(items)
}

fn objects_in(items: &[Item]) -> usize {
    let objects = items.iter().map(|item| match item {
        Item::Group(group) => usize::from(group.opacity < 1.0) + objects_in(&group.items),
        Item::Shape(shape) => shape.paints().filter(|it| it.as_solid().is_none()).count(),
        _ => 0,
    });
    objects.sum()
}

struct Converter<'a> {
    bitmaps: FxHashMap<&'a [u8], &'a LinkedBitmap>,
}

impl Converter<'_> {
    /// `layers` is the number of translucent groups round the tree.
    fn tree(&self, tree: &Tree, layers: usize) -> Option<Vec<Item>> {
        let items = self.group(tree.root(), layers)?;
        let whole = size(pt(tree.size().width()), pt(tree.size().height())).rect();
        let fits = tree.root().abs_stroke_bounding_box().is_none_or(|drawn| {
            let [x, y, w, h] = [drawn.x(), drawn.y(), drawn.width(), drawn.height()].map(pt);
            whole.contains(rect(x, y, w, h))
        });
        // A drawing with bitmaps is clipped even if it fits: cards' fingerprints depend on that.
        if fits && self.bitmaps.is_empty() {
            return Some(items);
        }
        Some(vec![Item::clipped(rect_path(whole, Length::ZERO), items)])
    }

    fn group(&self, group: &usvg::Group, outer_layers: usize) -> Option<Vec<Item>> {
        let opacity = group.opacity().get();
        let layers = outer_layers + usize::from(opacity < 1.0);
        let has_effect = group.mask().is_some() || !group.filters().is_empty();
        if has_effect || group.blend_mode() != BlendMode::Normal || layers > MOST_NESTED_LAYERS {
            return None;
        }
        let mut items = Vec::new();
        for child in group.children() {
            match child {
                Node::Group(inner) => items.extend(self.group(inner, layers)?),
                Node::Text(text) => items.extend(self.group(text.flattened(), layers)?),
                Node::Path(path) if path.is_visible() => shapes(path, &mut items)?,
                Node::Image(image) if image.is_visible() => match image.kind() {
                    ImageKind::SVG(tree) => items.extend(self.tree(tree, layers)?),
                    ImageKind::PNG(placeholder) if !is_pixel_art(image) => {
                        items.push(self.bitmaps.get(&placeholder[..])?.item());
                    }
                    _ => return None,
                },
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
        [Node::Path(path)] if path.is_visible() => Some(Clip {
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

fn paint(paint: &usvg::Paint, opacity: Opacity) -> Option<Paint> {
    let at = |x, y| point(pt(x), pt(y));
    match paint {
        usvg::Paint::Color(own) => Some(color(*own, opacity).into()),
        usvg::Paint::LinearGradient(own) => {
            let [from, to] = [at(own.x1(), own.y1()), at(own.x2(), own.y2())];
            Some(Paint::svg_linear(
                from,
                to,
                &stops(own, opacity)?,
                own.transform(),
            ))
        }
        usvg::Paint::RadialGradient(own) => {
            let circle = |centre, radius| Circle {
                centre,
                radius: pt(radius),
            };
            let from = circle(at(own.fx(), own.fy()), own.fr().get());
            let to = circle(at(own.cx(), own.cy()), own.r().get());
            Paint::svg_radial(from, to, &stops(own, opacity)?, own.transform())
        }
        usvg::Paint::Pattern(_) => None,
    }
}

fn color(color: usvg::Color, opacity: Opacity) -> Color {
    Color {
        rgb: [color.red, color.green, color.blue],
        alpha: opacity.to_u8(),
    }
}

/// `None` for a gradient that repeats or reflects, or that mixes its colours in linear light.
fn stops(gradient: &BaseGradient, opacity: Opacity) -> Option<Vec<Stop>> {
    let is_plain = gradient.spread_method() == SpreadMethod::Pad
        && gradient.color_interpolation() == ColorInterpolation::SRGB;
    let stops = gradient.stops().iter().map(|stop| Stop {
        offset: stop.offset().get(),
        color: color(stop.color(), stop.opacity() * opacity),
    });
    is_plain.then(|| stops.collect())
}

/// Adds one shape, or two where the stroke goes under the fill.
fn shapes(path: &usvg::Path, items: &mut Vec<Item>) -> Option<()> {
    let fill = match path.fill() {
        Some(fill) => Some(paint(fill.paint(), fill.opacity())?),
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
    let paint = paint(stroke.paint(), stroke.opacity())?;
    // Outlining dashes is work without a bound, and only resvg's work is counted in a PDF.
    let can_be_outlined =
        stroke.dasharray().is_none() && stroke.width().get() >= THINNEST_GRADIENT_STROKE;
    if paint.as_solid().is_none() && !can_be_outlined {
        return None;
    }
    Some(Stroke {
        paint,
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
