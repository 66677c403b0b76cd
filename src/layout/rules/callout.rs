//! Blocks that stand apart from the text: quotations and call-outs.

use super::Style;
use super::flow::{Column, Flow};
use super::strip::{Strip, height_of, stacked};
use crate::base::color::Color;
use crate::base::geom::{Length, pt, rect};
use crate::frame::{Item, NodeId, Role, Stroke, rect_path};
use crate::markup::{Block, Tone};

impl Flow<'_, '_> {
    /// Indented blocks, with a bar down their reading edge.
    pub fn quote(&mut self, blocks: &[Block], column: Column, parent: NodeId) -> Vec<Strip> {
        let node = self.structure.add(parent, Role::Quote);
        let inner = self.indented(column, self.style.size);
        let mut strips = self.blocks(blocks, inner, node);
        let bar = self.part(column, Length::ZERO, pt(2.5));
        paint_behind(&mut strips, bar, self.style.second);
        strips
    }

    /// A tinted box. In large print, or if it is too long to keep whole, it has a thick bar instead.
    pub fn callout(
        &mut self,
        tone: Tone,
        blocks: &[Block],
        column: Column,
        parent: NodeId,
    ) -> Vec<Strip> {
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
        let mut inner = self.indented(column, padding);
        let has_box = !style.is_large && inner.width > style.size * 6.0;
        let mut label_color = color;
        if has_box {
            inner = self.part(inner, Length::ZERO, inner.width - padding);
            label_color = color.darkened_to(Style::CONTRAST);
        }

        let node = self.structure.add(parent, Role::Entry);
        let place = Column {
            color: Some(label_color),
            ..inner
        };
        let mut strips = self.blocks(std::slice::from_ref(label), place, node);
        let mut lines = self.blocks(body, inner, node);
        if let Some(first) = lines.first_mut() {
            first.space_before = style.size * 0.2;
            for strip in &mut strips {
                strip.keep_with_next = true;
            }
        }
        strips.extend(lines);

        if has_box && height_of(&strips) + padding * 2.0 < self.page_height * 0.7 {
            return vec![self.boxed(strips, column, color)];
        }
        if height_of(&strips) < self.page_height * 0.35 {
            Strip::keep_together(&mut strips);
        }
        let bar = self.part(column, Length::ZERO, style.size * 0.25);
        paint_behind(&mut strips, bar, color);
        strips
    }

    fn boxed(&self, strips: Vec<Strip>, column: Column, color: Color) -> Strip {
        let em = self.style.size;
        let height = height_of(&strips) + em * 1.2;
        let outline = rect_path(rect(column.x, em * 0.2, column.width, height), em * 0.6);
        let edge = Stroke::new(color.mix(Color::WHITE, 0.35), em * 0.06);
        let mut items = vec![Item::shape(outline, self.style.shade(color), Some(edge))];
        items.extend(stacked(strips, em * 0.8));
        Strip {
            height: height + em * 0.4,
            items,
            ..Strip::default()
        }
    }
}

/// Fills `band` from the first strip to the last. Each one's piece reaches down to the next.
fn paint_behind(strips: &mut [Strip], band: Column, color: Color) {
    let mut gap_below = Length::ZERO;
    for strip in strips.iter_mut().rev() {
        let piece = rect(band.x, Length::ZERO, band.width, strip.height + gap_below);
        let shape = Item::filled(rect_path(piece, Length::ZERO), color);
        strip.items.insert(0, shape);
        gap_below = strip.space_before;
    }
    for strip in strips.iter_mut().skip(1) {
        strip.is_joined = true;
    }
}
