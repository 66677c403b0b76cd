//! Finds the keys of a layout that have no effect where they stand. The card may still look as it
//! was meant to, so these are notes.

use super::extends;
use crate::base::diag::{Report, note};
use crate::deck::built_in::is_built_in;
use crate::source::{Node, Template};

/// The shapes that have an inside.
const CLOSED_SHAPES: [&str; 7] = [
    "rect", "ellipse", "circle", "hex", "flat-hex", "card", "polygon",
];

/// Notes such keys on a layout's items, at any depth, once all that it extends is merged in.
pub fn report_items(parent: &Node, report: &Report) {
    let in_stack = is_set(parent, "stack") && !is_always_grid(parent);
    let in_grid = is_set(parent, "columns");
    for node in extends::items(parent).unwrap_or_default() {
        if !is_false(node, "if") {
            let item = WrittenItem {
                node,
                in_stack,
                in_grid,
            };
            item.report(report);
            report_items(node, report);
        }
    }
}

fn is_false(node: &Node, key: &str) -> bool {
    node.get(key).is_some_and(|it| it.value() == false.into())
}

/// An empty value unsets a key.
fn is_set(node: &Node, key: &str) -> bool {
    node.get(key)
        .is_some_and(|value| value.as_str() != Some(""))
}

/// `columns` wins over `stack`, but a template may leave it unset on some cards.
fn is_always_grid(node: &Node) -> bool {
    let text = node.get("columns").and_then(Node::as_str);
    is_set(node, "columns") && !text.is_some_and(Template::is_in)
}

struct WrittenItem<'a> {
    node: &'a Node,
    in_stack: bool,
    in_grid: bool,
}

impl WrittenItem<'_> {
    fn report(&self, report: &Report) {
        for entry in self.node.as_table().unwrap_or_default() {
            if self.has(&entry.key)
                && !is_built_in(&entry.node.span)
                && let Some(needs) = self.lacks(&entry.key)
            {
                let fault = note!(NoEffect, "`{}` has no effect here", entry.key);
                let hint = format!("remove it, or {needs}");
                report.push(fault.at(&entry.node.span).hint(hint));
            }
        }
    }

    /// What it would take for `key` to do something, if it does not.
    fn lacks(&self, key: &str) -> Option<&'static str> {
        let holds_something = self.has("text") || self.has("picture") || self.has("items");
        let is_painted = self.has("fill") || self.has("stroke");
        let is_outlined = self.has("stroke") || (!holds_something && !is_painted);
        let has_edge = is_painted || self.has("picture") || !holds_something;
        let is_group = self.has("items");
        let is_stack = self.has("stack") && !is_always_grid(self.node);
        let may_wrap = self.has("wrap") && !is_false(self.node, "wrap");
        let has_rows = self.has("columns") || (is_stack && may_wrap);
        Some(match key {
            "grow" | "min" | "max" if !self.in_stack => "put the item in a group with a `stack`",
            "gap" if !is_stack && !has_rows => "give the group a `stack` or `columns`",
            "stack" | "wrap" | "valign" if is_always_grid(self.node) => "remove `columns`",
            "wrap" if is_group && !is_stack => "give the group a `stack`",
            "align" if is_group && !has_rows => {
                "give the group `columns`, or a `stack` with wrap = true"
            }
            "points" if !self.may_be(&["polygon", "line"]) => "set shape = \"polygon\"",
            "radius" if !self.may_be(&["rect", "card"]) => "set shape = \"rect\"",
            "radius" | "shape" if !has_edge => "give the item a `fill` or a `stroke`",
            "fill" if !self.may_be(&CLOSED_SHAPES) && !self.has("points") => {
                "choose a shape that has an inside"
            }
            "paragraph_gap" if !self.has("rich") => "set rich = true",
            "stroke_width" | "dash" if !is_outlined => "give the item a `stroke`",
            "outline_width" if !self.has("outline") => "give the text an `outline`",
            "shadow_offset" if !self.has("shadow") => "give the text a `shadow`",
            "padding" if !holds_something && !self.is_fitted() => "put the shape in a padded group",
            "valign" if self.has("picture") => "place the picture with `focus`",
            "valign" if !self.has("text") && !self.has("stack") => "place items with `anchor`",
            _ => return None,
        })
    }

    fn has(&self, key: &str) -> bool {
        is_set(self.node, key)
    }

    /// Whether its shape is one of these, or is a template and so could be.
    fn may_be(&self, shapes: &[&str]) -> bool {
        let shape = match self.node.get("shape").and_then(Node::as_str) {
            None | Some("") => "rect",
            Some(shape) => shape.trim(),
        };
        Template::is_in(shape) || shapes.iter().any(|known| known.eq_ignore_ascii_case(shape))
    }

    /// Whether its size may come from its content, which includes the padding.
    fn is_fitted(&self) -> bool {
        let text = |side| self.node.get(side).and_then(Node::as_str);
        let is_auto = |side| text(side).is_some_and(|text| text.contains("auto"));
        self.in_stack || self.in_grid || is_auto("width") || is_auto("height")
    }
}
