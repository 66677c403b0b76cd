//! The race to call a pair: how fast each player is, and whether they are right.

use crate::deck::EngineOptions;
use crate::play::engine::{Bot, GameRecord};

/// How fast and how accurate the players are. The defaults are guesses at a family's pace, not
/// measurements.
pub struct Reflexes {
    reaction_ms: f64,
    tie_ms: u64,
    /// The share of a sensible bot's calls that are wrong.
    slips: f64,
    /// The same for a bot that guesses.
    guesses: f64,
}

/// One player's shout: how long after the flip it came, and whether it was the card's call.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub millis: u64,
    pub right: bool,
}

/// Who won or lost a race between two callers, who are numbered 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallOutcome {
    Right(usize),
    Wrong(usize),
    Tie,
    BothWrong,
}

impl Reflexes {
    /// `calls` is the number of different things that there are to shout.
    pub fn new(options: &EngineOptions, calls: usize) -> Self {
        let slips = match options.wrong_calls {
            _ if calls <= 1 => 0.0,
            Some(share) => share.0,
            None => 0.1,
        };
        Self {
            reaction_ms: options.reaction_ms.unwrap_or(700) as f64,
            tie_ms: options.tie_ms.unwrap_or(20),
            slips,
            guesses: 1.0 - 1.0 / calls.max(1) as f64,
        }
    }

    /// One player's call on a pair.
    pub fn call(&self, bot: Bot, record: &mut GameRecord) -> Call {
        let wrong = match bot {
            Bot::Sensible => self.slips,
            Bot::Random => self.guesses,
        };
        // From half the average to half as much again, and most often near the middle.
        let pace = 0.5 + (record.fraction() + record.fraction()) / 2.0;
        Call {
            millis: (self.reaction_ms * pace) as u64,
            right: record.fraction() >= wrong,
        }
    }

    /// The first call decides. Of two at once, a right one beats a wrong one.
    pub fn judge(&self, calls: [Call; 2]) -> CallOutcome {
        let [first, second] = by_speed(calls);
        let at_once = calls[second].millis - calls[first].millis < self.tie_ms.max(1);
        match (calls[first].right, calls[second].right) {
            (true, true) if at_once => CallOutcome::Tie,
            (false, false) if at_once => CallOutcome::BothWrong,
            (false, true) if at_once => CallOutcome::Right(second),
            (true, _) => CallOutcome::Right(first),
            (false, _) => CallOutcome::Wrong(first),
        }
    }
}

/// The two callers, the quicker first.
pub fn by_speed(calls: [Call; 2]) -> [usize; 2] {
    let first = usize::from(calls[1].millis < calls[0].millis);
    [first, 1 - first]
}
