//! What only the whole file shows: its usual type, its fonts of symbols, and its repeated art.

use rustc_hash::{FxHashMap, FxHashSet};

use super::content::{Graphic, PageContent, PageGlyph, hash};
use crate::markup::reads_rtl;

/// Where Word keeps the bullets of its Symbol and Wingdings fonts.
const WORD_BULLETS: &str = "\u{f0b7}\u{f0a7}";

/// What the pages have in common.
pub struct Survey {
    /// The size of most of the text.
    pub body_size: f64,
    pub is_rtl: bool,
    /// The graphics that are in one place on many pages, such as borders.
    repeated: FxHashSet<u64>,
}

impl Survey {
    /// Looks over the pages, and takes the text from each glyph that is really a symbol.
    pub fn new(pages: &mut [PageContent]) -> Self {
        let glyphs = || pages.iter().flat_map(|page| &page.glyphs);
        let body_size = commonest_size(glyphs().map(|glyph| glyph.size)).unwrap_or(10.0);
        let text = String::from_iter(glyphs().filter_map(|glyph| glyph.text.as_deref()));
        let is_rtl = reads_rtl(&text, "") == Some(true);
        let families = families_with_words(pages);
        for glyph in pages.iter_mut().flat_map(|page| &mut page.glyphs) {
            if let Some(text) = &mut glyph.text {
                text.retain(|c| !matches!(c, '\u{200b}' | '\u{feff}'));
                // Google Docs gives this for every hyphen.
                if text == "\u{ad}" && glyph.width > 0.0 {
                    *text = "-".to_owned();
                }
            }
            if glyph
                .text
                .as_ref()
                .is_some_and(|it| WORD_BULLETS.contains(it) && !it.is_empty())
            {
                glyph.text = Some("•".to_owned());
            } else if is_symbol(glyph, &families, body_size) {
                glyph.text = None;
            }
        }

        let mut counts = FxHashMap::<u64, usize>::default();
        for page in pages.iter() {
            for placed in FxHashSet::from_iter(page.graphics.iter().map(placement)) {
                *counts.entry(placed).or_default() += 1;
            }
        }
        counts.retain(|_, count| *count >= (pages.len() / 3).clamp(3, 8));
        Self {
            body_size,
            is_rtl,
            repeated: counts.into_keys().collect(),
        }
    }

    /// Whether the graphic is part of the design of every page.
    pub fn is_repeated(&self, graphic: &Graphic) -> bool {
        self.repeated.contains(&placement(graphic))
    }
}

fn placement(graphic: &Graphic) -> u64 {
    let corner = graphic.rect.origin().round();
    hash((graphic.identity, corner.x as i32, corner.y as i32))
}

/// The size that comes most often, to a tenth of a point.
pub fn commonest_size(sizes: impl Iterator<Item = f64>) -> Option<f64> {
    let mut tenths = Vec::from_iter(sizes.map(|size| (size * 10.0).round() as u32));
    tenths.sort_unstable();
    let longest = tenths.chunk_by(|a, b| a == b).max_by_key(|run| run.len())?;
    Some(f64::from(longest[0]) / 10.0)
}

/// The families in which three different letters stand together somewhere.
fn families_with_words(pages: &[PageContent]) -> FxHashSet<u64> {
    let is_letter = |glyph: &PageGlyph| {
        glyph
            .text
            .as_ref()
            .is_some_and(|it| it.starts_with(char::is_alphabetic))
    };
    let is_word = |three: &&[PageGlyph]| {
        let is_next = |a: &PageGlyph, b: &PageGlyph| {
            a.font == b.font && a.text != b.text && a.end().distance(b.origin) < a.size * 0.3
        };
        three.iter().all(is_letter)
            && is_next(&three[0], &three[1])
            && is_next(&three[1], &three[2])
    };
    let words = pages
        .iter()
        .flat_map(|page| page.glyphs.windows(3))
        .filter(is_word);
    words.map(|word| word[0].font.family).collect()
}

/// Games put their icons in a font, under letters or private codes, which would print as nonsense.
fn is_symbol(glyph: &PageGlyph, families_with_words: &FxHashSet<u64>, body_size: f64) -> bool {
    let Some(text) = glyph.text.as_deref().filter(|text| !text.trim().is_empty()) else {
        return false;
    };
    let is_no_text = |c: char| {
        c.is_control()
            || matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{fffc}'..='\u{ffff}' | '\u{f0000}'..)
    };
    let font = glyph.font;
    let is_wordless = !families_with_words.contains(&font.family) && !font.is_mathematical;
    let is_drop_cap = glyph.size > body_size * 2.0;
    let is_letter = text.chars().all(|c| c.is_alphabetic() && c < '\u{250}');
    text.contains(is_no_text)
        || (font.is_pictorial && text.chars().all(|c| c < '\u{250}'))
        || (is_wordless && is_letter && !is_drop_cap)
}
