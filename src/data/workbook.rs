//! Finds the sheet of cards in a workbook.

use super::grid::Grid;
use super::ods::Ods;
use super::package::Package;
use super::xls::Xls;
use super::xlsx::Xlsx;
use super::{Options, headings};
use crate::base::diag::{
    Diagnostic, Report, Result, Span, did_you_mean, error, guard_decoder, list, warning,
};

const ZIP_FILE: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

/// What every kind of workbook gives.
pub trait Book {
    /// The tabs that hold cells, as against charts.
    fn tabs(&self) -> Vec<Tab>;
    /// The cells of one of them.
    fn grid(&mut self, name: &str) -> Result<Grid>;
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
pub fn read(bytes: &[u8], options: &Options, span: &Span, report: &Report) -> Result<Grid> {
    let read = || chosen_sheet(bytes, options, span, report);
    guard_decoder(read, |cause| Err(damaged(cause)))
}

fn chosen_sheet(bytes: &[u8], options: &Options, span: &Span, report: &Report) -> Result<Grid> {
    let mut book = open(bytes)?;
    if let Some(wanted) = options.tab {
        let name = find_tab(&*book, wanted)?;
        return book.grid(&name);
    }
    let mut candidates = candidates(&mut *book, options)?.into_iter();
    let Some(Candidate { name, mut grid, .. }) = candidates.next() else {
        return Ok(Grid::default());
    };
    grid.tabs.push(name.clone());
    grid.tabs.extend(candidates.map(|other| other.name));
    if grid.tabs.len() > 1 {
        let others = list(grid.tabs[1..].iter().map(|other| format!("`{other}`")));
        let hint = format!(
            "say which with sheet = {}, and add a [[cards]] entry for each other sheet of cards",
            toml::Value::from(name.as_str())
        );
        let fault = warning!(OtherSheets, "only the sheet `{name}` is read, not {others}");
        report.push(fault.at(span).hint(hint));
    }
    Ok(grid)
}

fn open(bytes: &[u8]) -> Result<Box<dyn Book + '_>> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Ok(Box::new(Xls::open(bytes)?));
    }
    let mut package = Package::open(bytes)?;
    if Ods::is_in(&mut package) {
        return Ok(Box::new(Ods::open(package)?));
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

fn find_tab(book: &dyn Book, wanted: &str) -> Result<String> {
    let names: Vec<String> = book.tabs().into_iter().map(|tab| tab.name).collect();
    let is_wanted = |name: &&String| name.trim().eq_ignore_ascii_case(wanted.trim());
    let Some(name) = names.iter().find(is_wanted) else {
        let hint = did_you_mean(wanted, &names);
        return Err(error!(UnknownName, "the workbook has no sheet `{wanted}`").hint(hint));
    };
    Ok(name.clone())
}

/// A sheet that may hold the cards.
struct Candidate {
    name: String,
    grid: Grid,
    has_known_headings: bool,
}

/// The visible sheets with cards' headings; or, if there are none, all those with anything in them.
fn candidates(book: &mut dyn Book, options: &Options) -> Result<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for Tab { name, is_visible } in book.tabs() {
        if !is_visible {
            continue;
        }
        let grid = book.grid(&name)?;
        if grid.rows.is_empty() {
            continue;
        }
        let headings = headings::find(&grid.rows, options);
        candidates.push(Candidate {
            name,
            grid,
            has_known_headings: headings.is_some_and(|(_, likeness)| likeness.is_known()),
        });
    }
    if candidates.iter().any(|sheet| sheet.has_known_headings) {
        candidates.retain(|sheet| sheet.has_known_headings);
    }
    Ok(candidates)
}
