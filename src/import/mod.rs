//! A new deck with a card for each row of a spreadsheet, a JSON file or a list.
//!
//! The file is read as a [`Table`]. A [`Plan`] gives each column a role and a field, `compose` writes
//! that down with a layout from `decks/import`, and `trial` draws it until the words fit.

mod account;
mod column;
mod compose;
mod fields;
mod heading_row;
mod hues;
mod language;
mod layout;
mod markup;
mod pictures;
mod plan;
mod quoting;
mod roles;
mod table;
mod trial;
mod vocabulary;

use std::collections::BTreeMap;
use std::path::Path;

use crate::base::diag::{Report, Result};
use crate::base::limits;
use crate::base::progress::Progress;
use crate::cli::new::Draft;
use crate::source::Place;
pub use pictures::FOLDERS;
use plan::Plan;
use table::Table;

/// What is to be imported, and where to.
pub struct Import<'a> {
    pub file: &'a Place,
    /// The sheet of a workbook.
    pub sheet: Option<&'a str>,
    pub title: &'a str,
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
    pub(super) fn draft(&self, report: &Report, progress: &Progress) -> Result<Draft> {
        let table = Table::read(self.file, self.sheet, report)?;
        let plan = Plan::new(table, self.title, &self.file.parent());

        let mut files = BTreeMap::new();
        for picture in plan.pictures_to_copy() {
            files.insert(
                picture.path.clone(),
                picture.file.read(limits::ASSET_BYTES)?,
            );
        }
        for symbol in &plan.markup.symbols {
            files.insert(symbol.path.clone(), symbol.drawing().into());
        }
        let copy = self.file.read(limits::SOURCE_BYTES)?;
        files.insert(self.file.name().into_owned(), copy);

        let best = trial::best(&plan, &files, self.dir, self.file.world(), progress);
        let account = account::of(&plan, &best);
        report.extend(best.findings);
        Ok(Draft {
            deck: best.deck,
            files,
            account,
        })
    }
}
