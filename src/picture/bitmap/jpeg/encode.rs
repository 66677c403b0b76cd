//! Writes baseline JPEGs, with the usual tables.
//!
//! jpeg-encoder takes over twice as long, and a sixth of the time of a photo deck. No sum
//! here is fused or reordered, so every processor gives the same bytes.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use image::RgbaImage;

use super::Chroma;
use super::tables::{AC_CODES, DC_CODES, HuffmanSpec, STEPS};
use crate::picture::bitmap::DecodeResult;

/// Eight rows of eight samples or coefficients.
type DctBlock<S> = [f32x8<S>; 8];

/// The symbols for the end of a block, and for sixteen zeros.
const END_OF_BLOCK: usize = 0x00;
const SIXTEEN_ZEROS: usize = 0xF0;

/// A JPEG file of the pixels, without their alpha, at libjpeg's quality of 90.
pub fn encode(pixels: &RgbaImage, chroma: Chroma) -> DecodeResult<Vec<u8>> {
    let side = |length| u16::try_from(length).map_err(|_| "it is too long for a JPEG");
    let size = [side(pixels.height())?, side(pixels.width())?];
    let factor = match chroma {
        Chroma::Full => 1,
        Chroma::Halved => 2,
    };
    let mut coders = [0, 1, 1].map(ComponentCoder::new);
    let mut bits = BitWriter::default();
    dispatch!(Level::new(), simd => write_scan(simd, pixels, factor, &mut coders, &mut bits));
    let mut file = header(size, factor as u8);
    bits.finish(&mut file);
    file.extend([0xFF, 0xD9]);
    // Hundreds may be held at once.
    file.shrink_to_fit();
    Ok(file)
}

fn header([height, width]: [u16; 2], factor: u8) -> Vec<u8> {
    let mut file = vec![0xFF, 0xD8];
    let mut segment = |marker: u8, parts: &[&[u8]]| {
        let body = parts.concat();
        file.extend([0xFF, marker]);
        file.extend((body.len() as u16 + 2).to_be_bytes());
        file.extend(body);
    };
    segment(0xE0, &[b"JFIF\0", &[1, 2, 0, 0, 1, 0, 1, 0, 0]]);
    for table in 0..2 {
        let (id, dc, ac) = (table as u8, &DC_CODES[table], &AC_CODES[table]);
        segment(0xDB, &[&[id], &steps(table)]);
        segment(0xC4, &[&[id], &dc.counts, &symbols(dc)]);
        segment(0xC4, &[&[0x10 | id], &ac.counts, &symbols(ac)]);
    }
    // Each component has its id, its sampling and its table.
    let components = [3, 1, factor * 0x11, 0, 2, 0x11, 1, 3, 0x11, 1];
    let (height, width) = (height.to_be_bytes(), width.to_be_bytes());
    segment(0xC0, &[&[8], &height, &width, &components]);
    segment(0xDA, &[&[3, 1, 0x00, 2, 0x11, 3, 0x11, 0, 63, 0]]);
    file
}

fn steps(table: usize) -> [u8; 64] {
    STEPS[table].map(|step| (step + 2) / 5)
}

/// A DC symbol is a count of bits. An AC symbol is a count of zeros, and then one of bits.
fn symbols(spec: &HuffmanSpec) -> Vec<u8> {
    if spec.first.is_empty() {
        return Vec::from_iter(0..12);
    }
    let is_other = |symbol: &u8| (1..=10).contains(&(symbol % 16)) && !spec.first.contains(symbol);
    [spec.first, &Vec::from_iter((0..=255).filter(is_other))].concat()
}

/// Inlined, as is all that it calls, so that it is compiled for each width of vector.
#[inline(always)]
fn write_scan<S: Simd>(
    simd: S,
    pixels: &RgbaImage,
    factor: usize,
    coders: &mut [ComponentCoder; 3],
    bits: &mut BitWriter,
) {
    let (width, height) = (pixels.width() as usize, pixels.height() as usize);
    let side = 8 * factor;
    let stride = width.next_multiple_of(side);
    let mut bands = [(); 3].map(|()| vec![0.0; stride * side]);
    for top in (0..height).step_by(side) {
        for y in 0..side {
            let row = &pixels.as_chunks().0[(top + y).min(height - 1) * width..][..width];
            let [luma, blue, red] = &mut bands;
            let at = y * stride..(y + 1) * stride;
            convert(
                row,
                [&mut luma[at.clone()], &mut blue[at.clone()], &mut red[at]],
            );
        }
        for left in (0..stride).step_by(side) {
            for index in 0..factor * factor {
                let start = index / 2 * 8 * stride + left + index % 2 * 8;
                coders[0].write(block(simd, &bands[0][start..], stride, 1), bits);
            }
            for (coder, band) in coders.iter_mut().zip(&bands).skip(1) {
                coder.write(block(simd, &band[left..], stride, factor), bits);
            }
        }
    }
}

/// One row to YCbCr about zero. Past its end, the last pixel counts again.
#[inline(always)]
fn convert(row: &[[u8; 4]], [luma, blue, red]: [&mut [f32]; 3]) {
    let samples = luma.iter_mut().zip(blue.iter_mut().zip(red.iter_mut()));
    for (pixel, (luma, (blue, red))) in row.iter().zip(samples) {
        let channel = |shift: u32| ((i32::from_le_bytes(*pixel) >> shift) & 255) as f32;
        let (r, g, b) = (channel(0), channel(8), channel(16));
        let y = 0.299 * r + 0.587 * g + 0.114 * b;
        (*luma, *blue, *red) = (y - 128.0, (b - y) * (1.0 / 1.772), (r - y) * (1.0 / 1.402));
    }
    for samples in [luma, blue, red] {
        let last = samples[row.len() - 1];
        samples[row.len()..].fill(last);
    }
}

/// The first samples of a band, or with a `factor` of 2 the means of its first squares of four.
#[inline(always)]
fn block<S: Simd>(simd: S, band: &[f32], stride: usize, factor: usize) -> DctBlock<S> {
    let mut block = [f32x8::splat(simd, 0.0); 8];
    for (y, row) in block.iter_mut().enumerate() {
        let upper = &band[y * factor * stride..];
        *row = f32x8::from_slice(simd, &upper[..8]);
        if factor == 2 {
            let lower = &upper[stride..];
            let left = *row + f32x8::from_slice(simd, &lower[..8]);
            let right =
                f32x8::from_slice(simd, &upper[8..16]) + f32x8::from_slice(simd, &lower[8..16]);
            *row = (left.unzip_low(right) + left.unzip_high(right)) * 0.25;
        }
    }
    block
}

/// The transform of each column, by Arai, Agui and Nakajima. It leaves each row scaled by `GAINS`.
#[inline(always)]
fn transform_columns<S: Simd>([a, b, c, d, e, f, g, h]: DctBlock<S>) -> DctBlock<S> {
    use std::f32::consts::FRAC_1_SQRT_2;
    let (sums, gaps) = ([a + h, b + g, c + f, d + e], [a - h, b - g, c - f, d - e]);
    let (outer, inner, slope) = (sums[0] + sums[3], sums[1] + sums[2], sums[0] - sums[3]);
    let even = (sums[1] - sums[2] + slope) * FRAC_1_SQRT_2;

    let (near, far) = (gaps[3] + gaps[2], gaps[1] + gaps[0]);
    let turn = (near - far) * 0.382_683_43;
    let (near, far) = (near * 0.541_196_1 + turn, far * 1.306_563 + turn);
    let odd = (gaps[2] + gaps[1]) * FRAC_1_SQRT_2;
    let (high, low) = (gaps[0] + odd, gaps[0] - odd);
    [
        outer + inner,
        high + far,
        slope + even,
        low - near,
        outer - inner,
        low + near,
        slope - even,
        high - far,
    ]
}

/// Three perfect shuffles turn rows into columns.
#[inline(always)]
fn transposed<S: Simd>(mut block: DctBlock<S>) -> DctBlock<S> {
    for _ in 0..3 {
        let rows = block;
        for y in 0..4 {
            block[y * 2] = rows[y].zip_low(rows[y + 4]);
            block[y * 2 + 1] = rows[y].zip_high(rows[y + 4]);
        }
    }
    block
}

/// 1, and then the square root of 2 times the cosine of each sixteenth of a half turn.
const GAINS: [f32; 8] = [
    1.0,
    1.387_039_9,
    1.306_563,
    1.175_875_6,
    1.0,
    0.785_694_96,
    0.541_196_1,
    0.275_899_38,
];

/// Writes the blocks of Y, Cb or Cr. Coefficients are held column by column.
struct ComponentCoder {
    /// The index of each coefficient, in the order in which they are written.
    zigzag: [u8; 64],
    /// What turns each into a count of steps.
    scales: [f32; 64],
    /// Each symbol's code and length.
    dc: [(u32, u32); 256],
    ac: [(u32, u32); 256],
    last_dc: i16,
}

impl ComponentCoder {
    fn new(table: usize) -> Self {
        let mut zigzag: [u8; 64] = std::array::from_fn(|index| index as u8);
        zigzag.sort_by_key(|index| {
            let (x, y) = (index / 8, index % 8);
            (x + y, if (x + y) % 2 == 0 { x } else { y })
        });
        let mut scales = [0.0; 64];
        for (index, step) in zigzag.map(usize::from).into_iter().zip(steps(table)) {
            scales[index] = 0.125 / (f32::from(step) * GAINS[index / 8] * GAINS[index % 8]);
        }
        Self {
            zigzag,
            scales,
            dc: codes(&DC_CODES[table]),
            ac: codes(&AC_CODES[table]),
            last_dc: 0,
        }
    }

    #[inline(always)]
    fn write<S: Simd>(&mut self, samples: DctBlock<S>, bits: &mut BitWriter) {
        let values = self.quantised(samples);
        let (symbol, value) = with_length(values[0] - self.last_dc);
        bits.put(self.dc[symbol % 256], value, symbol as u32);
        self.last_dc = values[0];

        let mut left = 0_u64;
        for (place, &value) in values.iter().enumerate() {
            left |= u64::from(value != 0) << place;
        }
        let (mut left, mut place) = (left >> 1, 0);
        while left != 0 {
            let zeros = left.trailing_zeros() as usize;
            (left, place) = (left >> zeros >> 1, place + zeros + 1);
            for _ in 0..zeros / 16 {
                bits.put(self.ac[SIXTEEN_ZEROS], 0, 0);
            }
            let (length, value) = with_length(values[place % 64]);
            bits.put(self.ac[(zeros * 16 + length) % 256], value, length as u32);
        }
        if place < 63 {
            bits.put(self.ac[END_OF_BLOCK], 0, 0);
        }
    }

    /// The block's coefficients, as counts of steps in zigzag order.
    #[inline(always)]
    fn quantised<S: Simd>(&self, samples: DctBlock<S>) -> [i16; 64] {
        /// Adding this leaves the nearest whole number in the low bits.
        const ROUNDER: f32 = (3 << 22) as f32;
        let columns = transform_columns(transposed(transform_columns(samples)));
        let mut coefficients = [0.0; 64];
        for (column, slice) in columns.iter().zip(coefficients.chunks_exact_mut(8)) {
            column.store_slice(slice);
        }
        let mut counts = [0; 64];
        for (count, (value, scale)) in counts.iter_mut().zip(coefficients.iter().zip(&self.scales))
        {
            *count = (value * scale + ROUNDER).to_bits() as i16;
        }
        let mut ordered = [0; 64];
        for (value, &index) in ordered.iter_mut().zip(&self.zigzag) {
            *value = counts[usize::from(index) % 64];
        }
        ordered
    }
}

fn codes(spec: &HuffmanSpec) -> [(u32, u32); 256] {
    let mut codes = [(0, 0); 256];
    let mut symbols = symbols(spec).into_iter();
    let mut code = 0;
    for (length, &count) in (1..).zip(&spec.counts) {
        for symbol in symbols.by_ref().take(count.into()) {
            codes[usize::from(symbol)] = (code, length);
            code += 1;
        }
        code *= 2;
    }
    codes
}

/// The count of bits that a number takes, and those bits. A negative one is one less.
#[inline(always)]
fn with_length(number: i16) -> (usize, u32) {
    let length = 16 - number.unsigned_abs().leading_zeros();
    let bits = (number + (number >> 15)) as u32 & ((1 << length) - 1);
    (length as usize, bits)
}

#[derive(Default)]
struct BitWriter {
    bytes: Vec<u8>,
    /// Its lowest `count` bits are still to be written.
    pending: u64,
    count: u32,
}

impl BitWriter {
    /// A symbol's code, and then `length` bits of `value`.
    #[inline(always)]
    fn put(&mut self, (code, code_length): (u32, u32), value: u32, length: u32) {
        self.pending = self.pending << (code_length + length) | u64::from(code << length | value);
        self.count += code_length + length;
        if self.count >= 32 {
            self.count -= 32;
            let word = (self.pending >> self.count) as u32;
            self.bytes.extend_from_slice(&word.to_be_bytes());
        }
    }

    /// Fills the last byte with ones, and puts a zero after each byte that would start a marker.
    fn finish(mut self, file: &mut Vec<u8>) {
        let last = (!(!self.pending << (32 - self.count)) as u32).to_be_bytes();
        self.bytes.extend(&last[..self.count.div_ceil(8) as usize]);
        let mut start = 0;
        for marker in memchr::memchr_iter(0xFF, &self.bytes) {
            file.extend(&self.bytes[start..=marker]);
            file.push(0);
            start = marker + 1;
        }
        file.extend(&self.bytes[start..]);
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;
    use jpeg_encoder::{ChromaSubsamplingMethod, ColorType, Encoder, SamplingFactor};

    use super::*;

    fn error(file: &[u8], pixels: &RgbaImage) -> f64 {
        let read = image::load_from_memory(file).unwrap().into_rgba8();
        assert_eq!(read.dimensions(), pixels.dimensions());
        let errors = read.iter().zip(pixels.iter()).map(|(a, b)| a.abs_diff(*b));
        errors.map(f64::from).sum::<f64>() / pixels.len() as f64
    }

    #[test]
    fn any_picture_comes_out_as_well_as_from_another_encoder_and_no_larger() {
        let noise = |x: u32, y: u32| xxhash_rust::xxh3::xxh3_64(&(y << 16 | x).to_le_bytes());
        let patterns: [&dyn Fn(u32, u32) -> [u8; 3]; 4] = [
            &|x, y| [x * 2, y * 3, 255 - x].map(|level| level as u8),
            &|x, y| [0, 8, 16].map(|shift| (noise(x, y) >> shift) as u8),
            // The largest coefficients, and the longest runs of zeros.
            &|x, y| [(x / 8 + y / 8) as u8 % 2 * 255; 3],
            &|x, y| [(x + y) as u8 % 2 * 255, 0, 255],
        ];
        let samplings = [
            (Chroma::Full, SamplingFactor::F_1_1),
            (Chroma::Halved, SamplingFactor::F_2_2),
        ];
        for (width, height) in [(1, 1), (7, 17), (16, 16), (99, 50)] {
            for (pattern, (chroma, sampling)) in
                patterns.iter().flat_map(|it| samplings.map(|s| (it, s)))
            {
                let pixels = RgbaImage::from_fn(width, height, |x, y| {
                    let [red, green, blue] = pattern(x, y);
                    Rgba([red, green, blue, 255])
                });
                let mut theirs = Vec::new();
                let mut other = Encoder::new(&mut theirs, 90);
                other.set_sampling_factor(sampling);
                other.set_chroma_subsampling_method(ChromaSubsamplingMethod::Average);
                other
                    .encode(&pixels, width as u16, height as u16, ColorType::Rgba)
                    .unwrap();
                let ours = encode(&pixels, chroma).unwrap();
                assert!(error(&ours, &pixels) < error(&theirs, &pixels) * 1.02 + 0.6);
                assert!(ours.len() < theirs.len() * 105 / 100);
            }
        }
    }
}
