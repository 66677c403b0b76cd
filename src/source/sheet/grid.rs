//! What every kind of file is read into: rows of cells as text, within the limits on size.

use std::ops::Range;

use super::headings::TITLE_ROWS;
use crate::diag::{Diagnostic, Result, Span, error};
use crate::limits;
use crate::source::{Encoding, Value};

/// A row and a column, counted from 0.
pub type Position = (u32, u32);

/// A place in a text, counted from 1.
pub type LineAndColumn = (usize, usize);

/// Finds the places of a text's slices. It counts on from the last, so that a file of one long
/// line is gone through once.
pub struct Locator<'a> {
    text: &'a str,
    offset: usize,
    place: LineAndColumn,
}

impl<'a> Locator<'a> {
    /// At the start of the text.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            offset: 0,
            place: (1, 1),
        }
    }

    /// Where a slice of the text starts. It must not start before the last one did.
    pub fn find(&mut self, slice: &str) -> LineAndColumn {
        let offset = slice.as_ptr().addr() - self.text.as_ptr().addr();
        for letter in self.text[self.offset..offset].chars() {
            self.place = match letter {
                '\n' => (self.place.0 + 1, 1),
                _ => (self.place.0, self.place.1 + 1),
            };
        }
        self.offset = offset;
        self.place
    }
}

/// What a formula gives if a script wrote it without working it out.
pub const NO_VALUE: &str = "no saved value";

/// A row with something in it.
#[derive(Default)]
pub struct Row {
    /// As the spreadsheet program numbers it.
    pub number: usize,
    pub(super) cells: Vec<String>,
    /// The columns whose cell is the lower part of a merged one.
    pub(super) merged: Vec<usize>,
    /// The number behind each cell that does not show it plainly, by column.
    stored: Vec<(usize, f64)>,
    /// How many cells a text file gives it, empty ones too.
    pub(super) width: Option<usize>,
    /// Where it starts, in a file that has lines and not cells.
    start: Option<LineAndColumn>,
    /// Where each cell is in such a file.
    places: Vec<Option<LineAndColumn>>,
    /// The cells of JSON that are more than text.
    values: Vec<Option<Value>>,
}

impl Row {
    /// A row of plain text.
    pub(super) fn new(number: usize, cells: Vec<String>) -> Self {
        Self {
            number,
            cells,
            ..Self::default()
        }
    }

    /// An empty row at a place in a file of lines.
    pub(super) fn starting_at(start: LineAndColumn) -> Self {
        Self {
            number: start.0,
            start: Some(start),
            ..Self::default()
        }
    }

    /// Headings that are not in the file. Their place is that of the first of the `rows`.
    pub(super) fn above(rows: &[Self], cells: Vec<String>) -> Self {
        let first = rows.first();
        Self {
            start: first.and_then(|row| row.start),
            ..Self::new(first.map_or(1, |row| row.number), cells)
        }
    }

    /// The place of the whole row in `file`.
    pub fn start(&self, file: &Span) -> Span {
        (self.start).map_or_else(|| file.cell(self.number, 1), |start| file.value(start))
    }

    /// The place of a cell in `file`.
    pub fn span(&self, file: &Span, index: usize) -> Span {
        match self.places.get(index).copied().flatten().or(self.start) {
            Some(place) => file.value(place),
            None => file.cell(self.number, index + 1),
        }
    }

    /// The cell, if it is one of JSON's numbers, truth values, lists or objects.
    pub fn value(&self, index: usize) -> Option<&Value> {
        self.values.get(index)?.as_ref()
    }

    /// Sets a cell of a file of lines.
    pub(super) fn put(&mut self, index: usize, text: String, place: LineAndColumn) {
        self.set(index, text);
        self.places.resize(self.cells.len(), None);
        self.places[index] = Some(place);
    }

    /// Whether the cell has been [put](Self::put).
    pub(super) fn has_place(&self, index: usize) -> bool {
        self.places.get(index).is_some_and(Option::is_some)
    }

    /// Gives a value to a cell that is already set.
    pub(super) fn set_value(&mut self, index: usize, value: Value) {
        self.values.resize(self.cells.len(), None);
        self.values[index] = Some(value);
    }

    /// What the cell shows, which is "" past the end of the row.
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", String::as_str)
    }

    /// The number behind a cell that a format dresses up or hides: 2 for `2 copies`.
    pub fn stored(&self, index: usize) -> Option<f64> {
        let (_, number) = self.stored.iter().find(|(column, _)| *column == index)?;
        Some(*number)
    }

    /// Replaces a cell, lengthening the row if need be.
    pub(super) fn set(&mut self, index: usize, text: String) {
        if self.cells.len() <= index {
            self.cells.resize(index + 1, String::new());
        }
        self.cells[index] = text;
    }

    /// The cells that show something, each with its column.
    pub(super) fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        let cells = self.cells.iter().map(String::as_str).enumerate();
        cells.filter(|(_, cell)| !cell.trim().is_empty())
    }
}

/// The rows and columns that a sheet hides or filters out, counted from 0.
#[derive(Default)]
pub struct HiddenParts {
    /// In order.
    pub rows: Vec<Range<u32>>,
    pub columns: Vec<Range<u32>>,
}

impl HiddenParts {
    /// Whether the row with this number, counted from 1, is hidden.
    pub fn has_row(&self, number: usize) -> bool {
        let row = (number - 1) as u32;
        let next = self.rows.partition_point(|rows| rows.end <= row);
        self.rows.get(next).is_some_and(|rows| rows.contains(&row))
    }

    /// Whether the column with this index is hidden.
    pub fn has_column(&self, index: usize) -> bool {
        self.columns.iter().any(|run| run.contains(&(index as u32)))
    }
}

/// One sheet.
#[derive(Default)]
pub struct Grid {
    /// The headings, for a kind of file in which they are not one of the rows.
    pub headings: Option<Row>,
    pub rows: Vec<Row>,
    pub hidden: HiddenParts,
    /// The formulas without a result, each with what it has in place of one.
    pub failures: Vec<(Position, String)>,
    /// The first cell whose number format could not be followed, with that format.
    pub unformatted: Option<(Position, String)>,
    pub guessed_encoding: Option<Encoding>,
    /// Numbers that are not shown plainly, until [`Grid::finish`] gives them to their rows.
    stored: Vec<(Position, f64)>,
    /// A small file can repeat or merge its way to any size, so these are counted as they grow.
    count: usize,
    bytes: u64,
}

impl Grid {
    /// An empty grid for a kind of file whose columns are always the same.
    pub fn headed(cells: Vec<String>) -> Self {
        let headings = Row {
            cells,
            ..Row::starting_at((1, 1))
        };
        Self {
            headings: Some(headings),
            ..Self::default()
        }
    }

    /// Adds a row under the others.
    pub fn push(&mut self, row: Row) -> Result<()> {
        if self.rows.len() >= limits::CARDS as usize + TITLE_ROWS {
            let fault = error!("the spreadsheet has too many rows: the limit is 100,000 cards");
            return Err(fault.hint("split it into several decks"));
        }
        self.rows.push(row);
        Ok(())
    }

    /// Adds a cell. Cells must arrive row by row.
    pub fn add(&mut self, (row, column): Position, text: String) -> Result<()> {
        if text.trim().is_empty() {
            return Ok(());
        }
        let number = row as usize + 1;
        if self.rows.last().is_none_or(|last| last.number != number) {
            self.push(Row::new(number, Vec::new()))?;
        }
        self.set(self.rows.len() - 1, column as usize, text)
    }

    /// Adds a cell that holds `number` and shows it as `text`.
    pub fn add_number(&mut self, position: Position, text: String, number: f64) -> Result<()> {
        if text.parse::<i64>().is_err() {
            if self.stored.len() >= limits::CELLS {
                return Err(too_large());
            }
            self.stored.push((position, number));
        }
        self.add(position, text)
    }

    /// Records a formula that gives `code` in place of a result.
    pub fn fail(&mut self, position: Position, code: &str) {
        if self.failures.len() < limits::CARDS as usize {
            self.failures.push((position, code.to_owned()));
        }
    }

    /// Completes a workbook's sheet. Each of `merges` is a merged cell and its bottom row.
    pub fn finish(mut self, merges: impl IntoIterator<Item = (Position, u32)>) -> Result<Self> {
        for ((row, column), number) in std::mem::take(&mut self.stored) {
            if let Some(index) = self.index_of(row) {
                self.rows[index].stored.push((column as usize, number));
            }
        }
        for (start, bottom) in merges {
            self.merge_down(start, bottom)?;
        }
        self.hidden.rows.sort_by_key(|rows| rows.start);
        Ok(self)
    }

    fn index_of(&self, row: u32) -> Option<usize> {
        let number = row as usize + 1;
        self.rows
            .binary_search_by_key(&number, |row| row.number)
            .ok()
    }

    /// A cell merged down several rows belongs to each of them.
    fn merge_down(&mut self, (top, column): Position, bottom: u32) -> Result<()> {
        let Some(first) = self.index_of(top) else {
            return Ok(());
        };
        let column = column as usize;
        let last_number = bottom as usize + 1;
        let end = self.rows.partition_point(|row| row.number <= last_number);
        let text = self.rows[first].cell(column).to_owned();
        let stored = self.rows[first].stored(column);
        for index in first + 1..end {
            self.set(index, column, text.clone())?;
            let row = &mut self.rows[index];
            row.merged.push(column);
            if let Some(number) = stored {
                row.stored.push((column, number));
            }
        }
        Ok(())
    }

    fn set(&mut self, index: usize, column: usize, text: String) -> Result<()> {
        let row = &mut self.rows[index];
        self.count += column.saturating_sub(row.cells.len()) + 1;
        self.bytes += text.len() as u64;
        if self.count > limits::CELLS || self.bytes > limits::SOURCE_BYTES {
            return Err(too_large());
        }
        row.set(column, text);
        Ok(())
    }
}

/// The error for a sheet over the limits.
pub fn too_large() -> Diagnostic {
    error!("the sheet is too large: the limit is 4,000,000 cells and 64 MB of text")
        .hint("delete the columns and rows that hold no cards, or split it into several decks")
}
