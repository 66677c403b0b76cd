//! What a workbook shows that its cells' text does not carry, and the notes that say so.

use std::collections::BTreeMap;

use super::grid::Position;
use super::{DataOptions, DataSheet};
use crate::base::diag::{Diagnostic, note};

/// Something that a card will lack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    /// A picture that lies in or over a cell.
    Picture,
    /// Bold, italics or the like on some words of a cell.
    Emphasis,
    /// The author's own way of writing a number or a date, which Excel's files do not store.
    Locale,
}

/// The last row that has each kind of omission in each column, which tells whether any card has it.
#[derive(Default)]
pub struct Omissions(BTreeMap<(Omission, u32), u32>);

impl Omissions {
    /// For a picture that is tied to no cell.
    pub const ANYWHERE: Position = (u32::MAX, 0);

    /// Records an omission in a cell.
    pub fn add(&mut self, omission: Omission, (row, column): Position) {
        let last = self.0.entry((omission, column)).or_default();
        *last = row.max(*last);
    }

    /// One note for each kind that touches the cards. A logo or a title above them does not.
    pub fn notes(&self, sheet: &DataSheet, options: &DataOptions) -> Vec<Diagnostic> {
        let Some(first_card) = sheet.rows.first() else {
            return Vec::new();
        };
        let is_english = ["", "en"].contains(&options.language.split('-').next().unwrap_or(""));
        let mut notes = BTreeMap::new();
        for (&(omission, column), &row) in &self.0 {
            let (number, index) = (row as usize + 1, column as usize);
            let matters = match omission {
                Omission::Picture => true,
                Omission::Emphasis => sheet.reads_column(index),
                Omission::Locale => sheet.reads_column(index) && !is_english,
            };
            if !matters || number < first_card.number {
                continue;
            }
            notes
                .entry(omission)
                .or_insert_with(|| match (row, column) {
                    Self::ANYWHERE => omission.note().at(&sheet.span),
                    _ => omission.note().at(&sheet.span.cell(number, index + 1)),
                });
        }
        notes.into_values().collect()
    }
}

impl Omission {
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
