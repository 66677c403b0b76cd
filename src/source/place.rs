//! Paths of files and folders, each within its world.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use super::encoding::DecodedText;
use super::memory::MemoryWorld;
use super::{FileStamp, PathKind, World, composed};
use crate::base::diag::{Diagnostic, Report, Result, SourceFile, Span, error, nearest, note};
use crate::base::limits;

/// The path of a file or folder that may or may not exist.
#[derive(Clone)]
pub struct Place {
    /// Empty for the folder that paths start from.
    path: PathBuf,
    world: Arc<dyn World>,
}

impl Place {
    /// A path as the user gave it.
    pub fn new(world: &Arc<dyn World>, path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            world: world.clone(),
        }
    }

    /// A path under the project's `decks` or `art` folder.
    pub fn bundled(path: &str) -> Self {
        Self::new(&MemoryWorld::bundled(), path)
    }

    /// Whether it is among the files that are compiled in.
    pub fn is_bundled(&self) -> bool {
        Arc::ptr_eq(&self.world, &MemoryWorld::bundled())
    }

    /// The path within its world.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The world that it is in.
    pub fn world(&self) -> &Arc<dyn World> {
        &self.world
    }

    /// Follows a path as a deck file writes it, with either kind of slash, and with its accents
    /// composed or not.
    pub fn join(&self, relative: &str) -> Self {
        let mut path = self.path.clone();
        for part in Path::new(&relative.replace('\\', "/")).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if !self.world.has_links() => {
                    path.pop();
                }
                Component::Normal(name) => {
                    let stored = self.with_stored_accents(&path, name);
                    path.push(stored.as_deref().unwrap_or(name));
                }
                part => path.push(part),
            }
        }
        Self::new(&self.world, path)
    }

    /// The name that `folder` has in place of `name`, if only the encoding of accents differs.
    fn with_stored_accents(&self, folder: &Path, name: &OsStr) -> Option<OsString> {
        if name.is_ascii() || self.world.find(&folder.join(name)).is_ok() {
            return None;
        }
        let wanted = composed(name.to_str()?);
        self.world.find(folder).ok()?;
        let names = self.world.list(folder).ok()?.into_iter();
        let same = names.filter(|other| composed(&other.to_string_lossy()) == wanted);
        same.min()
    }

    /// The folder that holds it.
    pub fn parent(&self) -> Self {
        Self::new(&self.world, self.path.parent().unwrap_or(Path::new("")))
    }

    /// The last part of the path.
    pub fn name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }

    /// The name without its extension.
    pub fn stem(&self) -> Cow<'_, str> {
        self.path.file_stem().unwrap_or_default().to_string_lossy()
    }

    /// In lower case, without the dot.
    pub fn extension(&self) -> String {
        let extension = self.path.extension().unwrap_or_default();
        extension.to_string_lossy().to_lowercase()
    }

    /// The whole file, as the place of a diagnostic.
    pub fn span(&self) -> Span {
        Span::whole(self.to_string())
    }

    /// Whether a folder is there.
    pub fn is_folder(&self) -> bool {
        matches!(self.world.find(&self.path), Ok(PathKind::Folder))
    }

    /// Whether an ordinary file is there.
    pub fn is_file(&self) -> bool {
        matches!(self.world.find(&self.path), Ok(PathKind::File { .. }))
    }

    /// Fails, and fails the run, if this is out of bounds.
    pub fn require_allowed(&self) -> Result<()> {
        self.world.require_allowed(&self.path)
    }

    /// Changes when the file is saved. `None` if only reading it would tell.
    pub fn stamp(&self) -> Option<FileStamp> {
        self.world.stamp(&self.path)
    }

    /// What a folder holds, hidden files apart, in the order a person would number it.
    pub fn children(&self) -> Result<Vec<Self>> {
        self.list().map_err(|cause| self.unreadable(&cause))
    }

    fn list(&self) -> io::Result<Vec<Self>> {
        let mut children = Vec::new();
        for name in self.world.list(&self.path)? {
            let child = Self::new(&self.world, self.path.join(name));
            if !child.name().starts_with('.') {
                children.push(child);
            }
        }
        children.sort_by_cached_key(|child| (natural_order(&child.name()), child.path.clone()));
        Ok(children)
    }

    /// The whole file, unless it is larger than `limit` bytes.
    pub fn read(&self, limit: u64) -> Result<Vec<u8>> {
        let unreadable = |cause| self.unreadable(&cause);
        let PathKind::File { bytes } = self.world.find(&self.path).map_err(unreadable)? else {
            let hint = "name a file, not a folder or a device";
            return Err(error!(UnreadableFile, "`{self}` is not a file").hint(hint));
        };
        self.check_size(bytes, limit)?;
        self.world.read(&self.path).map_err(unreadable)
    }

    /// The first `bytes` of a file, or more. `None` where [`Self::read`] would say why not.
    pub fn read_start(&self, bytes: u64) -> Option<Vec<u8>> {
        let is_file = matches!(self.world.find(&self.path), Ok(PathKind::File { .. }));
        is_file.then(|| self.world.read_start(&self.path, bytes).ok())?
    }

    /// Refuses the file if it has more than `limit` bytes.
    pub fn check_size(&self, bytes: u64, limit: u64) -> Result<()> {
        if bytes <= limit {
            return Ok(());
        }
        let (size, limit) = (bytes.div_ceil(1 << 20), limit >> 20);
        let excess = format!("{size} MB, over the limit of {limit} MB");
        let fault = error!(Limit, "`{self}` is too large: {excess}");
        Err(fault.hint("make the file smaller, or split it"))
    }

    /// A text file that cutdeck itself wrote, with plain line ends.
    pub fn read_text(&self) -> Result<Arc<SourceFile>> {
        self.read_words("", &Report::default())
    }

    /// A text file that a person wrote in `language`, which is "" if unknown. An encoding that has
    /// to be guessed gets a note.
    pub fn read_words(&self, language: &str, report: &Report) -> Result<Arc<SourceFile>> {
        let bytes = self.read(limits::SOURCE_BYTES)?;
        let text = self.decode(&bytes, language, report)?;
        Ok(SourceFile::new(self.to_string(), text))
    }

    /// The same for bytes that have been read already.
    pub fn decode(&self, bytes: &[u8], language: &str, report: &Report) -> Result<String> {
        let decoded =
            DecodedText::new(bytes, None, language).map_err(|fault| fault.at(&self.span()))?;
        if decoded.is_guess {
            let guessed = note!(GuessedEncoding, "`{self}` {}", decoded.describe_guess());
            let hint = "save it as UTF-8, so that nothing need be guessed";
            report.push(guessed.at(&self.span()).hint(hint));
        }
        Ok(decoded.text)
    }

    /// The error for a path that was written as a web address. Its message names only the site,
    /// since the rest of a shared link is often a password or a key.
    pub fn web_address_error(&self) -> Option<Diagnostic> {
        let parts = Vec::from_iter(self.path.iter().map(OsStr::to_string_lossy));
        let is_scheme = |part: &str| ["http:", "https:", "ftp:"].contains(&&*part.to_lowercase());
        let address = &parts[parts.iter().position(|part| is_scheme(part))?..];
        let rest = address[1..].join("/");
        let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        // A later `@` may end a password that holds one of those, so no part is surely the host.
        let host = authority.rsplit('@').next().filter(|_| !path.contains('@'));
        let site = format!("{}//{}", address[0], host.unwrap_or("…"));
        let mut hint = "download the file, and give its path instead".to_owned();
        if address.iter().any(|part| part == "spreadsheets") {
            hint += ". In Google Sheets, choose File > Download > Microsoft Excel or CSV";
        }
        let fault = error!(
            UnsupportedFormat,
            "`{site}` is a web address, and cutdeck never uses the network"
        );
        Some(fault.hint(hint))
    }

    fn unreadable(&self, cause: &io::Error) -> Diagnostic {
        let refusal = || self.require_allowed().err();
        if let Some(fault) = self.web_address_error().or_else(refusal) {
            return fault;
        }
        if cause.kind() != io::ErrorKind::NotFound {
            let hint = "check the path and the file's permissions";
            return error!(UnreadableFile, "cannot read `{self}`: {cause}").hint(hint);
        }
        error!(MissingFile, "cannot find `{self}`").hint(match self.nearest_sibling() {
            Some(near) => format!("did you mean `{near}`?"),
            None => "check the path; in a deck file, paths start from that file's folder".into(),
        })
    }

    /// The name in the same folder that was most likely meant.
    fn nearest_sibling(&self) -> Option<String> {
        let folder = Some(self.parent()).filter(Self::is_folder)?;
        let siblings = folder.list().ok()?;
        let has_same_stem = |other: &&Self| other.stem().eq_ignore_ascii_case(&self.stem());
        let same_stem = siblings.iter().find(has_same_stem).map(Self::name);
        let near = same_stem.or_else(|| nearest(&self.name(), siblings.iter().map(Self::name)));
        near.map(Cow::into_owned)
    }
}

/// A sort key that puts `photo-2` before `photo-10`.
fn natural_order(name: &str) -> Vec<(usize, String)> {
    let characters: Vec<char> = name.to_lowercase().chars().collect();
    let mut key = Vec::new();
    for run in characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        // A shorter number is a smaller one, and numbers come before words.
        let rank = if run[0].is_ascii_digit() {
            run.len()
        } else {
            usize::MAX
        };
        key.push((rank, run.iter().collect()));
    }
    key
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.as_os_str().is_empty() {
            return f.write_str(".");
        }
        self.path.display().fmt(f)
    }
}
