//! An edition's changes of wording: whole words swapped, and whole texts translated.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::card::{Field, Fields};
use super::edition::Overrides;
use super::field::{self, Holds};
use super::translation::{Need, Translation, has_letters, map_texts};
use crate::base::diag::{Report, Span};
use crate::source::{Node, Output, Place, Template, Truth, Value};

/// The chosen editions' wording.
#[derive(Default)]
pub struct Wording {
    swaps: Vec<(String, String)>,
    /// Set if a translation file was read, or if the deck's texts are to be listed.
    pub translation: Option<Translation>,
    is_translation: bool,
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
                Ok(source) => {
                    let translation = wording.translation.get_or_insert_default();
                    translation.read(&Node::parse(&source, report), report);
                }
                Err(fault) => report.push(fault.at(span)),
            }
        }
        if let Some(translation) = &mut wording.translation {
            wording.is_translation = true;
            for table in overrides
                .translated("vars")
                .chain(overrides.translated("words"))
            {
                translation.add_native(&table.value());
            }
        }
        wording
    }

    /// Whether it leaves every text as it is, and keeps no record of them.
    pub fn is_empty(&self) -> bool {
        self.swaps.is_empty() && self.translation.is_none()
    }

    /// Whether a translation file was read.
    pub fn is_translation(&self) -> bool {
        self.is_translation
    }

    /// A printed text as this edition words it.
    pub fn text(&self, text: &str, span: &Span) -> String {
        self.swapped(&self.translated(text, span, Need::Certain))
    }

    /// The text's translation, or else the text.
    pub fn translated(&self, text: &str, span: &Span, need: Need) -> String {
        let Some(translation) = &self.translation else {
            return text.to_owned();
        };
        let need = if has_letters(text) {
            need
        } else {
            Need::Unprinted
        };
        translation.get(text, span, need).unwrap_or(text).to_owned()
    }

    /// The translation of a text that can do without one.
    pub fn offered(&self, text: &str) -> Option<String> {
        let translation = self.translation.as_ref()?;
        let translated = translation.get(text, &Span::whole(""), Need::Unprinted)?;
        Some(translated.to_owned())
    }

    /// A layout's text as this edition words it. It is translated whole, tags and all, and is then
    /// made to translate the data that it prints. `output_of` says how it is printed, and it needs
    /// a translation no more than `most`.
    pub fn template(
        &self,
        template: &str,
        span: &Span,
        output_of: fn(&str) -> Output,
        most: Need,
    ) -> String {
        let Some(translation) = &self.translation else {
            return self.document(template);
        };
        let need = need_of(&output_of(template)).min(most);
        let worded = self.document(translation.get(template, span, need).unwrap_or(template));
        output_of(&worded).translating(&worded).text
    }

    /// Has each text in `value` translated where a layout or the rules print it. Until then it stays
    /// as it is, for templates to compare and to look things up by.
    pub fn add_data(&self, value: &Value, span: &Span) {
        if let Some(translation) = &self.translation {
            translation.add_data(value, span);
        }
    }

    /// The function by which templates translate that data.
    pub fn translator(self: &Arc<Self>) -> Value {
        let wording = self.clone();
        Value::from_function(move |value: Value| {
            let Some(translation) = &wording.translation else {
                return value;
            };
            let mut translate = |text: &str| Some(wording.swapped(translation.of_data(text)?));
            map_texts(&value, &mut translate).unwrap_or(value)
        })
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

    /// Rewords a card. The `printed` fields are translated now, and any other is data.
    pub fn card(&self, card: &mut Fields, printed: &BTreeSet<String>) {
        if self.is_empty() {
            return;
        }
        let mut changed = Vec::new();
        for field in card.iter() {
            let is_code = field::is(&field.name, |known| known.holds == Holds::Code);
            let is_printed = printed.contains(&*field.name) && !is_code;
            let original = card.original(&field.name).and_then(Value::as_str);
            if let Some(original) = original.filter(|_| is_printed) {
                self.translated(original, &field.span, Need::Elsewhere);
            }
            if !is_printed {
                self.add_data(&field.value, &field.span);
            }
            if !is_code && let Some(value) = self.field(field, is_printed) {
                changed.push(Field {
                    value,
                    ..field.clone()
                });
            }
        }
        for field in changed {
            card.change(field);
        }
    }

    /// The field's new value, if it changes.
    fn field(&self, Field { name, value, span }: &Field, is_printed: bool) -> Option<Value> {
        let truth = Truth::of(value);
        let old = value.as_str().or(truth.map(Truth::shown));
        let side_name = name.trim_start_matches("back_");
        let new = match old {
            Some(old) if is_printed => self.text(old, span),
            // A list of paragraphs, or what the rules say of a back.
            _ if field::is(side_name, |known| known.holds == Holds::Prose) => {
                let mut reword =
                    |text: &str| Some(self.swapped(&self.translated(text, span, Need::Likely)));
                return map_texts(value, &mut reword).filter(|new| new != value);
            }
            Some(old) => self.swapped(old),
            None => {
                self.add_data(value, span);
                return None;
            }
        };
        let value = truth.map_or_else(|| new.as_str().into(), |truth| truth.reworded(&new));
        (Some(new.as_str()) != old).then_some(value)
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
}

/// How much a template needs a translation of its own. A lone lower-case word in a tag may be a
/// unit, such as 'kg'.
fn need_of(output: &Output) -> Need {
    let mut quoted = output
        .quoted
        .iter()
        .filter(|text| has_letters(text))
        .peekable();
    let is_prose =
        |text: &String| text.starts_with(char::is_uppercase) || text.trim().contains(' ');
    if has_letters(&output.fixed) || quoted.clone().any(is_prose) {
        Need::Certain
    } else if quoted.peek().is_some() {
        Need::Likely
    } else {
        Need::Unprinted
    }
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
