//! Marks in the rules for what cannot be printed, so that a reader knows that something is missing.

use std::collections::{BTreeMap, BTreeSet};

use super::RulesDocument;
use crate::base::diag::Span;
use crate::markup::{self, Block, BlockKind, Figure, IconName, Inline};

impl RulesDocument {
    /// Printed in place of a character that no font has.
    pub const UNKNOWN_CHARACTER: &str = "[?]";

    /// Puts each picture's description in its place, if its path is among `lost`. `label` is the
    /// word for a picture.
    pub fn mark_lost_pictures(&mut self, lost: &BTreeSet<String>, label: &str) {
        self.symbols.retain(|(path, _)| !lost.contains(path));
        markup::walk(&mut self.blocks, &mut |block| {
            for inline in block.kind.words_mut().into_iter().flatten() {
                if let Inline::Icon(name) = inline
                    && (IconName::new(name).path).is_some_and(|path| lost.contains(path))
                {
                    *inline = Inline::plain(format!("[{}]", inline.words()));
                }
            }
        });
        let mark = |blocks: &mut Vec<Block>| {
            let all = std::mem::take(blocks).into_iter();
            blocks.extend(all.flat_map(|block| without_lost(block, lost, label)));
        };
        mark(&mut self.blocks);
        markup::walk(&mut self.blocks, &mut |block| match &mut block.kind {
            BlockKind::List(list) => list.items.iter_mut().for_each(|it| mark(&mut it.blocks)),
            BlockKind::Quote(inner) | BlockKind::Callout(_, inner) => mark(inner),
            BlockKind::Table(table) => table.rows.iter_mut().flatten().for_each(mark),
            _ => {}
        });
    }

    /// How often each character is printed, and the first block that it is in.
    pub fn characters(&mut self) -> BTreeMap<char, (usize, Span)> {
        let mut found = BTreeMap::new();
        self.each_text(|text, span| {
            for character in text.chars() {
                let (count, _) = found.entry(character).or_insert_with(|| (0, span.clone()));
                *count += 1;
            }
        });
        found
    }

    /// Puts a mark in place of each of these characters.
    pub fn mark_characters(&mut self, lost: &[char]) {
        self.title = self.title.replace(lost, Self::UNKNOWN_CHARACTER);
        self.each_text(|text, _| *text = text.replace(lost, Self::UNKNOWN_CHARACTER));
    }

    fn each_text(&mut self, mut visit: impl FnMut(&mut String, &Span)) {
        markup::walk(&mut self.blocks, &mut |block| {
            if let BlockKind::Figures(figures) = &mut block.kind {
                for figure in figures {
                    visit(&mut figure.caption, &figure.span);
                    visit(&mut figure.description, &figure.span);
                }
            }
            if let BlockKind::List(list) = &mut block.kind {
                let labels = list.items.iter_mut().flat_map(|item| &mut item.own_label);
                labels.for_each(|label| visit(label, &block.span));
            }
            for inline in block.kind.words_mut().into_iter().flatten() {
                if let Inline::Text(text, _) = inline {
                    visit(text, &block.span);
                }
            }
        });
    }
}

/// The block, with any row of figures parted by a paragraph for each that is lost.
fn without_lost(block: Block, lost: &BTreeSet<String>, label: &str) -> Vec<Block> {
    let BlockKind::Figures(figures) = &block.kind else {
        return vec![block];
    };
    let is_lost = |figure: &Figure| lost.contains(&figure.target);
    let mut blocks = Vec::new();
    for row in figures.chunk_by(|a, b| !is_lost(a) && !is_lost(b)) {
        let Figure {
            description,
            caption,
            span,
            ..
        } = &row[0];
        let kind = if is_lost(&row[0]) {
            let colon = if description.is_empty() { "" } else { ": " };
            let words = format!("[{label}{colon}{description}] {caption}");
            BlockKind::Paragraph(vec![Inline::plain(words.trim_end())])
        } else {
            BlockKind::Figures(row.to_vec())
        };
        let span = span.clone();
        blocks.push(Block { kind, span });
    }
    blocks
}
