//! CSV and TSV, with whichever separator the file uses.

use super::faults::is_error_value;
use super::grid::CellGrid;
use super::headings::{self, TITLE_ROWS};
use super::{DataOptions, DataRow};
use crate::base::diag::{Diagnostic, Result, Span, error};

/// The file's rows. `tabs_first` makes a tab the separator where the headings leave it open.
pub fn read(text: &str, tabs_first: bool, options: &DataOptions, span: &Span) -> Result<CellGrid> {
    let given = options.separator.map(single_byte).transpose()?;
    let separator = given.unwrap_or_else(|| separator(text, tabs_first, options));
    if let Some((row, column)) = stray_quote(text.as_bytes(), separator) {
        return Err(unclosed_quote().at(&span.cell(row, column)));
    }
    let mut grid = CellGrid::default();
    for row in rows(text, separator) {
        for (index, cell) in row.cells.iter().enumerate() {
            if is_error_value(cell) {
                grid.fail((row.number as u32 - 1, index as u32), cell.trim());
            }
        }
        grid.push(row)?;
    }
    Ok(grid)
}

/// The first rows, among which the headings would be.
pub fn sample(text: &str, tabs_first: bool, options: &DataOptions) -> Vec<DataRow> {
    let given = options.separator.and_then(|it| single_byte(it).ok());
    let separator = given.unwrap_or_else(|| separator(text, tabs_first, options));
    rows(text, separator).take(TITLE_ROWS).collect()
}

/// The rows of a file in which `#` starts a comment, where `above` lines come before the text.
pub fn commented_rows(
    text: &str,
    separator: u8,
    above: usize,
    span: &Span,
) -> Result<Vec<DataRow>> {
    let mut grid = CellGrid::default();
    let mut line = above + 1;
    let mut rest = text;
    while !rest.is_empty() {
        let is_comment = rest.starts_with('#');
        let length = if is_comment {
            rest.find('\n').map_or(rest.len(), |end| end + 1)
        } else {
            row_length(rest.as_bytes(), separator)
                .map_err(|column| unclosed_quote().at(&span.cell(line, column)))?
        };
        let (written, after) = rest.split_at(length);
        let has_cells = !is_comment && !written.trim().is_empty();
        if has_cells && let Some(mut row) = rows(written, separator).next() {
            row.number = line;
            grid.push(row)?;
        }
        line += written.matches('\n').count();
        rest = after;
    }
    Ok(grid.rows)
}

/// Whether terms and answers are quoted as in CSV, and not only where their text quotes speech.
pub fn has_quoting(text: &str, separator: &str) -> bool {
    let Ok(byte) = single_byte(separator) else {
        return false;
    };
    let is_needed = text.contains("\"\"")
        || text.contains(&format!("\"{separator}\""))
        || (byte != b'\t' && text.contains(&format!("{separator}\"")));
    is_needed
        && stray_quote(text.as_bytes(), byte).is_none()
        && rows(text, byte).all(|row| row.cells.len() <= 2)
}

/// A separator that the deck gives, for a file with quoting.
pub fn single_byte(separator: &str) -> Result<u8> {
    match separator.as_bytes() {
        [byte] if !b"\"\n".contains(byte) => Ok(*byte),
        _ => {
            let separator = separator.escape_debug();
            let fault = error!(InvalidValue, "`{separator}` cannot part quoted cells");
            Err(fault.hint("give one character such as \";\", or write format = \"quizlet\""))
        }
    }
}

fn unclosed_quote() -> Diagnostic {
    error!(
        Syntax,
        "a quotation mark opens this cell but does not close it at its end"
    )
    .hint("put quotes round the whole cell and double those inside it: \"Say \"\"go\"\"\"")
}

/// The separator that gives the likeliest headings, or that best fits the deck's own.
fn separator(text: &str, tabs_first: bool, options: &DataOptions) -> u8 {
    // Of equal scores `max_by_key` keeps the last, so the likeliest separator goes last.
    let separators = if tabs_first { *b"|;,\t" } else { *b"|\t;," };
    let usual = separators[3];
    let is_possible = |separator: &u8| *separator == usual || text.as_bytes().contains(separator);
    let sampled = options.heading_row.unwrap_or(TITLE_ROWS);
    let score = |separator: &u8| {
        let sample: Vec<DataRow> = rows(text, *separator).take(sampled).collect();
        headings::find(&sample, options).map(|(_, score)| score)
    };
    let possible = separators.into_iter().filter(is_possible);
    if !options.headings.is_empty() {
        let fit = |separator: &u8| {
            let widths = rows(text, *separator).take(TITLE_ROWS).map(|row| row.width);
            let widths: Vec<usize> = widths.flatten().collect();
            let exact = widths.iter().filter(|&&it| it == options.headings.len());
            (exact.count(), widths.iter().filter(|&&it| it > 1).count())
        };
        return possible.max_by_key(fit).unwrap_or(usual);
    }
    possible.max_by_key(score).unwrap_or(usual)
}

/// The rows that have something in them.
pub fn rows(text: &str, separator: u8) -> impl Iterator<Item = DataRow> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut number = 0;
    std::iter::from_fn(move || {
        loop {
            // The reader skips blank lines, but a spreadsheet program numbers them.
            let rest = &text.as_bytes()[reader.position().byte() as usize..];
            number += 1 + rest.iter().take_while(|&&byte| byte == b'\n').count();
            // Reading valid text from memory, with any number of cells a row, cannot fail.
            if !reader.read_record(&mut record).ok()? {
                return None;
            }
            if let Some(last) = (0..record.len()).rfind(|&i| !record[i].trim().is_empty()) {
                let cells = record.iter().take(last + 1).map(str::to_owned);
                let mut row = DataRow::new(number, cells.collect());
                row.width = Some(record.len());
                return Some(row);
            }
        }
    })
}

/// The first quoted cell that does not end with its closing quote. The CSV reader accepts these,
/// and would silently drop the quotes or swallow the rows that follow.
fn stray_quote(text: &[u8], separator: u8) -> Option<(usize, usize)> {
    let mut row = 1;
    let mut rest = text;
    while !rest.is_empty() {
        match row_length(rest, separator) {
            Ok(length) => rest = &rest[length..],
            Err(column) => return Some((row, column)),
        }
        row += 1;
    }
    None
}

/// The length of the first row with its line end, or else the column that has a stray quote.
fn row_length(text: &[u8], separator: u8) -> std::result::Result<usize, usize> {
    let mut column = 1;
    let mut rest = text;
    loop {
        let is_quoted = rest.starts_with(b"\"");
        // A doubled quote reads as one quoted run after another.
        while let Some(inside) = rest.strip_prefix(b"\"") {
            let close = memchr::memchr(b'"', inside).ok_or(column)?;
            rest = &inside[close + 1..];
        }
        let end = memchr::memchr2(separator, b'\n', rest).unwrap_or(rest.len());
        if is_quoted && !rest[..end].trim_ascii().is_empty() {
            return Err(column);
        }
        let is_last = rest.get(end) != Some(&separator);
        rest = rest.get(end + 1..).unwrap_or_default();
        if is_last {
            return Ok(text.len() - rest.len());
        }
        column += 1;
    }
}
