//! A new memory game from a folder of pictures.

use toml_edit::DocumentMut;

use super::quoting::string;
use super::{ImportSummary, NewDeck, NewFile};
use crate::base::diag::{Report, Result, error, list, plural};
use crate::deck::{OrphanTable, PICTURE_FORMATS, Photo, PhotoFolder};
use crate::fonts::Fonts;
use crate::layout::Shaper;
use crate::source::Place;

/// Where the deck file looks for its pictures.
const FOLDER: &str = "pictures";

impl NewDeck {
    /// A memory game, with a pair of cards for each picture in a folder.
    pub(super) fn from_pictures(folder: &Place, title: &str, report: &Report) -> Result<Self> {
        let album = PhotoFolder::read(folder, |_| false, report)?;
        let (faces, back) = album.faces_and_back();
        if faces.is_empty() {
            let hint = format!("pictures are {PICTURE_FORMATS} files that are not marked `unused`");
            return Err(error!(MissingFile, "there are no pictures in `{folder}`").hint(hint));
        }

        report.extend(album.orphans.iter().map(OrphanTable::note));
        let mut new = Self::bundled("memory", &[("\"Memory\"", string(title))])?;
        new.copy_photos(faces.iter().copied().chain(back).collect())?;
        new.summary = Some(summary(folder, &album));
        Ok(new)
    }

    /// Adds the photos, and what each `art.toml` says of them.
    pub(super) fn copy_photos(&mut self, mut photos: Vec<&Photo>) -> Result<()> {
        photos.sort_by_key(|photo| photo.table.file.path());
        for neighbours in photos.chunk_by(|a, b| a.table.file.path() == b.table.file.path()) {
            self.copy_neighbours(neighbours)?;
        }
        Ok(())
    }

    /// The same for photos of one folder.
    fn copy_neighbours(&mut self, photos: &[&Photo]) -> Result<()> {
        let mut headings = Vec::new();
        for photo in photos {
            let copy = NewFile::Picture(photo.file.clone());
            self.files.insert(path_of(photo), copy);
            if photo.settings.is_some() {
                headings.push(photo.table.shared.as_ref().unwrap_or(&photo.table.heading));
            }
        }
        if !headings.is_empty() {
            let settings = settings_for(&photos[0].table.file, &headings)?;
            let copy = NewFile::Edited(photos[0].table.file.clone(), settings.to_string());
            self.files.insert(settings_path_of(photos[0]), copy);
        }
        Ok(())
    }
}

/// Where a photo's copy is, in the new folder.
pub(super) fn path_of(photo: &Photo) -> String {
    format!("{FOLDER}/{}", photo.path)
}

/// Where the `art.toml` beside that copy is.
pub(super) fn settings_path_of(photo: &Photo) -> String {
    let path = path_of(photo);
    let (folder, _) = path.rsplit_once('/').unwrap_or_default();
    format!("{folder}/art.toml")
}

/// An `art.toml` with only these tables, and without their pins to another game's cards.
fn settings_for(file: &Place, headings: &[&String]) -> Result<DocumentMut> {
    let parsed = file.read_text()?.text.parse::<DocumentMut>();
    let mut document = parsed.map_err(|cause| {
        error!(Syntax, "cannot read `{file}`: {}", cause.message()).hint("mend it, or remove it")
    })?;
    document.retain(|heading, _| headings.iter().any(|kept| *kept == heading));
    for (_, table) in document.iter_mut() {
        if let Some(table) = table.as_table_like_mut() {
            table.remove("replaces");
        }
    }
    Ok(document)
}

fn summary(folder: &Place, album: &PhotoFolder) -> ImportSummary {
    let fonts = Fonts::bundled();
    let mut shaper = Shaper::new(&fonts, "en");
    let (faces, back) = album.faces_and_back();
    let mut captioned = Vec::new();
    let mut plain = Vec::new();
    for photo in &faces {
        match photo.caption() {
            title if title.is_empty() || !shaper.can_set(&title) => plain.push(&photo.path),
            title => captioned.push(format!("{} as \"{title}\"", photo.path)),
        }
    }
    let mut lists = vec![
        ("Captioned", list(captioned)),
        ("No caption", list(plain)),
        ("The back", list(back.map(|photo| &photo.path))),
    ];
    lists.retain(|(_, files)| !files.is_empty());
    lists.extend(album.counted_once());
    lists.extend(album.left_out());
    let row = |(heading, files): (&str, String)| vec![heading.to_owned(), files];
    ImportSummary {
        kinds: vec![super::DeckKind::Memory],
        headline: format!("{} of cards from {folder}", plural(faces.len(), "pair")),
        places: lists.into_iter().map(row).collect(),
        choices: vec![
            "Copies of JPEG, HEIC, PNG and WebP files hold no location or video. A file that was \
             in the new folder already is left as it is."
                .into(),
        ],
        ..ImportSummary::default()
    }
}
