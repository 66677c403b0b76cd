//! Sets a table of rich text across its column, with a light rule under each row.

use std::ops::Range;

use super::{Column, Cursor, RULE, RichText, Row};
use crate::deck::Align;
use crate::geom::{Length, point, pt, rect, size};
use crate::layout::card::lines::Setter;
use crate::source::markup::rich::{Lean, Table};

/// Between two columns, in ems.
const GUTTER: f32 = 0.7;
/// The least of that, for a table that fits in no other way.
const NARROW_GUTTER: f32 = 0.3;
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

/// Columns that stand side by side. A table that is too wide has several, one under another.
struct Band {
    columns: Range<usize>,
    widths: Vec<Length>,
    gutter: Length,
    /// The width that its words need.
    needed: Length,
}

impl Band {
    /// The bands of a table. There is only one while smaller type might still make room.
    fn all(reaches: &[Reach], column: Column) -> Vec<Self> {
        let band = |columns: Range<usize>, gutter| Self::new(reaches, columns, gutter, column);
        let whole = band(0..reaches.len(), GUTTER);
        if !column.is_at_floor || whole.needed.fits(column.width) {
            return vec![whole];
        }
        let gutter = column.setter.type_size * NARROW_GUTTER;
        let mut bands = Vec::new();
        let mut first = 0;
        let mut taken = Length::ZERO;
        for (index, reach) in reaches.iter().enumerate() {
            if index > first && !(taken + reach.least).fits(column.width) {
                bands.push(band(first..index, NARROW_GUTTER));
                first = index;
                taken = Length::ZERO;
            }
            taken += reach.least + gutter;
        }
        bands.push(band(first..reaches.len(), NARROW_GUTTER));
        bands
    }

    /// `gutter` is in ems.
    fn new(reaches: &[Reach], columns: Range<usize>, gutter: f32, column: Column) -> Self {
        let reaches = &reaches[columns.clone()];
        let gutter = column.setter.type_size * gutter;
        let gutters = gutter * reaches.len().saturating_sub(1) as f32;
        let widths = share_out(reaches, column.width - gutters);
        let mut needed = gutters;
        for (reach, own) in reaches.iter().zip(&widths) {
            needed += reach.most.min(*own);
        }
        Self {
            columns,
            widths,
            gutter,
            needed,
        }
    }
}

impl RichText {
    /// The table's rows from `start`. Its columns are sized for all of it.
    pub(super) fn table(&self, table: &Table, start: Cursor, column: Column) -> Vec<Row<'_>> {
        let bands = Band::all(&self.reaches(table, column.setter), column);
        let padding = column.setter.type_size * PADDING;
        let mut rows = Vec::new();
        for (at, cells) in table.rows.iter().enumerate().skip(start.at) {
            let is_header = table.has_header && at == 0;
            let mut row = Row {
                start: Cursor { at, ..start },
                size: size(Length::ZERO, padding),
                holds_next: is_header || at + 2 == table.rows.len(),
                ..Row::default()
            };
            for band in bands
                .iter()
                .take_while(|band| band.columns.start < cells.len())
            {
                self.add_band(table, cells, band, column, &mut row);
            }
            row.size.h += padding;
            let weight = if is_header { RULE } else { HAIRLINE };
            row.rules = vec![rect(
                Length::ZERO,
                row.size.h - weight,
                column.width,
                weight,
            )];
            rows.push(row);
        }
        rows
    }

    /// Sets those of a row's `cells` that are in `band`, under what `row` already holds.
    fn add_band<'a>(
        &'a self,
        table: &Table,
        cells: &[usize],
        band: &Band,
        column: Column,
        row: &mut Row<'a>,
    ) {
        let top = row.size.h;
        let mut inset = Length::ZERO;
        for (index, &own) in (band.columns.start..cells.len()).zip(&band.widths) {
            let align = self.cell_align(table.leans.get(index));
            let set = column
                .setter
                .set(&self.paragraphs[cells[index]], own, align);
            for mut line in set.lines {
                line.shift(point(self.mirrored(inset, own, column.width), top));
                row.lines.push(line);
            }
            row.size.h = row.size.h.max(top + set.size.h);
            inset += own + band.gutter;
        }
        row.size.w = row.size.w.max(band.needed);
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
