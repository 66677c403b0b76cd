//! Properties of sheets for a cutting machine and of pre-cut ones, over card, paper, gap and grid.

use proptest::prelude::*;
use proptest::sample::select;

use super::tests::{config, sizes};
use super::{CutMarks, Orientation, SheetGrid, SheetOptions};
use crate::base::geom::{Length, Rect, Size, mm, point, size};
use crate::frame::Flip;
use crate::source::Paper;

prop_compose! {
    fn options()(
        paper in prop_oneof![
            Just(Paper::A4), Just(Paper::LETTER), sizes(120.0..450.0).prop_map(Paper),
        ],
        orientation in select(&[Orientation::Auto, Orientation::Portrait, Orientation::Landscape]),
        flip in select(&[Flip::Long, Flip::Short]),
        margin in (0f32..15.0).prop_map(mm),
        gap in prop::option::of(sizes(0.0..8.0)),
        bleed in prop::option::of((0f32..4.0).prop_map(mm)),
    ) -> SheetOptions {
        SheetOptions { orientation, flip, margin, gap, bleed, ..SheetOptions::new(paper) }
    }
}

fn is_near(a: Length, b: Length) -> bool {
    (a - b).mm().abs() < 0.01
}

/// Whether any of `ink` is within a square of `side` in a corner of the page.
fn enters_a_corner(ink: Rect, page: Size, side: Length) -> bool {
    let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)];
    let square = |corner| page.rect().align(size(side, side), corner);
    corners.map(square).iter().any(|area| area.overlaps(ink))
}

/// The most cards that lie within the marks and pass the shortest of them, by trying every grid.
fn most_between_marks(card: Size, inset: Length, options: &SheetOptions) -> usize {
    let page = options.page();
    let spacing = options.spacing();
    let within = page
        .rect()
        .outset(-inset - options.bleed.unwrap_or_default());
    let mut most = 0;
    for cell in [card, card.turned()] {
        for columns in 1..20 {
            for rows in 1..20 {
                let w = (cell.w + spacing.w) * columns as f32 - spacing.w;
                let h = (cell.h + spacing.h) * rows as f32 - spacing.h;
                let block = page.rect().align(size(w, h), (0.5, 0.5));
                let ink = block.outset(options.least_outer_bleed());
                if within.contains(block) && !enters_a_corner(ink, page, inset + mm(5.6)) {
                    most = most.max(columns * rows);
                }
            }
        }
    }
    most
}

proptest! {
    #![proptest_config(config(256))]

    #[test]
    fn marks_are_in_studios_range_and_their_corners_are_clear(
        card in sizes(25.0..100.0), options in options(),
    ) {
        let options = SheetOptions { marks: CutMarks::Silhouette, ..options };
        let grid = SheetGrid::new(card.into(), &options);
        prop_assume!(grid.is_ok());
        let grid = grid.unwrap();
        let marks = grid.registration.unwrap();

        prop_assert!(mm(10.0).fits(marks.inset));
        prop_assert!(options.margin.fits(marks.inset - mm(0.5)));
        prop_assert!(mm(5.0).fits(marks.length) && marks.length.fits(mm(20.0)));
        for setting in [marks.inset, marks.length] {
            prop_assert!(is_near(setting, mm((setting.mm() * 10.0).round() / 10.0)));
        }
        let keep_out = marks.inset + marks.length + mm(0.5);
        for slot in grid.all_fronts() {
            let sure = slot.bleed.map(|bleed| bleed.min(options.least_outer_bleed()));
            prop_assert!(!enters_a_corner(slot.trim.grown(sure), grid.page, keep_out));
        }
        prop_assert_eq!(grid.capacity(), most_between_marks(card, marks.inset, &options));
        prop_assert!(!grid.slots_may_move());
    }

    #[test]
    fn each_gap_parts_the_cards_along_its_own_axis(
        card in sizes(20.0..40.0), gap in sizes(0.0..8.0), options in options(),
    ) {
        let grid = SheetGrid::new(card.into(), &SheetOptions { gap: Some(gap), ..options }).unwrap();
        prop_assume!(grid.columns > 1 && grid.rows > 1);
        let slots = grid.all_fronts();
        let bleeds = options.bleed.unwrap_or_default() * 2.0;
        let first = slots[0];
        let beside = slots[1].trim;
        let below = slots[grid.columns].trim;

        prop_assert!(is_near(beside.x - first.trim.right(), gap.w + bleeds));
        prop_assert!(is_near(below.y - first.trim.bottom(), gap.h + bleeds));
        let ink = first.trim.grown(first.bleed);
        prop_assert!(!ink.overlaps(beside.grown(slots[1].bleed)));
        prop_assert!(!ink.overlaps(below.grown(slots[grid.columns].bleed)));
    }

    #[test]
    fn a_fixed_grid_is_where_it_was_put_or_is_refused(
        card in sizes(25.0..90.0),
        origin in sizes(0.0..40.0),
        [columns, rows] in [1usize..5, 1usize..5],
        options in options(),
    ) {
        let options = SheetOptions {
            grid: Some([columns, rows]),
            origin: Some(point(origin.w, origin.h)),
            ..options
        };
        let page = options.page();
        let gap = options.gap.unwrap_or_default();
        let place = |cell: Size, index: usize| cell.at(
            origin.w + (cell.w + gap.w) * (index % columns) as f32,
            origin.h + (cell.h + gap.h) * (index / columns) as f32,
        );
        let fits = |cell: Size| page.rect().contains(place(cell, columns * rows - 1));
        let may_turn = options.orientation == Orientation::Auto;
        let grid = SheetGrid::new(card.into(), &options);
        prop_assert_eq!(grid.is_ok(), fits(card) || (may_turn && fits(card.turned())));
        let Ok(grid) = grid else { return Ok(()) };

        prop_assert_eq!(grid.capacity(), columns * rows);
        prop_assert!(!grid.slots_may_move());
        let cell = if grid.turned { card.turned() } else { card };
        let about_vertical = (page.h >= page.w) == (options.flip == Flip::Long);
        for (index, slot) in grid.all_fronts().iter().enumerate() {
            let wanted = place(cell, index);
            prop_assert!(is_near(slot.trim.x, wanted.x) && is_near(slot.trim.y, wanted.y));
            let back = grid.behind(slot).trim;
            let through = if about_vertical {
                point(page.w - back.right(), back.y)
            } else {
                point(back.x, page.h - back.bottom())
            };
            prop_assert!(is_near(through.x, wanted.x) && is_near(through.y, wanted.y));
        }
    }
}
