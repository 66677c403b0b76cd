//! This computer as the engine's world.
//!
//! The root is enforced here, so no way of naming a file can get round it. Links are followed by
//! [`Root`], and only inside the root, so a network share is never touched. Each refusal is logged,
//! and fails the run even if the engine passed over it or only warned.
//!
//! Files are polled, not watched. Every path that a run looks at is logged, missing ones too, and
//! checked every 25 ms. Unlike change notifications, that works for editors that save by renaming,
//! for files that do not exist yet, and on network drives.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::thread::sleep;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use resvg::usvg::fontdb::{Database, FaceInfo, Source};

use super::refusals::Refusals;
use super::root::{ResolvedPath, Root};
use crate::base::diag::{Diagnostic, Report, Result};
use crate::base::sync::locked;
use crate::deck::Deck;
use crate::source::{FileStamp, PathKind, Place, World};

const POLL_INTERVAL: Duration = Duration::from_millis(25);
const LONGEST_POLL_INTERVAL: Duration = Duration::from_millis(500);
/// Lets an editor finish a save that takes several steps.
const SAVE_DELAY: Duration = Duration::from_millis(15);

/// The folder that cutdeck was started in.
static START_FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| env::current_dir().ok());

/// The disk as one run sees it.
#[derive(Default)]
pub struct Disk {
    /// What the command line allows every deck.
    named: Root,
    /// What may be read through this view: `named`, and the roots of its decks.
    root: Mutex<Arc<Root>>,
    log: Arc<AccessLog>,
    /// Each deck file with a view of its own, so that no deck reads in another's root.
    decks: Mutex<Vec<(PathBuf, Arc<Disk>)>>,
}

/// What a run has asked for, through any of its views.
#[derive(Default)]
struct AccessLog {
    /// Every path that was looked at, missing ones too, and the state that it was first seen in.
    seen: Mutex<BTreeMap<PathBuf, Option<FileStamp>>>,
    refused: Mutex<Refusals>,
}

/// For a link, this is the link's own stamp.
fn stamp_of(path: &Path) -> Option<FileStamp> {
    let metadata = fs::symlink_metadata(path).ok()?;
    Some(FileStamp {
        modified: metadata.modified().ok()?,
        bytes: metadata.len(),
    })
}

impl Disk {
    /// With an empty log. Until a deck is added, only `named` can be read.
    pub fn new(named: Root) -> Arc<Self> {
        LazyLock::force(&START_FOLDER);
        Self::view(named, Arc::default())
    }

    fn view(named: Root, log: Arc<AccessLog>) -> Arc<Self> {
        Arc::new(Self {
            root: Mutex::new(Arc::new(named.clone())),
            named,
            log,
            decks: Mutex::default(),
        })
    }

    /// A file or folder that cutdeck keeps itself, and whose path no deck chooses.
    pub fn trusted(path: impl Into<PathBuf>) -> Place {
        Self::new(Root::everything()).place(path)
    }

    /// The same root with a log of its own, for reading without watching.
    pub fn unwatched(&self) -> Arc<Self> {
        Self::new(Root::clone(&self.root()))
    }

    /// The disk, to hand to the engine.
    pub fn world(self: &Arc<Self>) -> Arc<dyn World> {
        self.clone()
    }

    /// A path for the engine to read, which may be in a saved project's ZIP file.
    pub fn place(self: &Arc<Self>, path: impl Into<PathBuf>) -> Place {
        let path = path.into();
        super::project::unpacked(&path).unwrap_or_else(|| Place::new(&self.world(), path))
    }

    /// A deck file for the engine to read, with all that it leads to inside its root.
    /// `named` is what the user typed for it, which may itself be a link.
    pub fn deck_file(&self, path: impl Into<PathBuf>, named: &Path) -> Place {
        let path = path.into();
        let mut root = self.named.clone();
        root.allow(named);
        root.allow_around(&path);
        let view = Self::view(root, self.log.clone());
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
        locked(&self.log.refused).report(report);
    }

    /// Returns once something that the run looked at has changed.
    pub fn wait_for_change(&self) {
        poll_until(|| self.has_changed());
    }

    /// Whether something that was looked at has changed since.
    pub fn has_changed(&self) -> bool {
        self.seen()
            .iter()
            .any(|(path, stamp)| stamp_of(path) != *stamp)
    }

    fn seen(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Option<FileStamp>>> {
        locked(&self.log.seen)
    }

    fn watch(&self, path: &Path) {
        if !self.seen().contains_key(path) {
            let stamp = stamp_of(path);
            self.seen().entry(path.to_owned()).or_insert(stamp);
        }
    }

    fn root(&self) -> Arc<Root> {
        locked(&self.root).clone()
    }

    /// Where a path leads. Its links are watched too.
    fn resolve(&self, path: &Path) -> io::Result<ResolvedPath> {
        let resolved = self.root().resolve(path)?;
        for link in &resolved.links {
            self.watch(link);
        }
        Ok(resolved)
    }

    fn allows(&self, resolved: &ResolvedPath) -> bool {
        self.root().holds(&resolved.end) || self.is_installed_font(&resolved.end)
    }

    fn refuse(&self, path: &Path, resolved: &ResolvedPath) -> Diagnostic {
        locked(&self.log.refused).add(path, resolved, &self.root())
    }

    /// Resolves a path that is to be opened, refuses it if it is outside, and starts to watch it.
    fn open_path(&self, path: &Path) -> io::Result<PathBuf> {
        let resolved = self.resolve(path)?;
        if !self.allows(&resolved) {
            self.refuse(path, &resolved);
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        self.watch(&resolved.end);
        Ok(resolved.end)
    }

    /// Any font file beside an installed font counts, since other styles are sought there.
    fn is_installed_font(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_beside = |face: &FaceInfo| match &face.source {
            Source::File(file) => file.parent() == path.parent(),
            _ => false,
        };
        matches!(extension.to_str(), Some("ttf" | "otf" | "ttc" | "otc"))
            && self.installed_fonts().faces().any(is_beside)
    }
}

/// The path in an environment variable, unless that is unset or empty.
pub fn path_variable(name: &str) -> Option<PathBuf> {
    let value = env::var_os(name)?;
    (!value.is_empty()).then(|| value.into())
}

/// Returns once `is_due`, which looks at files, says so.
pub fn poll_until(is_due: impl Fn() -> bool) {
    loop {
        // If the current folder is removed and made again, a process is left in the old one.
        if let Some(start) = &*START_FOLDER {
            let _ = env::set_current_dir(start);
        }
        let start = Instant::now();
        if is_due() {
            return sleep(SAVE_DELAY);
        }
        // With thousands of pictures, looking takes at most a tenth of the time.
        sleep((start.elapsed() * 10).clamp(POLL_INTERVAL, LONGEST_POLL_INTERVAL));
    }
}

/// `.` for an empty path, which the system does not accept.
pub fn or_current_dir(path: &Path) -> &Path {
    if path.as_os_str().is_empty() {
        Path::new(".")
    } else {
        path
    }
}

/// A path from the top of the disk, even while the current folder is gone.
pub fn full_path(path: &Path) -> io::Result<PathBuf> {
    let from_start = |cause| {
        START_FOLDER
            .as_ref()
            .map(|start| start.join(path))
            .ok_or(cause)
    };
    std::path::absolute(or_current_dir(path)).or_else(from_start)
}

impl World for Disk {
    fn find(&self, path: &Path) -> io::Result<PathKind> {
        let resolved = self.resolve(path)?;
        if !self.allows(&resolved) {
            // The engine tries several readings of some paths, and one that climbs out need not be
            // the one that is meant. A link is really there, and must not pass for a missing file.
            if self.root().has_inner_link(&resolved) {
                self.refuse(path, &resolved);
            }
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let path = &resolved.end;
        // What is added to a folder matters only if the folder is listed.
        if path.is_dir() {
            return Ok(PathKind::Folder);
        }
        self.watch(path);
        let metadata = fs::metadata(path)?;
        let bytes = metadata.len();
        if metadata.is_file() {
            return Ok(PathKind::File { bytes });
        }
        Ok(PathKind::Other)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(self.open_path(path)?)
    }

    fn read_start(&self, path: &Path, bytes: u64) -> io::Result<Vec<u8>> {
        let mut start = Vec::with_capacity(bytes as usize);
        let file = fs::File::open(self.open_path(path)?)?;
        io::Read::read_to_end(&mut io::Read::take(file, bytes), &mut start)?;
        Ok(start)
    }

    fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        let entries = fs::read_dir(self.open_path(path)?)?;
        entries.map(|entry| Ok(entry?.file_name())).collect()
    }

    fn require_allowed(&self, path: &Path) -> Result<()> {
        match self.resolve(path) {
            Ok(resolved) if !self.allows(&resolved) => Err(self.refuse(path, &resolved)),
            _ => Ok(()),
        }
    }

    fn stamp(&self, path: &Path) -> Option<FileStamp> {
        stamp_of(&self.open_path(path).ok()?)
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
