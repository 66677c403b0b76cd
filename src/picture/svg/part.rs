//! Lifts one drawing out of a sheet of them, as an SVG of its own.

use std::collections::BTreeMap;
use std::fmt::Write;

use quick_xml::escape::escape;
use resvg::usvg::roxmltree::{Document, Node};
use rustc_hash::FxHashSet;

use super::style::attribute;
use crate::base::diag::{Diagnostic, Result, did_you_mean, error, warning};

/// The attributes that place or hide an element on the sheet, and so mean nothing off it.
const PLACING_ATTRIBUTES: [&str; 6] = ["x", "y", "width", "height", "viewBox", "display"];

/// One element of a sheet, with all that it needs to be drawn.
pub struct SvgPart {
    /// The XML declaration and any entities.
    prolog: String,
    /// The root's attributes, which the element may inherit.
    attributes: String,
    body: String,
    /// The `viewBox` of a symbol. Any other element is as large as what it draws.
    pub view_box: Option<String>,
}

impl SvgPart {
    /// The element with this `id` in the file called `name`.
    pub fn of(sheet: &Document, id: &str, name: &str) -> Result<Self> {
        let mut by_id = BTreeMap::new();
        for node in sheet.descendants() {
            if let Some(id) = attribute(node, "id") {
                by_id.entry(id).or_insert(node);
            }
        }
        let Some(&element) = by_id.get(id) else {
            let fault = error!(UnknownName, "`{name}` has no drawing with the id `{id}`");
            return Err(fault.hint(if by_id.is_empty() {
                "give the drawing an id in your editor, or leave out the #".to_owned()
            } else {
                did_you_mean(id, by_id.keys())
            }));
        };

        let root = sheet.root_element();
        let view_box = element.attribute("viewBox");
        let mut body = String::new();
        let titles = element
            .children()
            .filter(|child| child.has_tag_name("title"));
        body.extend(titles.map(source));
        let _ = write!(body, "<defs>{}</defs>", definitions(element, &by_id));
        body += &in_its_groups(element, view_box.is_none());
        Ok(Self {
            prolog: sheet.input_text()[..root.range().start].to_owned(),
            attributes: attributes(root, true),
            body,
            view_box: view_box.map(str::to_owned),
        })
    }

    /// The text of an SVG file that shows the part within `view_box`.
    pub fn document(&self, view_box: &str) -> String {
        let Self {
            prolog,
            attributes,
            body,
            ..
        } = self;
        let view_box = escape(view_box);
        format!("{prolog}<svg{attributes} viewBox=\"{view_box}\">{body}</svg>")
    }
}

/// Warns of a sheet of line icons that leaves their strokes to the web page that shows them.
pub fn lacks_strokes(sheet: &Document, name: &str) -> Option<Diagnostic> {
    let has_lines = sheet.descendants().any(|node| node.has_tag_name("line"));
    if !has_lines || sheet.input_text().contains("stroke") {
        return None;
    }
    let fault = warning!(
        SvgFeature,
        "the lines in `{name}` have no stroke, so its icons print as blots"
    );
    Some(fault.hint(
        "add fill=\"none\" stroke=\"black\" stroke-width=\"2\" stroke-linecap=\"round\" \
             to its <svg> tag",
    ))
}

fn source<'a>(node: Node<'_, 'a>) -> &'a str {
    &node.document().input_text()[node.range()]
}

/// The style sheets, and whatever the element or its groups refer to, directly or not.
fn definitions(element: Node, by_id: &BTreeMap<&str, Node>) -> String {
    let all = element.document().descendants();
    let mut needed = Vec::from_iter(all.filter(|node| node.has_tag_name("style")));
    let mut unread = Vec::from_iter(needed.iter().flat_map(Node::descendants));
    unread.extend(element.descendants().chain(element.ancestors()));

    let mut seen = FxHashSet::from_iter(element.descendants().map(|node| node.id()));
    while let Some(node) = unread.pop() {
        for &target in references(node).filter_map(|id| by_id.get(id)) {
            if seen.insert(target.id()) {
                needed.push(target);
                seen.extend(target.descendants().map(|inner| inner.id()));
                unread.extend(target.descendants());
            }
        }
    }
    needed.into_iter().map(source).collect()
}

/// Every word after a `#` in the node's text or attributes. Colours among them match no id.
fn references<'a>(node: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    let values = node.attributes().map(|attribute| attribute.value());
    let texts = values.chain(node.text().filter(|_| node.is_text()));
    let marked = texts.flat_map(|text| text.split('#').skip(1));
    marked.filter_map(|rest| rest.split([')', '"', '\'', ' ', ';']).next())
}

/// The element inside copies of the groups that hold it, so that it has their colours. It also has
/// their transforms if it is to be drawn `as_on_the_sheet`.
fn in_its_groups(element: Node, as_on_the_sheet: bool) -> String {
    let is_container = matches!(element.tag_name().name(), "g" | "svg" | "symbol");
    let mut groups = Vec::from_iter(element.ancestors().filter(Node::is_element));
    groups.pop();
    let mut text = String::new();
    if is_container {
        text.extend(element.children().map(source));
    } else {
        text += source(groups.remove(0));
    }
    for group in groups {
        text = format!("<g{}>{text}</g>", attributes(group, as_on_the_sheet));
    }
    text
}

/// The node's namespaces and plain attributes as text, without those that place or hide it.
fn attributes(node: Node, keeps_transform: bool) -> String {
    let mut text = String::new();
    for namespace in node.namespaces() {
        let prefix = namespace.name().map(|name| format!(":{name}"));
        let uri = escape(namespace.uri());
        let _ = write!(text, " xmlns{}=\"{uri}\"", prefix.unwrap_or_default());
    }
    for attribute in node.attributes() {
        let name = attribute.name();
        let is_dropped =
            PLACING_ATTRIBUTES.contains(&name) || (name == "transform" && !keeps_transform);
        if is_dropped || attribute.namespace().is_some() {
            continue;
        }
        let mut declarations = Vec::from_iter(attribute.value().split(';'));
        declarations.retain(|part| name != "style" || !part.trim_start().starts_with("display"));
        let _ = write!(text, " {name}=\"{}\"", escape(declarations.join(";")));
    }
    text
}
