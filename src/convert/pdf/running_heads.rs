//! Takes running heads and page numbers off the pages.

use hayro::kurbo::Rect;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::PageLine;

/// Takes them out of each page's lines, and gives them page by page.
pub fn remove(pages: &mut [(&mut Vec<PageLine>, Rect)], body_size: f64) -> Vec<Vec<PageLine>> {
    let mut counts = FxHashMap::<_, usize>::default();
    let mut repeats = FxHashMap::<String, usize>::default();
    for (lines, bounds) in pages.iter() {
        let outer = lines
            .iter()
            .filter(|line| is_in_margin(line, lines, *bounds));
        for line in outer.clone() {
            *repeats.entry(line.text.clone()).or_default() += 1;
        }
        for key in FxHashSet::from_iter(outer.map(likeness)) {
            *counts.entry(key).or_default() += 1;
        }
    }
    // Left and right pages may each have their own.
    let total = pages.len();
    let least = (total * 2 / 5).max(2);
    let count = |line: &PageLine| {
        let (words, height) = likeness(line);
        let near = (height - 1..=height + 1).filter_map(|it| counts.get(&(words.clone(), it)));
        near.sum::<usize>()
    };
    // A chapter's name changes too often for that, but keeps its height.
    let mut heights = FxHashMap::<i32, usize>::default();
    for ((words, height), count) in &counts {
        if *count > 1 && !words.is_empty() {
            *heights.entry(*height).or_default() += count;
        }
    }
    heights.retain(|_, count| *count >= least.max(4));
    let mut removed = Vec::new();
    for (index, (lines, bounds)) in pages.iter_mut().enumerate() {
        let outer = Vec::from_iter(lines.iter().map(|line| is_in_margin(line, lines, *bounds)));
        let is_sure = |line: &PageLine| {
            let is_small = line.size < body_size * 1.15;
            // "Setup for 2 players" is no head, though the next page has "Setup for 3 players".
            let is_numbered = line.text.ends_with(&format!(" {total}"))
                && line.text.contains(&(index + 1).to_string());
            let is_number = |word: Option<&str>| word.is_some_and(|it| it.parse::<usize>().is_ok());
            let is_numbered_at_edge =
                is_number(line.text.split(' ').next()) || is_number(line.text.rsplit(' ').next());
            let may_vary = is_numbered
                || !line.text.contains(char::is_alphabetic)
                || (is_small
                    && !line.ends_sentence()
                    && (line.size < body_size * 0.95
                        || line.word_count() < 5
                        || is_numbered_at_edge));
            (count(line) >= least && (may_vary || repeats[&line.text] > 1))
                || (line.is_artifact && is_small)
                || page_number(line) == Some(index + 1)
        };
        let sure = lines
            .iter()
            .zip(&outer)
            .filter(|(line, outer)| **outer && is_sure(line));
        let sure = Vec::from_iter(sure.map(|(line, _)| line.baseline));

        let is_beside = |line: &PageLine| {
            let is_label = line.word_count() < 8
                && line.marker().is_none()
                && !line.ends_sentence()
                && !line.starts_in_lower_case();
            is_label
                && line.size < body_size * 1.15
                && ((heights.contains_key(&likeness(line).1) && count(line) < least)
                    || sure.iter().any(|it| (it - line.baseline).abs() < 1.0))
        };
        let mut outer = outer.into_iter();
        let goes =
            |line: &mut PageLine| outer.next() == Some(true) && (is_sure(line) || is_beside(line));
        removed.push(lines.extract_if(.., goes).collect());
    }
    removed
}

/// Whether a line is at the very top or foot of the page; or is near there, well clear of the text,
/// and either small print or the first or last.
fn is_in_margin(line: &PageLine, lines: &[PageLine], bounds: Rect) -> bool {
    let share = line.rect.center().y / bounds.height();
    let depth = share.min(1.0 - share);
    if depth > 0.17 || line.tag.as_ref().is_some_and(|tag| tag.cell.is_some()) {
        return false;
    }
    // How far each other line is towards the middle of the page, in ems.
    let upright = lines.iter().filter(|other| !other.is_turned);
    let mut inward =
        upright.map(|other| (line.baseline - other.baseline) * (share - 0.5).signum() / line.size);
    let is_outermost = inward.clone().all(|ems| ems > -0.5);
    // A table's rows may be two ems apart, but then the next is as far again.
    let next = |beyond: f64| {
        inward
            .clone()
            .filter(|ems| *ems > beyond + 0.5)
            .fold(f64::MAX, f64::min)
    };
    let gap = next(0.0);
    let is_row = gap < 3.5 && (next(gap) - gap * 2.0).abs() < 0.2;
    let is_small_print = line.size < 8.5 && line.word_count() > 1;
    let is_lone_number =
        page_number(line).is_some() && inward.clone().filter(|ems| ems.abs() < 0.5).count() == 1;
    let is_clear = is_lone_number || !(is_row || inward.any(|ems| (0.5..1.7).contains(&ems)));
    depth < 0.05 || (is_clear && (depth < 0.07 || is_small_print || is_outermost))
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
    line.text
        .trim_matches(['-', '–', '—', '•', '·', ' '])
        .parse()
        .ok()
}
