//! Sees what each line of rich text is, from the Markdown at its start.

use super::tags::{Line, Words};
use super::{Block, Lean, Passage, Table};

/// A list may hold another. Any deeper one is set level with that.
const DEEPEST: usize = 2;

/// Blocks whose words are not yet styled.
#[derive(Default)]
pub struct Draft {
    pub blocks: Vec<Block>,
    pub texts: Vec<String>,
    /// Those of the texts that head a section or a column.
    pub headings: Vec<usize>,
    /// The indent of the first item of the Markdown list that is open, and the last item's depth.
    list: Option<(usize, usize)>,
}

/// Makes a block of each line, or of each run of lines that is a table.
pub fn group(lines: Vec<Line>) -> Draft {
    let mut draft = Draft::default();
    let mut rest = lines.as_slice();
    while let Some(first) = rest.first() {
        let piped = piped_rows(rest);
        rest = &rest[piped.len().max(1)..];
        match first {
            _ if !piped.is_empty() => draft.add_piped(piped),
            Line::Words(line) => draft.add_line(line),
            Line::Table { rows, has_header } => draft.add_table(rows, *has_header, Vec::new()),
            Line::Rule => draft.blocks.push(Block::Rule),
        }
    }
    draft
}

impl Draft {
    fn add_text(&mut self, text: &str) -> usize {
        self.texts.push(text.to_owned());
        self.texts.len() - 1
    }

    fn add_line(&mut self, line: &Words) {
        let mut text = line.text.trim();
        if is_rule(text) {
            return self.blocks.push(Block::Rule);
        }
        let mut marker = line.marker.as_deref();
        let mut depth = line.depth.min(DEEPEST);
        let mut is_heading = line.is_heading;
        if depth == 0 && !text.is_empty() {
            if let Some(words) = heading(text) {
                text = words;
                is_heading = true;
            } else if let Some((own, words)) = item(text) {
                text = words;
                marker = Some(own);
            }
            depth = self.depth_of(indent_of(&line.text), marker.is_some());
        }
        if depth == DEEPEST && marker == Some("•") {
            marker = Some("–");
        }

        let passage = Passage {
            marker: marker.map(|marker| self.add_text(marker)),
            words: self.add_text(unescaped(text)),
            depth,
            is_tight: line.is_tight && marker.is_none(),
            leads: false,
        };
        if is_heading {
            self.headings.push(passage.words);
        }
        self.blocks.push(Block::Passage(passage));
    }

    /// An indented item is in an inner list, and an indented line belongs to the item above it.
    fn depth_of(&mut self, indent: usize, is_item: bool) -> usize {
        let (outer, depth) = match self.list {
            Some((outer, _)) if indent >= outer + 2 && is_item => (outer, DEEPEST),
            Some((outer, last)) if indent >= outer + 2 => (outer, last),
            _ => (indent, usize::from(is_item)),
        };
        self.list = (depth > 0).then_some((outer, depth));
        depth
    }

    fn add_piped(&mut self, mut rows: Vec<Vec<String>>) {
        let leans = leans_of(&rows[1]);
        if leans.is_some() {
            rows.remove(1);
        }
        // Markdown has no table without a header, so people leave it blank.
        let has_header = rows[0].iter().any(|cell| !cell.is_empty());
        let first = usize::from(!has_header);
        self.add_table(&rows[first..], has_header, leans.unwrap_or_default());
    }

    fn add_table(&mut self, written: &[Vec<String>], has_header: bool, leans: Vec<Lean>) {
        let mut rows: Vec<Vec<usize>> = Vec::new();
        for row in written {
            rows.push(row.iter().map(|cell| self.add_text(cell)).collect());
        }
        if has_header {
            self.headings.extend(&rows[0]);
        }
        self.list = None;
        self.blocks.push(Block::Table(Table {
            rows,
            has_header,
            leans,
        }));
    }
}

/// The cells of the table that the lines start with. It has two lines or more, which start with a
/// pipe unless the second is a rule.
fn piped_rows(lines: &[Line]) -> Vec<Vec<String>> {
    let piped = lines.iter().map_while(|line| match line {
        Line::Words(line) if line.marker.is_none() && line.text.contains('|') => {
            Some(line.text.trim())
        }
        _ => None,
    });
    let second = piped.clone().nth(1);
    let is_ruled = second.is_some_and(|line| leans_of(&cells(line)).is_some());
    let rows = piped.take_while(|line| is_ruled || line.starts_with('|'));
    let rows = Vec::from_iter(rows.map(cells));
    if rows.len() < 2 { Vec::new() } else { rows }
}

fn cells(line: &str) -> Vec<String> {
    // No line holds a new line, so one can stand for a pipe that is text.
    let line = line.replace("\\|", "\n");
    let inner = line.strip_prefix('|').unwrap_or(&line);
    let inner = inner.strip_suffix('|').unwrap_or(inner);
    let cells = inner.split('|');
    cells.map(|cell| cell.trim().replace('\n', "|")).collect()
}

/// How the columns stand, if this row is the rule under a header.
fn leans_of(row: &[String]) -> Option<Vec<Lean>> {
    let mut leans = Vec::new();
    for cell in row {
        let dashes = cell.trim_matches(':');
        if dashes.is_empty() || dashes.contains(|c| c != '-') {
            return None;
        }
        leans.push(match (cell.starts_with(':'), cell.ends_with(':')) {
            (true, true) => Lean::Centre,
            (false, true) => Lean::End,
            (_, false) => Lean::Start,
        });
    }
    Some(leans)
}

/// A row of underscores is not one, since it is a blank to fill in.
fn is_rule(text: &str) -> bool {
    let is_all = |mark| text.chars().all(|c| c == mark);
    text.len() >= 3 && (is_all('-') || is_all('*'))
}

fn heading(text: &str) -> Option<&str> {
    let words = text.strip_prefix('#')?.trim_start_matches('#');
    words.strip_prefix(' ')
}

/// The marker to print and the words, if the text is an item of a list.
fn item(text: &str) -> Option<(&str, &str)> {
    if let Some(words) = text.strip_prefix('•') {
        return Some(("•", words));
    }
    let (marker, words) = text.split_once([' ', '\t'])?;
    if matches!(marker, "-" | "*") {
        return Some(("•", words));
    }
    let number = marker.strip_suffix(['.', ')'])?;
    let is_number = matches!(number.len(), 1 | 2) && number.bytes().all(|c| c.is_ascii_digit());
    is_number.then_some((marker, words))
}

fn indent_of(line: &str) -> usize {
    let blanks = line.chars().take_while(|c| c.is_whitespace());
    blanks.map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

/// Without the backslash that keeps a line from being an item, a heading or a row.
fn unescaped(text: &str) -> &str {
    let is_mark = |c: char| c.is_ascii_digit() || "-•#|".contains(c);
    let rest = text.strip_prefix('\\');
    rest.filter(|rest| rest.starts_with(is_mark))
        .unwrap_or(text)
}
