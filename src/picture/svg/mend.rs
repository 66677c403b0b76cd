//! Rewrites what usvg would misread in an SVG's text as something that it reads rightly.

use resvg::usvg::roxmltree::{Attribute, Document, Node};
use resvg::usvg::{self, Group, Tree};

use super::remarks;
use super::style::{Styles, href};
use crate::base::diag::Result;
use crate::base::geom::{Transform, unit_lengths};
use crate::picture::svg::paint::Edits;

/// The properties that usvg applies twice to an inner `<svg>`, each with the value that does nothing.
const DOUBLED: [(&str, &str); 6] = [
    ("opacity", "1"),
    ("transform", "scale(1)"),
    ("filter", "none"),
    ("mask", "none"),
    ("clip-path", "none"),
    ("mix-blend-mode", "normal"),
];

/// Strokes are numbered from here in their miter limits, by which they are found again in a tree.
const FIRST_TAG: usize = 1_000_000;

/// The mended text, or `None` if there is nothing to mend. `probe` parses a text.
pub fn mended(
    xml: &Document,
    styles: &Styles,
    probe: impl Fn(&str) -> Result<Tree>,
) -> Result<Option<String>> {
    let mut edits = inner_svgs(xml, styles);
    // usvg takes a plain `space` for `xml:space`.
    for node in xml.descendants() {
        if node.attribute("space") == Some("preserve") && node.attributes().all(is_not_xml_space) {
            edits.set(node, "space", "default");
        }
    }
    let is_fixed = |node: &Node| {
        let effect = styles.get(*node, "vector-effect");
        effect == Some("non-scaling-stroke") && !node.has_tag_name("g") && !node.has_tag_name("svg")
    };
    let fixed: Vec<Node> = xml.descendants().filter(is_fixed).collect();
    if !fixed.is_empty() {
        let mut tagged = edits.clone();
        for (index, &node) in fixed.iter().enumerate() {
            let tag = (FIRST_TAG + index).to_string();
            force(node, &[("stroke-miterlimit", tag)], &mut tagged);
        }
        let tree = probe(&tagged.applied_to(xml.root()))?;
        let mut uses = vec![Vec::new(); fixed.len()];
        find_strokes(tree.root(), Transform::identity(), &mut uses);
        for (&node, uses) in fixed.iter().zip(uses) {
            unscale_stroke(node, &uses, &mut edits);
        }
    }
    Ok((!edits.is_empty()).then(|| edits.applied_to(xml.root())))
}

/// Moves the doubled properties of each inner `<svg>` to a group around it.
fn inner_svgs(xml: &Document, styles: &Styles) -> Edits {
    let mut edits = Edits::default();
    let inside = xml.root_element().descendants().skip(1);
    for node in inside.filter(|node| node.has_tag_name("svg")) {
        let mut moved = String::new();
        let mut cleared = Vec::new();
        for (name, nothing) in DOUBLED {
            if let Some(value) = styles.get(node, name).filter(|&value| value != nothing) {
                moved += &format!("{name}:{value}!important;");
                cleared.push((name, nothing.to_owned()));
            }
        }
        if cleared.is_empty() {
            continue;
        }
        if is_used(node) {
            remarks::loss("an <svg> that is copied by <use> has an opacity, transform or effect");
            continue;
        }
        let moved = quick_xml::escape::escape(moved);
        edits.insert(node.range().start, format!("<g style=\"{moved}\">"));
        force(node, &cleared, &mut edits);
        edits.insert(node.range().end, "</g>".to_owned());
    }
    edits
}

fn is_not_xml_space(attribute: Attribute) -> bool {
    attribute.name() != "space" || attribute.namespace().is_none()
}

fn is_used(node: Node) -> bool {
    let Some(id) = node.attribute("id") else {
        return false;
    };
    let mut links = node.document().descendants().filter_map(href);
    links.any(|link| link.strip_prefix('#') == Some(id))
}

/// Gives an element these properties, whatever its style says.
fn force(node: Node, properties: &[(&str, String)], edits: &mut Edits) {
    let mut style = String::new();
    for (name, value) in properties {
        style += &format!("{name}:{value}!important;");
    }
    style += node.attribute("style").unwrap_or("");
    edits.set(node, "style", style);
}

/// One place where a non-scaling stroke is drawn.
#[derive(Clone)]
struct StrokeUse {
    stroke: usvg::Stroke,
    transform: Transform,
}

fn find_strokes(group: &Group, outer: Transform, uses: &mut [Vec<StrokeUse>]) {
    let transform = outer.pre_concat(group.transform());
    if let Some(mask) = group.mask() {
        find_strokes(mask.root(), transform, uses);
    }
    for node in group.children() {
        match node {
            usvg::Node::Group(inner) => find_strokes(inner, transform, uses),
            usvg::Node::Text(text) => find_strokes(text.flattened(), transform, uses),
            usvg::Node::Path(path) => {
                if let Some(stroke) = path.stroke()
                    && let Some(index) = (stroke.miterlimit().get() as usize).checked_sub(FIRST_TAG)
                    && let Some(uses) = uses.get_mut(index)
                {
                    let stroke = stroke.clone();
                    uses.push(StrokeUse { stroke, transform });
                }
            }
            usvg::Node::Image(_) => {}
        }
    }
}

/// Divides a stroke's lengths by the scale that it is under, which usvg then multiplies them by.
fn unscale_stroke(node: Node, uses: &[StrokeUse], edits: &mut Edits) {
    let Some(StrokeUse { stroke, transform }) = uses.first() else {
        return;
    };
    let scale = (transform.sx * transform.sy - transform.kx * transform.ky)
        .abs()
        .sqrt();
    let mut lengths = uses.iter().flat_map(|each| unit_lengths(each.transform));
    if lengths.any(|length| (length / scale - 1.0).abs() > 0.1) {
        remarks::doubt("a non-scaling stroke that is stretched or copied varies in width");
    }
    if !scale.is_normal() || (scale - 1.0).abs() < 0.001 {
        return;
    }
    let unscaled = |length: f32| (length / scale).to_string();
    let mut properties = vec![("stroke-width", unscaled(stroke.width().get()))];
    if let Some(dashes) = stroke.dasharray() {
        let dashes: Vec<_> = dashes.iter().copied().map(unscaled).collect();
        properties.push(("stroke-dasharray", dashes.join(" ")));
        properties.push(("stroke-dashoffset", unscaled(stroke.dashoffset())));
    }
    force(node, &properties, edits);
}
