//! Picks the instance of a variable font for a weight or a style. A static font is left as it is.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustybuzz::Variation;
use rustybuzz::ttf_parser::{Face, Tag, VariationAxis};

use super::faces::FontStyle;
use crate::frame::Font;

pub const REGULAR: u16 = 400;
pub const BOLD: u16 = 700;
/// Semibold and heavier faces count as bold.
pub const LEAST_BOLD: u16 = 600;

/// The usual names of weights.
pub const WEIGHT_NAMES: [(&str, u16); 9] = [
    ("Thin", 100),
    ("ExtraLight", 200),
    ("Light", 300),
    ("Regular", REGULAR),
    ("Medium", 500),
    ("SemiBold", LEAST_BOLD),
    ("Bold", BOLD),
    ("ExtraBold", 800),
    ("Black", 900),
];

const WEIGHT: Tag = Tag::from_bytes(b"wght");
const WIDTH: Tag = Tag::from_bytes(b"wdth");
const ITALIC: Tag = Tag::from_bytes(b"ital");
const SLANT: Tag = Tag::from_bytes(b"slnt");

/// In per cent.
const NORMAL_WIDTH: f32 = 100.0;
/// In degrees, leaning to the right, as CSS has it.
const OBLIQUE: f32 = -14.0;

fn axis(face: &Face, tag: Tag) -> Option<VariationAxis> {
    let mut axes = face.variation_axes().into_iter();
    axes.find(|axis| axis.tag == tag && axis.min_value < axis.max_value)
}

/// Early variable fonts measure weight on scales of their own, which end far below bold.
fn weight_axis(face: &Face) -> Option<VariationAxis> {
    axis(face, WEIGHT).filter(|axis| axis.max_value >= 300.0)
}

/// The weights that a variable font can take.
pub fn weights(face: &Face) -> Option<RangeInclusive<u16>> {
    let axis = weight_axis(face)?;
    Some(axis.min_value as u16..=axis.max_value as u16)
}

/// The weight that the font prints at.
pub fn weight(font: &Font) -> u16 {
    weight_at(&font.face(), &font.coordinates)
}

fn weight_at(face: &Face, coordinates: &[Variation]) -> u16 {
    match weight_axis(face) {
        Some(axis) => value_on(&axis, coordinates) as u16,
        None => face.weight().to_number(),
    }
}

fn value_on(axis: &VariationAxis, coordinates: &[Variation]) -> f32 {
    let set = coordinates.iter().find(|set| set.tag == axis.tag);
    set.map_or(axis.def_value, |set| set.value)
}

/// The font as near to this weight as it goes.
pub fn at_weight(font: &Arc<Font>, weight: u16) -> Arc<Font> {
    match weight_axis(&font.face()) {
        Some(axis) => moved(font, &axis, weight.into()),
        None => font.clone(),
    }
}

/// The font neither condensed nor extended, if it can be so.
pub fn at_normal_width(font: &Arc<Font>) -> Arc<Font> {
    match axis(&font.face(), WIDTH) {
        Some(axis) if (axis.min_value..=axis.max_value).contains(&NORMAL_WIDTH) => {
            moved(font, &axis, NORMAL_WIDTH)
        }
        _ => font.clone(),
    }
}

/// A bolder instance, if there is one that counts as bold.
pub fn bold(font: &Arc<Font>) -> Option<Arc<Font>> {
    let heaviest = *weights(&font.face())?.end();
    let has_bolder = heaviest >= LEAST_BOLD && weight(font) < heaviest.min(BOLD);
    has_bolder.then(|| at_weight(font, BOLD))
}

/// An italic or slanted instance, if the font has an axis for either.
pub fn italic(font: &Arc<Font>) -> Option<Arc<Font>> {
    let face = font.face();
    if let Some(axis) = axis(&face, ITALIC) {
        return Some(moved(font, &axis, 1.0));
    }
    let axis = axis(&face, SLANT).filter(|axis| axis.min_value < 0.0)?;
    Some(moved(font, &axis, OBLIQUE))
}

/// The instance for `style` of a font that the deck gives for that style. A font that is already
/// heavier than regular keeps its weight.
pub fn in_style(mut font: Arc<Font>, style: FontStyle) -> Arc<Font> {
    if style.italic {
        font = italic(&font).unwrap_or(font);
    }
    if style.bold && weight(&font) <= REGULAR {
        font = bold(&font).unwrap_or(font);
    }
    font
}

/// The font moved along one axis, as far towards `value` as the axis goes.
fn moved(font: &Arc<Font>, axis: &VariationAxis, value: f32) -> Arc<Font> {
    let value = value.clamp(axis.min_value, axis.max_value);
    if value == value_on(axis, &font.coordinates) {
        return font.clone();
    }
    let mut coordinates = font.coordinates.clone();
    coordinates.retain(|set| set.tag != axis.tag);
    if value != axis.def_value {
        let tag = axis.tag;
        coordinates.push(Variation { tag, value });
    }
    let name = instance_name(font, &coordinates);
    font.instance(coordinates, name)
}

/// The name of the static font with these coordinates. The file names only its default instance.
fn instance_name(font: &Font, coordinates: &[Variation]) -> String {
    let face = font.face();
    let weight = weight_at(&face, coordinates);
    let (weight_name, _) = WEIGHT_NAMES
        .into_iter()
        .min_by_key(|(_, named)| named.abs_diff(weight))
        .unwrap_or_default();
    let leans = |set: &Variation| [ITALIC, SLANT].contains(&set.tag);
    let is_italic = face.is_italic() || coordinates.iter().any(leans);
    let family = font.name.split('-').next().unwrap_or_default();
    let italic = if is_italic { "Italic" } else { "" };
    format!("{family}-{weight_name}{italic}")
}
