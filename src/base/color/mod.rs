//! sRGB colours, their contrast, and how they look to colour-blind players.

mod gradient;
mod paint;

use std::fmt;

use palette::color_difference::Ciede2000;
use palette::{FromColor, Lab, LinSrgb, Srgb};

pub use gradient::{Circle, Course, Gradient, Ramp, Stop};
pub use paint::Paint;

/// An sRGB colour with straight alpha, where 255 is opaque. It displays as CSS
/// hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color {
    pub rgb: [u8; 3],
    pub alpha: u8,
}

impl Color {
    pub const BLACK: Self = Self::grey(0);
    pub const WHITE: Self = Self::grey(255);
    pub const CLEAR: Self = Self {
        rgb: [0; 3],
        alpha: 0,
    };

    /// An opaque colour.
    pub const fn rgb(rgb: [u8; 3]) -> Self {
        Self { rgb, alpha: 255 }
    }

    /// An opaque grey, from black at 0 to white at 255.
    pub const fn grey(level: u8) -> Self {
        Self::rgb([level; 3])
    }

    fn linear(self) -> LinSrgb {
        Srgb::from(self.rgb).into_linear()
    }

    /// WCAG relative luminance.
    pub fn luminance(self) -> f32 {
        let linear = self.linear();
        0.2126 * linear.red + 0.7152 * linear.green + 0.0722 * linear.blue
    }

    /// WCAG contrast ratio, from 1 to 21.
    pub fn contrast(self, other: Self) -> f32 {
        let a = self.luminance() + 0.05;
        let b = other.luminance() + 0.05;
        a.max(b) / a.min(b)
    }

    /// An opaque colour `share` of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let channel =
            |i: usize| f32::from(self.rgb[i]) * (1.0 - share) + f32::from(other.rgb[i]) * share;
        Self::rgb([0, 1, 2].map(|i| channel(i).round() as u8))
    }

    /// What is seen when this colour is painted on an opaque one.
    pub fn over(self, below: Self) -> Self {
        below.mix(self, f32::from(self.alpha) / 255.0)
    }

    /// The two colours composited, where either may be translucent.
    pub fn onto(self, below: Self) -> Self {
        if below.alpha == 0 {
            return self;
        }
        let own = f32::from(self.alpha);
        let alpha = own + f32::from(below.alpha) * (1.0 - own / 255.0);
        Self {
            alpha: alpha.round() as u8,
            ..below.mix(self, own / alpha)
        }
    }

    /// Black or white, whichever reads better on this colour.
    pub fn ink(self) -> Self {
        if self.contrast(Self::WHITE) >= 4.5 {
            Self::WHITE
        } else {
            Self::BLACK
        }
    }

    /// This colour, darkened until its contrast with white reaches `ratio`.
    pub fn darkened_to(self, ratio: f32) -> Self {
        for step in 0..50 {
            let darker = self.mix(Self::BLACK, step as f32 / 50.0);
            if darker.contrast(Self::WHITE) >= ratio {
                return darker;
            }
        }
        Self::BLACK
    }

    /// The CIEDE2000 distance between two colours as someone with `sight` sees them.
    pub fn distance(self, other: Self, sight: Sight) -> f32 {
        self.seen_with(sight).difference(other.seen_with(sight))
    }

    fn seen_with(self, sight: Sight) -> Lab {
        let (red, green, blue) = self.linear().into_components();
        let channel = |[r, g, b]: [f32; 3]| (r * red + g * green + b * blue).clamp(0.0, 1.0);
        let [r, g, b] = sight.matrix().map(channel);
        Lab::from_color(LinSrgb::new(r, g, b))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b] = self.rgb;
        write!(f, "#{r:02x}{g:02x}{b:02x}")?;
        if self.alpha < 255 {
            write!(f, "{:02x}", self.alpha)?;
        }
        Ok(())
    }
}

/// The three kinds of dichromatic sight.
#[derive(Clone, Copy, Debug)]
pub enum Sight {
    Protan,
    Deutan,
    Tritan,
}

impl Sight {
    pub const ALL: [Self; 3] = [Self::Protan, Self::Deutan, Self::Tritan];

    /// The word for it in messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Protan => "protan",
            Self::Deutan => "deutan",
            Self::Tritan => "tritan",
        }
    }

    /// Machado, Oliveira and Fernandes (2009) at severity 1, for linear RGB.
    pub fn matrix(self) -> [[f32; 3]; 3] {
        match self {
            Self::Protan => [
                [0.152286, 1.052583, -0.204868],
                [0.114503, 0.786281, 0.099216],
                [-0.003882, -0.048116, 1.051998],
            ],
            Self::Deutan => [
                [0.367322, 0.860646, -0.227968],
                [0.280085, 0.672501, 0.047413],
                [-0.011820, 0.042940, 0.968881],
            ],
            Self::Tritan => [
                [1.255528, -0.076749, -0.178779],
                [-0.078411, 0.930809, 0.147602],
                [0.004733, 0.691367, 0.303900],
            ],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hex(rgb: u32) -> Color {
        let [_, r, g, b] = rgb.to_be_bytes();
        Color::rgb([r, g, b])
    }

    fn closest_pair(colors: &[u32], sight: Sight) -> f32 {
        let mut closest = f32::MAX;
        for (index, &a) in colors.iter().enumerate() {
            for &b in &colors[..index] {
                closest = closest.min(hex(a).distance(hex(b), sight));
            }
        }
        closest
    }

    #[test]
    fn distances_match_the_reference_values() {
        let cases: [(&[u32], [f32; 3]); 3] = [
            (
                &[0xD55E00, 0xF0E442, 0x009E73, 0x0072B2],
                [18.2, 20.5, 12.4],
            ),
            (&[0x8B4513, 0x2E7D32], [13.0, 6.7, 51.9]),
            (&[0x1976D2, 0x8E44AD], [11.6, 5.6, 48.6]),
        ];
        for (colors, expected) in cases {
            for (sight, expected) in Sight::ALL.into_iter().zip(expected) {
                let closest = closest_pair(colors, sight);
                assert!(
                    (closest - expected).abs() < 0.15,
                    "{colors:x?} {sight:?}: {closest}"
                );
            }
        }
    }

    #[test]
    fn contrast_matches_wcag() {
        assert!((Color::BLACK.contrast(Color::WHITE) - 21.0).abs() < 0.01);
        assert!((hex(0x767676).contrast(Color::WHITE) - 4.54).abs() < 0.01);
    }
}
