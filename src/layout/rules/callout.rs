//! Blocks that stand apart from the text: quotations and call-outs.

use super::RulesStyle;
use super::band::{Band, height_of, stacked};
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::color::Color;
use crate::base::geom::{Length, pt, rect};
use crate::frame::{Item, Stroke, StructureRole, rect_path};
use crate::markup::{Block, CalloutKind};

impl Typesetter<'_, '_> {
    /// Indented blocks, with a bar down their reading edge.
    pub fn quote(&mut self, blocks: &[Block], column: RulesColumn) -> Vec<Band> {
        let column = self.nested(column, StructureRole::Quote);
        let inner = self.indented(column, self.style.size);
        let mut bands = self.blocks(blocks, inner);
        let bar = self.part(column, Length::ZERO, pt(2.5));
        draw_bar(&mut bands, bar, self.style.second);
        bands
    }

    /// A tinted box. In large print, or if it is too long to keep whole, it has a thick bar.
    pub fn callout(
        &mut self,
        tone: CalloutKind,
        blocks: &[Block],
        column: RulesColumn,
    ) -> Vec<Band> {
        let Some((label, body)) = blocks.split_first() else {
            return Vec::new();
        };
        let style = self.style;
        let color = if tone.is_advice() {
            style.second
        } else {
            style.accent
        };
        let padding = style.size * 0.8;
        let column = self.nested(column, StructureRole::Entry);
        let mut inner = self.indented(column, padding);
        let has_box = !style.is_large && inner.width > style.size * 6.0;
        let mut label_color = color;
        if has_box {
            inner = self.part(inner, Length::ZERO, inner.width - padding);
            label_color = color.darkened_to(RulesStyle::CONTRAST);
        }

        let mut bands = self.blocks(std::slice::from_ref(label), inner.in_color(label_color));
        let mut lines = self.blocks(body, inner);
        if let Some(first) = lines.first_mut() {
            first.space_before = style.size * 0.2;
            for band in &mut bands {
                band.keep_with_next = true;
            }
        }
        bands.extend(lines);

        if has_box && height_of(&bands) + padding * 2.0 < self.page_height * 0.7 {
            return vec![self.boxed(bands, column, color)];
        }
        if height_of(&bands) < self.page_height * 0.35 {
            Band::keep_together(&mut bands);
        }
        let bar = self.part(column, Length::ZERO, style.size * 0.25);
        draw_bar(&mut bands, bar, color);
        bands
    }

    fn boxed(&self, bands: Vec<Band>, column: RulesColumn, color: Color) -> Band {
        let em = self.style.size;
        let height = height_of(&bands) + em * 1.2;
        let outline = rect_path(rect(column.x, em * 0.2, column.width, height), em * 0.6);
        let edge = Stroke::new(color.mix(Color::WHITE, 0.35), em * 0.06);
        let mut items = vec![Item::shape(outline, self.style.shade(color), Some(edge))];
        items.extend(stacked(bands, em * 0.8));
        Band::new(height + em * 0.4, items)
    }
}

/// Draws `bar` beside all the bands. Each band holds its own piece, and the gap below it.
fn draw_bar(bands: &mut [Band], bar: RulesColumn, color: Color) {
    let mut gap_below = Length::ZERO;
    for band in bands.iter_mut().rev() {
        let piece = rect(bar.x, Length::ZERO, bar.width, band.height + gap_below);
        let shape = Item::filled(rect_path(piece, Length::ZERO), color);
        band.items.insert(0, shape);
        gap_below = band.space_before;
    }
    for band in bands.iter_mut().skip(1) {
        band.is_joined = true;
    }
}
