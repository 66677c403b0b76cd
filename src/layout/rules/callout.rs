//! Blocks that stand apart from the text: quotations and call-outs.

use super::RulesStyle;
use super::band::{Band, Keep, SideBar, height_of, stacked};
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::color::Color;
use crate::base::geom::{Length, pt, rect};
use crate::frame::{Item, Stroke, StructureRole, rect_path};
use crate::markup::{Block, CalloutKind};

impl Typesetter<'_, '_> {
    /// Indented blocks, with a bar down their reading edge.
    pub fn quote(&mut self, blocks: &[Block], column: RulesColumn) -> Vec<Band> {
        let column = self.nested(column, StructureRole::Quote);
        let inner = self.past_bar(column, self.style.size);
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
        let mut inner = self.past_bar(column, padding);
        inner.in_callout = true;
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
            // A picture may need a whole page more than it needs its label.
            let is_picture = first.flexible.is_some();
            let keep = if is_picture {
                Keep::Firm
            } else {
                Keep::Heading
            };
            Band::keep_with_next(&mut bands, keep);
        }
        bands.extend(lines);

        if has_box && height_of(&bands) + padding * 2.0 < self.page_height * 0.7 {
            return vec![self.boxed(bands, column, color)];
        }
        if height_of(&bands) < self.page_height * 0.35 {
            Band::keep_together(&mut bands, Keep::Firm);
        }
        let bar = self.part(column, Length::ZERO, style.size * 0.25);
        draw_bar(&mut bands, bar, color);
        bands
    }

    /// What is left of `column` beside a bar, which a narrow column sets close.
    fn past_bar(&self, column: RulesColumn, indent: Length) -> RulesColumn {
        let close = self.style.size * 0.5;
        self.indented(
            column,
            if self.is_narrow(column) {
                close
            } else {
                indent
            },
        )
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

/// Draws `bar` beside all the bands.
fn draw_bar(bands: &mut [Band], bar: RulesColumn, color: Color) {
    for (index, band) in bands.iter_mut().enumerate() {
        band.bars.push(SideBar {
            x: bar.x,
            width: bar.width,
            color,
            is_continued: index > 0,
        });
    }
}
