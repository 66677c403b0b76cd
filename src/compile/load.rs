//! Loads and draws a deck as often as it takes.
//!
//! Where photos can go shows only once a deck is drawn, and its words then depend on where they
//! went, so a deck that they are dealt onto is loaded twice. It is loaded once more if a caption
//! has to be cut. Whatever is wrong with the deck is reported from its last load alone.

use std::sync::Arc;

use super::captions::{self, CaptionFit};
use super::{CardRequest, Project, Purpose, title};
use crate::base::diag::{Diagnostic, Report};
use crate::base::progress::Progress;
use crate::deck::{self, Deck, DeckSelection, OrphanTable, Replacements};
use crate::photos::{self, DealtPhotos};
use crate::picture::PictureCache;
use crate::source::Place;

/// What stays the same from one load of a deck to the next, and what has been settled so far.
pub(super) struct ProjectLoader<'a> {
    pub file: &'a Place,
    pub request: &'a CardRequest,
    pub selection: DeckSelection,
    pub pictures: Arc<PictureCache>,
    pub progress: &'a Progress,
    /// The faults of the folders of pictures that were given.
    folder_faults: Vec<Diagnostic>,
    /// Those, and what the latest load found.
    pub found: Report,
}

impl Project {
    /// Goes on past errors as far as it can, so that one run reports them all.
    pub fn load(
        file: &Place,
        request: &CardRequest,
        report: &Report,
        progress: &Progress,
    ) -> Option<Self> {
        let mut loader = ProjectLoader::new(file, request, progress);
        let project = loader.load();
        report.extend(loader.found.take());
        project
    }
}

impl<'a> ProjectLoader<'a> {
    fn new(file: &'a Place, request: &'a CardRequest, progress: &'a Progress) -> Self {
        let mut selection = request.selection.clone();
        selection.keeps_faulty_cards = request.purpose == Purpose::Preview;
        selection.artwork.photo_folder.clone_from(&request.photos);
        let report = Report::default();
        if let Some(folder) = &request.art {
            let art = report.ok(Replacements::read(folder, &report));
            selection.artwork.replacements.extend(art);
        }
        let kept = request.cache.as_ref().map(|cache| cache.pictures.clone());
        Self {
            file,
            request,
            selection,
            pictures: kept.unwrap_or_default(),
            progress,
            folder_faults: report.take(),
            found: report,
        }
    }

    fn load(&mut self) -> Option<Project> {
        let mut deck = self.read()?;
        let mut dealt = None;
        if let Some(folder) = &self.request.photos
            && deck.complete
            && !deck.gallery.is_made_of_given_photos()
        {
            dealt = self.deal(folder, Project::draw(deck, self)?);
            deck = self.read()?;
        }
        let project = self.with_printable_words(Project::draw(deck, self)?)?;
        let project = Project { dealt, ..project };
        if self.request.photos.is_some() {
            let notes = project.orphan_tables().iter().map(OrphanTable::note);
            self.found.extend(notes);
        }
        Some(project)
    }

    /// Reads the deck afresh, and forgets what was found before.
    fn read(&mut self) -> Option<Deck> {
        self.found = Report::default();
        self.found.extend(self.folder_faults.iter().cloned());
        let mut deck = deck::load(self.file, &self.selection, &self.found)?;
        if let Some(count) = self.request.first_cards {
            deck.cards.truncate(count);
            deck.extras.clear();
            (deck.rules, deck.reference, deck.complete) = (None, None, false);
        }
        Some(deck)
    }

    /// Deals the photos onto the `plain` deck, for the next load.
    fn deal(&mut self, folder: &Place, mut plain: Project) -> Option<DealtPhotos> {
        let (request, report) = (self.request, Report::default());
        plain.deck.keeps_back |= request.keeps_back;
        let dealt = report.ok(photos::deal(
            folder,
            plain.drawn_deck(),
            request.cache.as_ref().map(|cache| &cache.sheets),
            request.awaits_photos,
            &mut self.selection.artwork,
            &report,
        ));
        self.folder_faults.extend(report.take());
        dealt
    }

    /// Loads it again if it has captions to cut, or a title that would be an error everywhere.
    fn with_printable_words(&mut self, project: Project) -> Option<Project> {
        let bad_title = title::unprintable(&project);
        self.selection.title.take_if(|_| bad_title.is_some());
        let cuts = captions::cuts(&project, self);
        if bad_title.is_none() && cuts.is_empty() {
            return Some(project);
        }
        self.selection.artwork.captions = cuts.iter().map(CaptionFit::printed).collect();
        let project = Project::draw(self.read()?, self)?;
        let warning = |cut: &CaptionFit| cut.warning(&project.deck, &self.request.filter);
        self.found.extend(cuts.iter().filter_map(warning));
        self.found.extend(bad_title);
        Some(project)
    }
}
