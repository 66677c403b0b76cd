//! The pieces that a paragraph is cut into, from which its lines are made.

use std::rc::Rc;
use std::sync::Arc;

use unicode_bidi::Level;
use unicode_linebreak::BreakOpportunity;

use super::shaper::ShapedWord;
use crate::base::color::Color;
use crate::frame::Frame;

/// The height of an inline icon, in ems.
pub const ICON_HEIGHT: f32 = 0.95;

/// What a piece draws: glyphs, or an icon with its name.
#[derive(Clone)]
pub enum PieceKind {
    Word(Rc<ShapedWord>),
    Icon(Arc<Frame>, Rc<str>),
}

impl PieceKind {
    /// In its own ems. An icon has a little space on each side.
    pub fn width(&self) -> f32 {
        match self {
            Self::Word(word) => word.width,
            Self::Icon(frame, _) => ICON_HEIGHT * (frame.size.w / frame.size.h) + 0.1,
        }
    }
}

/// A word, a part of one or the spaces after it, in one style and direction. Widths are in the
/// paragraph's ems.
#[derive(Clone)]
pub struct TextPiece {
    pub ink: PieceKind,
    pub width: f32,
    /// The part of its width that is letter spacing after its last letter.
    pub tail: f32,
    /// Its type size as a multiple of the paragraph's.
    pub scale: f32,
    /// `None` for the paragraph's own.
    pub color: Option<Color>,
    /// How far it stands above the baseline.
    pub rise: f32,
    pub is_underlined: bool,
    pub is_struck: bool,
    pub is_space: bool,
    pub level: Level,
    /// Whether the paragraph that it is in runs right to left.
    pub in_rtl: bool,
    pub link: Option<Arc<str>>,
    /// Set on the last piece of a word and its spaces.
    pub break_after: Option<BreakOpportunity>,
    /// Whether to take that break only if the words on both sides cannot share a line.
    pub keep_with_next: bool,
    /// Set on the last piece of a syllable after which a line may end.
    pub hyphen_point: Option<Box<HyphenPoint>>,
}

/// A place inside a word where a line may end.
#[derive(Clone)]
pub struct HyphenPoint {
    /// What is drawn if the line ends here.
    pub hyphen: TextPiece,
    /// The kerning between the letters on either side, if the line does not end here.
    pub kerning: f32,
}

impl TextPiece {
    /// The number of its glyphs, which is zero for an icon.
    pub fn glyph_count(&self) -> usize {
        match &self.ink {
            PieceKind::Word(word) => word.parts.iter().map(|part| part.glyphs.len()).sum(),
            PieceKind::Icon(..) => 0,
        }
    }

    /// The room between it and the next piece of its line.
    pub fn kerning(&self) -> f32 {
        self.hyphen_point
            .as_ref()
            .map_or(0.0, |hyphen_point| hyphen_point.kerning)
    }

    /// Whether justifying may add room after it: it is the space after a word, or a letter of
    /// Chinese or Japanese, which have no spaces.
    pub fn ends_in_gap(&self) -> bool {
        let (Some(_), PieceKind::Word(word)) = (self.break_after, &self.ink) else {
            return false;
        };
        let last = word.parts.last().and_then(|part| part.glyphs.last());
        last.is_some_and(|glyph| self.is_space || is_wide(glyph.character))
    }
}

/// Ideographs, kana and their punctuation.
fn is_wide(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ff60}')
        || ('\u{20000}'..'\u{40000}').contains(&c)
}

/// The pieces up to the last that is not a space.
pub fn without_end_spaces(mut pieces: &[TextPiece]) -> &[TextPiece] {
    while let [rest @ .., last] = pieces
        && last.is_space
    {
        pieces = rest;
    }
    pieces
}
