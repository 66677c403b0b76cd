//! Builds the desk into snapshots.
//!
//! Each change is published twice: its cards at once, and then with its sheets and rules, which take
//! longer. A deck that cannot be read at all keeps the pictures of the change before.

use std::sync::Arc;

use super::choices::{DECK_FILE, PHOTO_FOLDER};
use super::desk::{Desk, DeskFiles, DeskView};
use super::downloads::{Downloads, OfferedFiles};
use super::edit::PhotoBoard;
use super::faces::CardViews;
use super::pages::PageViews;
use super::problems::Problems;
use super::project::ProjectState;
use super::rulebook::{RulebookDownloads, RulebookState};
use super::{ProjectChoices, Snapshot, Studio, StudioHost, StudioJob};
use crate::base::diag::{Diagnostic, Report, Result};
use crate::compile::{Project, Purpose, reword_for_rulebook};
use crate::deck::{Rulebook, is_rulebook};
use crate::source::{Place, World};

/// How far the building has come.
#[derive(Default)]
pub struct Builder {
    /// The desk's count of changes, and of decks, when its cards were last built.
    built: Option<(u64, u64)>,
    pending: Option<PendingPages>,
}

/// A deck whose cards are published, and whose sheets and rules are not.
struct PendingPages {
    project: Project,
    job: StudioJob,
    card_problems: Vec<Diagnostic>,
}

impl Builder {
    /// Whether the cards on show are not those of the files.
    pub fn is_outdated(&self, files: &DeskFiles, host: &dyn StudioHost) -> bool {
        self.built != Some((files.writes, files.starts)) || host.has_changed()
    }

    /// Whether the sheets and rules are still to be laid out.
    pub fn is_pending(&self) -> bool {
        self.pending.is_some()
    }
}

impl Studio {
    /// Builds and publishes the cards, if they are outdated. Returns whether they were.
    pub(super) fn build_cards(&self, desk: &mut Desk, builder: &mut Builder) -> bool {
        if !builder.is_outdated(&desk.files, &*self.host) {
            return false;
        }
        let now = (desk.files.writes, desk.files.starts);
        let previous = match std::mem::take(builder).built {
            Some((_, starts)) if starts == now.1 => self.snapshot(),
            _ => Arc::default(),
        };
        builder.built = Some(now);

        let report = Report::default();
        let view = self.view(&mut desk.files);
        let choices = report.ok(view.choices()).unwrap_or_default();
        let job = report.ok(self.job(&view, &choices, &report));
        let mut state = ProjectState::new(&view, choices, desk.history.summary());
        state.is_started = job.as_ref().is_none_or(|job| job.deck.is_some());
        let rulebook = job.as_ref().and_then(rulebook_of);
        state.rulebook = rulebook.map(|file| RulebookState::new(&view, file));
        let mut snapshot = previous.as_stale(state);
        let Some((project, job)) = job.and_then(|job| self.load(job, &previous, &report)) else {
            snapshot.board = Arc::new(previous.board.with_photos_of(&view));
            self.publish_with(snapshot, &report);
            return true;
        };

        let card_problems = report.take();
        let faces = CardViews::new(&project, &job.request.filter, &job.print);
        snapshot.spread = project.dealt.as_ref().map(|dealt| dealt.spread.clone());
        let board = PhotoBoard::of(&project, &faces, &view);
        snapshot.board = Arc::new(board.unwrap_or_else(|| previous.board.with_photos_of(&view)));
        snapshot.faces = Some(Arc::new(faces));
        (snapshot.is_stale, snapshot.is_pending) = (false, true);
        let page_problems = &previous.pages.problems;
        let problems = combined(&project, &*job.world, &card_problems, page_problems);
        self.publish_with(snapshot, &problems);
        builder.pending = Some(PendingPages {
            project,
            job,
            card_problems,
        });
        true
    }

    /// The host's job, with the desk's choices and files.
    fn job(&self, desk: &DeskView, choices: &ProjectChoices, report: &Report) -> Result<StudioJob> {
        let mut job = self.host.job(choices, report)?;
        let bundled = choices.bundled_deck()?;
        let own = [DECK_FILE, Rulebook::FILE].map(|name| desk.place(name));
        let own = own.into_iter().find(Place::is_file);
        let is_bundled = bundled.is_some();
        job.deck = job.deck.or(bundled.or(own).map(Ok));
        if rulebook_of(&job).is_some() {
            job.request = choices.rulebook_request();
            job.request.cache = Some(self.cache.clone());
            return Ok(job);
        }

        let request = &mut job.request;
        choices.apply_to(request);
        request.purpose = Purpose::Preview;
        request.awaits_photos = true;
        request.cache = Some(self.cache.clone());

        // Finding the places for photos takes a second load, which a large deck is spared.
        if is_bundled || request.photos.is_some() || desk.files.held.has(PHOTO_FOLDER) {
            request.photos = Some(desk.photos(request.photos.take()));
        }
        if let Some(profile) = desk.printer()? {
            job.print.sheets.correction = profile.correction;
            job.export_paper.correction = profile.correction;
            report.extend(profile.mismatch(&job.print.sheets)?);
        }
        Ok(job)
    }

    fn load(
        &self,
        mut job: StudioJob,
        previous: &Snapshot,
        report: &Report,
    ) -> Option<(Project, StudioJob)> {
        let file = report.ok(job.deck.take()?)?;
        let project = Project::load(&file, &job.request, report, &self.host.progress())?;
        let awaits_photos = project.deck.gallery.is_made_of_given_photos();
        let lacks_cards = project.cards.is_empty() && project.deck.rulebook.is_none();
        let is_unreadable = (lacks_cards && !awaits_photos) || report.has_unparsed();
        (previous.faces.is_none() || !is_unreadable).then_some((project, job))
    }

    /// Lays out and publishes the sheets and rules, if they are pending.
    pub(super) fn build_pages(&self, builder: &mut Builder) {
        let Some(pending) = builder.pending.take() else {
            return;
        };
        let cards = self.snapshot();
        let report = Report::default();
        let downloads = lay_out(
            pending.project,
            &pending.job,
            &cards.project.choices,
            &report,
        );
        let plan = downloads.plan();
        let page_problems = report.take();
        let (world, card_problems) = (&*pending.job.world, &pending.card_problems);
        let problems = combined(&plan.project, world, card_problems, &page_problems);
        // An incomplete deck may have left out pictures that it will soon need again.
        if plan.project.deck.complete {
            self.cache.evict_unused();
        }

        let faces = cards.faces.clone().unwrap_or_default();
        let mut pages = PageViews::new(downloads, &faces, page_problems);
        if problems.has_errors() {
            pages.keep_rules_of(&cards.pages);
        }
        self.publish_with(cards.with_pages(pages), &problems);
    }

    fn publish_with(&self, mut snapshot: Snapshot, report: &Report) {
        self.host.report_refusals(report);
        if snapshot.project.rulebook.is_some() {
            reword_for_rulebook(report);
        }
        snapshot.problems = Problems::new(report, &snapshot, |fault| self.host.quote(fault));
        self.publish(snapshot);
    }
}

/// The job's deck file, if that is a rulebook.
fn rulebook_of(job: &StudioJob) -> Option<&Place> {
    let file = job.deck.as_ref()?.as_ref().ok();
    file.filter(|file| is_rulebook(file))
}

/// The pages that `build` would write, or `rules` for a rulebook.
fn lay_out(
    project: Project,
    job: &StudioJob,
    choices: &ProjectChoices,
    report: &Report,
) -> Box<dyn OfferedFiles> {
    if project.deck.rulebook.is_some()
        && let Some(print) = report.ok(choices.rulebook_print())
    {
        let plan = print.plan(project, report);
        return Box::new(RulebookDownloads { plan, print });
    }
    Box::new(Downloads {
        plan: job.print.plan(project, &job.request.filter, report),
        sheets: job.print.sheets,
        export_paper: job.export_paper,
        filter: job.request.filter.clone(),
    })
}

/// The problems of the cards and of the pages together, as `check` would report them.
fn combined(
    project: &Project,
    world: &dyn World,
    cards: &[Diagnostic],
    pages: &[Diagnostic],
) -> Report {
    let report = Report::default();
    report.extend(cards.iter().chain(pages).cloned());
    project.finish_report(world, &report);
    report
}
