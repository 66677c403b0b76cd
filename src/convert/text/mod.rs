//! Plain text, whose headings, lists and tables show only in how its lines are set out.

mod columns;
mod heading;
mod wrapping;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};
use wrapping::LineWrapping;

use super::Draft;
use super::lists::{IndentedBlock, ListMarker, nest, split_marker};
use crate::base::diag::Result;
use crate::base::limits;
use crate::markup::{Block, BlockKind, Inline};

/// The blocks of a text file.
pub fn read(bytes: &[u8], draft: &mut Draft) -> Result<Vec<Block>> {
    draft
        .file
        .check_size(bytes.len() as u64, limits::SOURCE_BYTES)?;
    let text = draft.decode(bytes)?;
    draft.see_text(&text);
    blocks(&text, true, draft)
}

/// The blocks of a text. If it `is_whole`, its first line may be its title.
pub fn blocks(text: &str, is_whole: bool, draft: &Draft) -> Result<Vec<Block>> {
    /// Spaces and underlining take room that the Markdown will not.
    const LONGEST: usize = 2 * limits::RULES_BYTES;
    if text.len() > LONGEST {
        return Err(super::too_long(draft.file));
    }
    let ends = ['\n', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
    let lines = Vec::from_iter(text.split(ends).map(TypedLine::new));
    let mut reader = PlainTextReader {
        wrapping: LineWrapping::of(&lines),
        lines: &lines,
        draft,
        is_whole,
        underlines: Vec::new(),
        blocks: Vec::new(),
    };
    let mut at = 0;
    while at < lines.len() {
        at += reader.read_from(at);
    }
    Ok(nest(reader.blocks, 1.0))
}

/// A line of the file.
struct TypedLine<'a> {
    /// With no spaces at either end.
    text: &'a str,
    /// With the spaces and tabs at its start.
    typed: &'a str,
    /// The columns at which its text starts and ends.
    indent: usize,
    end: usize,
}

impl<'a> TypedLine<'a> {
    fn new(typed: &'a str) -> Self {
        let typed = typed.trim_end();
        let text = typed.trim_start();
        let indent = typed[..typed.len() - text.len()]
            .chars()
            .fold(0, column_after);
        let end = indent + text.width();
        Self {
            text,
            typed,
            indent,
            end,
        }
    }

    fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether it is drawn with signs, as `-----` and `* * *` are.
    fn is_rule(&self) -> bool {
        let signs = self.text.chars().filter(|c| *c != ' ');
        signs.clone().count() >= 3 && signs.into_iter().all(is_rule_sign)
    }
}

fn is_rule_sign(c: char) -> bool {
    "-=*~_#^+|:–—".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c)
}

/// The column after a character that is typed at `column`.
fn column_after(column: usize, c: char) -> usize {
    match c {
        '\t' => (column / 8 + 1) * 8,
        c => column + c.width().unwrap_or(0),
    }
}

struct PlainTextReader<'a> {
    lines: &'a [TypedLine<'a>],
    draft: &'a Draft<'a>,
    wrapping: LineWrapping,
    is_whole: bool,
    /// The ways in which headings have been underlined or framed, from the highest level down.
    underlines: Vec<char>,
    blocks: Vec<IndentedBlock>,
}

impl PlainTextReader<'_> {
    /// Reads the block that starts at a line, and gives the number of its lines.
    fn read_from(&mut self, at: usize) -> usize {
        let line = &self.lines[at];
        if line.is_blank() {
            return 1;
        }
        if let Some((kinds, count)) = columns::read(&self.lines[at..], self.draft) {
            for kind in kinds {
                self.add(line.indent, None, kind);
            }
            return count;
        }
        if let Some((level, words, count)) = self.heading(at) {
            self.add_heading(level, words);
            return count;
        }
        if line.is_rule() {
            self.add(0, None, BlockKind::Rule);
            return 1;
        }
        self.paragraph(at)
    }

    fn add(&mut self, indent: usize, marker: Option<ListMarker>, kind: BlockKind) {
        self.blocks.push(IndentedBlock {
            indent: indent as f32,
            marker,
            block: self.draft.block(kind),
        });
    }

    fn add_heading(&mut self, level: u8, words: &str) {
        (self.blocks).pop_if(|last| matches!(last.block.kind, BlockKind::Rule));
        let words = vec![Inline::plain(words)];
        self.add(0, None, BlockKind::Heading(level, words));
    }

    fn paragraph(&mut self, at: usize) -> usize {
        let first = &self.lines[at];
        let (marker, words) = match split_marker(first.text) {
            Some((marker, words)) => (Some(marker), words),
            None => (None, first.text),
        };
        let mut text = words.to_owned();
        let mut end = at + 1;
        while let Some(next) = self.lines.get(end).filter(|_| !self.starts_block(end)) {
            let last = &self.lines[end - 1];
            if text.is_empty() || self.wrapping.joins(last, next, marker.is_some()) {
                self.wrapping.append(&mut text, next.text);
            } else if marker.is_none() && self.are_short_lines(end) {
                text.extend(["\n", next.text]);
            } else {
                break;
            }
            end += 1;
        }
        let words = match marker {
            Some(_) => vec![Inline::plain(text)],
            None => self.after_label(&text),
        };
        // Only a first line is indented to show that a paragraph starts.
        let indent = match marker {
            Some(_) => first.indent,
            None => first.indent.min(self.lines[end - 1].indent),
        };
        self.add(indent, marker, BlockKind::Paragraph(words));
        end - at
    }

    /// Whether the line cannot go on with the paragraph above it.
    fn starts_block(&self, at: usize) -> bool {
        let (last, line) = (&self.lines[at - 1], &self.lines[at]);
        if line.is_blank() || line.is_rule() || self.is_underlined(at) {
            return true;
        }
        let breaks_off = self.wrapping.breaks_off(last, line);
        if let Some((marker, _)) = split_marker(line.text) {
            // A sentence may wrap just before a number or a dash, but a list has other items.
            let may_be_prose =
                marker != ListMarker::Bullet || line.text.starts_with(['-', '–', '—']);
            return !breaks_off || !may_be_prose || self.has_fellow_item(at, &marker);
        }
        columns::starts_at(&self.lines[at..]) || (!breaks_off && heading::stands_out(line.text))
    }

    /// Whether the nearest such marker above or below a line is the one next to its own in a list.
    fn has_fellow_item(&self, at: usize, own: &ListMarker) -> bool {
        const REACH: usize = 20;
        let is_near = |line: &&TypedLine| matches!(own, ListMarker::Label(_)) || !line.is_blank();
        let fellow = |line: &TypedLine| {
            let (marker, _) = split_marker(line.text)?;
            let is_level = line.indent.abs_diff(self.lines[at].indent) <= 1;
            (is_level && marker.is_like(own)).then_some(marker)
        };
        let above = self.lines[..at].iter().rev().take(REACH);
        let below = self.lines[at + 1..].iter().take(REACH);
        let above = above.take_while(is_near).find_map(fellow);
        let below = below.take_while(is_near).find_map(fellow);
        above.is_some_and(|it| it.counts_on_to(own) != Some(false))
            || below.is_some_and(|it| own.counts_on_to(&it) != Some(false))
    }

    /// Whether this line and the one above are such as a list with no markers has.
    fn are_short_lines(&self, at: usize) -> bool {
        const SHORT: usize = 40;
        let (last, line) = (&self.lines[at - 1], &self.lines[at]);
        let is_short =
            |it: &TypedLine| it.text.width() <= SHORT && heading::label(it.text).is_none();
        last.indent == line.indent && is_short(last) && is_short(line)
    }
}
