//! Text that is set out in columns, with spaces, tabs or bars.

use super::{TypedLine, column_after};
use crate::base::diag::warning;
use crate::convert::lists::split_marker;
use crate::convert::omissions::opening;
use crate::convert::{Draft, tables};
use crate::markup::{BlockKind, Inline};

/// The words between two gaps, and the columns at which they start and end.
struct TypedCell<'a> {
    text: &'a str,
    start: usize,
    end: usize,
}

/// A line's cells. Two spaces part them, as does a tab or a bar.
fn cells<'a>(line: &TypedLine<'a>) -> Vec<TypedCell<'a>> {
    let mut cells: Vec<TypedCell> = Vec::new();
    let (mut column, mut first_byte, mut is_parted) = (0, 0, true);
    for (at, c) in line.typed.char_indices() {
        let start = column;
        column = column_after(column, c);
        if c.is_whitespace() || "|│║".contains(c) {
            is_parted |=
                !matches!(c, ' ' | '\u{a0}') || cells.last().is_some_and(|it| it.end < start);
            continue;
        }
        if std::mem::take(&mut is_parted) {
            first_byte = at;
            cells.push(TypedCell {
                text: "",
                start,
                end: start,
            });
        }
        if let Some(cell) = cells.last_mut() {
            (cell.text, cell.end) = (&line.typed[first_byte..at + c.len_utf8()], column);
        }
    }
    cells
}

/// How many gaps a line has, apart from the one after a marker and a typist's two spaces after a
/// sentence.
fn gap_count(line: &TypedLine, narrowest: usize) -> usize {
    let is_gap = |pair: &&[TypedCell]| {
        let is_marker = split_marker(pair[0].text).is_some_and(|(_, rest)| rest.is_empty());
        let width = pair[1].start - pair[0].end;
        let is_spaced = !line.text.contains(['\t', '|', '│']);
        let is_narrow =
            width < narrowest || (width == 2 && pair[0].text.ends_with(['.', '!', '?']));
        !((is_marker && pair[0].start == line.indent) || (is_spaced && is_narrow))
    };
    cells(line).windows(2).filter(is_gap).count()
}

/// The columns at which the cells of all these lines can be parted.
fn column_starts(rows: &[Vec<TypedCell>]) -> Vec<usize> {
    let mut spans = Vec::from_iter(rows.iter().flatten().map(|cell| (cell.start, cell.end)));
    spans.sort_unstable();
    let mut starts = Vec::new();
    let mut reach = 0;
    for (start, end) in spans {
        if starts.is_empty() || start > reach {
            starts.push(start);
        }
        reach = reach.max(end);
    }
    starts
}

/// Whether a gap runs down all the rows, and most of them have words on both sides of it.
fn has_gutter(rows: &[Vec<TypedCell>]) -> bool {
    column_starts(rows).into_iter().skip(1).any(|start| {
        let is_parted =
            |row: &&Vec<TypedCell>| row[0].start < start && row[row.len() - 1].start >= start;
        rows.iter().filter(is_parted).count() * 2 > rows.len()
    })
}

/// How many of the first lines are in columns.
fn extent(lines: &[TypedLine]) -> usize {
    /// A longer table is read in parts, which keeps the work linear.
    const MOST_ROWS: usize = 500;
    let top = lines.iter().take(2).take_while(|it| it.is_rule()).count();
    let Some(first) = lines
        .get(top)
        .filter(|it| !it.is_rule() && gap_count(it, 2) > 0)
    else {
        return 0;
    };
    let second_column = cells(first)[1].start;
    let is_row = |line: &TypedLine| line.is_rule() || gap_count(line, 2) > 0;
    let is_in_column =
        |line: &TypedLine| line.indent + 1 >= second_column || line.end < second_column;
    let lines = &lines[..lines.len().min(MOST_ROWS)];
    let within = lines
        .iter()
        .take_while(|it| !it.is_blank() && (is_row(it) || is_in_column(it)));
    let lines = &lines[..within.count()];
    let rows = Vec::from_iter(lines.iter().filter(|it| !it.is_rule() && is_row(it)));
    let typed = Vec::from_iter(rows.iter().map(|line| cells(line)));
    let is_wide = rows.iter().all(|line| gap_count(line, 3) > 0);
    let is_table = match &typed[..] {
        [only] => is_wide && (lines.len() > 1 || only.iter().all(|it| it.end - it.start <= 30)),
        _ => is_wide || has_gutter(&typed),
    };
    if is_table { lines.len() } else { 0 }
}

/// Whether columns start at the first of the lines.
pub fn starts_at(lines: &[TypedLine]) -> bool {
    extent(&lines[..lines.len().min(8)]) > 0
}

/// The blocks of the columns that start at the first line, and the number of their lines.
pub fn read(lines: &[TypedLine], draft: &Draft) -> Option<(Vec<BlockKind>, usize)> {
    let lines = &lines[..starts_at(lines).then(|| extent(lines))?];
    let rows = Vec::from_iter(lines.iter().filter(|line| !line.is_rule()));
    let place = opening(rows.first()?.text);
    let doubt = |what: &str| {
        let fault = warning!(Proofread, "the lines from `{place}` {what}");
        draft.tell(fault.hint("compare them with the original"));
    };
    let Some(grid) = grid(&rows) else {
        doubt("are set out with spaces, and are kept as typed");
        let typed = Vec::from_iter(lines.iter().map(|line| line.typed)).join("\n");
        return Some((
            vec![BlockKind::Code(vec![Inline::plain(typed)])],
            lines.len(),
        ));
    };
    let paragraph = |text: &String| BlockKind::Paragraph(vec![Inline::plain(text)]);
    if is_prose(&grid) {
        doubt("seem to be columns of text, and are read down each in turn");
        let column = |at: usize| Vec::from_iter(grid.iter().map(|row| &*row[at])).join(" ");
        let columns = (0..grid[0].len()).map(|at| paragraph(&column(at)));
        return Some((columns.collect(), lines.len()));
    }
    let top = lines.iter().take_while(|line| line.is_rule()).count();
    // Lines between all the rows mark none as the headings, unless the first is unlike the rest.
    let rules = Vec::from_iter(lines[top..].iter().filter(|line| line.is_rule()));
    let stands_out = rules.len() < 3 || rules[0].text != rules[1].text;
    let is_ruled = rows.len() > 1 && lines[top + 1].is_rule() && stands_out;
    let cell = |text: &String| vec![draft.block(paragraph(text))];
    let rows = unwrapped(grid)
        .into_iter()
        .map(|row| row.iter().map(cell).collect());
    let table = tables::table(rows.collect(), is_ruled);
    Some((vec![BlockKind::Table(table)], lines.len()))
}

/// The words of each line in each column. `None` for a drawing, or if the columns are in doubt.
fn grid(lines: &[&TypedLine]) -> Option<Vec<Vec<String>>> {
    let rows = Vec::from_iter(lines.iter().map(|line| cells(line)));
    let widest = rows.iter().map(Vec::len).max()?;
    let is_drawn = |cell: &&TypedCell| !cell.text.contains(char::is_alphanumeric);
    let all = rows.iter().flatten();
    if widest > tables::MOST_COLUMNS || all.clone().filter(is_drawn).count() * 2 > all.count() {
        return None;
    }
    if rows.iter().all(|row| row.len() == widest) {
        return Some(
            rows.iter()
                .map(|row| row.iter().map(|it| it.text.into()).collect())
                .collect(),
        );
    }
    let barred = lines.iter().map(|line| between_bars(line.text));
    if let Some(barred) = barred.collect::<Option<Vec<_>>>()
        && barred.iter().all(|row| row.len() == barred[0].len())
    {
        return Some(barred);
    }
    // A spreadsheet writes one tab after each cell, even an empty one.
    let tabs = |line: &TypedLine| line.typed.matches('\t').count();
    if lines.iter().all(|line| (1..widest).contains(&tabs(line))) {
        let row = |line: &&TypedLine| {
            let cells = line.typed.split('\t').chain(std::iter::repeat(""));
            cells.take(widest).map(|it| it.trim().to_owned()).collect()
        };
        return Some(lines.iter().map(row).collect());
    }
    let starts = column_starts(&rows);
    let mut grid = vec![vec![String::new(); starts.len().min(tables::MOST_COLUMNS)]; rows.len()];
    for (row, texts) in rows.iter().zip(&mut grid) {
        for cell in row {
            let text = texts.get_mut(starts.partition_point(|&start| start <= cell.start) - 1)?;
            // Only a typist's two spaces can be inside a cell.
            if !text.is_empty() && !text.ends_with(['.', '!', '?', ':']) {
                return None;
            }
            text.extend([if text.is_empty() { "" } else { " " }, cell.text]);
        }
    }
    Some(grid)
}

/// The cells of `| Ace | | 11 |`.
fn between_bars(line: &str) -> Option<Vec<String>> {
    let inner = line.strip_prefix('|')?.strip_suffix('|')?;
    let cells = inner.split('|').map(|cell| cell.trim().to_owned());
    Some(Vec::from_iter(cells)).filter(|cells| cells.len() <= tables::MOST_COLUMNS)
}

/// Whether sentences run down the first column, as in a newspaper.
fn is_prose(grid: &[Vec<String>]) -> bool {
    let runs_on = |pair: &&[Vec<String>]| {
        pair[0][0].split(' ').count() >= 4 && pair[1][0].starts_with(char::is_lowercase)
    };
    grid.len() > 1 && grid.windows(2).filter(runs_on).count() * 3 >= grid.len()
}

/// A line with nothing in its first column, and words that go on in another, is more of the row
/// above.
fn unwrapped(grid: Vec<Vec<String>>) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for row in grid {
        let filled = row.iter().filter(|text| !text.is_empty());
        let goes_on = filled
            .clone()
            .any(|text| text.starts_with(char::is_lowercase))
            || (filled.count() == 1 && row.concat().contains(' '));
        match rows.last_mut() {
            Some(above) if row[0].is_empty() && goes_on => {
                for (text, more) in above.iter_mut().zip(&row) {
                    text.extend([" ", more]);
                }
            }
            _ => rows.push(row),
        }
    }
    rows
}
