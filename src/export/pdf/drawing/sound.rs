//! Which parts of an SVG come out right as vectors, through svg2pdf and in every PDF viewer.

use resvg::usvg::{self, ClipPath, Group, ImageKind, Mask, Node, Paint, SpreadMethod};

use crate::base::geom::Transform;
use crate::picture::svg::paint::{Part, extent, visit};

/// A clip path of more shapes than this is not searched for overlaps.
const MOST_CLIP_SHAPES: usize = 200;

/// The outermost nodes that must be painted, in the order in which they are drawn.
pub fn parts_to_paint<'a>(group: &'a Group, outer: Transform, parts: &mut Vec<Part<'a>>) {
    let transform = outer.pre_concat(group.transform());
    for node in group.children() {
        if needs_painting(node) {
            parts.push(Part { node, transform });
        } else if let Some(inner) = inside(node) {
            parts_to_paint(inner, transform, parts);
        }
    }
}

/// What a group holds, or the outlines of a text.
pub fn inside(node: &Node) -> Option<&Group> {
    match node {
        Node::Group(group) => Some(group),
        Node::Text(text) => Some(text.flattened()),
        Node::Path(_) | Node::Image(_) => None,
    }
}

/// Whether the node itself cannot stay as vectors. That includes a mask or an inner SVG round a
/// bitmap, since only painting them leaves out what they hide of it.
pub fn needs_painting(node: &Node) -> bool {
    match node {
        Node::Group(group) => {
            !group.filters().is_empty()
                || group
                    .mask()
                    .is_some_and(|mask| !is_sound_mask(mask) || has_bitmap(group))
                || !group.clip_path().is_none_or(is_sound_clip)
        }
        Node::Path(path) => !paints(path).all(|(paint, _)| is_sound_paint(paint)),
        Node::Image(image) => match image.kind() {
            ImageKind::SVG(tree) => !is_sound(tree.root()) || has_bitmap(tree.root()),
            _ => false,
        },
        Node::Text(_) => false,
    }
}

fn has_bitmap(group: &Group) -> bool {
    let mut is_found = false;
    visit(
        group,
        &mut |node| {
            is_found |=
                matches!(node, Node::Image(image) if !matches!(image.kind(), ImageKind::SVG(_)))
        },
    );
    is_found
}

fn is_sound(group: &Group) -> bool {
    let mut children = group.children().iter();
    children.all(|node| !needs_painting(node) && inside(node).is_none_or(is_sound))
}

/// The paints of a path's fill and stroke, each with its opacity.
pub fn paints(path: &usvg::Path) -> impl Iterator<Item = (&Paint, f32)> {
    let fill = path.fill().map(|fill| (fill.paint(), fill.opacity().get()));
    let stroke = path
        .stroke()
        .map(|line| (line.paint(), line.opacity().get()));
    fill.into_iter().chain(stroke)
}

/// PDF has no gradient that repeats or reflects.
fn is_sound_paint(paint: &Paint) -> bool {
    match paint {
        Paint::Color(_) => true,
        Paint::LinearGradient(gradient) => gradient.spread_method() == SpreadMethod::Pad,
        Paint::RadialGradient(gradient) => gradient.spread_method() == SpreadMethod::Pad,
        Paint::Pattern(pattern) => is_sound(pattern.root()),
    }
}

/// PDF weighs colours otherwise for their lightness, and viewers differ on transparency in a mask.
fn is_sound_mask(mask: &Mask) -> bool {
    mask.mask().is_none() && is_sound(mask.root()) && is_opaque_grey(mask.root())
}

fn is_opaque_grey(group: &Group) -> bool {
    let is_plain = group.opacity().get() == 1.0 && group.mask().is_none();
    let is_child_so = |node: &Node| match node {
        Node::Path(path) => paints(path).all(|(paint, opacity)| opacity == 1.0 && is_grey(paint)),
        _ => inside(node).is_some_and(is_opaque_grey),
    };
    is_plain && group.children().iter().all(is_child_so)
}

fn is_grey(paint: &Paint) -> bool {
    let is_neutral = |color: usvg::Color| color.red == color.green && color.green == color.blue;
    let is_stop_so = |stop: &usvg::Stop| stop.opacity().get() == 1.0 && is_neutral(stop.color());
    match paint {
        Paint::Color(color) => is_neutral(*color),
        Paint::LinearGradient(gradient) => gradient.stops().iter().all(is_stop_so),
        Paint::RadialGradient(gradient) => gradient.stops().iter().all(is_stop_so),
        Paint::Pattern(_) => false,
    }
}

/// svg2pdf joins a clip's shapes into one path, in which those that overlap may cancel out.
fn is_sound_clip(clip: &ClipPath) -> bool {
    let shapes = clip.root().children();
    if clip.clip_path().is_some() || shapes.len() > MOST_CLIP_SHAPES {
        return false;
    }
    let mut earlier: Vec<usvg::Rect> = Vec::new();
    for shape in shapes {
        let (Some((path, _)), Some(bounds)) = (lone_path(shape), extent(shape)) else {
            return false;
        };
        let overlaps = earlier
            .iter()
            .any(|other| other.intersect(&bounds).is_some());
        if overlaps || (is_even_odd(path) && shapes.len() > 1) {
            return false;
        }
        earlier.push(bounds);
    }
    true
}

/// Whether the path is filled by the even-odd rule.
pub fn is_even_odd(path: &usvg::Path) -> bool {
    path.fill()
        .is_some_and(|fill| fill.rule() == usvg::FillRule::EvenOdd)
}

/// The path that a node is, or that it only transforms, with that transform.
pub fn lone_path(node: &Node) -> Option<(&usvg::Path, Transform)> {
    match node {
        Node::Path(path) => Some((path, Transform::identity())),
        Node::Group(group) if group.clip_path().is_none() => match group.children() {
            [Node::Path(path)] => Some((path, group.transform())),
            _ => None,
        },
        _ => None,
    }
}
