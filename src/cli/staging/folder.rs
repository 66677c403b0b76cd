//! An output folder, in which only files that are as cutdeck wrote them are replaced or removed.
//!
//! A part never takes a whole deck's file names. The manifest says which files came from `--where`,
//! `--draft` or `--changed`. Names are chosen while planning, since a Tabletop Simulator object
//! holds its folder's path, so the rule is checked again here once the folder is locked.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::manifest::{self, Manifest, ManifestEntry, is_internal};
use super::renames::{FileRename, RenameBatch};
use super::temp_files::TempFiles;
use super::{DeckOrigin, StagedFile, Staging, locked};
use crate::base::diag::{Diagnostic, Report, Result, error, list, warning};

/// A folder that this run has to itself, and the files that are staged in it.
pub struct OutputFolder<'a> {
    staging: &'a Staging,
    pub path: PathBuf,
    /// Whether any file may be replaced.
    force: bool,
    earlier: Manifest,
    /// What is wrong with the earlier manifest, if it could not be used.
    damage: Option<String>,
    staged: Mutex<BTreeMap<String, StagedFile>>,
}

impl<'a> OutputFolder<'a> {
    /// Locks the folder, and reads its manifest.
    pub fn open(staging: &'a Staging, path: PathBuf, force: bool) -> Result<Self> {
        staging.lock(&path)?;
        let (earlier, damage) = match Manifest::read(&path) {
            Ok(manifest) => (manifest, None),
            Err(damage) => (Manifest::default(), Some(damage)),
        };
        Ok(Self {
            staging,
            path,
            force,
            earlier,
            damage,
            staged: Mutex::default(),
        })
    }

    /// What the folder was last written for.
    pub fn earlier_deck(&self) -> Option<DeckOrigin> {
        self.earlier.deck.clone()
    }

    /// Stages a file, unless one that is not ours is in its way.
    pub fn write(
        &self,
        name: &str,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.path.join(name);
        if has_file(&path) && !self.force && !self.earlier.files.contains_key(name) {
            return Err(self.in_the_way(&path));
        }
        let staged = self.staging.stage(&path, content)?;
        locked(&self.staged).insert(name.to_owned(), staged);
        Ok(())
    }

    /// Stages a copy of a file that is staged already.
    pub fn copy(&self, name: &str, copy: &str) -> Result<()> {
        let hidden = locked(&self.staged)[name].hidden.clone();
        self.write(copy, |out| {
            io::copy(&mut File::open(hidden)?, out).map(drop)
        })
    }

    fn in_the_way(&self, path: &Path) -> Diagnostic {
        let path = path.display();
        match &self.damage {
            Some(damage) => error!(WouldOverwrite, "{damage}, so `{path}` may be your own")
                .hint("if it is, move it; if not, give --force once, which makes the list anew"),
            None => error!(
                WouldOverwrite,
                "`{path}` is in the way, and cutdeck did not write it"
            )
            .hint("move it, choose another folder with -o, or replace it with --force"),
        }
    }

    /// Readies the folder for the commit, as the output of `deck` or of a part of it. Returns the
    /// earlier files that will be removed: those that `is_outdated` names, that this run did not
    /// write again, and that nobody has edited.
    pub fn finish(
        mut self,
        deck: Option<DeckOrigin>,
        is_whole: bool,
        is_outdated: impl Fn(&str) -> bool,
        report: &Report,
    ) -> Result<Vec<String>> {
        let mut staged = std::mem::take(&mut *locked(&self.staged));
        let mut manifest = Manifest::default();
        for (name, file) in &staged {
            let entry = ManifestEntry {
                is_whole,
                ..file.entry.clone()
            };
            manifest.files.insert(name.clone(), entry);
        }
        self.check_replaced(&manifest)?;

        let mut removed = Vec::new();
        for (name, earlier) in &self.earlier.files {
            let path = self.path.join(name);
            if staged.contains_key(name) || !has_file(&path) {
                continue;
            }
            if is_outdated(name) && (is_whole || !earlier.is_whole) {
                if self.may_replace(name, earlier) {
                    removed.push(name.clone());
                    continue;
                }
                report.push(kept_though_outdated(&path));
            }
            manifest.files.insert(name.clone(), earlier.clone());
        }

        let joins_whole_deck = !is_whole && self.earlier.has_whole_deck_in(&self.path);
        if !self.force {
            report.extend(self.damage.as_deref().map(manifest_made_anew));
            let deck = deck.as_ref().filter(|_| !joins_whole_deck);
            report.extend(deck.and_then(|deck| self.replacing_other_deck(deck)));
        }
        manifest.deck = if joins_whole_deck {
            self.earlier.deck.take()
        } else {
            deck
        };
        let text = manifest.into_json();
        let path = self.path.join(manifest::FILE);
        let file = self.staging.stage(&path, |out| out.write_all(&text))?;
        staged.insert(manifest::FILE.to_owned(), file);
        let batch = self.batch(staged, &removed);
        locked(&self.staging.batches).push(batch);
        Ok(removed)
    }

    /// Refuses to put a new file in the place of an edited one, or a part in that of a whole deck.
    /// This is done last, since a file may be saved while a long run is at work.
    fn check_replaced(&self, new: &Manifest) -> Result<()> {
        let mut edited = Vec::new();
        for (name, file) in &new.files {
            let path = self.path.join(name);
            let Some(earlier) = self.earlier.files.get(name).filter(|_| has_file(&path)) else {
                continue;
            };
            if earlier.is_whole && !file.is_whole {
                let fault = error!(
                    WouldOverwrite,
                    "another run has just written the whole deck to `{}`",
                    path.display()
                );
                return Err(fault.hint("run this again, and its files get names of their own"));
            }
            if !self.may_replace(name, earlier) && !file.matches(&path) {
                edited.push(format!("`{}`", path.display()));
            }
        }
        let (have, it) = match edited.len() {
            0 => return Ok(()),
            1 => ("has", "it"),
            _ => ("have", "them"),
        };
        let fault = error!(
            WouldOverwrite,
            "{} {have} been edited since cutdeck wrote {it}",
            list(edited)
        );
        Err(fault.hint(format!(
            "move or rename {it}, choose another folder with -o, or replace {it} with --force"
        )))
    }

    fn may_replace(&self, name: &str, earlier: &ManifestEntry) -> bool {
        self.force || is_internal(name) || earlier.matches(&self.path.join(name))
    }

    /// Every earlier file goes aside before any new one comes in, so that not even a kill leaves
    /// new cards beside old backs.
    fn batch(&self, staged: BTreeMap<String, StagedFile>, removed: &[String]) -> RenameBatch {
        let mut renames = Vec::new();
        for name in staged.keys().chain(removed) {
            let path = self.path.join(name);
            if path.symlink_metadata().is_ok() {
                let aside = TempFiles::get().name_aside(&path);
                renames.push(FileRename::new(path, aside));
            }
        }
        for (name, file) in staged {
            renames.push(FileRename::new(file.hidden, self.path.join(name)));
        }
        RenameBatch::in_folder(&self.path, renames)
    }

    fn replacing_other_deck(&self, deck: &DeckOrigin) -> Option<Diagnostic> {
        let earlier = self.earlier.deck.as_ref()?;
        let other = earlier.describe_if_other(deck, &self.path)?;
        let folder = self.path.display();
        let fault = warning!(
            StaleOutput,
            "this replaces the output of another deck, {other}, in `{folder}`"
        );
        let hint = "to keep both, give one deck an `id` of its own, or another folder with -o";
        Some(fault.hint(hint))
    }
}

fn manifest_made_anew(damage: &str) -> Diagnostic {
    warning!(StaleOutput, "{damage}, so it is made anew")
        .hint("remove any older files there yourself, since they are no longer listed")
}

/// Whether anything but a folder has this name, even a link that leads nowhere.
fn has_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|file| !file.is_dir())
}

fn kept_though_outdated(path: &Path) -> Diagnostic {
    let path = path.display();
    warning!(
        StaleOutput,
        "`{path}` is out of date, but is kept since it has been edited"
    )
    .hint("move it away, or remove it with --force")
}
