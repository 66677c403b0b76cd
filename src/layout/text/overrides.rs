//! What a deck's named styles change about the stretches of text that they enclose.

use super::TextStyle;
use crate::base::color::Color;
use crate::fonts::Family;
use crate::markup::InlineStyle;

/// A named style as it is on one card. What it leaves unset comes from the text round it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct StyleOverride {
    pub color: Option<Color>,
    /// As a multiple of the paragraph's type size.
    pub scale: Option<f32>,
    pub family: Option<Family>,
    pub bold: Option<bool>,
    pub italic: Option<bool>,
}

impl StyleOverride {
    /// The overrides of all the named styles that enclose a text. The innermost wins.
    pub(super) fn of(own: &InlineStyle, named: &[Self]) -> Self {
        let mut merged = Self::default();
        for inner in own.named.iter().filter_map(|&index| named.get(index)) {
            merged = Self {
                color: inner.color.or(merged.color),
                scale: inner.scale.or(merged.scale),
                family: inner.family.or(merged.family),
                bold: inner.bold.or(merged.bold),
                italic: inner.italic.or(merged.italic),
            };
        }
        merged
    }

    /// Whether it changes neither the size nor the shape of letters.
    pub fn is_plain(&self) -> bool {
        let has_face = self.family.is_some() || self.bold.is_some() || self.italic.is_some();
        !has_face && self.scale.is_none()
    }

    /// The style in which to shape text that has these overrides, and its `own` emphasis.
    pub(super) fn apply(&self, base: TextStyle, own: &InlineStyle) -> TextStyle {
        let mut style = TextStyle {
            family: self.family.unwrap_or(base.family),
            bold: self.bold.unwrap_or(base.bold) || own.bold,
            italic: self.italic.unwrap_or(base.italic) || own.italic,
            ..base
        };
        if style.italic && style.bold_for_italic {
            style.bold = true;
            style.italic = false;
        }
        style
    }
}
