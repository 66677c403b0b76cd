//! The `words` filter: any value as card text, however its lists and tables are nested.

use minijinja::value::ValueKind;

use super::Value;
use crate::source::text_of;
use crate::source::value::items;

/// The keys by which data refers to other data, which say nothing to a reader.
const REFERENCES: [&str; 5] = ["id", "index", "slug", "url", "href"];
/// The keys that name a table, and those that hold its text.
const NAMES: [&str; 2] = ["name", "title"];
const TEXTS: [&str; 5] = ["text", "desc", "description", "entries", "value"];
/// Items of a list that are no longer than this share a line.
const SHORT: usize = 30;

/// The value without brackets or quotes.
pub fn words(value: &Value) -> String {
    match value.kind() {
        ValueKind::Seq | ValueKind::Iterable => list(value),
        ValueKind::Map => table(value),
        _ => text_of(value).trim().to_owned(),
    }
}

fn list(value: &Value) -> String {
    let mut items = Vec::from_iter(items(value).map(|item| words(&item)));
    items.retain(|item| !item.is_empty());
    let is_short = |item: &String| item.chars().count() <= SHORT && !item.ends_with(['.', '|']);
    let is_one_line = items.iter().all(is_short);
    items.join(if is_one_line { ", " } else { "\n" })
}

/// As in "**Bite.** Deals 2 damage. (range 1)". A key that is true stands alone.
fn table(value: &Value) -> String {
    let mut name = String::new();
    let mut texts = Vec::new();
    let mut details = Vec::new();
    let pairs = value.as_object().and_then(|table| table.try_iter_pairs());
    for (key, value) in pairs.into_iter().flatten() {
        let key = text_of(&key).replace('_', " ");
        let text = words(&value);
        if text.is_empty() || REFERENCES.contains(&key.as_str()) {
            continue;
        }
        if NAMES.contains(&key.as_str()) && name.is_empty() {
            name = text;
        } else if TEXTS.contains(&key.as_str()) {
            texts.push(text);
        } else if value.kind() == ValueKind::Bool {
            if value.is_true() {
                details.push(key);
            }
        } else if key.ends_with(char::is_numeric) || value.kind() == ValueKind::Map {
            details.push(format!("{key}: {text}"));
        } else {
            details.push(format!("{key} {text}"));
        }
    }

    let line = match texts.join(" ") {
        text if name.is_empty() || text.is_empty() => name + &text,
        text => format!("**{name}.** {text}"),
    };
    let details = details.join(", ");
    if line.is_empty() || details.is_empty() {
        return line + &details;
    }
    format!("{line} ({details})")
}
