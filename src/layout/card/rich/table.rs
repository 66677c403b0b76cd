//! Sets a table of rich text across its column, with a light rule under each row.

use super::{Column, Cursor, RULE, RichText, Row};
use crate::deck::Align;
use crate::geom::{Length, point, pt, rect, size};
use crate::layout::card::lines::Setter;
use crate::source::markup::rich::{Lean, Table};

/// Between two columns, in ems.
const GUTTER: f32 = 0.7;
/// Above and below a cell, in ems.
const PADDING: f32 = 0.12;
const HAIRLINE: Length = pt(0.2);

/// The widths that a column of cells can use.
#[derive(Clone, Copy, Default)]
struct Reach {
    /// That of its longest word.
    least: Length,
    /// That at which no cell wraps.
    most: Length,
}

impl RichText {
    /// The table's rows from `start`. Its columns are sized for all of it.
    pub(super) fn table(&self, table: &Table, start: Cursor, column: Column) -> Vec<Row<'_>> {
        let Column { setter, width, .. } = column;
        let reaches = self.reaches(table, setter);
        let gutter = setter.type_size * GUTTER;
        let gutters = gutter * reaches.len().saturating_sub(1) as f32;
        let widths = share_out(&reaches, width - gutters);
        let mut needed = gutters;
        for (reach, own) in reaches.iter().zip(&widths) {
            needed += reach.most.min(*own);
        }

        let padding = setter.type_size * PADDING;
        let mut rows = Vec::new();
        for (at, cells) in table.rows.iter().enumerate().skip(start.at) {
            let mut lines = Vec::new();
            let mut height = Length::ZERO;
            let mut inset = Length::ZERO;
            for (index, (&cell, &own)) in cells.iter().zip(&widths).enumerate() {
                let align = self.cell_align(table.leans.get(index));
                let set = setter.set(&self.paragraphs[cell], own, align);
                for mut line in set.lines {
                    line.shift(point(self.mirrored(inset, own, width), padding));
                    lines.push(line);
                }
                height = height.max(set.size.h);
                inset += own + gutter;
            }
            height += padding * 2.0;
            let is_header = table.has_header && at == 0;
            let weight = if is_header { RULE } else { HAIRLINE };
            rows.push(Row {
                start: Cursor { at, ..start },
                lines,
                rules: vec![rect(Length::ZERO, height - weight, width, weight)],
                size: size(needed, height),
                gap: Length::ZERO,
                holds_next: is_header || at + 2 == table.rows.len(),
            });
        }
        rows
    }

    fn reaches(&self, table: &Table, setter: Setter) -> Vec<Reach> {
        let count = table.rows.iter().map(Vec::len).max().unwrap_or(0);
        let mut reaches = vec![Reach::default(); count];
        for row in &table.rows {
            for (&cell, reach) in row.iter().zip(&mut reaches) {
                let width_in = |room| setter.measure(&self.paragraphs[cell], room).w;
                reach.least = reach.least.max(width_in(Length::ZERO));
                reach.most = reach.most.max(width_in(Length::INFINITE));
            }
        }
        reaches
    }

    fn cell_align(&self, lean: Option<&Lean>) -> Align {
        match lean {
            None | Some(Lean::Start) => self.start_side(),
            Some(Lean::Centre) => Align::Centre,
            Some(Lean::End) if self.is_rtl => Align::Left,
            Some(Lean::End) => Align::Right,
        }
    }
}

/// The columns' widths. They fill `room`, and pass it only if their longest words do.
fn share_out(reaches: &[Reach], room: Length) -> Vec<Length> {
    let least: Length = reaches.iter().map(|reach| reach.least).sum();
    let most: Length = reaches.iter().map(|reach| reach.most).sum();
    let width_of = |reach: &Reach| {
        if most <= room {
            reach.most + (room - most) / reaches.len() as f32
        } else if least < room {
            reach.least + (reach.most - reach.least) * ((room - least) / (most - least))
        } else {
            reach.least
        }
    };
    reaches.iter().map(width_of).collect()
}
