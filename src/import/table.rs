//! Reads the user's file into columns, as the new deck's `from` will read it.

use super::column::{CellShape, ImportColumn, key_of};
use super::vocabulary::VOCABULARY;
use crate::base::diag::{Diagnostic, Report, Result, error};
pub use crate::data::ReadSettings;
use crate::data::{self, DataFormat, DataOptions, DataSheet};
use crate::deck::{card_keys, field};
use crate::source::{Place, Value, words};

/// The file's columns, and how they were read. There is at least one, with at least one cell.
/// `part` is a workbook's sheet, or a key of a JSON or YAML file.
pub fn read(
    file: &Place,
    part: Option<&str>,
    report: &Report,
) -> Result<(ReadSettings, Vec<ImportColumn>)> {
    let synonyms = field::synonyms().flat_map(|(_, names)| names.iter().copied());
    let options = DataOptions {
        path: &file.name(),
        known: &card_keys(),
        reads: &Vec::from_iter(synonyms),
        ..DataOptions::default()
    };
    let survey = DataOptions {
        usual_headings: Some(|cell| VOCABULARY.headings.knows(&key_of(cell))),
        ..options
    };
    let source = ReadSettings::find(file, part, &survey)?;
    let sheet = read_sheet(file, &source.applied_to(&options), report);
    let sheet = sheet.map_err(|fault| fault.about(&source.other_sheets))?;
    let columns = sheet.columns.iter().map(|it| read_column(it, &sheet));
    Ok((source, columns.collect()))
}

fn read_sheet(file: &Place, options: &DataOptions, report: &Report) -> Result<DataSheet> {
    let own = Report::default();
    let sheet = data::read(file, options, &own);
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
    Ok(sheet)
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
