//! A key that sets a field on cards, with a plain value or a template.

use super::card::{Field, Fields};
use super::numbers::Numbers;
use crate::base::diag::{Result, error};
use crate::source::{Entry, Template, Value};

/// A key of an entry, ready to be applied to each of its cards.
pub struct Setting {
    pub field: Field,
    pub template: Option<Template>,
    /// Whether it is from `[card]`, and so yields to everything else.
    is_default: bool,
}

impl Setting {
    /// Compiles the value if it is a template.
    pub fn read(entry: &Entry) -> Result<Self> {
        let span = &entry.node.span;
        let template = match entry.node.as_str() {
            Some(text) if Template::is_in(text) => Some(Template::new(text, span)?),
            _ => None,
        };
        let field = Field {
            name: entry.key.clone(),
            value: entry.node.value(),
            span: span.clone(),
        };
        Ok(Self {
            field,
            template,
            is_default: false,
        })
    }

    /// The same, for a key of `[card]`.
    pub fn read_default(entry: &Entry) -> Result<Self> {
        Ok(Self {
            is_default: true,
            ..Self::read(entry)?
        })
    }

    /// The names that its template reads.
    pub fn reads(&self) -> impl Iterator<Item = &String> {
        self.template.iter().flat_map(|template| &template.reads)
    }

    /// Whether its value can depend on how the cards are numbered.
    pub fn reads_numbers(&self) -> bool {
        self.template.as_ref().is_some_and(Numbers::are_read_by)
    }

    /// The field as it comes out for this card.
    pub fn field_for(&self, card: &Fields, globals: &Value) -> Result<Field> {
        let Some(template) = &self.template else {
            return Ok(self.field.clone());
        };

        Ok(Field {
            value: template.eval(&card.scope(globals))?,
            ..self.field.clone()
        })
    }

    /// Whether it is set on this card. With `row_wins`, a value that the card has is kept.
    pub fn applies_to(&self, card: &Fields, row_wins: bool) -> bool {
        let name = &*self.field.name;
        // `art = "art/{{ art }}.svg"` rewrites a column, and leaves its empty cells empty.
        if self.reads().any(|read| read == name) && card.find(name).is_some() {
            return card.filled(name).is_some();
        }
        card.filled(name).is_none() || !(row_wins || self.is_default)
    }

    /// Whether one of `names`, other than its own, is a field that one of `others` sets.
    fn waits_for<'a>(&self, mut names: impl Iterator<Item = &'a String>, others: &[Self]) -> bool {
        let is_pending = |name: &str| others.iter().any(|other| &*other.field.name == name);
        names.any(|name| **name != *self.field.name && is_pending(name))
    }
}

/// Puts each template after the keys that it reads, otherwise keeping the order written.
pub fn in_dependency_order(mut waiting: Vec<Setting>) -> Result<Vec<Setting>> {
    let mut ordered = Vec::new();
    while let Some(first) = waiting.first() {
        let Some(ready) = first_ready(&waiting) else {
            let Field { name, span, .. } = &first.field;
            let cycle = error!(
                Cycle,
                "the template for `{name}` depends on itself through other fields"
            );
            return Err(cycle.at(span).hint("give one of them a plain value"));
        };
        ordered.push(waiting.remove(ready));
    }
    Ok(ordered)
}

/// A template waits even for a name that it also sets, unless that would make a cycle.
fn first_ready(waiting: &[Setting]) -> Option<usize> {
    let is_free = |setting: &Setting| {
        let lookups = setting.template.iter().flat_map(Template::lookups);
        !setting.waits_for(lookups, waiting)
    };
    let is_likely_free = |setting: &Setting| !setting.waits_for(setting.reads(), waiting);
    waiting
        .iter()
        .position(is_free)
        .or_else(|| waiting.iter().position(is_likely_free))
}
