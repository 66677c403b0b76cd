//! What every reader needs as it goes: its file, the language, and a place to keep pictures.

use std::collections::BTreeMap;

use super::format::AS_TEXT;
use super::{AddedWords, Manuscript, markdown, outline, tidy};
use crate::base::diag::{Diagnostic, Report, Result, error};
use crate::base::language::language_of_prose;
use crate::base::limits;
use crate::markup::{Block, BlockKind, Figure, Inline, flattened};
use crate::source::Place;

/// A rulebook that is being read.
pub struct Draft<'a> {
    pub file: &'a Place,
    /// The best tag so far, or "".
    pub language: String,
    is_language_given: bool,
    words: AddedWords<'a>,
    report: &'a Report,
    pictures: Vec<(String, Vec<u8>)>,
    /// The description of each picture that stands in a line of text, by its path.
    symbols: BTreeMap<String, String>,
    /// What those that have no description are called.
    pub numbered_symbols: Vec<String>,
}

impl<'a> Draft<'a> {
    /// With nothing read yet.
    pub fn new(file: &'a Place, language: &str, words: AddedWords<'a>, report: &'a Report) -> Self {
        Self {
            file,
            language: language.to_owned(),
            is_language_given: !language.is_empty(),
            words,
            report,
            pictures: Vec::new(),
            symbols: BTreeMap::new(),
            numbered_symbols: Vec::new(),
        }
    }

    /// Takes the language that the file states, unless one was given.
    pub fn set_language(&mut self, tag: &str) {
        let tag = tag.trim().replace('_', "-");
        let mut parts = tag.split('-');
        let is_made_of = |part: &str, most, test: fn(&u8) -> bool| {
            (2..=most).contains(&part.len()) && part.as_bytes().iter().all(test)
        };
        let is_tag = (parts.next()).is_some_and(|it| is_made_of(it, 3, u8::is_ascii_alphabetic))
            && parts.all(|it| is_made_of(it, 8, u8::is_ascii_alphanumeric));
        if self.language.is_empty() && is_tag {
            self.language = tag;
        }
    }

    /// Takes the language of the whole text where that is plain, unless one was given. It comes
    /// after [`Self::set_language`], and before any [`Self::words`].
    pub fn see_text(&mut self, text: &str) {
        if !self.is_language_given {
            self.language = language_of_prose(text, &self.language).to_owned();
        }
    }

    /// The text of the file, which has these bytes.
    pub fn decode(&self, bytes: &[u8]) -> Result<String> {
        let text = self.file.decode(bytes, &self.language, self.report);
        text.map_err(|fault| fault.hint("save it again as plain text, in UTF-8"))
    }

    /// The words for a key of decks/words.toml.
    pub fn words(&self, key: &str) -> String {
        (self.words)(&self.language, key)
    }

    /// Reports something about the file.
    pub fn tell(&self, diagnostic: Diagnostic) {
        self.report.push(diagnostic.at(&self.file.span()));
    }

    /// A block whose place is the file.
    pub fn block(&self, kind: BlockKind) -> Block {
        let span = self.file.span();
        Block { kind, span }
    }

    /// Keeps a picture as `pictures/NAME`, and gives a figure of it. One that is kept already is
    /// not kept again.
    pub fn figure(&mut self, name: &str, bytes: Vec<u8>, description: String) -> Figure {
        Figure {
            target: self.keep(name, bytes),
            description,
            caption: String::new(),
            width: None,
            span: self.file.span(),
        }
    }

    /// The same for a picture that stands in a line of text. With no description it is numbered.
    pub fn symbol(&mut self, name: &str, bytes: Vec<u8>, mut description: String) -> Inline {
        let path = self.keep(name, bytes);
        if description.is_empty() && !self.symbols.contains_key(&path) {
            let number = (self.symbols.len() + 1).to_string();
            description = self.words("original_symbol").replace("{n}", &number);
            self.numbered_symbols.push(description.clone());
        }
        self.symbols.entry(path.clone()).or_insert(description);
        Inline::Icon(path)
    }

    /// How many pictures are kept.
    pub fn picture_count(&self) -> usize {
        self.pictures.len()
    }

    fn keep(&mut self, name: &str, bytes: Vec<u8>) -> String {
        if let Some((path, _)) = self.pictures.iter().find(|(_, kept)| *kept == bytes) {
            return path.clone();
        }
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '.';
        let name = name.to_ascii_lowercase().replace(|c| !is_plain(c), "-");
        let mut path = format!("pictures/{name}");
        let mut number = self.pictures.len();
        while self.pictures.iter().any(|(taken, _)| *taken == path) {
            number += 1;
            path = format!("pictures/{number}-{name}");
        }
        self.pictures.push((path.clone(), bytes));
        path
    }

    /// The rulebook of these blocks, which may be as untidy as their file was.
    pub fn finish(mut self, blocks: Vec<Block>) -> Result<Manuscript> {
        let file = self.file;
        let mut blocks = tidy::tidied(blocks);
        if !has_words(&blocks) {
            let fault = error!(UnreadableFile, "`{file}` has no text in it");
            return Err(fault.hint(format!("if it is a scan or a photo, {AS_TEXT}")));
        }
        outline::arrange(&mut blocks, file);
        let markdown = markdown::write(&blocks, &self.symbols);
        if markdown.len() > limits::RULES_BYTES {
            return Err(super::too_long(file));
        }
        self.pictures.retain(|(path, _)| markdown.contains(path));
        Ok(Manuscript {
            markdown,
            pictures: self.pictures,
            language: self.language,
        })
    }
}

/// A call-out's label does not count, since the readers add those.
fn has_words(blocks: &[Block]) -> bool {
    let is_word = |inline: &Inline| match inline {
        Inline::Text(text, _) => text.contains(char::is_alphanumeric),
        Inline::Icon(_) => false,
    };
    blocks.iter().any(|block| match &block.kind {
        BlockKind::Callout(_, inner) => has_words(&inner[1..]),
        _ => flattened(std::slice::from_ref(block)).iter().any(is_word),
    })
}

/// Whether a picture's description is only its file, which Word offers as one.
pub fn is_file_name(description: &str) -> bool {
    let description = description.to_lowercase();
    let endings = [".png", ".jpg", ".jpeg", ".gif"];
    let is_name = endings.iter().any(|it| description.ends_with(it));
    let words = description
        .split(' ')
        .filter(|it| it.chars().all(char::is_alphabetic));
    description.contains(":\\") || (is_name && words.count() < 4)
}
