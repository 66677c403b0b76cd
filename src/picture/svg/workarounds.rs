//! Edits an SVG's text where usvg would misread it: a plain `space` attribute, and strokes that
//! should not scale.

use resvg::usvg::roxmltree::{Document, Node};
use resvg::usvg::{self, Tree};

use super::edits::XmlEdits;
use super::parsed::walk;
use super::remarks::Remarks;
use super::style::{SvgStyles, attribute};
use crate::base::diag::Result;
use crate::base::geom::{Transform, unit_lengths};

/// Strokes are numbered from here in their miter limits, by which they are found again in a tree.
const FIRST_TAG: usize = 1_000_000;

/// The edits that the document needs. `probe` parses it with some edits made.
pub fn edits(
    xml: &Document,
    styles: &SvgStyles,
    remarks: &Remarks,
    probe: impl Fn(&XmlEdits) -> Result<Tree>,
) -> Result<XmlEdits> {
    let mut edits = XmlEdits::default();
    // usvg takes a plain `space` for `xml:space`, and browsers ignore it.
    for node in xml.descendants() {
        let spaces = node.attributes().filter(|each| each.name() == "space");
        if attribute(node, "space") == Some("preserve") && spaces.count() == 1 {
            edits.set(node, "space", "default");
        }
    }

    let is_non_scaling = |node: &Node| {
        let effect = styles.get(*node, "vector-effect");
        effect == Some("non-scaling-stroke") && !node.has_tag_name("g") && !node.has_tag_name("svg")
    };
    let non_scaling = Vec::from_iter(xml.descendants().filter(is_non_scaling));
    if non_scaling.is_empty() {
        return Ok(edits);
    }
    let mut tagged = edits.clone();
    for (tag, &node) in (FIRST_TAG..).zip(&non_scaling) {
        force(node, &[("stroke-miterlimit", tag.to_string())], &mut tagged);
    }
    let uses = tagged_strokes(&probe(&tagged)?, non_scaling.len());
    for (node, uses) in non_scaling.into_iter().zip(uses) {
        unscale_stroke(node, &uses, remarks, &mut edits);
    }
    Ok(edits)
}

/// Gives an element these properties, whatever its style says.
fn force(node: Node, properties: &[(&str, String)], edits: &mut XmlEdits) {
    let mut style = String::new();
    for (name, value) in properties {
        style += &format!("{name}:{value}!important;");
    }
    style += attribute(node, "style").unwrap_or("");
    edits.set(node, "style", style);
}

/// One place where a non-scaling stroke is drawn.
#[derive(Clone)]
struct StrokeUse {
    stroke: usvg::Stroke,
    transform: Transform,
}

/// The uses of each of the first `count` tags.
fn tagged_strokes(tree: &Tree, count: usize) -> Vec<Vec<StrokeUse>> {
    let mut uses = vec![Vec::new(); count];
    walk(
        tree.root(),
        Transform::identity(),
        &mut |node, transform| {
            if let usvg::Node::Path(path) = node
                && let Some(stroke) = path.stroke()
                && let Some(index) = (stroke.miterlimit().get() as usize).checked_sub(FIRST_TAG)
                && let Some(uses) = uses.get_mut(index)
            {
                let stroke = stroke.clone();
                uses.push(StrokeUse { stroke, transform });
            }
        },
    );
    uses
}

/// Divides a stroke's lengths by the scale that it is under, which usvg then multiplies them by.
fn unscale_stroke(node: Node, uses: &[StrokeUse], remarks: &Remarks, edits: &mut XmlEdits) {
    let Some(StrokeUse { stroke, transform }) = uses.first() else {
        return;
    };
    let scale = (transform.sx * transform.sy - transform.kx * transform.ky)
        .abs()
        .sqrt();
    let mut lengths = uses.iter().flat_map(|each| unit_lengths(each.transform));
    if lengths.any(|length| (length / scale - 1.0).abs() > 0.1) {
        remarks.doubt("a non-scaling stroke that is stretched or copied varies in width");
    }
    if !scale.is_normal() || (scale - 1.0).abs() < 0.001 {
        return;
    }
    let unscaled = |length: f32| (length / scale).to_string();
    let mut properties = vec![("stroke-width", unscaled(stroke.width().get()))];
    // Dashes that are shares of a `pathLength` have no units to scale.
    if let Some(dashes) = stroke
        .dasharray()
        .filter(|_| !node.has_attribute("pathLength"))
    {
        let dashes: Vec<_> = dashes.iter().copied().map(unscaled).collect();
        properties.push(("stroke-dasharray", dashes.join(" ")));
        properties.push(("stroke-dashoffset", unscaled(stroke.dashoffset())));
    }
    force(node, &properties, edits);
}
