//! Builds a deck into snapshots.
//!
//! Each save is published twice: its cards at once, and then with its sheets and rules, which take
//! longer. A deck that cannot be read at all keeps the pictures of the save before.

use std::sync::Arc;

use super::Snapshot;
use super::edit::PhotoBoard;
use super::faces::CardViews;
use super::pages::PageViews;
use crate::base::diag::{Diagnostic, Report};
use crate::base::progress::Progress;
use crate::compile::{CardRequest, Project};
use crate::plan::Print;
use crate::source::{Place, World};

/// One build of the deck.
pub struct Rebuild<'a> {
    pub request: &'a CardRequest,
    pub print: &'a Print,
    /// Where installed fonts are looked for.
    pub world: &'a dyn World,
    /// What is on show now.
    pub previous: &'a Snapshot,
}

impl Rebuild<'_> {
    /// Builds the deck in `file`, if that was found. `report` holds the problems so far.
    /// `publish` gets each snapshot with its report, from which the front fills in its problems.
    pub fn run(&self, file: Option<Place>, report: &Report, publish: impl Fn(Snapshot, &Report)) {
        let (request, previous) = (self.request, self.previous);
        let progress = Progress::default();
        let mut project = file.and_then(|file| Project::load(&file, request, report, &progress));
        if previous.faces.is_some() {
            project.take_if(|project| project.cards.is_empty() || report.has_unparsed());
        }
        let Some(project) = project else {
            let stale = Snapshot {
                faces: previous.faces.clone(),
                pages: previous.pages.clone(),
                board: previous.board.clone(),
                is_stale: previous.faces.is_some(),
                ..Snapshot::default()
            };
            return publish(stale, report);
        };

        let is_complete = project.deck.complete;
        let card_problems = report.take();
        let faces = Arc::new(CardViews::new(&project, &request.filter, self.print));
        let dealt = project.dealt.as_ref().filter(|_| request.awaits_photos);
        let spread = dealt.map(|dealt| dealt.spread.clone());
        let board = match &spread {
            Some(spread) => Arc::new(PhotoBoard::new(spread, &project, &faces)),
            None => previous.board.clone(),
        };
        let snapshot = |pages, is_pending| Snapshot {
            faces: Some(faces.clone()),
            pages,
            board: board.clone(),
            spread: spread.clone(),
            is_pending,
            ..Snapshot::default()
        };
        let problems = self.combined(&project, &card_problems, &previous.pages.problems);
        publish(snapshot(previous.pages.clone(), true), &problems);

        let plan = self.print.plan(project, &request.filter, report);
        let page_problems = report.take();
        let problems = self.combined(&plan.project, &card_problems, &page_problems);
        let mut pages = PageViews::new(plan, &faces, page_problems);
        if problems.has_errors() {
            pages.keep_rules_of(&previous.pages);
        }
        publish(snapshot(Arc::new(pages), false), &problems);
        // An incomplete deck may have left out pictures that it will soon need again.
        if is_complete && let Some(cache) = &request.cache {
            cache.evict_unused();
        }
    }

    /// The problems of the cards and of the pages together, as `check` would report them.
    fn combined(&self, project: &Project, cards: &[Diagnostic], pages: &[Diagnostic]) -> Report {
        let report = Report::default();
        report.extend(cards.iter().chain(pages).cloned());
        project.report_on_fonts(self.world, &report);
        report
    }
}
