//! Chooses the gutters of one sheet, and a cell for each of its cards, so that unlike backs are apart.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::forme::Forme;
use super::rim::Rim;

/// How many cells one `Seater` looks at before it stops trying gutters.
/// A sheet of nine takes a few thousand, and sheets that are alike are searched once.
const EFFORT: usize = 1_000_000;
/// After that, a sheet with more groups than this is left as it comes.
const FEW_GROUPS: usize = 4;

/// How much it matters that a back is marked, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// It hides nothing, like a marker.
    Open,
    /// An extra that could stand in for a playing card.
    Spare,
    Playing,
}

/// All that matters about a card when it is seated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Back {
    pub rim: Rim,
    pub role: Role,
}

/// Where the cards of one sheet go.
#[derive(Clone, Default)]
pub struct Seating {
    /// Its place in the list of formes.
    pub forme: usize,
    /// For each card.
    pub cells: Vec<usize>,
    /// The playing cards that touch an unlike back, by their places among the sheet's cards.
    pub at_risk: Vec<usize>,
    /// How many spares do.
    pub spares_at_risk: usize,
}

impl Seating {
    fn harm(&self) -> (usize, usize) {
        (self.at_risk.len(), self.spares_at_risk)
    }
}

/// Seats sheet after sheet on the same formes.
pub struct Seater<'a> {
    formes: &'a [Forme],
    known: FxHashMap<Vec<Back>, Seating>,
    effort: usize,
}

impl<'a> Seater<'a> {
    /// The first of `formes` has no gutters.
    pub fn new(formes: &'a [Forme]) -> Self {
        Self {
            formes,
            known: FxHashMap::default(),
            effort: 0,
        }
    }

    /// The best seating of cards that must be printed, of which there are no more than the formes
    /// were made for.
    pub fn seat(&mut self, backs: &[Back]) -> Seating {
        let pattern = renumbered(backs);
        if let Some(known) = self.known.get(&pattern) {
            return known.clone();
        }
        let seating = self.search(&pattern);
        let seating = seating.expect("the cells of a plain sheet may always be used");
        self.known.insert(pattern, seating.clone());
        seating
    }

    /// The seating that does least harm. Of equals, it has the fewest gutters and keeps the order.
    /// `None` if too few cells may be used.
    pub fn search(&mut self, backs: &[Back]) -> Option<Seating> {
        let orders = orders(backs);
        let mut best: Option<Seating> = None;
        for (index, forme) in self.formes.iter().enumerate() {
            let mut trials = Vec::from_iter(in_order(forme, backs.len()));
            for groups in &orders {
                for scan in &forme.scans {
                    self.effort += groups.len() * scan.len();
                    if self.effort < EFFORT || groups.len() <= FEW_GROUPS {
                        trials.extend(grouped(forme, scan, groups, backs));
                    }
                }
            }
            for cells in trials {
                let seating = self.judged(index, cells, backs);
                if seating.harm() == (0, 0) {
                    return Some(seating);
                }
                if best
                    .as_ref()
                    .is_none_or(|best| seating.harm() < best.harm())
                {
                    best = Some(seating);
                }
            }
            if self.effort >= EFFORT {
                break;
            }
        }
        best
    }

    fn judged(&self, index: usize, cells: Vec<usize>, backs: &[Back]) -> Seating {
        let forme = &self.formes[index];
        let mut seated = vec![None; forme.capacity()];
        for (&cell, &back) in cells.iter().zip(backs) {
            seated[cell] = Some(back);
        }
        let mut seating = Seating {
            forme: index,
            ..Seating::default()
        };
        for (card, (&cell, back)) in cells.iter().zip(backs).enumerate() {
            if unlike_beside(forme, &seated, cell, back.rim)
                .next()
                .is_none()
            {
                continue;
            }
            match back.role {
                Role::Playing => seating.at_risk.push(card),
                Role::Spare => seating.spares_at_risk += 1,
                Role::Open => {}
            }
        }
        Seating { cells, ..seating }
    }
}

/// The same backs with their rims numbered as they appear, so that sheets which are alike are equal.
fn renumbered(backs: &[Back]) -> Vec<Back> {
    let mut numbers = FxHashMap::default();
    let mut pattern = Vec::with_capacity(backs.len());
    for &back in backs {
        let next = Rim(numbers.len());
        let rim = *numbers.entry(back.rim).or_insert(next);
        pattern.push(Back { rim, ..back });
    }
    pattern
}

/// The places of cards that have the same `Back`.
type Group = Vec<usize>;

/// The orders in which it is worth seating the groups: by rim, and by size either way.
fn orders(backs: &[Back]) -> Vec<Vec<Group>> {
    let mut cards = Vec::from_iter(0..backs.len());
    cards.sort_by_key(|&card| (backs[card].rim, Reverse(backs[card].role)));
    let groups = cards.chunk_by(|&a, &b| backs[a] == backs[b]);
    let by_rim: Vec<Group> = groups.map(<[usize]>::to_vec).collect();
    let mut rising = by_rim.clone();
    rising.sort_by_key(Vec::len);
    let mut falling = by_rim.clone();
    falling.sort_by_key(|group| Reverse(group.len()));

    let mut orders = vec![by_rim];
    for order in [rising, falling] {
        if !orders.contains(&order) {
            orders.push(order);
        }
    }
    orders
}

/// The first `count` cells, if they may all be used.
fn in_order(forme: &Forme, count: usize) -> Option<Vec<usize>> {
    let usable = forme.scans[0].iter().filter(|&&cell| cell < count);
    (usable.count() == count).then(|| (0..count).collect())
}

/// Gives each group in turn the first cells of `scan` in which it does least harm.
fn grouped(forme: &Forme, scan: &[usize], groups: &[Group], backs: &[Back]) -> Option<Vec<usize>> {
    let mut seated = vec![None; forme.capacity()];
    let mut cells = vec![0; backs.len()];
    for group in groups {
        let back = backs[group[0]];
        let harm = |&cell: &usize| {
            let unlike = unlike_beside(forme, &seated, cell, back.rim);
            let roles = unlike.map(|other| other.role.max(back.role));
            roles.max().unwrap_or(Role::Open)
        };
        let mut free = scan.to_vec();
        free.retain(|&cell| seated[cell].is_none());
        free.sort_by_cached_key(harm);
        let chosen = free.get_mut(..group.len())?;
        // The group keeps its order along the rows.
        chosen.sort_unstable();
        for (&card, &cell) in group.iter().zip(&*chosen) {
            seated[cell] = Some(back);
            cells[card] = cell;
        }
    }
    (!forme.is_pinched(&cells)).then_some(cells)
}

/// The backs that touch `cell` and do not have this rim.
fn unlike_beside(
    forme: &Forme,
    seated: &[Option<Back>],
    cell: usize,
    rim: Rim,
) -> impl Iterator<Item = Back> {
    let neighbours = forme.touching(cell).filter_map(|other| seated[other]);
    neighbours.filter(move |other| other.rim != rim)
}
