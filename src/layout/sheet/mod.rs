//! Imposition: cards onto sheets, with their backs behind them.

mod arrange;
mod grid;
mod margins;
mod marks;
mod options;
mod pages;
mod placing;
mod plate;
mod registration;
mod remedy;
#[cfg(test)]
mod shape_tests;
mod stagger;
#[cfg(test)]
mod stock_tests;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use grid::{Grid, Slot};
pub use options::{Correction, Marks, Options, Orientation, Sides};
pub use pages::draw;
pub use placing::plan;
pub use registration::Registration;

use super::card::{Face, Printable, Side};
use crate::base::geom::Rect;
use crate::deck::Card;
use crate::frame::Frame;

/// The cards of one sheet. Each size of card, whichever way up, has sheets of its own, so that
/// every cut runs right across.
pub struct Sheet<'a> {
    /// Gutters may have moved the slots: read those from the cards, and not from here.
    pub grid: Arc<Grid>,
    pub cards: Vec<Placed<'a>>,
    /// How many of the cards, at the end, are extras.
    pub extras: usize,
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
    pub front: SheetPage,
    pub back: Option<SheetPage>,
}

/// One side of a sheet, and what is on it.
pub struct SheetPage {
    pub frame: Frame,
    pub seats: Vec<Seat>,
}

/// One side of one card on a page.
pub struct Seat {
    pub card: Arc<Card>,
    pub side: Side,
    pub face: Arc<Face>,
    pub trim: Rect,
}
