//! `[theme]`: how the rules look, and the facts that are printed under their title.

use std::ops::RangeInclusive;

use crate::base::color::Color;
use crate::base::diag::{Report, Span, did_you_mean, error};
use crate::deck::{Deck, Filter, FontChoices, Game, Words};
use crate::markup::Figure;
use crate::source::{KeySlot, Section, Value, section};

section! {
    /// `[theme]`.
    pub struct ThemeTable {
        /// The colour of the title's banner, headings and tables
        color: Color,
        /// A second colour, for the lines under headings and for tips
        accent: Color,
        /// The name in [fonts] of the font for headings
        heading_font: String,
        /// A picture beside the title
        art: String,
        /// Up to five cards to fan out beside the title: names, or tables of fields to match
        cards: Value,
        /// The age of the youngest players
        age: u64,
        /// How long a game takes: a number or a range such as 10..20
        minutes: RangeInclusive<u64>,
        /// Columns of text on a page: 1 or 2
        columns: u64,
    }
    Section::closed("theme", "[theme]")
}

/// More cards than this would hide each other.
const MOST_CARDS: usize = 5;

/// A deck's own look.
pub struct Theme {
    pub color: Color,
    pub accent: Color,
    pub heading_font: String,
    /// One picture, or some cards.
    pub art: Vec<Figure>,
    /// Players, age and playing time, each as a few words in the deck's language.
    pub facts: Vec<String>,
    pub columns: u64,
}

impl Theme {
    /// The `color` of a deck that gives none.
    pub const COLOR: Color = Color::rgb([0x1d, 0x45, 0x7a]);
    /// The `accent` of a deck that gives none.
    pub const ACCENT: Color = Color::rgb([0xe0, 0x9f, 0x2b]);

    /// Reports each fault, and reads what it can. The deck's cards must be known.
    pub fn read(table: &ThemeTable, deck: &Deck, report: &Report) -> Self {
        let columns = table.columns.get().unwrap_or(1);
        if !(1..=2).contains(&columns) {
            let fault = error!(InvalidValue, "the rules cannot have {columns} columns");
            report.push(fault.at(table.columns.span()).hint("write 1 or 2"));
        }
        let color = table.color.get().unwrap_or(Self::COLOR);
        let accent = table.accent.get().unwrap_or(Self::ACCENT);
        Self {
            color: color.over(Color::WHITE),
            accent: accent.over(Color::WHITE),
            heading_font: heading_font(&table.heading_font, &deck.fonts, report),
            art: art(table, deck, report),
            facts: facts(table, deck),
            columns,
        }
    }
}

impl Deck {
    /// The facts to print under the title. Without a theme that is only the number of players, if
    /// the game is for several and the deck's language has words for it.
    pub fn facts(&self) -> Vec<String> {
        if let Some(theme) = &self.theme {
            return theme.facts.clone();
        }
        match &self.game {
            Some(game) if *game.players.end() > 1 && !self.words.lacks("players") => {
                vec![players(game, &self.words)]
            }
            _ => Vec::new(),
        }
    }
}

fn facts(table: &ThemeTable, deck: &Deck) -> Vec<String> {
    let words = &deck.words;
    let mut facts = Vec::from_iter(deck.game.iter().map(|game| players(game, words)));
    if let Some(age) = table.age.get() {
        facts.push(words.fill("age", &[("n", &age)]));
    }
    if let Some(minutes) = table.minutes.get() {
        facts.push(words.fill("minutes", &[("n", &dashed(&minutes))]));
    }
    facts
}

fn players(game: &Game, words: &Words) -> String {
    words.count(dashed(&game.players), "one_player", "players")
}

/// A range as a fact gives it: "2–6", or "2".
fn dashed(range: &RangeInclusive<u64>) -> String {
    if range.start() == range.end() {
        return range.start().to_string();
    }
    format!("{}–{}", range.start(), range.end())
}

fn heading_font(slot: &KeySlot<String>, fonts: &FontChoices, report: &Report) -> String {
    let name = slot.get().unwrap_or_else(|| "title".to_owned());
    let mut known = vec!["body", "title"];
    known.extend(fonts.named.iter().map(|(name, _)| name.as_str()));
    if !known.contains(&name.as_str()) {
        let hint = format!("name it in [fonts]; {}", did_you_mean(&name, known));
        let fault = error!(UnknownName, "unknown font `{name}`");
        report.push(fault.at(slot.span()).hint(hint));
    }
    name
}

fn art(table: &ThemeTable, deck: &Deck, report: &Report) -> Vec<Figure> {
    let figure = |target: String, span: &Span| Figure {
        target,
        description: deck.name.clone(),
        caption: String::new(),
        width: None,
        span: span.clone(),
    };
    let cards = table.cards.node.map(|node| node.one_or_many());
    let cards = cards.unwrap_or_default();
    if let Some((path, span)) = table.art.spanned() {
        if !cards.is_empty() {
            let fault = error!(
                Conflict,
                "the title has room for `art` or for `cards`, but not for both"
            );
            report.push(fault.at(&span).hint("remove one of them"));
        }
        return vec![figure(path, &span)];
    }
    if cards.len() > MOST_CARDS {
        let fault = error!(
            InvalidValue,
            "the title has room for {MOST_CARDS} cards at most"
        );
        report.push(fault.at(table.cards.span()).hint("remove some"));
    }

    let mut figures = Vec::new();
    for node in cards {
        let filter = match node.as_table() {
            Some(entries) => Filter::from_entries(entries),
            None => Filter::by_name(node.value()),
        };
        match deck.cards.iter().position(|card| filter.matches(card)) {
            Some(index) => figures.push(figure(format!("card:#{index}"), &node.span)),
            None => report.push(filter.matches_nothing().at(&node.span)),
        }
    }
    figures
}
