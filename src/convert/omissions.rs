//! Gathers what a reader leaves out, so that it is told once.

use super::Draft;
use super::tidy::one_line;
use crate::base::diag::{list, note, plural, warning};

/// What has been left out so far.
#[derive(Default)]
pub struct RulebookOmissions {
    /// Each kind of thing, with its words.
    texts: Vec<(&'static str, String)>,
    /// What each picture that is not shown was.
    pictures: Vec<String>,
}

impl RulebookOmissions {
    /// Notes words that are left out. `kind` is such as "menus".
    pub fn add_text(&mut self, kind: &'static str, words: &str) {
        if words.trim().is_empty() {
            return;
        }
        match self.texts.iter_mut().find(|(known, _)| *known == kind) {
            Some((_, earlier)) => earlier.extend([" ", words]),
            None => self.texts.push((kind, words.to_owned())),
        }
    }

    /// Notes a picture whose place is marked in the rules.
    pub fn add_picture(&mut self, what: String) {
        self.pictures.push(what);
    }

    /// Reports it all. `picture_hint` says how to get the pictures.
    pub fn tell(mut self, draft: &Draft, picture_hint: &str) {
        let file = draft.file;
        if !self.texts.is_empty() {
            let kinds = list(self.texts.iter().map(|(kind, words)| {
                let count = plural(words.split_whitespace().count(), "word");
                format!("{kind} ({count}: `{}`)", opening(words))
            }));
            let hint = "if any of that belongs to the rules, copy it into their Markdown";
            draft.tell(note!(LeftOut, "left out of `{file}`: {kinds}").hint(hint));
        }
        if !draft.numbered_symbols.is_empty() {
            let names = list(
                draft
                    .numbered_symbols
                    .iter()
                    .map(|name| format!("`{name}`")),
            );
            let fault = warning!(
                Proofread,
                "`{file}` does not say what some small pictures are, so they are read out as {names}"
            );
            draft.tell(fault.hint("name each in the square brackets before it in the Markdown"));
        }
        if !self.pictures.is_empty() {
            let count = plural(self.pictures.len(), "picture");
            self.pictures.sort();
            self.pictures.dedup();
            let (names, mark) = (list(self.pictures), draft.words("original_missing"));
            let fault = warning!(Proofread, "{count} of `{file}` cannot be shown: {names}");
            draft.tell(fault.hint(format!("look for \"{mark}\" in the rules; {picture_hint}")));
        }
    }
}

/// The first few words, by which a person can find a text.
pub fn opening(text: &str) -> String {
    const LETTERS: usize = 40;
    let line = one_line(
        &text
            .trim_start()
            .chars()
            .take(20 * LETTERS)
            .collect::<String>(),
    );
    let more = if line.chars().count() > LETTERS {
        "…"
    } else {
        ""
    };
    format!("{line:.LETTERS$}{more}")
}
