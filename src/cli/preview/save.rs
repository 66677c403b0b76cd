//! The only code that writes to the folder of photos.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::base::diag::{Diagnostic, Result, error};
use crate::base::limits;
use crate::cli::disk::or_current_dir;
use crate::studio::{FileChange, FileContent};

/// Makes all the changes or none. Each file must be in `folder`, and still hold its old bytes.
pub fn save_changes(changes: &[FileChange], folder: &Path) -> Result<()> {
    for FileChange { path, before, .. } in changes {
        if read_writable(path, folder)?.map(FileContent::from) != *before {
            let path = path.display();
            let fault = error!(
                WouldOverwrite,
                "`{path}` has been changed outside this page, so it is left alone"
            );
            return Err(fault.hint("make the change that you want as a new step"));
        }
    }
    for (index, change) in changes.iter().enumerate() {
        if let Err(cause) = write(&change.path, &change.before, &change.after) {
            for done in changes[..index].iter().rev() {
                // Only the first failure is reported.
                let _ = write(&done.path, &done.after, &done.before);
            }
            return Err(unwritable(&change.path, &cause));
        }
    }
    Ok(())
}

/// Makes the folder, if its parent is there.
pub fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir(folder).map_err(|cause| unwritable(folder, &cause))
}

fn write(path: &Path, old: &Option<FileContent>, new: &Option<FileContent>) -> io::Result<()> {
    match (old, new) {
        (_, None) => fs::remove_file(path),
        (None, Some(new)) => {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            create(path, &new.bytes()?)
        }
        (Some(_), Some(new)) => replace(path, &new.bytes()?),
    }
}

/// The bytes of a file that may be written to, or `None` if there is no such file yet.
fn read_writable(path: &Path, folder: &Path) -> Result<Option<Vec<u8>>> {
    let failed = |cause| unwritable(path, &cause);
    // A new photo may be in a folder that is still to be made.
    let mut folders = path.ancestors().skip(1).map(or_current_dir);
    let parent = folders.find(|folder| fs::symlink_metadata(folder).is_ok());
    let parent = parent.unwrap_or(path).canonicalize().map_err(failed)?;
    if !parent.starts_with(folder.canonicalize().map_err(failed)?) {
        return Err(behind_link(path));
    }
    let metadata = match fs::symlink_metadata(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        found => found.map_err(failed)?,
    };
    if !metadata.is_file() {
        return Err(behind_link(path));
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

fn behind_link(path: &Path) -> Diagnostic {
    let path = path.display();
    error!(
        CannotWrite,
        "`{path}` is a link or lies behind one, and nothing is written through links"
    )
    .hint("put a copy of what the link leads to in its place")
}

fn unwritable(path: &Path, cause: &io::Error) -> Diagnostic {
    error!(CannotWrite, "cannot write `{}`: {cause}", path.display())
        .hint("check its permissions, and that the disk has room")
}
