//! Applies an edition's wording to the texts of a layout, before it is compiled.

use std::collections::BTreeSet;

use super::Wording;
use super::file::Need;
use crate::deck::layouts::extends;
use crate::source::{Node, PrintedParts, Template};

/// Rewords the layout's texts, and the `let` values that they print. `most` caps how much any of
/// them needs a translation.
pub fn reword(node: &mut Node, wording: &Wording, most: Need) {
    let mut rewording = Rewording {
        wording,
        most,
        printed: BTreeSet::new(),
    };
    rewording.item(node);
    if let Some(lets) = node.get_mut("let") {
        rewording.lets(lets);
    }
}

struct Rewording<'a> {
    wording: &'a Wording,
    most: Need,
    /// The names that the texts so far print.
    printed: BTreeSet<String>,
}

impl Rewording<'_> {
    fn item(&mut self, item: &mut Node) {
        if let Some(text) = item.get_mut("text") {
            self.text(text, PrintedParts::of_text);
        }
        if let Some(repeat) = item.get("repeat") {
            match repeat.as_str() {
                Some(bare) if !Template::is_in(bare) => {
                    self.add_quoted(&format!("{{{{ {bare} }}}}"), repeat);
                }
                _ => self.add_data(repeat),
            }
        }
        for inner in extends::items_mut(item).into_iter().flatten() {
            self.item(inner);
        }
    }

    /// Goes backwards, since a `let` can print only those before it.
    fn lets(&mut self, lets: &mut Node) {
        for (name, value) in Vec::from_iter(lets.pairs_mut()).into_iter().rev() {
            if self.printed.contains(name) && value.as_str().is_some() {
                self.text(value, PrintedParts::of_value);
            } else {
                self.add_data(value);
            }
        }
    }

    fn text(&mut self, node: &mut Node, output_of: fn(&str) -> PrintedParts) {
        let Some(old) = node.as_str() else {
            return;
        };
        self.printed.extend(output_of(old).names);
        let new = self.wording.template(old, &node.span, output_of, self.most);
        *node = Node::scalar(new, &node.span);
    }

    /// A value that no text names may still be printed, as the `item` of a repeat.
    fn add_data(&self, node: &Node) {
        self.wording.add_data(&node.value(), &node.span);
        if let Some(template) = node.as_str() {
            self.add_quoted(template, node);
        }
    }

    fn add_quoted(&self, template: &str, node: &Node) {
        let quoted = PrintedParts::of_value(template).quoted;
        self.wording.add_data(&quoted.into(), &node.span);
    }
}
