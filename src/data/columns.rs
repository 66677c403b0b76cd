//! Makes columns of the headings, renamed or dropped as `columns` says, and supplies `headings`.

use std::fmt;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::headings::{field_name, plain_name};
use super::options::quoted;
use super::{DataOptions, DataRow, DataSheet};
use crate::base::diag::{Diagnostic, Report, Result, Span, did_you_mean, error, note, plural};

/// How many repeated headings are reported. Two tables side by side repeat them all.
const REPORTED_REPEATS: usize = 20;

/// A column with a heading.
pub struct DataColumn {
    /// The heading as the file writes it.
    pub heading: String,
    /// Its name in `columns`, or else its heading: trimmed, in lower case, with `_` for spaces.
    pub name: Arc<str>,
    /// That name without the punctuation that a template cannot spell.
    pub plain_name: String,
    pub index: usize,
    pub span: Span,
}

/// One key of `columns`.
#[derive(Clone)]
pub struct ColumnRename {
    pub heading: String,
    /// A name for each column that has the heading, from the left. `None` drops the column, and a
    /// lone `None` drops them all.
    pub names: Vec<Option<String>>,
    pub span: Option<Span>,
}

impl ColumnRename {
    /// Whether it is for the column whose heading gives this field name.
    pub(super) fn matches(&self, name: &str) -> bool {
        let wanted = field_name(&self.heading);
        wanted == name || wanted == plain_name(name)
    }

    /// Whether it gives some column this name.
    pub fn gives(&self, name: &str) -> bool {
        self.names.iter().flatten().any(|it| field_name(it) == name)
    }

    /// The error for a key that matches none of the `headings`. `lacking` says what has none.
    fn unmatched(&self, lacking: &str, headings: &[&DataRow]) -> Diagnostic {
        let mut seen = FxHashSet::default();
        let cells = headings.iter().flat_map(|row| row.filled());
        let choices = cells.map(|(_, it)| it.trim()).filter(|it| seen.insert(*it));
        let fault = error!(UnknownName, "{lacking} column `{}`", self.heading);
        self.blame(fault.hint(did_you_mean(&self.heading, choices)))
    }

    /// Places the fault at this key.
    fn blame(&self, fault: Diagnostic) -> Diagnostic {
        let span = self.span.clone();
        Diagnostic { span, ..fault }
    }
}

impl fmt::Display for ColumnRename {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_bare = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        if self.heading.chars().all(is_bare) {
            f.write_str(&self.heading)?;
        } else {
            f.write_str(&quoted(&self.heading))?;
        }
        let written = |name: &Option<String>| name.as_deref().map_or("false".into(), quoted);
        let names: Vec<String> = self.names.iter().map(written).collect();
        match names.as_slice() {
            [name] => write!(f, " = {name}"),
            _ => write!(f, " = [{}]", names.join(", ")),
        }
    }
}

/// A column for each heading that is not dropped. A repeated name is reported.
pub fn of(
    headings: &DataRow,
    options: &DataOptions,
    span: &Span,
    report: &Report,
) -> Result<Vec<DataColumn>> {
    let renamed = new_names(headings, options)?;
    let mut columns = Vec::new();
    let mut seen = FxHashSet::default();
    let mut repeated = FxHashSet::default();
    for (index, heading) in headings.filled() {
        let Some(name) = renamed.get(&index).copied().unwrap_or(Some(heading)) else {
            continue;
        };
        let name = field_name(name);
        let column = DataColumn {
            heading: heading.trim().to_owned(),
            plain_name: plain_name(&name),
            name: name.into(),
            index,
            span: headings.span(span, index),
        };
        if seen.insert(column.name.clone()) {
            columns.push(column);
        } else if repeated.len() < REPORTED_REPEATS && repeated.insert(column.name.clone()) {
            report.push(repetition(&column, headings, options));
        }
    }
    Ok(columns)
}

/// What `columns` makes of each column that it names, by index.
fn new_names<'a>(
    headings: &DataRow,
    options: &DataOptions<'a>,
) -> Result<FxHashMap<usize, Option<&'a str>>> {
    let mut renamed = FxHashMap::default();
    for rename in options.columns {
        let heading = &rename.heading;
        let mut matched = headed(headings, |name| name == field_name(heading));
        if matched.is_empty() {
            matched = headed(headings, |name| rename.matches(name));
        }
        if matched.is_empty() && options.several.is_some() {
            continue;
        }
        if matched.is_empty() {
            return Err(rename.unmatched(&format!("`{}` has no", options.path), &[headings]));
        }
        if rename.names.len() != matched.len() && rename.names != [None] {
            let fault = error!(
                InvalidValue,
                "`{}` has {} headed `{heading}`, and this gives {}",
                options.path,
                plural(matched.len(), "column"),
                plural(rename.names.len(), "name")
            );
            let hint = format!("write {}", numbering(heading, matched.len(), options));
            return Err(rename.blame(fault.hint(hint)));
        }
        for (index, name) in matched.into_iter().zip(rename.names.iter().cycle()) {
            if renamed.insert(index, name.as_deref()).is_some() {
                let fault = error!(Conflict, "`columns` names the column `{heading}` twice");
                return Err(rename.blame(fault.hint("remove one of the two")));
            }
        }
    }
    Ok(renamed)
}

/// Refuses a key of `columns` that matches a column in none of the files.
pub fn check_renames(sheets: &[DataSheet], options: &DataOptions) -> Result<()> {
    let headings = Vec::from_iter(sheets.iter().map(|sheet| &sheet.headings));
    for rename in options.columns {
        let lacks = |row: &&DataRow| headed(row, |name| rename.matches(name)).is_empty();
        if headings.iter().all(lacks) {
            return Err(rename.unmatched("none of the files has a", &headings));
        }
    }
    Ok(())
}

/// The indexes of the columns whose field names pass `test`.
fn headed(headings: &DataRow, test: impl Fn(&str) -> bool) -> Vec<usize> {
    let passing = headings.filled().filter(|(_, it)| test(&field_name(it)));
    passing.map(|(index, _)| index).collect()
}

fn repetition(column: &DataColumn, headings: &DataRow, options: &DataOptions) -> Diagnostic {
    let name = &*column.name;
    let renaming = options.columns.iter().find(|rename| rename.gives(name));
    if let Some(rename) = renaming {
        let hint = format!("choose another name, or drop the other column with {name} = false");
        return rename.blame(error!(Conflict, "two columns would be called `{name}`").hint(hint));
    }
    let count = headed(headings, |other| other == name).len();
    let line = numbering(&column.heading, count, options);
    error!(Conflict, "two columns are headed `{name}`")
        .at(&column.span)
        .hint(format!("rename one of them, or write {line}"))
}

/// The line that tells apart `count` columns with one heading.
fn numbering(heading: &str, count: usize, options: &DataOptions) -> String {
    let name = field_name(heading);
    let later = Vec::from_iter((2..=count).map(|number| format!("{name}_{number}")));
    let names = Vec::from_iter([&name].into_iter().chain(&later).map(String::as_str));
    options.line_renaming(heading, &names)
}

/// The name of a column that has no heading, in a file of terms and answers.
pub fn default_heading(index: usize) -> String {
    match index {
        0 => "name".to_owned(),
        1 => "answer".to_owned(),
        _ => format!("field_{}", index + 1),
    }
}

/// The deck's own `headings`, once the rows are seen to fit them. A blank one drops its column.
pub fn supplied(
    rows: &mut [DataRow],
    options: &DataOptions,
    span: &Span,
    report: &Report,
) -> Result<DataRow> {
    let count = options.headings.len();
    let given = format!("`headings` names {}", plural(count, "column"));
    for row in rows.iter_mut() {
        if let Some((index, cell)) = row.filled().find(|(index, _)| *index >= count) {
            let hint = "add a heading for each column, or \"\" to leave one out; in a CSV file, \
                        put \"quotes\" round text that has a comma in it";
            let (cell, column) = (cell.trim(), index + 1);
            let fault = error!(BadRow, "{given}, and `{cell}` is in column {column}");
            return Err(fault.at(&row.span(span, index)).hint(hint));
        }
        for (cell, heading) in row.cells.iter_mut().zip(options.headings) {
            if heading.trim().is_empty() {
                cell.clear();
            }
        }
    }

    // A workbook's rows have no width of their own, so that of the longest stands in.
    let longest = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let width = |row: &DataRow| row.width.unwrap_or(longest);
    if let Some(row) = rows.iter().find(|row| width(row) < count) {
        let cells = plural(width(row), "cell");
        let fault = note!(BadRow, "{given}, and this row has {cells}");
        let hint = "the last columns are taken to be empty. If that is wrong, add the cells, \
                    mend `headings`, or name the file's `separator`";
        report.push(fault.at(&row.span(span, 0)).hint(hint));
    }
    Ok(DataRow::above(rows, options.headings.to_vec()))
}
