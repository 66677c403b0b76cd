//! Finds what would print wrongly in a sheet's rows: failed formulas, totals, hidden rows.

use super::grid::{CellGrid, NO_VALUE, Position};
use super::headings::field_name;
use super::{DataColumn, DataOptions, DataRow, DataSheet};
use crate::base::diag::{Diagnostic, Report, Result, Span, error, list, note, warning};

/// How many failed formulas are reported. One broken reference can fail a whole column.
const REPORTED_FORMULAS: usize = 5;

/// What Excel, LibreOffice and Google Sheets show for a failed formula, a language to a line.
#[rustfmt::skip]
const ERROR_VALUES: &[&str] = &[
    "#REF!", "#N/A", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!", "#SPILL!",
    "#CALC!", "#FIELD!", "#BLOCKED!", "#CONNECT!", "#BUSY!", "#UNKNOWN!", "#GETTING_DATA",
    "#BEZUG!", "#NV", "#WERT!", "#ZAHL!", "#ÜBERLAUF!",
    "#VALEUR!", "#NOM?", "#NOMBRE!", "#NUL!",
    "#¡REF!", "#N/D", "#¡DIV/0!", "#¡VALOR!", "#¿NOMBRE?", "#¡NUM!", "#¡NULO!",
    "#RIF!", "#VALORE!", "#NOME?", "#NULLO!",
    "#VALOR!", "#NÚM!", "#NULO!",
    "#VERW!", "#N/B", "#DEEL/0!", "#WAARDE!", "#NAAM?", "#GETAL!", "#LEEG!",
    "#ADR!", "#N/D!", "#DZIEL/0!", "#ARG!", "#NAZWA?", "#LICZBA!", "#ZERO!",
    "#REFERENS!", "#SAKNAS!", "#DIVISION/0!", "#VÄRDEFEL!", "#NAMN?", "#OGILTIGT!",
    "#ССЫЛКА!", "#Н/Д", "#ДЕЛ/0!", "#ЗНАЧ!", "#ИМЯ?", "#ЧИСЛО!", "#ПУСТО!",
];

/// Whether the text is what a spreadsheet shows for a failed formula.
pub fn is_error_value(cell: &str) -> bool {
    // A space before it may belong to the comma. A space after it marks the text as meant.
    let cell = cell.trim_start();
    if cell.starts_with('#') {
        return ERROR_VALUES.contains(&cell);
    }
    // LibreOffice numbers its other errors from 501.
    let mut prefixes = ["Err:", "Err :", "Fehler:", "Errore:", "Erro:", "Fout:"].into_iter();
    let number = prefixes.find_map(|prefix| cell.strip_prefix(prefix));
    number.is_some_and(|number| matches!(number.parse(), Ok(501..=549)))
}

/// Refuses a sheet in which formulas have no result.
pub fn check_formulas(
    sheet: &DataSheet,
    headings: &DataRow,
    grid: &CellGrid,
    options: &DataOptions,
    report: &Report,
) -> Result<()> {
    let is_dropped = |index: usize| {
        let is_headed = index < options.headings.len() || !headings.cell(index).trim().is_empty();
        is_headed && !sheet.reads_column(index)
    };
    let mut faults: Vec<Diagnostic> = (grid.failures.iter())
        .filter(|((_, column), _)| !is_dropped(*column as usize))
        .take(REPORTED_FORMULAS)
        .map(|(position, code)| failed_formula(code).at(&cell_span(&sheet.span, *position)))
        .collect();
    let Some(last) = faults.pop() else {
        return Ok(());
    };
    report.extend(faults);
    Err(last)
}

fn failed_formula(code: &str) -> Diagnostic {
    let mut hint =
        "open the file in a spreadsheet program, mend the formula and save it".to_owned();
    if code != NO_VALUE {
        hint += &format!("; to print `{code}` itself, type it with a space after it");
    }
    if code == "#VALUE!" {
        hint += ". A picture in a cell reads so too: save it as a file, and give the cell its name";
    }
    error!(BadRow, "a formula gives {code}").hint(hint)
}

fn cell_span(span: &Span, (row, column): Position) -> Span {
    span.cell(row as usize + 1, column as usize + 1)
}

/// Reports whatever else is wrong with the rows, or may be.
pub fn check(
    sheet: &DataSheet,
    headings: &DataRow,
    grid: &CellGrid,
    options: &DataOptions,
    report: &Report,
) {
    report.extend(stray_cell(sheet, headings));
    report.extend(repeated_headings(sheet, headings));
    report.extend(totals_row(sheet));
    report.extend(unformatted_cell(sheet, grid));
    report.extend(grid.omissions.notes(sheet, options));
    if options.hidden.is_none() {
        report.extend(hidden_rows(sheet, grid, options));
        report.extend(hidden_columns(sheet, grid, options));
    }
}

fn stray_cell(sheet: &DataSheet, headings: &DataRow) -> Option<Diagnostic> {
    sheet.rows.iter().find_map(|row| {
        let is_unheaded = |(index, _): &(usize, &str)| headings.cell(*index).trim().is_empty();
        let (index, cell) = row.filled().find(is_unheaded)?;
        let hint = "give the column a heading; in a CSV file, put \"quotes\" round text that has a \
                    comma in it";
        let stray = error!(BadRow, "the cell `{}` has no column heading", cell.trim());
        Some(stray.at(&sheet.span.cell(row.number, index + 1)).hint(hint))
    })
}

/// Two tables pasted together would give a card called "Name".
fn repeated_headings(sheet: &DataSheet, headings: &DataRow) -> Option<Diagnostic> {
    if sheet.columns.len() < 2 {
        return None;
    }
    let repeats = |row: &&DataRow| {
        let mut cells = headings.filled();
        cells.all(|(index, heading)| row.cell(index).trim().eq_ignore_ascii_case(heading.trim()))
    };
    let number = sheet.rows.iter().find(repeats)?.number;
    let fault = warning!(
        StrayRow,
        "row {number} repeats the headings, and would be printed as a card"
    );
    Some(fault.at(&sheet.span.cell(number, 1)).hint("remove the row"))
}

/// A last row that adds up the others would be printed as a pile of cards called "Total".
fn totals_row(sheet: &DataSheet) -> Option<Diagnostic> {
    let (last, others) = sheet.rows.split_last()?;
    let (_, label) = last.filled().next()?;
    let label = field_name(label);
    if !["total", "totals", "sum", "grand_total"].contains(&label.trim_end_matches(':')) {
        return None;
    }
    let is_sum = |column: &DataColumn| {
        let sum = others.iter().filter_map(|row| number(row, column)).sum();
        number(last, column) == Some(sum)
    };
    let fault = if sheet.columns.iter().any(is_sum) {
        error!(StrayRow, "the last row is a total, not a card")
    } else {
        warning!(StrayRow, "the last row looks like a total")
    };
    let hint = "remove the row; if it is a card, move it up";
    Some(fault.at(&sheet.span.cell(last.number, 1)).hint(hint))
}

fn number(row: &DataRow, column: &DataColumn) -> Option<f64> {
    let shown = row.cell(column.index).trim().parse().ok();
    shown.or(row.stored(column.index))
}

fn unformatted_cell(sheet: &DataSheet, grid: &CellGrid) -> Option<Diagnostic> {
    let (position, code) = grid.unformatted.as_ref()?;
    let fault = note!(
        NumberFormat,
        "cells in the format `{code}` are read as plain numbers or dates"
    );
    let hint = "to print them as they are shown, save the sheet as ODS or CSV";
    Some(fault.at(&cell_span(&sheet.span, *position)).hint(hint))
}

fn hidden_rows(sheet: &DataSheet, grid: &CellGrid, options: &DataOptions) -> Option<Diagnostic> {
    let mut numbers: Vec<usize> = sheet.rows.iter().map(|row| row.number).collect();
    numbers.retain(|number| grid.hidden.has_row(*number));
    let span = sheet.span.cell(*numbers.first()?, 1);
    let hint = format!(
        "to leave them out, write {}; to keep them, write \"read\" there",
        options.line_with("hidden = \"skip\"")
    );
    let fault = note!(
        HiddenCells,
        "hidden or filtered rows are made into cards too: {}",
        list(numbers)
    );
    Some(fault.at(&span).hint(hint))
}

fn hidden_columns(sheet: &DataSheet, grid: &CellGrid, options: &DataOptions) -> Option<Diagnostic> {
    let is_noted = |column: &&DataColumn| {
        grid.hidden.has_column(column.index) && options.expects(&column.name)
    };
    let columns: Vec<&DataColumn> = sheet.columns.iter().filter(is_noted).collect();
    let span = &columns.first()?.span;
    let names = list(columns.iter().map(|column| format!("`{}`", column.name)));
    let hint = format!(
        "if that is right, write {}; if not, give them other headings",
        options.line_with("hidden = \"read\"")
    );
    let fault = note!(HiddenCells, "hidden columns are used too: {names}");
    Some(fault.at(span).hint(hint))
}
