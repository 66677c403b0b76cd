//! What the preview shows: the last deck that built, and the problems of the latest try.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::build::{Content, Kind, Output, Plan};
use crate::color::Sight;
use crate::diag::Diagnostic;
use crate::frame::{Fingerprint, Frame};
use crate::geom::{Length, inch};
use crate::layout::card::{Face, Printable};
use crate::source::text_of;

/// How much bleed is drawn round each card, for the guides to show.
const BLEED: Length = inch(0.125);

/// How many problems the page lists.
const SHOWN_PROBLEMS: usize = 100;

/// One build of the deck, ready to serve.
#[derive(Default)]
pub struct Snapshot {
    description: Value,
    /// By an address made from the picture's fingerprint, so a browser fetches only what changed.
    pub pictures: FxHashMap<String, Frame>,
    pub rules: Option<String>,
}

#[derive(Default)]
struct Latest {
    version: u64,
    good: Arc<Snapshot>,
    problems: Vec<Value>,
}

/// What the watcher publishes and the server reads.
#[derive(Default)]
pub struct Shared {
    latest: Mutex<Latest>,
    changed: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Latest> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Without a plan, the last good one stays on show.
    pub fn publish(&self, plan: Option<Plan>, diagnostics: &[Diagnostic]) {
        let snapshot = plan.map(Snapshot::of);
        let mut worst_first = Vec::from_iter(diagnostics);
        worst_first.sort_by_key(|found| Reverse(found.severity));
        let mut problems = Vec::new();
        for found in worst_first.into_iter().take(SHOWN_PROBLEMS) {
            problems.push(json!({ "severity": found.severity, "text": found.render(false) }));
        }

        let mut latest = self.lock();
        latest.version += 1;
        latest.problems = problems;
        if let Some(snapshot) = snapshot {
            latest.good = Arc::new(snapshot);
        }
        self.changed.notify_all();
    }

    /// The last build that had no errors.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.lock().good.clone()
    }

    /// The state as JSON, once it is other than version `seen` or a while has passed.
    pub fn state_after(&self, seen: u64) -> String {
        let waited =
            self.changed
                .wait_timeout_while(self.lock(), Duration::from_secs(20), |latest| {
                    latest.version == seen
                });
        let (latest, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let sights =
            Sight::ALL.map(|sight| json!({ "name": sight.name(), "matrix": sight.matrix() }));
        let state = json!({
            "version": latest.version,
            "deck": latest.good.description,
            "problems": latest.problems,
            "sights": sights,
        });
        state.to_string()
    }
}

impl Snapshot {
    fn of(plan: Plan) -> Self {
        let mut snapshot = Self::default();
        let cards = snapshot.fronts(&plan.project.cards);
        let backs = snapshot.backs(&plan.project.cards);
        let mut sheets = Vec::new();
        let mut rules = Vec::new();
        let mut html = None;
        for output in plan.outputs {
            match (&output.kind, &output.content) {
                (Kind::Sheets { .. }, _) => sheets.extend(snapshot.pages(output)),
                (Kind::Rules { .. }, _) => rules.extend(snapshot.pages(output)),
                (Kind::RulesPage, Content::Text(page)) => {
                    html = Some(format!(
                        "/rules.html?{}",
                        Fingerprint::of_bytes(page.as_bytes())
                    ));
                    snapshot.rules = Some(page.clone());
                }
                _ => {}
            }
        }
        snapshot.description = json!({
            "name": plan.project.deck.name,
            "cards": cards,
            "backs": backs,
            "sheets": sheets,
            "rules": rules,
            "html": html,
        });
        snapshot
    }

    fn fronts(&mut self, cards: &[Printable]) -> Vec<Value> {
        let mut fronts = Vec::new();
        for piece in cards.iter().flat_map(Printable::pieces) {
            let Printable { card, front, .. } = piece;
            let words: Vec<_> = card
                .fields
                .iter()
                .map(|field| text_of(&field.value))
                .collect();
            let caption = format!("{} × {}", card.count, piece.titled(&card.distinct_label()));
            fronts.push(self.face(front, caption, &words.join(" ")));
        }
        fronts
    }

    /// Each distinct back once.
    fn backs(&mut self, cards: &[Printable]) -> Vec<Value> {
        let mut backs = Vec::new();
        let mut seen = BTreeSet::new();
        for Printable { card, back, .. } in cards.iter().flat_map(Printable::pieces) {
            if let Some(back) = back
                && seen.insert(back.fingerprint)
            {
                backs.push(self.face(back, format!("Back {}", seen.len()), &card.name));
            }
        }
        backs
    }

    fn pages(&mut self, output: Output) -> Vec<Value> {
        let Content::Pdf(document) = output.content else {
            return Vec::new();
        };
        let name = output.kind.file_name();
        let mut pages = Vec::new();
        for (number, page) in (1..).zip(document.pages) {
            pages.push(self.picture(page.frame, format!("{name}, page {number}")));
        }
        pages
    }

    fn picture(&mut self, frame: Frame, caption: String) -> Value {
        let url = format!("/pictures/{}.svg", frame.fingerprint());
        let description = json!({ "url": url, "caption": caption, "width": frame.size.w.mm(), "height": frame.size.h.mm() });
        self.pictures.insert(url, frame);
        description
    }

    fn face(&mut self, face: &Face, caption: String, words: &str) -> Value {
        let mut description = self.picture(face.frame(BLEED), caption);
        description["bleed"] = BLEED.mm().into();
        description["safe"] = Face::safe_margin(face.size).mm().into();
        if face.contour.is_shaped() {
            description["outlines"] = outlines(face);
        }
        description["words"] = words.into();
        description
    }
}

/// The corners of a shaped face's trim and of its safe zone, in millimetres across its picture.
fn outlines(face: &Face) -> Value {
    let trim = face.size.at(BLEED, BLEED);
    let safe = face.contour.inset(trim, Face::safe_margin(face.size));
    let [trim, safe] = [trim, safe].map(|area| {
        let corners = face.contour.corners(area).into_iter();
        Vec::from_iter(corners.map(|corner| [corner.x.mm(), corner.y.mm()]))
    });
    json!({ "trim": trim, "safe": safe })
}
