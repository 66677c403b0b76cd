//! `cutdeck check`: everything that a build would find, with nothing written.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};

use super::console::{Console, Failure, Outcome, columns, indented, one_line};
use super::diagnostics::to_json;
use super::job::{DeckJob, JobArgs};
use super::root::Root;
use super::{accept, decks};
use crate::base::diag::{Report, Severity, plural};
use crate::base::geom::Length;
use crate::base::progress::Progress;
use crate::check::deal::Deal;
use crate::deck::Deck;
use crate::layout::sheet::Registration;
use crate::plan::{Goal, Plan, RunOptions};

/// Find every problem that a build would meet, and show what the deck holds
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cutdeck check my-game
  cutdeck check stool --edition large-print --strict
  cutdeck check my-game --json")]
pub struct CheckArgs {
    /// Bundled names, .toml files or folders
    decks: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    job: JobArgs,
}

#[derive(Serialize)]
struct DeckSummary<'a> {
    id: &'a str,
    name: &'a str,
    total: u64,
    distinct: usize,
    markers: u64,
    sheets: usize,
    extras: usize,
    registration: Option<Value>,
    deal: Option<&'a Deal>,
    composition: Vec<CompositionRow>,
}

/// What to type into a cutting machine's program.
fn cutter_settings(marks: Registration) -> Value {
    let millimetres = |length: Length| (f64::from(length.mm()) * 100.0).round() / 100.0;
    let page = [marks.page.w, marks.page.h].map(millimetres);
    json!({
        "marks": marks.count,
        "inset_mm": millimetres(marks.inset),
        "length_mm": millimetres(marks.length),
        "thickness_mm": millimetres(Registration::THICKNESS),
        "page_mm": page,
        "orientation": marks.orientation(),
    })
}

#[derive(Serialize)]
struct CompositionRow {
    kind: String,
    suit: String,
    distinct: usize,
    count: u64,
}

/// Fails if a build would, or with `--strict` if it would warn.
pub fn run(args: &CheckArgs, root: &Root, console: Console) -> Outcome {
    let job = DeckJob::new(args.job.cards.disk(root), console);
    let options = RunOptions {
        cards: args.job.cards.request(&job.disk),
        goal: Goal::Print(args.job.print(args.job.setup(&job.report)?)),
    };
    let plans = job.plan(&decks::or_default(&args.decks), &options, None);
    let report = job.report;
    try_outputs(&plans, &report, job.progress);

    let errors = report.count(Severity::Error);
    let warnings = report.count(Severity::Warning);
    let notes = report.count(Severity::Note);
    let ok = errors == 0 && !(args.strict && warnings > 0);
    let complete = plans.iter().filter(|plan| plan.project.deck.complete);
    let decks: Vec<DeckSummary> = complete.map(DeckSummary::of).collect();
    if args.json {
        let diagnostics: Vec<_> = report.take().iter().map(to_json).collect();
        console.json(&json!({
            "ok": ok,
            "errors": errors,
            "warnings": warnings,
            "notes": notes,
            "diagnostics": diagnostics,
            "decks": decks,
        }))?;
    } else {
        for deck in &decks {
            console.summary(deck.in_words())?;
        }
        let advice = (!ok && errors == 0).then(|| accept::advice(&plans, &report));
        console.show(&report);
        let mut counts = plural(errors, "error") + ", " + &plural(warnings, "warning");
        if !ok && errors == 0 {
            counts += ", which --strict does not allow";
        }
        if notes > 0 {
            counts += &format!(". {}", plural(notes, "note"));
        }
        console.summary(counts + ".")?;
        if let Some(advice) = advice.flatten() {
            console.remark(advice);
        }
    }
    if ok { Ok(()) } else { Err(Failure::Reported) }
}

/// Looks for the faults that encoding each output would find, as far as the first error.
fn try_outputs(plans: &[Plan], report: &Report, progress: Progress) {
    progress.start("Trying pages", plans.iter().map(Plan::steps).sum());
    for plan in plans {
        let encoder = plan.encoder(&progress);
        for output in &plan.outputs {
            if !report.has_errors() {
                report.ok(encoder.dry_run(&output.content));
            }
        }
    }
}

/// The cards by kind and suit, in the deck's order.
fn composition(deck: &Deck) -> Vec<CompositionRow> {
    let mut groups = Vec::new();
    let mut index_of = BTreeMap::new();
    for card in &deck.cards {
        let key = (card.text("kind"), card.text("suit"));
        let index = *index_of.entry(key.clone()).or_insert(groups.len());
        if index == groups.len() {
            groups.push(CompositionRow {
                kind: key.0.into(),
                suit: key.1.into(),
                distinct: 0,
                count: 0,
            });
        }
        groups[index].distinct += 1;
        groups[index].count += card.count;
    }
    groups
}

impl<'a> DeckSummary<'a> {
    fn of(plan: &'a Plan) -> Self {
        let deck = &plan.project.deck;
        let markers = deck.cards.iter().filter(|card| card.is_marker());
        Self {
            id: &deck.id,
            name: &deck.name,
            total: deck.total(),
            distinct: deck.dealt().count(),
            markers: markers.map(|card| card.count).sum(),
            sheets: plan.tally.sheets,
            extras: plan.tally.extras,
            registration: plan.tally.registration.map(cutter_settings),
            deal: plan.project.deal.as_ref(),
            composition: composition(deck),
        }
    }

    fn in_words(&self) -> String {
        let mut text = format!("{}: {}", one_line(self.name), plural(self.total, "card"));
        if self.markers > 0 {
            text += &format!(" and {}", plural(self.markers, "marker"));
        }
        text += &format!(", {}\n", plural(self.sheets, "sheet"));
        text += &indented(&self.table());
        if let Some(deal) = self.deal {
            text += &format!(
                "  The deal works for up to {}; {} would need --copies {}.\n",
                plural(deal.most_players, "player"),
                deal.most_players + 1,
                deal.copies_for_one_more
            );
        }
        text
    }

    fn table(&self) -> String {
        let headings = ["Kind", "Suit", "Distinct", "Cards"];
        let mut rows = vec![headings.map(str::to_owned).into()];
        for group in &self.composition {
            rows.push(vec![
                or_dash(&group.kind),
                or_dash(&group.suit),
                group.distinct.to_string(),
                group.count.to_string(),
            ]);
        }
        columns(&rows)
    }
}

fn or_dash(text: &str) -> String {
    if text.is_empty() { "-" } else { text }.to_owned()
}
