//! Writes the outputs of a run's plans: all of them, or none.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::console::{Console, Failure, Outcome};
use super::disk::Disk;
use super::options::OutputArgs;
use super::staging::{Folder, Origin, Staging, Unwritten};
use crate::base::diag::{Report, Result};
use crate::base::progress::Progress;
use crate::plan::{Content, Coverage, Encoder, Output, Plan};

/// For each plan, the outdated files that were removed.
type Removed = Vec<Vec<String>>;

/// What writing needs to know of a run.
pub struct Writer<'a> {
    pub files: &'a OutputArgs,
    pub disk: &'a Disk,
    pub report: &'a Report,
    pub console: Console,
}

impl Writer<'_> {
    /// Writes the plans unless an error is reported, and then ends the bar and prints the report.
    pub fn settle(&self, plans: &[Plan], progress: Progress) -> Outcome<Removed> {
        let mut removed = Vec::new();
        let mut is_untouched = true;
        if !self.report.has_errors() {
            match self.write(plans, &progress) {
                Ok(names) => removed = names,
                Err(unwritten) => {
                    is_untouched = unwritten.is_untouched;
                    self.report.push(unwritten.fault);
                }
            }
        }
        drop(progress);
        if self.console.settle(self.report).is_ok() {
            return Ok(removed);
        }
        if is_untouched {
            self.console.remark("Nothing was written.");
        }
        Err(Failure::Reported)
    }

    fn write(
        &self,
        plans: &[Plan],
        progress: &Progress,
    ) -> std::result::Result<Removed, Box<Unwritten>> {
        let staging = Staging::for_output();
        let folders = self.open_folders(plans, &staging)?;
        progress.start("Writing", plans.iter().map(Plan::steps).sum());
        first_error(&folders, |(plan, folder)| {
            let encoder = plan.encoder(progress);
            first_error(&plan.outputs, |output| {
                stage(plan, output, &encoder, folder)
            })
        })?;

        // What these say of replacing files is true only once the commit is done.
        let warnings = Report::default();
        let mut removed = Vec::new();
        for (plan, folder) in folders {
            let deck = self.origin(plan, &folder);
            let is_whole = plan.coverage == Coverage::Whole;
            removed.push(folder.finish(deck, is_whole, |name| plan.supersedes(name), &warnings)?);
        }
        staging.commit()?;
        self.report.extend(warnings.take());
        Ok(removed)
    }

    /// Each plan with its folder. They are locked by name, so that no two runs wait for each other.
    fn open_folders<'a>(
        &self,
        plans: &'a [Plan],
        staging: &'a Staging,
    ) -> Result<Vec<(&'a Plan, Folder<'a>)>> {
        let mut by_name: Vec<_> = plans.iter().enumerate().collect();
        by_name.sort_by_key(|(_, plan)| &plan.folder);
        let mut in_order = BTreeMap::new();
        for (index, plan) in by_name {
            let path = self.files.output.join(&plan.folder);
            let folder = Folder::open(staging, path, self.files.force, self.console)?;
            in_order.insert(index, (plan, folder));
        }
        Ok(in_order.into_values().collect())
    }

    fn origin(&self, plan: &Plan, folder: &Folder) -> Option<Origin> {
        match self.disk.file_of(&plan.project.deck) {
            Some(file) => Origin::of_file(&file, folder.path()),
            None => Some(Origin::Bundled(plan.project.deck.id.clone())),
        }
    }
}

fn stage(plan: &Plan, output: &Output, encoder: &Encoder, folder: &Folder) -> Result<()> {
    let name = plan.file_name(&output.kind);
    let encoded = encoder.encode(&output.content).map_err(|mut fault| {
        // A picture of plain shapes has lost its own name by now, but the PNG has the card's.
        if matches!(
            output.content,
            Content::Png { .. } | Content::ClearPng { .. }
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

/// Works on all cores. Of several errors the first in the list is given, whichever came soonest.
fn first_error<T: Sync>(items: &[T], work: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
    let results: Vec<Result<()>> = items.par_iter().map(&work).collect();
    results.into_iter().collect()
}
