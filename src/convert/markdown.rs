//! Writes a tidy tree as Markdown that a person can edit, and that reads back as the same tree.

use std::collections::BTreeMap;

use crate::markup::{
    Alignment, Block, BlockKind, Figure, Inline, InlineStyle, List, ListItem, Table,
};

/// `symbols` has the description of each icon, by its path.
pub fn write(blocks: &[Block], symbols: &BTreeMap<String, String>) -> String {
    MarkdownWriter { symbols }.blocks(blocks) + "\n"
}

struct MarkdownWriter<'a> {
    symbols: &'a BTreeMap<String, String>,
}

impl MarkdownWriter<'_> {
    fn blocks(&self, blocks: &[Block]) -> String {
        let mut written = Vec::new();
        // Two lists in a row stay apart only if their markers differ.
        let mut lists_in_a_row = 0;
        for block in blocks {
            written.push(self.block(&block.kind, lists_in_a_row % 2));
            lists_in_a_row = match block.kind {
                BlockKind::List(_) => lists_in_a_row + 1,
                _ => 0,
            };
        }
        written.join("\n\n")
    }

    fn block(&self, kind: &BlockKind, marker_choice: usize) -> String {
        match kind {
            BlockKind::Heading(level, words) => {
                let mut line = self.line(words);
                if line.ends_with('#') {
                    line.replace_range(line.len() - 1.., "&#35;");
                }
                format!("{} {line}", "#".repeat(usize::from(*level)))
            }
            BlockKind::Paragraph(words) => with_start_escaped(self.line(words)),
            BlockKind::Code(words) => fenced(&crate::markup::plain_text(words)),
            BlockKind::Figures(row) => Vec::from_iter(row.iter().map(figure)).join(" "),
            BlockKind::List(list) => self.list(list, marker_choice),
            BlockKind::Quote(inner) => prefixed(&self.blocks(inner), "> ", "> "),
            BlockKind::Callout(tone, inner) => {
                let mut text = format!("[!{}]", tone.word().to_uppercase());
                if let BlockKind::Paragraph(label) = &inner[0].kind {
                    text = format!("{text} {}", self.line(label));
                }
                let text = format!("{text}\n\n{}", self.blocks(&inner[1..]));
                prefixed(text.trim_end(), "> ", "> ")
            }
            BlockKind::Table(table) => self.table(table),
            // Dashes or stars would join a list's marker, and make a rule of the item.
            BlockKind::Rule => "___".to_owned(),
            BlockKind::PageBreak => "<!-- pagebreak -->".to_owned(),
        }
    }

    fn list(&self, list: &List, marker_choice: usize) -> String {
        let mut items = Vec::new();
        for (index, item) in list.items.iter().enumerate() {
            let marker = match list.first_number.filter(|_| item.own_label.is_none()) {
                Some(first) => format!("{}{} ", first + index as u64, [".", ")"][marker_choice]),
                None => ["- ", "* "][marker_choice].to_owned(),
            };
            let indent = " ".repeat(marker.len());
            items.push(prefixed(&self.item(item), &marker, &indent));
        }
        let is_tight = !items.iter().any(|item| item.contains('\n'));
        items.join(if is_tight { "\n" } else { "\n\n" })
    }

    fn item(&self, item: &ListItem) -> String {
        let text = self.blocks(&item.blocks);
        let Some(label) = &item.own_label else {
            return text;
        };
        let gap = match item.blocks.first().map(|block| &block.kind) {
            Some(BlockKind::Paragraph(_)) => " ",
            Some(_) => "\n\n",
            None => "",
        };
        format!("{{label={label}}}{gap}{text}")
    }

    fn table(&self, table: &Table) -> String {
        let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let columns = 0..table.column_count();
        let row = |cells: &[Vec<Block>]| {
            let cell = |index| cells.get(index).map_or(&[][..], Vec::as_slice);
            line(columns.clone().map(|at| self.cell(cell(at))).collect())
        };
        let dashes = columns.clone().map(|at| match table.alignments.get(at) {
            Some(Alignment::Centre) => ":-:".to_owned(),
            Some(Alignment::End) => "--:".to_owned(),
            _ => "---".to_owned(),
        });
        let (headings, body) = table.split_header();
        let mut lines = vec![row(headings), line(dashes.collect())];
        lines.extend(body.iter().map(|cells| row(cells)));
        lines.join("\n")
    }

    fn cell(&self, blocks: &[Block]) -> String {
        let parts = blocks.iter().map(|block| match &block.kind {
            BlockKind::Paragraph(words) => self.line(words),
            figures => self.block(figures, 0),
        });
        Vec::from_iter(parts).join(" ")
    }

    fn line(&self, words: &[Inline]) -> String {
        let mut line = String::new();
        for run in words.chunk_by(|a, b| a.link() == b.link()) {
            let Some(address) = run[0].link() else {
                line += &self.emphasised(run, &EMPHASES, (' ', ' '));
                continue;
            };
            if line.ends_with('!') {
                line.insert(line.len() - 1, '\\');
            }
            let text = self.emphasised(run, &EMPHASES, (' ', ' '));
            line += &format!("[{text}]({})", destination(address));
        }
        line
    }

    /// The words with each of the `emphases` marked. `around` has the characters at either side.
    fn emphasised(&self, words: &[Inline], emphases: &[StarMark], around: (char, char)) -> String {
        let Some((mark, inner_marks)) = emphases.split_first() else {
            return words.iter().map(|inline| self.inline(inline)).collect();
        };
        let is_marked =
            |inline: &Inline| matches!(inline, Inline::Text(_, it) if (mark.is_set)(it));
        let mut text = String::new();
        let mut done = 0;
        for run in words.chunk_by(|a, b| is_marked(a) == is_marked(b)) {
            let before = words[..done].last().map_or(around.0, |it| edges(it).1);
            done += run.len();
            let after = words.get(done).map_or(around.1, |it| edges(it).0);
            let inner = self.emphasised(run, inner_marks, (before, after));
            if !is_marked(&run[0]) {
                text += &inner;
            } else if takes_stars(before, &inner, after) {
                text.extend([mark.stars, &inner, mark.stars]);
            } else {
                text += &format!("<{0}>{inner}</{0}>", mark.tag);
            }
        }
        text
    }

    fn inline(&self, inline: &Inline) -> String {
        match inline {
            Inline::Icon(path) => {
                let description = self.symbols.get(path).map_or("", String::as_str);
                format!("{}){{icon}}", picture_start(description, path))
            }
            Inline::Text(text, style) => {
                let mut rest = style.clone();
                (rest.bold, rest.italic) = (false, false);
                rest.tagged(escaped(text, style.link.is_some()))
            }
        }
    }
}

/// An emphasis that Markdown writes with stars.
struct StarMark {
    is_set: fn(&InlineStyle) -> bool,
    stars: &'static str,
    tag: &'static str,
}

const EMPHASES: [StarMark; 2] = [
    StarMark {
        is_set: |style| style.bold,
        stars: "**",
        tag: "b",
    },
    StarMark {
        is_set: |style| style.italic,
        stars: "*",
        tag: "i",
    },
];

/// The first and last characters that stars beside this would touch. A letter stands for any mark.
fn edges(inline: &Inline) -> (char, char) {
    let Inline::Text(text, style) = inline else {
        return ('!', '}');
    };
    let edge = |c: Option<char>| match c {
        Some('\n') => '<',
        Some(c) if c == ' ' || !style.italic => c,
        _ => 'a',
    };
    (edge(text.chars().next()), edge(text.chars().next_back()))
}

/// Whether stars round `inner` are sure to be read as its start and its end.
fn takes_stars(before: char, inner: &str, after: char) -> bool {
    let is_punctuation = |c: char| c.is_ascii_punctuation() || "“”„‘’«»–—…".contains(c);
    let starts_word = (inner.trim_start_matches('*')).starts_with(char::is_alphanumeric);
    let opens = before == ' ' || (is_punctuation(before) && starts_word);
    opens && (after == ' ' || is_punctuation(after))
}

/// Text with a backslash before whatever could be taken for a mark within a line.
fn escaped(text: &str, is_in_brackets: bool) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_between = |test: fn(char) -> bool| {
            // Looking no further keeps the work linear.
            let is_other = |other: &char| *other != c;
            let left = before.chars().rev().take(80).find(is_other);
            let right = after.chars().take(80).find(is_other);
            left.is_some_and(test) && right.is_some_and(test)
        };
        let is_mark = match c {
            '\n' => {
                out += "<br>";
                continue;
            }
            // Even after a backslash, a tag would be paired with others.
            '<' if !after.starts_with(' ') => {
                out += "&lt;";
                continue;
            }
            '`' | '{' | '|' => true,
            '[' | ']' => is_in_brackets,
            '(' => before.ends_with(']'),
            '*' => !is_between(|c| c == ' '),
            '_' => !is_between(|c| c == ' ') && !is_between(char::is_alphanumeric),
            '\\' => !after.starts_with(|c: char| c.is_alphanumeric() || c == ' '),
            '&' => {
                let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '#';
                after.trim_start_matches(is_in_name).starts_with(';')
            }
            _ => false,
        };
        if is_mark {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

/// A paragraph's line, with a backslash in whatever would start another kind of block.
fn with_start_escaped(mut line: String) -> String {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let ends_marker = |rest: &str| rest.len() == 1 || rest[1..].starts_with(' ');
    let is_mark = if rest.len() < line.len() {
        rest.starts_with(['.', ')']) && ends_marker(rest)
    } else if rest.starts_with(['-', '+']) {
        ends_marker(rest) || rest.starts_with("--")
    } else {
        rest.starts_with(['#', '>']) || rest.starts_with("~~~")
    };
    if is_mark {
        line.insert(line.len() - rest.len(), '\\');
    } else if line.starts_with("[!") {
        // It could be a call-out's marker. The bracket may be a link's, so it stays as it is.
        if !line.starts_with("[![") {
            line.insert(1, '\\');
        } else {
            line.replace_range(1..2, "&#33;");
        }
    }
    // Or the definition of a link.
    match line.starts_with('[') {
        true => line.replace("]:", "]\\:"),
        false => line,
    }
}

fn figure(figure: &Figure) -> String {
    let mut text = picture_start(&figure.description, &figure.target);
    if !figure.caption.is_empty() {
        let caption = escaped(&figure.caption, false).replace('"', "\\\"");
        text += &format!(" \"{caption}\"");
    }
    text.push(')');
    match figure.width {
        Some(width) if width.share > 0.0 => {
            text + &format!("{{width={}%}}", (width.share * 100.0).round().max(1.0))
        }
        Some(width) => text + &format!("{{width={}mm}}", width.fixed.mm().round().max(1.0)),
        None => text,
    }
}

fn picture_start(description: &str, path: &str) -> String {
    let description = super::tidy::one_line(description);
    format!("![{}]({}", escaped(&description, true), destination(path))
}

/// An address or a path that has no spaces.
fn destination(address: &str) -> String {
    let mut out = String::new();
    for (at, c) in address.char_indices() {
        if "()<>\\|".contains(c) || (c == '&' && address[at..].contains(';')) {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

fn fenced(code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{code}\n{fence}")
}

/// The text with `first` before its first line, and `later` before the others.
fn prefixed(text: &str, first: &str, later: &str) -> String {
    let lines = text.split('\n').enumerate().map(|(index, line)| {
        let prefix = if index == 0 { first } else { later };
        format!("{prefix}{line}").trim_end().to_owned()
    });
    Vec::from_iter(lines).join("\n")
}
