//! Rules in another program's format, as Markdown and pictures.
//!
//! Each reader gives the tree of `markup`, and `markdown` writes that out. The pages are then made
//! from the Markdown, so that what a user proofreads and edits is just what prints.

mod draft;
mod pdf;

use crate::base::diag::{Report, Result};
use crate::base::limits;
use crate::source::Place;
use draft::Draft;

/// Gives the words that cutdeck adds, from a language's tag and a key of decks/words.toml.
pub type AddedWords<'a> = &'a (dyn Fn(&str, &str) -> String + Sync);

/// A rulebook as Markdown, which is no template.
pub struct Manuscript {
    pub markdown: String,
    /// Each with its path as the Markdown gives it, under `pictures/`.
    pub pictures: Vec<(String, Vec<u8>)>,
    /// The tag that was given, or else the file's own, or "".
    pub language: String,
}

/// Reads a rulebook, and reports whatever it leaves out or doubts. `language` is "" if unknown.
pub fn convert(
    file: &Place,
    language: &str,
    words: AddedWords,
    report: &Report,
) -> Result<Manuscript> {
    let bytes = file.read(limits::RULEBOOK_BYTES)?;
    let mut draft = Draft::new(file, language, words, report);
    let blocks = pdf::read(bytes, &mut draft).map_err(|fault| fault.at(&file.span()))?;
    Ok(draft.finish(blocks))
}
