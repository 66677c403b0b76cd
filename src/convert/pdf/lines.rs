//! Joins runs and symbols into lines of styled words.

use hayro::kurbo::Rect;
use unicode_bidi::{BidiClass, bidi_class};

use super::content::{Graphic, PageGlyph};
use super::joining::{join_spaced, join_touching, with_drop_caps, with_markers};
use super::runs::{self, TextRun, UprightRules};
use super::spelling::{in_reading_order, spaced};
use super::survey::Survey;
use super::symbols::{self, PlacedSymbol};
use super::tags::{ContentTag, PageTags};
use crate::convert::lists::{ListMarker, split_marker};
use crate::markup::{Inline, InlineStyle, ScriptPosition};

/// What stands for a symbol in a line's plain text.
pub const SYMBOL: char = '\u{fffc}';

/// One line of one column, or of one cell of a table.
#[derive(Clone)]
pub struct PageLine {
    /// An icon here is named by its symbol's identity.
    pub words: Vec<Inline>,
    pub text: String,
    pub symbols: Vec<PlacedSymbol>,
    pub rect: Rect,
    pub baseline: f64,
    pub size: f64,
    pub family: u64,
    pub is_bold: bool,
    pub is_turned: bool,
    pub is_artifact: bool,
    /// Whether it is in a sidebar.
    pub is_aside: bool,
    pub tag: Option<ContentTag>,
    /// Its place in the order of drawing.
    pub drawn: usize,
}

/// The lines of a page, in the file's order. Graphics that prove to be symbols are taken out.
pub fn find(
    glyphs: Vec<PageGlyph>,
    graphics: &mut Vec<Graphic>,
    tags: &PageTags,
    page: Rect,
    survey: &Survey,
) -> Option<Vec<PageLine>> {
    /// More than this is a map or a chart, and the work grows with the square of it.
    const MOST_RUNS: usize = 3_000;
    let rules = UprightRules::among(graphics);
    let runs = runs::find(glyphs, &rules, tags);
    if runs.len() > MOST_RUNS {
        return None;
    }
    let mut runs = join_touching(with_drop_caps(runs), &rules);
    symbols::place(&mut runs, graphics, page, survey);
    let lines = join_spaced(with_markers(runs, &rules, graphics), &rules).into_iter();
    Some(lines.map(|run| PageLine::new(run, survey.is_rtl)).collect())
}

impl PageLine {
    fn new(mut run: TextRun, is_rtl: bool) -> Self {
        let is_turned = run.is_turned();
        run.glyphs
            .retain(|glyph| !glyph.is_space() || glyph.width > 0.0);
        if !is_turned {
            run.glyphs
                .sort_by(|a, b| a.rect().center().x.total_cmp(&b.rect().center().x));
            symbols::fold_fractions(&mut run);
        }
        let mut pieces = spaced(&run);
        let has_rtl = |(text, _): &(String, _)| {
            text.chars()
                .any(|c| matches!(bidi_class(c), BidiClass::R | BidiClass::AL))
        };
        if is_rtl || pieces.iter().any(has_rtl) {
            pieces = in_reading_order(pieces, is_rtl);
        }
        let letters = || {
            run.glyphs.iter().filter(|it| {
                it.text
                    .as_ref()
                    .is_some_and(|text| text.contains(char::is_alphanumeric))
            })
        };
        let mut line = Self {
            words: Vec::new(),
            text: String::new(),
            symbols: Vec::new(),
            rect: run.rect,
            baseline: run.baseline,
            size: run.size,
            family: letters()
                .nth(letters().count() / 2)
                .map_or(0, |glyph| glyph.font.family),
            is_bold: letters().next().is_some() && letters().all(|glyph| glyph.font.is_bold),
            is_turned,
            is_artifact: run.glyphs.iter().all(|glyph| glyph.marking.is_artifact),
            is_aside: false,
            tag: run.tag.clone(),
            drawn: run.drawn,
        };
        for (text, glyph) in pieces {
            line.add(&text, glyph);
        }
        // "1st" and "2e" are no powers.
        for inline in &mut line.words {
            if let Inline::Text(text, style) = inline
                && (text.trim().chars().count() > 1 || "eèoa".contains(text.trim()))
                && text.trim().chars().all(char::is_alphabetic)
            {
                style.script = ScriptPosition::Level;
            }
        }
        line
    }

    fn add(&mut self, text: &str, glyph: &PageGlyph) {
        self.text += text;
        if text.starts_with(SYMBOL) {
            self.words.push(Inline::Icon(glyph.look.to_string()));
            self.symbols.push(PlacedSymbol::of(glyph));
            return;
        }
        let is_raised = !self.is_turned
            && glyph.size < self.size * 0.85
            && glyph.origin.y < self.baseline - self.size * 0.2
            && !text.starts_with(['®', '™', '©', '*', '†', '°', 'º', 'ª']);
        let style = InlineStyle {
            bold: glyph.font.is_bold,
            italic: glyph.font.is_italic,
            script: if is_raised {
                ScriptPosition::Raised
            } else {
                ScriptPosition::Level
            },
            ..InlineStyle::default()
        };
        match self.words.last_mut() {
            Some(Inline::Text(last, own)) if *own == style || text == " " => *last += text,
            _ => self.words.push(Inline::Text(text.to_owned(), style)),
        }
    }

    /// How many words it has, with numbers and symbols.
    pub fn word_count(&self) -> usize {
        self.text.split_whitespace().count()
    }

    /// The bullet or number that it starts with.
    pub fn marker(&self) -> Option<ListMarker> {
        let (marker, rest) = split_marker(&self.text)?;
        (!rest.is_empty()).then_some(marker)
    }

    /// Whether it starts in the middle of a sentence.
    pub fn starts_in_lower_case(&self) -> bool {
        self.text.starts_with(char::is_lowercase) && self.marker().is_none()
    }

    /// Whether it ends a sentence.
    pub fn ends_sentence(&self) -> bool {
        let text = self
            .text
            .trim_end_matches(['"', '\'', '”', '’', '»', ')', ']', '*', ' ', SYMBOL]);
        text.ends_with(['.', '!', '?', ':', '…', '。', '！', '？', '：'])
    }

    /// Whether it is an entry of a contents list, with dots that lead to its page.
    pub fn has_leader(&self) -> bool {
        split_leader(&self.text).is_some()
    }

    /// Whether the two are set in one size.
    pub fn has_size_of(&self, other: &Self) -> bool {
        self.size.max(other.size) < self.size.min(other.size) * 1.09
    }
}

/// The words before and after a row of dots.
pub fn split_leader(text: &str) -> Option<(&str, &str)> {
    let (before, rest) = match text.split_once(".....") {
        Some((before, rest)) => (before, rest.trim_start_matches('.')),
        None => text
            .split_once(". . . . . ")
            .map(|(before, rest)| (before, rest.trim_start_matches(". ")))?,
    };
    Some((before.trim_end(), rest.trim_start()))
}
