//! Finds where to split a word that is wider than a line.

use std::ops::Range;

use unicode_linebreak::{BreakClass, break_property};

use super::Hyphenation;
use super::shaper::is_mark;

/// The room that is kept for a hyphen, in ems.
const HYPHEN: f32 = 0.5;
/// A run of more letters than this is a slip, or something other than a word.
const LONGEST_WORD: usize = 40;

/// A place in a word where a line may end.
#[derive(Clone, Copy)]
pub struct WordCut {
    pub at: usize,
    pub has_hyphen: bool,
}

/// A word that is wider than a line.
pub struct LongWord<'a> {
    pub text: &'a str,
    /// Whether it is part of a web or mail address, in which a hyphen would be read as a letter.
    pub is_address: bool,
    /// The width of a line, in ems.
    pub room: f32,
}

/// Whether the text at this offset is in a web or mail address, as far as the nearest spaces.
pub fn is_in_address(text: &str, at: usize) -> bool {
    // The limit keeps the work linear in a text with no spaces.
    let is_inside = |byte: &&u8| byte.is_ascii_graphic();
    let (before, after) = text.as_bytes().split_at(at);
    let start = at - before.iter().rev().take(200).take_while(is_inside).count();
    let end = at + after.iter().take(200).take_while(is_inside).count();
    let word = String::from_utf8_lossy(&text.as_bytes()[start..end]);
    let word = word.trim_matches(|c: char| !c.is_ascii_alphanumeric());
    let Some((_, last)) = word.rsplit_once('.') else {
        return word.contains("://");
    };
    // Anything else is taken for two sentences with no space between them.
    let is_ending = (2..=4).contains(&last.len()) && last.bytes().all(|c| c.is_ascii_lowercase());
    is_ending || word.contains(['@', '/']) || word.contains("www.")
}

impl LongWord<'_> {
    /// The cuts in order, and whether the reader may stumble at them. An address is cut at its
    /// punctuation, and a word by its language's patterns; only a part that is still too wide is
    /// cut elsewhere. `width` measures a part.
    pub fn cuts(
        &self,
        hyphenation: Hyphenation,
        mut width: impl FnMut(Range<usize>) -> f32,
    ) -> (Vec<WordCut>, bool) {
        let mut cuts = Vec::new();
        let mut is_awkward = !self.is_address && self.letters(0..self.text.len()) > LONGEST_WORD;
        let mut start = 0;
        for cut in self.proper_cuts(hyphenation) {
            let part = start..cut.at;
            let hyphen = if cut.has_hyphen { HYPHEN } else { 0.0 };
            if width(part.clone()) + hyphen > self.room {
                is_awkward |= self.letters(part.clone()) > 0;
                cuts.extend(self.even_cuts(part, &mut width));
            }
            cuts.push(cut);
            start = cut.at;
        }
        cuts.pop();
        (cuts, is_awkward)
    }

    fn letters(&self, part: Range<usize>) -> usize {
        self.text[part].matches(char::is_alphanumeric).count()
    }

    /// The last is the word's end.
    fn proper_cuts(&self, hyphenation: Hyphenation) -> Vec<WordCut> {
        let cut = |has_hyphen| move |at| WordCut { at, has_hyphen };
        let mut cuts = Vec::new();
        if !self.is_address {
            cuts.extend(hyphenation.breaks(self.text).into_iter().map(cut(true)));
        }
        // A line that ended in a full stop or a hyphen would seem to end the address, or to add it.
        let marks: &[char] = if self.is_address {
            &['/', '.', '-', '_', '@', '?', '&', '=', '#', '%', '+', '~']
        } else {
            &['\u{a0}', '\u{202f}']
        };
        for (at, mark) in self.text.match_indices(marks) {
            let after = at + mark.len();
            if at > 0 && self.text[after..].starts_with(char::is_alphanumeric) {
                let is_before = self.is_address && mark != "/";
                cuts.push(cut(false)(if is_before { at } else { after }));
            }
        }
        cuts.push(cut(false)(self.text.len()));
        cuts.sort_by_key(|cut| cut.at);
        cuts.dedup_by_key(|cut| cut.at);
        cuts
    }

    /// Cuts `part` into as few lengths as fit, all about alike, so that no letter is left alone.
    fn even_cuts(
        &self,
        part: Range<usize>,
        width: &mut impl FnMut(Range<usize>) -> f32,
    ) -> Vec<WordCut> {
        let starts = self.text[part.clone()].char_indices();
        let starts = starts.filter(|&(at, c)| at == 0 || !is_mark(c));
        let edges = Vec::from_iter(starts.map(|(at, _)| part.start + at).chain([part.end]));
        let widths = Vec::from_iter(edges.windows(2).map(|ends| width(ends[0]..ends[1])));
        let room = self.room - HYPHEN;
        let whole: f32 = widths.iter().sum();
        let even = whole / (whole / room).ceil();

        let mut cuts = Vec::new();
        let mut filled = 0.0;
        for (&at, letter) in edges.iter().zip(widths) {
            if filled > 0.0 && (filled >= even || filled + letter > room) {
                let has_hyphen = self.takes_hyphen(at);
                cuts.push(WordCut { at, has_hyphen });
                filled = 0.0;
            }
            filled += letter;
        }
        cuts
    }

    /// A row of dots takes no hyphen, and nor does a script such as Thai, which has no spaces.
    fn takes_hyphen(&self, at: usize) -> bool {
        let is_letter =
            |c: char| c.is_alphanumeric() && break_property(c.into()) != BreakClass::ComplexContext;
        let (before, after) = self.text.split_at(at);
        !self.is_address
            && before.chars().rev().take(3).any(is_letter)
            && after.chars().take(3).any(is_letter)
    }
}
