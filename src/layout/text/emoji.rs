//! Finds the characters that make one emoji, and draws the colour glyphs of a run.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::shaper::is_mark;
use crate::frame::{GlyphRun, Item};
use crate::picture::color_glyph;

const JOINER: char = '\u{200d}';
const AS_TEXT: char = '\u{fe0e}';
const AS_EMOJI: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';

/// Whether a sign is meant as a picture or as a letter.
#[derive(Clone, Copy, PartialEq)]
pub enum Presentation {
    Emoji,
    /// A selector asks for text.
    Text,
    /// It is text unless its font was chosen for its colours, as a bare ♥ or a digit is.
    Plain,
}

impl Presentation {
    /// The presentation of one of a text's [`sequences`].
    pub fn of(sequence: &str) -> Self {
        let is_joined_sign = sequence.contains(JOINER) && !sequence.contains(char::is_alphabetic);
        if sequence.contains(AS_TEXT) {
            Self::Text
        } else if sequence.contains([AS_EMOJI, KEYCAP])
            || sequence.contains(is_emoji_by_default)
            || is_joined_sign
        {
            Self::Emoji
        } else {
            Self::Plain
        }
    }
}

/// Among the older signs, just those that are emoji by default are East Asian Wide.
fn is_emoji_by_default(c: char) -> bool {
    match c {
        '\u{231a}'..='\u{2b55}' => c.width() == Some(2),
        _ => ('\u{1f000}'..='\u{1faff}').contains(&c),
    }
}

/// Whether a sequence is one sign that is text by default, such as ♥, with or without a selector.
pub fn is_text_sign(sequence: &str) -> bool {
    let sign = sequence.trim_end_matches([AS_EMOJI, JOINER]).parse();
    sign.is_ok_and(|sign| !is_emoji_by_default(sign))
}

fn is_skin_tone(c: char) -> bool {
    ('\u{1f3fb}'..='\u{1f3ff}').contains(&c)
}

fn is_flag_letter(c: char) -> bool {
    ('\u{1f1e6}'..='\u{1f1ff}').contains(&c)
}

/// Cuts text into the stretches that must each be in one font to become one sign.
pub fn sequences(text: &str) -> Vec<Range<usize>> {
    let mut sequences: Vec<Range<usize>> = Vec::new();
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        match sequences.last_mut() {
            Some(last) if extends_sequence(&text[last.clone()], c) => last.end = end,
            _ => sequences.push(at..end),
        }
    }
    sequences
}

fn extends_sequence(sequence: &str, next: char) -> bool {
    let is_half_a_flag = sequence.len() == next.len_utf8() && sequence.starts_with(is_flag_letter);
    is_mark(next)
        || (is_skin_tone(next) && !sequence.is_ascii())
        || (sequence.ends_with(JOINER) && !next.is_alphanumeric())
        || (is_flag_letter(next) && is_half_a_flag)
}

/// Draws each colour glyph as its picture. Its run stays, unseen, so that it can still be copied.
pub fn draw_color_glyphs(items: &mut Vec<Item>) {
    let is_in_color = |item: &Item| matches!(item, Item::Text(run) if run.is_unseen());
    if !items.iter().any(is_in_color) {
        return;
    }
    for item in std::mem::take(items) {
        match item {
            Item::Text(run) if run.is_unseen() => draw_run(&run, items),
            other => items.push(other),
        }
    }
}

/// A colour font may have plain glyphs too, which get runs of their own.
fn draw_run(run: &GlyphRun, items: &mut Vec<Item>) {
    let foreground = run.paint.color_at(run.origin);
    let mut pictures = Vec::new();
    for (glyph, place) in run.placed_glyphs() {
        let picture = color_glyph(&run.typeface, glyph, foreground);
        pictures.push(picture.map(|picture| picture.placed(place)));
    }

    let mut start = 0;
    for alike in pictures.chunk_by(|a, b| a.is_some() == b.is_some()) {
        let mut part = run.slice(start..start + alike.len());
        if alike[0].is_none() {
            part.typeface.palette = None;
        }
        items.push(Item::Text(part));
        items.extend(alike.iter().flatten().cloned());
        start += alike.len();
    }
}
