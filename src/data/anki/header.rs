//! The `#key:value` lines at the top of Anki's text export.

use crate::base::diag::{Result, Span, error};
use crate::base::limits;
use crate::data::columns::default_heading;
use crate::data::delimited;
use crate::data::grid::too_large;
use crate::data::headings::field_name;

const SEPARATORS: [(&str, u8); 6] = [
    ("tab", b'\t'),
    ("pipe", b'|'),
    ("semicolon", b';'),
    ("comma", b','),
    ("colon", b':'),
    ("space", b' '),
];

/// The columns that are no field of a note. Each is placed by a line such as `#tags column:3`.
const SPECIAL: [&str; 4] = ["guid", "notetype", "deck", "tags"];

/// The lines that start with `#`. Any that sets nothing is a comment.
pub struct AnkiHeader<'a> {
    lines: Vec<&'a str>,
    /// The rest of the file.
    pub notes: &'a str,
}

/// What the header says of one column.
pub struct AnkiColumn {
    pub heading: String,
    /// Which field of a note it holds, from 0, unless it holds the tags or the like.
    pub field: Option<usize>,
}

impl<'a> AnkiHeader<'a> {
    /// Parts the header from the notes.
    pub fn read(text: &'a str) -> Self {
        let is_header = |line: &&str| line.starts_with('#') || line.trim().is_empty();
        let lines: Vec<&str> = text.split_inclusive('\n').take_while(is_header).collect();
        let length: usize = lines.iter().map(|line| line.len()).sum();
        let notes = &text[length..];
        Self { lines, notes }
    }

    /// How many lines the header takes.
    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// Whether it has a line that only Anki's files have.
    pub fn is_from_anki(&self) -> bool {
        let keys = ["separator", "html", "columns", "notetype", "deck", "tags"];
        let has = |key: &str| self.find(key).is_some();
        keys.into_iter().any(has) || SPECIAL.iter().any(|it| has(&format!("{it} column")))
    }

    /// The number of the line that sets `key`, and its value.
    fn find(&self, key: &str) -> Option<(usize, &'a str)> {
        self.lines.iter().zip(1..).find_map(|(line, number)| {
            let (name, value) = line.strip_prefix('#')?.split_once(':')?;
            let is_key = name.trim().eq_ignore_ascii_case(key);
            is_key.then_some((number, value.trim_end_matches('\n')))
        })
    }

    /// The value of a key. A spreadsheet program may have padded its line with empty cells.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        let (_, value) = self.find(key)?;
        Some(value.trim_matches([' ', '\t', ',', ';']))
    }

    /// The separator that it names, or else the likeliest in the first note.
    pub fn separator(&self, span: &Span) -> Result<u8> {
        let Some((line, value)) = self.find("separator") else {
            let first = self.notes.lines().next().unwrap_or_default().as_bytes();
            let found = SEPARATORS[..4].iter().find(|(_, it)| first.contains(it));
            return Ok(found.map_or(b'\t', |(_, separator)| *separator));
        };
        let word = value.trim().to_lowercase();
        let named = SEPARATORS.iter().find(|(name, _)| word.starts_with(name));
        let typed = (SEPARATORS.iter()).find(|(_, it)| value.as_bytes().first() == Some(it));
        let Some((_, separator)) = named.or(typed) else {
            let hint = "write tab, comma, semicolon, pipe, colon or space";
            let fault = error!(UnknownName, "unknown separator `{word}`");
            return Err(fault.at(&span.value((line, 1))).hint(hint));
        };
        Ok(*separator)
    }

    /// Describes at least `width` columns. The first two fields are `name` and `answer`, unless
    /// `#columns:` gives those names to others.
    pub fn columns(&self, width: usize, separator: u8, span: &Span) -> Result<Vec<AnkiColumn>> {
        let line = self.find("columns").map_or("", |(_, names)| names);
        let names = delimited::rows(line, separator).next().unwrap_or_default();
        if width.max(names.cells.len()) > limits::CELLS {
            return Err(too_large());
        }
        let is_taken = |name: &str| names.filled().any(|(_, it)| field_name(it) == name);
        let special = self.special_columns(span)?;

        let mut columns = Vec::new();
        let mut field = 0;
        for index in 0..width.max(names.cells.len()) {
            if let Some((_, name)) = special.iter().find(|(number, _)| *number == index + 1) {
                let (heading, field) = (name.to_string(), None);
                columns.push(AnkiColumn { heading, field });
                continue;
            }
            let mut heading = default_heading(field);
            let own = names.cell(index).trim();
            let is_side = field < 2 && !is_taken(&heading) && field_name(own) != "name";
            if !own.is_empty() && !is_side {
                heading = own.to_owned();
            }
            columns.push(AnkiColumn {
                heading,
                field: Some(field),
            });
            field += 1;
        }
        Ok(columns)
    }

    /// The number and the name of each special column.
    fn special_columns(&self, span: &Span) -> Result<Vec<(usize, &'static str)>> {
        let mut columns = Vec::new();
        for name in SPECIAL {
            let key = format!("{name} column");
            let Some(((line, _), value)) = self.find(&key).zip(self.get(&key)) else {
                continue;
            };
            let Ok(number) = value.parse() else {
                let fault = error!(InvalidValue, "`{value}` is not the number of a column");
                let hint = format!("count from 1, as in #{key}:3");
                return Err(fault.at(&span.value((line, 1))).hint(hint));
            };
            columns.push((number, name));
        }
        Ok(columns)
    }
}
