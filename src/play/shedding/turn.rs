//! What each move and each card does in a shedding game.

use super::table::{Move, Stage, Table};
use super::{Effect, Shedding, Traits};
use crate::base::diag::plural;
use crate::play::engine::{Ending, Record, Seat, say};
use crate::play::faces::Face;

/// A game in progress, for as long as one move takes.
pub struct Turn<'a> {
    rules: &'a Shedding,
    table: &'a mut Table,
    record: &'a mut Record,
}

impl<'a> Turn<'a> {
    /// Takes the game up where the table stands.
    pub fn new(rules: &'a Shedding, table: &'a mut Table, record: &'a mut Record) -> Self {
        Self {
            rules,
            table,
            record,
        }
    }

    /// Turns up the first card, as though the dealer had played it.
    pub fn open(&mut self) {
        let table = &mut *self.table;
        table.turn = 0;
        table.clockwise = true;
        table.skip = false;
        table.idle = 0;
        table.discards.clear();
        table.discards.extend(table.pile.pop());
        let label = &self.rules.labels[table.top()];
        say!(self.record, "Seat 0 turns up {label}.");
        if self.top().effect == Some(Effect::CountUp) {
            self.finish(0);
        } else {
            self.act();
        }
    }

    /// Makes a move, which must be one of `Table::legal_moves`.
    pub fn apply(&mut self, choice: Move) {
        let seat = self.table.mover();
        match (choice, self.table.stage) {
            (Move::Play(at), _) => {
                self.record.turns += 1;
                self.discard(seat, at);
                self.act();
            }
            (Move::Draw, _) => {
                self.record.turns += 1;
                self.draw_for_turn(seat);
            }
            (Move::Clockwise(clockwise), _) => {
                self.set_direction(clockwise);
                self.finish(seat);
            }
            (Move::Target(target), _) => {
                say!(self.record, "Seat {seat} picks seat {target}.");
                self.table.stage = Stage::Answer(target);
            }
            (Move::TurnBack(at), _) => self.turn_back(seat, at),
            (Move::Accept, _) => self.accept(seat),
            (Move::Give(at), Stage::Give { to, left }) => self.give(at, to, left),
            (Move::Give(_), stage) => unreachable!("giving is not legal at {stage:?}"),
            (Move::CountUp(true), _) => self.count_up(seat),
            (Move::CountUp(false), _) => self.finish(seat),
            (Move::Suit(suit), _) => {
                self.table.suit = suit;
                say!(self.record, "Seat {seat} names {}.", self.rules.suits[suit]);
                self.pass_turn();
            }
        }
    }

    /// The card on top of the discards.
    fn top(&self) -> Traits {
        self.rules.faces[self.table.top()]
    }

    fn discard(&mut self, seat: Seat, at: usize) {
        let card = self.table.hands[seat].remove(at);
        self.table.discards.push(card);
        self.table.idle = 0;
        self.record.plays.push((seat, card));
        say!(
            self.record,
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
        say!(self.record, "Seat {seat} has turned the attack back.");
        self.draw(self.table.turn, offered);
        self.finish(seat);
    }

    fn accept(&mut self, seat: Seat) {
        if self.top().effect == Some(Effect::Swap) {
            let attacker = self.table.turn;
            self.table.hands.swap(attacker, seat);
            say!(self.record, "Seats {attacker} and {seat} swap hands.");
            self.finish(attacker);
        } else {
            let left = self.offered();
            self.table.stage = Stage::Give { to: seat, left };
        }
    }

    /// Hands over one of the `left` cards that are still to be given.
    fn give(&mut self, at: usize, to: Seat, left: usize) {
        let seat = self.table.turn;
        let card = self.table.hands[seat].remove(at);
        self.table.hands[to].push(card);
        let label = &self.rules.labels[card];
        say!(self.record, "Seat {seat} gives {label} to seat {to}.");
        if left > 1 {
            self.table.stage = Stage::Give { to, left: left - 1 };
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
            Some(Effect::Give | Effect::Swap) => self.table.stage = Stage::Target,
            Some(Effect::Direction) => self.table.stage = Stage::Direction,
            Some(Effect::CountUp) if held <= face.amount => self.table.stage = Stage::CountUp,
            _ => {
                self.act_at_once(seat, face);
                self.finish(seat);
            }
        }
    }

    /// Follows the effects that leave nothing to decide.
    fn act_at_once(&mut self, seat: Seat, face: Traits) {
        match face.effect {
            Some(Effect::OthersDraw) => {
                let mut other = self.table.after(seat);
                while other != seat {
                    self.draw(other, face.amount);
                    other = self.table.after(other);
                }
            }
            Some(Effect::NextDraws) => {
                self.draw(self.table.after(seat), face.amount);
                self.table.skip = true;
            }
            Some(Effect::Skip) => self.table.skip = true,
            Some(Effect::Reverse) => self.set_direction(!self.table.clockwise),
            Some(Effect::Give | Effect::Swap | Effect::Direction) => {}
            Some(Effect::CountUp | Effect::TurnBack) | None => {}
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
            self.table.stage = Stage::Suit(seat);
        }
    }

    fn pass_turn(&mut self) {
        let table = &mut *self.table;
        table.turn = table.after(table.turn);
        table.stage = Stage::Play;
        if table.skip {
            table.skip = false;
            say!(self.record, "Seat {} misses a turn.", table.turn);
            table.turn = table.after(table.turn);
        }
    }

    fn set_direction(&mut self, clockwise: bool) {
        self.table.clockwise = clockwise;
        let prefix = if clockwise { "" } else { "anti" };
        say!(self.record, "Play goes {prefix}clockwise.");
    }

    fn draw_for_turn(&mut self, seat: Seat) {
        let hand = &self.table.hands[seat];
        let mut most = self.rules.draw;
        self.table.idle += 1;
        // Nobody can see whether a draw is by choice, so a card that fits is played either way.
        if hand.iter().any(|&card| self.table.fits(self.rules, card)) {
            say!(self.record, "Seat {seat} chooses not to play.");
            self.table.idle = 0;
            most = 1;
        }
        for _ in 0..most {
            let Some(card) = self.draw_one(seat) else {
                break;
            };
            self.table.idle = 0;
            if self.table.fits(self.rules, card) {
                self.discard(seat, self.table.hands[seat].len() - 1);
                return self.act();
            }
        }
        if self.table.idle == self.table.hands.len() {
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

    fn draw_one(&mut self, seat: Seat) -> Option<Face> {
        let table = &mut *self.table;
        if table.pile.is_empty() && table.discards.len() > 1 {
            let under_top = table.discards.len() - 1;
            table.pile.extend(table.discards.drain(..under_top));
            self.record.shuffle(&mut table.pile);
            say!(self.record, "The discards are shuffled into a new pile.");
        }
        let Some(card) = table.pile.pop() else {
            say!(self.record, "Seat {seat} has nothing to draw.");
            return None;
        };
        table.hands[seat].push(card);
        say!(
            self.record,
            "Seat {seat} draws {}.",
            self.rules.labels[card]
        );
        Some(card)
    }

    fn count_up(&mut self, caller: Seat) {
        let rules = self.rules;
        let hands = &self.table.hands;
        say!(
            self.record,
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
fn scores(rules: &Shedding, hands: &[Vec<Face>]) -> String {
    let mut scores = Vec::new();
    for (seat, hand) in hands.iter().enumerate() {
        scores.push(format!("seat {seat} has {}", rules.points(hand)));
    }
    scores.join(", ")
}
