//! Writes files all or nothing, so an error, a full disk or Ctrl-C leaves the earlier output whole.
//!
//! Files are written under hidden names, in a locked folder. Then the earlier files are renamed
//! aside and the new ones in. A failure undoes the renames, and a journal of them lets the next run
//! complete them after a kill. Nothing is synced to disk, so a power cut is not covered.

mod folder;
mod lock;
mod manifest;
mod origin;
mod renames;
mod temp_files;
mod tree;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub use folder::OutputFolder;
use lock::FolderLock;
pub use manifest::Manifest;
use manifest::ManifestEntry;
pub use origin::DeckOrigin;
use renames::{FileRename, RenameBatch};
use temp_files::TempFiles;

use super::console::Console;
use crate::base::diag::{Diagnostic, Result, error};
use crate::base::sync::locked;

/// One set of files. Dropping it without `commit` removes them.
pub struct Staging {
    batches: Mutex<Vec<RenameBatch>>,
    /// Ends the hint of every error: how this command can be told to write somewhere else.
    elsewhere: &'static str,
    console: Console,
    /// Whether a commit failed, and could not be undone either.
    pub is_half_committed: bool,
}

/// A complete file under a hidden name.
struct StagedFile {
    hidden: PathBuf,
    entry: ManifestEntry,
}

impl Staging {
    /// For a command that has `-o`.
    pub fn for_output(console: Console) -> Self {
        Self::new("choose another place with -o", console)
    }

    /// With nothing staged.
    pub fn new(elsewhere: &'static str, console: Console) -> Self {
        TempFiles::discard_on_ctrl_c();
        Self {
            batches: Mutex::default(),
            elsewhere,
            console,
            is_half_committed: false,
        }
    }

    /// Waits for any other run in a folder, and then recovers from any that was killed there.
    fn lock(&self, folder: &Path) -> Result<()> {
        let (console, name) = (self.console, folder.display());
        let remark = |words: &str| {
            if !console.quiet {
                console.remark(format_args!("{words} {name}"));
            }
        };
        let on_wait = || remark("Waiting for another cutdeck that is writing to");
        let lock = FolderLock::take(folder, on_wait);
        let lock = lock.map_err(|cause| self.write_error(folder, &cause))?;
        TempFiles::get().hold(lock);

        let was_cut_short = renames::complete_earlier(folder)
            .map_err(|failure| self.write_error(&failure.path, &failure.cause))?;
        if was_cut_short {
            remark("Completed an earlier run that was cut short in");
        }
        temp_files::clear_leftovers(folder);
        Ok(())
    }

    /// Stages a file outside any [`OutputFolder`]. Whatever is at `path` will be replaced.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let staged = self.stage(path, |out| out.write_all(bytes))?;
        locked(&self.batches).push(RenameBatch::lone(FileRename::new(staged.hidden, path)));
        Ok(())
    }

    fn stage(
        &self,
        path: &Path,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<StagedFile> {
        if path.is_dir() {
            let path = path.display();
            let fault = error!(CannotWrite, "cannot write `{path}`: a folder has that name");
            return Err(fault.hint(format!("move the folder, or {}", self.elsewhere)));
        }
        write_beside(path, content).map_err(|cause| self.write_error(path, &cause))
    }

    /// Gives every file its real name, or else none.
    pub fn commit(&mut self) -> Result<()> {
        // The Ctrl-C handler waits for this lock, so it never cuts a commit short.
        let mut temp_files = TempFiles::get();
        let Err(failure) = renames::apply(&locked(&self.batches)) else {
            return Ok(());
        };
        let mut fault = self.write_error(&failure.path, &failure.cause);
        if !failure.is_undone {
            self.is_half_committed = true;
            temp_files.keep_files();
            fault.message += "; the files beside it could not all be put back";
            fault = fault.hint("close the files there, and run this again before you print");
        }
        Err(fault)
    }

    fn write_error(&self, path: &Path, cause: &io::Error) -> Diagnostic {
        use io::ErrorKind::*;
        let elsewhere = self.elsewhere;
        let hint = match cause.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => {
                format!("free some space, or {elsewhere}")
            }
            AlreadyExists | NotADirectory => {
                format!("a file is where a folder is needed; {elsewhere}")
            }
            _ => format!(
                "close the file if it is open in a viewer, check the folder's permissions, or \
                 {elsewhere}"
            ),
        };
        error!(CannotWrite, "cannot write `{}`: {cause}", path.display()).hint(hint)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        TempFiles::get().discard();
    }
}

fn write_beside(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<StagedFile> {
    let (hidden, file) = TempFiles::get().create_beside(path)?;
    let mut out = BufWriter::with_capacity(64 << 10, file);
    content(&mut out)?;
    let entry = ManifestEntry {
        bytes: out.into_inner()?.metadata()?.len(),
        hash: Some(manifest::hash_of(&hidden)?),
        is_whole: false,
    };
    Ok(StagedFile { hidden, entry })
}

/// Whether a name from a stored list stays in its folder.
fn is_plain_name(name: &str) -> bool {
    !name.contains('\\') && Path::new(name).file_name() == Some(name.as_ref())
}
