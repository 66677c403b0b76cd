//! What the three engines share: fixed rules, a table that changes, and the record of one game.

use std::cmp::Reverse;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::cards::CardId;

/// A place at the table, counted clockwise from the first dealer.
pub type Seat = usize;

/// A game's fixed rules. Everything that changes in play is in its `Table`.
pub trait Engine: Sync {
    type Table: Default;

    /// Starts a game with these cards. The table's storage is kept from game to game.
    fn deal(
        &self,
        table: &mut Self::Table,
        cards: &[CardId],
        players: usize,
        record: &mut GameRecord,
    );

    /// Makes one move, which in most engines is only part of a turn.
    fn step(&self, table: &mut Self::Table, bot: Bot, record: &mut GameRecord);

    /// Every card, wherever it lies.
    #[cfg(test)]
    fn cards(table: &Self::Table) -> Vec<CardId>;
}

/// A game in progress, for as long as one move takes. Each engine adds its own moves to this.
pub struct Turn<'a, E: Engine> {
    pub rules: &'a E,
    pub table: &'a mut E::Table,
    pub record: &'a mut GameRecord,
}

impl<'a, E: Engine> Turn<'a, E> {
    pub fn new(rules: &'a E, table: &'a mut E::Table, record: &'a mut GameRecord) -> Self {
        Self {
            rules,
            table,
            record,
        }
    }
}

/// How a seat picks among its legal moves.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bot {
    Sensible,
    Random,
}

/// Why a game stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    EmptyHand,
    CountUp,
    CouldNotPlay,
    RanOut,
    AllCards,
    TimeUp,
    NoPairLeft,
    Stuck,
    TooLong,
}

impl Ending {
    /// Whether the game had a winner, and so counts towards the rates.
    pub fn is_finished(self) -> bool {
        !matches!(self, Self::Stuck | Self::TooLong)
    }

    /// The reason, as it reads in a chart or at the end of a replay.
    pub fn words(self) -> &'static str {
        match self {
            Self::EmptyHand => "a hand was emptied",
            Self::CountUp => "points were counted",
            Self::CouldNotPlay => "the last rival could not play",
            Self::RanOut => "the last rival ran out",
            Self::AllCards => "one player had all the cards",
            Self::TimeUp => "time ran out",
            Self::NoPairLeft => "no pair would come",
            Self::Stuck => "nobody could move",
            Self::TooLong => "it reached the limit on turns",
        }
    }
}

/// One game's random numbers, and what has happened in it.
pub struct GameRecord {
    rng: Pcg64Mcg,
    pub turns: u64,
    /// Time at the table, in games that have a clock.
    pub millis: u64,
    pub plays: Vec<(Seat, CardId)>,
    pub ending: Option<Ending>,
    pub winners: Vec<Seat>,
    /// The game in words, kept only for a replay.
    pub narration: Option<Vec<String>>,
}

/// Adds a line to the narration of a [`Turn`]. The arguments are evaluated only for a replay.
macro_rules! narrate {
    ($turn:expr, $($words:tt)*) => {
        if let Some(narration) = &mut $turn.record.narration {
            narration.push(format!($($words)*));
        }
    };
}

pub(super) use narrate;

impl GameRecord {
    /// A record that keeps a narration if `narrated`. Call `restart` before each game.
    pub fn new(narrated: bool) -> Self {
        Self {
            rng: Pcg64Mcg::seed_from_u64(0),
            turns: 0,
            millis: 0,
            plays: Vec::new(),
            ending: None,
            winners: Vec::new(),
            narration: narrated.then(Vec::new),
        }
    }

    /// Begins the game with this seed, keeping the last game's storage.
    pub fn restart(&mut self, seed: u64) {
        self.rng = Pcg64Mcg::seed_from_u64(seed);
        self.turns = 0;
        self.millis = 0;
        self.ending = None;
        self.plays.clear();
        self.winners.clear();
    }

    /// Stops the game. Several winners share one win.
    pub fn end(&mut self, ending: Ending, winners: impl IntoIterator<Item = Seat>) {
        self.ending = Some(ending);
        self.winners.extend(winners);
    }

    /// Shuffles with this game's own random numbers, so that its seed replays it.
    pub fn shuffle(&mut self, cards: &mut [CardId]) {
        cards.shuffle(&mut self.rng);
    }

    /// A whole number from 0 up to, but not including, `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.rng.random_range(0..limit)
    }

    /// A number from 0 up to 1.
    pub fn fraction(&mut self) -> f64 {
        self.rng.random()
    }

    /// One of the legal moves, of which there is always at least one. A sensible bot takes the best
    /// by `merit`, and breaks ties by chance so that it favours no seat.
    pub fn choose<M: Copy>(&mut self, bot: Bot, moves: &[M], merit: impl Fn(M) -> i64) -> M {
        if let [only] = moves {
            return *only;
        }
        if bot == Bot::Random {
            return moves[self.below(moves.len())];
        }
        let score = |choice: &&M| (Reverse(merit(**choice)), self.rng.random::<u32>());
        *moves.iter().min_by_key(score).unwrap_or(&moves[0])
    }
}

/// How many cards each player holds, which is all that a bot may know of other hands.
#[derive(Clone, Copy)]
pub struct HandSizes<'a>(&'a [Vec<CardId>]);

impl<'a> HandSizes<'a> {
    /// Hides everything about these hands but their sizes.
    pub fn new(hands: &'a [Vec<CardId>]) -> Self {
        Self(hands)
    }

    /// The cards in a seat's hand, signed for use in a move's merit.
    pub fn of(self, seat: Seat) -> i64 {
        self.0[seat].len() as i64
    }

    /// The seats at the table, including any that are out.
    pub fn players(self) -> usize {
        self.0.len()
    }
}

/// Cards by name, for a replay.
pub fn card_names(labels: &[String], cards: &[CardId]) -> String {
    if cards.is_empty() {
        return "nothing".to_owned();
    }
    let names: Vec<&str> = cards.iter().map(|&card| labels[card].as_str()).collect();
    names.join(", ")
}
