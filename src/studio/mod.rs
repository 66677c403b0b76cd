//! The page, and the model behind it. A host makes a [`Studio`], passes the page's requests to it,
//! and lets it work in between. The studio only ever changes files, and then builds them as the
//! command would, so the page cannot show what `build` would not print.

mod archive;
mod choices;
mod command;
mod desk;
mod downloads;
mod edit;
mod faces;
mod held;
mod host;
mod importing;
mod mends;
mod pages;
mod picture;
mod problems;
mod project;
mod rebuild;
mod routes;
mod rulebook;
mod saved;
mod snapshot;
mod wording;

use std::sync::{Arc, Mutex};

pub use archive::unpack_project;
pub use choices::{
    DECK_FILE, PHOTO_FOLDER, PRINTER_FILE, PROJECT_FILE, ProjectChoices, game_title,
};
pub use command::{CommandFlag, CommandLine, FlagScope, shell_quoted};
pub use held::{FileChange, FileContent, HeldFiles};
pub use host::{Keeping, StudioHost, StudioJob, StudioSetup};
pub use problems::ProblemCounts;
pub use routes::{StudioReply, StudioRequest};
pub use rulebook::rulebook_files;

use crate::base::sync::locked;
use crate::compile::BuildCache;
use crate::frame::Frame;
use desk::{Desk, DeskView};
use edit::{History, Thumbnails};
use rebuild::Builder;
use snapshot::Snapshot;

/// One user's work, and the pictures of it. Any thread may call it.
pub struct Studio {
    host: Arc<dyn StudioHost>,
    setup: StudioSetup,
    cache: Arc<BuildCache>,
    thumbnails: Thumbnails,
    /// Held while the files are changed or built, so that those happen one at a time.
    bench: Mutex<(Desk, Builder)>,
    /// Apart from the bench, so that no picture waits for a build.
    shown: Mutex<ShownSnapshots>,
}

#[derive(Default)]
struct ShownSnapshots {
    version: u64,
    latest: Arc<Snapshot>,
    /// That of the change before, whose pictures the page may still be asking for.
    previous: Arc<Snapshot>,
}

impl Studio {
    /// With nothing built yet.
    pub fn new(host: Arc<dyn StudioHost>, mut setup: StudioSetup) -> Self {
        let desk = Desk::new(std::mem::take(&mut setup.files));
        Self {
            host,
            setup,
            cache: Arc::default(),
            thumbnails: Thumbnails::default(),
            bench: Mutex::new((desk, Builder::default())),
            shown: Mutex::default(),
        }
    }

    /// Whether what is published has fallen behind the files.
    pub fn has_work(&self) -> bool {
        let (desk, builder) = &*locked(&self.bench);
        builder.is_pending() || builder.is_outdated(&desk.files, &*self.host)
    }

    /// Builds and publishes one stage, if one is due: the cards, or else the sheets and rules.
    pub fn work(&self) {
        let (desk, builder) = &mut *locked(&self.bench);
        if !self.build_cards(desk, builder) {
            self.build_pages(builder);
        }
    }

    /// How many problems the page shows.
    pub fn problem_counts(&self) -> ProblemCounts {
        self.snapshot().problems.counts
    }

    /// Takes a photo that another engine has decoded, and that is about to be added.
    #[cfg(target_family = "wasm")]
    pub fn adopt_proxy(&self, packed: &[u8]) {
        self.cache.pictures.proxies.adopt(packed);
    }

    /// Reads or changes the desk, without waiting for it to be built.
    fn at_desk<T>(&self, work: impl FnOnce(&mut DeskView, &mut History) -> T) -> T {
        let (desk, _) = &mut *locked(&self.bench);
        work(&mut self.view(&mut desk.files), &mut desk.history)
    }

    fn view<'a>(&'a self, files: &'a mut desk::DeskFiles) -> DeskView<'a> {
        DeskView {
            files,
            host: &*self.host,
            setup: &self.setup,
        }
    }

    fn snapshot(&self) -> Arc<Snapshot> {
        locked(&self.shown).latest.clone()
    }

    /// The snapshot of the files as they are now, with its sheets and rules.
    fn complete_snapshot(&self) -> Arc<Snapshot> {
        let (desk, builder) = &mut *locked(&self.bench);
        self.build_cards(desk, builder);
        self.build_pages(builder);
        self.snapshot()
    }

    fn publish(&self, snapshot: Snapshot) {
        let mut shown = locked(&self.shown);
        let version = shown.version.max(self.setup.run) + 1;
        shown.version = version;
        let json = snapshot.to_json(version, &self.setup);
        let mut outdated = std::mem::replace(&mut shown.latest, Arc::new(snapshot));
        if !shown.latest.has_cards_of(&outdated) {
            std::mem::swap(&mut shown.previous, &mut outdated);
        }
        // Freeing a large deck takes a while, so the lock is released first.
        drop(shown);
        self.host.publish(version, json);
    }

    /// The picture at this address.
    fn picture(&self, url: &str) -> Option<Arc<Frame>> {
        let shown = locked(&self.shown);
        let mut pictures = shown.latest.pictures().chain(shown.previous.pictures());
        Some(pictures.find(|picture| picture.url == url)?.frame.clone())
    }
}
