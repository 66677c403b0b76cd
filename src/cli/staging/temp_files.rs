//! What a run has put on disk for its own use, and takes away again however it ends.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once};

use super::lock::FolderLock;
use super::locked;

const PREFIX: &str = ".cutdeck-";
/// Ends the name of a new file, until it takes its place.
const NEW: &str = "part";
/// Ends the name of an earlier file, while it might have to be put back.
const OLD: &str = "old";

/// The hidden files, new folders and locks of this run.
pub struct TempFiles {
    files: Vec<PathBuf>,
    new_folders: Vec<PathBuf>,
    locks: Vec<FolderLock>,
}

impl TempFiles {
    /// The one list of the process. It is global so that the Ctrl-C handler can reach it.
    pub fn get() -> MutexGuard<'static, Self> {
        static TEMP_FILES: Mutex<TempFiles> = Mutex::new(TempFiles {
            files: Vec::new(),
            new_folders: Vec::new(),
            locks: Vec::new(),
        });
        locked(&TEMP_FILES)
    }

    /// From now on, Ctrl-C tidies up before it ends the run.
    pub fn discard_on_ctrl_c() {
        static HANDLER: Once = Once::new();
        // Without a handler, Ctrl-C leaves only what the next run clears, so a failure is no fault.
        HANDLER.call_once(|| drop(ctrlc::set_handler(discard_and_exit)));
    }

    /// Makes the folder, and those above it that are missing.
    pub fn make_folder(&mut self, folder: &Path) -> io::Result<()> {
        if folder.as_os_str().is_empty() || folder.is_dir() {
            return Ok(());
        }
        if let Some(parent) = folder.parent() {
            self.make_folder(parent)?;
        }
        match fs::create_dir(folder) {
            Ok(()) => self.new_folders.push(folder.to_owned()),
            // Another run may have just made it.
            Err(_) if folder.is_dir() => {}
            Err(cause) => return Err(cause),
        }
        Ok(())
    }

    /// A new hidden file in the folder of `path`.
    pub fn create_beside(&mut self, path: &Path) -> io::Result<(PathBuf, File)> {
        if let Some(folder) = path.parent() {
            self.make_folder(folder)?;
        }
        let hidden = self.name_beside(path, NEW);
        let file = File::create(&hidden)?;
        Ok((hidden, file))
    }

    /// A hidden name in `folder` for a new folder, which is tidied up with all that it holds.
    pub fn name_inside(&mut self, folder: &Path) -> PathBuf {
        self.name_beside(&folder.join(NEW), NEW)
    }

    /// A hidden name under which the file at `path` can be set aside.
    pub fn name_aside(&mut self, path: &Path) -> PathBuf {
        self.name_beside(path, OLD)
    }

    fn name_beside(&mut self, path: &Path, ending: &str) -> PathBuf {
        let process = std::process::id();
        let number = self.files.len();
        let hidden = path.with_file_name(format!("{PREFIX}{process}-{number}.{ending}"));
        self.files.push(hidden.clone());
        hidden
    }

    /// Holds the lock until all else is tidied up.
    pub fn hold(&mut self, lock: FolderLock) {
        self.locks.push(lock);
    }

    /// Leaves the hidden files for the next run, which needs them to complete a commit.
    pub fn keep_files(&mut self) {
        self.files.clear();
    }

    /// Removes the hidden files and the folders that stayed empty. Tidying up is all that is left
    /// to do, so its own failures are not reported.
    pub fn discard(&mut self) {
        for file in self.files.drain(..) {
            remove(&file);
        }
        self.locks.clear();
        for folder in self.new_folders.drain(..).rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}

fn discard_and_exit() {
    // Held to the end, so that nothing more is created.
    let mut temp_files = TempFiles::get();
    temp_files.discard();
    std::process::exit(130);
}

/// Removes the hidden files of runs that were killed. The folder must be locked.
pub fn clear_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_hidden_name) {
            remove(&entry.path());
        }
    }
}

fn remove(hidden: &Path) {
    let _ = fs::remove_file(hidden).or_else(|_| fs::remove_dir_all(hidden));
}

/// Whether a run could have given a file this name.
pub fn is_hidden_name(name: &str) -> bool {
    let Some(rest) = name.strip_prefix(PREFIX) else {
        return false;
    };
    let is_number = |text: &str| text.parse::<u64>().is_ok();
    let parts: Vec<&str> = rest.split(['-', '.']).collect();
    matches!(parts[..], [process, number, NEW | OLD] if is_number(process) && is_number(number))
}
