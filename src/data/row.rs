//! A row of cells as text, and where each of them is in its file.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::diag::Span;
use crate::source::{Parse, Value};

/// A row with something in it.
#[derive(Default)]
pub struct DataRow {
    /// The number that a spreadsheet program gives the row.
    pub number: usize,
    pub(super) cells: Vec<String>,
    /// The columns whose cell is the lower part of a merged one.
    pub(super) merged: Vec<usize>,
    /// The number behind each cell that does not show it plainly, by column.
    pub(super) stored: Vec<(usize, f64)>,
    /// How many cells a text file gives it, empty ones too.
    pub width: Option<usize>,
    /// Where it starts, in a file that has lines and not cells.
    start: Option<LineAndColumn>,
    /// Where each cell is in such a file.
    places: Vec<Option<LineAndColumn>>,
    /// For JSON: the value of each cell that is not plain text.
    values: Vec<Option<Value>>,
    /// Set once it is joined to the rows of another file.
    origin: Option<Arc<RowOrigin>>,
}

/// The file that some rows came from, before they were joined to another's.
pub struct RowOrigin {
    pub file: Span,
    /// Each column's index in that file, by its index now.
    pub columns: FxHashMap<usize, usize>,
}

impl DataRow {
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

    /// The same row with its cells in the columns of another file.
    pub(super) fn moved_from(mut self, origin: &Arc<RowOrigin>) -> Self {
        let mut moved = Self {
            start: self.start,
            places: std::mem::take(&mut self.places),
            origin: Some(origin.clone()),
            ..Self::new(self.number, Vec::new())
        };
        for (&index, &own) in &origin.columns {
            moved.set(index, self.cell(own).to_owned());
            moved.stored.extend(self.stored(own).map(|it| (index, it)));
            if let Some(value) = self.value(own) {
                moved.set_value(index, value.clone());
            }
        }
        moved
    }

    /// The place of the whole row in `file`, or in the one that it came from.
    pub fn start(&self, file: &Span) -> Span {
        let file = self.origin.as_ref().map_or(file, |origin| &origin.file);
        (self.start).map_or_else(|| file.cell(self.number, 1), |start| file.value(start))
    }

    /// The place of a cell in `file`, or in the one that it came from.
    pub fn span(&self, file: &Span, index: usize) -> Span {
        let (file, index) = match &self.origin {
            None => (file, index),
            Some(origin) => match origin.columns.get(&index) {
                Some(&own) => (&origin.file, own),
                None => return self.start(file),
            },
        };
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

    /// The number behind a cell whose format changes or hides it: 2 for `2 copies`.
    pub fn stored(&self, index: usize) -> Option<f64> {
        let (_, number) = self.stored.iter().find(|(column, _)| *column == index)?;
        Some(*number)
    }

    /// The cell as a `count`, if it is one. A format such as `0" copies"` does not matter.
    pub fn copies(&self, index: usize) -> Option<u64> {
        let stored = self
            .stored(index)
            .filter(|it| *it >= 0.0 && it.fract() == 0.0);
        let typed = || u64::parse(&self.cell(index).into()).ok();
        stored.map(|number| number as u64).or_else(typed)
    }

    /// Replaces a cell, lengthening the row if need be.
    pub(super) fn set(&mut self, index: usize, text: String) {
        if self.cells.len() <= index {
            self.cells.resize(index + 1, String::new());
        }
        self.cells[index] = text;
    }

    /// The cells that show something, each with its column.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        let cells = self.cells.iter().map(String::as_str).enumerate();
        cells.filter(|(_, cell)| !cell.trim().is_empty())
    }
}

/// A place in a text, counted from 1.
pub type LineAndColumn = (usize, usize);

/// Finds the lines and columns of a text's slices. It counts on from the last slice, so that a file
/// of one long line is scanned only once.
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
