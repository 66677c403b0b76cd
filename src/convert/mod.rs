//! Rules in another program's format, as Markdown and pictures.
//!
//! Each reader gives the tree of `markup`, and `markdown` writes that out. The pages are then made
//! from the Markdown, so that what a user proofreads and edits is just what prints.

mod docx;
mod draft;
mod format;
mod headings;
mod lists;
mod markdown;
mod omissions;
mod outline;
mod passage;
mod pdf;
mod pictures;
mod tables;
#[cfg(test)]
mod tests;
mod text;
mod tidy;
mod web_page;

use crate::base::diag::{Diagnostic, Report, Result, error};
use crate::base::limits;
use crate::source::Place;
use draft::Draft;
use format::RulebookFormat;
pub use format::{is_markdown, is_rulebook};
pub use outline::title_of;

/// Gives the words that cutdeck adds, from a language's tag and a key of decks/words.toml.
pub type AddedWords<'a> = &'a (dyn Fn(&str, &str) -> String + Sync);

/// A rulebook as Markdown, which is no template.
pub struct Manuscript {
    pub markdown: String,
    /// Each with its path as the Markdown gives it, under `pictures/`.
    pub pictures: Vec<(String, Vec<u8>)>,
    /// The tag that was given, or else that of its text or the file's own, or "".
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
        RulebookFormat::Text => text::read(&bytes, &mut draft),
        RulebookFormat::Word => docx::read(&bytes, &mut draft),
        RulebookFormat::WebPage => web_page::read(&bytes, &mut draft),
    });
    let manuscript = blocks.and_then(|blocks| draft.finish(blocks));
    manuscript.map_err(|fault| fault.at(&file.span()))
}

/// The error for a file with more words than rules may have.
fn too_long(file: &Place) -> Diagnostic {
    let limit = limits::RULES_BYTES >> 20;
    error!(Limit, "`{file}` has more text than the limit of {limit} MB")
        .hint("split it, and convert each part")
}

/// The error for a web page or a Word document with more structure than is read.
fn too_complex(file: &Place) -> Diagnostic {
    let (nodes, depth) = (limits::RULEBOOK_NODES, limits::RULEBOOK_NESTING);
    error!(
        Limit,
        "`{file}` is too complex: the limit is {nodes} elements, nested {depth} deep"
    )
    .hint("copy its rules into a new document or a text file")
}
