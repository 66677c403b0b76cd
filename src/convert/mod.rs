//! Rules in another program's format, as Markdown and pictures.
//!
//! Each reader gives the tree of `markup`, and `markdown` writes that out. The pages are then made
//! from the Markdown, so that what a user proofreads and edits is just what prints.

mod draft;
mod format;
mod lists;
mod markdown;
mod outline;
mod pdf;
#[cfg(test)]
mod tests;
mod tidy;

use crate::base::diag::{Diagnostic, Report, Result, error};
use crate::base::limits;
use crate::source::Place;
use draft::Draft;
use format::RulebookFormat;
pub use format::{is_markdown, is_rulebook};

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
    let blocks = RulebookFormat::of(file, &bytes).and_then(|format| match format {
        RulebookFormat::Pdf => pdf::read(bytes, &mut draft),
        _ => Ok(draft_of_lines(&bytes, &draft)),
    });
    let manuscript = blocks.and_then(|blocks| draft.finish(blocks));
    manuscript.map_err(|fault| fault.at(&file.span()))
}

fn draft_of_lines(bytes: &[u8], draft: &Draft) -> Vec<crate::markup::Block> {
    use crate::markup::{BlockKind, Inline};
    let paragraph = |line| draft.block(BlockKind::Paragraph(vec![Inline::plain(line)]));
    String::from_utf8_lossy(bytes)
        .lines()
        .map(paragraph)
        .collect()
}

/// The error for a file with more words than rules may have.
fn too_long(file: &Place) -> Diagnostic {
    let limit = limits::RULES_BYTES >> 20;
    error!(Limit, "`{file}` has more text than the limit of {limit} MB")
        .hint("split it, and convert each part")
}
