//! Makes runs into one folder take turns, by a file that is there only while one is writing.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::temp_files::TempFiles;

const FILE: &str = ".cutdeck-lock";

/// The right to write in a folder. The system takes it back from a run that is killed.
pub struct FolderLock {
    file: File,
    path: PathBuf,
}

impl FolderLock {
    /// Makes the folder if need be, and waits for its turn there. `on_wait` is called if it must.
    pub fn take(folder: &Path, on_wait: impl FnOnce()) -> io::Result<Self> {
        let mut on_wait = Some(on_wait);
        let path = folder.join(FILE);
        loop {
            TempFiles::get().make_folder(folder)?;
            // A link would have its target emptied when the lock is given up.
            if path.is_symlink() {
                fs::remove_file(&path)?;
            }
            let mut options = File::options();
            options.read(true).write(true).create(true).truncate(false);
            let file = match options.open(&path) {
                // A run that failed has just taken its empty folder away.
                Err(_) if !folder.is_dir() => continue,
                opened => opened?,
            };
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    if let Some(on_wait) = on_wait.take() {
                        on_wait();
                    }
                    file.lock()?;
                }
                // Some network drives have no locks, but one run at a time still works there.
                Ok(()) | Err(TryLockError::Error(_)) => {}
            }
            if !is_removed(&file, &path)? {
                return Ok(Self { file, path });
            }
        }
    }
}

/// Whether the run before has removed the file, so that holding it would keep nobody out.
fn is_removed(file: &File, path: &Path) -> io::Result<bool> {
    if file.metadata()?.len() == 0 {
        return Ok(false);
    }
    // A removed lock file is marked with one byte. But a file that is still in place may have
    // content for some other reason, and must not be retried for ever.
    let is_in_place = fs::metadata(path).is_ok_and(|there| there.len() > 0);
    Ok(!is_in_place)
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        // A waiting run has the file open already, and learns from its length that it is gone.
        if fs::remove_file(&self.path).is_ok() {
            let _ = self.file.set_len(1);
        }
    }
}
