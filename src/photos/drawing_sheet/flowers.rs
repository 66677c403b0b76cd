//! Finds the flowers in the corners of a sheet, in a photo of anything.
//!
//! A round mark is an ellipse from any angle, so each dark patch is taken for one, and circles are
//! traced round it. A flower shows its petals on one of them, and their number names its corner.
//! A busy photo may have one such mark by chance. Only several, of the size that they would have so
//! far apart, prove a sheet.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use super::geometry::{FLOWERS, PETALS, flower};
use super::grey::GreyPhoto;
use super::grid::{CellRun, mix, numbered_runs};

/// The spread, in millimetres, of the dark patch that a flower makes: its ring alone, then the ring
/// blurred into its dot, and then all of it blurred together.
const SPREADS: [f32; 5] = [3.25, 2.9, 4.7, 5.2, 5.7];
/// What counts as dark, as a share of the surroundings: for most photos, for one with a sharp
/// shadow over a flower, and for a blurred one.
const THRESHOLDS: [f32; 3] = [0.8, 0.62, 0.92];
/// The least pixels in a patch that is worth a look.
const SMALLEST: usize = 24;

/// The sine and cosine of each step round a circle. Every count of steps that is used divides this.
static TURNS: LazyLock<[(f32, f32); STEPS]> =
    LazyLock::new(|| std::array::from_fn(|step| (TAU * step as f32 / STEPS as f32).sin_cos()));
const STEPS: usize = 48;
/// The weight of flowers that proves a sheet, where a sharp one counts 2 and a blurred one 1.
const PROOF: usize = 4;

/// What a photo shows of a sheet.
pub struct SheetSighting {
    /// If there is a flower for each corner: their centres in the order of `FLOWERS`, as shares of
    /// the photo's width and height.
    pub corners: Option<[[f32; 2]; 4]>,
    /// Whether the flowers alone show that a sheet is there.
    pub is_proven: bool,
    pub has_several_sheets: bool,
}

struct Flower {
    corner: usize,
    centre: [f32; 2],
    pixels_per_mm: f32,
    /// The share of the pattern on the petals' circle that is due to even petals.
    purity: f32,
    /// Whether its dot and ring are seen too.
    is_sharp: bool,
}

pub fn find(grey: &GreyPhoto) -> SheetSighting {
    let surroundings = grey.surroundings();
    let mut flowers = Vec::new();
    for threshold in THRESHOLDS {
        add_flowers(
            grey,
            &grey.dark_pixels(&surroundings, threshold),
            &mut flowers,
        );
    }
    flowers.sort_by(|a, b| (b.is_sharp.cmp(&a.is_sharp)).then(b.purity.total_cmp(&a.purity)));

    let mut corners = Vec::new();
    for corner in 0..PETALS.len() {
        let mut found = flowers.iter().filter(|flower| flower.corner == corner);
        if let Some(Flower { centre: [x, y], .. }) = found.next() {
            corners.push([x / grey.width as f32, y / grey.height as f32]);
        }
    }
    let is_proven = flowers.iter().any(|one| one.support(&flowers) >= PROOF);
    let sharp = flowers.iter().filter(|flower| flower.is_sharp).count();
    SheetSighting {
        corners: corners.try_into().ok(),
        is_proven,
        has_several_sheets: is_proven && sharp > PETALS.len(),
    }
}

impl Flower {
    /// The weight of this flower, and of the best that could be at each other corner of its sheet.
    fn support(&self, all: &[Self]) -> usize {
        let weight = |flower: &Self| 1 + usize::from(flower.is_sharp);
        let mut best = [0; 4];
        best[self.corner] = weight(self);
        for other in all.iter().filter(|other| self.could_share_a_sheet(other)) {
            best[other.corner] = best[other.corner].max(weight(other));
        }
        best.iter().sum()
    }

    /// A slanting view, and the guess at a flower's size, each leave it somewhat out.
    fn could_share_a_sheet(&self, other: &Self) -> bool {
        let (from, to) = (FLOWERS[self.corner], FLOWERS[other.corner]);
        let printed = (to.x - from.x).mm().hypot((to.y - from.y).mm());
        let seen = (other.centre[0] - self.centre[0]).hypot(other.centre[1] - self.centre[1]);
        let fits = |flower: &Self| (0.6..1.6).contains(&(seen / printed / flower.pixels_per_mm));
        self.corner != other.corner && fits(self) && fits(other)
    }
}

/// Adds the flowers that show among these dark pixels, and are not yet known.
fn add_flowers(grey: &GreyPhoto, dark: &[bool], flowers: &mut Vec<Flower>) {
    let mut patches = Vec::new();
    for (patch, run) in numbered_runs(dark, grey.width) {
        patches.resize(patches.len().max(patch + 1), PatchMoments::default());
        patches[patch].add(run);
    }
    for ellipse in patches.iter().filter_map(Ellipse::of) {
        if !flowers.iter().any(|known| ellipse.holds(known.centre)) {
            let mut guesses = SPREADS.iter();
            flowers.extend(guesses.find_map(|&spread| recognise(grey, &ellipse, spread)));
        }
    }
}

/// The flower that is there, if the ellipse is a circle with a radius of `spread` millimetres.
fn recognise(grey: &GreyPhoto, ellipse: &Ellipse, spread: f32) -> Option<Flower> {
    let ring_radius = mix(flower::RING_INSIDE, flower::RING_OUTSIDE, 0.5);
    let level = |radius: f32, step: usize| ellipse.level(grey, radius / spread, step);
    // Each part is compared with the paper beside it, since a shadow's edge may cross the flower.
    let is_ringed = |step| level(ring_radius, step) < level(flower::CLEARING, step) * 0.85;
    if !(0..STEPS).step_by(3).all(is_ringed) {
        return None;
    }
    let circle = |radius: f32| ellipse.trace::<16>(grey, radius / spread);
    let clearing = circle(flower::CLEARING);
    let paper = mean(&clearing);
    if clearing.iter().any(|level| *level < paper * 0.55) {
        return None;
    }

    let mut petals = ellipse.trace::<STEPS>(grey, flower::PETALS / spread);
    for (index, level) in petals.iter_mut().enumerate() {
        *level /= clearing[(index + 1) / 3 % clearing.len()];
    }
    let (corner, purity) = count_petals(&petals)?;
    let gap = mean(&circle(mix(flower::DOT, flower::RING_INSIDE, 0.5)));
    let dot = ellipse.trace::<4>(grey, flower::DOT / 3.0 / spread);
    let ink = mean(&dot).max(mean(&circle(ring_radius)));
    Some(Flower {
        corner,
        centre: ellipse.centre,
        pixels_per_mm: ellipse.radius() / spread,
        purity,
        is_sharp: gap - ink > paper * 0.15 && purity > 0.65,
    })
}

/// The corner whose number of petals explains most of the variance in these levels, and that share.
fn count_petals(levels: &[f32]) -> Option<(usize, f32)> {
    let count = levels.len() as f32;
    let middle = mean(levels);
    let squares = levels.iter().map(|level| (level - middle).powi(2));
    let variance = squares.sum::<f32>() / count;
    if variance < 0.002 || !(0.4..0.92).contains(&middle) {
        return None;
    }
    for (corner, petals) in PETALS.into_iter().enumerate() {
        let mut wave = [0.0; 2];
        for (index, level) in levels.iter().enumerate() {
            let (sin, cos) = TURNS[index * petals % STEPS];
            wave = [wave[0] + level * sin, wave[1] + level * cos];
        }
        let purity = 2.0 * (wave[0].hypot(wave[1]) / count).powi(2) / variance;
        if purity > 0.5 {
            return Some((corner, purity));
        }
    }
    None
}

fn mean(levels: &[f32]) -> f32 {
    levels.iter().sum::<f32>() / levels.len() as f32
}

/// The sums of x, y, xx, xy and yy over the pixels of a patch.
#[derive(Clone, Default)]
struct PatchMoments {
    pixels: usize,
    sums: [u64; 5],
}

impl PatchMoments {
    fn add(&mut self, run: CellRun) {
        self.pixels += run.columns.len();
        let y = run.row as u64;
        for x in run.columns.map(|column| column as u64) {
            let [sx, sy, sxx, sxy, syy] = self.sums;
            self.sums = [sx + x, sy + y, sxx + x * x, sxy + x * y, syy + y * y];
        }
    }
}

/// The ellipse that is one standard deviation from the centre of a patch.
struct Ellipse {
    centre: [f32; 2],
    /// The rows of a matrix that takes the unit circle to it.
    axes: [[f32; 2]; 2],
}

impl Ellipse {
    /// That of a circle with its area.
    fn radius(&self) -> f32 {
        let [[a, b], [c, d]] = self.axes;
        (a * d - b * c).sqrt()
    }

    /// The levels at even steps round it, once it is enlarged by `scale`.
    fn trace<const N: usize>(&self, grey: &GreyPhoto, scale: f32) -> [f32; N] {
        std::array::from_fn(|step| self.level(grey, scale, step * STEPS / N))
    }

    /// The level at one of the `STEPS` round it, once it is enlarged by `scale`.
    fn level(&self, grey: &GreyPhoto, scale: f32, step: usize) -> f32 {
        let Self { centre, axes } = self;
        let (sin, cos) = TURNS[step];
        let x = centre[0] + scale * (axes[0][0] * cos + axes[0][1] * sin);
        let y = centre[1] + scale * (axes[1][0] * cos + axes[1][1] * sin);
        // A round patch spans two rows and two columns, so the photo has that many.
        grey.at([x, y])
    }

    fn holds(&self, [x, y]: [f32; 2]) -> bool {
        (x - self.centre[0]).hypot(y - self.centre[1]) < self.axes[0][0]
    }

    /// `None` for a patch that is too small or too thin to be a flower.
    fn of(patch: &PatchMoments) -> Option<Self> {
        if patch.pixels < SMALLEST {
            return None;
        }
        let [x, y, xx, xy, yy] = patch.sums.map(|sum| sum as f64 / patch.pixels as f64);
        let [xx, xy, yy] = [xx - x * x, xy - x * y, yy - y * y].map(|moment| moment as f32);
        let area = (xx * yy - xy * xy).sqrt();
        let is_round = area > 0.36 * (xx + yy);
        if !is_round {
            return None;
        }
        // The square root of the covariance.
        let scale = (xx + yy + 2.0 * area).sqrt();
        Some(Self {
            centre: [x as f32 + 0.5, y as f32 + 0.5],
            axes: [
                [(xx + area) / scale, xy / scale],
                [xy / scale, (yy + area) / scale],
            ],
        })
    }
}
