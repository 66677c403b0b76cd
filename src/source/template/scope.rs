//! The names that a template is given, in layers of which the innermost wins.

use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Object, ValueKind};

/// Names for templates to read, in front of those of an outer scope.
#[derive(Debug)]
pub struct Scope {
    names: Vec<(Arc<str>, Value)>,
    outer: Value,
    /// Set if the names are a card's fields: its number, or "".
    number: Option<Value>,
}

impl Scope {
    /// The table through which a template reaches any field, whatever it is called and whatever
    /// hides it: `card['2nd effect']`, `card.index`.
    pub const CARD: &str = "card";

    /// The name of a table, behind a card's fields, of what else `card` offers. No template can
    /// spell it.
    pub const BEHIND_CARD: &str = "card.";
    /// The key of `card` that gives its place in the deck, unless a field has the name.
    pub const NUMBER: &str = "number";
    /// A name that is given only where a list is to print as paragraphs.
    pub const RICH: &str = "rich.";
    /// The name of a function that translates a value as it is printed. No template can spell it.
    pub const TRANSLATOR: &str = "translator.";

    /// The scope as a template takes it. Of two equal names, the later wins.
    pub fn value(names: Vec<(Arc<str>, Value)>, outer: &Value) -> Value {
        Value::from_object(Self {
            names,
            outer: outer.clone(),
            number: None,
        })
    }

    /// The same, for a card's own fields.
    pub fn of_card(fields: Vec<(Arc<str>, Value)>, number: Option<u32>, outer: &Value) -> Value {
        Value::from_object(Self {
            names: fields,
            outer: outer.clone(),
            number: Some(number.map_or_else(|| "".into(), Value::from)),
        })
    }

    /// The table called `name`, past any plain value that hides it. A `Deck` column has no `name`
    /// in it, so `deck.name` can only mean the deck's.
    pub(super) fn table(scope: &Value, name: &str) -> Option<Value> {
        let Some(scope) = scope.downcast_object_ref::<Self>() else {
            return scope.get_attr(name).ok().filter(is_table);
        };
        match scope.own(name) {
            Some(table) if is_table(table) => Some(table.clone()),
            _ if name == Self::CARD
                && let Some(number) = &scope.number =>
            {
                let behind = scope.outer.get_attr(Self::BEHIND_CARD).unwrap_or_default();
                let behind = Self::value(vec![(Self::NUMBER.into(), number.clone())], &behind);
                Some(Self::value(scope.names.clone(), &behind))
            }
            _ => Self::table(&scope.outer, name),
        }
    }

    fn own(&self, name: &str) -> Option<&Value> {
        let (_, value) = self.names.iter().rev().find(|(own, _)| &**own == name)?;
        Some(value)
    }
}

fn is_table(value: &Value) -> bool {
    value.kind() == ValueKind::Map
}

impl Object for Scope {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        match self.own(key) {
            Some(value) => Some(value.clone()),
            None => self
                .outer
                .get_attr(key)
                .ok()
                .filter(|value| !value.is_undefined()),
        }
    }
}
