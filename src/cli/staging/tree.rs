//! New files, in folders of any depth, that replace nothing. They are written into one hidden
//! folder, so that a folder which did not exist appears with all its files in a single rename.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::renames::{FileRename, RenameBatch};
use super::temp_files::TempFiles;
use super::{Staging, locked};
use crate::base::diag::{Result, error, list};
use crate::cli::disk::or_current_dir;
use crate::import::NewFile;

/// A file's path within its folder, and its content.
type TreeEntry<'a> = (&'a str, &'a NewFile);

impl Staging {
    /// Stages `main` and `others` in `folder`, and returns how many files that takes. Any of the
    /// others may be there already with the same content. `main` must be new and takes its place
    /// last, so of two runs only one succeeds, and a run that was killed can be made again.
    pub fn write_tree(
        &self,
        folder: &Path,
        main: TreeEntry,
        others: &BTreeMap<String, NewFile>,
    ) -> Result<usize> {
        let folder = PathBuf::from_iter(folder.components());
        let locked_folder = match folder.parent() {
            Some(parent) if !is_taken(&folder) => or_current_dir(parent),
            _ => &folder,
        };
        self.lock(locked_folder)?;

        let mut files = Vec::new();
        for (path, file) in others {
            match fs::read(folder.join(path)) {
                Ok(there) if file.is_met_by(&there)? => {}
                _ => files.push((path.as_str(), file)),
            }
        }
        files.push(main);
        self.refuse_taken(&folder, &files)?;

        let hidden = TempFiles::get().name_inside(locked_folder);
        let mut to_rename = Vec::new();
        for (path, file) in &files {
            write(&hidden.join(path), &file.bytes()?)
                .map_err(|cause| self.write_error(&folder.join(path), &cause))?;
            let new_parts = Path::new(path)
                .ancestors()
                .take_while(|part| !is_taken(&within(&folder, part)));
            let outermost = new_parts.last().unwrap_or(Path::new(path));
            if !to_rename.contains(&outermost) {
                to_rename.push(outermost);
            }
        }
        // Again, since writing may have taken a while.
        self.refuse_taken(&folder, &files)?;
        for part in to_rename {
            let rename = FileRename::new(within(&hidden, part), within(&folder, part));
            locked(&self.batches).push(RenameBatch::lone(rename));
        }
        Ok(files.len())
    }

    fn refuse_taken(&self, folder: &Path, files: &[TreeEntry]) -> Result<()> {
        let paths = files.iter().map(|(path, _)| folder.join(path));
        let taken = paths.filter(|path| is_taken(path));
        let taken = list(taken.map(|path| format!("`{}`", path.display())));
        if taken.is_empty() {
            return Ok(());
        }
        let fault = error!(
            WouldOverwrite,
            "will not overwrite what already exists: {taken}"
        );
        Err(fault.hint(self.elsewhere))
    }
}

fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// As `join`, but with no slash left at the end if `part` is empty.
fn within(folder: &Path, part: &Path) -> PathBuf {
    folder.join(part).components().collect()
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Held so that nothing is created once Ctrl-C has tidied up.
    let _guard = TempFiles::get();
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, bytes)
}
