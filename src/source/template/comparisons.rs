//! Makes every comparison in a template understand a sheet's TRUE and FALSE.
//!
//! minijinja's operators cannot be overloaded, and never find an object equal to a string or a
//! boolean. So each comparison, whatever its operands, is handed to a filter of ours:
//! `a == b` runs as `[a,'==',b]|holds`.

use std::cmp::Ordering;

use minijinja::machinery::{Token, parse, tokenize};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::ValueKind;
use minijinja::{Environment, Error, ErrorKind, State, Value, tests};

use super::engine::prints_as_nothing;
use super::rewrite::Rewritten;
use crate::source::TruthCell;
use crate::source::value::{is_list, items};

/// The words that end an operand, since they bind more loosely than a comparison.
const LOOSE_WORDS: [&str; 5] = ["and", "or", "not", "if", "else"];

/// How many items of two lists are compared for one unit of a template's fuel.
const ITEMS_PER_FUEL: u64 = 8;

/// Each operator, with the tests that mean the same.
const TESTS: [(&str, &[&str]); 7] = [
    ("==", &["==", "eq", "equalto"]),
    ("!=", &["!=", "ne"]),
    ("<", &["<", "lt", "lessthan"]),
    ("<=", &["<=", "le"]),
    (">", &[">", "gt", "greaterthan"]),
    (">=", &[">=", "ge"]),
    ("in", &["in"]),
];

/// Adds the filter that [`rewrite`] calls, and has tests such as `eq` compare in the same way.
pub fn register(env: &mut Environment) {
    env.add_filter("holds", holds);
    for (operator, names) in TESTS {
        for &name in names {
            env.add_test(name, move |state: &State, a: &Value, b: &Value| {
                compare(state, a, operator, b)
            });
        }
    }
    for (name, test) in [
        ("true", tests::is_true as fn(&Value) -> bool),
        ("false", tests::is_false),
        ("boolean", tests::is_boolean),
    ] {
        env.add_test(name, move |value: &Value| test(&TruthCell::plain(value)));
    }
    env.add_test("sameas", |a: &Value, b: &Value| {
        tests::is_sameas(&TruthCell::plain(a), &TruthCell::plain(b))
    });
}

/// Whether a chain of operands, with an operator between each two, holds throughout.
fn holds(state: &State, chain: Vec<Value>) -> Result<bool, Error> {
    for link in chain.windows(3).step_by(2) {
        let [a, operator, b] = link else { continue };
        let operator = operator.as_str().unwrap_or_default();
        let is_missing = |value: &Value| value.is_undefined() && !prints_as_nothing(value);
        if is_missing(a) || is_missing(b) {
            return Err(ErrorKind::UndefinedError.into());
        }
        let is_container = b.as_str().is_some() || b.as_object().is_some() || b.is_undefined();
        if operator.ends_with("in") && !is_container {
            let detail = "`in` needs a list, a table or a text on its right";
            return Err(Error::new(ErrorKind::InvalidOperation, detail));
        }
        if !compare(state, a, operator, b)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn compare(state: &State, a: &Value, operator: &str, b: &Value) -> Result<bool, Error> {
    if is_list(a) && is_list(b) {
        state.consume_fuel(a.len().min(b.len()).unwrap_or(0) as u64 / ITEMS_PER_FUEL)?;
    }
    Ok(match operator {
        "==" => are_equal(a, b),
        "!=" => !are_equal(a, b),
        "<" => order(a, b).is_lt(),
        "<=" => order(a, b).is_le(),
        ">" => order(a, b).is_gt(),
        ">=" => order(a, b).is_ge(),
        "in" => is_among(state, a, b)?,
        _ => !is_among(state, a, b)?,
    })
}

fn order(a: &Value, b: &Value) -> Ordering {
    // Compared with a TRUE or FALSE cell, a word such as "true" counts as that boolean.
    let meaning = |value: &Value, other: &Value| match TruthCell::matches(other, value) {
        Some(is_same) if value.as_str().is_some() => Value::from(other.is_true() == is_same),
        _ => TruthCell::plain(value),
    };
    meaning(a, b).cmp(&meaning(b, a))
}

fn are_equal(a: &Value, b: &Value) -> bool {
    if let Some(same) = TruthCell::matches(a, b).or_else(|| TruthCell::matches(b, a)) {
        return same;
    }
    a == b || a.is_tuple() == b.is_tuple() && have_equal_items(a, b)
}

fn have_equal_items(a: &Value, b: &Value) -> bool {
    if a.kind() == ValueKind::Map && b.kind() == ValueKind::Map && a.len() == b.len() {
        let entry = |table: &Value, key: &Value| table.get_item(key).unwrap_or_default();
        return items(a).all(|key| are_equal(&entry(a, &key), &entry(b, &key)));
    }
    let are_lists = is_list(a) && is_list(b) && a.len() == b.len();
    are_lists && items(a).zip(items(b)).all(|(a, b)| are_equal(&a, &b))
}

fn is_among(state: &State, value: &Value, container: &Value) -> Result<bool, Error> {
    if tests::is_in(state, value, container)? {
        return Ok(true);
    }
    let has_items = is_list(container) || TruthCell::of(value).is_some();
    Ok(has_items && items(container).any(|item| are_equal(value, &item)))
}

/// The template with its comparisons handed to `holds`. One with a syntax error is left as it is.
pub fn rewrite(template: &str) -> Rewritten {
    let mut scanner = ComparisonScanner::default();
    for (token, span) in tokenize(template, false, SyntaxConfig::default()).map_while(Result::ok) {
        scanner.read(token, span.start_offset as usize, span.end_offset as usize);
    }
    let mut insertions = scanner.insertions;
    if !insertions.is_empty() && parse(template, "", SyntaxConfig::default()).is_err() {
        insertions.clear();
    }
    Rewritten::new(template, insertions)
}

/// Finds where each comparison starts and ends, from a template's tokens.
#[derive(Default)]
struct ComparisonScanner<'a> {
    insertions: Vec<(usize, &'static str)>,
    current: Clause,
    /// The clauses that the open brackets interrupt.
    outer: Vec<Clause>,
    previous: Option<Token<'a>>,
    previous_end: usize,
    /// The first word of the open tag, such as `for`.
    statement: &'a str,
    /// Whether the next `in` belongs to a `for`.
    is_in_loop_head: bool,
}

/// Tokens at one depth of brackets, between two that bind more loosely than a comparison.
#[derive(Default)]
struct Clause {
    start: Option<usize>,
    is_comparison: bool,
    /// Whether the last token is `is`, or the `not` of `is not`.
    awaits_test: bool,
}

impl<'a> ComparisonScanner<'a> {
    fn read(&mut self, token: Token<'a>, start: usize, end: usize) {
        let awaits_test = std::mem::take(&mut self.current.awaits_test);
        let is_name = awaits_test || matches!(self.previous, Some(Token::Dot | Token::Pipe));
        match token {
            Token::Ident(word) if matches!(self.previous, Some(Token::BlockStart)) => {
                self.statement = word;
                self.is_in_loop_head = word == "for";
            }
            Token::BlockEnd => {
                self.statement = "";
                self.end_clause();
            }
            Token::Ident(word) if is_name => {
                self.current.awaits_test = awaits_test && word == "not"
            }
            Token::Ident("is") => self.current.awaits_test = true,
            Token::Ident("in") if self.is_in_loop_head => {
                self.is_in_loop_head = false;
                self.end_clause();
            }
            Token::Ident("in") if matches!(self.previous, Some(Token::Ident("not"))) => {
                self.insertions.push((end, "',"));
            }
            // After an operand, `not` can only start `not in`.
            Token::Ident("not") if self.current.start.is_some() => self.start_operator(start),
            Token::Ident("in")
            | Token::Eq
            | Token::Ne
            | Token::Lt
            | Token::Lte
            | Token::Gt
            | Token::Gte => {
                self.start_operator(start);
                self.insertions.push((end, "',"));
            }
            Token::Ident("recursive") if self.statement == "for" => self.end_clause(),
            Token::Ident(word) if LOOSE_WORDS.contains(&word) => self.end_clause(),
            Token::ParenOpen | Token::BracketOpen | Token::BraceOpen => {
                self.current.start.get_or_insert(start);
                self.outer.push(std::mem::take(&mut self.current));
            }
            Token::ParenClose | Token::BracketClose | Token::BraceClose => {
                self.end_clause();
                self.current = self.outer.pop().unwrap_or_default();
            }
            Token::Comma
            | Token::Colon
            | Token::Assign
            | Token::TemplateData(_)
            | Token::VariableStart
            | Token::VariableEnd
            | Token::BlockStart => self.end_clause(),
            _ => _ = self.current.start.get_or_insert(start),
        }
        self.previous = Some(token);
        self.previous_end = end;
    }

    fn start_operator(&mut self, at: usize) {
        if !std::mem::replace(&mut self.current.is_comparison, true) {
            self.insertions
                .push((self.current.start.unwrap_or(at), "["));
        }
        self.insertions.push((at, ",'"));
    }

    fn end_clause(&mut self) {
        if std::mem::take(&mut self.current).is_comparison {
            self.insertions.push((self.previous_end, "]|holds"));
        }
    }
}
