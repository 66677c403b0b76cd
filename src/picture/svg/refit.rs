//! Fits a parsed SVG's filters and patterns to resvg: cuts them to the part that is seen, and
//! restates the values that it would misread.

use resvg::tiny_skia::Point;
use resvg::usvg::filter::{ColorInterpolation, CompositeOperator, Filter, Kind, Primitive};
use resvg::usvg::roxmltree::Node as Element;
use resvg::usvg::{self, Group, Node, Paint, Rect, Tree};
use rustc_hash::FxHashMap;

use super::remarks;
use crate::base::geom::Transform;
use crate::picture::svg::paint::{Edits, extent, paired, rewrite, survives_rewriting};

/// The tree, changed where that makes it cheaper to paint or truer to a browser.
pub fn refitted(tree: Tree) -> Tree {
    if tree.filters().is_empty() && tree.patterns().is_empty() {
        return tree;
    }
    let refitted = rewrite(&tree, |svg, edits| {
        let definitions = svg.first_element_child()?.children();
        let filters = definitions.filter(|node| node.has_tag_name("filter"));
        let addresses = tree.filters().iter().map(std::sync::Arc::as_ptr);
        let mut refitter = Refitter {
            filters: addresses.zip(filters).collect(),
            edits,
            copies: 0,
            has_restated: false,
        };
        let seen = tree.size().to_rect(0.0, 0.0)?;
        refitter.group(tree.root(), svg, Transform::identity(), seen);
        if survives_rewriting(&tree) {
            return (refitter.copies > 0).then_some(());
        }
        if refitter.has_restated {
            remarks::doubt("a filter's shadow or displacement is only approximate");
        }
        None
    });
    refitted.unwrap_or(tree)
}

struct Refitter<'e, 'a, 'input> {
    /// The element that each filter was written as.
    filters: FxHashMap<*const Filter, Element<'a, 'input>>,
    edits: &'e mut Edits,
    /// How many changed copies of filters and patterns there are.
    copies: usize,
    has_restated: bool,
}

impl Refitter<'_, '_, '_> {
    /// `seen` is the part that matters, in the units of the group's parent.
    fn group(&mut self, group: &Group, element: Element, outer: Transform, seen: Rect) {
        let transform = outer.pre_concat(group.transform());
        let inverse = group.transform().invert();
        let Some(mut seen) = inverse.and_then(|inverse| seen.transform(inverse)) else {
            return;
        };
        // What lies just out of sight may be blurred or moved into it.
        for filter in group.filters() {
            let reach = reach(filter);
            seen = seen.outset(reach, reach).unwrap_or(filter.rect().to_rect());
        }
        if !group.filters().is_empty() {
            self.filters_of(group, element, transform, seen);
        }
        for (node, element) in paired(group, element) {
            match node {
                Node::Group(inner) => self.group(inner, element, transform, seen),
                Node::Text(text) => self.group(text.flattened(), element, transform, seen),
                Node::Path(path) => self.patterns_of(path, element, seen),
                Node::Image(_) => {}
            }
        }
    }

    fn filters_of(&mut self, group: &Group, element: Element, transform: Transform, seen: Rect) {
        let copies_before = self.copies;
        let mut links = String::new();
        for filter in group.filters() {
            let Some(&written) = self.filters.get(&std::sync::Arc::as_ptr(filter)) else {
                return;
            };
            let mut changes = Edits::default();
            for (primitive, element) in filter.primitives().iter().zip(written.children()) {
                restate(primitive, element, transform, &mut changes);
            }
            self.has_restated |= !changes.is_empty();
            if let Some(region) = smaller_region(group, seen) {
                changes.set(written, "x", region.x());
                changes.set(written, "y", region.y());
                changes.set(written, "width", region.width());
                changes.set(written, "height", region.height());
            }
            let mut id = filter.id().to_owned();
            if !changes.is_empty() {
                id = self.new_id();
                changes.set(written, "id", &id);
                self.edits
                    .insert(element.range().start, changes.applied_to(written));
            }
            links += &format!("url(#{id}) ");
        }
        if self.copies > copies_before {
            self.edits.set(element, "filter", links.trim_end());
        }
    }

    fn patterns_of(&mut self, path: &usvg::Path, element: Element, seen: Rect) {
        let fill = path.fill().map(|fill| ("fill", fill.paint()));
        let stroke = path.stroke().map(|stroke| ("stroke", stroke.paint()));
        for (property, paint) in fill.into_iter().chain(stroke) {
            if let Paint::Pattern(pattern) = paint
                && let Some(painted) = path.stroke_bounding_box().intersect(&seen)
                && let Some([width, height]) = smaller_tile(pattern, painted)
            {
                let id = self.new_id();
                let original = quick_xml::escape::escape(pattern.id());
                let transform =
                    crate::base::geom::matrix(pattern.transform()).map(|n| n.to_string());
                let transform = transform.join(" ");
                let copy = format!(
                    "<pattern id='{id}' href='#{original}' width='{width}' height='{height}' \
                     patternTransform='matrix({transform})'/>"
                );
                self.edits.insert(element.range().start, copy);
                self.edits
                    .set(element, property, format_args!("url(#{id})"));
            }
        }
    }

    fn new_id(&mut self) -> String {
        self.copies += 1;
        format!("cutdeck-refitted-{}", self.copies)
    }
}

/// How far a filter can carry a pixel.
fn reach(filter: &Filter) -> f32 {
    let reach_of = |primitive: &Primitive| match primitive.kind() {
        Kind::GaussianBlur(blur) => 3.0 * blur.std_dev_x().get().max(blur.std_dev_y().get()),
        Kind::DropShadow(shadow) => {
            let spread = shadow.std_dev_x().get().max(shadow.std_dev_y().get());
            3.0 * spread + shadow.dx().hypot(shadow.dy())
        }
        Kind::Offset(offset) => offset.dx().hypot(offset.dy()),
        Kind::Morphology(grow) => grow.radius_x().get().max(grow.radius_y().get()),
        Kind::DisplacementMap(map) => map.scale().abs(),
        Kind::Tile(_) | Kind::Image(_) => f32::INFINITY,
        _ => 0.0,
    };
    filter.primitives().iter().map(reach_of).sum()
}

/// Whether an effect leaves clear pixels clear, beyond its reach.
fn stays_near(primitive: &Primitive) -> bool {
    match primitive.kind() {
        Kind::Composite(composite) => {
            !matches!(composite.operator(), CompositeOperator::Arithmetic { .. })
        }
        Kind::GaussianBlur(_) | Kind::DropShadow(_) | Kind::Offset(_) => true,
        Kind::Morphology(_) | Kind::Merge(_) | Kind::Blend(_) => true,
        _ => false,
    }
}

/// The part of the region of a group's only filter that matters, if that is much smaller.
fn smaller_region(group: &Group, seen: Rect) -> Option<Rect> {
    let [filter] = group.filters() else {
        return None;
    };
    let mut needed = seen;
    if filter.primitives().iter().all(stays_near) {
        let content = group.children().iter().filter_map(extent).reduce(union)?;
        let reached = content.outset(reach(filter), reach(filter))?;
        needed = reached.intersect(&seen).unwrap_or(reached);
    }
    let whole = filter.rect().to_rect();
    // The margin keeps the smoothed edges of shapes.
    let margin = (needed.width() + needed.height()) * 0.02;
    let needed = needed.outset(margin, margin)?.intersect(&whole)?;
    let share = (needed.width() / whole.width()) * (needed.height() / whole.height());
    (share > 0.0 && share < 0.7).then_some(needed)
}

fn union(a: Rect, b: Rect) -> Rect {
    let left = a.left().min(b.left());
    let top = a.top().min(b.top());
    let right = a.right().max(b.right());
    let bottom = a.bottom().max(b.bottom());
    Rect::from_ltrb(left, top, right, bottom).unwrap_or(a)
}

/// The width and height of a tile that paints the same, if only a corner of one tile is used.
fn smaller_tile(pattern: &usvg::Pattern, painted: Rect) -> Option<[f32; 2]> {
    let used = painted.transform(pattern.transform().invert()?)?;
    let tile = pattern.rect();
    let side = |first: f32, last: f32, whole: f32| {
        let is_within = first >= -0.001 * last && last > 0.0;
        if is_within {
            whole.min(last * 1.05)
        } else {
            whole
        }
    };
    let width = side(
        used.left() - tile.x(),
        used.right() - tile.x(),
        tile.width(),
    );
    let height = side(
        used.top() - tile.y(),
        used.bottom() - tile.y(),
        tile.height(),
    );
    let share = (width / tile.width()) * (height / tile.height());
    (share < 0.25).then_some([width, height])
}

/// Changes an effect's values to those from which resvg gets the right result.
fn restate(primitive: &Primitive, element: Element, transform: Transform, changes: &mut Edits) {
    match primitive.kind() {
        Kind::Offset(offset) => {
            turn_offset([offset.dx(), offset.dy()], element, transform, changes)
        }
        Kind::DropShadow(shadow) => {
            turn_offset([shadow.dx(), shadow.dy()], element, transform, changes);
            // resvg takes this colour for a linear one.
            let color = shadow.color();
            let is_srgb = primitive.color_interpolation() == ColorInterpolation::SRGB;
            if is_srgb && color != usvg::Color::black() {
                let linear =
                    palette::Srgb::new(color.red, color.green, color.blue).into_linear::<f32>();
                let [r, g, b] =
                    [linear.red, linear.green, linear.blue].map(|n| (n * 255.0).round());
                changes.set(element, "flood-color", format_args!("rgb({r},{g},{b})"));
            }
        }
        // resvg multiplies by the scale twice.
        Kind::DisplacementMap(map) => {
            if map.scale() < 0.0 {
                remarks::loss("a displacement with a negative scale goes the other way");
            }
            changes.set(element, "scale", map.scale().abs().sqrt());
        }
        _ => {}
    }
}

/// resvg scales an offset with its element, but does not turn or mirror it.
fn turn_offset([dx, dy]: [f32; 2], element: Element, transform: Transform, changes: &mut Edits) {
    let is_upright = !transform.has_skew() && transform.sx > 0.0 && transform.sy > 0.0;
    if is_upright || (dx == 0.0 && dy == 0.0) {
        return;
    }
    let mut offset = Point::from_xy(dx, dy);
    let turn = Transform {
        tx: 0.0,
        ty: 0.0,
        ..transform
    };
    turn.map_point(&mut offset);
    let (across, down) = transform.get_scale();
    changes.set(element, "dx", offset.x / across);
    changes.set(element, "dy", offset.y / down);
}
