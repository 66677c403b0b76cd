//! A field of an Anki note, from HTML to card text and the files that it names.

use crate::source::markup::{Markup, plain_text};

/// The tags that start a line, and end one.
const BLOCKS: [&str; 15] = [
    "div",
    "p",
    "li",
    "ul",
    "ol",
    "tr",
    "table",
    "hr",
    "h1",
    "h2",
    "h3",
    "h4",
    "pre",
    "blockquote",
    "center",
];

/// No entity is longer.
const LONGEST_ENTITY: usize = 34;

/// What a field shows.
#[derive(Default)]
pub struct Content {
    /// In the markup of card text.
    pub text: String,
    pub pictures: Vec<String>,
    pub has_sound: bool,
}

/// Plain text as HTML.
pub fn as_html(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('\n', "<br>")
}

/// Keeps the words, the lines, bold and italics. Colours and fonts are the layout's to choose.
pub fn read(html: &str) -> Content {
    let mut reader = Reader::default();
    let mut rest = html;
    while let Some(at) = rest.find(['<', '[']) {
        reader.words(&rest[..at]);
        rest = &rest[at..];
        if let Some(inside) = tag_at(rest) {
            reader.tag(inside);
            rest = &rest[inside.len() + 2..];
        } else if let Some(after) = after_sound(rest) {
            reader.content.has_sound = true;
            rest = after;
        } else {
            reader.words(&rest[..1]);
            rest = &rest[1..];
        }
    }
    reader.words(rest);
    reader.finish()
}

/// What is inside the tag that the text starts with.
fn tag_at(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('<')?;
    let (inside, after) = rest.split_at(rest.find(['<', '>'])?);
    let is_named = inside.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/' || c == '!');
    (is_named && after.starts_with('>')).then_some(inside)
}

fn after_sound(text: &str) -> Option<&str> {
    let mut starts = ["[sound:", "[anki:play:"].into_iter();
    let rest = starts.find_map(|start| text.strip_prefix(start))?;
    rest[rest.find(['[', ']'])?..].strip_prefix(']')
}

/// Words in one style, within one line; or else a line break.
struct Run {
    text: String,
    /// What marks the style: one for italics, two for bold.
    stars: usize,
}

#[derive(Default)]
struct Reader {
    content: Content,
    runs: Vec<Run>,
    /// How many of each kind of tag are open.
    bold: isize,
    italic: isize,
    raised: isize,
    lowered: isize,
    unseen: isize,
}

impl Reader {
    fn tag(&mut self, inside: &str) {
        let opens = !inside.starts_with('/');
        let step = if opens { 1 } else { -1 };
        let mut words = inside.trim_matches('/').split_whitespace();
        match words.next().unwrap_or_default().to_lowercase().as_str() {
            "b" | "strong" => self.bold += step,
            "i" | "em" => self.italic += step,
            "sup" => self.raised += step,
            "sub" => self.lowered += step,
            "style" | "script" | "rp" => self.unseen += step,
            "rt" => self.words(if opens { "(" } else { ")" }),
            "td" | "th" => self.words(" "),
            "img" => self.content.pictures.extend(source(inside)),
            "br" => self.break_line(),
            name if BLOCKS.contains(&name) => {
                if !self.is_at_line_start() {
                    self.break_line();
                }
                if name == "li" && opens {
                    self.words("• ");
                }
            }
            _ => {}
        }
    }

    fn is_at_line_start(&self) -> bool {
        self.runs.last().is_none_or(|run| run.text == "\n")
    }

    fn break_line(&mut self) {
        let text = "\n".to_owned();
        self.runs.push(Run { text, stars: 0 });
    }

    fn words(&mut self, html: &str) {
        if self.unseen > 0 {
            return;
        }
        let mut text = unescaped(html);
        if self.raised > 0 {
            text = shifted(&text, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", '^');
        } else if self.lowered > 0 {
            text = shifted(&text, "₀₁₂₃₄₅₆₇₈₉₊₋", '_');
        }
        let stars = 2 * usize::from(self.bold > 0) + usize::from(self.italic > 0);
        for letter in text.chars() {
            if !letter.is_whitespace() {
                self.push(letter, stars);
            } else if (self.runs.last()).is_some_and(|run| !run.text.ends_with([' ', '\n'])) {
                self.push(' ', stars);
            }
        }
    }

    fn push(&mut self, letter: char, stars: usize) {
        match self.runs.last_mut() {
            Some(run) if run.stars == stars && run.text != "\n" => run.text.push(letter),
            _ => self.runs.push(Run {
                text: letter.into(),
                stars,
            }),
        }
    }

    fn finish(mut self) -> Content {
        let lines: Vec<String> = self.runs.split(|run| run.text == "\n").map(line).collect();
        self.content.text = lines.join("\n").trim().to_owned();
        self.content
    }
}

/// A line as card text. Stars cannot mark every part of a word, and then the words matter more.
fn line(runs: &[Run]) -> String {
    let plain: String = runs.iter().map(|run| run.text.as_str()).collect();
    let marked: String = runs.iter().map(marked).collect();
    let is_faithful = plain_text(&Markup::default().parse(&marked)) == plain;
    let text = if is_faithful { marked } else { escaped(&plain) };
    text.trim().to_owned()
}

fn marked(run: &Run) -> String {
    let words = run.text.trim();
    if words.is_empty() {
        return run.text.clone();
    }
    let stars = "*".repeat(run.stars);
    let styled = format!("{stars}{}{stars}", escaped(words));
    run.text.replacen(words, &styled, 1)
}

fn escaped(text: &str) -> String {
    text.replace('*', "\\*").replace('{', "\\{")
}

/// The text with its entities decoded.
fn unescaped(html: &str) -> String {
    let mut parts = html.split('&');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let end = part.find(';').filter(|&end| end < LONGEST_ENTITY);
        let (name, rest) = part.split_at(end.map_or(0, |end| end + 1));
        let markup = Markup {
            html: Some(true),
            ..Markup::default()
        };
        text += &plain_text(&markup.parse(&format!("&{name}")));
        text += rest;
    }
    text
}

/// A superscript or a subscript: in Unicode's `forms` of the digits and signs, or else after `mark`.
fn shifted(text: &str, forms: &str, mark: char) -> String {
    let form = |letter: char| forms.chars().nth("0123456789+-".find(letter)?);
    let all: Option<String> = text.chars().map(form).collect();
    all.unwrap_or_else(|| format!("{mark}{text}"))
}

/// The file that an `<img>` names.
fn source(tag: &str) -> Option<String> {
    let (_, value) = tag.split_once("src=")?;
    let name = match value.chars().next()? {
        quote @ ('"' | '\'') => value[1..].split(quote).next()?,
        _ => value.split_whitespace().next()?.trim_end_matches('/'),
    };
    let name = unescaped(name);
    let decoded = percent_encoding::percent_decode_str(&name).decode_utf8_lossy();
    Some(decoded.into_owned())
}
