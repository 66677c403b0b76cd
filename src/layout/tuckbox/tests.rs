//! Properties of every net, over the size of the cards, the depth and the paper.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::net::{BOARD, BoxHalf, BoxSize, End, NetPiece, Wall};
use super::sheets::place;
use crate::base::geom::{Length, Point, Rect, mm, point, size};

fn measures() -> impl Strategy<Value = BoxSize> {
    (12f32..150.0, 12f32..150.0, 6f32..110.0).prop_map(|(w, h, depth)| BoxSize {
        wall: size(mm(w), mm(h)),
        depth: mm(depth),
    })
}

fn is_near(a: Length, b: Length) -> bool {
    a.fits(b) && b.fits(a)
}

/// Whether a ray to the right of `at` crosses the outline an odd number of times.
fn is_cut_out(outline: &[Point], at: Point) -> bool {
    let mut is_inside = false;
    for (index, a) in outline.iter().enumerate() {
        let b = outline[(index + 1) % outline.len()];
        if (a.y > at.y) != (b.y > at.y) && at.x < a.x + (b.x - a.x) * ((at.y - a.y) / (b.y - a.y)) {
            is_inside = !is_inside;
        }
    }
    is_inside
}

/// Whether a flap has its square shoulder on the left, and whether on the right.
fn shoulders(outline: &[Point], half: &BoxHalf, end: End) -> [bool; 2] {
    let flap = half.dust_flap(end);
    let y = match end {
        End::Top => flap.bottom() - flap.h * 0.15,
        End::Bottom => flap.y + flap.h * 0.15,
    };
    [flap.x + mm(0.05), flap.right() - mm(0.05)].map(|x| is_cut_out(outline, point(x, y)))
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_net_folds_into_a_box_that_closes(measures in measures()) {
        let piece = NetPiece::new(&[Wall::Rear, Wall::Front], measures);
        let outline = piece.outline();
        let [rear, front] = piece.halves[..] else { panic!("a whole box has two halves") };
        prop_assert!(is_near(rear.side.right(), front.wall.x));
        prop_assert!(piece.tab.w < measures.depth);

        for half in [rear, front] {
            prop_assert_eq!(half.wall.size(), measures.wall);
            prop_assert_eq!(half.side.size(), size(measures.depth, measures.wall.h));
            prop_assert!(is_near(half.lid().w, measures.wall.w));
            prop_assert!(is_near(half.lid().h + BOARD, measures.depth));
            // Neither the two flaps nor the two tongues meet inside.
            prop_assert!(half.dust_flap(End::Top).h * 2.0 < measures.wall.w);
            prop_assert!(half.tongue().h * 2.0 < measures.wall.h);
            for panel in [half.wall, half.side, half.lid()] {
                for corner in panel.outset(-mm(0.05)).corners() {
                    prop_assert!(is_cut_out(&outline, corner));
                }
            }
        }

        // The top tongue goes in at the rear and the bottom one at the front. The rear half's side
        // runs from the rear to the front, and the front half's from the front to the rear.
        prop_assert_eq!(shoulders(&outline, &rear, End::Top), [true, false]);
        prop_assert_eq!(shoulders(&outline, &front, End::Top), [false, true]);
        prop_assert_eq!(shoulders(&outline, &rear, End::Bottom), [false, true]);
        prop_assert_eq!(shoulders(&outline, &front, End::Bottom), [true, false]);

        let in_notch = |half: BoxHalf| point(half.wall.centre().x, measures.notch().h * 0.9);
        prop_assert!(!is_cut_out(&outline, in_notch(rear)));
        prop_assert!(is_cut_out(&outline, in_notch(front)));
        prop_assert!(measures.notch().h < front.tongue().h);
    }

    #[test]
    fn pieces_stay_in_their_room_and_apart(
        measures in measures(),
        (w, h) in (150f32..400.0, 200f32..500.0),
        is_whole in any::<bool>(),
    ) {
        let room = size(mm(w), mm(h)).at(mm(6.0), mm(20.0));
        let pieces: &[&[Wall]] = if is_whole {
            &[&[Wall::Rear, Wall::Front]]
        } else {
            &[&[Wall::Front], &[Wall::Rear]]
        };
        let placed = place(pieces, measures, room);
        prop_assume!(placed.is_some());

        let mut taken: Vec<Rect> = Vec::new();
        for one in placed.unwrap() {
            let bounds = one.piece.bounds().transformed(one.place);
            prop_assert!(room.contains(bounds));
            for corner in one.piece.outline() {
                prop_assert!(bounds.outset(mm(0.01)).holds(corner.transformed(one.place)));
            }
            prop_assert!(taken.iter().all(|other| !other.overlaps(bounds.outset(mm(4.0)))));
            taken.push(bounds);
        }
    }
}
