//! Pictures that replace the deck's own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::folder::PictureFolder;
use super::settings::PictureSettings;
use super::{key_name, picture_name};
use crate::base::diag::{Hint, Report, Result, Setting, Span, Task, error, hint, warning};
use crate::source::{KeySlot, Place, Texts};

/// Where a picture comes from, which decides how it is framed unless its settings say.
#[derive(Clone, Copy, PartialEq)]
pub enum PictureOrigin {
    /// The deck's own picture.
    Deck,
    /// Art that was made for its place, from a folder of replacements or an edition.
    Art,
    /// A photo that was dealt to its place.
    Photos,
}

/// One line of `[picture_groups]`: a name under which one picture replaces several.
pub struct PictureGroup {
    pub name: String,
    pub members: Vec<String>,
    pub span: Span,
}

impl PictureGroup {
    pub fn read(slot: &KeySlot<Texts>) -> Self {
        Self {
            name: key_name(slot.name),
            members: slot.texts().iter().map(|name| key_name(name)).collect(),
            span: slot.span().clone(),
        }
    }
}

/// The pictures of one folder, each under the name of the picture that it replaces.
#[derive(Clone)]
pub struct Replacements {
    pub origin: PictureOrigin,
    pub files: BTreeMap<String, Place>,
    /// The paths of the files that are photos, and not art or drawings that were made for a place.
    pub photos: BTreeSet<PathBuf>,
    /// From `art.toml`, which may also have settings for a picture that is not replaced.
    pub settings: BTreeMap<String, PictureSettings>,
}

impl Replacements {
    /// With nothing replaced yet.
    pub fn new(origin: PictureOrigin) -> Self {
        Self {
            origin,
            files: BTreeMap::new(),
            photos: BTreeSet::new(),
            settings: BTreeMap::new(),
        }
    }

    /// Reads a folder whose files are named after the pictures that they replace, or list those in
    /// `replaces`.
    pub fn read(place: &Place, report: &Report) -> Result<Self> {
        let folder = PictureFolder::read(place, report)?;
        for inner in &folder.folders {
            let fault = warning!(
                UnusedPicture,
                "the folder `{inner}` is not searched for pictures"
            );
            let advice = format!("move its pictures up into `{place}`, or use ");
            report.push(fault.hint(hint![advice, Setting::Photos]));
        }
        if folder.files.is_empty() && folder.settings.is_empty() {
            let hint = hint![Task::ListPictures, " lists the names to give them"];
            report.push(warning!(UnusedPicture, "there are no pictures in `{place}`").hint(hint));
        }

        let mut found = Self::new(PictureOrigin::Art);
        for (name, settings) in folder.settings_without_files() {
            found.settings.insert(name.clone(), settings.clone());
        }
        for file in &folder.files {
            let settings = folder.settings_of(file);
            for name in names_replaced_by(file, settings) {
                report.ok(found.put(name, file, settings));
            }
        }
        Ok(found)
    }

    /// Gives what is under a group's name to each of its members that has no file of its own.
    pub(super) fn expand_group(&mut self, group: &PictureGroup) {
        let file = self.files.remove(&group.name);
        let settings = self.settings.remove(&group.name);
        for member in &group.members {
            if self.files.contains_key(member) {
                continue;
            }
            if let Some(file) = &file {
                self.files.insert(member.clone(), file.clone());
            }
            if let Some(settings) = &settings {
                let own = self.settings.entry(member.clone());
                own.or_insert_with(|| settings.clone());
            }
        }
    }

    /// Has `file` replace the picture called `name`, unless another file already does.
    pub fn put(
        &mut self,
        name: String,
        file: &Place,
        settings: Option<&PictureSettings>,
    ) -> Result<()> {
        if let Some(other) = self.files.get(&name) {
            let clash = error!(
                Conflict,
                "`{other}` and `{file}` would replace the same picture"
            );
            let hint = format!("only one can be `{name}`: remove or rename the other");
            return Err(clash.hint(hint));
        }
        if let Some(settings) = settings {
            self.settings.insert(name.clone(), settings.clone());
        }
        self.files.insert(name, file.clone());
        Ok(())
    }

    /// Warns of files and settings that match none of the `names` that the deck uses.
    pub fn report_unmatched(&self, names: &BTreeSet<String>, report: &Report) {
        let none_matches = !self.files.keys().any(|name| names.contains(name));
        for (name, file) in &self.files {
            if names.contains(name) {
                continue;
            }
            let mut hint = nearest_name(name, names);
            let pin = self.settings.get(name).filter(|it| !it.replaces.is_empty());
            let unmatched = match pin {
                Some(pin) => warning!(UnusedPicture, "the deck has no picture `{name}` to replace")
                    .at(&pin.span),
                None => warning!(UnusedPicture, "`{file}` matches no picture of the deck"),
            };
            if none_matches && pin.is_none() {
                hint += ". To use pictures of any name, give ";
                hint += hint![Setting::Photos, " in place of ", Setting::Art];
            }
            report.push(unmatched.hint(hint));
        }
        for (name, settings) in &self.settings {
            if !names.contains(name) && !self.files.contains_key(name) {
                let unmatched = warning!(UnusedPicture, "`{name}` matches no picture of the deck");
                report.push(unmatched.at(&settings.span).hint(nearest_name(name, names)));
            }
        }
    }
}

/// The names of the pictures that a file replaces: those in its `replaces`, or else its own.
fn names_replaced_by(file: &Place, settings: Option<&PictureSettings>) -> Vec<String> {
    match settings {
        Some(settings) if settings.is_unused => Vec::new(),
        Some(settings) if !settings.replaces.is_empty() => settings.replaces.clone(),
        _ => vec![picture_name(&file.stem())],
    }
}

/// A hint that shows what the deck's names are like, however far this one is from them.
fn nearest_name(stem: &str, names: &BTreeSet<String>) -> Hint {
    let listing = hint![Task::ListPictures, " lists them all"];
    let distance = |name: &&String| strsim::osa_distance(stem, name);
    match names.iter().min_by_key(distance) {
        Some(near) => hint![format!("the nearest name is `{near}`; "), listing],
        None => listing,
    }
}
