//! Joins lines into one run of words, and the words that were split between them.

use rustc_hash::FxHashSet;

use super::lines::PageLine;
use crate::markup::Inline;

const HYPHENS: [char; 2] = ['-', '\u{2010}'];

/// The words of a rulebook, which show whether a hyphen at the end of a line is the word's own.
pub struct LineJoiner {
    /// In lower case, and only those that are whole within a line.
    words: FxHashSet<String>,
    /// Whether many of the words that end a line with a hyphen are seen whole elsewhere.
    splits_words: bool,
}

impl LineJoiner {
    /// For a rulebook with these lines, in reading order.
    pub fn new(lines: &[&PageLine]) -> Self {
        let mut words = FxHashSet::default();
        let mut splits = Vec::new();
        let mut before = "";
        for line in lines {
            let split = halves(before, &line.text);
            let is_part = |c: char| c.is_alphabetic() || c == '-';
            let own = line
                .text
                .split(|c| !is_part(c))
                .skip(usize::from(split.is_some()));
            words.extend(own.map(str::to_lowercase));
            splits.extend(split.map(|(start, end)| start + &end));
            before = &line.text;
        }
        let splits_words =
            splits.iter().filter(|whole| words.contains(*whole)).count() * 4 > splits.len();
        Self {
            words,
            splits_words,
        }
    }

    /// The words of these lines, one after another.
    pub fn join<'a>(&self, lines: impl IntoIterator<Item = &'a PageLine>) -> Vec<Inline> {
        let mut words: Vec<Inline> = Vec::new();
        let mut before = "";
        for line in lines {
            if let Some(Inline::Text(last, _)) = words.last_mut()
                && self.is_split(before, line)
            {
                last.pop();
            } else if is_spaced(before, &line.text) {
                match words.last_mut() {
                    Some(Inline::Text(last, _)) => last.push(' '),
                    _ => words.push(Inline::plain(" ")),
                }
            }
            for inline in &line.words {
                match (words.last_mut(), inline) {
                    (Some(Inline::Text(last, own)), Inline::Text(text, style)) if own == style => {
                        *last += text
                    }
                    _ => words.push(inline.clone()),
                }
            }
            before = &line.text;
        }
        words
    }

    /// Whether the hyphen that ends `before` was put there only to split a word.
    fn is_split(&self, before: &str, line: &PageLine) -> bool {
        let Some((start, end)) = halves(before, &line.text) else {
            return false;
        };
        let has = |word: &str| self.words.contains(word);
        let last_word = before.rsplit(' ').next().unwrap_or_default();
        let is_compound = last_word.matches('-').count() > 1
            || has(&format!("{start}-{end}"))
            || (has(&start) && has(&end) && start.len() > 3);
        let may_be_split =
            self.splits_words || !(has(&start) || has(&end) || start.len().min(end.len()) > 4);
        has(&format!("{start}{end}"))
            || (may_be_split && !is_compound && line.starts_in_lower_case())
    }
}

/// The letters either side of a hyphen that ends a line, in lower case.
fn halves(before: &str, after: &str) -> Option<(String, String)> {
    let is_other = |c: char| !c.is_alphabetic();
    let start = before.strip_suffix(HYPHENS)?.rsplit(is_other).next()?;
    let end = after.split(is_other).next()?;
    (!start.is_empty() && !end.is_empty()).then(|| (start.to_lowercase(), end.to_lowercase()))
}

/// No space goes after a word's own hyphen or slash, or between Chinese or Japanese letters.
fn is_spaced(before: &str, after: &str) -> bool {
    let is_unspaced = |c: char| matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    let is_joined = before
        .strip_suffix(['-', '\u{2010}', '/', '—'])
        .is_some_and(|it| !it.is_empty() && !it.ends_with(' '));
    !(before.is_empty()
        || is_joined
        || (before.ends_with(is_unspaced) && after.starts_with(is_unspaced)))
}
