//! Finds the cards in a JSON or YAML file: its list, its lines, or whatever a key holds.

use rustc_hash::FxHashSet;

use super::packs::{self, WHOLE_FILE};
use super::tree::{Json, JsonMember};
use crate::base::diag::{Diagnostic, Report, Result, did_you_mean, error, list, note};
use crate::data::DataOptions;
use crate::data::headings::field_name;
use crate::data::options::ask_for_part;

/// The JSON for one card.
pub struct JsonRecord<'a> {
    /// Its key and value, if it is in an object that is keyed by name.
    pub keyed: Option<&'a JsonMember<'a>>,
    pub value: &'a Json<'a>,
    /// What the `*` in `key` stood for.
    pub group: Option<&'a JsonMember<'a>>,
}

impl<'a> From<&'a JsonMember<'a>> for JsonRecord<'a> {
    fn from(member: &'a JsonMember<'a>) -> Self {
        Self {
            keyed: Some(member),
            ..Self::from(&member.value)
        }
    }
}

impl<'a> From<&'a Json<'a>> for JsonRecord<'a> {
    fn from(value: &'a Json<'a>) -> Self {
        Self {
            keyed: None,
            value,
            group: None,
        }
    }
}

/// What the values at the top of a file are.
#[derive(Clone, Copy, PartialEq)]
pub enum TopValues {
    /// One for each card, as in JSON Lines.
    Cards,
    /// Each may hold many cards.
    Documents,
}

/// The records among a file's `values`.
pub fn records<'a>(
    values: &'a [Json<'a>],
    top: TopValues,
    options: &DataOptions,
    report: &Report,
) -> Result<Vec<JsonRecord<'a>>> {
    if let Some(key) = options.key {
        let all = values.iter().collect();
        let holders = match key {
            WHOLE_FILE if top == TopValues::Cards => {
                return Ok(values.iter().map(JsonRecord::from).collect());
            }
            WHOLE_FILE => all,
            "*" => return Ok(in_groups(all)),
            _ => match key.strip_suffix(".*") {
                Some(path) => return under(all, path).map(in_groups),
                None => under(all, key)?,
            },
        };
        return Ok(holders.into_iter().flat_map(contents).collect());
    }
    let is_one_of_several = values.len() > 1 || options.several.is_some();
    let mut records = Vec::new();
    let mut path = String::new();
    for value in values {
        if top == TopValues::Cards || (is_one_of_several && is_one_card(value)) {
            records.push(value.into());
        } else {
            path.clear();
            records.extend(contents(search(value, &mut path, options, report)?));
        }
    }
    if options.is_survey() {
        packs::check(&records, &path, options.path)?;
    }
    Ok(records)
}

/// The cards under every key of the `holders`.
fn in_groups<'a>(holders: Vec<&'a Json<'a>>) -> Vec<JsonRecord<'a>> {
    let mut records = Vec::new();
    for group in holders.into_iter().filter_map(Json::members).flatten() {
        records.extend(contents(&group.value).into_iter().map(|record| JsonRecord {
            group: Some(group),
            ..record
        }));
    }
    records
}

/// Whether one of several files or documents is a card itself, and not a holder of cards.
fn is_one_card(value: &Json) -> bool {
    let members = value.members().unwrap_or_default();
    let mut plain = members.iter().filter(|it| it.value.is_scalar()).peekable();
    let has_plain = plain.peek().is_some();
    let is_named = plain.any(is_name_or_title);
    let wraps_objects = |it: &JsonMember| is_keyed(&it.value) || is_list_of_objects(it);
    let is_pack = |it: &JsonMember| field_name(&it.key) == "cards" && !it.value.is_scalar();
    !members.iter().any(is_pack) && (is_named || (has_plain && !members.iter().any(wraps_objects)))
}

fn is_name_or_title(member: &JsonMember) -> bool {
    ["name", "title"].contains(&field_name(&member.key).as_str())
}

fn is_list_of_objects(member: &JsonMember) -> bool {
    let first = member.value.items().and_then(<[_]>::first);
    first.and_then(Json::members).is_some()
}

/// The members of a lone object that holds a list for each column, as Squib writes it.
pub fn columns<'a>(values: &'a [Json<'a>]) -> Option<&'a [JsonMember<'a>]> {
    let [only] = values else {
        return None;
    };
    let members = only.members()?;
    let count = members
        .iter()
        .find(|it| is_name_or_title(it))?
        .value
        .items()?
        .len();
    let is_column = |it: &JsonMember| it.value.items().is_some_and(|items| items.len() == count);
    members.iter().all(is_column).then_some(members)
}

/// A list's items, an object's members, or else the value itself.
fn contents<'a>(holder: &'a Json<'a>) -> Vec<JsonRecord<'a>> {
    if let Some(items) = holder.items() {
        return named_items(items).unwrap_or_else(|| items.iter().map(JsonRecord::from).collect());
    }
    let Some(members) = holder.members().filter(|members| !is_card(members)) else {
        return vec![holder.into()];
    };
    members.iter().map(JsonRecord::from).collect()
}

/// The cards of a list in which each is under its own name, as in `- Oak: { cost: 2 }`.
fn named_items<'a>(items: &'a [Json<'a>]) -> Option<Vec<JsonRecord<'a>>> {
    let lone_member = |item: &'a Json<'a>| item.members().filter(|it| it.len() == 1)?.first();
    let members: Vec<&JsonMember> = items.iter().map(lone_member).collect::<Option<_>>()?;
    let keys = FxHashSet::from_iter(members.iter().map(|it| field_name(&it.key)));
    let are_bodies = members.iter().all(|it| it.value.members().is_some());
    let are_names =
        are_bodies && keys.len() > 1 && keys.len() * 2 > members.len() && !keys.contains("name");
    are_names.then(|| members.into_iter().map(JsonRecord::from).collect())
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
        // Packs may be keyed by their names.
        let bodies = Vec::from_iter(members.iter().map(|member| &member.value));
        let has_first = |body: &&Json| {
            body.members()
                .is_some_and(|its| its.iter().any(|it| it.key == first))
        };
        if bodies.iter().all(|body| body.members().is_some()) && bodies.iter().any(has_first) {
            return under(bodies, path);
        }
        let mut keys: Vec<&str> = members.iter().map(|member| &*member.key).collect();
        keys.sort_unstable();
        keys.dedup();
        let fault = error!(UnknownName, "the file has no key `{first}`");
        return Err(fault.hint(did_you_mean(first, keys)));
    }
    under(inner, rest)
}

/// What holds the cards, where no key is given. Each key on the way is added to `path`, with a dot.
fn search<'a>(
    holder: &'a Json<'a>,
    path: &mut String,
    options: &DataOptions,
    report: &Report,
) -> Result<&'a Json<'a>> {
    let Some(members) = holder.members() else {
        return Ok(holder);
    };
    if is_keyed(holder) && are_alike(members) {
        return Ok(holder);
    }
    let holders: Vec<&JsonMember> = members.iter().filter(|it| holds_cards(&it.value)).collect();
    let only = match holders.as_slice() {
        [] => return Ok(holder),
        [only] => only,
        _ => return Err(several_lists(&holders, members.len(), path, options)),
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
    *path = key + ".";
    search(&only.value, path, options, report)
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
    let members = value.members().unwrap_or_default();
    is_keyed(value) || (!is_card(members) && members.iter().any(is_list_of_objects))
}

/// Whether it is an object of suits or the like, each with something for its numbered ranks.
fn has_ranks(value: &Json) -> bool {
    let is_rank = |it: &JsonMember| it.key.parse::<u8>().is_ok();
    let is_suit = |it: &JsonMember| {
        it.value
            .members()
            .is_some_and(|its| its.iter().any(is_rank))
    };
    value.members().is_some_and(|its| its.iter().all(is_suit))
}

/// The `holders` are among an object's `key_count` keys.
fn several_lists(
    holders: &[&JsonMember],
    key_count: usize,
    path: &str,
    options: &DataOptions,
) -> Diagnostic {
    let parts = Vec::from_iter(holders.iter().map(|it| format!("{path}{}", it.key)));
    let keys = list(parts.iter().map(|key| format!("`{key}`")));
    let message = format!("`{}` holds several lists: {keys}", options.path);
    if options.is_survey() {
        let mut choices = parts;
        for (choice, holder) in choices.iter_mut().zip(holders) {
            if has_ranks(&holder.value) {
                *choice += ".*";
            }
        }
        if holders.len() == key_count && holders.iter().all(|it| it.value.items().is_some()) {
            choices.push(format!("{path}*"));
        }
        return ask_for_part(error!(Unsettled, "{message}"), choices);
    }
    let length = |value: &Json| (value.written.len(), contents(value).len());
    let longest = holders.iter().max_by_key(|it| length(&it.value));
    let key = format!("{path}{}", longest.map_or("", |member| &member.key));
    let hint = format!(
        "name one, as in {}; for another, add another [[cards]] entry",
        line_choosing(&key, options)
    );
    error!(SeveralLists, "{message}").about(parts).hint(hint)
}

fn line_choosing(key: &str, options: &DataOptions) -> String {
    let key = Some(key);
    DataOptions { key, ..*options }.line()
}
