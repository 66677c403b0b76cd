//! JSON and JSON Lines: a row for each object, and a column for each key that any of them has.

mod find;
mod tree;
mod value;

use rustc_hash::FxHashMap;
pub use value::is_printable;

use super::columns::default_heading;
use super::grid::{Grid, Locator, too_large};
use super::headings::field_name;
use super::{Options, Row};
use crate::diag::{Result, Span, error};
use crate::limits;
use crate::source::text_of;
use find::Record;
use tree::{Json, Shape};

/// Whether the text is JSON. If its file `is_named_so`, it need only start as JSON does.
pub fn is_json(text: &str, is_named_so: bool) -> bool {
    text.trim_start().starts_with(['[', '{']) && (is_named_so || tree::syntax_fault(text).is_none())
}

/// The file's cards. `is_lines` says that its name is that of JSON Lines.
pub fn read(text: &str, is_lines: bool, options: &Options, span: &Span) -> Result<Grid> {
    let values = tree::parse(text, span)?;
    let records = find::records(&values, is_lines, options)?;
    let members = records.iter().filter_map(|it| it.value.members());
    if !options.headings.is_empty() && members.clone().next().is_some() {
        let fault = error!("`headings` has no use here, since JSON's keys are the headings");
        return Err(fault.hint("remove it; `columns` renames keys"));
    }
    let has_names = members.flatten().any(|it| field_name(&it.key) == "name");
    let mut reader = Reader {
        key_heading: if has_names { "key" } else { "name" },
        locator: Locator::new(text),
        headings: Row::default(),
        columns: FxHashMap::default(),
    };

    let mut grid = Grid::default();
    for record in &records {
        let row = reader.row(record);
        if row.filled().next().is_some() {
            grid.push(row)?;
        }
        if reader.headings.cells.len() * grid.rows.len() > limits::CELLS {
            return Err(too_large());
        }
    }
    grid.headings = Some(reader.headings);
    Ok(grid)
}

struct Reader<'a> {
    /// The heading for the keys of an object that is keyed by name.
    key_heading: &'static str,
    locator: Locator<'a>,
    headings: Row,
    /// The columns of each field name: several, where one object repeats it.
    columns: FxHashMap<String, Vec<usize>>,
}

impl Reader<'_> {
    fn row(&mut self, record: &Record) -> Row {
        let start = record.keyed.map_or(record.value.written, |it| it.written);
        let mut row = Row::starting_at(self.locator.find(start));
        let members = record.value.members();
        if let Some(keyed) = record.keyed {
            let mut keys = members.unwrap_or_default().iter();
            if !keys.any(|it| field_name(&it.key) == self.key_heading) {
                let index = self.column(self.key_heading, start, &row);
                row.put(index, keyed.key.clone(), self.locator.find(start));
            }
        }
        if let Some(members) = members {
            for member in members {
                self.add(&mut row, &member.key, member.written, &member.value);
            }
        } else if record.keyed.is_some() {
            self.add(&mut row, &default_heading(1), start, record.value);
        } else {
            let lone = std::slice::from_ref(record.value);
            for (index, item) in record.value.items().unwrap_or(lone).iter().enumerate() {
                self.add(&mut row, &default_heading(index), item.written, item);
            }
        }
        row
    }

    /// Adds a cell under `heading`, which stands at `written`.
    fn add(&mut self, row: &mut Row, heading: &str, written: &str, json: &Json) {
        let index = self.column(heading, written, row);
        let place = self.locator.find(json.written);
        let value = value::of(json);
        let text = if is_printable(&value) {
            text_of(&value).into_owned()
        } else {
            json.written.to_owned()
        };
        let is_plain = matches!(json.shape, Shape::Text(_)) || text.is_empty();
        row.put(index, text, place);
        if !is_plain {
            row.set_value(index, value);
        }
    }

    /// The first column of this heading that the row has not filled. It is added if there is none.
    fn column(&mut self, heading: &str, written: &str, row: &Row) -> usize {
        let count = self.headings.cells.len();
        let is_blank = field_name(heading).is_empty();
        let heading = if is_blank { "_" } else { heading };
        let columns = self.columns.entry(field_name(heading)).or_default();
        let taken = columns.partition_point(|&index| row.has_place(index));
        if let Some(&index) = columns.get(taken) {
            return index;
        }
        columns.push(count);
        let place = self.locator.find(written);
        self.headings.put(count, heading.to_owned(), place);
        count
    }
}
