//! Chooses the gutters of one sheet and a cell for each card, so that unlike backs are apart.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::back_edges::EdgeClass;
use super::gutters::GutteredGrid;

/// How many cells one search looks at before it stops trying gutters.
/// A sheet of nine takes a few thousand, and sheets that are alike are searched once.
const EFFORT: usize = 1_000_000;
/// After that, a sheet with more groups than this is left as it comes.
const FEW_GROUPS: usize = 4;

/// How much it matters that a back is marked, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Secrecy {
    /// A card that is never hidden, such as a marker.
    Open,
    /// An extra that could stand in for a playing card.
    Spare,
    Playing,
}

/// All that matters about a card when its cell is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BackTraits {
    pub edge_class: EdgeClass,
    pub secrecy: Secrecy,
}

/// Where the cards of one sheet go.
#[derive(Clone, Default)]
pub struct CellAssignment {
    /// The index of its choice of gutters.
    pub variant: usize,
    /// The cell of each card.
    pub cells: Vec<usize>,
    /// The playing cards that touch an unlike back, by their indices among the sheet's cards.
    pub at_risk: Vec<usize>,
    /// How many spares touch one.
    pub spares_at_risk: usize,
}

impl CellAssignment {
    fn harm(&self) -> (usize, usize) {
        (self.at_risk.len(), self.spares_at_risk)
    }
}

/// Assigns cells for sheet after sheet of one grid, and remembers the results.
pub struct CellSearch<'a> {
    variants: &'a [GutteredGrid],
    known: FxHashMap<Vec<BackTraits>, CellAssignment>,
    effort: usize,
}

impl<'a> CellSearch<'a> {
    /// `variants` are the grid with each choice of gutters. The first has none.
    pub fn new(variants: &'a [GutteredGrid]) -> Self {
        Self {
            variants,
            known: FxHashMap::default(),
            effort: 0,
        }
    }

    /// The best assignment for cards that must be printed. There must be no more of them than
    /// the grids were made for.
    pub fn assign(&mut self, backs: &[BackTraits]) -> CellAssignment {
        let pattern = renumbered(backs);
        if let Some(known) = self.known.get(&pattern) {
            return known.clone();
        }
        let assignment = self.best(&pattern);
        let assignment = assignment.expect("the cells of a plain sheet may always be used");
        self.known.insert(pattern, assignment.clone());
        assignment
    }

    /// The assignment that does least harm. A tie goes to the fewest gutters, and to the cards' own
    /// order. `None` if too few cells may be used.
    pub fn best(&mut self, backs: &[BackTraits]) -> Option<CellAssignment> {
        let orders = orders(backs);
        let mut best: Option<CellAssignment> = None;
        for (index, variant) in self.variants.iter().enumerate() {
            let mut trials = Vec::from_iter(in_order(variant, backs.len()));
            for groups in &orders {
                for scan in &variant.scans {
                    self.effort += groups.len() * scan.len();
                    if self.effort < EFFORT || groups.len() <= FEW_GROUPS {
                        trials.extend(grouped(variant, scan, groups, backs));
                    }
                }
            }
            for cells in trials {
                let assignment = self.evaluate(index, cells, backs);
                let harm = assignment.harm();
                if harm == (0, 0) {
                    return Some(assignment);
                }
                if best.as_ref().is_none_or(|best| harm < best.harm()) {
                    best = Some(assignment);
                }
            }
            if self.effort >= EFFORT {
                break;
            }
        }
        best
    }

    fn evaluate(&self, index: usize, cells: Vec<usize>, backs: &[BackTraits]) -> CellAssignment {
        let variant = &self.variants[index];
        let mut occupants = vec![None; variant.capacity()];
        for (&cell, &back) in cells.iter().zip(backs) {
            occupants[cell] = Some(back);
        }
        let mut assignment = CellAssignment {
            variant: index,
            ..CellAssignment::default()
        };
        for (card, (&cell, back)) in cells.iter().zip(backs).enumerate() {
            let mut unlike = unlike_beside(variant, &occupants, cell, back.edge_class);
            let is_at_risk = unlike.next().is_some();
            match back.secrecy {
                Secrecy::Playing if is_at_risk => assignment.at_risk.push(card),
                Secrecy::Spare if is_at_risk => assignment.spares_at_risk += 1,
                _ => {}
            }
        }
        assignment.cells = cells;
        assignment
    }
}

/// The same backs with their classes numbered as they appear, so that like sheets are equal.
fn renumbered(backs: &[BackTraits]) -> Vec<BackTraits> {
    let mut numbers = FxHashMap::default();
    let mut pattern = Vec::with_capacity(backs.len());
    for &back in backs {
        let next = EdgeClass(numbers.len());
        let edge_class = *numbers.entry(back.edge_class).or_insert(next);
        pattern.push(BackTraits { edge_class, ..back });
    }
    pattern
}

/// The indices of the cards that have the same [`BackTraits`].
type BackGroup = Vec<usize>;

/// The orders in which it is worth placing the groups: by class, and by size either way.
fn orders(backs: &[BackTraits]) -> Vec<Vec<BackGroup>> {
    let mut cards = Vec::from_iter(0..backs.len());
    cards.sort_by_key(|&card| (backs[card].edge_class, Reverse(backs[card].secrecy)));
    let groups = cards.chunk_by(|&a, &b| backs[a] == backs[b]);
    let by_class: Vec<BackGroup> = groups.map(<[usize]>::to_vec).collect();
    let mut rising = by_class.clone();
    rising.sort_by_key(Vec::len);
    let mut falling = by_class.clone();
    falling.sort_by_key(|group| Reverse(group.len()));

    let mut orders = vec![by_class];
    for order in [rising, falling] {
        if !orders.contains(&order) {
            orders.push(order);
        }
    }
    orders
}

/// The first `count` cells, if they may all be used.
fn in_order(variant: &GutteredGrid, count: usize) -> Option<Vec<usize>> {
    let usable = variant.scans[0].iter().filter(|&&cell| cell < count);
    (usable.count() == count).then(|| (0..count).collect())
}

/// Gives each group in turn the first cells of `scan` in which it does least harm.
fn grouped(
    variant: &GutteredGrid,
    scan: &[usize],
    groups: &[BackGroup],
    backs: &[BackTraits],
) -> Option<Vec<usize>> {
    let mut occupants = vec![None; variant.capacity()];
    let mut cells = vec![0; backs.len()];
    for group in groups {
        let back = backs[group[0]];
        let harm = |&cell: &usize| {
            let unlike = unlike_beside(variant, &occupants, cell, back.edge_class);
            let secrecies = unlike.map(|other| other.secrecy.max(back.secrecy));
            secrecies.max().unwrap_or(Secrecy::Open)
        };
        let mut free = scan.to_vec();
        free.retain(|&cell| occupants[cell].is_none());
        free.sort_by_cached_key(harm);
        let chosen = free.get_mut(..group.len())?;
        // The group keeps its order along the rows.
        chosen.sort_unstable();
        for (&card, &cell) in group.iter().zip(&*chosen) {
            occupants[cell] = Some(back);
            cells[card] = cell;
        }
    }
    (!variant.has_corner_contact(&cells)).then_some(cells)
}

/// The backs that touch `cell` and are of another class.
fn unlike_beside(
    variant: &GutteredGrid,
    occupants: &[Option<BackTraits>],
    cell: usize,
    edge_class: EdgeClass,
) -> impl Iterator<Item = BackTraits> {
    let neighbours = variant.touching(cell).filter_map(|other| occupants[other]);
    neighbours.filter(move |other| other.edge_class != edge_class)
}
