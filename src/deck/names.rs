//! Catches misspelt names in the tables that also take the user's own: cards, `[card]` and `[fonts]`.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::expand::{DefaultsTable, card_keys};
use super::file::DeckTable;
use super::fonts::FontsTable;
use super::game::GameTable;
use crate::base::diag::{Task, hint};

use super::{Check, Layout, Styles, field};
use crate::base::diag::{Report, Span, did_you_mean, error, nearest, note, warning};
use crate::data::plain_name;
use crate::source::{Entry, Node, Slot, Table};

/// Words that are one letter from a key of ours, and likelier to head a column for their own sake.
const ORDINARY_HEADINGS: [&str; 20] = [
    "act", "arc", "arm", "bank", "black", "cart", "fame", "form", "game", "king", "mind", "mount",
    "next", "pack", "part", "reach", "side", "site", "tank", "test",
];

/// Which fields a deck sets, and which of them something reads.
pub struct Names<'a> {
    /// Every field that a card may have.
    pub fields: BTreeSet<String>,
    /// The fields that something does read.
    read: BTreeSet<String>,
    /// Those of them that the deck itself reads, as against the engine.
    read_by_deck: BTreeSet<String>,
    declared: &'a [(Arc<str>, Span)],
    /// The deck file. What an included file sets may be there for another deck.
    file: &'a str,
    /// The entries of `[card]`.
    defaults: &'a [Entry],
    /// The entries of `[fonts]`.
    fonts: &'a [Entry],
    /// The deck's own layouts.
    layouts: &'a [Layout],
    has_engine: bool,
    report: &'a Report,
}

fn entries<'a, T>(table: &Slot<'a, T>) -> &'a [Entry] {
    table.node.and_then(Node::as_table).unwrap_or_default()
}

impl<'a> Names<'a> {
    /// `read` holds the names that the cards' own templates and the rules use.
    pub fn new(
        deck: &DeckTable<'a>,
        declared: &'a [(Arc<str>, Span)],
        mut read: BTreeSet<String>,
        layouts: &'a [Layout],
        checks: &[Check],
        report: &'a Report,
    ) -> Self {
        let known: BTreeSet<String> = card_keys().into_iter().map(str::to_owned).collect();
        let defaults = entries(&deck.card);
        let mut fields = known.clone();
        fields.extend(declared.iter().map(|(name, _)| name.to_string()));
        fields.extend(defaults.iter().map(|entry| entry.key.to_string()));

        if let Some(card) = deck.card.table() {
            read.extend(card.fields.texts());
        }
        for layout in layouts {
            read.extend(layout.reads.iter().cloned());
        }
        for check in checks {
            read.extend(check.selects_by().map(str::to_owned));
            read.extend(check.required.iter().cloned());
        }
        read.retain(|name| fields.contains(name));

        let game = deck
            .game
            .node
            .map(|game| GameTable::unchecked(game, report));
        Self {
            fields,
            read: &known | &read,
            read_by_deck: read,
            declared,
            file: deck.node.span.file(),
            defaults,
            fonts: entries(&deck.fonts),
            layouts,
            has_engine: game.is_some_and(|game| game.engine.is_set()),
            report,
        }
    }

    /// Reports the names that nothing reads, where they look like mistakes.
    pub fn report_unread(&self, styles: &Styles) {
        self.report_slips();
        self.report_synonyms();
        self.report_unread_answers();
        self.report_unread_defaults();
        self.report_unread_fonts(styles);
    }

    /// Refuses an unread field that is one letter from a field that is read.
    fn report_slips(&self) {
        for (name, span) in self.declared {
            if self.read.contains(&**name)
                || (span.is_cell() && ORDINARY_HEADINGS.contains(&&**name))
            {
                continue;
            }
            let is_meant = |known: &&String| {
                is_slip(name, known) && self.invites_slips(known) && !self.is_beside(known, span)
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
    fn is_beside(&self, known: &str, span: &Span) -> bool {
        let mut columns = self.declared.iter().filter(|(_, other)| other.is_cell());
        span.is_cell()
            && columns.any(|(name, other)| &**name == known && other.file() == span.file())
    }

    /// Whether the name is only cutdeck's plainer spelling of a heading, and so no slip of anyone's.
    fn is_alias(&self, name: &str) -> bool {
        let mut columns = self.declared.iter().filter(|(_, span)| span.is_cell());
        columns.any(|(heading, _)| &**heading != name && plain_name(heading) == name)
    }

    /// Whether a near miss of `known` is likelier to be a slip than a field of the game's own.
    fn invites_slips(&self, known: &str) -> bool {
        !field::is(known, |field| {
            field.like_other_words || (field.play_only && !self.has_engine)
        })
    }

    /// Warns of an unused column, such as `qty`, where the cards lack the field that it often stands for.
    fn report_synonyms(&self) {
        for (field, others) in field::synonyms() {
            let is_set = self.declared.iter().any(|(name, _)| &**name == field);
            // A layout of the deck's own need not print any text.
            if is_set || (field == "text" && !self.layouts.is_empty()) {
                continue;
            }
            for (name, span) in self.declared {
                let is_synonym = span.is_cell() && others.contains(&&**name);
                if !is_synonym || self.is_used(name) || self.is_alias(name) {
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
        let mut columns = self.declared.iter().filter(|(_, span)| span.is_cell());
        if let Some((_, span)) = columns.find(|(name, _)| &**name == "answer")
            && !self.is_used("answer")
        {
            let hint = hint![
                Task::Import,
                " makes two-sided cards. For one side, add text = \"{{ answer }}\" beside `from`; for none, add fields = [\"answer\"] to [card]"
            ];
            let unused = note!(NoEffect, "no card prints its `answer`");
            self.report.push(unused.at(span).hint(hint));
        }
    }

    fn is_used(&self, name: &str) -> bool {
        let is_played = self.has_engine && field::is(name, |field| field.play_only);
        is_played || self.read_by_deck.contains(name)
    }

    fn report_unread_defaults(&self) {
        let section = DefaultsTable::section();
        let mut known: BTreeSet<&str> = self.read.iter().map(String::as_str).collect();
        for name in section.names() {
            known.insert(name);
        }
        for entry in self.defaults {
            if !known.contains(&*entry.key) {
                self.report_unknown(entry, section.title, did_you_mean(&entry.key, &known));
            }
        }
    }

    fn report_unread_fonts(&self, styles: &Styles) {
        let section = FontsTable::section();
        let known: BTreeSet<&str> = section.names().collect();
        for entry in self.fonts {
            let is_used = self
                .layouts
                .iter()
                .any(|layout| layout.fonts.contains(&*entry.key));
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
        if entry.key_span.file() != self.file {
            return;
        }
        let unknown = error!(
            UnknownKey,
            "unknown key `{}` in {table}: nothing reads it", entry.key
        );
        self.report.push(unknown.at(&entry.key_span).hint(hint));
    }
}

/// One letter wrong, missing, extra or swapped. `text2` is a numbered field, and very short names
/// are all alike.
pub fn is_slip(name: &str, known: &str) -> bool {
    known.len() > 2
        && !name.ends_with(|c: char| c.is_ascii_digit())
        && strsim::osa_distance(&name.to_lowercase(), known) <= 1
}
