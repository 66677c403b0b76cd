//! Layouts, compiled for drawing. `item` declares the keys of their items.

pub mod catalogue;
pub mod compiler;
pub mod effects;
pub mod extends;
pub mod item;
pub mod long_text;
mod no_effect;
pub mod styles;
pub mod values;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::built_in::is_built_in;
use super::template_names::{self, PartNames, RepeatNames, SuitNames};
use super::{Card, Deck};
use crate::base::diag::{Diagnostic, Report, did_you_mean, error, nearest, note};
use crate::base::geom::Size;
use crate::source::{Fill, MapOf, Node, Section, Template, TomlTable, Value, section};
use compiler::{Prop, PropCompiler};
use item::LayoutItem;

section! {
    /// One layout, as written.
    pub struct LayoutTable {
        /// A layout to start from; items with the same id are merged
        extends: String,
        /// The layout to use in its place on a card whose art is a photo; it is not inherited
        for_photos: String,
        /// The card size that the layout was drawn for; lengths scale to other sizes
        scale_from: Size,
        /// A colour under the whole card and its bleed
        background: Prop<Fill>,
        /// Names for templates, worked out in order for each card
        r#let: MapOf<Prop<Value>>,
        /// Other values for some of those names, on a card whose content does not fit
        let_if_tight: MapOf<Prop<Value>>,
        /// What to draw, from the bottom up
        items: Vec<LayoutItem>,
    }
    Section::closed("layout", "[layouts.NAME]")
}

/// A compiled layout, with all that it extends merged in.
pub struct Layout {
    pub scale_from: Option<Size>,
    pub background: Prop<Fill>,
    pub lets: Vec<(Arc<str>, Prop<Value>)>,
    /// The values that replace some of `lets` when a card's content does not fit.
    pub tight_lets: Vec<(Arc<str>, Prop<Value>)>,
    pub items: Vec<LayoutItem>,
    /// Every name on which the layout's look can depend.
    pub reads: BTreeSet<String>,
    /// The names that it prints as text.
    pub printed: BTreeSet<String>,
    /// Those of [`PartNames`] that it reads, and that no field hides.
    pub part_names: Vec<&'static str>,
    pub(super) has_rich_text: bool,
    pub(super) fonts: BTreeSet<String>,
    templates: Vec<Arc<Template>>,
    /// The templates that are inside a `repeat`.
    repeated: Vec<Arc<Template>>,
    /// The `let` names that come from a built-in layout.
    built_in_lets: Vec<Arc<str>>,
}

impl Layout {
    fn compile(node: &Node, report: &Report) -> Self {
        let table = LayoutTable::open(node, report);
        let mut compiler = PropCompiler::new(report);
        let mut lets: Vec<(Arc<str>, _)> = Vec::new();
        let mut built_in_lets = Vec::new();
        for slot in table.r#let.slots() {
            // A switch passes on any field of its name, and so hides none.
            if is_built_in(slot.span()) && !long_text::SWITCHES.contains(&slot.name) {
                built_in_lets.push(slot.name.into());
            }
            lets.push((slot.name.into(), compiler.compile(&slot)));
        }
        let mut tight_lets = Vec::new();
        for slot in table.let_if_tight.slots() {
            if !lets.iter().any(|(name, _)| **name == *slot.name) {
                let name = slot.name;
                let unknown = error!(UnknownName, "`{name}` is not a name in this layout's `let`");
                let hint = did_you_mean(name, lets.iter().map(|(name, _)| name));
                report.push(unknown.at(slot.span()).hint(hint));
            }
            tight_lets.push((slot.name.into(), compiler.compile(&slot)));
        }
        let background = compiler.compile(&table.background);
        let items = compiler.compile(&table.items);

        // What a printed `let` reads is printed too.
        let mut printed = std::mem::take(&mut compiler.printed);
        for (name, value) in lets.iter().rev() {
            if let Prop::Computed(template) = value
                && printed.contains(&**name)
            {
                printed.extend(template.reads.iter().cloned());
            }
        }
        Self {
            scale_from: table.scale_from.get(),
            background,
            lets,
            tight_lets,
            items,
            reads: compiler.lookups(),
            printed,
            part_names: Vec::new(),
            has_rich_text: compiler.has_rich_text || long_text::is_switched_to_rich(node),
            fonts: compiler.fonts,
            templates: compiler.templates,
            repeated: compiler.repeated,
            built_in_lets,
        }
    }

    /// Notes each place where the user's template names a field, but gets a value of cutdeck's.
    fn report_hidden_fields(&self, deck: &Deck, report: &Report) {
        let note_hidden = |name: &str, templates: &[Arc<Template>], owner: &str| {
            let mut own = templates.iter().filter(|it| !is_built_in(&it.span));
            // A suit's names are given only to the cards that have a suit.
            let needs = if SuitNames::NAMES.contains(&name) {
                "suit"
            } else {
                name
            };
            let has = |card: &Card, field| card.fields.filled(field).is_some();
            if let Some(template) = own.find(|template| template.reads_bare(name))
                && deck
                    .cards
                    .iter()
                    .any(|card| has(card, name) && has(card, needs))
            {
                let hidden = note!(
                    HiddenField,
                    "`{name}` here is {owner}, and not the cards' field"
                );
                let hint = format!("for the field, write `card.{name}`; if not, rename the field");
                report.push(hidden.at(&template.span).hint(hint));
            }
        };
        for name in &self.built_in_lets {
            note_hidden(name, &self.templates, "the built-in layout's");
        }
        for name in RepeatNames::NAMES {
            note_hidden(name, &self.repeated, "the repeat's");
        }
        for name in SuitNames::NAMES {
            note_hidden(name, &self.templates, "the suit's");
        }
    }

    /// Notes each `let` of the user's that nothing reads, since it may be a misspelling.
    fn report_unread_lets(&self, node: &Node, report: &Report) {
        for entry in LayoutTable::unchecked(node, report).r#let.entries() {
            let name = &*entry.key;
            if self.reads.contains(name) || is_built_in(&entry.node.span) {
                continue;
            }
            let hint = match nearest(name, &self.built_in_lets) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("remove it, or use it as {{{{ {name} }}}}"),
            };
            let unread = note!(
                NoEffect,
                "`{name}` has no effect: nothing in the layout reads it"
            );
            report.push(unread.at(&entry.key_span).hint(hint));
        }
    }

    /// An error for each name that the layout reads, and that is not given by cutdeck, set by `let`
    /// or among `fields`.
    fn unknown_names(&self, fields: &BTreeSet<String>) -> Vec<Diagnostic> {
        let mut known = fields.clone();
        known.extend(template_names::for_layouts().map(str::to_owned));
        known.extend(self.lets.iter().map(|(name, _)| name.to_string()));
        let mut faults = Vec::new();
        for template in &self.templates {
            let mut known = Cow::Borrowed(&known);
            for &name in PartNames::NAMES {
                if template.reads.contains(name) && !template.reads_bare(name) {
                    known.to_mut().insert(name.to_owned());
                }
            }
            faults.extend(template.unknown_names(&known));
        }
        faults
    }
}
