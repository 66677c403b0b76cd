//! Tells a line that ends at the margin from one that its author ended.

use rustc_hash::FxHashSet;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::TypedLine;
use crate::convert::headings::ends_sentence;
use crate::convert::lists::split_marker;

/// Lines that are shorter than this were not wrapped.
const NARROWEST: usize = 28;

/// How a text's lines were wrapped.
pub struct LineWrapping {
    /// The column of the margin, if the text has one.
    margin: Option<usize>,
    /// The text's words, in lower case.
    words: FxHashSet<String>,
}

impl LineWrapping {
    /// The margin is about where sentences run on to the next line, unless many lines pass it.
    pub fn of(lines: &[TypedLine]) -> Self {
        let pairs = lines.windows(2).filter(|it| continues(&it[0], &it[1]));
        let mut ends = Vec::from_iter(pairs.map(|it| it[0].end).filter(|&end| end >= NARROWEST));
        ends.sort_unstable();
        let margin = ends.get(ends.len() * 9 / 10).copied().filter(|margin| {
            let longer = lines.iter().filter(|line| line.end > margin * 4 / 3);
            longer.count() <= ends.len() / 2
        });
        let words = lines
            .iter()
            .flat_map(|it| it.text.split(|c: char| !c.is_alphabetic()));
        let words = words.map(str::to_lowercase).collect();
        Self { margin, words }
    }

    /// Whether the first word of `next` would have taken `line` past a share of the margin.
    fn reaches(&self, line: &TypedLine, next: &TypedLine, percent: usize) -> bool {
        let word = next.text.split(|c| c == ' ' || is_wide(c)).next();
        let end = line.end + 1 + word.map_or(0, UnicodeWidthStr::width).max(2);
        (self.margin).is_some_and(|margin| end * 100 > margin * percent)
    }

    /// Whether a sentence plainly goes on from a long line to the next.
    pub fn runs_on(&self, line: &TypedLine, next: &TypedLine) -> bool {
        continues(line, next) && (self.reaches(line, next, 60) || line.end >= 2 * NARROWEST)
    }

    /// Whether a line stops at the margin in the middle of a sentence.
    pub fn breaks_off(&self, line: &TypedLine, next: &TypedLine) -> bool {
        !ends_sentence(line.text) && self.reaches(line, next, 85)
    }

    /// Whether the two lines are of one paragraph, which may be an item of a list.
    pub fn joins(&self, line: &TypedLine, next: &TypedLine, is_in_item: bool) -> bool {
        let hangs_under =
            |(_, words): (_, &str)| line.end - words.width().min(line.end) == next.indent;
        let is_hanging = is_in_item && split_marker(line.text).is_some_and(hangs_under);
        let starts_paragraph = !is_in_item && next.indent > line.indent;
        let is_unwrapped = (self.margin).is_some_and(|margin| line.end > margin * 4 / 3);
        let is_full = self.reaches(line, next, 100) && !starts_paragraph;
        is_hanging
            || self.runs_on(line, next)
            || (!is_unwrapped
                && !start_alike(line, next)
                && (is_full || self.breaks_off(line, next)))
    }

    /// Adds a line to its paragraph. A hyphen at the join goes only if the text has the whole word
    /// elsewhere.
    pub fn append(&self, text: &mut String, line: &str) {
        let is_not_letter = |c: char| !c.is_alphabetic();
        if let Some(stem) = text
            .strip_suffix('-')
            .filter(|it| it.ends_with(char::is_alphanumeric))
        {
            let start = stem.rsplit(is_not_letter).next().unwrap_or_default();
            let end = line.split(is_not_letter).next().unwrap_or_default();
            let whole = [start, end].concat().to_lowercase();
            if !start.is_empty() && !end.is_empty() && self.words.contains(&whole) {
                text.pop();
            }
        } else if !(text.ends_with('\u{ad}')
            || (text.ends_with(is_wide) && line.starts_with(is_wide)))
        {
            text.push(' ');
        }
        *text += line;
    }
}

/// Whether it is of Chinese or Japanese, which have no spaces between their words.
fn is_wide(c: char) -> bool {
    c.width() == Some(2) && !('\u{ac00}'..='\u{d7af}').contains(&c)
}

/// Whether `next` reads as more of the sentence on `line`.
fn continues(line: &TypedLine, next: &TypedLine) -> bool {
    next.text
        .starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase())
        && !ends_sentence(line.text)
        && !line.is_rule()
        && split_marker(next.text).is_none()
        && !start_alike(line, next)
}

/// Lines that start with the same two words are a list, as "level 1" and "level 2" are.
fn start_alike(line: &TypedLine, next: &TypedLine) -> bool {
    let start = |text: &str| {
        let words = text.split(' ').take(2);
        String::from_iter(words.flat_map(str::chars).filter(|c| !c.is_numeric()))
    };
    start(line.text) == start(next.text)
}
