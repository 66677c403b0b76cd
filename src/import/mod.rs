//! New decks, as data for a front to write: a copy of a bundled deck, a memory game, or an import
//! with a card for each row of a spreadsheet, a JSON file or a list.
//!
//! `table` reads an imported file into columns. An [`ImportPlan`] gives each column a role and a
//! field, `compose` writes that down with a layout from `decks/import`, and `trial` draws it until
//! the words fit.

mod answers;
mod colors;
mod column;
mod compose;
mod fields;
mod finished;
mod layout;
mod markup;
mod memory_game;
mod new_deck;
mod pictures;
mod plan;
mod quoting;
mod roles;
mod summary;
mod table;
mod trial;
mod vocabulary;

use std::path::Path;

use crate::base::diag::{Report, Result};
use crate::base::limits;
use crate::base::progress::Progress;
use crate::source::Place;
pub use answers::{DeckKind, ImportAnswers, PdfAnswers};
pub use new_deck::{NewDeck, NewFile, capitalized, title_of};
pub use pictures::PICTURE_FOLDERS;
use plan::ImportPlan;
pub use summary::ImportSummary;

/// What is to be imported, and where to.
pub struct Import<'a> {
    /// A file of cards, a PDF or a folder of pictures.
    pub file: &'a Place,
    pub answers: &'a ImportAnswers,
    pub title: &'a str,
    /// The folder that the deck will be written to, by which its diagnostics name its files.
    pub dir: &'a Path,
}

/// Whether the path has a spreadsheet's extension.
pub fn is_spreadsheet(path: &Path) -> bool {
    ends_in(path, &["csv", "tsv", "xlsx", "xlsm", "xls", "xlsb", "ods"])
}

/// Whether it has the extension of any file that holds cards.
pub fn holds_cards(path: &Path) -> bool {
    is_spreadsheet(path) || ends_in(path, &["txt", "tab", "js", "json", "jsonl", "ndjson"])
}

fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    extensions.iter().any(|known| extension == *known)
}

impl Import<'_> {
    /// The deck, with a copy of the file and of its pictures. What `check` would say of it is left
    /// on the report.
    pub fn run(&self, report: &Report, progress: &Progress) -> Result<NewDeck> {
        let (source, columns) = table::read(self.file, self.answers.sheet.as_deref(), report)?;
        let plan = ImportPlan::new(source, columns, self.title, &self.file.parent());

        let mut new = NewDeck::default();
        for picture in plan.pictures_to_copy() {
            let copy = NewFile::Picture(picture.file.clone());
            new.files.insert(picture.path.clone(), copy);
        }
        for symbol in &plan.markup.symbols {
            new.add(symbol.path.clone(), symbol.svg());
        }
        let bytes = self.file.read(limits::SOURCE_BYTES)?;
        new.add(self.file.name().into_owned(), bytes);

        let best = trial::best(&plan, &new.files, self.dir, self.file.world(), progress);
        new.summary = Some(ImportSummary::new(&plan, &best));
        report.extend(best.findings);
        Ok(new.with_deck_file(best.deck))
    }
}
