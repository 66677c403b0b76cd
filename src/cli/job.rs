//! The options that `build`, `check` and `preview` share, and the planning of a run's decks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::value_parser;

use super::console::{Console, Failure, Outcome};
use super::decks;
use super::disk::Disk;
use super::options::{CardArgs, PrintSetup, local_paper};
use super::sheets::SheetArgs;
use super::staging::Manifest;
use crate::base::diag::{Report, error};
use crate::base::geom::{Length, pt};
use crate::base::limits;
use crate::base::progress::Progress;
use crate::export::pdf::Resolution;
use crate::layout::rules::LargePrintColors;
use crate::layout::sheet::{Orientation, SheetOptions, SheetSides};
use crate::plan::{OutputKind, Plan, Planner, Print, PrintParts, RunOptions};
use crate::source::Paper;
use crate::studio::ProjectChoices;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum OnlyPart {
    Cards,
    Backs,
    Rules,
}

// What is to be printed, and how.
#[derive(clap::Args)]
pub struct JobArgs {
    /// Only these parts; give several with commas
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    only: Vec<OnlyPart>,
    #[command(flatten)]
    large_print: LargePrintArgs,
    /// Resample pictures to this resolution [default: 450, for large ones only]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(10..=4800))]
    dpi: Option<u32>,
    #[command(flatten)]
    pub cards: CardArgs,
    #[command(flatten)]
    sheets: SheetArgs,
}

// How large print looks.
#[derive(clap::Args)]
pub struct LargePrintArgs {
    /// The type size of the large-print rules, from 18 to 48
    #[arg(long, value_name = "PT", default_value = "18", value_parser = rules_size)]
    pub rules_size: Length,
    /// The colours of the large-print rules
    #[arg(
        long,
        value_name = "COLORS",
        value_enum,
        default_value_t,
        alias = "rules-colours"
    )]
    pub rules_colors: LargePrintColors,
}

fn rules_size(text: &str) -> Result<Length, String> {
    match text.trim().trim_end_matches("pt").parse() {
        Ok(points) if limits::RULES_SIZE.contains(&points) => Ok(pt(points)),
        _ => Err("give a size from 18 to 48".to_owned()),
    }
}

impl JobArgs {
    fn wants(&self, part: OnlyPart) -> bool {
        self.only.is_empty() || self.only.contains(&part)
    }

    /// Takes the page's choices of how to print, as if they had been typed.
    pub fn choose(&mut self, choices: &ProjectChoices) -> crate::base::diag::Result<()> {
        self.large_print.rules_size = pt(choices.rules_size);
        self.large_print.rules_colors = choices.rules_colors;
        self.sheets.sides = choices.sides;
        self.sheets.paper.flip = Some(choices.flip);
        self.sheets.paper.page.paper = Some(choices.paper()?);
        Ok(())
    }

    /// The paper and sheet options, once they are known to suit the parts that are wanted.
    pub fn setup(&self, report: &Report) -> Outcome<PrintSetup> {
        let only_backs = self.only.contains(&OnlyPart::Backs) && !self.wants(OnlyPart::Cards);
        if only_backs && self.sheets.sides != SheetSides::Separate {
            let fault = error!(Usage, "with this --sides there is no file of backs");
            return Err(Failure::Usage(
                fault.hint("use --only cards, or --sides separate"),
            ));
        }
        self.sheets.setup(report)
    }

    /// What an export would make of those options that it takes.
    pub fn export_paper(&self) -> Outcome<SheetOptions> {
        Ok(self.sheets.paper.setup(&Report::default())?.options)
    }

    /// Which way up the page is asked to be.
    pub fn orientation(&self) -> Orientation {
        self.sheets.orientation
    }

    /// Lets go of the photos and the printer profile, if they are those of this project.
    pub fn leave_out(&mut self, project: &Path) {
        self.cards.photos.take_if(|it| it.starts_with(project));
        let printer = &mut self.sheets.paper.printer;
        printer.take_if(|it| Path::new(it).starts_with(project));
    }

    /// The paper for the rules, the way up that they are printed. If the cards are on index cards,
    /// the rules get ordinary paper.
    pub fn rules_paper(&self, setup: PrintSetup) -> Paper {
        let paper = setup.options.paper;
        let has_sheets = self.wants(OnlyPart::Cards) || self.wants(OnlyPart::Backs);
        let paper = if has_sheets && paper.is_index_card() {
            local_paper().0
        } else {
            paper
        };
        self.sheets.orientation.turn(paper)
    }

    /// How all of the deck is to be printed.
    pub fn print(&self, setup: PrintSetup) -> Print {
        Print {
            parts: PrintParts {
                cards: self.wants(OnlyPart::Cards),
                backs: self.wants(OnlyPart::Backs),
                rules: self.wants(OnlyPart::Rules),
            },
            sheets: setup.options,
            rules_paper: self.rules_paper(setup),
            rules_size: self.large_print.rules_size,
            rules_colors: self.large_print.rules_colors,
            resolution: self.dpi.map_or(Resolution::Auto, Resolution::AtMost),
            changed_since: None,
        }
    }
}

/// One pass of a command that plans decks.
pub struct DeckJob {
    pub disk: Arc<Disk>,
    pub report: Report,
    pub progress: Progress,
    pub console: Console,
}

impl DeckJob {
    /// With nothing reported yet.
    pub fn new(disk: Arc<Disk>, console: Console) -> Self {
        Self {
            disk,
            report: Report::default(),
            progress: console.progress(),
            console,
        }
    }

    /// Finds the decks that are named, and plans those that it finds. `output` is the folder that
    /// they are to be written into, if any.
    pub fn plan(
        &self,
        named: &[PathBuf],
        options: &RunOptions,
        output: Option<&Path>,
    ) -> Vec<Plan> {
        let locate = |name: &PathBuf| self.report.ok(decks::locate(name, &self.disk));
        let files = Vec::from_iter(named.iter().filter_map(locate));
        let run = Planner {
            options,
            world: &*self.disk,
            holds_whole_deck: &|folder| output.is_some_and(|it| holds_whole_deck(&it.join(folder))),
            progress: &self.progress,
        };
        let plans = run.plan_all(&files, &self.report);
        self.disk.report_refusals(&self.report);
        plans
    }
}

fn holds_whole_deck(folder: &Path) -> bool {
    match Manifest::read(folder) {
        Ok(manifest) if !manifest.files.is_empty() => manifest.has_whole_deck_in(folder),
        // Only a build of the whole deck leaves a record.
        _ => folder.join(OutputKind::Record.file_name()).exists(),
    }
}
