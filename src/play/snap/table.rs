//! A snap game's piles, and who is still in.

use std::collections::VecDeque;

use crate::play::cards::CardId;
use crate::play::engine::Seat;

/// The times that everyone goes through their pile, with no pair, before they all shuffle.
const PASSES: u32 = 2;

/// Where every card lies, and who flips next.
#[derive(Default)]
pub struct SnapTable {
    pub(super) players: Vec<Player>,
    /// Face up, with its top card last.
    pub(super) centre: Vec<CardId>,
    /// The card that the next flip could pair with, and who flipped it.
    pub(super) last: Option<(Seat, CardId)>,
    pub(super) turn: Seat,
    /// Whether everyone has shuffled since the last pair.
    pub(super) shuffled: bool,
}

/// One seat's two piles.
#[derive(Default)]
pub struct Player {
    /// Flipped from the front.
    pub(super) down: VecDeque<CardId>,
    /// With its top card last.
    pub(super) up: Vec<CardId>,
    /// Times that they have turned their pile over since the last pair or shuffle.
    pub(super) passes: u32,
    /// Whether they are dealt in if the centre is shared out.
    pub(super) has_stake: bool,
}

impl Player {
    /// Their cards, face up and face down.
    pub(super) fn held(&self) -> usize {
        self.down.len() + self.up.len()
    }

    /// Whether more flips of their cards, in this order, would show nothing new.
    pub(super) fn is_spent(&self) -> bool {
        self.held() == 0 || self.passes >= PASSES
    }
}

impl SnapTable {
    /// The first player, from the one whose turn it is, who has a card.
    pub(super) fn flipper(&self) -> Option<Seat> {
        let players = self.players.len();
        let mut seats = (0..players).map(|step| (self.turn + step) % players);
        seats.find(|&seat| self.players[seat].held() > 0)
    }

    /// A player's last card keeps them in until the flip that could pair with it.
    pub(super) fn is_in(&self, seat: Seat) -> bool {
        self.players[seat].held() > 0 || matches!(self.last, Some((by, _)) if by == seat)
    }

    /// The only player who is still in, if they have cards.
    pub(super) fn survivor(&self) -> Option<Seat> {
        let mut still_in = (0..self.players.len()).filter(|&seat| self.is_in(seat));
        let seat = still_in.next()?;
        let is_alone = still_in.next().is_none();
        (is_alone && self.players[seat].held() > 0).then_some(seat)
    }

    pub(super) fn clear_stakes(&mut self) {
        for player in &mut self.players {
            player.has_stake = false;
        }
    }
}
