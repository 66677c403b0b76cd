//! Finds the row of headings, and makes field names of them.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{DataOptions, DataRow};
use crate::base::diag::{Report, Result, Span, error, list, note, plural};

/// How far down the heading row is looked for.
pub const TITLE_ROWS: usize = 30;

/// More lines than this above the headings are not plainly a title.
const TITLE_LINES: usize = 3;

/// A cell that is merged further down than this is a label beside the cards.
const LOWER_HEADING_ROWS: usize = 2;

/// The heading in lower case, with `_` for spaces and hyphens.
pub fn field_name(heading: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || ['-', '\u{feff}', '\u{200b}'].contains(&c);
    let words: Vec<&str> = heading.split(is_gap).filter(|w| !w.is_empty()).collect();
    words.join("_").to_lowercase()
}

/// A field's name without the punctuation that a template cannot spell: `cost_gp` for `cost_(gp)`.
pub fn plain_name(name: &str) -> String {
    let name: String = name.nfc().filter(|c| !['\'', '’'].contains(c)).collect();
    let is_gap = |c: char| !c.is_alphanumeric() && !is_combining_mark(c);
    let words: Vec<&str> = name.split(is_gap).filter(|w| !w.is_empty()).collect();
    let plain = words.join("_");
    if plain.starts_with(char::is_numeric) {
        format!("_{plain}")
    } else {
        plain
    }
}

/// How much a row looks like headings. The greater of two is the likelier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct HeadingScore {
    has_name: bool,
    /// How many of its cells are expected field names.
    known: usize,
    filled: usize,
}

impl HeadingScore {
    fn of(row: &DataRow, options: &DataOptions) -> Self {
        let names: Vec<String> = row.filled().map(|(_, cell)| field_name(cell)).collect();
        let is_known = |name: &&String| options.expects(name);
        Self {
            has_name: names.iter().any(|name| options.is_name(name)),
            known: names.iter().filter(is_known).count(),
            filled: names.len(),
        }
    }

    /// Whether any of its cells is a field that the deck knows.
    pub fn is_known(self) -> bool {
        self.has_name || self.known > 0
    }
}

/// The index of the row that holds the headings, and its score.
pub fn find(rows: &[DataRow], options: &DataOptions) -> Option<(usize, HeadingScore)> {
    if let Some(number) = options.heading_row {
        let index = rows.iter().position(|row| row.number == number)?;
        return Some((index, HeadingScore::of(&rows[index], options)));
    }
    let top = rows.iter().take(TITLE_ROWS);
    let scores: Vec<HeadingScore> = top.map(|row| HeadingScore::of(row, options)).collect();
    let first = |test: fn(&HeadingScore) -> bool| scores.iter().position(test);
    // With no heading that we know, a title is a lone cell and the headings are the next row.
    let index = first(|row| row.has_name)
        .or_else(|| first(|row| row.known > 0))
        .or_else(|| first(|row| row.filled > 1))
        .unwrap_or(0);
    Some((index, *scores.get(index)?))
}

/// The headings and the rows under them. Any doubt about which row is which gets a note.
pub fn split(
    mut rows: Vec<DataRow>,
    options: &DataOptions,
    span: &Span,
    report: &Report,
) -> Result<(DataRow, Vec<DataRow>)> {
    let Some((index, score)) = find(&rows, options) else {
        let number = options.heading_row.unwrap_or(1);
        let hint = "set `heading_row` to the number that a spreadsheet program gives the row";
        return Err(error!(BadRow, "row {number} is empty, and so has no headings").hint(hint));
    };
    let mut body = rows.split_off(index + 1);
    let mut headings = rows.remove(index);
    let joined = join_lower_parts(&mut headings, &mut body);

    if options.heading_row.is_none()
        && let Some(doubt) = doubt(&rows, &headings, score, joined)
    {
        let number = headings.number;
        let hint = format!(
            "if that is right, write {}. If not, give another row there, or add a row of headings; \
             for a file that has none, give `headings` or a `format` in its place",
            options.line_with(format_args!("heading_row = {number}"))
        );
        let taken = note!(
            GuessedColumns,
            "row {number} ({}) is taken for the headings{doubt}",
            start_of(&headings)
        );
        report.push(taken.at(&span.cell(number, 1)).hint(hint));
    }

    // A table copied from a chat or a web page may still end with its code fence.
    body.pop_if(|last| last.cells == ["```"]);
    drop_spaces_after_commas(&headings, &mut body);
    Ok((headings, body))
}

/// What makes the choice of headings worth a note, as the end of a sentence.
fn doubt(
    above: &[DataRow],
    headings: &DataRow,
    score: HeadingScore,
    joined: usize,
) -> Option<String> {
    if !is_title(above, headings) {
        return Some(format!(
            ", so no card is made for {} above it, from {}",
            plural(above.len(), "row"),
            start_of(&above[0])
        ));
    }
    if joined > 0 {
        return Some(format!(", with {} merged into it", plural(joined, "row")));
    }
    if !score.is_known() {
        return Some(", although it names no field that the deck knows".into());
    }
    None
}

/// Whether the rows are plainly a title: a few lone cells, unlike the table or set apart from it.
fn is_title(above: &[DataRow], headings: &DataRow) -> bool {
    let is_preamble = |row: &&DataRow| ["```", "sep="].iter().any(|it| row.cell(0).starts_with(it));
    let lines: Vec<&DataRow> = above.iter().filter(|row| !is_preamble(row)).collect();
    let Some(last) = lines.last() else {
        return true;
    };
    let is_apart = headings.filled().count() > 1 || last.number + 1 < headings.number;
    is_apart && lines.len() <= TITLE_LINES && lines.iter().all(|row| row.filled().count() == 1)
}

/// The first few cells, for a message.
fn start_of(row: &DataRow) -> String {
    let cells = row.filled().take(3);
    list(cells.map(|(_, cell)| format!("`{:.30}`", cell.trim()).replace('\n', " ")))
}

/// Joins headings that take several rows, and returns how many rows were joined to the first. They
/// are those that the `name` heading, or else the first heading, is merged down over.
pub fn join_lower_parts(headings: &mut DataRow, body: &mut Vec<DataRow>) -> usize {
    let names = headings.filled().find(|(_, it)| field_name(it) == "name");
    let column = names.or(headings.filled().next()).map_or(0, |(at, _)| at);
    let is_covered = |row: &&DataRow| row.merged.contains(&column);
    let count = body.iter().take_while(is_covered).count();
    if count > LOWER_HEADING_ROWS {
        return 0;
    }
    for lower in body.drain(..count) {
        let is_unheaded = |index: usize| {
            headings.cell(index).trim().is_empty() && !lower.cell(index).trim().is_empty()
        };
        // A heading over several columns, such as Stats over Attack and Defence, gives way.
        let taken: Vec<(usize, &str)> = lower
            .filled()
            .filter(|(index, _)| is_unheaded(*index) || is_unheaded(index + 1))
            .collect();
        for (index, text) in taken {
            headings.set(index, text.to_owned());
        }
    }
    count
}

/// In "name, count, text" the spaces belong to the commas.
fn drop_spaces_after_commas(headings: &DataRow, body: &mut [DataRow]) {
    let later = &headings.cells[1..];
    if later.is_empty() || !later.iter().all(|heading| heading.starts_with(' ')) {
        return;
    }
    for cell in body.iter_mut().flat_map(|row| &mut row.cells[1..]) {
        if cell.starts_with(' ') {
            cell.remove(0);
        }
    }
}
