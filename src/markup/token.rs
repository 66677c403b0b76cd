//! Cuts a text into its words and its marks. Every byte of the text is in exactly one token.

use std::ops::Range;

use super::element::{TagEffect, is_meant};
use super::tag::entity_at;
use super::{HtmlElement, HtmlTag, InlineStyle, Markup, emphasis};
use crate::base::diag::nearest;

/// Starts a field of an Anki note within card text. The field keeps its own dialect, wherever a
/// template puts it and whatever the deck says of HTML.
pub const ANKI_OPEN: &str = "<anki>";
/// Ends such a field.
pub const ANKI_CLOSE: &str = "</anki>";

/// Where a text was written, which decides what is markup in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// Stars, icons and styles, and HTML if the deck asks for it.
    Card,
    /// The same, with underscores and pipes, and HTML unless the deck refuses it.
    RichCard,
    /// What the Markdown parser takes for HTML.
    Rules,
    /// Only HTML.
    Anki,
}

/// A stretch of the text, and what it is.
pub struct Token<'a> {
    pub kind: TokenKind<'a>,
    pub written: &'a str,
    /// The offset of its first byte.
    pub start: usize,
}

/// What a token stands for.
pub enum TokenKind<'a> {
    Text,
    /// A character that had a backslash before it.
    Escaped(char),
    Entity(String),
    Icon(&'a str),
    /// Stars or underscores that start an emphasis.
    StartEmphasis(InlineStyle),
    /// Stars or underscores that end the emphasis which starts at this offset.
    EndEmphasis(usize),
    /// A line end, or a written `\n`.
    NewLine,
    Pipe,
    Element(HtmlElement, HtmlTag<'a>),
    /// A tag of the deck's style with this number.
    Style(usize, HtmlTag<'a>),
    /// What has the form of a tag, and prints as typed.
    NotObeyed(HtmlTag<'a>),
    /// HTML or a written `\n`, where the deck has not asked for those. It prints as typed.
    NotAskedFor,
    /// An element that a browser would not show, with all that is in it.
    Hidden,
    /// A comment, or the second star of two.
    Silent,
    /// The HTML of a field of an Anki note.
    Anki(&'a str),
}

impl Token<'_> {
    /// The place in the text just after it.
    pub fn end(&self) -> usize {
        self.start + self.written.len()
    }

    /// Whether it is a hidden element with words in it. `<rp>` holds only brackets.
    pub fn hides_words(&self) -> bool {
        matches!(self.kind, TokenKind::Hidden) && !self.written.starts_with("<rp")
    }

    /// Whether the words on either side of it are on different lines.
    pub(super) fn ends_line(&self) -> bool {
        match self.kind {
            TokenKind::Element(element, _) => element.ends_line(),
            _ => matches!(self.kind, TokenKind::NewLine),
        }
    }
}

/// The kind of the mark that was found, and its length in bytes.
type FoundMark<'a> = Option<(TokenKind<'a>, usize)>;

/// Gives the tokens of one text.
pub struct Tokenizer<'a> {
    text: &'a str,
    markup: &'a Markup,
    dialect: Dialect,
    tags: Vec<HtmlTag<'a>>,
    /// No comment starts after this place.
    last_comment_end: usize,
}

impl<'a> Tokenizer<'a> {
    /// Finds the text's tags, ready to give its tokens.
    pub fn new(text: &'a str, markup: &'a Markup, dialect: Dialect) -> Self {
        Self {
            text,
            markup,
            dialect,
            tags: HtmlTag::find_all(text),
            last_comment_end: memchr::memmem::rfind(text.as_bytes(), b"-->").unwrap_or(0),
        }
    }

    /// The tokens of the whole text.
    pub fn all(&self) -> Vec<Token<'a>> {
        self.starting_in(0..self.text.len())
    }

    /// The tokens that start in a part of the text. The last may run past its end.
    pub(super) fn starting_in(&self, part: Range<usize>) -> Vec<Token<'a>> {
        let mut tokens = Vec::new();
        let mut push = |kind, range: Range<usize>| {
            if !range.is_empty() {
                let (start, written) = (range.start, &self.text[range]);
                tokens.push(Token {
                    kind,
                    written,
                    start,
                });
            }
        };
        let mut done = part.start;
        let mut code_end = 0;
        for at in part.clone() {
            let mark = match self.text.as_bytes()[at] {
                _ if at < done => None,
                b'\r' if self.text[at..].starts_with("\r\n") => Some((TokenKind::NewLine, 2)),
                b'\n' | b'\r' => Some((TokenKind::NewLine, 1)),
                b'<' => self.angle_bracket(at),
                b'&' => entity_at(&self.text[at..])
                    .and_then(|(text, length)| self.html(TokenKind::Entity(text), length)),
                _ if self.dialect == Dialect::Anki => None,
                // A template's words come to the rules with backslashes, even inside code.
                b'\\' if at >= code_end || self.dialect == Dialect::Rules => self.backslash(at),
                _ if at < code_end => None,
                b'{' => self.icon(at),
                // Each is a token, for `emphasis` to pair.
                b'*' => Some((TokenKind::Text, 1)),
                b'_' if self.dialect != Dialect::Card => Some((TokenKind::Text, 1)),
                b'|' if self.dialect == Dialect::RichCard => Some((TokenKind::Pipe, 1)),
                _ => None,
            };
            if let Some((kind, length)) = mark {
                if let TokenKind::Element(_, tag) = &kind
                    && (tag.is("pre") || tag.is("code"))
                    && let Some(close) = &tag.partner
                {
                    code_end = close.start.max(code_end);
                }
                push(TokenKind::Text, done..at);
                done = at + length;
                push(kind, at..done);
            }
        }
        push(TokenKind::Text, done..part.end);
        if self.dialect != Dialect::Anki {
            emphasis::pair(&mut tokens, self.text, self.dialect != Dialect::Card);
        }
        tokens
    }

    fn obeys_html(&self) -> bool {
        match self.dialect {
            Dialect::Card => self.markup.html == Some(true),
            Dialect::RichCard => self.markup.html != Some(false),
            Dialect::Rules | Dialect::Anki => true,
        }
    }

    /// A mark that is obeyed only where HTML is.
    fn html(&self, kind: TokenKind<'a>, length: usize) -> FoundMark<'a> {
        if self.obeys_html() {
            return Some((kind, length));
        }
        // Only its first character, since the rest is text and may hold stars.
        Some((TokenKind::NotAskedFor, 1))
    }

    /// What has the form of a tag at this place.
    pub(super) fn tag_at(&self, at: usize) -> Option<&HtmlTag<'a>> {
        let index = self.tags.binary_search_by_key(&at, |tag| tag.range.start);
        Some(&self.tags[index.ok()?])
    }

    fn angle_bracket(&self, at: usize) -> FoundMark<'a> {
        let rest = &self.text[at..];
        if rest.starts_with("<!--") && at < self.last_comment_end {
            return self.html(TokenKind::Silent, rest.find("-->")? + 3);
        }
        // Text pasted from Word or a web page may have `<![if …]>` or `<!DOCTYPE …>` in it.
        if self.dialect == Dialect::Anki && rest.starts_with("<!") {
            let end = 1 + rest[1..].find(['<', '>'])?;
            let is_closed = rest[end..].starts_with('>');
            return is_closed.then_some((TokenKind::Silent, end + 1));
        }
        let tag = self.tag_at(at)?.clone();
        let length = tag.range.len();
        if self.dialect != Dialect::Anki && tag.is_bare() {
            if let Some(style) = self.markup.style_named(tag.name) {
                return Some((TokenKind::Style(style, tag), length));
            }
            if tag.is("anki") && tag.opens {
                // A template may have cut the field short.
                let close = tag.partner.unwrap_or(self.text.len()..self.text.len());
                let html = &self.text[tag.range.end..close.start];
                return Some((TokenKind::Anki(html), close.end - at));
            }
        }
        if self.markup.is_rulebook {
            if tag.is("img") {
                return Some((TokenKind::Element(HtmlElement::Foreign, tag), length));
            } else if tag.is("picture") && tag.partner.is_some()
                || tag.is("source") && !tag.is_bare()
            {
                return Some((TokenKind::Silent, length));
            } else if let Some(close) = tag.partner.as_ref().filter(|_| tag.opens)
                && (tag.is("style") || tag.is("script"))
            {
                return Some((TokenKind::Silent, close.end - at));
            }
        }
        let Some(element) = self.element(&tag) else {
            return Some((TokenKind::NotObeyed(tag), 1));
        };
        if let Some(close) = tag.partner.as_ref().filter(|_| tag.opens)
            && TagEffect::of(&tag).hides
        {
            return self.html(TokenKind::Hidden, close.end - at);
        }
        if element == HtmlElement::Foreign && self.dialect != Dialect::Anki {
            return self.html(TokenKind::NotObeyed(tag), 1);
        }
        self.html(TokenKind::Element(element, tag), length)
    }

    /// What the tag is, if it is plainly meant as one.
    fn element(&self, tag: &HtmlTag) -> Option<HtmlElement> {
        if tag.may_be_prose && tag.partner.is_none() {
            return None;
        }
        let is_sure = tag.partner.is_some() || !tag.opens || !tag.is_bare();
        if self.dialect == Dialect::Anki {
            let is_custom = is_sure && tag.name.starts_with(|c: char| c.is_ascii_alphabetic());
            return HtmlElement::of(tag).or(is_custom.then_some(HtmlElement::Inline));
        }
        let (before, after) = (&self.text[..tag.range.start], &self.text[tag.range.end..]);
        let element = HtmlElement::of(tag)?;
        (is_sure || is_meant(element, tag, before, after)).then_some(element)
    }

    fn backslash(&self, at: usize) -> FoundMark<'a> {
        let next = self.text[at + 1..].chars().next()?;
        let is_escape = match next {
            _ if self.dialect == Dialect::Rules => next.is_ascii_punctuation(),
            'n' if self.is_written_break(at) => return self.html(TokenKind::NewLine, 2),
            '*' | '{' => true,
            '_' | '|' => self.dialect == Dialect::RichCard,
            '<' => self.tag_at(at + 1).is_some_and(|tag| {
                let is_near_style = nearest(tag.name, self.markup.styles.iter()).is_some();
                is_near_style || (self.obeys_html() && HtmlElement::of(tag).is_some())
            }),
            _ => false,
        };
        is_escape.then_some((TokenKind::Escaped(next), 2))
    }

    /// Whether a `\n` is meant to end a line, unlike in `printf("hi\n")`, `\neq` and `C:\new`.
    fn is_written_break(&self, at: usize) -> bool {
        let after = &self.text[at + 2..];
        let near = &self.text[self.text.floor_char_boundary(at.saturating_sub(80))..at];
        let is_in_call = near.rfind('"').is_some_and(|at| near[..at].ends_with('('));
        let ends_string = after.strip_prefix(['"', '\'']);
        let is_whole_string = [" \"", " '"]
            .iter()
            .any(|start| near.ends_with(start) && after.starts_with(&start[1..]));
        let is_in_code = is_in_call
            || is_whole_string
            || ends_string.is_some_and(|rest| rest.is_empty() || rest.starts_with([')', ',', ';']));
        let may_be_word = self.dialect == Dialect::RichCard
            && self.markup.html.is_none()
            && after.starts_with(|c: char| c.is_ascii_lowercase());
        !is_in_code && !may_be_word
    }

    /// Braces that are doubled, as in `{{name}}`, hold no icon.
    fn icon(&self, at: usize) -> FoundMark<'a> {
        let (before, rest) = self.text.split_at(at);
        let name = self.markup.icon_at(rest)?;
        let length = name.len() + 2;
        let is_doubled = before.ends_with('{') && rest[length..].starts_with('}');
        (!is_doubled).then_some((TokenKind::Icon(name), length))
    }
}
