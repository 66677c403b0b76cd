//! What only the whole file shows: its usual type, its fonts of symbols, and its repeated art.

use hayro::kurbo::Rect;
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
        let is_all_bold = glyphs().filter(|it| it.font.is_bold).count() * 3 > glyphs().count() * 2;
        let mut f_widths = FxHashMap::<u64, f64>::default();
        for f in glyphs().filter(|it| it.text.as_deref() == Some("f")) {
            let least = f_widths.entry(f.font.family).or_insert(f64::MAX);
            *least = least.min(f.width / f.size);
        }
        let families = families_with_words(pages);
        for glyph in pages.iter_mut().flat_map(|page| &mut page.glyphs) {
            glyph.font.is_bold &= !is_all_bold;
            glyph.text = glyph.text.take().map(mended);
            if glyph
                .text
                .as_ref()
                .is_some_and(|it| WORD_BULLETS.contains(it) && !it.is_empty())
            {
                glyph.text = Some("•".to_owned());
            } else if is_symbol(glyph, &families, body_size)
                || is_unknown_ligature(glyph, &f_widths)
            {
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

    /// Whether the graphic is part of the design of every page, which reaches into its margins.
    pub fn is_repeated(&self, graphic: &Graphic, page: Rect) -> bool {
        let middle = page.inflate(page.width() * -0.12, page.height() * -0.14);
        !middle.contains_rect(graphic.rect) && self.repeated.contains(&placement(graphic))
    }
}

/// Undoes what some well-known programs make of a glyph's text.
fn mended(text: String) -> String {
    match &text[..] {
        "\u{200b}" | "\u{feff}" => "",
        // Google Docs, and Word on a Mac, give a soft hyphen for every hyphen.
        _ if text.contains('\u{ad}') && !text.contains(char::is_alphanumeric) => "-",
        // Calibri's ligatures, as Windows prints them.
        "Ɵ" => "ti",
        "Ʃ" => "tt",
        "ƞ" => "tf",
        _ => return text,
    }
    .to_owned()
}

/// Some files call the ligatures of `f` just "f", so that "first" would be "frst".
fn is_unknown_ligature(glyph: &PageGlyph, f_widths: &FxHashMap<u64, f64>) -> bool {
    let is_wide = |least: &f64| glyph.width / glyph.size > least * 1.65;
    glyph.text.as_deref() == Some("f")
        && glyph.font.family != 0
        && f_widths.get(&glyph.font.family).is_some_and(is_wide)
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
