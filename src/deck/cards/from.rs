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
use crate::deck::pictures::{Gallery, PICTURE_FORMATS, PhotoFolder, is_picture, pattern};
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
        let path = path.replace('\\', "/");
        let folder = path.trim_end_matches('/');
        for (reason, files) in album.counted_once().into_iter().chain(album.left_out()) {
            let left_out = note!(
                UnusedPicture,
                "some files in `{folder}` make no card. {reason}: {files}"
            );
            let hint =
                format!("a pattern such as \"{folder}/*.jpg\" takes exactly the files that match");
            self.report.push(left_out.at(span).hint(hint));
        }
        let (faces, back) = album.faces_and_back();
        if faces.is_empty() {
            let hint = format!("pictures are {PICTURE_FORMATS} files");
            return Err(error!(MissingFile, "no pictures match `{folder}`").hint(hint));
        }
        let back = back.and_then(|it| self.back_field(format!("{folder}/{}", it.path), span, keys));
        let pictures = faces
            .iter()
            .map(|it| (format!("{folder}/{}", it.path), it.file.clone()));
        Ok(Rows::from_pictures(pictures.collect(), back, span))
    }

    /// The `back` that a folder's picture gives its cards, unless one of the `keys` sets it.
    fn back_field(&self, path: String, span: &Span, keys: &[Assignment]) -> Option<Field> {
        let own = keys.iter().find(|key| &*key.field.name == "back");
        let taken = match own {
            Some(key) if key.field.value.as_str() == Some(&path) => return None,
            Some(_) => note!(
                UnusedPicture,
                "`{path}` is named for a back, so it makes no card"
            ),
            None => note!(UnusedPicture, "`{path}` is the back, and makes no card"),
        };
        let line = format!("back = {}", toml::Value::from(&*path));
        let hint = format!("write {line} under [card], or rename the file to make a card of it");
        self.report.push(taken.at(span).hint(hint));
        own.is_none().then(|| Field::new("back", path, span))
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
