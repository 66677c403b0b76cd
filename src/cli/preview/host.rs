//! This computer as the studio's host: the command's options, the disk, and what is published to
//! the server's threads.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use serde_json::json;

use super::rulebook::is_rulebook_file;
use super::save::{make_folder, save_changes};
use crate::base::diag::{Diagnostic, Report, Result, error};
use crate::base::progress::{Meter, Progress};
use crate::base::sync::locked;
use crate::cli::console::Failure;
use crate::cli::decks;
use crate::cli::diagnostics::render;
use crate::cli::disk::Disk;
use crate::cli::job::JobArgs;
use crate::cli::root::Root;
use crate::source::Place;
use crate::studio::{FileChange, ProjectChoices, StudioHost, StudioJob};

/// How long a request for a newer state waits before it gets the same one again.
const LONG_POLL: Duration = Duration::from_secs(20);

/// What the studio asks, and the server reads.
pub struct PreviewHost {
    /// The deck that the command named, unless that is a bundled one.
    deck: Option<PathBuf>,
    photos: Option<PathBuf>,
    job: Mutex<JobArgs>,
    root: Root,
    /// What the latest build looked at.
    disk: Mutex<Arc<Disk>>,
    /// The latest state, after its version.
    state: Mutex<(u64, Arc<str>)>,
    changed: Condvar,
    stage: Arc<Mutex<Option<ProgressStage>>>,
}

/// A stage of long work: its name, and its steps done and in all.
type ProgressStage = (&'static str, u64, u64);

/// Keeps the stage for the page to ask for.
struct StageMeter(Arc<Mutex<Option<ProgressStage>>>);

impl PreviewHost {
    /// With nothing to show yet.
    pub fn new(deck: Option<PathBuf>, job: JobArgs, root: Root) -> Self {
        Self {
            deck,
            photos: job.cards.photos.clone(),
            disk: Mutex::new(job.cards.disk(&root)),
            job: Mutex::new(job),
            root,
            state: Mutex::default(),
            changed: Condvar::new(),
            stage: Arc::default(),
        }
    }

    /// The state as JSON, once it is other than version `seen` or a while has passed.
    pub fn state_after(&self, seen: Option<u64>) -> Arc<str> {
        let is_seen = |state: &mut (u64, _)| Some(state.0) == seen;
        let state = locked(&self.state);
        let waited = self.changed.wait_timeout_while(state, LONG_POLL, is_seen);
        waited.unwrap_or_else(PoisonError::into_inner).0.1.clone()
    }

    /// The stage of any long work, as JSON.
    pub fn stage(&self) -> String {
        let stage = *locked(&self.stage);
        let named = |(stage, done, total)| json!({ "stage": stage, "done": done, "total": total });
        json!(stage.map(named)).to_string()
    }

    fn writable_folder(&self) -> Result<&PathBuf> {
        let none = || error!(Usage, "no folder of photos is named");
        self.photos.as_ref().ok_or_else(none)
    }
}

impl StudioHost for PreviewHost {
    fn publish(&self, version: u64, state: String) {
        *locked(&self.state) = (version, state.into());
        self.changed.notify_all();
    }

    fn progress(&self) -> Progress {
        Progress::shown_by(StageMeter(self.stage.clone()))
    }

    fn job(&self, choices: &ProjectChoices, report: &Report) -> Result<StudioJob> {
        let mut job = locked(&self.job);
        let disk = job.cards.disk(&self.root);
        *locked(&self.disk) = disk.clone();
        job.choose(choices)?;
        let setup = job.setup(report).map_err(as_fault)?;
        let export_paper = job.export_paper().map_err(as_fault)?;
        Ok(StudioJob {
            deck: self.deck.as_ref().map(|deck| locate(deck, &disk)),
            request: job.cards.request(&disk),
            print: job.print(setup),
            export_paper,
            world: disk.world(),
        })
    }

    fn has_changed(&self) -> bool {
        let disk = locked(&self.disk).clone();
        disk.has_changed()
    }

    fn report_refusals(&self, report: &Report) {
        locked(&self.disk).report_refusals(report);
    }

    fn quote(&self, diagnostic: &Diagnostic) -> Option<String> {
        let is_typed = self.deck.is_some() || diagnostic.is_unparsed;
        is_typed.then(|| render(diagnostic, false))
    }

    fn photo_folder(&self) -> Option<Place> {
        Some(locked(&self.disk).unwatched().place(self.photos.as_ref()?))
    }

    fn save_photos(&self, changes: &[FileChange]) -> Result<()> {
        save_changes(changes, self.writable_folder()?)
    }

    fn make_photo_folder(&self) -> Result<()> {
        make_folder(self.writable_folder()?)
    }
}

/// Unlike the other commands, the preview takes a rulebook as well as a deck.
fn locate(named: &Path, disk: &Arc<Disk>) -> Result<Place> {
    if is_rulebook_file(named) {
        return Ok(disk.deck_file(named, named));
    }
    decks::locate(named, disk)
}

fn as_fault(failure: Failure) -> Diagnostic {
    match failure {
        Failure::Fault(fault) | Failure::Usage(fault) => fault,
        Failure::Reported => error!(Usage, "the command's options cannot be used"),
    }
}

impl StageMeter {
    fn add(&self, done: u64, total: u64) {
        if let Some(stage) = &mut *locked(&self.0) {
            (stage.1, stage.2) = (stage.1 + done, stage.2 + total);
        }
    }
}

impl Meter for StageMeter {
    fn start(&self, stage: &'static str, steps: u64) {
        *locked(&self.0) = Some((stage, 0, steps));
    }

    fn lengthen(&self, steps: u64) {
        self.add(0, steps);
    }

    fn advance(&self, steps: u64) {
        self.add(steps, 0);
    }
}

impl Drop for StageMeter {
    fn drop(&mut self) {
        *locked(&self.0) = None;
    }
}
