//! This computer as the engine's world. It notes all that a run looks at, so that the run can be
//! made again when any of it changes.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use resvg::usvg::fontdb::Database;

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
    /// Every path that was looked at, missing ones too, and the state that it was first seen in.
    seen: Arc<Mutex<BTreeMap<PathBuf, Option<Stamp>>>>,
    /// The files that were read through this view of it.
    read: Mutex<BTreeSet<PathBuf>>,
    /// Each deck file with a view of its own, so that what one deck reads is known.
    decks: Mutex<Vec<(PathBuf, Arc<Disk>)>>,
}

/// What was read for one deck.
pub struct Reading {
    pub deck_file: PathBuf,
    pub files: BTreeSet<PathBuf>,
}

fn stamp_of(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    Some(Stamp {
        modified: metadata.modified().ok()?,
        bytes: metadata.len(),
    })
}

impl Disk {
    /// With nothing noted yet.
    pub fn new() -> Arc<Self> {
        LazyLock::force(&HOME);
        Arc::default()
    }

    /// The disk, to hand to the engine.
    pub fn world(self: &Arc<Self>) -> Arc<dyn World> {
        self.clone()
    }

    /// A path for the engine to read.
    pub fn place(self: &Arc<Self>, path: impl Into<PathBuf>) -> Place {
        Place::new(&self.world(), path)
    }

    /// A deck file for the engine to read, with all that it leads to.
    pub fn deck_file(&self, path: impl Into<PathBuf>) -> Place {
        let path = path.into();
        let view = Arc::new(Self {
            seen: self.seen.clone(),
            ..Self::default()
        });
        locked(&self.decks).push((path.clone(), view.clone()));
        view.place(path)
    }

    /// What the deck has read so far. `None` for a bundled one.
    pub fn reading_of(&self, deck: &Deck) -> Option<Reading> {
        let decks = locked(&self.decks);
        let is_its_view = |view: &Arc<Self>| Arc::ptr_eq(&view.world(), deck.home.world());
        let (deck_file, view) = decks.iter().find(|(_, view)| is_its_view(view))?;
        let files = locked(&view.read).clone();
        Some(Reading {
            deck_file: deck_file.clone(),
            files,
        })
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
        locked(&self.seen)
    }

    fn note(&self, path: &Path) {
        if !self.seen().contains_key(path) {
            let stamp = stamp_of(path);
            self.seen().entry(path.to_owned()).or_insert(stamp);
        }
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

impl World for Disk {
    fn find(&self, path: &Path) -> io::Result<Found> {
        // What is added to a folder matters only if the folder is listed.
        if or_here(path).is_dir() {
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
        self.note(path);
        locked(&self.read).insert(path.to_owned());
        fs::read(path)
    }

    fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        self.note(or_here(path));
        let mut names = Vec::new();
        for entry in fs::read_dir(or_here(path))? {
            names.push(entry?.file_name());
        }
        Ok(names)
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        self.note(path);
        stamp_of(path)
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
