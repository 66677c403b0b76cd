//! Writes files all or nothing. Each goes to a hidden name first, and all are renamed at the end,
//! so an error, a full disk or Ctrl-C leaves the earlier output whole.

mod folder;
mod ledger;
mod lock;
mod origin;
mod pending;
mod renames;
mod tree;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub use folder::Folder;
pub use ledger::Ledger;
use lock::Lock;
pub use origin::Origin;
use pending::Pending;
use renames::{Batch, Rename};

use super::console::Console;
use super::disk::locked;
use crate::base::diag::{Diagnostic, Result, error};

/// One set of files. Dropping it without `commit` removes them.
pub struct Staging {
    batches: Mutex<Vec<Batch>>,
    /// How the user of this command can have the files put in another place.
    elsewhere: &'static str,
}

/// Why files were not written.
pub struct Unwritten {
    pub fault: Diagnostic,
    /// False only if a commit failed, and could not be undone either.
    pub is_untouched: bool,
}

impl From<Diagnostic> for Box<Unwritten> {
    fn from(fault: Diagnostic) -> Self {
        Box::new(Unwritten {
            fault,
            is_untouched: true,
        })
    }
}

/// A complete file under a hidden name.
struct Staged {
    hidden: PathBuf,
    bytes: u64,
    hash: String,
}

impl Staging {
    /// For a command that has `-o`.
    pub fn for_output() -> Self {
        Self::new("choose another place with -o")
    }

    /// `elsewhere` ends the hint of every error.
    pub fn new(elsewhere: &'static str) -> Self {
        Pending::discard_on_ctrl_c();
        Self {
            batches: Mutex::default(),
            elsewhere,
        }
    }

    /// Waits for any other run in a folder, and then mends what a killed one left there.
    fn take_turn(&self, folder: &Path, console: Console) -> Result<()> {
        let remark = |words: &str| {
            if !console.quiet {
                console.remark(format_args!("{words} {}", folder.display()));
            }
        };
        let mut waiting = Some("Waiting for another cutdeck that is writing to");
        let on_wait = || {
            if let Some(words) = waiting.take() {
                remark(words);
            }
        };
        let lock = Lock::take(folder, on_wait).map_err(|cause| self.failed(folder, &cause))?;
        Pending::get().hold(lock);

        let was_cut_short = renames::complete_earlier(folder)
            .map_err(|stuck| self.failed(&stuck.path, &stuck.cause))?;
        if was_cut_short {
            remark("Completed an earlier run that was cut short in");
        }
        pending::clear_leftovers(folder);
        Ok(())
    }

    /// Stages a file outside any [`Folder`]. The caller has decided that `path` may be replaced.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let staged = self.stage(path, |out| out.write_all(bytes))?;
        locked(&self.batches).push(Batch::lone(Rename::new(staged.hidden, path)));
        Ok(())
    }

    fn stage(
        &self,
        path: &Path,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Staged> {
        if path.is_dir() {
            let fault = error!(
                CannotWrite,
                "cannot write `{}`: a folder has that name",
                path.display()
            );
            return Err(fault.hint(format!("move the folder, or {}", self.elsewhere)));
        }
        write_beside(path, content).map_err(|cause| self.failed(path, &cause))
    }

    /// Gives every file its real name, or else none.
    pub fn commit(self) -> std::result::Result<(), Box<Unwritten>> {
        // Ctrl-C waits for this, so it never cuts a commit short.
        let mut pending = Pending::get();
        let Err(stuck) = renames::apply(&locked(&self.batches)) else {
            return Ok(());
        };
        let mut fault = self.failed(&stuck.path, &stuck.cause);
        if !stuck.is_undone {
            pending.keep_files();
            fault.message += "; the files beside it could not all be put back";
            fault = fault.hint("close the files there, and run this again before you print");
        }
        Err(Box::new(Unwritten {
            fault,
            is_untouched: stuck.is_undone,
        }))
    }

    fn failed(&self, path: &Path, cause: &io::Error) -> Diagnostic {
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
        Pending::get().discard();
    }
}

fn write_beside(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<Staged> {
    let (hidden, file) = Pending::get().create_beside(path)?;
    let mut out = BufWriter::with_capacity(64 << 10, file);
    content(&mut out)?;
    let bytes = out.into_inner()?.metadata()?.len();
    let hash = ledger::hash_of(&hidden)?;
    Ok(Staged {
        hidden,
        bytes,
        hash,
    })
}

/// Whether a name from a stored list stays in its folder.
fn is_plain_name(name: &str) -> bool {
    !name.contains('\\') && Path::new(name).file_name() == Some(name.as_ref())
}
