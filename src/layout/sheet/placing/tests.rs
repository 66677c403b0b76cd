//! Properties of sheets with unlike backs and extras, judged from the slots alone.

use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::prelude::*;

use super::{DRIFT, plan};
use crate::base::color::Color;
use crate::base::diag::{Diagnostic, Report, Setting, Span};
use crate::base::geom::{Length, Rect, Size, inch, mm, pt, size};
use crate::deck::{Card, Field};
use crate::frame::{Item, Stroke, rect_path};
use crate::layout::card::{Face, PaintedSide, Printable};
use crate::layout::sheet::margins::Margins;
use crate::layout::sheet::template::{printable, reach};
use crate::layout::sheet::tests::{config, options, overlap, sizes};
use crate::layout::sheet::{
    CardSheet, Correction, CutMarks, PlacedCard, SheetGrid, SheetOptions, SheetSides,
};
use crate::source::Paper;

const POKER: Size = size(inch(2.5), inch(3.5));
/// The colours of the backs' edges. White stands for no back too.
const EDGES: [[u8; 3]; 4] = [[255; 3], [90, 50, 150], [200, 0, 0], [0, 100, 0]];

/// What a test asks of one card.
#[derive(Clone, Copy, Debug)]
struct CardSpec {
    edge: usize,
    count: u64,
    is_marker: bool,
}

struct TestDeck {
    specs: Vec<CardSpec>,
    /// The cards and then the extras, each named with its place here.
    all: Vec<Printable>,
    cards: usize,
}

impl TestDeck {
    fn new(size: Size, cards: &[CardSpec], extras: &[CardSpec]) -> Self {
        let specs = [cards, extras].concat();
        let all = specs.iter().enumerate();
        Self {
            all: all.map(|(index, spec)| card(index, *spec, size)).collect(),
            specs,
            cards: cards.len(),
        }
    }

    fn plan(&self, options: &SheetOptions) -> (Vec<CardSheet<'_>>, Vec<Diagnostic>) {
        let (cards, extras) = self.all.split_at(self.cards);
        let cards = Vec::from_iter(cards.iter().map(|card| (card, card.card.count)));
        let report = Report::default();
        (plan(&cards, extras, options, &report), report.take())
    }

    fn edge(&self, placed: &PlacedCard) -> usize {
        self.specs[index_of(placed)].edge
    }

    /// Each copy of a playing card that lies within two drifts of an unlike back.
    fn at_risk(&self, sheets: &[CardSheet]) -> Vec<usize> {
        let mut found = Vec::new();
        for sheet in sheets {
            for placed in &sheet.cards {
                let index = index_of(placed);
                let near = placed.slot.trim.outset(DRIFT * 2.0);
                let threatens = |other: &PlacedCard| {
                    self.edge(other) != self.edge(placed) && overlap(near, other.slot.trim)
                };
                let is_playing = index < self.cards && !self.specs[index].is_marker;
                if is_playing && sheet.cards.iter().any(threatens) {
                    found.push(index);
                }
            }
        }
        found
    }
}

fn index_of(placed: &PlacedCard) -> usize {
    placed.card.card.name.parse().unwrap()
}

/// Backs differ in their middles from every other, and get their edges in different ways.
fn card(index: usize, spec: CardSpec, size: Size) -> Printable {
    let mut card = Card::blank(size);
    card.name = index.to_string();
    card.count = spec.count;
    if spec.is_marker {
        card.fields.set(Field {
            name: "kind".into(),
            value: "marker".into(),
            span: Span::whole(""),
        });
    }
    let outline = |inset: f32| rect_path(size.rect().outset(mm(-inset)), Length::ZERO);
    let color = Color::rgb(EDGES[spec.edge]);
    let mut back = PaintedSide::blank(size);
    back.items = vec![
        match index % 2 {
            0 => Item::filled(outline(-5.0), color),
            _ => Item::stroked(outline(0.0), Stroke::new(color, mm(6.0))),
        },
        Item::filled(outline(3.0), Color::grey((index * 40) as u8)),
    ];
    let is_bare = spec.edge == 0 && index.is_multiple_of(3);
    Printable {
        continuation: None,
        card: Arc::new(card),
        front: Arc::new(Face::new(PaintedSide::blank(size))),
        back: (!is_bare).then(|| Arc::new(Face::new(back))),
    }
}

fn playing(edge: usize, count: usize) -> CardSpec {
    CardSpec {
        edge,
        count: count as u64,
        is_marker: false,
    }
}

fn specs(lengths: std::ops::Range<usize>) -> impl Strategy<Value = Vec<CardSpec>> {
    let count = prop_oneof![1u64..3, 1u64..14];
    let spec = (0..EDGES.len(), count, prop::bool::weighted(0.2));
    let spec = spec.prop_map(|(edge, count, is_marker)| CardSpec {
        edge,
        count,
        is_marker,
    });
    prop::collection::vec(spec, lengths)
}

/// Options and a grid that they give, half of them as most people print.
fn setups() -> impl Strategy<Value = (SheetOptions, SheetGrid)> {
    let usual = (any::<bool>(), 0..6).prop_map(|(is_a4, variant)| {
        let mut options = SheetOptions::new(if is_a4 { Paper::A4 } else { Paper::LETTER });
        match variant {
            0 => options.marks = CutMarks::Silhouette,
            1 => options.grid = Some([2, 3]),
            2 => options.gap = Some(size(mm(5.0), Length::ZERO)),
            _ => {}
        }
        options
    });
    let card = prop_oneof![Just(POKER), sizes(30.0..100.0)];
    let parts = (prop_oneof![usual, options()], card);
    parts.prop_filter_map("the card must fit", |(options, card)| {
        Some((options, SheetGrid::new(card.into(), &options).ok()?))
    })
}

fn total(specs: &[CardSpec]) -> usize {
    specs.iter().map(|spec| spec.count as usize).sum()
}

fn trims(sheets: &[CardSheet]) -> Vec<(usize, Rect)> {
    let placed = sheets.iter().flat_map(|sheet| &sheet.cards);
    placed.map(|one| (index_of(one), one.slot.trim)).collect()
}

proptest! {
    #![proptest_config(config(256))]

    #[test]
    fn every_card_is_printed_its_count_on_no_more_sheets(
        (options, grid) in setups(), cards in specs(1..6), extras in specs(0..4),
    ) {
        let deck = TestDeck::new(grid.card, &cards, &extras);
        let (sheets, _) = deck.plan(&options);
        prop_assert_eq!(sheets.len(), total(&cards).div_ceil(grid.capacity()));
        let placed = trims(&sheets);
        for (index, spec) in deck.specs.iter().enumerate() {
            let printed = placed.iter().filter(|(other, _)| *other == index).count() as u64;
            prop_assert!(printed == spec.count || (index >= cards.len() && printed < spec.count));
        }
        let counted: usize = sheets.iter().map(|sheet| sheet.extras).sum();
        prop_assert_eq!(counted, placed.len() - total(&cards));
    }

    #[test]
    fn cards_keep_inside_the_margins_and_every_cut_runs_right_across(
        (options, grid) in setups(), cards in specs(1..6), extras in specs(0..4),
    ) {
        let deck = TestDeck::new(grid.card, &cards, &extras);
        let inside = grid.page.rect().outset(pt(0.05) - options.margin).union(grid.block);
        let has_label = |grid: &SheetGrid| Margins::new(grid, options.margin).has_room_for_label();
        let has_back_page = options.sides != SheetSides::Fold;
        let is_reached = |slots: &[_]| {
            printable(&grid, &options).contains(reach(&grid, slots, &options, has_back_page))
        };
        let was_reached = is_reached(&grid.fronts(total(&cards).min(grid.capacity())));
        let full = grid.all_fronts();
        for sheet in deck.plan(&options).0 {
            let slots = sheet.slots();
            prop_assert!(has_label(&sheet.grid) || !has_label(&grid));
            prop_assert!(is_reached(&slots) || !was_reached);
            for (index, slot) in slots.iter().enumerate() {
                let Rect { x, y, .. } = slot.trim;
                prop_assert!(inside.contains(slot.trim));
                prop_assert!(grid.slots_may_move() || full.iter().any(|at| at.trim == slot.trim));
                // The back meets it as on any other sheet.
                prop_assert_eq!(sheet.grid.behind(slot), grid.behind(slot));
                for other in &slots[..index] {
                    let is_in_line = |offset: Length, side: Length| {
                        offset.pt().abs() < 0.01 || offset.pt().abs() > side.pt() - 0.01
                    };
                    prop_assert!(is_in_line(other.trim.x - x, slot.trim.w));
                    prop_assert!(is_in_line(other.trim.y - y, slot.trim.h));
                }
            }
        }
    }

    #[test]
    fn bleed_keeps_off_other_cards_and_out_of_an_unlike_backs_share(
        (options, grid) in setups(), cards in specs(1..6), extras in specs(0..4),
    ) {
        let deck = TestDeck::new(grid.card, &cards, &extras);
        for sheet in deck.plan(&options).0 {
            for (index, one) in sheet.cards.iter().enumerate() {
                let inked = one.slot.trim.grown(one.slot.bleed);
                let mut is_clear = true;
                for (_, other) in sheet.cards.iter().enumerate().filter(|(at, _)| *at != index) {
                    let trim = other.slot.trim;
                    let is_parted = !overlap(one.slot.trim.outset(DRIFT * 2.0), trim);
                    is_clear &= is_parted;
                    prop_assert!(!overlap(inked, trim));
                    prop_assert!(!grid.folded || !overlap(inked, grid.behind(&other.slot).trim));
                    if is_parted && deck.edge(one) != deck.edge(other) {
                        prop_assert!(!overlap(inked, trim.outset(DRIFT)));
                    }
                }
                let least = DRIFT.min(grid.outer_bleed);
                prop_assert!(!is_clear || one.slot.bleed.iter().all(|&edge| least.fits(edge)));
            }
        }
    }

    #[test]
    fn the_note_counts_just_the_cards_at_risk_and_its_remedy_works(
        (options, grid) in setups(), cards in specs(1..6), extras in specs(0..4),
    ) {
        let deck = TestDeck::new(grid.card, &cards, &extras);
        let (sheets, notes) = deck.plan(&options);
        let at_risk = BTreeSet::from_iter(deck.at_risk(&sheets));
        prop_assert_eq!(notes.len(), at_risk.len().min(1));
        for note in notes {
            prop_assert_eq!(note.cards.len(), at_risk.len());
            let mut named = note.cards.iter().map(|card| card.name.parse().unwrap());
            prop_assert!(named.all(|index| at_risk.contains(&index)));
            let hint = note.hint.unwrap();
            if hint.remedies().any(|remedy| *remedy == Setting::Bleed.to("2mm")) {
                let (bled, notes) = deck.plan(&SheetOptions { bleed: Some(mm(2.0)), ..options });
                prop_assert!(notes.is_empty() && deck.at_risk(&bled).is_empty());
                let cost = format!("on {} sheets", bled.len());
                prop_assert!(bled.len() <= sheets.len() || hint.words().contains(&cost));
            }
        }
    }

    #[test]
    fn extras_put_no_more_playing_cards_at_risk(
        (options, grid) in setups(), cards in specs(1..5), extras in specs(1..4),
    ) {
        let [with, without] = [&extras[..], &[]].map(|extras| {
            let deck = TestDeck::new(grid.card, &cards, extras);
            deck.at_risk(&deck.plan(&options).0).len()
        });
        prop_assert!(with <= without);
    }

    #[test]
    fn backs_with_like_edges_keep_their_places_and_extras_fill_up_in_order(
        (mut options, grid) in setups(), mut cards in specs(1..6), mut extras in specs(0..4),
        edge in 0..EDGES.len(), has_backs: bool,
    ) {
        options.correction = Correction::default();
        if has_backs || grid.folded {
            for spec in cards.iter_mut().chain(&mut extras) {
                spec.edge = edge;
            }
        } else {
            options.sides = SheetSides::None;
        }
        let deck = TestDeck::new(grid.card, &cards, &extras);
        let mut order = Vec::new();
        for (index, spec) in cards.iter().enumerate() {
            order.extend(vec![index; spec.count as usize]);
        }
        order.extend(cards.len()..deck.specs.len());
        for (index, spec) in deck.specs.iter().enumerate().skip(cards.len()) {
            order.extend(vec![index; spec.count as usize - 1]);
        }
        order.truncate(total(&cards).next_multiple_of(grid.capacity()));
        let plain = grid.all_fronts();
        let expected = order.into_iter().zip(plain.iter().map(|slot| slot.trim).cycle());
        prop_assert_eq!(trims(&deck.plan(&options).0), Vec::from_iter(expected));
    }

    #[test]
    fn a_parting_by_sheets_or_by_a_free_row_is_never_missed(
        (mut options, grid) in setups(), cards in specs(2..5),
    ) {
        options.correction = Correction::default();
        let capacity = grid.capacity();
        let mut counts = [0; EDGES.len()];
        for spec in &cards {
            counts[spec.edge] += spec.count as usize;
        }
        let own_sheets: usize = counts.iter().map(|count| count.div_ceil(capacity)).sum();
        let mut rows = counts.map(|count| (count % capacity).div_ceil(grid.columns)).to_vec();
        rows.retain(|&rows| rows > 0);
        let is_cheap = own_sheets == total(&cards).div_ceil(capacity)
            || rows.iter().sum::<usize>() + rows.len() <= grid.rows + 1;
        let deck = TestDeck::new(grid.card, &cards, &[]);
        prop_assert!(!is_cheap || deck.at_risk(&deck.plan(&options).0).is_empty());
    }
}

/// Every two numbers of cards that some way of filling three rows of three keeps apart, given the
/// zone of each column and of each row.
fn partable(across: [usize; 3], down: [usize; 3]) -> BTreeSet<[usize; 2]> {
    let touch = |a: usize, b: usize| {
        let is_near = (a % 3).abs_diff(b % 3) <= 1 && (a / 3).abs_diff(b / 3) <= 1;
        is_near && across[a % 3] == across[b % 3] && down[a / 3] == down[b / 3]
    };
    let mut found = BTreeSet::new();
    for choice in 1..512 {
        let first = Vec::from_iter((0..9).filter(|cell| choice >> cell & 1 == 1));
        let clear = (0..9).filter(|&cell| !first.iter().any(|&other| touch(cell, other)));
        for second in 1..=clear.count() {
            found.insert([first.len(), second]);
        }
    }
    found
}

#[test]
fn two_backs_on_a_sheet_of_nine_are_parted_whenever_any_arrangement_would_do() {
    let pre_cut = SheetOptions {
        grid: Some([3, 3]),
        ..SheetOptions::new(Paper::A4)
    };
    // A4 has room for a gutter between columns and two between rows, and Letter for the first.
    let setups = [
        (SheetOptions::new(Paper::A4), partable([0, 0, 1], [0, 1, 2])),
        (
            SheetOptions::new(Paper::LETTER),
            partable([0, 0, 1], [0; 3]),
        ),
        (pre_cut, partable([0; 3], [0; 3])),
    ];
    for (options, partable) in setups {
        for first in 1..9 {
            for second in 1..=9 - first {
                let deck = TestDeck::new(POKER, &[playing(1, first), playing(2, second)], &[]);
                let is_parted = deck.at_risk(&deck.plan(&options).0).is_empty();
                let expected = partable.contains(&[first, second]);
                assert_eq!(is_parted, expected, "{first} and {second}, {options:?}");
            }
        }
    }
}

#[test]
fn a_blank_is_kept_from_a_marker_where_a_gutter_can_do_it() {
    let marker = CardSpec {
        is_marker: true,
        ..playing(0, 1)
    };
    let mut deck = TestDeck::new(POKER, &[playing(1, 7), marker], &[playing(1, 1)]);
    deck.all[2].back = deck.all[0].back.clone();
    for (paper, is_parted) in [(Paper::A4, true), (Paper::LETTER, false)] {
        let (sheets, notes) = deck.plan(&SheetOptions::new(paper));
        let [.., marker, blank] = sheets[0].slots()[..] else {
            panic!("the sheet is nearly empty");
        };
        assert_eq!((sheets[0].extras, notes.len()), (1, 0));
        let touches = overlap(marker.trim.outset(DRIFT * 2.0), blank.trim);
        assert_eq!(!touches, is_parted);
    }
}

#[test]
fn tokens_are_parted_by_free_slots_after_a_long_search_has_failed() {
    let token = size(mm(13.0), mm(13.0));
    let options = SheetOptions::new(Paper(size(mm(600.0), mm(600.0))));
    let capacity = SheetGrid::new(token.into(), &options).unwrap().capacity();
    let cards = [1, 2, 3].map(|edge| playing(edge, capacity * 2 / 5));
    let deck = TestDeck::new(token, &cards, &[]);
    let (sheets, notes) = deck.plan(&options);
    assert_eq!((sheets.len(), notes.len()), (2, 0));
}
