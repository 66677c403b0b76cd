//! Notices that a file's objects are packs of cards, and not cards.

use std::collections::BTreeMap;

use super::find::JsonRecord;
use super::tree::Json;
use crate::base::diag::{Result, error, list};
use crate::data::headings::field_name;
use crate::data::options::ask_for_part;

/// A card has room for no longer a list than this.
const MOST_ITEMS: usize = 20;

/// The `key` for the file as a whole.
pub const WHOLE_FILE: &str = ".";

/// Asks which list to use, if the records hold lists of cards. `path` leads to the records, and is
/// empty or ends with a dot.
pub fn check(records: &[JsonRecord], path: &str, file: &str) -> Result<()> {
    let mut lengths = BTreeMap::new();
    for record in records {
        count_items(record.value, "", &mut lengths);
    }
    let holds_cards = |(key, length): (&String, &usize)| {
        key.rsplit('.').next().map(field_name).as_deref() == Some("cards")
            || *length > MOST_ITEMS * records.len()
    };
    if !lengths.iter().any(holds_cards) {
        return Ok(());
    }
    let mut lists = Vec::from_iter(lengths);
    lists.sort_by_key(|(_, length)| std::cmp::Reverse(*length));
    let named = list(
        lists
            .iter()
            .map(|(key, count)| format!("`{key}` ({count} in all)")),
    );
    let fault = error!(
        Unsettled,
        "the objects of `{file}` hold lists of their own: {named}"
    );

    let mut parts = Vec::from_iter(lists.iter().map(|(key, _)| format!("{path}{key}")));
    parts.push(path.strip_suffix('.').unwrap_or(WHOLE_FILE).to_owned());
    let mut question = ask_for_part(fault, parts);
    if let Some(hint) = &mut question.hint {
        *hint += ", where the last makes one card of each object";
    }
    Err(question)
}

/// Adds the length of each list in the object, and in the objects of those lists, under its path.
fn count_items(object: &Json, path: &str, lengths: &mut BTreeMap<String, usize>) {
    for member in object.members().unwrap_or_default() {
        if let Some(items) = member.value.items().filter(|items| !items.is_empty()) {
            let key = format!("{path}{}", member.key);
            let inner = format!("{key}.");
            for item in items {
                count_items(item, &inner, lengths);
            }
            *lengths.entry(key).or_default() += items.len();
        }
    }
}
