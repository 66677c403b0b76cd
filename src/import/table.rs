//! Reads the user's file into columns, and notes what a deck must say to read it the same way.

use std::collections::BTreeSet;

use super::column::{CellShape, ImportColumn, key_of};
use super::heading_row;
use super::quoting::string;
use super::vocabulary::VOCABULARY;
use crate::base::diag::{Diagnostic, DiagnosticKind, Report, Result, Setting, error, hint};
use crate::base::limits;
use crate::data::{self, DataFormat, DataOptions, DataRow, DataSheet, DataSurvey, field_name};
use crate::deck::{card_keys, field};
use crate::source::{Encoding, Place, Value, words};

/// How the file is read.
#[derive(Default)]
pub struct ReadSettings {
    pub path: String,
    format: Option<DataFormat>,
    encoding: Option<Encoding>,
    /// The part of a JSON object that holds the cards.
    pub key: Option<String>,
    pub sheet: Option<String>,
    /// The workbook's other sheets that may hold cards.
    pub other_sheets: Vec<String>,
    pub heading_row: Option<usize>,
    /// Empty if the file's own will do. A blank one is for an empty column.
    pub headings: Vec<String>,
    /// Whether the first row of a table is taken for a card.
    pub is_unheaded: bool,
    /// How many rows above the headings are passed over.
    pub skipped: usize,
}

/// The file's columns, and how they were read. There is at least one, with at least one cell.
/// `part` is a workbook's sheet, or a key of a JSON object.
pub fn read(
    file: &Place,
    part: Option<&str>,
    report: &Report,
) -> Result<(ReadSettings, Vec<ImportColumn>)> {
    let source = ReadSettings::find(file, part).map_err(with_sheet_hint)?;
    let columns = read_columns(file, &source, report);
    let columns = columns.map_err(|fault| fault.about(&source.other_sheets))?;
    Ok((source, columns))
}

fn read_columns(file: &Place, source: &ReadSettings, report: &Report) -> Result<Vec<ImportColumn>> {
    let own = Report::default();
    let sheet = source.with_options(|options| data::read(file, options, &own));
    // Whatever is not an error is found again when the deck is tried.
    let mut errors = own.take();
    errors.retain(Diagnostic::is_error);
    if let Some(last) = errors.pop() {
        report.extend(errors);
        return Err(last);
    }
    let sheet = sheet?;
    if sheet.rows.is_empty() || sheet.columns.is_empty() {
        let hint = "add a row for each card under the headings";
        return Err(error!(NoCards, "`{file}` has headings but no cards").hint(hint));
    }
    // The new deck states the encoding, so this is the only time that the guess is shown.
    if sheet.guessed_encoding.is_some() {
        let _ = file.read_words("", &own);
        let hint = "if that is wrong, change `encoding` in deck.toml";
        report.extend(own.take().into_iter().map(|note| note.hint(hint)));
    }
    let columns = sheet.columns.iter().map(|it| read_column(it, &sheet));
    Ok(columns.collect())
}

impl ReadSettings {
    fn find(file: &Place, part: Option<&str>) -> Result<Self> {
        let mut source = Self {
            path: file.name().into_owned(),
            ..Self::default()
        };
        let extension = file.extension();
        if extension == "json" || extension == "js" {
            source.key = part.map(str::to_owned);
        } else {
            source.sheet = part.map(str::to_owned);
        }
        let mut survey = source.with_options(|options| DataSurvey::of(file, options))?;
        if survey.kind == DataFormat::Quizlet
            && survey.rows.first().is_some_and(heading_row::is_known)
        {
            source.format = Some(DataFormat::Table);
            survey = source.with_options(|options| DataSurvey::of(file, options))?;
        }
        if let [first, others @ ..] = &survey.tabs[..]
            && !others.is_empty()
        {
            source.sheet = Some(first.clone());
            source.other_sheets = others.to_vec();
        }
        source.encoding = survey.guessed_encoding;
        if survey.kind != DataFormat::Json && ["txt", "tab"].contains(&extension.as_str()) {
            source.format = Some(survey.kind);
        }
        let mut cells = survey.rows.iter().flat_map(DataRow::filled);
        if cells.any(|(column, _)| column >= limits::IMPORTED_COLUMNS) {
            let most = limits::IMPORTED_COLUMNS;
            let fault = error!(Limit, "`{file}` has over {most} columns");
            return Err(fault.hint("delete the cells to the right of the table"));
        }
        if survey.kind == DataFormat::Table {
            source.find_headings(&survey.rows);
        }
        Ok(source)
    }

    fn find_headings(&mut self, rows: &[DataRow]) {
        let Some(index) = heading_row::find(rows) else {
            self.is_unheaded = true;
            if heading_row::are_sentences(rows) {
                self.format = Some(DataFormat::List);
            } else {
                self.headings = complete_headings(&DataRow::default(), rows);
            }
            return;
        };
        let row = &rows[index];
        self.skipped = index;
        let supplied = complete_headings(row, &rows[index + 1..]);
        let is_changed = |(at, heading): (usize, &String)| heading != row.cell(at).trim();
        if supplied.iter().enumerate().any(is_changed) {
            self.headings = supplied;
        }
        let has_name = row.filled().any(|(_, cell)| field_name(cell) == "name");
        if index > 0 || !has_name || !self.headings.is_empty() {
            self.heading_row = Some(row.number);
        }
    }

    fn with_options<T>(&self, read: impl FnOnce(&DataOptions) -> T) -> T {
        let synonyms = field::synonyms().flat_map(|(_, names)| names.iter().copied());
        read(&DataOptions {
            path: &self.path,
            format: self.format,
            tab: self.sheet.as_deref(),
            key: self.key.as_deref(),
            heading_row: self.heading_row,
            headings: &self.headings,
            known: &card_keys(),
            reads: &synonyms.collect::<Vec<_>>(),
            ..DataOptions::default()
        })
    }

    /// The keys of `from` that settle how it is read, apart from `file` and `headings`.
    pub fn options(&self) -> Vec<String> {
        let mut keys = Vec::new();
        if let Some(format) = self.format {
            keys.push(format!("format = {}", data::word_for(format)));
        }
        if let Some(key) = &self.key {
            keys.push(format!("key = {}", string(key)));
        }
        if let Some(encoding) = self.encoding {
            keys.push(format!("encoding = \"{encoding}\""));
        }
        if let Some(row) = self.heading_row {
            keys.push(format!("heading_row = {row}"));
        }
        keys
    }
}

/// There is no deck file yet in which to choose one of a JSON file's lists.
fn with_sheet_hint(fault: Diagnostic) -> Diagnostic {
    if fault.kind == DiagnosticKind::SeveralLists {
        return fault.hint(hint!["name one with ", Setting::Sheet]);
    }
    fault
}

/// A distinct heading for each column that needs one. A cell beyond the end of a line of headings
/// gets none, since it is likelier to come from a stray comma.
fn complete_headings(own: &DataRow, rows: &[DataRow]) -> Vec<String> {
    let used = BTreeSet::from_iter(rows.iter().flat_map(DataRow::filled).map(|(at, _)| at));
    let last_heading = own.filled().last().map(|(at, _)| at);
    let last = used.last().copied().max(last_heading);
    let widest = last.map_or(0, |last| last + 1);

    let mut names = BTreeSet::new();
    let mut headings = Vec::new();
    for index in 0..own.width.unwrap_or(widest).min(widest) {
        let mut heading = own.cell(index).trim().to_owned();
        if heading.is_empty() && used.contains(&index) {
            heading = format!("column_{}", index + 1);
        }
        let stem = heading.clone();
        for number in 2.. {
            if heading.is_empty() || names.insert(field_name(&heading)) {
                break;
            }
            heading = format!("{stem} {number}");
        }
        headings.push(heading);
    }
    headings
}

fn read_column(column: &data::DataColumn, sheet: &DataSheet) -> ImportColumn {
    let mut cells = Vec::new();
    let mut shape = CellShape::Plain;
    for row in &sheet.rows {
        let value = row.value(column.index);
        let Some(value) = value.filter(|it| it.as_object().is_some()) else {
            cells.push(row.cell(column.index).trim().to_owned());
            continue;
        };
        if is_script(value) {
            shape = CellShape::Script;
        } else if shape == CellShape::Plain {
            shape = CellShape::Nested;
        }
        cells.push(words(value));
    }
    let number = column.heading.strip_prefix("field_");
    let is_unheaded = column.heading == format!("column_{}", column.index + 1)
        || (sheet.kind == DataFormat::Anki && number.is_some_and(|it| it.parse::<usize>().is_ok()));
    ImportColumn {
        index: column.index,
        heading: column.heading.clone(),
        is_unheaded,
        name: column.name.to_string(),
        key: key_of(&column.heading),
        cells,
        shape,
        copies: Vec::from_iter(sheet.rows.iter().filter_map(|row| row.copies(column.index))),
    }
}

/// Whether it is a list of lines such as `property | Range | 60 feet`.
fn is_script(value: &Value) -> bool {
    let is_command = |line: Value| {
        let command = line.as_str().and_then(|line| line.split_once('|'));
        command.is_some_and(|(name, _)| VOCABULARY.script.commands.has(name.trim()))
    };
    value
        .try_iter()
        .is_ok_and(|mut lines| lines.any(is_command))
}
