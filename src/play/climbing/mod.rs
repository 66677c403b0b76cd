//! The climbing engine: beat the card on the toilet or be out, passing a card on as you go.

mod bot;
mod table;
#[cfg(test)]
mod tests;
mod turn;

use super::engine::{Bot, Engine, Record, clear_piles};
use super::faces::{Face, Reader, original};
use crate::base::diag::{did_you_mean, error};
use crate::deck::{Card, Deck, Play};
use table::Table;
use turn::Turn;

/// A climbing game's fixed rules, with what each face does.
pub struct Climbing {
    faces: Vec<Kind>,
    labels: Vec<String>,
    hand: usize,
    /// The height of the best number card.
    summit: usize,
}

/// A height is a place on one ladder of all the suits, where each suit's 0 is level with the top
/// card of the suit below.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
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
    summit: usize,
}

struct Rung<'a> {
    suit: &'a str,
    /// The height of the suit's 0.
    zero: usize,
}

impl<'a> Ladder<'a> {
    /// `ranks` is by face. Cards with no suit are the lowest.
    fn of(deck: &'a Deck, ranks: &[Option<usize>]) -> Self {
        let mut ladder = Self::default();
        ladder.add("", deck, ranks);
        for suit in &deck.suits {
            ladder.add(&suit.name, deck, ranks);
        }
        ladder
    }

    fn add(&mut self, suit: &'a str, deck: &Deck, ranks: &[Option<usize>]) {
        let mut highest = None;
        for (card, &rank) in deck.dealt().zip(ranks) {
            if card.text("suit") == suit {
                highest = highest.max(rank);
            }
        }
        if let Some(highest) = highest {
            let zero = self.summit;
            self.rungs.push(Rung { suit, zero });
            self.summit += highest;
        }
    }

    fn number(&self, card: &Card, rank: usize) -> Kind {
        let suit = card.text("suit");
        let rung = self.rungs.iter().find(|rung| suit == rung.suit);
        Kind::Number {
            height: rung.map_or(0, |rung| rung.zero) + rank,
            odd: rank % 2 == 1,
        }
    }

    /// The height of 0 in the suit that a `set` names, or in the lowest if it names none.
    fn target(&self, reader: &Reader, card: &Card) -> usize {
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

/// A card's `effect`, before its amount is read.
#[derive(Clone, Copy)]
enum Effect {
    Set,
    Hold,
    Draw,
    Steal,
    OddOnly,
    EvenOnly,
    BeatBy,
    Clear,
}

const EFFECTS: [(&str, Effect); 8] = [
    ("set", Effect::Set),
    ("hold", Effect::Hold),
    ("draw", Effect::Draw),
    ("steal", Effect::Steal),
    ("odd-only", Effect::OddOnly),
    ("even-only", Effect::EvenOnly),
    ("beat-by", Effect::BeatBy),
    ("clear", Effect::Clear),
];

fn read_special(reader: &Reader, card: &Card, ladder: &Ladder) -> Kind {
    match reader.effect(card, &EFFECTS) {
        Some(Effect::Set) => Kind::Set {
            height: ladder.target(reader, card) + reader.amount(card, 0),
        },
        Some(Effect::Hold) | None => Kind::Hold,
        Some(Effect::Draw) => Kind::Draw(reader.amount(card, 1)),
        Some(Effect::Steal) => Kind::Steal(reader.amount(card, 1)),
        Some(Effect::OddOnly) => Kind::Parity { odd: true },
        Some(Effect::EvenOnly) => Kind::Parity { odd: false },
        Some(Effect::BeatBy) => Kind::BeatBy(reader.amount(card, 1)),
        Some(Effect::Clear) => Kind::Clear,
    }
}

/// `None` for a special card.
fn read_rank(reader: &Reader, card: &Card) -> Option<usize> {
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
    pub fn read(reader: &Reader, play: &Play, hand: usize) -> Self {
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
            summit: ladder.summit,
        }
    }
}

impl Engine for Climbing {
    type Table = Table;

    fn deal(&self, table: &mut Table, cards: &[Face], players: usize, record: &mut Record) {
        clear_piles(&mut table.hands, players);
        table.gather();
        cards.clone_into(&mut table.pile);
        table.playing.clear();
        table.playing.resize(players, true);
        table.dealer = 0;
        Turn::new(self, table, record).first_phase();
    }

    fn step(&self, table: &mut Table, bot: Bot, record: &mut Record) {
        let mut moves = std::mem::take(&mut table.moves);
        table.legal_moves(self, &mut moves);
        let view = table.view(self);
        let choice = record.choose(bot, &moves, |choice| bot::merit(self, &view, choice));
        table.moves = moves;
        Turn::new(self, table, record).apply(choice);
    }

    #[cfg(test)]
    fn cards(table: &Table) -> Vec<Face> {
        let mut cards = table.hands.concat();
        cards.extend(&table.pile);
        cards.extend(&table.under);
        cards.extend(&table.beside);
        cards.extend(&table.chosen);
        cards.extend(&table.out);
        cards.extend(table.top);
        cards.extend(table.passed);
        cards
    }
}
