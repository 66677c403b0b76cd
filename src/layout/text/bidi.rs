//! The direction of each letter of a paragraph, and of each of its lines.

use std::ops::Range;

use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

use crate::markup::reads_rtl;

/// The embedding levels of a text. They are empty for text that is all from left to right.
#[derive(Default)]
pub struct Directions {
    /// One for each byte.
    levels: Vec<Level>,
    /// The lines, as the text's own line ends divide them, that read from right to left.
    rtl_lines: Vec<Range<usize>>,
}

impl Directions {
    /// Each line's direction is that of `reads_rtl`. Unicode's own rule goes by the first letter,
    /// which may be that of a borrowed word.
    pub fn new(text: &str, language: &str) -> Self {
        let mut directions = Self::default();
        let is_rtl_letter = |c| matches!(bidi_class(c), BidiClass::R | BidiClass::AL);
        if text.is_ascii() || !text.contains(is_rtl_letter) {
            return directions;
        }
        for line in text.split_inclusive('\n') {
            let mut level = Level::ltr();
            if reads_rtl(line, language) == Some(true) {
                let start = directions.levels.len();
                directions.rtl_lines.push(start..start + line.len());
                level = Level::rtl();
            }
            directions
                .levels
                .extend(ParagraphBidiInfo::new(line, Some(level)).levels);
        }
        directions
    }

    /// Whether the text has no right-to-left letter.
    pub fn is_all_ltr(&self) -> bool {
        self.levels.is_empty()
    }

    /// The level of the letter at this byte.
    pub fn level_at(&self, at: usize) -> Level {
        self.levels.get(at).copied().unwrap_or(Level::ltr())
    }

    /// Where the direction first changes within `range`, or else its end.
    pub fn end_of_run(&self, range: Range<usize>) -> usize {
        let levels = self.levels.get(range.clone()).unwrap_or_default();
        let turn = levels.iter().position(|level| *level != levels[0]);
        turn.map_or(range.end, |length| range.start + length)
    }

    /// Whether the line that holds this place reads from right to left.
    pub fn is_in_rtl_line(&self, at: usize) -> bool {
        let index = self.rtl_lines.partition_point(|line| line.end <= at);
        self.rtl_lines
            .get(index)
            .is_some_and(|line| line.contains(&at))
    }
}
