//! Follows an entry's `from` and `sheet` to the rows that its cards start from.

use minijinja::value::ValueKind;

use super::PICTURE_EXTENSIONS;
use super::expand::{EntryTable, card_keys};
use super::rows::{Rows, spelling_of};
use crate::base::diag::{Diagnostic, Report, Result, Span, error, note};
use crate::data::{self, Column, Hidden, Kind, Options, Rename, Sheet, default_heading};
use crate::source::{Encoding, Map, Node, Place, Section, Slot, Texts, Value, ValueOr, section};

section! {
    /// `from` as a table: a file of cards, and how to read it.
    pub struct FromTable {
        /// The spreadsheet, JSON file, export or list
        file: String,
        /// What kind of text file it is
        format: Kind,
        /// A new name for each column that is named here, or false to drop it
        columns: Map<Value>,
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
        hidden: Hidden,
    }
    Section::closed("from", "`from`")
}

impl FromTable<'_> {
    fn renames(&self) -> Result<Vec<Rename>> {
        let mut renames = Vec::new();
        for entry in self.columns.entries() {
            let names = entry.node.one_or_many().iter().map(new_name);
            renames.push(Rename {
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

fn separator(slot: &Slot<String>) -> Result<Option<String>> {
    let separator = slot.get();
    if separator.as_deref() == Some("") {
        let hint = "write what the file has there, such as \";\", or \"\\t\" for a tab";
        return Err(error!(MissingValue, "`{}` is empty", slot.name)
            .at(slot.span())
            .hint(hint));
    }
    Ok(separator)
}

/// What the deck as a whole says about the files that `from` names.
pub struct RowReader<'a> {
    pub home: &'a Place,
    pub art_home: &'a Place,
    /// The language that they are in, or "".
    pub language: &'a str,
    pub report: &'a Report,
}

/// What an entry's own keys and the defaults ask of its rows.
pub struct Wanted<'a> {
    /// The names that their templates read, which are likely headings.
    pub reads: Vec<&'a str>,
    /// Whether they set `name`, so that no column need do so.
    pub is_named: bool,
}

impl RowReader<'_> {
    /// The rows of a spreadsheet, one for each picture, or a single empty one without `from`.
    pub fn rows(&self, entry: &EntryTable, wanted: &Wanted) -> Result<Rows> {
        let rows = match entry.from.value_or_table() {
            None => {
                self.note_idle_sheet(entry);
                Ok(Rows::one_empty(&entry.node.span))
            }
            Some(ValueOr::Value(path, span)) => self.follow(&path, &span, None, entry, wanted),
            Some(ValueOr::Table(table)) => {
                let Some((path, span)) = table.file.spanned() else {
                    let hint = "name one, as in from = { file = \"cards.csv\" }";
                    return Err(error!(MissingValue, "`from` names no file")
                        .at(entry.from.span())
                        .hint(hint));
                };
                self.follow(&path, &span, Some(&table), entry, wanted)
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
        wanted: &Wanted,
    ) -> Result<Rows> {
        if self.names_pictures(path) {
            if let Some(idle) = table.and_then(|it| it.node.entries_except(&["file"]).pop()) {
                let fault = error!(
                    Conflict,
                    "`{}` is for spreadsheets, and these are pictures", idle.key
                );
                return Err(fault.at(&idle.key_span).hint("remove the key"));
            }
            self.note_idle_sheet(entry);
            return Rows::from_pictures(self.art_home, path, span, self.report);
        }
        let tab = entry.sheet.get();
        let plain = Options {
            path,
            tab: tab.as_deref(),
            language: self.language,
            known: &card_keys(),
            reads: &wanted.reads,
            is_named: wanted.is_named,
            art_home: Some(self.art_home),
            ..Options::default()
        };
        let Some(table) = table else {
            return self.sheet_rows(&plain);
        };
        self.sheet_rows(&Options {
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
        PICTURE_EXTENSIONS.contains(&file.extension().as_str())
            || self.art_home.join(path).is_folder()
            || (path.contains(['*', '?', '[']) && !file.is_file())
    }

    fn sheet_rows(&self, options: &Options) -> Result<Rows> {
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
            return Err(nameless(&file, &sheet, options));
        }
        Ok(Rows::from_sheet(&sheet, options))
    }

    fn note_idle_sheet(&self, entry: &EntryTable) {
        if entry.sheet.is_set() {
            let idle = note!(
                NoEffect,
                "`sheet` has no effect here, since `from` names no workbook"
            );
            let hint = "remove it; for a field of your own, choose another name";
            self.report.push(idle.at(entry.sheet.name_span).hint(hint));
        }
    }
}

/// The error for a file in which no column names the cards.
fn nameless(file: &Place, sheet: &Sheet, options: &Options) -> Diagnostic {
    let fault = error!(MissingValue, "`{file}` has no `name` column");
    let is_title =
        |column: &&Column| ["title", "front", "term", "question"].contains(&&*column.name);
    let Some(column) = sheet
        .columns
        .iter()
        .find(is_title)
        .or(sheet.columns.first())
    else {
        return fault.hint("keep one in `columns`, and call it `name`");
    };
    let template = toml::Value::from(format!("{{{{ {} }}}}", spelling_of(column, sheet)));
    let mut hint = format!("head a column `name`, or add name = {template} to this entry");
    if sheet.kind == Kind::Table && options.headings.is_empty() {
        let headings: Vec<String> = (0..sheet.columns.len()).map(default_heading).collect();
        let headings = &headings;
        let line = Options {
            headings,
            ..*options
        }
        .line();
        hint += &format!(". If the file has no headings, write {line}");
    }
    fault.hint(hint)
}
