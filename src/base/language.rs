//! Tells the language of a text, where its words leave little doubt.

use std::collections::HashMap;

use unicode_script::{Script, UnicodeScript};

/// Common words that tell a language from others in its script.
const COMMON_WORDS: [(&str, &str); 13] = [
    ("en", "the of and you your is to with that"),
    ("fr", "le les des une est vous et du dans pour qui votre"),
    ("de", "der die das und ist ein eine nicht mit du den"),
    ("es", "el los las una es y del con por tu qué"),
    ("pt", "o os uma é do da em não com você qual"),
    ("it", "il di che è una per non gli della un"),
    ("nl", "het een van je en niet op met zijn"),
    ("pl", "się nie na jest że w z i"),
    ("ru", "и не на что это вы в с как"),
    ("uk", "і що це та ви є як з"),
    ("ar", "في من على إلى ما هي هو"),
    ("fa", "است را که از به این"),
    ("hi", "है के की में का और"),
];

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

/// Headings that only a table with Japanese in it has.
const JAPANESE_HEADINGS: [&str; 8] = [
    "kanji",
    "japanese",
    "ja",
    "jlpt",
    "romaji",
    "onyomi",
    "kunyomi",
    "日本語",
];

/// The tag for a whole text whose file has the tag `stated`, which may be "" and is often wrong.
/// English that is not stated stays "", since that is what "" is taken for.
pub fn language_of_prose<'a>(text: &str, stated: &'a str) -> &'a str {
    let letters = text.chars().filter(|letter| letter.is_alphabetic());
    let latin = letters.clone().filter(|it| it.script() == Script::Latin);
    // Rules may quote the names of their pieces in another script.
    let script = (latin.count() * 2 < letters.count()).then(|| by_script(text));
    let Some(found) = script.flatten().or_else(|| by_common_words(text, 14)) else {
        return stated;
    };
    let own = stated.split(['-', '_']).next().unwrap_or_default();
    let is_own = |language: &str| language.eq_ignore_ascii_case(own);
    let is_known =
        COMMON_WORDS.iter().any(|it| is_own(it.0)) || OWN_SCRIPTS.iter().any(|it| is_own(it.1));
    // A language that is not listed may pass for its neighbour, as Bulgarian does for Russian.
    let is_wrong = match found {
        "en" => !own.is_empty(),
        _ => own.is_empty() || is_known,
    };
    if is_wrong && !is_own(found) {
        found
    } else {
        stated
    }
}

/// The language of a table's words, which may be few and mixed. `headings` are in lower case.
pub fn language_of_table(headings: &[&str], text: &str) -> Option<&'static str> {
    // Han characters alone do not tell Japanese from Chinese, which draws many of them otherwise.
    let has = |script| text.chars().any(|letter| letter.script() == script);
    let mut words = headings.iter().flat_map(|heading| heading.split('_'));
    let is_headed_so = words.any(|word| JAPANESE_HEADINGS.contains(&word));
    if has(Script::Han) && (is_headed_so || has(Script::Hiragana)) {
        return Some("ja");
    }
    by_script(text).or_else(|| by_common_words(text, 25))
}

fn by_script(text: &str) -> Option<&'static str> {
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
    None
}

/// The language whose common words the text has twice as many of as any other's. They must be
/// more than one in `rarity` of all its words.
fn by_common_words(text: &str, rarity: usize) -> Option<&'static str> {
    let text = text.to_lowercase();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let words = text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation());
    for word in words.filter(|word| !word.is_empty()) {
        *counts.entry(word).or_default() += 1;
    }
    let total: usize = counts.values().sum();

    let mut scores = Vec::new();
    for (language, common) in COMMON_WORDS {
        let found = Vec::from_iter(common.split(' ').filter_map(|it| counts.get(it).copied()));
        // One word, however often it comes, may be a name or an initial.
        let sum: usize = found.iter().sum();
        let score = if found.len() < 3 { 0 } else { sum };
        scores.push((score, language));
    }
    scores.sort_unstable();
    let [.., (second, _), (best, language)] = scores[..] else {
        return None;
    };
    (best > 2 * second && best * rarity > total).then_some(language)
}
