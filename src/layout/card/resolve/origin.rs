//! Finds the place in the user's files at which a fault of a text or a property can be mended.

use std::sync::Arc;

use super::Resolver;
use crate::base::diag::{Diagnostic, Span};
use crate::deck::{LayoutItem, Prop};
use crate::source::{Template, Value, paragraphs_of, text_of};

impl<'c> Resolver<'_, 'c> {
    /// Records which template gave a name its value, so that `origin` can follow it.
    pub(super) fn define(&mut self, name: &'c str, prop: &'c Prop<Value>) {
        if let Prop::Computed(template) = prop {
            self.definitions.push((name, template));
        }
    }

    /// The field that `prop` took this text from, and its place. It is the longest field whose
    /// value appears in the text, of those that the template reads directly or through a `let` or
    /// a `repeat`.
    pub(super) fn origin(
        &self,
        text: &str,
        prop: &Prop<String>,
        item: &LayoutItem,
    ) -> (Option<Arc<str>>, Span) {
        let Prop::Computed(template) = prop else {
            return (None, item.span.clone());
        };
        let mut reads = Vec::from_iter(template.reads.iter().map(String::as_str));
        for (name, definition) in self.definitions.iter().rev() {
            if reads.contains(name) {
                reads.extend(definition.reads.iter().map(String::as_str));
            }
        }
        reads.extend(self.spec.is_picture_back().then_some("back"));

        let fields = self.spec.card.fields.iter();
        let read = fields.filter(|field| reads.contains(&&*field.name));
        let printed = read.filter_map(|field| {
            let value =
                paragraphs_of(&field.value).map_or_else(|| text_of(&field.value), Into::into);
            (!value.is_empty() && text.contains(&*value)).then_some((value.len(), field))
        });
        let deck = self.context.deck;
        match printed.max_by_key(|(length, _)| *length) {
            Some((_, field)) => (Some(field.name.clone()), field.span.clone()),
            None if text == deck.name => (None, deck.name_span.clone()),
            None => (None, item.span.clone()),
        }
    }

    /// Where a template is just a cell of the card's row, a bad value is that cell's fault.
    pub(super) fn at_cell(&self, mut fault: Diagnostic, template: &Template) -> Diagnostic {
        if let Some(name) = template.lone_name()
            && let Some(field) = self.spec.card.fields.find(name)
            && field.span.is_cell()
        {
            fault.span = Some(field.span.clone());
        }
        fault
    }
}
