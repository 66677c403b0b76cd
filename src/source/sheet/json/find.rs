//! Finds the cards in a JSON file: its list, its lines, or whatever a key holds.

use super::tree::{Json, Member};
use crate::diag::{Diagnostic, Result, did_you_mean, error, list};
use crate::source::sheet::Options;
use crate::source::sheet::headings::field_name;

/// What gives one card.
pub struct Record<'a> {
    /// The member that it is, in an object that is keyed by name.
    pub keyed: Option<&'a Member<'a>>,
    pub value: &'a Json<'a>,
}

impl<'a> From<&'a Json<'a>> for Record<'a> {
    fn from(value: &'a Json<'a>) -> Self {
        Self { keyed: None, value }
    }
}

/// The records among a file's `values`. `is_lines` makes even a lone value one of JSON Lines.
pub fn records<'a>(
    values: &'a [Json<'a>],
    is_lines: bool,
    options: &Options,
) -> Result<Vec<Record<'a>>> {
    if let Some(key) = options.key {
        let holders = under(values.iter().collect(), key)?;
        return Ok(holders.into_iter().flat_map(contents).collect());
    }
    match values {
        [only] if !is_lines => search(only, "", options),
        _ => Ok(values.iter().map(Record::from).collect()),
    }
}

/// A list's items, an object's members, or else the value itself.
fn contents<'a>(holder: &'a Json<'a>) -> Vec<Record<'a>> {
    if let Some(items) = holder.items() {
        return items.iter().map(Record::from).collect();
    }
    let Some(members) = holder.members().filter(|members| !is_card(members)) else {
        return vec![holder.into()];
    };
    let record = |member: &'a Member<'a>| Record {
        keyed: Some(member),
        value: &member.value,
    };
    members.iter().map(record).collect()
}

fn is_card(members: &[Member]) -> bool {
    let is_name = |it: &Member| field_name(&it.key) == "name" && it.value.members().is_none();
    members.iter().any(is_name)
}

/// What `path` leads to from each of `holders`. Dots part its keys, and lists are gone through.
fn under<'a>(holders: Vec<&'a Json<'a>>, path: &str) -> Result<Vec<&'a Json<'a>>> {
    let objects = holders
        .into_iter()
        .flat_map(|holder| holder.items().unwrap_or(std::slice::from_ref(holder)));
    let members: Vec<&Member> = objects.filter_map(Json::members).flatten().collect();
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
        return Err(error!("the JSON has no key `{first}`").hint(did_you_mean(first, keys)));
    }
    under(inner, rest)
}

/// The records where no key is given. `path` has led to `holder`, and is empty or ends with a dot.
fn search<'a>(holder: &'a Json<'a>, path: &str, options: &Options) -> Result<Vec<Record<'a>>> {
    let Some(members) = holder.members() else {
        return Ok(contents(holder));
    };
    if members.len() > 1 && is_keyed(holder) && !members.iter().any(|it| is_keyed(&it.value)) {
        return Ok(contents(holder));
    }
    let holders: Vec<&Member> = members.iter().filter(|it| holds_cards(&it.value)).collect();
    match holders.as_slice() {
        [] => Ok(contents(holder)),
        [only] => search(&only.value, &format!("{path}{}.", only.key), options),
        // Some cards of an object that is keyed by name may hold lists of their own.
        _ if is_keyed(holder) && !holders.iter().all(|it| is_keyed(&it.value)) => {
            Ok(contents(holder))
        }
        _ => Err(several_lists(&holders, path, options)),
    }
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
    let is_list_of_objects = |member: &Member| {
        let first = member.value.items().and_then(<[_]>::first);
        first.and_then(Json::members).is_some()
    };
    let members = value.members().unwrap_or_default();
    is_keyed(value) || (!is_card(members) && members.iter().any(is_list_of_objects))
}

fn several_lists(holders: &[&Member], path: &str, options: &Options) -> Diagnostic {
    let longest = holders.iter().max_by_key(|it| it.value.written.len());
    let key = longest.map(|member| format!("{path}{}", member.key));
    let chosen = Options {
        key: key.as_deref(),
        ..*options
    };
    let hint = format!(
        "name one, as in {}; for another, add another [[cards]] entry",
        chosen.line()
    );
    let keys = list(holders.iter().map(|it| format!("`{path}{}`", it.key)));
    error!("`{}` holds several lists: {keys}", options.path).hint(hint)
}
