//! Which file and which settings stand for each picture that a deck names. No picture is opened.

pub mod card_photos;
mod file_title;
mod folder;
pub mod pattern;
mod photo_folder;
pub mod photos;
mod replacements;
pub mod settings;
mod twins;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use minijinja::value::Object;

use super::built_in::is_bundled_name;
use super::file::DeckFile;
use crate::base::diag::{Diagnostic, Report};
use crate::source::{Place, Value, folded, text_of};
use photos::Artwork;
use settings::PictureSettings;

pub use card_photos::CardPhotos;
pub use folder::{OrphanTable, OwnTable, PictureFolder, SETTINGS_FILE};
pub use photo_folder::{OUTPUT_MANIFEST, Photo, PhotoFolder};
pub use replacements::{PictureGroup, PictureOrigin, Replacements};

/// The formats that [`PICTURE_EXTENSIONS`] stand for, as hints list them.
pub const PICTURE_FORMATS: &str = "JPEG, HEIC, PNG, WebP, GIF or SVG";

/// AVIF is listed so that it gets an error of its own and is not passed over.
pub const PICTURE_EXTENSIONS: [&str; 11] = [
    "svg", "png", "jpg", "jpeg", "jfif", "webp", "gif", "heic", "heif", "hif", "avif",
];

/// Whether it is one of [`PICTURE_EXTENSIONS`], in any letter case.
pub fn is_picture_extension(extension: &str) -> bool {
    let mut known = PICTURE_EXTENSIONS.iter();
    known.any(|known| known.eq_ignore_ascii_case(extension))
}

/// Whether the file is named as a picture is.
pub fn is_picture(file: &Place) -> bool {
    is_picture_extension(&file.extension())
}

/// Whether a file in a folder of pictures is one that nobody expects to be printed.
fn is_clutter(file: &Place) -> bool {
    ["art.toml", "thumbs.db", "desktop.ini"].contains(&file.name().to_lowercase().as_str())
}

/// The name by which the file with this stem is replaced and has its settings.
pub fn picture_name(stem: &str) -> String {
    folded(stem.trim())
}

/// The picture's name for a key that a user wrote, perhaps with the file's extension.
fn key_name(key: &str) -> String {
    let name = picture_name(key);
    match name.rsplit_once('.') {
        Some((stem, extension)) if is_picture_extension(extension) => stem.to_owned(),
        Some((stem, "pdf")) => stem.to_owned(),
        _ => name.replacen(".pdf#", "#", 1),
    }
}

/// A picture's name, and then for a part of a PDF those of its page and its file, whose settings
/// it has too: `game#3@60x90+0+0`, `game#3` and `game`.
pub fn names_with_settings(name: &str) -> impl Iterator<Item = &str> {
    let page = name.rsplit_once('#').and_then(|(file, part)| {
        let page = part.split('@').next()?;
        page.parse::<usize>()
            .is_ok()
            .then(|| [&name[..file.len() + 1 + page.len()], file])
    });
    let wider = page
        .into_iter()
        .flatten()
        .filter(move |wider| *wider != name);
    std::iter::once(name).chain(wider)
}

/// Whether some text is the path of a picture: its file has a picture's extension, or is a PDF.
pub fn is_picture_path(path: &str) -> bool {
    let file = path.rsplit_once('#').map_or(path, |(file, _)| file);
    let has_extension = |path: &str| {
        let extension = path.rsplit_once('.').map(|(_, extension)| extension);
        extension.is_some_and(|it| is_picture_extension(it) || it.eq_ignore_ascii_case("pdf"))
    };
    has_extension(path) || has_extension(file)
}

/// A deck's pictures, and those that replace them.
pub struct Gallery {
    deck_folder: Place,
    home: Place,
    /// The pictures of converted rules, which are only in memory, by path.
    held: BTreeMap<String, Place>,
    /// The deck's `[pictures]`, by name.
    pub settings: BTreeMap<String, PictureSettings>,
    pub groups: Vec<PictureGroup>,
    /// Later ones win.
    pub replacements: Vec<Replacements>,
    /// Set if the deck makes its cards from a folder of photos.
    pub card_photos: Option<CardPhotos>,
    /// See [`Artwork::captions`].
    captions: BTreeMap<PictureKey, String>,
    /// The `art.toml` of each folder that holds one of the deck's own pictures, by its path.
    folder_settings: Mutex<BTreeMap<String, Arc<FolderSettings>>>,
}

/// What the `art.toml` beside some of the deck's own pictures says.
#[derive(Default)]
struct FolderSettings {
    folder: PictureFolder,
    faults: Vec<Diagnostic>,
}

/// What is printed for one of a deck's paths.
pub struct ChosenPicture {
    pub file: Place,
    /// The id of the one drawing that is wanted from a sheet of them, or the page of a PDF.
    pub part: Option<String>,
    pub settings: Option<PictureSettings>,
    pub origin: PictureOrigin,
    /// What the caption or the file's name says that the picture is, or "".
    pub title: String,
    /// How a hint names the table where the picture's settings are, or would be.
    pub settings_table: String,
}

/// A picture's file and its part, which are the same by whatever path the deck names it.
pub type PictureKey = (PathBuf, Option<String>);

impl ChosenPicture {
    /// What tells it from every other picture.
    pub fn key(&self) -> PictureKey {
        (self.file.path().to_owned(), self.part.clone())
    }

    /// Whether its title is a caption that was typed, and not its file's name.
    pub fn has_caption(&self) -> bool {
        self.settings
            .as_ref()
            .is_some_and(|it| it.caption.is_some())
    }
}

impl Gallery {
    /// Starts a path from the deck's own folder, whatever its `art_folder` is.
    pub(super) const DECK_FOLDER: &str = "<deck>/";

    /// Reads `[pictures]`, `[picture_groups]` and the editions' folders of art. The paths of
    /// pictures start from `home`.
    pub(super) fn read(file: &DeckFile, home: Place, held: BTreeMap<String, Place>) -> Self {
        let report = file.report;
        let mut settings = BTreeMap::new();
        for entry in file.table.pictures.entries() {
            settings.insert(key_name(&entry.key), PictureSettings::read(entry, report));
        }
        for picture in settings.values_mut() {
            picture.note_replacement_keys(report);
            let texts = [&mut picture.caption, &mut picture.description];
            for text in texts.into_iter().flatten() {
                *text = file.wording.text(text, &picture.span);
            }
        }
        let groups = file.table.picture_groups.slots();
        let groups = Vec::from_iter(groups.iter().map(PictureGroup::read));
        let mut replacements = Vec::new();
        for (path, span) in &file.overrides.art {
            let read = Replacements::read(&file.home.join(path), report);
            replacements.extend(report.ok(read.map_err(|fault| fault.at(span))));
        }
        replacements.extend_from_slice(&file.artwork.replacements);
        for folder in &mut replacements {
            groups.iter().for_each(|group| folder.expand_group(group));
        }
        let own_folder = file.table.photos.table().and_then(|it| it.folder.get());
        let card_photos = own_folder.map(|name| {
            let given = file.artwork.photo_folder.as_ref();
            CardPhotos::read(&name, &home, given, |it| settings.contains_key(it), report)
        });
        Self {
            card_photos,
            captions: file.artwork.captions.clone(),
            deck_folder: file.home.clone(),
            home,
            held,
            settings,
            groups,
            replacements,
            folder_settings: Mutex::default(),
        }
    }

    /// The name by which the picture at a path is replaced and has its settings.
    pub fn name_of(&self, path: &str) -> String {
        match self.locate(path) {
            (file, Some(part)) if file.extension() == "pdf" => {
                picture_name(&format!("{}#{part}", file.stem()))
            }
            (_, Some(id)) => picture_name(id),
            (file, None) => picture_name(&file.stem()),
        }
    }

    /// The file that a path names, and what follows the `#` in `sheet.svg#id` or `game.pdf#3`.
    pub fn locate<'a>(&self, path: &'a str) -> (Place, Option<&'a str>) {
        if let Some(file) = self.held.get(path) {
            return (file.clone(), None);
        }
        if let Some(photo) = self.card_photo(path) {
            return (photo.file.clone(), None);
        }
        let file_at = |path: &str| match path.strip_prefix(Self::DECK_FOLDER) {
            Some(path) => self.deck_folder.join(path),
            None => self.home.join(path),
        };
        let whole = file_at(path);
        if let Some((sheet, id)) = path.rsplit_once('#')
            && matches!(&*file_at(sheet).extension(), "svg" | "pdf")
            && !whole.is_file()
        {
            return (file_at(sheet), Some(id));
        }
        (whole, None)
    }

    /// The photo at this path, if it is one of those that the cards are made from.
    pub fn card_photo(&self, path: &str) -> Option<&Photo> {
        self.card_photos.as_ref()?.at(path)
    }

    /// Whether the cards are made from the run's photos, so that there are none to deal.
    pub fn is_made_of_given_photos(&self) -> bool {
        self.card_photos.as_ref().is_some_and(|it| it.is_given)
    }

    /// The names that a file can have to replace the picture called `name`: that name, and those of
    /// its groups.
    pub fn names_for<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let groups = self.groups.iter();
        let groups = groups.filter(move |group| group.members.iter().any(|it| it == name));
        std::iter::once(name).chain(groups.map(|group| group.name.as_str()))
    }

    /// Whether another picture stands in for the one at this path.
    pub fn is_replaced(&self, path: &str) -> bool {
        self.replacement(&self.name_of(path)).is_some()
    }

    /// Whether a photo stands in for the picture at this path.
    pub fn is_photo(&self, path: &str) -> bool {
        !self.replacements.is_empty() && self.has_photo(&self.name_of(path))
    }

    fn has_photo(&self, name: &str) -> bool {
        let found = self.last_to_replace(name);
        found.is_some_and(|(folder, file)| folder.photos.contains(file.path()))
    }

    /// How many pictures, apart from the back, are photos or are replaced by them.
    pub(super) fn photo_count(&self) -> usize {
        if let Some(photos) = &self.card_photos {
            return photos.count();
        }
        let names = self.replacements.iter().flat_map(|it| it.files.keys());
        let faces = names.filter(|name| *name != Artwork::BACK && self.has_photo(name));
        BTreeSet::from_iter(faces).len()
    }

    /// The file that replaces the picture of this name, and where it comes from.
    pub fn replacement(&self, name: &str) -> Option<(&Place, PictureOrigin)> {
        let (folder, file) = self.last_to_replace(name)?;
        Some((file, folder.origin))
    }

    fn last_to_replace(&self, name: &str) -> Option<(&Replacements, &Place)> {
        let mut folders = self.replacements.iter().rev();
        folders.find_map(|folder| Some((folder, folder.files.get(name)?)))
    }

    /// The file and the settings for a path as the deck gives it.
    pub fn choose(&self, path: &str) -> ChosenPicture {
        let mut chosen = self.choose_as_written(path);
        if let Some(words) = self.captions.get(&chosen.key()) {
            chosen.title.clone_from(words);
            if let Some(caption) = chosen.settings.as_mut().and_then(|it| it.caption.as_mut()) {
                caption.clone_from(words);
            }
        }
        chosen
    }

    fn choose_as_written(&self, path: &str) -> ChosenPicture {
        let name = self.name_of(path);
        let mut folders = self.replacements.iter().rev();
        let given = folders.find_map(|folder| folder.settings.get(&name));
        // The deck's own crop and description are for the picture that is being replaced.
        if let Some((file, origin)) = self.replacement(&name) {
            let stem = file.stem();
            let settings_table = format!("[{}] in art.toml", toml_key(&stem));
            // A file that is named for a place does not say what it shows.
            let is_named_after = self.names_for(&name).any(|it| it == picture_name(&stem));
            return ChosenPicture {
                title: photo_title(given, if is_named_after { "" } else { &stem }),
                file: file.clone(),
                part: None,
                settings: given.cloned(),
                origin,
                settings_table,
            };
        }
        let (file, part) = self.locate(path);
        let photo = self.card_photo(path);
        let id = part.filter(|_| file.extension() == "svg");
        let settings_among = |all: &BTreeMap<String, PictureSettings>| {
            let names = names_with_settings(&name).filter(|it| part != id || *it == name);
            let found = names.filter_map(|name| all.get(name).cloned());
            found.reduce(|first, second| first.over(&second))
        };
        let beside = match (photo, part) {
            (Some(photo), _) => photo.settings.clone(),
            (None, Some(_)) => settings_among(&self.settings_in(&file.parent()).folder.settings),
            (None, None) => (self.settings_in(&file.parent()).folder.settings_of(&file)).cloned(),
        };
        let in_deck = settings_among(&self.settings);
        let own = given.or(in_deck.as_ref());
        let settings = match (own, beside.as_ref()) {
            (Some(first), Some(second)) => Some(first.over(second)),
            (first, second) => first.or(second).cloned(),
        };
        let is_given_photo = photo.is_some() && self.is_made_of_given_photos();
        let settings_table = if given.is_some() || beside.is_some() || is_given_photo {
            format!("[{}] in art.toml", toml_key(&name))
        } else {
            format!("[pictures.{}]", toml_key(&name))
        };
        let title = match photo {
            Some(_) => photo_title(settings.as_ref(), &file.stem()),
            None => title_of(settings.as_ref(), id.unwrap_or(&file.stem())),
        };
        ChosenPicture {
            title,
            file,
            part: part.map(str::to_owned),
            settings,
            origin: PictureOrigin::Deck,
            settings_table,
        }
    }

    /// Reports the faults in each `art.toml` that was read for the deck's own pictures.
    pub fn report_faults(&self, report: &Report) {
        for beside in self.folders().values() {
            report.extend(beside.faults.iter().cloned());
        }
    }

    fn folders(&self) -> MutexGuard<'_, BTreeMap<String, Arc<FolderSettings>>> {
        self.folder_settings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn settings_in(&self, folder: &Place) -> Arc<FolderSettings> {
        let read = || Arc::new(FolderSettings::read(folder));
        self.folders()
            .entry(folder.to_string())
            .or_insert_with(read)
            .clone()
    }
}

fn title_of(settings: Option<&PictureSettings>, stem: &str) -> String {
    let caption = settings.and_then(|settings| settings.caption.clone());
    caption.unwrap_or_else(|| file_title::from_stem(stem))
}

/// The same for a user's photo. One that is named for a place in a bundled game does not say what
/// it shows.
fn photo_title(settings: Option<&PictureSettings>, stem: &str) -> String {
    let words = file_title::from_stem(stem);
    let is_named_after = !words.is_empty() && is_bundled_name(&words);
    title_of(settings, if is_named_after { "" } else { stem })
}

/// The name as a table's heading has to spell it.
fn toml_key(name: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if name.chars().all(is_bare) {
        return name.to_owned();
    }
    toml::Value::from(name).to_string()
}

impl FolderSettings {
    fn read(folder: &Place) -> Self {
        if !folder.join(folder::SETTINGS_FILE).is_file() {
            return Self::default();
        }
        let report = Report::default();
        let found = report.ok(PictureFolder::read(folder, &report));
        let found = found.unwrap_or_default();
        report.extend(found.orphans().iter().map(OrphanTable::warning));
        // `unused` does have an effect where `from` reads the folder.
        for settings in found.settings.values().filter(|it| !it.is_unused) {
            settings.note_replacement_keys(&report);
        }
        Self {
            folder: found,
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
        let path = text_of(path);
        let chosen = self.choose(&path);
        Some(Value::from_pairs([
            (
                "replaced",
                Value::from(chosen.origin != PictureOrigin::Deck),
            ),
            ("photo", self.is_photo(&path).into()),
            ("title", chosen.title.into()),
        ]))
    }
}
