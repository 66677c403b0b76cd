//! A page as the tree that a browser makes of it. html5ever parses, and this keeps the nodes.

use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};

use html5ever::tendril::{StrTendril, TendrilSink};
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::{Attribute, LocalName, ParseOpts, QualName, ns};

use crate::base::limits;
use crate::markup::HtmlElement;

/// An element, or a text, which has no name.
pub struct DomNode {
    name: LocalName,
    attributes: Vec<Attribute>,
    pub own_text: String,
    pub children: Vec<DomNode>,
    /// The bytes of text in it, spaces apart, and how many of them are in links.
    pub letters: usize,
    pub linked_letters: usize,
    /// The same count for all that comes before it.
    pub position: usize,
}

impl DomNode {
    /// `None` if the page is over the limits.
    pub fn parse(mut html: &str) -> Option<Self> {
        /// The parser slows as the nesting deepens, so the limits are checked this often.
        const STEP: usize = 4096;
        let sink = DomSink::default();
        sink.add("#document", Vec::new(), "");
        let mut parser = html5ever::parse_document(sink, ParseOpts::default());
        while !html.is_empty() {
            let (part, rest) = html.split_at(html.floor_char_boundary(STEP));
            parser.process(part.into());
            html = rest;
            if parser.tokenizer.sink.sink.is_over_limit.get() {
                return None;
            }
        }
        Self::of(&mut parser.finish(), 0, 0, 0)
    }

    fn of(nodes: &mut [SinkNode], index: usize, depth: usize, position: usize) -> Option<Self> {
        if depth > limits::RULEBOOK_NESTING {
            return None;
        }
        let own = &mut nodes[index];
        let mut node = Self {
            name: own.name.local.clone(),
            attributes: std::mem::take(&mut own.attributes),
            letters: own.text.split_whitespace().map(str::len).sum(),
            own_text: std::mem::take(&mut own.text),
            children: Vec::new(),
            linked_letters: 0,
            position,
        };
        // A browser shows none of what is in these.
        if node.is(&[
            "script", "style", "noscript", "template", "noframes", "iframe",
        ]) {
            return Some(node);
        }
        for child in std::mem::take(&mut own.children) {
            let child = Self::of(nodes, child, depth + 1, position + node.letters)?;
            node.letters += child.letters;
            node.linked_letters += child.linked_letters;
            node.children.push(child);
        }
        if node.link().is_some() {
            node.linked_letters = node.letters;
        }
        Some(node)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it has one of these names.
    pub fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.name())
    }

    /// An attribute's value, which is "" if it is missing.
    pub fn get(&self, name: &str) -> &str {
        self.attribute(name).unwrap_or_default().trim()
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|it| &*it.name.local == name);
        found.map(|attribute| &*attribute.value)
    }

    /// Where it leads, if it is a link.
    pub fn link(&self) -> Option<&str> {
        self.attribute("href").filter(|_| self.is(&["a"]))
    }

    /// Itself and all that is in it, in order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut ahead = vec![self];
        std::iter::from_fn(move || {
            let node = ahead.pop()?;
            ahead.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// The first element in it with this name.
    pub fn find(&self, name: &str) -> Option<&Self> {
        self.descendants().find(|node| node.name() == name)
    }

    /// All its text, with a new line before each block.
    pub fn text(&self) -> String {
        String::from_iter(
            self.descendants()
                .map(|node| match HtmlElement::named(node.name()) {
                    Some(element) if element.ends_line() => "\n",
                    _ => &node.own_text,
                }),
        )
    }
}

/// A node while the parser may still move it. Nodes refer to each other by index.
struct SinkNode {
    name: QualName,
    attributes: Vec<Attribute>,
    text: String,
    parent: Option<usize>,
    children: Vec<usize>,
    /// When it was last put in the tree.
    depth: usize,
}

#[derive(Default)]
struct DomSink {
    nodes: RefCell<Vec<SinkNode>>,
    is_over_limit: Cell<bool>,
}

impl DomSink {
    fn add(&self, name: &str, attributes: Vec<Attribute>, text: &str) -> usize {
        let mut nodes = self.nodes.borrow_mut();
        nodes.push(SinkNode {
            name: QualName::new(None, ns!(), name.into()),
            attributes,
            text: text.to_owned(),
            parent: None,
            children: Vec::new(),
            depth: 0,
        });
        nodes.len() - 1
    }

    /// Puts `child` before a `sibling`, or else last.
    fn insert(&self, parent: usize, sibling: Option<usize>, child: NodeOrText<usize>) {
        let child = match child {
            NodeOrText::AppendNode(node) => node,
            NodeOrText::AppendText(text) => {
                let mut nodes = self.nodes.borrow_mut();
                let last = nodes[parent].children.last().copied();
                match last.filter(|&last| sibling.is_none() && !nodes[last].text.is_empty()) {
                    Some(last) => return nodes[last].text += &text,
                    None => drop(nodes),
                }
                self.add("", Vec::new(), &text)
            }
        };
        self.remove_from_parent(&child);
        let mut nodes = self.nodes.borrow_mut();
        let children = &mut nodes[parent].children;
        let at = sibling.and_then(|sibling| children.iter().rposition(|&it| it == sibling));
        children.insert(at.unwrap_or(children.len()), child);
        (nodes[child].parent, nodes[child].depth) = (Some(parent), nodes[parent].depth + 1);
        if nodes[child].depth > limits::RULEBOOK_NESTING || nodes.len() > limits::RULEBOOK_NODES {
            self.is_over_limit.set(true);
        }
    }

    fn parent_of(&self, node: usize) -> Option<usize> {
        self.nodes.borrow()[node].parent
    }
}

impl TreeSink for DomSink {
    type Handle = usize;
    type Output = Vec<SinkNode>;
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) -> Vec<SinkNode> {
        self.nodes.into_inner()
    }

    fn get_document(&self) -> usize {
        0
    }

    fn elem_name<'a>(&'a self, target: &'a usize) -> Ref<'a, QualName> {
        Ref::map(self.nodes.borrow(), |nodes| &nodes[*target].name)
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> usize {
        let element = self.add("", attributes, "");
        self.nodes.borrow_mut()[element].name = name;
        element
    }

    fn create_comment(&self, _: StrTendril) -> usize {
        self.add("", Vec::new(), "")
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> usize {
        self.create_comment(data)
    }

    fn append(&self, parent: &usize, child: NodeOrText<usize>) {
        self.insert(*parent, None, child);
    }

    fn append_before_sibling(&self, sibling: &usize, child: NodeOrText<usize>) {
        self.append_based_on_parent_node(sibling, &0, child);
    }

    fn append_based_on_parent_node(
        &self,
        element: &usize,
        other: &usize,
        child: NodeOrText<usize>,
    ) {
        match self.parent_of(*element) {
            Some(parent) => self.insert(parent, Some(*element), child),
            None => self.insert(*other, None, child),
        }
    }

    fn remove_from_parent(&self, target: &usize) {
        let mut nodes = self.nodes.borrow_mut();
        if let Some(parent) = nodes[*target].parent.take()
            && let Some(at) = nodes[parent].children.iter().rposition(|it| it == target)
        {
            nodes[parent].children.remove(at);
        }
    }

    fn reparent_children(&self, node: &usize, new_parent: &usize) {
        let children = std::mem::take(&mut self.nodes.borrow_mut()[*node].children);
        for child in children {
            self.append(new_parent, NodeOrText::AppendNode(child));
        }
    }

    /// Of two attributes with one name, only the first is ever read.
    fn add_attrs_if_missing(&self, target: &usize, attributes: Vec<Attribute>) {
        let own = &mut self.nodes.borrow_mut()[*target].attributes;
        own.extend(attributes);
    }

    fn get_template_contents(&self, target: &usize) -> usize {
        *target
    }

    fn same_node(&self, x: &usize, y: &usize) -> bool {
        x == y
    }

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn set_quirks_mode(&self, _: QuirksMode) {}

    fn parse_error(&self, _: Cow<'static, str>) {}
}
