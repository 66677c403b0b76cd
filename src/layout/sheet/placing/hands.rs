//! Shares a pile of cards among as few sheets as hold it, so that unlike backs seldom meet.

use std::cmp::Reverse;

use super::forme::Forme;
use super::seating::{Back, Seater, Seating};
use crate::layout::card::Printable;

/// The most slots that are given up, one by one, to part the backs of a sheet.
const MOST_LEFT_FREE: usize = 12;

/// One copy of a card.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub card: &'a Printable,
    pub back: Back,
    /// Its place in the pile, or among the extras.
    pub order: usize,
}

/// The cards of one sheet, and where they go.
pub struct Hand<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub seating: Seating,
    /// How many of the pieces, at the end, are extras.
    pub extras: usize,
}

impl<'a> Hand<'a> {
    fn new(pieces: &[Piece<'a>], seater: &mut Seater) -> Self {
        let mut pieces = pieces.to_vec();
        pieces.sort_by_key(|piece| piece.order);
        let backs = Vec::from_iter(pieces.iter().map(|piece| piece.back));
        Self {
            seating: seater.seat(&backs),
            pieces,
            extras: 0,
        }
    }

    fn is_mixed(&self) -> bool {
        let first = self.pieces[0].back.rim;
        self.pieces.iter().any(|piece| piece.back.rim != first)
    }

    /// Whether it is safe with no gutter, and with no card moved.
    fn is_plain(&self) -> bool {
        let Seating { forme, cells, .. } = &self.seating;
        *forme == 0 && self.seating.at_risk.is_empty() && cells.iter().copied().eq(0..cells.len())
    }
}

/// Keeps the pile's order, unless grouping like backs is safer.
pub fn deal<'a>(pile: &[Piece<'a>], formes: &[Forme]) -> Vec<Hand<'a>> {
    let capacity = formes[0].capacity();
    let mut seater = Seater::new(formes);
    let chunks = pile.chunks(capacity);
    let in_order = Vec::from_iter(chunks.map(|pieces| Hand::new(pieces, &mut seater)));
    if in_order.iter().all(Hand::is_plain) {
        return in_order;
    }
    let grouped = by_rim(pile, capacity, &mut Seater::new(formes));
    if is_safer(&grouped, &in_order) {
        grouped
    } else {
        in_order
    }
}

/// A sheet with one rim forgives any drift, so fewer mixed sheets are safer too.
fn is_safer(these: &[Hand], those: &[Hand]) -> bool {
    let at_risk = |hands: &[Hand]| {
        let counts = hands.iter().map(|hand| hand.seating.at_risk.len());
        counts.sum::<usize>()
    };
    let mixed = |hands: &[Hand]| hands.iter().filter(|hand| hand.is_mixed()).count();
    (at_risk(these), mixed(these)) < (at_risk(those), mixed(those))
}

/// Gives each rim as many full sheets as it can fill, and shares out what is left over.
fn by_rim<'a>(pile: &[Piece<'a>], capacity: usize, seater: &mut Seater) -> Vec<Hand<'a>> {
    let mut sorted = pile.to_vec();
    sorted.sort_by_key(|piece| piece.back.rim);
    let mut hands = Vec::new();
    let mut leftovers = Vec::new();
    for group in sorted.chunk_by(|a, b| a.back.rim == b.back.rim) {
        for pieces in group.chunks(capacity) {
            if pieces.len() == capacity {
                hands.push(Hand::new(pieces, seater));
            } else {
                leftovers.push(pieces);
            }
        }
    }
    leftovers.sort_by_key(|pieces| Reverse(pieces.len()));
    hands.extend(share(&leftovers, capacity, seater));
    hands.sort_by_key(|hand| hand.pieces[0].order);
    hands
}

/// Deals groups, each of less than a sheet, onto as few sheets as hold them all.
fn share<'a>(groups: &[&[Piece<'a>]], capacity: usize, seater: &mut Seater) -> Vec<Hand<'a>> {
    let pieces = groups.concat();
    let mut ends = Vec::with_capacity(groups.len());
    for group in groups {
        ends.push(ends.last().unwrap_or(&0) + group.len());
    }

    let mut hands = Vec::new();
    let mut start = 0;
    for sheets_left in (1..=pieces.len().div_ceil(capacity)).rev() {
        let rest = &pieces[start..];
        let ends_left = &ends[ends.partition_point(|&end| end <= start)..];
        let first_group = ends_left[0] - start;
        let hand = if ends_left.len() <= sheets_left {
            Hand::new(&rest[..first_group], seater)
        } else {
            let most = capacity.min(rest.len());
            let least = rest.len() - (sheets_left - 1) * capacity;
            let counts = (least..=most).rev().take(MOST_LEFT_FREE + 1);
            let alone = Some(first_group).filter(|&count| count >= least);
            let mut trials = counts
                .chain(alone)
                .map(|count| Hand::new(&rest[..count], seater));
            let parted = trials.find(|hand| hand.seating.at_risk.is_empty());
            parted.unwrap_or_else(|| Hand::new(&rest[..most], seater))
        };
        start += hand.pieces.len();
        hands.push(hand);
    }
    hands
}
