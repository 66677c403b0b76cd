//! Blend modes and soft masks, which only the pages of PDFs have.

use resvg::tiny_skia::BlendMode;

use super::Item;

/// How a group, once it is drawn by itself, is laid on what is under it.
#[derive(Clone)]
pub struct Compositing {
    /// It blends with what is drawn before it within the nearest clip, layer or picture. Exporters
    /// differ on whether a clip counts, so put a clip inside a group that blends, and not round it.
    pub blend: Blend,
    pub mask: Option<SoftMask>,
}

/// Items that are not seen, and that say how much of a group is. They share its coordinates.
#[derive(Clone)]
pub struct SoftMask {
    pub items: Vec<Item>,
    /// Whether their opacity counts, and not their brightness on black.
    pub is_alpha: bool,
}

/// One of the blend modes that PDF and CSS share.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Blend(usize);

/// Each mode as PDF, CSS and tiny-skia name it.
const BLENDS: [(&str, &str, BlendMode); 16] = [
    ("Normal", "normal", BlendMode::SourceOver),
    ("Multiply", "multiply", BlendMode::Multiply),
    ("Screen", "screen", BlendMode::Screen),
    ("Overlay", "overlay", BlendMode::Overlay),
    ("Darken", "darken", BlendMode::Darken),
    ("Lighten", "lighten", BlendMode::Lighten),
    ("ColorDodge", "color-dodge", BlendMode::ColorDodge),
    ("ColorBurn", "color-burn", BlendMode::ColorBurn),
    ("HardLight", "hard-light", BlendMode::HardLight),
    ("SoftLight", "soft-light", BlendMode::SoftLight),
    ("Difference", "difference", BlendMode::Difference),
    ("Exclusion", "exclusion", BlendMode::Exclusion),
    ("Hue", "hue", BlendMode::Hue),
    ("Saturation", "saturation", BlendMode::Saturation),
    ("Color", "color", BlendMode::Color),
    ("Luminosity", "luminosity", BlendMode::Luminosity),
];

impl Blend {
    pub const NORMAL: Self = Self(0);

    /// The mode that PDF calls this. As in a viewer, an unknown one is normal.
    pub fn named(name: &str) -> Self {
        let found = BLENDS.iter().position(|(own, ..)| *own == name);
        found.map_or(Self::NORMAL, Self)
    }

    /// Its name in a graphics state.
    pub fn pdf_name(self) -> &'static str {
        BLENDS[self.0].0
    }

    /// Its name in `mix-blend-mode`.
    pub fn css_name(self) -> &'static str {
        BLENDS[self.0].1
    }

    /// The mode as tiny-skia takes it.
    pub fn mode(self) -> BlendMode {
        BLENDS[self.0].2
    }
}
