//! Chooses the field that each column is read into, so that none is taken for something else.

use std::collections::BTreeSet;

use super::column::ImportColumn;
use super::roles::ColumnRole;
use crate::data::plain_name;
use crate::deck::{card_keys, field, imported_layouts, template_names};

/// Names that mean something else in a template.
const RESERVED: &str = "and or not in is if else for true false none loop self card \
    part parts part_label continued";

/// How a template names a field. One of the layouts' `let` names would hide it.
pub fn spelling(field: &str) -> String {
    let mut lets = imported_layouts()
        .iter()
        .filter_map(|it| it.node.get("let"));
    if lets.any(|names| names.get(field).is_some()) {
        return format!("card.{field}");
    }
    field.to_owned()
}

/// A name for each column that a template can spell. A part has that of its whole.
pub fn choose(columns: &[ImportColumn], roles: &[ColumnRole]) -> Vec<String> {
    let mut taken: BTreeSet<String> = columns.iter().map(|it| it.name.clone()).collect();
    let mut fields: Vec<String> = Vec::new();
    for (index, (column, &role)) in columns.iter().zip(roles).enumerate() {
        if column.is_part() {
            fields.push(fields[index - 1].clone());
            continue;
        }
        let mut field =
            wanted(column, role).unwrap_or_else(|| format!("column_{}", column.index + 1));
        while field != column.name && !taken.insert(field.clone()) {
            field.push('_');
        }
        fields.push(field);
    }
    fields
}

fn wanted(column: &ImportColumn, role: ColumnRole) -> Option<String> {
    match role {
        ColumnRole::Count => return Some("count".to_owned()),
        ColumnRole::Setting => return Some(column.name.clone()),
        ColumnRole::Title if column.is_unheaded && column.fullness() == 1.0 => {
            return Some("name".to_owned());
        }
        ColumnRole::Answer if column.is_unheaded => return Some("answer".to_owned()),
        _ => {}
    }
    let plain = plain_name(&column.name);
    // What is left of an emoji is no name.
    let is_odd = |c: char| c == '\u{fe0f}' || c == '\u{20e3}' || (c.is_numeric() && !c.is_ascii());
    if plain.is_empty() || plain.contains(is_odd) {
        return None;
    }
    let is_ours = card_keys().contains(&plain.as_str());
    let is_taken = RESERVED.split_whitespace().any(|name| name == plain)
        || template_names::for_layouts().any(|name| name == plain)
        || (is_ours && !keeps_our_name(column, role));
    Some(if is_taken {
        format!("own_{plain}")
    } else {
        plain
    })
}

/// Whether a column that is named as one of cutdeck's own fields can keep that name.
fn keeps_our_name(column: &ImportColumn, role: ColumnRole) -> bool {
    let is_plain = column.is_plain();
    match column.name.as_str() {
        "name" => is_plain && column.fullness() == 1.0,
        "art" => role == ColumnRole::Picture,
        "suit" => is_plain && role == ColumnRole::TypeLine && column.values().len() <= 24,
        "text" | "short" | "description" | "rank" | "kind" => is_plain,
        name => field::is(name, |field| field.play_only),
    }
}
