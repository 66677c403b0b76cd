//! Says of each line, once a page is in order, how it stands to its column and to the line before.

use hayro::kurbo::Rect;

use super::figures::PageFigure;
use super::geometry::{facing, shared_height, shared_width};
use super::lines::PageLine;
use super::page::PagePart;
use super::survey::commonest_size;
use super::tables::PageUnit;

/// A line in its place.
pub struct FlowLine {
    pub line: PageLine,
    /// From the start of its column.
    pub indent: f64,
    /// What is left of its column after it.
    pub room: f64,
    pub step: LineStep,
}

/// Where a line is, from the one before.
#[derive(Clone, Copy, PartialEq)]
pub enum LineStep {
    /// Straight under it.
    Next,
    /// Under it, after a gap.
    Spaced,
    Beside,
    /// In another column, or on another page.
    Away,
}

/// The lines and tables of these units, which are in reading order.
pub fn of(units: Vec<PageUnit>, figures: &[PageFigure], is_rtl: bool) -> Vec<PagePart> {
    let mut tables = Vec::new();
    let mut lines = Vec::new();
    for unit in units {
        match unit {
            PageUnit::Text(passage) => lines.extend(passage.lines),
            PageUnit::Rows(passages) => lines.extend(passages.into_iter().flat_map(|it| it.lines)),
            PageUnit::Table(table) => tables.push((lines.len(), table)),
        }
    }
    let rects = Vec::from_iter(lines.iter().map(|line| facing(line.rect, is_rtl)));
    let pictures = Vec::from_iter(figures.iter().map(|figure| facing(figure.rect, is_rtl)));
    let steps = Vec::from_iter((0..lines.len()).map(|index| step(&lines, &rects, index)));

    let mut parts = Vec::new();
    let mut start = 0.0;
    for (index, line) in lines.into_iter().enumerate() {
        if steps[index] == LineStep::Away {
            let rest = steps[index + 1..]
                .iter()
                .take_while(|it| **it != LineStep::Away)
                .count();
            start = rects[index..=index + rest]
                .iter()
                .map(|it| it.x0)
                .fold(f64::MAX, f64::min);
        }
        parts.push(PagePart::Line(FlowLine {
            indent: rects[index].x0 - start,
            room: room_after(rects[index], &rects, &pictures, line.size),
            step: steps[index],
            line,
        }));
    }
    for (at, table) in tables.into_iter().rev() {
        parts.insert(at, PagePart::Table(table));
    }
    parts
}

fn step(lines: &[PageLine], rects: &[Rect], index: usize) -> LineStep {
    let Some(before) = index.checked_sub(1) else {
        return LineStep::Away;
    };
    let (line, down) = (
        &lines[index],
        lines[index].baseline - lines[before].baseline,
    );
    let shared = shared_width(rects[before], rects[index]);
    if down.abs() < line.size * 0.5
        && (0.0..line.size * 12.0).contains(&(rects[index].x0 - rects[before].x1))
    {
        return LineStep::Beside;
    }
    if down < line.size * 0.5 || shared < line.size * -6.0 || line.is_turned {
        return LineStep::Away;
    }
    // Only lines that carry a sentence on show the leading.
    let carries_on = |two: &&[PageLine]| {
        two[0].has_size_of(line) && two[1].has_size_of(line) && two[1].starts_in_lower_case()
    };
    let leadings = lines
        .windows(2)
        .filter(carries_on)
        .map(|two| two[1].baseline - two[0].baseline);
    let leading =
        commonest_size(leadings.filter(|it| (line.size * 0.8..line.size * 2.6).contains(it)));
    if down > leading.unwrap_or(line.size * 1.35) + line.size * 0.17 {
        return LineStep::Spaced;
    }
    LineStep::Next
}

/// The column ends where the longest line that starts about here does, or at whatever is beside it.
fn room_after(line: Rect, lines: &[Rect], pictures: &[Rect], em: f64) -> f64 {
    let in_column = lines
        .iter()
        .filter(|other| (other.x0 - line.x0).abs() < em * 5.0);
    let end = in_column.map(|other| other.x1).fold(line.x1, f64::max);
    let is_beside = |other: &&Rect| {
        other.x1 > line.x1
            && other.x0 > line.x0
            && shared_height(**other, line.inflate(0.0, em * 0.1)) > 0.0
    };
    let lines = lines.iter().filter(|other| other.x0 >= line.x1);
    let beside = lines
        .chain(pictures)
        .filter(is_beside)
        .map(|other| other.x0 - em);
    beside.fold(end, f64::min) - line.x1
}
