//! Picks cards by their fields, for `where` in a deck file and `--where` on the command line.

use std::collections::BTreeSet;
use std::fmt;

use minijinja::value::ValueKind;

use super::card::{Card, Fields};
use crate::base::diag::{Diagnostic, Result, Task, did_you_mean, error, hint};
use crate::deck::Deck;
use crate::markup::{ANKI_OPEN, Markup};
use crate::source::{Entry, TruthCell, Value, composed, folded, integer_range, text_of};

/// A card matches when each named field has one of its listed values.
#[derive(Clone, Debug, Default)]
pub struct Filter(Vec<(String, Vec<String>)>);

impl Filter {
    /// From a `where` table.
    pub fn from_entries(entries: &[Entry]) -> Self {
        let pair = |entry: &Entry| (entry.key.to_string(), entry.node.value());
        Self::from_pairs(entries.iter().map(pair))
    }

    /// Matches the cards with this name, or with one of a list of names.
    pub fn by_name(name: impl Into<Value>) -> Self {
        Self::from_pairs([("name".to_owned(), name.into())])
    }

    /// From fields, each with a value or a list of them.
    pub fn from_pairs(pairs: impl IntoIterator<Item = (String, Value)>) -> Self {
        let choices = |value: Value| match value.try_iter() {
            Ok(items) if value.as_str().is_none() => {
                items.map(|item| text_of(&item).into_owned()).collect()
            }
            _ => vec![text_of(&value).into_owned()],
        };
        let pairs = pairs.into_iter();
        Self(
            pairs
                .map(|(field, value)| (field, choices(value)))
                .collect(),
        )
    }

    /// From `FIELD=VALUE` options. Commas, or naming a field again, give it a choice of values.
    pub fn from_options(options: &[(String, String)]) -> Self {
        let mut filter = Self::default();
        for (field, value) in options {
            let choices = filter.choices_mut(field);
            choices.push(value.clone());
            if value.contains(',') {
                choices.extend(value.split(',').map(|choice| choice.trim().to_owned()));
            }
        }
        filter
    }

    fn choices_mut(&mut self, field: &str) -> &mut Vec<String> {
        let found = self.0.iter().position(|(seen, _)| seen == field);
        let index = found.unwrap_or(self.0.len());
        if found.is_none() {
            self.0.push((field.to_owned(), Vec::new()));
        }
        &mut self.0[index].1
    }

    /// Whether it names no field, and so matches every card.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The fields that it tests.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(field, _)| field.as_str())
    }

    /// Whether the card has one of the listed values in each field.
    pub fn matches(&self, card: &Card) -> bool {
        self.matches_fields(&card.fields)
    }

    /// Like [`Self::matches`], for a card that is not yet validated.
    pub fn matches_fields(&self, fields: &Fields) -> bool {
        let mut conditions = self.0.iter();
        conditions.all(|(name, choices)| has_any(fields, name, choices))
    }

    /// The error for a filter that should have matched a card, and did not.
    pub fn matches_nothing(&self) -> Diagnostic {
        let hint = hint![Task::ListCards, " lists the cards and their fields"];
        error!(UnknownName, "no card has {self}").hint(hint)
    }

    /// Refuses a field that no card has, or a value that no card has in it.
    pub fn validate(&self, deck: &Deck) -> Result<()> {
        for (name, choices) in &self.0 {
            validate_field(name, deck)?;
            validate_choices(name, choices, deck)?;
        }
        Ok(())
    }
}

/// Whether the field has one of the `choices`, now or before an edition changed it.
fn has_any(fields: &Fields, name: &str, choices: &[String]) -> bool {
    let name = spelt_as_in(fields, name);
    let now = fields.filled(name).map(|field| &field.value);
    let absent = if name == "count" { "1" } else { "" };
    let is_chosen = |value: Option<&Value>| match value {
        Some(value) => choices.iter().any(|choice| is_match(value, choice)),
        None => choices.iter().any(|choice| choice == absent),
    };
    is_chosen(now) || is_chosen(fields.original(name))
}

/// The field's name with its accents stored as the card has them.
fn spelt_as_in<'a>(fields: &'a Fields, name: &'a str) -> &'a str {
    if name.is_ascii() {
        return name;
    }
    let wanted = composed(name);
    let mut names = fields.iter().map(|field| &*field.name);
    names.find(|own| composed(own) == wanted).unwrap_or(name)
}

fn validate_field(name: &str, deck: &Deck) -> Result<()> {
    let is_on = |fields: &Fields| fields.find(spelt_as_in(fields, name)).is_some();
    if name == "count" || deck.cards.iter().any(|card| is_on(&card.fields)) {
        return Ok(());
    }
    let fields = deck.cards.iter().flat_map(|card| card.fields.iter());
    let names: BTreeSet<&str> = fields.map(|field| &*field.name).collect();
    Err(error!(UnknownName, "no card has a field `{name}`").hint(did_you_mean(name, names)))
}

fn validate_choices(name: &str, choices: &[String], deck: &Deck) -> Result<()> {
    let occurs = |choice: &String| {
        let alone = std::slice::from_ref(choice);
        deck.cards
            .iter()
            .any(|card| has_any(&card.fields, name, alone))
    };
    // A value with commas is either one value or a list of them.
    let (whole, single): (Vec<_>, Vec<_>) = choices.iter().partition(|choice| choice.contains(','));
    if whole.into_iter().any(occurs) {
        return Ok(());
    }
    let Some(choice) = single.into_iter().find(|choice| !occurs(choice)) else {
        return Ok(());
    };
    let mut values: BTreeSet<_> = deck.cards.iter().map(|card| card.text(name)).collect();
    values.remove("");
    Err(error!(UnknownName, "no card has {name} = {choice}").hint(did_you_mean(choice, values)))
}

/// Letter case and the way that accents are stored are ignored. All spellings of true are equal, a
/// range matches the numbers in it, and a list matches if one of its items does.
fn is_match(value: &Value, choice: &str) -> bool {
    if let (None, Ok(mut items)) = (value.as_str(), value.try_iter()) {
        return items.any(|item| is_match(&item, choice));
    }
    if TruthCell::of(value).is_some() || value.kind() == ValueKind::Bool {
        let wanted = TruthCell::read(&choice.trim().to_uppercase());
        if let Some(same) = wanted.and_then(|wanted| TruthCell::matches(&wanted, value)) {
            return same;
        }
    }
    let mut text = text_of(value);
    if text.starts_with(ANKI_OPEN) {
        text = Markup::default().name(&text).into();
    }
    match (integer_range(choice), text.trim().parse::<i64>()) {
        (Some(range), Ok(number)) => range.contains(&number),
        _ if text.is_ascii() && choice.is_ascii() => {
            text.trim().eq_ignore_ascii_case(choice.trim())
        }
        _ => folded(text.trim()) == folded(choice.trim()),
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut conditions = Vec::new();
        for (name, choices) in &self.0 {
            let mut shown = choices.clone();
            shown.retain(|choice| choices.len() == 1 || !choice.contains(','));
            conditions.push(format!("{name} = {}", shown.join(" or ")));
        }
        f.write_str(&conditions.join(", "))
    }
}
