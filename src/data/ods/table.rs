//! The rows and columns of one sheet.

use std::ops::Range;

use quick_xml::events::{BytesStart, Event};

use super::cell::OdsCell;
use super::{OdsReader, OdsStyles, next_child, skip_drawing, times};
use crate::base::diag::{Result, error};
use crate::base::limits;
use crate::data::grid::{CellGrid, Position, too_large};
use crate::data::omissions::Omissions;
use crate::data::package::attribute;
use crate::data::workbook::damaged;

/// Reads what is inside a `table` element.
pub fn read(xml: &mut OdsReader, styles: &OdsStyles) -> Result<CellGrid> {
    let mut table = OdsTable {
        styles,
        grid: CellGrid::default(),
        row_count: 0,
        column_styles: Vec::new(),
        merges: Vec::new(),
    };
    loop {
        match xml.read_event().map_err(damaged)? {
            Event::Start(element) => match element.local_name().as_ref() {
                "table-column" => table.add_columns(&element)?,
                "table-row" => table.add_rows(xml, &element)?,
                "shapes" => {
                    if let Some(omission) = skip_drawing(xml, &element)? {
                        table.grid.omissions.add(omission, Omissions::ANYWHERE);
                    }
                }
                _ => {}
            },
            Event::Eof => return table.grid.finish(table.merges),
            _ => {}
        }
    }
}

/// A sheet as far as it has been read.
struct OdsTable<'a> {
    styles: &'a OdsStyles,
    grid: CellGrid,
    row_count: u32,
    /// Where each run of columns ends, and the style of its cells that name none.
    column_styles: Vec<(u32, String)>,
    /// Each merged cell with its bottom row, since the rows that it covers are yet to be read.
    merges: Vec<(Position, u32)>,
}

impl OdsTable<'_> {
    fn add_columns(&mut self, element: &BytesStart) -> Result<()> {
        let start = self.column_styles.last().map_or(0, |(end, _)| *end);
        let end = start.saturating_add(times(element, "number-columns-repeated")?);
        if is_hidden(element) {
            self.grid.hidden.columns.push(start..end);
        }
        let style = attribute(element, "default-cell-style-name").unwrap_or_default();
        self.column_styles.push((end, style));
        Ok(())
    }

    fn add_rows(&mut self, xml: &mut OdsReader, element: &BytesStart) -> Result<()> {
        let count = times(element, "number-rows-repeated")?;
        let rows = self.row_count..self.row_count.saturating_add(count);
        self.row_count = rows.end;
        let cells = self.read_row(xml)?;
        // A sheet often ends with a million empty rows, written as one.
        if cells.is_empty() {
            return Ok(());
        }
        if is_hidden(element) {
            self.grid.hidden.rows.push(rows.clone());
        }
        for row in rows {
            for (columns, cell) in &cells {
                for column in columns.clone() {
                    self.add_cell((row, column), cell)?;
                }
            }
        }
        Ok(())
    }

    /// The filled cells, each with the columns that repeat it.
    fn read_row(&mut self, xml: &mut OdsReader) -> Result<Vec<(Range<u32>, OdsCell)>> {
        let mut filled = Vec::new();
        let mut width = 0u32;
        let mut bytes = 0;
        while let Some(element) = next_child(xml)? {
            let columns = width..width.saturating_add(times(&element, "number-columns-repeated")?);
            width = columns.end;
            let has_own_date = self.has_own_date(&element, columns.start);
            let cell = OdsCell::read(xml, &element, self.styles, has_own_date)?;
            for &omission in &cell.omissions {
                let row = self.row_count.saturating_sub(1);
                self.grid.omissions.add(omission, (row, columns.start));
            }
            // What a merged cell covers is not shown.
            let is_shown = element.local_name().as_ref() == "table-cell" && !columns.is_empty();
            if !is_shown || (cell.text.trim().is_empty() && cell.number.is_none()) {
                continue;
            }
            // One cell can repeat a million times, and copying it so would take seconds.
            if columns.end > limits::SHEET_COLUMNS {
                let fault = error!(Limit, "the sheet is too large: the limit is 20,000 columns");
                return Err(fault.hint("delete the cells to the right of the table"));
            }
            bytes += cell.text.len() as u64;
            if bytes > limits::SOURCE_BYTES {
                return Err(too_large());
            }
            filled.push((columns, cell));
        }
        Ok(filled)
    }

    fn has_own_date(&self, cell: &BytesStart, column: u32) -> bool {
        if let Some(style) = attribute(cell, "style-name") {
            return self.styles.has_own_date(&style);
        }
        let runs = &self.column_styles;
        let style = runs.get(runs.partition_point(|(end, _)| *end <= column));
        style.is_some_and(|(_, style)| self.styles.has_own_date(style))
    }

    fn add_cell(&mut self, position: Position, cell: &OdsCell) -> Result<()> {
        if cell.is_failure {
            self.grid.fail(position, &cell.text);
        }
        if cell.row_span > 1 {
            self.merges
                .push((position, position.0.saturating_add(cell.row_span - 1)));
        }
        match cell.number {
            Some(number) => self.grid.add_number(position, cell.text.clone(), number),
            None => self.grid.add(position, cell.text.clone()),
        }
    }
}

/// Whether a row or a column is collapsed or filtered out.
fn is_hidden(element: &BytesStart) -> bool {
    attribute(element, "visibility").is_some_and(|visibility| visibility != "visible")
}
