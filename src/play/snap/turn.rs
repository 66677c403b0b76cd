//! What each flip and each call does in a snap game.

use super::Snap;
use super::race::{Call, CallOutcome, by_speed};
use super::table::Player;
use crate::base::diag::plural;
use crate::deck::SnapPiles;
use crate::play::cards::CardId;
use crate::play::engine::{Ending, GameRecord, Seat, Turn, narrate};

impl Turn<'_, Snap> {
    /// Shares all the cards out for a new game.
    pub fn start(&mut self, cards: &[CardId], players: usize) {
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
        narrate!(
            self,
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
    pub fn flip(&mut self, call: impl FnMut(&mut GameRecord) -> Call) {
        let Some(seat) = self.table.flipper() else {
            narrate!(self, "Nobody can flip.");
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
            narrate!(self, "Seat {seat} has no cards left.");
        }
        self.look_for_winner();
    }

    /// Lays a flipped card face up, and passes the turn on.
    fn show(&mut self, seat: Seat, card: CardId) {
        let table = &mut *self.table;
        let player = &mut table.players[seat];
        match self.rules.piles {
            SnapPiles::Own => player.up.push(card),
            SnapPiles::Centre => {
                table.centre.push(card);
                player.has_stake = true;
            }
        }
        table.turn = (seat + 1) % table.players.len();
        self.record.turns += 1;
        self.record.millis += self.rules.flip_ms;
        self.record.plays.push((seat, card));
        let label = &self.rules.labels[card];
        narrate!(self, "Seat {seat} flips {label}.");
    }

    fn turn_over(&mut self, seat: Seat) {
        let player = &mut self.table.players[seat];
        player.down.extend(player.up.drain(..));
        player.passes += 1;
        narrate!(self, "Seat {seat} turns their cards over.");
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
        narrate!(self, "No pair has come, so everyone shuffles.");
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
    fn is_double(&self, card: CardId) -> bool {
        let centre_top = self.table.centre.last();
        self.rules.piles == SnapPiles::Own
            && centre_top.is_some_and(|&top| self.rules.is_pair(top, card))
    }

    /// The two callers who decide a pair: its own two players, or for a double call the quickest
    /// two of all who are in.
    fn race(
        &mut self,
        pair: [Seat; 2],
        card: CardId,
        mut call: impl FnMut(&mut GameRecord) -> Call,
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
    fn settle(&mut self, callers: [Seat; 2], card: CardId, calls: [Call; 2]) {
        let rules = self.rules;
        self.table.shuffled = false;
        for player in &mut self.table.players {
            player.passes = 0;
        }
        let own_piles = rules.piles == SnapPiles::Own;
        let double = self.is_double(card);
        self.record.millis += calls[0].millis.min(calls[1].millis);
        for caller in by_speed(calls) {
            self.tell_call(callers[caller], calls[caller], card, double);
        }

        match rules.reflexes.judge(calls) {
            CallOutcome::Right(caller) if double || !own_piles => self.take_centre(callers[caller]),
            CallOutcome::Wrong(caller) if !own_piles => self.take_centre(callers[1 - caller]),
            CallOutcome::Right(caller) => self.take_pile(callers[caller], callers[1 - caller]),
            CallOutcome::Wrong(caller) if !double => {
                self.take_pile(callers[1 - caller], callers[caller]);
            }
            CallOutcome::Tie if own_piles && !double => self.pool(callers),
            _ => narrate!(self, "Nobody wins the call, and the cards stay."),
        }
    }

    fn tell_call(&mut self, seat: Seat, call: Call, card: CardId, double: bool) {
        let millis = call.millis;
        if call.right {
            let prefix = if double { "double " } else { "" };
            let word = &self.rules.calls[card];
            narrate!(
                self,
                "Seat {seat} calls \"{prefix}{word}\" after {millis} ms."
            );
        } else {
            narrate!(self, "Seat {seat} makes the wrong call after {millis} ms.");
        }
    }

    /// The winner takes the centre, and flips next.
    fn take_centre(&mut self, winner: Seat) {
        let table = &mut *self.table;
        narrate!(
            self,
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
        narrate!(
            self,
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
        narrate!(
            self,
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
