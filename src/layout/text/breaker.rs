//! Fills one line after another with a paragraph's words, hyphenating where they have joints.

use std::ops::Range;

use unicode_linebreak::BreakOpportunity;

use super::piece::{Piece, without_end_spaces};
use super::{Line, Paragraph};

/// More lines than this end in a hyphen, one after another, only if one word needs them.
const HYPHENS_IN_A_ROW: usize = 2;

/// The lines of `paragraph`, each at most `limit` ems wide unless it cannot be broken.
pub fn break_lines(paragraph: &Paragraph, limit: f32) -> Vec<Line> {
    let mut breaker = Breaker {
        paragraph,
        limit: limit + 1e-3,
        lines: Vec::new(),
        pieces: 0..0,
        width: 0.0,
        spaces: 0.0,
    };
    let ends_group = |piece: &Piece| piece.break_after.is_some() && !piece.holds_next;
    for group in paragraph.pieces.split_inclusive(ends_group) {
        breaker.make_room_for(group);
        for word in group.split_inclusive(|piece| piece.break_after.is_some()) {
            breaker.add(word);
        }
        if group[group.len() - 1].break_after == Some(BreakOpportunity::Mandatory) {
            breaker.end_line();
        }
    }
    breaker.end_line();
    breaker.lines
}

struct Breaker<'a> {
    paragraph: &'a Paragraph,
    limit: f32,
    lines: Vec<Line>,
    /// The pieces of the line that is being filled, and their width.
    pieces: Range<usize>,
    width: f32,
    /// The width of the spaces after its last word, which count only if another follows.
    spaces: f32,
}

/// The start of a word, up to one of its joints.
#[derive(Clone, Copy)]
struct Head {
    pieces: usize,
    /// What it takes from the width of the word.
    ink: f32,
    /// Its width at the end of a line, with the hyphen.
    width: f32,
}

impl Breaker<'_> {
    /// Starts a new line if that keeps together words which hold each other.
    fn make_room_for(&mut self, group: &[Piece]) {
        if !group.iter().any(|piece| piece.holds_next) {
            return;
        }
        let inked = without_end_spaces(group).iter();
        let width: f32 = inked.map(|piece| piece.width + piece.kerning()).sum();
        if width <= self.limit && self.width + self.spaces + width > self.limit {
            self.end_line();
        }
    }

    /// Adds a word and the spaces after it, over as many lines as that takes.
    fn add(&mut self, mut word: &[Piece]) {
        let mut ink = 0.0;
        let mut spaces = 0.0;
        let mut tail = 0.0;
        for piece in word {
            if piece.is_space {
                spaces += piece.width;
            } else {
                ink += piece.width + piece.kerning();
                tail = piece.tail;
            }
        }
        // Letter spacing at the end of a line would push its letters off centre.
        ink -= tail;
        while self.width + self.spaces + ink > self.limit {
            if let Some(head) = self.head_of(word) {
                self.append(head.pieces, head.width);
                word = &word[head.pieces..];
                ink -= head.ink;
            } else if self.pieces.is_empty() {
                break;
            }
            self.end_line();
        }
        self.append(word.len(), ink);
        self.spaces = spaces + tail;
    }

    fn append(&mut self, pieces: usize, width: f32) {
        self.pieces.end += pieces;
        self.width = self.width + self.spaces + width;
    }

    /// The most of `word` that fits on this line. An empty line takes a syllable in any case.
    fn head_of(&self, word: &[Piece]) -> Option<Head> {
        let is_empty = self.pieces.is_empty();
        if !self.paragraph.is_hyphenated || (!is_empty && self.has_enough_hyphens()) {
            return None;
        }
        let room = self.limit - self.width - self.spaces;
        let mut best = None;
        let mut ink = 0.0;
        for (index, piece) in word.iter().enumerate() {
            ink += piece.width;
            let Some(joint) = &piece.joint else {
                continue;
            };
            let head = Head {
                pieces: index + 1,
                ink: ink + joint.kerning,
                width: ink + joint.hyphen.width - joint.hyphen.tail,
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
        self.lines.push(Line {
            pieces: self.pieces.clone(),
            width: self.width,
            scale: if self.paragraph.is_styled {
                largest_scale(pieces)
            } else {
                1.0
            },
            is_hyphenated: last.joint.is_some(),
            is_parted: last.holds_next,
            stretch: 0.0,
        });
        self.pieces.start = self.pieces.end;
        self.width = 0.0;
        self.spaces = 0.0;
    }
}

/// A blank line is as high as the piece that carries its break.
fn largest_scale(pieces: &[Piece]) -> f32 {
    let inked = without_end_spaces(pieces).iter();
    let scales = inked
        .filter(|piece| !piece.is_space)
        .map(|piece| piece.scale);
    scales.reduce(f32::max).unwrap_or(pieces[0].scale)
}
