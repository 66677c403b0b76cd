//! What a file that the user brings is called in the folder of photos. It replaces nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::base::diag::{Report, Result, error};
use crate::deck::{PICTURE_FORMATS, PictureFolder, is_picture_extension, picture_name};
use crate::source::Place;
use crate::studio::archive::plain_path;

/// Leaves room for a number and an extension on any file system.
const MAX_STEM_BYTES: usize = 120;
/// Characters that some system forbids in a name, and the controls that reverse text.
const FORBIDDEN: &str = "<>:\"|?*\u{202a}\u{202b}\u{202c}\u{202d}\u{202e}";
/// Windows takes these for devices, even with a digit or an extension after them.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
/// What an iPhone's picker calls every photo, so that two files of this stem are not one picture.
const PICKERS_STEM: &str = "image";

/// A plain path for a visible picture file.
pub struct UploadName {
    folder: PathBuf,
    pub stem: String,
    extension: String,
}

/// The names that are taken in each folder that is added to.
pub struct FreeNames<'a> {
    root: &'a Place,
    folders: BTreeMap<PathBuf, TakenNames>,
}

#[derive(Default)]
struct TakenNames {
    /// Those of files, folders and tables.
    stems: BTreeSet<String>,
    /// For each stem that was brought, what it was last called.
    latest: BTreeMap<String, GivenStem>,
}

#[derive(Default)]
struct GivenStem {
    stem: String,
    number: u32,
    extensions: BTreeSet<String>,
}

/// The paths among the files that were chosen, without a folder that holds them all. Of a path that
/// leads elsewhere, only the name is kept.
pub fn relative_paths<'a>(given: impl Iterator<Item = &'a str>) -> Vec<PathBuf> {
    let name = |given: &str| given.rsplit(['/', '\\']).next().unwrap_or_default().into();
    let paths = Vec::from_iter(given.map(|it| plain_path(it).unwrap_or_else(|| name(it))));
    let top = paths.first().and_then(|path| path.parent()?.iter().next());
    let within = |path: &PathBuf| {
        let rest = path.strip_prefix(top?).ok()?;
        rest.file_name().map(|_| rest.to_owned())
    };
    let stripped: Option<Vec<_>> = paths.iter().map(within).collect();
    stripped.unwrap_or(paths)
}

impl UploadName {
    /// Keeps what it can of the path that the browser gives.
    pub fn new(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let (stem, extension) = name.trim().rsplit_once('.').unwrap_or_default();
        if !is_picture_extension(extension) {
            let hint = format!("choose a {PICTURE_FORMATS} file");
            let fault = error!(UnsupportedFormat, "`{name}` is not named as a picture is");
            return Err(fault.hint(hint));
        }
        let folders = path.parent().into_iter().flatten();
        Ok(Self {
            folder: folders
                .map(|it| plain_name(&it.to_string_lossy()))
                .collect(),
            stem: plain_name(stem),
            extension: extension.to_owned(),
        })
    }

    /// Within the folder of photos, if nothing were there yet.
    pub fn path(&self) -> PathBuf {
        self.folder
            .join(format!("{}.{}", self.stem, self.extension))
    }
}

fn plain_name(given: &str) -> String {
    let name = given.replace(|c: char| c.is_control() || FORBIDDEN.contains(c), "_");
    let name = &name[..name.floor_char_boundary(MAX_STEM_BYTES)];
    let name = name.trim_matches(|c: char| c == '.' || c.is_whitespace());
    let first = name.split('.').next().unwrap_or_default().to_lowercase();
    let word = first.trim().trim_end_matches(|c: char| c.is_numeric());
    match name {
        "" => "photo".to_owned(),
        _ if DEVICES.contains(&word) => format!("_{name}"),
        _ => name.to_owned(),
    }
}

impl<'a> FreeNames<'a> {
    /// For the folder of photos `root`.
    pub fn new(root: &'a Place) -> Self {
        let folders = BTreeMap::new();
        Self { root, folders }
    }

    /// A path whose stem no file or table had. Files that come with one stem keep one, so that a
    /// HEIC and its JPEG still count as one photo.
    pub fn claim(&mut self, name: &UploadName) -> Result<PathBuf> {
        let mut path = self.root.path().to_owned();
        path.extend(&name.folder);
        if !self.folders.contains_key(&path) {
            let taken = TakenNames::read(&Place::new(self.root.world(), &path))?;
            self.folders.insert(path.clone(), taken);
        }
        let taken = self.folders.entry(path.clone()).or_default();
        Ok(path.join(format!("{}.{}", taken.claim(name), name.extension)))
    }
}

impl TakenNames {
    fn read(folder: &Place) -> Result<Self> {
        let mut taken = Self::default();
        if folder.is_folder() {
            let contents = PictureFolder::read(folder, &Report::default())?;
            let children = contents.files.iter().chain(&contents.folders);
            taken
                .stems
                .extend(children.map(|it| picture_name(&it.stem())));
            taken.stems.extend(contents.settings.into_keys());
        }
        Ok(taken)
    }

    fn claim(&mut self, name: &UploadName) -> &str {
        let (key, extension) = (picture_name(&name.stem), name.extension.to_lowercase());
        let is_generic = key == PICKERS_STEM;
        let given = self.latest.entry(key).or_default();
        let is_partner = given.number > 0 && !is_generic && !given.extensions.contains(&extension);
        if !is_partner {
            given.extensions.clear();
            loop {
                given.number += 1;
                given.stem = match given.number {
                    1 => name.stem.clone(),
                    number => format!("{} ({number})", name.stem),
                };
                if self.stems.insert(picture_name(&given.stem)) {
                    break;
                }
            }
        }
        given.extensions.insert(extension);
        &given.stem
    }
}
