//! What each move and each card does in a shedding game.

use super::table::{SheddingMove, SheddingStage};
use super::{CardRules, Shedding, SheddingEffect};
use crate::base::diag::plural;
use crate::play::cards::CardId;
use crate::play::engine::{Ending, Seat, Turn, card_names, narrate};

impl Turn<'_, Shedding> {
    /// Shuffles the pile, deals from it and turns up the first card.
    pub fn deal(&mut self, players: usize) {
        let table = &mut *self.table;
        self.record.shuffle(&mut table.pile);
        table.hands.resize_with(players, Vec::new);
        for (seat, hand) in table.hands.iter_mut().enumerate() {
            hand.clear();
            hand.extend(table.pile.drain(table.pile.len() - self.rules.hand..));
            narrate!(
                self,
                "Seat {seat} is dealt {}.",
                card_names(&self.rules.labels, hand)
            );
        }
        self.open();
    }

    /// Turns up the first card, as though the dealer had played it.
    pub fn open(&mut self) {
        let table = &mut *self.table;
        table.turn = 0;
        table.clockwise = true;
        table.skip = false;
        table.blocked_turns = 0;
        table.discards.clear();
        table.discards.extend(table.pile.pop());
        let label = &self.rules.labels[table.top()];
        narrate!(self, "Seat 0 turns up {label}.");
        if self.top().effect == Some(SheddingEffect::CountUp) {
            self.finish(0);
        } else {
            self.act();
        }
    }

    /// Makes a move, which must be one of `SheddingTable::legal_moves`.
    pub fn apply(&mut self, choice: SheddingMove) {
        let seat = self.table.mover();
        match (choice, self.table.stage) {
            (SheddingMove::Play(at), _) => {
                self.record.turns += 1;
                self.discard(seat, at);
                self.act();
            }
            (SheddingMove::Draw, _) => {
                self.record.turns += 1;
                self.draw_for_turn(seat);
            }
            (SheddingMove::Clockwise(clockwise), _) => {
                self.set_direction(clockwise);
                self.finish(seat);
            }
            (SheddingMove::Target(target), _) => {
                narrate!(self, "Seat {seat} picks seat {target}.");
                self.table.stage = SheddingStage::Answer(target);
            }
            (SheddingMove::TurnBack(at), _) => self.turn_back(seat, at),
            (SheddingMove::Accept, _) => self.accept(seat),
            (SheddingMove::Give(at), SheddingStage::Give { to, left }) => self.give(at, to, left),
            (SheddingMove::Give(_), stage) => unreachable!("giving is not legal at {stage:?}"),
            (SheddingMove::CountUp(true), _) => self.count_up(seat),
            (SheddingMove::CountUp(false), _) => self.finish(seat),
            (SheddingMove::Suit(suit), _) => {
                self.table.suit = suit;
                narrate!(self, "Seat {seat} names {}.", self.rules.suits[suit]);
                self.pass_turn();
            }
        }
    }

    /// The card on top of the discards.
    fn top(&self) -> CardRules {
        self.rules.faces[self.table.top()]
    }

    fn discard(&mut self, seat: Seat, at: usize) {
        let card = self.table.hands[seat].remove(at);
        self.table.discards.push(card);
        self.table.blocked_turns = 0;
        self.record.plays.push((seat, card));
        narrate!(
            self,
            "Seat {seat} plays {} and holds {}.",
            self.rules.labels[card],
            plural(self.table.hands[seat].len(), "card")
        );
    }

    /// How many cards the attack on top of the discards would give: none, for a swap.
    fn offered(&self) -> usize {
        let held = self.table.hands[self.table.turn].len();
        self.top().amount.min(held)
    }

    fn turn_back(&mut self, seat: Seat, at: usize) {
        let offered = self.offered();
        self.discard(seat, at);
        narrate!(self, "Seat {seat} has turned the attack back.");
        self.draw(self.table.turn, offered);
        self.finish(seat);
    }

    fn accept(&mut self, seat: Seat) {
        if self.top().effect == Some(SheddingEffect::Swap) {
            let attacker = self.table.turn;
            self.table.hands.swap(attacker, seat);
            narrate!(self, "Seats {attacker} and {seat} swap hands.");
            self.finish(attacker);
        } else {
            let left = self.offered();
            self.table.stage = SheddingStage::Give { to: seat, left };
        }
    }

    /// Hands over one of the `left` cards that are still to be given.
    fn give(&mut self, at: usize, to: Seat, left: usize) {
        let seat = self.table.turn;
        let card = self.table.hands[seat].remove(at);
        self.table.hands[to].push(card);
        let label = &self.rules.labels[card];
        narrate!(self, "Seat {seat} gives {label} to seat {to}.");
        if left > 1 {
            self.table.stage = SheddingStage::Give { to, left: left - 1 };
        } else {
            self.finish(seat);
        }
    }

    /// Starts the effect of the card on top of the discards. A player's last card has none.
    fn act(&mut self) {
        let seat = self.table.turn;
        let face = self.top();
        let held = self.table.hands[seat].len();
        if held == 0 {
            return self.finish(seat);
        }
        match face.effect {
            Some(SheddingEffect::Give | SheddingEffect::Swap) => {
                self.table.stage = SheddingStage::Target
            }
            Some(SheddingEffect::Direction) => self.table.stage = SheddingStage::Direction,
            Some(SheddingEffect::CountUp) if held <= face.amount => {
                self.table.stage = SheddingStage::CountUp
            }
            _ => {
                self.act_at_once(seat, face);
                self.finish(seat);
            }
        }
    }

    /// Follows the effects that leave nothing to decide.
    fn act_at_once(&mut self, seat: Seat, face: CardRules) {
        match face.effect {
            Some(SheddingEffect::OthersDraw) => {
                let mut other = self.table.after(seat);
                while other != seat {
                    self.draw(other, face.amount);
                    other = self.table.after(other);
                }
            }
            Some(SheddingEffect::NextDraws) => {
                self.draw(self.table.after(seat), face.amount);
                self.table.skip = true;
            }
            Some(SheddingEffect::Skip) => self.table.skip = true,
            Some(SheddingEffect::Reverse) => self.set_direction(!self.table.clockwise),
            _ => {}
        }
    }

    /// Ends the effect of the top card, which `seat` played. Only now can an empty hand win.
    fn finish(&mut self, seat: Seat) {
        if self.table.hands[seat].is_empty() {
            self.record.end(Ending::EmptyHand, [seat]);
        } else if let Some(suit) = self.top().suit {
            self.table.suit = suit;
            self.pass_turn();
        } else {
            self.table.stage = SheddingStage::Suit(seat);
        }
    }

    fn pass_turn(&mut self) {
        let table = &mut *self.table;
        table.turn = table.after(table.turn);
        table.stage = SheddingStage::Play;
        if table.skip {
            table.skip = false;
            narrate!(self, "Seat {} misses a turn.", table.turn);
            table.turn = table.after(table.turn);
        }
    }

    fn set_direction(&mut self, clockwise: bool) {
        self.table.clockwise = clockwise;
        let prefix = if clockwise { "" } else { "anti" };
        narrate!(self, "Play goes {prefix}clockwise.");
    }

    fn draw_for_turn(&mut self, seat: Seat) {
        let hand = &self.table.hands[seat];
        let mut most = self.rules.draw;
        self.table.blocked_turns += 1;
        // Nobody can see whether a draw is by choice, so a card that fits is played either way.
        if hand.iter().any(|&card| self.table.fits(self.rules, card)) {
            narrate!(self, "Seat {seat} chooses not to play.");
            self.table.blocked_turns = 0;
            most = 1;
        }
        for _ in 0..most {
            let Some(card) = self.draw_one(seat) else {
                break;
            };
            self.table.blocked_turns = 0;
            if self.table.fits(self.rules, card) {
                self.discard(seat, self.table.hands[seat].len() - 1);
                return self.act();
            }
        }
        if self.table.blocked_turns == self.table.hands.len() {
            self.record.end(Ending::Stuck, []);
        } else {
            self.pass_turn();
        }
    }

    fn draw(&mut self, seat: Seat, cards: usize) {
        for _ in 0..cards {
            if self.draw_one(seat).is_none() {
                break;
            }
        }
    }

    fn draw_one(&mut self, seat: Seat) -> Option<CardId> {
        let table = &mut *self.table;
        if table.pile.is_empty() && table.discards.len() > 1 {
            let under_top = table.discards.len() - 1;
            table.pile.extend(table.discards.drain(..under_top));
            self.record.shuffle(&mut table.pile);
            narrate!(self, "The discards are shuffled into a new pile.");
        }
        let Some(card) = table.pile.pop() else {
            narrate!(self, "Seat {seat} has nothing to draw.");
            return None;
        };
        table.hands[seat].push(card);
        let label = &self.rules.labels[card];
        narrate!(self, "Seat {seat} draws {label}.");
        Some(card)
    }

    fn count_up(&mut self, caller: Seat) {
        let rules = self.rules;
        let hands = &self.table.hands;
        narrate!(
            self,
            "Seat {caller} ends the game. In points, {}.",
            scores(rules, hands)
        );
        let fewest = hands.iter().map(|hand| rules.points(hand)).min();
        let has_fewest = |&seat: &Seat| Some(rules.points(&hands[seat])) == fewest;
        let winners = (0..hands.len()).filter(has_fewest);
        self.record.end(Ending::CountUp, winners);
    }
}

/// "seat 0 has 12, seat 1 has 3".
fn scores(rules: &Shedding, hands: &[Vec<CardId>]) -> String {
    let mut scores = Vec::new();
    for (seat, hand) in hands.iter().enumerate() {
        scores.push(format!("seat {seat} has {}", rules.points(hand)));
    }
    scores.join(", ")
}
