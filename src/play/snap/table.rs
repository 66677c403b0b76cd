//! A snap game's piles, and what each flip and each call does to them.

use std::collections::VecDeque;

use super::Snap;
use super::race::{Call, Verdict, by_speed};
use crate::base::diag::plural;
use crate::deck::Piles;
use crate::play::engine::{Ending, Record, Seat, say};
use crate::play::faces::Face;

/// The times that everyone goes through their pile, with no pair, before they all shuffle.
const PASSES: u32 = 2;

/// Where every card lies, and who flips next.
#[derive(Clone, Default)]
pub struct Table {
    pub(super) players: Vec<Player>,
    /// Face up, with its top card last.
    pub(super) centre: Vec<Face>,
    /// The card that the next flip could pair with, and who flipped it.
    pub(super) last: Option<(Seat, Face)>,
    pub(super) turn: Seat,
    /// Whether everyone has shuffled since the last pair.
    shuffled: bool,
}

/// One seat's two piles.
#[derive(Clone, Default)]
pub struct Player {
    /// Flipped from the front.
    pub(super) down: VecDeque<Face>,
    /// With its top card last.
    pub(super) up: Vec<Face>,
    /// Times that they have turned their pile over since the last pair or shuffle.
    passes: u32,
    /// Whether they are dealt in if the centre is shared out.
    has_stake: bool,
}

impl Player {
    /// Their cards, face up and face down.
    pub(super) fn held(&self) -> usize {
        self.down.len() + self.up.len()
    }

    /// Whether more flips of their cards, in this order, would show nothing new.
    fn is_spent(&self) -> bool {
        self.held() == 0 || self.passes >= PASSES
    }
}

impl Table {
    /// The first player, from the one whose turn it is, who has a card.
    fn flipper(&self) -> Option<Seat> {
        let players = self.players.len();
        for step in 0..players {
            let seat = (self.turn + step) % players;
            if self.players[seat].held() > 0 {
                return Some(seat);
            }
        }
        None
    }

    /// A player's last card keeps them in until the flip that could pair with it.
    fn is_in(&self, seat: Seat) -> bool {
        self.players[seat].held() > 0 || matches!(self.last, Some((by, _)) if by == seat)
    }

    /// The only player who is still in, if they have cards.
    fn survivor(&self) -> Option<Seat> {
        let mut still_in = (0..self.players.len()).filter(|&seat| self.is_in(seat));
        let seat = still_in.next()?;
        let is_alone = still_in.next().is_none();
        (is_alone && self.players[seat].held() > 0).then_some(seat)
    }

    fn clear_stakes(&mut self) {
        for player in &mut self.players {
            player.has_stake = false;
        }
    }
}

/// A game in progress, for as long as one move takes.
pub struct Turn<'a> {
    rules: &'a Snap,
    table: &'a mut Table,
    record: &'a mut Record,
}

impl<'a> Turn<'a> {
    /// Takes the game up where the table stands.
    pub fn new(rules: &'a Snap, table: &'a mut Table, record: &'a mut Record) -> Self {
        Self {
            rules,
            table,
            record,
        }
    }

    /// Shares all the cards out for a new game.
    pub fn start(&mut self, cards: &[Face], players: usize) {
        let table = &mut *self.table;
        table.players.resize_with(players, Player::default);
        for player in &mut table.players {
            player.down.clear();
            player.up.clear();
            player.passes = 0;
            player.has_stake = true;
        }
        cards.clone_into(&mut table.centre);
        table.shuffled = false;
        table.turn = 1;
        self.deal_centre();
    }

    /// Deals one card at a time, from the dealer's left, to those with a stake in the centre.
    fn deal_centre(&mut self) {
        let table = &mut *self.table;
        self.record.shuffle(&mut table.centre);
        let is_first_deal = self.record.turns == 0;
        let source = if is_first_deal { "" } else { " in the centre" };
        say!(
            self.record,
            "The {}{source} are shuffled and dealt.",
            plural(table.centre.len(), "card")
        );

        let mut seat = 0;
        while let Some(&card) = table.centre.last() {
            seat = (seat + 1) % table.players.len();
            if table.players[seat].has_stake {
                table.players[seat].down.push_back(card);
                table.centre.pop();
            }
        }
        table.clear_stakes();
        table.last = None;
    }

    /// Plays one turn. If there is a pair, `call` gives the call of each player who may make one.
    pub fn flip(&mut self, call: impl FnMut(&mut Record) -> Call) {
        let Some(seat) = self.table.flipper() else {
            say!(self.record, "Nobody can flip.");
            return self.deal_centre();
        };
        if self.table.players[seat].down.is_empty() {
            self.turn_over(seat);
        }
        if self.record.ending.is_some() {
            return;
        }
        let Some(card) = self.table.players[seat].down.pop_front() else {
            return;
        };

        self.show(seat, card);
        if let Some((rival, before)) = self.table.last.replace((seat, card))
            && self.rules.is_pair(before, card)
        {
            let (callers, calls) = self.race([rival, seat], card, call);
            self.settle(callers, card, calls);
        }
        if self.table.players[seat].held() == 0 {
            say!(self.record, "Seat {seat} has no cards left.");
        }
        self.look_for_winner();
    }

    /// Lays a flipped card face up, and passes the turn on.
    fn show(&mut self, seat: Seat, card: Face) {
        let table = &mut *self.table;
        let player = &mut table.players[seat];
        match self.rules.piles {
            Piles::Own => player.up.push(card),
            Piles::Centre => {
                table.centre.push(card);
                player.has_stake = true;
            }
        }
        table.turn = (seat + 1) % table.players.len();
        self.record.turns += 1;
        self.record.millis += self.rules.flip_ms;
        self.record.plays.push((seat, card));
        say!(
            self.record,
            "Seat {seat} flips {}.",
            self.rules.labels[card]
        );
    }

    fn turn_over(&mut self, seat: Seat) {
        let player = &mut self.table.players[seat];
        player.down.extend(player.up.drain(..));
        player.passes += 1;
        say!(self.record, "Seat {seat} turns their cards over.");
        if self.table.players.iter().all(Player::is_spent) {
            self.break_deadlock();
        }
    }

    /// A shuffle may not be enough: the cards that would pair can be in the centre, or in one pile.
    fn break_deadlock(&mut self) {
        let table = &mut *self.table;
        let is_second_time = table.shuffled;
        if is_second_time && table.centre.is_empty() {
            return self.most_cards_win(Ending::NoPairLeft);
        }
        for player in &mut table.players {
            player.down.extend(player.up.drain(..));
            self.record.shuffle(player.down.make_contiguous());
            player.passes = 0;
        }
        say!(self.record, "No pair has come, so everyone shuffles.");
        table.last = None;
        table.shuffled = !is_second_time;

        if is_second_time {
            for player in &mut table.players {
                player.has_stake = player.held() > 0;
            }
            self.deal_centre();
        }
    }

    /// Whether a pair of this card also matches the centre, in the game where that counts.
    fn is_double(&self, card: Face) -> bool {
        let centre_top = self.table.centre.last();
        self.rules.piles == Piles::Own
            && centre_top.is_some_and(|&top| self.rules.is_pair(top, card))
    }

    /// The two callers who decide a pair: its own two players, or for a double call the quickest
    /// two of all who are in.
    fn race(
        &mut self,
        pair: [Seat; 2],
        card: Face,
        mut call: impl FnMut(&mut Record) -> Call,
    ) -> ([Seat; 2], [Call; 2]) {
        let mut callers = pair;
        let mut calls = [call(self.record), call(self.record)];
        if !self.is_double(card) {
            return (callers, calls);
        }
        for seat in 0..self.table.players.len() {
            if pair.contains(&seat) || !self.table.is_in(seat) {
                continue;
            }
            let own = call(self.record);
            let [_, slower] = by_speed(calls);
            if own.millis < calls[slower].millis {
                callers[slower] = seat;
                calls[slower] = own;
            }
        }
        (callers, calls)
    }

    /// Moves the cards that the calls on a pair have won.
    fn settle(&mut self, callers: [Seat; 2], card: Face, calls: [Call; 2]) {
        let rules = self.rules;
        self.table.shuffled = false;
        for player in &mut self.table.players {
            player.passes = 0;
        }
        let own_piles = rules.piles == Piles::Own;
        let double = self.is_double(card);
        self.record.millis += calls[0].millis.min(calls[1].millis);
        for caller in by_speed(calls) {
            self.tell_call(callers[caller], calls[caller], card, double);
        }

        match rules.reflexes.judge(calls) {
            Verdict::Right(caller) if double || !own_piles => self.take_centre(callers[caller]),
            Verdict::Wrong(caller) if !own_piles => self.take_centre(callers[1 - caller]),
            Verdict::Right(caller) => self.take_pile(callers[caller], callers[1 - caller]),
            Verdict::Wrong(caller) if !double => {
                self.take_pile(callers[1 - caller], callers[caller]);
            }
            Verdict::Tie if own_piles && !double => self.pool(callers),
            _ => say!(self.record, "Nobody wins the call, and the cards stay."),
        }
    }

    fn tell_call(&mut self, seat: Seat, call: Call, card: Face, double: bool) {
        let millis = call.millis;
        if call.right {
            let prefix = if double { "double " } else { "" };
            let word = &self.rules.calls[card];
            say!(
                self.record,
                "Seat {seat} calls \"{prefix}{word}\" after {millis} ms."
            );
        } else {
            say!(
                self.record,
                "Seat {seat} makes the wrong call after {millis} ms."
            );
        }
    }

    /// The winner takes the centre, and flips next.
    fn take_centre(&mut self, winner: Seat) {
        let table = &mut *self.table;
        say!(
            self.record,
            "Seat {winner} takes {} from the centre.",
            plural(table.centre.len(), "card")
        );
        table.players[winner].down.extend(table.centre.drain(..));
        table.clear_stakes();
        table.last = None;
        table.turn = winner;
    }

    /// The winner takes a rival's face-up pile, and flips next.
    fn take_pile(&mut self, winner: Seat, rival: Seat) {
        let table = &mut *self.table;
        let mut pile = std::mem::take(&mut table.players[rival].up);
        say!(
            self.record,
            "Seat {winner} takes {} from seat {rival}.",
            plural(pile.len(), "card")
        );
        table.players[winner].down.extend(pile.drain(..));
        // It is empty now, but its storage is worth keeping.
        table.players[rival].up = pile;
        table.last = None;
        table.turn = winner;
    }

    /// After a tie every face-up pile goes to the centre, with the tied pair on top.
    fn pool(&mut self, callers: [Seat; 2]) {
        let table = &mut *self.table;
        for player in &mut table.players {
            player.has_stake |= !player.up.is_empty();
        }
        let pair = callers.map(|seat| table.players[seat].up.pop());
        for player in &mut table.players {
            table.centre.append(&mut player.up);
        }
        table.centre.extend(pair.into_iter().flatten());
        table.last = None;
        say!(
            self.record,
            "It is a tie, so every face-up pile goes to the centre."
        );
    }

    fn look_for_winner(&mut self) {
        if let Some(seat) = self.table.survivor() {
            if !self.table.centre.is_empty() {
                self.take_centre(seat);
            }
            self.record.end(Ending::AllCards, [seat]);
        } else if let Some(limit) = self.rules.limit_ms
            && self.record.millis >= limit
        {
            self.most_cards_win(Ending::TimeUp);
        }
    }

    fn most_cards_win(&mut self, ending: Ending) {
        let players = &self.table.players;
        let most = players.iter().map(Player::held).max();
        let has_most = |&seat: &Seat| Some(players[seat].held()) == most;
        self.record.end(ending, (0..players.len()).filter(has_most));
    }
}
