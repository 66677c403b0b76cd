//! Hands each snapshot from the thread that builds it to the server's threads.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use super::editor::Editor;
use crate::cli::disk::{Disk, locked};
use crate::compile::BuildCache;
use crate::frame::Frame;
use crate::studio::Snapshot;

/// How long a request for a newer state waits before it gets the same one again.
const LONG_POLL: Duration = Duration::from_secs(20);
/// How long an edit waits for the deck to be built after the edit before.
const BUILD_TIMEOUT: Duration = Duration::from_secs(120);

/// What the builder publishes and the server reads.
pub struct SharedPreview {
    pub cache: Arc<BuildCache>,
    /// When this run began, in microseconds. Versions count on from it, so that a page left open
    /// since an earlier run never mistakes a new version for one that it has seen.
    run: u64,
    /// Set by `--edit`. Without it, nothing is ever written.
    pub editor: Option<Editor>,
    latest: Mutex<Published>,
    changed: Condvar,
}

#[derive(Default)]
struct Published {
    version: u64,
    snapshot: Arc<Snapshot>,
    json: Arc<str>,
    /// What its build looked at.
    disk: Arc<Disk>,
    /// The snapshot of the save before, whose pictures a page may still be asking for.
    previous: Arc<Snapshot>,
}

impl SharedPreview {
    /// With nothing to show yet.
    pub fn new(editor: Option<Editor>) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self {
            cache: Arc::default(),
            run: now.as_micros() as u64,
            editor,
            latest: Mutex::default(),
            changed: Condvar::new(),
        }
    }

    /// Shows a snapshot that was built from `disk`, and wakes all who wait for one.
    pub fn publish(&self, snapshot: Snapshot, disk: &Arc<Disk>) {
        let mut latest = locked(&self.latest);
        latest.version = latest.version.max(self.run) + 1;
        latest.json = snapshot.to_json(latest.version, self.run).into();
        latest.disk = disk.clone();
        let mut outdated = std::mem::replace(&mut latest.snapshot, Arc::new(snapshot));
        if !outdated.is_pending {
            std::mem::swap(&mut latest.previous, &mut outdated);
        }
        self.changed.notify_all();
        // Freeing a large deck takes a while, so the lock is released first.
        drop(latest);
    }

    /// What is on show now.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        locked(&self.latest).snapshot.clone()
    }

    /// The snapshot, once its sheets and rules have caught up with its cards.
    pub fn complete_snapshot(&self) -> Arc<Snapshot> {
        let (latest, _) = self.wait_while(Duration::MAX, |latest| latest.snapshot.is_pending);
        latest.snapshot.clone()
    }

    /// The snapshot, once it has been built from the files as they are now. `None` on a timeout.
    pub fn current_snapshot(&self) -> Option<Arc<Snapshot>> {
        let (latest, timed_out) = self.wait_while(BUILD_TIMEOUT, |it| it.disk.has_changed());
        (!timed_out).then(|| latest.snapshot.clone())
    }

    /// The state as JSON, once it is other than version `seen` or a while has passed.
    pub fn json_after(&self, seen: Option<u64>) -> Arc<str> {
        let (latest, _) = self.wait_while(LONG_POLL, |latest| Some(latest.version) == seen);
        latest.json.clone()
    }

    /// Also returns whether the time ran out.
    fn wait_while(
        &self,
        timeout: Duration,
        condition: impl FnMut(&mut Published) -> bool,
    ) -> (MutexGuard<'_, Published>, bool) {
        let latest = locked(&self.latest);
        let waited = self.changed.wait_timeout_while(latest, timeout, condition);
        let (latest, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        (latest, wait.timed_out())
    }

    /// The picture at this address.
    pub fn picture(&self, url: &str) -> Option<Arc<Frame>> {
        let latest = locked(&self.latest);
        let mut pictures = latest.snapshot.pictures().chain(latest.previous.pictures());
        Some(pictures.find(|picture| picture.url == url)?.frame.clone())
    }

    /// The deck's root, for reading a file without starting to watch it.
    pub fn unwatched_disk(&self) -> Arc<Disk> {
        locked(&self.latest).disk.unwatched()
    }
}
