//! Worlds that are held in memory: the bundled files, and those that are made in a run or a test.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};

use super::{PathKind, World};

static DECKS: Dir = include_dir!("$CARGO_MANIFEST_DIR/decks");
static ART: Dir = include_dir!("$CARGO_MANIFEST_DIR/art");

/// Files by path. A folder is there if a file is in it.
#[derive(Default)]
pub struct MemoryWorld {
    files: BTreeMap<PathBuf, Cow<'static, [u8]>>,
}

impl MemoryWorld {
    /// The project's `decks` and `art` folders, which are compiled in.
    pub(super) fn bundled() -> Arc<dyn World> {
        static BUNDLED: LazyLock<Arc<MemoryWorld>> = LazyLock::new(|| {
            let mut memory = MemoryWorld::default();
            memory.add_folder(Path::new("decks"), &DECKS);
            memory.add_folder(Path::new("art"), &ART);
            Arc::new(memory)
        });
        BUNDLED.clone()
    }

    /// A world of just these files.
    pub fn holding(files: &[(&str, impl AsRef<[u8]>)]) -> Arc<dyn World> {
        let mut memory = Self::default();
        for (path, bytes) in files {
            let bytes = bytes.as_ref().to_vec();
            memory.files.insert(path.into(), bytes.into());
        }
        Arc::new(memory)
    }

    fn add_folder(&mut self, root: &Path, folder: &'static Dir) {
        for file in folder.files() {
            let path = root.join(file.path());
            self.files.insert(path, file.contents().into());
        }
        for inner in folder.dirs() {
            self.add_folder(root, inner);
        }
    }
}

impl World for MemoryWorld {
    fn find(&self, path: &Path) -> io::Result<PathKind> {
        match self.files.get(path) {
            Some(file) => Ok(PathKind::File {
                bytes: file.len() as u64,
            }),
            None => self.list(path).map(|_| PathKind::Folder),
        }
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = self.files.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(file.to_vec())
    }

    fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        let child = |file: &PathBuf| Some(file.strip_prefix(path).ok()?.iter().next()?.to_owned());
        let names: BTreeSet<OsString> = self.files.keys().filter_map(child).collect();
        if names.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(names.into_iter().collect())
    }
}
