//! Finds the flowers in the corners of a sheet, in a photo of anything.
//!
//! A round mark is an ellipse from any angle, so each dark patch is taken for one, and circles are
//! traced round it. A flower shows its petals on one of them, and their number names its corner.

use std::f32::consts::TAU;

use image::RgbaImage;

use super::geometry::{PETALS, flower};
use super::grid::{interpolate, mix, patches};

/// The spread, in millimetres, of the dark patch that a flower makes: its ring alone, then the ring
/// blurred into its dot, and then all of it blurred together.
const SPREADS: [f32; 5] = [3.25, 2.9, 4.7, 5.2, 5.7];
/// What counts as dark, in per cent of the surroundings: for most photos, for one with a sharp
/// shadow over a flower, and for a blurred one.
const THRESHOLDS: [usize; 3] = [80, 62, 92];
/// The least pixels in a patch that is worth a look.
const SMALLEST: usize = 24;

/// How much of a sheet a photo shows.
pub enum SheetSighting {
    Nothing,
    Part,
    /// The flowers' centres in the order of `FLOWERS`, as shares of the photo's width and height.
    Whole([[f32; 2]; 4]),
    Several,
}

struct Flower {
    corner: usize,
    centre: [f32; 2],
    /// The share of the pattern on the petals' circle that is due to even petals.
    purity: f32,
    /// Whether its dot and ring are seen too, so that it can be nothing else.
    is_sharp: bool,
}

pub fn find(photo: &RgbaImage) -> SheetSighting {
    let grey = GreyPhoto::of(photo);
    let mut flowers = Vec::new();
    for threshold in THRESHOLDS {
        add_flowers(&grey, threshold, &mut flowers);
    }
    flowers.sort_by(|a, b| (b.is_sharp.cmp(&a.is_sharp)).then(b.purity.total_cmp(&a.purity)));

    let mut corners = Vec::new();
    for corner in 0..PETALS.len() {
        let mut found = flowers.iter().filter(|flower| flower.corner == corner);
        if let Some(Flower { centre: [x, y], .. }) = found.next() {
            corners.push([x / grey.width as f32, y / grey.height as f32]);
        }
    }
    let sharp = flowers.iter().filter(|flower| flower.is_sharp).count();
    match corners.as_slice().try_into() {
        Ok(_) if sharp > PETALS.len() => SheetSighting::Several,
        Ok(corners) => SheetSighting::Whole(corners),
        Err(_) if sharp > 0 || corners.len() == 3 => SheetSighting::Part,
        Err(_) => SheetSighting::Nothing,
    }
}

/// Adds the flowers that show at this threshold, and are not yet known.
fn add_flowers(grey: &GreyPhoto, threshold: usize, flowers: &mut Vec<Flower>) {
    for patch in patches(grey.dark_pixels(threshold), grey.width) {
        let Some(ellipse) = Ellipse::of(&patch, grey.width) else {
            continue;
        };
        if !flowers.iter().any(|known| ellipse.holds(known.centre)) {
            let mut guesses = SPREADS.iter();
            flowers.extend(guesses.find_map(|&spread| recognise(grey, &ellipse, spread)));
        }
    }
}

/// The flower that is there, if the ellipse is a circle with a radius of `spread` millimetres.
fn recognise(grey: &GreyPhoto, ellipse: &Ellipse, spread: f32) -> Option<Flower> {
    let circle = |radius: f32, count: usize| grey.along(ellipse, radius / spread, count);
    let clearing = circle(flower::CLEARING, 16);
    let paper = mean(&clearing);
    let ring = circle(mix(flower::RING_INSIDE, flower::RING_OUTSIDE, 0.5), 16);
    // Each part is compared with the paper beside it, since a shadow's edge may cross the flower.
    let is_ringed = ring
        .iter()
        .zip(&clearing)
        .all(|(ring, paper)| *ring < paper * 0.85);
    if !is_ringed || clearing.iter().any(|level| *level < paper * 0.55) {
        return None;
    }

    let mut petals = circle(flower::PETALS, 48);
    for (index, level) in petals.iter_mut().enumerate() {
        *level /= clearing[(index + 1) / 3 % clearing.len()];
    }
    let (corner, purity) = count_petals(&petals)?;
    let gap = mean(&circle(mix(flower::DOT, flower::RING_INSIDE, 0.5), 16));
    let ink = mean(&circle(flower::DOT / 3.0, 4)).max(mean(&ring));
    Some(Flower {
        corner,
        centre: ellipse.centre,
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
            let (sin, cos) = (TAU * (index * petals) as f32 / count).sin_cos();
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

/// The ellipse that is one standard deviation from the centre of a patch.
struct Ellipse {
    centre: [f32; 2],
    /// The rows of a matrix that takes the unit circle to it.
    axes: [[f32; 2]; 2],
}

impl Ellipse {
    fn holds(&self, [x, y]: [f32; 2]) -> bool {
        (x - self.centre[0]).hypot(y - self.centre[1]) < self.axes[0][0]
    }

    /// `None` for a patch that is too small or too thin to be a flower.
    fn of(patch: &[usize], width: usize) -> Option<Self> {
        if patch.len() < SMALLEST {
            return None;
        }
        let mut sums = [0; 5];
        for &index in patch {
            let [x, y] = [(index % width) as u64, (index / width) as u64];
            let [sx, sy, sxx, sxy, syy] = sums;
            sums = [sx + x, sy + y, sxx + x * x, sxy + x * y, syy + y * y];
        }
        let [x, y, xx, xy, yy] = sums.map(|sum| sum as f64 / patch.len() as f64);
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

/// A photo's brightness.
struct GreyPhoto {
    levels: Vec<u8>,
    width: usize,
    height: usize,
}

impl GreyPhoto {
    fn of(photo: &RgbaImage) -> Self {
        let (pixels, _) = photo.as_raw().as_chunks();
        let level = |&[r, g, b, _]: &[u8; 4]| ((r as u16 + 2 * g as u16 + b as u16) / 4) as u8;
        Self {
            levels: pixels.iter().map(level).collect(),
            width: photo.width() as usize,
            height: photo.height() as usize,
        }
    }

    /// Which pixels are below `percent` of their surroundings.
    fn dark_pixels(&self, percent: usize) -> Vec<bool> {
        const BLOCK: usize = 8;
        const REACH: usize = 2;
        let columns = self.width.div_ceil(BLOCK);
        let rows = self.height.div_ceil(BLOCK);
        let mut sums = vec![0; columns * rows];
        for (y, row) in self.levels.chunks(self.width).enumerate() {
            for (column, block) in row.chunks(BLOCK).enumerate() {
                sums[y / BLOCK * columns + column] +=
                    block.iter().map(|&v| v as usize).sum::<usize>();
            }
        }

        let near = |at: usize, count: usize| at.saturating_sub(REACH)..(at + REACH + 1).min(count);
        let pixels_in = |blocks: std::ops::Range<usize>, limit: usize| {
            (blocks.end * BLOCK).min(limit) - blocks.start * BLOCK
        };
        let mut thresholds = Vec::with_capacity(sums.len());
        for row in 0..rows {
            for column in 0..columns {
                let across = near(column, columns);
                let down = near(row, rows);
                let sum_of = |y: usize| sums[y * columns..][across.clone()].iter().sum::<usize>();
                let sum: usize = down.clone().map(sum_of).sum();
                let count = pixels_in(across, self.width) * pixels_in(down, self.height);
                thresholds.push((sum * percent / (count * 100)) as u8);
            }
        }

        let mut dark = Vec::with_capacity(self.levels.len());
        for (y, row) in self.levels.chunks(self.width).enumerate() {
            for (block, threshold) in row.chunks(BLOCK).zip(&thresholds[y / BLOCK * columns..]) {
                dark.extend(block.iter().map(|level| level < threshold));
            }
        }
        dark
    }

    /// The levels at `count` even steps round the ellipse, enlarged by `scale`.
    fn along(&self, ellipse: &Ellipse, scale: f32, count: usize) -> Vec<f32> {
        let Ellipse { centre, axes } = ellipse;
        let mut levels = Vec::with_capacity(count);
        for step in 0..count {
            let (sin, cos) = (TAU * step as f32 / count as f32).sin_cos();
            let x = centre[0] + scale * (axes[0][0] * cos + axes[0][1] * sin);
            let y = centre[1] + scale * (axes[1][0] * cos + axes[1][1] * sin);
            // A round patch spans two rows and two columns, so the photo has that many.
            levels.extend(interpolate(&self.levels, self.width, [x, y], |&level| {
                [level.into()]
            }));
        }
        levels
    }
}
