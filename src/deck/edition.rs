//! Editions: named sets of overrides, laid over the deck file in the order asked for.

use super::Filter;
use super::cards::assignment::Assignment;
use super::cards::card::Fields;
use super::file::DeckTable;
use crate::base::diag::{Diagnostic, Report, Span, did_you_mean, error};
use crate::source::{Entry, Key, ListOf, MapOf, Node, Section, TomlTable, Type, Value, section};

section! {
    /// An edition's own keys. It also takes the deck's overridable ones.
    pub struct EditionTable {
        /// One line for `cutdeck list`
        description: String,
        /// Whole words to swap in cards and rules
        replace: MapOf<String>,
        /// A TOML file of "original" = "translated" lines
        translation: String,
        /// Layouts to use in place of others
        use_layouts: MapOf<String>,
        /// A folder of pictures that replace those with the same stem
        art: String,
        /// Fields to set on the cards that match `where`
        cards: ListOf<ChangeTable<'a>>,
    }
    Section::closed("edition", "[editions.NAME]").with(deck_keys())
}

section! {
    /// A change to some cards. Its other keys are the fields to set.
    pub struct ChangeTable {
        /// The cards to change; without it, all of them
        r#where: MapOf<Value>,
    }
    Section::open("edition_cards", "[[editions.NAME.cards]]")
}

/// The keys that an edition merges into the deck file.
fn deck_keys() -> impl Iterator<Item = Key> {
    DeckTable::section()
        .overridable()
        .map(|key| match key.kind {
            Type::Table(_) | Type::Map(_) => key.described("Merged over the deck's"),
            _ => key.described("Overrides the deck's"),
        })
}

/// What the chosen editions ask for, beyond the keys that merge into the deck file.
#[derive(Default)]
pub struct Overrides {
    /// The name and description of every edition.
    pub available: Vec<(String, String)>,
    pub applied: Vec<String>,
    /// The lines of `replace`, the last edition's first, since the first that matches is used.
    pub replace: Vec<Entry>,
    /// Those of them that come from `[photos]`.
    pub replace_for_photos: Vec<Entry>,
    /// The lines of `use_layouts`.
    pub layout_substitutes: Vec<Entry>,
    pub art: Vec<(String, Span)>,
    pub translations: Vec<(String, Span)>,
    /// The deck's keys that are set by an edition with a translation.
    translated_keys: Vec<Entry>,
    changes: Vec<CardChange>,
}

/// Fields to set on the cards that match a filter.
struct CardChange {
    filter: Filter,
    assignments: Vec<Assignment>,
    /// The place of the filter.
    span: Span,
}

impl Overrides {
    /// Merges the `chosen` editions into `root`. An edition of the deck's adds to a built-in one of
    /// the same name.
    pub fn apply(&mut self, root: &mut Node, built_in: &Node, chosen: &[String], report: &Report) {
        let mut editions = built_in.clone();
        if let Some(own) = DeckTable::unchecked(root, report).editions.node {
            editions.merge(own);
        }
        for entry in editions.entries(report) {
            let description = EditionTable::open(&entry.node, report).description.get();
            let listing = (entry.key.to_string(), description.unwrap_or_default());
            self.available.push(listing);
        }

        for name in chosen {
            let Some(edition) = editions.get(name) else {
                let hint = did_you_mean(name, self.available.iter().map(|(name, _)| name));
                let file = Span::whole(root.span.file());
                let fault = error!(UnknownName, "the deck has no edition `{name}`");
                report.push(fault.at(&file).hint(hint));
                continue;
            };
            if !self.applied.contains(name) {
                self.applied.push(name.clone());
                self.add(edition, root, report);
            }
        }
    }

    /// Merges one edition into `root`, over those before it.
    pub fn add(&mut self, edition: &Node, root: &mut Node, report: &Report) {
        let mut merged = edition.as_table().unwrap_or_default().to_vec();
        merged.retain(|entry| deck_keys().any(|key| key.name == &*entry.key));

        let table = EditionTable::unchecked(edition, report);
        self.replace = [table.replace.entries(), &self.replace].concat();
        let substitutes = table.use_layouts.entries();
        self.layout_substitutes.extend_from_slice(substitutes);
        self.art.extend(table.art.spanned());
        if let Some(translation) = table.translation.spanned() {
            self.translations.push(translation);
            self.translated_keys.extend_from_slice(&merged);
        }
        for change in table.cards.tables() {
            self.changes.push(CardChange::read(&change, report));
        }
        root.merge(&Node::table(merged, &edition.span));
    }

    /// The values that the editions with a translation give to this key of the deck.
    pub fn translated(&self, key: &str) -> impl Iterator<Item = &Node> {
        let entries = self.translated_keys.iter();
        entries.filter_map(move |entry| (&*entry.key == key).then_some(&entry.node))
    }

    /// Every assignment that the editions make to cards.
    pub fn assignments(&self) -> impl Iterator<Item = &Assignment> {
        self.changes.iter().flat_map(|change| &change.assignments)
    }

    /// Makes the editions' assignments, and reports a change that matches no card. With
    /// `keeps_faults`, an assignment's error is left on its card.
    pub fn change_cards(
        &self,
        cards: &mut [Fields],
        globals: &Value,
        keeps_faults: bool,
        report: &Report,
    ) {
        for change in &self.changes {
            let mut matched = false;
            for card in cards.iter_mut() {
                if change.filter.matches_fields(card) {
                    matched = true;
                    let faults = change.apply(card, globals);
                    if !keeps_faults {
                        report.extend(faults);
                    } else if card.faults.is_empty() {
                        card.faults = faults;
                    }
                }
            }
            if !matched {
                report.push(change.filter.matches_nothing().at(&change.span));
            }
        }
    }
}

impl CardChange {
    fn read(table: &ChangeTable, report: &Report) -> Self {
        let entries = table.node.entries_except(ChangeTable::OWN_KEYS);
        let read = |entry| report.ok(Assignment::read(entry, false));
        Self {
            assignments: entries.into_iter().filter_map(read).collect(),
            filter: Filter::from_entries(table.r#where.entries()),
            span: table.r#where.span().clone(),
        }
    }

    /// Returns the errors of the assignments that could not be made.
    fn apply(&self, card: &mut Fields, globals: &Value) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        // Every template reads the card as it was before this change.
        let evaluate = |it: &Assignment| {
            it.field_for(card, globals)
                .map_err(|it| faults.push(it))
                .ok()
        };
        for field in Vec::from_iter(self.assignments.iter().filter_map(evaluate)) {
            // A picture that stays keeps its place in the file too, for messages.
            if &*field.name != "art" || field.value.as_str() != Some(&card.text("art")) {
                card.change(field);
            }
        }
        faults
    }
}
