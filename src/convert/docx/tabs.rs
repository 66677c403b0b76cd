//! Lines that tabs part into cells: the rows of a table, or the captions of a row of pictures.

use super::structure::WordBlock;
use crate::base::diag::warning;
use crate::convert::lists::IndentedBlock;
use crate::convert::omissions::opening;
use crate::convert::passage::split_at;
use crate::convert::{Draft, tables};
use crate::markup::{BlockKind, Figure, Inline, plain_text};

/// A line's cells, each with the number of tabs before it.
type TabbedLine = Vec<(usize, Vec<Inline>)>;

/// The blocks, with a table for each run of such lines.
pub fn read(blocks: Vec<WordBlock>, draft: &Draft) -> Vec<IndentedBlock> {
    let mut blocks = blocks.into_iter().map(|block| block.placed).peekable();
    let mut found: Vec<IndentedBlock> = Vec::new();
    while let Some(mut block) = blocks.next() {
        let mut lines = tabbed_lines(&block).unwrap_or_default();
        while !lines.is_empty()
            && let Some(more) = blocks.peek().and_then(tabbed_lines)
        {
            lines.extend(more);
            blocks.next();
        }
        match &lines[..] {
            [] => {}
            [line] => {
                let beside = [found.last_mut(), blocks.peek_mut()].into_iter();
                let mut rows = Vec::from_iter(beside.flatten().filter_map(bare_figures));
                let is_by_pictures = !rows.is_empty();
                rows.retain(|row| row.len() == line.len());
                let is_text = (line.iter().flat_map(|(_, words)| words))
                    .all(|inline| matches!(inline, Inline::Text(..)));
                if let ([row], true) = (&mut rows[..], is_text) {
                    for (figure, (_, words)) in row.iter_mut().zip(line) {
                        figure.caption = plain_text(words);
                    }
                    continue;
                }
                if is_by_pictures {
                    doubt(line, "may be captions of the pictures beside them", draft);
                }
                if is_by_pictures || line.len() > 2 {
                    let cells = Vec::from_iter(line.iter().map(|(_, words)| words.clone()));
                    block.block.kind = BlockKind::Paragraph(cells.join(&Inline::plain("\n")));
                }
            }
            _ => block.block.kind = table(&lines, draft),
        }
        found.push(block);
    }
    found
}

/// Makes a tab of each long run of spaces between words, which lines them up as a tab does.
pub fn from_spaces(words: &mut [Inline]) {
    const GAP: &str = "      ";
    for (index, inline) in words.iter_mut().enumerate() {
        let Inline::Text(text, _) = inline else {
            continue;
        };
        let mut rest = if index == 0 {
            text.trim_start()
        } else {
            text.as_str()
        };
        let mut tabbed = text[..text.len() - rest.len()].to_owned();
        while let Some((cell, after)) = rest.split_once(GAP) {
            tabbed.extend([cell, "\t"]);
            rest = after.trim_start_matches(' ');
        }
        *text = tabbed + rest;
    }
}

/// A row of pictures that have no captions.
fn bare_figures(block: &mut IndentedBlock) -> Option<&mut Vec<Figure>> {
    match &mut block.block.kind {
        BlockKind::Figures(row) if row.iter().all(|it| it.caption.is_empty()) => Some(row),
        _ => None,
    }
}

/// A paragraph's lines, if they all have two or more cells.
fn tabbed_lines(block: &IndentedBlock) -> Option<Vec<TabbedLine>> {
    let (BlockKind::Paragraph(words), None) = (&block.block.kind, &block.marker) else {
        return None;
    };
    let cells = |line| {
        let (mut cells, mut last) = (TabbedLine::new(), 0);
        for (at, words) in split_at(line, '\t').into_iter().enumerate() {
            if !words.iter().all(Inline::is_blank) {
                cells.push((at - last, words));
                last = at;
            }
        }
        Some(cells).filter(|cells| (2..=tables::MOST_COLUMNS).contains(&cells.len()))
    };
    split_at(words.clone(), '\n')
        .into_iter()
        .map(cells)
        .collect()
}

/// Where a tab leads depends on the type, so a short row's blanks can only be guessed: they go
/// where it has more tabs than any full row, or else at its end.
fn table(lines: &[TabbedLine], draft: &Draft) -> BlockKind {
    let width = lines.iter().map(Vec::len).max().unwrap_or(0);
    let full = lines.iter().filter(|line| line.len() == width);
    let most_tabs = |at: usize| full.clone().map(|line| line[at].0).max().unwrap_or(0);
    let usual = Vec::from_iter((0..width).map(most_tabs));
    let cell = |words: &Vec<Inline>| vec![draft.block(BlockKind::Paragraph(words.clone()))];
    let row = |line: &TabbedLine| {
        let mut cells = Vec::from_iter(line.iter().map(|(_, words)| cell(words)));
        if line.len() < width {
            doubt(
                line,
                "do not fill their row, and may be in the wrong columns",
                draft,
            );
            let spare = |at: &usize| line[*at].0.saturating_sub(usual[*at]);
            let gaps = (0..line.len()).filter(|at| spare(at) > 0);
            let at = gaps.max_by_key(spare).unwrap_or(line.len());
            cells.splice(at..at, vec![Vec::new(); width - line.len()]);
        }
        cells
    };
    BlockKind::Table(tables::table(lines.iter().map(row).collect(), false))
}

fn doubt(line: &TabbedLine, what: &str, draft: &Draft) {
    let cells = Vec::from_iter(line.iter().map(|(_, words)| plain_text(words)));
    let place = opening(&cells.join(" "));
    let fault = warning!(Proofread, "the tabbed words `{place}` {what}");
    draft.tell(fault.hint("compare them with the original"));
}
