//! A table that is too wide or too tall to rule, set as a stack of entries.

use super::flow::{Column, Flow};
use super::strip::{Strip, height_of};
use crate::base::diag::Span;
use crate::frame::{NodeId, Role};
use crate::markup::{self, Block, BlockKind, Cell, Inline, PLACE_TO_WRITE, Table};

impl Flow<'_, '_> {
    /// Each row as a stack of "Heading: value" lines, with a rule between rows.
    pub fn entries(
        &mut self,
        table: &Table,
        span: &Span,
        column: Column,
        parent: NodeId,
    ) -> Vec<Strip> {
        let (headings, body) = table.split_header();
        let mut strips = Vec::new();
        // Headings that cannot serve as labels are printed once, so that they are not lost.
        if body.is_empty() || !headings.iter().all(has_words_only) {
            let bold = Column {
                bold: true,
                ..column
            };
            strips.extend(self.blocks(&headings.concat(), bold, parent));
        }
        for row in body {
            let node = self.structure.add(parent, Role::Entry);
            let mut entry = vec![self.hairline(column)];
            entry[0].keep_with_next = true;
            if let Some(lines) = self.card_entry(row, headings, column, node) {
                entry.extend(lines);
                entry[1].space_before = self.style.size * 0.45;
            } else {
                let mut blocks = Vec::new();
                for (cell, heading) in table.headed(row) {
                    blocks.extend(labelled(cell, heading, span));
                }
                entry.extend(self.blocks(&blocks, column, node));
                self.keep_together(&mut entry);
            }
            strips.extend(entry);
        }
        strips
    }

    /// Whether it is one of the glossary's headings, which only say what is plain to see.
    pub fn is_glossary_heading(&self, heading: &Cell) -> bool {
        let words = &self.context.deck.words;
        [&words.card, &words.picture, &words.effect].contains(&&markup::cell_text(heading))
    }

    /// A cell of a card's entry, with its heading as a label unless that is the glossary's.
    pub fn entry_cell(&self, cell: &Cell, heading: &Cell, span: &Span) -> Vec<Block> {
        if self.is_glossary_heading(heading) {
            return cell.clone();
        }
        labelled(cell, heading, span)
    }

    /// An entry stays whole if a page can hold it. Otherwise the first break that it allows after
    /// its rule, which is usually after its name, is given up.
    fn keep_together(&self, entry: &mut [Strip]) {
        let kept = if height_of(entry) < self.page_height {
            entry.len() - 1
        } else {
            let opening = entry[1..].iter().take_while(|strip| strip.keep_with_next);
            2 + opening.count()
        };
        for strip in entry.iter_mut().take(kept) {
            strip.keep_with_next = true;
        }
    }
}

fn has_words_only(cell: &Cell) -> bool {
    cell.iter()
        .all(|block| matches!(block.kind, BlockKind::Paragraph(_)))
}

/// The blocks of `cell`, led by its column's heading in bold.
fn labelled(cell: &[Block], heading: &[Block], span: &Span) -> Vec<Block> {
    let mut blocks = cell.to_vec();
    let mut label = markup::flattened(heading);
    if label.is_empty() {
        return blocks;
    }
    let has_colon = markup::plain_text(&label).ends_with(':');
    label.push(Inline::plain(if has_colon { " " } else { ": " }));
    label.iter_mut().for_each(Inline::embolden);
    if blocks.is_empty() {
        label.push(Inline::plain(PLACE_TO_WRITE));
    }
    match blocks.first_mut().map(|first| &mut first.kind) {
        Some(BlockKind::Paragraph(words)) => drop(words.splice(0..0, label)),
        _ => {
            let kind = BlockKind::Paragraph(label);
            let span = span.clone();
            blocks.insert(0, Block { kind, span });
        }
    }
    blocks
}
