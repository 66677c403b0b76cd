//! Decks of cards that are finished already, as pictures or in a PDF.

mod pdf;

use super::{DeckKind, Import, ImportSummary, NewDeck};
use crate::base::diag::{Report, Result};
use crate::base::geom::{Length, Size};
use crate::base::progress::Progress;

/// One card, by the paths of its pictures in the new folder.
pub struct FinishedCard {
    pub name: String,
    pub front: String,
    pub back: Option<String>,
    pub count: u32,
    /// Once it is cut.
    pub size: Size,
}

/// The cards that were found in a folder or a PDF.
pub struct FinishedCards {
    pub cards: Vec<FinishedCard>,
    /// What their pictures have beyond their size, on every side.
    pub bleed: Length,
    /// The files to copy, and what to tell of them. Its deck file is still to be written.
    pub new: NewDeck,
}
