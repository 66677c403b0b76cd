//! The sensible climbing bot: it makes sure of a play, keeps its best cards and passes its worst.

use super::table::{ClimbingMove, ClimbingView};
use super::{Climbing, ClimbingCard};
use crate::play::cards::CardId;

/// The worth of the best number card. Specials are worth more, since they can always be played.
const BEST_NUMBER: i64 = 100;

/// How good a legal move looks.
pub fn merit(rules: &Climbing, view: &ClimbingView, choice: ClimbingMove) -> i64 {
    match choice {
        // The first card is the cheapest that can be played, and the second is one to pass on.
        ClimbingMove::Commit(at) => {
            let card = view.hand[at];
            let makes_safe = view.chosen.is_empty() && view.demand.allows(rules.faces[card]);
            i64::from(makes_safe) * 10 * BEST_NUMBER - worth(rules, card)
        }
        ClimbingMove::Play(at) => play(rules, view, at),
        ClimbingMove::Pass(at) => -worth(rules, view.chosen[at]),
        // The shortest hand is the nearest to running out.
        ClimbingMove::Steal(victim) => -view.sizes.of(victim),
        ClimbingMove::Retire => 0,
    }
}

/// Weighs what would be kept, passed and gained, and how high the next player would have to go.
fn play(rules: &Climbing, view: &ClimbingView, played: usize) -> i64 {
    let others = view
        .chosen
        .iter()
        .enumerate()
        .filter(|(at, _)| *at != played);
    let worths = others.map(|(_, &card)| worth(rules, card));
    let passed = worths.clone().min().unwrap_or(0);
    let kept = worths.sum::<i64>() - passed;

    let kind = rules.faces[view.chosen[played]];
    let gained = match kind {
        ClimbingCard::Draw(_) | ClimbingCard::Steal(_) => BEST_NUMBER,
        _ => 0,
    };
    let height = match kind {
        ClimbingCard::Number { height, .. } | ClimbingCard::Set { height } => height,
        _ => view.demand.height,
    };
    kept - passed + gained + scaled(rules, height) / 2
}

fn worth(rules: &Climbing, card: CardId) -> i64 {
    match rules.faces[card] {
        ClimbingCard::Number { height, .. } => scaled(rules, height),
        ClimbingCard::Draw(_) | ClimbingCard::Steal(_) => BEST_NUMBER + 40,
        _ => BEST_NUMBER + 10,
    }
}

fn scaled(rules: &Climbing, height: usize) -> i64 {
    height as i64 * BEST_NUMBER / rules.top_height as i64
}
