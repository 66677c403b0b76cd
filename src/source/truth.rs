//! A spreadsheet's TRUE and FALSE, which are truth values to a condition and words to a reader.
//!
//! Such a cell is an object, so that it works as a condition and still prints as typed. minijinja
//! cannot overload `==`, so `template/comparisons.rs` hands every comparison to a filter.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use minijinja::value::{DynObject, Object, ObjectRepr};

use super::Value;

/// What spreadsheet programs write in a CSV file in other languages, true before false.
const TRANSLATIONS: [(&str, &str); 9] = [
    ("WAHR", "FALSCH"),
    ("VRAI", "FAUX"),
    ("VERDADERO", "FALSO"),
    ("VERDADEIRO", "FALSO"),
    ("VERO", "FALSO"),
    ("WAAR", "ONWAAR"),
    ("PRAWDA", "FAŁSZ"),
    ("SANT", "FALSKT"),
    ("ИСТИНА", "ЛОЖЬ"),
];

/// A cell that is true or false.
#[derive(Debug)]
pub struct TruthCell {
    is_true: bool,
    shown: Box<str>,
}

impl TruthCell {
    /// The cell as a truth value, if it is one.
    pub fn read(cell: &str) -> Option<Value> {
        Some(Value::from_object(Self {
            is_true: meaning(cell)?,
            shown: cell.into(),
        }))
    }

    /// The truth value in `value`, if it came from a cell.
    pub fn of(value: &Value) -> Option<&Self> {
        value.downcast_object_ref()
    }

    /// A boolean in place of such a cell, and any other value as it is.
    pub fn plain(value: &Value) -> Value {
        Self::of(value).map_or_else(|| value.clone(), |truth| truth.is_true.into())
    }

    /// Whether `cell` means the same as `other`: another cell, a boolean, or a word for true or
    /// false in any letter case. `None` if `cell` is not one of these cells.
    pub fn matches(cell: &Value, other: &Value) -> Option<bool> {
        let is_true = Self::of(cell)?.is_true;
        Some(match (Self::of(other), other.as_str()) {
            (Some(other), _) => other.is_true == is_true,
            (None, Some(word)) => meaning(&word.trim().to_uppercase()) == Some(is_true),
            (None, None) => *other == Value::from(is_true),
        })
    }

    /// The word that the sheet shows.
    pub fn shown(&self) -> &str {
        &self.shown
    }

    /// As true as this one, but printed as another word.
    pub fn reworded(&self, shown: &str) -> Value {
        Value::from_object(Self {
            is_true: self.is_true,
            shown: shown.into(),
        })
    }
}

impl Object for TruthCell {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn is_true(self: &Arc<Self>) -> bool {
        self.is_true
    }

    fn custom_cmp(self: &Arc<Self>, other: &DynObject) -> Option<Ordering> {
        Some(self.is_true.cmp(&other.downcast_ref::<Self>()?.is_true))
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

fn meaning(word: &str) -> Option<bool> {
    if word.eq_ignore_ascii_case("true") || TRANSLATIONS.iter().any(|(yes, _)| word == *yes) {
        return Some(true);
    }
    if word.eq_ignore_ascii_case("false") || TRANSLATIONS.iter().any(|(_, no)| word == *no) {
        return Some(false);
    }
    None
}
