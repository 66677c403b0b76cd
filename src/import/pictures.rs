//! Finds the pictures that a column names, wherever near the file they are kept.

use std::collections::BTreeMap;
use std::path::Path;

use super::column::ImportColumn;
use super::vocabulary::VOCABULARY;
use crate::deck::PICTURE_EXTENSIONS;
use crate::source::Place;

/// Where pictures are usually kept, beside the file or beside its folder.
pub const PICTURE_FOLDERS: [&str; 8] = [
    "art", "images", "img", "pictures", "assets", "icons", "photos", "media",
];

/// The pictures of one column.
pub struct ColumnPictures {
    pub column: usize,
    /// By the cell that names each.
    pub found: BTreeMap<String, PictureCopy>,
    /// The cells whose picture is nowhere to be found.
    pub missing: Vec<String>,
}

/// A picture to copy.
pub struct PictureCopy {
    pub file: Place,
    /// Where it goes in the new folder.
    pub path: String,
}

impl ColumnPictures {
    /// The pictures of the column that names the most, if any are found near the folder `home`.
    pub fn find(columns: &[ImportColumn], home: &Place) -> Option<Self> {
        let mut candidates = Vec::new();
        for (index, column) in columns.iter().enumerate().rev() {
            let is_likely = column.is_file_names() || VOCABULARY.headings.picture.has(&column.key);
            if is_likely && !["back", "sign", "answer_art"].contains(&column.name.as_str()) {
                candidates.push(Self::of(index, column, home));
            }
        }
        candidates.retain(|pictures| !pictures.found.is_empty());
        candidates.into_iter().max_by_key(|it| it.found.len())
    }

    /// Those that one column names.
    pub fn of(index: usize, column: &ImportColumn, home: &Place) -> Self {
        let mut pictures = Self {
            column: index,
            found: BTreeMap::new(),
            missing: Vec::new(),
        };
        let folders = folders_near(home);
        for cell in column.values() {
            match locate(cell, home, &folders) {
                Some(picture) => _ = pictures.found.insert(cell.to_owned(), picture),
                None => pictures.missing.push(cell.to_owned()),
            }
        }
        pictures
    }

    /// Whether every cell is the path of its picture, so that the deck need not look them up.
    pub fn are_as_named(&self) -> bool {
        let is_as_named = |(cell, it): (&String, &PictureCopy)| cell.replace('\\', "/") == it.path;
        self.missing.is_empty() && self.found.iter().all(is_as_named)
    }
}

/// The folders to look in, each with the one that its pictures are copied to.
fn folders_near(home: &Place) -> Vec<(Place, String)> {
    let mut folders = vec![(home.clone(), "art".to_owned())];
    for parent in [home, &home.join("..")] {
        folders.extend(PICTURE_FOLDERS.map(|name| (parent.join(name), name.to_owned())));
    }
    folders.retain(|(folder, _)| folder.is_folder());
    folders
}

fn locate(cell: &str, home: &Place, folders: &[(Place, String)]) -> Option<PictureCopy> {
    let is_picture = |it: &Place| PICTURE_EXTENSIONS.contains(&&*it.extension()) && it.is_file();
    let path = cell.replace('\\', "/");
    let file = home.join(&path);
    if !path.contains("..") && Path::new(&path).is_relative() && is_picture(&file) {
        return Some(PictureCopy { file, path });
    }

    let name = path.rsplit('/').next()?;
    let mut names = vec![name.to_owned()];
    names.extend(PICTURE_EXTENSIONS.map(|extension| format!("{name}.{extension}")));
    for (folder, copy) in folders {
        for name in &names {
            let file = folder.join(name);
            if is_picture(&file) {
                let path = format!("{copy}/{name}");
                return Some(PictureCopy { file, path });
            }
        }
    }
    None
}
