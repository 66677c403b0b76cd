//! The folders that a deck may read. A deck may come from a stranger, and what it prints may be
//! passed on.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use super::disk::full_path;

/// More links than this in one path are taken for a loop.
const MOST_LINKS: usize = 40;

/// Folders, each with all that is under it.
#[derive(Clone, Default)]
pub struct Root {
    /// Full paths with no links in them.
    folders: Vec<PathBuf>,
    /// The links on the user's own way to those folders. They may lie outside.
    approaches: BTreeSet<PathBuf>,
    is_everything: bool,
}

/// Where a path leads.
pub struct Route {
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
    pub fn widened(folders: &[PathBuf]) -> Self {
        let mut root = Self::default();
        let variable = env::var_os("CUTDECK_ROOT").filter(|folder| !folder.is_empty());
        for folder in variable.map(PathBuf::from).iter().chain(folders) {
            root.allow(folder);
        }
        root
    }

    /// Adds a path that the user named, wherever it leads. It need not exist yet.
    pub fn allow(&mut self, path: &Path) {
        if let Ok(route) = Self::everything().follow(path) {
            self.approaches.extend(route.links);
            self.folders.push(route.end);
        }
    }

    /// Adds a name in a folder. The user did not name it, so if it is a link, that is not trusted.
    pub fn allow_name(&mut self, folder: &Path, name: &str) {
        if let Ok(route) = Self::everything().follow(folder) {
            self.folders.push(route.end.join(name));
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
    pub fn follow(&self, path: &Path) -> io::Result<Route> {
        let mut route = Route {
            end: PathBuf::new(),
            links: Vec::new(),
        };
        self.extend(&mut route, &full_path(path)?)?;
        Ok(route)
    }

    fn extend(&self, route: &mut Route, path: &Path) -> io::Result<()> {
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = route.end.pop(),
                Component::Prefix(_) | Component::RootDir => route.end.push(part),
                Component::Normal(name) => {
                    route.end.push(name);
                    let Some(target) = self.link_target(&route.end) else {
                        continue;
                    };
                    if route.links.len() == MOST_LINKS {
                        return Err(io::Error::other("its links go round in a loop"));
                    }
                    route.links.push(route.end.clone());
                    route.end.pop();
                    self.extend(route, &target)?;
                }
            }
        }
        Ok(())
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        let may_look = self.holds(path) || self.approaches.contains(path);
        may_look.then(|| fs::read_link(path).ok())?
    }

    /// Whether the end of a route may be read.
    pub fn holds(&self, end: &Path) -> bool {
        self.is_everything || self.folders.iter().any(|folder| end.starts_with(folder))
    }

    /// Whether a route passes a link that lies inside.
    pub fn has_link_on(&self, route: &Route) -> bool {
        route.links.iter().any(|link| self.holds(link))
    }

    /// The `--root` for the end of a route that is outside: the nearest folder that holds both it
    /// and the deck, or just its own folder if that would be the whole disk or home folder.
    pub fn widening_for(&self, end: &Path) -> PathBuf {
        let holds_deck = |folder: &&Path| {
            let deck = self.folders.last();
            folder.parent().is_some() && deck.is_some_and(|deck| deck.starts_with(folder))
        };
        let shared = end.ancestors().find(holds_deck);
        let shared = shared.filter(|&folder| folder == end || !holds_home(folder));
        shared.or(end.parent()).unwrap_or(end).to_owned()
    }
}

/// Some people keep their whole home folder in git, so that one does not count, nor any above it.
fn repository_of(folder: &Path) -> Option<PathBuf> {
    let repository = folder.ancestors().find(|it| it.join(".git").exists())?;
    let real = fs::canonicalize(repository).ok()?;
    (!holds_home(&real)).then(|| repository.to_owned())
}

fn holds_home(folder: &Path) -> bool {
    let home = env::home_dir().and_then(|home| fs::canonicalize(home).ok());
    home.is_some_and(|home| home.starts_with(folder))
}
