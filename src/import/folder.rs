//! Chooses what a folder of pictures becomes: finished cards, a memory game or flash cards.

use std::path::Path;

use super::finished::FolderSurvey;
use super::{DeckKind, Import, NewDeck, holds_cards, is_pdf, kinds_hint};
use crate::base::diag::{Diagnostic, Report, Result, Task, error, hint, list};
use crate::deck::{PICTURE_FORMATS, PhotoFolder};

/// The names of files that come with any project, and hold no cards.
const PROJECT_FILES: &str = "changelog composer copying credits gitkeep licence license ofl package \
                             package-lock readme requirements robots tsconfig";

impl Import<'_> {
    /// The deck of the kind that was asked for, or else of the kind that the pictures suggest.
    pub(super) fn of_folder(&self, report: &Report) -> Result<NewDeck> {
        use DeckKind::{Finished, Flash, Memory};
        let folder = self.file;
        let album = PhotoFolder::read_cards(folder, report)?;
        if report.has_errors() {
            let fault = error!(
                InvalidValue,
                "cannot tell which pictures of `{folder}` to copy"
            );
            return Err(fault.hint("mend the errors in its art.toml"));
        }
        let said = (!self.answers.for_finished().is_empty()).then_some(Finished);
        let said = self.answers.kind.or(said);
        let survey = FolderSurvey::of(&album);
        if survey.is_empty() {
            return Err(self.no_pictures(&album, &survey));
        }
        let usual = if survey.is_plainly_cards(folder) {
            Finished
        } else {
            Memory
        };
        let kind = said.unwrap_or(usual);
        let mut new = match kind {
            Finished => survey.into_deck(self, report).map_err(|mut fault| {
                if let Some(hint) = fault.hint.as_mut().filter(|_| said.is_none()) {
                    *hint += hint![
                        "; if these are not finished cards, use ",
                        kinds_hint(&[Memory, Flash])
                    ];
                }
                fault
            })?,
            Flash => self.flash_cards(report)?,
            _ => NewDeck::from_pictures(folder, self.title, report)?,
        };

        let summary = new.summary.get_or_insert_default();
        let has_words = album.photos.iter().any(|it| !it.title().is_empty());
        let fits = |other: &DeckKind| *other != kind && (*other != Flash || has_words);
        summary.kinds = vec![kind];
        summary
            .kinds
            .extend([Finished, Memory, Flash].into_iter().filter(fits));
        let data = self.data_files(&album);
        if !data.is_empty() {
            summary.to_do.push(hint![
                format!(
                    "To make the cards from {} instead, give that file to ",
                    data.join(" or ")
                ),
                Task::Import,
                "."
            ]);
        }
        Ok(new)
    }

    /// The first few files in the folder that may have a row for each card.
    fn data_files(&self, album: &PhotoFolder) -> Vec<String> {
        let list = self.answers.list.as_ref().map(|list| list.name());
        let files = album.not_pictures.iter().map(|path| self.file.join(path));
        let files = files.filter(|file| is_data(file.path()) && Some(file.name()) != list);
        files.take(3).map(|file| file.to_string()).collect()
    }

    fn no_pictures(&self, album: &PhotoFolder, survey: &FolderSurvey) -> Diagnostic {
        let folder = self.file;
        let paths = album.photos.iter().map(|photo| &photo.path);
        let pdfs = paths.filter(|path| is_pdf(Path::new(path)));
        let data = album
            .not_pictures
            .iter()
            .filter(|it| is_data(Path::new(it)));
        let files = list(data.chain(pdfs).map(|it| format!("`{}`", folder.join(it))));
        if !files.is_empty() {
            let fault = error!(
                Unsettled,
                "`{folder}` has no pictures of cards, but other files may hold some"
            );
            return fault.hint(hint!["give ", Task::Import, " one of ", files]);
        }
        survey.unreadable.clone().unwrap_or_else(|| {
            let hint = format!("pictures are {PICTURE_FORMATS} files that are not marked `unused`");
            error!(MissingFile, "there are no pictures in `{folder}`").hint(hint)
        })
    }
}

/// Whether a file that is found in a folder may have a row for each card.
pub fn is_data(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default();
    let is_stock = PROJECT_FILES
        .split(' ')
        .any(|it| stem.eq_ignore_ascii_case(it));
    // Most scripts are programs.
    holds_cards(path) && !is_stock && path.extension().is_some_and(|it| it != "js")
}
