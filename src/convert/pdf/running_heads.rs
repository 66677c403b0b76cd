//! Takes running heads and page numbers off the pages.

use hayro::kurbo::Rect;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::PageLine;

/// Takes them out of each page's lines, and gives them page by page.
pub fn remove(pages: &mut [(&mut Vec<PageLine>, Rect)], body_size: f64) -> Vec<Vec<PageLine>> {
    let mut counts = FxHashMap::<_, usize>::default();
    for (lines, bounds) in pages.iter() {
        let outer = lines
            .iter()
            .filter(|line| is_in_margin(line, lines, *bounds));
        for key in FxHashSet::from_iter(outer.map(likeness)) {
            *counts.entry(key).or_default() += 1;
        }
    }
    // Left and right pages may each have their own.
    let least = (pages.len() * 2 / 5).max(2);
    let count = |line: &PageLine| {
        let (words, height) = likeness(line);
        let near = (height - 1..=height + 1).filter_map(|it| counts.get(&(words.clone(), it)));
        near.sum::<usize>()
    };
    let mut removed = Vec::new();
    for (index, (lines, bounds)) in pages.iter_mut().enumerate() {
        let outer = Vec::from_iter(lines.iter().map(|line| is_in_margin(line, lines, *bounds)));
        let is_sure = |line: &PageLine| {
            let is_small = line.size < body_size * 1.15;
            count(line) >= least
                || (line.is_artifact && is_small)
                || page_number(line) == Some(index + 1)
        };
        let sure = lines
            .iter()
            .zip(&outer)
            .filter(|(line, outer)| **outer && is_sure(line));
        let sure = Vec::from_iter(sure.map(|(line, _)| line.baseline));
        // A chapter's name changes too often to be counted, but shares its line with the number.
        let is_beside = |line: &PageLine| {
            let is_label = line.word_count() < 8
                && line.marker().is_none()
                && !line.ends_sentence()
                && !line.starts_in_lower_case();
            is_label
                && line.size < body_size * 1.15
                && sure.iter().any(|it| (it - line.baseline).abs() < 1.0)
        };
        let mut outer = outer.into_iter();
        let goes =
            |line: &mut PageLine| outer.next() == Some(true) && (is_sure(line) || is_beside(line));
        removed.push(lines.extract_if(.., goes).collect());
    }
    removed
}

/// Whether a line is at the very top or foot of the page, or is near there, and is small print or
/// the first or last.
fn is_in_margin(line: &PageLine, lines: &[PageLine], bounds: Rect) -> bool {
    let share = line.rect.center().y / bounds.height();
    let is_further_out = |other: &PageLine| {
        let beyond = (other.baseline - line.baseline) * (share - 0.5).signum();
        !other.is_turned && beyond > line.size * 0.5
    };
    let depth = share.min(1.0 - share);
    let is_small_print = line.size < 8.5 && line.word_count() > 1;
    depth < 0.07 || (depth < 0.17 && (is_small_print || !lines.iter().any(is_further_out)))
}

/// What stays the same from page to page: all but the digits, and the height.
fn likeness(line: &PageLine) -> (String, i32) {
    let words = line
        .text
        .replace(|c: char| c.is_ascii_digit() || c == ' ', "");
    (words, (line.baseline / 3.0) as i32)
}

/// The number in a line such as "7" or "- 7 -".
pub fn page_number(line: &PageLine) -> Option<usize> {
    line.text.trim_matches(['-', '–', '—', ' ']).parse().ok()
}
