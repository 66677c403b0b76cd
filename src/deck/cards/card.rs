//! One distinct card: its fields, and those of them that the engine acts on.

use std::borrow::Cow;
use std::sync::Arc;

use minijinja::value::{Enumerator, Object};

use crate::base::diag::{Diagnostic, Span};
use crate::base::geom::{CardSize, Contour, Size};
use crate::markup::{Markup, spelled_out};
use crate::source::{Parse, Scope, Value, paragraphs_of, text_of};

/// A named value of a card, and where it was set.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: Arc<str>,
    pub value: Value,
    pub span: Span,
}

impl Field {
    pub fn new(name: impl Into<Arc<str>>, value: impl Into<Value>, span: &Span) -> Self {
        Self {
            name: name.into(),
            value: value.into(),
            span: span.clone(),
        }
    }

    /// The same field with another value.
    pub fn with_value(&self, value: impl Into<Value>) -> Self {
        Self::new(self.name.clone(), value, &self.span)
    }

    /// The name and the value, as a template's scope holds them.
    fn to_pair(&self) -> (Arc<str>, Value) {
        (self.name.clone(), self.value.clone())
    }
}

/// What is printed on the back of a card.
#[derive(Clone, Debug, PartialEq)]
pub enum Back {
    None,
    Layout(Arc<str>),
    /// The picture that the `back` field names.
    Picture,
}

impl Back {
    /// The layout that draws it.
    pub fn layout(&self) -> Option<&str> {
        match self {
            Self::None => None,
            Self::Layout(name) => Some(name),
            Self::Picture => Some("picture"),
        }
    }
}

/// One distinct card, however many copies the deck holds.
#[derive(Debug)]
pub struct Card {
    pub name: String,
    /// The name with what sets the card apart, as in "Give 2 (green)", if another card has the same
    /// name.
    pub(super) unique_name: Option<Box<str>>,
    /// The name of its suit in the edition's language, or "".
    pub(super) suit_name: Box<str>,
    /// Copies in one deck; at least 1.
    pub count: u64,
    /// The bounding box of its outline.
    pub size: Size,
    pub contour: Contour,
    pub layout: Arc<str>,
    pub back: Back,
    /// A layout that is drawn over its back.
    pub back_label: Option<Arc<str>>,
    pub fields: Fields,
    /// How its text is read.
    pub markup: Markup,
}

/// A card's fields in the order written. An empty cell is a field whose value is "".
#[derive(Clone, Debug)]
pub struct Fields {
    list: Vec<Field>,
    /// Values from before an edition changed them, so that checks and rules still find the card.
    originals: Vec<(Arc<str>, Value)>,
    /// The card's place among the different cards that are dealt, from 1.
    pub number: Option<u32>,
    /// The entry or row that made the card.
    pub span: Span,
    /// The errors of a card that is kept in spite of them, as in the preview.
    pub faults: Vec<Diagnostic>,
}

impl Fields {
    /// The fields of the entry or row at `span`.
    pub fn new(list: Vec<Field>, span: Span) -> Self {
        Self {
            list,
            originals: Vec::new(),
            number: None,
            span,
            faults: Vec::new(),
        }
    }

    /// Every field, empty ones too.
    pub fn iter(&self) -> impl Iterator<Item = &Field> {
        self.list.iter()
    }

    /// The fields as templates read them, in front of `outer`.
    pub fn scope(&self, outer: &Value) -> Value {
        let fields = self.list.iter().map(Field::to_pair).collect();
        Scope::of_card(fields, self.number, outer)
    }

    /// The field, even if it is empty.
    pub fn find(&self, name: &str) -> Option<&Field> {
        self.list.iter().find(|field| &*field.name == name)
    }

    /// The field, if it has a value.
    pub fn filled(&self, name: &str) -> Option<&Field> {
        let is_blank = |text: &str| text.trim_start().is_empty();
        self.find(name)
            .filter(|field| !field.value.as_str().is_some_and(is_blank))
    }

    /// A field as it is printed, or "" if the card lacks it.
    pub fn text(&self, name: &str) -> Cow<'_, str> {
        self.filled(name)
            .map_or("".into(), |field| text_of(&field.value))
    }

    /// Where a field was set, or else where the card was.
    pub fn span_of(&self, name: &str) -> &Span {
        self.find(name).map_or(&self.span, |field| &field.span)
    }

    /// Whether the card is printed once and never dealt.
    pub fn is_marker(&self) -> bool {
        self.text("kind").eq_ignore_ascii_case("marker")
    }

    /// Whether the card has `count = 0`.
    pub fn is_left_out(&self) -> bool {
        self.filled("count")
            .is_some_and(|count| matches!(u64::parse(&count.value), Ok(0)))
    }

    /// The value that the deck file gave, whatever an edition made of it.
    pub fn original(&self, name: &str) -> Option<&Value> {
        match self.originals.iter().find(|(field, _)| &**field == name) {
            Some((_, original)) => Some(original),
            None => Some(&self.filled(name)?.value),
        }
    }

    /// Makes room for exactly this many more fields. Doubling the list would waste a few hundred
    /// bytes on every card.
    pub fn reserve(&mut self, more: usize) {
        self.list.reserve_exact(more);
    }

    /// Adds a field, or replaces the one of its name.
    pub fn set(&mut self, new: Field) {
        match self.list.iter_mut().find(|field| field.name == new.name) {
            Some(field) => *field = new,
            None => {
                self.reserve(1);
                self.list.push(new);
            }
        }
    }

    /// Sets a field for an edition, and keeps the old value among the originals.
    pub fn change(&mut self, new: Field) {
        if let Some(old) = self.filled(&new.name) {
            self.originals.push(old.to_pair());
        }
        self.set(new);
    }
}

impl Card {
    /// A card with no fields and no back.
    #[cfg(test)]
    pub fn blank(size: Size) -> Self {
        let fields = Fields::new(Vec::new(), Span::whole(""));
        Self {
            name: String::new(),
            count: 1,
            size,
            contour: Contour::Rect,
            layout: "standard".into(),
            back: Back::None,
            back_label: None,
            fields,
            unique_name: None,
            suit_name: "".into(),
            markup: Markup::default(),
        }
    }

    /// The bounding box and the outline together.
    pub fn card_size(&self) -> CardSize {
        CardSize {
            size: self.size,
            contour: self.contour,
        }
    }

    /// A field as it is printed, or "" if the card lacks it.
    pub fn text(&self, field: &str) -> Cow<'_, str> {
        self.fields.text(field)
    }

    /// A field's words, without their markup.
    pub fn plain(&self, field: &str) -> String {
        spelled_out(&self.markup.parse_flat(&self.prose(field)))
    }

    /// The same as `text`, but a list has a line for each value in a deck with rich text.
    pub fn prose(&self, field: &str) -> Cow<'_, str> {
        let value = self.fields.filled(field).filter(|_| self.markup.is_rich);
        let listed = value.and_then(|field| paragraphs_of(&field.value));
        listed.map_or_else(|| self.text(field), Cow::Owned)
    }

    /// The name that messages use, which no other card has.
    pub fn mention(&self) -> &str {
        self.unique_name.as_deref().unwrap_or(&self.name)
    }

    /// For lists of cards: the [label](Self::label), or the [mention](Self::mention) if another
    /// card has the same name.
    pub fn distinct_label(&self) -> String {
        self.unique_name
            .as_deref()
            .map_or_else(|| self.label(), str::to_owned)
    }

    /// Where a field was set, or else where the card was.
    pub fn span_of(&self, field: &str) -> &Span {
        self.fields.span_of(field)
    }

    /// Whether it is printed once and never dealt.
    pub fn is_marker(&self) -> bool {
        self.fields.is_marker()
    }

    /// For an extra: whether it is a spare to replace a lost card, and so keeps the deck's plain
    /// back.
    pub fn is_blank(&self) -> bool {
        self.text("kind").eq_ignore_ascii_case("blank")
    }

    /// How many are printed for `copies` decks.
    pub fn printed(&self, copies: u64) -> u64 {
        if self.is_marker() {
            self.count
        } else {
            self.count.saturating_mul(copies)
        }
    }

    /// The name, followed by the suit if the name does not already give that.
    pub fn label(&self) -> String {
        let suit = &self.suit_name;
        if self.name.to_lowercase().contains(&suit.to_lowercase()) {
            self.name.clone()
        } else {
            format!("{} ({suit})", self.name)
        }
    }

    /// Its name, its count and the fields that have values.
    pub fn to_json(&self) -> serde_json::Value {
        let mut object = serde_json::json!({ "name": self.name, "count": self.count });
        for field in self.fields.iter() {
            let is_written = matches!(&*field.name, "name" | "count");
            if !is_written && field.value.as_str() != Some("") {
                object[&*field.name] = serde_json::json!(field.value);
            }
        }
        object
    }
}

impl Object for Card {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        if key == "count" {
            Some(self.count.into())
        } else {
            self.fields.find(key).map(|field| field.value.clone())
        }
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let names = self.fields.iter().map(|field| field.name.clone().into());
        Enumerator::Values(names.collect())
    }
}
