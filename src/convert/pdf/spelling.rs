//! Turns a line's glyphs into characters, with the spaces, accents and order that they only imply.

use unicode_bidi::{BidiInfo, Level};
use unicode_normalization::UnicodeNormalization;

use super::content::PageGlyph;
use super::lines::SYMBOL;
use super::runs::TextRun;

/// The text of each glyph, with a space for each gap between words, and accents on their letters.
pub fn spaced(run: &TextRun) -> Vec<(String, &PageGlyph)> {
    let inked = Vec::from_iter(run.glyphs.iter().filter(|glyph| !glyph.is_space()));
    let gap = |a: &PageGlyph, b: &PageGlyph| (b.origin - a.end()).dot(a.direction);
    // Headings often have their letters spaced out, but lone letters are words.
    let is_letter = |glyph: &&PageGlyph| {
        glyph
            .text
            .as_ref()
            .is_some_and(|it| it.contains(char::is_alphabetic))
    };
    let pairs = inked.windows(2).filter(|pair| pair.iter().all(is_letter));
    let mut gaps = Vec::from_iter(pairs.map(|pair| gap(pair[0], pair[1])));
    gaps.sort_by(f64::total_cmp);
    let tracking = if gaps.len() > 2 {
        gaps[gaps.len() / 3].max(0.0)
    } else {
        0.0
    };

    let mut pieces: Vec<(String, &PageGlyph)> = Vec::new();
    let mut after_space = false;
    for glyph in &run.glyphs {
        if glyph.is_space() {
            after_space = true;
            continue;
        }
        let text = glyph.text.clone().unwrap_or_else(|| SYMBOL.into());
        if let Some((before, last)) = pieces.last_mut() {
            let gap = gap(last, glyph);
            if gap < last.width.min(glyph.width) * -0.5
                && let Some(letter) = accented(before, &text).or_else(|| accented(&text, before))
            {
                *before = letter;
                *last = if glyph.end().x > last.end().x {
                    glyph
                } else {
                    last
                };
                continue;
            }
            let em = run.size.min(glyph.size.max(last.size));
            // InDesign may give half of a ligature's width to a space after it.
            let is_half = before.chars().count() + usize::from(before.contains(['ﬁ', 'ﬂ'])) > 1
                && last.width < em * 0.38;
            let least = if is_half {
                em * 0.5
            } else if after_space {
                em * 0.08
            } else {
                tracking + em * 0.14
            };
            if gap > least {
                pieces.push((" ".to_owned(), glyph));
            }
        }
        after_space = false;
        pieces.push((text, glyph));
    }
    pieces
}

/// TeX draws `é` as two glyphs, one over the other.
fn accented(letter: &str, accent: &str) -> Option<String> {
    let mark = match accent {
        "`" => '\u{300}',
        "ˆ" => '\u{302}',
        "ˇ" => '\u{30c}',
        _ => accent
            .nfkd()
            .nth(1)
            .filter(|_| accent.nfkd().next() == Some(' '))?,
    };
    Some(
        letter
            .replace('ı', "i")
            .chars()
            .chain([mark])
            .nfc()
            .collect(),
    )
}

/// Undoes the order in which right-to-left text is shown. Numbers and Latin words keep theirs.
pub fn in_reading_order(
    pieces: Vec<(String, &PageGlyph)>,
    is_rtl: bool,
) -> Vec<(String, &PageGlyph)> {
    let first = |(text, _): &(String, _)| text.chars().next().unwrap_or(' ');
    let shown = String::from_iter(pieces.iter().map(first));
    let bidi = BidiInfo::new(
        &shown,
        Some(if is_rtl { Level::rtl() } else { Level::ltr() }),
    );
    let levels = Vec::from_iter(shown.char_indices().map(|(at, _)| bidi.levels[at]));
    let order = BidiInfo::reorder_visual(&levels);
    order
        .into_iter()
        .map(|index| pieces[index].clone())
        .collect()
}
