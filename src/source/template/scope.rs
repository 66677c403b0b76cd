//! The names that a template is given, in layers of which the innermost wins.

use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Object, ValueKind};

/// Names for templates to read, in front of those of an outer scope.
#[derive(Debug)]
pub struct Scope {
    names: Vec<(Arc<str>, Value)>,
    outer: Value,
    /// Set if the names are a card's fields. It is the card's number, or "" if it has none.
    number: Option<Value>,
}

impl Scope {
    /// The table through which a template reaches any field, whatever it is called and whatever
    /// hides it: `card['2nd effect']`, `card.index`.
    pub const CARD: &str = "card";

    /// The name of a table of further keys for `card`, which a field of the same name hides. The
    /// dot in this name, and in those below, keeps templates from spelling them.
    pub const BEHIND_CARD: &str = "card.";
    /// The key of `card` that gives its place in the deck, unless a field has the name.
    pub const NUMBER: &str = "number";
    /// A name that is given only where a list is to print as paragraphs.
    pub const RICH: &str = "rich.";
    /// The name of a function that translates a value as it is printed.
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
        let Some(layer) = scope.downcast_object_ref::<Self>() else {
            return scope.get_attr(name).ok().filter(is_table);
        };
        match layer.own(name) {
            Some(table) if is_table(table) => Some(table.clone()),
            _ if name == Self::CARD && layer.number.is_some() => {
                Some(Value::from_object(CardKeys(scope.downcast_object()?)))
            }
            _ => Self::table(&layer.outer, name),
        }
    }

    fn own(&self, name: &str) -> Option<&Value> {
        let (_, value) = self.names.iter().rfind(|(own, _)| &**own == name)?;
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
        let mut layer = &**self;
        loop {
            if let Some(value) = layer.own(key) {
                return Some(value.clone());
            }
            match layer.outer.downcast_object_ref() {
                Some(outer) => layer = outer,
                None => return layer.outer.as_object()?.get_value_by_str(key),
            }
        }
    }
}

/// The table [`Scope::CARD`]: a view of the layer that holds a card's fields.
#[derive(Debug)]
struct CardKeys(Arc<Scope>);

impl Object for CardKeys {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let (card, key) = (&self.0, key.as_str()?);
        match card.own(key) {
            Some(field) => Some(field.clone()),
            None if key == Scope::NUMBER => card.number.clone(),
            None => {
                let further = card.outer.get_attr(Scope::BEHIND_CARD).ok()?;
                further.as_object()?.get_value_by_str(key)
            }
        }
    }
}
