//! The names and functions that a rules file can use.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::{Arc, Mutex, PoisonError};

use minijinja::value::Kwargs;
use minijinja::{Error, ErrorKind};

use super::named;
use crate::deck::given::Globals;
use crate::deck::{Card, Deck, Filter, Words};
use crate::markup;
use crate::source::Value;

type Called<T> = std::result::Result<T, Error>;

/// Every name, with its value.
pub fn names(deck: &Deck) -> Vec<(Arc<str>, Value)> {
    let cards = Cards(deck.cards.as_slice().into());
    let headings = glossary_headings(&deck.words);
    let mut names: Vec<(&str, Value)> = vec![
        ("name", deck.name.as_str().into()),
        ("total", deck.total().into()),
        (
            "suits",
            deck.suits.iter().map(|suit| suit.name.as_str()).collect(),
        ),
        ("cards", deck.cards.iter().map(as_value).collect()),
        ("card", cards.card_function()),
        ("show", cards.show_function()),
        ("count", cards.over_matches(count)),
        ("find", cards.over_matches(find)),
        (
            "glossary",
            cards.over_matches(move |found| glossary(found, &headings)),
        ),
        ("components", cards.over_matches(components)),
    ];
    for name in Globals::NAMES {
        names.push((name, deck.globals.get_attr(name).unwrap_or_default()));
    }
    names
        .into_iter()
        .map(|(name, value)| (name.into(), value))
        .collect()
}

/// The deck's cards, for functions that outlive a borrow of it.
#[derive(Clone)]
struct Cards(Arc<[Arc<Card>]>);

/// A card that a function's arguments pick.
struct Match<'a> {
    /// Its place in the deck.
    index: usize,
    card: &'a Arc<Card>,
    copies: u64,
}

/// What a function has given, by its arguments. Each call searches the deck, and a loop may repeat it.
#[derive(Default)]
struct Answers(Mutex<BTreeMap<String, Value>>);

impl Answers {
    fn get(
        &self,
        name: &str,
        kwargs: &Kwargs,
        find: impl FnOnce() -> Called<Value>,
    ) -> Called<Value> {
        let mut key = format!("{name:?}");
        for argument in kwargs.args() {
            key += &format!(" {argument}={:?}", kwargs.get::<Value>(argument)?);
        }
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(match known.entry(key) {
            Entry::Occupied(entry) => entry.get().clone(),
            Entry::Vacant(entry) => entry.insert(find()?).clone(),
        })
    }
}

impl Cards {
    /// `card("Name", suit = "red")`
    fn card_function(&self) -> Value {
        let cards = self.clone();
        let answers = Answers::default();
        Value::from_function(move |name: &str, kwargs: Kwargs| -> Called<Value> {
            answers.get(name, &kwargs, || {
                let index = cards.index_of(name, &cards.filter(&kwargs)?)?;
                Ok(as_value(&cards.0[index]))
            })
        })
    }

    /// `show(card, "Caption", back = true, width = "50mm")`
    fn show_function(&self) -> Value {
        let cards = self.clone();
        Value::from_function(move |card: &Value, caption: Option<&str>, kwargs: Kwargs| {
            cards.show(card, caption.unwrap_or(""), &kwargs)
        })
    }

    /// A function that picks cards by its arguments, and gives `summarise` of them.
    fn over_matches(&self, summarise: impl Fn(&[Match]) -> Value + Send + Sync + 'static) -> Value {
        let cards = self.clone();
        let answers = Answers::default();
        Value::from_function(move |kwargs: Kwargs| -> Called<Value> {
            answers.get("", &kwargs, || Ok(summarise(&cards.matching(&kwargs)?)))
        })
    }

    /// The Markdown for a figure of `card`, which is a card or its name.
    fn show(&self, card: &Value, caption: &str, kwargs: &Kwargs) -> Called<Value> {
        let position = |card: Arc<Card>| self.0.iter().position(|other| Arc::ptr_eq(other, &card));
        let index = match card.downcast_object().and_then(position) {
            Some(index) => index,
            None => self.index_of(&card.to_string(), &Filter::default())?,
        };
        let is_back = kwargs.get::<Option<bool>>("back")?.unwrap_or(false);
        let width = match kwargs.get::<Option<&str>>("width")? {
            Some(width) => format!("{{width={width}}}"),
            None => String::new(),
        };
        kwargs.assert_all_used()?;
        let side = if is_back { "back" } else { "card" };
        let caption = markup::escape(caption);
        Ok(Value::from_safe_string(format!(
            "![]({side}:#{index} \"{caption}\"){width}"
        )))
    }

    fn index_of(&self, name: &str, filter: &Filter) -> Called<usize> {
        named(&self.0, name, filter).map_err(|fault| {
            let hint = fault.hint.unwrap_or_default().words();
            Error::new(
                ErrorKind::InvalidOperation,
                format!("{}; {hint}", fault.message),
            )
        })
    }

    fn filter(&self, kwargs: &Kwargs) -> Called<Filter> {
        let mut pairs = Vec::new();
        for name in kwargs.args() {
            if name != "count" && self.0.iter().all(|card| card.fields.find(name).is_none()) {
                let message = format!("no card has a field `{name}`");
                return Err(Error::new(ErrorKind::InvalidOperation, message));
            }
            pairs.push((name.to_owned(), kwargs.get::<Value>(name)?));
        }
        Ok(Filter::from_pairs(pairs))
    }

    /// Markers match only when they are asked for, by kind or by name.
    fn matching(&self, kwargs: &Kwargs) -> Called<Vec<Match<'_>>> {
        let filter = self.filter(kwargs)?;
        let with_markers = filter
            .fields()
            .any(|field| matches!(field, "kind" | "name"));
        let mut found = Vec::new();
        for (index, card) in self.0.iter().enumerate() {
            if filter.matches(card) && (with_markers || !card.is_marker()) {
                found.push(Match {
                    index,
                    card,
                    copies: card.count,
                });
            }
        }
        Ok(found)
    }
}

fn as_value(card: &Arc<Card>) -> Value {
    Value::from_dyn_object(card.clone())
}

fn count(found: &[Match]) -> Value {
    found.iter().map(|one| one.copies).sum::<u64>().into()
}

fn find(found: &[Match]) -> Value {
    found.iter().map(|one| as_value(one.card)).collect()
}

/// Cards that differ only in suit, as one match with their copies added up.
fn grouped<'a>(found: &[Match<'a>]) -> Vec<Match<'a>> {
    let mut groups: Vec<Match> = Vec::new();
    let mut seen = rustc_hash::FxHashMap::default();
    for one in found {
        let key = (&one.card.name, one.card.text("text"));
        let group = *seen.entry(key).or_insert(groups.len());
        if group == groups.len() {
            groups.push(Match { copies: 0, ..*one });
        }
        groups[group].copies += one.copies;
    }
    groups
}

/// A list with a line for each group of cards.
fn components(found: &[Match]) -> Value {
    let mut list = String::new();
    for Match { card, copies, .. } in grouped(found) {
        list += &format!("- {copies} × {}\n", markup::escape(&card.name));
    }
    Value::from_safe_string(list)
}

fn glossary_headings(words: &Words) -> [String; 4] {
    [&words.card, &words.picture, &words.effect, &words.copies].map(|word| markup::escape(word))
}

/// A table of the cards that have text, or of them all if none has.
fn glossary(found: &[Match], headings: &[String; 4]) -> Value {
    let any_has_text = found.iter().any(|one| !one.card.text("text").is_empty());
    let row = |[name, picture, effect, copies]: [&str; 4]| {
        if any_has_text {
            format!("| {name} | {picture} | {effect} | {copies} |\n")
        } else {
            format!("| {name} | {picture} | {copies} |\n")
        }
    };
    let mut table = String::from("\n");
    table += &row(headings.each_ref().map(String::as_str));
    table += &row(["---"; 4]);
    for Match {
        index,
        card,
        copies,
    } in grouped(found)
    {
        let text = card.prose("text");
        if any_has_text && text.is_empty() {
            continue;
        }
        let name = format!("<b>{}</b>", markup::escape(&card.name));
        let picture = format!("![](card:#{index})");
        table += &row([
            &name,
            &picture,
            &card.markup.to_markdown(&text),
            &copies.to_string(),
        ]);
    }
    Value::from_safe_string(table + "\n")
}
