//! Builds the deck after each save: first its cards, which are shown at once, and then its pages.

use std::path::Path;
use std::sync::Arc;

use super::edit::Editor;
use super::shared::Shared;
use crate::base::diag::{Diagnostic, Report};
use crate::base::progress::Progress;
use crate::cli::console::Outcome;
use crate::cli::decks;
use crate::cli::diagnostics::render;
use crate::cli::disk::Disk;
use crate::cli::job::JobArgs;
use crate::cli::root::Root;
use crate::compile::{Project, Purpose, Request};
use crate::studio::faces::Faces;
use crate::studio::pages::Pages;
use crate::studio::problems::Problems;
use crate::studio::snapshot::Snapshot;

/// Keeps what is shown in step with the deck's files.
pub struct Watcher<'a> {
    deck: &'a Path,
    job: &'a JobArgs,
    root: &'a Root,
    shared: &'a Shared,
    /// What the last build looked at.
    disk: Arc<Disk>,
    /// The problems of the pages that are on show, which stay listed until those are replaced.
    of_pages: Vec<Diagnostic>,
}

impl<'a> Watcher<'a> {
    /// Nothing is read until the first `refresh`.
    pub fn new(deck: &'a Path, job: &'a JobArgs, root: &'a Root, shared: &'a Shared) -> Self {
        Self {
            deck,
            job,
            root,
            shared,
            disk: Arc::default(),
            of_pages: Vec::new(),
        }
    }

    /// Returns once a file that the last build looked at has changed.
    pub fn wait_for_change(&self) {
        self.disk.wait_for_change();
    }

    /// Builds the deck and shows the result. Only the command's own options can make it fail.
    pub fn refresh(&mut self) -> Outcome {
        let editor = self.shared.editor.as_ref();
        let build = editor.map(Editor::begin_build);
        self.disk = self.job.cards.disk(self.root);
        let report = Report::default();
        let print = self.job.print(self.job.printing(&report)?);
        let request = Request {
            purpose: Purpose::Preview,
            awaits_photos: editor.is_some(),
            kept: Some(self.shared.kept.clone()),
            ..self.job.cards.request(&self.disk)
        };
        let earlier = self.shared.snapshot();
        let mut project = self.load(&request, &report);
        if earlier.faces.is_some() {
            project.take_if(|project| project.cards.is_empty() || report.has_unparsed());
        }
        let Some(project) = project else {
            if let Some(build) = build {
                build.end(None, &self.disk);
            }
            let stale = Snapshot {
                faces: earlier.faces.clone(),
                pages: earlier.pages.clone(),
                is_stale: earlier.faces.is_some(),
                ..Snapshot::default()
            };
            self.disk.report_refusals(&report);
            self.publish(stale, report.take());
            return Ok(());
        };

        let is_complete = project.deck.complete;
        let of_cards = report.take();
        let faces = Arc::new(Faces::new(&project, &request.filter, &print));
        if let Some(build) = build {
            build.end(Some((&project, &faces)), &self.disk);
        }
        let pending = Snapshot {
            faces: Some(faces.clone()),
            pages: earlier.pages.clone(),
            is_pending: true,
            ..Snapshot::default()
        };
        self.publish(pending, self.all_problems(&project, &of_cards));

        let plan = print.plan(project, &request.filter, &report);
        self.of_pages = report.take();
        let problems = self.all_problems(&plan.project, &of_cards);
        let has_errors = problems.iter().any(Diagnostic::is_error);
        let pages = Pages::new(plan, &faces, has_errors, &earlier.pages);
        let whole = Snapshot {
            faces: Some(faces),
            pages: Arc::new(pages),
            ..Snapshot::default()
        };
        self.publish(whole, problems);
        // A deck that is incomplete may lack pictures that it will soon need again.
        if is_complete {
            self.shared.kept.age();
        }
        Ok(())
    }

    fn load(&self, request: &Request, report: &Report) -> Option<Project> {
        let file = report.ok(decks::locate(self.deck, &self.disk))?;
        Project::load(&file, request, report, &Progress::default())
    }

    /// Those of the cards and of the pages together, as `check` would report them.
    fn all_problems(&self, project: &Project, of_cards: &[Diagnostic]) -> Vec<Diagnostic> {
        let report = Report::default();
        report.extend(of_cards.iter().chain(&self.of_pages).cloned());
        project.report_on_fonts(&*self.disk, &report);
        self.disk.report_refusals(&report);
        report.take()
    }

    fn publish(&self, mut snapshot: Snapshot, problems: Vec<Diagnostic>) {
        snapshot.problems =
            Problems::new(problems, snapshot.pictures(), |fault| render(fault, false));
        snapshot.edit = self.shared.editor.as_ref().map(Editor::state);
        self.shared.publish(snapshot);
    }
}
