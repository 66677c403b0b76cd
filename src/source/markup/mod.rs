//! The markup of card text: `**bold**`, `*italic*`, `{icon}` and line breaks. Anything that is not
//! clearly markup is text, so `2 * 3` and `*/*` print as typed.

mod html;
mod named;
pub mod rich;

use std::collections::BTreeSet;
use std::sync::Arc;

use unicode_bidi::{BidiClass, bidi_class};

use html::Mark;
pub use named::is_style_name;

/// What counts as markup in one deck.
#[derive(Clone, Debug, Default)]
pub struct Markup {
    /// The names of its icons. Any other that looks like a name is taken for a misspelt one.
    pub icons: Arc<BTreeSet<String>>,
    /// The names of its styles.
    pub styles: Arc<[String]>,
    /// Whether HTML's tags and entities, and `\n`, are obeyed. `None` if the deck does not say.
    pub html: Option<bool>,
    /// Whether any of its layouts takes rich text.
    pub is_rich: bool,
}

/// How a run of text is set. Only the rules have links.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    pub underlined: bool,
    pub struck: bool,
    pub script: Script,
    pub link: Option<Arc<str>>,
    /// The deck's styles that it is inside, by number, from the outermost in.
    pub named: Vec<usize>,
}

/// Where text stands against the baseline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Script {
    #[default]
    Level,
    Raised,
    Lowered,
}

impl Style {
    /// One star adds italic, two add bold, and three add both.
    fn with_stars(&self, stars: usize) -> Self {
        Self {
            bold: self.bold || stars > 1,
            italic: self.italic || stars != 2,
            link: None,
            ..self.clone()
        }
    }
}

/// A piece of a paragraph, on a card or in the rules.
#[derive(Clone, Debug, PartialEq)]
pub enum Inline {
    /// A newline in the text is a line break.
    Text(String, Style),
    Icon(String),
}

impl Inline {
    /// Text with no style, whatever markup it seems to hold.
    pub fn plain(text: impl Into<String>) -> Self {
        Self::Text(text.into(), Style::default())
    }

    /// Where it leads, if it is part of a link.
    pub fn link(&self) -> Option<&str> {
        match self {
            Self::Text(_, style) => style.link.as_deref(),
            Self::Icon(_) => None,
        }
    }

    /// The same in bold.
    pub fn bold(text: impl Into<String>) -> Self {
        let style = Style {
            bold: true,
            ..Style::default()
        };
        Self::Text(text.into(), style)
    }
}

/// The words alone, with each icon as its name.
pub fn plain_text(inlines: &[Inline]) -> String {
    let mut words = String::new();
    for Inline::Text(text, _) | Inline::Icon(text) in inlines {
        words.push_str(text);
    }
    words
}

/// Whether most of the text's letters read from right to left.
pub fn is_mostly_rtl(text: &str) -> bool {
    let mut lean: i64 = 0;
    for c in text.chars() {
        match bidi_class(c) {
            BidiClass::R | BidiClass::AL => lean += 1,
            BidiClass::L => lean -= 1,
            _ => {}
        }
    }
    lean > 0
}

impl Markup {
    /// Splits card text into styled runs and icons. Any text can be read, so there are no errors.
    pub fn parse(&self, text: &str) -> Vec<Inline> {
        let mut inlines = Vec::new();
        self.parse_styled(text, Style::default(), &mut inlines);
        inlines
    }

    /// Card text as Markdown that reads the same and fits on one line, as in a table cell.
    pub fn to_markdown(&self, text: &str) -> String {
        let mut out = String::new();
        for inline in self.parse_flat(text) {
            match inline {
                Inline::Icon(name) => out.extend(["{", &name, "}"]),
                Inline::Text(text, style) => out.push_str(&tagged(&text, &style)),
            }
        }
        out
    }

    /// The name in `{name}`, if the text starts with that.
    pub fn icon_at<'a>(&self, text: &'a str) -> Option<&'a str> {
        let rest = text.strip_prefix('{')?;
        let (name, tail) = rest.split_at(rest.find(['{', '}'])?);
        let is_icon = looks_like_a_name(name) || self.icons.contains(name);
        (is_icon && tail.starts_with('}')).then_some(name)
    }

    /// The first piece of the text that is likely meant as markup, and that will print as typed.
    pub fn unheeded<'a>(&self, text: &'a str) -> Option<&'a str> {
        if self.html == Some(false) {
            return None;
        }
        for at in memchr::memchr3_iter(b'<', b'&', b'\\', text.as_bytes()) {
            if let Some((mark, length)) = html::mark_at(&text[at..])
                && (self.html.is_none() || mark == Mark::Other)
                && self.style_tag(&text[at..]).is_none()
            {
                return Some(&text[at..at + length]);
            }
        }
        None
    }

    /// Gives back the named styles that are open at the end, since they may outlast stars.
    fn parse_styled(&self, text: &str, mut style: Style, out: &mut Vec<Inline>) -> Vec<usize> {
        let mut pending = String::new();
        let mut at = 0;
        while let Some(found) = text[at..].find(['*', '{', '\\', '<', '&']) {
            pending.push_str(&text[at..at + found]);
            at += found;
            let (before, rest) = text.split_at(at);
            let stars = leading_stars(rest);
            if rest.starts_with("\\*") || rest.starts_with("\\{") || self.escapes_tag(rest) {
                pending.push_str(&rest[1..2]);
                at += 2;
            } else if let Some(name) = self.lone_icon(before, rest) {
                flush(&mut pending, &style, out);
                named::lead_icon(&style, out);
                out.push(Inline::Icon(name.to_owned()));
                at += name.len() + 2;
            } else if let Some(inner) = emphasised(before, &rest[stars..], stars) {
                flush(&mut pending, &style, out);
                style.named = self.parse_styled(inner, style.with_stars(stars), out);
                at += inner.len() + 2 * stars;
            } else if let Some(tag) = self.style_tag(rest) {
                flush(&mut pending, &style, out);
                self.obey_tag(tag, &mut style.named);
                at += tag.written.len();
            } else if let Some((mark, length)) = self.obeyed_mark(rest) {
                obey(mark, &mut pending, &mut style, out);
                at += length;
            } else {
                let literal = stars.max(1);
                pending.push_str(&rest[..literal]);
                at += literal;
            }
        }
        pending.push_str(&text[at..]);
        flush(&mut pending, &style, out);
        style.named
    }

    /// The icon that `rest` starts with, unless its braces are doubled, as in `{{name}}`.
    fn lone_icon<'a>(&self, before: &str, rest: &'a str) -> Option<&'a str> {
        let name = self.icon_at(rest)?;
        let after = &rest[name.len() + 2..];
        if before.ends_with('{') && after.starts_with('}') {
            return None;
        }
        Some(name)
    }

    fn obeyed_mark(&self, text: &str) -> Option<(Mark, usize)> {
        if self.html != Some(true) {
            return None;
        }
        html::mark_at(text).filter(|(mark, _)| *mark != Mark::Other)
    }
}

fn looks_like_a_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

fn obey(mark: Mark, pending: &mut String, style: &mut Style, out: &mut Vec<Inline>) {
    if let Mark::Text(text) = &mark {
        return pending.push_str(text);
    }
    flush(pending, style, out);
    match mark {
        Mark::Bold(on) => style.bold = on,
        Mark::Italic(on) => style.italic = on,
        Mark::Text(_) | Mark::Other => {}
    }
}

fn flush(pending: &mut String, style: &Style, out: &mut Vec<Inline>) {
    if !pending.is_empty() {
        out.push(Inline::Text(std::mem::take(pending), style.clone()));
    }
}

fn leading_stars(text: &str) -> usize {
    text.len() - text.trim_start_matches('*').len()
}

/// The text between an opening run of `stars` and the run that closes it.
fn emphasised<'a>(before: &str, after: &'a str, stars: usize) -> Option<&'a str> {
    let inside_word = stars == 1 && before.ends_with(|c: char| c.is_ascii_alphanumeric());
    if !(1..=3).contains(&stars) || inside_word || after.starts_with(char::is_whitespace) {
        return None;
    }
    let mut at = 0;
    loop {
        at += after[at..].find('*')?;
        let run = leading_stars(&after[at..]);
        let closes = !after[..at].ends_with(|c: char| c.is_whitespace() || c == '\\');
        // Three stars may close an inner emphasis and this one together.
        if closes && (run == stars || run == 3) {
            let inner = &after[..at + run - stars];
            return is_emphasis(inner, stars).then_some(inner);
        }
        at += run;
    }
}

/// Whether stars round this are emphasis, and not values such as `*/*` or `*/1+*`.
fn is_emphasis(inner: &str, stars: usize) -> bool {
    let has_word = inner.contains(|c: char| !c.is_ascii_punctuation() && !c.is_whitespace());
    if stars > 1 {
        return has_word || !inner.contains('/');
    }
    has_word && !inner.starts_with('/') && !inner.ends_with('/')
}

/// Tags, unlike stars, work next to spaces and punctuation.
fn tagged(text: &str, style: &Style) -> String {
    let mut markdown = escape(text);
    if style.italic {
        markdown = format!("<i>{markdown}</i>");
    }
    if style.bold {
        markdown = format!("<b>{markdown}</b>");
    }
    markdown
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

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> String {
        shown_with(&Markup::default(), text)
    }

    fn shown_with(markup: &Markup, text: &str) -> String {
        markup.parse(text).into_iter().map(show).collect()
    }

    #[test]
    fn any_name_of_an_icon_is_one() {
        let icons = Arc::new(["2", "W/U", "+1"].map(str::to_owned).into());
        let markup = Markup {
            icons,
            ..Markup::default()
        };
        assert_eq!(
            shown_with(&markup, "{2}{W/U}{+1}{T}{3}"),
            "<2><W/U><+1><T>{3}"
        );
    }

    #[test]
    fn html_is_obeyed_on_request() {
        let markup = Markup {
            html: Some(true),
            ..Markup::default()
        };
        let text = r"un<I>real</i> <b>2 </b>gold<br/>Tom &amp; Ren&eacute;e\n&lt;b&gt; R&D; <me>";
        assert_eq!(
            shown_with(&markup, text),
            "unI(real) B(2 )gold\nTom & Renée\n<b> R&D; <me>"
        );
        assert_eq!(markup.unheeded(text), None);
        assert_eq!(markup.unheeded("<b><u>a</u></b>"), Some("<u>"));
        assert_eq!(shown(text), text);
        assert_eq!(Markup::default().unheeded(text), Some("<I>"));
        assert_eq!(Markup::default().unheeded("R&D; 1 < 2 > 0, <me>"), None);
    }

    fn show(inline: Inline) -> String {
        match inline {
            Inline::Icon(name) => format!("<{name}>"),
            Inline::Text(text, style) if !style.bold && !style.italic => text,
            Inline::Text(text, style) => {
                let bold = if style.bold { "B" } else { "" };
                let italic = if style.italic { "I" } else { "" };
                format!("{bold}{italic}({text})")
            }
        }
    }

    #[test]
    fn markup_is_read() {
        assert_eq!(
            shown("Draw **two** and pay {coin}."),
            "Draw B(two) and pay <coin>."
        );
        assert_eq!(shown("*+1* **♥** **+** *{coin}*"), "I(+1) B(♥) B(+) <coin>");
        assert_eq!(shown("*a **b***, ***c***"), "I(a )BI(b), BI(c)");
        assert_eq!(shown(r"\*a\* \{coin}"), "*a* {coin}");
    }

    #[test]
    fn other_stars_and_braces_are_text() {
        for text in [
            "{{ 7 * 7 }}",
            "{{x}}",
            "2*3*4",
            "{1} {a b} {}",
            "**open",
            "a * b * c",
            "f**k",
            "****",
            "*/*",
            "*/1+*",
            "*+1/*+1",
            "(*)(*)",
            "**/**",
            r"C:\new",
        ] {
            assert_eq!(shown(text), text);
        }
    }
}
