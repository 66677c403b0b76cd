//! The rules as plain text. A paragraph is one line, so that any reader can wrap it.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;

use crate::deck::{Deck, FigureSubject, RulesDocument};
use crate::layout::rules::Illustrations;
use crate::markup::{
    Block, BlockKind, Cell, Figure, Inline, List, Table, WRITE_IN_BLANK, cell_text, spelled_out,
};

/// The whole file. `facts` go under the title, and may be empty.
pub fn encode(
    document: &RulesDocument,
    facts: &str,
    deck: &Deck,
    illustrations: &Illustrations,
) -> String {
    let writer = PlainTextWriter {
        deck,
        illustrations,
        row_words: None,
    };
    let (title, rest) = document.blocks.split_at(1);
    let head = joined([writer.block(&title[0]), facts.to_owned()], "\n");
    joined([head, writer.blocks(rest, "\n\n")], "\n\n") + "\n"
}

#[derive(Clone, Copy)]
struct PlainTextWriter<'a> {
    deck: &'a Deck,
    illustrations: &'a Illustrations,
    /// Inside a table, what the row and the headings say.
    row_words: Option<&'a str>,
}

impl PlainTextWriter<'_> {
    fn blocks(self, blocks: &[Block], between: &str) -> String {
        joined(blocks.iter().map(|block| self.block(block)), between)
    }

    fn block(self, block: &Block) -> String {
        match &block.kind {
            BlockKind::Heading(_, words) | BlockKind::Paragraph(words) => inlines(words),
            BlockKind::Code(words) => indented("    ", &inlines(words)),
            BlockKind::Quote(inner) => indented("  ", &self.blocks(inner, "\n\n")),
            BlockKind::Callout(_, inner) => indented("  ", &self.blocks(inner, "\n")),
            BlockKind::Figures(row) => joined(row.iter().map(|one| self.figure(one)), "\n"),
            BlockKind::List(list) => self.list(list),
            BlockKind::Table(table) => self.table(table),
            BlockKind::Rule => "---".to_owned(),
            BlockKind::PageBreak => String::new(),
        }
    }

    fn list(self, list: &List) -> String {
        let mut lines = Vec::with_capacity(list.items.len());
        for (index, item) in list.items.iter().enumerate() {
            let marker = list.number(index).unwrap_or("-".to_owned()) + " ";
            lines.push(indented(&marker, &self.blocks(&item.blocks, "\n")));
        }
        lines.join("\n")
    }

    /// An entry for each row, with a "Heading: value" line for each cell.
    fn table(self, table: &Table) -> String {
        let (headings, body) = table.split_header();
        let labels: Vec<String> = headings.iter().map(|cell| self.blocks(cell, " ")).collect();
        if body.is_empty() {
            return joined(labels, "\n");
        }
        joined(
            body.iter().map(|row| self.entry(table, row, &labels)),
            "\n\n",
        )
    }

    fn entry(self, table: &Table, row: &[Cell], labels: &[String]) -> String {
        let said = joined(
            row.iter()
                .map(|cell| cell_text(cell))
                .chain(labels.to_vec()),
            " ",
        );
        let writer = PlainTextWriter {
            row_words: Some(&said),
            ..self
        };
        let mut lines = Vec::new();
        for (index, (cell, _)) in table.headed(row).enumerate() {
            let label = labels.get(index).map_or("", String::as_str);
            let value = writer.blocks(cell, "\n").replace('\n', "\n  ");
            if cell.is_empty() && !label.is_empty() {
                lines.push(labelled(label, WRITE_IN_BLANK));
            } else if !value.is_empty() {
                lines.push(labelled(label, &value));
            }
        }
        lines.join("\n")
    }

    /// Its caption, and what it shows if the words round it do not say so already.
    fn figure(self, figure: &Figure) -> String {
        let shown = self.shown(figure);
        let said = format!("{} {}", figure.caption, self.row_words.unwrap_or_default());
        if words_of(&shown).is_subset(&words_of(&said)) {
            return figure.caption.clone();
        }
        labelled(&figure.caption, &format!("[{shown}]"))
    }

    /// A card stands for its name and its words, since its art is only decoration.
    fn shown(self, figure: &Figure) -> String {
        let side = match FigureSubject::of(figure, self.deck) {
            Ok(FigureSubject::Face(index)) => Some((index, "text")),
            Ok(FigureSubject::Back(index)) => Some((index, "back_text")),
            _ => None,
        };
        if let Some((index, field)) = side
            && figure.description.is_empty()
        {
            let card = &self.deck.cards[index];
            let name = match self.row_words {
                // A glossary's row stands for the card in every suit.
                Some(_) => card.name.clone(),
                None => card.label(),
            };
            let words = card.plain(field).replace('\n', " / ");
            if name == figure.caption {
                return words;
            }
            return joined([name, words], ": ");
        }
        match self.illustrations.get(figure) {
            Some(picture) => picture.description(figure, false).to_owned(),
            None => String::new(),
        }
    }
}

/// The words, with each icon as its name and each web address after its link.
fn inlines(inlines: &[Inline]) -> String {
    let mut line = String::new();
    for linked in inlines.chunk_by(|a, b| a.link() == b.link()) {
        let bracketed = linked.iter().map(|inline| match inline {
            Inline::Icon(_) => Inline::plain(format!("[{}]", inline.words())),
            text => text.clone(),
        });
        let words = spelled_out(&Vec::from_iter(bracketed));
        line += &words;
        if let Some(link) = linked[0].link() {
            let address = link.strip_prefix("mailto:").unwrap_or(link);
            let is_said = percent_decode_str(address).eq(percent_decode_str(&words));
            if !link.starts_with('#') && !is_said {
                line += &format!(" ({address})");
            }
        }
    }
    line
}

/// `text` after `marker`, with its later lines under its first.
fn indented(marker: &str, text: &str) -> String {
    let hanging = " ".repeat(marker.len());
    let mut lines = Vec::new();
    for (index, line) in text.split('\n').enumerate() {
        let start = if index == 0 { marker } else { &hanging };
        lines.push(format!("{start}{line}").trim_end().to_owned());
    }
    lines.join("\n")
}

fn labelled(label: &str, value: &str) -> String {
    joined(
        [label.trim_end_matches(':'), value].map(str::to_owned),
        ": ",
    )
}

/// The pieces that are not empty.
fn joined(pieces: impl IntoIterator<Item = String>, between: &str) -> String {
    let filled: Vec<String> = pieces
        .into_iter()
        .filter(|piece| !piece.is_empty())
        .collect();
    filled.join(between)
}

fn words_of(text: &str) -> BTreeSet<String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}
