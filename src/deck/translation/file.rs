//! A translation: the entries of its files, and a record of the deck's texts, from which come both
//! the report of its gaps and the file to fill in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use minijinja::value::ValueKind;

use crate::base::diag::{Diagnostic, Report, Span, note, warning};
use crate::data::quoted;
use crate::markup::{Inline, Markup};
use crate::source::{Node, Value};

/// How much a text needs a translation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// The text is in the deck, but is not known to be printed.
    Unprinted,
    /// Another edition or option prints it.
    Elsewhere,
    /// It is printed, but may be a name or a unit that every language shares. A gap is a note.
    Likely,
    /// A gap is a warning.
    Certain,
}

/// The chosen editions' translation files, and what has been looked up in them.
#[derive(Default)]
pub struct Translation {
    /// Each translation with the place of its line. One that is not filled in is empty.
    entries: BTreeMap<String, (String, Span)>,
    /// Texts that a translating edition gives itself, and so are in its language already.
    native: BTreeSet<String>,
    record: Mutex<TextLog>,
}

#[derive(Default)]
struct TextLog {
    texts: BTreeMap<String, LoggedText>,
    /// Values that are left as they are for templates to compare, and translated as they print.
    data: BTreeSet<String>,
    /// The translations that are in the deck, and must not be translated again.
    results: BTreeSet<String>,
}

/// One of the deck's texts.
struct LoggedText {
    /// How many texts were met before this one.
    order: usize,
    span: Span,
    need: Need,
}

impl TextLog {
    fn add(&mut self, text: &str, span: &Span, need: Need) {
        let order = self.texts.len();
        match self.texts.get_mut(text) {
            Some(known) if known.need >= need => {}
            Some(known) => (known.span, known.need) = (span.clone(), need),
            None => {
                let span = span.clone();
                self.texts
                    .insert(text.into(), LoggedText { order, span, need });
            }
        }
    }
}

impl Translation {
    /// Adds the entries of one file. They replace earlier ones, unless they are not filled in.
    pub fn read(&mut self, file: &Node, report: &Report) {
        for entry in file.entries(report) {
            let Some(text) = entry.node.read::<String>(report) else {
                continue;
            };
            if !text.is_empty() || !self.entries.contains_key(&*entry.key) {
                let line = (text, entry.key_span.clone());
                self.entries.insert(entry.key.to_string(), line);
            }
        }
    }

    /// Marks every text in `value` as needing no translation.
    pub fn add_native(&mut self, value: &Value) {
        map_texts(value, &mut |text| {
            self.native.insert(text.to_owned());
            None
        });
    }

    fn record(&self) -> MutexGuard<'_, TextLog> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn entry(&self, text: &str) -> Option<&str> {
        let (translated, _) = self.entries.get(text)?;
        Some(translated.as_str()).filter(|translated| !translated.is_empty())
    }

    /// The translation of a text, which is recorded as one of the deck's.
    pub fn get(&self, text: &str, span: &Span, need: Need) -> Option<&str> {
        let mut record = self.record();
        if need < Need::Certain && self.native.contains(text) {
            record.add(text, span, Need::Unprinted);
            return None;
        }
        record.add(text, span, need);
        let translated = self.entry(text)?;
        if need >= Need::Likely {
            record.results.insert(translated.to_owned());
        }
        Some(translated)
    }

    /// Has [`Self::of_data`] translate each text in `value`, should a template print it.
    pub fn add_data(&self, value: &Value, span: &Span) {
        let mut record = self.record();
        map_texts(&with_keys(value), &mut |text| {
            record.add(text, span, Need::Unprinted);
            if !self.native.contains(text) && !record.data.contains(text) && has_letters(text) {
                record.data.insert(text.to_owned());
            }
            None
        });
    }

    /// The translation of a text that a template is printing, if that is data.
    pub fn of_data(&self, text: &str) -> Option<&str> {
        let mut record = self.record();
        if !record.data.contains(text) || record.results.contains(text) {
            return None;
        }
        let known = record.texts.get_mut(text)?;
        let need = if is_phrase(text) {
            Need::Certain
        } else {
            Need::Likely
        };
        known.need = known.need.max(need);
        self.entry(text)
    }

    /// Reports each text that has no translation, and each entry that matches no text.
    pub fn report_gaps(&self, report: &Report) {
        let record = self.record();
        for (text, known) in &record.texts {
            if known.need >= Need::Likely && !self.entries.contains_key(text) {
                report.push(untranslated(text, known.need).at(&known.span));
            }
        }
        for (text, (translated, span)) in &self.entries {
            match (record.texts.contains_key(text), translated.is_empty()) {
                (true, true) if has_letters(text) => {
                    let blank = warning!(Untranslated, "untranslated text: {text:?}");
                    report.push(
                        blank
                            .at(span)
                            .hint("write its translation between the quotes"),
                    );
                }
                (false, false) => {
                    let stale = warning!(
                        UnusedTranslation,
                        "the deck has no text {text:?} to translate"
                    );
                    report.push(stale.at(span).hint("update or remove this line"));
                }
                _ => {}
            }
        }
    }

    /// A line of TOML for each text that is printed, in the deck's order, and then for each of
    /// `more`. Those with an entry are filled in.
    pub fn lines(&self, more: &[&str]) -> String {
        let record = self.record();
        let mut texts = Vec::from_iter(&record.texts);
        texts.retain(|(_, known)| known.need > Need::Unprinted);
        texts.sort_by_key(|(_, known)| known.order);
        let texts = texts.into_iter().map(|(text, _)| text.as_str());

        let mut written = BTreeSet::new();
        let mut lines = String::new();
        for text in texts.chain(more.iter().copied()) {
            if written.insert(text) {
                let translated = self.entry(text).unwrap_or_default();
                lines += &format!("{} = {}\n", quoted(text), quoted(translated));
            }
        }
        lines
    }
}

/// Whether the text is surely more than a name: it has a later word in lower case.
pub fn is_phrase(text: &str) -> bool {
    let mut later_words = text.split(' ').skip(1);
    later_words.any(|word| word.starts_with(char::is_lowercase))
}

/// The value with each table as a list of its keys and values, since a loop prints keys too.
fn with_keys(value: &Value) -> Value {
    let items = value.try_iter().into_iter().flatten();
    match value.kind() {
        ValueKind::Map => {
            let entry = |key: Value| [with_keys(&value.get_item(&key).unwrap_or_default()), key];
            items.flat_map(entry).collect()
        }
        ValueKind::Seq => items.map(|item| with_keys(&item)).collect(),
        _ => value.clone(),
    }
}

/// The diagnostic for a printed text that the translation file lacks.
pub fn untranslated(text: &str, need: Need) -> Diagnostic {
    let fault = if need == Need::Certain {
        warning!(Untranslated, "untranslated text: {text:?}")
    } else {
        note!(Untranslated, "untranslated text: {text:?}")
    };
    let line = format!("{} = \"\"", quoted(text));
    fault.hint(format!("add to the translation file, and fill in: {line}"))
}

/// Whether there is anything to translate, besides numbers and icons.
pub fn has_letters(words: &str) -> bool {
    let inlines = Markup::default().parse(words);
    inlines
        .iter()
        .any(|inline| matches!(inline, Inline::Text(text, _) if text.contains(char::is_alphabetic)))
}

/// The value with each text in it replaced by what `change` gives, at any depth of lists and
/// tables. `None` if nothing changes.
pub fn map_texts(value: &Value, change: &mut dyn FnMut(&str) -> Option<String>) -> Option<Value> {
    if let Some(text) = value.as_str() {
        return change(text).map(Value::from);
    }
    let mut is_changed = false;
    let mut map = |item: Value| {
        let changed = map_texts(&item, change);
        is_changed |= changed.is_some();
        changed.unwrap_or(item)
    };
    let mapped = match value.kind() {
        ValueKind::Seq | ValueKind::Iterable => value.try_iter().ok()?.map(map).collect(),
        ValueKind::Map => {
            let pairs = value.as_object()?.try_iter_pairs()?;
            Value::from_pairs(pairs.map(|(key, item)| (key, map(item))))
        }
        _ => return None,
    };
    is_changed.then_some(mapped)
}
