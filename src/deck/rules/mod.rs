//! Rules and the quick reference: Markdown whose numbers, lists and pictures come from the deck.

mod context;
pub mod file;
mod gaps;
mod links;
pub mod theme;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Card, Deck, Filter, Words};
use crate::base::diag::{Report, Result, SourceFile, Span, did_you_mean, error, warning};
use crate::base::limits;
use crate::markup::rulebook::{self, Rendered};
use crate::markup::{self, Block, BlockKind, CalloutKind, Figure, IconName, Inline, Markup, Table};
use crate::source::{Scope, Template};
use file::RulesFile;

/// Parsed rules. The first block is a level 1 heading and no heading skips a level.
#[derive(Default)]
pub struct RulesDocument {
    pub title: String,
    pub blocks: Vec<Block>,
    /// Whether it reads from right to left, going by its letters and its language.
    pub rtl: bool,
    /// Whether it is a sheet to look things up in, which needs no contents, columns or facts.
    pub is_reference: bool,
    /// Whether it was written for its deck. If not, it prints without any picture that it lacks.
    pub is_template: bool,
    /// The path and the place of each picture that stands in a line.
    pub symbols: Vec<(String, Span)>,
    /// The places of those that had no description.
    pub unnamed_symbols: Vec<Span>,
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
    /// The target and the place of each figure, and of each picture in a line.
    pub fn pictures(&self) -> Vec<(&str, &Span)> {
        let figures = markup::figures(&self.blocks).into_iter();
        let figures = figures.map(|figure| (figure.target.as_str(), &figure.span));
        let symbols = self
            .symbols
            .iter()
            .map(|(path, span)| (path.as_str(), span));
        figures.chain(symbols).collect()
    }

    /// Whether a rulebook's Markdown gives its own title.
    pub(super) fn has_title(source: &Arc<SourceFile>) -> bool {
        let first = || {
            check_length(source).ok()?;
            let (text, markup) = (Rendered::verbatim(source), Markup::of_rulebook());
            let mut blocks = rulebook::parse(&text, &markup, false, &Report::default()).ok()?;
            put_title_first(&mut blocks, source).ok()?;
            Some(blocks.swap_remove(0).kind)
        };
        matches!(first(), Some(BlockKind::Heading(1, _)))
    }

    pub(super) fn parse(file: &RulesFile, deck: &Deck, report: &Report) -> Result<Self> {
        let text = deck.wording.swapped_outside_tags(&file.source.text);
        let source = SourceFile::new(&file.source.name, text);
        let (rendered, markup) = if file.is_template() {
            let mut names = context::names(deck);
            names.push((Scope::TRANSLATOR.into(), deck.wording.translator()));
            let rendered = Template::render_document(&source, names, &deck.markup)?;
            (rendered, deck.markup.clone())
        } else {
            check_length(&source)?;
            (Rendered::verbatim(&source), Markup::of_rulebook())
        };
        let mut blocks = rulebook::parse(&rendered, &markup, deck.is_english(), report)?;
        if !file.is_template() {
            put_title_first(&mut blocks, &source)?;
        }
        let first = blocks.first().map(|block| &block.kind);
        let kind = BlockKind::Heading(1, vec![Inline::plain(&deck.name)]);
        if !matches!(first, Some(BlockKind::Heading(1, _))) {
            let span = Span::bytes(&source, 0..0);
            blocks.insert(0, Block { kind, span });
        } else if deck.is_titled {
            blocks[0].kind = kind;
        }

        let mut symbols = SymbolLog::default();
        markup::walk(&mut blocks, &mut |block| symbols.add(block, file, deck));
        let mut headings = HeadingLog::default();
        markup::walk(&mut blocks, &mut |block| match &mut block.kind {
            BlockKind::Heading(level, words) => headings.add(level, words, &block.span, report),
            BlockKind::Figures(figures) => {
                for figure in figures {
                    figure.target = file.picture_path(&figure.target, &deck.gallery);
                }
            }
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
            is_template: file.is_template(),
            symbols: symbols.all,
            unnamed_symbols: symbols.unnamed,
        })
    }
}

fn check_length(source: &SourceFile) -> Result<()> {
    if source.text.len() <= limits::RULES_BYTES {
        return Ok(());
    }
    let limit = limits::RULES_BYTES >> 20;
    let too_long = error!(Limit, "the rules are over the limit of {limit} MB of text");
    let hint = "split them into several files";
    Err(too_long.at(&Span::whole(&source.name)).hint(hint))
}

/// Moves a rulebook's title in front of any logo. It is an error if there is nothing to print.
fn put_title_first(blocks: &mut [Block], source: &SourceFile) -> Result<()> {
    if blocks.is_empty() {
        let fault = error!(MissingValue, "`{}` has no text", source.name);
        return Err(fault.hint("name the file that holds the rules"));
    }
    let is_words = |block: &Block| !matches!(block.kind, BlockKind::Figures(_));
    if let Some(first) = blocks.iter().position(is_words)
        && matches!(blocks[first].kind, BlockKind::Heading(1, _))
    {
        blocks[..=first].rotate_right(1);
    }
    Ok(())
}

/// The pictures in lines of text that have been met so far.
#[derive(Default)]
struct SymbolLog {
    all: Vec<(String, Span)>,
    unnamed: Vec<Span>,
    /// The number of each one that has no description, by its path.
    numbers: BTreeMap<String, usize>,
}

impl SymbolLog {
    /// Gives each of the block's pictures its path in the gallery, and a name if it has none.
    fn add(&mut self, block: &mut Block, file: &RulesFile, deck: &Deck) {
        for inline in block.kind.words_mut().into_iter().flatten() {
            let Inline::Icon(name) = inline else {
                continue;
            };
            let icon = IconName::new(name);
            let Some(path) = icon.path.map(|it| file.picture_path(it, &deck.gallery)) else {
                continue;
            };
            let mut words = icon.words.to_owned();
            if words.is_empty() {
                let next = self.numbers.len() + 1;
                let number = self.numbers.entry(path.clone()).or_insert(next);
                words = deck.words.fill("original_symbol", &[("n", number)]);
                self.unnamed.push(block.span.clone());
            }
            *name = IconName::of_picture(&words, &path);
            self.all.push((path, block.span.clone()));
        }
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
