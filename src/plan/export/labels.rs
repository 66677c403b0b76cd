//! Plans braille labels: a file to emboss, and a large-print list for whoever sticks them on.

use std::collections::BTreeSet;

use super::{CardCopies, Exported};
use crate::base::diag::{Report, Result, Setting, Span, error, hint, plural};
use crate::compile::Project;
use crate::deck::{Card, Deck, Labels, RulesDocument};
use crate::export::brf::{self, LABELS_PER_CARD};
use crate::layout::rules::{self, Illustrations, RulesStyle};
use crate::markup::{Block, BlockKind, Inline, Table};
use crate::plan::{Output, OutputContent, OutputKind};
use crate::source::Paper;

/// A card that is to be labelled.
struct LabelledCard<'a> {
    card: &'a Card,
    label: &'a str,
    count: u64,
}

/// The labels of `cards`, in the deck's order.
pub fn lay_out(
    project: &Project,
    cards: &CardCopies,
    paper: Paper,
    report: &Report,
) -> Result<Exported> {
    let style = RulesStyle::large(RulesStyle::LEAST_LARGE);
    let paper = Paper(paper.portrait());
    if !style.has_room_on(paper.0) {
        let fault = error!(
            DoesNotFit,
            "{paper} paper is too small for a list in large print"
        );
        return Err(fault.hint(hint!["it fits with ", Setting::Paper.to("a4")]));
    }
    let deck = &project.deck;
    let labels = Labels::of(deck, report);
    let labelled = pick(deck, &labels, cards);
    let total: u64 = labelled.iter().map(|one| one.count).sum();

    deck.words.mark_printed("page");
    let source = list(deck, &labels, &labelled, total);
    let no_pictures = Illustrations::default();
    let mut context = project.context();
    let mut pdf = rules::lay_out(&source, style, paper, &no_pictures, &mut context, report);
    // All but the cards' names is in our own words.
    if deck.words.lacks("labels_place") {
        pdf.language = "en".to_owned();
    }

    let counts: Vec<_> = labelled.iter().map(|one| (one.label, one.count)).collect();
    let advice = format!(
        "{}: {} for {}, to emboss at 40 cells by 25 lines. {} lists them, with a key.",
        OutputKind::Braille.file_name(),
        plural(total * LABELS_PER_CARD, "label"),
        plural(total, "card"),
        OutputKind::LabelList.file_name(),
    );
    let outputs = vec![
        Output::new(
            OutputKind::Braille,
            OutputContent::Text(brf::encode(&counts)),
        ),
        Output::new(OutputKind::LabelList, OutputContent::Pdf(pdf)),
    ];
    Ok(Exported::new(outputs, advice))
}

/// `cards` are some of the deck's, in its order.
fn pick<'a>(deck: &'a Deck, labels: &'a Labels, cards: &CardCopies) -> Vec<LabelledCard<'a>> {
    let mut wanted = cards.iter().peekable();
    let mut labelled = Vec::new();
    for (card, label) in deck.cards.iter().zip(&labels.cards) {
        if let Some(&(_, count)) = wanted.next_if(|(next, _)| std::ptr::eq(&*next.card, &**card)) {
            labelled.push(LabelledCard { card, label, count });
        }
    }
    labelled
}

/// The list, as a text to be laid out like the rules.
fn list(deck: &Deck, labels: &Labels, labelled: &[LabelledCard], total: u64) -> RulesDocument {
    let words = &deck.words;
    let title = words.fill("labels_title", &[("name", &deck.name)]);
    let mut page = PlainBlocks {
        blocks: Vec::new(),
        span: &deck.name_span,
    };
    page.heading(1, &title);
    let cards = words.count(total, "one_card", "cards");
    let label_count = total * LABELS_PER_CARD;
    page.paragraph(&words.fill("labels_count", &[("n", &label_count), ("cards", &cards)]));
    page.paragraph(words.get("labels_place"));

    page.heading(2, words.get("labels_list"));
    page.paragraph(words.get("labels_order"));
    let headings = ["card", "labels_label", "labels_how_many"];
    let mut rows = vec![headings.map(|key| words.get(key).to_owned())];
    for LabelledCard { card, label, count } in labelled {
        let how_many = (count * LABELS_PER_CARD).to_string();
        rows.push([card.distinct_label(), (*label).to_owned(), how_many]);
    }
    page.table(&rows);

    add_key(&mut page, deck, labels, labelled);
    RulesDocument {
        title,
        blocks: page.blocks,
        rtl: false,
        is_reference: true,
        ..RulesDocument::default()
    }
}

fn add_key(page: &mut PlainBlocks, deck: &Deck, labels: &Labels, labelled: &[LabelledCard]) {
    let words = &deck.words;
    page.heading(2, words.get("labels_key"));
    page.paragraph(words.get("labels_cells"));
    for (suit, letter) in deck.suits.iter().zip(&labels.suits) {
        let in_suit = |one: &&LabelledCard| one.card.text("suit") == suit.name;
        let mut own = labelled.iter().filter(in_suit).peekable();
        // A deck's own labels need not end in the suit.
        if own.peek().is_some() && own.all(|one| one.label.ends_with(letter)) {
            let name = &suit.printed_name;
            page.paragraph(&words.fill("labels_suit", &[("suit", name), ("letter", letter)]));
        }
    }
    page.paragraph(words.get("labels_numbering"));
    let letters: BTreeSet<char> = labelled.iter().flat_map(|one| one.label.chars()).collect();
    let mut rows = vec![["labels_letter", "labels_dots"].map(|key| words.get(key).to_owned())];
    for letter in letters {
        rows.push([letter.to_string(), brf::dots(letter)]);
    }
    page.table(&rows);
}

/// Blocks of plain words, in which nothing is taken for markup.
struct PlainBlocks<'a> {
    blocks: Vec<Block>,
    span: &'a Span,
}

impl PlainBlocks<'_> {
    fn block(&self, kind: BlockKind) -> Block {
        let span = self.span.clone();
        Block { kind, span }
    }

    fn words(&self, text: &str) -> Block {
        self.block(BlockKind::Paragraph(vec![Inline::plain(text)]))
    }

    fn heading(&mut self, level: u8, text: &str) {
        let heading = self.block(BlockKind::Heading(level, vec![Inline::plain(text)]));
        self.blocks.push(heading);
    }

    fn paragraph(&mut self, text: &str) {
        self.blocks.push(self.words(text));
    }

    fn table<const COLUMNS: usize>(&mut self, rows: &[[String; COLUMNS]]) {
        let mut cells = Vec::with_capacity(rows.len());
        for row in rows {
            cells.push(row.iter().map(|text| vec![self.words(text)]).collect());
        }
        let table = Table {
            rows: cells,
            has_header: true,
            alignments: Vec::new(),
        };
        self.blocks.push(self.block(BlockKind::Table(table)));
    }
}
