//! Cuts vast filter regions and pattern tiles down to the part that is seen, since resvg would
//! paint all of a tile, and up to 25 canvases for a region.

use resvg::usvg::filter::Filter;
use resvg::usvg::filtra_types::Primitive;
use resvg::usvg::roxmltree::Document;
use resvg::usvg::{Group, Node, NonZeroRect, Pattern, Rect, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::XmlEdits;
use super::parsed::patterns;
use super::style::{attribute, href};

/// A region or a tile is cut only if less than this share of it is needed.
const NEEDED_SHARE: f32 = 0.25;

/// Adds the edits that cut them, and says whether there are any.
pub fn trim_to_view(xml: &Document, tree: &Tree, edits: &mut XmlEdits) -> bool {
    if tree.filters().is_empty() && tree.patterns().is_empty() {
        return false;
    }
    let mut areas = NeededAreas::default();
    areas.group(tree.root(), tree.size().to_rect(0.0, 0.0));

    let mut elements = FxHashMap::default();
    let mut templates = FxHashSet::default();
    for element in xml.descendants() {
        elements.extend(attribute(element, "id").map(|id| (id, element)));
        templates.extend(href(element).and_then(|link| link.strip_prefix('#')));
    }
    // usvg gives new ids to its copies of an element, so an edit could spoil one unnoticed.
    if !areas.0.keys().all(|id| elements.contains_key(id.as_str())) {
        return false;
    }

    let mut is_trimmed = false;
    for (id, (whole, needed)) in &areas.0 {
        let element = elements[id.as_str()];
        let share = (needed.width() / whole.width()) * (needed.height() / whole.height());
        let stands_alone = href(element).is_none() && !templates.contains(id.as_str());
        if share > 0.0 && share < NEEDED_SHARE && stands_alone && !element.has_attribute("viewBox")
        {
            let units = format!("{}Units", element.tag_name().name());
            edits.set(element, &units, "userSpaceOnUse");
            edits.set(element, "x", needed.x());
            edits.set(element, "y", needed.y());
            edits.set(element, "width", needed.width());
            edits.set(element, "height", needed.height());
            is_trimmed = true;
        }
    }
    is_trimmed
}

/// For the id of each filter and pattern: its whole area, and the part that any use of it needs.
#[derive(Default)]
struct NeededAreas(FxHashMap<String, (Rect, Rect)>);

impl NeededAreas {
    /// `seen` is the part that matters, in the units of the group's parent. `None` is all.
    fn group(&mut self, group: &Group, seen: Option<Rect>) {
        // What lies just out of sight may be blurred or moved into it.
        let reach: f32 = group.filters().iter().map(|filter| reach(filter)).sum();
        let inside = |seen: Rect| seen.transform(group.transform().invert()?);
        let seen = seen.and_then(|seen| inside(seen)?.outset(reach, reach));
        for filter in group.filters() {
            let needed = seen.and_then(|seen| {
                // The margin keeps the smoothed edges of shapes.
                let margin = (seen.width() + seen.height()) * 0.02;
                let region = filter.rect().to_rect();
                seen.outset(margin, margin)?.intersect(&region)
            });
            self.add(filter.id(), filter.rect(), needed);
        }
        for node in group.children() {
            match node {
                Node::Group(inner) => self.group(inner, seen),
                Node::Path(path) => {
                    for pattern in patterns(path) {
                        let painted = || path.stroke_bounding_box()?.intersect(&seen?);
                        let needed = painted().and_then(|painted| used_corner(pattern, painted));
                        self.add(pattern.id(), pattern.rect(), needed);
                    }
                }
                Node::Text(_) | Node::Image(_) => {}
            }
            node.subroots(|root| self.group(root, None));
        }
    }

    fn add(&mut self, id: &str, whole: NonZeroRect, needed: Option<Rect>) {
        let whole = whole.to_rect();
        let needed = needed.unwrap_or(whole);
        let (_, all) = self.0.entry(id.to_owned()).or_insert((whole, needed));
        *all = all.join(&needed).unwrap_or(whole);
    }
}

/// How far a filter can carry a pixel.
fn reach(filter: &Filter) -> f32 {
    let reaches = filter.nodes().iter().map(|node| match &node.primitive {
        Primitive::GaussianBlur(blur) => 3.0 * blur.std_dev_x.max(blur.std_dev_y),
        Primitive::DropShadow(shadow) => {
            3.0 * shadow.std_dev_x.max(shadow.std_dev_y).max(0.0) + shadow.dx.hypot(shadow.dy)
        }
        Primitive::Offset(offset) => offset.dx.hypot(offset.dy),
        Primitive::Morphology(morphology) => morphology.radius_x.max(morphology.radius_y),
        Primitive::DisplacementMap(map) => map.scale.abs(),
        Primitive::Tile(_) | Primitive::Image(_) => f32::INFINITY,
        _ => 0.0,
    });
    reaches.map(|reach| reach.max(0.0)).sum()
}

/// The part of the tile, from its top left corner, that is enough to paint this area.
fn used_corner(pattern: &Pattern, painted: Rect) -> Option<Rect> {
    let tile = pattern.rect();
    let used = painted.transform(pattern.transform().invert()?)?;
    let side = |first: f32, last: f32, whole: f32| {
        let is_within = first >= -0.001 * last && last > 0.0;
        if is_within {
            whole.min(last * 1.05)
        } else {
            whole
        }
    };
    let [x, y] = [tile.x(), tile.y()];
    let width = side(used.left() - x, used.right() - x, tile.width());
    let height = side(used.top() - y, used.bottom() - y, tile.height());
    Rect::from_xywh(x, y, width, height)
}
