//! Plays many games in parallel and counts what happened, or plays one and tells it in words.
//!
//! Each game has a seed of its own, and every count is a whole number, so the result is the same on
//! any number of threads.

use std::collections::BTreeMap;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::cards::CardId;
use super::engine::{Bot, Ending, Engine, GameRecord};
use super::rules::{AnyEngine, Rules};
use crate::base::diag::{list, plural};

/// The games that one task plays between reports of progress.
const BATCH: u64 = 250;
/// How many unfinished games have their seeds kept.
const KEPT_SEEDS: usize = 10;
/// The parts in one win. Whole numbers add up the same in any order, which floats do not, and this
/// one divides evenly among up to 16 winners.
pub const WIN: u64 = 720_720;

/// Who plays, and with what. The cards must be enough to deal: see `Rules::cards_needed`.
#[derive(Clone, Copy)]
pub struct Setup {
    pub players: usize,
    pub copies: usize,
    pub bot: Bot,
    pub max_turns: u64,
}

/// Counts over a run of games.
#[derive(Debug, PartialEq)]
pub struct GameTally {
    pub games: u64,
    /// By seat, in parts of `WIN`.
    pub wins: Vec<u64>,
    pub endings: BTreeMap<Ending, u64>,
    /// How many finished games took each number of turns.
    pub lengths: BTreeMap<u64, u64>,
    pub millis: u128,
    /// By [`CardId`].
    pub plays: Vec<Plays>,
    /// The seeds of the first unfinished games.
    pub unfinished: Vec<u64>,
}

/// How often a card was played in finished games.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Plays {
    pub total: u64,
    pub by_winners: u64,
}

impl GameTally {
    fn new(players: usize, cards: usize) -> Self {
        Self {
            games: 0,
            wins: vec![0; players],
            endings: BTreeMap::new(),
            lengths: BTreeMap::new(),
            millis: 0,
            plays: vec![Plays::default(); cards],
            unfinished: Vec::new(),
        }
    }

    fn add(&mut self, seed: u64, ending: Ending, record: &GameRecord) {
        self.games += 1;
        *self.endings.entry(ending).or_default() += 1;
        if !ending.is_finished() {
            if self.unfinished.len() < KEPT_SEEDS {
                self.unfinished.push(seed);
            }
            return;
        }
        *self.lengths.entry(record.turns).or_default() += 1;
        self.millis += u128::from(record.millis);
        for &seat in &record.winners {
            self.wins[seat] += WIN / record.winners.len() as u64;
        }
        for (seat, card) in &record.plays {
            let plays = &mut self.plays[*card];
            plays.total += 1;
            plays.by_winners += u64::from(record.winners.contains(seat));
        }
    }

    fn merge(mut self, later: Self) -> Self {
        self.games += later.games;
        self.millis += later.millis;
        for (wins, more) in self.wins.iter_mut().zip(later.wins) {
            *wins += more;
        }
        for (plays, more) in self.plays.iter_mut().zip(later.plays) {
            plays.total += more.total;
            plays.by_winners += more.by_winners;
        }
        for (ending, games) in later.endings {
            *self.endings.entry(ending).or_default() += games;
        }
        for (turns, games) in later.lengths {
            *self.lengths.entry(turns).or_default() += games;
        }
        self.unfinished.extend(later.unfinished);
        self.unfinished.truncate(KEPT_SEEDS);
        self
    }
}

/// Each game has a seed of its own, so threads share nothing and any game can be replayed. It is
/// kept to 48 bits, which every reader of JSON holds exactly.
fn game_seed(seed: u64, game: u64) -> u64 {
    xxh3_64(&seed.to_le_bytes()).wrapping_add(game) & ((1 << 48) - 1)
}

fn closing_line(ending: Ending, record: &GameRecord) -> String {
    let outcome = match record.winners.as_slice() {
        [] => "The game is unfinished".to_owned(),
        [seat] => format!("Seat {seat} wins"),
        seats => format!("Seats {} share the win", list(seats)),
    };
    let turns = plural(record.turns, "turn");
    format!("{outcome} after {turns}: {}.", ending.words())
}

impl Rules {
    /// Plays `games` games. `progress` is called, from any thread, with the number just finished.
    pub(super) fn tally(
        &self,
        setup: Setup,
        games: u64,
        seed: u64,
        progress: &(dyn Fn(u64) + Sync),
    ) -> GameTally {
        let cards = self.cards.repeat(setup.copies);
        let empty = || GameTally::new(setup.players, self.names.len());
        let play_batch = |batch: u64| {
            let first = batch * BATCH;
            let seeds = (first..games.min(first + BATCH)).map(|game| game_seed(seed, game));
            let mut tally = empty();
            let add = |seed, ending, record: &GameRecord| tally.add(seed, ending, record);
            self.play(&cards, setup, seeds, &mut GameRecord::new(false), add);
            progress(tally.games);
            tally
        };
        let batches = (0..games.div_ceil(BATCH)).into_par_iter();
        batches.map(play_batch).reduce(empty, GameTally::merge)
    }

    /// The game with this seed, a line for each move.
    pub fn replay(&self, setup: Setup, seed: u64) -> Vec<String> {
        let cards = self.cards.repeat(setup.copies);
        let mut record = GameRecord::new(true);
        let mut last_line = String::new();
        self.play(&cards, setup, [seed], &mut record, |_, ending, record| {
            last_line = closing_line(ending, record);
        });
        let mut narration = record.narration.unwrap_or_default();
        narration.push(last_line);
        narration
    }

    /// Plays a game for each seed, and calls `done` after each.
    fn play(
        &self,
        cards: &[CardId],
        setup: Setup,
        seeds: impl IntoIterator<Item = u64>,
        record: &mut GameRecord,
        done: impl FnMut(u64, Ending, &GameRecord),
    ) {
        match &self.engine {
            AnyEngine::Shedding(engine) => play(engine, cards, setup, seeds, record, done),
            AnyEngine::Climbing(engine) => play(engine, cards, setup, seeds, record, done),
            AnyEngine::Snap(engine) => play(engine, cards, setup, seeds, record, done),
        }
    }
}

fn play<E: Engine>(
    engine: &E,
    cards: &[CardId],
    setup: Setup,
    seeds: impl IntoIterator<Item = u64>,
    record: &mut GameRecord,
    mut done: impl FnMut(u64, Ending, &GameRecord),
) {
    let mut table = E::Table::default();
    for seed in seeds {
        record.restart(seed);
        engine.deal(&mut table, cards, setup.players, record);
        while record.ending.is_none() && record.turns <= setup.max_turns {
            engine.step(&mut table, setup.bot, record);
        }
        // A turn is counted as it starts, so the one that passed the limit is not the game's.
        if record.turns > setup.max_turns {
            record.turns = setup.max_turns;
            record.ending = None;
            record.winners.clear();
        }
        done(seed, record.ending.unwrap_or(Ending::TooLong), record);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;
    use crate::play::testing::bundled;

    /// Each bundled game, with its variants and the most players.
    const GAMES: [(&str, &[&str], usize); 4] = [
        ("stool", &[], 6),
        ("thrones", &[], 10),
        ("snap", &["easy"], 6),
        ("snap", &["hard"], 6),
    ];

    fn setup(players: usize) -> Setup {
        Setup {
            players,
            copies: 1,
            bot: Bot::Sensible,
            max_turns: 200_000,
        }
    }

    fn conserves_cards<E: Engine>(
        engine: &E,
        cards: &[CardId],
        players: usize,
        bot: Bot,
        seed: u64,
    ) {
        let mut table = E::Table::default();
        let mut record = GameRecord::new(true);
        let mut expected = cards.to_vec();
        expected.sort_unstable();
        record.restart(seed);
        engine.deal(&mut table, cards, players, &mut record);
        while record.ending.is_none() && record.turns < 1_000 {
            engine.step(&mut table, bot, &mut record);
            let mut found = E::cards(&table);
            found.sort_unstable();
            assert_eq!(found, expected, "{:#?}", record.narration);
        }
    }

    #[test]
    fn every_card_is_in_exactly_one_place_after_every_move() {
        for (name, variants, most) in GAMES {
            let rules = bundled(name, variants);
            for players in 2..=most {
                for seed in 0..12 {
                    play_conserving_cards(&rules, players, seed);
                }
            }
        }
    }

    /// The seed also picks the bot and the number of decks.
    fn play_conserving_cards(rules: &Rules, players: usize, seed: u64) {
        let bot = match seed % 3 {
            0 => Bot::Sensible,
            _ => Bot::Random,
        };
        let cards = rules.cards.repeat(if seed < 2 { 2 } else { 1 });
        match &rules.engine {
            AnyEngine::Shedding(engine) => conserves_cards(engine, &cards, players, bot, seed),
            AnyEngine::Climbing(engine) => conserves_cards(engine, &cards, players, bot, seed),
            AnyEngine::Snap(engine) => conserves_cards(engine, &cards, players, bot, seed),
        }
    }

    #[test]
    fn a_game_in_a_run_is_the_game_that_its_seed_plays_alone() {
        for (name, variants, _) in GAMES {
            let rules = bundled(name, variants);
            let outcomes = |seeds: std::ops::Range<u64>, is_narrated| {
                let mut all = Vec::new();
                let mut record = GameRecord::new(is_narrated);
                rules.play(&rules.cards, setup(3), seeds, &mut record, |_, _, game| {
                    all.push((game.turns, game.winners.clone(), game.plays.clone()));
                });
                all
            };
            let alone = (0..20).flat_map(|seed| outcomes(seed..seed + 1, true));
            assert!(
                alone.eq(outcomes(0..20, false)),
                "{name} keeps something from one game to the next"
            );
        }
    }

    #[test]
    fn progress_counts_every_game_once() {
        let finished = AtomicU64::new(0);
        let tally = bundled("stool", &[]).tally(setup(2), 601, 1, &|games| {
            finished.fetch_add(games, Ordering::Relaxed);
        });
        assert_eq!(finished.into_inner(), 601);
        assert_eq!(tally.games, 601);
        assert_eq!(tally.wins.iter().sum::<u64>(), 601 * WIN);
    }
}
