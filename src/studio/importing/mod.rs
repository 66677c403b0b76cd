//! Makes a deck of the files that a user brings, as `new --from` does.
//!
//! Nothing is kept between requests. Each has the files and all the answers so far, and is met
//! with a question, a sample of the cards, or the deck.

mod answers;
mod brought;
mod offer;
mod sample;

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::choices::DECK_FILE;
use super::routes::understood;
use super::wording::in_plain_words;
use super::{FileContent, HeldFiles, Studio};
use crate::base::diag::{Diagnostic, Report, Result};
use crate::base::progress::Progress;
use crate::import::{
    DeckKind, Import, NewDeck, NewFile, capitalized, has_only_rows, is_pdf, title_of,
};
use crate::source::Place;
use answers::TypedAnswers;
use brought::{BroughtFiles, Door};
use offer::{Question, ShownSummary};

/// The details of `/import` and `/import/sample`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ImportDetails {
    door: Door,
    answers: TypedAnswers,
    /// Whether the last of the files is a deck list.
    has_list: bool,
}

/// An import whose file or folder is known.
struct ImportJob {
    brought: BroughtFiles,
    source: Place,
    answers: TypedAnswers,
}

impl Studio {
    /// Turns to the deck that is made of the files, and answers with its `summary`. If they leave
    /// something open, nothing changes and the answer is a `question`.
    pub(super) fn import(
        &self,
        details: Value,
        files: Vec<(String, FileContent)>,
    ) -> Result<Value> {
        or_question(details, files, |job| {
            let report = Report::default();
            let mut new = job.run(&job.answers, &report, &self.host.progress())?;
            let summary = new.summary.take().unwrap_or_default();
            let deck = deck_files(new, |file| Ok(self.host.hold(file.bytes()?.into_owned())))?;
            self.at_desk(|desk, history| desk.adopt(deck).map(|()| history.clear()))?;
            Ok(json!({ "summary": ShownSummary::new(summary, &report.take(), job) }))
        })
    }

    /// Answers with a `sample` of the deck that [`Self::import`] would make, or with its `question`.
    pub(super) fn sample_import(
        &self,
        details: Value,
        files: Vec<(String, FileContent)>,
    ) -> Result<Value> {
        or_question(details, files, |job| {
            Ok(json!({ "sample": job.sample(&self.host.progress())? }))
        })
    }
}

/// Does the work. A fault that the page has controls to settle becomes a question.
fn or_question(
    details: Value,
    files: Vec<(String, FileContent)>,
    work: impl FnOnce(&ImportJob) -> Result<Value>,
) -> Result<Value> {
    let ImportDetails {
        door,
        mut answers,
        has_list,
    } = understood(details)?;
    let brought = BroughtFiles::new(files, has_list);
    let mut sources = brought.sources(door, answers.file.as_deref())?;
    if sources.len() > 1 {
        return Ok(json!({ "question": Question::which_of(&sources, &brought) }));
    }
    if door == Door::Cards {
        answers.kind.get_or_insert(DeckKind::Finished);
    }
    let job = ImportJob {
        source: sources.remove(0),
        brought,
        answers,
    };
    work(&job).or_else(|fault| match Question::of(&fault, &job) {
        Some(question) => Ok(json!({ "question": question })),
        None => Err(fault),
    })
}

impl ImportJob {
    fn run(&self, answers: &TypedAnswers, report: &Report, progress: &Progress) -> Result<NewDeck> {
        let import = Import {
            file: &self.source,
            answers: &answers.read(self.brought.list.clone())?,
            title: &title_of(self.source.stem().trim_matches(['_', '-'])),
            dir: Path::new(""),
        };
        import
            .run(report, progress)
            .map_err(|fault| after_others(fault, report))
    }

    fn has_pages(&self) -> bool {
        is_pdf(self.source.path()) && !self.source.is_folder()
    }

    fn is_of_rows(&self) -> bool {
        !self.has_pages() && !self.is_of_pictures()
    }

    fn is_of_pictures(&self) -> bool {
        self.source.is_folder() && !has_only_rows(&self.source)
    }
}

/// The fault that stopped an import, with the errors that were reported before it.
fn after_others(mut fault: Diagnostic, report: &Report) -> Diagnostic {
    let others = report.take().into_iter().filter(Diagnostic::is_error);
    let mut lines = Vec::from_iter(others.map(|it| in_plain_words(&it)));
    lines.push(capitalized(&fault.message));
    fault.message = lines.join("\n");
    fault
}

/// All the files of a new deck, with the content that `hold` gives each.
fn deck_files(
    mut new: NewDeck,
    hold: impl Fn(&NewFile) -> Result<FileContent>,
) -> Result<HeldFiles> {
    let text = NewFile::Bytes(new.deck.into());
    new.files.insert(DECK_FILE.to_owned(), text);
    let mut deck = HeldFiles::default();
    for (path, file) in new.files {
        deck.0.insert(path.into(), hold(&file)?);
    }
    Ok(deck)
}
