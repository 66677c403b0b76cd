//! A climbing game's state, the moves that it allows, and what the player to move can see.

use super::{Climbing, ClimbingCard};
use crate::play::cards::CardId;
use crate::play::engine::{HandSizes, Seat};

/// Where every card lies, and whose move it is.
#[derive(Default)]
pub struct ClimbingTable {
    /// Face down, with its top card last.
    pub(super) pile: Vec<CardId>,
    /// The card that gives the stack its value. At the start of a phase there is none.
    pub(super) top: Option<CardId>,
    /// The rest of the stack, from which the pile is refilled.
    pub(super) under: Vec<CardId>,
    /// The special cards beside the stack, which limit what can be played.
    pub(super) beside: Vec<CardId>,
    pub(super) hands: Vec<Vec<CardId>>,
    /// The cards that the mover has put down, and then the one that they picked up.
    pub(super) chosen: Vec<CardId>,
    /// Face down, waiting for the next player.
    pub(super) passed: Option<CardId>,
    /// The cards of eliminated players.
    pub(super) out: Vec<CardId>,
    pub(super) playing: Vec<bool>,
    pub(super) dealer: Seat,
    pub(super) second_phase: bool,
    /// Whether this is the dealer's first turn of the phase.
    pub(super) opening: bool,
    pub(super) turn: Seat,
    pub(super) stage: ClimbingStage,
    /// Storage for the legal moves.
    pub(super) moves: Vec<ClimbingMove>,
}

/// The decision that the game is waiting for. Later ones carry the card that was played.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ClimbingStage {
    #[default]
    Commit,
    Play,
    Pass(CardId),
    Steal(usize),
}

/// `Commit` names a place in the hand; `Play` and `Pass` name one among the chosen cards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClimbingMove {
    Commit(usize),
    Play(usize),
    Pass(usize),
    Steal(Seat),
    /// The only move of a player with no cards, or none that can be played.
    Retire,
}

/// What a number card must do to be played.
#[derive(Clone, Copy)]
pub struct Demand {
    pub height: usize,
    gap: usize,
    odd: Option<bool>,
}

impl Demand {
    /// Whether a card can be played. A special card always can.
    pub(super) fn allows(self, kind: ClimbingCard) -> bool {
        let ClimbingCard::Number { height, odd } = kind else {
            return true;
        };
        height >= self.height + self.gap && self.odd.is_none_or(|wanted| wanted == odd)
    }
}

/// All that a bot may know when it chooses a move. The passed card shows among `chosen` only once
/// two cards are committed.
pub struct ClimbingView<'a> {
    pub hand: &'a [CardId],
    pub chosen: &'a [CardId],
    pub demand: Demand,
    pub sizes: HandSizes<'a>,
}

impl ClimbingTable {
    /// The next player to the left who is still in.
    pub(super) fn after(&self, seat: Seat) -> Seat {
        let players = self.playing.len();
        let mut others = (1..players).map(|step| (seat + step) % players);
        others.find(|&next| self.playing[next]).unwrap_or(seat)
    }

    /// Puts every card back in the pile.
    pub(super) fn gather(&mut self) {
        for hand in &mut self.hands {
            self.pile.append(hand);
        }
        self.pile.append(&mut self.under);
        self.pile.append(&mut self.beside);
        self.pile.append(&mut self.chosen);
        self.pile.append(&mut self.out);
        self.pile.extend(self.top.take());
        self.pile.extend(self.passed.take());
    }

    /// What the cards on and beside the stack ask of the next number.
    pub(super) fn demand(&self, rules: &Climbing) -> Demand {
        let mut demand = Demand {
            height: 0,
            gap: 1,
            odd: None,
        };
        for &card in self.top.iter().chain(&self.beside) {
            match rules.faces[card] {
                ClimbingCard::Number { height, .. } | ClimbingCard::Set { height } => {
                    demand.height = height
                }
                ClimbingCard::Parity { odd } => demand.odd = Some(odd),
                ClimbingCard::BeatBy(gap) => demand.gap = demand.gap.max(gap),
                _ => {}
            }
        }
        demand
    }

    /// The other players who have a card to take.
    pub(super) fn victims(&self) -> impl Iterator<Item = Seat> {
        (0..self.hands.len()).filter(|&seat| seat != self.turn && !self.hands[seat].is_empty())
    }

    /// Replaces `moves` with those open to the mover, of which there is at least one.
    pub(super) fn legal_moves(&self, rules: &Climbing, moves: &mut Vec<ClimbingMove>) {
        moves.clear();
        match self.stage {
            ClimbingStage::Commit => {
                moves.extend((0..self.hands[self.turn].len()).map(ClimbingMove::Commit))
            }
            ClimbingStage::Play => {
                let demand = self.demand(rules);
                let is_allowed = |&at: &usize| demand.allows(rules.faces[self.chosen[at]]);
                moves.extend(
                    (0..self.chosen.len())
                        .filter(is_allowed)
                        .map(ClimbingMove::Play),
                );
            }
            ClimbingStage::Pass(_) => moves.extend((0..self.chosen.len()).map(ClimbingMove::Pass)),
            ClimbingStage::Steal(_) => moves.extend(self.victims().map(ClimbingMove::Steal)),
        }
        if moves.is_empty() {
            moves.push(ClimbingMove::Retire);
        }
    }

    /// What the mover may know.
    pub(super) fn view(&self, rules: &Climbing) -> ClimbingView<'_> {
        ClimbingView {
            hand: &self.hands[self.turn],
            chosen: &self.chosen,
            demand: self.demand(rules),
            sizes: HandSizes::new(&self.hands),
        }
    }
}
