//! A grid with gutters opened between some of its rows and columns. Each runs right across.

use std::sync::Arc;

use super::DRIFT;
use crate::base::geom::{Length, Rect, Size, inch, mm};
use crate::layout::axis::{Axis, BOTTOM, LEFT, RIGHT, TOP};
use crate::layout::sheet::grid::Mirror;
use crate::layout::sheet::margins::Margins;
use crate::layout::sheet::plate::{printable, reach};
use crate::layout::sheet::{Grid, Options, Sides, Slot};

/// The bleed on each side of a gutter, where the page has room to spare.
const AMPLE_BLEED: Length = inch(0.125);
/// How much nearer the paper's edge the label and ruler may go, to let the least gutter in.
const LANE_GIVE: Length = mm(1.0);
/// How many choices of gutters are tried along each axis. Only a grid of small cards has more.
const MOST_CHOICES: usize = 16;
/// In all the formes of a grid together.
const MOST_CELLS: usize = 100_000;

/// The columns, or the rows, that have a gutter before them.
type Gutters = Vec<usize>;

/// The cells that one sheet's cards can take, numbered along the rows.
pub struct Forme {
    /// Its block takes in the gutters.
    pub grid: Arc<Grid>,
    /// The cells that may be used, bay by bay: first along the rows, and then down the columns.
    pub scans: [Vec<usize>; 2],
    /// Those of a full sheet.
    slots: Vec<Slot>,
    /// The column and row of each cell.
    places: Vec<[usize; 2]>,
    /// The bay of each column, and of each row. Drift carries nothing from one bay to another.
    bays: [Vec<usize>; 2],
}

impl Forme {
    /// The grid as it is, and then with every choice of gutters that fits, the fewest first.
    /// `count` cards are to be printed.
    pub fn all(grid: &Arc<Grid>, count: usize, options: &Options) -> Vec<Self> {
        let mut choices = Vec::new();
        for across in choices_along(grid, Axis::Across) {
            for down in choices_along(grid, Axis::Down) {
                choices.push([across.clone(), down]);
            }
        }
        choices.sort_by_key(|[across, down]| (across.len() + down.len(), across.len()));
        choices.truncate(1 + MOST_CELLS / grid.capacity());

        let mut formes = vec![Self::closed(grid)];
        for gutters in &choices[1..] {
            let mut opened = [AMPLE_BLEED, DRIFT]
                .into_iter()
                .map(|bleed| Self::opened(grid, gutters, bleed));
            formes.extend(opened.find(|forme| forme.fits(grid, options)));
        }

        // No card moves to where the printer's correction is a fault that it was not before.
        let has_back_page = matches!(options.sides, Sides::Separate | Sides::Duplex);
        let reach = |slots: &[Slot]| reach(grid, slots, options, has_back_page);
        let plain = reach(&grid.fronts(count.min(grid.capacity())));
        let mut limit = printable(grid, options);
        if !limit.contains(plain) {
            limit = grid.page.rect().union(plain);
        }
        for forme in &mut formes {
            for scan in &mut forme.scans {
                scan.retain(|&cell| limit.contains(reach(&forme.slots[cell..=cell])));
            }
        }
        formes
    }

    fn closed(grid: &Arc<Grid>) -> Self {
        let slots = grid.fronts(grid.capacity());
        Self::new(grid.clone(), slots, bays(grid, &Default::default()))
    }

    /// With gutters that hold `bleed` on each side.
    fn opened(grid: &Grid, gutters: &[Gutters; 2], bleed: Length) -> Self {
        let widening = |axis: Axis, line: usize| {
            let open = axis.pick(gutters.each_ref());
            let before = open.partition_point(|&gutter| gutter <= line);
            (bleed * 2.0 - grid.spacing[axis]) * before as f32
        };
        let mut extent = grid.block.size();
        for axis in Axis::BOTH {
            extent[axis] += widening(axis, lines(grid, axis));
        }
        let block = grown_block(grid, extent);
        let outer_bleed = grid.outer_bleed().min(bleed);

        let mut slots = grid.fronts(grid.capacity());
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
        let spread = Grid {
            block,
            outer_bleed,
            ..grid.clone()
        };
        Self::new(Arc::new(spread), slots, bays(grid, gutters))
    }

    fn new(grid: Arc<Grid>, slots: Vec<Slot>, bays: [Vec<usize>; 2]) -> Self {
        let [across, down] = &bays;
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
            bays,
        }
    }

    /// Whether the cards are still inside the margins, with the label and ruler beside them. Ample
    /// bleed is worth having only where it costs neither of them anything.
    fn fits(&self, plain: &Grid, options: &Options) -> bool {
        let bleed = self.grid.outer_bleed();
        let (clearance, give) = if bleed > DRIFT {
            (bleed - DRIFT, Length::ZERO)
        } else {
            (options.bleed.unwrap_or_default(), LANE_GIVE)
        };
        let inside = plain.page.rect().outset(-options.margin - clearance);
        if !inside.union(plain.block).contains(self.grid.block) {
            return false;
        }
        let from_edge = |grid| Margins::new(grid, options.margin).lanes_from_edge();
        let Some(before) = from_edge(plain) else {
            return true;
        };
        from_edge(&self.grid).is_some_and(|after| (before - give).fits(after))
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

    /// The cell that is `step` columns and rows away, if it is in the same bay.
    fn beside(&self, cell: usize, [across, down]: [isize; 2]) -> Option<usize> {
        let place = self.places[cell];
        let within_bay = |bays: &[usize], from: usize, step: isize| {
            let to = from.checked_add_signed(step)?;
            (*bays.get(to)? == bays[from]).then_some(to)
        };
        let column = within_bay(&self.bays[0], place[0], across)?;
        let row = within_bay(&self.bays[1], place[1], down)?;
        let Some(stagger) = self.grid.stagger else {
            return Some(row * self.grid.columns + column);
        };
        if !stagger.touches(place, [across, down]) {
            return None;
        }
        let by_rows = |&[column, row]: &[usize; 2]| (row, column);
        self.places
            .binary_search_by_key(&(row, column), by_rows)
            .ok()
    }

    /// Whether two of the cells meet only at a corner, where the bleed of each would cover the other.
    pub fn is_pinched(&self, cells: &[usize]) -> bool {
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
    pub fn slots(&self, cells: &[usize]) -> Vec<Slot> {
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
                    slot.bleed[edge] = self.grid.outer_bleed();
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
pub fn parts_every_card(grid: &Grid) -> bool {
    Axis::BOTH.into_iter().all(|axis| is_wide(grid, axis))
}

/// Whether the columns, or the rows, are already as far apart as a gutter would put them.
fn is_wide(grid: &Grid, axis: Axis) -> bool {
    lines(grid, axis) == 1 || (DRIFT * 2.0).fits(grid.spacing[axis])
}

fn lines(grid: &Grid, axis: Axis) -> usize {
    axis.pick([grid.columns, grid.rows])
}

/// The choices of gutters along an axis, starting with none.
fn choices_along(grid: &Grid, axis: Axis) -> Vec<Gutters> {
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

fn bays(grid: &Grid, gutters: &[Gutters; 2]) -> [Vec<usize>; 2] {
    Axis::BOTH.map(|axis| {
        let lines = 0..lines(grid, axis);
        if is_wide(grid, axis) {
            return lines.collect();
        }
        let open = axis.pick(gutters.each_ref());
        let bay = |line| open.partition_point(|&gutter| gutter <= line);
        lines.map(bay).collect()
    })
}

/// The block grows about its middle, but never towards a fold.
fn grown_block(grid: &Grid, extent: Size) -> Rect {
    let anchor = match grid.mirror {
        Mirror::LeftToRight if grid.folded => (1.0, 0.5),
        Mirror::TopToBottom if grid.folded => (0.5, 1.0),
        _ => (0.5, 0.5),
    };
    grid.block.align(extent, anchor)
}
