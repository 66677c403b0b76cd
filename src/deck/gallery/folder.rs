//! What one folder of pictures holds, with its `art.toml`.

use std::collections::BTreeMap;

use crate::base::diag::{Report, Result, nearest, warning};
use crate::deck::picture::key_name;
use crate::deck::{PICTURE_EXTENSIONS, PictureSettings, is_clutter, picture_name};
use crate::source::{Node, Place};

/// The file of settings for the pictures beside it.
pub const SETTINGS_FILE: &str = "art.toml";

/// A folder's contents, each list in natural order.
#[derive(Default)]
pub struct PictureFolder {
    /// Every file but the clutter, whether or not it is a picture.
    pub files: Vec<Place>,
    pub folders: Vec<Place>,
    /// By the name of the picture that they are for.
    pub settings: BTreeMap<String, PictureSettings>,
    /// The same as they are written, each under its heading.
    tables: Vec<(String, PictureSettings)>,
    /// The pictures among the files, by their stems.
    by_name: BTreeMap<String, Vec<Place>>,
    /// Its `art.toml`, in whatever letter case.
    settings_file: Option<Place>,
}

/// The table that holds the settings of one file and no other, or would.
#[derive(Clone)]
pub struct OwnTable {
    /// The `art.toml`, which may not exist yet.
    pub file: Place,
    pub heading: String,
    /// The heading of a table that speaks for it now, and for a namesake too.
    pub shared: Option<String>,
}

impl PictureFolder {
    /// Lists the folder and reads its `art.toml`. No picture is opened.
    pub fn read(folder: &Place, report: &Report) -> Result<Self> {
        let mut found = Self::default();
        for file in folder.children()? {
            if file.name().eq_ignore_ascii_case(SETTINGS_FILE) {
                found.tables = read_tables(&file, report)?;
                found.settings_file = Some(file);
            } else if file.is_folder() {
                found.folders.push(file);
            } else if !is_clutter(&file) {
                found.files.push(file);
            }
        }
        for file in &found.files {
            if PICTURE_EXTENSIONS.contains(&file.extension().as_str()) {
                let same_stem = found.by_name.entry(picture_name(&file.stem()));
                same_stem.or_default().push(file.clone());
            }
        }
        for (heading, settings) in &found.tables {
            found.settings.insert(key_name(heading), settings.clone());
        }
        Ok(found)
    }

    /// What `art.toml` says of one of the files.
    pub fn settings_of(&self, file: &Place) -> Option<&PictureSettings> {
        self.table_of(file).map(|(_, settings)| settings)
    }

    /// Where to write settings that are for this file alone.
    pub fn own_table(&self, file: &Place) -> OwnTable {
        let usual = || file.parent().join(SETTINGS_FILE);
        let mut own = OwnTable {
            file: self.settings_file.clone().unwrap_or_else(usual),
            heading: file.stem().into_owned(),
            shared: None,
        };
        if !self.namesakes(file).is_empty() || own.heading.contains('.') {
            own.heading = file.name().into_owned();
        }
        match self.table_of(file) {
            Some((heading, _)) if self.speaks_for_another(heading, file) => {
                own.shared = Some(heading.clone());
            }
            Some((heading, _)) => own.heading.clone_from(heading),
            None => {}
        }
        own
    }

    /// A heading is a stem. Only between namesakes, such as `dog.jpg` and `dog.png`, does an
    /// extension in it count.
    fn table_of(&self, file: &Place) -> Option<&(String, PictureSettings)> {
        let name = picture_name(&file.stem());
        if !self.settings.contains_key(&name) {
            return None;
        }
        let namesakes = self.namesakes(file);
        let mut tables = Vec::from_iter(&self.tables);
        tables.retain(|(heading, _)| key_name(heading) == name);
        if namesakes.is_empty() {
            return tables.pop();
        }
        for other in namesakes {
            tables.retain(|(heading, _)| likeness(heading, other) <= likeness(heading, file));
        }
        let tables = tables.into_iter();
        tables.max_by_key(|(heading, _)| likeness(heading, file))
    }

    fn speaks_for_another(&self, heading: &str, file: &Place) -> bool {
        let mut namesakes = self.namesakes(file).into_iter();
        namesakes.any(|other| likeness(heading, other) >= likeness(heading, file))
    }

    /// The other pictures that have this file's stem.
    fn namesakes(&self, file: &Place) -> Vec<&Place> {
        let same_stem = self.by_name.get(&picture_name(&file.stem()));
        let mut others = Vec::from_iter(same_stem.into_iter().flatten());
        others.retain(|other| other.name() != file.name());
        others
    }

    /// The entries of `art.toml` that are for none of the files.
    pub fn settings_without_files(&self) -> impl Iterator<Item = (&String, &PictureSettings)> {
        let names = self.names();
        self.settings
            .iter()
            .filter(move |(name, _)| !names.contains(name))
    }

    /// Warns of each entry of `art.toml` that is for none of the files.
    pub fn report_settings_without_files(&self, report: &Report) {
        for (name, settings) in self.settings_without_files() {
            let hint = match nearest(name, self.names()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "head each table with the name of a file in this folder".to_owned(),
            };
            let unmatched = warning!(UnusedPicture, "`{name}` matches no picture in the folder");
            report.push(unmatched.at(&settings.span).hint(hint));
        }
    }

    fn names(&self) -> Vec<String> {
        self.files
            .iter()
            .map(|file| picture_name(&file.stem()))
            .collect()
    }
}

/// Whether a heading is a file's whole name in any letter case, and then whether exactly.
fn likeness(heading: &str, file: &Place) -> (bool, bool) {
    let name = file.name();
    (
        picture_name(heading) == picture_name(&name),
        heading == name,
    )
}

fn read_tables(file: &Place, report: &Report) -> Result<Vec<(String, PictureSettings)>> {
    let root = Node::parse(&file.read_words("", report)?, report);
    // A deck about art may have this name itself.
    if root
        .get("cards")
        .is_some_and(|cards| cards.as_list().is_some())
    {
        return Ok(Vec::new());
    }
    let mut tables = Vec::new();
    for entry in root.entries(report) {
        tables.push((entry.key.to_string(), PictureSettings::read(entry, report)));
    }
    Ok(tables)
}
