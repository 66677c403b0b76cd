//! What each move, each special card and each elimination does in a climbing game.

use super::table::{ClimbingMove, ClimbingStage, ClimbingTable};
use super::{Climbing, ClimbingCard};
use crate::base::diag::list;
use crate::play::cards::CardId;
use crate::play::engine::{Ending, Seat, Turn, card_names, narrate};

/// The cards that a player puts down before looking at the passed one.
const COMMITTED: usize = 2;

impl Turn<'_, Climbing> {
    /// Shuffles all the cards, and deals to those who are still in.
    pub fn first_phase(&mut self) {
        let table = &mut *self.table;
        let labels = &self.rules.labels;
        table.gather();
        self.record.shuffle(&mut table.pile);
        narrate!(self, "Phase 1: seat {} deals.", table.dealer);
        for (seat, hand) in table.hands.iter_mut().enumerate() {
            if !table.playing[seat] {
                continue;
            }
            let left = table.pile.len() - self.rules.hand;
            hand.extend(table.pile.drain(left..));
            narrate!(self, "Seat {seat} is dealt {}.", card_names(labels, hand));
        }
        table.second_phase = false;
        self.open();
    }

    fn second_phase(&mut self) {
        let table = &mut *self.table;
        table.under.extend(table.top.take());
        table.under.extend(table.passed.take());
        narrate!(
            self,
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
        self.table.stage = ClimbingStage::Commit;
    }

    /// Makes a move, which must be one of `ClimbingTable::legal_moves`.
    pub fn apply(&mut self, choice: ClimbingMove) {
        let stage = self.table.stage;
        if stage == ClimbingStage::Commit && self.table.chosen.is_empty() {
            self.record.turns += 1;
        }
        match (choice, stage) {
            (ClimbingMove::Commit(at), _) => self.commit(at),
            (ClimbingMove::Play(at), _) => self.play(at),
            (ClimbingMove::Pass(at), ClimbingStage::Pass(played)) => self.pass_card(at, played),
            (ClimbingMove::Steal(victim), ClimbingStage::Steal(cards)) => self.steal(victim, cards),
            (ClimbingMove::Retire, ClimbingStage::Commit) => {
                self.eliminate(Ending::RanOut, "has run out of cards")
            }
            (ClimbingMove::Retire, _) => self.eliminate(Ending::CouldNotPlay, "cannot play"),
            (ClimbingMove::Pass(_) | ClimbingMove::Steal(_), _) => {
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
        narrate!(
            self,
            "Seat {seat} puts down {}.",
            card_names(labels, chosen)
        );

        let (card, source) = if self.table.opening {
            (self.draw(), "the pile")
        } else {
            (self.table.passed.take(), "the right")
        };
        narrate!(
            self,
            "Seat {seat} picks up {} from {source}.",
            card_names(labels, card.as_slice())
        );
        self.table.opening = false;
        self.table.chosen.extend(card);
        self.table.stage = ClimbingStage::Play;
    }

    fn play(&mut self, at: usize) {
        let seat = self.table.turn;
        let card = self.table.chosen.remove(at);
        self.record.plays.push((seat, card));
        let label = &self.rules.labels[card];
        narrate!(self, "Seat {seat} plays {label}.");
        self.place(card);
        if self.table.chosen.is_empty() {
            self.act(card);
        } else {
            self.table.stage = ClimbingStage::Pass(card);
        }
    }

    fn pass_card(&mut self, at: usize, played: CardId) {
        let table = &mut *self.table;
        let seat = table.turn;
        let card = table.chosen.remove(at);
        table.passed = Some(card);
        narrate!(
            self,
            "Seat {seat} passes {} and takes back {}.",
            self.rules.labels[card],
            card_names(&self.rules.labels, &table.chosen)
        );
        table.hands[seat].append(&mut table.chosen);
        self.act(played);
    }

    /// Puts a played card on, beside or under the stack.
    fn place(&mut self, card: CardId) {
        let table = &mut *self.table;
        let faces = &self.rules.faces;
        match faces[card] {
            ClimbingCard::Number { .. } | ClimbingCard::Set { .. } => {
                table.under.extend(table.top.replace(card))
            }
            ClimbingCard::Parity { odd } => {
                let opposite = ClimbingCard::Parity { odd: !odd };
                let cancelled = table.beside.extract_if(.., |old| faces[*old] == opposite);
                table.under.extend(cancelled);
                table.beside.push(card);
            }
            ClimbingCard::BeatBy(_) => table.beside.push(card),
            ClimbingCard::Clear => {
                table.under.append(&mut table.beside);
                table.under.push(card);
            }
            ClimbingCard::Hold | ClimbingCard::Draw(_) | ClimbingCard::Steal(_) => {
                table.under.push(card)
            }
        }
    }

    /// Follows the effects that add to the hand, which come after passing and taking back.
    fn act(&mut self, played: CardId) {
        match self.rules.faces[played] {
            ClimbingCard::Steal(cards) if self.table.victims().next().is_some() => {
                self.table.stage = ClimbingStage::Steal(cards);
            }
            ClimbingCard::Draw(cards) => {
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
            let label = &self.rules.labels[card];
            narrate!(self, "Seat {seat} draws {label}.");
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
            narrate!(self, "Seat {seat} takes {label} from seat {victim}.");
        }
        self.pass_turn();
    }

    fn pass_turn(&mut self) {
        self.table.turn = self.table.after(self.table.turn);
        self.table.stage = ClimbingStage::Commit;
    }

    fn draw(&mut self) -> Option<CardId> {
        let table = &mut *self.table;
        if table.pile.is_empty() && !table.under.is_empty() {
            table.pile.append(&mut table.under);
            self.record.shuffle(&mut table.pile);
            narrate!(
                self,
                "The cards under the toilet are shuffled into a new pile."
            );
        }
        table.pile.pop()
    }

    fn eliminate(&mut self, ending: Ending, reason: &str) {
        let table = &mut *self.table;
        let seat = table.turn;
        narrate!(
            self,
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

/// The cards on and beside the stack, by name.
fn on_show(table: &ClimbingTable, labels: &[String]) -> String {
    let cards = table.top.iter().chain(&table.beside);
    let names = list(cards.map(|&card| &labels[card]));
    if names.is_empty() {
        return "nothing".to_owned();
    }
    names
}
