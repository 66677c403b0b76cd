//! Text that is shaped, and the style in which that is done. Nothing here depends on the type size,
//! so shrinking text to fit never shapes it again.

use std::rc::Rc;

use super::Hyphenation;
use super::breaker::MeasuredWord;
use super::piece::TextPiece;
use crate::base::diag::Diagnostic;
use crate::fonts::Family;

/// How a whole paragraph is shaped. Its own markup adds bold and italics to this.
#[derive(Clone, Copy, PartialEq)]
pub struct TextStyle {
    pub family: Family,
    pub bold: bool,
    pub italic: bool,
    /// Sets emphasis in bold, as large print has no italics.
    pub bold_for_italic: bool,
    pub wrap: bool,
    /// The room added after each letter, in ems.
    pub spacing: f32,
    pub hyphenation: Option<Hyphenation>,
    /// A word wider than this many ems is split with a hyphen, rather than lose part of it.
    pub split_beyond: f32,
    /// Set for the labels that cutdeck adds, whose fallback fonts are not worth a note.
    pub is_label: bool,
}

impl TextStyle {
    /// Regular text that wraps, and splits no word.
    pub fn new(family: Family) -> Self {
        Self {
            family,
            bold: false,
            italic: false,
            bold_for_italic: false,
            wrap: true,
            spacing: 0.0,
            hyphenation: None,
            split_beyond: f32::INFINITY,
            is_label: false,
        }
    }
}

/// Shaped text, which can be broken into lines at any width.
#[derive(Clone)]
pub struct Paragraph {
    pub(super) pieces: Rc<[TextPiece]>,
    pub(super) words: Rc<[MeasuredWord]>,
    /// The cap height of the first font, in ems. Lines are centred on their capitals.
    pub(super) cap_height: f32,
    /// Whether it has letters that reach far above or below Latin ones, and so need more leading.
    pub(super) is_tall: bool,
    /// Whether named styles may give its pieces their own sizes and colours.
    pub is_styled: bool,
    /// Whether its words may be broken with a hyphen.
    pub(super) is_hyphenated: bool,
    /// Whether it wraps without hyphenation, so that `hyphenate` might make it fit.
    pub could_hyphenate: bool,
    pub faults: Vec<Diagnostic>,
    /// A word that was too long for a line, and has no good place to be split.
    pub split_word: Option<String>,
}
