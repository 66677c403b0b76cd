//! Ties each diagnostic to the pictures on which it shows, and each picture to its faults.

use std::cmp::Reverse;
use std::fmt;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::picture::{Picture, Shown};
use crate::base::diag::{Blamed, Diagnostic, Severity, Span, list, plural};
use crate::base::geom::Rect;
use crate::frame::Fingerprint;

/// How many problems are listed.
const LISTED: usize = 100;

/// The problems of one save.
#[derive(Default)]
pub struct Problems {
    /// Of all of them, listed or not.
    pub counts: Counts,
    /// The worst first.
    pub listed: Vec<Problem>,
    /// By the picture's id. These may name a problem that is not listed.
    faults: FxHashMap<String, Vec<Fault>>,
}

/// How many problems there are of each severity.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub struct Counts {
    pub error: usize,
    warning: usize,
    note: usize,
}

/// A diagnostic as the page lists it.
#[derive(Serialize)]
pub struct Problem {
    id: String,
    severity: Severity,
    message: String,
    /// As the terminal shows it.
    text: String,
    /// The ids of the faces that have it, and then those of their sheets.
    pictures: Vec<String>,
}

/// A problem on one picture.
#[derive(PartialEq, Serialize)]
pub struct Fault {
    problem: String,
    severity: Severity,
    /// Left, top, width and height, from the corner of the trim. On a sheet, it is the whole card.
    area: Option<[f32; 4]>,
}

impl Problems {
    /// Finds the cards of each diagnostic among the pictures. `describe` words it for the front.
    pub fn new<'a>(
        mut diagnostics: Vec<Diagnostic>,
        pictures: impl Iterator<Item = &'a Picture>,
        describe: impl Fn(&Diagnostic) -> String,
    ) -> Self {
        let index = Index::new(pictures);
        diagnostics.sort_by_key(|found| Reverse(found.severity));
        let mut problems = Self::default();
        let mut namesakes = FxHashMap::default();
        for found in &diagnostics {
            problems.counts.add(found.severity);
            let id = id_of(found, &mut namesakes);
            let mut touched = Vec::new();
            for (picture, area) in index.places_of(found) {
                if problems.mark(picture, Fault::new(&id, found.severity, area)) {
                    touched.push(picture);
                }
            }
            if problems.listed.len() < LISTED {
                problems
                    .listed
                    .push(Problem::new(id, found, describe(found), touched));
            }
        }
        problems
    }

    /// Returns whether the picture did not yet have that problem.
    fn mark(&mut self, picture: &Picture, fault: Fault) -> bool {
        let faults = self.faults.entry(picture.id.clone()).or_default();
        let is_new = faults
            .last()
            .is_none_or(|last| last.problem != fault.problem);
        if !faults.contains(&fault) {
            faults.push(fault);
        }
        is_new
    }

    /// The worst first.
    pub fn on(&self, picture: &Picture) -> &[Fault] {
        self.faults.get(&picture.id).map_or(&[], Vec::as_slice)
    }
}

/// Finds pictures by what a diagnostic says.
#[derive(Default)]
struct Index<'a> {
    by_card: FxHashMap<&'a str, Vec<(&'a Picture, &'a Shown)>>,
    by_message: FxHashMap<&'a str, Vec<&'a Picture>>,
}

impl<'a> Index<'a> {
    fn new(pictures: impl Iterator<Item = &'a Picture>) -> Self {
        let mut index = Self::default();
        for picture in pictures {
            for shown in &picture.shows {
                let showing = index.by_card.entry(&shown.card).or_default();
                showing.push((picture, shown));
            }
            for message in &picture.lacks {
                index.by_message.entry(message).or_default().push(picture);
            }
        }
        index
    }

    /// Each picture that has the fault, with its area if that is known.
    fn places_of(&self, found: &Diagnostic) -> Vec<(&'a Picture, Option<Rect>)> {
        let lacking = self.by_message.get(&*found.message).into_iter().flatten();
        let mut places = Vec::from_iter(lacking.map(|&picture| (picture, None)));
        for card in &found.cards {
            for &(picture, shown) in self.by_card.get(&*card.name).into_iter().flatten() {
                places.extend(areas(card, shown).into_iter().map(|area| (picture, area)));
            }
        }
        places
    }
}

/// Leaves the line out, since it moves with any edit above it. `namesakes` counts those alike.
fn id_of(found: &Diagnostic, namesakes: &mut FxHashMap<Fingerprint, usize>) -> String {
    let file = found.span.as_ref().map_or("", Span::file);
    let print = Fingerprint::of_bytes(found.message.as_bytes()).and(file.as_bytes());
    let count = namesakes.entry(print).or_default();
    *count += 1;
    format!("p{print}-{count}")
}

/// One entry for each time that the card's fault shows on this side of it.
fn areas(card: &Blamed, shown: &Shown) -> Vec<Option<Rect>> {
    if card.spots.is_empty() && shown.is_first {
        return vec![shown.seat];
    }
    let face = shown.face.to_bytes();
    let spots = card.spots.iter().filter(|spot| spot.face == face);
    spots.map(|spot| shown.seat.or(spot.area)).collect()
}

impl Problem {
    fn new(id: String, found: &Diagnostic, text: String, mut pictures: Vec<&Picture>) -> Self {
        pictures.sort_by_key(|picture| picture.cut.is_none());
        Self {
            id,
            severity: found.severity,
            message: found.message.clone(),
            text,
            pictures: pictures.iter().map(|picture| picture.id.clone()).collect(),
        }
    }
}

impl Fault {
    fn new(problem: &str, severity: Severity, area: Option<Rect>) -> Self {
        Self {
            problem: problem.to_owned(),
            severity,
            area: area.map(|area| [area.x, area.y, area.w, area.h].map(|length| length.mm())),
        }
    }
}

impl Counts {
    fn add(&mut self, severity: Severity) {
        match severity {
            Severity::Error => self.error += 1,
            Severity::Warning => self.warning += 1,
            Severity::Note => self.note += 1,
        }
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::default() {
            return f.write_str("No problems.");
        }
        let all = [
            (self.error, "error"),
            (self.warning, "warning"),
            (self.note, "note"),
        ];
        let present = all.into_iter().filter(|(count, _)| *count > 0);
        let counts = list(present.map(|(count, noun)| plural(count, noun)));
        write!(f, "{counts}: see the page.")
    }
}
