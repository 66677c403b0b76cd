//! What a deck says of rich text, and of text that continues on further faces.

use super::given::PartNames;
use super::layouts::is_built_in;
use super::{Item, Layout, Prop, TextProps, Words};
use crate::base::diag::Result;
use crate::source::{Node, Parse, Template, Type, Value, choice};

/// The `let` names by which the built-in layouts take rich text and long text.
pub(super) const SWITCHES: [&str; 2] = ["rich_text", "long_text"];

/// Where a text goes on that does not fit.
#[derive(Clone, Copy, PartialEq)]
pub enum Continue {
    Nowhere,
    /// On the back, and then on both sides of further cards.
    Back,
    /// On the fronts of further cards.
    Cards,
}

impl Parse for Continue {
    const SCHEMA: Type = Type::Either(&Type::Flag, &Type::OneOf(|| vec!["cards"]));

    fn parse(value: &Value) -> Result<Self> {
        let ways = [
            ("true", Self::Back),
            ("false", Self::Nowhere),
            ("cards", Self::Cards),
        ];
        choice("way to continue", value, &ways)
    }
}

impl TextProps {
    /// How to let this item's text continue, for the hint on text that does not fit.
    pub fn way_to_continue(&self, item: &Item) -> Option<&'static str> {
        match &self.r#continue {
            Prop::Computed(template) if is_built_in(&template.span) => Some(
                "to have it continue on the back, give the layout (one with extends = \
                 \"standard\") let = { long_text = true }",
            ),
            _ if is_built_in(&item.span) => None,
            _ => Some("to have it continue on the back, give its item continue = true"),
        }
    }

    /// Whether the user has asked for rich text here, on any card.
    pub(super) fn asks_for_rich(&self) -> bool {
        match &self.rich {
            Prop::Unset => false,
            Prop::Fixed(is_rich) => *is_rich,
            Prop::Computed(template) => !is_built_in(&template.span),
        }
    }
}

impl Layout {
    /// Whether it prints the number of a face itself.
    pub fn numbers_faces(&self) -> bool {
        let prints = |name| self.part_names.contains(&name) && self.printed.contains(name);
        prints("part_label") || (prints("part") && prints("parts"))
    }

    /// What it can read through `card` on one of several faces.
    pub fn names_of_part(&self, part: usize, parts: usize, words: &Words) -> Value {
        let label = if parts > 1 {
            words.part(part, parts)
        } else {
            String::new()
        };
        let names = PartNames {
            part: part.into(),
            parts: parts.into(),
            part_label: label.into(),
            continued: (part > 1).into(),
        };
        Value::from_pairs(
            names
                .pairs()
                .filter(|(name, _)| self.part_names.contains(name)),
        )
    }
}

/// Whether the user has turned on `rich_text` in a layout that extends a built-in one.
pub(super) fn is_switched_to_rich(layout: &Node) -> bool {
    switch(layout, SWITCHES[0])
        .is_some_and(|node| node.value().is_true() && !is_built_in(&node.span))
}

fn switch<'a>(layout: &'a Node, name: &str) -> Option<&'a Node> {
    layout.get("let")?.get(name)
}

/// A stand-in, such as `large-print`, reads text as the layout that it replaces does, unless it says
/// otherwise.
pub(super) fn hand_on_switches(replaced: &Node, stand_in: &mut Node) {
    for name in SWITCHES {
        if let Some(chosen) = switch(replaced, name)
            && !chosen.as_str().is_some_and(Template::is_in)
            && let Some(own) = stand_in.get_mut("let").and_then(|lets| lets.get_mut(name))
            && is_built_in(&own.span)
        {
            *own = chosen.clone();
        }
    }
}
