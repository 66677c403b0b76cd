//! Plans what a home printer prints: sheets of cards and of backs, and the rules.

use super::imposition::Imposition;
use super::record::PrintRecord;
use super::{
    Coverage, Output, OutputContent, OutputKind, Plan, RulesText, SheetSide, Supersedes, rules,
};
use crate::base::diag::{Report, Result, plural};
use crate::base::geom::Length;
use crate::compile::{Project, Purpose};
use crate::deck::Filter;
use crate::export::pdf::Resolution;
use crate::frame::Page;
use crate::layout::rules::LargePrintColors;
use crate::layout::sheet::{self, CardSheet, SheetPage, SheetSides};
use crate::source::{Paper, Place};

/// How a deck is to be printed.
pub struct Print {
    pub parts: PrintParts,
    pub sheets: sheet::SheetOptions,
    pub rules_paper: Paper,
    /// The type size of the large-print rules.
    pub rules_size: Length,
    pub rules_colors: LargePrintColors,
    pub resolution: Resolution,
    /// The output folder, if only what changed since its last full build is wanted.
    pub changed_since: Option<Place>,
}

/// Which files are wanted.
#[derive(Clone, Copy)]
pub struct PrintParts {
    pub cards: bool,
    pub backs: bool,
    pub rules: bool,
}

impl Print {
    /// Lays out the sheets and the rules of a deck whose cards are drawn.
    pub fn plan(&self, project: Project, filter: &Filter, report: &Report) -> Plan {
        let mut plan = Plan::new(project, filter);
        if self.changed_since.is_some() {
            plan.coverage = Coverage::Changed;
        }
        let is_wanted = plan.project.deck.complete || plan.project.purpose == Purpose::Preview;
        let deck = &plan.project.deck;
        let is_only_rules = deck.complete && deck.cards.is_empty();
        if is_wanted && !is_only_rules && (self.parts.cards || self.parts.backs) {
            report.ok(self.add_sheets(&mut plan, filter, report));
        }
        if self.parts.rules && self.changed_since.is_none() {
            let rules = rules::lay_out(
                &plan.project,
                self.rules_paper,
                self.rules_size,
                self.rules_colors,
                report,
            );
            plan.outputs.extend(rules);
        }
        plan.resolution = self.resolution;
        plan.supersedes = Supersedes::These(self.superseded(plan.has(&OutputKind::Record)));
        plan
    }

    fn add_sheets(&self, plan: &mut Plan, filter: &Filter, report: &Report) -> Result<()> {
        let project = &plan.project;
        let mut cards = project.selected(filter)?;
        let mut to_throw_away = None;
        if let Some(output) = &self.changed_since {
            let earlier = PrintRecord::load(&output.join(&project.deck.id))?;
            let difference = earlier.difference(&project.selected(&Filter::default())?);
            cards = difference.to_print;
            cards.retain(|(printable, _)| filter.matches(&printable.card));
            to_throw_away = Some(difference.to_throw_away);
        } else if filter.is_empty() && self.parts.cards && project.purpose == Purpose::Print {
            let record = OutputContent::Record(PrintRecord::of(&cards));
            plan.outputs.push(Output::new(OutputKind::Record, record));
        }
        let is_whole_deck = filter.is_empty() && self.changed_since.is_none();
        let Imposition { sheets, tally } =
            Imposition::new(project, cards, is_whole_deck, &self.sheets, report);
        plan.outputs.extend(self.draw(&sheets, project, report));
        plan.tally = tally;
        plan.tally.to_throw_away = to_throw_away;
        Ok(())
    }

    /// The file of cards and the file of backs, as far as they are wanted and have pages.
    fn draw(&self, sheets: &[CardSheet], project: &Project, report: &Report) -> Vec<Output> {
        let mut options = self.sheets;
        options.is_draft = project.purpose == Purpose::Draft;
        if options.sides == SheetSides::Separate && !self.parts.backs {
            options.sides = SheetSides::None;
        }
        let mut cards: Vec<SheetPage> = Vec::new();
        let mut backs: Vec<SheetPage> = Vec::new();
        for pages in sheet::draw(
            sheets,
            &options,
            &project.deck.name,
            &mut project.context(),
            report,
        ) {
            cards.push(pages.front);
            let file = if options.sides == SheetSides::Duplex {
                &mut cards
            } else {
                &mut backs
            };
            file.extend(pages.back);
        }

        let is_two_sided = cards.len() > sheets.len();
        let how = match options.sides {
            SheetSides::Fold => ", to fold",
            _ if is_two_sided => ", both sides",
            _ => "",
        };
        let about = format!("{}{how}", plural(sheets.len(), "sheet"));
        let changed = self.changed_since.is_some();

        let mut outputs = Vec::new();
        for (side, pages) in [(SheetSide::Cards, cards), (SheetSide::Backs, backs)] {
            if self.wants(side) && !pages.is_empty() {
                let parted = pages
                    .into_iter()
                    .map(|page| (Page::from(page.frame), page.seats));
                let (pages, seats) = parted.unzip();
                let mut document = project.document(side.stem(), pages);
                document.flip = is_two_sided.then_some(options.flip);
                let output = Output::new(
                    OutputKind::Sheets { side, changed },
                    OutputContent::Pdf(document),
                );
                outputs.push(Output {
                    seats,
                    ..output.about(&about)
                });
            }
        }
        outputs
    }

    fn wants(&self, side: SheetSide) -> bool {
        match side {
            SheetSide::Cards => self.parts.cards,
            SheetSide::Backs => self.parts.backs,
        }
    }

    /// The outputs of earlier runs that this one replaces. Parts that it leaves out stay as they are.
    fn superseded(&self, is_full_build: bool) -> Vec<OutputKind> {
        let mut kinds = Vec::new();
        let is_reprint = self.changed_since.is_some();
        for side in [SheetSide::Cards, SheetSide::Backs] {
            let sheets = |changed| OutputKind::Sheets { side, changed };
            kinds.extend((is_reprint || is_full_build).then_some(sheets(true)));
            kinds.extend((!is_reprint && self.wants(side)).then_some(sheets(false)));
        }
        if !is_reprint && self.parts.rules {
            kinds.push(OutputKind::RulesPage);
            for text in [RulesText::Rules, RulesText::Reference] {
                kinds.extend(
                    [false, true].map(|large_print| OutputKind::Rules { text, large_print }),
                );
            }
        }
        kinds
    }
}
