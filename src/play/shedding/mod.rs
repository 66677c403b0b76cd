//! The shedding engine: match the suit or the rank, and be first to empty your hand.

mod bot;
mod table;
#[cfg(test)]
mod tests;
mod turn;

use rustc_hash::FxHashMap;

use super::cards::{CardId, CardReader, intern, original};
use super::engine::{Bot, Engine, GameRecord, Turn};
use crate::base::diag::error;
use crate::deck::{Card, EngineOptions, Play};
use table::SheddingTable;

/// A shedding game's fixed rules, with what each card does.
pub struct Shedding {
    faces: Vec<CardRules>,
    labels: Vec<String>,
    /// The suits that may be named.
    suits: Vec<String>,
    hand: usize,
    /// The most cards that a player with no match draws.
    draw: usize,
    /// What an unseen card is likely to score.
    mean_points: i64,
}

#[derive(Clone, Copy)]
struct CardRules {
    /// A wild card has none.
    suit: Option<usize>,
    rank: usize,
    points: i64,
    effect: Option<SheddingEffect>,
    amount: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum SheddingEffect {
    Give,
    OthersDraw,
    NextDraws,
    Skip,
    Reverse,
    Direction,
    Swap,
    TurnBack,
    CountUp,
}

const EFFECTS: [(&str, SheddingEffect); 9] = [
    ("give", SheddingEffect::Give),
    ("others-draw", SheddingEffect::OthersDraw),
    ("next-draws", SheddingEffect::NextDraws),
    ("skip", SheddingEffect::Skip),
    ("reverse", SheddingEffect::Reverse),
    ("direction", SheddingEffect::Direction),
    ("swap", SheddingEffect::Swap),
    ("turn-back", SheddingEffect::TurnBack),
    ("count-up", SheddingEffect::CountUp),
];

/// The suits and ranks met so far, each numbered by the order in which it came.
#[derive(Default)]
struct SuitsAndRanks {
    suits: Vec<String>,
    ranks: FxHashMap<Rank, usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Rank {
    Given(String),
    /// An action has no rank, and matches the others of its name.
    Action(String),
}

impl SuitsAndRanks {
    /// `None` for a wild card.
    fn suit(&mut self, reader: &CardReader, card: &Card) -> Option<usize> {
        if reader.get(card, "wild") == Some(true) {
            return None;
        }
        let suit = card.text("suit");
        if suit.is_empty() {
            let fault = error!(Unplayable, "a card in a shedding game needs a suit");
            let hint = "give it a `suit`, or wild = true, \
                        or kind = \"marker\" if it is never dealt";
            reader.blame(card, "suit", fault.hint(hint));
        }
        if let Some(known) = self.suits.iter().position(|known| *known == suit) {
            return Some(known);
        }
        self.suits.push(suit.into_owned());
        Some(self.suits.len() - 1)
    }

    fn rank(&mut self, card: &Card) -> usize {
        let given = original(card, "rank");
        let rank = if given.is_empty() {
            Rank::Action(original(card, "name"))
        } else {
            Rank::Given(given)
        };
        intern(&mut self.ranks, rank)
    }
}

impl CardRules {
    fn read(reader: &CardReader, card: &Card, seen: &mut SuitsAndRanks) -> Self {
        let suit = seen.suit(reader, card);
        let rank = seen.rank(card);
        let points = match reader.number(card, "points", 0) {
            Some(points) => points as i64,
            None => card.text("rank").parse::<i32>().map_or(0, i64::from),
        };
        let effect = reader.effect(card, &EFFECTS);
        let amount = match effect {
            Some(
                SheddingEffect::Give
                | SheddingEffect::OthersDraw
                | SheddingEffect::NextDraws
                | SheddingEffect::CountUp,
            ) => reader.amount(card, 1),
            _ => 0,
        };
        Self {
            suit,
            rank,
            points,
            effect,
            amount,
        }
    }
}

impl Shedding {
    /// The rules for hands of `hand` cards. They must not be played if the reader has failed.
    pub fn read(reader: &CardReader, play: &Play, hand: usize, options: &EngineOptions) -> Self {
        let mut seen = SuitsAndRanks::default();
        let mut faces = Vec::new();
        let mut all_points = 0;
        for card in reader.deck.dealt() {
            let face = CardRules::read(reader, card, &mut seen);
            all_points += card.count as i64 * face.points;
            faces.push(face);
        }
        if seen.suits.is_empty() {
            let fault = error!(Unplayable, "the shedding engine has no suit to match");
            let hint = "add cards that have a `suit` and are not wild";
            reader.fault(fault.at(&play.span).hint(hint));
        }
        Self {
            faces,
            labels: reader.labels(),
            suits: seen.suits,
            hand,
            draw: options.draw.unwrap_or(1) as usize,
            mean_points: all_points / reader.deck.total().max(1) as i64,
        }
    }

    fn points(&self, hand: &[CardId]) -> i64 {
        hand.iter().map(|&card| self.faces[card].points).sum()
    }
}

impl Engine for Shedding {
    type Table = SheddingTable;

    fn deal(
        &self,
        table: &mut SheddingTable,
        cards: &[CardId],
        players: usize,
        record: &mut GameRecord,
    ) {
        cards.clone_into(&mut table.pile);
        Turn::new(self, table, record).deal(players);
    }

    fn step(&self, table: &mut SheddingTable, bot: Bot, record: &mut GameRecord) {
        let mut moves = std::mem::take(&mut table.moves);
        table.legal_moves(self, &mut moves);
        let view = table.view();
        let choice = record.choose(bot, &moves, |choice| bot::merit(self, &view, choice));
        table.moves = moves;
        Turn::new(self, table, record).apply(choice);
    }

    #[cfg(test)]
    fn cards(table: &SheddingTable) -> Vec<CardId> {
        let mut cards = table.hands.concat();
        cards.extend(&table.pile);
        cards.extend(&table.discards);
        cards
    }
}
