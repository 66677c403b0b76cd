//! XLSX and ODS workbooks.

use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetVisible, Sheets, Xlsx, open_workbook_auto_from_rs};
use rustc_hash::FxHashSet;

use super::{Row, has_too_many, heading_row, too_many_rows};
use crate::diag::{Diagnostic, Report, Result, Span, did_you_mean, error, list, warning};
use crate::source::parse::decimal;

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
        return cells(&mut book, name)?.into_rows(span);
    }
    let visible = book.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let mut sheets = Vec::new();
    for name in visible.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let found = cells(&mut book, &name)?;
        if let Some(((has_name, matches, _), _)) = heading_row(&found.rows, expected) {
            sheets.push((has_name || matches > 0, name, found));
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
    sheets.into_iter().next().map_or(Ok(Vec::new()), |(.., found)| found.into_rows(span))
}

#[derive(Default)]
struct Cells {
    rows: Vec<Row>,
    /// The first formula without a result, and what it has in place of one.
    failed: Option<((u32, u32), String)>,
}

impl Cells {
    fn into_rows(self, span: &Span) -> Result<Vec<Row>> {
        let Some(((row, column), code)) = self.failed else { return Ok(self.rows) };
        let hint = "open the workbook in a spreadsheet program, mend the formula and save it";
        Err(error!("a formula gives {code}").at(&span.cell(row as usize + 1, column as usize + 1)).hint(hint))
    }

    /// Cells arrive row by row, counted from 0.
    fn add(&mut self, (row, column): (u32, u32), data: &Data) -> Result<()> {
        let (text, number) = (cell_text(data), row as usize + 1);
        if text.trim().is_empty() {
            return Ok(());
        }
        if matches!(data, Data::Error(_)) {
            self.failed.get_or_insert(((row, column), text.clone()));
        }
        if self.rows.last().is_none_or(|last| last.number != number) {
            self.rows.push(Row { number, cells: Vec::new() });
        }
        self.rows.last_mut().into_iter().zip([text]).for_each(|(row, text)| row.set(column as usize, text));
        if has_too_many(&self.rows) { Err(too_many_rows()) } else { Ok(()) }
    }

    /// Cell by cell: as a grid, one stray cell in a far corner would take gigabytes.
    fn read_xlsx(&mut self, book: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<()> {
        let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
        let mut blanks = FxHashSet::default();
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            match (cell.get_value(), format.map(|format| format.format_code.as_str())) {
                (DataRef::Empty, _) => blanks.extend([cell.get_position()]),
                // Someone who typed 25% or 007 has stored 0.25 or 7, with a format.
                (&DataRef::Float(number), Some(code)) if code.contains(['0', '#', '?']) => {
                    let shown = ssfmt::format_default(number, code).map(|text| text.trim().to_owned());
                    self.add(cell.get_position(), &shown.map_or(Data::Float(number), Data::String))?;
                }
                (value, _) => self.add(cell.get_position(), &value.clone().into())?,
            }
        }
        drop(reader);
        // Scripts write formulas without working them out.
        let mut reader = book.worksheet_cells_reader(name).map_err(damaged)?;
        while !blanks.is_empty()
            && let Some(cell) = reader.next_formula().map_err(damaged)?
        {
            if !cell.get_value().is_empty() && blanks.contains(&cell.get_position()) {
                self.failed.get_or_insert((cell.get_position(), "no saved value".to_owned()));
            }
        }
        drop(reader);
        // A cell merged down several rows belongs to each of them.
        for merged in book.merge_cells_by_sheet_name(name).map_err(damaged)? {
            let [from, to] = [merged.start.0, merged.end.0.saturating_add(1)]
                .map(|row| self.rows.partition_point(|r| r.number <= row as usize));
            if let Some([first, below @ ..]) = self.rows.get_mut(from..to) {
                let column = merged.start.1 as usize;
                below.iter_mut().for_each(|row| row.set(column, first.cell(column).to_owned()));
            }
        }
        Ok(())
    }
}

fn cells(book: &mut Book, name: &str) -> Result<Cells> {
    let mut cells = Cells::default();
    if let Sheets::Xlsx(xlsx) = book {
        cells.read_xlsx(xlsx, name)?;
    } else {
        let range = book.worksheet_range(name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            cells.add((top + row as u32, left + column as u32), data)?;
        }
    }
    Ok(cells)
}

fn cell_text(data: &Data) -> String {
    match data {
        Data::Float(number) => decimal(*number),
        Data::Bool(flag) => flag.to_string().to_uppercase(),
        Data::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (.., hour, minute, _, _) if moment.as_f64() < 1.0 => format!("{hour}:{minute:02}"),
            (year, month, day, 0, 0, ..) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, ..) => format!("{year}-{month:02}-{day:02} {hour}:{minute:02}"),
        },
        other => other.to_string().replace("\r\n", "\n"),
    }
}
