//! Diagnostics as data: what is wrong, where, on which cards, and what to do about it.

mod guard;
mod hint;
mod kind;
mod span;
mod suggest;

use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use crate::base::geom::Rect;
use crate::base::sync::locked;
pub use guard::guard_decoder;
pub(crate) use hint::hint;
pub use hint::{Hint, Remedy, Setting, Task};
pub use kind::DiagnosticKind;
pub use span::{SourceFile, Span};
pub use suggest::{did_you_mean, list, nearest, plural};

/// A value, or the diagnostic that says why there is none.
pub type Result<T> = std::result::Result<T, Diagnostic>;

/// How much a diagnostic matters, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A choice that cutdeck made, and that may be right. Its hint names the key that settles it.
    Note,
    /// The print is surely worse than was meant. It fails `--strict`.
    Warning,
    /// It stops the run.
    Error,
}

impl std::fmt::Display for Severity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// One thing that is wrong.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub kind: DiagnosticKind,
    pub message: String,
    pub span: Option<Span>,
    pub hint: Option<Hint>,
    /// Every card concerned. The terminal names a few, and the preview marks them all.
    pub cards: Vec<BlamedCard>,
    /// A character that no font has. A later stage merges such errors, and looks for a font.
    pub missing_glyph: Option<char>,
    /// Whether it kept a whole file from being read, so that the deck is not known.
    pub is_unparsed: bool,
    /// Whether a limit on work was reached, which is slow to find again on every further card.
    pub is_runaway: bool,
    /// Whether it is an error that a draft lets pass as a warning.
    pub is_excused: bool,
    /// Where it is on its card. It is boxed to keep every `Result` small.
    pub area: Option<Box<Rect>>,
    /// What it is about: a picture's path, or the lists of a file among which to choose.
    pub subjects: Option<Arc<Vec<String>>>,
}

/// A card that a diagnostic concerns.
#[derive(Clone, Debug)]
pub struct BlamedCard {
    /// As messages name it.
    pub name: String,
    /// Empty if the fault is the card's as a whole, and was not found by drawing it.
    pub spots: Vec<FaultSpot>,
    /// The warning or note as this card had it, if that was counted with an earlier card's.
    own: Option<Arc<Diagnostic>>,
}

/// Where a fault shows on a card.
#[derive(Clone, Copy, Debug)]
pub struct FaultSpot {
    /// The fingerprint of the face.
    pub face: [u8; 16],
    pub area: Option<Rect>,
}

/// An error of a [`DiagnosticKind`], with a formatted message.
macro_rules! error {
    ($kind:ident, $($message:tt)*) => {
        $crate::base::diag::Diagnostic::new(
            $crate::base::diag::Severity::Error,
            $crate::base::diag::DiagnosticKind::$kind,
            format!($($message)*),
        )
    };
}

/// A warning of a [`DiagnosticKind`], with a formatted message.
macro_rules! warning {
    ($kind:ident, $($message:tt)*) => {
        $crate::base::diag::Diagnostic::new(
            $crate::base::diag::Severity::Warning,
            $crate::base::diag::DiagnosticKind::$kind,
            format!($($message)*),
        )
    };
}

/// A note of a [`DiagnosticKind`], with a formatted message.
macro_rules! note {
    ($kind:ident, $($message:tt)*) => {
        $crate::base::diag::Diagnostic::new(
            $crate::base::diag::Severity::Note,
            $crate::base::diag::DiagnosticKind::$kind,
            format!($($message)*),
        )
    };
}

pub(crate) use {error, note, warning};

impl Diagnostic {
    /// With no place and no hint yet. The macros call this.
    pub fn new(severity: Severity, kind: DiagnosticKind, message: String) -> Self {
        Self {
            severity,
            kind,
            message,
            span: None,
            hint: None,
            cards: Vec::new(),
            missing_glyph: None,
            is_unparsed: false,
            is_runaway: false,
            is_excused: false,
            area: None,
            subjects: None,
        }
    }

    /// Sets the place, unless a more exact one is already known.
    pub fn at(mut self, span: &Span) -> Self {
        self.span.get_or_insert_with(|| span.clone());
        self
    }

    /// Says what to do about it.
    pub fn hint(mut self, hint: impl Into<Hint>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Names what it is about, for a front that can offer a control for each.
    pub fn about(mut self, subjects: impl IntoIterator<Item: ToString>) -> Self {
        let names = subjects.into_iter().map(|subject| subject.to_string());
        self.subjects = Some(Arc::new(names.collect()));
        self
    }

    /// What [`Self::about`] named.
    pub fn subjects(&self) -> &[String] {
        self.subjects.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Marks it as a limit on work that was reached.
    pub fn runaway(mut self) -> Self {
        self.is_runaway = true;
        self
    }

    /// For a syntax error in `text`: points out a no-break space, which looks like any other.
    pub fn suspecting_spaces(self, text: &str) -> Self {
        if text.contains('\u{a0}') {
            self.hint(
                "there is a no-break space here, as pasted from a web page; retype the spaces",
            )
        } else {
            self
        }
    }

    /// Blames one card.
    pub fn card(self, name: &str) -> Self {
        self.cards(&[name])
    }

    /// Blames several cards.
    pub fn cards(mut self, names: &[&str]) -> Self {
        let blamed = names.iter().map(|&name| BlamedCard {
            name: name.to_owned(),
            spots: Vec::new(),
            own: None,
        });
        self.cards = blamed.collect();
        self
    }

    /// The same for its other cards, with the place and the hint of the first. `None` if it has
    /// no others.
    pub fn without_cards(mut self, is_dropped: impl Fn(&str) -> bool) -> Option<Self> {
        let mut cards = std::mem::take(&mut self.cards);
        cards.retain(|card| !is_dropped(&card.name));
        let first = cards.first()?.own.as_deref().unwrap_or(&self).clone();
        Some(Self { cards, ..first })
    }

    /// Merges another into this one, keeping the message and place of whichever has more cards.
    pub fn absorb(&mut self, mut other: Self) {
        if self.cards.len() < other.cards.len() {
            std::mem::swap(self, &mut other);
        }
        let names = self.cards.iter().map(|card| card.name.clone());
        let known: FxHashMap<String, usize> = names.zip(0..).collect();
        for card in other.cards {
            match known.get(&card.name) {
                Some(&index) => self.cards[index].spots.extend(card.spots),
                None => self.cards.push(card),
            }
        }
    }

    /// Whether it stops the run.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Collects the diagnostics of one run. A fault that many cards share is kept once, with them all.
#[derive(Default)]
pub struct Report(Mutex<Collected>);

#[derive(Default)]
struct Collected {
    list: Vec<Diagnostic>,
    /// Faults of cards are told apart by message alone, others by place too.
    index: FxHashMap<(String, Option<String>), usize>,
}

impl Report {
    fn lock(&self) -> MutexGuard<'_, Collected> {
        locked(&self.0)
    }

    /// Adds a diagnostic, or counts it with one that says the same.
    pub fn push(&self, mut new: Diagnostic) {
        if new.is_error()
            && new.missing_glyph.is_none()
            && let Some(advice) = new.span.as_ref().and_then(Span::advice)
            && let Some(hint) = &mut new.hint
            // It may have passed through another report.
            && !hint.words().contains(advice)
        {
            *hint += if hint.words().ends_with('?') {
                " Or, "
            } else {
                "; or, "
            };
            *hint += advice;
        }
        let place = new.span.as_ref().filter(|_| new.cards.is_empty());
        let key = (new.message.clone(), place.map(Span::to_string));
        let collected = &mut *self.lock();
        if let Some(&seen) = collected.index.get(&key) {
            let mut cards = std::mem::take(&mut new.cards);
            let own = (!new.is_error()).then(|| Arc::new(new));
            for card in cards.iter_mut().filter(|card| card.own.is_none()) {
                card.own.clone_from(&own);
            }
            collected.list[seen].cards.extend(cards);
        } else {
            collected.index.insert(key, collected.list.len());
            collected.list.push(new);
        }
    }

    /// Pushes each in turn.
    pub fn extend(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            self.push(diagnostic);
        }
    }

    /// Records the error, if there is one, so that the caller can go on to the next problem.
    pub fn ok<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    /// How many diagnostics have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.lock()
            .list
            .iter()
            .filter(|d| d.severity == severity)
            .count()
    }

    /// Whether the run must fail.
    pub fn has_errors(&self) -> bool {
        self.lock().list.iter().any(Diagnostic::is_error)
    }

    /// Whether an error kept a whole file from being read.
    pub fn has_unparsed(&self) -> bool {
        self.lock().list.iter().any(|fault| fault.is_unparsed)
    }

    /// Whether it has an error that a draft would mark on a card.
    pub fn has_errors_on_cards(&self) -> bool {
        let can_be_marked = |fault: &Diagnostic| {
            fault.is_error() && fault.area.is_some() && fault.missing_glyph.is_none()
        };
        self.lock().list.iter().any(can_be_marked)
    }

    /// Empties the report. The least serious come first, so that errors end up nearest the prompt.
    pub fn take(&self) -> Vec<Diagnostic> {
        let mut list = std::mem::take(&mut *self.lock()).list;
        list.sort_by_key(|diagnostic| diagnostic.severity);
        list
    }
}
