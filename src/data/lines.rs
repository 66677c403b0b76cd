//! Text with no quoting: a list of one card a line, and Quizlet's terms and definitions.

use super::columns::default_heading;
use super::grid::CellGrid;
use super::row::Locator;
use super::{DataOptions, DataRow};
use crate::base::diag::{Diagnostic, Report, Result, Span, error, note, plural};

/// What people put between a term and its answer, besides a tab.
const SEPARATORS: [&str; 9] = [" - ", " – ", " — ", " = ", "→", "|", ";", ",", ":"];

/// How many rows are looked at to choose a separator.
const SAMPLE_ROWS: usize = 200;

/// A card for each line that is not blank.
pub fn list(text: &str, options: &DataOptions) -> Result<CellGrid> {
    let mut grid = CellGrid::headed(vec![default_heading(0)]);
    let mut locator = Locator::new(text);
    for line in rows(text, options.row_separator.unwrap_or("\n")) {
        grid.push(row_of(&[line], &mut locator))?;
    }
    Ok(grid)
}

/// A card for each term. Quizlet quotes nothing, so a row with no separator is more of the answer
/// above it.
pub fn pairs(text: &str, options: &DataOptions, span: &Span, report: &Report) -> Result<CellGrid> {
    let is_in_first_row = |it: &&str| rows(text, "\n").take(1).any(|row| row.contains(it));
    let separator = (options.separator)
        .or_else(|| likely_separator(text, options))
        .or_else(|| candidates(text).find(is_in_first_row))
        .unwrap_or("\t");
    let row_separator = row_separator(text, separator, options);

    let mut grid = CellGrid::headed(vec![default_heading(0), default_heading(1)]);
    let mut locator = Locator::new(text);
    let mut joined = Vec::new();
    for row in rows(text, row_separator) {
        if let Some((term, answer)) = row.split_once(separator) {
            grid.push(row_of(&[term, answer], &mut locator))?;
            continue;
        }
        let place = locator.find(row);
        let Some(above) = grid.rows.last_mut() else {
            let separator = describe(separator);
            let fault = error!(BadRow, "this row lacks {separator} after its term");
            let hint = "remove it if it is a title. If the file has another separator, give that, \
                        as in separator = \" / \", or write format = \"list\" for cards with no \
                        answers";
            return Err(fault.at(&span.value(place)).hint(hint));
        };
        above.cells[1] += row_separator;
        above.cells[1] += row.trim_end();
        joined.push(place);
    }
    if let Some(&first) = joined.first() {
        report.push(joined_rows_note(joined.len(), separator).at(&span.value(first)));
    }
    for row in &mut grid.rows {
        // A tab cannot be printed, and after the first it parts nothing.
        row.cells[1] = row.cells[1].trim().replace('\t', " ");
    }
    Ok(grid)
}

/// The note for rows that were joined to the answer above them.
fn joined_rows_note(count: usize, separator: &str) -> Diagnostic {
    let separator = describe(separator);
    let hint = format!(
        "to make such a row a card, put {separator} after its term. To keep long answers whole, \
         export with a mark such as ## between the cards, and give that as `row_separator`"
    );
    let rows = plural(count, "row");
    note!(
        GuessedColumns,
        "the answer above goes on in {rows} without {separator}, starting here"
    )
    .hint(hint)
}

fn rows<'a>(text: &'a str, separator: &'a str) -> impl Iterator<Item = &'a str> {
    // Text copied from a chat or a web page may still have its code fence.
    let is_card = |row: &&str| !row.trim().is_empty() && !row.starts_with("```");
    text.split(separator).filter(is_card)
}

fn row_of(cells: &[&str], locator: &mut Locator) -> DataRow {
    let mut row = DataRow::starting_at(locator.find(cells[0].trim_start()));
    for (index, cell) in cells.iter().enumerate() {
        let cell = cell.trim_start();
        row.put(index, cell.trim_end().to_owned(), locator.find(cell));
    }
    row.width = Some(cells.len());
    row
}

/// The separator that the rows have too regularly for it to be part of their words.
pub fn likely_separator<'a>(text: &'a str, options: &DataOptions) -> Option<&'a str> {
    candidates(text).find(|&separator| {
        let rows = rows(text, row_separator(text, separator, options));
        let rows: Vec<&str> = rows.take(SAMPLE_ROWS).collect();
        let parted = rows.iter().filter(|row| is_parted(row, separator)).count();
        if separator == "\t" {
            return rows.first().is_some_and(|row| is_parted(row, separator));
        }
        rows.len() > 1 && parted == rows.len() && separator != ":"
    })
}

/// A tab, then any run of marks in the first line such as `---` or `=>`, then the usual separators.
fn candidates(text: &str) -> impl Iterator<Item = &str> {
    let first = rows(text, "\n").next().unwrap_or_default();
    let mut runs = first.split(|c: char| !"-=>/|:;#~@".contains(c));
    let custom = runs.find(|run| run.len() > 1 && *run != "://");
    ["\t"].into_iter().chain(custom).chain(SEPARATORS)
}

/// Whether the separator stands between two texts, and not as it does in a sentence.
fn is_parted(row: &str, separator: &str) -> bool {
    let Some((term, answer)) = row.trim().split_once(separator) else {
        return false;
    };
    let is_in_number = term.ends_with(char::is_numeric) && answer.starts_with(char::is_numeric);
    let is_prose = [",", ";"].contains(&separator) && (answer.starts_with(' ') || is_in_number);
    !term.is_empty() && !is_prose
}

/// A separator that most lines hold. One line is enough for a tab, which no sentence has.
pub fn possible_separator(text: &str) -> Option<&str> {
    let lines: Vec<&str> = rows(text, "\n").take(SAMPLE_ROWS).collect();
    candidates(text).find(|separator| {
        let holding = lines.iter().filter(|line| line.trim().contains(separator));
        match holding.count() {
            count if *separator == "\t" => count > 0,
            count => count > lines.len() * 3 / 4,
        }
    })
}

/// Semicolons where a line holds several cards, and otherwise line ends.
fn row_separator<'a>(text: &str, separator: &str, options: &DataOptions<'a>) -> &'a str {
    if let Some(given) = options.row_separator {
        return given;
    }
    let is_crowded = |between: &str| {
        let mut rows = rows(text, between).take(SAMPLE_ROWS);
        rows.any(|row| row.trim().matches(separator).nth(1).is_some())
    };
    let is_one_line = !text.trim().contains('\n') && text.contains(';');
    if separator != ";" && is_crowded("\n") && (is_one_line || !is_crowded(";")) {
        ";"
    } else {
        "\n"
    }
}

/// A separator, for a message.
pub fn describe(separator: &str) -> String {
    match separator {
        "\t" => "a tab".to_owned(),
        _ => format!("`{}`", separator.escape_debug()),
    }
}
