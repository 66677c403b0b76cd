//! Finds the pictures that a column names, wherever near the file they are kept.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::column::ImportColumn;
use super::quoting::literal;
use super::vocabulary::VOCABULARY;
use crate::deck::PICTURE_EXTENSIONS;
use crate::picture::bitmap::upright_size;
use crate::source::{Place, composed};

/// Where pictures are usually kept, beside the file or beside its folder.
pub const PICTURE_FOLDERS: [&str; 9] = [
    "art", "images", "img", "pictures", "assets", "icons", "photos", "media", "public",
];
/// How many folders down in those a picture may be.
const DEEPEST: usize = 2;

/// A picture to copy.
#[derive(Clone)]
pub struct PictureCopy {
    pub file: Place,
    /// Where it goes in the new folder.
    pub path: String,
}

/// The pictures of one column.
pub struct ColumnPictures {
    pub column: usize,
    /// The card's field that they are for, such as `art`.
    pub field: &'static str,
    /// Whether the column is words to print, and the pictures are named after those.
    pub is_by_name: bool,
    /// By the cell that names each.
    pub found: BTreeMap<String, PictureCopy>,
    /// The cells whose picture is nowhere to be found.
    pub missing: Vec<String>,
}

/// The pictures beside a file, and in the usual folders.
pub struct NearbyPictures {
    home: Place,
    /// By [`loose_name`], the nearest first.
    by_name: BTreeMap<String, Vec<PictureCopy>>,
}

impl NearbyPictures {
    /// `home` is the folder that holds the file.
    pub fn of(home: &Place) -> Self {
        let mut nearby = Self {
            home: home.clone(),
            by_name: BTreeMap::new(),
        };
        for parent in [home, &home.join("..")] {
            for name in PICTURE_FOLDERS
                .iter()
                .filter(|it| parent.join(it).is_folder())
            {
                nearby.add(&parent.join(name), name, DEEPEST);
            }
            if parent.path() == home.path() {
                nearby.add(home, "art", 0);
            }
        }
        nearby
    }

    fn add(&mut self, folder: &Place, copy: &str, depth: usize) {
        for file in folder.children().unwrap_or_default() {
            let path = format!("{copy}/{}", file.name());
            if has_picture_name(&file) {
                let namesakes = self.by_name.entry(loose_name(&path)).or_default();
                if namesakes.iter().all(|other| other.path != path) {
                    namesakes.push(PictureCopy { file, path });
                }
            } else if depth > 0 && file.extension().is_empty() && file.is_folder() {
                self.add(&file, &path, depth - 1);
            }
        }
    }

    /// The pictures of the column that names the most. If none names any, they are those that are
    /// named after most of a column's words. `is_back` says which side of the card is wanted.
    pub fn for_side(&self, columns: &[ImportColumn], is_back: bool) -> Option<ColumnPictures> {
        let headings = &VOCABULARY.headings;
        let mut candidates = Vec::new();
        for (index, column) in columns.iter().enumerate().rev() {
            let is_of_back = headings.back.has_part_of(&column.key);
            let is_headed_so = headings.picture.has_part_of(&column.key) && !is_of_back;
            let names_files = column.is_file_names() || is_headed_so;
            if !column.is_plain()
                || (is_of_back && names_files) != is_back
                || !(names_files || column.is_varied())
                || ["sign", "answer_art"].contains(&column.name.as_str())
            {
                continue;
            }
            let mut pictures = self.in_column(index, column, if is_back { "back" } else { "art" });
            pictures.is_by_name = !names_files;
            let least = if names_files {
                0
            } else {
                pictures.missing.len()
            };
            if pictures.found.len() >= least.max(1) {
                candidates.push(pictures);
            }
        }
        let merit = |it: &ColumnPictures| (!it.is_by_name, it.found.len());
        candidates.into_iter().max_by_key(merit)
    }

    /// Those that one column names.
    pub fn in_column(
        &self,
        at: usize,
        column: &ImportColumn,
        field: &'static str,
    ) -> ColumnPictures {
        let mut pictures = ColumnPictures {
            column: at,
            field,
            is_by_name: false,
            found: BTreeMap::new(),
            missing: Vec::new(),
        };
        for cell in column.values() {
            match self.as_named(cell).or_else(|| self.named_like(cell)) {
                Some(picture) => _ = pictures.found.insert(cell.to_owned(), picture),
                None => pictures.missing.push(cell.to_owned()),
            }
        }
        pictures
    }

    /// The picture whose path is the cell, from the file's folder.
    pub fn as_named(&self, cell: &str) -> Option<PictureCopy> {
        let path = cell.replace('\\', "/");
        let file = Place::new(self.home.world(), &path);
        let is_inside = !path.contains("..") && Path::new(&path).is_relative();
        let file = (is_inside && has_picture_name(&file)).then(|| self.home.join(&path))?;
        file.is_file().then_some(PictureCopy { file, path })
    }

    fn named_like(&self, cell: &str) -> Option<PictureCopy> {
        let namesakes = self.by_name.get(&loose_name(cell))?;
        let tail = cell.replace('\\', "/");
        let tail = format!("/{}", tail.trim_start_matches(['.', '/']));
        let exact = namesakes.iter().find(|it| it.path.contains(&tail));
        let picture = exact.or(namesakes.first())?;
        picture.file.is_file().then(|| picture.clone())
    }

    /// The paths of those that are not `used`, in a folder with one that is or in a usual folder
    /// beside the file.
    pub fn unused<'a>(&self, used: impl Iterator<Item = &'a PictureCopy>) -> Vec<String> {
        let used = BTreeSet::from_iter(used.map(|it| it.file.path()));
        let folders = BTreeSet::from_iter(used.iter().map(|path| path.parent()));
        let mut unused = Vec::new();
        for PictureCopy { file, path } in self.by_name.values().flatten() {
            let is_near = folders.contains(&file.path().parent())
                || self.home.path().join(path) == file.path();
            if is_near && !used.contains(file.path()) {
                let near = file.path().strip_prefix(self.home.path());
                unused.push(near.unwrap_or(file.path()).display().to_string());
            }
        }
        unused
    }
}

impl ColumnPictures {
    /// Whether the first few are upright, and about as slim as a card.
    pub fn look_like_cards(&self) -> bool {
        let is_slim =
            |[width, height]: [u32; 2]| (0.57..0.77).contains(&(width as f32 / height as f32));
        let mut first = self.found.values().take(5);
        first.all(|it| upright_size(&it.file).is_ok_and(is_slim))
    }

    /// An expression that gives most paths from `cell`, and the path or "" for each other cell.
    pub fn rule(&self, cell: &str, column: &ImportColumn) -> (String, BTreeMap<String, String>) {
        type Respelling = fn(&str) -> String;
        let spellings: [(&str, Respelling); 4] = [
            (" | lower | replace(' ', '_')", |it| {
                it.to_lowercase().replace(' ', "_")
            }),
            (" | lower | replace(' ', '-')", |it| {
                it.to_lowercase().replace(' ', "-")
            }),
            (" | lower", str::to_lowercase),
            ("", str::to_owned),
        ];
        let mut votes = BTreeMap::new();
        for (cell, PictureCopy { path, .. }) in &self.found {
            for (index, (_, spell)) in spellings.iter().enumerate() {
                if let Some(ends) = path.rsplit_once(&spell(cell)) {
                    *votes.entry((index, ends)).or_insert(0) += 1;
                }
            }
        }
        let best = votes.into_iter().max_by_key(|(_, votes)| *votes);
        let (index, (start, end)) = best.map_or((3, ("", "")), |(rule, _)| rule);
        let (filters, spell) = spellings[index];

        let mut exceptions = BTreeMap::new();
        for cell in &column.cells {
            let path = self.found.get(cell).map_or("", |it| &it.path);
            if path != format!("{start}{}{end}", spell(cell)) {
                exceptions.insert(cell.clone(), path.to_owned());
            }
        }
        let mut pieces = vec![literal(start), format!("{cell}{filters}"), literal(end)];
        pieces.retain(|piece| piece != "''");
        (pieces.join(" ~ "), exceptions)
    }
}

fn has_picture_name(file: &Place) -> bool {
    PICTURE_EXTENSIONS.contains(&&*file.extension())
}

/// A file's name or a card's, without what the two may differ in: `old elm` for `art/Old_Elm.png`.
fn loose_name(path: &str) -> String {
    let name = composed(path.rsplit(['/', '\\']).next().unwrap_or(path)).to_lowercase();
    let stem = name.rsplit_once('.');
    let stem = stem.filter(|(_, extension)| PICTURE_EXTENSIONS.contains(extension));
    let stem = stem.map_or(&*name, |(stem, _)| stem);
    stem.replace(['-', '_'], " ").replace(['\'', '’', ','], "")
}
