//! Decodes a colour JPEG at a half or a quarter of its size, by averaging its planes band by band.
//!
//! zune-jpeg can scale too, but only its transform to full size uses SIMD. This is quicker, and
//! never holds the whole picture.

use image::RgbaImage;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::{PlaneInfo, RawImcuRowStatus};

use super::SliceDecoder;

/// The side of a JPEG's block, in samples.
const BLOCK: usize = 8;

/// A YCbCr picture with its sides divided by 2 or 4, and rounded up. `None`, with none of the
/// picture data read, if a pixel of that would not cover whole samples of each plane.
pub fn averaged(
    decoder: &mut SliceDecoder,
    divisor: usize,
) -> Result<Option<RgbaImage>, DecodeErrors> {
    decoder.decode_headers()?;
    let Some((width, height)) = decoder.output_dimensions() else {
        return Ok(None);
    };
    let width = width.div_ceil(divisor);
    let height = height.div_ceil(divisor);
    let mut raw = decoder.raw_output();
    let layout = raw.layout();
    let Some(mut bands) = layout.and_then(|all| PlaneBand::of_each(&all[..3], divisor, width))
    else {
        return Ok(None);
    };

    let strides = bands.each_ref().map(|band| band.sums.len());
    let mut pixels = RgbaImage::new(width as u32, height as u32);
    let mut rows = pixels.chunks_exact_mut(width * 4);
    loop {
        let mut planes = bands.each_mut().map(|band| band.samples.as_mut_slice());
        let filled = match raw.decode_next_imcu_row(&mut planes, &strides)? {
            RawImcuRowStatus::RowReady { rows_written } => rows_written,
            RawImcuRowStatus::Complete if rows.len() == 0 => return Ok(Some(pixels)),
            _ => return Err(DecodeErrors::ExhaustedData),
        };
        for (index, row) in rows.by_ref().take(bands[0].pixel_rows()).enumerate() {
            for (band, filled) in bands.iter_mut().zip(filled) {
                band.average(index, filled);
            }
            convert(bands.each_ref().map(|band| band.means.as_slice()), row);
        }
    }
}

/// The rows of one plane that the decoder gives at a time.
struct PlaneBand {
    samples: Vec<u8>,
    /// The samples in a row that are the picture's. Any others are padding.
    width: usize,
    /// The samples that one pixel covers, each way.
    across: usize,
    down: usize,
    /// For one row of pixels: the sum of each column of samples, and each pixel's mean.
    sums: Vec<u16>,
    means: Vec<u8>,
}

impl PlaneBand {
    fn of_each(planes: &[PlaneInfo], divisor: usize, pixels: usize) -> Option<[Self; 3]> {
        let columns = |plane: &PlaneInfo| plane.horizontal_sampling_factor;
        let rows = |plane: &PlaneInfo| plane.vertical_sampling_factor;
        let most_columns = planes.iter().map(columns).max()?;
        let most_rows = planes.iter().map(rows).max()?;
        let mut bands = Vec::new();
        for plane in planes {
            let across = covered(divisor * columns(plane), most_columns)?;
            let down = covered(divisor * rows(plane), most_rows)?;
            bands.push(Self {
                samples: vec![0; pixels * across * rows(plane) * BLOCK],
                width: plane.width,
                across,
                down,
                sums: vec![0; pixels * across],
                means: vec![0; pixels],
            });
        }
        bands.try_into().ok()
    }

    fn pixel_rows(&self) -> usize {
        self.samples.len() / self.sums.len() / self.down
    }

    /// Sets `means` for a row of pixels. Past the picture's edge, its last samples count again.
    fn average(&mut self, pixel_row: usize, filled_rows: usize) {
        let stride = self.sums.len();
        self.sums.fill(0);
        for row in pixel_row * self.down..(pixel_row + 1) * self.down {
            let row = row.min(filled_rows.saturating_sub(1));
            for (sum, &sample) in self.sums.iter_mut().zip(&self.samples[row * stride..]) {
                *sum += u16::from(sample);
            }
        }
        let last = self.sums[self.width - 1];
        self.sums[self.width..].fill(last);
        match self.across {
            1 => self.divide::<1>(),
            2 => self.divide::<2>(),
            _ => self.divide::<4>(),
        }
    }

    /// With `across` as a constant, the compiler does many pixels at a step.
    fn divide<const ACROSS: usize>(&mut self) {
        let count = (ACROSS * self.down) as u16;
        let shift = count.ilog2();
        let (groups, _) = self.sums.as_chunks::<ACROSS>();
        for (mean, group) in self.means.iter_mut().zip(groups) {
            *mean = ((group.iter().sum::<u16>() + count / 2) >> shift) as u8;
        }
    }
}

/// The quotient, if it is exactly 1, 2 or 4.
fn covered(samples: usize, pixels: usize) -> Option<usize> {
    [1, 2, 4].into_iter().find(|each| each * pixels == samples)
}

/// One row from YCbCr to RGBA, by JFIF's formula in units of 1/16384.
fn convert([luma, blue, red]: [&[u8]; 3], row: &mut [u8]) {
    let (pixels, _) = row.as_chunks_mut::<4>();
    let samples = luma.iter().zip(blue.iter().zip(red));
    for (pixel, (&luma, (&blue, &red))) in pixels.iter_mut().zip(samples) {
        let blue = i32::from(blue) - 128;
        let red = i32::from(red) - 128;
        let channel = |offset: i32| (i32::from(luma) + ((offset + 8192) >> 14)).clamp(0, 255) as u8;
        *pixel = [
            channel(22970 * red),
            channel(-5638 * blue - 11700 * red),
            channel(29032 * blue),
            255,
        ];
    }
}
