//! Changes to the text of an XML document.

use std::fmt::Display;
use std::ops::Range;

use resvg::usvg::roxmltree::Node;

/// Changes that are collected while a document is read, and then made together.
#[derive(Clone, Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    /// Whether nothing is to be changed.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives an element an attribute, in place of any that it has of that name.
    pub fn set(&mut self, element: Node, name: &str, value: impl Display) {
        let value = quick_xml::escape::escape(value.to_string());
        let attribute = format!("{name}=\"{value}\"");
        if let Some(old) = element.attributes().find(|old| old.name() == name) {
            return self.replace(old.range(), attribute);
        }
        let start = element.range().start;
        let tag = &element.document().input_text()[start..];
        let ends_name = |c: char| c.is_whitespace() || c == '/' || c == '>';
        let name_length = tag.find(ends_name).unwrap_or(0);
        self.insert(start + name_length, format!(" {attribute}"));
    }

    /// Adds text at a byte's position. Texts at one position keep the order in which they came.
    pub fn insert(&mut self, at: usize, text: String) {
        self.replace(at..at, text);
    }

    /// Puts text in place of these bytes.
    pub fn replace(&mut self, range: Range<usize>, text: String) {
        self.0.push((range, text));
    }

    /// The text of a node, which may be the document's root, with the changes made. A change to
    /// text that another has replaced is left out.
    pub fn applied_to(mut self, node: Node) -> String {
        let text = node.document().input_text();
        let whole = node.range();
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        let mut result = String::new();
        let mut done = whole.start;
        for (range, new) in self.0 {
            if range.start >= done {
                result += &text[done..range.start];
                result += &new;
                done = range.end;
            }
        }
        result + &text[done..whole.end]
    }
}
