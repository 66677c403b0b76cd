//! The rows that an entry's cards start from: one for each line of a spreadsheet, or for each
//! picture in a folder.

use std::sync::Arc;

use super::card::{Field, Fields};
use super::expand::card_keys;
use super::field::{self, Holds};
use crate::base::diag::Span;
use crate::data::{DataColumn, DataOptions, DataRow, DataSheet};
use crate::deck::pictures::is_picture_path;
use crate::deck::template_names;
use crate::source::{Place, Scope, TruthCell, Value, is_printable};

/// What the cards of one entry start from.
#[derive(Clone)]
pub struct Rows {
    /// The fields that each row has, with the places of their headings.
    pub columns: Vec<(Arc<str>, Span)>,
    pub rows: Vec<Fields>,
    /// Whether a row's own value beats the entry's key. Cells do; names made from files do not.
    pub row_wins: bool,
    /// For cards that set no back: the picture that their folder has for it.
    pub back: Option<Field>,
    /// The names that were read to choose the rows.
    pub tested: Vec<String>,
}

impl Rows {
    /// What an entry with no `from` starts from.
    pub fn one_empty(span: &Span) -> Self {
        Self {
            columns: Vec::new(),
            rows: vec![Fields::new(Vec::new(), span.clone())],
            row_wins: false,
            back: None,
            tested: Vec::new(),
        }
    }

    /// A row for each line under the headings.
    pub fn from_sheet(sheet: &DataSheet, options: &DataOptions) -> Self {
        let mut readers = Vec::new();
        for column in &sheet.columns {
            let file = match renaming_advice(column, sheet, options) {
                Some(advice) => sheet.span.advising(advice),
                None => sheet.span.clone(),
            };
            readers.push(ColumnReader::new(column.name.clone(), column, file.clone()));
            if let Some(alias) = alias_of(column, sheet) {
                readers.push(ColumnReader::new(alias.into(), column, file));
            }
        }
        let mut rows = Vec::with_capacity(sheet.rows.len());
        for row in &sheet.rows {
            let fields = readers.iter().map(|reader| reader.field(row));
            rows.push(Fields::new(fields.collect(), row.start(&sheet.span)));
        }
        let columns = readers
            .into_iter()
            .map(|it| (it.name, it.column.span.clone()));
        Self {
            columns: columns.collect(),
            rows,
            row_wins: true,
            back: None,
            tested: Vec::new(),
        }
    }

    /// A row for each picture, with its file's stem as its `name` and its path as its `art`.
    pub fn from_pictures(pictures: Vec<(String, Place)>, back: Option<Field>, span: &Span) -> Self {
        let row = |(path, file): (String, Place)| {
            let name = Field::new("name", &*file.stem(), span);
            let fields = [name, Field::new("art", path, span)].into_iter();
            Fields::new(fields.chain(back.clone()).collect(), span.clone())
        };
        Self {
            rows: pictures.into_iter().map(row).collect(),
            columns: vec![("name".into(), span.clone()), ("art".into(), span.clone())],
            row_wins: false,
            back,
            tested: Vec::new(),
        }
    }
}

/// What to add to the hint of any error in a column that has the name of a known field, and may
/// mean something else by it.
fn renaming_advice(
    column: &DataColumn,
    sheet: &DataSheet,
    options: &DataOptions,
) -> Option<String> {
    let name = &*column.name;
    let known = field::find(name)?;
    let is_data = |row: &DataRow| row.value(column.index).is_some_and(|it| !is_printable(it));
    let names_picture = |row: &DataRow| is_picture_path(row.cell(column.index).trim());
    let is_plainly_known = match known.holds {
        Holds::Prose | Holds::Label => !sheet.rows.iter().any(is_data),
        Holds::Code | Holds::Data => sheet.rows.iter().any(names_picture),
    };
    if is_plainly_known || options.columns.iter().any(|rename| rename.gives(name)) {
        return None;
    }
    let mut free = format!("{name}_text");
    while sheet.columns.iter().any(|other| *other.name == free) {
        free.push('_');
    }
    let line = options.line_renaming(&column.heading, &[&free]);
    let advice = format!("if the column is not the card's {name}, rename it: {line}");
    Some(advice)
}

/// How a template names a column.
pub fn spelling_of(column: &DataColumn, sheet: &DataSheet) -> String {
    if column.plain_name == *column.name {
        return column.name.to_string();
    }
    let quoted = column.name.replace('\\', "\\\\").replace('\'', "\\'");
    alias_of(column, sheet).unwrap_or_else(|| format!("{}['{quoted}']", Scope::CARD))
}

/// A second name, which a template can spell, for a column such as `Cost (gp)`. It has none if that
/// name means something else already: `Size?` must not set the card's size.
fn alias_of(column: &DataColumn, sheet: &DataSheet) -> Option<String> {
    let alias = column.plain_name.as_str();
    if alias.is_empty() || alias == &*column.name {
        return None;
    }
    let mut taken = template_names::for_layouts().chain(card_keys());
    let is_rival = |other: &DataColumn| other.index != column.index && other.plain_name == alias;
    if alias == Scope::CARD || taken.any(|name| name == alias) || sheet.columns.iter().any(is_rival)
    {
        return None;
    }
    Some(alias.to_owned())
}

/// How the cells of one column become a field.
struct ColumnReader<'a> {
    name: Arc<str>,
    column: &'a DataColumn,
    holds: Holds,
    file: Span,
}

impl<'a> ColumnReader<'a> {
    fn new(name: Arc<str>, column: &'a DataColumn, file: Span) -> Self {
        Self {
            holds: field::find(&name).map_or(Holds::Data, |field| field.holds),
            name,
            column,
            file,
        }
    }

    fn field(&self, row: &DataRow) -> Field {
        Field {
            name: self.name.clone(),
            value: self.value(row),
            span: row.span(&self.file, self.column.index),
        }
    }

    fn value(&self, row: &DataRow) -> Value {
        let cell = row.cell(self.column.index);
        if let Some(value) = row.value(self.column.index)
            && (self.holds != Holds::Prose || !is_printable(value))
        {
            return value.clone();
        }
        if self.holds == Holds::Prose {
            return cell.into();
        }
        if &*self.name == "count"
            && row.stored(self.column.index).is_some()
            && let Some(copies) = row.copies(self.column.index)
        {
            return copies.into();
        }
        let cell = cell.trim();
        // A plain whole number can be counted with, and still prints as typed: `007` is not one.
        if let Ok(number) = cell.parse::<i32>()
            && number.to_string() == cell
        {
            return number.into();
        }
        let truth = TruthCell::read(cell).filter(|_| self.holds == Holds::Data);
        truth.unwrap_or_else(|| cell.into())
    }
}
