//! Which file and which settings stand for each picture that a deck names. No picture is opened.

mod folder;
mod group;
mod replacements;
mod title;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use minijinja::value::Object;

pub use folder::{OwnTable, PictureFolder};
pub use group::PictureGroup;
pub use replacements::{Origin, Replacements};

use super::{PictureSettings, picture_name};
use crate::base::diag::{Diagnostic, Report};
use crate::source::{Place, Value, text_of};

/// A deck's pictures, and those that replace them.
pub struct Gallery {
    deck_folder: Place,
    home: Place,
    /// The deck's `[pictures]`, by name.
    pub settings: BTreeMap<String, PictureSettings>,
    pub groups: Vec<PictureGroup>,
    /// Later ones win.
    pub replacements: Vec<Replacements>,
    /// The `art.toml` of each folder that holds one of the deck's own pictures, by its path.
    beside: Mutex<BTreeMap<String, Arc<Beside>>>,
}

/// What the `art.toml` beside some of the deck's own pictures says.
#[derive(Default)]
struct Beside {
    settings: BTreeMap<String, PictureSettings>,
    faults: Vec<Diagnostic>,
}

/// What is printed for one of a deck's paths.
pub struct Chosen {
    pub file: Place,
    /// The id of the one drawing that is wanted from a sheet of them.
    pub part: Option<String>,
    pub settings: Option<PictureSettings>,
    pub origin: Origin,
    /// What its caption or its file's name says that it is, or "".
    pub title: String,
    /// Where its settings are written or would be, as a hint names that place.
    pub settings_table: String,
}

impl Gallery {
    /// Starts a path from the deck's own folder, whatever its `art_folder` is.
    pub(super) const DECK_FOLDER: &str = "<deck>/";

    /// `home` is the folder that the deck's paths start from.
    pub(super) fn new(
        deck_folder: Place,
        home: Place,
        settings: BTreeMap<String, PictureSettings>,
        groups: Vec<PictureGroup>,
        mut replacements: Vec<Replacements>,
    ) -> Self {
        for folder in &mut replacements {
            for group in &groups {
                group.spread(folder);
            }
        }
        Self {
            deck_folder,
            home,
            settings,
            groups,
            replacements,
            beside: Mutex::default(),
        }
    }

    /// The name by which the picture at a path is replaced and has its settings.
    pub fn name_of(&self, path: &str) -> String {
        match self.locate(path) {
            (_, Some(id)) => picture_name(id),
            (file, None) => picture_name(&file.stem()),
        }
    }

    /// The file that a path names, and the id in `sheet.svg#id`.
    fn locate<'a>(&self, path: &'a str) -> (Place, Option<&'a str>) {
        let file_at = |path: &str| match path.strip_prefix(Self::DECK_FOLDER) {
            Some(path) => self.deck_folder.join(path),
            None => self.home.join(path),
        };
        let whole = file_at(path);
        if let Some((sheet, id)) = path.rsplit_once('#')
            && file_at(sheet).extension() == "svg"
            && !whole.is_file()
        {
            return (file_at(sheet), Some(id));
        }
        (whole, None)
    }

    /// The names that a file can have to replace the picture called `name`: that, and its groups'.
    pub fn names_for<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let is_its_own =
            move |group: &&PictureGroup| group.members.iter().any(|member| member == name);
        let groups = self.groups.iter().filter(is_its_own);
        std::iter::once(name).chain(groups.map(|group| group.name.as_str()))
    }

    /// Whether another picture stands in for the one at this path.
    pub fn is_replaced(&self, path: &str) -> bool {
        self.replacement(&self.name_of(path)).is_some()
    }

    /// The file that stands in for the picture of this name, and how it came to.
    pub fn replacement(&self, name: &str) -> Option<(&Place, Origin)> {
        let mut folders = self.replacements.iter().rev();
        folders.find_map(|folder| Some((folder.files.get(name)?, folder.origin)))
    }

    /// The file and the settings for a path as the deck gives it.
    pub fn choose(&self, path: &str) -> Chosen {
        let name = self.name_of(path);
        let mut folders = self.replacements.iter().rev();
        let given = folders.find_map(|folder| folder.settings.get(&name));
        // The deck's own crop and description are for the picture that is being replaced.
        if let Some((file, origin)) = self.replacement(&name) {
            let settings_table = format!("[{}] in art.toml", toml_key(&file.stem()));
            // One that is named for its place says nothing of what it shows.
            let stem = file.stem();
            let telling = if self
                .names_for(&name)
                .any(|name| name == picture_name(&stem))
            {
                ""
            } else {
                &stem
            };
            return Chosen {
                title: title_of(given, telling),
                file: file.clone(),
                part: None,
                settings: given.cloned(),
                origin,
                settings_table,
            };
        }
        let (file, part) = self.locate(path);
        let beside = self.beside(&file.parent());
        let settings = match (
            given.or(self.settings.get(&name)),
            beside.settings.get(&name),
        ) {
            (Some(first), Some(second)) => Some(first.over(second)),
            (first, second) => first.or(second).cloned(),
        };
        let settings_table = if given.is_some() || beside.settings.contains_key(&name) {
            format!("[{}] in art.toml", toml_key(&name))
        } else {
            format!("[pictures.{}]", toml_key(&name))
        };
        Chosen {
            title: title_of(settings.as_ref(), part.unwrap_or(&file.stem())),
            file,
            part: part.map(str::to_owned),
            settings,
            origin: Origin::Deck,
            settings_table,
        }
    }

    /// Reports the faults in each `art.toml` that was read for the deck's own pictures.
    pub fn report_faults(&self, report: &Report) {
        for beside in self.folders().values() {
            report.extend(beside.faults.iter().cloned());
        }
    }

    fn folders(&self) -> MutexGuard<'_, BTreeMap<String, Arc<Beside>>> {
        self.beside.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn beside(&self, folder: &Place) -> Arc<Beside> {
        let mut folders = self.folders();
        let known = folders.entry(folder.to_string());
        known
            .or_insert_with(|| Arc::new(Beside::read(folder)))
            .clone()
    }
}

fn title_of(settings: Option<&PictureSettings>, stem: &str) -> String {
    let caption = settings.and_then(|settings| settings.caption.clone());
    caption.unwrap_or_else(|| title::from_stem(stem))
}

/// The name as a table's heading has to spell it.
fn toml_key(name: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if name.chars().all(is_bare) {
        return name.to_owned();
    }
    toml::Value::from(name).to_string()
}

impl Beside {
    fn read(folder: &Place) -> Self {
        if !folder.join(folder::SETTINGS_FILE).is_file() {
            return Self::default();
        }
        let report = Report::default();
        let found = report
            .ok(PictureFolder::read(folder, &report))
            .unwrap_or_default();
        found.report_settings_without_files(&report);
        for settings in found.settings.values() {
            settings.report_idle_pin(&report);
        }
        Self {
            settings: found.settings,
            faults: report.take(),
        }
    }
}

impl fmt::Debug for Gallery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("deck.pictures")
    }
}

/// Templates read it as `deck.pictures[art]`.
impl Object for Gallery {
    fn get_value(self: &Arc<Self>, path: &Value) -> Option<Value> {
        let chosen = self.choose(&text_of(path));
        Some(Value::from_pairs([
            ("replaced", Value::from(chosen.origin != Origin::Deck)),
            ("title", chosen.title.into()),
        ]))
    }
}
