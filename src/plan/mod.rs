//! Plans a run: which outputs a deck and some options give. `build` and `export` write them,
//! `check` tries them, and `preview` shows them.
//!
//! A part of a deck or a draft never takes the whole deck's file names. Names are chosen here and
//! not when writing, since a Tabletop Simulator object holds its folder's path.

mod clashes;
mod coverage;
mod export;
mod imposition;
mod manuscript;
mod output;
mod print;
mod printer;
mod record;
mod rulebook;
mod rules;
mod steps;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub use coverage::Coverage;
pub use export::{Export, Host, Shop};
pub use manuscript::manuscript;
pub use output::{Encoder, Output, OutputContent, OutputKind, RulesText, SheetSide};
pub use print::{Print, PrintParts};
pub use printer::{PrinterProfile, test_sheet};
pub use record::ObsoleteCard;
pub use rulebook::RulebookPrint;
pub use steps::printing_steps;

use crate::base::diag::{Hint, Report};
use crate::base::progress::Progress;
use crate::compile::{CardRequest, Project, reword_for_rulebook};
use crate::deck::Filter;
use crate::export::pdf::Resolution;
use crate::layout::sheet::Registration;
use crate::source::{Place, World};

/// All that is asked of a run, apart from its decks.
pub struct RunOptions {
    pub cards: CardRequest,
    pub goal: Goal,
}

impl RunOptions {
    /// Asks of the cards whatever the goal needs.
    pub fn new(mut cards: CardRequest, goal: Goal) -> Self {
        cards.selection.lists_texts = matches!(goal, Goal::Export(Export::Translation { .. }));
        Self { cards, goal }
    }
}

/// What to make of the cards.
pub enum Goal {
    /// Sheets and rules for a home printer.
    Print(Print),
    Export(Export),
    /// Only the forms of the rules that are easy to read.
    Rulebook(RulebookPrint),
}

/// A run's options, and its ways to the outside.
pub struct Planner<'a> {
    pub options: &'a RunOptions,
    /// Where an installed font is looked for, even for a bundled deck.
    pub world: &'a dyn World,
    /// Whether a folder under the output folder has files of a whole deck.
    pub holds_whole_deck: &'a (dyn Fn(&Path) -> bool + Sync),
    pub progress: &'a Progress,
}

/// One deck's outputs, laid out but not yet encoded.
pub struct Plan {
    pub project: Project,
    /// Where they go, under the output folder.
    pub folder: PathBuf,
    pub outputs: Vec<Output>,
    pub coverage: Coverage,
    /// Whether its files, or an export's folder, have names of their own, to spare the whole deck's.
    pub is_set_apart: bool,
    pub tally: SheetTally,
    /// What a person needs to know to use an export.
    pub advice: Hint,
    resolution: Resolution,
    supersedes: Supersedes,
    /// Added to each file's name, where the files and not their folder are set apart.
    file_suffix: &'static str,
}

/// What is on the sheets.
#[derive(Default)]
pub struct SheetTally {
    pub cards: u64,
    /// How many of them have a text that continues.
    pub continuing: u64,
    /// The further cards that those take, which are not counted among the cards.
    pub further: u64,
    pub sheets: usize,
    /// These are not counted among the cards.
    pub extras: usize,
    /// Whether they are all on the last sheet, and leave it no empty slot.
    pub extras_fill_last_sheet: bool,
    /// A cutting machine's marks, which are the same on every sheet.
    pub registration: Option<Registration>,
    /// Whether a two-sided marker's back is printed as a card, there being no backs.
    pub has_loose_back: bool,
    /// Set if only the changed cards are printed.
    pub to_throw_away: Option<Vec<ObsoleteCard>>,
}

/// The outputs of earlier runs that would no longer match what is beside them.
enum Supersedes {
    Everything,
    These(Vec<OutputKind>),
}

impl Planner<'_> {
    /// Plans the decks side by side. Each has its own report, so that the order of messages is fixed.
    pub fn plan_all(&self, decks: &[Place], report: &Report) -> Vec<Plan> {
        let reports: Vec<Report> = decks.iter().map(|_| Report::default()).collect();
        let plans = decks
            .par_iter()
            .zip(&reports)
            .filter_map(|(deck, own)| self.plan(deck, own))
            .collect();
        for own in reports {
            report.extend(own.take());
        }
        plans
    }

    /// Plans as much as it can. The plan is fit to write only if no error is reported.
    pub fn plan(&self, deck: &Place, report: &Report) -> Option<Plan> {
        let RunOptions { cards, goal } = self.options;
        let project = Project::load(deck, cards, report, self.progress)?;
        let plan = match goal {
            Goal::Print(print) => {
                let mut plan = print.plan(project, &cards.filter, report);
                if self.must_set_apart(&plan) {
                    plan.is_set_apart = true;
                    plan.file_suffix = plan.coverage.suffix();
                }
                plan
            }
            Goal::Export(export) => export.plan(project, self, report),
            Goal::Rulebook(print) => print.plan(project, report),
        };
        plan.project.finish_report(self.world, report);
        if plan.project.deck.rulebook.is_some() {
            reword_for_rulebook(report);
        }
        Some(plan)
    }

    fn must_set_apart(&self, plan: &Plan) -> bool {
        matches!(plan.coverage, Coverage::Selected | Coverage::Draft)
            && (self.holds_whole_deck)(&plan.folder)
    }
}

impl Plan {
    /// With nothing in it yet.
    fn new(project: Project, filter: &Filter) -> Self {
        Self {
            folder: PathBuf::from(&project.deck.id),
            coverage: Coverage::of(project.purpose, filter),
            is_set_apart: false,
            file_suffix: "",
            project,
            outputs: Vec::new(),
            tally: SheetTally::default(),
            advice: Hint::default(),
            resolution: Resolution::Auto,
            supersedes: Supersedes::Everything,
        }
    }

    /// Whether one of the outputs is of this kind.
    pub fn has(&self, kind: &OutputKind) -> bool {
        self.outputs.iter().any(|output| output.kind == *kind)
    }

    /// The name in its folder of an output of this kind.
    pub fn file_name(&self, kind: &OutputKind) -> String {
        suffixed(kind, self.file_suffix)
    }

    /// Whether a file from an earlier run is out of date, if this run does not write it again. The
    /// whole deck outdates the parts and drafts that were set apart from it.
    pub fn supersedes(&self, file_name: &str) -> bool {
        let Supersedes::These(kinds) = &self.supersedes else {
            return true;
        };
        let suffixes: &[&str] = match self.coverage {
            Coverage::Whole => &["", Coverage::Selected.suffix(), Coverage::Draft.suffix()],
            _ => &[self.file_suffix],
        };
        let is_named = |kind| suffixes.iter().any(|end| suffixed(kind, end) == file_name);
        kinds.iter().any(is_named)
    }

    /// How many steps of progress it takes to encode the outputs.
    pub fn steps(&self) -> u64 {
        self.outputs
            .iter()
            .map(|output| output.content.steps())
            .sum()
    }

    /// What turns the outputs into bytes.
    pub fn encoder<'a>(&self, progress: &'a Progress) -> Encoder<'a> {
        Encoder::new(self.resolution, progress)
    }
}

/// A file's name, with the suffix before its extension.
fn suffixed(kind: &OutputKind, suffix: &str) -> String {
    kind.file_name().replacen('.', &format!("{suffix}."), 1)
}
