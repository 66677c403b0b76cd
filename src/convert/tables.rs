//! Tables as Word and web pages have them: with merged cells, or used only to place things.

use super::passage::is_all;
use crate::markup::{Block, BlockKind, Cell, Table, cell_text, flattened};

/// No table of data is wider. The limit keeps the work linear.
pub const MOST_COLUMNS: usize = 64;

/// A cell, and how many columns and rows it covers.
pub struct MergedCell {
    pub blocks: Vec<Block>,
    pub columns: usize,
    pub rows: usize,
}

/// Whether the cells are parts of a page, to be read one after another.
pub fn is_layout(rows: &[Vec<MergedCell>], has_header: bool) -> bool {
    /// A cell with more letters than this is a column of text.
    const LONG_CELL: usize = 600;
    let widest = rows.iter().map(Vec::len).max().unwrap_or(0);
    let is_structure = |it: &Block| matches!(it.kind, BlockKind::Heading(..) | BlockKind::Table(_));
    let is_page_part = |cell: &MergedCell| {
        let most = if rows.len() == 1 {
            LONG_CELL / 6
        } else {
            LONG_CELL
        };
        cell.blocks.iter().any(is_structure) || cell_text(&cell.blocks).len() > most
    };
    let is_page = !has_header && rows.iter().flatten().any(is_page_part);
    widest <= 1 || widest > MOST_COLUMNS || is_page
}

/// A table of data, after any title that was merged across its top.
pub fn data_table(mut rows: Vec<Vec<MergedCell>>, has_header: bool) -> Vec<BlockKind> {
    let mut kinds = Vec::new();
    if rows.len() > 1 && matches!(&rows[0][..], [only] if only.columns > 1 && only.rows == 1) {
        kinds.extend(
            rows.remove(0)
                .remove(0)
                .blocks
                .into_iter()
                .map(|it| it.kind),
        );
    }
    kinds.push(BlockKind::Table(table(unmerged(rows), has_header)));
    kinds
}

/// Large print may set each cell on a line of its own, so a merged cell is repeated in each place
/// that it covers, unless it is long or has its row to itself.
fn unmerged(rows: Vec<Vec<MergedCell>>) -> Vec<Vec<Cell>> {
    const LONGEST_REPEATED: usize = 200;
    let mut grid: Vec<Vec<Option<Cell>>> = vec![Vec::new(); rows.len()];
    for (top, row) in rows.into_iter().enumerate() {
        let is_alone = row.len() == 1 && grid[top].is_empty();
        let mut left = 0;
        for cell in row {
            left += grid[top][left..]
                .iter()
                .take_while(|it| it.is_some())
                .count();
            let right = (left + cell.columns.min(MOST_COLUMNS))
                .min(MOST_COLUMNS)
                .max(left + 1);
            let is_repeated = !is_alone && cell_text(&cell.blocks).len() <= LONGEST_REPEATED;
            let copy = if is_repeated { &cell.blocks[..] } else { &[] };
            for covered in grid[top..]
                .iter_mut()
                .take(cell.rows.clamp(1, MOST_COLUMNS))
            {
                covered.resize(covered.len().max(right), None);
                covered[left..right].fill(Some(copy.to_vec()));
            }
            grid[top][left] = Some(cell.blocks);
            left = right;
        }
    }
    let filled = |row: Vec<Option<Cell>>| row.into_iter().map(Option::unwrap_or_default).collect();
    grid.into_iter().map(filled).collect()
}

/// The first row holds headings if the file says so, if only that row is bold, or if it has a word
/// over a column of numbers.
pub fn table(rows: Vec<Vec<Cell>>, has_header: bool) -> Table {
    let is_bold = |row: &Vec<Cell>| is_all(&flattened(&row.concat()), |style| style.bold);
    let has_digit = |cell: &Cell| cell_text(cell).contains(|c: char| c.is_ascii_digit());
    let is_numbers = |at| {
        rows[1..]
            .iter()
            .all(|row| row.get(at).is_some_and(has_digit))
    };
    let heads_numbers = || !rows[0].iter().any(has_digit) && (0..rows[0].len()).any(is_numbers);
    let seems_headed = rows.len() > 1
        && ((is_bold(&rows[0]) && !is_bold(&rows[1])) || (rows.len() > 2 && heads_numbers()));
    Table {
        has_header: has_header || seems_headed,
        rows,
        alignments: Vec::new(),
    }
}
