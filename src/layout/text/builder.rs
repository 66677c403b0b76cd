//! Cuts styled text into shaped pieces, at the places where a line may break.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use unicode_bidi::Level;
use unicode_linebreak::{BreakOpportunity, linebreaks};

use super::bidi::Directions;
use super::breaker::measure_words;
use super::hyphens::SOFT_HYPHEN;
use super::long_words::{LongWord, WordCut, is_in_address};
use super::piece::{HyphenPoint, PieceKind, TextPiece};
use super::shaper::{ShapedWord, ShapingMode};
use super::spacing::is_joined;
use super::{Hyphenation, Paragraph, Shaper, StyleOverride, TextStyle};
use crate::base::diag::{Diagnostic, Result};
use crate::fonts::FontFinding;
use crate::frame::Frame;
use crate::markup::{IconName, Inline, ScriptPosition};

/// Stands for an icon when the text is broken into words.
const ICON: char = '\u{fffc}';
/// The size of raised and lowered text.
const SCRIPT_SCALE: f32 = 0.7;
const LINE_ENDS: [char; 6] = ['\n', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

/// An inline, and where it ends in the text of the whole paragraph.
struct InlineSpan<'a> {
    end: usize,
    inline: &'a Inline,
    /// The paragraph's style, as the inline's emphasis and named styles change it.
    style: TextStyle,
    overrides: StyleOverride,
}

struct ParagraphBuilder<'a, 'f> {
    text: &'a str,
    spans: &'a [InlineSpan<'a>],
    directions: Directions,
    style: TextStyle,
    shaper: &'a mut Shaper<'f>,
    icon: &'a dyn Fn(&str) -> Result<Arc<Frame>>,
    pieces: Vec<TextPiece>,
    /// The latest single space, and the end of the text in which another would be the same.
    space: Option<(TextPiece, usize)>,
    faults: Vec<Diagnostic>,
    split_word: Option<String>,
    has_hyphens: bool,
}

impl Paragraph {
    /// Shapes the inlines. `named` holds the deck's named styles by index, and `icon` finds an icon
    /// by name. An unknown icon or a missing glyph is added to the paragraph's `faults`.
    pub fn new(
        inlines: &[Inline],
        style: TextStyle,
        named: &[StyleOverride],
        shaper: &mut Shaper,
        icon: &dyn Fn(&str) -> Result<Arc<Frame>>,
    ) -> Self {
        let (text, spans) = join(inlines, style, named);
        let text = text.trim_end_matches([' ', '\n']);
        let (_, chain) = shaper.fonts.chain(style.family, style.bold, false);
        let mut builder = ParagraphBuilder {
            text,
            spans: &spans,
            directions: Directions::new(text, shaper.language()),
            style,
            shaper,
            icon,
            pieces: Vec::with_capacity(text.len() / 2),
            space: None,
            faults: Vec::new(),
            split_word: None,
            has_hyphens: style.wrap && style.hyphenation.is_some(),
        };
        builder.add_words();
        Self {
            words: measure_words(&builder.pieces, 0).into(),
            pieces: builder.pieces.into(),
            cap_height: chain[0].typeface.font.cap_height,
            is_tall: !text.is_ascii() && text.contains(is_tall_letter),
            is_styled: !named.is_empty(),
            is_hyphenated: builder.has_hyphens,
            could_hyphenate: style.wrap && style.hyphenation.is_none(),
            faults: builder.faults,
            split_word: builder.split_word,
        }
    }
}

/// The inlines as one text, with a stand-in for each icon.
fn join<'a>(
    inlines: &'a [Inline],
    base: TextStyle,
    named: &[StyleOverride],
) -> (String, Vec<InlineSpan<'a>>) {
    let mut text = String::new();
    let mut spans = Vec::with_capacity(inlines.len());
    // An icon has the size and colour of the text before it.
    let mut overrides = StyleOverride::default();
    let mut style = base;
    for inline in inlines {
        if let Inline::Text(_, own) = inline {
            overrides = StyleOverride::of(own, named);
            style = overrides.apply(base, own);
        }
        match inline {
            Inline::Text(words, _) if words.contains(is_odd_space) => {
                text.push_str(&words.replace(is_odd_space, " "));
            }
            Inline::Text(words, _) => text.push_str(words),
            Inline::Icon(_) => text.push(ICON),
        }
        spans.push(InlineSpan {
            end: text.len(),
            inline,
            style,
            overrides,
        });
    }
    (text, spans)
}

/// Letters from Hebrew on, apart from the later blocks of Latin, Greek and letter-like symbols.
fn is_tall_letter(c: char) -> bool {
    c.is_alphabetic() && c >= '\u{590}' && !('\u{1e00}'..'\u{2200}').contains(&c)
}

/// An icon stays with its number, and with whatever touches it.
fn holds_icon(before: &str) -> bool {
    before.ends_with(|c: char| c.is_ascii_graphic())
        || before.trim_end().ends_with(|c: char| c.is_ascii_digit())
}

/// Whether this is a poor place to end a line: beside an icon that touches what is next to it, or
/// inside a guillemet, which French sets apart with a space.
fn is_poor_break(before: &str, after: &str) -> bool {
    let touches_icon =
        !before.ends_with(' ') && (before.ends_with(ICON) || after.starts_with(ICON));
    // German turns them round, and sets them against their words.
    let opened = before.trim_end_matches(' ').strip_suffix(['«', '‹']);
    let closed = after.strip_prefix(['»', '›']);
    touches_icon
        || opened.is_some_and(|rest| rest.is_empty() || rest.ends_with([' ', '\n', '(']))
        || closed.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// A short name such as "Give 2" reads wrongly if a line of rules ends in the middle of it.
fn is_numbered_name(word: &str, after: &str) -> bool {
    let digits = after.bytes().take_while(u8::is_ascii_digit).count();
    word.len() <= 7
        && word.starts_with(char::is_uppercase)
        && word.trim_end().chars().all(char::is_alphabetic)
        && matches!(digits, 1 | 2)
}

/// Tabs and fixed-width spaces, which few fonts have.
fn is_odd_space(c: char) -> bool {
    matches!(c, '\t' | '\r' | '\u{2000}'..='\u{2006}' | '\u{2008}'..='\u{200a}')
}

impl<'a> ParagraphBuilder<'a, '_> {
    fn add_words(&mut self) {
        let is_ascii = self.text.is_ascii();
        let mut start = 0;
        for (end, opportunity) in linebreaks(self.text) {
            if opportunity == BreakOpportunity::Mandatory || self.may_wrap_after(start..end) {
                self.add_word(start..end, opportunity);
                if !is_ascii && let Some(last) = self.pieces.last_mut() {
                    let (before, after) = self.text.split_at(end);
                    last.keep_with_next =
                        opportunity == BreakOpportunity::Allowed && is_poor_break(before, after);
                }
                start = end;
            }
        }
    }

    /// Whether to keep a break that Unicode allows. One inside a word is left to `add_syllables`.
    fn may_wrap_after(&self, word: Range<usize>) -> bool {
        let (before, after) = self.text.split_at(word.end);
        if !self.style.wrap || before.ends_with(SOFT_HYPHEN) {
            return false;
        }
        if after.starts_with(ICON) && holds_icon(before) {
            return false;
        }
        let is_rules_text = self.style.split_beyond.is_finite();
        // At the end of a line, an address's own hyphen would look like one that was added.
        let ends_in_address = || before.ends_with('-') && is_in_address(self.text, word.end);
        !(is_rules_text && (ends_in_address() || is_numbered_name(&self.text[word], after)))
    }

    /// Adds the text up to a break: a word, then any spaces and line end after it.
    fn add_word(&mut self, range: Range<usize>, opportunity: BreakOpportunity) {
        let start = range.start;
        let spaced = self.text[range].trim_end_matches(LINE_ENDS);
        let word = start..start + spaced.trim_end_matches(' ').len();
        let spaces = word.end..start + spaced.len();

        let first = self.pieces.len();
        self.add_pieces(word.clone(), false);
        let added = &self.pieces[first..];
        let width: f32 = added.iter().map(|piece| piece.width).sum();
        if width > self.style.split_beyond {
            self.pieces.truncate(first);
            self.add_long_word(word);
        } else if let Some(hyphenation) = self.style.hyphenation
            && self.style.wrap
        {
            self.add_syllables(word, first, hyphenation);
        }
        self.add_spaces(spaces);
        // A blank line needs a piece to carry its break.
        if self.pieces.len() == first {
            self.add_piece(start..start, true);
        }
        self.end_with(Some(opportunity));
    }

    /// Half of all pieces are single spaces, so those are copied where they can be.
    fn add_spaces(&mut self, range: Range<usize>) {
        if range.len() != 1 || !self.directions.is_all_ltr() {
            return self.add_pieces(range, true);
        }
        if self.space.as_ref().is_none_or(|(_, end)| range.end > *end) {
            let end = self.span_at(range.start).end;
            self.space = self.piece(" ", range.start, true).map(|it| (it, end));
        }
        (self.pieces).extend(self.space.as_ref().map(|(piece, _)| piece.clone()));
    }

    fn end_with(&mut self, opportunity: Option<BreakOpportunity>) {
        if let Some(last) = self.pieces.last_mut() {
            last.break_after = opportunity;
        }
    }

    /// Adds a word that is wider than a line.
    fn add_long_word(&mut self, word: Range<usize>) {
        let text = &self.text[word.clone()];
        // Words that were only meant to stay together part at their space.
        if text.contains(' ') {
            let mut start = word.start;
            for part in text.split_inclusive(' ') {
                self.add_word(start..start + part.len(), BreakOpportunity::Allowed);
                start += part.len();
            }
            return self.end_with(None);
        }
        let long = LongWord {
            text,
            is_address: is_in_address(self.text, word.start),
            room: self.style.split_beyond,
        };
        let first = self.pieces.len();
        let hyphenation = Hyphenation::new(self.shaper.language());
        let (cuts, is_awkward) = long.cuts(hyphenation, |part| {
            self.add_pieces(word.start + part.start..word.start + part.end, false);
            self.pieces.drain(first..).map(|piece| piece.width).sum()
        });
        if is_awkward && self.split_word.is_none() {
            self.split_word = Some(text.chars().take(40).collect());
        }
        self.has_hyphens = true;
        self.add_cut(word, cuts);
    }

    /// Replaces the pieces of a word, from the `first`, with its syllables.
    fn add_syllables(&mut self, word: Range<usize>, first: usize, hyphenation: Hyphenation) {
        let text = &self.text[word.clone()];
        let breaks = hyphenation.breaks(text);
        let whole = &self.pieces[first..];
        // An icon font makes one picture of a word.
        let is_picture = whole.iter().map(TextPiece::glyph_count).sum::<usize>() <= breaks.len();
        if breaks.is_empty() || is_picture {
            return;
        }
        self.pieces.truncate(first);
        let has_hyphen = true;
        self.add_cut(
            word,
            breaks.into_iter().map(|at| WordCut { at, has_hyphen }),
        );
    }

    /// Adds a word in parts, after each of which a line may end.
    fn add_cut(&mut self, word: Range<usize>, cuts: impl IntoIterator<Item = WordCut>) {
        let mut start = word.start;
        for WordCut { at, has_hyphen } in cuts {
            let end = word.start + at;
            let syllable = self.text[start..end].trim_end_matches(SOFT_HYPHEN);
            let count = self.pieces.len();
            self.add_pieces(start..start + syllable.len(), false);
            let hyphen_point = self.hyphen_point(start + syllable.len(), end);
            if let Some(last) = self.pieces[count..].last_mut() {
                last.hyphen_point = hyphen_point.filter(|_| has_hyphen);
                if !has_hyphen
                    || (last.hyphen_point.is_none() && self.style.split_beyond.is_finite())
                {
                    last.break_after = Some(BreakOpportunity::Allowed);
                }
            }
            start = end;
        }
        self.add_pieces(start..word.end, false);
    }

    /// The hyphenation point between a syllable that stops at `end` and the one from `next`.
    fn hyphen_point(&mut self, end: usize, next: usize) -> Option<Box<HyphenPoint>> {
        let (last, before) = self.text[..end].char_indices().next_back()?;
        let after = self.text[next..].chars().next()?;
        if before == ICON {
            return None;
        }
        let hyphen = self.piece("-", last, false)?;
        let span = self.span_at(last);
        let mut kerning = 0.0;
        if next < span.end {
            let mode = self.mode("-", hyphen.level);
            let mut width = |text: String| self.shaper.word(&text, &span.style, mode).width;
            let apart = width(before.into()) + width(after.into());
            kerning = (width(format!("{before}{after}")) - apart) * hyphen.scale;
        }
        Some(Box::new(HyphenPoint { hyphen, kerning }))
    }

    /// Splits wherever the style or the direction changes.
    fn add_pieces(&mut self, range: Range<usize>, is_space: bool) {
        let mut start = range.start;
        while start < range.end {
            let end = self.span_at(start).end.min(range.end);
            let end = self.directions.end_of_run(start..end);
            self.add_piece(start..end, is_space);
            start = end;
        }
    }

    fn add_piece(&mut self, range: Range<usize>, is_space: bool) {
        let piece = self.piece(&self.text[range.clone()], range.start, is_space);
        self.pieces.extend(piece);
    }

    /// `text` in the style and direction that hold `at`; `None` for an icon that cannot be found.
    fn piece(&mut self, text: &str, at: usize, is_space: bool) -> Option<TextPiece> {
        let level = self.directions.level_at(at);
        let span = self.span_at(at);
        let mut tail = 0.0;
        let (ink, own) = match span.inline {
            Inline::Text(_, own) => {
                let mode = self.mode(text, level);
                let mut word = self.shape(text, &span.style, mode);
                if mode.is_spaced && word.width > 0.0 {
                    tail = self.style.spacing;
                    word = Rc::new(word.spaced(tail, mode.rtl));
                }
                (PieceKind::Word(word), Some(own))
            }
            Inline::Icon(name) => (self.icon(name)?, None),
        };
        let level_scale = span.overrides.scale.unwrap_or(1.0);
        let (scale, rise) = match own.map(|own| own.script) {
            Some(ScriptPosition::Raised) => (level_scale * SCRIPT_SCALE, level_scale * 0.33),
            Some(ScriptPosition::Lowered) => (level_scale * SCRIPT_SCALE, level_scale * -0.15),
            None if span.inline.is_picture() => self.picture_scale_and_rise(ink.width()),
            Some(ScriptPosition::Level) | None => (level_scale, 0.0),
        };
        Some(TextPiece {
            width: ink.width() * scale,
            tail: tail * scale,
            scale,
            color: span.overrides.color,
            rise,
            is_underlined: own.is_some_and(|own| own.underlined),
            is_struck: own.is_some_and(|own| own.struck),
            ink,
            is_space,
            level,
            in_rtl: self.directions.is_in_rtl_line(at),
            link: own.and_then(|own| own.link.clone()),
            break_after: None,
            keep_with_next: false,
            hyphen_point: None,
        })
    }

    /// A picture is never wider than the line. Only large print, which is the text with no italics,
    /// has the leading for one that is taller than an icon.
    fn picture_scale_and_rise(&self, width: f32) -> (f32, f32) {
        let tallest = self
            .style
            .bold_for_italic
            .then_some(IconName::PICTURE_SCALE);
        let scale = (self.style.split_beyond * 0.9 / width).min(tallest.unwrap_or(1.0));
        (scale, (1.0 - scale) * 0.4)
    }

    fn icon(&mut self, name: &str) -> Option<PieceKind> {
        let frame = (self.icon)(name).map_err(|fault| self.faults.push(fault));
        Some(PieceKind::Icon(
            frame.ok()?,
            IconName::new(name).words.into(),
        ))
    }

    fn mode(&self, text: &str, level: Level) -> ShapingMode {
        ShapingMode {
            rtl: level.is_rtl(),
            is_spaced: self.style.spacing != 0.0 && !is_joined(text),
        }
    }

    /// Shapes text, and notes any missing glyph.
    fn shape(&mut self, text: &str, style: &TextStyle, mode: ShapingMode) -> Rc<ShapedWord> {
        if text == self.text
            && let Some(icon) = self.shaper.hidden_icon(text, style)
        {
            return Rc::new(icon);
        }
        let word = self.shaper.word(text, style, mode);
        for &finding in &word.findings {
            match finding {
                FontFinding::Missing(lack) => self.add_fault(lack.fault()),
                _ if self.style.is_label => continue,
                _ => {}
            }
            self.shaper.fonts.record(finding);
        }
        word
    }

    fn add_fault(&mut self, fault: Diagnostic) {
        if self.faults.iter().all(|it| it.message != fault.message) {
            self.faults.push(fault);
        }
    }

    fn span_at(&self, at: usize) -> &'a InlineSpan<'a> {
        let index = self.spans.partition_point(|span| span.end <= at);
        &self.spans[index.min(self.spans.len() - 1)]
    }
}
