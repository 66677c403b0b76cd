//! What each move, each special card and each elimination does in a climbing game.

use super::table::{Move, Stage, Table};
use super::{Climbing, Kind};
use crate::base::diag::list;
use crate::play::engine::{Ending, Record, Seat, named, say};
use crate::play::faces::Face;

/// The cards that a player puts down before looking at the passed one.
const COMMITTED: usize = 2;

/// A game in progress, for as long as one move takes.
pub struct Turn<'a> {
    rules: &'a Climbing,
    table: &'a mut Table,
    record: &'a mut Record,
}

impl<'a> Turn<'a> {
    /// Takes the game up where the table stands.
    pub fn new(rules: &'a Climbing, table: &'a mut Table, record: &'a mut Record) -> Self {
        Self {
            rules,
            table,
            record,
        }
    }

    /// Shuffles all the cards, and deals to those who are still in.
    pub fn first_phase(&mut self) {
        let table = &mut *self.table;
        let labels = &self.rules.labels;
        table.gather();
        self.record.shuffle(&mut table.pile);
        say!(self.record, "Phase 1: seat {} deals.", table.dealer);
        for (seat, hand) in table.hands.iter_mut().enumerate() {
            if !table.playing[seat] {
                continue;
            }
            let left = table.pile.len() - self.rules.hand;
            hand.extend(table.pile.drain(left..));
            say!(self.record, "Seat {seat} is dealt {}.", named(labels, hand));
        }
        table.second_phase = false;
        self.open();
    }

    fn second_phase(&mut self) {
        let table = &mut *self.table;
        table.under.extend(table.top.take());
        table.under.extend(table.passed.take());
        say!(
            self.record,
            "Phase 2: nothing is dealt, the toilet is reset, and seat {} opens.",
            table.dealer
        );
        table.second_phase = true;
        self.open();
    }

    /// Gives the dealer the first turn of a phase.
    fn open(&mut self) {
        self.table.opening = true;
        self.table.turn = self.table.dealer;
        self.table.stage = Stage::Commit;
    }

    /// Makes a move, which must be one of `Table::legal_moves`.
    pub fn apply(&mut self, choice: Move) {
        let stage = self.table.stage;
        if stage == Stage::Commit && self.table.chosen.is_empty() {
            self.record.turns += 1;
        }
        match (choice, stage) {
            (Move::Commit(at), _) => self.commit(at),
            (Move::Play(at), _) => self.play(at),
            (Move::Pass(at), Stage::Pass(played)) => self.pass_card(at, played),
            (Move::Steal(victim), Stage::Steal(cards)) => self.steal(victim, cards),
            (Move::Retire, Stage::Commit) => self.eliminate(Ending::RanOut, "has run out of cards"),
            (Move::Retire, _) => self.eliminate(Ending::CouldNotPlay, "cannot play"),
            (Move::Pass(_) | Move::Steal(_), _) => {
                unreachable!("{choice:?} is not legal at {stage:?}")
            }
        }
    }

    fn commit(&mut self, at: usize) {
        let table = &mut *self.table;
        let hand = &mut table.hands[table.turn];
        table.chosen.push(hand.remove(at));
        if table.chosen.len() == COMMITTED || hand.is_empty() {
            self.pick_up();
        }
    }

    fn pick_up(&mut self) {
        let seat = self.table.turn;
        let labels = &self.rules.labels;
        let chosen = &self.table.chosen;
        say!(
            self.record,
            "Seat {seat} puts down {}.",
            named(labels, chosen)
        );

        let (card, source) = if self.table.opening {
            (self.draw(), "the pile")
        } else {
            (self.table.passed.take(), "the right")
        };
        say!(
            self.record,
            "Seat {seat} picks up {} from {source}.",
            named(labels, card.as_slice())
        );
        self.table.opening = false;
        self.table.chosen.extend(card);
        self.table.stage = Stage::Play;
    }

    fn play(&mut self, at: usize) {
        let seat = self.table.turn;
        let card = self.table.chosen.remove(at);
        self.record.plays.push((seat, card));
        say!(
            self.record,
            "Seat {seat} plays {}.",
            self.rules.labels[card]
        );
        self.place(card);
        if self.table.chosen.is_empty() {
            self.act(card);
        } else {
            self.table.stage = Stage::Pass(card);
        }
    }

    fn pass_card(&mut self, at: usize, played: Face) {
        let table = &mut *self.table;
        let seat = table.turn;
        let card = table.chosen.remove(at);
        table.passed = Some(card);
        say!(
            self.record,
            "Seat {seat} passes {} and takes back {}.",
            self.rules.labels[card],
            named(&self.rules.labels, &table.chosen)
        );
        table.hands[seat].append(&mut table.chosen);
        self.act(played);
    }

    /// Puts a played card on, beside or under the toilet.
    fn place(&mut self, card: Face) {
        let table = &mut *self.table;
        let faces = &self.rules.faces;
        match faces[card] {
            Kind::Number { .. } | Kind::Set { .. } => table.under.extend(table.top.replace(card)),
            Kind::Parity { odd } => {
                let opposite = Kind::Parity { odd: !odd };
                let cancelled = table.beside.extract_if(.., |old| faces[*old] == opposite);
                table.under.extend(cancelled);
                table.beside.push(card);
            }
            Kind::BeatBy(_) => table.beside.push(card),
            Kind::Clear => {
                table.under.append(&mut table.beside);
                table.under.push(card);
            }
            Kind::Hold | Kind::Draw(_) | Kind::Steal(_) => table.under.push(card),
        }
    }

    /// Follows the effects that add to the hand, which come after passing and taking back.
    fn act(&mut self, played: Face) {
        match self.rules.faces[played] {
            Kind::Steal(cards) if self.table.victims().next().is_some() => {
                self.table.stage = Stage::Steal(cards);
            }
            Kind::Draw(cards) => {
                self.draw_into_hand(cards);
                self.pass_turn();
            }
            _ => self.pass_turn(),
        }
    }

    fn draw_into_hand(&mut self, cards: usize) {
        let seat = self.table.turn;
        for _ in 0..cards {
            let Some(card) = self.draw() else { break };
            self.table.hands[seat].push(card);
            say!(
                self.record,
                "Seat {seat} draws {}.",
                self.rules.labels[card]
            );
        }
    }

    fn steal(&mut self, victim: Seat, cards: usize) {
        let seat = self.table.turn;
        let hands = &mut self.table.hands;
        for _ in 0..cards.min(hands[victim].len()) {
            let at = self.record.below(hands[victim].len());
            let card = hands[victim].remove(at);
            hands[seat].push(card);
            let label = &self.rules.labels[card];
            say!(self.record, "Seat {seat} takes {label} from seat {victim}.");
        }
        self.pass_turn();
    }

    fn pass_turn(&mut self) {
        self.table.turn = self.table.after(self.table.turn);
        self.table.stage = Stage::Commit;
    }

    fn draw(&mut self) -> Option<Face> {
        let table = &mut *self.table;
        if table.pile.is_empty() && !table.under.is_empty() {
            table.pile.append(&mut table.under);
            self.record.shuffle(&mut table.pile);
            say!(
                self.record,
                "The cards under the toilet are shuffled into a new pile."
            );
        }
        table.pile.pop()
    }

    fn eliminate(&mut self, ending: Ending, reason: &str) {
        let table = &mut *self.table;
        let seat = table.turn;
        say!(
            self.record,
            "Seat {seat} {reason} and is out. On show: {}.",
            on_show(table, &self.rules.labels)
        );
        table.playing[seat] = false;
        table.out.append(&mut table.hands[seat]);
        table.out.append(&mut table.chosen);

        table.dealer = table.after(table.dealer);
        if table.after(table.dealer) == table.dealer {
            self.record.end(ending, [table.dealer]);
        } else if table.second_phase {
            self.first_phase();
        } else {
            self.second_phase();
        }
    }
}

/// The cards on and beside the toilet, by name.
fn on_show(table: &Table, labels: &[String]) -> String {
    let cards = table.top.iter().chain(&table.beside);
    let names = list(cards.map(|&card| &labels[card]));
    if names.is_empty() {
        return "nothing".to_owned();
    }
    names
}
