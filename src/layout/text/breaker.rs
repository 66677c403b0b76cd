//! Fills one line after another with a paragraph's words, hyphenating where that is allowed.

use std::ops::Range;

use unicode_linebreak::BreakOpportunity;

use super::piece::{TextPiece, without_end_spaces};
use super::{Paragraph, TextLine};

/// The most lines in a row that end in a hyphen, unless a single word needs more.
const HYPHENS_IN_A_ROW: usize = 2;

/// A word with the spaces after it, measured once for all the widths at which it is set.
#[derive(Clone)]
pub struct MeasuredWord {
    pieces: Range<usize>,
    /// Its width at the end of a line.
    ink: f32,
    /// The width that is added if another word follows.
    spaces: f32,
    /// On the first of several words that are best kept on one line, the width of them all.
    group_width: Option<f32>,
    ends_line: bool,
}

/// The words from the piece at `start` on.
pub fn measure_words(pieces: &[TextPiece], mut start: usize) -> Vec<MeasuredWord> {
    let mut words = Vec::with_capacity((pieces.len() - start).div_ceil(2));
    let ends_group = |piece: &TextPiece| piece.break_after.is_some() && !piece.keep_with_next;
    for group in pieces[start..].split_inclusive(ends_group) {
        let mut group_width = group.iter().any(|piece| piece.keep_with_next).then(|| {
            let inked = without_end_spaces(group).iter();
            inked.map(|piece| piece.width + piece.kerning()).sum()
        });
        for word in group.split_inclusive(|piece| piece.break_after.is_some()) {
            let (mut ink, mut spaces, mut tail) = (0.0, 0.0, 0.0);
            for piece in word {
                if piece.is_space {
                    spaces += piece.width;
                } else {
                    ink += piece.width + piece.kerning();
                    tail = piece.tail;
                }
            }
            words.push(MeasuredWord {
                pieces: start..start + word.len(),
                // Letter spacing at the end of a line would push its letters off centre.
                ink: ink - tail,
                spaces: spaces + tail,
                group_width: group_width.take(),
                ends_line: word[word.len() - 1].break_after == Some(BreakOpportunity::Mandatory),
            });
            start += word.len();
        }
    }
    words
}

impl Paragraph {
    /// Fills lines up to `width` ems. A word that is wider still gets a line of its own.
    pub fn lines(&self, width: f32) -> Vec<TextLine> {
        let start = self.words.first().map_or(0, |word| word.pieces.start);
        let mut breaker = LineBreaker {
            paragraph: self,
            limit: width + 1e-3,
            lines: Vec::with_capacity(8),
            pieces: start..start,
            width: 0.0,
            spaces: 0.0,
        };
        for word in self.words.iter() {
            breaker.add(word);
        }
        breaker.end_line();
        breaker.lines
    }
}

struct LineBreaker<'a> {
    paragraph: &'a Paragraph,
    limit: f32,
    lines: Vec<TextLine>,
    /// The pieces of the line that is being filled, and their width.
    pieces: Range<usize>,
    width: f32,
    /// The width of the spaces after its last word, which count only if another follows.
    spaces: f32,
}

/// The start of a word, up to one of its hyphenation points.
#[derive(Clone, Copy)]
struct WordHead {
    pieces: usize,
    /// What it takes from the width of the word.
    ink: f32,
    /// Its width at the end of a line, with the hyphen.
    width: f32,
}

impl LineBreaker<'_> {
    /// Adds a word and the spaces after it, over as many lines as that takes.
    #[inline]
    fn add(&mut self, word: &MeasuredWord) {
        if let Some(width) = word.group_width
            && width <= self.limit
            && self.width + self.spaces + width > self.limit
        {
            self.end_line();
        }
        let mut ink = word.ink;
        while self.width + self.spaces + ink > self.limit {
            if let Some(head) = self.head_of(self.pieces.end..word.pieces.end) {
                self.append(self.pieces.end + head.pieces, head.width);
                ink -= head.ink;
            } else if self.pieces.is_empty() {
                break;
            }
            self.end_line();
        }
        self.append(word.pieces.end, ink);
        self.spaces = word.spaces;
        if word.ends_line {
            self.end_line();
        }
    }

    fn append(&mut self, end: usize, width: f32) {
        self.pieces.end = end;
        self.width = self.width + self.spaces + width;
    }

    /// The most of `word` that fits on this line. An empty line takes a syllable in any case.
    fn head_of(&self, word: Range<usize>) -> Option<WordHead> {
        let is_empty = self.pieces.is_empty();
        if !self.paragraph.is_hyphenated || (!is_empty && self.has_enough_hyphens()) {
            return None;
        }
        let room = self.limit - self.width - self.spaces;
        let mut best = None;
        let mut ink = 0.0;
        for (index, piece) in self.paragraph.pieces[word].iter().enumerate() {
            ink += piece.width;
            let Some(hyphen_point) = &piece.hyphen_point else {
                continue;
            };
            let head = WordHead {
                pieces: index + 1,
                ink: ink + hyphen_point.kerning,
                width: ink + hyphen_point.hyphen.width - hyphen_point.hyphen.tail,
            };
            if head.width > room {
                return best.or(is_empty.then_some(head));
            }
            best = Some(head);
            ink = head.ink;
        }
        best
    }

    fn has_enough_hyphens(&self) -> bool {
        let last_lines = self.lines.last_chunk::<HYPHENS_IN_A_ROW>();
        last_lines.is_some_and(|lines| lines.iter().all(|line| line.is_hyphenated))
    }

    /// Does nothing if the line has no pieces yet.
    fn end_line(&mut self) {
        let pieces = &self.paragraph.pieces[self.pieces.clone()];
        let Some(last) = pieces.last() else {
            return;
        };
        self.lines.push(TextLine {
            pieces: self.pieces.clone(),
            width: self.width,
            scale: if self.paragraph.is_styled {
                largest_scale(pieces)
            } else {
                1.0
            },
            is_hyphenated: last.hyphen_point.is_some(),
            splits_group: last.keep_with_next,
            stretch: 0.0,
        });
        self.pieces.start = self.pieces.end;
        self.width = 0.0;
        self.spaces = 0.0;
    }
}

/// A blank line is as high as the piece that carries its break.
fn largest_scale(pieces: &[TextPiece]) -> f32 {
    let inked = without_end_spaces(pieces).iter();
    let scales = inked
        .filter(|piece| !piece.is_space)
        .map(|piece| piece.scale);
    scales.reduce(f32::max).unwrap_or(pieces[0].scale)
}
