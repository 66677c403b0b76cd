//! The one way by which the engine learns anything about the computer that it runs on.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::LazyLock;
use std::time::SystemTime;

use resvg::usvg::fontdb::Database;

use crate::base::diag::Result;

/// Files to read and fonts to borrow. The engine writes nothing, so a run is a function of a world
/// and its options.
pub trait World: Send + Sync {
    /// What is at `path`, following links.
    fn find(&self, path: &Path) -> io::Result<PathKind>;

    /// The whole of a file.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The first `bytes` of a file, or more.
    fn read_start(&self, path: &Path, _bytes: u64) -> io::Result<Vec<u8>> {
        self.read(path)
    }

    /// The names in a folder, in any order.
    fn list(&self, path: &Path) -> io::Result<Vec<OsString>>;

    /// Fails if `path` is out of bounds. The world records the refusal, so the run fails even if
    /// this error is dropped. The same holds for an attempt to read or list such a path.
    fn require_allowed(&self, _path: &Path) -> Result<()> {
        Ok(())
    }

    /// Tells one version of a file from the next without reading it, if this world can.
    fn stamp(&self, _path: &Path) -> Option<FileStamp> {
        None
    }

    /// Whether a folder may be a link, so that `a/../b` need not be `b`.
    fn has_links(&self) -> bool {
        false
    }

    /// The installed fonts. Listing them is slow, so ask only when one is needed.
    fn installed_fonts(&self) -> &Database {
        static NONE: LazyLock<Database> = LazyLock::new(Database::new);
        &NONE
    }
}

/// When a file was saved, and how long it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FileStamp {
    pub modified: SystemTime,
    pub bytes: u64,
}

/// What a path leads to.
#[derive(Clone, Copy, PartialEq)]
pub enum PathKind {
    File {
        bytes: u64,
    },
    Folder,
    /// A device or a pipe, which may have no end.
    Other,
}
