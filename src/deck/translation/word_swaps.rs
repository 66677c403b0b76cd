//! An edition's `replace`: swaps whole words, and keeps their capitals. Paths and the names of
//! icons and styles are not words.

use crate::base::diag::Report;
use crate::deck::pictures::is_picture_path;
use crate::source::{Entry, Template};

/// Each word in lower case, with its replacement.
#[derive(Default)]
pub struct WordSwaps(Vec<(String, String)>);

impl WordSwaps {
    pub fn read(entries: &[Entry], report: &Report) -> Self {
        let swap = |entry: &Entry| Some((entry.key.to_lowercase(), entry.node.read(report)?));
        let swaps = entries.iter().filter_map(swap);
        Self(swaps.filter(|(old, _)| !old.is_empty()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(&self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        let mut rest = text;
        while let Some(next) = rest.chars().next() {
            let before = &text[..text.len() - rest.len()];
            if !before.ends_with(joins_words)
                && let Some((word, new)) = self.at_start(rest)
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

    /// The same for a template, whose tags are left alone.
    pub fn apply_outside_tags(&self, template: &str) -> String {
        let mut document = String::with_capacity(template.len());
        for (piece, is_tag) in Template::pieces(template) {
            if is_tag {
                document += piece;
            } else {
                document += &self.apply(piece);
            }
        }
        document
    }

    /// The word that `text` starts with, and its replacement, if it is one to swap.
    fn at_start<'t>(&self, text: &'t str) -> Option<(&'t str, &str)> {
        self.0.iter().find_map(|(old, new)| {
            let (word, tail) = text.split_at_checked(old.len())?;
            let is_word = word.to_lowercase() == *old && !tail.starts_with(joins_words);
            (is_word && !starts_with_picture_file(text)).then_some((word, new.as_str()))
        })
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
    is_picture_path(token)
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
