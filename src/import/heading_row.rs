//! Tells whether a table has headings at all, and which row they are in.

use super::column::{is_number, key_of, length};
use super::vocabulary::VOCABULARY;
use crate::data::DataRow;

/// How many rows are looked at.
const SAMPLE: usize = 200;
/// How far down the headings may be.
const TITLE_ROWS: usize = 30;
/// No heading is longer.
const HEADING_LENGTH: usize = 50;

/// The index of the row of headings, unless every row is a card.
pub fn find(rows: &[DataRow]) -> Option<usize> {
    let rows = &rows[..rows.len().min(SAMPLE)];
    let top = &rows[..rows.len().min(TITLE_ROWS)];
    let widest = top.iter().map(width).max()?;
    // A title or a remark above the table is much narrower than it.
    let first = top.iter().position(|row| width(row) * 2 > widest)?;
    if known_cells(&rows[0]) > 0 && (first == 0 || is_known(&rows[0])) && width(&rows[0]) > 1 {
        return are_headings(&rows[0], &rows[1..]).then_some(0);
    }
    let is_plainly_headings = |row: &DataRow| width(row) > 1 && is_known(row);
    let near = top.iter().take(first + 4).position(is_plainly_headings);
    near.or(are_headings(&rows[first], &rows[first + 1..]).then_some(first))
}

/// Whether most of the row's cells are usual headings.
pub fn is_known(row: &DataRow) -> bool {
    known_cells(row) * 2 > width(row)
}

/// Whether the rows are whole lines, whose commas are punctuation and not separators.
pub fn are_sentences(rows: &[DataRow]) -> bool {
    let split: Vec<&DataRow> = rows.iter().filter(|row| width(row) > 1).collect();
    !split.is_empty()
        && split.len() < rows.len()
        && split.iter().all(|row| row.cell(1).starts_with(' '))
}

fn width(row: &DataRow) -> usize {
    row.filled().count()
}

fn known_cells(row: &DataRow) -> usize {
    let is_known = |(_, cell): &(usize, &str)| VOCABULARY.headings.knows(&key_of(cell));
    row.filled().filter(is_known).count()
}

fn are_headings(row: &DataRow, below: &[DataRow]) -> bool {
    if is_known(row) {
        return true;
    }
    let mut score = 0;
    for (index, cell) in row.filled() {
        let column = below.iter().map(|row| row.cell(index).trim());
        let column: Vec<&str> = column.filter(|cell| !cell.is_empty()).collect();
        score += heading_score(cell.trim(), &column);
    }
    // With nothing to go by, two columns may well be a bare list of pairs, but more seldom are.
    score > 0 || (score == 0 && row.filled().count() > 2)
}

/// Above zero if the cell is likelier to head the column than to belong to it, and below if not.
fn heading_score(cell: &str, column: &[&str]) -> i32 {
    let is_sentence = cell.ends_with(['.', '?', '!']) && cell.split(' ').count() > 2;
    if is_number(cell) || is_sentence || length(cell) > HEADING_LENGTH || column.contains(&cell) {
        return -2;
    }
    let most = |test: &dyn Fn(&str) -> bool| {
        column.iter().filter(|other| test(other)).count() * 5 > column.len() * 4
    };
    let repeats = |other: &str| column.iter().filter(|it| **it == other).count() > 1;
    let is_much_longer = |other: &str| length(other) > 20.max(length(cell) * 2);
    let is_lower_case = |other: &str| other.starts_with(char::is_lowercase);
    let stands_out = cell.starts_with(char::is_uppercase) && most(&is_lower_case);
    if most(&is_number) || stands_out {
        return 2;
    }
    i32::from(VOCABULARY.headings.knows(&key_of(cell)) || most(&repeats) || most(&is_much_longer))
}
