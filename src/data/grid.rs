//! What every kind of file is read into: rows of cells as text, within the limits on size.

use std::ops::Range;

use super::DataRow;
use super::headings::TITLE_ROWS;
use super::omissions::Omissions;
use crate::base::diag::{Diagnostic, Result, error};
use crate::base::limits;
use crate::source::Encoding;

/// A row and a column, counted from 0.
pub type Position = (u32, u32);

/// What a formula gives if a script wrote it without working it out.
pub const NO_VALUE: &str = "no saved value";

/// The rows and columns that a sheet hides or filters out, counted from 0.
#[derive(Default)]
pub struct HiddenParts {
    /// Sorted, once the grid is finished.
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
pub struct CellGrid {
    /// The headings, for a kind of file in which they are not one of the rows.
    pub headings: Option<DataRow>,
    pub rows: Vec<DataRow>,
    pub hidden: HiddenParts,
    /// If the sheet was chosen by a guess: its name, and then the others that are not empty.
    pub tabs: Vec<String>,
    /// The formulas without a result, each with what it has in place of one.
    pub failures: Vec<(Position, String)>,
    /// The first cell whose number format could not be followed, with that format.
    pub unformatted: Option<(Position, String)>,
    pub omissions: Omissions,
    pub guessed_encoding: Option<Encoding>,
    /// Numbers that are not shown plainly, until [`CellGrid::finish`] gives them to their rows.
    stored: Vec<(Position, f64)>,
    /// A small file can repeat or merge its way to any size, so these are counted as they grow.
    cell_count: usize,
    bytes: u64,
}

impl CellGrid {
    /// An empty grid for a kind of file whose columns are always the same.
    pub fn headed(cells: Vec<String>) -> Self {
        let mut headings = DataRow::starting_at((1, 1));
        headings.cells = cells;
        Self {
            headings: Some(headings),
            ..Self::default()
        }
    }

    /// Adds a row under the others.
    pub fn push(&mut self, row: DataRow) -> Result<()> {
        if self.rows.len() >= limits::CARDS as usize + TITLE_ROWS {
            return Err(too_many_rows());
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
            self.push(DataRow::new(number, Vec::new()))?;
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
        let found = self.rows.binary_search_by_key(&number, |row| row.number);
        found.ok()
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
            row.stored.extend(stored.map(|number| (column, number)));
        }
        Ok(())
    }

    fn set(&mut self, index: usize, column: usize, text: String) -> Result<()> {
        let row = &mut self.rows[index];
        self.cell_count += column.saturating_sub(row.cells.len()) + 1;
        self.bytes += text.len() as u64;
        if self.cell_count > limits::CELLS || self.bytes > limits::SOURCE_BYTES {
            return Err(too_large());
        }
        row.set(column, text);
        Ok(())
    }
}

/// The error for a file over the limit on cards.
pub fn too_many_rows() -> Diagnostic {
    error!(
        Limit,
        "the file has too many rows: the limit is 100,000 cards"
    )
    .hint("split it into several decks")
}

/// The error for a sheet over the limits.
pub fn too_large() -> Diagnostic {
    error!(
        Limit,
        "the sheet is too large: the limit is 4,000,000 cells and 64 MB of text"
    )
    .hint("delete the columns and rows that hold no cards, or split it into several decks")
}
