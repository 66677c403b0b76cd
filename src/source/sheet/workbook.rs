//! XLSX and ODS workbooks.

use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetVisible, Sheets, open_workbook_auto_from_rs};
use rustc_hash::FxHashSet;

use super::{Row, has_too_many, heading_row, too_many_rows};
use crate::diag::{Diagnostic, Report, Result, Span, did_you_mean, error, list, warning};

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

/// XLSX and ODS are ZIP files, and the older XLS is a compound document.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0")
}

fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    error!("cannot read the workbook: {cause}").hint("save it again as XLSX, ODS or CSV, without a password")
}

/// The rows of the sheet named `tab`, or else of the first visible sheet that has cards' headings.
pub fn read(bytes: &[u8], tab: Option<&str>, expected: &[&str], span: &Span, report: &Report) -> Result<Vec<Row>> {
    let mut book = open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    if let Some(tab) = tab {
        let names = book.sheet_names();
        let name = names.iter().find(|name| name.trim().eq_ignore_ascii_case(tab));
        let name = name.ok_or_else(|| error!("the workbook has no sheet `{tab}`").hint(did_you_mean(tab, &names)))?;
        return text_rows(cells(&mut book, name)?, span);
    }
    let visible = book.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let mut sheets = Vec::new();
    for name in visible.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let rows = cells(&mut book, &name)?;
        if let Some(((has_name, matches, _), _)) = heading_row(&rows.0, expected) {
            sheets.push((has_name || matches > 0, name, rows));
        }
    }
    if sheets.iter().any(|(has_headings, ..)| *has_headings) {
        sheets.retain(|(has_headings, ..)| *has_headings);
    }
    if let [(_, first, _), others @ ..] = &sheets[..]
        && !others.is_empty()
    {
        let others = list(others.iter().map(|(_, name, _)| format!("`{name}`")));
        let hint =
            format!("say which with sheet = \"{first}\", and add a [[cards]] entry for each other sheet of cards");
        report.push(warning!("only the sheet `{first}` is read, not {others}").at(span).hint(hint));
    }
    sheets.into_iter().next().map_or(Ok(Vec::new()), |(.., rows)| text_rows(rows, span))
}

/// The rows, and the first cell that holds a formula's error.
type Cells = (Vec<Row>, Option<(usize, usize, String)>);

fn text_rows((rows, failed): Cells, span: &Span) -> Result<Vec<Row>> {
    match failed {
        Some((row, column, code)) => Err(error!("a formula gives {code}")
            .at(&span.cell(row, column))
            .hint("open the workbook in a spreadsheet program, mend the formula and save it")),
        None => Ok(rows),
    }
}

fn cells(book: &mut Book, name: &str) -> Result<Cells> {
    let (mut rows, mut failed): Cells = (Vec::new(), None);
    let mut add = |row: usize, column: usize, data: &Data| {
        let text = cell_text(data);
        if text.trim().is_empty() {
            return Ok(());
        }
        if matches!(data, Data::Error(_)) {
            failed.get_or_insert((row + 1, column + 1, text.clone()));
        }
        if rows.last().is_none_or(|last| last.number != row + 1) {
            rows.push(Row { number: row + 1, cells: Vec::new() });
        }
        if let Some(Row { cells, .. }) = rows.last_mut() {
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = text;
        }
        if has_too_many(&rows) { Err(too_many_rows()) } else { Ok(()) }
    };
    if let Sheets::Xlsx(xlsx) = book {
        // Cell by cell: as a grid, one stray cell in a far corner would take gigabytes.
        let mut reader = xlsx.worksheet_cells_reader(name).map_err(damaged)?;
        let mut blanks = FxHashSet::default();
        while let Some(cell) = reader.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            match cell.get_value() {
                DataRef::Empty => blanks.extend([(row, column)]),
                value => add(row as usize, column as usize, &value.clone().into())?,
            }
        }
        drop(reader);
        // Scripts write formulas without working them out.
        let mut reader = xlsx.worksheet_cells_reader(name).map_err(damaged)?;
        while !blanks.is_empty()
            && let Some(cell) = reader.next_formula().map_err(damaged)?
        {
            let (row, column) = cell.get_position();
            if !cell.get_value().is_empty() && blanks.contains(&(row, column)) {
                failed.get_or_insert((row as usize + 1, column as usize + 1, "no saved value".to_owned()));
            }
        }
    } else {
        let range = book.worksheet_range(name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            add(top as usize + row, left as usize + column, data)?;
        }
    }
    Ok((rows, failed))
}

fn cell_text(data: &Data) -> String {
    match data {
        // Spreadsheets show 15 digits, which hides sums such as 0.30000000000000004.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        Data::Bool(flag) => flag.to_string().to_uppercase(),
        Data::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (.., hour, minute, _, _) if moment.as_f64() < 1.0 => format!("{hour}:{minute:02}"),
            (year, month, day, 0, 0, ..) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, ..) => format!("{year}-{month:02}-{day:02} {hour}:{minute:02}"),
        },
        other => other.to_string().replace("\r\n", "\n"),
    }
}
