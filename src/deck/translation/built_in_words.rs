//! The words that cutdeck itself adds to what it prints, in the deck's language. They are data, in
//! decks/words.toml, and a deck's `[words]` replaces any of them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Wording;
use super::file::{Need, untranslated};
use crate::base::diag::{Report, Span, list, note};
use crate::data::quoted;
use crate::deck::built_in::parse_built_in;
use crate::source::{Key, KeySlot, Node, Section, TomlTable, Type, Typed};

static FILE: LazyLock<Node> =
    LazyLock::new(|| parse_built_in("words.toml", include_str!("../../../decks/words.toml")));

/// The deck's `[words]`, whose keys are the tables of that file.
pub struct WordsTable<'a>(pub &'a Node);

impl<'a> TomlTable<'a> for WordsTable<'a> {
    const OWN_KEYS: &'static [&'static str] = &[];

    fn section() -> Section {
        let key =
            |word: BuiltInWord| Key::new::<String>(word.key, word.text("about").unwrap_or(""));
        Section::closed("words", "[words]").with(built_in().map(key))
    }

    fn unchecked(node: &'a Node, _: &'a Report) -> Self {
        Self(node)
    }
}

impl Typed for WordsTable<'_> {
    const TYPE: Type = Type::Table(<WordsTable as TomlTable>::section);
}

/// One table of decks/words.toml.
#[derive(Clone, Copy)]
struct BuiltInWord {
    key: &'static str,
    table: &'static Node,
}

fn built_in() -> impl Iterator<Item = BuiltInWord> {
    let entries = FILE.as_table().unwrap_or_default().iter();
    entries.map(|entry| BuiltInWord {
        key: &entry.key,
        table: &entry.node,
    })
}

impl BuiltInWord {
    fn text(self, key: &str) -> Option<&'static str> {
        self.table.get(key)?.as_str()
    }

    fn english(self) -> &'static str {
        self.text("en").unwrap_or_default()
    }

    /// The word in the language of `tag`. `pt-BR` has the words of `pt`, and an empty tag is
    /// English.
    fn in_language(self, tag: &str) -> Option<&'static str> {
        let language = tag.split(['-', '_']).find(|part| !part.is_empty());
        self.text(&language.unwrap_or("en").to_ascii_lowercase())
    }

    fn is_instruction(self) -> bool {
        self.table.get("instruction").is_some()
    }
}

/// The word for `key` in the language of `tag`, or else in English.
pub fn built_in_word(tag: &str, key: &str) -> String {
    let word = built_in().find(|word| word.key == key);
    let text = word.map(|word| word.in_language(tag).unwrap_or(word.english()));
    text.unwrap_or_default().to_owned()
}

/// Where the deck's version of a word comes from.
#[derive(Clone, Copy, PartialEq)]
enum WordSource {
    /// `[words]`, or the translation file.
    Deck,
    BuiltIn,
    /// English, for want of any in the deck's language.
    English,
}

struct DeckWord {
    built_in: BuiltInWord,
    text: String,
    source: WordSource,
    /// Its place in `[words]`, if it has one.
    span: Option<Span>,
    is_printed: AtomicBool,
}

impl DeckWord {
    fn new(
        built_in: BuiltInWord,
        own: Option<(String, Span)>,
        tag: &str,
        wording: &Wording,
    ) -> Self {
        let localised = built_in.in_language(tag);
        let is_fixed = built_in.is_instruction() && localised.is_some();
        let translated = wording
            .optional_translation(built_in.english())
            .filter(|_| !is_fixed);
        let (mut text, source) = match (&own, translated, localised.or(built_in.text("wordless"))) {
            (Some((own, span)), ..) => (
                wording.translated(own, span, Need::Likely),
                WordSource::Deck,
            ),
            (None, Some(translated), _) => (translated, WordSource::Deck),
            (None, None, Some(localised)) => (localised.to_owned(), WordSource::BuiltIn),
            (None, None, None) => (built_in.english().to_owned(), WordSource::English),
        };
        if own.is_none() && !built_in.is_instruction() {
            text = wording.swapped(&text);
        }
        Self {
            built_in,
            text,
            source,
            span: own.map(|(_, span)| span),
            is_printed: AtomicBool::new(false),
        }
    }
}

/// Every word that cutdeck adds, as one deck has it. The public fields are those that the rules'
/// layout reads; they are marked as printed when a rules file is read.
pub struct Words {
    pub page: String,
    pub card: String,
    pub picture: String,
    pub copies: String,
    pub effect: String,
    pub contents: String,
    /// `None` in a language that has no word for it, where it is better left out.
    pub sign: Option<String>,
    all: BTreeMap<&'static str, DeckWord>,
}

impl Words {
    /// The words for a deck in the language with this `tag`.
    pub fn new(own: Option<&Node>, tag: &str, wording: &Wording, report: &Report) -> Self {
        let mut all = BTreeMap::new();
        for word in built_in() {
            let own = own.and_then(|own| KeySlot::<String>::find(own, word.key, report).spanned());
            all.insert(word.key, DeckWord::new(word, own, tag, wording));
        }
        let text = |key: &str| all[key].text.clone();
        Self {
            page: text("page"),
            card: text("card"),
            picture: text("picture"),
            copies: text("copies"),
            effect: text("effect"),
            contents: text("contents"),
            sign: Some(text("sign")).filter(|sign| !sign.is_empty()),
            all,
        }
    }

    /// The word with this key in decks/words.toml. It is marked as printed.
    pub fn get(&self, key: &str) -> &str {
        self.mark_printed(key);
        &self.all[key].text
    }

    /// Marks a word as printed, so that it is reported if it is in English and the deck is not.
    pub fn mark_printed(&self, key: &str) {
        self.all[key].is_printed.store(true, Ordering::Relaxed);
    }

    /// The word with a value in place of each `{name}`. It is marked as printed.
    pub fn fill(&self, key: &str, values: &[(&str, &dyn Display)]) -> String {
        let mut text = self.get(key).to_owned();
        for (name, value) in values {
            text = text.replace(&format!("{{{name}}}"), &value.to_string());
        }
        text
    }

    /// A number of things, such as "1 card" or "52 + 1 cards". If a deck gives only the plural,
    /// that is used for one too.
    pub fn count(&self, number: impl Display, one: &str, many: &str) -> String {
        let has_singular =
            self.all[one].source == WordSource::Deck || self.all[many].source != WordSource::Deck;
        let is_one = has_singular && number.to_string() == "1";
        self.fill(if is_one { one } else { many }, &[("n", &number)])
    }

    /// Such as "2 to 4", or "2".
    pub fn range(&self, range: &RangeInclusive<u64>) -> String {
        if range.start() == range.end() {
            return range.start().to_string();
        }
        self.fill("range", &[("min", range.start()), ("max", range.end())])
    }

    /// Such as "2 of 3".
    pub fn part(&self, part: usize, parts: usize) -> String {
        self.fill("part", &[("part", &part), ("parts", &parts)])
    }

    /// Whether English stands in for this word, in a deck that is in another language.
    pub fn lacks(&self, key: &str) -> bool {
        self.all[key].source == WordSource::English
    }

    /// Each word that has been printed, with its place in `[words]` if it has one.
    pub fn printed(&self) -> impl Iterator<Item = (&str, Option<&Span>)> {
        let words = self.all.values();
        let printed = words.filter(|word| word.is_printed.load(Ordering::Relaxed));
        printed.map(|word| (word.text.as_str(), word.span.as_ref()))
    }

    /// The English of each word that a translation into this language must supply.
    pub(super) fn wanted_in(tag: &str) -> Vec<&'static str> {
        let lacking = built_in().filter(|word| word.in_language(tag).is_none());
        lacking.map(BuiltInWord::english).collect()
    }

    /// Says which words were printed in English for want of any in the deck's `language`.
    pub(super) fn report_english(
        &self,
        language: &str,
        is_translation: bool,
        span: &Span,
        report: &Report,
    ) {
        let mut keys = Vec::new();
        let mut lines = String::new();
        for (key, word) in &self.all {
            if word.source != WordSource::English || !word.is_printed.load(Ordering::Relaxed) {
                continue;
            }
            let english = word.built_in.english();
            if is_translation && !word.built_in.is_instruction() {
                report.push(untranslated(english, Need::Certain).at(span));
            } else {
                keys.push(format!("`{key}`"));
                lines += &format!("\n{key} = {}", quoted(english));
            }
        }
        if !keys.is_empty() {
            let english = note!(
                Untranslated,
                "cutdeck has no words in `{language}`, so it prints its own in English: {}",
                list(keys)
            );
            let table = if is_translation {
                "the edition's `words`"
            } else {
                "[words]"
            };
            let hint = format!("translate these lines, and put them in {table}:{lines}");
            report.push(english.at(span).hint(hint));
        }
    }
}
