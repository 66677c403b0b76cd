//! Reads the files of cards that `from` names, as the rest of `from` says.

use std::collections::BTreeSet;

use minijinja::value::ValueKind;

use super::assignment::Assignment;
use super::expand::{EntryTable, card_keys};
use super::from::{FromTable, RowReader};
use super::row_filter::RowFilter;
use super::rows::{Rows, spelling_of};
use crate::base::diag::{Diagnostic, Result, error};
use crate::data::{self, ColumnRename, DataFormat, DataOptions, DataSheet, default_heading};
use crate::deck::pictures::pattern;
use crate::source::{KeySlot, Node, Place};

impl RowReader<'_> {
    /// Whether the path stands for whichever files match it, as against naming one.
    pub(super) fn is_pattern(&self, path: &str) -> bool {
        path.contains(['*', '?', '[']) && !self.home.join(path).is_file()
    }

    /// The rows of the files at `paths`, which are written at `node`.
    pub(super) fn file_rows(
        &self,
        paths: &[String],
        node: &Node,
        table: Option<&FromTable>,
        entry: &EntryTable,
        keys: &[Assignment],
    ) -> Result<Rows> {
        let is_several = node.as_list().is_some() || self.is_pattern(&paths[0]);
        let condition = table.and_then(|table| table.r#where.node);
        let filter = condition.map(RowFilter::read).transpose()?;
        let reads = keys.iter().flat_map(Assignment::reads).map(String::as_str);
        let (tab, several) = (entry.sheet.get(), is_several.then(|| as_toml(node)));
        let plain = DataOptions {
            path: &paths[0],
            several: several.as_deref(),
            tab: tab.as_deref(),
            language: self.language,
            known: &card_keys(),
            reads: &Vec::from_iter(reads.chain(filter.iter().flat_map(RowFilter::reads))),
            is_named: keys.iter().any(|key| &*key.field.name == "name"),
            art_home: Some(self.art_home),
            ..DataOptions::default()
        };
        let Some(table) = table else {
            return self.sheet_rows(paths, &plain);
        };
        let mut rows = self.sheet_rows(
            paths,
            &DataOptions {
                format: table.format.get(),
                key: table.key.get().as_deref(),
                separator: separator(&table.separator)?.as_deref(),
                row_separator: separator(&table.row_separator)?.as_deref(),
                encoding: table.encoding.get(),
                heading_row: table.heading_row.get().map(|number| number as usize),
                headings: &table.headings.texts(),
                columns: &renames(table)?,
                hidden: table.hidden.get(),
                filter: condition.map(as_toml).as_deref(),
                ..plain
            },
        )?;
        if let Some(filter) = &filter {
            filter.apply(&mut rows, self.globals, self.report)?;
        }
        Ok(rows)
    }

    fn sheet_rows(&self, paths: &[String], options: &DataOptions) -> Result<Rows> {
        let files = self.files(paths)?;
        let sheets = data::read_each(&files, options, self.report).map_err(|fault| Diagnostic {
            is_unparsed: true,
            ..fault
        })?;
        for ((_, file), sheet) in files.iter().zip(&sheets) {
            sheet.require_cards()?;
            if !options.is_named && sheet.columns.iter().all(|column| &*column.name != "name") {
                return Err(no_name_column(file, sheet, options));
            }
        }
        Ok(Rows::from_sheet(&data::joined(sheets), options))
    }

    /// Each file once, with its path from the deck's folder.
    fn files(&self, paths: &[String]) -> Result<Vec<(String, Place)>> {
        let mut files = Vec::new();
        for path in paths {
            if !self.is_pattern(path) {
                files.push((path.clone(), self.home.join(path)));
                continue;
            }
            let mut found = pattern::find_files(self.home, path)?;
            found.retain(|(_, file)| !data::is_lock_file(file));
            if found.is_empty() {
                let fault = error!(MissingFile, "no files match `{path}`");
                return Err(fault.hint("paths start from the deck file's folder"));
            }
            files.append(&mut found);
        }
        let mut seen = BTreeSet::new();
        files.retain(|(_, file)| seen.insert(file.path().to_owned()));
        Ok(files)
    }
}

/// A value on one line, for a hint that repeats it.
fn as_toml(node: &Node) -> String {
    let value = toml::Value::try_from(node.value());
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn renames(table: &FromTable) -> Result<Vec<ColumnRename>> {
    let mut renames = Vec::new();
    for entry in table.columns.entries() {
        let names = entry.node.one_or_many().iter().map(new_name);
        renames.push(ColumnRename {
            heading: entry.key.to_string(),
            names: names.collect::<Result<_>>()?,
            span: Some(entry.key_span.clone()),
        });
    }
    Ok(renames)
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

fn separator(slot: &KeySlot<String>) -> Result<Option<String>> {
    let separator = slot.get();
    if separator.as_deref() == Some("") {
        let hint = "write what the file has there, such as \";\", or \"\\t\" for a tab";
        let fault = error!(MissingValue, "`{}` is empty", slot.name);
        return Err(fault.at(slot.span()).hint(hint));
    }
    Ok(separator)
}

/// The error for a file in which no column names the cards.
fn no_name_column(file: &Place, sheet: &DataSheet, options: &DataOptions) -> Diagnostic {
    let fault = error!(MissingValue, "`{file}` has no `name` column");
    let titles = ["title", "front", "term", "question"];
    let title = sheet.columns.iter().find(|it| titles.contains(&&*it.name));
    let Some(column) = title.or(sheet.columns.first()) else {
        return fault.hint("keep one in `columns`, and call it `name`");
    };
    let template = toml::Value::from(format!("{{{{ {} }}}}", spelling_of(column, sheet)));
    let mut hint = format!("head a column `name`, or add name = {template} to this entry");
    if sheet.kind == DataFormat::Table && options.headings.is_empty() {
        let headings = &Vec::from_iter((0..sheet.columns.len()).map(default_heading));
        let headed = DataOptions {
            headings,
            ..*options
        };
        hint += &format!(". If the file has no headings, write {}", headed.line());
    }
    fault.hint(hint)
}
