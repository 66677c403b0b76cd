//! `where` in `from`: which of a file's rows make cards.

use std::collections::BTreeSet;

use super::card::{Field, Fields};
use super::filter::Filter;
use super::rows::Rows;
use crate::base::diag::{
    Diagnostic, Report, Result, Span, did_you_mean, error, note, plural, warning,
};
use crate::deck::template_names;
use crate::source::{Node, Template, Value};

/// A test of rows, with its place.
pub struct RowFilter {
    test: RowTest,
    span: Span,
    /// Whether it has `<` or `>`.
    compares_sizes: bool,
    /// Whether it has a filter or a test, with which it may allow for cells that are not numbers.
    is_guarded: bool,
}

enum RowTest {
    /// Values for some columns, as in any other `where`.
    Values(Filter),
    /// An expression, as in a layout's `if`.
    Condition(Template),
}

impl RowFilter {
    /// Compiles the value of `where`.
    pub fn read(node: &Node) -> Result<Self> {
        let span = node.span.clone();
        let test = match (node.as_table(), node.as_str()) {
            (Some(entries), _) => RowTest::Values(Filter::from_entries(entries)),
            (_, Some(text)) if !Template::is_in(text) => {
                RowTest::Condition(Template::expression(text, &span)?)
            }
            _ => {
                let hint = "write a condition with no braces, such as \"cost < 3\", or a table \
                            such as { set = \"core\" }";
                let fault = error!(InvalidValue, "`where` cannot choose rows by this");
                return Err(fault.at(&span).hint(hint));
            }
        };
        let text = node.as_str().unwrap_or_default();
        Ok(Self {
            test,
            span,
            compares_sizes: text.contains(['<', '>']),
            is_guarded: text.contains('|') || text.contains(" is "),
        })
    }

    /// The names that it reads.
    pub fn reads(&self) -> Vec<&str> {
        match &self.test {
            RowTest::Values(filter) => filter.fields().collect(),
            RowTest::Condition(template) => template.reads.iter().map(String::as_str).collect(),
        }
    }

    /// Removes the rows that fail the test, with a warning if that is all of them.
    pub fn apply(&self, rows: &mut Rows, globals: &Value, report: &Report) -> Result<()> {
        self.check_names(rows)?;
        report.extend(self.note_on_text(rows));
        let count = rows.rows.len();
        for row in std::mem::take(&mut rows.rows) {
            if self.keeps(&row, globals)? {
                rows.rows.push(row);
            }
        }
        if rows.rows.is_empty() {
            let rows = plural(count, "row");
            let hint = "compare its values with the cells; in a condition, letter case matters";
            let fault = warning!(NoCards, "`where` keeps none of {rows}");
            report.push(fault.at(&self.span).hint(hint));
        }
        rows.tested = self.reads().into_iter().map(str::to_owned).collect();
        Ok(())
    }

    fn keeps(&self, row: &Fields, globals: &Value) -> Result<bool> {
        let template = match &self.test {
            RowTest::Values(filter) => return Ok(filter.matches_fields(row)),
            RowTest::Condition(template) => template,
        };
        // A cell such as 2.5 is kept as text, so that it prints as typed.
        let mut cells = row.clone();
        for field in template.reads.iter().filter_map(|name| row.find(name)) {
            if let Some(number) = decimal_in(field).filter(|_| self.compares_sizes) {
                cells.set(field.with_value(number));
            }
        }
        let value = template.test(&cells.scope(globals)).map_err(|mut fault| {
            let place = row.span.row_or_line();
            fault.message += &format!(", for {place} of {}", row.span.file());
            fault
        })?;
        Ok(value.is_true())
    }

    /// Any text is greater than any number, so `cost > 2` would keep a card that has no cost.
    fn note_on_text(&self, rows: &Rows) -> Option<Diagnostic> {
        if !self.compares_sizes || self.is_guarded {
            return None;
        }
        let is_number = |field: &Field| field.value.is_number() || decimal_in(field).is_some();
        let mut odd_cells = self.reads().into_iter().filter_map(|name| {
            let mut cells = rows.rows.iter().filter_map(|row| row.find(name));
            let has_numbers = cells.clone().any(is_number);
            cells.find(|cell| has_numbers && !is_number(cell))
        });
        let Field { name, span, .. } = odd_cells.next()?;
        let fault = note!(
            BadRow,
            "this `{name}` is not a number, so `where` takes it to be greater than any"
        );
        let hint =
            format!("to leave such rows out, start the condition with `{name} is number and`");
        Some(fault.at(span).hint(hint))
    }

    fn check_names(&self, rows: &Rows) -> Result<()> {
        let columns = || rows.columns.iter().map(|(name, _)| &**name);
        let mut known = BTreeSet::from_iter(columns().map(str::to_owned));
        let unknown = match &self.test {
            RowTest::Values(filter) => {
                let name = filter.fields().find(|name| !known.contains(*name));
                name.map(|name| {
                    let fault = error!(
                        UnknownName,
                        "there is no column `{name}` for `where` to test"
                    );
                    fault.at(&self.span).hint(did_you_mean(name, columns()))
                })
            }
            RowTest::Condition(template) => {
                known.extend(template_names::for_cards().map(str::to_owned));
                template.unknown_names(&known).into_iter().next()
            }
        };
        unknown.map_or(Ok(()), Err)
    }
}

fn decimal_in(field: &Field) -> Option<f64> {
    let text = field.value.as_str().filter(|text| text.contains('.'))?;
    text.parse().ok()
}
