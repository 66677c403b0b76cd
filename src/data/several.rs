//! Several files that give the cards of one entry.

use super::grid::{too_large, too_many_rows};
use super::{DataOptions, DataSheet, columns, read};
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
    let mut names = rustc_hash::FxHashSet::default();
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
