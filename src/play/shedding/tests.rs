//! A scenario for each rule and each effect of the shedding engine.

use super::table::SheddingMove::{
    self, Accept, Clockwise, CountUp, Draw, Give, Play, Target, TurnBack,
};
use super::table::{SheddingStage, SheddingTable};
use super::{Shedding, bot};
use crate::play::Rules;
use crate::play::engine::Ending;
use crate::play::rules::AnyEngine;
use crate::play::testing::{Scenario, bundled, card_ids, written};

const RED: SheddingMove = SheddingMove::Suit(3);

const EIGHTS: &str = r#"
name = "Eights"
game = { players = "2..4", hand = 2, engine = "shedding", draw = 3 }
suits = { red = {}, blue = {} }
cards = [
  { each = { suit = ["red", "blue"], rank = "1..5" }, name = "{{ suit | title }} {{ rank }}" },
  { name = "Skip", suit = "red", effect = "skip" },
  { name = "Reverse", suit = "red", effect = "reverse" },
  { name = "Draw 2", suit = "red", effect = "next-draws", amount = 2 },
]
"#;

/// Stool, just after seat 0 has turned up `top`. The pile is drawn from its end.
fn stool(top: &str, hands: &[&str]) -> Scenario<Shedding> {
    let pile = "Blue 4, Blue 5, Blue 6, Blue 7";
    Scenario::opened(bundled("stool", &[]), top, hands, pile)
}

impl Scenario<Shedding> {
    fn opened(rules: Rules, top: &str, hands: &[&str], pile: &str) -> Self {
        let AnyEngine::Shedding(rules) = rules.engine else {
            panic!("not a shedding game")
        };
        let cards = |names: &str| card_ids(&rules.labels, names);
        let table = SheddingTable {
            hands: hands.iter().map(|hand| cards(hand)).collect(),
            pile: cards(&format!("{pile}, {top}")),
            ..SheddingTable::default()
        };
        let mut scene = Self::new(rules, table);
        scene.turn().open();
        scene
    }

    fn legal(&self) -> Vec<SheddingMove> {
        let mut moves = Vec::new();
        self.table.legal_moves(&self.rules, &mut moves);
        moves
    }

    #[track_caller]
    fn then(mut self, moves: &[SheddingMove]) -> Self {
        for choice in moves {
            assert!(
                self.record.ending.is_none() && self.legal().contains(choice),
                "{choice:?} is not legal"
            );
            self.turn().apply(*choice);
        }
        self
    }

    fn sizes(&self) -> Vec<usize> {
        self.table.hands.iter().map(Vec::len).collect()
    }

    #[track_caller]
    fn holds(&self, seat: usize, cards: &str) {
        assert_eq!(self.table.hands[seat], card_ids(&self.rules.labels, cards));
    }

    /// Who is to play, and on which suit.
    fn next(&self) -> (usize, &str) {
        assert_eq!(self.table.stage, SheddingStage::Play);
        assert_eq!(self.record.ending, None);
        (self.table.turn, &self.rules.suits[self.table.suit])
    }
}

#[test]
fn eight_each_are_dealt_and_one_is_turned_up() {
    let mut scene = stool("Green 1", &["Red 1", "Red 2"]);
    let mut plain_openings = 0;
    for seed in 0..10 {
        scene.record.restart(seed);
        scene.deal("stool", 4);
        if scene.rules.faces[scene.table.top()].points < 10 {
            assert_eq!(scene.sizes(), vec![8; 4]);
            assert_eq!(scene.table.pile.len(), 23);
            assert_eq!(scene.next().0, 1);
            plain_openings += 1;
        }
    }
    assert!(plain_openings > 0);
}

#[test]
fn a_card_must_match_the_suit_or_the_rank_or_be_wild() {
    let hands = [
        "Red 1",
        "Green 5, Red 3, Red 4, Colour, Give 2 (red), Give 2 (green)",
    ];
    let scene = stool("Green 3", &hands);
    assert_eq!(scene.legal(), [Play(0), Play(1), Play(3), Play(5), Draw]);
    assert_eq!(scene.then(&[Play(1)]).next(), (0, "red"));
}

#[test]
fn an_action_matches_the_same_action_in_another_suit() {
    let hands = ["Red 1", "Direction (red), Butthole (red)"];
    let scene = stool("Direction (green)", &hands).then(&[Clockwise(true)]);
    assert_eq!(scene.legal(), [Play(0), Draw]);
}

#[test]
fn a_player_with_no_match_draws_one_and_plays_it_only_if_it_fits() {
    let fits = stool("Green 7", &["Red 1", "Red 2"]).then(&[Draw]);
    assert_eq!((fits.sizes(), fits.next()), (vec![1, 1], (0, "blue")));
    let misses = stool("Green 3", &["Red 1", "Red 2"]).then(&[Draw]);
    assert_eq!((misses.sizes(), misses.next()), (vec![1, 2], (0, "green")));
}

#[test]
fn a_card_drawn_after_declining_is_played_if_it_fits() {
    let fits = stool("Green 7", &["Red 1", "Green 2"]).then(&[Draw]);
    fits.holds(1, "Green 2");
    assert_eq!(fits.next(), (0, "blue"));
    let misses = stool("Green 6", &["Red 1", "Green 2"]).then(&[Draw]);
    misses.holds(1, "Green 2, Blue 7");
    assert_eq!(misses.next(), (0, "green"));
}

#[test]
fn an_empty_pile_is_refilled_from_all_but_the_top_discard() {
    let hands = ["Green 6", "Green 2, Red 2"];
    let scene = Scenario::opened(bundled("stool", &[]), "Green 1", &hands, "");
    let scene = scene.then(&[Play(0), Draw]);
    // The only card to draw is the old top discard, and it fits.
    scene.holds(0, "Green 6");
    let discards = card_ids(&scene.rules.labels, "Green 2, Green 1");
    assert_eq!(scene.table.discards, discards);
}

#[test]
fn with_little_to_draw_the_draw_is_skipped_until_everyone_is_stuck() {
    let scene =
        Scenario::opened(bundled("stool", &[]), "Green 1", &["Red 2", "Red 3"], "").then(&[Draw]);
    assert_eq!((scene.sizes(), scene.next().0), (vec![1, 1], 0));
    assert_eq!(scene.then(&[Draw]).result(), (Some(Ending::Stuck), &[][..]));
}

#[test]
fn any_last_card_wins_at_once() {
    for last in [
        "Green 2",
        "Swap Hands",
        "Give 3",
        "Joker",
        "Butthole (green)",
    ] {
        let scene = stool("Green 1", &["Turn Back", last]).then(&[Play(0)]);
        assert_eq!(scene.result(), (Some(Ending::EmptyHand), &[1][..]));
        assert_eq!(scene.sizes(), vec![1, 0]);
    }
}

#[test]
fn give_2_hands_chosen_cards_to_a_chosen_player() {
    let hands = ["Red 1", "Give 2 (green), Red 2, Red 3, Red 4", "Red 5"];
    let scene = stool("Green 1", &hands).then(&[Play(0)]);
    assert_eq!(scene.legal(), [Target(0), Target(2)]);
    let scene = scene.then(&[Target(0), Accept, Give(2), Give(0)]);
    scene.holds(0, "Red 1, Red 4, Red 2");
    assert_eq!(scene.next(), (2, "green"));
}

#[test]
fn give_3_hands_over_three_and_names_the_suit() {
    let scene = stool("Green 1", &["Red 1", "Give 3, Red 2, Red 3, Red 4, Red 5"]);
    let scene = scene.then(&[Play(0), Target(0), Accept, Give(0), Give(0), Give(0), RED]);
    assert_eq!((scene.sizes(), scene.next()), (vec![4, 1], (0, "red")));
}

#[test]
fn giving_too_few_gives_them_all_and_wins() {
    let scene =
        stool("Green 1", &["Red 1", "Give 3, Red 2"]).then(&[Play(0), Target(0), Accept, Give(0)]);
    assert_eq!(scene.result(), (Some(Ending::EmptyHand), &[1][..]));
}

#[test]
fn butthole_makes_the_others_draw_in_turn_and_cannot_be_turned_back() {
    let hands = ["Red 1", "Butthole (green), Red 2", "Turn Back"];
    let scene = stool("Green 1", &hands).then(&[Play(0)]);
    scene.holds(2, "Turn Back, Blue 7");
    scene.holds(0, "Red 1, Blue 6");
    assert_eq!(scene.next(), (2, "green"));
}

#[test]
fn direction_lets_the_player_choose_either_way() {
    for (clockwise, next) in [(true, 2), (false, 0)] {
        let scene = stool("Green 1", &["Red 1", "Direction (green), Red 2", "Red 3"]);
        assert_eq!(scene.then(&[Play(0), Clockwise(clockwise)]).next().0, next);
    }
}

#[test]
fn colour_and_an_unprovoked_turn_back_or_joker_name_the_suit() {
    for wild in ["Colour", "Turn Back", "Joker"] {
        let hands = ["Red 1", &format!("{wild}, Red 2, Red 3, Red 4, Red 5")];
        let scene = stool("Green 1", &hands).then(&[Play(0)]);
        assert_eq!(scene.legal(), [0, 1, 2, 3].map(SheddingMove::Suit));
        assert_eq!(scene.then(&[RED]).next(), (0, "red"));
    }
}

#[test]
fn turn_back_makes_a_giver_draw_what_they_offered_and_play_goes_on_from_them() {
    let hands = ["Turn Back, Red 1", "Give 3, Turn Back, Red 2", "Red 3"];
    let scene = stool("Green 1", &hands);
    let scene = scene.then(&[Play(0), Target(0), TurnBack(0)]);
    scene.holds(1, "Turn Back, Red 2, Blue 7, Blue 6");
    assert_eq!(scene.table.stage, SheddingStage::Suit(0));
    assert_eq!(scene.sizes(), vec![1, 4, 1]);
    assert_eq!(scene.then(&[RED]).next(), (2, "red"));
}

#[test]
fn turn_back_cancels_a_swap() {
    let scene = stool("Green 1", &["Turn Back, Red 1", "Swap Hands, Red 2"]);
    let scene = scene.then(&[Play(0), Target(0), TurnBack(0), RED]);
    scene.holds(0, "Red 1");
    scene.holds(1, "Red 2");
}

#[test]
fn turn_back_as_a_last_card_wins_ahead_of_the_giver() {
    let scene =
        stool("Green 1", &["Turn Back", "Give 3, Red 2"]).then(&[Play(0), Target(0), TurnBack(0)]);
    assert_eq!(scene.result(), (Some(Ending::EmptyHand), &[0][..]));
}

#[test]
fn swap_hands_swaps_and_names_the_suit() {
    let scene = stool("Green 1", &["Red 1", "Swap Hands, Red 2, Red 3"]);
    let scene = scene.then(&[Play(0), Target(0), Accept, RED]);
    scene.holds(0, "Red 2, Red 3");
    scene.holds(1, "Red 1");
    assert_eq!(scene.next(), (0, "red"));
}

#[test]
fn a_joker_with_up_to_three_other_cards_may_end_the_game_and_ties_share() {
    let scene = || {
        stool(
            "Green 1",
            &["Colour", "Joker, Red 2, Red 3, Red 6", "Red 7, Green 3"],
        )
        .then(&[Play(0)])
    };
    assert_eq!(
        scene().then(&[CountUp(true)]).result(),
        (Some(Ending::CountUp), &[0, 2][..])
    );
    assert_eq!(scene().then(&[CountUp(false), RED]).next(), (2, "red"));
}

#[test]
fn the_dealer_performs_an_opening_action_and_a_neighbour_starts() {
    let hands = ["Red 1, Red 2, Red 3", "Red 4", "Red 5"];
    let given = stool("Give 2 (green)", &hands).then(&[Target(2), Accept, Give(0), Give(0)]);
    assert_eq!((given.sizes(), given.next()), (vec![1, 1, 3], (1, "green")));
    assert_eq!(stool("Butthole (green)", &hands).sizes(), [3, 2, 2]);
    let scene = stool("Direction (green)", &hands).then(&[Clockwise(false)]);
    assert_eq!(scene.next().0, 2);
    for wild in ["Joker", "Turn Back"] {
        assert_eq!(stool(wild, &hands).then(&[RED]).next(), (1, "red"));
    }
}

#[test]
fn skip_reverse_and_next_draws_change_who_is_next() {
    for (card, next, sizes) in [
        ("Skip", 3, [1, 1, 1, 1]),
        ("Reverse", 0, [1, 1, 1, 1]),
        ("Draw 2", 3, [1, 1, 3, 1]),
    ] {
        let hands = ["Red 2", &format!("{card}, Red 3"), "Red 4", "Red 5"];
        let scene = Scenario::opened(written(EIGHTS), "Red 1", &hands, "Blue 1, Blue 2, Blue 3")
            .then(&[Play(0)]);
        assert_eq!((scene.next().0, scene.sizes()), (next, sizes.to_vec()));
    }
}

#[test]
fn the_draw_option_draws_until_a_card_fits() {
    let hands = ["Red 2", "Blue 5"];
    let scene =
        Scenario::opened(written(EIGHTS), "Red 1", &hands, "Blue 3, Blue 1, Blue 2").then(&[Draw]);
    scene.holds(1, "Blue 5, Blue 2");
    assert_eq!(scene.next(), (0, "blue"));
}

#[test]
fn the_sensible_bot_saves_a_wild_card_unless_it_wins() {
    let best = |hand: &str| {
        let scene = stool("Green 1", &["Red 1", hand]);
        scene
            .legal()
            .into_iter()
            .max_by_key(|&choice| bot::merit(&scene.rules, &scene.table.view(), choice))
    };
    assert_eq!(best("Colour, Green 2, Red 2"), Some(Play(1)));
    assert_eq!(best("Give 3, Green 2, Red 2"), Some(Play(0)));
}

#[test]
fn the_sensible_bot_drops_habits_that_loop_when_there_is_little_to_draw() {
    let hands = [
        "Red 1",
        "Butthole (green), Colour, Direction (green)",
        "Red 2, Red 3",
    ];
    let scene = || Scenario::opened(bundled("stool", &[]), "Green 1", &hands, "");
    let merit =
        |scene: &Scenario<Shedding>, choice| bot::merit(&scene.rules, &scene.table.view(), choice);
    let (playing, steering) = (scene(), scene().then(&[Play(2)]));
    assert!(merit(&playing, Play(0)) < merit(&playing, Play(1)));
    assert_eq!(
        merit(&steering, Clockwise(true)),
        merit(&steering, Clockwise(false))
    );
}
