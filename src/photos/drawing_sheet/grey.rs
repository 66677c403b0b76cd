//! A photo's brightness, which is all that the searches for a sheet look at.

use image::RgbaImage;

use super::grid::interpolate;

/// The side, in pixels, of the squares that share a measure of their surroundings.
const BLOCK: usize = 8;
/// The surroundings reach this many squares each way.
const REACH: usize = 2;

pub struct GreyPhoto {
    pub levels: Vec<u8>,
    pub width: usize,
    pub height: usize,
}

impl GreyPhoto {
    pub fn of(photo: &RgbaImage) -> Self {
        let (pixels, _) = photo.as_raw().as_chunks();
        let level = |&[r, g, b, _]: &[u8; 4]| ((r as u16 + 2 * g as u16 + b as u16) / 4) as u8;
        Self {
            levels: pixels.iter().map(level).collect(),
            width: photo.width() as usize,
            height: photo.height() as usize,
        }
    }

    /// The level at any point. The photo must have two rows and two columns.
    pub fn at(&self, point: [f32; 2]) -> f32 {
        interpolate(&self.levels, self.width, point, |&level| [level.into()])[0]
    }

    /// For each block of pixels, row by row: the mean level round it.
    pub fn surroundings(&self) -> Vec<f32> {
        let columns = self.width.div_ceil(BLOCK);
        let rows = self.height.div_ceil(BLOCK);
        let mut sums = vec![0; columns * rows];
        for (y, row) in self.levels.chunks(self.width).enumerate() {
            for (block, sum) in row.chunks(BLOCK).zip(&mut sums[y / BLOCK * columns..]) {
                *sum += block.iter().map(|&level| u32::from(level)).sum::<u32>();
            }
        }

        let near = |at: usize, count: usize| at.saturating_sub(REACH)..(at + REACH + 1).min(count);
        let pixels_in = |blocks: std::ops::Range<usize>, limit: usize| {
            (blocks.end * BLOCK).min(limit) - blocks.start * BLOCK
        };
        let mut means = Vec::with_capacity(sums.len());
        for row in 0..rows {
            for column in 0..columns {
                let across = near(column, columns);
                let down = near(row, rows);
                let sum_of = |y: usize| sums[y * columns..][across.clone()].iter().sum::<u32>();
                let sum: u32 = down.clone().map(sum_of).sum();
                let count = pixels_in(across, self.width) * pixels_in(down, self.height);
                means.push(sum as f32 / count as f32);
            }
        }
        means
    }

    /// Which pixels are below this `share` of their [`Self::surroundings`].
    pub fn dark_pixels(&self, surroundings: &[f32], share: f32) -> Vec<bool> {
        let bands = self.levels.chunks(self.width * BLOCK);
        let mut dark = Vec::with_capacity(self.levels.len());
        for (band, means) in bands.zip(surroundings.chunks(self.width.div_ceil(BLOCK))) {
            let limits = Vec::from_iter(means.iter().map(|mean| [(mean * share) as u8; BLOCK]));
            for row in band.chunks(self.width) {
                let pairs = row.iter().zip(limits.as_flattened());
                dark.extend(pairs.map(|(level, limit)| level < limit));
            }
        }
        dark
    }
}
