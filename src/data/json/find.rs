//! Finds the cards in a JSON file: its list, its lines, or whatever a key holds.

use rustc_hash::FxHashSet;

use super::tree::{Json, JsonMember};
use crate::base::diag::{Diagnostic, Report, Result, did_you_mean, error, list, note};
use crate::data::DataOptions;
use crate::data::headings::field_name;

/// The JSON for one card.
pub struct JsonRecord<'a> {
    /// Its key and value, if it is in an object that is keyed by name.
    pub keyed: Option<&'a JsonMember<'a>>,
    pub value: &'a Json<'a>,
}

impl<'a> From<&'a Json<'a>> for JsonRecord<'a> {
    fn from(value: &'a Json<'a>) -> Self {
        Self { keyed: None, value }
    }
}

/// The records among a file's `values`. `is_lines` makes even a lone value one of JSON Lines.
pub fn records<'a>(
    values: &'a [Json<'a>],
    is_lines: bool,
    options: &DataOptions,
    report: &Report,
) -> Result<Vec<JsonRecord<'a>>> {
    if let Some(key) = options.key {
        let holders = under(values.iter().collect(), key)?;
        return Ok(holders.into_iter().flat_map(contents).collect());
    }
    match values {
        [only] if !is_lines => search(only, "", options, report),
        _ => Ok(values.iter().map(JsonRecord::from).collect()),
    }
}

/// The members of a lone object that holds a list for each column, as Squib writes it.
pub fn columns<'a>(values: &'a [Json<'a>]) -> Option<&'a [JsonMember<'a>]> {
    let [only] = values else {
        return None;
    };
    let members = only.members()?;
    let is_names = |it: &&JsonMember| ["name", "title"].contains(&field_name(&it.key).as_str());
    let count = members.iter().find(is_names)?.value.items()?.len();
    let is_column = |it: &JsonMember| it.value.items().is_some_and(|items| items.len() == count);
    members.iter().all(is_column).then_some(members)
}

/// A list's items, an object's members, or else the value itself.
fn contents<'a>(holder: &'a Json<'a>) -> Vec<JsonRecord<'a>> {
    if let Some(items) = holder.items() {
        return items.iter().map(JsonRecord::from).collect();
    }
    let Some(members) = holder.members().filter(|members| !is_card(members)) else {
        return vec![holder.into()];
    };
    let record = |member: &'a JsonMember<'a>| JsonRecord {
        keyed: Some(member),
        value: &member.value,
    };
    members.iter().map(record).collect()
}

fn is_card(members: &[JsonMember]) -> bool {
    let is_name = |it: &JsonMember| field_name(&it.key) == "name" && it.value.members().is_none();
    members.iter().any(is_name)
}

/// What `path` leads to from each of `holders`. Dots part its keys, and lists are gone through.
fn under<'a>(holders: Vec<&'a Json<'a>>, path: &str) -> Result<Vec<&'a Json<'a>>> {
    let objects = holders
        .into_iter()
        .flat_map(|holder| holder.items().unwrap_or(std::slice::from_ref(holder)));
    let members: Vec<&JsonMember> = objects.filter_map(Json::members).flatten().collect();
    let values_of = |key: &str| -> Vec<&'a Json<'a>> {
        let named = members.iter().filter(|member| member.key == key);
        named.map(|member| &member.value).collect()
    };
    let whole = values_of(path);
    if !whole.is_empty() {
        return Ok(whole);
    }
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    let inner = values_of(first);
    if inner.is_empty() {
        let mut keys: Vec<&str> = members.iter().map(|member| &*member.key).collect();
        keys.sort_unstable();
        keys.dedup();
        let fault = error!(UnknownName, "the JSON has no key `{first}`");
        return Err(fault.hint(did_you_mean(first, keys)));
    }
    under(inner, rest)
}

/// The records where no key is given. `path` has led to `holder`, and is empty or ends with a dot.
fn search<'a>(
    holder: &'a Json<'a>,
    path: &str,
    options: &DataOptions,
    report: &Report,
) -> Result<Vec<JsonRecord<'a>>> {
    let Some(members) = holder.members() else {
        return Ok(contents(holder));
    };
    if is_keyed(holder) && are_alike(members) {
        return Ok(contents(holder));
    }
    let holders: Vec<&JsonMember> = members.iter().filter(|it| holds_cards(&it.value)).collect();
    let only = match holders.as_slice() {
        [] => return Ok(contents(holder)),
        [only] => only,
        _ => return Err(several_lists(&holders, path, options)),
    };
    let key = format!("{path}{}", only.key);
    let first = only.value.items().and_then(<[_]>::first);
    if is_card(members) && first.is_some_and(|item| item.members().is_none()) {
        let hint = format!(
            "if that is right, write {}. If the whole object is one card, put [ and ] round it",
            line_choosing(&key, options)
        );
        let file = options.path;
        let taken = note!(
            GuessedColumns,
            "the cards of `{file}` are taken from `{key}`"
        );
        report.push(taken.hint(hint));
    }
    search(&only.value, &(key + "."), options, report)
}

/// Whether the first of these objects shares a key with another, as cards do and sections do not.
fn are_alike(objects: &[JsonMember]) -> bool {
    let mut bodies = objects.iter().filter_map(|it| it.value.members());
    let first = bodies.next().unwrap_or_default();
    let keys: FxHashSet<&str> = first.iter().map(|it| it.key.as_str()).collect();
    bodies.flatten().any(|it| keys.contains(it.key.as_str()))
}

/// Whether it is an object of objects.
fn is_keyed(value: &Json) -> bool {
    let members = value.members().unwrap_or_default();
    !members.is_empty() && members.iter().all(|it| it.value.members().is_some())
}

/// Whether it is a list, an object of objects, or a wrapper round a list of objects.
fn holds_cards(value: &Json) -> bool {
    if let Some(items) = value.items() {
        return !items.is_empty();
    }
    let is_list_of_objects = |member: &JsonMember| {
        let first = member.value.items().and_then(<[_]>::first);
        first.and_then(Json::members).is_some()
    };
    let members = value.members().unwrap_or_default();
    is_keyed(value) || (!is_card(members) && members.iter().any(is_list_of_objects))
}

fn several_lists(holders: &[&JsonMember], path: &str, options: &DataOptions) -> Diagnostic {
    let longest = holders.iter().max_by_key(|it| it.value.written.len());
    let key = format!("{path}{}", longest.map_or("", |member| &member.key));
    let hint = format!(
        "name one, as in {}; for another, add another [[cards]] entry",
        line_choosing(&key, options)
    );
    let parts = Vec::from_iter(holders.iter().map(|it| format!("{path}{}", it.key)));
    let keys = list(parts.iter().map(|key| format!("`{key}`")));
    let file = options.path;
    let fault = error!(SeveralLists, "`{file}` holds several lists: {keys}");
    fault.about(parts).hint(hint)
}

fn line_choosing(key: &str, options: &DataOptions) -> String {
    let key = Some(key);
    DataOptions { key, ..*options }.line()
}
