//! The options that `build`, `check` and `preview` share, and the planning of their decks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::value_parser;

use super::console::{Failure, Outcome};
use super::decks;
use super::disk::Disk;
use super::options::{CardArgs, Printing, local_paper};
use super::sheets::SheetArgs;
use super::staging::Ledger;
use crate::base::diag::{Report, error};
use crate::base::geom::{Length, pt};
use crate::base::progress::Progress;
use crate::export::pdf::Resolution;
use crate::layout::rules::Colors;
use crate::layout::sheet::Sides;
use crate::plan::{Goal, Kind, Options, Parts, Plan, Print, Run};
use crate::source::Paper;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Cards,
    Backs,
    Rules,
}

// What is to be printed, and how.
#[derive(clap::Args)]
pub struct JobArgs {
    /// Only these parts; give several with commas
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    only: Vec<Part>,
    /// The type size of the large-print rules, from 18 to 48
    #[arg(long, value_name = "PT", default_value = "18", value_parser = rules_size)]
    rules_size: Length,
    /// The colours of the large-print rules
    #[arg(
        long,
        value_name = "COLORS",
        value_enum,
        default_value_t,
        alias = "rules-colours"
    )]
    rules_colors: Colors,
    /// Resample pictures to this resolution [default: 450, for large ones only]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(10..=4800))]
    dpi: Option<u32>,
    #[command(flatten)]
    pub cards: CardArgs,
    #[command(flatten)]
    sheets: SheetArgs,
}

fn rules_size(text: &str) -> Result<Length, String> {
    match text.trim().trim_end_matches("pt").parse() {
        Ok(points @ 18.0..=48.0) => Ok(pt(points)),
        _ => Err("give a size from 18 to 48".to_owned()),
    }
}

impl JobArgs {
    fn wants(&self, part: Part) -> bool {
        self.only.is_empty() || self.only.contains(&part)
    }

    /// The paper and sheet options, once they are known to suit the parts that are wanted.
    pub fn printing(&self, report: &Report) -> Outcome<Printing> {
        let only_backs = self.only.contains(&Part::Backs) && !self.wants(Part::Cards);
        if only_backs && self.sheets.sides != Sides::Separate {
            let fault = error!(Usage, "with this --sides there is no file of backs");
            return Err(Failure::Usage(
                fault.hint("use --only cards, or --sides separate"),
            ));
        }
        self.sheets.printing(report)
    }

    /// The paper of the rules. Index cards are meant for the cards, if those are printed too.
    pub fn rules_paper(&self, printing: Printing) -> Paper {
        let paper = printing.options.paper;
        let has_sheets = self.wants(Part::Cards) || self.wants(Part::Backs);
        if has_sheets && paper.is_index_card() {
            local_paper().0
        } else {
            paper
        }
    }

    /// `changed_since` is the output folder, if only what changed since its last full build is wanted.
    pub fn options(
        &self,
        printing: Printing,
        changed_since: Option<&PathBuf>,
        disk: &Arc<Disk>,
    ) -> Options {
        let print = Print {
            // Watching what the build itself writes would start it again.
            changed_since: changed_since.map(Disk::own_place),
            ..self.print(printing)
        };
        Options {
            cards: self.cards.request(disk),
            goal: Goal::Print(print),
        }
    }

    /// How all of the deck is to be printed.
    pub fn print(&self, printing: Printing) -> Print {
        Print {
            parts: Parts {
                cards: self.wants(Part::Cards),
                backs: self.wants(Part::Backs),
                rules: self.wants(Part::Rules),
            },
            sheets: printing.options,
            rules_paper: self.rules_paper(printing),
            rules_size: self.rules_size,
            rules_colors: self.rules_colors,
            resolution: self.dpi.map_or(Resolution::Auto, Resolution::AtMost),
            changed_since: None,
        }
    }
}

/// Finds the decks that are named, and plans those that it finds. `output` is the folder that
/// they are to be written into, if any.
pub fn plan(
    named: &[PathBuf],
    options: &Options,
    output: Option<&Path>,
    disk: &Arc<Disk>,
    report: &Report,
    progress: &Progress,
) -> Vec<Plan> {
    let mut files = Vec::new();
    for name in named {
        files.extend(report.ok(decks::locate(name, disk)));
    }
    let holds_whole_deck = |folder: &Path| {
        let Some(folder) = output.map(|output| output.join(folder)) else {
            return false;
        };
        match Ledger::of(&folder) {
            Ok(ledger) if !ledger.files.is_empty() => ledger.has_whole_deck_in(&folder),
            // Only a build of the whole deck leaves a record.
            _ => folder.join(Kind::Record.file_name()).exists(),
        }
    };
    let run = Run {
        options,
        world: &**disk,
        holds_whole_deck: &holds_whole_deck,
        progress,
    };
    let plans = run.plan_all(&files, report);
    disk.report_refusals(report);
    plans
}
