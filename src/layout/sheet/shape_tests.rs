//! Properties of the sheets of circles and hexagons.

use proptest::prelude::*;

use super::tests::{config, distance, options};
use super::*;
use crate::base::geom::{CardSize, Contour, Length, Point, mm, point, pt};
use crate::layout::axis::Axis;
use crate::source::Paper;

/// A full sheet of pieces, with or without a gap of the user's.
fn sheets() -> impl Strategy<Value = (SheetOptions, SheetGrid)> {
    let choices = (options(), any::<bool>(), 0..3usize, 22f32..90.0);
    choices.prop_filter_map("it must fit", |(mut options, has_gap, shape, width)| {
        if !has_gap {
            options.gap = None;
        }
        let hex = CardSize::hex(mm(width));
        let card = [CardSize::circle(mm(width)), hex, hex.turned()][shape];
        Some((options, SheetGrid::new(card, &options).ok()?))
    })
}

fn bleed_of(slot: &SheetSlot) -> Length {
    slot.bleed.into_iter().fold(Length::INFINITE, Length::min)
}

/// The corners of a piece, taken through the transform that prints it.
fn corners(slot: &SheetSlot, grid: &SheetGrid) -> Vec<Point> {
    let own = grid.contour.corners(grid.card.rect()).into_iter();
    own.map(|corner| corner.transformed(slot.transform(grid.card)))
        .collect()
}

/// In points, the widest strip of paper between two pieces, which between hexagons runs at some
/// multiple of 30 degrees. It is negative if they overlap.
fn clearance(a: &SheetSlot, b: &SheetSlot, grid: &SheetGrid) -> f32 {
    if grid.contour == Contour::Circle {
        return distance(a.trim.centre(), b.trim.centre()) - grid.card.w.pt();
    }
    let mut widest = f32::MIN;
    for step in 0..12u8 {
        let (sin, cos) = (f32::from(step) * 30.0).to_radians().sin_cos();
        let along = |corner: Point| corner.x.pt() * cos + corner.y.pt() * sin;
        let reach = |slot| corners(slot, grid).into_iter().map(along);
        let end = reach(a).fold(f32::MIN, f32::max);
        let start = reach(b).fold(f32::MAX, f32::min);
        widest = widest.max(start - end);
    }
    widest
}

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn pieces_stay_within_the_margins_and_their_bleeds_apart((options, grid) in sheets()) {
        let mut slots = grid.all_fronts();
        prop_assert_eq!(slots.len(), grid.places().count());
        if options.sides == SheetSides::Fold {
            slots.extend(slots.clone().iter().map(|slot| grid.behind(slot)));
        }
        let printable = grid.page.rect().outset(pt(0.02) - options.margin);
        for (index, slot) in slots.iter().enumerate() {
            prop_assert!(printable.contains(slot.trim));
            if options.gap.is_none() {
                let wanted = options.bleed.unwrap_or(mm(2.0));
                prop_assert!(wanted.fits(bleed_of(slot)));
            }
            let near = slot.trim.outset(mm(20.0));
            for other in slots[..index].iter().filter(|other| near.overlaps(other.trim)) {
                let both = bleed_of(slot) + bleed_of(other);
                prop_assert!(clearance(slot, other, &grid) > both.pt() - 0.02);
            }
        }
    }

    #[test]
    fn every_corner_of_a_back_meets_that_of_its_front((_, grid) in sheets()) {
        let through = |p: Point| match grid.mirror {
            Axis::Across => point(grid.page.w - p.x, p.y),
            Axis::Down => point(p.x, grid.page.h - p.y),
        };
        for front in grid.all_fronts() {
            let back = grid.behind(&front).transform(grid.card);
            let own = grid.contour.corners(grid.card.rect());
            for (corner, printed) in own.into_iter().zip(corners(&front, &grid)) {
                let behind = point(grid.card.w - corner.x, corner.y).transformed(back);
                prop_assert!(distance(through(behind), printed) < 0.05);
            }
        }
    }

    #[test]
    fn pieces_nest_only_if_more_then_fit((options, grid) in sheets()) {
        let gap = options.spacing_of(grid.contour);
        let margin = options.margin + options.bleed.unwrap_or_default();
        let straight = SheetOptions { gap: Some(gap), bleed: None, margin, ..options };
        prop_assume!(options.sides != SheetSides::Fold);
        let boxes = SheetGrid::new(grid.card.into(), &straight).unwrap();
        prop_assert!(grid.capacity() >= boxes.capacity());
        prop_assert_eq!(grid.nesting.is_some(), grid.capacity() > boxes.capacity());
    }

    #[test]
    fn the_pieces_said_to_touch_are_those_one_step_apart((_, grid) in sheets()) {
        let Some(nesting) = grid.nesting else {
            return Ok(());
        };
        let pitch = grid.card.short_side() + grid.spacing.w;
        let placed = Vec::from_iter(grid.places().zip(grid.all_fronts()));
        for (place, slot) in &placed {
            for (other_place, other) in &placed {
                let step = [0, 1].map(|axis| other_place[axis] as isize - place[axis] as isize);
                let is_next = step.iter().all(|step| step.abs() <= 1);
                let is_said = is_next && nesting.touches(*place, step);
                let apart = distance(slot.trim.centre(), other.trim.centre());
                prop_assert_eq!(is_said, apart < pitch.pt() * 1.01);
            }
        }
    }
}

#[test]
fn a_sheet_of_a4_holds_what_the_manual_says() {
    let options = SheetOptions::new(Paper::A4);
    let holds = |card| SheetGrid::new(card, &options).unwrap().capacity();
    assert_eq!(holds(CardSize::circle(mm(25.0))), 66);
    assert_eq!(holds(CardSize::circle(mm(40.0))), 30);
    assert_eq!(holds(CardSize::hex(mm(50.0))), 15);
}
