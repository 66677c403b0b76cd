//! A field of an Anki note: the text that goes on its card, and the files that it names.

use crate::markup::{
    ANKI_CLOSE, ANKI_OPEN, Dialect, HtmlElement, HtmlTag, Inline, InlineStyle, Markup, Token,
    TokenKind, Tokenizer, effective_attributes, plain_text, starts_block,
};

/// What a field shows.
#[derive(Default)]
pub struct FieldContent {
    /// Plain words, if no deck could take them for markup. Otherwise HTML, marked as Anki's.
    pub text: String,
    pub pictures: Vec<String>,
    pub has_sound: bool,
    /// Whether it has words that Anki shows only after a click or never, or MathML.
    pub has_hidden_words: bool,
}

/// Plain text as HTML.
pub fn as_html(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('\n', "<br>")
}

/// Takes the pictures and sounds out of a field, and all that a card does not show.
pub fn read(html: &str) -> FieldContent {
    let markup = Markup::default();
    let mut content = FieldContent::default();
    let mut kept = ANKI_OPEN.to_owned();
    let mut unseen_until = 0;
    // The end of each `<details>` that is folded, and whose summary has not ended.
    let mut folded = Vec::new();
    for token in Tokenizer::new(html, &markup, Dialect::Anki).all() {
        match &token.kind {
            _ if token.start < unseen_until => {}
            TokenKind::Element(HtmlElement::Foreign, tag) => {
                content.pictures.extend(source(tag));
                content.has_sound |= tag.is("audio") || tag.is("video");
                // MathML's digits would run together, so that a half would read as 12.
                content.has_hidden_words |= tag.is("math");
                unseen_until = tag.partner.as_ref().map_or(0, |close| close.end);
            }
            TokenKind::Element(_, tag) => {
                if tag.is("details") && tag.opens && tag.attribute("open").is_none() {
                    folded.extend(tag.partner.as_ref().map(|close| close.start));
                } else if tag.is("summary") && !tag.opens {
                    unseen_until = folded.pop().unwrap_or(0);
                    content.has_hidden_words |= unseen_until > token.end();
                }
                kept += &tidied(tag);
            }
            TokenKind::Hidden | TokenKind::Silent => {
                content.has_hidden_words |= token.hides_words()
            }
            TokenKind::Entity(_) => kept += token.written,
            _ => {
                kept += &without_sounds(token.written, &mut content.has_sound).replace('<', "&lt;")
            }
        }
    }
    kept += ANKI_CLOSE;
    content.text = as_plain_words(&kept, &markup).unwrap_or(kept);
    content
}

/// The tag without what has no effect. One that HTML does not know is only a `<span>`.
fn tidied(tag: &HtmlTag) -> String {
    let name = HtmlElement::of(tag).map_or("span", |_| tag.name);
    if tag.opens {
        format!("<{name}{}>", effective_attributes(tag))
    } else {
        format!("</{name}>")
    }
}

fn without_sounds(mut text: &str, has_sound: &mut bool) -> String {
    let mut words = String::new();
    while let Some(at) = text.find('[') {
        let after = after_sound(&text[at..]);
        *has_sound |= after.is_some();
        words += &text[..at + usize::from(after.is_none())];
        text = after.unwrap_or(&text[at + 1..]);
    }
    words + text
}

fn after_sound(text: &str) -> Option<&str> {
    let mut starts = ["[sound:", "[anki:play:"].into_iter();
    let rest = starts.find_map(|start| text.strip_prefix(start))?;
    rest[rest.find(['[', ']'])?..].strip_prefix(']')
}

/// The field as plain text, if it is only words. Templates and filters can then compare it.
fn as_plain_words(field: &str, markup: &Markup) -> Option<String> {
    let read = markup.read(field, false);
    let inlines = read.inlines();
    let words = plain_text(&inlines).trim().to_owned();
    let is_styled = |inline: &Inline| {
        !inline.is_blank()
            && matches!(inline, Inline::Text(_, own) if *own != InlineStyle::default())
    };
    let is_marked = |line: &str| starts_block(line) || line.starts_with(' ');
    let tokens = Tokenizer::new(&words, markup, Dialect::RichCard).all();
    let is_text = |token: &Token| matches!(token.kind, TokenKind::Text | TokenKind::NewLine);
    let is_plain = !read.has_structure()
        && !inlines.iter().any(is_styled)
        && !words.contains(['*', '{', '\\'])
        && tokens.iter().all(is_text)
        && !words.lines().any(is_marked);
    (is_plain || words.is_empty()).then_some(words)
}

/// The file that an `<img>` names.
fn source(tag: &HtmlTag) -> Option<String> {
    let name = tag.decoded("src").filter(|_| tag.is("img"))?;
    let decoded = percent_encoding::percent_decode_str(&name).decode_utf8_lossy();
    Some(decoded.into_owned())
}
