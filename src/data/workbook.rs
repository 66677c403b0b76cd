//! Finds the sheet of cards in a workbook.
//!
//! A cell is what its program shows, and not the value behind that. calamine gives Excel's values
//! and ssfmt formats them. What calamine leaves out is read by `xlsx`, `xls` and `ods`: hidden
//! rows, the formats in an XLS file, and the text that an ODS file stores.

use super::grid::CellGrid;
use super::ods::Ods;
use super::options::ask_for_part;
use super::package::Package;
use super::xls::Xls;
use super::xlsx::Xlsx;
use super::{DataOptions, headings, unheaded};
use crate::base::diag::{
    Diagnostic, Report, Result, Span, did_you_mean, error, guard_decoder, list, plural, warning,
};

const ZIP_FILE: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";
const ANKI_COLLECTIONS: [&str; 3] = [
    "collection.anki2",
    "collection.anki21",
    "collection.anki21b",
];

/// A sheet's name and its cells.
type NamedGrid = (String, CellGrid);

/// What every kind of workbook gives.
pub trait Workbook {
    /// The tabs that hold cells, as against charts.
    fn tabs(&self) -> Vec<Tab>;
    /// The cells of one of them.
    fn grid(&mut self, name: &str) -> Result<CellGrid>;
}

/// One sheet of a workbook.
#[derive(Clone)]
pub struct Tab {
    pub name: String,
    pub is_visible: bool,
}

/// The error for a workbook that its reader refuses.
pub fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    error!(UnreadableFile, "cannot read the workbook: {cause}")
        .hint("save it again as XLSX, ODS or CSV, without a password")
}

/// XLSX and ODS are ZIP files, and the older XLS is a compound document.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_FILE) || bytes.starts_with(COMPOUND_FILE)
}

/// The sheet that the options name, or else the first visible one that has cards' headings.
pub fn read(bytes: &[u8], options: &DataOptions, span: &Span, report: &Report) -> Result<CellGrid> {
    let read = || chosen_sheet(bytes, options, span, report);
    guard_decoder(read, |cause| Err(damaged(cause)))
}

fn chosen_sheet(
    bytes: &[u8],
    options: &DataOptions,
    span: &Span,
    report: &Report,
) -> Result<CellGrid> {
    let mut book = open(bytes)?;
    if let Some(wanted) = options.tab {
        let name = find_tab(&*book, wanted)?;
        return book.grid(&name);
    }
    let (candidates, rest) = candidates(&mut *book, options)?;
    if options.is_survey() {
        check_first_has_cards(&candidates, options, span)?;
    }
    let mut candidates = candidates.into_iter();
    let Some((name, mut grid)) = candidates.next() else {
        return Ok(CellGrid::default());
    };
    grid.tabs.push(name.clone());
    grid.tabs.extend(candidates.map(|(other, _)| other));
    if grid.tabs.len() > 1 {
        let others = list(grid.tabs[1..].iter().map(|other| format!("`{other}`")));
        let hint = format!(
            "say which with sheet = {}, and add a [[cards]] entry for each other sheet of cards",
            toml::Value::from(name.as_str())
        );
        let fault = warning!(OtherSheets, "only the sheet `{name}` is read, not {others}");
        report.push(fault.at(span).hint(hint));
    }
    grid.tabs.extend(rest.into_iter().map(|(other, _)| other));
    Ok(grid)
}

/// Asks which sheet to use, if the first has no cards' headings and is not the longest either.
fn check_first_has_cards(
    candidates: &[NamedGrid],
    options: &DataOptions,
    span: &Span,
) -> Result<()> {
    let Some(((_, first), others)) = candidates.split_first() else {
        return Ok(());
    };
    let is_longest = others
        .iter()
        .all(|(_, it)| it.rows.len() <= first.rows.len());
    if is_longest || unheaded::known_heading_row(&first.rows, options).is_some() {
        return Ok(());
    }
    let described =
        |(name, grid): &NamedGrid| format!("`{name}` ({})", plural(grid.rows.len(), "row"));
    let (file, sheets) = (span.file(), list(candidates.iter().map(described)));
    let question = error!(Unsettled, "`{file}` has several sheets: {sheets}");
    let names = candidates.iter().map(|(name, _)| name.clone());
    Err(ask_for_part(question, names.collect()))
}

fn open(bytes: &[u8]) -> Result<Box<dyn Workbook + '_>> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Ok(Box::new(Xls::open(bytes)?));
    }
    let mut package = Package::open(bytes)?;
    if Ods::is_in(&mut package) {
        return Ok(Box::new(Ods::open(package)?));
    }
    if ANKI_COLLECTIONS.iter().any(|part| package.has(part)) {
        let fault = error!(
            UnsupportedFormat,
            "this is an Anki package, which cannot be read"
        );
        let hint = "open it in Anki, choose File > Export, then \"Notes in Plain Text\" with HTML \
                    and media references, and give the .txt file that it saves";
        return Err(fault.hint(hint));
    }
    if package.has("xl/workbook.bin") {
        let fault = error!(
            UnsupportedFormat,
            "the workbook is an XLSB file, whose number formats cannot be read"
        );
        return Err(fault.hint("save it as XLSX"));
    }
    Ok(Box::new(Xlsx::open(bytes, package)?))
}

fn find_tab(book: &dyn Workbook, wanted: &str) -> Result<String> {
    let names: Vec<String> = book.tabs().into_iter().map(|tab| tab.name).collect();
    let is_wanted = |name: &&String| name.trim().eq_ignore_ascii_case(wanted.trim());
    let Some(name) = names.iter().find(is_wanted) else {
        let hint = did_you_mean(wanted, &names);
        return Err(error!(UnknownName, "the workbook has no sheet `{wanted}`").hint(hint));
    };
    Ok(name.clone())
}

/// The visible sheets with cards' headings, and the rest that have anything in them. If none has
/// such headings, all are candidates.
fn candidates(
    book: &mut dyn Workbook,
    options: &DataOptions,
) -> Result<(Vec<NamedGrid>, Vec<NamedGrid>)> {
    let mut sheets = Vec::new();
    for tab in book.tabs().into_iter().filter(|tab| tab.is_visible) {
        let grid = book.grid(&tab.name)?;
        sheets.extend((!grid.rows.is_empty()).then_some((tab.name, grid)));
    }
    let has_known_headings = |(_, grid): &NamedGrid| {
        headings::find(&grid.rows, options).is_some_and(|(_, score)| score.is_known())
            || (options.is_survey() && unheaded::known_heading_row(&grid.rows, options).is_some())
    };
    let (known, others): (Vec<_>, Vec<_>) = sheets.into_iter().partition(has_known_headings);
    Ok(if known.is_empty() {
        (others, known)
    } else {
        (known, others)
    })
}
