//! All that the preview shows at one moment, and the JSON in which the page is told of it.

use std::sync::Arc;

use serde::Serialize;

use super::faces::Faces;
use super::pages::{Download, Pages};
use super::picture::Picture;
use super::problems::{Counts, Fault, Problem, Problems};
use crate::base::color::Sight;

/// The latest pictures that could be drawn, and the problems of the latest save.
#[derive(Default)]
pub struct Snapshot {
    /// `None` until the deck has once been read.
    pub faces: Option<Arc<Faces>>,
    pub pages: Arc<Pages>,
    pub problems: Problems,
    /// Whether the deck could not be read, so that the pictures are those of an earlier save.
    pub is_stale: bool,
    /// Whether the pages are still those of the save before. Another snapshot is on its way.
    pub is_pending: bool,
    /// What the editor has to say, if there is one.
    pub edit: Option<serde_json::Value>,
}

#[derive(Serialize)]
struct State<'a> {
    version: u64,
    run: String,
    counts: Counts,
    problems: &'a [Problem],
    sights: Vec<serde_json::Value>,
    stale: bool,
    pending: bool,
    deck: Option<Deck<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    edit: Option<&'a serde_json::Value>,
}

#[derive(Serialize)]
struct Deck<'a> {
    name: &'a str,
    cards: Vec<Marked<'a>>,
    backs: Vec<Marked<'a>>,
    sheets: Vec<Marked<'a>>,
    rules: Vec<Marked<'a>>,
    html: Option<&'a str>,
    hand: u64,
    downloads: Vec<Download>,
}

#[derive(Serialize)]
struct Marked<'a> {
    #[serde(flatten)]
    picture: &'a Picture,
    faults: &'a [Fault],
}

impl Snapshot {
    /// Those of every view.
    pub fn pictures(&self) -> impl Iterator<Item = &Picture> {
        let faces = self.faces.iter().flat_map(|faces| faces.pictures());
        faces.chain(self.pages.pictures())
    }

    /// What `/state` gives.
    pub fn state(&self, version: u64, run: u64) -> String {
        let sights = Sight::ALL
            .map(|sight| serde_json::json!({ "name": sight.name(), "matrix": sight.matrix() }));
        let state = State {
            version,
            run: format!("{run:x}"),
            counts: self.problems.counts,
            problems: &self.problems.listed,
            sights: sights.into(),
            stale: self.is_stale,
            pending: self.is_pending,
            deck: self.faces.as_deref().map(|faces| self.deck(faces)),
            edit: self.edit.as_ref(),
        };
        // Only a map whose keys are not strings could fail.
        serde_json::to_string(&state).unwrap_or_default()
    }

    fn deck<'a>(&'a self, faces: &'a Faces) -> Deck<'a> {
        let mut downloads = Vec::new();
        if self.problems.counts.error == 0 {
            downloads = self.pages.downloads();
        }
        Deck {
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

    fn marked<'a>(&'a self, pictures: &'a [Picture]) -> Vec<Marked<'a>> {
        let marked = pictures.iter().map(|picture| Marked {
            picture,
            faults: self.problems.on(picture),
        });
        marked.collect()
    }
}
