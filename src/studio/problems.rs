//! Ties each diagnostic to the pictures on which it shows, and each picture to its faults.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Snapshot;
use super::mends::Mend;
use super::picture::{PreviewPicture, ShownFace};
use super::wording::{plain_advice, plain_message, rulebook_advice};
use crate::base::diag::{BlamedCard, Diagnostic, DiagnosticKind, Report, Severity, Span};
use crate::base::geom::Rect;
use crate::frame::Fingerprint;

/// How many problems are listed.
const LISTED: usize = 100;

/// The problems of one save.
#[derive(Default)]
pub struct Problems {
    /// Counts those that are not listed too.
    pub counts: ProblemCounts,
    /// The worst first.
    pub listed: Vec<Problem>,
    /// By the picture's id. A mark may name a problem that is not listed.
    marks: FxHashMap<String, Vec<ProblemMark>>,
}

/// How many problems there are of each severity.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub struct ProblemCounts {
    pub error: usize,
    pub warning: usize,
    pub note: usize,
}

/// A diagnostic as the page lists it.
#[derive(Serialize)]
pub struct Problem {
    id: String,
    severity: Severity,
    kind: DiagnosticKind,
    /// What is wrong and what to do about it, in plain sentences.
    message: String,
    advice: Option<String>,
    /// The message with its source and hint, for someone who can edit that source.
    text: Option<String>,
    mends: Vec<Mend>,
    /// The ids of the faces that have it, and then those of their sheets.
    pictures: Vec<String>,
}

/// A problem on one picture.
#[derive(PartialEq, Serialize)]
pub struct ProblemMark {
    problem: String,
    severity: Severity,
    /// Left, top, width and height, from the corner of the trim. On a sheet, it is the whole card.
    area: Option<[f32; 4]>,
}

impl Problems {
    /// Empties `report`, and finds the cards of each diagnostic among the snapshot's pictures.
    /// `quote` gives a diagnostic with its source.
    pub fn new(
        report: &Report,
        snapshot: &Snapshot,
        quote: impl Fn(&Diagnostic) -> Option<String>,
    ) -> Self {
        let index = PictureIndex::new(snapshot.pictures());
        let counts = ProblemCounts {
            error: report.count(Severity::Error),
            warning: report.count(Severity::Warning),
            note: report.count(Severity::Note),
        };
        let mut problems = Self {
            counts,
            ..Self::default()
        };
        let mut diagnostics = report.take();
        diagnostics.sort_by_key(|found| Reverse(found.severity));
        let mut occurrences = FxHashMap::default();
        for found in diagnostics {
            let id = id_of(&found, &mut occurrences);
            let pictures = problems.mark(&id, &found, &index);
            if problems.listed.len() < LISTED {
                problems.listed.push(Problem {
                    id,
                    severity: found.severity,
                    kind: found.kind,
                    message: plain_message(&found, snapshot.project.is_imported),
                    advice: match &snapshot.project.rulebook {
                        Some(rulebook) => rulebook.text.as_ref().and(rulebook_advice(&found)),
                        None => plain_advice(&found, snapshot.project.is_imported),
                    },
                    text: quote(&found),
                    mends: Mend::all_for(&found, snapshot),
                    pictures,
                });
            }
        }
        problems
    }

    /// Marks a problem wherever it shows, and returns the ids of those pictures, faces first.
    fn mark(&mut self, id: &str, found: &Diagnostic, index: &PictureIndex) -> Vec<String> {
        let mut marked = Vec::new();
        for (picture, area) in index.places_of(found) {
            let mark = ProblemMark {
                problem: id.to_owned(),
                severity: found.severity,
                area: area.map(|area| [area.x, area.y, area.w, area.h].map(|length| length.mm())),
            };
            let marks = self.marks.entry(picture.id.clone()).or_default();
            if marks.last().is_none_or(|last| last.problem != id) {
                marked.push(picture);
            }
            if !marks.contains(&mark) {
                marks.push(mark);
            }
        }
        marked.sort_by_key(|picture| picture.face.is_none());
        marked.iter().map(|picture| picture.id.clone()).collect()
    }

    /// The problems on one picture, the worst first.
    pub(super) fn marks_on(&self, picture: &PreviewPicture) -> &[ProblemMark] {
        self.marks.get(&picture.id).map_or(&[], Vec::as_slice)
    }
}

/// Finds the pictures that a diagnostic concerns.
#[derive(Default)]
struct PictureIndex<'a> {
    by_card: FxHashMap<&'a str, Vec<(&'a PreviewPicture, &'a ShownFace)>>,
    /// A layout's error names no card, so the deck keeps its message for each failed layout.
    by_layout_error: FxHashMap<&'a str, Vec<&'a PreviewPicture>>,
}

impl<'a> PictureIndex<'a> {
    fn new(pictures: impl Iterator<Item = &'a PreviewPicture>) -> Self {
        let mut index = Self::default();
        for picture in pictures {
            for shown in &picture.shows {
                let showing = index.by_card.entry(&shown.card).or_default();
                showing.push((picture, shown));
            }
            for message in &picture.layout_errors {
                index
                    .by_layout_error
                    .entry(message)
                    .or_default()
                    .push(picture);
            }
        }
        index
    }

    /// Each picture that has the fault, with its area if that is known.
    fn places_of(&self, found: &Diagnostic) -> Vec<(&'a PreviewPicture, Option<Rect>)> {
        let undrawn = self
            .by_layout_error
            .get(&*found.message)
            .into_iter()
            .flatten();
        let mut places = Vec::from_iter(undrawn.map(|&picture| (picture, None)));
        for card in &found.cards {
            for &(picture, shown) in self.by_card.get(&*card.name).into_iter().flatten() {
                places.extend(areas(card, shown).into_iter().map(|area| (picture, area)));
            }
        }
        places
    }
}

/// An id that lasts from one save to the next. It leaves out the line, which moves with any edit
/// above it, so `occurrences` numbers the problems that have the same message and file.
fn id_of(found: &Diagnostic, occurrences: &mut FxHashMap<Fingerprint, usize>) -> String {
    let file = found.span.as_ref().map_or("", Span::file);
    let hash = Fingerprint::of_bytes(found.message.as_bytes()).and(file.as_bytes());
    let count = occurrences.entry(hash).or_default();
    *count += 1;
    format!("p{hash}-{count}")
}

/// One entry for each time that the card's fault shows on this side of it.
fn areas(card: &BlamedCard, shown: &ShownFace) -> Vec<Option<Rect>> {
    if card.spots.is_empty() && shown.is_first {
        return vec![shown.seat];
    }
    let face = shown.face.to_bytes();
    let spots = card.spots.iter().filter(|spot| spot.face == face);
    spots.map(|spot| shown.seat.or(spot.area)).collect()
}
