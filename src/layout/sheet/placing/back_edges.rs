//! Classes backs by the colours at their edges, which is all that drift carries onto a neighbour.
//! A rectangle is sampled at 24 points, and a circle or a hexagon at 36.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::DRIFT;
use crate::base::color::Color;
use crate::base::geom::{CardSize, Length, Point, point};
use crate::frame::colors_at;
use crate::layout::card::{Printable, Stock};

/// Where each edge is sampled, as shares of its length and of the drift.
const SAMPLES: [(f32, f32); 6] = [
    (0.08, 0.2),
    (0.25, 0.85),
    (0.42, 0.5),
    (0.58, 0.2),
    (0.75, 0.85),
    (0.92, 0.5),
];
/// Out of 255, the most that like edges differ at any one point. It allows for a faint pattern.
const MOST_DIFFERENCE: u8 = 32;
/// Out of 255, the most that like edges differ on average.
const MOST_MEAN_DIFFERENCE: usize = 8;
/// A back is compared with only this many classes, so that time stays linear. To join a later
/// class it must match exactly.
const MOST_COMPARED: usize = 16;

/// The number of a class of backs whose edges look alike, and which may therefore share a cut.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EdgeClass(pub usize);

/// The colours round the edges of one back.
type EdgeColors = Vec<[u8; 3]>;

/// The class of each card's back, numbered as they first appear. No back counts as a white one.
pub fn classes(cards: &[&Printable], stock: Stock) -> Vec<EdgeClass> {
    let mut distinct = Vec::new();
    let mut index_of_back = FxHashMap::default();
    let mut indices = Vec::with_capacity(cards.len());
    for &card in cards {
        let back = card.back.as_ref().map(|back| back.fingerprint);
        let index = *index_of_back.entry(back).or_insert(distinct.len());
        if index == distinct.len() {
            distinct.push(card);
        }
        indices.push(index);
    }
    if distinct.len() == 1 {
        return vec![EdgeClass::default(); cards.len()];
    }

    let points = sample_points(stock.0);
    let sample = |card: &&Printable| colors_of(card, stock, &points);
    let classes = classify(distinct.par_iter().map(sample).collect());
    indices.into_iter().map(|index| classes[index]).collect()
}

fn sample_points(CardSize { size, contour }: CardSize) -> Vec<Point> {
    let mut points = Vec::new();
    for (along, deep) in SAMPLES {
        let depth = DRIFT * deep;
        if contour.is_shaped() {
            let corners = contour.corners(contour.inset(size.rect(), depth));
            points.extend(on_each_sixth(&corners, along));
            continue;
        }
        points.extend([
            point(depth, size.h * along),
            point(size.w - depth, size.h * along),
            point(size.w * along, depth),
            point(size.w * along, size.h - depth),
        ]);
    }
    points
}

/// A point on each sixth of the line through `corners`, and `along` it by that share.
fn on_each_sixth(corners: &[Point], along: f32) -> [Point; 6] {
    std::array::from_fn(|sixth| {
        let at = (sixth as f32 + along) * corners.len() as f32 / 6.0;
        let from = corners[at as usize];
        let to = corners[(at as usize + 1) % corners.len()];
        let share = at.fract();
        point(
            from.x + (to.x - from.x) * share,
            from.y + (to.y - from.y) * share,
        )
    })
}

fn colors_of(card: &Printable, stock: Stock, points: &[Point]) -> EdgeColors {
    let Some(back) = stock.back(card) else {
        return vec![Color::WHITE.rgb; points.len()];
    };
    let colors = colors_at(&[back.with_bleed([Length::ZERO; 4])], points);
    colors.iter().map(|color| color.rgb).collect()
}

/// Gives each back the class of the first that it looks like.
fn classify(backs: Vec<EdgeColors>) -> Vec<EdgeClass> {
    let mut firsts: Vec<&EdgeColors> = Vec::new();
    let mut seen = FxHashMap::default();
    let mut classes = Vec::with_capacity(backs.len());
    for colors in &backs {
        let index = *seen.entry(colors).or_insert_with(|| {
            let mut compared = firsts.iter().take(MOST_COMPARED);
            let like = compared.position(|first| look_alike(first, colors));
            like.unwrap_or(firsts.len())
        });
        if index == firsts.len() {
            firsts.push(colors);
        }
        classes.push(EdgeClass(index));
    }
    classes
}

fn look_alike(a: &EdgeColors, b: &EdgeColors) -> bool {
    let mut total = 0;
    for (a, b) in a.iter().zip(b) {
        let [red, green, blue] = [0, 1, 2].map(|channel| a[channel].abs_diff(b[channel]));
        let difference = red.max(green).max(blue);
        if difference > MOST_DIFFERENCE {
            return false;
        }
        total += usize::from(difference);
    }
    total <= MOST_MEAN_DIFFERENCE * a.len()
}
