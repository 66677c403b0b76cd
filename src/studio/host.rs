//! What the studio needs of the program that runs it: `cutdeck preview`, or a browser.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::{CommandLine, FileChange, FileContent, HeldFiles, ProjectChoices};
use crate::base::diag::{Diagnostic, Report, Result, error};
use crate::base::progress::Progress;
use crate::compile::CardRequest;
use crate::layout::sheet::SheetOptions;
use crate::plan::Print;
use crate::source::{MemoryWorld, Place, World};

/// The defaults are those of a host with no disk and no command line.
pub trait StudioHost: Send + Sync {
    /// Hands a new state, in JSON, to the page.
    fn publish(&self, version: u64, state: String);

    /// Shows the page how far a piece of long work has come, until it is dropped.
    fn progress(&self) -> Progress;

    /// Begins a build.
    fn job(&self, choices: &ProjectChoices, _report: &Report) -> Result<StudioJob> {
        Ok(StudioJob {
            deck: None,
            request: CardRequest::default(),
            print: choices.print()?,
            export_paper: choices.sheet()?,
            world: Arc::new(MemoryWorld::default()),
        })
    }

    /// Whether a file on the disk has changed since the latest job read it.
    fn has_changed(&self) -> bool {
        false
    }

    /// Reports what the latest job tried to read, and may not.
    fn report_refusals(&self, _report: &Report) {}

    /// The diagnostic with its source, for someone who can edit that.
    fn quote(&self, _diagnostic: &Diagnostic) -> Option<String> {
        None
    }

    /// The folder of photos that the command named, to be read without being watched.
    fn photo_folder(&self) -> Option<Place> {
        None
    }

    /// Makes all the changes to that folder, or none. Called only for [`Keeping::Folder`].
    fn save_photos(&self, _changes: &[FileChange]) -> Result<()> {
        Err(no_disk())
    }

    /// Makes that folder. Called only for [`Keeping::Folder`].
    fn make_photo_folder(&self) -> Result<()> {
        Err(no_disk())
    }

    /// Learns of changes to the held files, so as to have them after a restart.
    fn keep(&self, _changes: &[FileChange]) {}

    /// Takes bytes that are to be held for long.
    fn hold(&self, bytes: Vec<u8>) -> FileContent {
        bytes.into()
    }
}

/// What a host's own options ask of one build.
pub struct StudioJob {
    /// The deck that the command named, unless that is a bundled one.
    pub deck: Option<Result<Place>>,
    pub request: CardRequest,
    pub print: Print,
    /// The options of a box, a leaflet or drawing sheets, which take none of those for cards.
    pub export_paper: SheetOptions,
    /// Where installed fonts are looked for.
    pub world: Arc<dyn World>,
}

/// How a studio begins.
pub struct StudioSetup {
    /// Those that stand until others are made.
    pub choices: ProjectChoices,
    /// What the host kept of an earlier run.
    pub files: HeldFiles,
    pub keeping: Keeping,
    /// The deck that the command named, and its options other than the choices.
    pub typed: CommandLine,
    /// The folder of photos that it named.
    pub photo_folder: Option<PathBuf>,
    /// Differs from that of any earlier run, and is larger. Versions of the state count on from it,
    /// so that a page which was left open never mistakes a new one for one that it has seen.
    pub run: u64,
    /// The page sends this with each change.
    pub token: String,
}

/// Where the user's work is kept.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Keeping {
    /// In the browser's storage.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code))]
    Browser,
    /// In the program's memory, until it stops.
    #[cfg_attr(target_family = "wasm", expect(dead_code))]
    Memory,
    /// Photos in the folder that the command named, and the rest in memory.
    Folder,
}

fn no_disk() -> Diagnostic {
    error!(CannotWrite, "there is no folder to write to")
}
