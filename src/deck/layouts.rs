//! Layouts by name: the built-in ones and the deck's own, compiled for drawing.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::given::{self, PartNames, RepeatNames, SuitNames};
use super::item::Item;
use super::prop::{Compiler, Prop};
use super::translation::Need;
use super::wording::Wording;
use super::{Card, Deck, extends, idle, long_text, reword};
use crate::base::diag::{Diagnostic, Report, Result, Span, did_you_mean, error, nearest, note};
use crate::base::geom::Size;
use crate::base::limits;
use crate::source::{Entry, Fill, Map, Node, Section, Table, Template, Value, section};

/// The name by which messages know the file of built-in layouts and editions.
pub(super) const BUILT_IN_FILE: &str = "built-in.toml";
/// And the file of what those layouts become on a round or hexagonal card.
pub(super) const SHAPED_FILE: &str = "built-in-shaped.toml";

/// Whether cutdeck wrote this, and not the user.
pub(super) fn is_built_in(span: &Span) -> bool {
    [BUILT_IN_FILE, SHAPED_FILE].contains(&span.file())
}

section! {
    /// One layout, as written.
    pub struct LayoutTable {
        /// A layout to start from; items with the same id are merged
        extends: String,
        /// The card size that it was drawn for; lengths scale to other sizes
        scale_from: Size,
        /// A colour under the whole card and its bleed
        background: Prop<Fill>,
        /// Names for templates, worked out in order for each card
        r#let: Map<Prop<Value>>,
        /// Other values for some of those names, on a card whose content does not fit
        let_if_tight: Map<Prop<Value>>,
        /// What to draw, from the bottom up
        items: Vec<Item>,
    }
    Section::closed("layout", "[layouts.NAME]")
}

/// A compiled layout, with all that it extends merged in.
pub struct Layout {
    pub scale_from: Option<Size>,
    pub background: Prop<Fill>,
    pub lets: Vec<(Arc<str>, Prop<Value>)>,
    /// What stands in for some of `lets` when a card cannot be drawn with them.
    pub tight_lets: Vec<(Arc<str>, Prop<Value>)>,
    pub items: Vec<Item>,
    /// Every name on which its look can depend.
    pub reads: BTreeSet<String>,
    /// Those of them that it prints as text.
    pub printed: BTreeSet<String>,
    /// The names of a face's part that it reads, and that no field hides.
    pub part_names: Vec<&'static str>,
    pub(super) has_rich_text: bool,
    pub(super) fonts: BTreeSet<String>,
    templates: Vec<Arc<Template>>,
    /// Those of them that are inside a `repeat`.
    repeated: Vec<Arc<Template>>,
    /// The `let` names that it has from a built-in layout.
    built_in_lets: Vec<Arc<str>>,
}

impl Layout {
    fn compile(node: &Node, report: &Report) -> Self {
        let table = LayoutTable::open(node, report);
        let mut compiler = Compiler::new(report);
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
                let unknown = error!(
                    UnknownName,
                    "`{}` is not a name in this layout's `let`", slot.name
                );
                let hint = did_you_mean(slot.name, lets.iter().map(|(name, _)| name));
                report.push(unknown.at(slot.span()).hint(hint));
            }
            tight_lets.push((slot.name.into(), compiler.compile(&slot)));
        }
        let background = compiler.compile(&table.background);
        let items = compiler.compile(&table.items);

        // What a printed `let` reads is printed too.
        let mut printed = compiler.printed;
        for (name, value) in lets.iter().rev() {
            if let Prop::Computed(template) = value
                && printed.contains(&**name)
            {
                printed.extend(template.reads.iter().cloned());
            }
        }
        let reads = compiler
            .templates
            .iter()
            .flat_map(|template| template.lookups());
        Self {
            scale_from: table.scale_from.get(),
            background,
            lets,
            tight_lets,
            items,
            reads: reads.cloned().collect(),
            printed,
            part_names: Vec::new(),
            has_rich_text: compiler.has_rich_text || long_text::is_switched_to_rich(node),
            fonts: compiler.fonts,
            templates: compiler.templates,
            repeated: compiler.repeated,
            built_in_lets,
        }
    }

    /// Notes each place where the user's template names a field, and gets a value of cutdeck's.
    pub(super) fn report_hidden_fields(&self, deck: &Deck, report: &Report) {
        let note_hidden =
            |name: &str, templates: &[Arc<Template>], applies: fn(&Card) -> bool, owner: &str| {
                let mut own = templates
                    .iter()
                    .filter(|template| !is_built_in(&template.span));
                if let Some(template) = own.find(|template| template.reads_bare(name))
                    && deck
                        .cards
                        .iter()
                        .any(|card| applies(card) && card.fields.filled(name).is_some())
                {
                    let hidden = note!(
                        NoEffect,
                        "`{name}` here is {owner}, and not the cards' field"
                    );
                    let hint =
                        format!("for the field, write `card.{name}`; if not, rename the field");
                    report.push(hidden.at(&template.span).hint(hint));
                }
            };
        for name in &self.built_in_lets {
            note_hidden(name, &self.templates, |_| true, "the built-in layout's");
        }
        for name in RepeatNames::NAMES {
            note_hidden(name, &self.repeated, |_| true, "the repeat's");
        }
        for name in SuitNames::NAMES {
            note_hidden(
                name,
                &self.templates,
                |card| !card.text("suit").is_empty(),
                "the suit's",
            );
        }
    }

    /// Notes each `let` of the user's that nothing reads, since it may be a slip for another.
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

    /// An error for each name that it reads and that is not given, its own, or among `fields`.
    pub(super) fn unknown_names(&self, fields: &BTreeSet<String>) -> Vec<Diagnostic> {
        let mut known = fields.clone();
        known.extend(given::to_layouts().map(str::to_owned));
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

/// The layouts that a deck can use, before they are compiled.
pub struct Catalogue<'a> {
    built_in: &'a [Entry],
    /// Those that take the place of built-in ones of the same names.
    variants: &'a [Entry],
    own: &'a [Entry],
    /// An edition's stand-ins, from `use_layouts`.
    stand_ins: BTreeMap<Arc<str>, Arc<str>>,
}

impl<'a> Catalogue<'a> {
    /// Reports each stand-in that names no layout.
    pub fn new(
        built_in: &'a [Entry],
        own: &'a [Entry],
        stand_ins: &[Entry],
        report: &Report,
    ) -> Self {
        let plain = Self {
            built_in,
            variants: &[],
            own,
            stand_ins: BTreeMap::new(),
        };
        let resolve =
            |name: &str, span| report.ok(plain.resolve(name).map_err(|fault| fault.at(span)));
        let mut pairs = BTreeMap::new();
        for entry in stand_ins {
            let Some(stand_in) = entry.node.read::<String>(report) else {
                continue;
            };
            let from = resolve(&entry.key, &entry.key_span);
            let to = resolve(&stand_in, &entry.node.span);
            pairs.extend(from.zip(to));
        }
        Self {
            stand_ins: pairs,
            ..plain
        }
    }

    /// The same catalogue, with `variants` wherever a card or an `extends` means a built-in layout.
    pub fn with_variants(&self, variants: &'a [Entry]) -> Self {
        Self {
            variants,
            stand_ins: self.stand_ins.clone(),
            ..*self
        }
    }

    /// The deck's own come first, and so hide built-in ones of the same name.
    fn all(&self) -> impl Iterator<Item = &'a Entry> {
        let variants = self.variants;
        let built_in = self.built_in.iter().map(move |entry| {
            let variant = variants.iter().find(|variant| variant.key == entry.key);
            variant.unwrap_or(entry)
        });
        self.own.iter().chain(built_in)
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let names = self.all().map(|entry| &entry.key);
        error!(UnknownName, "unknown layout `{name}`").hint(did_you_mean(name, names))
    }

    /// The name of the layout to use where a card asks for `name`.
    pub fn resolve(&self, name: &str) -> Result<Arc<str>> {
        match self.all().find(|entry| &*entry.key == name) {
            Some(entry) => Ok(self.stand_ins.get(name).unwrap_or(&entry.key).clone()),
            None => Err(self.unknown(name)),
        }
    }

    /// Compiles the deck's own layouts as they are written, whether or not a card uses them.
    pub fn compile_own(&self, report: &Report) -> Vec<Layout> {
        let nodes = self
            .own
            .iter()
            .filter_map(|entry| self.merged(&entry.key, report));
        nodes.map(|node| Layout::compile(&node, report)).collect()
    }

    /// Records the texts of the deck's own layouts, which another edition may print if this does not.
    pub fn record_texts(&self, wording: &Wording) {
        for entry in self.own.iter().filter(|_| wording.translation.is_some()) {
            if let Some(mut node) = self.merged(&entry.key, &Report::default()) {
                reword::layout(&mut node, wording, Need::Elsewhere);
            }
        }
    }

    /// Compiles a layout for printing, with its fixed text as the edition words it.
    pub fn compile(&self, name: &str, wording: &Wording, report: &Report) -> Option<Layout> {
        let mut node = self.merged(name, report)?;
        for (replaced, stand_in) in &self.stand_ins {
            if &**stand_in == name
                && let Some(replaced) = self.merged(replaced, &Report::default())
            {
                long_text::hand_on_switches(&replaced, &mut node);
            }
        }
        if !wording.is_empty() {
            reword::layout(&mut node, wording, Need::Certain);
        }
        let layout = Layout::compile(&node, report);
        layout.report_unread_lets(&node, report);
        idle::report(&node, report);
        Some(layout)
    }

    fn merged(&self, name: &str, report: &Report) -> Option<Node> {
        let entry = self.all().find(|entry| &*entry.key == name)?;
        report.ok(self.inherited(entry, &mut Vec::new(), report))
    }

    /// The layout's table with everything that it extends merged in. `trail` led to it.
    fn inherited(
        &self,
        entry: &'a Entry,
        trail: &mut Vec<&'a Entry>,
        report: &Report,
    ) -> Result<Node> {
        let Some(extends) = LayoutTable::unchecked(&entry.node, report).extends.node else {
            return Ok(entry.node.clone());
        };
        trail.push(entry);
        let name = extends.value().to_string();
        let parent = self
            .parent(&name, entry, trail)
            .map_err(|fault| fault.at(&extends.span))?;
        let mut base = self.inherited(parent, trail, report)?;
        extends::merge(&mut base, &entry.node)?;
        Ok(base)
    }

    /// The layout called `name` that `child`, the last of `trail`, extends.
    fn parent(&self, name: &str, child: &Entry, trail: &[&Entry]) -> Result<&'a Entry> {
        // A layout that extends its own name extends the one that it hides.
        let mut namesakes = self.all().filter(|other| &*other.key == name);
        if &*child.key == name {
            namesakes.find(|other| std::ptr::eq(*other, child));
        }
        let parent = namesakes.next();
        let is_cycle = match parent {
            Some(parent) => trail.iter().any(|seen| std::ptr::eq(*seen, parent)),
            None => &*child.key == name,
        };
        if is_cycle || trail.len() > limits::NESTING {
            let how = if is_cycle { "in a cycle" } else { "too deeply" };
            let names: Vec<&str> = trail.iter().map(|entry| &*entry.key).collect();
            let fault = error!(
                Cycle,
                "layouts extend each other {how}: {} -> {name}",
                names.join(" -> ")
            );
            return Err(fault.hint("remove one `extends`"));
        }
        parent.ok_or_else(|| self.unknown(name))
    }
}
