//! What a workbook shows that its cells' text does not carry, and the notes that say so.

use std::collections::BTreeMap;

use super::grid::Position;
use super::{Options, Sheet};
use crate::base::diag::{Diagnostic, note};

/// Something that a card will lack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    /// A picture that lies in or over a cell.
    Picture,
    /// Bold, italics or the like on some words of a cell.
    Emphasis,
    /// The author's own way of writing a number or a date, which Excel's files do not store.
    Locale,
}

/// The last row that has each kind of loss in each column, which tells whether any card has it.
#[derive(Default)]
pub struct Losses(BTreeMap<(Loss, u32), u32>);

impl Losses {
    /// For a picture that is tied to no cell.
    pub const ANYWHERE: Position = (u32::MAX, 0);

    /// Records a loss in a cell.
    pub fn add(&mut self, loss: Loss, (row, column): Position) {
        let last = self.0.entry((loss, column)).or_default();
        *last = row.max(*last);
    }

    /// One note for each kind that touches the cards. A logo or a title above them does not.
    pub fn notes(&self, sheet: &Sheet, options: &Options) -> Vec<Diagnostic> {
        let Some(first_card) = sheet.rows.first() else {
            return Vec::new();
        };
        let is_english = ["", "en"].contains(&options.language.split('-').next().unwrap_or(""));
        let mut notes = BTreeMap::new();
        for (&(loss, column), &row) in &self.0 {
            let (number, index) = (row as usize + 1, column as usize);
            let is_read = sheet.columns.binary_search_by_key(&index, |it| it.index);
            let matters = match loss {
                Loss::Picture => true,
                Loss::Emphasis => is_read.is_ok(),
                Loss::Locale => is_read.is_ok() && !is_english,
            };
            if !matters || number < first_card.number {
                continue;
            }
            notes.entry(loss).or_insert_with(|| match (row, column) {
                Self::ANYWHERE => loss.note().at(&sheet.span),
                _ => loss.note().at(&sheet.span.cell(number, index + 1)),
            });
        }
        notes.into_values().collect()
    }
}

impl Loss {
    fn note(self) -> Diagnostic {
        match self {
            Self::Picture => note!(
                LeftOut,
                "the pictures in this sheet are not put on the cards"
            )
            .hint(
                "save each as a file beside the deck, and give its name in a column headed `art`",
            ),
            Self::Emphasis => note!(
                LeftOut,
                "bold, italics and the like within a cell are not printed"
            )
            .hint("type **bold** or *italics* with stars round the words"),
            Self::Locale => note!(
                NumberFormat,
                "numbers and dates are written as in English, such as this one"
            )
            .hint("to print them as you see them, save the sheet as ODS or CSV"),
        }
    }
}
