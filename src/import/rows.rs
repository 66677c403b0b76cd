//! A new deck with a card for each row of a file.

use super::plan::ImportPlan;
use super::{Import, ImportSummary, NewDeck, NewFile, table, trial};
use crate::base::diag::{Report, Result};
use crate::base::limits;
use crate::base::progress::Progress;

impl Import<'_> {
    /// The deck, with a copy of the file and of its pictures. What `check` would say of it is left
    /// on the report.
    pub(super) fn of_rows(&self, report: &Report, progress: &Progress) -> Result<NewDeck> {
        let (source, columns) = table::read(self.file, self.answers.sheet.as_deref(), report)?;
        let home = source.files[0].1.parent();
        let plan = ImportPlan::new(source, columns, self.title, &home);

        let mut new = NewDeck::default();
        for picture in plan.pictures_to_copy() {
            let copy = NewFile::Picture(picture.file.clone());
            new.files.insert(picture.path.clone(), copy);
        }
        for symbol in &plan.markup.symbols {
            new.add(symbol.path.clone(), symbol.svg());
        }
        for (path, file) in &plan.source.files {
            new.add(path.clone(), file.read(limits::SOURCE_BYTES)?);
        }

        let best = trial::best(&plan, &new.files, self.dir, self.file.world(), progress);
        new.summary = Some(ImportSummary::new(&plan, &best));
        report.extend(best.findings);
        Ok(new.with_deck_file(best.deck))
    }
}
