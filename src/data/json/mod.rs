//! JSON, JSON Lines and YAML: a row for each object, and a column for each key that any of them has.

mod find;
mod packs;
mod slips;
mod tree;
mod yaml;

use rustc_hash::FxHashMap;

use super::columns::default_heading;
use super::grid::{CellGrid, too_large, too_many_rows};
use super::headings::field_name;
use super::row::LineAndColumn;
use super::{DataOptions, DataRow};
use crate::base::diag::{Report, Result, Span, error};
use crate::base::limits;
use crate::source::{is_printable, text_of};
use find::{JsonRecord, TopValues};
use tree::{Json, JsonKind, JsonMember};

/// Whether the text is JSON. If its file `has_json_name`, it need only start as JSON does.
pub fn is_json(text: &str, has_json_name: bool) -> bool {
    text.trim_start().starts_with(['[', '{'])
        && (has_json_name || tree::syntax_fault(text).is_none())
}

/// The JSON in a script that is only `var cards = [...];`. What comes before the JSON is replaced
/// by spaces, so that lines and columns are still the file's.
pub fn in_script(text: &str) -> Option<String> {
    let (before, json) = text.split_once('=')?;
    let is_one_line = !before.trim_start().contains('\n');
    let first_word = before.split_whitespace().next()?;
    if !is_one_line || !["var", "let", "const", "export"].contains(&first_word) {
        return None;
    }
    let blank = before.replace(|letter| letter != '\n', " ");
    Some(format!("{blank} {}", json.trim_end().trim_end_matches(';')))
}

/// The file's cards. `is_lines` says that its name is that of JSON Lines.
pub fn read(
    text: &str,
    is_lines: bool,
    options: &DataOptions,
    span: &Span,
    report: &Report,
) -> Result<CellGrid> {
    let values = tree::parse(text, span)?;
    let are_lines = is_lines || values.len() > 1;
    let top = if are_lines {
        TopValues::Cards
    } else {
        TopValues::Documents
    };
    to_grid(&values, top, options, report)
}

/// The cards in every document of a YAML file.
pub fn read_yaml(
    text: &str,
    options: &DataOptions,
    span: &Span,
    report: &Report,
) -> Result<CellGrid> {
    let documents = yaml::parse(text, span, report)?;
    to_grid(&documents, TopValues::Documents, options, report)
}

fn to_grid(
    values: &[Json],
    top: TopValues,
    options: &DataOptions,
    report: &Report,
) -> Result<CellGrid> {
    let mut reader = JsonReader::default();
    let rows = match find::columns(values).filter(|_| options.key.is_none()) {
        Some(columns) => reader.read_columns(columns)?,
        None => reader.read_records(&find::records(values, top, options, report)?, options)?,
    };
    let mut grid = CellGrid::default();
    for row in rows.into_iter().filter(|row| row.filled().next().is_some()) {
        grid.push(row)?;
    }
    grid.headings = Some(reader.headings);
    Ok(grid)
}

#[derive(Default)]
struct JsonReader {
    headings: DataRow,
    /// The columns of each field name: several, where one object repeats it.
    columns: FxHashMap<String, Vec<usize>>,
}

impl JsonReader {
    fn read_columns(&mut self, columns: &[JsonMember]) -> Result<Vec<DataRow>> {
        let mut rows = Vec::new();
        for (index, column) in columns.iter().enumerate() {
            self.headings
                .put(index, heading_for(&column.key).to_owned(), column.place);
            let items = column.value.items().unwrap_or_default();
            check_size(items.len(), columns.len())?;
            for (number, item) in items.iter().enumerate() {
                if number == rows.len() {
                    rows.push(DataRow::starting_at(item.place));
                }
                put(&mut rows[number], index, item);
            }
        }
        Ok(rows)
    }

    fn read_records(
        &mut self,
        records: &[JsonRecord],
        options: &DataOptions,
    ) -> Result<Vec<DataRow>> {
        let objects = records.iter().filter_map(|it| it.value.members());
        let has_objects = objects.clone().next().is_some();
        if !options.headings.is_empty() && has_objects {
            let fault = error!(
                Conflict,
                "`headings` has no use here, since the file's keys are the headings"
            );
            return Err(fault.hint("remove it; `columns` renames keys"));
        }
        let has_names = objects.flatten().any(|it| field_name(&it.key) == "name");
        let key_heading = if has_names { "key" } else { "name" };
        let mut rows = Vec::new();
        for record in records {
            rows.push(self.row(record, key_heading, has_objects));
            check_size(records.len(), self.headings.cells.len())?;
        }
        Ok(rows)
    }

    /// `key_heading` is the column for the record's key, in an object that is keyed by name.
    fn row(&mut self, record: &JsonRecord, key_heading: &str, has_objects: bool) -> DataRow {
        let start = record.keyed.map_or(record.value.place, |it| it.place);
        let mut row = DataRow::starting_at(start);
        let members = record.value.members();
        if let Some(keyed) = record.keyed {
            let mut keys = members.unwrap_or_default().iter();
            if !keys.any(|it| field_name(&it.key) == key_heading) {
                let index = self.column(key_heading, start, &row);
                row.put(index, keyed.key.clone(), start);
            }
        }
        if let Some(members) = members {
            for member in members {
                self.add(&mut row, &member.key, member.place, &member.value);
            }
        } else if record.keyed.is_some() {
            // Among objects, a key with no value is a card with only a name.
            if !record.value.is_blank() || !has_objects {
                let heading = record.group.map_or(default_heading(1), |_| "text".into());
                self.add(&mut row, &heading, start, record.value);
            }
        } else {
            let lone = std::slice::from_ref(record.value);
            for (index, item) in record.value.items().unwrap_or(lone).iter().enumerate() {
                self.add(&mut row, &default_heading(index), item.place, item);
            }
        }
        if let Some(group) = record.group.filter(|_| row.filled().next().is_some()) {
            let index = self.column("group", group.place, &row);
            row.put(index, group.key.clone(), group.place);
        }
        row
    }

    /// Adds a cell under `heading`, which stands at `place`.
    fn add(&mut self, row: &mut DataRow, heading: &str, place: LineAndColumn, json: &Json) {
        let index = self.column(heading, place, row);
        put(row, index, json);
    }

    /// The first column of this heading that the row has not filled. It is added if there is none.
    fn column(&mut self, heading: &str, place: LineAndColumn, row: &DataRow) -> usize {
        let count = self.headings.cells.len();
        let heading = heading_for(heading);
        let columns = self.columns.entry(field_name(heading)).or_default();
        let taken = columns.partition_point(|&index| row.has_place(index));
        if let Some(&index) = columns.get(taken) {
            return index;
        }
        columns.push(count);
        self.headings.put(count, heading.to_owned(), place);
        count
    }
}

fn put(row: &mut DataRow, index: usize, json: &Json) {
    let value = json.to_value();
    let text = if is_printable(&value) {
        text_of(&value).into_owned()
    } else {
        json.written.to_owned()
    };
    let is_plain = matches!(json.kind, JsonKind::Text(_)) || text.is_empty();
    row.put(index, text, json.place);
    if !is_plain {
        row.set_value(index, value);
    }
}

/// A key as a heading, which cannot be blank.
fn heading_for(key: &str) -> &str {
    if field_name(key).is_empty() { "_" } else { key }
}

/// Every card has every column, so sparse objects can ask for far more than their file's size.
fn check_size(rows: usize, columns: usize) -> Result<()> {
    if rows > limits::CARDS as usize {
        return Err(too_many_rows());
    }
    if rows * columns > limits::CELLS {
        return Err(too_large());
    }
    Ok(())
}
