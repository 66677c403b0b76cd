//! The kinds of text file that hold cards, and how one is told from another.

use std::path::Path;

use super::headings::{self, field_name};
use super::options::word_for;
use super::{DataOptions, DataRow, anki, delimited, json, lines, unheaded};
use crate::base::diag::{Diagnostic, Result, error, note};
use crate::source::{Choice, Place};

/// What flash cards are headed with, besides the fields that the deck knows.
const HEADINGS: [&str; 7] = [
    "front",
    "term",
    "definition",
    "question",
    "answer",
    "word",
    "meaning",
];

/// How a file is laid out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DataFormat {
    /// Rows and columns: CSV, TSV or a workbook.
    Table,
    /// JSON or JSON Lines.
    Json,
    Yaml,
    Anki,
    /// A term and its answer in each row, with no quoting.
    Quizlet,
    /// One card a line.
    List,
}

impl Choice for DataFormat {
    const WHAT: &'static str = "format";
    const WORDS: &'static [(&'static str, Self)] = &[
        ("table", Self::Table),
        ("json", Self::Json),
        ("yaml", Self::Yaml),
        ("anki", Self::Anki),
        ("quizlet", Self::Quizlet),
        ("list", Self::List),
    ];
}

/// Whether the path has a spreadsheet's extension.
pub fn is_spreadsheet(path: &Path) -> bool {
    ends_in(path, "csv tsv xlsx xlsm xls xlsb ods")
}

/// Whether it has the extension of any file that holds cards. Anki's packages are among them, so
/// that whoever gives one is told what to give instead.
pub fn holds_cards(path: &Path) -> bool {
    is_spreadsheet(path) || ends_in(path, "txt tab js json jsonl ndjson yaml yml apkg colpkg")
}

fn ends_in(path: &Path, extensions: &str) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    extensions.split(' ').any(|known| extension == known)
}

/// Whether it is the file that Excel keeps beside a workbook while that is open.
pub fn is_lock_file(file: &Place) -> bool {
    file.name().starts_with("~$")
}

impl DataFormat {
    /// JSON or YAML, if the extension is one of theirs.
    pub(super) fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "json" | "jsonl" | "ndjson" => Some(Self::Json),
            "yaml" | "yml" => Some(Self::Yaml),
            _ => None,
        }
    }

    /// Refuses an option that means nothing for this kind.
    pub(super) fn check(self, options: &DataOptions) -> Result<()> {
        use DataFormat::{Anki, Json, List, Quizlet, Table, Yaml};
        let check = |key: &str, is_set: bool, kinds: &[Self]| {
            if !is_set || kinds.contains(&self) {
                return Ok(());
            }
            let (format, other) = (word_for(self), word_for(kinds[0]));
            let fault = error!(Conflict, "`{key}` has no use in the format {format}");
            Err(fault.hint(format!("remove it, or write format = {other}")))
        };
        let (cells, rows) = (options.separator, options.row_separator);
        check("key", options.key.is_some(), &[Json, Yaml])?;
        check("heading_row", options.heading_row.is_some(), &[Table])?;
        check("separator", cells.is_some(), &[Table, Anki, Quizlet])?;
        check("row_separator", rows.is_some(), &[Quizlet, List])
    }
}

/// The kind of a text file, with a note if it could as well be another.
pub fn guess(
    text: &str,
    extension: &str,
    options: &DataOptions,
) -> (DataFormat, Option<Diagnostic>) {
    match options.format.or_else(|| evident(text, extension, options)) {
        Some(kind) => (kind, None),
        None => guess_unheaded(text, options),
    }
}

/// The kind, where there is no doubt of it. Whatever can give named cards as a table is one.
fn evident(text: &str, extension: &str, options: &DataOptions) -> Option<DataFormat> {
    let named = DataFormat::of_extension(extension);
    if named == Some(DataFormat::Yaml) {
        return named;
    }
    let has_json_name = named.is_some();
    if options.key.is_some() || json::is_json(text, has_json_name) {
        return Some(DataFormat::Json);
    }
    if options.heading_row.is_some() {
        return Some(DataFormat::Table);
    }
    if let Some(notes) = anki::after_header(text) {
        let first = delimited::sample(notes, true, options).into_iter().next();
        let reads_sides = options.reads.contains(&"name") || options.reads.contains(&"answer");
        let is_headed = first.is_some_and(|row| names_cards(&row, options))
            || (options.is_named && !reads_sides);
        return Some(if is_headed {
            DataFormat::Table
        } else {
            DataFormat::Anki
        });
    }
    if options.row_separator.is_none() && is_table(text, extension, options) {
        return Some(DataFormat::Table);
    }
    has_json_name.then_some(DataFormat::Json)
}

fn is_table(text: &str, extension: &str, options: &DataOptions) -> bool {
    if options.separator.is_some_and(|it| it.len() > 1) {
        return false;
    }
    if ["csv", "tsv"].contains(&extension) {
        return true;
    }
    match options.headings.len() {
        0 => {}
        1 => return false,
        2 if options.separator.is_some() => return false,
        // Only a table's quotes can keep a comma within a cell.
        2 => {
            let likely = lines::likely_separator(text, options);
            return likely.is_none_or(|separator| [",", ";"].contains(&separator));
        }
        _ => return true,
    }
    let sample = delimited::sample(text, false, options);
    let Some((index, _)) = headings::find(&sample, options) else {
        return false;
    };
    let is_headed = if options.is_survey() {
        unheaded::known_heading_row(&sample, options).is_some()
    } else {
        (names_cards(&sample[index], options) && !is_word_among_pairs(&sample, index, options))
            || options.is_named
            || is_all_headings(&sample[0], options)
    };
    is_headed || (is_grid(&sample) && !is_old_anki(text))
}

/// Whether the entry's cards would have names, with this row for their headings.
fn names_cards(row: &DataRow, options: &DataOptions) -> bool {
    let mut names = row.filled().map(|(_, cell)| field_name(cell));
    names.any(|name| options.is_name(&name) || (options.is_named && options.expects(&name)))
}

/// Whether the row at `index` is one to learn, such as "name" and "nombre": it follows other pairs
/// with no gap, and has no second heading.
fn is_word_among_pairs(rows: &[DataRow], index: usize, options: &DataOptions) -> bool {
    let is_pair = |row: &DataRow| row.filled().count() == 2;
    let row = &rows[index];
    let has_other_heading = row.filled().any(|(_, cell)| {
        let name = field_name(cell);
        name != "name" && (options.expects(&name) || HEADINGS.contains(&name.as_str()))
    });
    index > 0 && row.number == index + 1 && rows[..=index].iter().all(is_pair) && !has_other_heading
}

/// Whether two cells or more, and so not just a term such as "back", are usual headings.
fn is_all_headings(row: &DataRow, options: &DataOptions) -> bool {
    let names = row.filled().map(|(_, cell)| field_name(cell));
    let usual = names.filter(|name| options.expects(name) || HEADINGS.contains(&name.as_str()));
    usual.count() > 1
}

/// Whether the rows have the same three columns or more, and are not sentences with commas.
fn is_grid(rows: &[DataRow]) -> bool {
    let is_like_first = |row: &DataRow| row.width == rows[0].width && !row.cell(1).starts_with(' ');
    rows.len() > 1 && rows[0].width > Some(2) && rows.iter().all(is_like_first)
}

/// Anki wrote no header before version 2.1.54.
fn is_old_anki(text: &str) -> bool {
    let first = text.trim_start().lines().next().unwrap_or_default();
    first.contains('\t') && anki::has_markup(text)
}

fn guess_unheaded(text: &str, options: &DataOptions) -> (DataFormat, Option<Diagnostic>) {
    let path = options.path;
    let is_told = options.separator.is_some() || !options.headings.is_empty();
    let separator = options.separator.or(lines::likely_separator(text, options));
    let Some(separator) = separator.filter(|_| options.headings.len() != 1) else {
        let possible = lines::possible_separator(text).filter(|_| !is_told);
        return (DataFormat::List, possible.map(|it| list_note(it, options)));
    };
    let kind = if is_old_anki(text) || delimited::has_quoting(text, separator) {
        DataFormat::Anki
    } else {
        DataFormat::Quizlet
    };
    let hint = format!(
        "if that is right, write {}. The format \"table\" takes the first line for headings, and \
         \"list\" keeps each line whole",
        options.line_as(kind)
    );
    let guessed = note!(
        GuessedColumns,
        "`{path}` is read as cards with no headings: `name`, then {}, then `answer`",
        lines::describe(separator)
    );
    (kind, (!is_told).then(|| guessed.hint(hint)))
}

/// The note for a list whose lines might each be split at `separator`.
fn list_note(separator: &str, options: &DataOptions) -> Diagnostic {
    let mut parted = *options;
    parted.separator = Some(separator);
    let hint = format!(
        "if that is right, write {}. To part each into `name` and `answer`, write {}",
        options.line_as(DataFormat::List),
        parted.line_as(DataFormat::Quizlet)
    );
    let guessed = note!(
        GuessedColumns,
        "each line of `{}` is read as one card's name, even where it has {}",
        options.path,
        lines::describe(separator)
    );
    guessed.hint(hint)
}
