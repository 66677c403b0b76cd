//! New decks, as data for a front to write: a copy of a bundled deck, or an import of
//! a folder of pictures, a PDF of cards, or a file with a row for each card.
//!
//! `table` reads an imported file into columns. An [`ImportPlan`] gives each column a role and a
//! field, `compose` writes that down over a built-in layout, and `trial` draws it until
//! the words fit.

mod answers;
mod card_table;
mod colors;
mod column;
mod compose;
mod deck_list;
mod fields;
mod finished;
mod flash_folder;
mod folder;
mod kinds;
mod layout;
mod markup;
mod memory_game;
mod new_deck;
mod objects;
mod pictures;
mod plan;
mod quoting;
mod roles;
mod rows;
mod summary;
mod table;
mod trial;
mod vocabulary;

use std::path::Path;

use crate::base::diag::{Report, Result};
use crate::base::progress::Progress;
pub use crate::data::{holds_cards, is_spreadsheet};
use crate::source::Place;
pub use answers::{DeckKind, ImportAnswers, PdfAnswers, kinds_hint};
pub use folder::is_data;
pub use new_deck::{NewDeck, NewFile, capitalized, title_of};
pub use pictures::PICTURE_FOLDERS;
pub use summary::ImportSummary;
pub use table::{files_in, has_only_rows};

/// What is to be imported, and where to.
pub struct Import<'a> {
    /// A file of cards, a PDF or a folder of pictures.
    pub file: &'a Place,
    pub answers: &'a ImportAnswers,
    pub title: &'a str,
    /// The folder that the deck will be written to, by which its diagnostics name its files.
    pub dir: &'a Path,
}

/// Whether the path has a PDF's extension.
pub fn is_pdf(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("pdf"))
}

/// The three sorts of input, each of which has a reader of its own.
#[derive(Clone, Copy, PartialEq)]
enum ImportInput {
    Rows,
    Pdf,
    Folder,
}

impl Import<'_> {
    /// The deck, with a copy of the file and of its pictures, or a question that the file leaves
    /// open.
    pub fn run(&self, report: &Report, progress: &Progress) -> Result<NewDeck> {
        let input = if self.file.is_folder() && !table::has_only_rows(self.file) {
            ImportInput::Folder
        } else if is_pdf(self.file.path()) {
            ImportInput::Pdf
        } else {
            ImportInput::Rows
        };
        self.answers.check_use(input, self.file)?;
        match input {
            ImportInput::Rows => self.of_rows(report, progress),
            ImportInput::Pdf => finished::of_pdf(self, report),
            ImportInput::Folder => self.of_folder(report),
        }
    }
}
