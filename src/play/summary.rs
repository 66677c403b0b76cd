//! The findings of a playtest, as they are written in JSON.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::cards::intern;
use super::engine::{Bot, Ending};
use super::rules::Rules;
use super::simulate::{GameTally, Plays, Setup, WIN};
use crate::deck::EngineKind;

const CAVEAT: &str = "Bots are weak evidence about people: they follow a few fixed habits, and \
                      never bluff, learn or gang up. Play the game too.";
/// The most bars in the chart of game lengths.
const BARS: u64 = 10;

/// What a run of games showed.
#[derive(Serialize)]
pub struct Summary {
    pub engine: EngineKind,
    pub players: usize,
    pub copies: usize,
    pub bot: Bot,
    pub seed: u64,
    pub games: u64,
    pub unfinished: u64,
    pub unfinished_seeds: Vec<u64>,
    /// A shared win is split evenly, so these add up to the finished games.
    pub wins_by_seat: Vec<f64>,
    pub seats: Vec<SeatRate>,
    /// Absent when no game finished.
    pub length: Option<GameLength>,
    pub endings: Vec<EndingCount>,
    pub cards: Vec<CardPlays>,
    pub caveat: &'static str,
}

/// How often one seat won the games that finished.
#[derive(Serialize)]
pub struct SeatRate {
    pub seat: usize,
    pub win_rate: f64,
    /// The 95% interval.
    pub interval: [f64; 2],
    /// The rate as a multiple of one over the number of players.
    pub fair_share: f64,
}

/// The turns that finished games took.
#[derive(Serialize)]
pub struct GameLength {
    pub mean: f64,
    pub min: u64,
    pub median: u64,
    pub p95: u64,
    pub max: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_minutes: Option<f64>,
    pub histogram: Vec<Bucket>,
}

/// The games that took from `from` to `to` turns, both included.
#[derive(Serialize)]
pub struct Bucket {
    pub from: u64,
    pub to: u64,
    pub games: u64,
}

/// The games that stopped for one reason.
#[derive(Serialize)]
pub struct EndingCount {
    pub ending: Ending,
    pub games: u64,
}

/// How often the cards of one name were played in finished games.
#[derive(Serialize)]
pub struct CardPlays {
    pub name: String,
    pub played: u64,
    pub played_by_winners: u64,
}

impl Rules {
    /// Plays `games` games. `progress` is called, from any thread, with the number just finished.
    pub fn playtest(
        &self,
        setup: Setup,
        games: u64,
        seed: u64,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Summary {
        let tally = self.tally(setup, games, seed, progress);
        let finished: u64 = tally.lengths.values().sum();
        let wins_by_seat = Vec::from_iter(tally.wins.iter().map(|&it| it as f64 / WIN as f64));
        let seats = wins_by_seat.iter().enumerate().map(|(seat, wins)| {
            let win_rate = wins / finished.max(1) as f64;
            SeatRate {
                seat,
                win_rate,
                interval: wilson(win_rate, finished),
                fair_share: win_rate * setup.players as f64,
            }
        });
        let ending = |(&ending, &games)| EndingCount { ending, games };
        Summary {
            engine: self.kind,
            players: setup.players,
            copies: setup.copies,
            bot: setup.bot,
            seed,
            games: tally.games,
            unfinished: tally.games - finished,
            seats: seats.collect(),
            wins_by_seat,
            length: GameLength::of(&tally, finished),
            endings: tally.endings.iter().map(ending).collect(),
            cards: by_name(&self.names, &tally.plays),
            unfinished_seeds: tally.unfinished,
            caveat: CAVEAT,
        }
    }
}

/// Wilson's 95% interval, which stays sensible for few games and for rates near 0 or 1.
fn wilson(rate: f64, games: u64) -> [f64; 2] {
    const Z: f64 = 1.959_964;
    let games = games as f64;
    let centre = games * rate + Z * Z / 2.0;
    let spread = Z * (games * rate * (1.0 - rate) + Z * Z / 4.0).sqrt();
    [centre - spread, centre + spread].map(|end| (end / (games + Z * Z)).clamp(0.0, 1.0))
}

/// Cards that share a name, such as one action in four suits, are counted together.
fn by_name(names: &[String], plays: &[Plays]) -> Vec<CardPlays> {
    let mut cards = Vec::new();
    let mut seen = FxHashMap::default();
    for (name, plays) in names.iter().zip(plays) {
        let index = intern(&mut seen, name);
        if index == cards.len() {
            cards.push(CardPlays {
                name: name.clone(),
                played: 0,
                played_by_winners: 0,
            });
        }
        cards[index].played += plays.total;
        cards[index].played_by_winners += plays.by_winners;
    }
    cards
}

impl GameLength {
    fn of(tally: &GameTally, finished: u64) -> Option<Self> {
        let lengths = &tally.lengths;
        let (&min, _) = lengths.first_key_value()?;
        let (&max, _) = lengths.last_key_value()?;
        let mut all_turns = 0.0;
        for (&turns, &games) in lengths {
            all_turns += turns as f64 * games as f64;
        }
        let mean_minutes = tally.millis as f64 / 60_000.0 / finished as f64;
        Some(Self {
            mean: all_turns / finished as f64,
            min,
            median: percentile(lengths, 50)?,
            p95: percentile(lengths, 95)?,
            max,
            mean_minutes: (tally.millis > 0).then_some(mean_minutes),
            histogram: histogram(lengths, min, percentile(lengths, 99)?, max),
        })
    }
}

/// The fewest turns within which `percent` of the games ended. `None` if there are no games.
fn percentile(lengths: &BTreeMap<u64, u64>, percent: u64) -> Option<u64> {
    let finished: u64 = lengths.values().sum();
    let mut so_far = 0;
    for (&turns, &games) in lengths {
        so_far += games;
        if so_far * 100 >= finished * percent {
            return Some(turns);
        }
    }
    None
}

/// Equal bars from `min` to `tail`. The last also takes the games beyond that, which would
/// otherwise squeeze most games into the first.
fn histogram(lengths: &BTreeMap<u64, u64>, min: u64, tail: u64, max: u64) -> Vec<Bucket> {
    let width = (tail - min + 1).div_ceil(BARS);
    let mut buckets = Vec::new();
    for bar in 0..BARS {
        let from = min + bar * width;
        if from > max {
            break;
        }
        let is_last = bar + 1 == BARS;
        let to = if is_last {
            max
        } else {
            max.min(from + width - 1)
        };
        let games = lengths.range(from..=to).map(|(_, games)| games).sum();
        buckets.push(Bucket { from, to, games });
    }
    buckets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_wilsons() {
        let rounded = |rate, games| wilson(rate, games).map(|end| (end * 1e4).round() / 1e4);
        assert_eq!(rounded(0.5, 100), [0.4038, 0.5962]);
        assert_eq!(rounded(0.0, 10), [0.0, 0.2775]);
        assert_eq!(rounded(0.0, 0), [0.0, 1.0]);
    }
}
