//! The colours that CMYK inks make on coated paper, for a picture that has no profile to say.

/// sRGB for each set of solid inks, indexed by black, yellow, magenta and cyan, off or on.
const OVERPRINTS: [[[[[u8; 3]; 2]; 2]; 2]; 2] = [
    [
        [[PAPER, CYAN], [MAGENTA, BLUE]],
        [[YELLOW, GREEN], [RED, ALL_THREE]],
    ],
    [
        [[BLACK, [0, 16, 34]], [[35, 0, 2], [0, 0, 2]]],
        [[[28, 25, 0], [0, 18, 0]], [[34, 0, 0], [0, 0, 0]]],
    ],
];

const PAPER: [u8; 3] = [255, 255, 255];
const CYAN: [u8; 3] = [0, 174, 239];
const MAGENTA: [u8; 3] = [236, 0, 140];
const YELLOW: [u8; 3] = [255, 242, 0];
const BLUE: [u8; 3] = [46, 49, 146];
const GREEN: [u8; 3] = [0, 166, 81];
const RED: [u8; 3] = [237, 28, 36];
const ALL_THREE: [u8; 3] = [54, 54, 57];
const BLACK: [u8; 3] = [35, 31, 32];

/// Neugebauer's model: each overprint counts by the share of the paper that its dots cover.
pub fn printed(inks: [u8; 4]) -> [u8; 3] {
    let [cyan, magenta, yellow, black] = inks.map(|ink| f32::from(ink) / 255.0);
    let with_cyan = |pair: [[u8; 3]; 2]| mix(pair.map(|color| color.map(f32::from)), cyan);
    let with_magenta = |pair: [_; 2]| mix(pair.map(with_cyan), magenta);
    let with_yellow = |pair: [_; 2]| mix(pair.map(with_magenta), yellow);
    let color = mix(OVERPRINTS.map(with_yellow), black);
    color.map(|channel| channel.round() as u8)
}

fn mix([without, with]: [[f32; 3]; 2], share: f32) -> [f32; 3] {
    [0, 1, 2].map(|channel| without[channel] + (with[channel] - without[channel]) * share)
}
