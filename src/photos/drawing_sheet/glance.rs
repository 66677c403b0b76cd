//! Tells from a camera's thumbnail whether a photo may show a sheet, and so is worth decoding.
//!
//! Petals cannot be counted at 160 pixels. But each end of a sheet still shows as a strip of clean
//! margin, with a dark spot at both ends and a code beside one of them. Every two spots are taken
//! for those flowers, and what lies about them is correlated with what would be printed there.

use std::f32::consts::TAU;

use super::grey::GreyPhoto;

/// The long side, in pixels, at which a thumbnail is looked at.
pub const GLANCE_SIDE: u32 = 160;
/// The radii, in pixels, of the flowers' clearings: from a sheet that is a quarter as long as the
/// photo to one that fills it.
const RADII: [usize; 5] = [2, 3, 4, 6, 8];
/// Sheets reach this, and about one ordinary photo in thirty does.
const LEAST_CORRELATION: f32 = 0.83;
/// How a slanting view may stretch and shear the strip across its length.
const SLANTS: [[f32; 2]; 5] = [
    [1.0, 0.0],
    [0.85, 0.0],
    [1.15, 0.0],
    [1.0, 0.2],
    [1.0, -0.2],
];

// Places on a strip are in millimetres from the flower beside the code: along, and then outwards.
// These two follow from `geometry`, and reach the other flower and the middle of the code.
const LENGTH: f32 = 170.0;
const CODE: f32 = 28.5;
/// At this distance from a flower's centre there is bare paper, even in so blurred a view.
const BARE: f32 = 14.0;
/// The margin is measured at the ends of this many equal steps.
const STEPS: usize = 12;

/// Whether either end of a sheet seems to be in the thumbnail.
pub fn may_show_a_sheet(thumbnail: &GreyPhoto) -> bool {
    let spots = Vec::from_iter(RADII.iter().flat_map(|&radius| spots(thumbnail, radius)));
    let pattern = pattern();
    let is_pair = |near: &DarkSpot, far: &DarkSpot| {
        EndStrip::between(thumbnail, near, far).is_some_and(|strip| strip.resembles(&pattern))
    };
    (spots.iter()).any(|near| spots.iter().any(|far| is_pair(near, far)))
}

/// A place that is darker than an even ground round it.
struct DarkSpot {
    centre: [f32; 2],
    radius: f32,
}

fn spots(photo: &GreyPhoto, radius: usize) -> Vec<DarkSpot> {
    let (width, reach) = (photo.width, radius / 2);
    let sums = box_sums(photo, reach);
    let turns: [_; 12] = std::array::from_fn(|step| (TAU * step as f32 / 12.0).sin_cos());
    let mut spots = Vec::new();
    for y in radius..photo.height.saturating_sub(radius) {
        for x in radius..width.saturating_sub(radius) {
            let at = y * width + x;
            let steps = [1, width - 1, width, width + 1];
            let is_least = |step: &usize| sums[at] < sums[at - step] && sums[at] <= sums[at + step];
            if !steps.iter().all(is_least) {
                continue;
            }
            let level = f32::from(sums[at]) / (2 * reach + 1).pow(2) as f32;
            let around = [radius, radius * width].map(|step| [at - step, at + step]);
            let is_lighter = |at: &&usize| f32::from(photo.levels[**at]) > level * 1.08;
            if around.as_flattened().iter().filter(is_lighter).count() < 2 {
                continue;
            }
            let [x, y, radius] = [x as f32 + 0.5, y as f32 + 0.5, radius as f32];
            let mut ring = turns.map(|(sin, cos)| {
                let level = |out: f32| photo.at([x + out * cos, y + out * sin]);
                level(radius).max(level(radius * 1.25))
            });
            ring.sort_by(f32::total_cmp);
            // The code or the title may darken a third of the ring.
            let (dim, paper) = (ring[4], ring[10]);
            if paper > 60.0 && dim > paper * 0.86 && (0.4..0.9).contains(&(level / paper)) {
                let centre = [x, y];
                spots.push(DarkSpot { centre, radius });
            }
        }
    }
    spots
}

/// For each pixel, the sum of those within `reach` each way. Near the edges it means nothing.
fn box_sums(photo: &GreyPhoto, reach: usize) -> Vec<u16> {
    let mut sums = Vec::from_iter(photo.levels.iter().map(|&level| u16::from(level)));
    for step in [1, photo.width] {
        let own = sums.clone();
        for shift in (1..=reach).map(|count| (count * step).min(own.len())) {
            for (sum, after) in sums.iter_mut().zip(&own[shift..]) {
                *sum += after;
            }
            for (sum, before) in sums[shift..].iter_mut().zip(&own) {
                *sum += before;
            }
        }
    }
    sums
}

/// Places on a strip, each with the share of the paper's light that is seen there.
fn pattern() -> Vec<([f32; 2], f32)> {
    let step = LENGTH / STEPS as f32;
    let margin = (-1..=STEPS as i32 + 1).map(|index| ([index as f32 * step, BARE + 1.0], 1.0));
    let mut pattern = Vec::from_iter(margin);
    for flower in [0.0, LENGTH] {
        for [along, out] in [[1.0, 0.0], [0.8, 0.8], [0.8, -0.8], [0.0, -1.0]] {
            for side in [-1.0, 1.0] {
                let along = flower + along * side * BARE;
                let is_by_code = along > 0.0 && along < CODE;
                pattern.push(([along, out * BARE], if is_by_code { 0.88 } else { 0.97 }));
            }
        }
        let disc = [[0.0, 0.0], [4.0, 0.0], [-4.0, 0.0], [0.0, 4.0], [0.0, -4.0]];
        pattern.extend(disc.map(|[along, out]| ([flower + along, out], 0.6)));
    }
    for out in [-7.0, 0.0, 7.0] {
        pattern.extend([-6.0, 0.0, 6.0].map(|along| ([CODE + along, out], 0.55)));
        pattern.push(([CODE + 16.5, out], 0.92));
    }
    pattern
}

/// Where one end of a sheet would be, if two spots were its flowers.
struct EndStrip<'a> {
    photo: &'a GreyPhoto,
    origin: [f32; 2],
    /// One millimetre along it, in pixels.
    unit: [f32; 2],
}

impl<'a> EndStrip<'a> {
    /// `None` if the spots are not of the size that flowers so far apart would be.
    fn between(photo: &'a GreyPhoto, near: &DarkSpot, far: &DarkSpot) -> Option<Self> {
        let unit = [0, 1].map(|axis| (far.centre[axis] - near.centre[axis]) / LENGTH);
        let radius = (unit[0] * unit[0] + unit[1] * unit[1]).sqrt() * BARE;
        let fits = |spot: &DarkSpot| (0.75..1.55).contains(&(radius / spot.radius));
        (fits(near) && fits(far)).then_some(Self {
            photo,
            origin: near.centre,
            unit,
        })
    }

    fn level(&self, along: f32, out: f32) -> f32 {
        let ([x, y], [dx, dy]) = (self.origin, self.unit);
        self.photo
            .at([x + dx * along - dy * out, y + dy * along + dx * out])
    }

    fn resembles(&self, pattern: &[([f32; 2], f32)]) -> bool {
        let Some(paper) = self.paper() else {
            return false;
        };
        let correlation_at = |[stretch, shear]: [f32; 2]| {
            correlation(pattern.iter().map(|&([along, out], printed)| {
                let step = (along / LENGTH * STEPS as f32 + 0.5) as usize;
                let level = self.level(along + shear * out, stretch * out);
                (level / paper[step.min(STEPS)], printed)
            }))
        };
        // Most are nowhere near, and are not tried at a slant.
        let scores = SLANTS.into_iter().map(correlation_at);
        scores
            .take_while(|score| *score > 0.6)
            .any(|score| score > LEAST_CORRELATION)
    }

    /// The paper's level at each step, since a shadow may lie across it. `None` if there is no
    /// code, or the margin is not clean.
    fn paper(&self) -> Option<[f32; STEPS + 1]> {
        let margin = |along: f32| {
            self.level(along, BARE - 1.0)
                .max(self.level(along, BARE + 2.0))
        };
        let ink = self
            .level(CODE - 4.0, 4.0)
            .min(self.level(CODE + 4.0, -4.0));
        if ink > margin(CODE) * 0.75 {
            return None;
        }
        let mut levels = [margin(0.0); STEPS + 1];
        let mut jumps = 0;
        for step in 1..=STEPS {
            levels[step] = margin(step as f32 * LENGTH / STEPS as f32);
            jumps += usize::from((levels[step] - levels[step - 1]).abs() > levels[step] * 0.08);
            if jumps > 4 {
                return None;
            }
        }
        // The median of three takes out a speck, and keeps a shadow's edge.
        Some(std::array::from_fn(|step| {
            let [a, b, c] = [0, 1, 2].map(|next| levels[step.clamp(1, STEPS - 1) + next - 1]);
            c.clamp(a.min(b), a.max(b))
        }))
    }
}

/// Pearson's coefficient.
fn correlation(pairs: impl ExactSizeIterator<Item = (f32, f32)>) -> f32 {
    let count = pairs.len() as f32;
    let [mut x, mut y, mut xx, mut xy, mut yy] = [0.0; 5];
    for (a, b) in pairs {
        [x, y, xx, xy, yy] = [x + a, y + b, xx + a * a, xy + a * b, yy + b * b];
    }
    (count * xy - x * y) / ((count * xx - x * x) * (count * yy - y * y)).sqrt()
}
