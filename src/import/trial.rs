//! Draws the deck with the real engine, and tries again with more room until its words fit.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use resvg::usvg::fontdb::Database;

use super::pictures::PictureCopy;
use super::plan::ImportPlan;
use super::{DeckKind, Import, NewFile, compose};
use crate::base::diag::{Diagnostic, DiagnosticKind, Report, Severity};
use crate::base::geom::CardSize;
use crate::base::progress::Progress;
use crate::compile::{CardRequest, Project};
use crate::picture::bitmap::upright_size;
use crate::source::{MemoryWorld, PathKind, Place, World};

/// How many times fonts are added for the characters that are still missing.
const FONT_ROUNDS: usize = 3;

/// One way to set the cards.
#[derive(Clone, PartialEq)]
pub struct Attempt {
    pub size: Option<String>,
    /// The least size of the text, in points.
    pub floor: u8,
    /// Whether text may go on to the back and to more cards.
    pub continues: bool,
    /// Whether the layout is `standard`, and not the kind's own.
    pub is_standard: bool,
}

impl Attempt {
    /// The attempts to make, with the least change to the cards first. All have any `chosen` size.
    fn sequence(plan: &ImportPlan, chosen: Option<String>) -> Vec<Self> {
        let steps: &[(&str, u8, bool)] = match plan.kind() {
            DeckKind::Flash => &[
                ("88.9x63.5mm", 7, false),
                ("88.9x63.5mm", 6, false),
                ("5x3in", 6, false),
                ("5x3in", 7, true),
                ("6x4in", 7, true),
            ],
            DeckKind::Memory => &[("2.5x2.5in", 7, false), ("square", 6, false)],
            DeckKind::Trumps => &[("", 7, false), ("tarot", 7, false), ("jumbo", 6, false)],
            _ => &[
                ("", 7, false),
                ("", 6, false),
                ("", 7, true),
                ("tarot", 7, true),
                ("jumbo", 7, true),
            ],
        };
        let mut attempts = Vec::from_iter(steps.iter().map(|&(size, floor, continues)| {
            Self {
                size: chosen
                    .clone()
                    .or((!size.is_empty()).then(|| size.to_owned())),
                floor,
                continues,
                is_standard: false,
            }
        }));
        attempts.dedup();
        if plan.suits_standard() {
            attempts.insert(0, attempts[0].clone());
            attempts[0].is_standard = true;
        }
        attempts
    }
}

/// A deck file, and what drawing it showed.
pub struct Trial {
    pub attempt: Attempt,
    /// The installed families that it falls back on.
    pub fonts: Vec<String>,
    pub deck: String,
    /// What `check` would say of it, apart from how its art is cropped and how sharp it is.
    pub findings: Vec<Diagnostic>,
    /// How many cards it prints, with their copies.
    pub cards: u64,
    /// Further families that would print characters which its fonts lack.
    fonts_wanted: Vec<String>,
}

impl Trial {
    fn count(&self, severity: Severity) -> usize {
        let found = self.findings.iter().filter(|it| it.severity == severity);
        found.map(|fault| fault.cards.len().max(1)).sum()
    }

    /// Errors and then warnings, counted by card.
    fn faults(&self) -> (usize, usize) {
        (self.count(Severity::Error), self.count(Severity::Warning))
    }

    /// Whether the next attempt might do better.
    fn may_improve(&self) -> bool {
        let is_overflow = |fault: &Diagnostic| fault.kind == DiagnosticKind::Overflow;
        self.findings.iter().any(is_overflow)
            || (self.attempt.is_standard && self.faults() > (0, 0))
    }
}

/// The first attempt whose words fit, or else the one with the fewest faults.
pub fn best(
    plan: &ImportPlan,
    files: &BTreeMap<String, NewFile>,
    import: &Import,
    progress: &Progress,
) -> Trial {
    let blanks = blanks(plan);
    let mut held = Vec::new();
    let mut pictures = BTreeMap::new();
    for (path, file) in files {
        match file {
            NewFile::Bytes(bytes) => held.push((path.as_str(), bytes.as_slice())),
            NewFile::Edited(_, text) => held.push((path.as_str(), text.as_bytes())),
            NewFile::Picture(_) if blanks.contains_key(path) => {
                held.push((path.as_str(), blanks[path].as_bytes()));
            }
            NewFile::Picture(original) => {
                held.push((path.as_str(), &[]));
                pictures.insert(PathBuf::from(path), original.clone());
            }
        }
    }
    let runner = TrialRunner {
        plan,
        files: MemoryWorld::holding(&held),
        pictures,
        dir: import.dir,
        host: import.file.world(),
        progress,
    };
    let chosen = import.answers.card_size.map(|size| {
        let mut card = CardSize::from(size);
        card.contour = import.answers.card_contour;
        card.as_option()
    });
    let sequence = Attempt::sequence(plan, chosen);
    let mut best = runner.draw(&sequence[0], Vec::new());
    // One family may have only some of the symbols that are missing.
    for _ in 0..FONT_ROUNDS {
        let mut fonts = best.fonts.clone();
        for family in &best.fonts_wanted {
            if !fonts.contains(family) {
                fonts.push(family.clone());
            }
        }
        if fonts == best.fonts {
            break;
        }
        best = runner.draw(&sequence[0], fonts);
    }
    let mut may_improve = best.may_improve();
    for attempt in &sequence[1..] {
        if !may_improve {
            break;
        }
        let next = runner.draw(attempt, best.fonts.clone());
        may_improve = next.may_improve();
        if next.faults() < best.faults() {
            best = next;
        }
    }
    best
}

/// By path, an SVG of the same shape for each bitmap of the art. Whether words fit depends on no
/// pixel, and decoding photos and finding their faces would take most of the time.
fn blanks(plan: &ImportPlan) -> BTreeMap<String, String> {
    let art = plan.pictures.iter().filter(|it| it.field.ends_with("art"));
    let blank = |picture: &PictureCopy| {
        let [w, h] = upright_size(&picture.file).ok()?;
        let svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {w} {h}'>\
             <rect width='{w}' height='{h}' fill='gray'/></svg>"
        );
        Some((picture.path.clone(), svg))
    };
    art.flat_map(|it| it.found.values())
        .filter_map(blank)
        .collect()
}

/// What every attempt has in common.
struct TrialRunner<'a> {
    plan: &'a ImportPlan,
    files: Arc<dyn World>,
    pictures: BTreeMap<PathBuf, Place>,
    dir: &'a Path,
    host: &'a Arc<dyn World>,
    progress: &'a Progress,
}

impl TrialRunner<'_> {
    fn draw(&self, attempt: &Attempt, fonts: Vec<String>) -> Trial {
        let deck = compose::deck(self.plan, attempt, &fonts);
        let world: Arc<dyn World> = Arc::new(NewFolder {
            dir: self.dir.to_owned(),
            deck: MemoryWorld::holding(&[("deck.toml", &deck)]),
            files: self.files.clone(),
            pictures: self.pictures.clone(),
            host: self.host.clone(),
        });
        let request = CardRequest::default();
        let report = Report::default();
        let file = Place::new(&world, self.dir.join("deck.toml"));
        let mut cards = 0;
        let mut fonts_wanted = Vec::new();
        if let Some(project) = Project::load(&file, &request, &report, self.progress) {
            cards = project.deck.cards.iter().map(|card| card.count).sum();
            fonts_wanted = project.assets.fonts.wanted(&project.deck.language, &*world);
            project.report_on_fonts(&*world, &report);
        }
        let mut findings = report.take();
        // Only the real picture can tell whether a crop loses anything.
        findings.retain(|it| it.kind != DiagnosticKind::HeavyCrop);
        Trial {
            attempt: attempt.clone(),
            fonts,
            deck,
            findings,
            cards,
            fonts_wanted,
        }
    }
}

/// The new folder as it will be, on a computer with this one's fonts.
struct NewFolder {
    dir: PathBuf,
    deck: Arc<dyn World>,
    files: Arc<dyn World>,
    /// The originals of the pictures that have no blank, which are empty in `files`.
    pictures: BTreeMap<PathBuf, Place>,
    host: Arc<dyn World>,
}

impl NewFolder {
    fn inside<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.dir).unwrap_or(path)
    }
}

impl World for NewFolder {
    fn find(&self, path: &Path) -> io::Result<PathKind> {
        let path = self.inside(path);
        if let Some(original) = self.pictures.get(path) {
            return original.world().find(original.path());
        }
        self.deck.find(path).or_else(|_| self.files.find(path))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = self.inside(path);
        if let Some(original) = self.pictures.get(path) {
            return original.world().read(original.path());
        }
        self.deck.read(path).or_else(|_| self.files.read(path))
    }

    fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        self.files.list(self.inside(path))
    }

    fn installed_fonts(&self) -> &Database {
        self.host.installed_fonts()
    }
}
