//! Finds the cards on the pages of a PDF.

use super::FinishedCards;
use crate::base::diag::{Report, Result};
use crate::import::Import;

/// The PDF's cards, each as a part of a page, with their backs.
pub fn cards(import: &Import, report: &Report) -> Result<FinishedCards> {
    todo!()
}
