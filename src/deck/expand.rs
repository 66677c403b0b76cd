//! Expands `[[cards]]` entries: rows times `each`, then defaults and templates.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::axis::{self, Axis};
use super::card::Fields;
use super::from::{FromTable, RowReader, Wanted};
use super::numbers::Numbers;
use super::rows::Rows;
use super::setting::{Setting, in_dependency_order};
use super::{field, given};
use crate::base::diag::{Diagnostic, Report, Result, Span, error, hint, list};
use crate::base::limits;
use crate::source::{Entry, Map, Section, Table, Texts, Value, ValueOr, section, text_of};

section! {
    /// One `[[cards]]` entry: how its cards are made. Its other keys are their fields.
    pub struct EntryTable {
        /// Make a card for every combination of these lists or ranges
        each: Map<Value>,
        /// A spreadsheet, a folder of pictures, or a pattern such as photos/*.jpg
        from: ValueOr<String, FromTable<'a>>,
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

impl<'a> EntryTable<'a> {
    /// The keys that set fields on its cards.
    fn fields(&self) -> Vec<&'a Entry> {
        self.node.entries_except(EntryTable::OWN_KEYS)
    }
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

/// Turns entries into the fields of cards, one entry at a time.
pub struct Expander<'a> {
    pub row_reader: RowReader<'a>,
    pub defaults: Vec<&'a Entry>,
    pub globals: &'a Value,
    pub(super) numbers: &'a Numbers,
    pub report: &'a Report,
    pub expanded: Expanded,
}

/// What the entries so far have given.
#[derive(Default)]
pub struct Expanded {
    pub cards: Vec<Fields>,
    /// Every field that an entry or a column sets, with the place of its name.
    pub declared: Vec<(Arc<str>, Span)>,
    /// Every name that an entry's templates read.
    pub read: BTreeSet<String>,
    /// Whether any of them can depend on how the cards are numbered.
    pub reads_numbers: bool,
    /// Set once there are too many cards or too much text. None is then worth drawing.
    pub is_over_limit: bool,
    text_bytes: u64,
}

impl Expander<'_> {
    /// Adds the entry's cards, or reports why it cannot.
    pub fn expand(&mut self, table: &EntryTable) -> Option<()> {
        let report = self.report;
        // Anything but a table is already reported.
        table.node.as_table()?;
        let own = table.fields();
        let settings = self.settings(&own);
        let each = table.each.entries();
        let axes = all(each.iter().map(Axis::read), report);
        for entry in own.into_iter().chain(each) {
            self.expanded
                .declared
                .push((entry.key.clone(), entry.key_span.clone()));
        }

        let settings = report.ok(in_dependency_order(settings?))?;
        self.expanded
            .read
            .extend(settings.iter().flat_map(Setting::reads).cloned());
        self.expanded.reads_numbers |= settings.iter().any(Setting::reads_numbers);
        let rows = report.ok(self.rows(table, &settings))?;
        self.expanded.declared.extend(rows.columns.iter().cloned());
        let axes = axes?;
        let unknown = unknown_names(&settings, &axes, &rows);
        if !unknown.is_empty() {
            report.extend(unknown);
            return None;
        }

        let combinations = axis::combinations(&axes);
        let added = combinations.saturating_mul(rows.rows.len());
        if added.saturating_add(self.expanded.cards.len()) as u64 > limits::CARDS {
            report.push(too_many_cards().at(table.each.span()));
            self.expanded.is_over_limit = true;
            return None;
        }
        for row in rows.rows {
            for (index, mut card) in std::iter::repeat_n(row, combinations).enumerate() {
                card.number = self.numbers.at(self.expanded.cards.len());
                axis::set_combination(&mut card, &axes, index);
                report.ok(self
                    .apply(&settings, &mut card, rows.row_wins)
                    .map_err(|fault| blame(fault, &card, &axes)))?;
                self.expanded.cards.push(card);
            }
        }
        Some(())
    }

    /// An entry's `own` keys, and then the defaults that it leaves alone.
    fn settings(&self, own: &[&Entry]) -> Option<Vec<Setting>> {
        let is_unset = |default: &&Entry| own.iter().all(|entry| entry.key != default.key);
        let defaults = self.defaults.iter().copied().filter(is_unset);
        let settings = own.iter().copied().map(Setting::read);
        all(
            settings.chain(defaults.map(Setting::read_default)),
            self.report,
        )
    }

    fn apply(&mut self, settings: &[Setting], card: &mut Fields, row_wins: bool) -> Result<()> {
        for setting in settings {
            if !setting.applies_to(card, row_wins) {
                continue;
            }
            let field = setting.field_for(card, self.globals)?;
            self.expanded.text_bytes += field.value.len().unwrap_or(0) as u64;
            if self.expanded.text_bytes > limits::SOURCE_BYTES {
                self.expanded.is_over_limit = true;
                let megabytes = limits::SOURCE_BYTES >> 20;
                let runaway = error!(
                    Limit,
                    "the cards' text is over the limit of {megabytes} MB in all"
                );
                return Err(runaway.at(&field.span).hint("look for a runaway template"));
            }
            card.set(field);
        }
        Ok(())
    }

    fn rows(&self, table: &EntryTable, settings: &[Setting]) -> Result<Rows> {
        let reads = settings.iter().flat_map(Setting::reads);
        let wanted = Wanted {
            reads: reads.map(String::as_str).collect(),
            is_named: settings
                .iter()
                .any(|setting| &*setting.field.name == "name"),
        };
        self.row_reader.rows(table, &wanted)
    }
}

/// An error for each name that an entry's templates read and that its cards will not have.
fn unknown_names(settings: &[Setting], axes: &[Axis], rows: &Rows) -> Vec<Diagnostic> {
    let mut known: BTreeSet<String> = given::to_cards().map(str::to_owned).collect();
    known.extend(
        settings
            .iter()
            .map(|setting| setting.field.name.to_string()),
    );
    known.extend(axes.iter().map(|axis| axis.name.to_string()));
    known.extend(rows.columns.iter().map(|(name, _)| name.to_string()));
    let templates = settings.iter().flat_map(|setting| &setting.template);
    templates
        .flat_map(|template| template.unknown_names(&known))
        .collect()
}

/// Says which of an entry's cards a fault is on. Its place is the template's, which they share.
fn blame(mut fault: Diagnostic, card: &Fields, axes: &[Axis]) -> Diagnostic {
    let mut marks = Vec::new();
    if card.span.is_cell() {
        marks.push(format!(
            "{} of {}",
            card.span.row_or_line(),
            card.span.file()
        ));
    }
    for field in axes.iter().filter_map(|axis| card.find(&axis.name)) {
        marks.push(format!("{} = {}", field.name, text_of(&field.value)));
    }
    if let Some(hint) = &mut fault.hint
        && !marks.is_empty()
    {
        *hint = hint![
            format!("the card is the one with {}; ", list(marks)),
            hint.clone()
        ];
    }
    match card.filled("name") {
        Some(name) => fault.card(&text_of(&name.value)),
        None => fault,
    }
}

/// Every value, or `None` once every error is reported.
fn all<T>(results: impl Iterator<Item = Result<T>>, report: &Report) -> Option<Vec<T>> {
    let values: Vec<Option<T>> = results.map(|result| report.ok(result)).collect();
    values.into_iter().collect()
}
