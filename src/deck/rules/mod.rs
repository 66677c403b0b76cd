//! Rules and the quick reference: Markdown whose numbers, lists and pictures come from the deck.

mod context;
mod links;
pub mod theme;

use std::sync::Arc;

use super::include::folder_of;
use super::{Card, Deck, Filter, Words};
use crate::base::diag::{Report, Result, SourceFile, Span, did_you_mean, error, warning};
use crate::markup::{self, Block, BlockKind, CalloutKind, Figure, Inline, Table, rulebook};
use crate::source::{Place, Scope, Template};

/// Parsed rules. The first block is a level 1 heading and no heading skips a level.
pub struct RulesDocument {
    pub title: String,
    pub blocks: Vec<Block>,
    /// Whether it reads from right to left, going by its letters and its language.
    pub rtl: bool,
    /// Whether it is a sheet to look things up in, which needs no contents, columns or facts.
    pub is_reference: bool,
}

/// What a figure shows.
pub enum FigureSubject {
    Face(usize),
    Back(usize),
    Picture(String),
}

impl FigureSubject {
    /// Reads `card:NAME`, `back:NAME` or a path. `#3` in place of a name is the card at that index.
    pub fn of(figure: &Figure, deck: &Deck) -> Result<Self> {
        let find = |name: &str| match name.strip_prefix('#').and_then(|index| index.parse().ok()) {
            Some(index) if index < deck.cards.len() => Ok(index),
            _ => find_named(&deck.cards, name, &Filter::default()),
        };
        let subject = match figure.target.split_once(':') {
            Some(("card", name)) => find(name).map(Self::Face),
            Some(("back", name)) => find(name).map(Self::Back),
            Some(("http" | "https", _)) => {
                let fault = error!(UnsupportedFormat, "pictures are never fetched from the web");
                Err(fault.hint("save it beside the deck and give its path"))
            }
            _ => Ok(Self::Picture(figure.target.clone())),
        };
        subject.map_err(|fault| fault.at(&figure.span))
    }
}

/// The name by which `[a link](#name)` finds a heading.
pub fn anchor(heading: &[Inline]) -> String {
    let text = markup::plain_text(heading);
    let mut anchor = text.trim().to_lowercase().replace(' ', "-");
    anchor.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
    anchor
}

/// The index of the first card that has this name and matches `filter`.
fn find_named(cards: &[Arc<Card>], name: &str, filter: &Filter) -> Result<usize> {
    let by_name = Filter::by_name(name);
    let is_match = |card: &Arc<Card>| by_name.matches(card) && filter.matches(card);
    let found = cards.iter().position(is_match);
    found.ok_or_else(|| {
        error!(UnknownName, "no card is named `{name}`")
            .hint(did_you_mean(name, cards.iter().map(|card| &card.name)))
    })
}

impl RulesDocument {
    /// `path` is the file's path as the deck file gives it.
    pub(super) fn parse(
        source: &SourceFile,
        path: &str,
        deck: &Deck,
        report: &Report,
    ) -> Result<Self> {
        let source = SourceFile::new(
            &source.name,
            deck.wording.swapped_outside_tags(&source.text),
        );
        let mut names = context::names(deck);
        names.push((Scope::TRANSLATOR.into(), deck.wording.translator()));
        let rendered = Template::render_document(&source, names, &deck.markup)?;
        let mut blocks = rulebook::parse(&rendered, &deck.markup, deck.is_english(), report)?;
        let first = blocks.first().map(|block| &block.kind);
        let kind = BlockKind::Heading(1, vec![Inline::plain(&deck.name)]);
        if !matches!(first, Some(BlockKind::Heading(1, _))) {
            let span = Span::bytes(&source, 0..0);
            blocks.insert(0, Block { kind, span });
        } else if deck.is_titled {
            blocks[0].kind = kind;
        }

        let folder = folder_of(path);
        let mut headings = HeadingLog::default();
        markup::walk(&mut blocks, &mut |block| match &mut block.kind {
            BlockKind::Heading(level, words) => headings.add(level, words, &block.span, report),
            BlockKind::Figures(figures) => locate(figures, folder, &deck.art_home),
            BlockKind::Callout(tone, inner) => label_callout(*tone, inner, &deck.words),
            BlockKind::Table(table) => mark_glossary_headings(table, &deck.words),
            _ => {}
        });
        markup::walk(&mut blocks, &mut |block| {
            links::check(block, &headings.anchors, report)
        });
        deck.words.mark_printed("page");
        if headings.anchors.len() > 1 {
            deck.words.mark_printed("contents");
        }
        Ok(Self {
            title: headings.title.unwrap_or_default(),
            blocks,
            rtl: markup::reads_rtl(&rendered.text, &deck.language) == Some(true),
            is_reference: false,
        })
    }
}

/// The headings that have been met so far.
#[derive(Default)]
struct HeadingLog {
    /// The level of the last heading.
    level: u8,
    title: Option<String>,
    anchors: Vec<String>,
}

impl HeadingLog {
    /// Notes a heading, and raises it if it skips a level.
    fn add(&mut self, level: &mut u8, words: &[Inline], span: &Span, report: &Report) {
        let deepest = self.level + 1;
        if *level > deepest {
            let marks = "#".repeat(deepest.into());
            let hint = format!("screen readers navigate by level: start this one with {marks}");
            let skips = warning!(
                Heading,
                "this heading skips from level {} to {level}",
                self.level
            );
            report.push(skips.at(span).hint(hint));
            *level = deepest;
        }
        if words.is_empty() {
            let fault = error!(Heading, "this heading is empty");
            report.push(fault.at(span).hint("give it words, or remove it"));
        }
        self.level = *level;
        self.title.get_or_insert_with(|| markup::plain_text(words));
        self.anchors.push(anchor(words));
    }
}

/// Gives a call-out with no label of its own the word for its tone.
fn label_callout(tone: CalloutKind, blocks: &mut [Block], labels: &Words) {
    if let Some(Block { kind, .. }) = blocks.first_mut()
        && let BlockKind::Paragraph(words) = kind
        && words.is_empty()
    {
        words.push(Inline::bold(labels.get(&tone.word().to_lowercase())));
    }
}

/// Marks as printed each of the glossary's headings that a table has.
fn mark_glossary_headings(table: &Table, words: &Words) {
    let (header, _) = table.split_header();
    let headings = Vec::from_iter(header.iter().map(|cell| markup::cell_text(cell)));
    if !headings.starts_with(&[words.card.clone(), words.picture.clone()]) {
        return;
    }
    for key in ["card", "picture", "copies"] {
        words.mark_printed(key);
    }
    if headings.contains(&words.effect) {
        words.mark_printed("effect");
    }
}

/// Markdown editors start a picture's path from the Markdown file, so that is tried first.
fn locate(figures: &mut [Figure], folder: &str, art_home: &Place) {
    for figure in figures {
        figure.target = figure.target.replace("%20", " ");
        let beside = format!("{folder}{}", figure.target);
        if !folder.is_empty() && art_home.join(&beside).is_file() {
            figure.target = beside;
        }
    }
}
