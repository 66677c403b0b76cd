//! Shares a pile of cards among as few sheets as hold it, so that unlike backs seldom meet.

use std::cmp::Reverse;

use super::assignment::{BackTraits, CellAssignment, CellSearch};
use super::gutters::GutteredGrid;
use crate::layout::card::Printable;

/// The most slots that are given up, one by one, to part the backs of a sheet.
const MOST_LEFT_FREE: usize = 12;

/// One copy of a card.
#[derive(Clone, Copy)]
pub struct CardCopy<'a> {
    pub card: &'a Printable,
    pub back: BackTraits,
    /// Its index in the pile, or among the extras.
    pub order: usize,
}

/// The cards of one sheet, and where they go.
pub struct DealtSheet<'a> {
    pub copies: Vec<CardCopy<'a>>,
    pub assignment: CellAssignment,
    /// How many of the copies, at the end, are extras.
    pub extras: usize,
}

impl<'a> DealtSheet<'a> {
    fn new(copies: &[CardCopy<'a>], search: &mut CellSearch) -> Self {
        let mut copies = copies.to_vec();
        copies.sort_by_key(|copy| copy.order);
        let backs = Vec::from_iter(copies.iter().map(|copy| copy.back));
        Self {
            assignment: search.assign(&backs),
            copies,
            extras: 0,
        }
    }

    fn is_mixed(&self) -> bool {
        let first = self.copies[0].back.edge_class;
        self.copies.iter().any(|copy| copy.back.edge_class != first)
    }

    /// Whether it is safe with no gutter, and with no card moved.
    fn is_plain(&self) -> bool {
        let CellAssignment { variant, cells, .. } = &self.assignment;
        *variant == 0
            && self.assignment.at_risk.is_empty()
            && cells.iter().copied().eq(0..cells.len())
    }
}

/// Keeps the pile's order, unless grouping like backs is safer.
pub fn deal<'a>(pile: &[CardCopy<'a>], variants: &[GutteredGrid]) -> Vec<DealtSheet<'a>> {
    let capacity = variants[0].capacity();
    let mut search = CellSearch::new(variants);
    let chunks = pile.chunks(capacity);
    let in_order = Vec::from_iter(chunks.map(|copies| DealtSheet::new(copies, &mut search)));
    if in_order.iter().all(DealtSheet::is_plain) {
        return in_order;
    }
    let grouped = by_class(pile, capacity, &mut CellSearch::new(variants));
    if is_safer(&grouped, &in_order) {
        grouped
    } else {
        in_order
    }
}

/// A sheet with one class of back forgives any drift, so fewer mixed sheets are safer too.
fn is_safer(these: &[DealtSheet], those: &[DealtSheet]) -> bool {
    let at_risk = |sheets: &[DealtSheet]| {
        let counts = sheets.iter().map(|dealt| dealt.assignment.at_risk.len());
        counts.sum::<usize>()
    };
    let mixed = |sheets: &[DealtSheet]| sheets.iter().filter(|dealt| dealt.is_mixed()).count();
    (at_risk(these), mixed(these)) < (at_risk(those), mixed(those))
}

/// Gives each class of back as many full sheets as it can fill, and shares out the rest.
fn by_class<'a>(
    pile: &[CardCopy<'a>],
    capacity: usize,
    search: &mut CellSearch,
) -> Vec<DealtSheet<'a>> {
    let mut sorted = pile.to_vec();
    sorted.sort_by_key(|copy| copy.back.edge_class);
    let mut sheets = Vec::new();
    let mut leftovers = Vec::new();
    for group in sorted.chunk_by(|a, b| a.back.edge_class == b.back.edge_class) {
        for copies in group.chunks(capacity) {
            if copies.len() == capacity {
                sheets.push(DealtSheet::new(copies, search));
            } else {
                leftovers.push(copies);
            }
        }
    }
    leftovers.sort_by_key(|copies| Reverse(copies.len()));
    sheets.extend(share(&leftovers, capacity, search));
    sheets.sort_by_key(|dealt| dealt.copies[0].order);
    sheets
}

/// Deals groups, each of less than a sheet, onto as few sheets as hold them all.
fn share<'a>(
    groups: &[&[CardCopy<'a>]],
    capacity: usize,
    search: &mut CellSearch,
) -> Vec<DealtSheet<'a>> {
    let copies = groups.concat();
    let mut ends = Vec::with_capacity(groups.len());
    for group in groups {
        ends.push(ends.last().unwrap_or(&0) + group.len());
    }

    let mut sheets = Vec::new();
    let mut start = 0;
    for sheets_left in (1..=copies.len().div_ceil(capacity)).rev() {
        let rest = &copies[start..];
        let ends_left = &ends[ends.partition_point(|&end| end <= start)..];
        let first_group = ends_left[0] - start;
        let dealt = if ends_left.len() <= sheets_left {
            DealtSheet::new(&rest[..first_group], search)
        } else {
            let most = capacity.min(rest.len());
            let least = rest.len() - (sheets_left - 1) * capacity;
            let counts = (least..=most).rev().take(MOST_LEFT_FREE + 1);
            let alone = Some(first_group).filter(|&count| count >= least);
            let mut trials = counts
                .chain(alone)
                .map(|count| DealtSheet::new(&rest[..count], search));
            let parted = trials.find(|dealt| dealt.assignment.at_risk.is_empty());
            parted.unwrap_or_else(|| DealtSheet::new(&rest[..most], search))
        };
        start += dealt.copies.len();
        sheets.push(dealt);
    }
    sheets
}
