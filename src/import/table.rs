//! Reads the user's file into columns, as the new deck's `from` will read it.

use super::column::{CellShape, ImportColumn, key_of};
use super::objects::{self, CELL};
use super::vocabulary::VOCABULARY;
use crate::base::diag::{Diagnostic, Report, Result, list, note};
pub use crate::data::ReadSettings;
use crate::data::{self, DataFormat, DataOptions, DataSheet};
use crate::deck::{card_keys, field, find_files, is_picture};
use crate::source::Place;

/// The file's columns, and how they were read. There is at least one, with at least one cell.
/// `file` may be a folder of such files. `part` is a workbook's sheet, or a key of a JSON or YAML file.
pub fn read(
    file: &Place,
    part: Option<&str>,
    report: &Report,
) -> Result<(ReadSettings, Vec<ImportColumn>)> {
    let (path, files) = files_of(file)?;
    let synonyms = field::synonyms().flat_map(|(_, names)| names.iter().copied());
    let pattern = data::quoted(&path);
    let options = DataOptions {
        path: &path,
        several: file.is_folder().then_some(pattern.as_str()),
        known: &card_keys(),
        reads: &Vec::from_iter(synonyms),
        ..DataOptions::default()
    };
    let survey = DataOptions {
        usual_headings: Some(|cell| VOCABULARY.headings.knows(&key_of(cell))),
        ..options
    };
    let source = ReadSettings::find(files, part, &survey)?;
    let sheet = read_sheet(&source.files, &source.applied_to(&options), report);
    let sheet = sheet.map_err(|fault| fault.about(&source.other_sheets))?;
    report.extend(other_files(file, &source));
    let columns = sheet.columns.iter().flat_map(|it| read_column(it, &sheet));
    Ok((source, columns.collect()))
}

/// Whether a folder has files of cards in it, and no picture or PDF in or under it.
pub fn has_only_rows(folder: &Place) -> bool {
    let may_be_card = |file: &Place| is_picture(file) || super::is_pdf(file.path());
    let lacks_pictures = |all: Vec<(String, Place)>| !all.iter().any(|(_, file)| may_be_card(file));
    !files_in(folder).is_empty() && find_files(folder, "**").is_ok_and(lacks_pictures)
}

/// The files of cards in a folder. Text files are left out, since those there are seldom cards.
pub fn files_in(folder: &Place) -> Vec<Place> {
    let mut files = folder.children().unwrap_or_default();
    files.retain(|file| data::holds_cards(file.path()) && !data::is_lock_file(file));
    files.retain(|file| file.is_file() && !["txt", "js"].contains(&&*file.extension()));
    files
}

/// The path or pattern for `from`, and each file with its path in the new deck.
fn files_of(given: &Place) -> Result<(String, Vec<(String, Place)>)> {
    if !given.is_folder() {
        let name = given.name().into_owned();
        return Ok((name.clone(), vec![(name, given.clone())]));
    }
    let files = files_in(given);
    let extension = files.first().map(Place::extension).unwrap_or_default();
    let is_alike = files.iter().all(|file| file.extension() == extension);
    let copies = Vec::from_iter(
        files
            .into_iter()
            .map(|it| (format!("cards/{}", it.name()), it)),
    );
    if !is_alike {
        return Err(data::unlike_files(&copies));
    }
    Ok((format!("cards/*.{extension}"), copies))
}

/// The note for whatever else is in a folder of files of cards.
fn other_files(given: &Place, source: &ReadSettings) -> Option<Diagnostic> {
    let mut others = given.is_folder().then(|| given.children().ok())??;
    others.retain(|other| source.files.iter().all(|(_, it)| it.path() != other.path()));
    let names = list(others.iter().map(|other| format!("`{other}`")));
    let hint =
        "to use a file of cards, copy it into the deck's folder and give it a [[cards]] entry";
    (!others.is_empty()).then(|| note!(LeftOut, "no card is made from {names}").hint(hint))
}

fn read_sheet(
    files: &[(String, Place)],
    options: &DataOptions,
    report: &Report,
) -> Result<DataSheet> {
    let own = Report::default();
    let sheets = data::read_each(files, options, &own);
    // Whatever is not an error is found again when the deck is tried.
    let mut errors = own.take();
    errors.retain(Diagnostic::is_error);
    if let Some(last) = errors.pop() {
        report.extend(errors);
        return Err(last);
    }
    let sheets = sheets?;
    for ((_, file), sheet) in files.iter().zip(&sheets) {
        sheet.require_cards()?;
        // The new deck states the encoding, so this is the only time that the guess is shown.
        if sheet.guessed_encoding.is_some() {
            let _ = file.read_words("", &own);
            let hint = "if that is wrong, change `encoding` in deck.toml";
            report.extend(own.take().into_iter().map(|note| note.hint(hint)));
        }
    }
    Ok(data::joined(sheets))
}

/// The column, and then the parts of any objects in it.
fn read_column(column: &data::DataColumn, sheet: &DataSheet) -> Vec<ImportColumn> {
    let (mut cells, mut values) = (Vec::new(), Vec::new());
    for row in &sheet.rows {
        let cell = row.cell(column.index).trim();
        values.push(row.value(column.index).cloned().unwrap_or(cell.into()));
        cells.push(cell.to_owned());
    }
    let number = column.heading.strip_prefix("field_");
    let is_unheaded = column.heading == format!("column_{}", column.index + 1)
        || (sheet.kind == DataFormat::Anki && number.is_some_and(|it| it.parse::<usize>().is_ok()));
    let whole = ImportColumn {
        index: column.index,
        heading: column.heading.clone(),
        is_unheaded,
        name: column.name.to_string(),
        key: key_of(&column.heading),
        words: column.heading.clone(),
        expression: CELL.to_owned(),
        cells,
        shape: CellShape::Plain,
        copies: Vec::from_iter(sheet.rows.iter().map(|row| row.copies(column.index))),
    };
    objects::with_parts(whole, &values)
}
