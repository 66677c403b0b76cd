//! Whatever a reader gives, its Markdown reads back as the same tree with the same words.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{markdown, tidy};
use crate::base::diag::{Report, SourceFile, Span};
use crate::base::geom::{Extent, mm};
use crate::markup::rulebook::{self, Rendered};
use crate::markup::*;

/// Words, and all that Markdown, HTML or a template could take for a mark.
const PIECES: &str = "a¦Deal¦two cards¦é¦漢¦7¦1.¦2)¦ ¦ ¦ ¦ ¦  ¦\n¦\t¦\u{a0}¦*¦**¦_¦__¦`¦```¦~~~¦\\¦[¦]¦(¦)¦\
    ](x)¦]:¦[!NOTE]¦!¦#¦-¦--¦---¦+¦=¦>¦<¦<b>¦</b>¦</u>¦<!--¦-->¦<a@b.c>¦&¦&amp;¦&#35;¦;¦|¦{¦}¦{coin}¦\
    {{ x }}¦{width=2mm}¦{label=a}¦{icon}¦:¦.¦,¦\"¦“¦—¦€¦\u{ad}¦\u{1}";

struct TreeMaker(Pcg32);

impl TreeMaker {
    fn some<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let count = self.0.random_range(0..=most);
        (0..count).map(|_| make(self)).collect()
    }

    fn text(&mut self) -> String {
        let pieces = Vec::from_iter(PIECES.split('¦'));
        (self.some(4, |own| *pieces.choose(&mut own.0).unwrap())).concat()
    }

    fn inline(&mut self) -> Inline {
        let mut is_set = |share| self.0.random_bool(share);
        let style = InlineStyle {
            bold: is_set(0.3),
            italic: is_set(0.3),
            underlined: is_set(0.1),
            struck: is_set(0.05),
            script: [ScriptPosition::Level, ScriptPosition::Raised][usize::from(is_set(0.05))],
            link: is_set(0.1).then(|| "https://example.org/a_(b)?c&amp;d".into()),
            named: Vec::new(),
        };
        Inline::Text(self.text(), style)
    }

    fn figure(&mut self) -> Figure {
        let width = Extent {
            fixed: mm(40.0),
            share: 0.0,
        };
        Figure {
            target: "pictures/a.png".into(),
            description: self.text(),
            caption: self.text(),
            width: self.0.random_bool(0.5).then_some(width),
            span: Span::whole("test"),
        }
    }

    fn blocks(&mut self, depth: usize) -> Vec<Block> {
        self.some(3, |own| Block {
            kind: own.kind(depth),
            span: Span::whole("test"),
        })
    }

    fn kind(&mut self, depth: usize) -> BlockKind {
        match self.0.random_range(0..if depth < 3 { 13 } else { 8 }) {
            0 => BlockKind::Heading(2, self.some(3, Self::inline)),
            1 => BlockKind::Code(self.some(3, Self::inline)),
            2 => BlockKind::Figures(self.some(2, Self::figure)),
            3 => [BlockKind::Rule, BlockKind::PageBreak][depth % 2].clone(),
            4..8 => BlockKind::Paragraph(self.some(6, Self::inline)),
            8 => BlockKind::Quote(self.blocks(depth + 1)),
            9 => BlockKind::Callout(CalloutKind::Note, self.blocks(depth + 1)),
            10 => BlockKind::Table(Table {
                rows: self.some(3, |own| own.some(3, |own| own.blocks(depth + 2))),
                has_header: self.0.random(),
                alignments: Vec::new(),
            }),
            _ => BlockKind::List(List {
                first_number: self.0.random_bool(0.5).then_some(9),
                items: self.some(3, |own| ListItem {
                    own_label: own.0.random_bool(0.2).then(|| own.text()),
                    blocks: own.blocks(depth + 1),
                }),
            }),
        }
    }
}

/// All that matters of a tree, as text.
fn shape(blocks: &[Block]) -> String {
    let shapes = blocks.iter().map(|block| match &block.kind {
        BlockKind::Figures(row) => {
            let parts = row
                .iter()
                .map(|it| (&it.target, &it.description, &it.caption, it.width));
            format!("{:?}", Vec::from_iter(parts))
        }
        BlockKind::List(list) => {
            let items = list.items.iter().enumerate();
            let items =
                items.map(|(at, it)| format!("{:?} {}", list.number(at), shape(&it.blocks)));
            format!("List({})", String::from_iter(items))
        }
        BlockKind::Quote(inner) => format!("Quote({})", shape(inner)),
        BlockKind::Callout(_, inner) => {
            let label = plain_text(&flattened(&inner[..1]));
            format!("Callout({label}: {})", shape(&inner[1..]))
        }
        BlockKind::Table(table) => {
            let cells = table.rows.iter().flatten().map(|cell| shape(cell) + "|");
            let (headed, rows) = (table.has_header, table.rows.len());
            format!("Table({headed} {rows} {})", String::from_iter(cells))
        }
        other => format!("{other:?}"),
    });
    Vec::from_iter(shapes).join("\n")
}

fn letters(blocks: &[Block]) -> String {
    plain_text(&flattened(blocks)).replace(|c: char| !c.is_alphabetic(), "")
}

fn parsed(text: &str) -> Vec<Block> {
    let rendered = Rendered {
        text: text.to_owned(),
        segments: Vec::new(),
        source: SourceFile::new("rules.md", text),
    };
    let report = Report::default();
    let blocks = rulebook::parse(&rendered, &Markup::default(), false, &report);
    let messages = Vec::from_iter(report.take().into_iter().map(|it| it.message));
    assert_eq!(messages, [""; 0], "{text}");
    blocks.unwrap_or_else(|fault| panic!("{}\n{text}", fault.message))
}

#[test]
fn any_tree_reads_back_from_its_markdown() {
    for seed in 0..5_000 {
        let blocks = TreeMaker(Pcg32::seed_from_u64(seed)).blocks(0);
        let tidy = tidy::tidied(blocks.clone());
        let text = markdown::write(&tidy, &BTreeMap::new());
        let read = parsed(&text);
        assert_eq!(shape(&read), shape(&tidy), "seed {seed}:\n{text}");
        assert_eq!(letters(&read), letters(&blocks), "seed {seed}:\n{text}");
    }
}

#[test]
fn ordinary_markdown_is_written_as_a_person_would() {
    let text = "## Play\n\n**Note:** score 2 * 3 (or *more*) & see [page 4], a_b or ____ here.\n\n\
        3. Deal.\n4. Un<b>believ</b>able ***luck***.\n\n\
        * {label=b)} Draw.\n* {label=3.1} Pass.\n\n\
        |  |  |\n| --- | --: |\n| Ace | 11<br>or 1 |\n\n\
        ![A hand](pictures/a.png \"Five cards\"){width=40mm}\n";
    let tidy = tidy::tidied(parsed(text));
    assert_eq!(markdown::write(&tidy, &BTreeMap::new()), text);
}

#[test]
fn nesting_over_the_limit_keeps_its_words() {
    let span = Span::whole("test");
    let block = |kind| Block {
        kind,
        span: span.clone(),
    };
    let mut blocks = Vec::new();
    for _ in 0..40 {
        blocks.insert(0, block(BlockKind::Paragraph(vec![Inline::plain("ﬁt")])));
        blocks = vec![block(BlockKind::Quote(blocks))];
    }
    let text = markdown::write(&tidy::tidied(blocks), &BTreeMap::new());
    assert_eq!(letters(&parsed(&text)), "fit".repeat(40));
}
