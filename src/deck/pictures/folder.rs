//! What one folder of pictures holds, with its `art.toml`.

use std::collections::BTreeMap;

use super::settings::PictureSettings;
use super::{is_clutter, is_picture, key_name, names_with_settings, picture_name};
use crate::base::diag::{Diagnostic, Report, Result, Span, nearest, note, warning};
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

/// A table of `art.toml` that is for no file, as when its photo was deleted or renamed.
#[derive(Clone)]
pub struct OrphanTable {
    /// The `art.toml`.
    pub file: Place,
    /// As written.
    pub heading: String,
    span: Span,
    /// The name of a file that it may have been meant for.
    near: Option<String>,
}

impl OrphanTable {
    /// For a deck's own pictures, whose tables are written by hand.
    pub(in crate::deck) fn warning(&self) -> Diagnostic {
        let hint = match &self.near {
            Some(near) => format!("did you mean `{near}`?"),
            None => "head each table with the name of a file in this folder".to_owned(),
        };
        let name = key_name(&self.heading);
        let unmatched = warning!(UnusedPicture, "`{name}` matches no picture in the folder");
        unmatched.at(&self.span).hint(hint)
    }

    /// For a folder of photos, which come and go. A camera's names differ by one figure, so a near
    /// miss is no sign of a typo.
    pub fn note(&self) -> Diagnostic {
        let (heading, folder) = (&self.heading, self.file.parent());
        let gone = note!(
            OrphanSettings,
            "there are settings for a photo called `{heading}`, which is not in `{folder}`"
        );
        let hint = "if the photo was renamed, give its table the new name; if it has gone, the \
                    table does no harm, and can be removed";
        gone.at(&self.span).hint(hint)
    }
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

    /// The same, as tables to be reported or removed.
    pub(super) fn orphans(&self) -> Vec<OrphanTable> {
        let Some(file) = &self.settings_file else {
            return Vec::new();
        };
        let names = self.names();
        let mut orphans = Vec::new();
        for (heading, settings) in &self.tables {
            let name = key_name(heading);
            if !names_with_settings(&name).any(|name| names.iter().any(|it| it == name)) {
                orphans.push(OrphanTable {
                    file: file.clone(),
                    heading: heading.clone(),
                    span: settings.span.clone(),
                    near: nearest(&name, &names).cloned(),
                });
            }
        }
        orphans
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
