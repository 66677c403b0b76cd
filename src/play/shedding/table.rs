//! A shedding game's state, the moves that it allows, and what the player to move can see.

use super::{Shedding, SheddingEffect};
use crate::play::cards::CardId;
use crate::play::engine::{HandSizes, Seat};

/// Where every card lies, and whose move it is.
#[derive(Default)]
pub struct SheddingTable {
    /// Face down, with its top card last.
    pub(super) pile: Vec<CardId>,
    pub(super) discards: Vec<CardId>,
    pub(super) hands: Vec<Vec<CardId>>,
    /// The suit to match, which a wild card's player names.
    pub(super) suit: usize,
    pub(super) clockwise: bool,
    /// Whose turn it is. A player who answers an attack moves within it.
    pub(super) turn: Seat,
    pub(super) stage: SheddingStage,
    /// Whether the next player misses a turn.
    pub(super) skip: bool,
    /// Turns in a row on which the player could neither play nor draw.
    pub(super) blocked_turns: usize,
    /// Storage for the legal moves.
    pub(super) moves: Vec<SheddingMove>,
}

/// The decision that the game is waiting for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SheddingStage {
    #[default]
    Play,
    Direction,
    Target,
    Answer(Seat),
    Give {
        to: Seat,
        left: usize,
    },
    CountUp,
    Suit(Seat),
}

/// Cards are named by their place in the mover's hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SheddingMove {
    Play(usize),
    Draw,
    Clockwise(bool),
    Target(Seat),
    TurnBack(usize),
    Accept,
    Give(usize),
    CountUp(bool),
    Suit(usize),
}

/// All that a bot may know when it chooses a move.
pub struct SheddingView<'a> {
    pub seat: Seat,
    pub hand: &'a [CardId],
    pub sizes: HandSizes<'a>,
    pub top: CardId,
    /// Whether the pile and the discards that would refill it have one card at most to give.
    pub little_to_draw: bool,
    /// The player whose turn it is.
    pub turn: Seat,
}

impl SheddingTable {
    /// The card to match. There is always one, since a game opens by turning one up.
    pub(super) fn top(&self) -> CardId {
        self.discards[self.discards.len() - 1]
    }

    /// The next seat in the direction of play.
    pub(super) fn after(&self, seat: Seat) -> Seat {
        let players = self.hands.len();
        let step = if self.clockwise { 1 } else { players - 1 };
        (seat + step) % players
    }

    /// Who must decide now, which is not always the player whose turn it is.
    pub(super) fn mover(&self) -> Seat {
        match self.stage {
            SheddingStage::Answer(seat) | SheddingStage::Suit(seat) => seat,
            _ => self.turn,
        }
    }

    /// Whether a card is wild, or matches the suit or the rank.
    pub(super) fn fits(&self, rules: &Shedding, card: CardId) -> bool {
        let face = &rules.faces[card];
        face.suit.is_none_or(|suit| suit == self.suit) || face.rank == rules.faces[self.top()].rank
    }

    /// Replaces `moves` with those open to the mover, of which there is at least one.
    pub(super) fn legal_moves(&self, rules: &Shedding, moves: &mut Vec<SheddingMove>) {
        let hand = &self.hands[self.mover()];
        moves.clear();
        match self.stage {
            SheddingStage::Play => {
                let fitting = (0..hand.len()).filter(|&at| self.fits(rules, hand[at]));
                moves.extend(fitting.map(SheddingMove::Play));
                moves.push(SheddingMove::Draw);
            }
            SheddingStage::Direction => moves.extend([true, false].map(SheddingMove::Clockwise)),
            SheddingStage::Target => {
                let others = (0..self.hands.len()).filter(|&seat| seat != self.turn);
                moves.extend(others.map(SheddingMove::Target));
            }
            SheddingStage::Answer(_) => {
                let answers =
                    |&at: &usize| rules.faces[hand[at]].effect == Some(SheddingEffect::TurnBack);
                moves.extend((0..hand.len()).filter(answers).map(SheddingMove::TurnBack));
                moves.push(SheddingMove::Accept);
            }
            SheddingStage::Give { .. } => moves.extend((0..hand.len()).map(SheddingMove::Give)),
            SheddingStage::CountUp => moves.extend([true, false].map(SheddingMove::CountUp)),
            SheddingStage::Suit(_) => moves.extend((0..rules.suits.len()).map(SheddingMove::Suit)),
        }
    }

    /// What the mover may know.
    pub(super) fn view(&self) -> SheddingView<'_> {
        let seat = self.mover();
        SheddingView {
            seat,
            hand: &self.hands[seat],
            sizes: HandSizes::new(&self.hands),
            top: self.top(),
            little_to_draw: self.pile.len() + self.discards.len() <= 2,
            turn: self.turn,
        }
    }
}
