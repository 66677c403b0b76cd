//! Cuts rich text into lines, and obeys the HTML tags that shape it.

use super::SIGN;
use crate::source::markup::Markup;

/// Tags that only wrap words, in a look that is the layout's to choose.
const WRAPPERS: [&str; 19] = [
    "a", "abbr", "big", "body", "code", "col", "colgroup", "font", "html", "kbd", "mark", "rb",
    "ruby", "small", "span", "tbody", "tfoot", "thead", "tt",
];
/// Tags that are surely HTML, and that cannot be obeyed.
const FOREIGN: [&str; 14] = [
    "audio", "details", "iframe", "img", "input", "link", "math", "meta", "rp", "script", "style",
    "summary", "svg", "video",
];

/// A line of the text, or a table that was written in HTML.
pub enum Line {
    Words(Words),
    Table {
        rows: Vec<Vec<String>>,
        has_header: bool,
    },
    Rule,
}

/// A line's text, with what the tags round it say of it.
#[derive(Default)]
pub struct Words {
    pub text: String,
    pub marker: Option<String>,
    pub depth: usize,
    pub is_tight: bool,
    pub is_heading: bool,
}

/// All that is found in a text.
#[derive(Default)]
pub struct Scanned {
    pub lines: Vec<Line>,
    pub unheeded: Option<String>,
}

/// A tag as it is written.
struct Tag<'a> {
    /// In lower case.
    name: String,
    opens: bool,
    attributes: &'a str,
    length: usize,
}

impl<'a> Tag<'a> {
    /// The tag that the text starts with.
    fn at(text: &'a str) -> Option<Self> {
        let rest = text.strip_prefix('<')?;
        let (inside, tail) = rest.split_at(rest.find(['<', '>'])?);
        let named = inside.strip_prefix('/').unwrap_or(inside);
        let (name, attributes) = named
            .split_once([' ', '\n', '\t', '/'])
            .unwrap_or((named, ""));
        // In `a<b and c>d` there is none.
        let is_tag = attributes.contains('=') || attributes.trim_matches([' ', '/']).is_empty();
        (is_tag && tail.starts_with('>')).then(|| Self {
            name: name.to_ascii_lowercase(),
            opens: named.len() == inside.len(),
            attributes,
            length: inside.len() + 2,
        })
    }

    /// The number of an `<ol>`'s first item.
    fn start(&self) -> Option<u32> {
        let (_, value) = self.attributes.split_once("start=")?;
        let value = value.trim_start_matches(['"', '\'']);
        value.split(['"', '\'', ' ']).next()?.parse().ok()
    }
}

#[derive(Default)]
struct Scanner {
    found: Scanned,
    line: Words,
    /// The lists that are open, each with its next number if it has numbers.
    lists: Vec<Option<u32>>,
    /// The rows of the table that is open.
    rows: Option<Vec<Vec<String>>>,
    has_header: bool,
    /// Inside `<p>`, a new line is only a space.
    is_in_paragraph: bool,
    /// What closes each `<span>` that is open.
    spans: Vec<String>,
}

/// The lines keep their emphasis, icons and entities, to be read later.
pub fn scan(text: &str, markup: &Markup) -> Scanned {
    let text = text.replace(SIGN, "\u{fffd}").replace("\r\n", "\n");
    let mut scanner = Scanner::default();
    let mut rest = text.as_str();
    while let Some(at) = rest.find(['\n', '\r', '<', '\\']) {
        scanner.push(&rest[..at]);
        rest = &rest[at..];
        rest = &rest[scanner.mark(rest, markup)..];
    }
    scanner.push(rest);
    scanner.end_table();
    scanner.end_line();
    scanner.found
}

impl Scanner {
    /// Deals with the mark that the text starts with, and gives its length.
    fn mark(&mut self, text: &str, markup: &Markup) -> usize {
        if text.starts_with(['\n', '\r']) {
            self.new_line();
            return 1;
        }
        if markup.html != Some(false)
            && let Some(length) = self.html(text, markup)
        {
            return length;
        }
        self.push(&text[..1]);
        1
    }

    fn html(&mut self, text: &str, markup: &Markup) -> Option<usize> {
        if let Some(after) = text.strip_prefix("\\n") {
            // It may be the start of `\neq` or of `C:\new`.
            if markup.html.is_none() && after.starts_with(|c: char| c.is_ascii_lowercase()) {
                self.push("&#92;n");
            } else {
                self.new_line();
            }
            return Some(2);
        }
        if text.starts_with("<!--") {
            return text.find("-->").map(|end| end + 3);
        }
        // A style of the deck's own may have the name of an HTML tag.
        let tag = Tag::at(text).filter(|_| markup.style_tag(text).is_none())?;
        if self.inline_tag(&tag) || self.block_tag(&tag) {
            return Some(tag.length);
        }
        // `<your name>` is text, but what is closed again is a tag.
        let is_closed = !tag.opens && tag.name.starts_with(char::is_alphabetic);
        if is_closed || FOREIGN.contains(&tag.name.as_str()) {
            self.found.unheeded.get_or_insert(format!("<{}>", tag.name));
        }
        None
    }

    /// Whether it is a tag that styles words. Those that plain text lacks become signs.
    fn inline_tag(&mut self, tag: &Tag) -> bool {
        let [open, close] = match tag.name.as_str() {
            "b" | "strong" => ["<b>", "</b>"],
            "i" | "em" | "cite" => ["<i>", "</i>"],
            "u" | "ins" => ["\0_", "\0."],
            "s" | "del" | "strike" => ["\0~", "\0,"],
            "sup" => ["\0^", "\0="],
            "sub" => ["\0!", "\0="],
            "rt" => ["(", ")"],
            "span" => {
                self.span(tag);
                return true;
            }
            name => return WRAPPERS.contains(&name),
        };
        self.push(if tag.opens { open } else { close });
        true
    }

    /// Text that was pasted from a web page has its emphasis in a `style`.
    fn span(&mut self, tag: &Tag) {
        if !tag.opens {
            let closing = self.spans.pop().unwrap_or_default();
            return self.push(&closing);
        }
        let style = tag.attributes.replace(' ', "");
        let mut closing = String::new();
        for (rule, open, close) in [
            ("font-weight:bold", "<b>", "</b>"),
            ("font-weight:600", "<b>", "</b>"),
            ("font-weight:700", "<b>", "</b>"),
            ("font-style:italic", "<i>", "</i>"),
            ("text-decoration:underline", "\0_", "\0."),
        ] {
            if style.contains(rule) {
                self.push(open);
                closing += close;
            }
        }
        self.spans.push(closing);
    }

    /// Whether it is a tag that starts or ends a line.
    fn block_tag(&mut self, tag: &Tag) -> bool {
        match tag.name.as_str() {
            "br" => self.line_break(),
            "p" => {
                self.end_line();
                self.is_in_paragraph = tag.opens;
            }
            "div" | "blockquote" | "center" | "pre" | "dl" | "dt" | "dd" | "caption" => {
                self.end_line();
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                self.end_line();
                self.line.is_heading = tag.opens;
            }
            "hr" => {
                self.end_line();
                self.found.lines.push(Line::Rule);
            }
            "ul" | "ol" | "li" => self.list_tag(tag),
            "table" | "tr" | "td" | "th" => self.table_tag(tag),
            _ => return false,
        }
        true
    }

    fn list_tag(&mut self, tag: &Tag) {
        self.end_line();
        match (tag.name.as_str(), tag.opens) {
            ("ul", true) => self.lists.push(None),
            ("ol", true) => self.lists.push(tag.start().or(Some(1))),
            ("li", true) => return self.start_item(),
            ("li", false) => {}
            _ => self.lists.truncate(self.lists.len().saturating_sub(1)),
        }
        self.line.depth = self.lists.len();
    }

    fn start_item(&mut self) {
        let marker = match self.lists.last_mut() {
            Some(Some(next)) => format!("{}.", std::mem::replace(next, next.saturating_add(1))),
            _ => "•".to_owned(),
        };
        if self.rows.is_some() {
            return self.push(&format!("{marker} "));
        }
        self.line.marker = Some(marker);
        self.line.depth = self.lists.len().max(1);
    }

    fn table_tag(&mut self, tag: &Tag) {
        if tag.name == "table" {
            self.end_table();
            return self.end_line();
        }
        if !tag.opens {
            return;
        }
        if self.rows.is_none() {
            self.end_line();
        }
        let rows = self.rows.get_or_insert_default();
        self.has_header |= tag.name == "th" && rows.len() <= 1;
        match rows.last_mut() {
            _ if tag.name == "tr" => rows.push(Vec::new()),
            Some(row) => row.push(String::new()),
            None => rows.push(vec![String::new()]),
        }
    }

    fn end_table(&mut self) {
        let has_header = std::mem::take(&mut self.has_header);
        let mut rows = self.rows.take().unwrap_or_default();
        rows.retain(|row| !row.is_empty());
        if !rows.is_empty() {
            self.found.lines.push(Line::Table { rows, has_header });
        }
    }

    /// Adds to the cell that is open, or else to the line.
    fn push(&mut self, text: &str) {
        let is_html = self.is_in_html();
        let row = self.rows.as_mut().and_then(|rows| rows.last_mut());
        let words = match row {
            Some(row) if row.is_empty() && text.trim().is_empty() => return,
            Some(row) if row.is_empty() => row.push_mut(String::new()),
            Some(row) => row.last_mut().expect("the row has a cell"),
            None => &mut self.line.text,
        };
        // HTML is indented to be read.
        if is_html && words.ends_with([' ', '\n']) {
            words.push_str(text.trim_start_matches([' ', '\t']));
        } else {
            words.push_str(text);
        }
    }

    fn is_in_html(&self) -> bool {
        self.is_in_paragraph || self.rows.is_some() || !self.lists.is_empty()
    }

    fn new_line(&mut self) {
        if self.is_in_html() {
            return self.push(" ");
        }
        // The new line after a `<br>` is the same break.
        if !self.line.is_tight || !self.line.text.trim().is_empty() {
            self.add_line();
        }
    }

    fn line_break(&mut self) {
        if self.rows.is_some() {
            return self.push("\n");
        }
        self.add_line();
        self.line.is_tight = true;
    }

    /// Ends the line if it has begun. A marker waits for its words, as in `<li><p>`.
    fn end_line(&mut self) {
        if let Some(rows) = &self.rows {
            let cell = rows.last().and_then(|row| row.last());
            if cell.is_some_and(|cell| !cell.trim().is_empty() && !cell.ends_with('\n')) {
                self.push("\n");
            }
        } else if self.line.text.trim().is_empty() {
            self.line.text.clear();
            self.line.is_tight = false;
        } else {
            self.add_line();
        }
    }

    fn add_line(&mut self) {
        let next = Words {
            depth: self.lists.len(),
            ..Words::default()
        };
        let line = std::mem::replace(&mut self.line, next);
        self.found.lines.push(Line::Words(line));
    }
}
