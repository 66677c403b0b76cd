//! An `art.toml` that is being changed, with all else in it left as its author wrote it.

use toml_edit::{Decor, DocumentMut, Item, RawString, Table, TableLike, Value};

use crate::base::diag::{Result, error};
use crate::deck::OwnTable;
use crate::source::Place;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The parsed file, and the encoding details that the parser does not keep.
pub struct ArtFile {
    document: DocumentMut,
    has_bom: bool,
    has_crlf: bool,
}

impl ArtFile {
    /// `bytes` are those of `file`, and empty if it does not exist yet.
    pub fn parse(bytes: &[u8], file: &Place) -> Result<Self> {
        let text = str::from_utf8(bytes).map_err(|_| {
            let fault = error!(
                UnsupportedFormat,
                "`{file}` is not in UTF-8, so it is left alone"
            );
            fault.hint("save it as UTF-8")
        })?;
        let plain = text
            .trim_start_matches(BYTE_ORDER_MARK)
            .replace("\r\n", "\n");
        let document: DocumentMut = plain.parse().map_err(|_| {
            error!(Syntax, "`{file}` has a mistake in it, so it is left alone")
                .hint("mend what the list of problems shows")
        })?;
        let is_list = |cards: &Item| cards.is_array() || cards.is_array_of_tables();
        if document.get("cards").is_some_and(is_list) {
            let fault = error!(WouldOverwrite, "`{file}` is a deck, so it is left alone");
            return Err(fault.hint("keep the photos in a folder of their own"));
        }
        Ok(Self {
            document,
            has_bom: text.starts_with(BYTE_ORDER_MARK),
            has_crlf: text.contains("\r\n"),
        })
    }

    /// The file as it now stands.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut text = self.document.to_string();
        if self.has_crlf {
            text = text.replace('\n', "\r\n");
        }
        if self.has_bom {
            text.insert_str(0, BYTE_ORDER_MARK);
        }
        text.into_bytes()
    }

    /// Gives each key of a photo's table its value, or removes it for `None`.
    pub fn change(&mut self, own: &OwnTable, keys: &[(&str, Option<Value>)]) -> Result<()> {
        let is_new = !self.document.contains_key(&own.heading);
        let mut item = match self.document.get(&own.heading) {
            Some(item) => item.clone(),
            None => self.new_table(own),
        };
        let Some(table) = item.as_table_like_mut() else {
            let (heading, file) = (&own.heading, &own.file);
            let fault = error!(InvalidValue, "`{heading}` in `{file}` is not a table");
            return Err(fault.hint("remove that line"));
        };
        let mut orphaned_comments = String::new();
        for (key, value) in keys {
            orphaned_comments += &match value {
                Some(value) => set(table, key, value.clone()),
                None => remove(table, key),
            };
        }
        let is_unneeded = table.is_empty() && own.shared.is_none();
        self.keep_comments(&mut item, &orphaned_comments);

        if is_unneeded && is_new {
            return Ok(());
        }
        if is_new {
            self.append(&own.heading, item);
        } else if is_unneeded && self.can_remove(&own.heading, &item) {
            self.document.remove(&own.heading);
        } else {
            self.document[&own.heading] = item;
        }
        Ok(())
    }

    /// The keys of the table that applies to a photo.
    pub fn keys_of(&self, own: &OwnTable) -> Vec<(&str, Option<Value>)> {
        let item = self
            .document
            .get(own.shared.as_ref().unwrap_or(&own.heading));
        let entries = item
            .and_then(Item::as_table_like)
            .into_iter()
            .flat_map(TableLike::iter);
        let plain = |item: &Item| Some(item.as_value()?.clone().decorated(" ", ""));
        entries.map(|(key, item)| (key, plain(item))).collect()
    }

    /// Removes a table. The comments above it may be about the whole file, so they stay.
    pub fn remove_table(&mut self, heading: &str) {
        let above = match self.document.remove_entry(heading) {
            Some((_, Item::Table(table))) => comments_in(table.decor().prefix()),
            Some((key, _)) => comments_in(key.leaf_decor().prefix()),
            None => return,
        };
        self.keep_comments(&mut Item::None, &above);
    }

    /// A table for one photo, starting with the keys of any table that it has shared until now.
    fn new_table(&self, own: &OwnTable) -> Item {
        let mut table = Table::new();
        let keys = self.keys_of(own).into_iter();
        table.extend(keys.filter_map(|(key, value)| Some((key, value?))));
        Item::Table(table)
    }

    /// Adds a table below everything, even the comments that end the file.
    fn append(&mut self, heading: &str, mut item: Item) {
        let mut above = text_of(Some(self.document.trailing())).to_owned();
        if !above.is_empty() && !above.ends_with('\n') {
            above.push('\n');
        }
        if !self.document.is_empty() || !above.is_empty() {
            above.push('\n');
        }
        if let Some(table) = item.as_table_mut() {
            table.decor_mut().set_prefix(above);
        }
        self.document.set_trailing("");
        self.document.insert(heading, item);
    }

    /// Puts comments that have lost their line under the table's heading, or else at the end.
    fn keep_comments(&mut self, item: &mut Item, comments: &str) {
        if comments.is_empty() {
            return;
        }
        if let Some(table) = item.as_table_mut().filter(|table| !table.is_dotted()) {
            let suffix = format!("{}{comments}", text_of(table.decor().suffix()));
            return table.decor_mut().set_suffix(suffix);
        }
        let trailing = text_of(Some(self.document.trailing()));
        self.document
            .set_trailing(format!("{trailing}{comments}\n"));
    }

    /// Whether a table could go without losing a comment, and without another table of the same
    /// stem then applying to its photo.
    fn can_remove(&self, heading: &str, item: &Item) -> bool {
        let Some(table) = item.as_table() else {
            return false;
        };
        let stem = |heading: &str| heading.split('.').next().map(str::to_lowercase);
        let mut headings = self.document.iter().map(|(other, _)| other);
        let shares_stem = headings.any(|other| other != heading && stem(other) == stem(heading));
        !shares_stem && comments_around(table.decor()).is_empty()
    }
}

/// Sets a key, and returns the comments that were inside its old value.
fn set(table: &mut dyn TableLike, key: &str, mut value: Value) -> String {
    let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) else {
        table.insert(key, value.into());
        return String::new();
    };
    *value.decor_mut() = old.decor().clone();
    comments_within(&std::mem::replace(old, value))
}

/// Removes a key, and returns its comments.
fn remove(table: &mut dyn TableLike, key: &str) -> String {
    let Some(value) = table.get(key).and_then(Item::as_value) else {
        return String::new();
    };
    let above = table.key(key).map(|key| comments_around(key.leaf_decor()));
    let mut comments = above.unwrap_or_default();
    comments += &comments_within(value);
    comments += &comments_around(value.decor());
    table.remove(key);
    comments
}

fn comments_within(value: &Value) -> String {
    let Some(list) = value.as_array() else {
        return String::new();
    };
    let between = String::from_iter(list.iter().map(|entry| comments_around(entry.decor())));
    between + &comments_in(Some(list.trailing()))
}

fn comments_around(decor: &Decor) -> String {
    comments_in(decor.prefix()) + &comments_in(decor.suffix())
}

/// Each comment, with a line end before it.
fn comments_in(space: Option<&RawString>) -> String {
    let lines = text_of(space).lines().map(str::trim);
    let comments = lines.filter(|line| !line.is_empty());
    comments.flat_map(|comment| ["\n", comment]).collect()
}

fn text_of(space: Option<&RawString>) -> &str {
    space.and_then(RawString::as_str).unwrap_or_default()
}
