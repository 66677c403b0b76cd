//! The tree in simpler forms: a column of parts, one run of styled words, or plain text.

use super::{Block, BlockKind, Inline, List, ScriptPosition, Table};

/// One thing in a column of text, with no others inside it but a table's cells.
pub enum FlatBlock<'a> {
    /// The start of the item at this index of a list. The parts after it are one level deeper.
    Item(&'a List, usize),
    Paragraph(&'a [Inline]),
    Heading(&'a [Inline]),
    Code(&'a [Inline]),
    Table(&'a Table),
    Rule,
}

impl<'a> FlatBlock<'a> {
    /// The words of a paragraph, a heading or code.
    pub fn words(&self) -> Option<&'a [Inline]> {
        match self {
            Self::Paragraph(words) | Self::Heading(words) | Self::Code(words) => Some(words),
            _ => None,
        }
    }
}

/// The parts of the blocks in order, each with the number of lists that it is in.
pub fn parts(blocks: &[Block]) -> Vec<(usize, FlatBlock<'_>)> {
    let mut parts = Vec::new();
    add_parts(blocks, 0, &mut parts);
    parts
}

fn add_parts<'a>(blocks: &'a [Block], depth: usize, parts: &mut Vec<(usize, FlatBlock<'a>)>) {
    for block in blocks {
        match &block.kind {
            BlockKind::Paragraph(words) => parts.push((depth, FlatBlock::Paragraph(words))),
            BlockKind::Heading(_, words) => parts.push((depth, FlatBlock::Heading(words))),
            BlockKind::Code(words) => parts.push((depth, FlatBlock::Code(words))),
            BlockKind::Table(table) => parts.push((depth, FlatBlock::Table(table))),
            BlockKind::Rule => parts.push((depth, FlatBlock::Rule)),
            BlockKind::Quote(inner) | BlockKind::Callout(_, inner) => {
                add_parts(inner, depth, parts)
            }
            BlockKind::List(list) => {
                for (index, item) in list.items.iter().enumerate() {
                    parts.push((depth, FlatBlock::Item(list, index)));
                    add_parts(&item.blocks, depth + 1, parts);
                }
            }
            BlockKind::Figures(_) | BlockKind::PageBreak => {}
        }
    }
}

impl List {
    /// The number or the bullet of the item at `index`, if the list is inside `depth` others.
    pub fn label(&self, index: usize, depth: usize) -> String {
        let bullet = if depth == 0 { "•" } else { "–" };
        self.number(index).unwrap_or_else(|| bullet.to_owned())
    }
}

/// The blocks as one paragraph, with a line for each of theirs and for each row of a table.
pub fn flattened(blocks: &[Block]) -> Vec<Inline> {
    if let [only] = blocks
        && let BlockKind::Paragraph(words) = &only.kind
    {
        return words.clone();
    }
    let mut inlines = Vec::new();
    let mut between = "";
    let mut add = |mut words: Vec<Inline>, is_bold: bool, after| {
        if !between.is_empty() {
            inlines.push(Inline::plain(between));
        }
        if is_bold {
            words.iter_mut().for_each(Inline::embolden);
        }
        inlines.append(&mut words);
        between = after;
    };
    for (depth, part) in parts(blocks) {
        match part {
            FlatBlock::Item(list, index) => {
                let is_empty = list.items[index].blocks.is_empty();
                let label = vec![Inline::plain(list.label(index, depth))];
                add(label, false, if is_empty { "\n" } else { " " });
            }
            FlatBlock::Paragraph(words) | FlatBlock::Code(words) => {
                add(words.to_vec(), false, "\n")
            }
            FlatBlock::Heading(words) => add(words.to_vec(), true, "\n"),
            FlatBlock::Table(table) => {
                for (index, row) in table.rows.iter().enumerate() {
                    let cells = Vec::from_iter(row.iter().map(|cell| flattened(cell)));
                    let is_header = index == 0 && table.has_header;
                    add(cells.join(&Inline::plain("; ")), is_header, "\n");
                }
            }
            FlatBlock::Rule => {}
        }
    }
    inlines
}

/// The words alone, with each icon as its name.
pub fn plain_text(inlines: &[Inline]) -> String {
    inlines.iter().map(Inline::words).collect()
}

/// The words alone, with signs for what is raised, lowered or struck out.
pub fn spelled_out(inlines: &[Inline]) -> String {
    let is_struck = |inline: &Inline| matches!(inline, Inline::Text(_, style) if style.struck);
    let mut words = String::new();
    for run in unscripted(inlines).chunk_by(|a, b| is_struck(a) == is_struck(b)) {
        let sign = if is_struck(&run[0]) { "~~" } else { "" };
        words.extend([sign, &plain_text(run), sign]);
    }
    words
}

/// The words all on the baseline, as in `10^2`, `2^(n+1)` and `a_n`, but `1st`, `H2O` and `6 1/2`.
pub fn unscripted(inlines: &[Inline]) -> Vec<Inline> {
    let script_of = |inline: &Inline| match inline {
        Inline::Text(_, style) => style.script,
        Inline::Icon(_) => ScriptPosition::Level,
    };
    let mut level = Vec::with_capacity(inlines.len());
    let is_slash = |at: usize| match inlines.get(at).map(Inline::words) {
        Some("/") => inlines.get(at + 1).map(script_of) == Some(ScriptPosition::Lowered),
        words => words.is_some_and(|words| words.starts_with('⁄')),
    };
    let mut done = 0;
    let mut is_in_fraction = false;
    for run in inlines.chunk_by(|a, b| script_of(a) == script_of(b)) {
        let before = plain_text(&inlines[done.max(1) - 1..done]);
        done += run.len();
        match &run[0] {
            Inline::Text(_, style) if style.script != ScriptPosition::Level => {
                let after = plain_text(&inlines[done..inlines.len().min(done + 1)]);
                let text = plain_text(run);
                is_in_fraction = style.script == ScriptPosition::Raised
                    && text.chars().all(|c| c.is_ascii_digit())
                    && is_slash(done);
                let text = match is_in_fraction {
                    true if before.ends_with(char::is_numeric) => format!("\u{a0}{text}"),
                    true => text,
                    false => with_script_sign(&before, text, &after, style.script),
                };
                let mut style = style.clone();
                style.script = ScriptPosition::Level;
                level.push(Inline::Text(text, style));
            }
            // A font would make the digits round a fraction's own slash small again.
            Inline::Text(text, style) if is_in_fraction => {
                level.push(Inline::Text(text.replacen('⁄', "/", 1), style.clone()));
                level.extend_from_slice(&run[1..]);
            }
            _ => level.extend_from_slice(run),
        }
    }
    level
}

/// Raised or lowered text on the baseline, with a sign where it would otherwise be misread.
fn with_script_sign(before: &str, text: String, after: &str, script: ScriptPosition) -> String {
    let is_number = text.chars().all(|c| c.is_ascii_digit());
    let follows_number = before.ends_with(|c: char| c.is_ascii_digit());
    let is_ordinal = follows_number && text.len() > 1 && text.chars().all(char::is_alphabetic);
    let sign = match script {
        _ if !text.contains(|c: char| c.is_alphanumeric() || c == '+') => return text,
        ScriptPosition::Raised if !is_ordinal => '^',
        ScriptPosition::Lowered if !is_number || follows_number => '_',
        _ => return text,
    };
    if (is_number || text.chars().count() == 1) && !after.starts_with(char::is_alphanumeric) {
        return format!("{sign}{text}");
    }
    format!("{sign}({text})")
}
