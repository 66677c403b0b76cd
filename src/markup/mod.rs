//! Marked-up text: card text, the fields of Anki's notes and the rules, all read into one tree.
//!
//! All of it has one tokenizer and one tree. `token` cuts a text into words and marks, and `build`
//! makes the tree from those. `card` and `rulebook` add the blocks that each writes in its own way:
//! pulldown-cmark finds those of the rules, and hands their HTML to the tokenizer.
//!
//! The tokenizer is ours because an HTML tokenizer takes `a<b and c>d` for a tag. Here, whatever is
//! not plainly markup is text, so that and `2 * 3` print as typed.
//!
//! Templates work on strings. An Anki field therefore travels through them as its own HTML inside a
//! marker, and card text that the rules quote is written as escaped Markdown.

mod build;
mod card;
mod direction;
mod element;
mod emphasis;
mod faults;
mod flat;
pub mod rulebook;
mod tag;
#[cfg(test)]
mod tests;
mod token;
mod tree;
mod uri;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use card::{CardText, starts_block};
pub use direction::reads_rtl;
pub use element::{HtmlElement, TagEffect, effective_attributes};
pub use flat::{FlatBlock, flattened, parts, plain_text, spelled_out, unscripted};
pub use tag::{HtmlTag, is_style_name};
pub use token::{ANKI_CLOSE, ANKI_OPEN, Dialect, Token, TokenKind, Tokenizer};
pub use tree::*;
pub use uri::uri;

/// What counts as markup in one deck.
#[derive(Clone, Debug, Default)]
pub struct Markup {
    /// The names of the deck's icons. Any other name in braces is taken for a misspelt one.
    pub icons: Arc<BTreeSet<String>>,
    /// The names of the deck's styles.
    pub styles: Arc<[String]>,
    /// Whether HTML's tags and entities, and `\n`, are obeyed. `None` if the deck does not say.
    pub html: Option<bool>,
    /// Whether any of the deck's layouts takes rich text.
    pub is_rich: bool,
    /// Whether the text was not written for cutdeck. It then has no `{name}` icons, and may have
    /// footnotes and HTML's pictures.
    pub is_rulebook: bool,
}

impl Markup {
    /// That of a text which was not written for cutdeck.
    pub fn of_rulebook() -> Self {
        Self {
            is_rulebook: true,
            ..Self::default()
        }
    }

    /// Card text that is not rich, as styled runs and icons.
    pub fn parse(&self, text: &str) -> Vec<Inline> {
        self.read(text, false).inlines()
    }

    /// A card's text for the rules and for other programs, where it is one run of words.
    pub fn parse_flat(&self, text: &str) -> Vec<Inline> {
        // A name such as "# 1" or "---" is no heading or rule.
        let is_rich = self.is_rich && text.contains(['\n', '<', '&', '\\', '_']);
        self.read(text, is_rich).inlines()
    }

    /// A card's name as lists and messages give it: without styles, or the HTML of an Anki note.
    pub fn name(&self, text: &str) -> String {
        if !text.contains('<') {
            return text.to_owned();
        }
        let mut name = String::new();
        for token in Tokenizer::new(text, self, Dialect::Card).all() {
            match token.kind {
                TokenKind::Style(..) => {}
                TokenKind::Anki(_) => name += &spelled_out(&self.parse(token.written)),
                _ => name += token.written,
            }
        }
        name
    }

    /// Card text for a template to put in the rules. It fits on one line, as a table's cell must.
    pub fn to_markdown(&self, text: &str) -> String {
        let mut markdown = String::new();
        for inline in self.parse_flat(text) {
            match inline {
                Inline::Icon(name) => markdown.extend(["{", &name, "}"]),
                // Tags, unlike stars, work next to spaces and punctuation.
                Inline::Text(text, style) => markdown += &style.tagged(escape(&text)),
            }
        }
        markdown
    }

    /// The name in `{name}`, if the text starts with that.
    pub fn icon_at<'a>(&self, text: &'a str) -> Option<&'a str> {
        let rest = text.strip_prefix('{')?;
        let (name, tail) = rest.split_at(rest.find(['{', '}'])?);
        let looks_like_a_name =
            is_style_name(name) && name.starts_with(|c: char| c.is_alphabetic() || c == '_');
        let is_icon = looks_like_a_name || self.icons.contains(name);
        (is_icon && !self.is_rulebook && tail.starts_with('}')).then_some(name)
    }

    /// Capitals count only between styles that differ by them, so tags survive `| upper`.
    fn style_named(&self, name: &str) -> Option<usize> {
        let mut styles = self.styles.iter();
        let exact = styles.clone().position(|known| known == name);
        exact.or_else(|| styles.position(|known| known.eq_ignore_ascii_case(name)))
    }
}

/// Plain text as one line of Markdown.
pub fn escape(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match c {
            '\n' => out.push_str("<br>"),
            c if c.is_ascii_punctuation() => out.extend(['\\', c]),
            c => out.push(c),
        }
    }
    out
}
