//! All that the page shows at one moment, and the JSON in which it is told of that.
//!
//! A snapshot holds frames. A picture is encoded only when the page fetches it.

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;

use super::downloads::{Download, OfferedFiles};
use super::edit::PhotoBoard;
use super::faces::CardViews;
use super::pages::PageViews;
use super::picture::PreviewPicture;
use super::problems::{Problem, ProblemCounts, ProblemMark, Problems};
use super::project::ProjectState;
use super::{FlagScope, Keeping, StudioSetup};
use crate::base::color::Sight;
use crate::base::diag::{Result, error};
use crate::base::limits;
use crate::deck::{PICTURE_EXTENSIONS, slug};
use crate::photos::PhotoArrangement;

/// The latest pictures that could be drawn, and the problems of the latest change.
#[derive(Default)]
pub struct Snapshot {
    /// `None` until the deck has once been read.
    pub faces: Option<Arc<CardViews>>,
    pub pages: Arc<PageViews>,
    pub problems: Problems,
    /// Whether the deck could not be read, so that the pictures are those of an earlier change.
    pub is_stale: bool,
    /// Whether the pages are still those of the change before. Another snapshot is on its way.
    pub is_pending: bool,
    /// Where the photos lay when they last could be dealt.
    pub board: Arc<PhotoBoard>,
    /// Set if this change's photos could be dealt.
    pub spread: Option<Arc<PhotoArrangement>>,
    pub project: Arc<ProjectState>,
}

#[derive(Serialize)]
struct StateJson<'a> {
    version: u64,
    run: String,
    token: &'a str,
    counts: ProblemCounts,
    problems: &'a [Problem],
    sights: Vec<serde_json::Value>,
    stale: bool,
    pending: bool,
    project: ProjectJson<'a>,
    deck: Option<DeckJson<'a>>,
    edit: EditorJson<'a>,
}

#[derive(Serialize)]
struct ProjectJson<'a> {
    #[serde(flatten)]
    state: &'a ProjectState,
    /// Whether the gallery is offered.
    can_start: bool,
    keeping: Keeping,
    /// The folder of photos that the command named.
    folder: Option<String>,
    /// What to call the saved project.
    saved_name: String,
    /// The command that gives the same files, and whether it reads the saved project.
    command: String,
    is_needed: bool,
}

#[derive(Serialize)]
struct EditorJson<'a> {
    #[serde(flatten)]
    board: &'a PhotoBoard,
    extensions: &'static [&'static str],
    most_bytes: u64,
    longest_caption: usize,
}

#[derive(Serialize)]
struct DeckJson<'a> {
    name: &'a str,
    language: &'a str,
    editions: Vec<serde_json::Value>,
    cards: Vec<PictureJson<'a>>,
    backs: Vec<PictureJson<'a>>,
    sheets: Vec<PictureJson<'a>>,
    rules: Vec<PictureJson<'a>>,
    html: Option<&'a str>,
    hand: u64,
    downloads: Vec<Download>,
    /// What to call the ZIP file of all of those.
    zip_name: String,
    steps: Vec<String>,
}

#[derive(Serialize)]
struct PictureJson<'a> {
    #[serde(flatten)]
    picture: &'a PreviewPicture,
    faults: &'a [ProblemMark],
}

impl Snapshot {
    /// The same pictures, standing in for those of a later state of the project.
    pub fn as_stale(&self, project: ProjectState) -> Self {
        Self {
            faces: self.faces.clone(),
            pages: self.pages.clone(),
            board: self.board.clone(),
            is_stale: self.faces.is_some(),
            project: Arc::new(project),
            ..Self::default()
        }
    }

    /// The same cards, with their own sheets and rules.
    pub fn with_pages(&self, pages: PageViews) -> Self {
        Self {
            faces: self.faces.clone(),
            pages: Arc::new(pages),
            board: self.board.clone(),
            spread: self.spread.clone(),
            project: self.project.clone(),
            ..Self::default()
        }
    }

    /// Whether the two are stages of one build.
    pub fn has_cards_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.project, &other.project)
    }

    /// The pictures of every view.
    pub fn pictures(&self) -> impl Iterator<Item = &PreviewPicture> {
        let faces = self.faces.iter().flat_map(|faces| faces.pictures());
        faces.chain(self.pages.pictures())
    }

    /// The deal of the photos, which an edit starts from.
    pub fn spread(&self) -> Result<&PhotoArrangement> {
        self.spread.as_deref().ok_or_else(|| {
            let why = "the photos cannot be placed while the deck has this error";
            error!(Unavailable, "{why}").hint("mend what the list of problems shows")
        })
    }

    /// The files to print, unless an error stands in their way.
    pub fn downloads(&self) -> Result<&dyn OfferedFiles> {
        let is_sound = self.problems.counts.error == 0 && !self.is_stale;
        let downloads = self.pages.downloads.as_deref().filter(|_| is_sound);
        downloads.ok_or_else(|| {
            error!(Unavailable, "there is nothing to print yet")
                .hint("mend the errors in the list of problems")
        })
    }

    /// The `State` that page/state.js describes.
    pub fn to_json(&self, version: u64, setup: &StudioSetup) -> String {
        let sights = Sight::ALL.map(|it| json!({ "name": it.name(), "matrix": it.matrix() }));
        let name = self.faces.as_ref().map(|faces| slug(&faces.name));
        let (command, things) = match self.project.rulebook {
            Some(_) => ("rules", "rules"),
            None => ("build", "cards"),
        };
        let stem = name.filter(|it| !it.is_empty()).unwrap_or(things.into());
        let saved_name = format!("{stem}-project.zip");
        let line = self
            .project
            .command_line(&setup.typed, &saved_name, !self.board.is_empty());
        let downloads = self.downloads().ok();
        let deck = self.faces.as_deref().map(|faces| DeckJson {
            name: &faces.name,
            language: &faces.language,
            editions: Vec::from_iter(faces.editions.iter().map(edition_as_json)),
            cards: self.marked(&faces.cards),
            backs: self.marked(&faces.backs),
            sheets: self.marked(&self.pages.sheets),
            rules: self.marked(&self.pages.rules),
            html: self.pages.html.as_ref().map(|page| page.url.as_str()),
            hand: faces.hand,
            downloads: downloads.map(|it| it.list(&line)).unwrap_or_default(),
            zip_name: format!("{stem}-to-print.zip"),
            steps: downloads.map(OfferedFiles::steps).unwrap_or_default(),
        });
        let state = StateJson {
            version,
            run: format!("{:x}", setup.run),
            token: &setup.token,
            counts: self.problems.counts,
            problems: &self.problems.listed,
            sights: sights.into(),
            stale: self.is_stale,
            pending: self.is_pending,
            project: ProjectJson {
                state: &self.project,
                can_start: setup.typed.deck.is_empty(),
                keeping: setup.keeping,
                folder: Option::map(setup.photo_folder.as_ref(), |it| it.display().to_string()),
                saved_name,
                command: line.spelt(command, FlagScope::Build),
                is_needed: self.project.is_needed(),
            },
            deck,
            edit: EditorJson {
                board: &self.board,
                extensions: &PICTURE_EXTENSIONS,
                most_bytes: limits::ASSET_BYTES,
                longest_caption: limits::CAPTION_CHARACTERS,
            },
        };
        serde_json::to_string(&state).expect("its keys are text")
    }

    fn marked<'a>(&'a self, pictures: &'a [PreviewPicture]) -> Vec<PictureJson<'a>> {
        let marked = pictures.iter().map(|picture| PictureJson {
            picture,
            faults: self.problems.marks_on(picture),
        });
        marked.collect()
    }
}

fn edition_as_json((name, description): &(String, String)) -> serde_json::Value {
    json!({ "name": name, "description": description })
}
