//! `cutdeck build`: checks every deck, then writes all their files or none.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::console::{Console, Failure, Outcome};
use super::disk::Disk;
use super::job::{DeckJob, JobArgs};
use super::options::OutputArgs;
use super::root::Root;
use super::{decks, summary};
use crate::base::diag::{Report, error};
use crate::compile::Purpose;
use crate::plan::{Goal, Plan, RunOptions};

/// Make the cards, backs and rules, ready to print
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cutdeck build                                  deck.toml here, or else the bundled games
  cutdeck build stool --sides duplex             for a two-sided printer
  cutdeck build stool --art my-pictures          with your own pictures
  cutdeck build thrones --edition large-print --rules-size 24
  cutdeck build my-game --changed                only what differs from the last full build")]
pub struct BuildArgs {
    /// Bundled names, .toml files or folders
    decks: Vec<PathBuf>,
    /// Print only the cards that differ from the last full build, into cards-changed.pdf
    #[arg(long)]
    changed: bool,
    /// Print in spite of overflow and missing art, with each fault marked on its card
    #[arg(long)]
    draft: bool,
    /// Build again whenever one of the deck's files changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    files: OutputArgs,
}

/// Builds once, or with `--watch` until it is stopped.
pub fn run(args: &BuildArgs, root: &Root, console: Console) -> Outcome {
    if !args.watch {
        let plans = build(args, DeckJob::new(args.job.cards.disk(root), console))?;
        // The process is about to end, and freeing a large deck piece by piece would delay that.
        std::mem::forget(plans);
        return Ok(());
    }
    loop {
        let disk = args.job.cards.disk(root);
        match build(args, DeckJob::new(disk.clone(), console)) {
            Err(Failure::Fault(fault)) => console.diagnostic(&fault),
            Err(usage @ Failure::Usage(_)) => return Err(usage),
            Ok(_) | Err(Failure::Reported) => {}
        }
        console.summary("Watching for changes. Ctrl-C stops.")?;
        disk.wait_for_change();
    }
}

fn build(args: &BuildArgs, job: DeckJob) -> Outcome<Vec<Plan>> {
    let console = job.console;
    let output = &args.files.output;
    let setup = args.job.setup(&job.report)?;
    let mut cards = args.job.cards.request(&job.disk);
    if args.draft {
        cards.purpose = Purpose::Draft;
    }
    let mut print = args.job.print(setup);
    // This is read unwatched, or each build's own output would start another.
    print.changed_since = args.changed.then(|| Disk::trusted(output));
    let goal = Goal::Print(print);

    let decks = decks::or_default(&args.decks);
    let plans = job.plan(&decks, &RunOptions { cards, goal }, Some(output));
    report_shared_folders(&plans, output, &job.report);
    let could_be_drafted = !args.draft && job.report.has_errors_on_cards();
    let removed = job.write(&plans, &args.files).inspect_err(|_| {
        if could_be_drafted {
            console.remark("To print it anyway, with each fault marked, add --draft.");
        }
    })?;

    for (plan, removed) in plans.iter().zip(removed) {
        console.summary(summary::of_deck(plan, output, &removed))?;
    }
    if plans.iter().any(|plan| !plan.outputs.is_empty()) {
        let rules_paper = args.job.rules_paper(setup);
        console.summary(summary::advice(&plans, setup, rules_paper))?;
    }
    Ok(plans)
}

fn report_shared_folders(plans: &[Plan], output: &Path, report: &Report) {
    let mut taken = BTreeSet::new();
    for plan in plans.iter().filter(|plan| !taken.insert(&plan.folder)) {
        let folder = output.join(&plan.folder).display().to_string();
        let clash = error!(
            WouldOverwrite,
            "two decks would both be written to `{folder}`"
        );
        let hint = "name each deck once, and give each an `id` of its own";
        report.push(clash.at(&plan.project.deck.name_span).hint(hint));
    }
}
