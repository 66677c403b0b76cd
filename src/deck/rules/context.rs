//! The names and functions that a rules file can use.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::{Arc, Mutex, PoisonError};

use minijinja::value::Kwargs;
use minijinja::{Error, ErrorKind};

use super::find_named;
use crate::deck::template_names::Globals;
use crate::deck::{Card, Deck, Filter, Words};
use crate::markup;
use crate::source::Value;

type CallResult<T> = std::result::Result<T, Error>;

/// Every name, with its value.
pub fn names(deck: &Deck) -> Vec<(Arc<str>, Value)> {
    let cards = DeckCards(deck.cards.as_slice().into());
    let headings = glossary_headings(&deck.words);
    let glossary = move |found: &[CardMatch]| glossary(found, &headings);
    let suits = deck.suits.iter().map(|suit| suit.name.as_str());
    let own = [
        ("name", deck.name.as_str().into()),
        ("total", deck.total().into()),
        ("suits", suits.collect()),
        ("cards", deck.cards.iter().map(as_value).collect()),
        ("card", cards.card_function()),
        ("show", cards.show_function()),
        ("count", cards.over_matches(count)),
        ("find", cards.over_matches(find)),
        ("glossary", cards.over_matches(glossary)),
        ("components", cards.over_matches(components)),
    ];
    let global = |&name: &&'static str| (name, deck.globals.get_attr(name).unwrap_or_default());
    let names = own.into_iter().chain(Globals::NAMES.iter().map(global));
    names.map(|(name, value)| (name.into(), value)).collect()
}

/// The deck's cards, for functions that outlive a borrow of it.
#[derive(Clone)]
struct DeckCards(Arc<[Arc<Card>]>);

/// A card that a function's arguments pick.
struct CardMatch<'a> {
    /// Its place in the deck.
    index: usize,
    card: &'a Arc<Card>,
    copies: u64,
}

/// The results of a function, by its arguments. Each call searches the deck, and a loop may repeat
/// it.
#[derive(Default)]
struct CallCache(Mutex<BTreeMap<String, Value>>);

impl CallCache {
    fn get(
        &self,
        name: &str,
        kwargs: &Kwargs,
        find: impl FnOnce() -> CallResult<Value>,
    ) -> CallResult<Value> {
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

impl DeckCards {
    /// `card("Name", suit = "red")`
    fn card_function(&self) -> Value {
        let cards = self.clone();
        let cache = CallCache::default();
        Value::from_function(move |name: &str, kwargs: Kwargs| -> CallResult<Value> {
            cache.get(name, &kwargs, || {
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
    fn over_matches(
        &self,
        summarise: impl Fn(&[CardMatch]) -> Value + Send + Sync + 'static,
    ) -> Value {
        let cards = self.clone();
        let cache = CallCache::default();
        Value::from_function(move |kwargs: Kwargs| -> CallResult<Value> {
            cache.get("", &kwargs, || Ok(summarise(&cards.matching(&kwargs)?)))
        })
    }

    /// The Markdown for a figure of `card`, which is a card or its name.
    fn show(&self, card: &Value, caption: &str, kwargs: &Kwargs) -> CallResult<Value> {
        let position = |card: Arc<Card>| self.0.iter().position(|other| Arc::ptr_eq(other, &card));
        let index = match card.downcast_object().and_then(position) {
            Some(index) => index,
            None => self.index_of(&card.to_string(), &Filter::default())?,
        };
        let is_back = kwargs.get::<Option<bool>>("back")?.unwrap_or(false);
        let width = kwargs.get::<Option<&str>>("width")?;
        let width = width.map_or(String::new(), |width| format!("{{width={width}}}"));
        kwargs.assert_all_used()?;
        let side = if is_back { "back" } else { "card" };
        let caption = markup::escape(caption);
        let figure = format!("![]({side}:#{index} \"{caption}\"){width}");
        Ok(Value::from_safe_string(figure))
    }

    fn index_of(&self, name: &str, filter: &Filter) -> CallResult<usize> {
        find_named(&self.0, name, filter).map_err(|fault| {
            let hint = fault.hint.unwrap_or_default().words();
            let message = format!("{}; {hint}", fault.message);
            Error::new(ErrorKind::InvalidOperation, message)
        })
    }

    fn filter(&self, kwargs: &Kwargs) -> CallResult<Filter> {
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
    fn matching(&self, kwargs: &Kwargs) -> CallResult<Vec<CardMatch<'_>>> {
        let filter = self.filter(kwargs)?;
        let with_markers = filter.fields().any(|it| matches!(it, "kind" | "name"));
        let mut found = Vec::new();
        for (index, card) in self.0.iter().enumerate() {
            if filter.matches(card) && (with_markers || !card.is_marker()) {
                let copies = card.count;
                found.push(CardMatch {
                    index,
                    card,
                    copies,
                });
            }
        }
        Ok(found)
    }
}

fn as_value(card: &Arc<Card>) -> Value {
    Value::from_dyn_object(card.clone())
}

fn count(found: &[CardMatch]) -> Value {
    found.iter().map(|one| one.copies).sum::<u64>().into()
}

fn find(found: &[CardMatch]) -> Value {
    found.iter().map(|one| as_value(one.card)).collect()
}

/// Cards that differ only in suit, as one match with their copies added up.
fn grouped<'a>(found: &[CardMatch<'a>]) -> Vec<CardMatch<'a>> {
    let mut groups: Vec<CardMatch> = Vec::new();
    let mut seen = rustc_hash::FxHashMap::default();
    for one in found {
        let key = (&one.card.name, one.card.text("text"));
        let group = *seen.entry(key).or_insert(groups.len());
        if group == groups.len() {
            groups.push(CardMatch { copies: 0, ..*one });
        }
        groups[group].copies += one.copies;
    }
    groups
}

/// A list with a line for each group of cards.
fn components(found: &[CardMatch]) -> Value {
    let mut list = String::new();
    for CardMatch { card, copies, .. } in grouped(found) {
        list += &format!("- {copies} × {}\n", markup::escape(&card.name));
    }
    Value::from_safe_string(list)
}

fn glossary_headings(words: &Words) -> [String; 4] {
    [&words.card, &words.picture, &words.effect, &words.copies].map(|word| markup::escape(word))
}

/// A table of the cards that have text, or of them all if none has.
fn glossary(found: &[CardMatch], headings: &[String; 4]) -> Value {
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
    for group in grouped(found) {
        let card = group.card;
        let text = card.prose("text");
        if any_has_text && text.is_empty() {
            continue;
        }
        let name = format!("<b>{}</b>", markup::escape(&card.name));
        let picture = format!("![](card:#{})", group.index);
        let effect = card.markup.to_markdown(&text);
        table += &row([&name, &picture, &effect, &group.copies.to_string()]);
    }
    Value::from_safe_string(table + "\n")
}
