//! The renames of a commit. They are undone if one fails, and written down first, so that the next
//! run can complete them if this one is killed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::is_plain_name;
use super::temp_files::is_hidden_name;

/// In a folder only while its files are being renamed.
const JOURNAL: &str = ".cutdeck-renames.json";

/// A file set aside under a hidden name, or brought in from one.
#[derive(Serialize, Deserialize)]
pub struct FileRename {
    from: PathBuf,
    to: PathBuf,
}

/// Renames that belong together.
pub struct RenameBatch {
    renames: Vec<FileRename>,
    journal: Option<PathBuf>,
}

/// A step of a commit that failed.
pub struct RenameError {
    /// The file as the user knows it.
    pub path: PathBuf,
    pub cause: io::Error,
    /// Whether every file is as it was before.
    pub is_undone: bool,
}

impl FileRename {
    /// Both are on one disk, and one of them is hidden or in a hidden folder.
    pub fn new(from: impl Into<PathBuf>, to: impl Into<PathBuf>) -> Self {
        Self {
            from: from.into(),
            to: to.into(),
        }
    }

    fn run(&self) -> Result<(), RenameError> {
        let visible = if is_hidden_name(&name_of(&self.to)) {
            &self.from
        } else {
            &self.to
        };
        fs::rename(&self.from, &self.to).map_err(|cause| RenameError::at(visible, cause))
    }

    fn is_still_to_do(&self) -> bool {
        self.from.symlink_metadata().is_ok() && self.to.symlink_metadata().is_err()
    }
}

impl RenameError {
    fn at(path: &Path, cause: io::Error) -> Self {
        Self {
            path: path.to_owned(),
            cause,
            is_undone: false,
        }
    }
}

impl RenameBatch {
    /// A file that takes its place in one step, and so needs no journal.
    pub fn lone(rename: FileRename) -> Self {
        Self {
            renames: vec![rename],
            journal: None,
        }
    }

    /// Renames in a locked folder. None may replace a file.
    pub fn in_folder(folder: &Path, renames: Vec<FileRename>) -> Self {
        Self {
            renames,
            journal: Some(folder.join(JOURNAL)),
        }
    }

    fn write_journal(&self) -> Result<(), RenameError> {
        let Some(journal) = &self.journal else {
            return Ok(());
        };
        let by_name = |it: &FileRename| FileRename::new(name_of(&it.from), name_of(&it.to));
        let entries = Vec::from_iter(self.renames.iter().map(by_name));
        let text = serde_json::to_vec(&entries).expect("names are text");
        let written = File::create_new(journal).and_then(|mut file| file.write_all(&text));
        written.map_err(|cause| RenameError::at(journal, cause))
    }
}

/// Does all the renames, or undoes those that it did.
pub fn apply(batches: &[RenameBatch]) -> Result<(), RenameError> {
    let mut done = Vec::new();
    if let Err(mut failure) = run_all(batches, &mut done) {
        // Stopping at the first failure leaves a state that the journal can still complete.
        let undo = |rename: &&FileRename| fs::rename(&rename.to, &rename.from).is_ok();
        failure.is_undone = done.iter().rev().all(undo) && remove_journals(batches).is_ok();
        return Err(failure);
    }
    remove_journals(batches)
}

fn run_all<'a>(
    batches: &'a [RenameBatch],
    done: &mut Vec<&'a FileRename>,
) -> Result<(), RenameError> {
    for batch in batches {
        batch.write_journal()?;
    }
    for rename in batches.iter().flat_map(|batch| &batch.renames) {
        rename.run()?;
        done.push(rename);
    }
    Ok(())
}

fn remove_journals(batches: &[RenameBatch]) -> Result<(), RenameError> {
    for journal in batches.iter().flat_map(|batch| &batch.journal) {
        if journal.exists() {
            fs::remove_file(journal).map_err(|cause| RenameError::at(journal, cause))?;
        }
    }
    Ok(())
}

/// Does what is left of a killed run's renames, and says whether there was such a run. The folder
/// must be locked.
pub fn complete_earlier(folder: &Path) -> Result<bool, RenameError> {
    let journal = folder.join(JOURNAL);
    if !journal.is_file() {
        return Ok(false);
    }
    let bytes = fs::read(&journal).map_err(|cause| RenameError::at(&journal, cause))?;
    // If the journal itself was cut short, no rename had begun.
    let entries: Vec<FileRename> = serde_json::from_slice(&bytes).unwrap_or_default();
    for FileRename { from, to } in &entries {
        let rename = FileRename::new(folder.join(from), folder.join(to));
        let is_plain = |name: &Path| name.to_str().is_some_and(is_plain_name);
        if is_plain(from) && is_plain(to) && rename.is_still_to_do() {
            rename.run()?;
        }
    }
    fs::remove_file(&journal).map_err(|cause| RenameError::at(&journal, cause))?;
    Ok(!entries.is_empty())
}

fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A folder in which new cards and backs are ready to replace old ones.
    fn ready() -> (tempfile::TempDir, RenameBatch) {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let mut renames = Vec::new();
        for (number, name) in ["cards", "backs"].into_iter().enumerate() {
            let [old, new] = ["old", "part"].map(|end| path(&format!(".cutdeck-1-{number}.{end}")));
            fs::write(path(name), "old").unwrap();
            fs::write(&new, "new").unwrap();
            renames.insert(number, FileRename::new(path(name), old));
            renames.push(FileRename::new(new, path(name)));
        }
        let batch = RenameBatch::in_folder(folder.path(), renames);
        (folder, batch)
    }

    fn contents(folder: &Path) -> [String; 2] {
        assert!(!folder.join(JOURNAL).exists());
        ["cards", "backs"].map(|name| fs::read_to_string(folder.join(name)).unwrap())
    }

    #[test]
    fn a_failure_at_any_step_is_undone() {
        for step in 0..=4 {
            let (folder, mut batch) = ready();
            let missing = folder.path().join("missing");
            let failing = FileRename::new(&missing, folder.path().join(".cutdeck-1-9.old"));
            batch.renames.insert(step, failing);
            let failure = apply(&[batch]).err().unwrap();
            assert!(failure.is_undone && failure.path == missing);
            assert_eq!(contents(folder.path()), ["old", "old"]);
        }
    }

    #[test]
    fn a_kill_after_any_step_is_completed() {
        for steps in 0..=4 {
            let (folder, batch) = ready();
            assert!(batch.write_journal().is_ok());
            for rename in &batch.renames[..steps] {
                assert!(rename.run().is_ok());
            }
            assert_eq!(complete_earlier(folder.path()).ok(), Some(true));
            assert_eq!(contents(folder.path()), ["new", "new"]);
        }
    }
}
