//! The hidden list of the files in a folder that cutdeck wrote, with hashes to tell an edited one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::{DeckOrigin, is_plain_name};
use crate::base::limits;
use crate::cli::calibrate;
use crate::cli::disk::Disk;
use crate::plan::{OutputKind, SheetSide};

/// The name of the manifest in its folder.
pub const FILE: &str = crate::deck::OUTPUT_MANIFEST;
const FORMAT: u64 = 1;
/// How much newer than its manifest an unedited file may seem, once the folder has been copied.
const COPYING_TIME: Duration = Duration::from_secs(2);

/// What was written in a folder, and for which deck.
#[derive(Default)]
pub struct Manifest {
    pub files: BTreeMap<String, ManifestEntry>,
    /// `None` if the manifest does not say.
    pub deck: Option<DeckOrigin>,
}

/// One file as cutdeck left it.
#[derive(Clone)]
pub struct ManifestEntry {
    pub bytes: u64,
    /// `None` if that is not known, so that the file is taken to be edited.
    pub hash: Option<String>,
    /// Whether a run of the whole deck wrote it.
    pub is_whole: bool,
}

/// A manifest as its file has it. Earlier releases wrote only `format`, `files` and `deck`.
#[derive(Serialize, Deserialize)]
struct ManifestJson {
    format: u64,
    /// Each file's size in bytes.
    files: BTreeMap<String, u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    deck: Option<DeckOrigin>,
    hashes: Option<BTreeMap<String, String>>,
    /// The files that are not a whole deck's.
    #[serde(default)]
    partial: BTreeSet<String>,
}

impl Manifest {
    /// The folder's manifest, or an empty one if it has none. The error says what is wrong with it.
    pub fn read(folder: &Path) -> Result<Self, String> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let bytes = Disk::trusted(&path).read(limits::SOURCE_BYTES);
        let stored = bytes.map(|bytes| serde_json::from_slice::<ManifestJson>(&bytes));
        let fault = match stored {
            Ok(Ok(stored)) if stored.format <= FORMAT => return Ok(stored.into_manifest(folder)),
            Ok(Ok(_)) => "is from a newer release",
            Ok(Err(_)) => "is damaged",
            Err(_) => "cannot be read",
        };
        let path = path.display();
        Err(format!(
            "`{path}`, the list of the files that cutdeck wrote, {fault}"
        ))
    }

    /// Whether any file that a whole deck left for the user is still in the manifest's folder.
    pub fn has_whole_deck_in(&self, folder: &Path) -> bool {
        let mut files = self.files.iter();
        files.any(|(name, file)| file.is_whole && !is_internal(name) && folder.join(name).exists())
    }

    /// The text of its file.
    pub fn into_json(self) -> Vec<u8> {
        let mut stored = ManifestJson {
            format: FORMAT,
            files: BTreeMap::new(),
            deck: self.deck,
            hashes: None,
            partial: BTreeSet::new(),
        };
        let hashes = stored.hashes.insert(BTreeMap::new());
        for (name, file) in self.files {
            if !file.is_whole {
                stored.partial.insert(name.clone());
            }
            hashes.extend(file.hash.map(|hash| (name.clone(), hash)));
            stored.files.insert(name, file.bytes);
        }
        serde_json::to_vec(&stored).expect("its keys are text")
    }
}

impl ManifestEntry {
    /// Whether the file at `path` is still as it was written.
    pub fn matches(&self, path: &Path) -> bool {
        let file = path.symlink_metadata();
        file.is_ok_and(|file| file.is_file() && file.len() == self.bytes)
            && self.hash.is_some()
            && hash_of(path).ok() == self.hash
    }
}

impl ManifestJson {
    fn into_manifest(mut self, folder: &Path) -> Manifest {
        self.files.retain(|name, _| is_plain_name(name));
        let mut hashes = match self.hashes.take() {
            Some(hashes) => hashes,
            None => self.upgrade(folder),
        };
        let mut files = BTreeMap::new();
        for (name, bytes) in self.files {
            let file = ManifestEntry {
                bytes,
                hash: hashes.remove(&name),
                is_whole: !self.partial.contains(&name),
            };
            files.insert(name, file);
        }
        Manifest {
            files,
            deck: self.deck,
        }
    }

    /// Works out what an earlier release did not write down, and returns the hashes. It wrote the
    /// manifest last, so a file saved after that has been edited. It wrote a record with the cards
    /// of every full build, so cards that have none are a part or a draft.
    fn upgrade(&mut self, folder: &Path) -> BTreeMap<String, String> {
        let cards = OutputKind::Sheets {
            side: SheetSide::Cards,
            changed: false,
        };
        let has = |kind: OutputKind| self.files.contains_key(&kind.file_name());
        if has(cards) && !has(OutputKind::Record) {
            self.partial.extend(self.files.keys().cloned());
        }
        for name in self.files.keys() {
            let stem = name.split('.').next().unwrap_or_default();
            let suffixes = ["-changed", "-selected", "-draft"];
            if name == calibrate::FILE || suffixes.iter().any(|it| stem.ends_with(it)) {
                self.partial.insert(name.clone());
            }
        }

        let mut hashes = BTreeMap::new();
        let latest = saved_at(&folder.join(FILE)).and_then(|it| it.checked_add(COPYING_TIME));
        for name in self.files.keys() {
            let path = folder.join(name);
            if path.is_file() && saved_at(&path) <= latest {
                hashes.extend(hash_of(&path).ok().map(|hash| (name.clone(), hash)));
            }
        }
        hashes
    }
}

/// Whether a listed file is one of cutdeck's hidden ones, which hold no work of the user's.
pub fn is_internal(name: &str) -> bool {
    name.starts_with(".cutdeck-")
}

/// The XXH3 of a file, in hexadecimal.
pub fn hash_of(path: &Path) -> io::Result<String> {
    let mut file = BufReader::with_capacity(64 << 10, File::open(path)?);
    let mut hasher = Xxh3Default::new();
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(format!("{:032x}", hasher.digest128()))
}

fn saved_at(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}
