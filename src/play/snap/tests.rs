//! A scenario for each rule of the snap engine, in Easy and in Hard.

use super::Snap;
use super::race::{Call, CallOutcome};
use super::table::{Player, SnapTable};
use crate::play::cards::CardId;
use crate::play::engine::{Bot, Ending};
use crate::play::rules::AnyEngine;
use crate::play::testing::{Scenario, bundled, card_ids};

const fn call(millis: u64, right: bool) -> Call {
    Call { millis, right }
}

const FIRST_WINS: [Call; 2] = [call(500, true), call(800, true)];
const SECOND_WINS: [Call; 2] = [call(800, true), call(500, true)];
const FIRST_SLIPS: [Call; 2] = [call(500, false), call(800, true)];
const TIE: [Call; 2] = [call(500, true), call(510, true)];

/// Seat 0 is to flip. Each letter of a pile is a card, from the top down.
fn snap(variants: &[&str], piles: &[&str]) -> Scenario<Snap> {
    let AnyEngine::Snap(rules) = bundled("snap", variants).engine else {
        panic!("not a snap game")
    };
    let mut table = SnapTable::default();
    table.players.resize_with(piles.len(), Player::default);
    for (player, pile) in table.players.iter_mut().zip(piles) {
        player.down.extend(cards(pile));
    }
    Scenario::new(rules, table)
}

fn cards(letters: &str) -> Vec<CardId> {
    letters.bytes().map(|it| usize::from(it - b'a')).collect()
}

impl Scenario<Snap> {
    /// Any pair among the flips is raced for with `calls`: its two players', and then the others'.
    fn flips<const N: usize>(mut self, flips: usize, calls: [Call; N]) -> Self {
        for _ in 0..flips {
            assert_eq!(self.record.ending, None);
            let mut calls = calls.into_iter();
            self.turn().flip(|_| calls.next().unwrap());
        }
        self
    }

    fn with_centre(mut self, letters: &str) -> Self {
        self.table.centre = cards(letters);
        self
    }

    fn held(&self) -> Vec<usize> {
        self.table.players.iter().map(Player::held).collect()
    }

    fn told(&self, words: &str) -> usize {
        let lines = self.record.narration.iter().flatten();
        lines.filter(|line| line.contains(words)).count()
    }
}

#[test]
fn every_card_is_dealt_from_the_dealers_left() {
    let mut scene = snap(&[], &[]);
    scene.deal("snap", 6);
    assert_eq!(scene.held(), vec![9, 10, 10, 9, 9, 9]);
    assert_eq!(scene.table.turn, 1);
}

#[test]
fn look_alikes_and_cards_apart_are_no_pair() {
    let scene = snap(&["easy"], &["aac", "bd"]);
    assert_eq!(
        cards("ab"),
        card_ids(&scene.rules.labels, "Poo coil, Sausage coil")
    );
    assert_eq!(scene.flips(3, FIRST_WINS).table.centre, cards("aba"));
}

#[test]
fn in_easy_the_first_right_call_puts_the_centre_under_the_winner_who_flips_next() {
    let scene = snap(&["easy"], &["cd", "ae", "af"]).flips(3, FIRST_WINS);
    assert_eq!(scene.table.players[1].down, cards("ecaa"));
    assert_eq!(scene.table.turn, 1);
    assert_eq!(scene.told("calls \"shits\""), 2);
    let scene = snap(&["easy"], &["bd", "be"]).flips(2, SECOND_WINS);
    assert_eq!(scene.told("calls \"sausages\""), 2);
}

#[test]
fn in_easy_a_wrong_call_forfeits_the_pile_and_a_tie_leaves_it() {
    let scene = snap(&["easy"], &["ab", "ac"]).flips(2, FIRST_SLIPS);
    assert_eq!(scene.held(), [1, 3]);
    let tied = snap(&["easy"], &["aab", "ac"]).flips(2, TIE);
    assert_eq!(tied.held(), [2, 1]);
    assert_eq!(
        tied.flips(1, FIRST_WINS).held(),
        [1, 4],
        "a third of the kind is a new pair"
    );
}

#[test]
fn a_player_may_call_on_their_last_card() {
    let scene = snap(&["easy"], &["a", "ac"]).flips(2, FIRST_WINS);
    assert_eq!(scene.held(), [2, 1]);
}

#[test]
fn the_last_player_with_cards_takes_the_centre_and_wins() {
    let scene = snap(&["easy"], &["a", "bc"]).flips(2, TIE);
    assert_eq!(scene.result(), (Some(Ending::AllCards), &[1][..]));
    assert_eq!(scene.held(), vec![0, 3]);
}

#[test]
fn when_nobody_can_flip_the_centre_is_dealt_to_those_who_played_into_it() {
    let scene = snap(&["easy"], &["a", "", "b", "c"]).flips(4, TIE);
    assert_eq!(scene.held(), [1, 0, 1, 1]);
}

#[test]
fn in_hard_the_winner_takes_only_the_rivals_face_up_pile() {
    let scene = snap(&["hard"], &["bag", "cah", "di"]).flips(5, SECOND_WINS);
    let winner = &scene.table.players[1];
    assert_eq!(winner.down, cards("hba"));
    assert_eq!(winner.up, cards("ca"));
    assert_eq!(scene.table.turn, 1);
    assert_eq!(scene.held(), [1, 5, 2]);
}

#[test]
fn in_hard_a_wrong_call_gives_the_callers_pile_away() {
    let scene = snap(&["hard"], &["bag", "cah"]).flips(4, FIRST_SLIPS);
    assert_eq!(scene.held(), [1, 5]);
}

#[test]
fn a_player_whose_cards_are_all_face_up_turns_them_over() {
    let scene = snap(&["hard"], &["ab", "cdef"]).flips(5, TIE);
    assert_eq!(scene.table.players[0].up, cards("a"));
    assert_eq!(scene.table.players[0].down, cards("b"));
}

#[test]
fn a_tie_in_hard_sends_every_face_up_pile_to_the_centre_with_the_pair_on_top() {
    let scene = snap(&["hard"], &["bag", "cah", "di"]).flips(5, TIE);
    assert_eq!(scene.table.centre, cards("bcdaa"));
    assert_eq!(scene.held(), vec![1, 1, 1]);
    assert_eq!(scene.table.turn, 2);
}

#[test]
fn anyone_who_is_in_may_make_a_double_call_but_not_a_plain_one() {
    let calls = [call(800, true), call(700, true), call(500, true)];
    let scene = |centre| {
        snap(&["hard"], &["ab", "ac", "de"])
            .with_centre(centre)
            .flips(2, calls)
    };
    assert_eq!(scene("daa").held(), [2, 2, 5]);
    assert_eq!(scene("add").held(), [1, 3, 2]);
}

#[test]
fn a_double_call_wins_only_the_centre_and_a_wrong_or_tied_one_leaves_it() {
    let double = |calls| {
        snap(&["hard"], &["ab", "ac"])
            .with_centre("daa")
            .flips(2, calls)
    };
    assert_eq!(double(SECOND_WINS).held(), vec![2, 5]);
    assert_eq!(double(SECOND_WINS).told("\"double shits\""), 2);
    for calls in [FIRST_SLIPS, TIE] {
        assert_eq!(double(calls).held(), vec![2, 2]);
        assert_eq!(double(calls).table.centre, cards("daa"));
    }
    let scene = snap(&["hard"], &["ab", "ac"])
        .with_centre("add")
        .flips(2, SECOND_WINS);
    assert_eq!(scene.held(), [1, 3]);
}

#[test]
fn two_passes_with_no_pair_bring_a_shuffle() {
    let scene = snap(&["hard"], &["ab", "cd"]).flips(9, TIE);
    assert_eq!(scene.told("everyone shuffles"), 0);
    assert_eq!(scene.flips(1, TIE).told("everyone shuffles"), 1);
}

#[test]
fn a_second_deadlock_shares_out_the_centre_or_else_ends_the_game() {
    let shared = snap(&["hard"], &["a", "b", ""])
        .with_centre("cdef")
        .flips(11, TIE);
    assert_eq!((shared.held(), shared.record.ending), (vec![3, 3, 0], None));
    let mut scene = snap(&["hard"], &["a", "bb"]);
    while scene.record.ending.is_none() && scene.record.turns < 100 {
        scene = scene.flips(1, TIE);
    }
    assert_eq!(scene.result(), (Some(Ending::NoPairLeft), &[1][..]));
    assert_eq!(scene.told("everyone shuffles"), 1);
}

#[test]
fn a_short_game_stops_after_ten_minutes_and_the_most_cards_win() {
    let mut scene = snap(&["hard", "short"], &["abc", "de", "fgh"]);
    scene.record.millis = 10 * 60_000 - 2 * scene.rules.flip_ms;
    assert_eq!(
        scene.flips(2, TIE).result(),
        (Some(Ending::TimeUp), &[0, 2][..])
    );
}

#[test]
fn of_two_calls_at_once_a_right_one_wins_and_two_wrong_ones_do_nothing() {
    let scene = snap(&["hard"], &["ab", "ac"]);
    assert_eq!(
        scene
            .rules
            .reflexes
            .judge([call(500, false), call(505, true)]),
        CallOutcome::Right(1)
    );
    let scene = scene.flips(2, [call(500, false), call(505, false)]);
    assert_eq!((scene.held(), scene.table.centre.len()), (vec![2, 2], 0));
}

#[test]
fn a_sensible_bot_slips_one_time_in_ten_and_a_random_one_guesses() {
    let mut scene = snap(&[], &[]);
    for (bot, expected) in [(Bot::Sensible, 900..1_100), (Bot::Random, 4_800..5_200)] {
        let calls: Vec<Call> = (0..5_000)
            .flat_map(|_| [(); 2].map(|()| scene.rules.reflexes.call(bot, &mut scene.record)))
            .collect();
        assert!(expected.contains(&calls.iter().filter(|call| !call.right).count()));
        assert!(
            calls
                .iter()
                .all(|call| (350..=1_050).contains(&call.millis))
        );
    }
}
