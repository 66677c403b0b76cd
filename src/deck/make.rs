//! Makes a deck's cards and extras from its file, and compiles the layouts that they use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::expand::{EntryTable, Expanded, Expander};
use super::field::{self, Holds};
use super::file::{DeckFile, DeckTable};
use super::finish::Finisher;
use super::from::RowReader;
use super::layouts::Catalogue;
use super::load::SHAPED;
use super::names::Names;
use super::numbers::Numbers;
use super::{Deck, Layout, Selection, extras, given, takes_shaped_layout};
use crate::base::diag::{Report, error};
use crate::source::{Entry, List, Slot, Table};

impl DeckFile<'_> {
    /// Expands the cards and compiles their layouts. `mentioned` holds the names in the rules' tags.
    pub(super) fn add_cards(
        &self,
        deck: &mut Deck,
        built_in: &DeckTable,
        selection: &Selection,
        mentioned: &BTreeSet<&str>,
    ) {
        let Self {
            table,
            overrides,
            report,
            ..
        } = self;
        let defaults = table.card.table().map(|card| card.defaults());
        let defaults = defaults.unwrap_or_default();
        let Some(Expanded {
            mut cards,
            mut declared,
            mut read,
            ..
        }) = self.expand_cards(&defaults, deck)
        else {
            return;
        };
        let Some(mut extras) = self.expand_extras(&defaults, deck) else {
            return;
        };
        declared.append(&mut extras.declared);
        read.append(&mut extras.read);

        let built_in = built_in.layouts.entries();
        let catalogue = Catalogue::new(
            built_in,
            table.layouts.entries(),
            &overrides.stand_ins,
            report,
        );
        let own_layouts = catalogue.compile_own(report);
        deck.markup.is_rich = own_layouts.iter().any(|layout| layout.has_rich_text);
        let printed = printed_fields(&own_layouts);
        for card in cards.iter_mut().chain(&mut extras.cards) {
            self.wording.card(card, &printed);
        }
        catalogue.record_texts(self.wording);
        self.translate_globals(deck);

        let finisher = Finisher {
            suits: &deck.suits,
            layouts: &catalogue,
            size: selection.card_size,
            markup: &deck.markup,
            is_english: deck.is_english(),
            report,
        };
        let (mut cards, all_finished) = finisher.finish_all(cards);
        let (mut extras, all_extras_finished) = finisher.finish_all(extras.cards);
        extras::label_backs(&mut extras, &cards, &catalogue);
        self.artwork.give_backs(&mut cards, &mut extras);
        deck.globals = given::with_cards(&deck.globals, &cards);
        deck.cards = cards;
        deck.extras = extras;
        deck.complete &= all_finished && all_extras_finished;
        if deck.complete && deck.cards.is_empty() {
            deck.complete = false;
            self.report_no_cards();
        }

        declared.extend(overrides.fields());
        for (name, _) in &declared {
            if mentioned.contains(&**name) {
                read.insert(name.to_string());
            }
        }
        read.extend(deck.labels.reads().cloned());
        read.extend(deck.styles.reads.iter().cloned());
        let names = Names::new(table, &declared, read, &own_layouts, &deck.checks, report);
        report.extend(deck.styles.unknown_names(&names.fields));
        self.add_layouts(deck, &catalogue, &names.fields);
        names.report_unread(&deck.styles);
    }

    /// The fields of every card, as the editions leave them. The numbers are known only then, so
    /// fields that print them are worked out a second time.
    fn expand_cards(&self, defaults: &[&Entry], deck: &mut Deck) -> Option<Expanded> {
        let with_total =
            |deck: &Deck, total: u32| given::with_in_deck(&deck.globals, "total", total.into());
        let expand = |deck: &mut Deck, numbers: &Numbers| {
            let mut expanded = self.expand(&self.table.cards, defaults, numbers, deck)?;
            self.overrides
                .change_cards(&mut expanded.cards, &deck.globals, self.report);
            Some(expanded)
        };
        deck.globals = with_total(deck, 1);
        let mut expanded = expand(deck, &Numbers::default())?;
        let numbers = Numbers::give(&mut expanded.cards);
        deck.globals = with_total(deck, numbers.total);
        if expanded.reads_numbers || self.overrides.reads_numbers() {
            return expand(deck, &numbers);
        }
        Some(expanded)
    }

    fn expand_extras(&self, defaults: &[&Entry], deck: &mut Deck) -> Option<Expanded> {
        let mut defaults = defaults.to_vec();
        defaults.retain(|default| extras::inherits(default));
        let mut expanded = self.expand(&self.table.extras, &defaults, &Numbers::default(), deck)?;
        for extra in &mut expanded.cards {
            extra.number = None;
            extras::give_layout(extra);
        }
        Some(expanded)
    }

    /// The fields of every card of `entries`; `None` if there are too many to be worth drawing.
    fn expand<'a>(
        &self,
        entries: &Slot<'a, List<EntryTable<'a>>>,
        defaults: &[&Entry],
        numbers: &Numbers,
        deck: &mut Deck,
    ) -> Option<Expanded> {
        let mut expander = Expander {
            row_reader: RowReader {
                home: &deck.home,
                art_home: &deck.art_home,
                language: self.own_language,
                report: self.report,
            },
            defaults: defaults.to_vec(),
            globals: &deck.globals,
            numbers,
            report: self.report,
            expanded: Expanded::default(),
        };
        for entry in entries.tables() {
            deck.complete &= expander.expand(&entry).is_some();
            if expander.expanded.is_over_limit {
                return None;
            }
        }
        Some(expander.expanded)
    }

    fn report_no_cards(&self) {
        let cards = &self.table.cards;
        // Anything but a list is already reported.
        if cards.node.is_none_or(|cards| cards.as_list().is_some()) {
            let hint = "add [[cards]] with name = \"...\" on the next line";
            self.report.push(
                error!(NoCards, "the deck has no cards")
                    .at(cards.span())
                    .hint(hint),
            );
        }
    }

    /// Compiles the layouts that the cards use.
    fn add_layouts(&self, deck: &mut Deck, catalogue: &Catalogue, fields: &BTreeSet<String>) {
        let mut plain = BTreeSet::new();
        let mut shaped = BTreeSet::new();
        for card in deck.cards.iter().chain(&deck.extras) {
            let backs = card
                .back_label
                .as_deref()
                .into_iter()
                .chain(card.back.layout());
            for name in backs.chain([&*card.layout]) {
                let used = if takes_shaped_layout(card, name) {
                    &mut shaped
                } else {
                    &mut plain
                };
                if !used.contains(name) {
                    used.insert(name.to_owned());
                }
            }
        }
        deck.layouts = self.layouts_of(&plain, deck, catalogue, fields);
        if !shaped.is_empty() {
            let variants = DeckTable::unchecked(&SHAPED, self.report).layouts;
            let catalogue = catalogue.with_variants(variants.entries());
            deck.shaped_layouts = self.layouts_of(&shaped, deck, &catalogue, fields);
        }
    }

    fn layouts_of(
        &self,
        used: &BTreeSet<String>,
        deck: &mut Deck,
        catalogue: &Catalogue,
        fields: &BTreeSet<String>,
    ) -> BTreeMap<Arc<str>, Layout> {
        let mut layouts = BTreeMap::new();
        for name in used.iter().map(String::as_str) {
            let report = Report::default();
            let layout = self.layout(name, deck, catalogue, fields, &report);
            let faults = report.take();
            if let Some(layout) = layout {
                layouts.insert(name.into(), layout);
            } else {
                let found = faults.iter().filter(|fault| fault.is_error());
                let messages = found.map(|fault| fault.message.clone());
                deck.layout_errors.insert(name.into(), messages.collect());
            }
            self.report.extend(faults);
        }
        layouts
    }

    /// A layout that reads an unknown name is left out, or every card would repeat the error.
    fn layout(
        &self,
        name: &str,
        deck: &Deck,
        catalogue: &Catalogue,
        fields: &BTreeSet<String>,
        report: &Report,
    ) -> Option<Layout> {
        let mut layout = catalogue.compile(name, self.wording, report)?;
        let unknown = layout.unknown_names(fields);
        if !unknown.is_empty() {
            report.extend(unknown);
            return None;
        }
        layout.report_hidden_fields(deck, report);
        layout.part_names = given::PartNames::NAMES.to_vec();
        layout
            .part_names
            .retain(|&name| layout.reads.contains(name) && !fields.contains(name));
        Some(layout)
    }
}

/// The fields that need a translation: our own words, and whatever the deck's layouts print.
fn printed_fields(layouts: &[Layout]) -> BTreeSet<String> {
    let ours = field::names(|field| matches!(field.holds, Holds::Prose | Holds::Label));
    let theirs = layouts.iter().flat_map(|layout| &layout.printed);
    ours.map(str::to_owned).chain(theirs.cloned()).collect()
}
