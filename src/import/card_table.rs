//! The `cards.csv` of a new deck that is made of pictures, with a row for each card.

use super::NewDeck;
use super::quoting::template;
use crate::data::{is_error_value, is_formula, to_csv};

const FILE: &str = "cards.csv";

/// The table, and the `[[cards]]` entry that reads it.
pub struct CardTable {
    /// With the headings first.
    rows: Vec<Vec<String>>,
    entry: String,
}

impl CardTable {
    /// The paths come first, since a name there could make its row look like a total.
    pub fn of_pictures(paths: Vec<String>) -> Self {
        let mut table = Self {
            rows: vec![Vec::new(); paths.len() + 1],
            entry: format!("[[cards]]\nfrom = \"{FILE}\"\n"),
        };
        table.add("art", paths);
        table
    }

    /// Adds a column, with a cell for each card.
    pub fn add(&mut self, heading: &str, cells: Vec<String>) {
        let cells = std::iter::once(heading.to_owned()).chain(cells);
        for (row, cell) in self.rows.iter_mut().zip(cells) {
            row.push(cell);
        }
    }

    /// Adds a column of a user's words, which both cutdeck and a spreadsheet then take as words.
    pub fn add_words(&mut self, heading: &str, mut cells: Vec<String>) {
        for cell in cells.iter_mut().filter(|cell| is_error_value(cell)) {
            cell.push(' ');
        }
        if cells.iter().any(|cell| is_formula(cell)) {
            let bare = template(&format!("{heading} | trim(\"'\")"));
            self.entry +=
                &format!("{heading} = {bare} # the mark that keeps a cell from being a formula\n");
        }
        self.add(heading, cells);
    }

    /// Adds the file to the deck, and returns the entry.
    pub fn write(self, new: &mut NewDeck) -> String {
        new.add(FILE.into(), to_csv(&self.rows));
        self.entry
    }
}
