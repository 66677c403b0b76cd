//! Shapes a card's tree of blocks, once for every size and face at which it is then set.

use crate::base::geom::pt;
use crate::layout::flow::{Widths, column_widths, list_label};
use crate::layout::text::{Paragraph, TextLine};
use crate::markup::{self, Alignment, Block, FlatBlock, Inline, plain_text};

/// One thing in a column of shaped text.
pub enum ShapedBlock {
    Passage(Box<Passage>),
    Table(ShapedTable),
    Rule,
}

/// A paragraph or a heading, up to any line break in it.
pub struct Passage {
    pub words: Paragraph,
    /// The bullet or number of the item that it starts.
    pub label: Option<Paragraph>,
    /// How many lists it is in.
    pub depth: usize,
    /// Whether it follows a line break, and so has no gap above it.
    pub is_tight: bool,
    /// Whether it heads or introduces what follows.
    pub introduces: bool,
    /// Whether its indent matters, so that it cannot be centred.
    pub is_code: bool,
}

impl From<Paragraph> for ShapedBlock {
    /// Text that is not rich, whose blank lines stay as they are.
    fn from(words: Paragraph) -> Self {
        Self::Passage(Box::new(Passage {
            words,
            label: None,
            depth: 0,
            is_tight: false,
            introduces: false,
            is_code: false,
        }))
    }
}

/// Rows of cells. A row may be short of some.
pub struct ShapedTable {
    pub rows: Vec<Vec<Paragraph>>,
    /// What each column needs in type of 1 pt.
    pub widths: Vec<Widths>,
    pub has_header: bool,
    pub alignments: Vec<Alignment>,
}

/// The blocks as a column. `is_rtl` says whether lists start from the right.
pub fn shape(
    blocks: &[Block],
    is_rtl: bool,
    paragraph: &mut dyn FnMut(&[Inline]) -> Paragraph,
) -> Vec<ShapedBlock> {
    let mut shaped = Vec::new();
    let mut parts = markup::parts(blocks).into_iter().peekable();
    while let Some((mut depth, mut part)) = parts.next() {
        let mut label = None;
        if let FlatBlock::Item(list, index) = part {
            label = Some(paragraph(&list_label(list, index, depth, is_rtl)));
            depth += 1;
            let has_words =
                |(own, next): &(usize, FlatBlock)| *own == depth && next.words().is_some();
            part = parts
                .next_if(has_words)
                .map_or(FlatBlock::Paragraph(&[]), |(_, next)| next);
        }
        let Some(words) = part.words() else {
            shaped.push(match part {
                FlatBlock::Table(table) => ShapedBlock::Table(shape_table(table, paragraph)),
                _ => ShapedBlock::Rule,
            });
            continue;
        };
        let mut is_tight = false;
        for mut line in lines(words) {
            if line.iter().all(Inline::is_blank) && label.is_none() {
                is_tight = false;
                continue;
            }
            if matches!(part, FlatBlock::Heading(_)) {
                line.iter_mut().for_each(Inline::embolden);
            }
            let is_bold = |inline: &Inline| matches!(inline, Inline::Text(_, own) if own.bold);
            shaped.push(ShapedBlock::Passage(Box::new(Passage {
                words: paragraph(&line),
                label: label.take(),
                depth,
                is_tight,
                introduces: plain_text(&line).ends_with([':', '：']) || line.iter().all(is_bold),
                is_code: matches!(part, FlatBlock::Code(_)),
            })));
            is_tight = true;
        }
    }
    shaped
}

/// The words between one line break and the next.
fn lines(words: &[Inline]) -> Vec<Vec<Inline>> {
    let mut lines = Vec::new();
    let mut line = Vec::new();
    for inline in words {
        let Inline::Text(text, style) = inline else {
            line.push(inline.clone());
            continue;
        };
        for (index, piece) in text.split('\n').enumerate() {
            if index > 0 {
                lines.push(std::mem::take(&mut line));
            }
            // An empty text gives its named styles to the icon after it.
            if !piece.is_empty() || text.is_empty() || !style.named.is_empty() {
                line.push(Inline::Text(piece.to_owned(), style.clone()));
            }
        }
    }
    lines.push(line);
    lines
}

fn shape_table(
    table: &markup::Table,
    paragraph: &mut dyn FnMut(&[Inline]) -> Paragraph,
) -> ShapedTable {
    let mut rows = Vec::with_capacity(table.rows.len());
    for row in &table.rows {
        let is_header = table.has_header && rows.is_empty();
        let mut cells = Vec::with_capacity(row.len());
        for cell in row {
            let mut words = markup::flattened(cell);
            if is_header {
                words.iter_mut().for_each(Inline::embolden);
            }
            cells.push(paragraph(&words));
        }
        rows.push(cells);
    }
    ShapedTable {
        widths: column_widths(&rows, |cell, _| Widths {
            least: pt(TextLine::widest(&cell.lines(0.0))),
            most: pt(TextLine::widest(&cell.lines(f32::INFINITY))),
        }),
        rows,
        has_header: table.has_header,
        alignments: table.alignments.clone(),
    }
}
