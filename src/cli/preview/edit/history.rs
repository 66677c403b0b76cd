//! The only code that writes to the folder of photos: steps that can be taken back and taken again.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::diag::{Diagnostic, Result, error};
use crate::base::limits;
use crate::cli::disk::or_here;

/// One file, before and after. `None` where it does not exist.
pub struct Change {
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

/// What one action in the page does to the folder.
pub struct Step {
    /// As it follows "Undo".
    pub name: &'static str,
    /// The name of the picture that it was done to.
    pub place: String,
    pub changes: Vec<Change>,
}

/// The steps of this run.
#[derive(Default)]
pub struct History {
    pub done: Vec<Step>,
    pub undone: Vec<Step>,
    /// How often a step has been taken, either way.
    pub writes: u64,
}

impl History {
    /// Writes a step's changes, all or none, if they are within `folder`.
    pub fn take(&mut self, mut step: Step, folder: &Path) -> Result<()> {
        step.changes.retain(|change| change.before != change.after);
        if step.changes.is_empty() {
            return Ok(());
        }
        step.write(folder)?;
        self.writes += 1;
        self.undone.clear();
        self.done.push(step);
        while self.done.iter().map(Step::bytes).sum::<usize>() > limits::UNDO_BYTES {
            self.done.remove(0);
        }
        Ok(())
    }

    /// Puts back what the last step changed, unless it has changed again since.
    pub fn undo(&mut self, folder: &Path) -> Result<()> {
        let step = self.done.last_mut();
        let step = step.ok_or_else(|| error!(Usage, "there is nothing to undo"))?;
        step.write(folder)?;
        self.writes += 1;
        self.undone.extend(self.done.pop());
        Ok(())
    }

    /// Takes the last undone step again, on the same terms.
    pub fn redo(&mut self, folder: &Path) -> Result<()> {
        let step = self.undone.last_mut();
        let step = step.ok_or_else(|| error!(Usage, "there is nothing to redo"))?;
        step.write(folder)?;
        self.writes += 1;
        self.done.extend(self.undone.pop());
        Ok(())
    }
}

impl Step {
    /// Makes the changes, and becomes the step that takes them back.
    fn write(&mut self, folder: &Path) -> Result<()> {
        for change in &self.changes {
            if read_own(&change.path, folder)? != change.before {
                let path = change.path.display();
                let fault = error!(
                    WouldOverwrite,
                    "`{path}` has been changed outside this page, so it is left alone"
                );
                return Err(fault.hint("make the change that you want as a new step"));
            }
        }
        for index in 0..self.changes.len() {
            let (written, rest) = self.changes.split_at_mut(index);
            if let Err(cause) = rest[0].write() {
                for change in written.iter_mut().rev() {
                    // The first fault is the one to tell of.
                    let _ = change.write();
                }
                return Err(unwritable(&rest[0].path, &cause));
            }
        }
        self.changes.reverse();
        Ok(())
    }

    fn bytes(&self) -> usize {
        let sides = |change| Change::sides(change).map(Vec::len);
        self.changes.iter().flat_map(sides).sum()
    }
}

impl Change {
    /// Makes the change, and becomes its opposite.
    fn write(&mut self) -> io::Result<()> {
        match (&self.before, &self.after) {
            (_, None) => fs::remove_file(&self.path)?,
            (None, Some(bytes)) => create(&self.path, bytes)?,
            (Some(_), Some(bytes)) => replace(&self.path, bytes)?,
        }
        std::mem::swap(&mut self.before, &mut self.after);
        Ok(())
    }

    fn sides(&self) -> impl Iterator<Item = &Vec<u8>> {
        self.before.iter().chain(&self.after)
    }
}

/// The bytes of a file that may be written to, or `None` if there is no such file yet.
pub fn read_own(path: &Path, folder: &Path) -> Result<Option<Vec<u8>>> {
    let failed = |cause| unwritable(path, &cause);
    let parent = or_here(path.parent().unwrap_or(path));
    let parent = parent.canonicalize().map_err(failed)?;
    if !parent.starts_with(folder.canonicalize().map_err(failed)?) {
        return Err(linked(path));
    }
    let metadata = match fs::symlink_metadata(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        found => found.map_err(failed)?,
    };
    if !metadata.is_file() {
        return Err(linked(path));
    }
    if metadata.permissions().readonly() {
        return Err(failed(io::ErrorKind::PermissionDenied.into()));
    }
    if metadata.len() > limits::ASSET_BYTES {
        return Err(failed(io::ErrorKind::FileTooLarge.into()));
    }
    fs::read(path).map(Some).map_err(failed)
}

/// Fails if anything has that name, even a link that leads nowhere.
fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(bytes);
    written.inspect_err(|_| drop(fs::remove_file(path)))
}

/// A reader finds either all of the old file or all of the new.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let permissions = fs::metadata(path)?.permissions();
    let hidden = path.with_file_name(format!(".cutdeck-{}.edit", std::process::id()));
    create(&hidden, bytes)?;
    let moved = fs::set_permissions(&hidden, permissions).and_then(|()| fs::rename(&hidden, path));
    moved.inspect_err(|_| drop(fs::remove_file(&hidden)))
}

fn linked(path: &Path) -> Diagnostic {
    let path = path.display();
    error!(
        OutsideRoot,
        "`{path}` is a link or lies behind one, and nothing is written through links"
    )
    .hint("put a copy of what the link leads to in its place")
}

fn unwritable(path: &Path, cause: &io::Error) -> Diagnostic {
    error!(CannotWrite, "cannot write `{}`: {cause}", path.display())
        .hint("check its permissions, and that the disk has room")
}
