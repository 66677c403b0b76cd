//! Follows an entry's `from` and `sheet` to the rows that its cards start from.

use minijinja::value::ValueKind;

use super::assignment::Assignment;
use super::card::Field;
use super::expand::{EntryTable, card_keys};
use super::rows::{Rows, spelling_of};
use crate::base::diag::{Diagnostic, Report, Result, Span, error, note};
use crate::data::{
    self, ColumnRename, DataFormat, DataOptions, DataSheet, HiddenRows, default_heading,
};
use crate::deck::pictures::card_photos::{CardPhotos, folder_path};
use crate::deck::pictures::{
    Gallery, OrphanTable, PICTURE_FORMATS, PhotoFolder, is_picture, pattern,
};
use crate::source::{
    Encoding, KeySlot, MapOf, Node, Place, Section, Texts, Value, ValueOr, section,
};

section! {
    /// `from` as a table: a file of cards, and how to read it.
    pub struct FromTable {
        /// The spreadsheet, JSON file, export or list
        file: String,
        /// What kind of text file it is
        format: DataFormat,
        /// A new name for each column that is named here, or false to drop it
        columns: MapOf<Value>,
        /// The headings, for a file that has none
        headings: Texts,
        /// The key of a JSON object under which the cards are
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

impl FromTable<'_> {
    fn renames(&self) -> Result<Vec<ColumnRename>> {
        let mut renames = Vec::new();
        for entry in self.columns.entries() {
            let names = entry.node.one_or_many().iter().map(new_name);
            renames.push(ColumnRename {
                heading: entry.key.to_string(),
                names: names.collect::<Result<_>>()?,
                span: Some(entry.key_span.clone()),
            });
        }
        Ok(renames)
    }
}

/// A value in `columns`: a name, or `None` for a column that is dropped.
fn new_name(node: &Node) -> Result<Option<String>> {
    match node.as_str() {
        Some(name) if !name.trim().is_empty() => Ok(Some(name.to_owned())),
        _ if node.value().kind() == ValueKind::Bool && !node.value().is_true() => Ok(None),
        _ => {
            let hint = "write a name in quotes, or false to drop the column";
            let fault = error!(InvalidValue, "this is not a name for a column");
            Err(fault.at(&node.span).hint(hint))
        }
    }
}

fn separator(slot: &KeySlot<String>) -> Result<Option<String>> {
    let separator = slot.get();
    if separator.as_deref() == Some("") {
        let hint = "write what the file has there, such as \";\", or \"\\t\" for a tab";
        let fault = error!(MissingValue, "`{}` is empty", slot.name);
        return Err(fault.at(slot.span()).hint(hint));
    }
    Ok(separator)
}

/// What the deck as a whole says about the files that `from` names.
pub struct RowReader<'a> {
    pub home: &'a Place,
    pub art_home: &'a Place,
    pub gallery: &'a Gallery,
    /// The language of those files, or "".
    pub language: &'a str,
    pub report: &'a Report,
}

impl RowReader<'_> {
    /// The rows of a spreadsheet, one for each picture, or a single empty one without `from`.
    /// `keys` are the assignments that will be made to them.
    pub fn rows(&self, entry: &EntryTable, keys: &[Assignment]) -> Result<Rows> {
        let rows = match entry.from.value_or_table() {
            None => {
                self.note_unused_sheet(entry);
                Ok(Rows::one_empty(&entry.node.span))
            }
            Some(ValueOr::Value(path, span)) => self.follow(&path, &span, None, entry, keys),
            Some(ValueOr::Table(table)) => {
                let Some((path, span)) = table.file.spanned() else {
                    let hint = "name one, as in from = { file = \"cards.csv\" }";
                    let fault = error!(MissingValue, "`from` names no file");
                    return Err(fault.at(entry.from.span()).hint(hint));
                };
                self.follow(&path, &span, Some(&table), entry, keys)
            }
        };
        rows.map_err(|fault| fault.at(entry.from.span()))
    }

    fn follow(
        &self,
        path: &str,
        span: &Span,
        table: Option<&FromTable>,
        entry: &EntryTable,
        keys: &[Assignment],
    ) -> Result<Rows> {
        if self.names_pictures(path) {
            if let Some(unused) = table.and_then(|it| it.node.entries_except(&["file"]).pop()) {
                let fault = error!(
                    Conflict,
                    "`{}` is for spreadsheets, and these are pictures", unused.key
                );
                return Err(fault.at(&unused.key_span).hint("remove the key"));
            }
            self.note_unused_sheet(entry);
            if let Some(photos) = self.card_photos(path) {
                return self.photo_rows(photos, path, span, keys);
            }
            if self.art_home.join(path).is_folder() {
                return self.folder_rows(path, span, keys);
            }
            return self.pattern_rows(path, span);
        }
        let tab = entry.sheet.get();
        let reads = keys.iter().flat_map(Assignment::reads).map(String::as_str);
        let plain = DataOptions {
            path,
            tab: tab.as_deref(),
            language: self.language,
            known: &card_keys(),
            reads: &Vec::from_iter(reads),
            is_named: keys.iter().any(|key| &*key.field.name == "name"),
            art_home: Some(self.art_home),
            ..DataOptions::default()
        };
        let Some(table) = table else {
            return self.sheet_rows(&plain);
        };
        self.sheet_rows(&DataOptions {
            format: table.format.get(),
            key: table.key.get().as_deref(),
            separator: separator(&table.separator)?.as_deref(),
            row_separator: separator(&table.row_separator)?.as_deref(),
            encoding: table.encoding.get(),
            heading_row: table.heading_row.get().map(|number| number as usize),
            headings: &table.headings.texts(),
            columns: &table.renames()?,
            hidden: table.hidden.get(),
            ..plain
        })
    }

    fn names_pictures(&self, path: &str) -> bool {
        let file = self.home.join(path);
        is_picture(&file)
            || self.card_photos(path).is_some()
            || self.art_home.join(path).is_folder()
            || (path.contains(['*', '?', '[']) && !file.is_file())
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

    fn sheet_rows(&self, options: &DataOptions) -> Result<Rows> {
        let file = self.home.join(options.path);
        let sheet = data::read(&file, options, self.report).map_err(|fault| Diagnostic {
            is_unparsed: true,
            ..fault
        })?;
        if sheet.rows.is_empty() {
            let hint = "add a row for each card under the headings";
            return Err(error!(NoCards, "`{file}` has headings but no cards").hint(hint));
        }
        if !options.is_named && sheet.columns.iter().all(|column| &*column.name != "name") {
            return Err(no_name_column(&file, &sheet, options));
        }
        Ok(Rows::from_sheet(&sheet, options))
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

/// The error for a file in which no column names the cards.
fn no_name_column(file: &Place, sheet: &DataSheet, options: &DataOptions) -> Diagnostic {
    let fault = error!(MissingValue, "`{file}` has no `name` column");
    let titles = ["title", "front", "term", "question"];
    let title = sheet.columns.iter().find(|it| titles.contains(&&*it.name));
    let Some(column) = title.or(sheet.columns.first()) else {
        return fault.hint("keep one in `columns`, and call it `name`");
    };
    let template = toml::Value::from(format!("{{{{ {} }}}}", spelling_of(column, sheet)));
    let mut hint = format!("head a column `name`, or add name = {template} to this entry");
    if sheet.kind == DataFormat::Table && options.headings.is_empty() {
        let headings = &Vec::from_iter((0..sheet.columns.len()).map(default_heading));
        let headed = DataOptions {
            headings,
            ..*options
        };
        hint += &format!(". If the file has no headings, write {}", headed.line());
    }
    fault.hint(hint)
}
