//! An edition's changes of wording: whole words replaced, and whole texts translated.
//!
//! `source::template::output` says how data is translated where it is printed.

pub mod built_in_words;
pub mod file;
pub mod layout_texts;
mod word_swaps;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::cards::card::{Field, Fields};
use super::cards::field::Holds;
use super::edition::Overrides;
use super::file::{DeckFile, is_language_tag};
use super::template_names::with_value;
use super::{Deck, Hand, field};
use crate::base::diag::{Report, Result, Setting, Span, error, hint};
use crate::data::quoted;
use crate::source::{Node, Place, PrintedParts, Scope, TruthCell, Value};
use built_in_words::Words;
use file::{Need, Translation, has_letters, is_phrase, map_texts};
use word_swaps::WordSwaps;

/// The chosen editions' wording.
#[derive(Default)]
pub struct Wording {
    swaps: WordSwaps,
    /// The swaps that keep words off photos. They come before a translation, which would otherwise
    /// bring those words back in its own language.
    photo_swaps: WordSwaps,
    /// Set if a translation file was read, or if the deck's texts are to be listed.
    pub translation: Option<Translation>,
    is_translation: bool,
}

impl Wording {
    /// Reads the editions' swaps and translation files.
    pub fn new(overrides: &Overrides, home: &Place, language: &str, report: &Report) -> Self {
        let mut wording = Self {
            swaps: WordSwaps::read(&overrides.replace, report),
            photo_swaps: WordSwaps::read(&overrides.replace_for_photos, &Report::default()),
            ..Self::default()
        };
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
            let tables = ["vars", "words"].map(|key| overrides.translated(key));
            for table in tables.into_iter().flatten() {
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
        let text = &self.without_photo_words(text, self.photo_swaps.apply(text), span);
        let need = if has_letters(text) {
            need
        } else {
            Need::Unprinted
        };
        translation.get(text, span, need).unwrap_or(text).to_owned()
    }

    /// Gives `swapped`, and keeps the line for `text` from seeming unused: a deck without photos
    /// needs it.
    fn without_photo_words(&self, text: &str, swapped: String, span: &Span) -> String {
        if let Some(translation) = self.translation.as_ref().filter(|_| swapped != text) {
            translation.get(text, span, Need::Elsewhere);
        }
        swapped
    }

    /// The translation of a text that can do without one.
    fn optional_translation(&self, text: &str) -> Option<String> {
        let translation = self.translation.as_ref()?;
        let translated = translation.get(text, &Span::whole(""), Need::Unprinted)?;
        Some(translated.to_owned())
    }

    /// A layout's text as this edition words it. It is translated whole, tags and all, and is then
    /// made to translate the data that it prints. `output_of` says how it is printed, and it needs
    /// a translation no more than `most`.
    fn template(
        &self,
        template: &str,
        span: &Span,
        output_of: fn(&str) -> PrintedParts,
        most: Need,
    ) -> String {
        let Some(translation) = &self.translation else {
            return self.swapped_outside_tags(template);
        };
        let swapped = self.photo_swaps.apply_outside_tags(template);
        let template = &self.without_photo_words(template, swapped, span);
        let need = need_of(&output_of(template)).min(most);
        let worded =
            self.swapped_outside_tags(translation.get(template, span, need).unwrap_or(template));
        output_of(&worded).translating(&worded).text
    }

    /// Has each text in `value` translated where a layout or the rules print it. Until then it
    /// stays as it is, for templates to compare and to use as a key.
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
    pub fn swapped_outside_tags(&self, template: &str) -> String {
        self.swaps.apply_outside_tags(template)
    }

    /// Rewords a card. The `printed` fields are translated now, and any other is data.
    pub fn reword_card(&self, card: &mut Fields, printed: &BTreeSet<String>) {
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
            if !is_code && let Some(value) = self.reworded_value(field, is_printed) {
                changed.push(field.with_value(value));
            }
        }
        for field in changed {
            card.change(field);
        }
    }

    /// The field's new value, if it changes.
    fn reworded_value(
        &self,
        Field { name, value, span }: &Field,
        is_printed: bool,
    ) -> Option<Value> {
        let truth = TruthCell::of(value);
        let old = value.as_str().or(truth.map(TruthCell::shown));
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

    /// The text with the edition's `replace` applied.
    pub fn swapped(&self, text: &str) -> String {
        self.swaps.apply(text)
    }
}

/// How much a template needs a translation of its own. A lone lower-case word in a tag may be a
/// unit, such as 'kg'.
fn need_of(output: &PrintedParts) -> Need {
    let mut quoted = output.quoted.iter().filter(|text| has_letters(text));
    let is_prose =
        |text: &String| text.starts_with(char::is_uppercase) || text.trim().contains(' ');
    if has_letters(&output.fixed) || quoted.clone().any(is_prose) {
        Need::Certain
    } else if quoted.next().is_some() {
        Need::Likely
    } else {
        Need::Unprinted
    }
}

impl DeckFile<'_> {
    /// Once the cards' own templates have run, gives layouts and rules the edition's language.
    pub(super) fn translate_globals(&self, deck: &mut Deck) {
        let wording = self.wording;
        if wording.translation.is_none() {
            return;
        }
        for entry in self.table.vars.entries() {
            let (value, span) = (entry.node.value(), &entry.node.span);
            wording.add_data(&value, span);
            // Another edition may print a phrase that this one does not.
            map_texts(&value, &mut |text| {
                is_phrase(text).then(|| wording.translated(text, span, Need::Elsewhere))
            });
        }
        deck.globals = with_value(&deck.globals, Scope::TRANSLATOR, wording.translator());
        if let Some(game) = &deck.game {
            if game.hand == Some(Hand::All) {
                wording.add_data(&"all".into(), self.table.game.span());
            }
            deck.globals = with_value(&deck.globals, "game", game.to_value(&deck.words));
        }
    }
}

impl Deck {
    /// Reports what was printed in another language than the deck's. Call it once all text is laid
    /// out.
    pub fn report_untranslated(&self, report: &Report) {
        if !self.complete {
            return;
        }
        if let Some(translation) = &self.wording.translation
            && self.translated
        {
            translation.report_gaps(report);
        }
        let span = &self.language_span;
        self.words
            .report_english(&self.language, self.translated, span, report);
    }

    /// The translation file to fill in for `language`. The deck must have been loaded with
    /// `lists_texts`.
    pub fn translation_file(&self, language: &str) -> Result<String> {
        if !is_language_tag(language) {
            let [plain, regional] = ["de", "pt-BR"].map(|tag| Setting::Language.to(tag));
            let hint = hint!["give a code such as ", plain, ", or ", regional];
            return Err(error!(InvalidValue, "`{language}` is not a language tag").hint(hint));
        }
        let mut text = format!(
            "# Write each translation between the quotes on its right. Keep any **marks**, \
             {{icons}} and\n\
             # {{{{ tags }}}}. Then move this file beside the deck file, and add to that:\n\
             #\n\
             # [editions.{language}]\n\
             # language = \"{language}\"\n\
             # translation = \"{language}.toml\"\n"
        );
        for (key, path) in &self.document_paths {
            let path = quoted(path);
            text += &format!("# {key} = \"{key}.{language}.md\"  # your translation of {path}\n");
        }
        if let Some(translation) = &self.wording.translation {
            text += "\n";
            text += &translation.lines(&Words::wanted_in(language));
        }
        Ok(text)
    }
}
