//! What a deck says of rich text, and of text that continues on further faces.

use super::Layout;
use super::compiler::Prop;
use super::item::{LayoutItem, TextProps};
use crate::base::diag::Result;
use crate::deck::Words;
use crate::deck::built_in::is_built_in;
use crate::deck::template_names::PartNames;
use crate::source::{Node, Parse, Template, Type, Value, choice};

/// The `let` names by which the built-in layouts take rich text and long text.
pub(super) const SWITCHES: [&str; 2] = ["rich_text", "long_text"];

/// Where the rest of a text goes when it does not fit.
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
    pub fn way_to_continue(&self, item: &LayoutItem) -> Option<&'static str> {
        match &self.r#continue {
            Prop::Computed(template) if is_built_in(&template.span) => Some(
                "to have it continue on the back, give the layout (one that extends the \
                 built-in one) let = { long_text = true }",
            ),
            _ if is_built_in(&item.span) => None,
            _ => Some("to have it continue on the back, give its item continue = true"),
        }
    }
}

impl Layout {
    /// Whether the layout itself prints which face of how many this is.
    pub fn numbers_faces(&self) -> bool {
        let prints = |name| self.part_names.contains(&name) && self.printed.contains(name);
        prints("part_label") || (prints("part") && prints("parts"))
    }

    /// What the layout can read through `card` on face `part` of `parts`.
    pub fn names_of_part(&self, part: usize, parts: usize, words: &Words) -> Value {
        let is_labelled = parts > 1 && self.part_names.contains(&"part_label");
        let label = is_labelled.then(|| words.part(part, parts));
        let names = PartNames {
            part: part.into(),
            parts: parts.into(),
            part_label: label.unwrap_or_default().into(),
            continued: (part > 1).into(),
        };
        let pairs = names.pairs();
        Value::from_pairs(pairs.filter(|(name, _)| self.part_names.contains(name)))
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

/// Has a substitute layout, such as `large-print`, read text as the layout that it replaces does,
/// unless the user sets its switches.
pub(super) fn inherit_switches(replaced: &Node, substitute: &mut Node) {
    for name in SWITCHES {
        if let Some(chosen) = switch(replaced, name)
            && !chosen.as_str().is_some_and(Template::is_in)
            && let Some(own) = substitute
                .get_mut("let")
                .and_then(|lets| lets.get_mut(name))
            && is_built_in(&own.span)
        {
            *own = chosen.clone();
        }
    }
}
