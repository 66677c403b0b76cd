//! Finds a layout by name among the deck's own and the built-in ones, merges in what it extends,
//! and compiles those that the cards use.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Layout, LayoutTable, extends, long_text, no_effect};
use crate::base::diag::{Diagnostic, Report, Result, did_you_mean, error};
use crate::base::limits;
use crate::deck::Deck;
use crate::deck::built_in::{
    BUILT_IN, EARLY_MEMORY, IMPORTED_LAYOUTS, SHAPED, imported_layouts, is_built_in,
    takes_shaped_layout,
};
use crate::deck::file::{DeckFile, DeckTable};
use crate::deck::template_names::PartNames;
use crate::deck::translation::file::Need;
use crate::deck::translation::{Wording, layout_texts};
use crate::source::{Entry, Node, TomlTable};

/// The layouts that a deck can use, before they are compiled.
#[derive(Clone)]
pub struct Catalogue<'a> {
    /// The deck's own come first, and so hide built-in ones of the same name.
    all: Vec<&'a Entry>,
    /// How many of them are the deck's own.
    own: usize,
    /// The layout that an edition's `use_layouts` puts in place of each.
    substitutes: BTreeMap<Arc<str>, Arc<str>>,
    /// Each layout's `for_photos`.
    for_photos: BTreeMap<Arc<str>, Arc<str>>,
    wording: &'a Wording,
}

impl<'a> Catalogue<'a> {
    /// Reports each line of `use_layouts`, and each `for_photos`, that names no layout.
    pub fn new(file: &DeckFile<'a>) -> Self {
        let report = file.report;
        let own = file.table.layouts.entries();
        let built_in = DeckTable::unchecked(&BUILT_IN, report).layouts.entries();
        let plain = Self {
            all: own.iter().chain(built_in).collect(),
            own: own.len(),
            substitutes: BTreeMap::new(),
            for_photos: BTreeMap::new(),
            wording: file.wording,
        };
        let resolve =
            |name: &str, span| report.ok(plain.resolve(name).map_err(|fault| fault.at(span)));
        let mut substitutes = BTreeMap::new();
        for entry in &file.overrides.layout_substitutes {
            if let Some(substitute) = entry.node.read::<String>(report) {
                let from = resolve(&entry.key, &entry.key_span);
                substitutes.extend(from.zip(resolve(&substitute, &entry.node.span)));
            }
        }
        // Backwards, so that a layout of the deck's hides the built-in one of its name.
        let mut for_photos = BTreeMap::new();
        for entry in plain.all.iter().rev() {
            let slot = LayoutTable::unchecked(&entry.node, report).for_photos;
            match slot.get().and_then(|name| resolve(&name, slot.span())) {
                Some(name) => for_photos.insert(entry.key.clone(), name),
                None => for_photos.remove(&entry.key),
            };
        }
        Self {
            substitutes,
            for_photos,
            ..plain
        }
    }

    /// The same catalogue, with each built-in layout replaced by its shaped variant if it has one.
    fn shaped(&self, report: &'a Report) -> Self {
        let variants = DeckTable::unchecked(&SHAPED, report).layouts.entries();
        let mut shaped = self.clone();
        for entry in &mut shaped.all[self.own..] {
            let variant = variants.iter().find(|variant| variant.key == entry.key);
            *entry = variant.unwrap_or(entry);
        }
        shaped
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &'a Entry> {
        let is_imported = IMPORTED_LAYOUTS.contains(&name);
        let imported = is_imported.then(imported_layouts).unwrap_or_default();
        let all = self.all.iter().copied().chain(imported);
        all.filter(move |it| &*it.key == name)
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let names = self.all.iter().map(|entry| &*entry.key);
        let names = names.chain(IMPORTED_LAYOUTS);
        error!(UnknownName, "unknown layout `{name}`").hint(did_you_mean(name, names))
    }

    /// The name of the layout to use where a card asks for `name`.
    pub fn resolve(&self, name: &str) -> Result<Arc<str>> {
        let entry = self.named(name).next().ok_or_else(|| self.unknown(name))?;
        Ok(self.substitutes.get(name).unwrap_or(&entry.key).clone())
    }

    /// The layout that takes the place of `name` on a card whose art is a photo, if one does.
    pub fn for_photos(&self, name: &str) -> Option<Arc<str>> {
        self.resolve(self.for_photos.get(name)?).ok()
    }

    /// The built-in layout for a round or hexagonal card that asks for `name`, if the deck's own is
    /// one that an earlier release wrote for rectangles.
    pub fn for_shapes(&self, name: &str) -> Option<Arc<str>> {
        let released = EARLY_MEMORY.get("layouts")?.get(name)?;
        let is_unchanged = self.named(name).next()?.node.value() == released.value();
        self.resolve("snapshot").ok().filter(|_| is_unchanged)
    }

    fn merged_own(&self, report: &Report) -> impl Iterator<Item = Node> {
        let own = self.all[..self.own].iter();
        own.filter_map(|entry| self.merged(&entry.key, report))
    }

    /// Compiles the deck's own layouts as they are written, whether or not a card uses them.
    pub fn compile_own(&self, report: &Report) -> Vec<Layout> {
        let compile = |node| Layout::compile(&node, report);
        self.merged_own(report).map(compile).collect()
    }

    /// Records the texts of the deck's own layouts, which another edition may print.
    pub fn record_texts(&self) {
        if self.wording.translation.is_some() {
            for mut node in self.merged_own(&Report::default()) {
                layout_texts::reword(&mut node, self.wording, Need::Elsewhere);
            }
        }
    }

    /// Gives the deck the layouts that its cards use. `fields` are those that a card may have.
    pub fn compile_used(&self, deck: &mut Deck, fields: &BTreeSet<String>, report: &'a Report) {
        let mut used = BTreeSet::new();
        for card in deck.cards.iter().chain(&deck.extras) {
            let backs = card
                .back_label
                .as_deref()
                .into_iter()
                .chain(card.back.layout());
            for name in backs.chain([&*card.layout]) {
                used.insert((takes_shaped_layout(card, name), name));
            }
        }
        let shaped = LazyCell::new(|| self.shaped(report));
        for (is_shaped, name) in used {
            let catalogue = if is_shaped { &shaped } else { self };
            let own_report = Report::default();
            let layout = catalogue.compile(name, deck, fields, &own_report);
            let faults = own_report.take();
            match layout {
                Some(layout) if is_shaped => _ = deck.shaped_layouts.insert(name.into(), layout),
                Some(layout) => _ = deck.layouts.insert(name.into(), layout),
                None => {
                    let errors = faults.iter().filter(|fault| fault.is_error());
                    let messages = errors.map(|fault| fault.message.clone());
                    deck.layout_errors.insert(name.into(), messages.collect());
                }
            }
            report.extend(faults);
        }
    }

    /// Compiles a layout for printing, with its fixed text as the edition words it. One that reads
    /// an unknown name is left out, or every card would repeat the error.
    fn compile(
        &self,
        name: &str,
        deck: &Deck,
        fields: &BTreeSet<String>,
        report: &Report,
    ) -> Option<Layout> {
        let mut node = self.merged(name, report)?;
        for (replaced, substitute) in &self.substitutes {
            let for_photos = self.for_photos(substitute);
            if (&**substitute == name || for_photos.as_deref() == Some(name))
                && let Some(replaced) = self.merged(replaced, &Report::default())
            {
                long_text::inherit_switches(&replaced, &mut node);
            }
        }
        if !self.wording.is_empty() {
            layout_texts::reword(&mut node, self.wording, Need::Certain);
        }
        let mut layout = Layout::compile(&node, report);
        layout.report_unread_lets(&node, report);
        no_effect::report_items(&node, report);
        let unknown = layout.unknown_names(fields);
        if !unknown.is_empty() {
            report.extend(unknown);
            return None;
        }
        layout.report_hidden_fields(deck, report);
        let names = PartNames::NAMES.iter().copied();
        let is_given = |name: &&str| layout.reads.contains(*name) && !fields.contains(*name);
        layout.part_names = names.filter(is_given).collect();
        Some(layout)
    }

    fn merged(&self, name: &str, report: &Report) -> Option<Node> {
        let entry = self.named(name).next()?;
        report.ok(self.inherited(entry, &mut Vec::new(), report))
    }

    /// The layout's table with everything that it extends merged in. `trail` holds the layouts that
    /// extend it.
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
        let parent = self.parent(&extends.value().to_string(), entry, trail);
        let parent = parent.map_err(|fault| fault.at(&extends.span))?;
        let mut base = self.inherited(parent, trail, report)?;
        extends::merge(&mut base, &entry.node)?;
        Ok(base)
    }

    /// The layout called `name` that `child`, the last of `trail`, extends.
    fn parent(&self, name: &str, child: &Entry, trail: &[&Entry]) -> Result<&'a Entry> {
        // A layout that extends its own name extends the one that it hides.
        let mut candidates = self.named(name);
        if &*child.key == name {
            candidates.find(|other| std::ptr::eq(*other, child));
        }
        // What a deck puts on its `flash-front` must not reach the built-in `flash-back`.
        let parent = if IMPORTED_LAYOUTS.contains(&name) && is_built_in(&child.key_span) {
            candidates.last()
        } else {
            candidates.next()
        };
        let is_cycle = match parent {
            Some(parent) => trail.iter().any(|seen| std::ptr::eq(*seen, parent)),
            None => &*child.key == name,
        };
        if is_cycle || trail.len() > limits::NESTING {
            let path = Vec::from_iter(trail.iter().map(|entry| &*entry.key)).join(" -> ");
            let fault = if is_cycle {
                error!(
                    Cycle,
                    "layouts extend each other in a cycle: {path} -> {name}"
                )
            } else {
                error!(
                    Limit,
                    "layouts extend each other too deeply: {path} -> {name}"
                )
            };
            return Err(fault.hint("remove one `extends`"));
        }
        parent.ok_or_else(|| self.unknown(name))
    }
}
