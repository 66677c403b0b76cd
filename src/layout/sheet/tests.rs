//! Properties of every grid, over card size, paper, count, flip and offset.

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::margins::Margins;
use super::marks::{ARM, cut_lines};
use super::*;
use crate::base::diag::Report;
use crate::base::geom::{Point, Rect, Size, mm, point, pt, size};
use crate::frame::Flip;
use crate::layout::card::{Face, PaintedSide};
use crate::source::Paper;

/// The same cases on every run.
pub(super) fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

pub(super) fn sizes(range: Range<f32>) -> impl Strategy<Value = Size> {
    (range.clone(), range).prop_map(|(w, h)| size(mm(w), mm(h)))
}

prop_compose! {
    pub(super) fn options()(
        paper in prop_oneof![
            Just(Paper::A4), Just(Paper::LETTER), sizes(100.0..450.0).prop_map(Paper),
        ],
        orientation in select(&[Orientation::Auto, Orientation::Portrait, Orientation::Landscape]),
        margin in (0f32..15.0).prop_map(mm),
        gap in prop_oneof![Just(0f32), 0f32..8.0].prop_map(|gap| Some(size(mm(gap), mm(gap)))),
        bleed in prop::option::of((0f32..5.0).prop_map(mm)),
        sides in select(&[SheetSides::Separate, SheetSides::Duplex, SheetSides::Fold]),
        flip in select(&[Flip::Long, Flip::Short]),
        back_offset_mm in [-4f32..4.0, -4f32..4.0],
    ) -> SheetOptions {
        let correction = Correction { back_offset_mm, ..Correction::default() };
        SheetOptions { orientation, margin, gap, bleed, sides, flip, correction, ..SheetOptions::new(paper) }
    }
}

/// A grid that holds cards, and how many are on the sheet.
fn sheets() -> impl Strategy<Value = (SheetOptions, SheetGrid, usize)> {
    let choices = (options(), sizes(25.0..140.0), 0usize..1000);
    choices.prop_filter_map("the card must fit", |(options, card, count)| {
        let grid = SheetGrid::new(card.into(), &options).ok()?;
        let count = count % grid.capacity() + 1;
        Some((options, grid, count))
    })
}

/// With a little more tolerance than the grid's own, since rounding adds up across a sheet.
pub(super) fn overlap(a: Rect, b: Rect) -> bool {
    a.overlaps(b.outset(pt(-0.01)))
}

/// In points.
pub(super) fn distance(a: Point, b: Point) -> f32 {
    (a.x - b.x).pt().hypot((a.y - b.y).pt())
}

proptest! {
    #![proptest_config(config(256))]

    #[test]
    fn cards_stay_printable_and_no_bleed_covers_another_card((options, grid, count) in sheets()) {
        let mut slots = grid.fronts(count);
        if options.sides == SheetSides::Fold {
            slots.extend(grid.fronts(count).iter().map(|slot| grid.behind(slot)));
        }
        for (index, slot) in slots.iter().enumerate() {
            prop_assert!(grid.page.rect().outset(pt(0.02) - options.margin).contains(slot.trim));
            for other in slots.iter().enumerate().filter(|(other, _)| *other != index) {
                prop_assert!(!overlap(slot.trim.grown(slot.bleed), other.1.trim));
            }
        }
    }

    /// Turns the paper over as a hand would, without asking the grid how.
    #[test]
    fn every_back_meets_its_front_upright((options, grid, count) in sheets()) {
        let page = grid.page;
        let fronts = grid.fronts(count);
        let about_vertical = match options.sides {
            SheetSides::Fold => grid.block.right() < page.w / 2.0,
            _ => (page.h >= page.w) == (options.flip == Flip::Long),
        };
        let through = |p: Point| {
            if about_vertical { point(page.w - p.x, p.y) } else { point(p.x, page.h - p.y) }
        };
        let [dx, dy] = options.correction.back_offset_mm.map(mm);
        for front in &fronts {
            let behind = grid.behind(front).transform(grid.card);
            let back = options.correction.back(page).pre_concat(behind);
            for corner in grid.card.rect().corners() {
                // Behind the front's top left corner is the back's top right.
                let printed = point(grid.card.w - corner.x, corner.y).transformed(back);
                let drifted = point(printed.x - dx, printed.y - dy);
                let on_front = corner.transformed(front.transform(grid.card));
                prop_assert!(distance(through(drifted), on_front) < 0.05);
            }
        }
    }

    #[test]
    fn no_mark_crosses_a_face((options, grid, count) in sheets(), full_lines: bool) {
        let slots = grid.fronts(count);
        let margins = Margins::new(&grid, options.margin);
        let style = if full_lines { CutMarks::Lines } else { CutMarks::Corners };
        let lines = cut_lines(style, &slots, margins.limit);
        prop_assert!(!lines.is_empty());
        for [a, b] in lines {
            let mark = Size::default().at(a.x, a.y).union(Size::default().at(b.x, b.y));
            for slot in &slots {
                prop_assert!(!overlap(mark, slot.trim.outset(pt(-0.05))));
                // A corner mark runs along an edge only as far as its arm.
                let middles = [[-ARM, pt(1.0), -ARM, pt(1.0)], [pt(1.0), -ARM, pt(1.0), -ARM]];
                let middles = middles.map(|middle| slot.trim.grown(middle).outset(pt(-0.9)));
                let on_edge = middles.iter().any(|&middle| overlap(mark, middle));
                prop_assert!(full_lines || !on_edge);
            }
        }
    }

    #[test]
    fn each_card_is_printed_exactly_its_count(
        (options, grid, _) in sheets(), counts in prop::collection::vec(0u64..30, 1..6),
    ) {
        let card = |index: usize| {
            let size = if index.is_multiple_of(2) { grid.card } else { grid.card.scaled(0.8) };
            let front = Arc::new(Face::new(PaintedSide::blank(size)));
            Printable { card: Arc::new(Card::blank(size)), front, back: None, continuation: None }
        };
        let cards: Vec<Printable> = (0..counts.len()).map(card).collect();
        let counted = Vec::from_iter(cards.iter().zip(counts.iter().copied()));
        let sheets = plan(&counted, &[], &options, &Report::default());
        for (card, count) in cards.iter().zip(counts) {
            let placed = sheets.iter().flat_map(|sheet| &sheet.cards);
            let printed = placed.filter(|other| std::ptr::eq(other.card, card));
            prop_assert_eq!(printed.count() as u64, count);
        }
        prop_assert!(sheets.iter().all(|sheet| sheet.cards.len() <= sheet.grid.capacity()));
    }
}
