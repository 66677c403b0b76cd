//! Runs the small convolutional network in `models/faces.bin`, whose README gives the format.
//!
//! It has only four kinds of step, so it needs no runtime. Every sum is taken in one order, with no
//! fused or approximate instructions, so that every machine chooses the same crop.

use std::sync::LazyLock;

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

/// Channels of numbers. Each has a border of zeros, so that its neighbours in any direction are
/// one slice.
#[derive(Default)]
pub struct FeatureMap {
    width: usize,
    height: usize,
    channels: Vec<Vec<f32>>,
}

impl FeatureMap {
    /// Takes each value from its channel, column and row.
    pub fn from_fn(
        channels: usize,
        width: usize,
        height: usize,
        value: impl Fn(usize, usize, usize) -> f32,
    ) -> Self {
        let mut layer = Self::without_channels(width, height);
        for channel in 0..channels {
            let mut plane = layer.blank_plane();
            for y in 0..height {
                let row = &mut plane[layer.index(0, y)..][..width];
                for (x, cell) in row.iter_mut().enumerate() {
                    *cell = value(channel, x, y);
                }
            }
            layer.channels.push(plane);
        }
        layer
    }

    pub fn at(&self, channel: usize, x: usize, y: usize) -> f32 {
        self.channels[channel][self.index(x, y)]
    }

    fn without_channels(width: usize, height: usize) -> Self {
        Self {
            width,
            height,
            channels: Vec::new(),
        }
    }

    /// The zero at the end of one row is also the zero before the next.
    fn stride(&self) -> usize {
        self.width + 1
    }

    fn index(&self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride() + x + 1
    }

    fn blank_plane(&self) -> Vec<f32> {
        vec![0.0; (self.height + 2) * self.stride() + 2]
    }

    fn convolved(&self, filters: &[ConvFilter], floor: f32) -> Self {
        let mut result = Self::without_channels(self.width, self.height);
        let length = self.height * self.stride();
        let neighbours = |term: &ConvTerm| {
            let start = usize::from(term.row) * self.stride() + usize::from(term.column);
            &self.channels[usize::from(term.channel)][start..start + length]
        };
        for filter in filters {
            let mut plane = self.blank_plane();
            let sums = &mut plane[self.index(0, 0)..][..length];
            let mut activation = Activation {
                bias: filter.bias,
                floor: f32::MIN,
            };
            for (index, terms) in filter.terms.iter().enumerate() {
                if index + 1 == filter.terms.len() {
                    activation.floor = floor;
                }
                let weights = terms.map(|term| term.weight);
                accumulate(sums, terms.each_ref().map(neighbours), weights, activation);
                activation.bias = 0.0;
            }
            for y in 0..self.height {
                plane[self.index(self.width, y)] = 0.0;
            }
            result.channels.push(plane);
        }
        result
    }

    fn plus(&self, other: &Self, floor: f32) -> Self {
        let mut result = Self::without_channels(self.width, self.height);
        let activation = Activation { bias: 0.0, floor };
        for (own, added) in self.channels.iter().zip(&other.channels) {
            let mut sums = own.clone();
            accumulate(&mut sums, [added; 3], [1.0, 0.0, 0.0], activation);
            result.channels.push(sums);
        }
        result
    }

    /// Half the size, with each square of four values as four channels.
    fn split(&self) -> Self {
        let value = |channel: usize, x: usize, y: usize| {
            self.at(channel / 4, 2 * x + channel % 2, 2 * y + channel / 2 % 2)
        };
        let channels = self.channels.len() * 4;
        Self::from_fn(channels, self.width / 2, self.height / 2, value)
    }

    /// Twice the size, by bilinear interpolation.
    fn doubled(&self) -> Self {
        let second_nearest =
            |at: usize, size: usize| (at / 2 + at % 2 * 2).saturating_sub(1).min(size - 1);
        let channels = self.channels.len();
        let wide = Self::from_fn(channels, self.width * 2, self.height, |channel, x, y| {
            let other = second_nearest(x, self.width);
            0.75 * self.at(channel, x / 2, y) + 0.25 * self.at(channel, other, y)
        });
        Self::from_fn(channels, wide.width, self.height * 2, |channel, x, y| {
            let other = second_nearest(y, self.height);
            0.75 * wide.at(channel, x, y / 2) + 0.25 * wide.at(channel, x, other)
        })
    }
}

/// The bias that is added to each sum, and the floor that it is then raised to (0 for a ReLU).
#[derive(Clone, Copy)]
struct Activation {
    bias: f32,
    floor: f32,
}

/// Adds three weighted slices to `sums`. Nearly all the time goes here, and an iterator would
/// make it ten times slower in the unoptimised builds that the tests use.
fn accumulate(sums: &mut [f32], slices: [&[f32]; 3], weights: [f32; 3], activation: Activation) {
    let length = sums.len();
    let first = &slices[0][..length];
    let second = &slices[1][..length];
    let third = &slices[2][..length];
    let mut at = 0;
    while at < length {
        let added = first[at] * weights[0] + second[at] * weights[1] + third[at] * weights[2];
        let sum = sums[at] + activation.bias + added;
        sums[at] = if sum > activation.floor {
            sum
        } else {
            activation.floor
        };
        at += 1;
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
    terms: Vec<[ConvTerm; 3]>,
}

/// The weight of one of the 3 x 3 neighbours in one channel.
#[derive(Clone, Copy, Default)]
struct ConvTerm {
    channel: u16,
    row: u8,
    column: u8,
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
        let count = model.count();
        let mut terms = vec![[ConvTerm::default(); 3]; count.div_ceil(3).max(1)];
        for term in &mut terms.as_flattened_mut()[..count] {
            let place = model.word();
            *term = ConvTerm {
                channel: place / 9,
                row: (place / 3 % 3) as u8,
                column: (place % 3) as u8,
                weight: model.number(),
            };
        }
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
