//! Tells the language of a deck's words, where they leave little doubt.

use std::collections::HashMap;

use unicode_script::{Script, UnicodeScript};

use super::vocabulary::VOCABULARY;

/// Scripts that one language has nearly to itself. Japanese comes first, since it uses Han too.
const OWN_SCRIPTS: [(Script, &str); 11] = [
    (Script::Hiragana, "ja"),
    (Script::Katakana, "ja"),
    (Script::Hangul, "ko"),
    (Script::Han, "zh"),
    (Script::Thai, "th"),
    (Script::Hebrew, "he"),
    (Script::Greek, "el"),
    (Script::Armenian, "hy"),
    (Script::Georgian, "ka"),
    (Script::Tamil, "ta"),
    (Script::Bengali, "bn"),
];

/// The text's language tag, unless it is English or cannot be told.
pub fn language_of(text: &str) -> Option<&'static str> {
    let mut letters: HashMap<Script, usize> = HashMap::new();
    for letter in text.chars().filter(|letter| letter.is_alphabetic()) {
        *letters.entry(letter.script()).or_default() += 1;
    }
    let total: usize = letters.values().sum();
    for (script, language) in OWN_SCRIPTS {
        // A word list is mostly its translations, and these scripts say much in few letters.
        if letters.get(&script).is_some_and(|count| count * 12 > total) {
            return Some(language);
        }
    }
    by_common_words(&text.to_lowercase()).filter(|language| *language != "en")
}

/// The language whose common words the text has twice as many of as any other's.
fn by_common_words(text: &str) -> Option<&'static str> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let words = text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation());
    for word in words.filter(|word| !word.is_empty()) {
        *counts.entry(word).or_default() += 1;
    }
    let total: usize = counts.values().sum();

    let mut scores = Vec::new();
    for (language, common) in &VOCABULARY.languages {
        let found = Vec::from_iter(common.iter().filter_map(|it| counts.get(it).copied()));
        // One word, however often it comes, may be a name or an initial.
        let sum: usize = found.iter().sum();
        let score = if found.len() < 3 { 0 } else { sum };
        scores.push((score, language.as_str()));
    }
    scores.sort_unstable();
    let [.., (second, _), (best, language)] = scores[..] else {
        return None;
    };
    (best > 2 * second && best * 25 > total).then_some(language)
}
