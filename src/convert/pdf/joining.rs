//! Joins the runs that are parts of one line.

use hayro::kurbo::Rect;

use super::content::{Graphic, GraphicKind};
use super::geometry::shared_width;
use super::lines::SYMBOL;
use super::runs::{TextRun, UprightRules};
use crate::convert::lists::split_marker;

/// Puts a capital that is several lines tall at the start of the first of them.
pub fn with_drop_caps(mut runs: Vec<TextRun>) -> Vec<TextRun> {
    for index in (0..runs.len()).rev() {
        let cap = &runs[index];
        let letters = cap.letters();
        if letters.chars().count() > 1 || !letters.starts_with(char::is_uppercase) {
            continue;
        }
        let is_beside = |run: &TextRun| {
            cap.size > run.size * 1.8
                && (run.rect.x0 - cap.rect.x1).abs() < run.size
                && (cap.rect.y0..cap.rect.y1).contains(&run.baseline)
        };
        let beside = (0..runs.len()).filter(|&other| is_beside(&runs[other]));
        if let Some(first) = beside.min_by(|&a, &b| runs[a].baseline.total_cmp(&runs[b].baseline)) {
            let mut cap = runs[index].glyphs[0].clone();
            let line = &mut runs[first];
            (cap.origin.y, cap.size) = (line.baseline, line.size);
            cap.font = line.glyphs[0].font;
            cap.width = line.rect.x0 - cap.origin.x;
            line.rect.x0 = cap.origin.x;
            line.glyphs.insert(0, cap);
            runs.remove(index);
        }
    }
    runs
}

/// Some programs draw a line in pieces, such as its bold words last.
pub fn join_touching(runs: Vec<TextRun>, rules: &UprightRules) -> Vec<TextRun> {
    let mut joined: Vec<TextRun> = Vec::new();
    for run in runs {
        joined.push(run);
        let mut latest = joined.len() - 1;
        let touches = |a: &TextRun, b: &TextRun| {
            let (left, right) = if a.rect.x0 < b.rect.x0 {
                (a, b)
            } else {
                (b, a)
            };
            let (small, gap) = (a.size.min(b.size), right.rect.x0 - left.rect.x1);
            let fills_hole = || {
                !left
                    .glyphs
                    .iter()
                    .any(|it| !it.is_space() && it.rect().contains(right.rect.center()))
            };
            a.is_level_with(b)
                && gap < small * 0.6
                && (gap > small * -0.4 || (right.rect.x1 < left.rect.x1 && fills_hole()))
                && a.size.max(b.size) < small * 1.8
                && a.cell() == b.cell()
                && !rules.separate(left.rect, right.rect)
        };
        while let Some(other) =
            (0..joined.len()).find(|&it| it != latest && touches(&joined[it], &joined[latest]))
        {
            let later = joined.remove(other.max(latest));
            latest = other.min(latest);
            joined[latest].absorb(later);
        }
    }
    joined
}

/// Puts each bullet or number with the words after it, wherever in the file it is drawn.
pub fn with_markers(
    mut runs: Vec<TextRun>,
    rules: &UprightRules,
    graphics: &[Graphic],
) -> Vec<TextRun> {
    for index in (0..runs.len()).rev() {
        let marker = &runs[index];
        let letters = marker.letters();
        let is_count = letters.len() < 4
            && letters
                .chars()
                .all(|c| c.is_ascii_digit() || "IVX".contains(c));
        let is_marker = letters.chars().eq([SYMBOL])
            || split_marker(&format!("{letters}\t")).is_some_and(|(_, rest)| rest.is_empty());
        let is_on = |it: &Graphic| {
            it.kind == GraphicKind::Image
                && it.rect.height() < marker.size * 8.0
                && it.rect.contains(marker.rect.center())
        };
        if !is_marker && (!is_count || graphics.iter().any(is_on)) {
            continue;
        }
        let after = runs
            .iter()
            .enumerate()
            .filter(|(_, run)| run.is_level_with(marker) && run.rect.x0 > marker.rect.center().x);
        if let Some((next, words)) = after.min_by(|a, b| a.1.rect.x0.total_cmp(&b.1.rect.x0))
            && words.rect.x0 - marker.rect.x1 < words.size * if is_marker { 5.0 } else { 2.0 }
            && words.letters().contains(char::is_alphabetic)
            && marker.size < words.size * 1.8
            && marker.cell() == words.cell()
            && !rules.separate(marker.rect, words.rect)
            // A bare number that is drawn just before its words is the first cell of a row.
            && (is_marker || next != index + 1)
        {
            let marker = runs.remove(index);
            runs[next - usize::from(next > index)].absorb(marker);
        }
    }
    runs
}

/// Joins runs across the wide spaces of justified text, which the line above or below covers. A gap
/// that they have too is between columns.
pub fn join_spaced(runs: Vec<TextRun>, rules: &UprightRules) -> Vec<TextRun> {
    let gap = |pair: &[TextRun]| {
        let (left, right) = (&pair[0], &pair[1]);
        let is_next = left.is_level_with(right) && right.rect.x0 > left.rect.x1 - left.size * 0.5;
        is_next.then(|| Rect::new(left.rect.x1, left.rect.y0, right.rect.x0, left.rect.y1))
    };
    let gaps = Vec::from_iter(runs.windows(2).map(gap));
    let rects = Vec::from_iter(runs.iter().map(|run| run.rect));
    let mut joined: Vec<TextRun> = Vec::new();
    for (index, run) in runs.into_iter().enumerate() {
        if let Some(last) = joined.last_mut()
            && let Some(gap) = gaps[index - 1]
            && last.cell() == run.cell()
            && !rules.separate(last.rect, run.rect)
        {
            let em = last.size.min(run.size);
            let lines_up = |other: &Rect, lines: f64| {
                let is_near = (em * 0.6..em * lines).contains(&(other.y0 - gap.y0).abs());
                is_near && shared_width(*other, gap) > em * 0.6
            };
            let widest = if last.letters().ends_with("....") {
                f64::MAX
            } else if gaps.iter().flatten().any(|other| lines_up(other, 3.5)) {
                0.9
            } else if rects
                .iter()
                .any(|other| lines_up(other, 1.6) && other.width() > em * 8.0)
            {
                3.0
            } else {
                1.3
            };
            if gap.width() < em * widest {
                last.absorb(run);
                continue;
            }
        }
        joined.push(run);
    }
    joined
}
