//! Catches misspelt names in the tables that also take the user's own: `[[cards]]`, `[card]` and
//! `[fonts]`. A name there is suspect when nothing reads it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::expand::{DefaultsTable, EntryNames, card_keys};
use super::field;
use crate::base::diag::{Report, Span, Task, did_you_mean, error, hint, nearest, note, warning};
use crate::data::plain_name;
use crate::deck::file::{DeckFile, DeckTable};
use crate::deck::fonts::FontsTable;
use crate::deck::game::GameTable;
use crate::deck::layouts::styles::NamedStyles;
use crate::deck::{Deck, Layout};
use crate::source::{Entry, KeySlot, Node, TomlTable};

/// Words that are one letter from a known key, but are likelier to be a column's real heading.
const ORDINARY_HEADINGS: [&str; 20] = [
    "act", "arc", "arm", "bank", "black", "cart", "fame", "form", "game", "king", "mind", "mount",
    "next", "pack", "part", "reach", "side", "site", "tank", "test",
];

/// Which fields a deck sets, and which of them something reads.
pub struct NameUsage<'a> {
    /// Every field that a card may have.
    pub fields: BTreeSet<String>,
    /// The fields that the deck or the engine reads.
    read: BTreeSet<String>,
    /// The fields that the deck's own templates, layouts and checks read.
    read_by_deck: BTreeSet<String>,
    declared: Vec<(Arc<str>, Span)>,
    table: &'a DeckTable<'a>,
    /// The deck's own layouts.
    layouts: &'a [Layout],
    report: &'a Report,
}

fn entries<'a, T>(table: &KeySlot<'a, T>) -> &'a [Entry] {
    table.node.and_then(Node::as_table).unwrap_or_default()
}

impl<'a> NameUsage<'a> {
    /// `mentioned` holds the names in the rules' tags.
    pub fn new(
        file: &'a DeckFile<'a>,
        deck: &Deck,
        EntryNames { declared, mut read }: EntryNames,
        mentioned: &BTreeSet<&str>,
        layouts: &'a [Layout],
    ) -> Self {
        let table = &file.table;
        let known: BTreeSet<String> = card_keys().into_iter().map(str::to_owned).collect();
        let mut fields = BTreeSet::from_iter(declared.iter().map(|(name, _)| name.to_string()));
        read.extend(
            fields
                .iter()
                .filter(|name| mentioned.contains(name.as_str()))
                .cloned(),
        );
        fields.extend(
            entries(&table.card)
                .iter()
                .map(|entry| entry.key.to_string()),
        );
        fields.extend(known.iter().cloned());

        read.extend(
            table
                .card
                .table()
                .iter()
                .flat_map(|card| card.fields.texts()),
        );
        read.extend(deck.labels.reads().chain(&deck.styles.reads).cloned());
        read.extend(layouts.iter().flat_map(|layout| &layout.reads).cloned());
        for check in &deck.checks {
            read.extend(check.selects_by().map(str::to_owned));
            read.extend(check.required.iter().cloned());
        }
        read.retain(|name| fields.contains(name));
        Self {
            fields,
            read: &known | &read,
            read_by_deck: read,
            declared,
            table,
            layouts,
            report: file.report,
        }
    }

    fn has_engine(&self) -> bool {
        let game = self.table.game.node;
        game.is_some_and(|game| GameTable::unchecked(game, self.report).engine.is_set())
    }

    /// The declared fields that head a column of a file, with the places of their headings.
    fn columns(&self) -> impl Iterator<Item = (&str, &Span)> {
        let columns = self.declared.iter().filter(|(_, span)| span.is_cell());
        columns.map(|(name, span)| (&**name, span))
    }

    /// Reports the names that nothing reads, where they look like mistakes.
    pub fn report_unread(&self, styles: &NamedStyles) {
        self.report_misspellings();
        self.report_synonyms();
        self.report_unread_answers();
        self.report_unread_defaults();
        self.report_unread_fonts(styles);
    }

    /// Refuses an unread field that is one letter from a field that is read.
    fn report_misspellings(&self) {
        for (name, span) in &self.declared {
            if self.read.contains(&**name)
                || (span.is_cell() && ORDINARY_HEADINGS.contains(&&**name))
            {
                continue;
            }
            let is_meant = |known: &&String| {
                is_misspelling(name, known)
                    && self.is_easily_misspelt(known)
                    && !self.has_column_beside(known, span)
            };
            if let Some(known) = self.read.iter().find(is_meant)
                && !self.is_alias(name)
            {
                let hint = format!(
                    "did you mean `{known}`? If `{name}` is right, \
                     add fields = [\"{name}\"] to [card]"
                );
                let unknown = error!(UnknownKey, "unknown field `{name}`: nothing reads it");
                self.report.push(unknown.at(span).hint(hint));
            }
        }
    }

    /// Whether `span` heads a column of a sheet that has `known` too, so that nothing is missing.
    fn has_column_beside(&self, known: &str, span: &Span) -> bool {
        let is_beside = |(name, other): (&str, &Span)| name == known && other.file() == span.file();
        span.is_cell() && self.columns().any(is_beside)
    }

    /// Whether the name is only cutdeck's plainer spelling of a heading, and so was never typed.
    fn is_alias(&self, name: &str) -> bool {
        self.columns()
            .any(|(heading, _)| heading != name && plain_name(heading) == name)
    }

    /// Whether a near miss of `known` is likelier to be a misspelling than a game's own field.
    fn is_easily_misspelt(&self, known: &str) -> bool {
        !field::is(known, |field| {
            field.like_other_words || (field.play_only && !self.has_engine())
        })
    }

    /// Warns of an unused column, such as `qty`, if the cards lack the field that it often stands
    /// for.
    fn report_synonyms(&self) {
        for (field, others) in field::synonyms() {
            let is_set = self.declared.iter().any(|(name, _)| &**name == field);
            // A layout of the deck's own need not print any text.
            if is_set || (field == "text" && !self.layouts.is_empty()) {
                continue;
            }
            for (name, span) in self.columns() {
                if !others.contains(&name) || self.is_used(name) || self.is_alias(name) {
                    continue;
                }
                let hint = format!(
                    "to use it, add {field} = \"{{{{ {name} }}}}\" beside `from`; \
                     if not, add fields = [\"{name}\"] to [card]"
                );
                let unused = warning!(
                    UnusedColumn,
                    "the column `{name}` is not used, and the cards have no `{field}`"
                );
                self.report.push(unused.at(span).hint(hint));
            }
        }
    }

    /// Flash cards without their answers are rarely what was meant.
    fn report_unread_answers(&self) {
        if let Some((_, span)) = self.columns().find(|(name, _)| *name == "answer")
            && !self.is_used("answer")
        {
            let hint = hint![
                Task::Import,
                " makes two-sided cards. For one side, add text = \"{{ answer }}\" beside `from`; \
                 for none, add fields = [\"answer\"] to [card]"
            ];
            let unused = note!(UnusedColumn, "no card prints its `answer`");
            self.report.push(unused.at(span).hint(hint));
        }
    }

    fn is_used(&self, name: &str) -> bool {
        let is_played = self.has_engine() && field::is(name, |field| field.play_only);
        is_played || self.read_by_deck.contains(name)
    }

    fn report_unread_defaults(&self) {
        let section = DefaultsTable::section();
        let mut known: BTreeSet<&str> = self.read.iter().map(String::as_str).collect();
        for name in section.names() {
            known.insert(name);
        }
        for entry in entries(&self.table.card) {
            if !known.contains(&*entry.key) {
                self.report_unknown(entry, section.title, did_you_mean(&entry.key, &known));
            }
        }
    }

    fn report_unread_fonts(&self, styles: &NamedStyles) {
        let section = FontsTable::section();
        let known: BTreeSet<&str> = section.names().collect();
        for entry in entries(&self.table.fonts) {
            let mut layouts = self.layouts.iter();
            let is_used = layouts.any(|layout| layout.fonts.contains(&*entry.key));
            if !is_used && !styles.use_font(&entry.key) && !section.has(&entry.key) {
                let mut hint = did_you_mean(&entry.key, &known);
                if nearest(&entry.key, &known).is_none() {
                    hint += ". Any other name is for an item's or a style's `font`, \
                             and a font for text in an SVG goes in `fallback`";
                }
                self.report_unknown(entry, section.title, hint);
            }
        }
    }

    fn report_unknown(&self, entry: &Entry, table: &str, hint: String) {
        // What an included file sets may be there for another deck.
        if entry.key_span.file() == self.table.node.span.file() {
            let key = &entry.key;
            let unknown = error!(
                UnknownKey,
                "unknown key `{key}` in {table}: nothing reads it"
            );
            self.report.push(unknown.at(&entry.key_span).hint(hint));
        }
    }
}

/// Whether `name` is `known` with one letter wrong, missing, extra or swapped. A numbered field
/// such as `text2` is no misspelling, and very short names are too alike to judge.
pub fn is_misspelling(name: &str, known: &str) -> bool {
    known.len() > 2
        && !name.ends_with(|c: char| c.is_ascii_digit())
        && strsim::osa_distance(&name.to_lowercase(), known) <= 1
}
