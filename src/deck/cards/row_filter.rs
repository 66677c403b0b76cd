//! `where` in `from`: which of a file's rows make cards.

use std::collections::BTreeSet;

use super::card::Fields;
use super::filter::Filter;
use super::rows::Rows;
use crate::base::diag::{Report, Result, Span, did_you_mean, error, warning};
use crate::deck::template_names;
use crate::source::{Node, Template, Value};

/// A test of rows, with its place.
pub struct RowFilter {
    test: RowTest,
    span: Span,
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
        Ok(Self { test, span })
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
        let count = rows.rows.len();
        for row in std::mem::take(&mut rows.rows) {
            if self.keeps(&row, globals)? {
                rows.rows.push(row);
            }
        }
        if rows.rows.is_empty() {
            let rows = crate::base::diag::plural(count, "row");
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
        let value = template.test(&row.scope(globals)).map_err(|mut fault| {
            let place = row.span.row_or_line();
            fault.message += &format!(", for {place} of {}", row.span.file());
            fault
        })?;
        Ok(value.is_true())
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
