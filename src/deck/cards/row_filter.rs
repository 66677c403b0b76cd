//! `where` in `from`: which of a file's rows make cards.

use std::collections::BTreeSet;

use super::card::{Field, Fields};
use super::filter::Filter;
use super::rows::Rows;
use crate::base::diag::{
    Diagnostic, Report, Result, Span, did_you_mean, error, note, plural, warning,
};
use crate::data::is_number;
use crate::deck::template_names;
use crate::source::{Node, Template, Value, text_of};

const QUOTES: [char; 2] = ['\'', '"'];

/// A test of rows, with its place.
pub struct RowFilter {
    test: RowTest,
    span: Span,
    /// The condition as it is written, or "".
    text: String,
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
        let text = node.as_str().unwrap_or_default().to_owned();
        Ok(Self { test, span, text })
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
        report.extend(self.note_on_sizes(rows));
        report.extend(self.note_on_no(rows));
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
        let mut cells = row.clone();
        for field in template.reads.iter().filter_map(|name| row.find(name)) {
            if let Some(value) = self.as_compared(field) {
                cells.set(field.with_value(value));
            }
        }
        let value = template.test(&cells.scope(globals)).map_err(|mut fault| {
            let place = row.span.row_or_line();
            fault.message += &format!(", for {place} of {}", row.span.file());
            fault
        })?;
        Ok(value.is_true())
    }

    /// The cell as the condition spells it, where that differs. A cell of 2.5 or +1 is text, so
    /// that it prints as typed, and one of 1 is a number, which `set == '1'` would miss.
    fn as_compared(&self, field: &Field) -> Option<Value> {
        let number = number_in(field)?;
        let typed = text_of(&field.value);
        let reads_it = |term: &&str| term.split(is_gap).any(|word| word == &*field.name);
        let terms = Vec::from_iter(self.terms().filter(reads_it));
        let is_counted = |term: &&str| {
            let mut bare = term
                .split(QUOTES)
                .step_by(2)
                .flat_map(|it| it.split(is_gap));
            let is_sized = term.contains(['<', '>']) && !term.contains(QUOTES);
            is_sized || bare.any(|word| word.parse() == Ok(number))
        };
        if terms.iter().any(is_counted) {
            return (!field.value.is_number()).then(|| number.into());
        }
        let mut quoted = terms
            .iter()
            .flat_map(|it| it.split(QUOTES).skip(1).step_by(2));
        quoted.any(|words| words == typed).then(|| (*typed).into())
    }

    /// The parts of the condition between `and` and `or`.
    fn terms(&self) -> impl Iterator<Item = &str> {
        self.text.split(" and ").flat_map(|it| it.split(" or "))
    }

    /// The names and numbers that `<` or `>` sets against each other.
    fn sized_words(&self) -> Vec<&str> {
        let sides = Vec::from_iter(self.text.split(['<', '>']));
        let mut words = Vec::new();
        for pair in sides.windows(2) {
            let left = pair[0].trim_end().rsplit(is_gap).next();
            let right = pair[1].trim_start_matches(['=', ' ']).split(is_gap).next();
            let both = [left, right].map(Option::unwrap_or_default);
            if !both.contains(&"") {
                words.extend(both);
            }
        }
        words
    }

    /// Any text is true, so `done` alone would keep a card whose cell says "no".
    fn note_on_no(&self, rows: &Rows) -> Option<Diagnostic> {
        let says_no = |field: &&Field| {
            let word = field.value.as_str().unwrap_or_default();
            ["no", "n", "off"]
                .iter()
                .any(|no| word.eq_ignore_ascii_case(no))
        };
        let Field { name, span, value } = self.terms().find_map(|term| {
            let name = term
                .trim_matches([' ', '(', ')'])
                .trim_start_matches("not ");
            rows.rows
                .iter()
                .filter_map(|row| row.find(name))
                .find(says_no)
        })?;
        let fault = warning!(
            BadRow,
            "`where` takes this `{name}` to be true, like any other word"
        );
        Some(
            fault
                .at(span)
                .hint(format!("compare it, as in {name} != '{value}'")),
        )
    }

    /// Any text is greater than any number, so `cost > 2` would keep a card that has no cost.
    fn note_on_sizes(&self, rows: &Rows) -> Option<Diagnostic> {
        let is_guarded = |name: &&str| self.text.contains(&format!("{name} is "));
        let names = self.sized_words().into_iter().filter(|it| !is_guarded(it));
        let mut odd_cells = names.filter_map(|name| {
            let mut cells = rows.rows.iter().filter_map(|row| row.find(name));
            cells.find(|cell| number_in(cell).is_none())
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

fn number_in(field: &Field) -> Option<f64> {
    let text = text_of(&field.value);
    text.parse().ok().filter(|_| is_number(&text))
}

/// Whether the character is no part of a name or a number.
fn is_gap(letter: char) -> bool {
    !letter.is_alphanumeric() && !['_', '.', '-'].contains(&letter)
}
