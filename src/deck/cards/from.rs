//! Follows an entry's `from` and `sheet` to the rows that its cards start from.

use super::assignment::Assignment;
use super::card::Field;
use super::expand::EntryTable;
use super::rows::Rows;
use crate::base::diag::{Report, Result, Span, error, note};
use crate::data::{self, DataFormat, HiddenRows};
use crate::deck::pictures::card_photos::{CardPhotos, folder_path};
use crate::deck::pictures::{
    Gallery, OrphanTable, PICTURE_FORMATS, PhotoFolder, is_picture, pattern,
};
use crate::source::{
    Encoding, KeySlot, MapOf, Place, Section, Texts, TomlTable, Value, ValueOr, section,
};

section! {
    /// `from` as a table: a file of cards, and how to read it.
    pub struct FromTable {
        /// The spreadsheet, JSON or YAML file, export or list; a pattern such as cards/*.yaml; or several
        file: Texts,
        /// Which rows make cards: a condition such as "cost < 3", or values such as { set = "core" }
        r#where: ValueOr<String, MapOf<Value>>,
        /// What kind of text file it is
        format: DataFormat,
        /// A new name for each column that is named here, or false to drop it
        columns: MapOf<Value>,
        /// The headings, for a file that has none
        headings: Texts,
        /// The key of a JSON or YAML file under which the cards are
        key: String,
        /// What stands between the cells of a row
        separator: String,
        /// What stands between the cards of a list or of Quizlet's export
        row_separator: String,
        /// The encoding of a text file that is not UTF-8, such as windows-1250
        encoding: Encoding,
        /// The number of the row that holds the headings
        heading_row: u64,
        /// Whether to read or skip a workbook's hidden and filtered rows
        hidden: HiddenRows,
    }
    Section::closed("from", "`from`")
}

/// What the deck as a whole says about the files that `from` names.
pub struct RowReader<'a> {
    pub home: &'a Place,
    pub art_home: &'a Place,
    pub gallery: &'a Gallery,
    /// The language of those files, or "".
    pub language: &'a str,
    /// What a condition may read, besides a row's cells.
    pub globals: &'a Value,
    pub report: &'a Report,
}

impl RowReader<'_> {
    /// The rows of a spreadsheet, one for each picture, or a single empty one without `from`.
    /// `keys` are the assignments that will be made to them.
    pub fn rows(&self, entry: &EntryTable, keys: &[Assignment]) -> Result<Rows> {
        let Some(node) = entry.from.node else {
            self.note_unused_sheet(entry);
            return Ok(Rows::one_empty(&entry.node.span));
        };
        let rows = if node.as_table().is_some() {
            let table = FromTable::open(node, self.report);
            self.follow(&table.file, Some(&table), entry, keys)
        } else {
            self.follow(&entry.from, None, entry, keys)
        };
        rows.map_err(|fault| fault.at(entry.from.span()))
    }

    /// `slot` holds one path, or a list of them.
    fn follow<T>(
        &self,
        slot: &KeySlot<T>,
        table: Option<&FromTable>,
        entry: &EntryTable,
        keys: &[Assignment],
    ) -> Result<Rows> {
        let paths = Vec::from_iter(slot.one_or_many::<String>().filter_map(|path| path.get()));
        let Some(node) = slot.node.filter(|_| !paths.is_empty()) else {
            let hint = "name one, as in from = { file = \"cards.csv\" }";
            return Err(error!(MissingValue, "`from` names no file").hint(hint));
        };
        let Some(path) = paths.iter().find(|path| self.names_pictures(path)) else {
            return self.file_rows(&paths, node, table, entry, keys);
        };
        if paths.len() > 1 {
            let fault = error!(
                Conflict,
                "a list in `from` is for files of cards, and `{path}` is pictures"
            );
            return Err(fault.hint("give the pictures a [[cards]] entry of their own"));
        }
        if let Some(unused) = table.and_then(|it| it.node.entries_except(&["file"]).pop()) {
            let fault = error!(
                Conflict,
                "`{}` is for spreadsheets, and these are pictures", unused.key
            );
            return Err(fault.at(&unused.key_span).hint("remove the key"));
        }
        self.note_unused_sheet(entry);
        self.picture_rows(path, &node.span, keys)
    }

    fn names_pictures(&self, path: &str) -> bool {
        let file = self.home.join(path);
        is_picture(&file)
            || self.card_photos(path).is_some()
            || self.art_home.join(path).is_folder()
            || (self.is_pattern(path) && !data::holds_cards(file.path()))
    }

    fn picture_rows(&self, path: &str, span: &Span, keys: &[Assignment]) -> Result<Rows> {
        if let Some(photos) = self.card_photos(path) {
            return self.photo_rows(photos, path, span, keys);
        }
        if self.art_home.join(path).is_folder() {
            return self.folder_rows(path, span, keys);
        }
        self.pattern_rows(path, span)
    }

    /// A row for exactly the pictures that match.
    fn pattern_rows(&self, path: &str, span: &Span) -> Result<Rows> {
        let pictures = pattern::find_pictures(self.art_home, path, span, self.report)?;
        for (path, _) in &pictures {
            if let Some(settings) = self.gallery.choose(path).settings.filter(|it| it.is_unused) {
                settings.note_replacement_keys(self.report);
            }
        }
        Ok(Rows::from_pictures(pictures, None, span))
    }

    /// A row for each different picture in and under a folder, with a note of the other files.
    fn folder_rows(&self, path: &str, span: &Span, keys: &[Assignment]) -> Result<Rows> {
        let has_table = |name: &str| self.gallery.settings.contains_key(name);
        let album = PhotoFolder::read(&self.art_home.join(path), has_table, self.report)?;
        let folder = folder_path(path);
        self.report_left_out(&album, &folder, span);
        let (faces, back) = album.faces_and_back();
        if faces.is_empty() {
            let hint = format!("pictures are {PICTURE_FORMATS} files");
            return Err(error!(MissingFile, "no pictures match `{folder}`").hint(hint));
        }
        if let Some(back) = back {
            self.note_back(&format!("{folder}/{}", back.path), span, keys);
        }
        Ok(album_rows(&album, &folder, span, keys))
    }

    /// The photos that the cards are made from, if `path` names their folder.
    fn card_photos(&self, path: &str) -> Option<&CardPhotos> {
        let photos = self.gallery.card_photos.as_ref();
        photos.filter(|photos| photos.is_called(path))
    }

    /// A row for each of those photos.
    fn photo_rows(
        &self,
        photos: &CardPhotos,
        path: &str,
        span: &Span,
        keys: &[Assignment],
    ) -> Result<Rows> {
        let (album, folder) = (&photos.album, folder_path(path));
        if !photos.is_given {
            self.report_left_out(album, &folder, span);
        }
        if photos.count() == 0 {
            return Err(photos.too_few());
        }
        if let (_, Some(back)) = album.faces_and_back()
            && own_back(keys).is_some()
        {
            self.note_back(&photos.path_of(back), span, keys);
        }
        Ok(album_rows(album, &folder, span, keys))
    }

    /// Tells of the files and the tables that make no card, in one of the deck's own folders.
    fn report_left_out(&self, album: &PhotoFolder, folder: &str, span: &Span) {
        let orphans = album.orphans.iter().map(OrphanTable::warning);
        self.report.extend(orphans);
        for (reason, files) in album.counted_once().into_iter().chain(album.left_out()) {
            let left_out = note!(
                UnusedPicture,
                "some files in `{folder}` make no card. {reason}: {files}"
            );
            let hint =
                format!("a pattern such as \"{folder}/*.jpg\" takes exactly the files that match");
            self.report.push(left_out.at(span).hint(hint));
        }
    }

    /// Says what became of the picture that is named for the back, unless one of the `keys` does.
    fn note_back(&self, path: &str, span: &Span, keys: &[Assignment]) {
        let taken = match own_back(keys) {
            Some(back) if back.value.as_str() == Some(path) => return,
            Some(_) => note!(
                UnusedPicture,
                "`{path}` is named for a back, so it makes no card"
            ),
            None => note!(UnusedPicture, "`{path}` is the back, and makes no card"),
        };
        let line = format!("back = {}", toml::Value::from(path));
        let hint = format!("write {line} under [card], or rename the file to make a card of it");
        self.report.push(taken.at(span).hint(hint));
    }

    fn note_unused_sheet(&self, entry: &EntryTable) {
        if entry.sheet.is_set() {
            let unused = note!(
                NoEffect,
                "`sheet` has no effect here, since `from` names no workbook"
            );
            let hint = "remove it; for a field of your own, choose another name";
            self.report
                .push(unused.at(entry.sheet.name_span).hint(hint));
        }
    }
}

/// The `back` that one of an entry's `keys` sets.
fn own_back(keys: &[Assignment]) -> Option<&Field> {
    let mut fields = keys.iter().map(|key| &key.field);
    fields.find(|field| &*field.name == "back")
}

/// A row for each face in the `folder`. Its back is theirs, unless one of the `keys` sets another.
fn album_rows(album: &PhotoFolder, folder: &str, span: &Span, keys: &[Assignment]) -> Rows {
    let (faces, back) = album.faces_and_back();
    let back = back.filter(|_| own_back(keys).is_none());
    let back = back.map(|it| Field::new("back", format!("{folder}/{}", it.path), span));
    let pictures = faces
        .iter()
        .map(|it| (format!("{folder}/{}", it.path), it.file.clone()));
    Rows::from_pictures(pictures.collect(), back, span)
}
