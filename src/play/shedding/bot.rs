//! The sensible shedding bot: it sheds fast, saves its wild cards and hinders the leader.

use super::table::{SheddingMove, SheddingView};
use super::{Shedding, SheddingEffect};
use crate::play::cards::CardId;

/// Better than any move that does not win on the spot.
const WINNING: i64 = 1_000_000;

/// How good a legal move looks. Drawing, and accepting an attack, are worth 0.
pub fn merit(rules: &Shedding, view: &SheddingView, choice: SheddingMove) -> i64 {
    match choice {
        SheddingMove::Play(at) => play(rules, view, view.hand[at]),
        SheddingMove::Draw | SheddingMove::Accept | SheddingMove::CountUp(false) => 0,
        SheddingMove::Clockwise(clockwise) => direction(view, clockwise),
        SheddingMove::Target(seat) => -view.sizes.of(seat),
        SheddingMove::TurnBack(_) => turn_back(rules, view),
        SheddingMove::Give(at) => -usefulness(rules, view, view.hand[at]),
        SheddingMove::CountUp(true) if likely_lowest(rules, view, rules.points(view.hand)) => 1,
        SheddingMove::CountUp(true) => -1,
        SheddingMove::Suit(suit) => in_suit(rules, view, suit),
    }
}

/// The neighbour with more cards should go next.
fn direction(view: &SheddingView, clockwise: bool) -> i64 {
    // With the pile gone, a fixed habit could send two cards to and fro for ever, so chance
    // decides.
    if view.little_to_draw {
        return 0;
    }
    let players = view.sizes.players();
    let step = if clockwise { 1 } else { players - 1 };
    view.sizes.of((view.seat + step) % players)
}

/// Any attack is worth turning back, apart from a swap that brings a smaller hand.
fn turn_back(rules: &Shedding, view: &SheddingView) -> i64 {
    let is_swap = rules.faces[view.top].effect == Some(SheddingEffect::Swap);
    let left = view.hand.len() as i64 - 1;
    let is_welcome = is_swap && view.sizes.of(view.turn) < left;
    if is_welcome { -1 } else { 1 }
}

fn play(rules: &Shedding, view: &SheddingView, card: CardId) -> i64 {
    let face = rules.faces[card];
    let shedding = match face.suit {
        // Staying in a long suit keeps the next turn open.
        Some(suit) => 100 + 5 * in_suit(rules, view, suit) + face.points.clamp(0, 10),
        None => 50,
    };
    shedding + effect(rules, view, card)
}

/// What a card's effect adds to the merit of playing it.
fn effect(rules: &Shedding, view: &SheddingView, card: CardId) -> i64 {
    let face = rules.faces[card];
    let amount = face.amount as i64;
    let left = view.hand.len() as i64 - 1;
    if left == 0 {
        return WINNING;
    }
    match face.effect {
        Some(SheddingEffect::Give) if left <= amount => WINNING,
        Some(SheddingEffect::Give) => 15 * amount,
        Some(SheddingEffect::CountUp) if left <= amount => {
            let points_left = rules.points(view.hand) - face.points;
            let would_win = likely_lowest(rules, view, points_left);
            if would_win { WINNING / 2 } else { 0 }
        }
        Some(SheddingEffect::Swap) => 40 * (left - smallest_rival(view)),
        // It would do little but hand on the card beneath, and two of them could circle for ever.
        Some(SheddingEffect::OthersDraw | SheddingEffect::NextDraws) if view.little_to_draw => -99,
        Some(SheddingEffect::OthersDraw | SheddingEffect::NextDraws | SheddingEffect::Skip) => 20,
        // Worth more in the hand, as a defence.
        Some(SheddingEffect::TurnBack) => -20,
        _ => 0,
    }
}

/// How much a card is worth keeping.
fn usefulness(rules: &Shedding, view: &SheddingView, card: CardId) -> i64 {
    let face = rules.faces[card];
    let action = if face.effect.is_some() { 30 } else { 0 };
    let matching = match face.suit {
        Some(suit) => 5 * in_suit(rules, view, suit) - face.points.clamp(0, 10),
        None => 100,
    };
    action + matching
}

fn in_suit(rules: &Shedding, view: &SheddingView, suit: usize) -> i64 {
    let suits = view.hand.iter().map(|&card| rules.faces[card].suit);
    suits.filter(|&own| own == Some(suit)).count() as i64
}

fn smallest_rival(view: &SheddingView) -> i64 {
    let rivals = (0..view.sizes.players()).filter(|&seat| seat != view.seat);
    rivals.map(|seat| view.sizes.of(seat)).min().unwrap_or(0)
}

fn likely_lowest(rules: &Shedding, view: &SheddingView, points: i64) -> bool {
    points < smallest_rival(view) * rules.mean_points
}
