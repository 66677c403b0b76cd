//! The columns of a table: what each needs, and the room that it gets.

use super::Lane;
use crate::base::geom::Length;
use crate::deck::Align;
use crate::markup::Alignment;

/// How narrow and how wide some content can be set.
#[derive(Clone, Copy, Default)]
pub struct Widths {
    /// Of text, its longest word.
    pub least: Length,
    /// Of text, its longest line if nothing wraps.
    pub most: Length,
}

impl Widths {
    /// Enough for both.
    pub fn max(self, other: Self) -> Self {
        Self {
            least: self.least.max(other.least),
            most: self.most.max(other.most),
        }
    }
}

/// What each column needs. `measure` is given each cell, and the number of its row.
pub fn column_widths<Cell>(
    rows: &[Vec<Cell>],
    mut measure: impl FnMut(&Cell, usize) -> Widths,
) -> Vec<Widths> {
    let mut columns = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        columns.resize(row.len().max(columns.len()), Widths::default());
        for (cell, column) in row.iter().zip(&mut columns) {
            *column = column.max(measure(cell, index));
        }
    }
    columns
}

/// Columns side by side.
pub struct TableColumns {
    pub columns: Vec<Lane>,
    /// The width that their words take. It is more than their lane's if the longest do not fit.
    pub needed: Length,
}

impl TableColumns {
    /// Shares out a `lane` among columns that have a `gutter` between them.
    pub fn new(needs: &[Widths], lane: Lane, gutter: Length) -> Self {
        let gutters = gutter * needs.len().saturating_sub(1) as f32;
        let room = lane.width - gutters;
        let least: Length = needs.iter().map(|need| need.least).sum();
        let most: Length = needs.iter().map(|need| need.most).sum();
        let mut grid = Self {
            columns: Vec::with_capacity(needs.len()),
            needed: gutters,
        };
        let mut from = Length::ZERO;
        for need in needs {
            let width = if most <= room {
                need.most + (room - most) / needs.len() as f32
            } else if least < room {
                // Each column goes the same share of the way from its least to its most.
                need.least + (need.most - need.least) * ((room - least) / (most - least))
            } else {
                need.least
            };
            grid.columns.push(lane.part(from, width));
            grid.needed += need.most.min(width);
            from += width + gutter;
        }
        grid
    }
}

/// Where the words of a cell stand in its `lane`.
pub fn cell_align(alignment: Option<&Alignment>, lane: Lane) -> Align {
    match alignment {
        None | Some(Alignment::Start) => lane.start_side(),
        Some(Alignment::Centre) => Align::Centre,
        Some(Alignment::End) => lane.end_side(),
    }
}
