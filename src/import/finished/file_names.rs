//! What a picture's name and folders say of it: its side, its card and its count.

use std::ops::Range;

use crate::deck::Photo;
use crate::source::folded;

const FRONT_WORDS: &str = "front fronts face faces cardfront cardfronts frontside recto vorderseite \
                           vorderseiten anverso frente";
const BACK_WORDS: &str = "back backs cardback cardbacks backside verso rückseite rückseiten \
                          rueckseite reverso dorso";
/// Words that do not tell one card from another.
const STOCK_WORDS: &str = "card cards carte carta karte side deck default common shared the of";
/// What the other pictures of a game are called.
const OTHER_THINGS: &str = "banner board booklet box cover icon logo mat montage playmat preview \
                            rulebook rules screenshot sheet sheets showcase template tuckbox";

/// One of a card's two sides.
#[derive(Clone, Copy, PartialEq)]
pub enum NamedSide {
    Front,
    Back,
}

/// One name, of a file or a folder, taken apart.
#[derive(Default)]
pub struct NameParts {
    /// Without the brackets that The Game Crafter reads.
    pub text: String,
    /// The side that one of its words may name.
    pub side: Option<NamedSide>,
    /// The text without that word.
    pub rest: String,
    /// The words of `rest` that tell it from others, in lower case, and with no leading zeros.
    pub key: Vec<String>,
    /// Whether none of the key comes after the side's word, and whether none comes before it.
    pub is_side_last: bool,
    pub is_side_first: bool,
    /// Whether it names its side beyond doubt: in brackets, or as in `hero-card-back`.
    pub is_side_sure: bool,
    pub count: Option<u32>,
}

impl NameParts {
    /// Takes a file's stem or a folder's name apart.
    pub fn of(name: &str) -> Self {
        let mut parts = Self::default();
        parts.text = parts.take_brackets(name).trim().to_owned();
        let text = &parts.text;
        let words = words_in(text);
        let word = |range: &Range<usize>| folded(&text[range.clone()]);
        let named = words.iter().rposition(|it| side_named(&word(it)).is_some());
        let named = named.filter(|_| parts.side.is_none());
        parts.rest.clone_from(text);
        if let Some(index) = named {
            let (before, after) = (&text[..words[index].start], &text[words[index].end..]);
            let is_gap = |c: char| c.is_whitespace() || "-_.()[]".contains(c);
            let pieces = [
                before.trim_end_matches(is_gap),
                after.trim_start_matches(is_gap),
            ];
            parts.rest = pieces.join(" ").trim().to_owned();
            parts.side = side_named(&word(&words[index]));
            parts.is_side_first = key_of(before).is_empty();
            parts.is_side_last = key_of(after).is_empty();
            let mut both = words[index.saturating_sub(1)..=index].iter();
            parts.is_side_sure = both.any(|it| word(it).starts_with("card"));
        }
        parts.key = key_of(&parts.rest);
        parts
    }

    /// Reads `[face,4]`, `[back]` or `[4]` off the end.
    fn take_brackets<'a>(&mut self, name: &'a str) -> &'a str {
        let Some((rest, inside)) = name.strip_suffix(']').and_then(|it| it.rsplit_once('[')) else {
            return name;
        };
        let (mut side, mut count) = (None, None);
        for item in inside.split(',').map(str::trim) {
            match (side_named(&folded(item)), item.parse()) {
                (Some(named), _) => side = Some(named),
                (None, Ok(number)) if !item.starts_with('0') || number == 0 => count = Some(number),
                _ => return name,
            }
        }
        (self.side, self.count, self.is_side_sure) = (side, count, side.is_some());
        rest
    }

    /// Whether its key is only numbers, or nothing.
    pub fn is_numeric(&self) -> bool {
        self.key.iter().all(|word| is_number(word))
    }

    /// Whether a word of it names a part of a game that is no card.
    pub fn names_other_thing(&self) -> bool {
        self.key.iter().any(|word| has(OTHER_THINGS, word))
    }
}

/// A picture's path, taken apart.
pub struct PathParts {
    pub name: NameParts,
    /// The keys of its folders, apart from those that only name a side or a format.
    pub folders: Vec<Vec<String>>,
    /// The side that its folder holds, as `fronts/` does.
    pub folder_side: Option<NamedSide>,
    /// Whether that folder's name says nothing else.
    pub is_in_side_folder: bool,
}

impl PathParts {
    /// Takes apart the photo's path within the folder that was read.
    pub fn of(photo: &Photo) -> Self {
        let mut parts = Self {
            name: NameParts::of(&photo.file.stem()),
            folders: Vec::new(),
            folder_side: None,
            is_in_side_folder: false,
        };
        let (folders, _) = photo.path.rsplit_once('/').unwrap_or_default();
        for name in folders.split('/') {
            let mut folder = NameParts::of(name);
            if folder.key == ["double", "sided"] {
                folder = NameParts::of("backs");
            }
            if folder.side.is_some() && folder.is_side_last {
                parts.folder_side = folder.side;
                parts.is_in_side_folder = folder.key.is_empty();
            } else {
                folder.key = key_of(name);
            }
            if !folder.key.is_empty() && folder.key != [photo.file.extension()] {
                parts.folders.push(folder.key);
            }
        }
        parts
    }
}

fn has(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

/// True of `my-cards` and `Card07`, and not of `Cardiff`.
pub fn has_word_card(text: &str) -> bool {
    let mut words = words_in(text).into_iter();
    words.any(|range| has("card cards", &folded(&text[range])))
}

/// Whether the word is all figures.
pub fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn side_named(word: &str) -> Option<NamedSide> {
    let back = has(BACK_WORDS, word).then_some(NamedSide::Back);
    back.or(has(FRONT_WORDS, word).then_some(NamedSide::Front))
}

/// The words that tell a name from others.
pub fn key_of(text: &str) -> Vec<String> {
    let mut key = Vec::new();
    for range in words_in(text) {
        let word = folded(&text[range]);
        if is_number(&word) {
            let zeros = word[..word.len() - 1].bytes().take_while(|it| *it == b'0');
            key.push(word[zeros.count()..].to_owned());
        } else if !has(STOCK_WORDS, &word) {
            key.push(word);
        }
    }
    key
}

/// `black`, `BACK` and `001` in `black_BACK001`, and `Card` and `Back` in `CardBack`.
fn words_in(text: &str) -> Vec<Range<usize>> {
    let mut words = Vec::<Range<usize>>::new();
    let mut last = None::<char>;
    for (at, letter) in text.char_indices() {
        if letter.is_whitespace() || letter.is_ascii_punctuation() {
            last = None;
            continue;
        }
        let goes_on = last.is_some_and(|last| {
            last.is_ascii_digit() == letter.is_ascii_digit()
                && !(last.is_lowercase() && letter.is_uppercase())
        });
        let start = if goes_on {
            words.pop().map_or(at, |it| it.start)
        } else {
            at
        };
        words.push(start..at + letter.len_utf8());
        last = Some(letter);
    }
    words
}
