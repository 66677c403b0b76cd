//! Which of the files that a user brings the deck is made from.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::base::diag::{Diagnostic, Result, error};
use crate::data::is_lock_file;
use crate::deck::is_picture;
use crate::import::{files_in, has_only_rows, holds_cards, is_data, is_pdf};
use crate::source::Place;
use crate::studio::{FileContent, HeldFiles};

/// The folder that files are put in, if they come in none.
const LOOSE_FOLDER: &str = "My cards";

/// The way by which the files came, which says what the user takes them for.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Door {
    /// A spreadsheet or a list, with any pictures that it names.
    #[default]
    List,
    /// Finished cards.
    Cards,
    /// Dropped on the page at large.
    Page,
}

/// The files of one request.
pub struct BroughtFiles {
    pub held: HeldFiles,
    /// Those, in the order of their paths.
    files: Vec<Place>,
    /// The innermost folder that holds them all.
    folder: Place,
    pub list: Option<Place>,
}

impl BroughtFiles {
    /// With `has_list`, the last file is a deck list.
    pub fn new(mut files: Vec<(String, FileContent)>, has_list: bool) -> Self {
        let list = HeldFiles::brought(Vec::from_iter(files.pop_if(|_| has_list)));
        let mut held = HeldFiles::brought(files);
        // A Mac leaves a hidden twin of each file on a memory stick.
        let is_hidden = |name: &std::ffi::OsStr| name.to_string_lossy().starts_with('.');
        held.0.retain(|path, _| !path.iter().skip(1).any(is_hidden));

        let mut files = places(&held);
        files.retain(|file| !is_lock_file(file));
        let mut folder = common_folder(&held);
        if folder == Path::new("") {
            // The files are in both places, so that a file of cards keeps its plain name.
            folder = PathBuf::from(LOOSE_FOLDER);
            for (path, content) in held.0.clone() {
                held.0.insert(folder.join(path), content);
            }
        }
        Self {
            folder: Place::new(&held.world(""), folder),
            held,
            files,
            list: places(&list).pop(),
        }
    }

    /// The files, or the folder, that the deck may be made from: at least one, and only the one
    /// that is `chosen`, if any is.
    pub fn sources(&self, door: Door, chosen: Option<&str>) -> Result<Vec<Place>> {
        let (mut rows, pdfs) = (self.with(holds_cards), self.with(is_pdf));
        // A README or a licence is taken only for want of anything else.
        if self.picture_count() + pdfs.len() + self.with(is_data).len() > 0 {
            rows = self.with(is_data);
        }
        let is_rows = has_only_rows(&self.folder);
        let are_several = is_rows && files_in(&self.folder).len() > 1;
        let all_rows = Vec::from_iter(are_several.then(|| self.folder.clone()));
        // PDFs of one card each are pictures too.
        let has_pictures = self.picture_count() > 0 || (pdfs.len() > 1 && !is_rows);
        let pictures = Vec::from_iter(has_pictures.then(|| self.folder.clone()));
        let mut sources = match door {
            Door::List if !rows.is_empty() => [all_rows, rows].concat(),
            // A deck list names pictures.
            Door::Cards if self.list.is_some() && has_pictures => pictures,
            Door::Cards => [pictures, pdfs].concat(),
            Door::List | Door::Page => [all_rows, rows, pictures, pdfs].concat(),
        };
        sources.retain(|source| chosen.is_none_or(|it| source.path() == Path::new(it)));
        if sources.is_empty() {
            return Err(nothing_for(door));
        }
        Ok(sources)
    }

    /// How many of the files are pictures.
    pub fn picture_count(&self) -> usize {
        self.files.iter().filter(|file| is_picture(file)).count()
    }

    /// The other files that could have held cards. A folder's own reader names those in it.
    pub fn passed_over(&self, source: &Place) -> Vec<Place> {
        let mut others = self.with(|path| holds_cards(path) || is_pdf(path));
        others.retain(|file| file.path() != source.path() && !source.is_folder());
        others
    }

    /// A file's path without the folder that all share.
    pub fn short_name(&self, file: &Place) -> String {
        let within = file.path().strip_prefix(self.folder.path());
        within.unwrap_or(file.path()).display().to_string()
    }

    fn with(&self, is_wanted: impl Fn(&Path) -> bool) -> Vec<Place> {
        let wanted = self.files.iter().filter(|file| is_wanted(file.path()));
        wanted.cloned().collect()
    }
}

fn places(files: &HeldFiles) -> Vec<Place> {
    let world = files.world("");
    Vec::from_iter(files.0.keys().map(|path| Place::new(&world, path)))
}

fn common_folder(files: &HeldFiles) -> PathBuf {
    let first = files.0.keys().next().into_iter();
    let mut folders = first.flat_map(|path| path.ancestors().skip(1));
    let common = folders.find(|folder| files.0.keys().all(|path| path.starts_with(folder)));
    common.map(Path::to_owned).unwrap_or_default()
}

fn nothing_for(door: Door) -> Diagnostic {
    if door == Door::Cards {
        return error!(UnsupportedFormat, "there is no PDF or picture there")
            .hint("for a spreadsheet, go back to `My spreadsheet or word list`");
    }
    error!(
        UnsupportedFormat,
        "that is not a spreadsheet, a list or a picture"
    )
    .hint("choose an Excel, OpenDocument, CSV, JSON, YAML or plain text file")
}
