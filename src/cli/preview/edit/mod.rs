//! `preview --edit`: the page chooses and frames photos, and each choice is saved in their folder.
//!
//! An `action` becomes a step in the `history`, which writes it. The watcher then builds the deck
//! as it would after any save, so the page shows only what is on the disk.

pub mod history;
mod routes;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde::Serialize;

use crate::base::diag::{Result, error};
use crate::base::limits;
use crate::cli::disk::{Disk, locked};
use crate::compile::Project;
use crate::photos::Spread;
use crate::studio::edit::board::Board;
use crate::studio::faces::Faces;
use history::{History, Step};

/// How long a change waits for the deck to be built after the one before.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// All that this run knows of the folder that it may write to.
pub struct Editor {
    folder: PathBuf,
    /// Proves that a request comes from a page that could read our state.
    token: String,
    /// Held by a request from start to end, so that changes are made one at a time.
    turn: Mutex<()>,
    /// Held while files are written.
    history: Mutex<History>,
    latest: Mutex<Latest>,
    built: Condvar,
}

/// What the last build found.
#[derive(Default)]
struct Latest {
    disk: Arc<Disk>,
    steps: Steps,
    /// `None` if the photos could not be dealt.
    spread: Option<Arc<Spread>>,
    /// As they lay when they last could be.
    board: Arc<Board>,
}

/// The history as it stood when a build began.
#[derive(Clone, Default, Serialize)]
struct Steps {
    writes: u64,
    undo: Option<Label>,
    redo: Option<Label>,
}

#[derive(Clone, Serialize)]
struct Label {
    name: &'static str,
    place: String,
}

/// A build of the deck that is under way.
pub struct Build<'a> {
    editor: &'a Editor,
    steps: Steps,
}

impl Editor {
    /// For the folder that `--photos` names.
    pub fn new(folder: &Path) -> Result<Self> {
        let mut secret = [0; 24];
        getrandom::fill(&mut secret).map_err(|cause| {
            error!(Unavailable, "the system gives no random numbers: {cause}")
                .hint("leave out --edit")
        })?;
        Ok(Self {
            folder: folder.to_owned(),
            token: BASE64_URL_SAFE_NO_PAD.encode(secret),
            turn: Mutex::default(),
            history: Mutex::default(),
            latest: Mutex::default(),
            built: Condvar::new(),
        })
    }

    /// Call it before a build reads anything. It waits for a step that is half written.
    pub fn begin_build(&self) -> Build<'_> {
        let label = |step: &Step| Label {
            name: step.name,
            place: step.place.clone(),
        };
        let history = locked(&self.history);
        let steps = Steps {
            writes: history.writes,
            undo: history.done.last().map(label),
            redo: history.undone.last().map(label),
        };
        Build {
            editor: self,
            steps,
        }
    }

    /// The `edit` part of the page's state.
    pub fn state(&self) -> serde_json::Value {
        let latest = locked(&self.latest);
        serde_json::json!({
            "token": self.token,
            "folder": self.folder.to_string_lossy(),
            "most_bytes": limits::ASSET_BYTES,
            "longest_caption": limits::CAPTION_CHARACTERS,
            "steps": latest.steps,
            "places": latest.board.places,
            "photos": latest.board.photos,
        })
    }

    /// Runs `change` once the deck has been built from the files as they are now, and returns how
    /// many steps have been written.
    fn change(&self, change: impl FnOnce(&Spread, &mut History) -> Result<()>) -> Result<u64> {
        let _turn = locked(&self.turn);
        let is_behind = |latest: &mut Latest| latest.disk.has_changed();
        let latest = locked(&self.latest);
        let waited = self
            .built
            .wait_timeout_while(latest, LONGEST_WAIT, is_behind);
        let (latest, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        if wait.timed_out() {
            return Err(
                error!(Unavailable, "the deck is still being drawn").hint("try again in a moment")
            );
        }
        let Some(spread) = latest.spread.clone() else {
            let fault = error!(
                Unavailable,
                "the photos cannot be placed while the deck has this error"
            );
            return Err(fault.hint("mend what the list of problems shows"));
        };
        drop(latest);

        let mut history = locked(&self.history);
        change(&spread, &mut history)?;
        Ok(history.writes)
    }
}

impl Build<'_> {
    /// Takes note of what it drew, if anything, and of the files that it looked at.
    pub fn end(self, drawn: Option<(&Project, &Faces)>, disk: &Arc<Disk>) {
        let mut latest = locked(&self.editor.latest);
        latest.steps = self.steps;
        latest.disk = disk.clone();
        latest.spread = None;
        if let Some((project, faces)) = drawn
            && let Some(dealt) = &project.dealt
        {
            latest.board = Arc::new(Board::new(&dealt.spread, project, faces));
            latest.spread = Some(dealt.spread.clone());
        }
        self.editor.built.notify_all();
    }
}
