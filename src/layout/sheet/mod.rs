//! Imposition: cards onto sheets, with their backs behind them.

mod arrange;
mod grid;
mod margins;
mod marks;
mod options;
mod pages;
mod plate;
mod registration;
mod remedy;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use grid::{Grid, Slot};
pub use options::{Correction, Marks, Options, Orientation, Sides};
pub use pages::draw;
pub use registration::Registration;

use super::card::{Printable, Stock, Stocks};
use crate::diag::Report;
use crate::frame::Frame;

/// The cards of one sheet. Each size of card, whichever way up, has sheets of its own, so that
/// every cut runs right across.
pub struct Sheet<'a> {
    pub grid: Arc<Grid>,
    pub cards: Vec<Placed<'a>>,
}

/// A card, and where its front is on the sheet. Its back is at `Grid::behind` that.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub card: &'a Printable,
    pub slot: Slot,
}

impl Sheet<'_> {
    /// Where the fronts are, and so where the sheet is cut.
    pub fn slots(&self) -> Vec<Slot> {
        self.cards.iter().map(|placed| placed.slot).collect()
    }
}

/// A sheet's two pages. A folded sheet has only a front.
pub struct Pages {
    pub front: Frame,
    pub back: Option<Frame>,
}

/// Deals each card, as many times as is given with it, onto sheets.
pub fn plan<'a>(
    cards: &[(&'a Printable, u64)],
    options: &Options,
    report: &Report,
) -> Vec<Sheet<'a>> {
    let mut sheets = Vec::new();
    let piles = piles_by_size(cards);
    let samples: Vec<_> = piles.iter().map(|(_, pile)| pile[0]).collect();
    let Some(options) = &report.ok(arrange::for_all_sizes(&samples, options)) else {
        return sheets;
    };
    for (Stock(size), pile) in piles {
        let card = &pile[0].card;
        let grid = match Grid::new(size, options) {
            Ok(grid) => Arc::new(grid),
            Err(fault) => {
                report.push(fault.at(card.span_of("size")).card(card.mention()));
                continue;
            }
        };
        for cards in pile.chunks(grid.capacity()) {
            let slots = cards.iter().zip(grid.fronts(cards.len()));
            sheets.push(Sheet {
                grid: grid.clone(),
                cards: slots.map(|(card, slot)| Placed { card, slot }).collect(),
            });
        }
    }
    sheets
}

/// Every copy of every card, in a pile for each size. No pile is empty.
fn piles_by_size<'a>(cards: &[(&'a Printable, u64)]) -> Vec<(Stock, Vec<&'a Printable>)> {
    let stocks = Stocks::of(cards);
    let mut piles: Vec<(Stock, Vec<&Printable>)> = Vec::new();
    for &(card, count) in cards {
        if count == 0 {
            continue;
        }
        let size = card.front.size;
        let copies = std::iter::repeat_n(card, count as usize);
        match piles.iter_mut().find(|(stock, _)| stock.is_piece_for(size)) {
            Some((_, pile)) => pile.extend(copies),
            None => piles.push((stocks.of_card(card), copies.collect())),
        }
    }
    piles
}
