//! Decks of cards that are finished already, as pictures or in a PDF.

mod backs;
mod card_sizes;
mod deck_file;
mod file_names;
mod listed;
mod measure;
mod pdf;
mod picture_cards;
mod picture_copies;
mod picture_summary;
mod row_cards;
mod survey;

use super::{Import, NewDeck};
use crate::base::diag::{Report, Result};
use crate::base::geom::{Length, Size};
pub(super) use row_cards::of_rows;
pub use survey::FolderSurvey;

/// One card, by the paths of its pictures in the new folder.
pub struct FinishedCard {
    pub name: String,
    pub front: String,
    pub back: Option<String>,
    /// Whether the back's picture is upside down.
    pub is_back_turned: bool,
    pub count: u32,
    /// Once it is cut.
    pub size: Size,
}

/// The cards that were found in a folder or a PDF.
pub struct FinishedCards {
    pub cards: Vec<FinishedCard>,
    /// What their pictures have beyond their size, on every side.
    pub bleed: Length,
    /// The files to copy, and what to tell of them. Its deck file is still to be written, and so
    /// are the summary's headline, its kinds, and its rows for the size and for missing backs.
    pub new: NewDeck,
}

/// The deck of a PDF's cards.
pub fn of_pdf(import: &Import, report: &Report) -> Result<NewDeck> {
    let mut found = pdf::cards(import, report)?;
    if let Some(list) = &import.answers.list {
        found.keep_listed(list, report)?;
    }
    found.into_deck(import)
}
