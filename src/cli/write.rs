//! Writes the outputs of a run's plans: all of them, or none.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::console::{Failure, Outcome};
use super::job::DeckJob;
use super::options::OutputArgs;
use super::staging::{DeckOrigin, OutputFolder, Staging};
use crate::base::diag::{Report, Result};
use crate::plan::{Coverage, Encoder, Output, OutputContent, Plan};

/// For each plan, the outdated files that were removed.
type RemovedFiles = Vec<Vec<String>>;

impl DeckJob {
    /// Writes the plans unless an error is reported, and then ends the bar and prints the report.
    pub fn write(self, plans: &[Plan], files: &OutputArgs) -> Outcome<RemovedFiles> {
        self.write_with(|job, staging| job.write_all(plans, files, staging))
    }

    /// The same, with `write` to stage and commit the files.
    pub fn write_with<T>(self, write: impl FnOnce(&Self, &mut Staging) -> Result<T>) -> Outcome<T> {
        let mut staging = Staging::for_output(self.console);
        let mut removed = None;
        if !self.report.has_errors() {
            removed = self.report.ok(write(&self, &mut staging));
        }
        let is_half_committed = staging.is_half_committed;
        drop(staging);
        drop(self.progress);
        self.console.show(&self.report);
        if removed.is_none() && !is_half_committed {
            self.console.remark("Nothing was written.");
        }
        removed.ok_or(Failure::Reported)
    }

    /// Encodes each of a plan's outputs, and stages it in `folder`.
    pub fn stage_outputs(&self, plan: &Plan, folder: &OutputFolder) -> Result<()> {
        let encoder = plan.encoder(&self.progress);
        first_error(&plan.outputs, |it| stage(plan, it, &encoder, folder))
    }

    fn write_all(
        &self,
        plans: &[Plan],
        files: &OutputArgs,
        staging: &mut Staging,
    ) -> Result<RemovedFiles> {
        let folders = open_folders(plans, files, staging)?;
        let steps = plans.iter().map(Plan::steps).sum();
        self.progress.start("Writing", steps);
        first_error(&folders, |(plan, folder)| self.stage_outputs(plan, folder))?;

        // These speak of replaced files, so they are true only once the commit is done.
        let warnings = Report::default();
        let mut removed = Vec::new();
        for (plan, folder) in folders {
            let deck = match self.disk.file_of(&plan.project.deck) {
                Some(file) => DeckOrigin::of_file(&file, &folder.path),
                None => Some(DeckOrigin::Bundled(plan.project.deck.id.clone())),
            };
            let is_whole = plan.coverage == Coverage::Whole;
            removed.push(folder.finish(deck, is_whole, |name| plan.supersedes(name), &warnings)?);
        }
        staging.commit()?;
        self.report.extend(warnings.take());
        Ok(removed)
    }
}

/// Each plan with its folder. Folders are locked in the order of their names, to avoid a deadlock.
fn open_folders<'a>(
    plans: &'a [Plan],
    files: &OutputArgs,
    staging: &'a Staging,
) -> Result<Vec<(&'a Plan, OutputFolder<'a>)>> {
    let mut by_name: Vec<_> = plans.iter().enumerate().collect();
    by_name.sort_by_key(|(_, plan)| &plan.folder);
    let mut in_order = BTreeMap::new();
    for (index, plan) in by_name {
        let folder = OutputFolder::open(staging, files.output.join(&plan.folder), files.force)?;
        in_order.insert(index, (plan, folder));
    }
    Ok(in_order.into_values().collect())
}

fn stage(plan: &Plan, output: &Output, encoder: &Encoder, folder: &OutputFolder) -> Result<()> {
    let name = plan.file_name(&output.kind);
    let encoded = encoder.encode(&output.content).map_err(|mut fault| {
        // An SVG that became plain shapes has lost its name, but the PNG's name tells the card.
        if matches!(
            output.content,
            OutputContent::Png { .. } | OutputContent::ClearPng { .. }
        ) {
            fault.message += &format!(" (in {name})");
        }
        fault
    })?;
    folder.write(&name, |out| encoded.write(out))?;
    if let Some(plain_name) = output.kind.plain_name() {
        folder.copy(&name, plain_name)?;
    }
    Ok(())
}

/// Works on all cores. The error is that of the earliest item, so it is the same on every run.
fn first_error<T: Sync>(items: &[T], work: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
    let failure = items.par_iter().find_map_first(|item| work(item).err());
    failure.map_or(Ok(()), Err)
}
