//! Hands each snapshot from the watcher to the server's threads.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use super::edit::Editor;
use crate::cli::disk::locked;
use crate::compile::Kept;
use crate::frame::Frame;
use crate::studio::snapshot::Snapshot;

/// After this, a request for a newer state gets the same one.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// What the watcher publishes and the server reads.
pub struct Shared {
    pub kept: Arc<Kept>,
    /// When this run began, in microseconds. Versions count on from it, so that a page that was
    /// left open never takes one of this run for one that it has seen.
    run: u64,
    /// Without one, nothing is ever written.
    pub editor: Option<Editor>,
    latest: Mutex<Latest>,
    changed: Condvar,
}

#[derive(Default)]
struct Latest {
    version: u64,
    snapshot: Arc<Snapshot>,
    state: Arc<str>,
    /// That of the save before, whose pictures a page may still be asking for.
    earlier: Arc<Snapshot>,
}

impl Shared {
    /// With nothing to show yet.
    pub fn new(editor: Option<Editor>) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let run = now.as_micros() as u64;
        let latest = Latest {
            version: run,
            ..Latest::default()
        };
        Self {
            kept: Arc::default(),
            run,
            editor,
            latest: Mutex::new(latest),
            changed: Condvar::new(),
        }
    }

    /// Shows the snapshot, and wakes all who wait for one.
    pub fn publish(&self, snapshot: Snapshot) {
        let mut latest = locked(&self.latest);
        latest.version += 1;
        latest.state = snapshot.state(latest.version, self.run).into();
        let replaced = std::mem::replace(&mut latest.snapshot, Arc::new(snapshot));
        let dropped = if replaced.is_pending {
            replaced
        } else {
            std::mem::replace(&mut latest.earlier, replaced)
        };
        self.changed.notify_all();
        // Freeing a large deck takes a while, for which nobody need wait.
        drop(latest);
        drop(dropped);
    }

    /// What is on show now.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        locked(&self.latest).snapshot.clone()
    }

    /// The same, once its sheets and rules have caught up with its cards.
    pub fn settled(&self) -> Arc<Snapshot> {
        let is_pending = |latest: &mut Latest| latest.snapshot.is_pending;
        let waited = self.changed.wait_while(locked(&self.latest), is_pending);
        let latest = waited.unwrap_or_else(PoisonError::into_inner);
        latest.snapshot.clone()
    }

    /// The state as JSON, once it is other than version `seen` or a while has passed.
    pub fn state_after(&self, seen: Option<u64>) -> Arc<str> {
        let is_seen = |latest: &mut Latest| Some(latest.version) == seen;
        let latest = locked(&self.latest);
        let waited = self
            .changed
            .wait_timeout_while(latest, LONGEST_WAIT, is_seen);
        let (latest, _) = waited.unwrap_or_else(PoisonError::into_inner);
        latest.state.clone()
    }

    /// The picture at this address.
    pub fn picture(&self, url: &str) -> Option<Arc<Frame>> {
        let latest = locked(&self.latest);
        let both = [&latest.snapshot, &latest.earlier];
        let mut pictures = both.into_iter().flat_map(|snapshot| snapshot.pictures());
        let found = pictures.find(|picture| picture.url == url)?;
        Some(found.frame.clone())
    }
}
