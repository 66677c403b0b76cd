//! Several files that give the cards of one entry.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::{too_large, too_many_rows};
use super::row::RowOrigin;
use super::{DataColumn, DataOptions, DataSheet, columns, read};
use crate::base::diag::{Report, Result};
use crate::base::limits;
use crate::source::Place;

/// Reads each file, which comes with its path as a deck would write it. The limits on one file hold
/// for them all together, and a key of `columns` need only match in one.
pub fn read_each(
    files: &[(String, Place)],
    options: &DataOptions,
    report: &Report,
) -> Result<Vec<DataSheet>> {
    let mut sheets = Vec::new();
    let mut names = FxHashSet::default();
    let (mut rows, mut bytes) = (0, 0);
    for (path, file) in files {
        let own = DataOptions { path, ..*options };
        let sheet = read(file, &own, report)?;
        names.extend(sheet.columns.iter().map(|column| column.name.clone()));
        rows += sheet.rows.len();
        let cells = sheet.rows.iter().flat_map(|row| &row.cells);
        bytes += cells.map(|cell| cell.len() as u64).sum::<u64>();
        sheets.push(sheet);
        if sheets.len() > 1 && rows as u64 > limits::CARDS {
            return Err(too_many_rows().at(&file.span()));
        }
        if sheets.len() > 1 && (rows * names.len() > limits::CELLS || bytes > limits::SOURCE_BYTES)
        {
            return Err(too_large().at(&file.span()));
        }
    }
    columns::check_renames(&sheets, options)?;
    Ok(sheets)
}

/// One or more sheets as one, with every column that any of them has.
pub fn joined(mut sheets: Vec<DataSheet>) -> DataSheet {
    let mut whole = sheets.remove(0);
    let named = whole.columns.iter().map(|it| (it.name.clone(), it.index));
    let mut indexes = FxHashMap::from_iter(named);
    // The first sheet's rows still have the cells of any column that is dropped.
    let widths = whole.rows.iter().map(|row| row.cells.len());
    let last = whole.columns.last().map(|last| last.index + 1);
    let mut next = widths.max().max(last).unwrap_or(0);
    for sheet in sheets {
        let mut columns = FxHashMap::default();
        for column in sheet.columns {
            let index = *indexes.entry(column.name.clone()).or_insert(next);
            columns.insert(index, column.index);
            if index == next {
                whole.columns.push(DataColumn { index, ..column });
                next += 1;
            }
        }
        let file = sheet.span;
        let origin = Arc::new(RowOrigin { file, columns });
        let rows = sheet.rows.into_iter().map(|row| row.moved_from(&origin));
        whole.rows.extend(rows);
        whole.guessed_encoding = whole.guessed_encoding.or(sheet.guessed_encoding);
    }
    whole
}
