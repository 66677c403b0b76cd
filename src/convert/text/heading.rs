//! Finds the headings of plain text. The more a heading stands out, the higher its level.

use super::{PlainTextReader, TypedLine, is_rule_sign};
use crate::convert::headings::{ends_sentence, is_in_capitals, is_label, may_be_heading};
use crate::convert::lists::{ListMarker, split_marker};
use crate::markup::Inline;

const TITLE: u8 = 1;
const UNDERLINED: u8 = 10;
const IN_CAPITALS: u8 = 100;
const PLAIN: u8 = 101;

/// Whether a line starts as a heading or a label in capitals does.
pub fn stands_out(line: &str) -> bool {
    (is_in_capitals(line) && may_be_heading(line))
        || label(line).is_some()
        || framed(line).is_some()
}

/// The `SETUP` of `SETUP: Deal seven cards`, and the rest.
pub fn label(text: &str) -> Option<(&str, &str)> {
    let (label, rest) = text.split_once(':')?;
    let is_label = is_in_capitals(label) && may_be_heading(label) && label.split(' ').count() <= 5;
    (is_label && rest.starts_with(char::is_whitespace)).then_some((label, rest))
}

/// The words of `== Setup ==` or `## Setup`, and the signs before them.
fn framed(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim_start_matches(is_rule_sign);
    let signs = &line[..line.len() - rest.len()];
    let words = rest.trim_end_matches(is_rule_sign);
    let is_hashed = signs.starts_with('#') && rest.starts_with(' ') && !rest.starts_with(" of ");
    let is_framed = signs.chars().count() > 1 && words.len() < rest.len() && !signs.contains('_');
    ((is_hashed || is_framed) && may_be_heading(words)).then_some((words.trim(), signs))
}

impl<'a> PlainTextReader<'a> {
    /// The level and words of the heading at this line, and the number of its lines.
    pub(super) fn heading(&mut self, at: usize) -> Option<(u8, &'a str, usize)> {
        let text = self.lines[at].text;
        let is_first = self.is_whole && self.blocks.len() <= 1 && {
            let mut above = self.lines[..at].iter().rev();
            above.all(|line| line.is_blank() || line.is_rule())
        };
        if self.is_underlined(at) {
            let level = self.level_of(self.lines[at + 1].text);
            return Some((level, framed(text).map_or(text, |it| it.0), 2));
        }
        if let Some((words, signs)) = framed(text) {
            let level = match signs.starts_with('#') {
                true => TITLE + signs.len().min(6) as u8,
                false => self.level_of(signs),
            };
            return Some((level, words, 1));
        }
        let next = self.lines.get(at + 1).filter(|next| !next.is_blank());
        if !may_be_heading(text)
            || next.is_some_and(|it| self.wrapping.runs_on(&self.lines[at], it))
        {
            return None;
        }
        let is_title = is_first && !text.ends_with(':') && split_marker(text).is_none();
        let level = match is_title && label(text).is_none_or(|_| next.is_none()) {
            true => TITLE,
            false => self.unmarked_level(at)?,
        };
        Some((level, text, 1))
    }

    pub(super) fn is_underlined(&self, at: usize) -> bool {
        let line = &self.lines[at];
        let is_under = |next: &TypedLine| next.is_rule() && !next.text.contains(' ');
        may_be_heading(line.text) && self.lines.get(at + 1).is_some_and(is_under)
    }

    fn level_of(&mut self, signs: &str) -> u8 {
        let sign = signs.chars().next().unwrap_or('-');
        if !self.underlines.contains(&sign) {
            self.underlines.push(sign);
        }
        let rank = self.underlines.iter().take_while(|it| **it != sign).count();
        UNDERLINED + rank.min(6) as u8
    }

    /// The level of a short line with no signs round it, if it is a heading.
    fn unmarked_level(&self, at: usize) -> Option<u8> {
        let text = self.lines[at].text;
        let above = self.lines[..at]
            .last()
            .filter(|it| !it.is_blank() && !it.is_rule());
        let below = self.lines[at + 1..].iter().find(|it| !it.is_blank())?;
        let marker = split_marker(text);
        let is_item = |line: &TypedLine| split_marker(line.text).is_some();
        let words = match marker {
            Some((ListMarker::Bullet | ListMarker::Dash, _)) => return None,
            // A numbered heading has text under it, where an item has the next item.
            Some(_) if above.is_some() || (is_item(below) && is_in_capitals(below.text)) => {
                return None;
            }
            Some((_, words)) => words,
            None => text,
        };
        if is_in_capitals(words) && !self.is_aside(words.trim_end_matches(':')) {
            let is_like = |line: &TypedLine| is_in_capitals(line.text);
            let near = &self.lines[at.saturating_sub(2)..self.lines.len().min(at + 3)];
            let is_in_run = near.windows(3).any(|three| three.iter().all(is_like));
            let is_statement = label(words).is_some_and(|_| !self.lines[at + 1].is_blank());
            return (!is_in_run && !is_statement).then_some(IN_CAPITALS);
        }
        let is_name = words.starts_with(char::is_uppercase)
            && words.split(' ').count() <= 4
            && words
                .chars()
                .all(|c| c.is_alphabetic() || " '’&-".contains(c));
        let leads_text =
            match marker {
                Some(_) => !is_item(below) && below.indent <= self.lines[at].indent,
                None => true,
            } && (is_item(below) || ends_sentence(below.text) || below.text.len() > 50);
        let is_heading = (marker.is_none() && is_label(text)) || (is_name && leads_text);
        let is_aside = self.is_aside(text.trim_end_matches(':'));
        let is_apart = above.is_none_or(|it| is_item(it) && it.indent > self.lines[at].indent);
        (is_apart && is_heading && !is_aside).then_some(PLAIN)
    }

    /// Whether a label such as `NOTE` starts a remark, and not a section.
    fn is_aside(&self, label: &str) -> bool {
        let keys = ["note", "example", "tip", "important", "warning", "caution"];
        let label = label.to_lowercase();
        keys.iter()
            .any(|key| *key == label || self.draft.words(key).to_lowercase() == label)
    }

    /// The words of a paragraph. A label in capitals becomes a heading if sentences follow it, and
    /// is made bold if they do not, as in `PLAYERS: 2 to 4`.
    pub(super) fn after_label(&mut self, text: &str) -> Vec<Inline> {
        match label(text).filter(|(_, rest)| !is_in_capitals(rest)) {
            Some((label, rest))
                if !self.is_aside(label) && (ends_sentence(rest) || rest.len() > 40) =>
            {
                self.add_heading(IN_CAPITALS, label);
                vec![Inline::plain(rest)]
            }
            Some((label, rest)) => vec![Inline::bold(format!("{label}:")), Inline::plain(rest)],
            None => vec![Inline::plain(text)],
        }
    }
}
