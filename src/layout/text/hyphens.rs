//! Finds the places inside a word where a line may end with a hyphen.

use hypher::Lang;

use super::shaper::is_mark;
use super::spacing::is_joined;
use crate::base::diag::{Diagnostic, note};

pub(super) const SOFT_HYPHEN: char = '\u{ad}';
/// A shorter word gains too little from a break.
const SHORTEST_WORD: usize = 6;
/// The fewest letters to leave before a hyphen, and to carry over after it.
const LEAST_BEFORE: usize = 2;
const LEAST_AFTER: usize = 3;
/// A shorter word fits beside a card's index, even in large print.
const SHORTEST_SPLIT_WORD: usize = 9;

/// Where words may be hyphenated, unless they have soft hyphens.
#[derive(Clone, Copy, PartialEq)]
pub enum Hyphenation {
    /// By a language's patterns, if it has any.
    Patterns(Option<Lang>),
    /// Between any letters of a long word. A name follows no language's patterns.
    LongWords,
}

impl Hyphenation {
    /// For a tag such as `de` or `pt-BR`.
    pub fn new(language: &str) -> Self {
        let code = language.split('-').next().unwrap_or_default();
        let code = code.to_ascii_lowercase().into_bytes().try_into();
        Self::Patterns(code.ok().and_then(Lang::from_iso))
    }

    /// A note, if there are no patterns for the `language` that it was made for.
    pub fn missing_patterns(self, language: &str) -> Option<Diagnostic> {
        if self != Self::Patterns(None) {
            return None;
        }
        let note = note!(
            Hyphenation,
            "`hyphenate` has no patterns for the language `{language}`"
        );
        Some(note.hint(format!(
            "words break only at soft hyphens (U+00AD); remove `hyphenate`, or set the deck's \
             `language` to one of {}",
            languages().join(", ")
        )))
    }

    /// The offsets in `word`, in order, before which a line may end.
    pub(super) fn breaks(self, word: &str) -> Vec<usize> {
        if is_joined(word) {
            return Vec::new();
        }
        let mut breaks = match self {
            _ if word.contains(SOFT_HYPHEN) => typed_breaks(word),
            Self::Patterns(Some(language)) if !is_address(word) => pattern_breaks(word, language),
            Self::LongWords => letter_breaks(word),
            _ => Vec::new(),
        };
        breaks.retain(|&at| word[at..].starts_with(|c| !is_mark(c)));
        breaks
    }
}

/// The codes of the languages whose patterns are compiled in.
fn languages() -> Vec<String> {
    let letters = || b'a'..=b'z';
    let codes = letters().flat_map(|first| letters().map(move |second| [first, second]));
    let known = codes.filter(|&code| Lang::from_iso(code).is_some());
    known.map(|code| code.escape_ascii().to_string()).collect()
}

/// Web and mail addresses are not hyphenated, since the hyphen would be read as part of them.
fn is_address(word: &str) -> bool {
    let inside = word.trim_matches(|c: char| !c.is_alphanumeric());
    inside.contains(['@', '.'])
}

/// The breaks after soft hyphens. One at the start of a word gives none, and so keeps it whole.
fn typed_breaks(word: &str) -> Vec<usize> {
    let mut breaks = Vec::new();
    for (at, hyphen) in word.match_indices(SOFT_HYPHEN) {
        if word[..at].chars().rev().any(char::is_alphanumeric) {
            breaks.push(at + hyphen.len());
        }
    }
    breaks
}

fn letter_breaks(word: &str) -> Vec<usize> {
    let starts = Vec::from_iter(word.char_indices().map(|(at, _)| at));
    if starts.len() < SHORTEST_SPLIT_WORD {
        return Vec::new();
    }
    starts[LEAST_AFTER..=starts.len() - LEAST_AFTER].to_vec()
}

/// Each run of letters is hyphenated alone, so that punctuation does not count as part of it.
fn pattern_breaks(word: &str, language: Lang) -> Vec<usize> {
    let is_other = |c: char| !c.is_alphabetic() && !is_mark(c);
    let mut breaks = Vec::new();
    let mut start = 0;
    for run in word.split_inclusive(is_other) {
        let letters = run.trim_end_matches(is_other);
        if letters.chars().count() >= SHORTEST_WORD {
            let mut end = start;
            for syllable in hypher::hyphenate_bounded(letters, language, LEAST_BEFORE, LEAST_AFTER)
            {
                end += syllable.len();
                breaks.push(end);
            }
            breaks.pop();
        }
        start += run.len();
    }
    breaks
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(language: &str, word: &str) -> String {
        let mut shown = word.to_owned();
        for at in Hyphenation::new(language).breaks(word).into_iter().rev() {
            shown.insert(at, '|');
        }
        shown.replace(SOFT_HYPHEN, "")
    }

    #[test]
    fn words_break_by_their_language() {
        assert_eq!(shown("en-GB", "(extensive),"), "(ex|ten|sive),");
        assert_eq!(shown("DE", "„Zauberbücher“"), "„Zau|ber|bü|cher“");
        assert_eq!(shown("fi", "lohikäärme"), "lo|hi|käärme");
        assert_eq!(shown("en", "table"), "table");
        assert_eq!(shown("en", "extensive.example"), "extensive.example");
        assert_eq!(shown("haw", "extensive"), "extensive");
    }

    #[test]
    fn soft_hyphens_win_over_patterns() {
        assert_eq!(shown("de", "Zauber\u{ad}bücher"), "Zauber|bücher");
        assert_eq!(shown("haw", "a\u{ad}\u{ad}b\u{ad}"), "a|b");
        assert_eq!(shown("de", "(\u{ad}Zauberbücher"), "(Zauberbücher");
    }
}
