//! The folders that a deck may read. A deck may come from a stranger, and what it prints may be
//! passed on.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use super::disk::{full_path, path_variable};

/// More links than this in one path are taken for a loop.
const MAX_LINKS: usize = 40;

/// Folders, each with all that is under it.
#[derive(Clone, Default)]
pub struct Root {
    /// Full paths with no links in them.
    folders: Vec<PathBuf>,
    /// The links in the paths by which the user named those folders. They may lie outside.
    trusted_links: BTreeSet<PathBuf>,
    is_everything: bool,
}

/// Where a path leads.
pub struct ResolvedPath {
    /// A full path with no `..`. As far as it is inside the root, it has no links either.
    pub end: PathBuf,
    /// The links that were followed.
    pub links: Vec<PathBuf>,
}

impl Root {
    /// The whole disk, for the files that cutdeck keeps itself.
    pub fn everything() -> Self {
        Self {
            is_everything: true,
            ..Self::default()
        }
    }

    /// The folders of `--root`, and that of `CUTDECK_ROOT`.
    pub fn from_options<'a>(folders: impl Iterator<Item = &'a PathBuf>) -> Self {
        let mut root = Self::default();
        for folder in path_variable("CUTDECK_ROOT")
            .into_iter()
            .chain(folders.cloned())
        {
            root.allow(&folder);
        }
        root
    }

    /// Adds a path that the user named, wherever it leads. It need not exist yet.
    pub fn allow(&mut self, path: &Path) {
        if let Ok(resolved) = Self::everything().resolve(path) {
            self.trusted_links.extend(resolved.links);
            self.folders.push(resolved.end);
        }
    }

    /// Adds a name in a folder. The user did not name it, so if it is a link, that is not trusted.
    pub fn allow_name(&mut self, folder: &Path, name: &str) {
        if let Ok(resolved) = Self::everything().resolve(folder) {
            self.folders.push(resolved.end.join(name));
        }
    }

    /// Adds the root of a file: the git repository that holds it, or else its own folder.
    pub fn allow_around(&mut self, file: &Path) {
        self.allow(file.parent().unwrap_or(file));
        let repository = self.folders.last().and_then(|own| repository_of(own));
        self.folders.extend(repository);
    }

    /// Follows the links in a path. Nothing outside the root is touched, not even to see whether it
    /// is there, since one look at a network share sends it the user's name.
    pub fn resolve(&self, path: &Path) -> io::Result<ResolvedPath> {
        let mut resolved = ResolvedPath {
            end: PathBuf::new(),
            links: Vec::new(),
        };
        self.extend(&mut resolved, &full_path(path)?)?;
        Ok(resolved)
    }

    fn extend(&self, resolved: &mut ResolvedPath, path: &Path) -> io::Result<()> {
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = resolved.end.pop(),
                Component::Prefix(_) | Component::RootDir => resolved.end.push(part),
                Component::Normal(name) => {
                    resolved.end.push(name);
                    let Some(target) = self.link_target(&resolved.end) else {
                        continue;
                    };
                    if resolved.links.len() == MAX_LINKS {
                        return Err(io::Error::other("its links go round in a loop"));
                    }
                    resolved.links.push(resolved.end.clone());
                    resolved.end.pop();
                    self.extend(resolved, &target)?;
                }
            }
        }
        Ok(())
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        let may_look = self.holds(path) || self.trusted_links.contains(path);
        may_look.then(|| fs::read_link(path).ok())?
    }

    /// Whether the end of a resolved path may be read.
    pub fn holds(&self, end: &Path) -> bool {
        self.is_everything || self.folders.iter().any(|folder| end.starts_with(folder))
    }

    /// Whether the path passes through a link that lies inside the root.
    pub fn has_inner_link(&self, resolved: &ResolvedPath) -> bool {
        resolved.links.iter().any(|link| self.holds(link))
    }

    /// The `--root` that would allow a path outside: the nearest folder that holds both the path
    /// and the deck. If that is the whole disk or home folder, it is the path's own folder instead.
    pub fn suggested_root(&self, end: &Path) -> PathBuf {
        let holds_deck = |folder: &&Path| {
            let deck = self.folders.last();
            folder.parent().is_some() && deck.is_some_and(|deck| deck.starts_with(folder))
        };
        let shared = end.ancestors().find(holds_deck);
        let shared = shared.filter(|&folder| folder == end || !holds_home(folder));
        shared.or(end.parent()).unwrap_or(end).to_owned()
    }
}

/// The git repository that holds a folder. Some people keep their whole home folder in git, so a
/// repository that holds the home folder does not count.
fn repository_of(folder: &Path) -> Option<PathBuf> {
    let repository = folder.ancestors().find(|it| it.join(".git").exists())?;
    let real = fs::canonicalize(repository).ok()?;
    (!holds_home(&real)).then(|| repository.to_owned())
}

fn holds_home(folder: &Path) -> bool {
    let home = env::home_dir().and_then(|home| fs::canonicalize(home).ok());
    home.is_some_and(|home| home.starts_with(folder))
}
