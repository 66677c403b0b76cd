//! How the values of fields and templates are turned into text.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr, ValueKind};

use crate::base::limits;

/// A value as it is printed and compared.
pub fn text_of(value: &Value) -> Cow<'_, str> {
    if let Some(text) = value.as_str() {
        return text.into();
    }
    match value.kind() {
        ValueKind::Bool => if value.is_true() { "true" } else { "false" }.into(),
        ValueKind::None | ValueKind::Undefined => "".into(),
        ValueKind::Number if !value.is_integer() => f64::try_from(value.clone())
            .map_or_else(|_| value.to_string(), decimal)
            .into(),
        _ => value.to_string().into(),
    }
}

/// A list as text with a line for each of its values; `None` for anything else.
pub fn paragraphs_of(value: &Value) -> Option<String> {
    is_list(value).then(|| {
        let values = items(value).take(limits::CARD_TEXT_BYTES);
        Vec::from_iter(values.map(|value| text_of(&value).into_owned())).join("\n")
    })
}

/// A number to 15 digits, as a spreadsheet shows it: 2 for 2.0, and 0.3 for 0.1 + 0.2.
pub fn decimal(number: f64) -> String {
    let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    rounded.to_string()
}

pub(super) fn is_list(value: &Value) -> bool {
    matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable)
}

/// The items of a list, or the keys of a table.
pub(super) fn items(value: &Value) -> impl Iterator<Item = Value> {
    value.try_iter().into_iter().flatten()
}

/// Whether the value prints as words, and not as brackets and keys.
pub fn is_printable(value: &Value) -> bool {
    value.as_object().is_none() || value.downcast_object_ref::<PrintableList>().is_some()
}

/// A list with no table in it. Templates can loop over it, and it prints as a line for each item.
#[derive(Debug)]
pub struct PrintableList(pub Vec<Value>);

impl Object for PrintableList {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.0.get(key.as_usize()?).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.0.len())
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(text_of)).join("\n"))
    }
}
