//! JSON's values as templates take them.

use std::fmt;
use std::sync::Arc;

use minijinja::value::{Enumerator, Object, ObjectRepr};

use super::tree::{Json, Shape};
use crate::source::{Value, plain_line_ends, text_of};

/// A list with no object in it. Templates can walk it, and it prints as a line for each item.
#[derive(Debug)]
struct Lines(Vec<Value>);

impl Object for Lines {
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
        let lines: Vec<_> = self.0.iter().map(text_of).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// The value. `null` is "", and a number that would print otherwise than it is written is text.
pub fn of(json: &Json) -> Value {
    match &json.shape {
        Shape::Text(text) => plain_line_ends(text).into(),
        Shape::Word => word(json.written),
        Shape::List(items) => {
            let values: Vec<Value> = items.iter().map(of).collect();
            if values.iter().all(is_printable) {
                Value::from_object(Lines(values))
            } else {
                values.into()
            }
        }
        Shape::Object(members) => {
            Value::from_pairs(members.iter().map(|it| (it.key.as_str(), of(&it.value))))
        }
    }
}

/// Whether the value prints as words, and not as brackets and keys.
pub fn is_printable(value: &Value) -> bool {
    value.as_object().is_none() || value.downcast_object_ref::<Lines>().is_some()
}

fn word(written: &str) -> Value {
    if written == "null" {
        return "".into();
    }
    let flag = written.parse::<bool>().map(Value::from);
    let value = flag
        .or_else(|_| written.parse::<i64>().map(Value::from))
        .or_else(|_| written.parse::<f64>().map(Value::from));
    let exact = value.ok().filter(|value| text_of(value) == written);
    exact.unwrap_or_else(|| written.into())
}
