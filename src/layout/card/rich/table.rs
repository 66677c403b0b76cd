//! Sets a table of rich text across its column, with a light rule under each row.

use super::shape::ShapedTable;
use super::{RULE, RowList, TextColumn, TextCursor, TextRow};
use crate::base::geom::{Length, point, pt, rect, size};
use crate::layout::flow::{Lane, TableColumns, Widths, cell_align};

/// Between two columns, in ems.
const GUTTER: f32 = 0.7;
/// The least of that, for a table that fits in no other way.
const NARROW_GUTTER: f32 = 0.3;
/// Above and below a cell, in ems.
const PADDING: f32 = 0.12;
const HAIRLINE: Length = pt(0.2);

/// The columns in bands, one under another. A table is folded into several bands only if it is too
/// wide at the smallest type size.
fn bands(needs: &[Widths], lane: Lane, column: TextColumn) -> Vec<TableColumns> {
    let whole = TableColumns::new(needs, lane, column.setter.type_size * GUTTER);
    if !column.is_at_floor || whole.needed.fits(lane.width) {
        return vec![whole];
    }
    let gutter = column.setter.type_size * NARROW_GUTTER;
    let mut bands = Vec::new();
    let mut first = 0;
    let mut taken = Length::ZERO;
    for (index, need) in needs.iter().enumerate() {
        if index > first && !(taken + need.least).fits(lane.width) {
            bands.push(TableColumns::new(&needs[first..index], lane, gutter));
            first = index;
            taken = Length::ZERO;
        }
        taken += need.least + gutter;
    }
    bands.push(TableColumns::new(&needs[first..], lane, gutter));
    bands
}

impl ShapedTable {
    /// Adds its rows from `start`. The columns are sized for the whole table.
    pub(super) fn set<'a>(
        &'a self,
        start: TextCursor,
        lane: Lane,
        column: TextColumn,
        rows: &mut RowList<'a>,
    ) {
        let setter = column.setter;
        let needs = Vec::from_iter(self.widths.iter().map(|widths| Widths {
            least: setter.type_size * widths.least.pt(),
            most: setter.type_size * widths.most.pt(),
        }));
        let bands = bands(&needs, lane, column);
        let padding = setter.type_size * PADDING;
        for (at, cells) in self.rows.iter().enumerate().skip(start.at) {
            let is_header = self.has_header && at == 0;
            let mut row = TextRow {
                start: TextCursor { at, ..start },
                size: size(Length::ZERO, padding),
                keep_with_next: is_header || at + 2 == self.rows.len(),
                ..TextRow::default()
            };
            let mut cells = cells.iter().enumerate();
            for band in bands.iter().take(cells.len()) {
                let top = row.size.h;
                for (&own, (index, cell)) in band.columns.iter().zip(&mut cells) {
                    let align = cell_align(self.alignments.get(index), own);
                    let set = setter.set(cell, own.width, align);
                    for mut line in set.lines {
                        line.shift(point(own.x, top));
                        row.lines.push(line);
                    }
                    // A row of empty cells is a place to write.
                    let height = set.size.h.max(setter.type_size * setter.leading);
                    row.size.h = row.size.h.max(top + height);
                    row.size.w = row.size.w.max(band.needed);
                }
            }
            row.size.h += padding;
            let weight = if is_header { RULE } else { HAIRLINE };
            row.rules = vec![rect(lane.x, row.size.h - weight, lane.width, weight)];
            rows.push(row);
            if rows.is_full() {
                break;
            }
        }
    }
}
