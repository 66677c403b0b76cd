//! This computer as the engine's world. It keeps each deck inside its root, and notes all that a
//! run looks at, so that the run can be made again when any of it changes.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use resvg::usvg::fontdb::{Database, Source};

use super::refusals::Refusals;
use super::root::{Root, Route};
use crate::base::diag::{Diagnostic, Report, Result};
use crate::deck::Deck;
use crate::source::{Found, Place, Stamp, World};

/// Between looks at the files.
const INTERVAL: Duration = Duration::from_millis(25);
/// Lets an editor finish a save that takes several steps.
const SETTLE: Duration = Duration::from_millis(15);

/// The folder that cutdeck was started in.
static HOME: LazyLock<Option<PathBuf>> = LazyLock::new(|| env::current_dir().ok());

/// The disk as one run sees it.
#[derive(Default)]
pub struct Disk {
    /// What the command line allows every deck.
    named: Root,
    /// What may be read through this view: that, and the roots of its decks.
    root: Mutex<Arc<Root>>,
    notes: Arc<Notes>,
    /// Each deck file with a view of its own, so that no deck reads in another's root.
    decks: Mutex<Vec<(PathBuf, Arc<Disk>)>>,
}

/// What a run has asked for, through any of its views.
#[derive(Default)]
struct Notes {
    /// Every path that was looked at, missing ones too, and the state that it was first seen in.
    seen: Mutex<BTreeMap<PathBuf, Option<Stamp>>>,
    refused: Mutex<Refusals>,
}

/// A link has a stamp of its own, and is not followed.
fn stamp_of(path: &Path) -> Option<Stamp> {
    let metadata = fs::symlink_metadata(path).ok()?;
    Some(Stamp {
        modified: metadata.modified().ok()?,
        bytes: metadata.len(),
    })
}

impl Disk {
    /// With nothing noted yet. Until a deck is added, only `named` can be read.
    pub fn new(named: Root) -> Arc<Self> {
        LazyLock::force(&HOME);
        Self::view(named, Arc::default())
    }

    fn view(named: Root, notes: Arc<Notes>) -> Arc<Self> {
        Arc::new(Self {
            root: Mutex::new(Arc::new(named.clone())),
            named,
            notes,
            decks: Mutex::default(),
        })
    }

    /// A file or folder that cutdeck keeps itself, and whose path no deck chooses.
    pub fn own_place(path: impl Into<PathBuf>) -> Place {
        Self::new(Root::everything()).place(path)
    }

    /// The same files, for a look that is no part of the run.
    pub fn unwatched(&self) -> Arc<Self> {
        Self::new(Root::clone(&self.root()))
    }

    /// The disk, to hand to the engine.
    pub fn world(self: &Arc<Self>) -> Arc<dyn World> {
        self.clone()
    }

    /// A path for the engine to read.
    pub fn place(self: &Arc<Self>, path: impl Into<PathBuf>) -> Place {
        Place::new(&self.world(), path)
    }

    /// A deck file for the engine to read, with all that it leads to inside its root.
    /// `named` is what the user typed for it, which may itself be a link.
    pub fn deck_file(&self, path: impl Into<PathBuf>, named: &Path) -> Place {
        let path = path.into();
        let mut root = self.named.clone();
        root.allow(named);
        root.allow_around(&path);
        let view = Self::view(root, self.notes.clone());
        Arc::make_mut(&mut locked(&self.root)).allow_around(&path);
        locked(&self.decks).push((path.clone(), view.clone()));
        view.place(path)
    }

    /// The file that a deck was loaded from. `None` for a bundled one.
    pub fn file_of(&self, deck: &Deck) -> Option<PathBuf> {
        let decks = locked(&self.decks);
        let is_its_view = |view: &Arc<Self>| Arc::ptr_eq(&view.world(), deck.home.world());
        let (file, _) = decks.iter().find(|(_, view)| is_its_view(view))?;
        Some(file.clone())
    }

    /// Reports an error if any path has led outside the root. Call it once the engine is done.
    pub fn report_refusals(&self, report: &Report) {
        locked(&self.notes.refused).report(report);
    }

    /// Returns once something that was looked at has changed. Looking by path works the same for
    /// editors that save by renaming, for files that do not exist yet, and on network drives, where
    /// change notifications do not.
    pub fn wait_for_change(&self) {
        loop {
            // If the current folder is removed and made again, a process is left in the old one.
            if let Some(home) = &*HOME {
                let _ = env::set_current_dir(home);
            }
            let start = Instant::now();
            if self.has_changed() {
                return sleep(SETTLE);
            }
            // With thousands of pictures, looking takes at most a tenth of the time.
            sleep(INTERVAL.max(start.elapsed() * 10));
        }
    }

    /// Whether something that was looked at has changed since.
    pub fn has_changed(&self) -> bool {
        self.seen()
            .iter()
            .any(|(path, stamp)| stamp_of(path) != *stamp)
    }

    fn seen(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Option<Stamp>>> {
        locked(&self.notes.seen)
    }

    fn note(&self, path: &Path) {
        if !self.seen().contains_key(path) {
            let stamp = stamp_of(path);
            self.seen().entry(path.to_owned()).or_insert(stamp);
        }
    }

    fn root(&self) -> Arc<Root> {
        locked(&self.root).clone()
    }

    /// Where a path leads. Its links are watched too.
    fn follow(&self, path: &Path) -> io::Result<Route> {
        let route = self.root().follow(path)?;
        for link in &route.links {
            self.note(link);
        }
        Ok(route)
    }

    fn allows(&self, route: &Route) -> bool {
        self.root().holds(&route.end) || self.is_installed_font(&route.end)
    }

    fn refuse(&self, path: &Path, route: &Route) -> Diagnostic {
        locked(&self.notes.refused).add(path, route, &self.root())
    }

    /// The path to open in place of `path`, which is watched from now on.
    fn admit(&self, path: &Path) -> io::Result<PathBuf> {
        let route = self.follow(path)?;
        if !self.allows(&route) {
            self.refuse(path, &route);
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        self.note(&route.end);
        Ok(route.end)
    }

    /// Any font's name beside an installed font counts, since other styles are looked for there.
    fn is_installed_font(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_font = ["ttf", "otf", "ttc", "otc"]
            .iter()
            .any(|it| extension == *it);
        let is_beside = |source: &Source| matches!(source, Source::File(file) if file.parent() == path.parent());
        is_font
            && self
                .installed_fonts()
                .faces()
                .any(|face| is_beside(&face.source))
    }
}

/// Goes on after a panic on another thread, so that files are still tidied up.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The system does not take an empty path for the current folder.
pub fn or_here(path: &Path) -> &Path {
    if path.as_os_str().is_empty() {
        Path::new(".")
    } else {
        path
    }
}

/// A path from the top of the disk, even while the current folder is gone.
pub fn full_path(path: &Path) -> io::Result<PathBuf> {
    let from_start = |cause| HOME.as_ref().map(|start| start.join(path)).ok_or(cause);
    std::path::absolute(or_here(path)).or_else(from_start)
}

impl World for Disk {
    fn find(&self, path: &Path) -> io::Result<Found> {
        let route = self.follow(path)?;
        if !self.allows(&route) {
            // The engine tries several readings of some paths, and one that climbs out need not be
            // the one that is meant. A link is really there, and must not pass for a missing file.
            if self.root().has_link_on(&route) {
                self.refuse(path, &route);
            }
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let path = &route.end;
        // What is added to a folder matters only if the folder is listed.
        if path.is_dir() {
            return Ok(Found::Folder);
        }
        self.note(path);
        let metadata = fs::metadata(path)?;
        if metadata.is_file() {
            return Ok(Found::File {
                bytes: metadata.len(),
            });
        }
        Ok(Found::Other)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(self.admit(path)?)
    }

    fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        let mut names = Vec::new();
        for entry in fs::read_dir(self.admit(path)?)? {
            names.push(entry?.file_name());
        }
        Ok(names)
    }

    fn require_allowed(&self, path: &Path) -> Result<()> {
        match self.follow(path) {
            Ok(route) if !self.allows(&route) => Err(self.refuse(path, &route)),
            _ => Ok(()),
        }
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        stamp_of(&self.admit(path).ok()?)
    }

    fn has_links(&self) -> bool {
        true
    }

    fn installed_fonts(&self) -> &Database {
        static INSTALLED: LazyLock<Database> = LazyLock::new(|| {
            let mut database = Database::new();
            database.load_system_fonts();
            database
        });
        &INSTALLED
    }
}
