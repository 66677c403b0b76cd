//! A table that is too wide or too tall to rule, set as a stack of entries.

use super::band::{Band, Keep, height_of};
use super::prose::paragraph_block;
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::diag::Span;
use crate::frame::StructureRole;
use crate::markup::{self, Block, BlockKind, Cell, Inline, Table, WRITE_IN_BLANK};

impl Typesetter<'_, '_> {
    /// Each row as a stack of "Heading: value" lines, with a rule between rows.
    pub fn stacked_table(&mut self, table: &Table, span: &Span, column: RulesColumn) -> Vec<Band> {
        let (headings, body) = table.split_header();
        let mut bands = Vec::new();
        // Headings that cannot serve as labels are printed once, so that they are not lost.
        if body.is_empty() || !headings.iter().all(has_words_only) {
            bands.extend(self.blocks(&headings.concat(), column.in_bold()));
        }
        for row in body {
            let column = self.nested(column, StructureRole::Entry);
            let mut entry = vec![self.hairline(column)];
            entry[0].keep = Keep::Always;
            if let Some(lines) = self.card_entry(row, headings, column) {
                entry.extend(lines);
                entry[1].space_before = self.style.size * 0.45;
            } else {
                let mut blocks = Vec::new();
                for (cell, heading) in table.headed(row) {
                    blocks.extend(labelled(cell, heading, span));
                }
                entry.extend(self.blocks(&blocks, column));
                // A row with nothing in it is only a line.
                if entry.len() == 1 {
                    entry[0].keep = Keep::Free;
                }
                self.keep_entry_together(&mut entry);
            }
            bands.extend(entry);
        }
        bands
    }

    /// Whether this is a heading that `glossary()` makes, such as "Card". Those need no label.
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

    /// Keeps an entry whole if a page can hold it, and more firmly keeps its opening, which is
    /// usually its name, with the line that follows.
    fn keep_entry_together(&self, entry: &mut [Band]) {
        let opening = entry[1..].iter().take_while(|band| band.keep != Keep::Free);
        let end = entry.len().min(3 + opening.count());
        Band::keep_together(&mut entry[..end], Keep::Firm);
        if height_of(entry) < self.page_height {
            Band::keep_together(entry, Keep::Loose);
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
        label.push(Inline::plain(WRITE_IN_BLANK));
    }
    match blocks.first_mut().map(|first| &mut first.kind) {
        Some(BlockKind::Paragraph(words)) => drop(words.splice(0..0, label)),
        _ => blocks.insert(0, paragraph_block(label, span)),
    }
    blocks
}
