//! Tables as Word and web pages have them: with merged cells, or used only to place things.

use super::passage::is_all;
use crate::markup::{
    Block, BlockKind, Cell, Inline, Table, cell_text, figures, flattened, plain_text,
};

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
    // A title may have blank cells either side of it, in place of being merged.
    if let [top, second, _, ..] = &rows[..]
        && top.iter().filter(|it| !is_blank(&it.blocks)).count() == 1
        && second.iter().filter(|it| !is_blank(&it.blocks)).count() > 1
        && top.len() > 2
        && is_blank(&second[0].blocks)
        && top.iter().all(|it| it.rows == 1 && it.columns == 1)
    {
        let title = rows
            .remove(0)
            .into_iter()
            .filter(|it| !is_blank(&it.blocks));
        kinds.extend(title.flat_map(|it| it.blocks).map(|it| it.kind));
    }
    let has_groups = has_grouped_headings(&rows);
    let mut rows = unmerged(rows);
    if has_groups {
        let (mut groups, mut own) = (rows.remove(0), std::mem::take(&mut rows[0]));
        let width = groups.len().max(own.len());
        groups.resize(width, Vec::new());
        own.resize(width, Vec::new());
        rows[0] = groups.into_iter().zip(own).map(full_heading).collect();
    }
    kinds.push(BlockKind::Table(table(rows, has_header || has_groups)));
    kinds
}

/// Whether the first row has a heading over several columns, each with its own in the second.
fn has_grouped_headings(rows: &[Vec<MergedCell>]) -> bool {
    let [top, second, third, ..] = rows else {
        return false;
    };
    let is_bold = |row: &[MergedCell]| {
        row.iter()
            .all(|it| is_blank(&it.blocks) || is_bold(&it.blocks))
    };
    let goes_deeper = top.iter().any(|cell| cell.rows == 2)
        || second.first().is_some_and(|cell| is_blank(&cell.blocks))
        || (is_bold(second) && !is_bold(third));
    goes_deeper
        && top.iter().any(|cell| cell.columns > 1 && cell.rows == 1)
        && !top
            .iter()
            .any(|cell| cell.rows > 2 || is_number(&cell.blocks))
}

/// "Points" over "Short" gives "Points, Short".
fn full_heading((mut group, mut own): (Cell, Cell)) -> Cell {
    if figures(&own).is_empty() && (is_blank(&own) || flattened(&own) == flattened(&group)) {
        return group;
    }
    if let Some(BlockKind::Paragraph(words)) = group.last_mut().map(|it| &mut it.kind)
        && let Some(BlockKind::Paragraph(more)) = own.first_mut().map(|it| &mut it.kind)
    {
        let style = match words.last() {
            Some(Inline::Text(_, style)) => style.clone(),
            _ => Default::default(),
        };
        words.push(Inline::Text(", ".into(), style));
        words.append(more);
    }
    group.append(&mut own);
    group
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

/// A table whose first row holds headings if the file says so, or if it seems to.
pub fn table(rows: Vec<Vec<Cell>>, has_header: bool) -> Table {
    Table {
        has_header: has_header || seems_headed(&rows),
        rows,
        alignments: Vec::new(),
    }
}

/// Whether only the first row is bold, or only its corner is blank, or it has a word over a column
/// of numbers. A wide table may be stacked, and its values then need labels, so any first row will
/// do there unless it is plainly data.
fn seems_headed(rows: &[Vec<Cell>]) -> bool {
    let [top, second, ..] = rows else {
        return false;
    };
    if top.len() > 2 && is_blank(&top[1..].concat()) {
        return false;
    }
    let has_digit = |cell: &Cell| cell_text(cell).contains(|c: char| c.is_ascii_digit());
    let is_numbers = |at| (rows[1..].iter()).all(|row| row.get(at).is_some_and(has_digit));
    // "1d8" over "1d6", or "5 gold" over "20 gold".
    let unit = |cell: &Cell| cell_text(cell).replace(|c: char| c.is_ascii_digit(), "");
    let is_like = |(a, b): (&Cell, &Cell)| {
        has_digit(a) && !is_number(a) && has_digit(b) && unit(a) == unit(b)
    };
    let mut blanks = top.iter().map(|cell| is_blank(cell));
    (blanks.next() == Some(true) && !blanks.any(|blank| blank))
        || (is_bold(&top.concat()) && !is_bold(&second.concat()))
        || (rows.len() > 2 && !top.iter().any(has_digit) && (0..top.len()).any(is_numbers))
        || (top.len() > 2 && !is_data(top) && !top.iter().zip(second).any(is_like))
}

/// Whether a row has a sentence, a picture, or numbers that do not count as in "Players 2 3 4".
fn is_data(row: &[Cell]) -> bool {
    const LONGEST_HEADING: usize = 60;
    let is_content = |cell: &Cell| {
        let text = cell_text(cell);
        let is_sentence = text.trim_end().ends_with('.') && text.split_whitespace().count() > 2;
        is_sentence || text.chars().count() > LONGEST_HEADING || !figures(cell).is_empty()
    };
    let count = |cell: &Cell| {
        cell_text(cell)
            .trim()
            .trim_end_matches('+')
            .parse::<u16>()
            .ok()
    };
    let counts_up = row[1..].windows(2).all(|pair| {
        (count(&pair[0]).zip(count(&pair[1]))).is_some_and(|(a, b)| b.checked_sub(a) == Some(1))
    });
    row.iter().any(is_content)
        || row[1..].iter().all(|cell| is_blank(cell))
        || (row.iter().any(|cell| is_number(cell)) && !counts_up)
}

fn is_number(cell: &[Block]) -> bool {
    let text = plain_text(&flattened(cell));
    text.contains(char::is_numeric) && !text.contains(char::is_alphabetic)
}

fn is_bold(cell: &[Block]) -> bool {
    is_all(&flattened(cell), |style| style.bold)
}

fn is_blank(cell: &[Block]) -> bool {
    flattened(cell).iter().all(Inline::is_blank) && figures(cell).is_empty()
}
