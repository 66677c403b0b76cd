//! What one folder of pictures holds, with its `art.toml`.

use std::collections::BTreeMap;

use super::settings::PictureSettings;
use super::{is_clutter, is_picture, key_name, picture_name};
use crate::base::diag::{Report, Result, nearest, warning};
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
    /// The same settings, each under its heading as written.
    tables: Vec<(String, PictureSettings)>,
    /// The pictures among the files, by their stems.
    by_name: BTreeMap<String, Vec<Place>>,
    /// The folder's `art.toml`, in whatever letter case.
    settings_file: Option<Place>,
}

/// The table of `art.toml` that holds, or would hold, the settings of one file and no other.
#[derive(Clone)]
pub struct OwnTable {
    /// The `art.toml`, which may not exist yet.
    pub file: Place,
    pub heading: String,
    /// The heading of a table that now covers both this file and another with the same stem.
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
            if is_picture(file) {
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
        if !self.same_stem(file).is_empty() || own.heading.contains('.') {
            own.heading = file.name().into_owned();
        }
        match self.table_of(file) {
            Some((heading, _)) if self.covers_another(heading, file) => {
                own.shared = Some(heading.clone());
            }
            Some((heading, _)) => own.heading.clone_from(heading),
            None => {}
        }
        own
    }

    /// The table that applies to a file. A heading is a stem, and an extension in it counts only
    /// between files that share a stem, such as `dog.jpg` and `dog.png`.
    fn table_of(&self, file: &Place) -> Option<&(String, PictureSettings)> {
        let name = picture_name(&file.stem());
        if !self.settings.contains_key(&name) {
            return None;
        }
        let same_stem = self.same_stem(file);
        let mut tables = Vec::from_iter(&self.tables);
        tables.retain(|(heading, _)| key_name(heading) == name);
        if same_stem.is_empty() {
            return tables.pop();
        }
        for other in same_stem {
            tables.retain(|(heading, _)| closeness(heading, other) <= closeness(heading, file));
        }
        let tables = tables.into_iter();
        tables.max_by_key(|(heading, _)| closeness(heading, file))
    }

    fn covers_another(&self, heading: &str, file: &Place) -> bool {
        let mut same_stem = self.same_stem(file).into_iter();
        same_stem.any(|other| closeness(heading, other) >= closeness(heading, file))
    }

    /// The other pictures that have this file's stem.
    fn same_stem(&self, file: &Place) -> Vec<&Place> {
        let files = self.by_name.get(&picture_name(&file.stem()));
        let mut others = Vec::from_iter(files.into_iter().flatten());
        others.retain(|other| other.name() != file.name());
        others
    }

    /// The entries of `art.toml` that are for none of the files.
    pub fn settings_without_files(&self) -> impl Iterator<Item = (&String, &PictureSettings)> {
        let names = self.names();
        let settings = self.settings.iter();
        settings.filter(move |(name, _)| !names.contains(name))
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
        let name = |file: &Place| picture_name(&file.stem());
        self.files.iter().map(name).collect()
    }
}

/// How closely a heading names a file: whether it is the whole name in any letter case, and then
/// whether it is so exactly.
fn closeness(heading: &str, file: &Place) -> (bool, bool) {
    let name = file.name();
    let is_whole_name = picture_name(heading) == picture_name(&name);
    (is_whole_name, heading == name)
}

fn read_tables(file: &Place, report: &Report) -> Result<Vec<(String, PictureSettings)>> {
    let root = Node::parse(&file.read_words("", report)?, report);
    // A deck about art may have this name itself.
    if root.get("cards").and_then(Node::as_list).is_some() {
        return Ok(Vec::new());
    }
    let mut tables = Vec::new();
    for entry in root.entries(report) {
        tables.push((entry.key.to_string(), PictureSettings::read(entry, report)));
    }
    Ok(tables)
}
