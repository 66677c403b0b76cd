//! Makes a deck of a spreadsheet or a list that is dropped on the page.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::choices::DECK_FILE;
use super::routes::understood;
use super::wording::{in_plain_words, plain_message};
use super::{FileContent, HeldFiles, Studio};
use crate::base::diag::{Diagnostic, DiagnosticKind, Report, Result, error, list};
use crate::import::{Import, ImportAnswers, ImportSummary, NewFile, holds_cards, title_of};
use crate::source::Place;

/// The details of `/import`.
#[derive(Deserialize)]
struct ImportDetails {
    sheet: Option<String>,
}

impl Studio {
    /// Turns to a deck that is made of the one spreadsheet or list among the files, with any
    /// pictures beside it. Returns what to tell of it.
    pub(super) fn import(
        &self,
        details: Value,
        files: Vec<(String, FileContent)>,
    ) -> Result<Value> {
        let ImportDetails { sheet } = understood(details)?;
        let files = HeldFiles::brought(files);
        let lists = Vec::from_iter(files.0.keys().filter(|path| holds_cards(path)));
        let [path] = lists[..] else {
            return Err(no_one_list(&lists));
        };
        let file = Place::new(&files.world(""), path);
        let report = Report::default();
        let run = |sheet: Option<&str>| {
            let import = Import {
                file: &file,
                answers: &ImportAnswers {
                    sheet: sheet.map(str::to_owned),
                    ..ImportAnswers::default()
                },
                title: &title_of(&file.stem()),
                dir: Path::new(""),
            };
            import.run(&report, &self.host.progress())
        };
        let mut new = match run(sheet.as_deref()) {
            // The first of the file's other sheets or lists that makes cards is taken.
            Err(fault) if sheet.is_none() => {
                let made = fault.subjects().iter().find_map(|key| run(Some(key)).ok());
                let mut new = made.ok_or_else(|| fault.clone())?;
                if let Some(summary) = &mut new.summary {
                    summary.other_sheets = fault.subjects().to_vec();
                    if fault.kind != DiagnosticKind::SeveralLists {
                        let why =
                            format!("The first sheet is left out. {}", in_plain_words(&fault));
                        summary.choices.push(why);
                    }
                }
                new
            }
            made => made?,
        };
        // The new deck states the encoding, so no later build tells of this guess.
        let mut guesses = report.take();
        guesses.retain(|it| it.kind == DiagnosticKind::GuessedEncoding);
        if let Some(summary) = &mut new.summary {
            let guess = guesses.first().map(|it| plain_message(it, true));
            summary.choices.extend(guess);
        }

        let text = NewFile::Bytes(new.deck.into());
        new.files.insert(DECK_FILE.to_owned(), text);
        let mut deck = HeldFiles::default();
        for (path, file) in &new.files {
            let content = self.host.hold(file.bytes()?.into_owned());
            deck.0.insert(path.into(), content);
        }
        self.at_desk(|desk, history| desk.adopt(deck).map(|()| history.clear()))?;
        Ok(json!(new.summary.map(as_json)))
    }
}

fn as_json(summary: ImportSummary) -> Value {
    json!({
        "headline": summary.headline,
        "places": summary.places,
        "choices": summary.choices,
        "part": summary.part,
        "other_sheets": summary.other_sheets,
    })
}

fn no_one_list(lists: &[&PathBuf]) -> Diagnostic {
    if lists.is_empty() {
        return error!(UnsupportedFormat, "that is not a spreadsheet or a list")
            .hint("choose an Excel, OpenDocument, CSV, JSON or plain text file");
    }
    let names = list(lists.iter().map(|path| format!("`{}`", path.display())));
    error!(
        SeveralLists,
        "a deck is made of one file, and here are {names}"
    )
    .hint("choose one of them, with any pictures that it names")
}
