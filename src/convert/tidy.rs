//! Brings any tree into the form that Markdown can hold, with no word lost or moved.

use unicode_normalization::UnicodeNormalization;

use crate::base::limits;
use crate::markup::{
    Block, BlockKind, Cell, Inline, InlineStyle, List, Table, figures, flattened, plain_text, uri,
};

/// The blocks with clean text, nothing empty, headings only at the top level, a paragraph or
/// pictures in each cell, and no nesting over the limit.
pub fn tidied(blocks: Vec<Block>) -> Vec<Block> {
    within(blocks, 0)
}

/// The same for blocks that are inside `depth` others.
fn within(blocks: Vec<Block>, depth: usize) -> Vec<Block> {
    let mut tidy = Vec::new();
    for Block { kind, span } in blocks {
        let kind = match kind {
            BlockKind::List(_)
            | BlockKind::Quote(_)
            | BlockKind::Callout(..)
            | BlockKind::Table(_)
                if depth == limits::NESTING =>
            {
                tidy.extend(flat(vec![Block { kind, span }]));
                continue;
            }
            // Some authors use a heading only for its large type.
            BlockKind::Heading(_, words) if is_too_long_for_heading(&words) => {
                BlockKind::Paragraph(tidy_words(words))
            }
            BlockKind::Heading(level, words) if depth == 0 => {
                BlockKind::Heading(level, heading_words(words))
            }
            BlockKind::Heading(_, mut words) => {
                words.iter_mut().for_each(Inline::embolden);
                BlockKind::Paragraph(tidy_words(words))
            }
            BlockKind::Paragraph(words) => BlockKind::Paragraph(tidy_words(words)),
            BlockKind::Code(words) => code(words),
            BlockKind::Figures(mut row) => {
                for figure in &mut row {
                    figure.description = one_line(&figure.description);
                    figure.caption = one_line(&figure.caption);
                }
                BlockKind::Figures(row)
            }
            BlockKind::List(list) => BlockKind::List(tidy_list(list, depth)),
            BlockKind::Quote(inner) => BlockKind::Quote(within(inner, depth + 1)),
            BlockKind::Callout(tone, mut inner) => {
                let label = match inner.first().map(|block| &block.kind) {
                    Some(BlockKind::Paragraph(_)) => flattened(&[inner.remove(0)]),
                    _ => Vec::new(),
                };
                let (kind, span) = (BlockKind::Paragraph(heading_words(label)), span.clone());
                inner = within(inner, depth + 1);
                inner.insert(0, Block { kind, span });
                BlockKind::Callout(tone, inner)
            }
            BlockKind::Table(table) => BlockKind::Table(tidy_table(table)),
            BlockKind::Rule | BlockKind::PageBreak => kind,
        };
        if !is_empty(&kind) {
            tidy.push(Block { kind, span });
        }
    }
    tidy
}

fn is_too_long_for_heading(words: &[Inline]) -> bool {
    const MOST_WORDS: usize = 20;
    plain_text(words).split_whitespace().count() > MOST_WORDS
}

fn is_empty(kind: &BlockKind) -> bool {
    match kind {
        BlockKind::Heading(_, words) | BlockKind::Paragraph(words) | BlockKind::Code(words) => {
            words.iter().all(Inline::is_blank)
        }
        BlockKind::Figures(row) => row.is_empty(),
        BlockKind::List(list) => list.items.is_empty(),
        BlockKind::Quote(inner) => inner.is_empty(),
        BlockKind::Table(table) => table.rows.iter().flatten().all(Vec::is_empty),
        BlockKind::Callout(..) | BlockKind::Rule | BlockKind::PageBreak => false,
    }
}

/// Text that keeps its spaces. Markdown's code can hold no icon.
fn code(words: Vec<Inline>) -> BlockKind {
    if words.iter().any(|it| matches!(it, Inline::Icon(_))) {
        return BlockKind::Paragraph(tidy_words(words));
    }
    let text = cleaned(&plain_text(&words).replace('\t', "    "));
    let lines = Vec::from_iter(text.lines().map(str::trim_end));
    BlockKind::Code(vec![Inline::plain(lines.join("\n").trim_matches('\n'))])
}

/// Either every item has a label of its own, or none has.
fn tidy_list(mut list: List, depth: usize) -> List {
    /// Markdown's numbers have at most nine digits.
    const LARGEST_NUMBER: u64 = 999_999_999;
    for item in &mut list.items {
        item.blocks = within(std::mem::take(&mut item.blocks), depth + 1);
    }
    let labels = Vec::from_iter((0..list.items.len()).map(|index| list.number(index)));
    let number = |label: &Option<String>| -> Option<u64> {
        let number = label.as_ref()?.strip_suffix(['.', ')'])?.parse().ok();
        number.filter(|&number| number <= LARGEST_NUMBER)
    };
    let first = labels.first().and_then(number);
    let counts_up = first.is_some_and(|first| {
        let mut numbers = labels.iter().zip(first..);
        numbers.all(|(label, expected)| number(label) == Some(expected))
    });
    // The parser may end other lists at a number with nothing after it.
    let has_blank = list.items.iter().any(|item| item.blocks.is_empty());
    let is_labelled = (!counts_up || has_blank) && labels.iter().any(Option::is_some);
    list.first_number = if is_labelled { Some(1) } else { first };
    for (item, label) in list.items.iter_mut().zip(labels) {
        item.own_label = is_labelled.then(|| safe_label(&label.unwrap_or_default()));
    }
    if list.first_number.is_none() {
        list.items.retain(|item| !item.blocks.is_empty());
    }
    list
}

/// A label is written with no escapes, so its brackets become round and Markdown's marks go.
fn safe_label(label: &str) -> String {
    let label = label
        .replace(['[', '{', '<'], "(")
        .replace([']', '}', '>'], ")");
    let label = one_line(&label.replace(['*', '_', '`', '\\', '&', '|', '!'], " "));
    if label.is_empty() {
        "•".into()
    } else {
        label
    }
}

fn tidy_table(mut table: Table) -> Table {
    let columns = table.column_count();
    for row in &mut table.rows {
        *row = row.drain(..).map(flat).collect();
        row.resize(columns, Vec::new());
    }
    let is_blank = |row: &Vec<Cell>| row.iter().all(Vec::is_empty);
    if table.has_header && table.rows.first().is_some_and(is_blank) {
        table.rows.remove(0);
        table.has_header = false;
    }
    table
}

/// The blocks as paragraphs and rows of pictures by turns, which one line of Markdown can hold.
fn flat(blocks: Vec<Block>) -> Vec<Block> {
    let mut parts: Vec<Block> = Vec::new();
    for block in blocks {
        let alone = std::slice::from_ref(&block);
        let words = BlockKind::Paragraph(flattened(alone));
        let pictures = BlockKind::Figures(figures(alone).into_iter().cloned().collect());
        let span = &block.span;
        let both = [words, pictures].map(|kind| Block {
            kind,
            span: span.clone(),
        });
        for part in tidied(both.into()) {
            match (parts.last_mut().map(|last| &mut last.kind), part.kind) {
                (Some(BlockKind::Paragraph(last)), BlockKind::Paragraph(words)) => {
                    last.push(Inline::plain("\n"));
                    last.extend(words);
                }
                (Some(BlockKind::Figures(last)), BlockKind::Figures(row)) => last.extend(row),
                (_, kind) => parts.push(Block { kind, ..part }),
            }
        }
    }
    tidied(parts)
}

/// A heading is one line, and is bold by itself.
fn heading_words(mut words: Vec<Inline>) -> Vec<Inline> {
    for inline in &mut words {
        if let Inline::Text(text, style) = inline {
            *text = cleaned(text).replace('\n', " ");
            (style.bold, style.underlined) = (false, false);
        }
    }
    tidy_words(words)
}

/// Clean words with single spaces between them. A space has only the style that the words on both
/// sides of it share, since Markdown's marks must touch their words.
fn tidy_words(words: Vec<Inline>) -> Vec<Inline> {
    let mut tidy: Vec<Inline> = Vec::new();
    let mut gap = String::new();
    for inline in words {
        let Inline::Text(text, mut style) = inline else {
            close_gap(&mut tidy, &mut gap, &InlineStyle::default());
            tidy.push(inline);
            continue;
        };
        style.named.clear();
        style.link = style.link.and_then(|link| uri(&link)).map(Into::into);
        for c in cleaned(&text).chars() {
            if c.is_whitespace() {
                gap.push(c);
            } else {
                close_gap(&mut tidy, &mut gap, &style);
                append(&mut tidy, c, &style);
            }
        }
    }
    tidy
}

/// Adds one character for the spaces in `gap`, before words in the style `next`.
fn close_gap(words: &mut Vec<Inline>, gap: &mut String, next: &InlineStyle) {
    let space = match gap.chars().next() {
        None => return,
        _ if gap.contains('\n') => '\n',
        Some(only) if gap.len() == only.len_utf8() => only,
        _ => ' ',
    };
    gap.clear();
    let shared = match words.last() {
        None => return,
        Some(Inline::Text(_, last)) if last == next => next.clone(),
        Some(Inline::Text(_, last)) if last.link == next.link => InlineStyle {
            bold: last.bold && next.bold,
            italic: last.italic && next.italic && last.bold == next.bold,
            link: next.link.clone(),
            ..InlineStyle::default()
        },
        Some(_) => InlineStyle::default(),
    };
    append(words, space, &shared);
}

fn append(words: &mut Vec<Inline>, c: char, style: &InlineStyle) {
    match words.last_mut() {
        Some(Inline::Text(text, last)) if last == style => text.push(c),
        _ => words.push(Inline::Text(c.into(), style.clone())),
    }
}

/// Clean text with single spaces, and no line breaks.
pub fn one_line(text: &str) -> String {
    Vec::from_iter(cleaned(text).split_whitespace()).join(" ")
}

/// The text without the characters that only steered its old layout.
fn cleaned(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
                clean.push('\n')
            }
            '\t' | '\u{2000}'..='\u{200a}' => clean.push(' '),
            '\u{fb00}'..='\u{fb06}' => clean.extend(c.nfkc()),
            '\u{ad}' | '\u{feff}' | '\u{fffc}' | '\u{fffe}' | '\u{ffff}' => {}
            c if c.is_control() => {}
            c => clean.push(c),
        }
    }
    clean
}
