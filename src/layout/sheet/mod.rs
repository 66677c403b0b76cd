//! Imposition: cards onto sheets, with their backs behind them.
//!
//! Where more cards fit sideways, the cards are turned and the page stays as it is fed, so a
//! printer profile still holds. Circles and hexagons are placed by their bounding boxes.

mod arrange;
mod grid;
mod margins;
mod marks;
mod nesting;
mod options;
mod pages;
mod pile;
mod placing;
mod registration;
mod remedy;
#[cfg(test)]
mod shape_tests;
#[cfg(test)]
mod stock_tests;
mod template;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use grid::{SheetGrid, SheetSlot};
pub(super) use marks::lines_along;
pub use options::{Correction, CutMarks, Orientation, SheetOptions, SheetSides};
pub use pages::draw;
pub use pile::piles_by_size;
pub use placing::plan;
pub use registration::Registration;

use super::card::{Face, Printable, Side};
use crate::base::geom::Rect;
use crate::deck::Card;
use crate::frame::Frame;

/// The cards of one sheet. Each size of card, whichever way up, has sheets of its own, so that
/// every cut runs right across.
pub struct CardSheet<'a> {
    /// Gutters may have moved the slots: read those from the cards, and not from here.
    pub grid: Arc<SheetGrid>,
    pub cards: Vec<PlacedCard<'a>>,
    /// How many of the cards, at the end, are extras.
    pub extras: usize,
}

/// A card, and where its front is on the sheet. Its back is at `SheetGrid::behind` that.
#[derive(Clone, Copy)]
pub struct PlacedCard<'a> {
    pub card: &'a Printable,
    pub slot: SheetSlot,
}

impl CardSheet<'_> {
    /// Where the fronts are, and so where the sheet is cut.
    pub fn slots(&self) -> Vec<SheetSlot> {
        self.cards.iter().map(|placed| placed.slot).collect()
    }
}

/// A sheet's two pages. A folded sheet has only a front.
pub struct SheetPages {
    pub front: SheetPage,
    pub back: Option<SheetPage>,
}

/// One side of a sheet, and what is on it.
pub struct SheetPage {
    pub frame: Frame,
    pub seats: Vec<PlacedFace>,
}

/// One side of one card, and where it is printed on a page.
pub struct PlacedFace {
    pub card: Arc<Card>,
    pub side: Side,
    pub face: Arc<Face>,
    pub trim: Rect,
}
