//! Passages: lines that follow each other in the file and stand one under another.

use hayro::kurbo::Rect;

use super::geometry::{enclosing, shared_height, shared_width};
use super::lines::PageLine;

/// Lines whose order is certain.
#[derive(Clone)]
pub struct Passage {
    /// Never empty.
    pub lines: Vec<PageLine>,
    pub rect: Rect,
}

impl Passage {
    /// There must be a line.
    pub fn new(lines: Vec<PageLine>) -> Self {
        let rect = enclosing(lines.iter().map(|line| line.rect));
        Self { lines, rect }
    }

    /// Its top line.
    pub fn first(&self) -> &PageLine {
        &self.lines[0]
    }

    /// Its bottom line.
    pub fn last(&self) -> &PageLine {
        &self.lines[self.lines.len() - 1]
    }

    /// How many words it has.
    pub fn word_count(&self) -> usize {
        self.lines.iter().map(PageLine::word_count).sum()
    }

    /// Whether it is sentences, and not a heading, a label or a column of figures.
    pub fn is_prose(&self) -> bool {
        self.word_count() >= (self.lines.len() * 3).max(8)
    }

    /// Whether one of its lines is over one of the other's.
    pub fn overhangs(&self, other: &Self) -> bool {
        let is_over = |a: &PageLine, b: &PageLine| {
            shared_width(a.rect, b.rect) > a.size && a.baseline + a.size * 0.5 < b.baseline
        };
        self.lines
            .iter()
            .any(|line| other.lines.iter().any(|it| is_over(line, it)))
    }

    /// Whether it stops in the middle of a sentence, at the end of a full line.
    pub fn breaks_off(&self) -> bool {
        let last = self.last();
        let is_full = self.lines.len() > 1 && last.rect.x1 > self.rect.x1 - last.size * 5.0;
        let is_open = last
            .text
            .ends_with(|c: char| c.is_lowercase() || c == ',' || c == '-');
        self.is_prose() && is_full && is_open && last.marker().is_none()
    }

    /// Whether it starts in the middle of a sentence.
    pub fn takes_up(&self) -> bool {
        self.first().starts_in_lower_case() && (self.is_prose() || self.last().ends_sentence())
    }
}

/// The passages of a page, in the file's order.
pub fn find(lines: Vec<PageLine>) -> Vec<Passage> {
    let passages = lines.chunk_by(is_next_line);
    passages.map(|it| Passage::new(it.to_vec())).collect()
}

/// Cuts each passage where another starts beside it, but never within a sentence.
pub fn split(whole: &[Passage]) -> Vec<Passage> {
    let mut passages = Vec::new();
    for (index, passage) in whole.iter().enumerate() {
        // A paragraph runs on into the first cell of a table, and a title into the first column.
        let is_beside = |(other, it): &(usize, &Passage)| {
            let is_near = *other == index + 1 || shared_width(it.rect, passage.rect) > 0.0;
            *other != index && is_near && shared_height(it.rect, passage.rect) > 0.0
        };
        let tops = Vec::from_iter(
            whole
                .iter()
                .enumerate()
                .filter(is_beside)
                .map(|(_, it)| it.rect.y0),
        );
        // The last cell of a table runs on into the paragraph under it.
        let before = index.checked_sub(1).map(|it| whole[it].rect);
        let cell_before = before.filter(|it| shared_height(*it, passage.first().rect) > 0.0);
        let is_under_cell =
            |line: &PageLine| cell_before.is_some_and(|it| shared_width(it, line.rect) > 0.0);
        let is_unbroken = |a: &PageLine, b: &PageLine| {
            let between = a.rect.center().y..b.rect.center().y;
            let runs_on = a.word_count() > 3
                && !a.ends_sentence()
                && a.has_size_of(b)
                && (!a.is_bold || b.is_bold)
                && (b.starts_in_lower_case() || b.baseline - a.baseline < a.size * 1.45);
            runs_on
                || (!tops.iter().any(|top| between.contains(top))
                    && (is_under_cell(a) || !is_under_cell(b)))
        };
        passages.extend(
            passage
                .lines
                .chunk_by(is_unbroken)
                .map(|it| Passage::new(it.to_vec())),
        );
    }
    passages
}

/// Marks the lines of each narrow column of prose that stands beside a wide one. Its words go with
/// the text beside them, and not under whichever heading is read last.
pub fn mark_sidebars(passages: &mut [Passage]) {
    let is_wrapped = |it: &&Passage| {
        let wrapped = it
            .lines
            .iter()
            .filter(|line| line.starts_in_lower_case())
            .count();
        it.is_prose() && wrapped > 1 && wrapped * 3 > it.lines.len()
    };
    let prose = Vec::from_iter(passages.iter().filter(is_wrapped).map(|it| it.rect));
    let strips = Vec::from_iter(prose.iter().filter_map(|&side| {
        let is_main = |it: &&Rect| {
            it.width() > side.width() * 1.9
                && shared_width(**it, side) < 0.0
                && shared_height(**it, side) > 0.0
        };
        Some((side, *prose.iter().find(is_main)?))
    }));
    for passage in passages {
        let rect = passage.rect;
        let is_in = |(side, main): &(Rect, Rect)| {
            shared_width(*side, rect) > rect.width() * 0.7
                && shared_width(*main, rect) < 0.0
                && rect.width() < side.width() * 1.3
        };
        if strips.iter().any(is_in) {
            passage
                .lines
                .iter_mut()
                .for_each(|line| line.is_aside = true);
        }
    }
}

fn is_next_line(above: &PageLine, line: &PageLine) -> bool {
    let cell = |line: &PageLine| line.tag.as_ref().and_then(|tag| tag.cell);
    let step = line.baseline - above.baseline;
    !above.is_turned
        && !line.is_turned
        && cell(above) == cell(line)
        && step > line.size * 0.5
        && line.rect.y0 - above.rect.y1 < line.size.min(above.size) * 1.7
        && shared_width(above.rect, line.rect) > 0.0
}
