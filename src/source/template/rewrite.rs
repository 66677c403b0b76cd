//! A template's source with text inserted, which can still say where each byte came from.

use std::ops::Range;

/// The source that the engine runs in place of the one that was written.
pub struct Rewritten {
    pub text: String,
    /// Where each insertion is in `text`, with its offset in the written source.
    inserted: Vec<(Range<usize>, usize)>,
}

impl Rewritten {
    /// Puts each piece before the byte at its offset. Pieces at one offset keep their order.
    pub fn new(source: &str, mut insertions: Vec<(usize, &str)>) -> Self {
        insertions.sort_by_key(|(at, _)| *at);
        let mut text = String::with_capacity(source.len());
        let mut inserted = Vec::with_capacity(insertions.len());
        let mut copied = 0;
        for (at, piece) in insertions {
            text += &source[copied..at];
            inserted.push((text.len()..text.len() + piece.len(), at));
            text += piece;
            copied = at;
        }
        text += &source[copied..];
        Self { text, inserted }
    }

    /// The bytes of the written source that these bytes of `text` stand for.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        let before_insertions = |at: usize| {
            let earlier = self.inserted.partition_point(|(piece, _)| piece.start < at);
            match self.inserted[..earlier].last() {
                Some((piece, offset)) => offset + at.saturating_sub(piece.end),
                None => at,
            }
        };
        before_insertions(range.start)..before_insertions(range.end)
    }
}
