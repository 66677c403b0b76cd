//! The climbing engine: beat the card on top of the stack or be out, passing a card on as you go.
//! Replays call the stack the toilet.

mod bot;
mod table;
#[cfg(test)]
mod tests;
mod turn;

use super::cards::{CardId, CardReader, original};
use super::engine::{Bot, Engine, GameRecord, Turn};
use crate::base::diag::{did_you_mean, error};
use crate::deck::{Card, Deck, Play};
use table::ClimbingTable;

/// A climbing game's fixed rules, with what each card does.
pub struct Climbing {
    faces: Vec<ClimbingCard>,
    labels: Vec<String>,
    hand: usize,
    /// The height of the best number card.
    top_height: usize,
}

/// A height is a place on one ladder of all the suits, where each suit's 0 is level with the top
/// card of the suit below.
#[derive(Clone, Copy, Debug, PartialEq)]
enum ClimbingCard {
    Number { height: usize, odd: bool },
    Set { height: usize },
    Hold,
    Draw(usize),
    Steal(usize),
    Parity { odd: bool },
    BeatBy(usize),
    Clear,
}

/// The suits that have number cards, lowest first.
#[derive(Default)]
struct Ladder<'a> {
    rungs: Vec<Rung<'a>>,
    /// The height of the best number card.
    top_height: usize,
}

struct Rung<'a> {
    suit: &'a str,
    /// The height of the suit's 0.
    zero: usize,
}

impl<'a> Ladder<'a> {
    /// `ranks` is by [`CardId`]. Cards with no suit are the lowest.
    fn of(deck: &'a Deck, ranks: &[Option<usize>]) -> Self {
        let mut ladder = Self::default();
        let suits = deck.suits.iter().map(|suit| suit.name.as_str());
        for suit in std::iter::once("").chain(suits) {
            let cards = deck.dealt().zip(ranks);
            let in_suit = cards.filter(|(card, _)| card.text("suit") == suit);
            if let Some(highest) = in_suit.filter_map(|(_, rank)| *rank).max() {
                let zero = ladder.top_height;
                ladder.rungs.push(Rung { suit, zero });
                ladder.top_height += highest;
            }
        }
        ladder
    }

    fn number(&self, card: &Card, rank: usize) -> ClimbingCard {
        let suit = card.text("suit");
        let rung = self.rungs.iter().find(|rung| suit == rung.suit);
        ClimbingCard::Number {
            height: rung.map_or(0, |rung| rung.zero) + rank,
            odd: rank % 2 == 1,
        }
    }

    /// The height of 0 in the suit that a `set` names, or in the lowest if it names none.
    fn target(&self, reader: &CardReader, card: &Card) -> usize {
        let name = card.text("to_suit");
        let before_edition = original(card, "to_suit");
        for wanted in [&*name, &before_edition] {
            for rung in &self.rungs {
                if rung.suit.eq_ignore_ascii_case(wanted) {
                    return rung.zero;
                }
            }
        }
        if !name.is_empty() {
            let suits = self.rungs.iter().map(|rung| rung.suit);
            let hint = did_you_mean(&name, suits.filter(|suit| !suit.is_empty()));
            let fault = error!(UnknownName, "no number card has the suit `{name}`");
            reader.blame(card, "to_suit", fault.hint(hint));
        }
        0
    }
}

/// Each effect, before its height or its amount is read.
const EFFECTS: [(&str, ClimbingCard); 8] = [
    ("set", ClimbingCard::Set { height: 0 }),
    ("hold", ClimbingCard::Hold),
    ("draw", ClimbingCard::Draw(0)),
    ("steal", ClimbingCard::Steal(0)),
    ("odd-only", ClimbingCard::Parity { odd: true }),
    ("even-only", ClimbingCard::Parity { odd: false }),
    ("beat-by", ClimbingCard::BeatBy(0)),
    ("clear", ClimbingCard::Clear),
];

fn read_special(reader: &CardReader, card: &Card, ladder: &Ladder) -> ClimbingCard {
    let mut kind = reader.effect(card, &EFFECTS).unwrap_or(ClimbingCard::Hold);
    match &mut kind {
        ClimbingCard::Set { height } => {
            *height = ladder.target(reader, card) + reader.amount(card, 0)
        }
        ClimbingCard::Draw(amount) | ClimbingCard::Steal(amount) | ClimbingCard::BeatBy(amount) => {
            *amount = reader.amount(card, 1);
        }
        _ => {}
    }
    kind
}

/// `None` for a special card.
fn read_rank(reader: &CardReader, card: &Card) -> Option<usize> {
    if card.fields.filled("effect").is_some() {
        return None;
    }
    if card.fields.filled("rank").is_none() {
        let fault = error!(
            Unplayable,
            "a card in a climbing game needs a rank or an effect"
        );
        let hint = "give it a `rank` from 1 up, or an `effect`, \
                    or kind = \"marker\" if it is never dealt";
        reader.blame(card, "rank", fault.hint(hint));
    }
    reader.number(card, "rank", 1)
}

impl Climbing {
    /// The rules for hands of `hand` cards. They must not be played if the reader has failed.
    pub fn read(reader: &CardReader, play: &Play, hand: usize) -> Self {
        let deck = reader.deck;
        let ranks: Vec<_> = deck.dealt().map(|card| read_rank(reader, card)).collect();
        let ladder = Ladder::of(deck, &ranks);
        if ladder.rungs.is_empty() && !reader.failed() {
            let fault = error!(Unplayable, "the climbing engine has no numbers to climb");
            let hint = "add cards that have a `rank` and no `effect`";
            reader.fault(fault.at(&play.span).hint(hint));
        }

        let mut faces = Vec::new();
        for (card, rank) in deck.dealt().zip(ranks) {
            faces.push(match rank {
                Some(rank) => ladder.number(card, rank),
                None => read_special(reader, card, &ladder),
            });
        }
        Self {
            faces,
            labels: reader.labels(),
            hand,
            top_height: ladder.top_height,
        }
    }
}

impl Engine for Climbing {
    type Table = ClimbingTable;

    fn deal(
        &self,
        table: &mut ClimbingTable,
        cards: &[CardId],
        players: usize,
        record: &mut GameRecord,
    ) {
        table.hands.resize_with(players, Vec::new);
        table.gather();
        cards.clone_into(&mut table.pile);
        table.playing.clear();
        table.playing.resize(players, true);
        table.dealer = 0;
        Turn::new(self, table, record).first_phase();
    }

    fn step(&self, table: &mut ClimbingTable, bot: Bot, record: &mut GameRecord) {
        let mut moves = std::mem::take(&mut table.moves);
        table.legal_moves(self, &mut moves);
        let view = table.view(self);
        let choice = record.choose(bot, &moves, |choice| bot::merit(self, &view, choice));
        table.moves = moves;
        Turn::new(self, table, record).apply(choice);
    }

    #[cfg(test)]
    fn cards(table: &ClimbingTable) -> Vec<CardId> {
        let mut cards = table.hands.concat();
        cards.extend(table.pile.iter().chain(&table.under).chain(&table.beside));
        cards.extend(table.chosen.iter().chain(&table.out));
        cards.extend(table.top.iter().chain(&table.passed));
        cards
    }
}
