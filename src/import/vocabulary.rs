//! The words by which headings and colours are known, from `decks/import/words.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

/// All the lists.
pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let text = include_str!("../../decks/import/words.toml");
    toml::from_str(text).expect("the bundled list of words is valid")
});

/// The tables of the file.
#[derive(Deserialize)]
pub struct Vocabulary {
    pub headings: HeadingWords,
    pub script: ScriptWords,
    pub objects: ObjectWords,
    /// By colour.
    pub colors: BTreeMap<String, WordList>,
}

/// The headings that suggest each use. The file says what each list is for.
#[derive(Deserialize)]
pub struct HeadingWords {
    pub title: WordList,
    pub weak_title: WordList,
    pub count: WordList,
    pub badge: WordList,
    pub type_line: WordList,
    pub body: WordList,
    pub flavour: WordList,
    pub small_print: WordList,
    pub numbering: WordList,
    pub picture: WordList,
    pub color: WordList,
    pub bookkeeping: WordList,
    pub serial: WordList,
    pub remarks: WordList,
    pub styling: WordList,
    pub front: WordList,
    pub back: WordList,
    pub languages: WordList,
    pub others: WordList,
    pub choices: WordList,
    pub wrong_answers: WordList,
}

/// The keys by which objects are taken apart.
#[derive(Deserialize)]
pub struct ObjectWords {
    pub names: WordList,
    pub values: WordList,
    pub containers: WordList,
    pub quizzes: WordList,
}

/// What marks a cell as a list of drawing commands.
#[derive(Deserialize)]
pub struct ScriptWords {
    pub commands: WordList,
}

/// Words with spaces between them, the likeliest first.
#[derive(Deserialize)]
pub struct WordList(String);

impl WordList {
    /// The words, the likeliest first.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace()
    }

    /// The word's place in the list.
    pub fn rank(&self, word: &str) -> Option<usize> {
        self.iter().position(|known| known == word)
    }

    /// Whether the word is in the list.
    pub fn has(&self, word: &str) -> bool {
        self.rank(word).is_some()
    }

    /// Whether any word of a key such as `icon_back` is in the list.
    pub fn has_part_of(&self, key: &str) -> bool {
        key.split('_').any(|word| self.has(word))
    }
}

impl HeadingWords {
    /// Whether the key is likelier to head a column than to be a card.
    pub fn knows(&self, key: &str) -> bool {
        let lists = [
            &self.title,
            &self.weak_title,
            &self.count,
            &self.badge,
            &self.type_line,
            &self.body,
            &self.flavour,
            &self.picture,
            &self.bookkeeping,
            &self.front,
            &self.back,
            &self.languages,
            &self.others,
        ];
        let singular = key.strip_suffix('s').unwrap_or(key);
        lists.iter().any(|list| list.has(key) || list.has(singular))
    }
}
