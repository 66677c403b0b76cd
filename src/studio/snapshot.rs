//! All that the preview shows at one moment, and the JSON in which the page is told of it.
//!
//! A snapshot holds frames. A picture is encoded only when the page fetches it, and a PDF only when
//! it is downloaded, from the same `Plan` that `build` would write.

use std::sync::Arc;

use serde::Serialize;

use super::edit::{HistorySummary, PhotoBoard};
use super::faces::CardViews;
use super::pages::{Download, PageViews};
use super::picture::PreviewPicture;
use super::problems::{Problem, ProblemCounts, ProblemMark, Problems};
use crate::base::color::Sight;
use crate::base::diag::{Result, error};
use crate::base::limits;
use crate::photos::PhotoArrangement;

/// The latest pictures that could be drawn, and the problems of the latest save.
#[derive(Default)]
pub struct Snapshot {
    /// `None` until the deck has once been read.
    pub faces: Option<Arc<CardViews>>,
    pub pages: Arc<PageViews>,
    pub problems: Problems,
    /// Whether the deck could not be read, so that the pictures are those of an earlier save.
    pub is_stale: bool,
    /// Whether the pages are still those of the save before. Another snapshot is on its way.
    pub is_pending: bool,
    /// Where the photos lay when they last could be dealt. Empty without an editor.
    pub board: Arc<PhotoBoard>,
    /// Set if there is an editor, and this save's photos could be dealt.
    pub(super) spread: Option<Arc<PhotoArrangement>>,
    pub editor: Option<Arc<EditorState>>,
}

/// What a front tells the page of its editor, as that stood when the build began.
#[derive(Serialize)]
pub struct EditorState {
    /// The page sends this with each change.
    pub token: String,
    pub folder: String,
    pub steps: HistorySummary,
}

#[derive(Serialize)]
struct StateJson<'a> {
    version: u64,
    run: String,
    counts: ProblemCounts,
    problems: &'a [Problem],
    sights: Vec<serde_json::Value>,
    stale: bool,
    pending: bool,
    deck: Option<DeckJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    edit: Option<EditorJson<'a>>,
}

#[derive(Serialize)]
struct EditorJson<'a> {
    #[serde(flatten)]
    editor: &'a EditorState,
    #[serde(flatten)]
    board: &'a PhotoBoard,
    most_bytes: u64,
    longest_caption: usize,
}

#[derive(Serialize)]
struct DeckJson<'a> {
    name: &'a str,
    cards: Vec<PictureJson<'a>>,
    backs: Vec<PictureJson<'a>>,
    sheets: Vec<PictureJson<'a>>,
    rules: Vec<PictureJson<'a>>,
    html: Option<&'a str>,
    hand: u64,
    downloads: Vec<Download>,
}

#[derive(Serialize)]
struct PictureJson<'a> {
    #[serde(flatten)]
    picture: &'a PreviewPicture,
    faults: &'a [ProblemMark],
}

impl Snapshot {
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

    /// The `State` that page/state.js describes.
    pub fn to_json(&self, version: u64, run: u64) -> String {
        let sights = Sight::ALL
            .map(|sight| serde_json::json!({ "name": sight.name(), "matrix": sight.matrix() }));
        let state = StateJson {
            version,
            run: format!("{run:x}"),
            counts: self.problems.counts,
            problems: &self.problems.listed,
            sights: sights.into(),
            stale: self.is_stale,
            pending: self.is_pending,
            deck: self.faces.as_deref().map(|faces| self.deck(faces)),
            edit: self.editor.as_deref().map(|editor| EditorJson {
                editor,
                board: &self.board,
                most_bytes: limits::ASSET_BYTES,
                longest_caption: limits::CAPTION_CHARACTERS,
            }),
        };
        serde_json::to_string(&state).expect("its keys are text")
    }

    fn deck<'a>(&'a self, faces: &'a CardViews) -> DeckJson<'a> {
        let mut downloads = Vec::new();
        if self.problems.counts.error == 0 {
            downloads = self.pages.downloads();
        }
        DeckJson {
            name: &faces.name,
            cards: self.marked(&faces.cards),
            backs: self.marked(&faces.backs),
            sheets: self.marked(&self.pages.sheets),
            rules: self.marked(&self.pages.rules),
            html: self.pages.html.as_ref().map(|page| page.url.as_str()),
            hand: faces.hand,
            downloads,
        }
    }

    fn marked<'a>(&'a self, pictures: &'a [PreviewPicture]) -> Vec<PictureJson<'a>> {
        let marked = pictures.iter().map(|picture| PictureJson {
            picture,
            faults: self.problems.marks_on(picture),
        });
        marked.collect()
    }
}
