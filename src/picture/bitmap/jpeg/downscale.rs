//! Decodes a colour JPEG's planes at a fraction of their size, by averaging them band by band.
//!
//! zune-jpeg can scale too, but only its transform to full size uses SIMD. This is quicker, and
//! never holds the whole picture.

use fearless_simd::{Level, dispatch};
use image::GrayImage;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::{PlaneInfo, RawImcuRowStatus};

use super::SliceDecoder;

/// The side of a JPEG's block, in samples.
const BLOCK: usize = 8;

/// Each plane of a YCbCr picture, with the picture's sides divided by a power of two and rounded
/// up. A plane that is stored more coarsely than that stays as it is. `None`, with none of the
/// picture data read, if a pixel would not cover whole samples.
pub fn averaged(
    decoder: &mut SliceDecoder,
    divisors: [usize; 3],
) -> Result<Option<[GrayImage; 3]>, DecodeErrors> {
    decoder.decode_headers()?;
    let mut raw = decoder.raw_output();
    let layout = raw.layout();
    let Some(mut bands) = layout.and_then(|all| PlaneBand::of_each(&all[..3], divisors)) else {
        return Ok(None);
    };
    let strides = bands.each_ref().map(|band| band.sums.len());
    loop {
        let mut planes = bands.each_mut().map(|band| band.samples.as_mut_slice());
        let filled = match raw.decode_next_imcu_row(&mut planes, &strides)? {
            RawImcuRowStatus::RowReady { rows_written } => rows_written,
            RawImcuRowStatus::Complete if bands.iter().all(PlaneBand::is_done) => {
                return Ok(Some(bands.map(|band| band.means)));
            }
            _ => return Err(DecodeErrors::ExhaustedData),
        };
        for (band, filled) in bands.iter_mut().zip(filled) {
            dispatch!(Level::new(), _ => band.average(filled));
        }
    }
}

/// The rows of one plane that the decoder gives at a time, and what has been made of them.
struct PlaneBand {
    samples: Vec<u8>,
    /// The samples in a row that are the picture's. Any others are padding.
    width: usize,
    /// The samples that one pixel covers, each way.
    across: usize,
    down: usize,
    /// For one row of pixels: the sum of each column of samples.
    sums: Vec<u16>,
    means: GrayImage,
    rows_done: usize,
}

impl PlaneBand {
    fn of_each(planes: &[PlaneInfo], divisors: [usize; 3]) -> Option<[Self; 3]> {
        let columns = |plane: &PlaneInfo| plane.horizontal_sampling_factor;
        let rows = |plane: &PlaneInfo| plane.vertical_sampling_factor;
        let most_columns = planes.iter().map(columns).max()?;
        let most_rows = planes.iter().map(rows).max()?;
        let mut bands = Vec::new();
        for (plane, divisor) in planes.iter().zip(divisors) {
            let across = covered(divisor * columns(plane), most_columns)?;
            let down = covered(divisor * rows(plane), most_rows)?;
            let pixels = plane.width.div_ceil(across);
            bands.push(Self {
                samples: vec![0; pixels * across * rows(plane) * BLOCK],
                width: plane.width,
                across,
                down,
                sums: vec![0; pixels * across],
                means: GrayImage::new(pixels as u32, plane.height.div_ceil(down) as u32),
                rows_done: 0,
            });
        }
        bands.try_into().ok()
    }

    fn is_done(&self) -> bool {
        self.rows_done == self.means.height() as usize
    }

    /// Adds the band's rows of pixels. Past the picture's edge, its last samples count again.
    #[inline(always)]
    fn average(&mut self, filled_rows: usize) {
        let stride = self.sums.len();
        for top in (0..filled_rows).step_by(self.down) {
            self.sums.fill(0);
            for row in top..top + self.down {
                let samples = &self.samples[row.min(filled_rows - 1) * stride..];
                for (sum, &sample) in self.sums.iter_mut().zip(samples) {
                    *sum += u16::from(sample);
                }
            }
            let last = self.sums[self.width - 1];
            self.sums[self.width..].fill(last);
            match self.across {
                1 => self.divide::<1>(),
                2 => self.divide::<2>(),
                4 => self.divide::<4>(),
                _ => self.divide::<8>(),
            }
            self.rows_done += 1;
        }
    }

    /// With `across` as a constant, the compiler does many pixels at a step.
    #[inline(always)]
    fn divide<const ACROSS: usize>(&mut self) {
        let count = (ACROSS * self.down) as u16;
        let shift = count.ilog2();
        let (groups, _) = self.sums.as_chunks::<ACROSS>();
        let means = &mut (*self.means)[self.rows_done * groups.len()..];
        for (mean, group) in means.iter_mut().zip(groups) {
            *mean = ((group.iter().sum::<u16>() + count / 2) >> shift) as u8;
        }
    }
}

/// The quotient, if it is exactly 1, 2, 4 or 8. It is 1 for too few samples.
fn covered(samples: usize, pixels: usize) -> Option<usize> {
    let mut counts = [1, 2, 4, BLOCK].into_iter();
    counts.find(|each| each * pixels == samples.max(pixels))
}
