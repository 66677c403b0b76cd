//! The files that the studio holds itself, as opposed to those on a disk.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use resvg::usvg::fontdb::Database;

use super::archive::plain_path;
use crate::base::diag::Result;
use crate::source::{FileStamp, MemoryWorld, PathKind, World};

/// A file's bytes, which a browser keeps outside the engine's memory until they are read.
#[derive(Clone)]
pub struct FileContent {
    /// Differs between files whose bytes differ.
    pub id: u64,
    pub length: u64,
    reader: Arc<dyn Fn(Range<u64>) -> io::Result<Vec<u8>> + Send + Sync>,
}

/// One file before and after a step. `None` where the file does not exist.
#[derive(Clone)]
pub struct FileChange {
    pub path: PathBuf,
    pub before: Option<FileContent>,
    pub after: Option<FileContent>,
}

/// Files by path. A folder is there if a file is in it.
#[derive(Clone, Default)]
pub struct HeldFiles(pub BTreeMap<PathBuf, FileContent>);

/// Held files as they were at one moment, laid over another world.
struct HeldWorld {
    files: HeldFiles,
    under: Arc<dyn World>,
    /// A folder that is there even while it is empty.
    folder: Option<PathBuf>,
}

impl FileContent {
    /// Bytes that `reader` fetches. It is asked for no range beyond `length`.
    pub fn outside(
        id: u64,
        length: u64,
        reader: impl Fn(Range<u64>) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        let reader = Arc::new(reader);
        Self { id, length, reader }
    }

    /// As much of the range as there is.
    pub fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        (self.reader)(range.start.min(self.length)..range.end.min(self.length))
    }

    /// All of it.
    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        self.read(0..self.length)
    }
}

impl From<Vec<u8>> for FileContent {
    fn from(bytes: Vec<u8>) -> Self {
        let id = xxhash_rust::xxh3::xxh3_64(&bytes);
        Self::outside(id, bytes.len() as u64, move |range| {
            Ok(bytes[range.start as usize..range.end as usize].to_vec())
        })
    }
}

impl PartialEq for FileContent {
    fn eq(&self, other: &Self) -> bool {
        (self.id, self.length) == (other.id, other.length)
    }
}

impl HeldFiles {
    /// The files that the user has chosen, but for any whose path leads out.
    pub fn brought(files: Vec<(String, FileContent)>) -> Self {
        let plain = |(path, content): (String, _)| Some((plain_path(&path)?, content));
        Self(files.into_iter().filter_map(plain).collect())
    }

    /// The change that gives a path this content, or none.
    pub fn change(&self, path: impl Into<PathBuf>, after: Option<FileContent>) -> FileChange {
        let path = path.into();
        FileChange {
            before: self.0.get(&path).cloned(),
            path,
            after,
        }
    }

    /// Makes the changes.
    pub fn apply(&mut self, changes: &[FileChange]) {
        for FileChange { path, after, .. } in changes {
            match after {
                Some(content) => self.0.insert(path.clone(), content.clone()),
                None => self.0.remove(path),
            };
        }
    }

    /// Whether a file is at this path, or under it.
    pub fn has(&self, path: impl AsRef<Path>) -> bool {
        self.under(path.as_ref()).next().is_some()
    }

    /// The rest of each path that starts with `folder`.
    fn under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let from_here = self.0.range(folder.to_owned()..);
        from_here.map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }

    /// A world of just these files, and of `folder` even if none is in it.
    pub fn world(&self, folder: impl Into<PathBuf>) -> Arc<dyn World> {
        Arc::new(HeldWorld {
            files: self.clone(),
            under: Arc::new(MemoryWorld::default()),
            folder: Some(folder.into()),
        })
    }

    /// A world in which these files hide those of `under` that have the same paths.
    pub fn over(&self, under: &Arc<dyn World>) -> Arc<dyn World> {
        Arc::new(HeldWorld {
            files: self.clone(),
            under: under.clone(),
            folder: None,
        })
    }
}

impl HeldWorld {
    fn has_folder(&self, path: &Path) -> bool {
        self.files.has(path) || self.folder.as_deref() == Some(path)
    }
}

impl World for HeldWorld {
    fn find(&self, path: &Path) -> io::Result<PathKind> {
        match self.files.0.get(path) {
            Some(file) => Ok(PathKind::File { bytes: file.length }),
            None if self.has_folder(path) => Ok(PathKind::Folder),
            None => self.under.find(path),
        }
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let held = self.files.0.get(path);
        held.map_or_else(|| self.under.read(path), FileContent::bytes)
    }

    fn read_start(&self, path: &Path, bytes: u64) -> io::Result<Vec<u8>> {
        match self.files.0.get(path) {
            Some(file) => file.read(0..bytes),
            None => self.under.read_start(path, bytes),
        }
    }

    fn list(&self, path: &Path) -> io::Result<Vec<OsString>> {
        let mut names = match self.under.list(path) {
            Err(cause) if !self.has_folder(path) => return Err(cause),
            listed => BTreeSet::from_iter(listed.unwrap_or_default()),
        };
        let held = self.files.under(path).filter_map(|rest| rest.iter().next());
        names.extend(held.map(ToOwned::to_owned));
        Ok(names.into_iter().collect())
    }

    fn require_allowed(&self, path: &Path) -> Result<()> {
        self.under.require_allowed(path)
    }

    fn stamp(&self, path: &Path) -> Option<FileStamp> {
        let Some(file) = self.files.0.get(path) else {
            return self.under.stamp(path);
        };
        // The id stands for a time, as far as every system's clock can hold it.
        Some(FileStamp {
            modified: SystemTime::UNIX_EPOCH + Duration::from_micros(file.id % (1 << 56)),
            bytes: file.length,
        })
    }

    fn has_links(&self) -> bool {
        self.under.has_links()
    }

    fn installed_fonts(&self) -> &Database {
        self.under.installed_fonts()
    }
}
