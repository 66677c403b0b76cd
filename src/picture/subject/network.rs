//! Runs the small convolutional network in `models/faces.bin`, whose README gives the format.
//!
//! It has only four kinds of step, so it needs no runtime. Every sum is taken in one order, with no
//! fused or approximate instructions, so that every machine chooses the same crop.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch, prelude::*};

static NETWORK: LazyLock<Network> =
    LazyLock::new(|| Network::read(include_bytes!("../../../models/faces.bin")));

/// What the network says of each square of 8 pixels.
pub struct FaceMaps {
    /// For each quarter of the square, the log odds that a face is centred there.
    pub scores: FeatureMap,
    /// For each quarter, 16 channels that start with the face's offset and size in pixels.
    pub boxes: FeatureMap,
}

/// Looks at red, green and blue from -1 to 1. Both sides must be multiples of 32.
pub fn run(picture: FeatureMap) -> FaceMaps {
    let network = &*NETWORK;
    let mut layers = vec![picture];
    for (index, step) in network.steps.iter().enumerate() {
        layers.push(step.run(&layers));
        for input in step.inputs() {
            if network.last_reader[input] == index {
                layers[input] = FeatureMap::default();
            }
        }
    }
    FaceMaps {
        scores: std::mem::take(&mut layers[network.scores]),
        boxes: std::mem::take(&mut layers[network.boxes]),
    }
}

/// The most numbers that are summed at a step: four of the widest vectors.
const MOST_LANES: usize = 64;
/// How many vectors are summed at a step. WebAssembly's are narrow, and it pays more for each step.
const VECTORS: usize = if cfg!(target_family = "wasm") { 8 } else { 4 };

/// Channels of numbers, one after another. Each has a border of zeros, so that its neighbours in any
/// direction are one slice.
#[derive(Default)]
pub struct FeatureMap {
    width: usize,
    height: usize,
    channels: usize,
    values: Vec<f32>,
}

impl FeatureMap {
    /// Takes each value from its channel, column and row.
    pub fn from_fn(
        channels: usize,
        width: usize,
        height: usize,
        value: impl Fn(usize, usize, usize) -> f32,
    ) -> Self {
        Self::from_rows(channels, width, height, |channel, y, row| {
            for (x, cell) in row.iter_mut().enumerate() {
                *cell = value(channel, x, y);
            }
        })
    }

    pub fn at(&self, channel: usize, x: usize, y: usize) -> f32 {
        self.row(channel, y)[x]
    }

    /// `fill` is given each row, with its channel and its number.
    fn from_rows(
        channels: usize,
        width: usize,
        height: usize,
        fill: impl Fn(usize, usize, &mut [f32]),
    ) -> Self {
        let mut layer = Self::zeros(channels, width, height);
        for channel in 0..channels {
            for y in 0..height {
                let start = layer.row_start(channel, y);
                fill(channel, y, &mut layer.values[start..][..width]);
            }
        }
        layer
    }

    fn zeros(channels: usize, width: usize, height: usize) -> Self {
        let mut layer = Self {
            width,
            height,
            channels,
            values: Vec::new(),
        };
        layer.values = vec![0.0; layer.row_start(channels, 0) + 1 + MOST_LANES];
        layer
    }

    /// The zero at the end of one row is also the zero before the next.
    fn stride(&self) -> usize {
        self.width + 1
    }

    /// The zeros below one channel are also those above the next.
    fn row_start(&self, channel: usize, y: usize) -> usize {
        (channel * (self.height + 1) + y + 1) * self.stride() + 1
    }

    fn row(&self, channel: usize, y: usize) -> &[f32] {
        &self.values[self.row_start(channel, y)..][..self.width]
    }

    fn convolved(&self, filters: &[ConvFilter], floor: f32) -> Self {
        let mut result = Self::zeros(filters.len(), self.width, self.height);
        let (stride, length) = (self.stride(), self.height * self.stride());
        let start_of =
            |place: usize| self.row_start(place / 9, place / 3 % 3) - stride + place % 3 - 1;
        let starts = Vec::from_iter((0..self.channels * 9).map(start_of));
        let mut terms = Vec::new();
        for (channel, filter) in filters.iter().enumerate() {
            terms.clear();
            terms.extend(
                filter
                    .terms
                    .iter()
                    .map(|term| (starts[usize::from(term.place)], term.weight)),
            );
            let start = result.row_start(channel, 0);
            let sums = &mut result.values[start..][..length + MOST_LANES];
            let bias = filter.bias;
            dispatch!(Level::new(), simd => sum_terms(simd, &self.values, &terms, bias, floor, sums));
            // The sums ran over the border, and on past the end.
            sums[length..].fill(0.0);
            for row in sums.chunks_exact_mut(stride) {
                row[self.width] = 0.0;
            }
        }
        result
    }

    /// The borders stay zero, since the floor is never above that.
    fn plus(&self, other: &Self, floor: f32) -> Self {
        let channels = self.channels.min(other.channels);
        let pairs = self.values.iter().zip(&other.values);
        let sums = pairs.map(|(own, added)| own + added);
        Self {
            values: Vec::from_iter(sums.map(|sum| if sum > floor { sum } else { floor })),
            channels,
            ..*self
        }
    }

    /// Half the size, with each square of four values as four channels.
    fn split(&self) -> Self {
        let fill = |channel: usize, y: usize, row: &mut [f32]| {
            let (pairs, _) = self
                .row(channel / 4, 2 * y + channel / 2 % 2)
                .as_chunks::<2>();
            for (cell, pair) in row.iter_mut().zip(pairs) {
                *cell = pair[channel % 2];
            }
        };
        Self::from_rows(self.channels * 4, self.width / 2, self.height / 2, fill)
    }

    /// Twice the size, by bilinear interpolation.
    fn doubled(&self) -> Self {
        let second_nearest =
            |at: usize, size: usize| (at / 2 + at % 2 * 2).saturating_sub(1).min(size - 1);
        let (channels, width) = (self.channels, self.width * 2);
        let wide = Self::from_rows(channels, width, self.height, |channel, y, row| {
            let own = self.row(channel, y);
            for (x, cell) in row.iter_mut().enumerate() {
                *cell = 0.75 * own[x / 2] + 0.25 * own[second_nearest(x, self.width)];
            }
        });
        Self::from_rows(channels, width, self.height * 2, |channel, y, row| {
            let others = wide.row(channel, second_nearest(y, self.height));
            for ((cell, own), other) in row.iter_mut().zip(wide.row(channel, y / 2)).zip(others) {
                *cell = 0.75 * own + 0.25 * other;
            }
        })
    }
}

/// Sets all but the last `MOST_LANES` sums, and some of those, to the bias and the weighted slices
/// of `values` that start where the terms say. Each is raised to `floor`, which is 0 for a ReLU.
/// Nearly all the time goes here, so sums stay in registers until they are complete.
#[inline(always)]
fn sum_terms<S: Simd>(
    simd: S,
    values: &[f32],
    terms: &[(usize, f32)],
    bias: f32,
    floor: f32,
    sums: &mut [f32],
) {
    let lanes = S::f32s::LEN;
    for at in (0..sums.len() - MOST_LANES).step_by(lanes * VECTORS) {
        let mut partial = [S::f32s::splat(simd, bias); VECTORS];
        for &(start, weight) in terms {
            let inputs = &values[start + at..][..lanes * VECTORS];
            for (sum, input) in partial.iter_mut().zip(inputs.chunks_exact(lanes)) {
                *sum += S::f32s::from_slice(simd, input) * weight;
            }
        }
        for (sum, out) in partial.into_iter().zip(sums[at..].chunks_exact_mut(lanes)) {
            sum.max(floor).store_slice(out);
        }
    }
}

/// Layer 0 is the picture, and each step makes the next layer.
struct Network {
    steps: Vec<NetworkStep>,
    /// For each layer, the step after which it can be freed.
    last_reader: Vec<usize>,
    scores: usize,
    boxes: usize,
}

struct NetworkStep {
    operation: NetworkOp,
    input: usize,
    /// Zero for a step with a ReLU, and otherwise `f32::MIN`.
    floor: f32,
}

enum NetworkOp {
    Convolve(Vec<ConvFilter>),
    Add(usize),
    Split,
    Double,
}

/// One channel of a convolution's result. Most weights are zero, and have no term.
struct ConvFilter {
    bias: f32,
    terms: Vec<ConvTerm>,
}

/// The weight of one of the 3 x 3 neighbours in one channel.
struct ConvTerm {
    /// 9 times the channel, and 3 times the row, and the column.
    place: u16,
    weight: f32,
}

impl Network {
    fn read(bytes: &[u8]) -> Self {
        let mut model = ModelReader(bytes);
        let count = model.count();
        let steps: Vec<NetworkStep> = (0..count).map(|_| NetworkStep::read(&mut model)).collect();
        let mut last_reader = vec![usize::MAX; count + 1];
        for (index, step) in steps.iter().enumerate() {
            for input in step.inputs() {
                last_reader[input] = index;
            }
        }
        Self {
            steps,
            last_reader,
            scores: model.count(),
            boxes: model.count(),
        }
    }
}

impl NetworkStep {
    fn read(model: &mut ModelReader) -> Self {
        let kind = model.word();
        let input = model.count();
        let floor = if model.word() == 1 { 0.0 } else { f32::MIN };
        let operation = match kind {
            0 => NetworkOp::Convolve(
                (0..model.count())
                    .map(|_| ConvFilter::read(model))
                    .collect(),
            ),
            1 => NetworkOp::Add(model.count()),
            2 => NetworkOp::Split,
            _ => NetworkOp::Double,
        };
        Self {
            operation,
            input,
            floor,
        }
    }

    fn inputs(&self) -> Vec<usize> {
        match self.operation {
            NetworkOp::Add(other) => vec![self.input, other],
            _ => vec![self.input],
        }
    }

    fn run(&self, layers: &[FeatureMap]) -> FeatureMap {
        let input = &layers[self.input];
        match &self.operation {
            NetworkOp::Convolve(filters) => input.convolved(filters, self.floor),
            NetworkOp::Add(other) => input.plus(&layers[*other], self.floor),
            NetworkOp::Split => input.split(),
            NetworkOp::Double => input.doubled(),
        }
    }
}

impl ConvFilter {
    fn read(model: &mut ModelReader) -> Self {
        let bias = model.number();
        let terms = (0..model.count()).map(|_| ConvTerm {
            place: model.word(),
            weight: model.number(),
        });
        let terms = terms.collect();
        Self { bias, terms }
    }
}

/// The unread part of the model's file, which is all 16-bit words.
struct ModelReader<'a>(&'a [u8]);

impl ModelReader<'_> {
    fn word(&mut self) -> u16 {
        let word = u16::from_le_bytes([self.0[0], self.0[1]]);
        self.0 = &self.0[2..];
        word
    }

    fn count(&mut self) -> usize {
        self.word().into()
    }

    /// A finite half-precision number.
    fn number(&mut self) -> f32 {
        /// 2 to the power 112, the difference between the two precisions' exponents.
        const RESCALE: f32 = (1_u128 << 112) as f32;
        let word = u32::from(self.word());
        f32::from_bits((word & 0x8000) << 16 | (word & 0x7fff) << 13) * RESCALE
    }
}
