//! Chooses the part of a picture to show, by sliding a window along the side that is too long.

use super::interest::InterestProfile;
use super::{Interval, PictureSubject};
use crate::deck::Crop;

/// The number of steps in which the window slides.
const STEPS: u16 = 240;
/// A head smaller than this share of the largest belongs to a passer-by.
const BYSTANDER: f32 = 0.4;
/// A head's box is a guess, so this share of it on the wrong side of an edge is no cut.
const CUT_TOLERANCE: f32 = 0.03;
/// The share at each end of a head's box that is hair, ear or air.
const HAIR_SHARE: f32 = 0.15;
/// The room wanted round heads, as a share of the window. It clears the trim and corner indices.
const MARGIN: f32 = 0.15;
/// The share of a head's box that can be covered with its face still in view.
const MOST_COVERED: f32 = 0.3;

/// The way in which a window can slide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CropDirection {
    Across,
    Down,
}

/// A window on one side of a picture, in shares of that side.
#[derive(Clone, Copy, Debug)]
pub struct CropWindow {
    pub direction: CropDirection,
    pub length: f32,
    /// What must stay outside the window at each end, because it is the picture's bleed.
    pub inset: f32,
}

/// The people whom a crop does not show whole. Passers-by are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LostHeads {
    pub cut: usize,
    pub left_out: usize,
}

/// The best place for a window.
#[derive(Clone, Copy, Debug)]
pub struct BestCrop {
    pub shown: Interval,
    pub losses: LostHeads,
}

/// How good a crop is. Fields are compared in order, so a later one only breaks a tie.
#[derive(PartialEq, PartialOrd)]
struct CropScore {
    /// Rewards a face in view, or a crop with nobody in it would score best for cutting no head.
    shows_somebody: bool,
    /// Zero, less a penalty for each head that is cut.
    uncut: i32,
    /// The sizes of the heads that are shown, added up.
    kept: f32,
    composition: f32,
}

/// A head, along the side on which the window slides.
struct AxisHead {
    head: Interval,
    /// As a share of the largest head's.
    size: f32,
    is_sure: bool,
}

/// A picture's heads and interest, along the side on which the window slides.
struct AxisView<'a> {
    direction: CropDirection,
    people: Vec<AxisHead>,
    bystanders: Vec<AxisHead>,
    interest: &'a InterestProfile,
}

/// How much of a head a window shows.
#[derive(Clone, Copy, PartialEq)]
enum HeadVisibility {
    Whole,
    /// It loses some hair, or some of its hair is all that shows.
    HairTrimmed,
    Cut,
    OutOfView,
}

impl PictureSubject {
    /// The crop that cuts no head, then keeps the most heads, then shows the subject best.
    pub fn crop(&self, window: CropWindow) -> BestCrop {
        let view = AxisView::of(self, window.direction);
        let travel = (1.0 - window.length - 2.0 * window.inset).max(0.0);
        let at_step = |step: u16| {
            let start = window.inset + travel * f32::from(step) / f32::from(STEPS);
            Interval::starting(start, window.length)
        };

        let mut shown = at_step(STEPS / 2);
        let mut best = view.score(shown);
        for candidate in (0..=STEPS).map(at_step) {
            let score = view.score(candidate);
            if score > best {
                best = score;
                shown = candidate;
            }
        }
        let losses = view.losses(shown);
        BestCrop { shown, losses }
    }

    /// Whether it surely shows somebody.
    pub fn has_people(&self) -> bool {
        self.heads.iter().any(|head| head.is_sure)
    }

    /// Whether covering this part of the picture would hide somebody who is no passer-by.
    pub fn is_anybody_in(&self, part: Crop) -> bool {
        let across = Interval::starting(part.left, part.width);
        let down = Interval::starting(part.top, part.height);
        let largest = self.heads.iter().map(|head| head.size).fold(0.0, f32::max);
        self.heads.iter().any(|head| {
            let covered = head.across.share_in(across) * head.down.share_in(down);
            head.is_sure && head.size / largest >= BYSTANDER && covered > MOST_COVERED
        })
    }
}

impl<'a> AxisView<'a> {
    fn of(subject: &'a PictureSubject, direction: CropDirection) -> Self {
        let sizes = subject.heads.iter().map(|head| head.size);
        let largest = sizes.fold(0.0, f32::max);
        let everybody = subject.heads.iter().map(|head| AxisHead {
            head: match direction {
                CropDirection::Across => head.across,
                CropDirection::Down => head.down,
            },
            size: head.size / largest,
            is_sure: head.is_sure,
        });
        let (people, bystanders) = everybody.partition(|person| person.size >= BYSTANDER);
        Self {
            direction,
            people,
            bystanders,
            interest: match direction {
                CropDirection::Across => &subject.columns,
                CropDirection::Down => &subject.rows,
            },
        }
    }

    fn score(&self, shown: Interval) -> CropScore {
        let mut uncut = 0;
        let mut kept = 0.0;
        let mut group: Option<Interval> = None;
        for person in &self.people {
            uncut -= match person.visibility(shown) {
                HeadVisibility::Whole | HeadVisibility::OutOfView => 0,
                HeadVisibility::HairTrimmed => 1,
                HeadVisibility::Cut => 3,
            };
            if person.is_seen_in(shown) {
                kept += person.size;
                let Interval { start, end } = person.head;
                group = Some(
                    group
                        .unwrap_or(person.head)
                        .extended_to(start)
                        .extended_to(end),
                );
            }
        }
        let placing = match group {
            Some(group) => self.placing_of_heads(group, shown),
            None => self.placing_of_subject(shown),
        };
        let is_cut = |person: &&AxisHead| person.visibility(shown) == HeadVisibility::Cut;
        let bystanders_cut = self.bystanders.iter().filter(is_cut).count();
        CropScore {
            shows_somebody: group.is_some(),
            uncut,
            kept,
            composition: placing + self.interest.within(shown) - 0.3 * bystanders_cut as f32,
        }
    }

    /// Scores where heads are: best with room round them, centred from side to side, and high up.
    fn placing_of_heads(&self, group: Interval, shown: Interval) -> f32 {
        let before = (group.start - shown.start) / shown.length();
        let after = (shown.end - group.end) / shown.length();
        let crowding = (MARGIN - before.min(after)).max(0.0);
        let spare = before + after;
        let ideal_before = match self.direction {
            CropDirection::Across => spare / 2.0,
            CropDirection::Down => spare / 4.0,
        };
        -6.0 * crowding - 1.5 * (before - ideal_before).abs()
    }

    /// Scores where a subject with no heads is. One that is too tall is better cut at its feet.
    fn placing_of_subject(&self, shown: Interval) -> f32 {
        if self.interest.is_even() {
            return -(shown.middle() - 0.5).abs();
        }
        let off_centre = (shown.middle() - self.interest.middle()).abs();
        let lost_above = match self.direction {
            CropDirection::Across => 0.0,
            CropDirection::Down => self.interest.within(Interval::starting(0.0, shown.start)),
        };
        -0.3 * off_centre - lost_above
    }

    fn losses(&self, shown: Interval) -> LostHeads {
        let mut losses = LostHeads::default();
        for person in self.people.iter().filter(|person| person.is_sure) {
            if person.visibility(shown) == HeadVisibility::Cut {
                losses.cut += 1;
            } else if !person.is_seen_in(shown) {
                losses.left_out += 1;
            }
        }
        losses
    }
}

impl AxisHead {
    fn visibility(&self, shown: Interval) -> HeadVisibility {
        let inside = self.head.share_in(shown);
        let severed = inside.min(1.0 - inside);
        if severed > HAIR_SHARE {
            HeadVisibility::Cut
        } else if severed > CUT_TOLERANCE {
            HeadVisibility::HairTrimmed
        } else if inside > 0.5 {
            HeadVisibility::Whole
        } else {
            HeadVisibility::OutOfView
        }
    }

    /// Whether the face shows, or as much of it as there is room for.
    fn is_seen_in(&self, shown: Interval) -> bool {
        let share = self.head.share_in(shown).max(shown.share_in(self.head));
        share >= 1.0 - HAIR_SHARE
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::DetectedHead;
    use super::*;

    /// Each head by its start and its length, which are the same on both sides.
    fn subject(heads: &[(f32, f32)], interest: &[f32]) -> PictureSubject {
        let head = |&(start, size): &(f32, f32)| DetectedHead {
            across: Interval::starting(start, size),
            down: Interval::starting(start, size),
            size,
            is_sure: true,
        };
        PictureSubject {
            heads: heads.iter().map(head).collect(),
            columns: InterestProfile::new(interest.to_vec()),
            rows: InterestProfile::new(interest.to_vec()),
        }
    }

    fn across(length: f32) -> CropWindow {
        CropWindow {
            direction: CropDirection::Across,
            length,
            inset: 0.0,
        }
    }

    #[track_caller]
    fn assert_starts(crop: BestCrop, start: f32) {
        assert!((crop.shown.start - start).abs() < 0.01, "{crop:?}");
    }

    #[test]
    fn heads_are_centred_across_and_set_high() {
        let couple = subject(&[(0.5, 0.1), (0.7, 0.1)], &[]);
        let crop = couple.crop(across(0.5));
        assert_starts(crop, 0.4);
        assert_eq!(crop.losses, LostHeads::default());

        let down = CropWindow {
            direction: CropDirection::Down,
            ..across(0.5)
        };
        assert_starts(subject(&[(0.3, 0.1)], &[]).crop(down), 0.2);
    }

    #[test]
    fn a_head_beats_anything_else_that_stands_out() {
        let crop = subject(&[(0.85, 0.1)], &[1.0, 0.0, 0.0, 0.0]).crop(across(0.5));
        assert_starts(crop, 0.5);
    }

    #[test]
    fn somebody_is_left_out_rather_than_cut() {
        let crop = subject(&[(0.1, 0.2), (0.3, 0.2), (0.58, 0.15)], &[]).crop(across(0.52));
        assert!(crop.shown.start <= 0.1 && crop.shown.end < 0.59, "{crop:?}");
        assert_eq!((crop.losses.cut, crop.losses.left_out), (0, 1));
    }

    #[test]
    fn the_larger_of_two_is_kept_and_a_passer_by_is_not_missed() {
        let crop = subject(&[(0.05, 0.1), (0.8, 0.15)], &[]).crop(across(0.4));
        assert_starts(crop, 0.6);
        assert_eq!(crop.losses.left_out, 1);

        let crop = subject(&[(0.05, 0.03), (0.1, 0.03), (0.8, 0.15)], &[]).crop(across(0.4));
        assert_eq!(crop.losses, LostHeads::default());
    }

    #[test]
    fn a_head_too_large_to_fit_is_shown_rather_than_the_wall() {
        let crop = subject(&[(0.5, 0.5)], &[]).crop(across(0.3));
        assert_starts(crop, 0.6);
        assert_eq!(crop.losses.cut, 1);
    }

    #[test]
    fn with_no_heads_the_interest_decides_or_else_the_middle() {
        let interest = [0.0, 0.0, 0.0, 1.0, 0.0];
        assert_starts(subject(&[], &interest).crop(across(0.4)), 0.5);
        assert_starts(subject(&[], &[]).crop(across(0.4)), 0.3);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(128)
        })]

        #[test]
        fn heads_that_can_all_fit_do_and_the_bleed_stays_outside(
            first in 0.05_f32..0.45,
            heads in prop::collection::vec((0.0_f32..0.35, 0.07_f32..0.14), 1..6),
            inset in 0.0_f32..0.05,
        ) {
            let heads: Vec<_> = heads.iter().map(|(start, size)| (first + start, *size)).collect();
            let window = CropWindow { inset, ..across(0.5) };
            let shown = subject(&heads, &[3.0, 0.0, 1.0]).crop(window).shown;
            prop_assert!(shown.start >= inset && shown.end <= 1.0001 - inset);
            for (start, size) in heads {
                prop_assert!(Interval::starting(start, size).share_in(shown) > 0.96);
            }
        }
    }
}
