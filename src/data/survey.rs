//! A first look at a file that no deck reads yet, to find what a deck must say of it.

use std::collections::BTreeSet;

use super::headings::{self, field_name};
use super::{DataFormat, DataOptions, DataRow, read_grid, unheaded, workbook};
use crate::base::diag::{Diagnostic, Report, Result, error, list};
use crate::base::limits;
use crate::source::{Encoding, Place};

/// What a deck must say for `from` to read a file with no guess.
#[derive(Default)]
pub struct ReadSettings {
    /// The path or the pattern that the deck gives.
    pub path: String,
    /// What that names: each file, with its path in the deck.
    pub files: Vec<(String, Place)>,
    format: Option<DataFormat>,
    encoding: Option<Encoding>,
    /// The part of a JSON or YAML file that holds the cards.
    pub key: Option<String>,
    pub sheet: Option<String>,
    /// The workbook's other sheets that have something in them.
    pub other_sheets: Vec<String>,
    pub heading_row: Option<usize>,
    /// Empty if the file's own will do. A blank one is for an empty column.
    pub headings: Vec<String>,
    /// Whether the first row of a table is taken for a card.
    pub is_unheaded: bool,
    /// How many rows above the headings are passed over.
    pub skipped: usize,
}

impl ReadSettings {
    /// Surveys files that must all be read alike, or asks which of their sheets or lists to use.
    /// `part` is the answer to that. `options` have `usual_headings`. Guesses are not reported,
    /// since reading the files reports those that remain.
    pub fn find(
        files: Vec<(String, Place)>,
        part: Option<&str>,
        options: &DataOptions,
    ) -> Result<Self> {
        let mut all = Vec::new();
        for (_, file) in &files {
            let path = &file.name();
            all.push(Self::of_file(
                file,
                part,
                &DataOptions { path, ..*options },
            )?);
        }
        // A file in Unicode is read as that, whatever encoding the deck names.
        let encoding = all.iter().find_map(|it| it.encoding);
        let heading_row = all.iter().find_map(|it| it.heading_row);
        for settings in &mut all {
            settings.encoding = settings.encoding.or(encoding);
            if heading_row == Some(1) && !settings.is_unheaded && settings.skipped == 0 {
                settings.heading_row = settings.heading_row.or(heading_row);
            }
        }
        let stated = |it: &Self| (it.options(), it.headings.clone(), it.sheet.clone());
        if all.windows(2).any(|two| stated(&two[0]) != stated(&two[1])) {
            return Err(unlike_files(&files));
        }
        Ok(Self {
            path: options.path.to_owned(),
            files,
            ..all.into_iter().next().unwrap_or_default()
        })
    }

    fn of_file(file: &Place, part: Option<&str>, options: &DataOptions) -> Result<Self> {
        let bytes = file.read(limits::SOURCE_BYTES)?;
        let extension = file.extension();
        let is_workbook = workbook::is_workbook(&bytes);
        let mut settings = Self::default();
        if DataFormat::of_extension(&extension).is_some() || extension == "js" {
            settings.key = part.map(str::to_owned);
        } else {
            settings.sheet = part.map(str::to_owned);
        }
        let told = settings.applied_to(options);
        let (kind, grid) = read_grid(&bytes, file, &told, &Report::default())?;
        check_width(file, &grid.rows)?;

        if let [chosen, others @ ..] = &grid.tabs[..]
            && !others.is_empty()
        {
            settings.sheet = Some(chosen.clone());
            settings.other_sheets = others.to_vec();
        }
        settings.encoding = grid.guessed_encoding;
        if kind != DataFormat::Json && ["txt", "tab"].contains(&extension.as_str()) {
            settings.format = Some(kind);
        }
        if kind != DataFormat::Table {
            return Ok(settings);
        }
        match unheaded::heading_row(&grid.rows, options) {
            Some(index) => settings.take_headings(grid.rows, index),
            None if !is_workbook && unheaded::are_sentences(&grid.rows) => {
                settings.is_unheaded = true;
                settings.format = Some(DataFormat::List);
            }
            None => {
                settings.is_unheaded = true;
                settings.headings = complete_headings(&DataRow::default(), &grid.rows);
            }
        }
        Ok(settings)
    }

    fn take_headings(&mut self, mut rows: Vec<DataRow>, index: usize) {
        let mut body = rows.split_off(index + 1);
        let mut own = rows.remove(index);
        let numbers = Vec::from_iter(body.iter().map(|row| row.number));
        let joined = headings::join_lower_parts(&mut own, &mut body);
        let complete = complete_headings(&own, &body);
        let is_changed = |(at, heading): (usize, &String)| heading != own.cell(at).trim();
        let has_name = own.filled().any(|(_, cell)| field_name(cell) == "name");

        self.skipped = index;
        if complete.iter().enumerate().any(is_changed) {
            self.headings = complete;
            self.heading_row = Some(numbers[..joined].last().copied().unwrap_or(own.number));
        } else if index > 0 || joined > 0 || !has_name {
            self.heading_row = Some(own.number);
        }
    }

    /// The options of a deck that has these settings.
    pub fn applied_to<'a>(&'a self, options: &DataOptions<'a>) -> DataOptions<'a> {
        DataOptions {
            format: self.format,
            tab: self.sheet.as_deref(),
            key: self.key.as_deref(),
            heading_row: self.heading_row,
            headings: &self.headings,
            ..*options
        }
    }

    /// The keys of `from` that settle how it is read, apart from `file` and `headings`.
    pub fn options(&self) -> Vec<String> {
        let options = DataOptions {
            encoding: self.encoding,
            headings: &[],
            ..self.applied_to(&DataOptions::default())
        };
        options.keys().split_off(1)
    }
}

/// The question for files that one `from` cannot read together.
pub fn unlike_files(files: &[(String, Place)]) -> Diagnostic {
    let names = list(files.iter().map(|(_, file)| format!("`{file}`")));
    let hint = "start from one of them; the deck can then have a [[cards]] entry for each other";
    error!(
        Unsettled,
        "these files of cards are not laid out alike: {names}"
    )
    .hint(hint)
}

fn check_width(file: &Place, rows: &[DataRow]) -> Result<()> {
    let most = limits::IMPORTED_COLUMNS;
    if rows.iter().any(|row| row.cells.len() > most) {
        let fault = error!(Limit, "`{file}` has over {most} columns");
        return Err(fault.hint("delete the cells to the right of the table"));
    }
    Ok(())
}

/// A distinct heading for each column that needs one. A cell beyond the end of a line of headings
/// gets none, since it is likelier to come from a stray comma.
fn complete_headings(own: &DataRow, rows: &[DataRow]) -> Vec<String> {
    let used = BTreeSet::from_iter(rows.iter().flat_map(DataRow::filled).map(|(at, _)| at));
    let last_heading = own.filled().last().map(|(at, _)| at);
    let last = used.last().copied().max(last_heading);
    let widest = last.map_or(0, |last| last + 1);

    let mut names = BTreeSet::new();
    let mut headings = Vec::new();
    for index in 0..own.width.unwrap_or(widest).min(widest) {
        let mut heading = own.cell(index).trim().to_owned();
        if heading.is_empty() && used.contains(&index) {
            heading = format!("column_{}", index + 1);
        }
        let stem = heading.clone();
        for number in 2.. {
            if heading.is_empty() || names.insert(field_name(&heading)) {
                break;
            }
            heading = format!("{stem} {number}");
        }
        headings.push(heading);
    }
    headings
}
