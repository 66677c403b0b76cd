//! Files of cards as people save them, reduced to named columns and rows of text.
//!
//! Each kind of file is read into a [`CellGrid`] of what its program shows. The headings are then
//! found in the grid, unless the kind has its own, and the rows under them are checked. For a
//! new deck, a survey first finds the options with which `from` reads the file.

mod anki;
mod columns;
mod csv_writer;
mod delimited;
mod excel;
mod faults;
mod format;
mod grid;
mod headings;
mod json;
mod lines;
mod number_format;
mod ods;
mod omissions;
mod options;
mod package;
mod row;
mod several;
mod survey;
mod unheaded;
mod workbook;
mod xls;
mod xlsx;

pub use columns::{ColumnRename, DataColumn, default_heading};
pub use csv_writer::{is_formula, to_csv};
pub use faults::is_error_value;
pub use format::{DataFormat, holds_cards, is_lock_file, is_spreadsheet};
use grid::CellGrid;
pub use headings::plain_name;
pub use options::{DataOptions, HiddenRows, quoted};
pub use package::{Package, part_path};
pub use row::DataRow;
pub use several::{joined, read_each};
pub use survey::{ReadSettings, unlike_files};
pub use unheaded::is_number;

use crate::base::diag::{Report, Result, Span, error, note};
use crate::base::limits;
use crate::source::{DecodedText, Encoding, Place};

/// The table in a file.
pub struct DataSheet {
    pub span: Span,
    pub kind: DataFormat,
    pub columns: Vec<DataColumn>,
    /// As the file has them, before any is renamed or dropped.
    headings: DataRow,
    /// The rows under the headings.
    pub rows: Vec<DataRow>,
    /// The encoding that was guessed, if one had to be.
    pub guessed_encoding: Option<Encoding>,
}

impl DataSheet {
    /// Refuses a file that has only headings.
    pub fn require_cards(&self) -> Result<()> {
        if self.rows.is_empty() || self.headings.filled().next().is_none() {
            let hint = "add a row for each card under the headings";
            return Err(
                error!(NoCards, "`{}` has headings but no cards", self.span.file()).hint(hint),
            );
        }
        Ok(())
    }

    /// Whether the file's column at this index is among `columns`.
    fn reads_column(&self, index: usize) -> bool {
        let found = self.columns.binary_search_by_key(&index, |it| it.index);
        found.is_ok()
    }
}

/// Reads CSV, TSV, XLSX, XLS, ODS, JSON, YAML, Anki's or Quizlet's export, or a list.
fn read(place: &Place, options: &DataOptions, report: &Report) -> Result<DataSheet> {
    let bytes = place.read(limits::SOURCE_BYTES)?;
    let span = place.span();
    if workbook::is_workbook(&bytes) {
        check_workbook_options(place, options)?;
    }
    let (kind, mut grid) = read_grid(&bytes, place, options, report)?;
    if grid.rows.is_empty() {
        let hint = match kind {
            DataFormat::Table => {
                "give it a row of headings, such as name,count,text, and a row for each card"
            }
            DataFormat::Json => "give it an object for each card, as in [{ \"name\": \"Ace\" }]",
            DataFormat::Yaml => "give it an item for each card, as in - name: Ace",
            _ => "give it a line for each card",
        };
        return Err(error!(NoCards, "`{place}` is empty").hint(hint));
    }

    let (headings, mut rows) = take_headings(&mut grid, options, &span, report)?;
    let columns = columns::of(&headings, options, &span, report)?;
    if options.hidden == Some(HiddenRows::Skip) {
        rows.retain(|row| !grid.hidden.has_row(row.number));
        grid.failures
            .retain(|(position, _)| !grid.hidden.has_row(position.0 as usize + 1));
    }
    let sheet = DataSheet {
        span,
        kind,
        columns,
        headings,
        rows,
        guessed_encoding: grid.guessed_encoding,
    };
    if kind == DataFormat::Table {
        faults::check_formulas(&sheet, &sheet.headings, &grid, options, report)?;
        faults::check(&sheet, &sheet.headings, &grid, options, report);
    }
    Ok(sheet)
}

fn check_workbook_options(place: &Place, options: &DataOptions) -> Result<()> {
    if options.encoding.is_some() {
        let fault = error!(
            Conflict,
            "`{place}` is a workbook, which knows its own encoding"
        );
        return Err(fault.hint("remove the `encoding` key"));
    }
    if options.separator.is_some() || options.format.is_some_and(|kind| kind != DataFormat::Table) {
        let fault = error!(Conflict, "`{place}` is a workbook, not text");
        return Err(fault.hint("remove the `format` and `separator` keys"));
    }
    DataFormat::Table.check(options)
}

/// The headings, from the deck or from the file, and the rows of cards.
fn take_headings(
    grid: &mut CellGrid,
    options: &DataOptions,
    span: &Span,
    report: &Report,
) -> Result<(DataRow, Vec<DataRow>)> {
    let mut rows = std::mem::take(&mut grid.rows);
    if !options.headings.is_empty() {
        rows.retain(|row| Some(row.number) > options.heading_row);
        return Ok((columns::supplied(&mut rows, options, span, report)?, rows));
    }
    match grid.headings.take() {
        Some(headings) => Ok((headings, rows)),
        None => headings::split(rows, options, span, report),
    }
}

fn read_grid(
    bytes: &[u8],
    place: &Place,
    options: &DataOptions,
    report: &Report,
) -> Result<(DataFormat, CellGrid)> {
    let span = place.span();
    if workbook::is_workbook(bytes) {
        let grid = workbook::read(bytes, options, &span, report);
        return Ok((DataFormat::Table, grid.map_err(|fault| fault.at(&span))?));
    }
    if options.tab.is_some() {
        let fault = error!(Conflict, "`{place}` is plain text, which has no sheets");
        return Err(fault.hint("remove the `sheet` key"));
    }
    let decoded = decode(bytes, place, options, report).map_err(|fault| fault.at(&span))?;
    let mut text = &decoded.text;
    let mut extension = place.extension();
    let assigned = (extension == "js").then(|| json::in_script(text)).flatten();
    if let Some(json) = &assigned {
        text = json;
        extension = "json".to_owned();
    }
    let (kind, note) = format::guess(text, &extension, options);
    kind.check(options)?;
    report.extend(note.map(|note| note.at(&span)));

    let is_lines = ["jsonl", "ndjson"].contains(&extension.as_str());
    let grid = match kind {
        DataFormat::Table => delimited::read(text, extension == "tsv", options, &span),
        DataFormat::Json => json::read(text, is_lines, options, &span, report),
        DataFormat::Yaml => json::read_yaml(text, options, &span, report),
        DataFormat::Anki => anki::read(text, place, options, report),
        DataFormat::Quizlet => lines::pairs(text, options, &span, report),
        DataFormat::List => lines::list(text, options),
    };
    let mut grid = grid.map_err(|fault| fault.at(&span))?;
    grid.guessed_encoding = decoded.is_guess.then_some(decoded.encoding);
    Ok((kind, grid))
}

fn decode(
    bytes: &[u8],
    place: &Place,
    options: &DataOptions,
    report: &Report,
) -> Result<DecodedText> {
    let span = place.span();
    let decoded = DecodedText::new(bytes, options.encoding, options.language)?;
    let encoding = decoded.encoding;
    if decoded.is_guess {
        let hint = format!(
            "if that is right, write {}. If not, name another encoding there, such as \
             \"windows-1250\" or \"macintosh\", or save the file as \"CSV UTF-8\"",
            options.line_with(format_args!("encoding = \"{encoding}\""))
        );
        let guessed = note!(GuessedEncoding, "`{place}` {}", decoded.describe_guess());
        report.push(guessed.at(&span).hint(hint));
    } else if let Some(named) = options.encoding.filter(|named| *named != encoding) {
        let overruled = note!(
            GuessedEncoding,
            "`{place}` is {encoding}, and was read so, not as {named}"
        );
        report.push(overruled.at(&span).hint("remove the `encoding` key"));
    }
    Ok(decoded)
}
