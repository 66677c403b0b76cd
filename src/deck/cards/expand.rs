//! Expands `[[cards]]` entries: a card for each row and each combination of `each`, with the
//! entry's keys and the defaults then assigned to it.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use super::assignment::{Assignment, in_dependency_order};
use super::card::{Field, Fields};
use super::each::{self, EachAxis};
use super::field;
use super::from::{FromTable, RowReader};
use super::rows::Rows;
use crate::base::diag::{Diagnostic, Report, Result, Span, error, hint, list};
use crate::base::limits;
use crate::deck::file::DeckFile;
use crate::deck::{Deck, template_names};
use crate::source::{
    Entry, KeySlot, ListOf, MapOf, Section, Texts, TomlTable, Value, ValueOr, section, text_of,
};

section! {
    /// One `[[cards]]` entry: how its cards are made. Its other keys are their fields.
    pub struct EntryTable {
        /// Make a card for every combination of these lists or ranges
        each: MapOf<Value>,
        /// A spreadsheet or several, a folder of pictures, or a pattern such as photos/*.jpg
        from: ValueOr<Texts, FromTable<'a>>,
        /// Which sheet of a workbook to read
        sheet: String,
    }
    Section::open("cards", "[[cards]]").with(field::entry_keys())
}

section! {
    /// `[card]`. Its other keys are defaults for the fields of every card.
    pub struct DefaultsTable {
        /// Fields of your own that look like misspellings but are not
        fields: Texts,
    }
    Section::open("card", "[card]").with(field::deck_wide_keys())
}

impl<'a> DefaultsTable<'a> {
    /// The keys that set fields on cards.
    pub fn defaults(&self) -> Vec<&'a Entry> {
        self.node.entries_except(DefaultsTable::OWN_KEYS)
    }
}

/// Every key of `[[cards]]` that cutdeck knows, the known fields among them.
pub fn card_keys() -> Vec<&'static str> {
    EntryTable::section().names().collect()
}

/// The error for a run that goes over the limit on cards.
pub fn too_many_cards() -> Diagnostic {
    error!(Limit, "too many cards: the limit is 100,000 in one run")
        .hint("lower `count`, shorten the lists and ranges, or print fewer copies")
}

/// An entry with its file read and its templates compiled.
#[derive(Clone)]
pub struct CardEntry {
    /// In the order in which they must run.
    pub assignments: Rc<[Assignment]>,
    axes: Rc<[EachAxis]>,
    rows: Rows,
    /// The errors in its keys, if its cards are kept in spite of them.
    faults: Vec<Diagnostic>,
}

/// The names that entries set and read.
#[derive(Default)]
pub struct EntryNames {
    /// Every field that a key or a column sets, with the place of its name.
    pub declared: Vec<(Arc<str>, Span)>,
    /// Every name that a template reads.
    pub read: BTreeSet<String>,
}

impl DeckFile<'_> {
    /// The entries that have no error. `None` if they would make too many cards.
    pub(super) fn compile_entries<'a>(
        &self,
        tables: &KeySlot<'a, ListOf<EntryTable<'a>>>,
        defaults: &[&Entry],
        names: &mut EntryNames,
        deck: &mut Deck,
    ) -> Option<Vec<CardEntry>> {
        let reader = RowReader {
            home: &deck.home,
            art_home: &deck.art_home,
            gallery: &deck.gallery,
            language: self.own_language,
            globals: &deck.globals,
            report: self.report,
        };
        let mut entries = Vec::new();
        let mut cards = 0usize;
        for table in tables.tables() {
            let Some(entry) =
                CardEntry::compile(&table, defaults, &reader, names, self.keeps_faulty_cards)
            else {
                deck.complete = false;
                continue;
            };
            let added = each::combinations(&entry.axes).saturating_mul(entry.rows.rows.len());
            cards = cards.saturating_add(added);
            if cards as u64 > limits::CARDS {
                self.report.push(too_many_cards().at(table.each.span()));
                return None;
            }
            entries.push(entry);
        }
        Some(entries)
    }
}

impl DeckFile<'_> {
    /// The fields of every card, each with the one of `numbers` at its index, or else with 1. An
    /// entry stops at its first faulty card, unless those are kept. `None` if there is too much text.
    pub(super) fn expand_entries(
        &self,
        entries: Vec<CardEntry>,
        numbers: &[Option<u32>],
        deck: &mut Deck,
        report: &Report,
    ) -> Option<Vec<Fields>> {
        let mut expander = Expander {
            globals: &deck.globals,
            numbers,
            keeps_faulty_cards: self.keeps_faulty_cards,
            cards: Vec::new(),
            text_bytes: 0,
        };
        for entry in entries {
            deck.complete &= report.ok(expander.expand(entry)).is_some();
            if expander.text_bytes > limits::SOURCE_BYTES {
                return None;
            }
        }
        Some(expander.cards)
    }
}

/// The back that a folder of pictures gives the whole deck, if just one has a picture for it.
pub fn folder_back(entries: &[CardEntry]) -> Option<Field> {
    let mut backs = entries.iter().filter_map(|entry| entry.rows.back.as_ref());
    let first = backs.next()?;
    backs
        .all(|back| back.value == first.value)
        .then(|| first.clone())
}

impl CardEntry {
    /// `None` once its errors are reported.
    fn compile(
        table: &EntryTable,
        defaults: &[&Entry],
        reader: &RowReader,
        names: &mut EntryNames,
        keeps_faulty_cards: bool,
    ) -> Option<Self> {
        let report = reader.report;
        // Anything but a table is already reported.
        table.node.as_table()?;
        let own = table.node.entries_except(EntryTable::OWN_KEYS);
        let mut faults = Vec::new();
        let read = Assignment::read_all(&own, defaults);
        let assignments =
            Vec::from_iter(read.filter_map(|it| it.map_err(|it| faults.push(it)).ok()));
        let each = table.each.entries();
        let axes = all_ok(each.iter().map(EachAxis::read), report);
        for key in own.into_iter().chain(each) {
            names.declared.push((key.key.clone(), key.key_span.clone()));
        }

        let assignments = in_dependency_order(assignments, &mut faults);
        let reads = assignments.iter().flat_map(Assignment::reads);
        names.read.extend(reads.cloned());
        // A key that could not be read would only lead to further errors.
        let unheard = Report::default();
        let reader = RowReader {
            report: if faults.is_empty() { report } else { &unheard },
            ..*reader
        };
        let rows = reader.report.ok(reader.rows(table, &assignments));
        let columns = rows.iter().flat_map(|rows| &rows.columns);
        names.declared.extend(columns.cloned());
        names
            .read
            .extend(rows.iter().flat_map(|rows| rows.tested.clone()));
        let (Some(rows), Some(axes)) = (rows, axes) else {
            report.extend(faults);
            return None;
        };
        let mut entry = Self {
            assignments: assignments.into(),
            axes: axes.into(),
            rows,
            faults,
        };
        if entry.faults.is_empty() {
            entry.faults = entry.unknown_names();
        }
        let has_cards_to_blame = keeps_faulty_cards && each::combinations(&entry.axes) > 0;
        if entry.faults.is_empty() || has_cards_to_blame {
            return Some(entry);
        }
        report.extend(entry.faults);
        None
    }

    /// An error for each name that its templates read and that its cards will not have.
    fn unknown_names(&self) -> Vec<Diagnostic> {
        let mut known: BTreeSet<String> = template_names::for_cards().map(str::to_owned).collect();
        known.extend(self.assignments.iter().map(|it| it.field.name.to_string()));
        known.extend(self.axes.iter().map(|axis| axis.name.to_string()));
        known.extend(self.rows.columns.iter().map(|(name, _)| name.to_string()));
        let templates = self.assignments.iter().flat_map(|it| &it.template);
        templates.flat_map(|it| it.unknown_names(&known)).collect()
    }
}

struct Expander<'a> {
    globals: &'a Value,
    numbers: &'a [Option<u32>],
    keeps_faulty_cards: bool,
    cards: Vec<Fields>,
    /// The length of all the values that have been assigned.
    text_bytes: u64,
}

impl Expander<'_> {
    fn expand(&mut self, entry: CardEntry) -> Result<()> {
        let combinations = each::combinations(&entry.axes);
        for row in entry.rows.rows {
            for (index, mut card) in std::iter::repeat_n(row, combinations).enumerate() {
                card.number = *self.numbers.get(self.cards.len()).unwrap_or(&Some(1));
                card.faults.clone_from(&entry.faults);
                card.reserve(entry.axes.len() + entry.assignments.len());
                each::set_combination(&mut card, &entry.axes, index);
                self.assign(&entry.assignments, &mut card, entry.rows.row_wins)
                    .map_err(|fault| blame(fault, &card, &entry.axes))?;
                self.cards.push(card);
            }
        }
        Ok(())
    }

    fn assign(
        &mut self,
        assignments: &[Assignment],
        card: &mut Fields,
        row_wins: bool,
    ) -> Result<()> {
        for assignment in assignments {
            if !assignment.applies_to(card, row_wins) {
                continue;
            }
            let field = match assignment.field_for(card, self.globals) {
                Ok(field) => field,
                Err(fault) if self.keeps_faulty_cards && !fault.is_runaway => {
                    // Any later error may only follow from the first.
                    if card.faults.is_empty() {
                        card.faults.push(fault);
                    }
                    let old = card.find(&assignment.field.name).cloned();
                    old.unwrap_or_else(|| assignment.field.with_value(""))
                }
                Err(fault) => return Err(fault),
            };
            self.text_bytes += field.value.len().unwrap_or(0) as u64;
            if self.text_bytes > limits::SOURCE_BYTES {
                let limit = limits::SOURCE_BYTES >> 20;
                let fault = error!(
                    Limit,
                    "the cards' text is over the limit of {limit} MB in all"
                );
                return Err(fault.at(&field.span).hint("look for a runaway template"));
            }
            card.set(field);
        }
        Ok(())
    }
}

/// Says which of an entry's cards a fault is on, since they all share the template's place.
fn blame(mut fault: Diagnostic, card: &Fields, axes: &[EachAxis]) -> Diagnostic {
    let mut marks = Vec::new();
    if card.span.is_cell() {
        let row = card.span.row_or_line();
        marks.push(format!("{row} of {}", card.span.file()));
    }
    for field in axes.iter().filter_map(|axis| card.find(&axis.name)) {
        marks.push(format!("{} = {}", field.name, text_of(&field.value)));
    }
    if let Some(hint) = &mut fault.hint
        && !marks.is_empty()
    {
        let which = format!("the card is the one with {}; ", list(marks));
        *hint = hint![which, hint.clone()];
    }
    match card.filled("name") {
        Some(name) => fault.card(&text_of(&name.value)),
        None => fault,
    }
}

/// Every value, or `None` once every error is reported.
fn all_ok<T>(results: impl Iterator<Item = Result<T>>, report: &Report) -> Option<Vec<T>> {
    let values: Vec<Option<T>> = results.map(|result| report.ok(result)).collect();
    values.into_iter().collect()
}
