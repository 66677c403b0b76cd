//! `cutdeck build`: checks every deck, then writes all their files or none.

use std::path::PathBuf;
use std::sync::Arc;

use super::console::{Console, Failure, Outcome};
use super::disk::Disk;
use super::job::{self, JobArgs};
use super::options::OutputArgs;
use super::root::Root;
use super::write::Writer;
use super::{decks, summary};
use crate::base::diag::{Report, error};
use crate::compile::Purpose;
use crate::plan::Plan;

/// Make the cards, backs and rules, ready to print
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cutdeck build                                  deck.toml here, or else the bundled games
  cutdeck build stool --sides duplex             for a two-sided printer
  cutdeck build stool --art my-pictures          with your own pictures
  cutdeck build thrones --edition large-print --rules-size 24
  cutdeck build my-game --changed                only what differs from the last full build")]
pub struct Args {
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
pub fn run(args: &Args, root: &Root, console: Console) -> Outcome {
    if !args.watch {
        let plans = build(args, &args.job.cards.disk(root), console)?;
        // The process is about to end, and freeing a large deck piece by piece would delay that.
        std::mem::forget(plans);
        return Ok(());
    }
    loop {
        let disk = args.job.cards.disk(root);
        match build(args, &disk, console) {
            Err(Failure::Fault(fault)) => console.diagnostic(&fault),
            Err(usage @ Failure::Usage(_)) => return Err(usage),
            Ok(_) | Err(Failure::Reported) => {}
        }
        console.summary("Watching for changes. Ctrl-C stops.")?;
        disk.wait_for_change();
    }
}

fn build(args: &Args, disk: &Arc<Disk>, console: Console) -> Outcome<Vec<Plan>> {
    let report = Report::default();
    let printing = args.job.printing(&report)?;
    let changed_since = args.changed.then_some(&args.files.output);
    let mut options = args.job.options(printing, changed_since, disk);
    if args.draft {
        options.cards.purpose = Purpose::Draft;
    }

    let progress = console.progress();
    let plans = job::plan(
        &decks::or_default(&args.decks),
        &options,
        Some(&args.files.output),
        disk,
        &report,
        &progress,
    );
    report_shared_folders(&plans, args, &report);
    let writer = Writer {
        files: &args.files,
        disk,
        report: &report,
        console,
    };
    let could_be_drafted = !args.draft && report.has_errors_on_cards();
    let removed = writer.settle(&plans, progress).inspect_err(|_| {
        if could_be_drafted {
            console.remark("To print it anyway, with each fault marked, add --draft.");
        }
    })?;

    let output = &args.files.output;
    for (plan, removed) in plans.iter().zip(removed) {
        console.summary(summary::of_deck(plan, output, &removed))?;
    }
    if plans.iter().any(|plan| !plan.outputs.is_empty()) {
        let rules_paper = args.job.rules_paper(printing);
        console.summary(summary::advice(&plans, printing, rules_paper))?;
    }
    Ok(plans)
}

fn report_shared_folders(plans: &[Plan], args: &Args, report: &Report) {
    for (index, plan) in plans.iter().enumerate() {
        if plans[..index]
            .iter()
            .any(|other| other.folder == plan.folder)
        {
            let folder = args.files.output.join(&plan.folder);
            let clash = error!(
                WouldOverwrite,
                "two decks would both be written to `{}`",
                folder.display()
            )
            .at(&plan.project.deck.name_span)
            .hint("name each deck once, and give each an `id` of its own");
            report.push(clash);
        }
    }
}
