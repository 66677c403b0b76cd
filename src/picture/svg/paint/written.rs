//! Changes a usvg tree, which cannot be edited, by writing it out and reading it again.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use resvg::usvg::filter::{Input, Kind};
use resvg::usvg::roxmltree::{self, Document};
use resvg::usvg::{self, Group, ImageHrefResolver, ImageKind, Node, Tree};

use super::Edits;

/// The tree with its text as outlines, after `edit` has changed the written `<svg>` element.
/// `None` if `edit` gives up.
pub fn rewrite(
    tree: &Tree,
    edit: impl FnOnce(roxmltree::Node, &mut Edits) -> Option<()>,
) -> Option<Tree> {
    let text = written(tree)?;
    let xml = Document::parse(&text).ok()?;
    let mut edits = Edits::default();
    edit(xml.root_element(), &mut edits)?;
    let options = usvg::Options {
        image_href_resolver: ImageHrefResolver {
            resolve_data: Box::new(|media_type, data, options| match media_type {
                "image/png" => Some(ImageKind::PNG(data)),
                "image/jpeg" => Some(ImageKind::JPEG(data)),
                _ => Tree::from_data(&data, options).ok().map(ImageKind::SVG),
            }),
            resolve_string: Box::new(|_, _| None),
        },
        ..Default::default()
    };
    Tree::from_str(&edits.applied_to(xml.root()), &options).ok()
}

/// As usvg writes it, with the inputs of lighting effects, which it leaves out, put back.
fn written(tree: &Tree) -> Option<String> {
    let text = tree.to_string(&usvg::WriteOptions {
        indent: usvg::Indent::None,
        ..Default::default()
    });
    if !text.contains("Lighting") {
        return Some(text);
    }
    let xml = Document::parse(&text).ok()?;
    let mut edits = Edits::default();
    let filters = xml.descendants().filter(|node| node.has_tag_name("filter"));
    for (filter, element) in tree.filters().iter().zip(filters) {
        for (primitive, element) in filter.primitives().iter().zip(element.children()) {
            let input = match primitive.kind() {
                Kind::DiffuseLighting(light) => light.input(),
                Kind::SpecularLighting(light) => light.input(),
                _ => continue,
            };
            let name = match input {
                Input::SourceGraphic => "SourceGraphic",
                Input::SourceAlpha => "SourceAlpha",
                Input::Reference(name) => name,
            };
            edits.set(element, "in", name);
        }
    }
    Some(edits.applied_to(xml.root()))
}

/// Whether [`rewrite`] keeps all of the tree. usvg writes neither the pictures in filters nor
/// clip paths with groups in groups as they were.
pub fn survives_rewriting(tree: &Tree) -> bool {
    let is_path = |node: &Node| matches!(node, Node::Path(_));
    let is_shallow = |node: &Node| match node {
        Node::Group(group) => group.children().iter().all(is_path),
        Node::Text(text) => text.flattened().children().iter().all(is_path),
        _ => true,
    };
    let mut clipping = tree
        .clip_paths()
        .iter()
        .flat_map(|clip| clip.root().children());
    let mut effects = tree.filters().iter().flat_map(|filter| filter.primitives());
    let mut survives = clipping.all(is_shallow)
        && !effects.any(|primitive| matches!(primitive.kind(), Kind::Image(_)));
    visit(tree.root(), &mut |node| {
        if let Node::Image(image) = node
            && let ImageKind::SVG(inner) = image.kind()
        {
            survives &= inner.filters().is_empty() && survives_rewriting(inner);
        }
    });
    survives
}

/// Each child of a group, with the element that it was written as.
pub fn paired<'t, 'a, 'input>(
    group: &'t Group,
    element: roxmltree::Node<'a, 'input>,
) -> impl Iterator<Item = (&'t Node, roxmltree::Node<'a, 'input>)> {
    let is_drawn = |child: &roxmltree::Node| child.is_element() && !child.has_tag_name("defs");
    let elements = element.children().filter(is_drawn);
    group.children().iter().zip(elements)
}

/// Calls `each` on every node below a group, in masks, patterns and the like too.
pub fn visit(group: &Group, each: &mut dyn FnMut(&Node)) {
    for node in group.children() {
        each(node);
        if let Node::Group(inner) = node {
            visit(inner, each);
        }
        node.subroots(|root| visit(root, each));
    }
}

/// The address by which an `<image>` holds a file. `format` is `png` or `jpeg`.
pub fn embed(format: &str, bytes: &[u8]) -> String {
    let encoded = BASE64_STANDARD.encode(bytes);
    format!("data:image/{format};base64,{encoded}")
}
