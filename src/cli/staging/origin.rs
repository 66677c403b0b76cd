//! Tells one deck from another that has the same id, without storing where on the disk either is.

use std::fs;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use crate::frame::Fingerprint;

/// The deck that an output folder was written for.
#[derive(Clone, Serialize, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum DeckOrigin {
    /// By its id.
    Bundled(String),
    /// The path of its file from the output folder, which stays true if the two move together.
    File(String),
    /// Hashes of its file's path and text, where a relative path would reveal the whole path.
    #[serde(rename = "afar")]
    Hashed { path: String, text: String },
}

impl DeckOrigin {
    /// A deck file, as seen from its output folder. Both must exist.
    pub fn of_file(file: &Path, folder: &Path) -> Option<Self> {
        let file = fs::canonicalize(file).ok()?;
        if let Some(relative) = relative_path(&file, &fs::canonicalize(folder).ok()?) {
            return Some(Self::File(relative));
        }
        let digest = |bytes: &[u8]| Fingerprint::of_bytes(bytes).to_string();
        Some(Self::Hashed {
            path: digest(file.as_os_str().as_encoded_bytes()),
            text: digest(&fs::read(&file).ok()?),
        })
    }

    /// Whether it is surely the same file.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Hashed { path, text }, Self::Hashed { path: a, text: b }) => {
                path == a || text == b
            }
            _ => self == other,
        }
    }

    /// Words for this earlier deck, if it is not the one that is written to `folder` now.
    pub(super) fn describe_if_other(&self, now: &Self, folder: &Path) -> Option<String> {
        match (self, now) {
            _ if self.is_same(now) => None,
            (Self::Bundled(id), _) => Some(format!("the bundled deck `{id}`")),
            (Self::File(relative), _) => {
                // If its file is gone, the deck was renamed or moved.
                let file = fs::canonicalize(folder.join(relative)).ok()?;
                let is_other = Self::of_file(&file, folder)? != *now;
                is_other.then(|| format!("`{}`", file.display()))
            }
            (Self::Hashed { .. }, _) => Some("one in another folder".to_owned()),
        }
    }
}

/// The path of `file` from `folder`. `None` if the two share only the top of the disk.
fn relative_path(file: &Path, folder: &Path) -> Option<String> {
    let mut relative = Vec::new();
    for shared in folder.ancestors() {
        if !matches!(shared.components().next_back()?, Component::Normal(_)) {
            break;
        }
        if let Ok(rest) = file.strip_prefix(shared) {
            for part in rest {
                relative.push(part.to_str()?);
            }
            return Some(relative.join("/"));
        }
        relative.push("..");
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_path_never_passes_through_the_top_of_the_disk() {
        let relative =
            |folder: &str| relative_path(Path::new("/home/a/deck.toml"), Path::new(folder));
        assert_eq!(relative("/home/a/output/t").unwrap(), "../../deck.toml");
        assert_eq!(relative("/home/b").unwrap(), "../a/deck.toml");
        assert_eq!(relative("/media/stick/t"), None);
    }

    #[test]
    fn a_deck_from_afar_is_known_by_its_path_or_its_text() {
        let afar = |path: &str, text: &str| DeckOrigin::Hashed {
            path: path.into(),
            text: text.into(),
        };
        let is_other = |now| {
            afar("a", "x")
                .describe_if_other(&now, Path::new(""))
                .is_some()
        };
        assert!(!is_other(afar("a", "edited")) && !is_other(afar("renamed", "x")));
        assert!(is_other(afar("b", "y")));
    }
}
