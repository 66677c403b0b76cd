//! An assignment: a key that sets a field on cards, to a plain value or by a template.

use super::card::{Field, Fields};
use crate::base::diag::{Diagnostic, Result, error};
use crate::source::{Entry, Template, Value};

/// A key of an entry, ready to be applied to each of its cards.
pub struct Assignment {
    pub field: Field,
    pub template: Option<Template>,
    /// Whether the key is in `[card]`, and so yields to every other value.
    is_default: bool,
}

impl Assignment {
    /// Compiles the value if it is a template.
    pub fn read(entry: &Entry, is_default: bool) -> Result<Self> {
        let span = &entry.node.span;
        let template = match entry.node.as_str() {
            Some(text) if Template::is_in(text) => Some(Template::new(text, span)?),
            _ => None,
        };
        Ok(Self {
            field: Field::new(entry.key.clone(), entry.node.value(), span),
            template,
            is_default,
        })
    }

    /// An entry's `own` keys, and then the `defaults` that it does not set.
    pub fn read_all(own: &[&Entry], defaults: &[&Entry]) -> impl Iterator<Item = Result<Self>> {
        let is_unset = |default: &&&Entry| own.iter().all(|entry| entry.key != default.key);
        let defaults = defaults.iter().filter(is_unset);
        let own = own.iter().map(|entry| Self::read(entry, false));
        own.chain(defaults.map(|entry| Self::read(entry, true)))
    }

    /// The names that its template reads.
    pub fn reads(&self) -> impl Iterator<Item = &String> {
        self.template.iter().flat_map(|template| &template.reads)
    }

    /// The field as it comes out for this card.
    pub fn field_for(&self, card: &Fields, globals: &Value) -> Result<Field> {
        Ok(match &self.template {
            Some(template) => self.field.with_value(template.eval(&card.scope(globals))?),
            None => self.field.clone(),
        })
    }

    /// Whether to make the assignment on this card. With `row_wins`, a value that the card has is
    /// kept.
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

/// Puts each template after the keys that it reads, otherwise keeping the order written. A cycle
/// is added to `faults`, and the keys from there on stay as written.
pub fn in_dependency_order(
    mut waiting: Vec<Assignment>,
    faults: &mut Vec<Diagnostic>,
) -> Vec<Assignment> {
    let mut ordered = Vec::new();
    while let Some(first) = waiting.first() {
        let Some(ready) = first_ready(&waiting) else {
            let Field { name, span, .. } = &first.field;
            let cycle = error!(
                Cycle,
                "the template for `{name}` depends on itself through other fields"
            );
            faults.push(cycle.at(span).hint("give one of them a plain value"));
            ordered.append(&mut waiting);
            break;
        };
        ordered.push(waiting.remove(ready));
    }
    ordered
}

/// The first assignment that reads no field which is still waiting. A name that its template also
/// sets itself counts as read, unless that would make a cycle.
fn first_ready(waiting: &[Assignment]) -> Option<usize> {
    let is_free = |assignment: &Assignment| {
        let lookups = assignment.template.iter().flat_map(Template::lookups);
        !assignment.waits_for(lookups, waiting)
    };
    let is_likely_free =
        |assignment: &Assignment| !assignment.waits_for(assignment.reads(), waiting);
    waiting
        .iter()
        .position(is_free)
        .or_else(|| waiting.iter().position(is_likely_free))
}
