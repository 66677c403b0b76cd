//! Whether a table has headings at all. A deck says so with `headings`; a survey must judge.

use std::collections::BTreeSet;

use super::headings::{self, TITLE_ROWS, field_name};
use super::{DataOptions, DataRow};

/// How many rows under a heading are looked at.
const SAMPLE_ROWS: usize = 200;
/// No heading has more characters.
const HEADING_LENGTH: usize = 50;

/// The index of the row of headings, unless every row is a card.
pub fn heading_row(rows: &[DataRow], options: &DataOptions) -> Option<usize> {
    known_heading_row(rows, options).or_else(|| {
        let first = first_full_row(rows)?;
        let below = &rows[first + 1..rows.len().min(SAMPLE_ROWS)];
        (!are_sentences(rows) && stands_out(&rows[first], below, options)).then_some(first)
    })
}

/// The index of a row whose words show that it is the headings.
pub fn known_heading_row(rows: &[DataRow], options: &DataOptions) -> Option<usize> {
    let (found, _) = headings::find(rows, options)?;
    let first = first_full_row(rows)?;
    let row = &rows[found];
    let clues = [
        count_names(row, |name| options.is_name(&field_name(name))) > 0,
        count_names(row, |name| options.expects(&field_name(name))) > 1,
        // Among pairs of words, "name" may well be one to learn.
        found <= first || width(row) > 2,
    ];
    if clues.iter().filter(|clue| **clue).count() > 1 {
        return Some(found);
    }
    let is_usual = |index: &usize| {
        let row = &rows[*index];
        width(row) > 1 && count_names(row, |name| options.is_usual(name)) * 2 > width(row)
    };
    [first, found.min(first)].into_iter().find(is_usual)
}

/// Whether the rows are whole lines, whose commas are punctuation and not separators.
pub fn are_sentences(rows: &[DataRow]) -> bool {
    let split = Vec::from_iter(rows.iter().filter(|row| width(row) > 1));
    !split.is_empty()
        && split.len() < rows.len()
        && split.iter().all(|row| row.cell(1).starts_with(' '))
}

/// A title or a remark above a table is much narrower than it.
fn first_full_row(rows: &[DataRow]) -> Option<usize> {
    let mut widths = rows.iter().take(TITLE_ROWS).map(width);
    let widest = widths.clone().max()?;
    widths.position(|width| width * 2 > widest)
}

fn width(row: &DataRow) -> usize {
    row.filled().count()
}

/// How many different cells of the row pass the test.
fn count_names(row: &DataRow, test: impl Fn(&str) -> bool) -> usize {
    let passing = row.filled().filter(|(_, cell)| test(cell));
    BTreeSet::from_iter(passing.map(|(_, cell)| field_name(cell))).len()
}

/// Whether the row is unlike the cards below it.
fn stands_out(row: &DataRow, below: &[DataRow], options: &DataOptions) -> bool {
    let (mut like_headings, mut like_cards) = (0, 0);
    for (index, cell) in row.filled() {
        let column = below.iter().map(|row| row.cell(index).trim());
        let column = Vec::from_iter(column.filter(|cell| !cell.is_empty()));
        if is_like_a_card(cell.trim(), &column) {
            like_cards += 1;
        } else if options.is_usual(cell) || is_unlike(cell.trim(), &column) {
            like_headings += 1;
        }
    }
    // With nothing to go by, two columns may well be a bare list of pairs, but more seldom are.
    like_headings > like_cards || (like_cards == 0 && width(row) > 2)
}

fn is_like_a_card(cell: &str, column: &[&str]) -> bool {
    let is_sentence = cell.ends_with(['.', '?', '!']) && cell.split(' ').count() > 2;
    let is_long = cell.chars().count() > HEADING_LENGTH;
    is_number(cell) || is_sentence || is_long || column.contains(&cell)
}

/// Whether it is a word over numbers, or has a capital where the column has none.
fn is_unlike(cell: &str, column: &[&str]) -> bool {
    let most = |test: fn(&str) -> bool| {
        column.iter().filter(|other| test(other)).count() * 5 > column.len() * 4
    };
    let has_capital = cell.starts_with(char::is_uppercase);
    most(is_number) || (has_capital && most(|other| other.starts_with(char::is_lowercase)))
}

/// Whether the cell is a number, with or without a sign.
pub fn is_number(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && cell.replace(',', ".").parse::<f64>().is_ok()
}
