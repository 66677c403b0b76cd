//! The signs that a page's order may be wrong.

use hayro::kurbo::Rect;

use super::PageOrder;
use crate::convert::lists::ListMarker;
use crate::convert::pdf::geometry::{enclosing, shared_width};
use crate::convert::pdf::lines::PageLine;
use crate::convert::pdf::passages::Passage;
use crate::convert::pdf::tables::PageUnit;

impl PageOrder<'_> {
    /// Tags are often made by a program that nobody checked. They are doubted where they go back to
    /// the left, or where the page is drawn in another order that could be right.
    pub(super) fn check_tags(&mut self) {
        let drawn = |unit: usize| Some((self.units[unit].passage()?.first().drawn, unit));
        let prose = (0..self.units.len()).filter(|&unit| self.is_prose(unit));
        let mut prose = Vec::from_iter(prose.filter_map(drawn));
        let tagged = Vec::from_iter(prose.iter().map(|(_, unit)| *unit));
        prose.sort_unstable();
        let drawn = Vec::from_iter(prose.iter().map(|(_, unit)| *unit));
        let is_rival = self.pairs(&drawn, Self::is_above).is_empty();
        let mut doubted = self.pairs(&tagged, Self::is_before);
        doubted.extend(
            tagged
                .iter()
                .zip(&drawn)
                .filter(|(a, b)| is_rival && a != b)
                .map(|(a, b)| [*a, *b]),
        );
        for pair in doubted {
            self.doubt(&pair);
        }
    }

    /// Something that only strays across a gutter would cut both columns in two. The file then has
    /// prose of a lower band in the midst of an upper one.
    pub(super) fn checked_bands(&mut self, bands: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
        for (index, stretch) in self.stretches(&bands).into_iter().enumerate() {
            let is_amid =
                |unit: &usize| stretch.is_some_and(|(first, last)| (first..last).contains(unit));
            let mut lower = bands[index + 1..].iter().flatten();
            let is_cut = lower.any(|unit| is_amid(unit) && self.is_prose(*unit));
            if is_cut
                && self
                    .stretches(&self.columns(&bands[index]))
                    .iter()
                    .flatten()
                    .count()
                    > 1
            {
                self.doubt(&bands[index..].concat());
            }
        }
        bands
    }

    pub(super) fn checked_columns(&mut self, columns: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
        self.check_labels(&columns);
        // A file that goes back and forth between columns, but never up one, may know better.
        let mut stretches = Vec::from_iter(self.stretches(&columns).into_iter().flatten());
        stretches.sort_unstable();
        let mut prose = Vec::from_iter(
            columns
                .iter()
                .flatten()
                .copied()
                .filter(|&it| self.is_prose(it)),
        );
        prose.sort_unstable();
        if stretches.windows(2).any(|two| two[1].0 < two[0].1)
            && self.pairs(&prose, Self::is_above).is_empty()
        {
            self.doubt(&prose);
        }
        columns
    }

    /// A table that was typed column by column looks like any other columns, but for its short
    /// lines, each of which is level with one in the next column.
    pub(super) fn check_labels(&mut self, columns: &[Vec<usize>]) {
        let lines = |column: &[usize]| {
            let passages = column.iter().filter_map(|&unit| self.units[unit].passage());
            Vec::from_iter(passages.flat_map(|passage| &passage.lines))
        };
        let labels = |own: &[&PageLine], other: &[&PageLine]| {
            let is_level = |line: &&&PageLine| {
                other
                    .iter()
                    .any(|it| (it.baseline - line.baseline).abs() < self.em * 0.35)
            };
            let level = own.iter().filter(is_level).count();
            let is_short = own.iter().map(|line| line.word_count()).sum::<usize>() <= own.len() * 3;
            // Any line is likely to be level with one of a paragraph.
            let is_cells = other
                .iter()
                .filter(|line| line.starts_in_lower_case())
                .count()
                * 2
                < other.len()
                || other.iter().all(|line| line.word_count() < 4);
            is_short
                && is_cells
                && level > 1
                && level * 3 >= own.len() * 2
                && own.iter().all(|line| line.marker().is_none())
        };
        for two in columns.windows(2) {
            let (left, right) = (lines(&two[0]), lines(&two[1]));
            if labels(&left, &right) || labels(&right, &left) {
                let doubted = enclosing(left.iter().chain(&right).map(|line| line.rect));
                self.doubts.push(doubted);
            }
        }
    }

    /// A sentence that breaks off must be taken up by the next passage of its size.
    pub(super) fn check_sentences(&mut self, order: &[usize]) {
        let units = self.units;
        let passages = Vec::from_iter(
            order
                .iter()
                .filter_map(|&unit| Some((unit, units[unit].passage()?))),
        );
        for (index, &(unit, passage)) in passages.iter().enumerate() {
            let is_alike = |(_, other): &&(usize, &Passage)| {
                other.last().has_size_of(passage.first()) && other.word_count() > 3
            };
            if let Some(&(before, earlier)) = passages[..index].iter().rfind(is_alike)
                && passage.takes_up()
                && earlier.last().ends_sentence()
                && !self.is_above(before, unit)
            {
                self.doubt(&[before, unit]);
            } else if let Some(&(after, later)) = passages.get(index + 1)
                && passage.breaks_off()
                && !later.first().starts_in_lower_case()
                && passages[index + 1..]
                    .iter()
                    .any(|(_, it)| it.takes_up() && it.first().has_size_of(passage.last()))
                && later.first().has_size_of(passage.last())
                && !self.is_above(unit, after)
            {
                self.doubt(&[unit, after]);
            }
        }
    }

    /// Two headings that are level and are read one after the other may each head a column.
    pub(super) fn check_headings(&mut self, order: &[usize]) {
        let is_heading = |unit: usize| {
            let passage = self.units[unit].passage().filter(|it| !it.is_prose());
            passage.is_some_and(|it| {
                it.first().size > self.em * 1.14 && it.first().text.contains(char::is_alphabetic)
            })
        };
        let is_across = |two: &&[usize]| {
            is_heading(two[0]) && is_heading(two[1]) && self.is_before(two[0], two[1])
        };
        let headed = |two: &[usize]| {
            let both = self.units[two[0]].rect().union(self.units[two[1]].rect());
            Rect {
                y1: both.y1 + self.em * 12.0,
                ..both
            }
        };
        let doubted = Vec::from_iter(
            order
                .windows(3)
                .map(|three| &three[..2])
                .filter(is_across)
                .map(headed),
        );
        self.doubts.extend(doubted);
    }

    /// A step of a numbered list must not come before the one that it follows.
    pub(super) fn check_numbers(&mut self, order: &[usize]) {
        let passages = order.iter().filter_map(|&unit| self.units[unit].passage());
        let step = |line: &PageLine| match line.marker()? {
            ListMarker::Label(label) => Some((
                label.trim_end_matches(['.', ')']).parse::<u32>().ok()?,
                line.rect,
            )),
            ListMarker::Bullet | ListMarker::Dash => None,
        };
        let steps = Vec::from_iter(passages.flat_map(|it| &it.lines).filter_map(step));
        for (index, (number, rect)) in steps.iter().enumerate().skip(1) {
            let is_before = |(other, _): &&(u32, Rect)| other + 1 == *number;
            if !steps[..index].iter().any(|it| is_before(&it))
                && let Some((_, later)) = steps[index..].iter().find(is_before)
            {
                self.doubts.push(rect.union(*later));
            }
        }
    }
}

/// Whether an order rests on the layout alone: the file has some two in different columns the
/// other way round.
pub fn is_unconfirmed(units: &[PageUnit], order: &[usize]) -> bool {
    let is_swapped = |(index, &later): (usize, &usize)| {
        let is_apart =
            |earlier: usize| shared_width(units[earlier].rect(), units[later].rect()) < 0.0;
        order[..index]
            .iter()
            .any(|&earlier| earlier > later && is_apart(earlier))
    };
    order.iter().enumerate().any(is_swapped)
}
