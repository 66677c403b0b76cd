//! What a deck says about how a file is read, and the line of TOML that says it.

use std::fmt::Display;

use super::headings::{field_name, plain_name};
use super::{ColumnRename, DataFormat};
use crate::base::diag::{Diagnostic, Hint, Setting, hint};
use crate::source::{Choice, Encoding, Place};

/// What the deck says about a file. Whatever it leaves open is chosen, with a note where in doubt.
#[derive(Clone, Copy, Default)]
pub struct DataOptions<'a> {
    /// The path as the deck file writes it.
    pub path: &'a str,
    /// If the file is one of several: the pattern or the list that names them, as TOML.
    pub several: Option<&'a str>,
    /// `where`, as TOML, which a hint must keep.
    pub filter: Option<&'a str>,
    pub format: Option<DataFormat>,
    /// The sheet of a workbook.
    pub tab: Option<&'a str>,
    /// The key of a JSON or YAML file under which the cards are.
    pub key: Option<&'a str>,
    /// What stands between the cells of a row.
    pub separator: Option<&'a str>,
    /// What stands between the cards of a list or of Quizlet's export.
    pub row_separator: Option<&'a str>,
    pub encoding: Option<Encoding>,
    /// The language of the text, which helps to guess its encoding.
    pub language: &'a str,
    /// The number of the row of headings, as a spreadsheet program gives it.
    pub heading_row: Option<usize>,
    /// Headings for a file that has none, or in place of those in `heading_row`.
    pub headings: &'a [String],
    pub columns: &'a [ColumnRename],
    pub hidden: Option<HiddenRows>,
    /// The fields that any card may have. Like `reads`, they help to find the headings.
    pub known: &'a [&'a str],
    /// The names that the entry's templates read.
    pub reads: &'a [&'a str],
    /// Whether the entry names its cards, so that no column need do so.
    pub is_named: bool,
    /// Where the paths of pictures start. By default, beside the file.
    pub art_home: Option<&'a Place>,
    /// Set only in a survey, where no deck vouches for the file: whether people often head a column
    /// with this. The file may then have no headings, and what it leaves open is asked.
    pub usual_headings: Option<fn(&str) -> bool>,
}

/// What becomes of a workbook's hidden rows.
#[derive(Clone, Copy, PartialEq)]
pub enum HiddenRows {
    Read,
    Skip,
}

impl Choice for HiddenRows {
    const WHAT: &'static str = "choice for hidden rows";
    const WORDS: &'static [(&'static str, Self)] = &[("read", Self::Read), ("skip", Self::Skip)];
}

impl DataOptions<'_> {
    /// Whether the deck surely has a use for a column of this name.
    pub(super) fn expects(&self, name: &str) -> bool {
        self.known.contains(&name)
            || self.reads.contains(&name)
            || self.reads.contains(&plain_name(name).as_str())
            || self.columns.iter().any(|rename| rename.matches(name))
    }

    /// Whether no deck reads the file yet.
    pub(super) fn is_survey(&self) -> bool {
        self.usual_headings.is_some()
    }

    /// Whether the cell is likelier to head a column than to be a card.
    pub(super) fn is_usual(&self, cell: &str) -> bool {
        self.expects(&field_name(cell)) || self.usual_headings.is_some_and(|knows| knows(cell))
    }

    /// Whether a column of this name holds the cards' names, or would but for `columns`.
    pub(super) fn is_name(&self, name: &str) -> bool {
        let mut renames = self.columns.iter().filter(|rename| rename.matches(name));
        name == "name" || renames.any(|rename| rename.gives("name"))
    }

    /// The line of a deck file that sets these options.
    pub fn line(&self) -> String {
        match self.keys().as_slice() {
            [_] => format!("from = {}", self.file()),
            keys => format!("from = {{ {} }}", keys.join(", ")),
        }
    }

    /// The line of a deck file that sets one more option, for a hint.
    pub fn line_with(&self, option: impl Display) -> String {
        format!("from = {{ {}, {option} }}", self.keys().join(", "))
    }

    /// The line that reads the file as another kind.
    pub fn line_as(&self, kind: DataFormat) -> String {
        let format = Some(kind);
        Self { format, ..*self }.line()
    }

    /// The line that gives new names to the columns that have this heading.
    pub fn line_renaming(&self, heading: &str, names: &[&str]) -> String {
        let mut columns = self.columns.to_vec();
        columns.retain(|rename| !rename.matches(&field_name(heading)));
        columns.push(ColumnRename {
            heading: heading.trim().to_owned(),
            names: names.iter().map(|&name| Some(name.to_owned())).collect(),
            span: None,
        });
        let columns = &columns;
        DataOptions { columns, ..*self }.line()
    }

    fn file(&self) -> String {
        self.several
            .map_or_else(|| quoted(self.path), str::to_owned)
    }

    /// The keys of `from` that are set, each with its value, starting with `file`.
    pub(super) fn keys(&self) -> Vec<String> {
        let headings = self.headings.iter().map(|heading| quoted(heading));
        let columns = self.columns.iter().map(ColumnRename::to_string);
        let values = [
            ("file", Some(self.file())),
            ("where", self.filter.map(str::to_owned)),
            ("format", self.format.map(word_for)),
            ("key", self.key.map(quoted)),
            ("separator", self.separator.map(quoted)),
            ("row_separator", self.row_separator.map(quoted)),
            ("encoding", self.encoding.map(|it| format!("\"{it}\""))),
            ("heading_row", self.heading_row.map(|row| row.to_string())),
            ("hidden", self.hidden.map(word_for)),
            ("headings", joined(headings).map(|it| format!("[{it}]"))),
            ("columns", joined(columns).map(|it| format!("{{ {it} }}"))),
        ];
        values
            .into_iter()
            .filter_map(|(key, value)| Some(format!("{key} = {}", value?)))
            .collect()
    }
}

/// Gives a question its choices: the sheets or lists that a new deck could be made from.
pub fn ask_for_part(question: Diagnostic, parts: Vec<String>) -> Diagnostic {
    let choices = Vec::from_iter(parts.iter().map(|part| Setting::Sheet.to(part)));
    let hint = hint!["choose the cards with ", Hint::joined(choices, " or ")];
    question.hint(hint).about(parts)
}

/// The text as a TOML string on one line. JSON's escapes are TOML's too, but miss out DEL.
pub fn quoted(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.replace('\x7f', "\\u007f")
}

/// A choice as a deck file spells it, in quotes.
pub fn word_for<T: Choice + PartialEq>(choice: T) -> String {
    let found = T::WORDS.iter().find(|(_, it)| *it == choice);
    quoted(found.map_or("", |(word, _)| word))
}

fn joined(items: impl Iterator<Item = String>) -> Option<String> {
    items.reduce(|all, next| all + ", " + &next)
}
