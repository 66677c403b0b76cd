//! A new deck with a card for each row of a file.

use super::deck_list::{DeckList, DeckListLine};
use super::plan::ImportPlan;
use super::{DeckKind, Import, ImportSummary, NewDeck, NewFile, finished, table, trial};
use crate::base::diag::{Report, Result, Setting, error, hint, list};
use crate::base::limits;
use crate::base::progress::Progress;
use crate::data::is_formula;
use crate::deck;
use crate::source::{MemoryWorld, Place};

/// A deck list, written again as a table of names and counts.
struct CountedList {
    table: Place,
    /// The lines that make no card.
    headings: Vec<String>,
}

impl Import<'_> {
    /// The deck, with a copy of the file and of its pictures. What `check` would say of it is left
    /// on the report.
    pub(super) fn of_rows(&self, report: &Report, progress: &Progress) -> Result<NewDeck> {
        let counted = self.counted_list(report)?;
        let file = counted.as_ref().map_or(self.file, |it| &it.table);
        let (source, columns) = table::read(file, self.answers.sheet.as_deref(), report)?;
        let plan = ImportPlan::new(source, columns, self)?;

        let mut new = NewDeck::default();
        for picture in plan.pictures_to_copy() {
            let copy = NewFile::Picture(picture.file.clone());
            new.files.insert(picture.path.clone(), copy);
        }
        let mut summary = ImportSummary::of_plan(&plan);
        if let Some(counted) = counted {
            counted.describe(&mut summary);
        }
        if plan.kind() == DeckKind::Finished {
            new.summary = Some(summary);
            return finished::of_rows(&plan, new, self);
        }
        if self.answers.bleed.is_some() {
            let fault = error!(Usage, "`{}` is not taken as finished cards", self.file);
            return Err(fault.hint(hint!["leave out ", Setting::Bleed]));
        }
        add_files(&mut new, &plan)?;
        let best = trial::best(&plan, &new.files, self, progress);
        summary.add_trial(&plan, &best);
        new.summary = Some(summary);
        report.extend(best.findings);
        Ok(new.with_deck_file(best.deck))
    }

    /// The folder near which the pictures are looked for.
    pub(super) fn home(&self) -> Place {
        if self.file.is_folder() {
            return self.file.clone();
        }
        self.file.parent()
    }

    /// `None` unless the file has lines such as `3 Fern`. Tabs are the mark of a table.
    fn counted_list(&self, report: &Report) -> Result<Option<CountedList>> {
        if self.file.extension() != "txt" || self.answers.kind == Some(DeckKind::List) {
            return Ok(None);
        }
        let heard = Report::default();
        let source = self.file.read_words("", &heard)?;
        let list = DeckList::read(&source);
        // As in `3 + 4`.
        let is_sum = |line: &DeckListLine| line.name.starts_with(|c| "+-*/×÷=".contains(c));
        if source.text.contains('\t') || !list.is_counted() || list.cards().all(is_sum) {
            return Ok(None);
        }
        report.extend(heard.take());
        let mut text = "count,name\n".to_owned();
        for DeckListLine { count, name, .. } in list.cards() {
            // The space keeps a spreadsheet from running it, and does not print.
            let lead = if is_formula(name) { " " } else { "" };
            let (count, name) = (count.unwrap_or(1), name.replace('"', "\"\""));
            text += &format!("{count},\"{lead}{name}\"\n");
        }
        let path = format!("{}.csv", self.file.stem());
        let headings = list.lines.iter().filter(|line| line.is_heading);
        Ok(Some(CountedList {
            table: Place::new(&MemoryWorld::holding(&[(&path, text)]), &path),
            headings: headings.map(|it| it.text.clone()).collect(),
        }))
    }
}

impl CountedList {
    fn describe(&self, summary: &mut ImportSummary) {
        if !self.headings.is_empty() {
            let headings = format!("{} (headings)", list(&self.headings));
            summary.places.push(vec!["Left out".into(), headings]);
        }
        let line = "The file is read as a deck list: counts, and names without set codes or tags.";
        summary.choices.push(line.into());
        let as_typed = Setting::As.to("list");
        summary.to_do.push(hint![
            "For one card of each line, as typed, use ",
            as_typed,
            "."
        ]);
    }
}

/// Adds the data, its symbols and any rules.
fn add_files(new: &mut NewDeck, plan: &ImportPlan) -> Result<()> {
    for symbol in &plan.markup.symbols {
        new.add(symbol.path.clone(), symbol.svg());
    }
    for (path, file) in &plan.source.files {
        new.add(path.clone(), file.read(limits::SOURCE_BYTES)?);
    }
    if plan.kind() == DeckKind::Trumps {
        new.add(
            "rules.md".into(),
            include_str!("../../decks/import/trumps.md"),
        );
    } else if plan.kind() == DeckKind::Memory {
        let rules = deck::bundled("memory").parent().join("rules.md");
        let thing = plan.pictures_for("art").map_or("word", |_| "picture");
        new.add(
            "rules.md".into(),
            rules.read_text()?.text.replace("picture", thing),
        );
    }
    Ok(())
}
