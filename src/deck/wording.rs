//! An edition's changes of wording: whole words swapped, and whole texts translated.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::card::{Field, Fields};
use super::edition::Overrides;
use super::field::{self, Holds};
use crate::diag::{Report, Span, warning};
use crate::source::markup::{Inline, Markup};
use crate::source::{Node, Place, Template, Truth};

/// The chosen editions' wording. It notes what it is asked for, so as to report gaps.
#[derive(Default)]
pub struct Wording {
    swaps: Vec<(String, String)>,
    translations: Option<BTreeMap<String, (String, Span)>>,
    used: RefCell<BTreeSet<String>>,
    untranslated: RefCell<BTreeMap<String, Span>>,
}

impl Wording {
    /// Reads the editions' swaps and translation files.
    pub fn new(overrides: &Overrides, home: &Place, language: &str, report: &Report) -> Self {
        let mut wording = Self::default();
        for entry in &overrides.replace {
            if let Some(new) = entry.node.read(report)
                && !entry.key.is_empty()
            {
                wording.swaps.push((entry.key.to_lowercase(), new));
            }
        }
        for (path, span) in &overrides.translations {
            match home.join(path).read_words(language, report) {
                Ok(source) => wording.add_translations(&Node::parse(&source, report), report),
                Err(fault) => report.push(fault.at(span)),
            }
        }
        wording
    }

    fn add_translations(&mut self, file: &Node, report: &Report) {
        let translations = self.translations.get_or_insert_default();
        for entry in file.entries(report) {
            if let Some(text) = entry.node.read::<String>(report)
                && !text.is_empty()
            {
                translations.insert(entry.key.to_string(), (text, entry.key_span.clone()));
            }
        }
    }

    /// Whether it leaves every text as it is.
    pub fn is_empty(&self) -> bool {
        self.swaps.is_empty() && self.translations.is_none()
    }

    /// Whether a translation file was read.
    pub fn is_translation(&self) -> bool {
        self.translations.is_some()
    }

    /// The text as this edition words it.
    pub fn text(&self, text: &str, span: &Span) -> String {
        self.swapped(self.translated(text, text, span).unwrap_or(text))
    }

    /// The translation of a text that can do without one.
    pub fn offered(&self, text: &str) -> Option<String> {
        let (translated, _) = self.translations.as_ref()?.get(text)?;
        self.used.borrow_mut().insert(text.to_owned());
        Some(translated.clone())
    }

    /// The same as `text` for a layout's text, if it changes. It is translated whole, tags and all.
    pub fn template(&self, template: &str, span: &Span) -> Option<String> {
        let words = words_of(template);
        let new = self.document(self.translated(template, &words, span).unwrap_or(template));
        (new != template).then_some(new)
    }

    /// Swaps words outside a template's tags.
    pub fn document(&self, template: &str) -> String {
        let mut document = String::with_capacity(template.len());
        for (piece, is_tag) in Template::pieces(template) {
            if is_tag {
                document += piece;
            } else {
                document += &self.swapped(piece);
            }
        }
        document
    }

    /// Rewords a card. Only the `printed` fields need a translation.
    pub fn card(&self, card: &mut Fields, printed: &BTreeSet<String>) {
        if self.is_empty() {
            return;
        }
        let mut changed = Vec::new();
        for field in card.iter() {
            let truth = Truth::of(&field.value);
            let Some(old) = field.value.as_str().or(truth.map(Truth::shown)) else {
                continue;
            };
            if field::is(&field.name, |known| known.holds == Holds::Code) {
                continue;
            }
            let new = if printed.contains(&*field.name) {
                self.text(old, &field.span)
            } else {
                self.swapped(old)
            };
            if new != old {
                changed.push(Field {
                    value: truth.map_or_else(|| new.as_str().into(), |truth| truth.reworded(&new)),
                    ..field.clone()
                });
            }
        }
        for field in changed {
            card.change(field);
        }
    }

    fn translated(&self, text: &str, words: &str, span: &Span) -> Option<&str> {
        let found = self.translations.as_ref()?.get(text);
        if found.is_some() {
            self.used.borrow_mut().insert(text.to_owned());
        } else if has_letters(words) {
            self.untranslated
                .borrow_mut()
                .entry(text.to_owned())
                .or_insert_with(|| span.clone());
        }
        found.map(|(translated, _)| translated.as_str())
    }

    /// Swaps whole words, keeping their capitals. Paths and the names of icons and styles are not words.
    pub fn swapped(&self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        let mut rest = text;
        while let Some(next) = rest.chars().next() {
            let before = &text[..text.len() - rest.len()];
            if !before.ends_with(joins_words)
                && let Some((word, new)) = self.swap_at_start(rest)
                && !opens_tag(before, word, rest)
            {
                out += &cased_like(word, new);
                rest = &rest[word.len()..];
            } else {
                out.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
        out
    }

    /// The word that `text` starts with, and its replacement, if it is one to swap.
    fn swap_at_start<'t>(&self, text: &'t str) -> Option<(&'t str, &str)> {
        for (old, new) in &self.swaps {
            if let Some((word, tail)) = text.split_at_checked(old.len())
                && word.to_lowercase() == *old
                && !tail.starts_with(joins_words)
                && !starts_with_picture_file(text)
            {
                return Some((word, new));
            }
        }
        None
    }

    /// Warns of text that has no translation, and of translations that match no text.
    pub fn report_gaps(&self, report: &Report) {
        for (text, span) in self.untranslated.borrow().iter() {
            let line = format!("{} = \"...\"", serde_json::json!(text));
            report.push(
                warning!("untranslated text: {text:?}")
                    .at(span)
                    .hint(format!("add to the translation file: {line}")),
            );
        }
        let used = self.used.borrow();
        for (text, (_, span)) in self.translations.iter().flatten() {
            if !used.contains(text) {
                let stale = warning!("the deck has no text {text:?} to translate");
                report.push(stale.at(span).hint("update or remove this line"));
            }
        }
    }
}

/// What a template is likely to print, without its code.
fn words_of(template: &str) -> String {
    let mut words = String::new();
    for (piece, is_tag) in Template::pieces(template) {
        if is_tag {
            let literals = piece.split(['\'', '"']).skip(1).step_by(2);
            words.extend(literals.filter(|literal| looks_printed(literal)));
        } else {
            words += piece;
        }
    }
    words
}

/// In a tag, 'Free' is likely to be printed and 'hearts' to be compared.
fn looks_printed(literal: &str) -> bool {
    literal.starts_with(char::is_uppercase) || literal.trim().contains(' ')
}

/// Whether there is anything to translate, besides numbers and icons.
fn has_letters(words: &str) -> bool {
    let inlines = Markup::default().parse(words);
    inlines
        .iter()
        .any(|inline| matches!(inline, Inline::Text(text, _) if text.contains(char::is_alphabetic)))
}

/// Whether the `word` that starts `rest` is the name in `<word>`, which a later tag closes.
fn opens_tag(before: &str, word: &str, rest: &str) -> bool {
    let is_enclosed = before.ends_with('<') && rest[word.len()..].starts_with('>');
    is_enclosed && rest.contains(&format!("</{word}>"))
}

fn joins_words(c: char) -> bool {
    c.is_alphanumeric() || "_/\\{}".contains(c)
}

fn starts_with_picture_file(text: &str) -> bool {
    let token = text.split([' ', '\n', ')', '"']).next().unwrap_or_default();
    token
        .rsplit_once('.')
        .is_some_and(|(_, ending)| super::PICTURE_EXTENSIONS.contains(&ending))
}

fn cased_like(old: &str, new: &str) -> String {
    let mut letters = new.chars();
    match letters.next() {
        Some(_) if old.len() > 1 && old == old.to_uppercase() => new.to_uppercase(),
        Some(first) if old.starts_with(char::is_uppercase) => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => new.to_owned(),
    }
}
