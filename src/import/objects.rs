//! Takes a column of objects apart into columns that a card can print.
//!
//! A part is an expression over the whole cell. Its cells come from running that expression, so
//! they are just what the deck will get.

use minijinja::value::ValueKind;

use super::column::{CellShape, ImportColumn, key_of};
use super::quoting::literal;
use super::vocabulary::{VOCABULARY, WordList};
use crate::base::diag::Span;
use crate::source::{Template, Value, text_of, words};

/// Stands for the whole cell in a part's expression.
pub const CELL: &str = "_cell_";
/// An object with more keys than this, or inside more objects, is not taken apart.
const MOST_KEYS: usize = 16;
const DEEPEST: usize = 2;

/// The column with its shape, and then its parts. `values` are its cells as a template gets them.
pub fn with_parts(column: ImportColumn, values: &[Value]) -> Vec<ImportColumn> {
    let mut splitter = ObjectSplitter {
        wholes: values,
        columns: Vec::new(),
    };
    splitter.add(column, values, 0);
    splitter.columns
}

struct ObjectSplitter<'a> {
    wholes: &'a [Value],
    columns: Vec<ImportColumn>,
}

impl ObjectSplitter<'_> {
    fn add(&mut self, mut column: ImportColumn, values: &[Value], depth: usize) {
        let is_part = column.is_part();
        for (cell, value) in column.cells.iter_mut().zip(values) {
            if column.shape == CellShape::Pairs {
                let second = |pair: Value| words(&pair.get_item_by_index(1).unwrap_or_default());
                *cell = Vec::from_iter(items(value).map(second)).join("\n");
            } else if is_part || value.as_object().is_some() {
                *cell = words(value);
            }
        }
        if column.shape != CellShape::Plain {
            return self.columns.push(column);
        }
        let mut parts = Vec::new();
        if values.iter().any(is_script) {
            column.shape = CellShape::Script;
        } else if values.iter().any(holds_object) {
            if depth < DEEPEST {
                parts = parts_of(&column, values);
            }
            let shapes = [CellShape::Split, CellShape::Objects];
            column.shape = shapes[usize::from(parts.is_empty())];
        } else if values.iter().any(is_list) {
            column.shape = CellShape::List;
        }
        self.columns.push(column);
        for mut part in parts {
            let values = self.values_of(&part).unwrap_or_else(|| {
                part.shape = CellShape::Objects;
                values.to_vec()
            });
            self.add(part, &values, depth + 1);
        }
    }

    fn values_of(&self, part: &ImportColumn) -> Option<Vec<Value>> {
        let template = Template::expression(&part.expression, &Span::whole("")).ok()?;
        let scope = |whole: &Value| Value::from_pairs([(CELL, whole.clone())]);
        let values = self.wholes.iter().map(|it| template.eval(&scope(it)).ok());
        values.collect()
    }
}

fn parts_of(column: &ImportColumn, values: &[Value]) -> Vec<ImportColumn> {
    let filled = Vec::from_iter(values.iter().filter(|it| it.is_true()).cloned());
    let listed = Vec::from_iter(filled.iter().flat_map(items));
    if filled.iter().all(is_object) {
        let part = |key: &String| part_for_key(column, key, values);
        keys_of(&filled).iter().map(part).collect()
    } else if filled.iter().all(is_list) && listed.iter().all(is_object) {
        parts_of_list(column, &listed)
    } else if !filled.iter().any(is_object) {
        let cell = &column.expression;
        let texts = format!("([{cell}] if {cell} is string else {cell}) | select('string') | list");
        let mut objects = column.part("(its objects)", cell.clone());
        objects.shape = CellShape::Objects;
        vec![column.part("(its words)", texts), objects]
    } else {
        Vec::new()
    }
}

fn part_for_key(column: &ImportColumn, key: &str, values: &[Value]) -> ImportColumn {
    let known = &VOCABULARY.objects;
    let mut expression = match key.chars().all(|c| c.is_ascii_alphabetic()) {
        true if !key.is_empty() => format!("{}.{key}", column.expression),
        _ => format!("{}[{}]", column.expression, literal(key)),
    };
    if values.iter().any(|it| attribute(it, key).is_undefined()) {
        expression = format!("({expression} | default(''))");
    }
    let mut part = column.part(key, expression);
    if known.containers.has(&column.key) {
        (part.key, part.words) = (key_of(key), key.to_owned());
    } else if !known.names.has(key) && !known.values.has(key) {
        part.key = format!("{}_{}", column.key, key_of(key));
        part.words = format!("{} {key}", column.words);
    }
    part
}

/// A list of objects gives a quiz's choices, or labels with values, or names.
fn parts_of_list(column: &ImportColumn, objects: &[Value]) -> Vec<ImportColumn> {
    let (known, cell) = (&VOCABULARY.objects, &column.expression);
    let mut keys = keys_of(objects);
    let all =
        |key: &str, test: fn(&Value) -> bool| objects.iter().all(|it| test(&attribute(it, key)));
    let mut take = |suits: &dyn Fn(&str) -> bool| {
        let index = keys.iter().position(|key| suits(key))?;
        Some(keys.remove(index))
    };
    let is_text = |key: &str, list: &WordList| {
        list.has(&key_of(key)) && all(key, |it| !it.is_undefined() && !holds_object(it))
    };
    let is_mark = |key: &str| {
        known.quizzes.has(&column.key)
            && !VOCABULARY.headings.wrong_answers.has_part_of(&key_of(key))
            && !VOCABULARY.headings.bookkeeping.has(key)
            && all(key, is_truth)
            && !all(key, |it| !it.is_true())
    };
    let each = |key: &str| format!("map(attribute={})", literal(key));
    let value = take(&|key| is_text(key, &known.values));
    let name = take(&|key| is_text(key, &known.names));
    let mark = (value.is_some() || name.is_some()).then(|| take(&is_mark));

    let mut parts = Vec::new();
    match (name, value, mark.flatten()) {
        (spare, Some(text), Some(mark)) | (Some(text), spare @ None, Some(mark)) => {
            let right = format!("{cell} | selectattr({})", literal(&mark));
            for (heading, key, list) in [
                ("(all)", "choices", cell),
                ("(the right one)", "answer", &right),
            ] {
                let mut part = column.part(heading, format!("{list} | {} | list", each(&text)));
                (part.key, part.words) = (key.to_owned(), String::new());
                parts.push(part);
            }
            keys.extend(spare);
        }
        (Some(name), Some(value), _) => {
            let is_lower = all(&name, |it| !text_of(it).contains(char::is_uppercase));
            let case = if is_lower { " | map('capitalize')" } else { "" };
            let (names, values) = (each(&name), each(&value));
            let pairs =
                format!("{cell} | {names}{case} | zip({cell} | {values} | map('words')) | list");
            parts.push(column.part(&format!("({name} and {value})"), pairs));
            parts[0].shape = CellShape::Pairs;
        }
        (Some(key), ..) | (_, Some(key), _) => {
            parts.push(column.part(&key, format!("{cell} | {} | list", each(&key))));
        }
        _ => return parts,
    }
    for key in keys {
        let mut spare = column.part(&key, cell.clone());
        spare.shape = CellShape::Objects;
        parts.push(spare);
    }
    parts
}

/// In the order in which they first come. There are none if there are too many.
fn keys_of(objects: &[Value]) -> Vec<String> {
    let mut keys = Vec::new();
    for key in objects.iter().filter_map(|it| it.try_iter().ok()).flatten() {
        let key = text_of(&key).into_owned();
        if !keys.contains(&key) {
            keys.push(key);
        }
        if keys.len() > MOST_KEYS {
            return Vec::new();
        }
    }
    keys
}

fn attribute(object: &Value, key: &str) -> Value {
    object.get_attr(key).unwrap_or_default()
}

fn items(value: &Value) -> impl Iterator<Item = Value> + use<> {
    let items = value.try_iter().ok().filter(|_| is_list(value));
    items.into_iter().flatten()
}

fn is_object(value: &Value) -> bool {
    value.kind() == ValueKind::Map
}

fn is_list(value: &Value) -> bool {
    matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable)
}

fn holds_object(value: &Value) -> bool {
    (is_object(value) && value.is_true()) || items(value).any(|item| holds_object(&item))
}

/// Whether it is true, false, 1, 0 or absent.
fn is_truth(value: &Value) -> bool {
    value.kind() == ValueKind::Bool || !value.is_true() || *value == Value::from(1)
}

/// Whether it is a list of lines such as `property | Range | 60 feet`.
fn is_script(value: &Value) -> bool {
    items(value).any(|line| {
        let command = line.as_str().and_then(|line| line.split_once('|'));
        command.is_some_and(|(name, _)| VOCABULARY.script.commands.has(name.trim()))
    })
}
