//! The output folder of a rulebook. Its rules.md is the user's to edit, and so is written once.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::diag::{Diagnostic, Report, Result, error};
use crate::cli::disk::or_current_dir;
use crate::cli::job::DeckJob;
use crate::cli::staging::{DeckOrigin, Manifest, OutputFolder, Staging};
use crate::convert::Manuscript;
use crate::deck::Rulebook;
use crate::plan::Plan;

const PICTURES: &str = "pictures";

/// Where the files of one rulebook go.
pub struct RulebookFolder<'a> {
    pub path: PathBuf,
    /// Whether the file that is read is this folder's own rules.md.
    pub is_in_place: bool,
    file: &'a Path,
    force: bool,
}

impl<'a> RulebookFolder<'a> {
    /// The folder of a rules.md that cutdeck wrote. For any other file, it is the first under
    /// `output` that has the file's name and holds nothing that was made from another.
    pub fn choose(file: &'a Path, output: Option<&Path>, force: bool) -> Result<Self> {
        let base = output.unwrap_or(Path::new("output"));
        let own = file.parent().unwrap_or(Path::new(""));
        let is_ours = output.is_none() && listed(own).files.contains_key(Rulebook::FILE);
        let is_in_output = real(own).is_some_and(|own| own.parent() == real(base).as_deref());
        let is_in_place = file.ends_with(Rulebook::FILE) && (is_ours || is_in_output);
        let path = if is_in_place {
            own.to_owned()
        } else {
            free_folder(file, base)
        };
        let holds_file = real(file).zip(real(&path));
        if !is_in_place && holds_file.is_some_and(|(file, folder)| file.starts_with(folder)) {
            return Err(inside_own_folder(file, &path));
        }
        Ok(Self {
            path,
            is_in_place,
            file,
            force,
        })
    }

    /// The file to proofread.
    pub fn markdown(&self) -> PathBuf {
        self.path.join(Rulebook::FILE)
    }

    /// Whether writing rules.md would undo somebody's proofreading.
    pub fn would_lose_edits(&self) -> bool {
        let (manifest, path) = (listed(&self.path), self.markdown());
        let entry = manifest.files.get(Rulebook::FILE);
        let is_edited = path.exists() && entry.is_some_and(|entry| !entry.matches(&path));
        is_edited && !self.is_in_place && !self.force
    }

    /// Writes whichever of the two is given. Returns the outdated files that were removed.
    pub fn write(
        &self,
        plan: Option<&Plan>,
        manuscript: Option<&Manuscript>,
        job: &DeckJob,
        staging: &mut Staging,
    ) -> Result<Vec<String>> {
        let path = or_current_dir(&self.path);
        let folder = OutputFolder::open(staging, path.to_owned(), self.force)?;
        // These speak of replaced files, so they are true only once the commit is done.
        let warnings = Report::default();
        let mut origin = folder.earlier_deck();
        if let Some(manuscript) = manuscript {
            let text = manuscript.markdown.as_bytes();
            folder.write(Rulebook::FILE, |out| out.write_all(text))?;
            self.stage_pictures(manuscript, staging, &warnings)?;
            origin = DeckOrigin::of_file(self.file, path);
        }
        if let Some(plan) = plan {
            job.progress.start("Writing", plan.steps());
            job.stage_outputs(plan, &folder)?;
        }
        let is_outdated = |name: &str| plan.is_some_and(|plan| plan.supersedes(name));
        let removed = folder.finish(origin, true, is_outdated, &warnings)?;
        staging.commit()?;
        job.report.extend(warnings.take());
        Ok(removed)
    }

    /// The pictures' folder has a list of its own, as an export's has.
    fn stage_pictures(&self, from: &Manuscript, staging: &Staging, report: &Report) -> Result<()> {
        let path = self.path.join(PICTURES);
        if from.pictures.is_empty() && listed(&path).files.is_empty() {
            return Ok(());
        }
        let folder = OutputFolder::open(staging, path, self.force)?;
        for (path, bytes) in &from.pictures {
            let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
            folder.write(name, |out| out.write_all(bytes))?;
        }
        folder.finish(None, true, |_| true, report).map(drop)
    }
}

/// `rules`, or else `rules-2` and so on, since many games' rules have the same name.
fn free_folder(file: &Path, output: &Path) -> PathBuf {
    let id = Rulebook::id(file);
    let is_own = |folder: &PathBuf| {
        let origins = listed(folder).deck.zip(DeckOrigin::of_file(file, folder));
        origins.is_some_and(|(earlier, now)| earlier.is_same(&now))
    };
    let name = |number: usize| match number {
        1 => output.join(&id),
        _ => output.join(format!("{id}-{number}")),
    };
    // A folder before its own may have been removed since.
    let count = fs::read_dir(output).map_or(0, Iterator::count);
    let is_free = |folder: &PathBuf| listed(folder).files.is_empty();
    let mut folders = (1..=2 * count + 1).map(name);
    let own = folders.clone().find(is_own);
    own.or_else(|| folders.find(is_free)).unwrap_or(name(1))
}

/// A damaged list counts as empty here, and is reported when the folder is written.
fn listed(folder: &Path) -> Manifest {
    Manifest::read(folder).unwrap_or_default()
}

fn real(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(or_current_dir(path)).ok()
}

fn inside_own_folder(file: &Path, folder: &Path) -> Diagnostic {
    let (file, folder) = (file.display(), folder.display());
    error!(
        WouldOverwrite,
        "`{file}` is inside `{folder}`, where its pages would be written"
    )
    .hint("choose another folder with -o")
}
