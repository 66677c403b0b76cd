//! Finds which stars and underscores are emphasis. The rest are sums, code, blanks and the like.

use std::ops::Range;

use super::{InlineStyle, Token, TokenKind};

/// An emphasis is closed only if it is among this many of the last that are open.
const MOST_OPEN: usize = 16;

/// One, two or three stars or underscores together.
struct DelimiterRun<'a> {
    sign: &'a str,
    /// The indexes of its tokens that are not yet paired.
    tokens: Range<usize>,
    length: usize,
    /// The bytes that it takes in the text.
    place: Range<usize>,
    /// The text on each side of it, or "" at the end of a line.
    before: &'a str,
    after: &'a str,
}

/// Turns the tokens that start and end an emphasis from text into marks.
pub fn pair<'a>(tokens: &mut [Token<'a>], text: &'a str, has_underscores: bool) {
    let mut open: Vec<DelimiterRun> = Vec::new();
    let mut next = 0;
    while let Some(mut run) = DelimiterRun::next(tokens, next, text) {
        next = run.tokens.end;
        if run.length > 3 || (run.sign == "_" && (run.length > 2 || !has_underscores)) {
            continue;
        }
        while let Some(back) = (open.iter().rev().take(MOST_OPEN))
            .position(|opening| run.closes(opening, &text[opening.place.end..run.place.start]))
        {
            open.truncate(open.len() - back);
            let last = open.len() - 1;
            run.close(&mut open[last], tokens);
            open.pop_if(|opening| opening.tokens.is_empty());
        }
        if run.tokens.len() == run.length && run.can_open() {
            open.push(run);
        }
    }
}

impl<'a> DelimiterRun<'a> {
    /// The first run among the tokens, `from` this one on.
    fn next(tokens: &[Token<'a>], from: usize, text: &'a str) -> Option<Self> {
        let is_sign = |token: &Token| {
            matches!(token.kind, TokenKind::Text) && matches!(token.written, "*" | "_")
        };
        let first = from + tokens[from..].iter().position(is_sign)?;
        let sign = tokens[first].written;
        let same = tokens[first..].iter();
        let length = same.take_while(|token| token.written == sign).count();
        let place = tokens[first].start..tokens[first].start + length;
        // A lone star in a table's cell is its whole text.
        let is_edge = |token: &Token| token.ends_line() || (length == 1 && token.written == "|");
        let starts_line = tokens[..first].last().is_some_and(is_edge);
        let ends_line = tokens.get(first + length).is_some_and(is_edge);
        let (before, after) = (&text[..place.start], &text[place.end..]);
        Some(Self {
            sign,
            tokens: first..first + length,
            length,
            before: if starts_line { "" } else { before },
            after: if ends_line { "" } else { after },
            place,
        })
    }

    /// Whether it stands as the stars do in `x**2` and `(a+b)*c`.
    fn is_between_operands(&self) -> bool {
        let is_operand =
            |c: char, brackets: &str| c.is_ascii_alphanumeric() || brackets.contains(c);
        let unsigned = self.after.strip_prefix('-').unwrap_or(self.after);
        let starts_operand = self.after.starts_with(|c| is_operand(c, "("))
            || unsigned.starts_with(|c: char| c.is_ascii_digit());
        self.before.ends_with(|c| is_operand(c, ")]")) && starts_operand
    }

    fn can_open(&self) -> bool {
        if self.sign == "_" {
            let starts_word = |c: char| c.is_alphanumeric() || "*{<(\"'“‘«+¿¡".contains(c);
            return !self.before.ends_with(char::is_alphanumeric)
                && self.after.starts_with(starts_word);
        }
        let is_in_word = self.before.ends_with(|c: char| c.is_ascii_alphanumeric())
            || self.is_between_operands();
        self.after.starts_with(|c: char| !c.is_whitespace()) && !(is_in_word && self.length == 1)
    }

    /// Whether it ends the emphasis that `opening` starts. `inner` is the text between them.
    fn closes(&self, opening: &Self, inner: &str) -> bool {
        // Three stars may be one emphasis and another inside it.
        let lengths_agree = self.length == opening.length || self.length.max(opening.length) == 3;
        if self.sign != opening.sign
            || self.tokens.is_empty()
            || !lengths_agree
            || !self.before.ends_with(|c: char| !c.is_whitespace())
        {
            return false;
        }
        // Judging by the start of `inner` keeps the work linear.
        let start = &inner[..inner.floor_char_boundary(64)];
        if self.sign == "_" {
            let is_identifier = start.chars().all(|c| c.is_ascii_lowercase() || c == '_');
            let is_dunder = self.length == 2 && is_identifier;
            return !self.after.starts_with(char::is_alphanumeric) && !is_dunder;
        }
        self.holds_words(start, inner) && !self.is_code(opening, start)
    }

    /// Whether there are words between the runs, as there are not in `*/*` and `*/1+*`.
    fn holds_words(&self, start: &str, inner: &str) -> bool {
        let has_word = start.contains(|c: char| !c.is_ascii_punctuation() && !c.is_whitespace());
        if self.length > 1 {
            return has_word || !start.contains('/');
        }
        has_word && !inner.starts_with('/') && !inner.ends_with('/')
    }

    /// Whether the two runs are operators, as in `x**2 + y**2`, `f(**kw); x**n` and `int *a,*b`.
    /// Those in `un**believ**able`, `**1**st` and `*magic missile*s` are not.
    fn is_code(&self, opening: &Self, inner: &str) -> bool {
        if opening.is_between_operands() {
            let starts_name = self.after.starts_with(|c: char| c.is_ascii_alphanumeric());
            let is_operator = starts_name || self.is_between_operands();
            return is_operator && !inner.chars().all(char::is_alphabetic);
        }
        let is_one_word = inner.chars().all(char::is_alphanumeric);
        if is_one_word || !self.after.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            return false;
        }
        let call = opening.before.strip_suffix('(');
        let is_argument = call.is_some_and(|name| name.ends_with(char::is_alphanumeric));
        let is_power = self.is_between_operands() && self.after.starts_with(char::is_numeric);
        let mut last = self.before.chars().rev();
        let follows_variable =
            matches!((last.next(), last.next()), (Some(','), _) | (_, Some(' ')));
        let letters = self.after.bytes().take_while(u8::is_ascii_alphabetic);
        let starts_name = letters.take(3).count() == 3;
        let is_product = self.before.ends_with(char::is_alphanumeric) && starts_name;
        is_argument || is_power || (self.length == 1 && (follows_variable || is_product))
    }

    /// Pairs as many of its signs as it can with the last of `opening`'s.
    fn close(&mut self, opening: &mut Self, tokens: &mut [Token]) {
        let count = self.tokens.len().min(opening.tokens.len());
        opening.tokens.end -= count;
        let (first, last) = (opening.tokens.end, self.tokens.start);
        self.tokens.start += count;
        for offset in 1..count {
            tokens[first + offset].kind = TokenKind::Silent;
            tokens[last + offset].kind = TokenKind::Silent;
        }
        tokens[first].kind = TokenKind::StartEmphasis(InlineStyle {
            bold: count > 1,
            italic: count != 2,
            ..InlineStyle::default()
        });
        tokens[last].kind = TokenKind::EndEmphasis(tokens[first].start);
    }
}
