//! A scenario for each rule and each special card of the climbing engine.

use super::Climbing;
use super::table::ClimbingMove::{self, Commit, Pass, Play, Retire, Steal};
use super::table::{ClimbingStage, ClimbingTable};
use crate::play::cards::CardId;
use crate::play::engine::Ending;
use crate::play::rules::AnyEngine;
use crate::play::testing::{Scenario, bundled, card_ids};

/// Thrones in Phase 1, with `top` on the toilet and Yellow 1 passed to seat 0.
fn thrones(top: &str, beside: &str, hands: &[&str]) -> Scenario<Climbing> {
    let AnyEngine::Climbing(rules) = bundled("thrones", &[]).engine else {
        panic!("not a climbing game")
    };
    let cards = |names: &str| card_ids(&rules.labels, names);
    let table = ClimbingTable {
        pile: [cards("Brown 12").repeat(20), cards("Brown 13")].concat(),
        top: cards(top).pop(),
        beside: cards(beside),
        hands: hands.iter().map(|hand| cards(hand)).collect(),
        passed: cards("Yellow 1").pop(),
        playing: vec![true; hands.len()],
        ..ClimbingTable::default()
    };
    Scenario::new(rules, table)
}

/// Seat 0 plays `special`, passes Yellow 1 and takes back Yellow 2.
fn after_playing(special: &str, top: &str, beside: &str) -> Scenario<Climbing> {
    let hands = [&format!("{special}, Yellow 2"), "Brown 1", ""];
    thrones(top, beside, &hands).then(&[Commit(0), Commit(0), Play(0), Pass(1)])
}

impl Scenario<Climbing> {
    fn legal(&self) -> Vec<ClimbingMove> {
        let mut moves = Vec::new();
        self.table.legal_moves(&self.rules, &mut moves);
        moves
    }

    #[track_caller]
    fn then(mut self, moves: &[ClimbingMove]) -> Self {
        for choice in moves {
            assert!(
                self.record.ending.is_none() && self.legal().contains(choice),
                "{choice:?} is not legal"
            );
            self.turn().apply(*choice);
        }
        self
    }

    fn cards(&self, names: &str) -> Vec<CardId> {
        card_ids(&self.rules.labels, names)
    }

    #[track_caller]
    fn allows(&self, allowed: &str, refused: &str) {
        let demand = self.table.demand(&self.rules);
        for (names, expected) in [(allowed, true), (refused, false)] {
            for card in self.cards(names) {
                let label = &self.rules.labels[card];
                assert_eq!(demand.allows(self.rules.faces[card]), expected, "{label}");
            }
        }
    }

    fn sizes(&self) -> Vec<usize> {
        self.table.hands.iter().map(Vec::len).collect()
    }
}

#[test]
fn five_each_are_dealt_and_the_dealer_opens_from_the_pile() {
    let mut scene = thrones("Brown 1", "Clog", &[]);
    scene.deal("thrones", 4);
    assert_eq!(scene.sizes(), vec![5; 4]);
    assert_eq!(scene.table.pile.len(), 32);
    assert_eq!(scene.table.turn, 0);
    scene.allows("Yellow 1", "");
    let top_of_pile = scene.table.pile[31];
    let scene = scene.then(&[Commit(0), Commit(0)]);
    assert_eq!(scene.table.chosen[2], top_of_pile);
    assert_eq!(scene.table.pile.len(), 31);
}

#[test]
fn higher_numbers_and_any_brown_beat_a_yellow_and_specials_always_play() {
    thrones("Yellow 9", "", &[]).allows("Yellow 10, Brown 1", "Yellow 9, Yellow 8");
    thrones("Brown 2", "", &[]).allows("Brown 3", "Brown 2, Yellow 13");
    thrones("Brown 13", "Clog, Odd Smell", &[]).allows("Flush, Hold It In, Even Flow", "Brown 13");
}

#[test]
fn the_passed_card_is_seen_only_after_two_are_committed() {
    let scene = thrones("", "", &["Yellow 5, Yellow 6, Yellow 7", "Brown 1"]).then(&[Commit(0)]);
    assert_eq!(
        scene.table.view(&scene.rules).chosen,
        scene.cards("Yellow 5")
    );
    let scene = scene.then(&[Commit(1)]);
    assert_eq!(
        scene.table.view(&scene.rules).chosen,
        scene.cards("Yellow 5, Yellow 7, Yellow 1")
    );
}

#[test]
fn the_bot_commits_the_same_cards_whatever_is_passed() {
    let committed = ["Yellow 1", "Brown 13", "Flush"].map(|passed| {
        let hands = ["Brown 9, Yellow 2, Clog, Yellow 6", "Brown 1"];
        let mut scene = thrones("Yellow 5", "", &hands);
        scene.table.passed = scene.cards(passed).pop();
        scene.step();
        scene.step();
        scene.table.chosen[..2] == scene.cards("Yellow 6, Yellow 2")
    });
    assert_eq!(committed, [true; 3]);
}

#[test]
fn one_card_is_played_one_passed_left_and_one_taken_back() {
    let scene =
        thrones("Yellow 4", "", &["Yellow 5, Yellow 6", "Brown 1"]).then(&[Commit(0), Commit(0)]);
    assert_eq!(scene.legal(), [Play(0), Play(1)]);
    let scene = scene.then(&[Play(1), Pass(0)]);
    assert_eq!(scene.table.hands[0], scene.cards("Yellow 1"));
    assert_eq!(scene.table.top, scene.cards("Yellow 6").pop());
    let scene = scene.then(&[Commit(0)]);
    assert_eq!(scene.table.turn, 1);
    assert_eq!(scene.table.chosen, scene.cards("Brown 1, Yellow 5"));
}

#[test]
fn a_last_card_is_put_down_alone_and_its_player_is_out_only_on_their_next_turn() {
    let scene = thrones("", "", &["Yellow 5", "Brown 1"]).then(&[Commit(0), Play(0), Pass(0)]);
    assert_eq!((scene.sizes(), scene.table.playing[0]), (vec![0, 1], true));
    let scene = scene.then(&[Commit(0), Play(0), Pass(0), Retire]);
    assert_eq!(scene.result(), (Some(Ending::RanOut), &[1][..]));
}

#[test]
fn a_player_whose_three_cards_all_fail_is_out_whatever_is_in_their_hand() {
    let scene = thrones("Brown 5", "", &["Yellow 5, Yellow 6, Flush", "Brown 1"]);
    let scene = scene.then(&[Commit(0), Commit(0), Retire]);
    assert_eq!(scene.result(), (Some(Ending::CouldNotPlay), &[1][..]));
}

#[test]
fn phase_2_resets_the_toilet_keeps_hands_and_specials_and_moves_the_deal() {
    let hands = ["Yellow 5, Yellow 6, Flush", "Brown 1", "Brown 2, Brown 3"];
    let scene = thrones("Brown 5", "Clog", &hands);
    let scene = scene.then(&[Commit(0), Commit(0), Retire]);
    assert!(scene.table.second_phase);
    assert_eq!(scene.table.dealer, 1);
    assert_eq!(scene.table.turn, 1);
    assert_eq!((scene.sizes(), scene.table.out.len()), (vec![0, 1, 2], 4));
    scene.allows("Yellow 3", "Yellow 2");
    let scene = scene.then(&[Commit(0)]);
    assert_eq!(scene.table.chosen, scene.cards("Brown 1, Brown 13"));
    let scene = scene.then(&[Play(0), Pass(0), Commit(0), Commit(0), Play(2), Pass(0)]);
    assert_eq!(scene.table.turn, 1, "play skips seat 0");
}

#[test]
fn phase_2_discards_the_passed_card_and_phase_1_gathers_everything() {
    let scene = thrones("Brown 5", "Clog", &["", "", "Brown 2", "Brown 3"]).then(&[Retire]);
    assert_eq!(scene.table.passed, None);
    assert_eq!(scene.table.under, scene.cards("Brown 5, Yellow 1"));
    let scene = scene.then(&[Retire]);
    assert!(!scene.table.second_phase);
    assert_eq!(scene.table.turn, 2);
    assert_eq!(scene.sizes(), vec![0, 0, 5, 5]);
    assert_eq!((scene.table.pile.len(), scene.table.beside.len()), (16, 0));
}

#[test]
fn the_deal_moves_left_from_the_dealer_past_those_who_are_out() {
    let mut scene = thrones("", "", &["", "Brown 1", "Brown 2", ""]);
    (scene.table.dealer, scene.table.playing[3]) = (2, false);
    assert_eq!(scene.then(&[Retire]).table.dealer, 1);
}

#[test]
fn an_empty_pile_is_refilled_from_under_the_toilet() {
    let mut scene = thrones("Brown 5", "", &["Spare Roll", "Brown 1"]);
    (scene.table.pile, scene.table.under) = (Vec::new(), scene.cards("Spare Roll"));
    let scene = scene.then(&[Commit(0), Play(0), Pass(0)]);
    assert_eq!(scene.table.hands[0], scene.cards("Spare Roll"));
    assert_eq!(scene.table.pile, scene.cards("Spare Roll"));
    scene.allows("Brown 6", "Brown 5");
}

#[test]
fn with_nothing_to_draw_the_dealer_plays_one_and_passes_the_other() {
    let mut scene = thrones("", "", &["Yellow 5, Yellow 6", "Brown 1"]);
    (scene.table.pile, scene.table.passed, scene.table.opening) = (Vec::new(), None, true);
    let scene = scene.then(&[Commit(0), Commit(0), Play(0), Pass(0)]);
    assert_eq!(scene.sizes(), vec![0, 1]);
    assert_eq!(scene.table.passed, scene.cards("Yellow 6").pop());
}

#[test]
fn flush_skid_mark_and_overflow_set_the_toilet() {
    after_playing("Flush", "Brown 9", "").allows("Yellow 1", "");
    after_playing("Skid Mark", "Brown 9", "").allows("Brown 1", "Yellow 13");
    after_playing("Overflow", "Brown 9", "").allows("Brown 8", "Brown 7");
    after_playing("Overflow", "Yellow 3", "").allows("Brown 8", "Brown 7");
}

#[test]
fn hold_it_in_leaves_the_toilet_as_it_is() {
    after_playing("Hold It In", "Brown 9", "").allows("Brown 10", "Brown 9");
}

#[test]
fn spare_roll_draws_a_card() {
    let scene = after_playing("Spare Roll", "Brown 9", "");
    assert_eq!(scene.table.hands[0], scene.cards("Yellow 2, Brown 13"));
    scene.allows("Brown 10", "Brown 9");
}

#[test]
fn borrow_a_square_takes_a_card_from_a_player_who_has_one() {
    let scene = after_playing("Borrow a Square", "Brown 9", "");
    assert_eq!(scene.legal(), [Steal(1)]);
    let scene = scene.then(&[Steal(1)]);
    assert_eq!(scene.table.hands[0], scene.cards("Yellow 2, Brown 1"));
    assert_eq!(scene.sizes(), vec![2, 0, 0]);
    let nobody = thrones("", "", &["Borrow a Square", ""]).then(&[Commit(0), Play(0), Pass(0)]);
    assert_eq!(nobody.table.turn, 1);
    assert_eq!(nobody.table.stage, ClimbingStage::Commit);
}

#[test]
fn odd_smell_and_even_flow_limit_the_numbers_and_replace_each_other() {
    let odd = after_playing("Odd Smell", "Yellow 4", "Even Flow, Even Flow");
    odd.allows("Yellow 5, Brown 1", "Yellow 3, Yellow 6, Brown 2");
    assert_eq!(odd.table.beside, odd.cards("Odd Smell"));
    after_playing("Even Flow", "Yellow 4", "Odd Smell")
        .allows("Yellow 6, Brown 2", "Yellow 5, Brown 1");
    after_playing("Flush", "Brown 4", "Odd Smell").allows("Yellow 1", "Yellow 2");
}

#[test]
fn clog_asks_for_three_more_across_suits_and_two_act_as_one() {
    after_playing("Clog", "Yellow 12", "").allows("Brown 2", "Yellow 13, Brown 1");
    after_playing("Clog", "Yellow 4", "Clog").allows("Yellow 7", "Yellow 6");
    after_playing("Skid Mark", "Yellow 4", "Clog").allows("Brown 3", "Brown 2");
}

#[test]
fn plunger_clears_the_cards_beside_the_toilet() {
    after_playing("Plunger", "Yellow 5", "Clog, Odd Smell").allows("Yellow 6", "Yellow 5");
}
