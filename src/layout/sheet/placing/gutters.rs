//! Grids with gutters opened between some rows and columns. Each gutter runs right across the
//! sheet, and the gutters divide it into zones. Drift carries nothing from one zone to another.

use std::sync::Arc;

use super::DRIFT;
use crate::base::geom::{Length, inch, mm};
use crate::layout::axis::{Axis, BOTTOM, LEFT, RIGHT, TOP};
use crate::layout::sheet::grid::place_block;
use crate::layout::sheet::margins::Margins;
use crate::layout::sheet::template::{printable, reach};
use crate::layout::sheet::{SheetGrid, SheetOptions, SheetSlot};

/// The bleed on each side of a gutter, where the page has room to spare.
const AMPLE_BLEED: Length = inch(0.125);
/// How much nearer the paper's edge the label and ruler may go, to let the least gutter in.
const LANE_TOLERANCE: Length = mm(1.0);
/// How many choices of gutters are tried along each axis. Only a grid of small cards has more.
const MOST_CHOICES: usize = 16;
/// The most cells in all the variants of one grid together, which limits how many are made.
const MOST_CELLS: usize = 100_000;

/// The columns, or the rows, that have a gutter before them.
type Gutters = Vec<usize>;

/// A grid with one choice of gutters. Its cells are numbered along the rows.
pub struct GutteredGrid {
    /// Its block includes the gutters.
    pub grid: Arc<SheetGrid>,
    /// Two orders in which to fill the usable cells, zone by zone: by rows, and by columns.
    pub scans: [Vec<usize>; 2],
    /// The slot of each cell, on a full sheet.
    slots: Vec<SheetSlot>,
    /// The column and row of each cell.
    places: Vec<[usize; 2]>,
    /// The zone of each column, and of each row.
    zones: [Vec<usize>; 2],
}

impl GutteredGrid {
    /// The grid as it is, and then with every choice of gutters that fits, the fewest first.
    /// `count` cards are to be printed.
    pub fn all(grid: &Arc<SheetGrid>, count: usize, options: &SheetOptions) -> Vec<Self> {
        let mut choices = Vec::new();
        for across in choices_along(grid, Axis::Across) {
            for down in choices_along(grid, Axis::Down) {
                choices.push([across.clone(), down]);
            }
        }
        choices.sort_by_key(|[across, down]| (across.len() + down.len(), across.len()));
        choices.truncate(1 + MOST_CELLS / grid.capacity());

        let no_gutters = zones(grid, &choices[0]);
        let mut variants = vec![Self::new(grid.clone(), grid.all_fronts(), no_gutters)];
        for gutters in &choices[1..] {
            let mut opened = [AMPLE_BLEED, DRIFT]
                .into_iter()
                .map(|bleed| Self::opened(grid, gutters, bleed));
            variants.extend(opened.find(|variant| variant.fits(grid, options)));
        }

        // No card may move to a cell that the printer's correction would newly put out of reach.
        let reach = |slots: &[SheetSlot]| reach(grid, slots, options, options.has_back_pages());
        let plain = reach(&grid.fronts(count.min(grid.capacity())));
        let mut limit = printable(grid, options);
        if !limit.contains(plain) {
            limit = grid.page.rect().union(plain);
        }
        for variant in &mut variants {
            for scan in &mut variant.scans {
                scan.retain(|&cell| limit.contains(reach(&variant.slots[cell..=cell])));
            }
        }
        variants
    }

    /// With gutters that hold `bleed` on each side.
    fn opened(grid: &SheetGrid, gutters: &[Gutters; 2], bleed: Length) -> Self {
        let widening = |axis: Axis, line: usize| {
            let open = axis.pick(gutters.each_ref());
            let before = open.partition_point(|&gutter| gutter <= line);
            (bleed * 2.0 - grid.spacing[axis]) * before as f32
        };
        let mut extent = grid.block.size();
        for axis in Axis::BOTH {
            extent[axis] += widening(axis, lines(grid, axis));
        }
        let block = place_block(grid.block, extent, grid.mirror, grid.folded);
        let outer_bleed = grid.outer_bleed.min(bleed);

        let mut slots = grid.all_fronts();
        for (cell, slot) in slots.iter_mut().enumerate() {
            let column = cell % grid.columns;
            let row = cell / grid.columns;
            slot.trim.x += block.x - grid.block.x + widening(Axis::Across, column);
            slot.trim.y += block.y - grid.block.y + widening(Axis::Down, row);
            let [across, down] = gutters;
            let faces_gutter = [
                across.contains(&column),
                down.contains(&row),
                across.contains(&(column + 1)),
                down.contains(&(row + 1)),
            ];
            for (edge, faces_gutter) in slot.bleed.iter_mut().zip(faces_gutter) {
                if faces_gutter || *edge > outer_bleed {
                    *edge = outer_bleed;
                }
            }
        }
        let spread = SheetGrid {
            block,
            outer_bleed,
            ..grid.clone()
        };
        Self::new(Arc::new(spread), slots, zones(grid, gutters))
    }

    fn new(grid: Arc<SheetGrid>, slots: Vec<SheetSlot>, zones: [Vec<usize>; 2]) -> Self {
        let [across, down] = &zones;
        let places = Vec::from_iter(grid.places());
        let mut by_rows = Vec::from_iter(0..slots.len());
        let mut by_columns = by_rows.clone();
        by_rows.sort_by_key(|&cell| {
            let [column, row] = places[cell];
            (down[row], across[column])
        });
        by_columns.sort_by_key(|&cell| {
            let [column, row] = places[cell];
            (across[column], down[row], column)
        });
        Self {
            grid,
            scans: [by_rows, by_columns],
            slots,
            places,
            zones,
        }
    }

    /// Whether the cards are still inside the margins, with the label and ruler beside them. Ample
    /// bleed is worth having only where it costs neither of them anything.
    fn fits(&self, plain: &SheetGrid, options: &SheetOptions) -> bool {
        let bleed = self.grid.outer_bleed;
        let (clearance, tolerance) = if bleed > DRIFT {
            (bleed - DRIFT, Length::ZERO)
        } else {
            (options.bleed.unwrap_or_default(), LANE_TOLERANCE)
        };
        let inside = plain.page.rect().outset(-options.margin - clearance);
        if !inside.union(plain.block).contains(self.grid.block) {
            return false;
        }
        let from_edge = |grid| Margins::new(grid, options.margin).lanes_from_edge();
        let Some(before) = from_edge(plain) else {
            return true;
        };
        from_edge(&self.grid).is_some_and(|after| (before - tolerance).fits(after))
    }

    /// How many cells there are.
    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    /// The cells, diagonal ones too, from which drift would carry something onto this one.
    pub fn touching(&self, cell: usize) -> impl Iterator<Item = usize> {
        let steps = (-1..=1).flat_map(|down| (-1..=1).map(move |across| [across, down]));
        let others = steps.filter(|&step| step != [0, 0]);
        others.filter_map(move |step| self.beside(cell, step))
    }

    /// The cell that is `step` columns and rows away, if it is in the same zone.
    fn beside(&self, cell: usize, [across, down]: [isize; 2]) -> Option<usize> {
        let place = self.places[cell];
        let within_zone = |zones: &[usize], from: usize, step: isize| {
            let to = from.checked_add_signed(step)?;
            (*zones.get(to)? == zones[from]).then_some(to)
        };
        let column = within_zone(&self.zones[0], place[0], across)?;
        let row = within_zone(&self.zones[1], place[1], down)?;
        let Some(nesting) = self.grid.nesting else {
            return Some(row * self.grid.columns + column);
        };
        if !nesting.touches(place, [across, down]) {
            return None;
        }
        let by_rows = |&[column, row]: &[usize; 2]| (row, column);
        let found = self.places.binary_search_by_key(&(row, column), by_rows);
        found.ok()
    }

    /// Whether two of the cells meet only at a corner, where their bleeds would overlap.
    pub fn has_corner_contact(&self, cells: &[usize]) -> bool {
        if self.grid.contour.is_shaped() {
            return false;
        }
        let is_taken = self.taken(cells);
        for &cell in cells {
            let has_card = |step| self.beside(cell, step).is_some_and(|other| is_taken[other]);
            for across in [-1, 1] {
                if has_card([across, 1]) && !has_card([across, 0]) && !has_card([0, 1]) {
                    return true;
                }
            }
        }
        false
    }

    /// The slots of cards in these cells, with bleed towards the cells that are free.
    pub fn slots(&self, cells: &[usize]) -> Vec<SheetSlot> {
        let is_taken = self.taken(cells);
        let steps = [
            (LEFT, [-1, 0]),
            (TOP, [0, -1]),
            (RIGHT, [1, 0]),
            (BOTTOM, [0, 1]),
        ];
        let mut slots = Vec::with_capacity(cells.len());
        for &cell in cells {
            let mut slot = self.slots[cell];
            for (edge, step) in steps {
                if self.beside(cell, step).is_some_and(|next| !is_taken[next]) {
                    slot.bleed[edge] = self.grid.outer_bleed;
                }
            }
            slots.push(slot);
        }
        slots
    }

    fn taken(&self, cells: &[usize]) -> Vec<bool> {
        let mut is_taken = vec![false; self.capacity()];
        for &cell in cells {
            is_taken[cell] = true;
        }
        is_taken
    }
}

/// Whether every card of the grid is clear of drift from every other.
pub fn parts_every_card(grid: &SheetGrid) -> bool {
    Axis::BOTH.into_iter().all(|axis| is_wide(grid, axis))
}

/// Whether the columns, or the rows, are already as far apart as a gutter would put them.
fn is_wide(grid: &SheetGrid, axis: Axis) -> bool {
    lines(grid, axis) == 1 || (DRIFT * 2.0).fits(grid.spacing[axis])
}

fn lines(grid: &SheetGrid, axis: Axis) -> usize {
    axis.pick([grid.columns, grid.rows])
}

/// The choices of gutters along an axis, starting with none.
fn choices_along(grid: &SheetGrid, axis: Axis) -> Vec<Gutters> {
    let mut choices = vec![Gutters::new()];
    if !grid.slots_may_move() || is_wide(grid, axis) {
        return choices;
    }
    let lines = lines(grid, axis);
    let mut next = 0;
    while next < choices.len() && choices.len() < MOST_CHOICES {
        let fewer = choices[next].clone();
        let first = fewer.last().map_or(1, |last| last + 1);
        for line in first..lines {
            choices.push([fewer.as_slice(), &[line]].concat());
        }
        next += 1;
    }
    choices.truncate(MOST_CHOICES);
    let every = Gutters::from_iter(1..lines);
    if !choices.contains(&every) {
        choices.push(every);
    }
    choices
}

fn zones(grid: &SheetGrid, gutters: &[Gutters; 2]) -> [Vec<usize>; 2] {
    Axis::BOTH.map(|axis| {
        let lines = 0..lines(grid, axis);
        if is_wide(grid, axis) {
            return lines.collect();
        }
        let open = axis.pick(gutters.each_ref());
        let zone = |line| open.partition_point(|&gutter| gutter <= line);
        lines.map(zone).collect()
    })
}
