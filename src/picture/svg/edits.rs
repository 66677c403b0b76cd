//! Changes to the attributes in the text of an XML document.

use std::fmt::Display;
use std::ops::Range;

use resvg::usvg::roxmltree::{Document, Node};

use super::style::plain_attribute;

/// Changes that are collected while a document is read, and then made together.
#[derive(Clone, Default)]
pub struct XmlEdits(Vec<(Range<usize>, String)>);

impl XmlEdits {
    /// Whether nothing is to be changed.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives an element an attribute, in place of any that it has of that name.
    pub fn set(&mut self, element: Node, name: &str, value: impl Display) {
        let replaced = plain_attribute(element, name)
            .map_or_else(|| after_tag_name(element), |old| old.range());
        let value = quick_xml::escape::escape(value.to_string());
        self.0.push((replaced, format!(" {name}=\"{value}\"")));
    }

    /// The document's text with the changes made. Of two changes to one attribute, the first holds.
    pub fn applied_to(&self, xml: &Document) -> String {
        let text = xml.input_text();
        let mut edits = Vec::from_iter(&self.0);
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let mut result = String::new();
        let mut done = 0;
        for (range, new) in edits {
            if range.start >= done {
                result += &text[done..range.start];
                result += new;
                done = range.end;
            }
        }
        result + &text[done..]
    }
}

fn after_tag_name(element: Node) -> Range<usize> {
    let start = element.range().start;
    let tag = &element.document().input_text()[start..];
    let ends_name = |c: char| c.is_whitespace() || c == '/' || c == '>';
    let end = start + tag.find(ends_name).unwrap_or(0);
    end..end
}
