//! Pictures that stand in for the deck's own.

use std::collections::{BTreeMap, BTreeSet};

use super::PictureFolder;
use crate::base::diag::{Hint, Report, Result, Setting, Task, error, hint, warning};
use crate::deck::{PictureSettings, picture_name};
use crate::source::Place;

/// Where a picture comes from, which decides how it is framed unless its settings say.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It is the deck's own.
    Deck,
    /// It was made for its place, and comes by `--art` or with an edition.
    Art,
    /// It is any photo at all, from `--photos`.
    Photos,
}

/// The pictures of one folder, each under the name of the picture that it replaces.
#[derive(Clone)]
pub struct Replacements {
    pub origin: Origin,
    pub files: BTreeMap<String, Place>,
    /// From `art.toml`, which may also speak of a picture that it leaves in place.
    pub settings: BTreeMap<String, PictureSettings>,
}

impl Replacements {
    /// With nothing replaced yet.
    pub fn new(origin: Origin) -> Self {
        Self {
            origin,
            files: BTreeMap::new(),
            settings: BTreeMap::new(),
        }
    }

    /// A folder whose files are named for the pictures that they replace, or are pinned to them.
    pub fn read(place: &Place, report: &Report) -> Result<Self> {
        let folder = PictureFolder::read(place, report)?;
        for inner in &folder.folders {
            let hint = hint![
                format!("move its pictures up into `{place}`, or use "),
                Setting::Photos
            ];
            report.push(
                warning!(
                    UnusedPicture,
                    "the folder `{inner}` is not searched for pictures"
                )
                .hint(hint),
            );
        }
        if folder.files.is_empty() && folder.settings.is_empty() {
            let hint = hint![Task::ListPictures, " lists the names to give them"];
            report.push(warning!(UnusedPicture, "there are no pictures in `{place}`").hint(hint));
        }

        let mut found = Self::new(Origin::Art);
        for (name, settings) in folder.settings_without_files() {
            found.settings.insert(name.clone(), settings.clone());
        }
        for file in &folder.files {
            let settings = folder.settings_of(file);
            for name in places_of(file, settings) {
                report.ok(found.put(name, file, settings));
            }
        }
        Ok(found)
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
            return Err(clash.hint(format!(
                "only one can be `{name}`: remove or rename the other"
            )));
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
            let pin = self
                .settings
                .get(name)
                .filter(|settings| !settings.replaces.is_empty());
            let unmatched = match pin {
                Some(pin) => warning!(UnusedPicture, "the deck has no picture `{name}` to replace")
                    .at(&pin.span),
                None => warning!(UnusedPicture, "`{file}` matches no picture of the deck"),
            };
            if none_matches && pin.is_none() {
                hint += hint![
                    ". To use pictures of any name, give ",
                    Setting::Photos,
                    " in place of ",
                    Setting::Art
                ];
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

/// The names of the pictures that a file asks to replace: those it is pinned to, or else its own.
fn places_of(file: &Place, settings: Option<&PictureSettings>) -> Vec<String> {
    match settings {
        Some(settings) if settings.is_unused => Vec::new(),
        Some(settings) if !settings.replaces.is_empty() => settings.replaces.clone(),
        _ => vec![picture_name(&file.stem())],
    }
}

/// A hint that shows what the deck's names are like, however far this one is from them.
fn nearest_name(stem: &str, names: &BTreeSet<String>) -> Hint {
    let listing = hint![Task::ListPictures, " lists them all"];
    match names
        .iter()
        .min_by_key(|name| strsim::osa_distance(stem, name))
    {
        Some(near) => hint![format!("the nearest name is `{near}`; "), listing],
        None => listing,
    }
}
