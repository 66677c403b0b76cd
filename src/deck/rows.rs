//! `from`: a row of fields for each line of a spreadsheet, or for each picture in a folder.

use std::sync::Arc;

use super::card::{Field, Fields};
use super::field::{self, Holds};
use super::{PICTURE_EXTENSIONS, card_keys, given, is_clutter};
use crate::base::diag::{Report, Result, Span, error, list, warning};
use crate::base::limits;
use crate::data::{Column, Options, Row, Sheet, is_printable};
use crate::source::{Place, Scope, Truth, Value, composed};

/// What the cards of one entry start from.
pub struct Rows {
    /// The fields that each row has, and where each is headed.
    pub columns: Vec<(Arc<str>, Span)>,
    pub rows: Vec<Fields>,
    /// Whether a row's own value beats the entry's key. Cells do; names made from files do not.
    pub row_wins: bool,
}

impl Rows {
    /// What an entry with no `from` starts from.
    pub fn one_empty(span: &Span) -> Self {
        Self {
            columns: Vec::new(),
            rows: vec![Fields::new(Vec::new(), span.clone())],
            row_wins: false,
        }
    }

    /// A row for each line under the headings.
    pub fn from_sheet(sheet: &Sheet, options: &Options) -> Self {
        let mut readings = Vec::new();
        for column in &sheet.columns {
            let file = match advice(column, sheet, options) {
                Some(advice) => sheet.span.advising(advice),
                None => sheet.span.clone(),
            };
            readings.push(Reading::new(column.name.clone(), column, file.clone()));
            if let Some(alias) = alias_of(column, sheet) {
                readings.push(Reading::new(alias.into(), column, file));
            }
        }
        let mut rows = Vec::with_capacity(sheet.rows.len());
        for row in &sheet.rows {
            let fields = readings.iter().map(|reading| reading.field(row));
            rows.push(Fields::new(fields.collect(), row.start(&sheet.span)));
        }
        let columns = readings
            .into_iter()
            .map(|reading| (reading.name, reading.column.span.clone()));
        Self {
            columns: columns.collect(),
            rows,
            row_wins: true,
        }
    }

    /// `pattern` is a folder, or a path with `*`, `?` or `**` in it.
    pub fn from_pictures(
        home: &Place,
        pattern: &str,
        span: &Span,
        report: &Report,
    ) -> Result<Self> {
        let mut pattern = pattern.replace('\\', "/");
        if home.join(&pattern).is_folder() {
            pattern = format!("{}/*", glob::Pattern::escape(pattern.trim_end_matches('/')));
        }
        let parts: Vec<&str> = pattern.split('/').collect();
        let mut found = Vec::new();
        find(home, String::new(), &parts, &mut found, 0)?;
        let (pictures, mut others): (Vec<_>, Vec<_>) = found
            .into_iter()
            .partition(|(_, file)| PICTURE_EXTENSIONS.contains(&file.extension().as_str()));
        others.retain(|(_, file)| {
            !is_clutter(file) && !["toml", "md"].contains(&file.extension().as_str())
        });
        if !others.is_empty() {
            let names = list(others.iter().map(|(path, _)| path));
            let hint = "pictures are SVG, PNG, JPEG, WebP or GIF files; a pattern such as \"photos/*.jpg\" picks only some";
            report.push(
                warning!(UnusedPicture, "no card is made for {names}")
                    .at(span)
                    .hint(hint),
            );
        }
        if pictures.is_empty() {
            return Err(error!(MissingFile, "no pictures match `{pattern}`")
                .hint("paths start from the deck file's folder"));
        }
        let columns: [Arc<str>; 2] = ["name".into(), "art".into()];
        let rows = pictures.iter().map(|(path, file)| {
            let values = [Value::from(&*file.stem()), Value::from(path.as_str())];
            let fields = columns.iter().zip(values).map(|(name, value)| Field {
                name: name.clone(),
                value,
                span: span.clone(),
            });
            Fields::new(fields.collect(), span.clone())
        });
        Ok(Self {
            rows: rows.collect(),
            columns: columns.map(|name| (name, span.clone())).into(),
            row_wins: false,
        })
    }
}

/// For errors in a column that has the name of a field of ours, and may mean something else by it.
fn advice(column: &Column, sheet: &Sheet, options: &Options) -> Option<String> {
    let name = &*column.name;
    let known = field::FIELDS.iter().find(|field| field.key.name == name)?;
    let is_data = |row: &Row| row.value(column.index).is_some_and(|it| !is_printable(it));
    let is_picture = |row: &Row| {
        let extension = row.cell(column.index).trim().rsplit('.').next();
        PICTURE_EXTENSIONS.contains(&extension.unwrap_or_default().to_lowercase().as_str())
    };
    let is_plainly_ours = match known.holds {
        Holds::Prose | Holds::Label => !sheet.rows.iter().any(is_data),
        Holds::Code | Holds::Data => sheet.rows.iter().any(is_picture),
    };
    if is_plainly_ours || options.columns.iter().any(|rename| rename.gives(name)) {
        return None;
    }
    let mut free = format!("{name}_text");
    while sheet.columns.iter().any(|other| *other.name == free) {
        free.push('_');
    }
    let line = options.line_renaming(&column.heading, &[&free]);
    Some(format!(
        "if the column is not the card's {name}, rename it: {line}"
    ))
}

/// How a template names a column.
pub fn spelling_of(column: &Column, sheet: &Sheet) -> String {
    if column.plain_name == *column.name {
        return column.name.to_string();
    }
    let quoted = column.name.replace('\\', "\\\\").replace('\'', "\\'");
    alias_of(column, sheet).unwrap_or_else(|| format!("{}['{quoted}']", Scope::CARD))
}

/// A second name, which a template can spell, for a column such as `Cost (gp)`. It has none if that
/// name means something else already: `Size?` must not set the card's size.
fn alias_of(column: &Column, sheet: &Sheet) -> Option<String> {
    let alias = column.plain_name.as_str();
    if alias.is_empty() || alias == &*column.name {
        return None;
    }
    let mut ours = given::to_layouts().chain(card_keys()).chain([Scope::CARD]);
    let is_rival = |other: &Column| other.index != column.index && other.plain_name == alias;
    if ours.any(|name| name == alias) || sheet.columns.iter().any(is_rival) {
        return None;
    }
    Some(alias.to_owned())
}

/// How the cells of one column become a field.
struct Reading<'a> {
    name: Arc<str>,
    column: &'a Column,
    holds: Holds,
    file: Span,
}

impl<'a> Reading<'a> {
    fn new(name: Arc<str>, column: &'a Column, file: Span) -> Self {
        let known = field::FIELDS.iter().find(|field| field.key.name == &*name);
        Self {
            holds: known.map_or(Holds::Data, |field| field.holds),
            name,
            column,
            file,
        }
    }

    fn field(&self, row: &Row) -> Field {
        Field {
            name: self.name.clone(),
            value: self.value(row),
            span: row.span(&self.file, self.column.index),
        }
    }

    fn value(&self, row: &Row) -> Value {
        let cell = row.cell(self.column.index);
        if let Some(value) = row.value(self.column.index)
            && (self.holds != Holds::Prose || !is_printable(value))
        {
            return value.clone();
        }
        if self.holds == Holds::Prose {
            return cell.into();
        }
        // A count is never printed, so a format such as `0" copies"` does not matter.
        if &*self.name == "count"
            && let Some(number) = row.stored(self.column.index)
            && number.fract() == 0.0
        {
            return (number as i64).into();
        }
        let cell = cell.trim();
        // A plain whole number can be counted with, and still prints as typed: `007` is not one.
        if let Ok(number) = cell.parse::<i32>()
            && number.to_string() == cell
        {
            return number.into();
        }
        let truth = Truth::read(cell).filter(|_| self.holds == Holds::Data);
        truth.unwrap_or_else(|| cell.into())
    }
}

/// Adds the files under `prefix` that match `parts`, the rest of a pattern.
fn find(
    home: &Place,
    prefix: String,
    parts: &[&str],
    found: &mut Vec<(String, Place)>,
    depth: usize,
) -> Result<()> {
    let [part, rest @ ..] = parts else {
        return Ok(());
    };
    if depth > limits::NESTING {
        return Err(
            error!(Limit, "folders are nested too deep under `{prefix}`")
                .hint("look for a link that loops"),
        );
    }
    if !part.contains(['*', '?', '[']) && !rest.is_empty() {
        return find(home, format!("{prefix}{part}/"), rest, found, depth);
    }
    if *part == "**" {
        find(
            home,
            prefix.clone(),
            if rest.is_empty() { &["*"] } else { rest },
            found,
            depth,
        )?;
    }
    let pattern = glob::Pattern::new(&composed(part)).map_err(|fault| {
        error!(InvalidValue, "bad pattern: {}", fault.msg)
            .hint("write one such as \"photos/*.jpg\"")
    })?;
    let any_case = glob::MatchOptions {
        case_sensitive: false,
        ..Default::default()
    };
    for child in home.join(&prefix).children()? {
        let path = format!("{prefix}{}", child.name());
        if !pattern.matches_with(&composed(&child.name()), any_case) {
            continue;
        }
        let is_recursive = *part == "**";
        if child.is_folder() {
            let inside = if is_recursive { parts } else { rest };
            find(home, path + "/", inside, found, depth + 1)?;
        } else if !is_recursive && rest.is_empty() {
            found.push((path, child));
        }
    }
    Ok(())
}
