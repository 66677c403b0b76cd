//! Puts a page's passages in reading order, and says where that order is in doubt.
//!
//! The page is cut into columns and bands at its blank strips, again and again. Where it could be
//! cut either way, the file's own order decides. An order is trusted only if the layout leaves no
//! other, or the file agrees with it, and if no sentence is then left broken.

use hayro::kurbo::Rect;

use super::geometry::{enclosing, facing, shared_height, shared_width};
use super::lines::PageLine;
use super::passages::Passage;
use super::tables::PageUnit;
use crate::convert::lists::ListMarker;

/// Finds the order of one page. A unit's index is its place in the file's order.
pub struct PageOrder<'a> {
    units: &'a [PageUnit],
    /// A little smaller than the units, and mirrored if they are read from the right.
    rects: Vec<Rect>,
    em: f64,
    /// How many more pairs of units may be weighed, so that a page of scattered lines is not slow.
    budget: usize,
    doubts: &'a mut Vec<Rect>,
}

impl<'a> PageOrder<'a> {
    /// The parts of the page that prove to be in doubt are added to `doubts`.
    pub fn new(units: &'a [PageUnit], em: f64, is_rtl: bool, doubts: &'a mut Vec<Rect>) -> Self {
        let shrunk = |unit: &PageUnit| {
            let rect = unit.rect();
            let rect = rect.inflate(
                -(em * 0.1).min(rect.width() / 4.0),
                -(em * 0.15).min(rect.height() / 4.0),
            );
            facing(rect, is_rtl)
        };
        let rects = with_wide_headings(units, Vec::from_iter(units.iter().map(shrunk)), em);
        Self {
            units,
            rects,
            em,
            budget: 500_000,
            doubts,
        }
    }

    /// The indices of the units, as they are read.
    pub fn find(mut self, is_tagged: bool) -> Vec<usize> {
        let all = Vec::from_iter(0..self.units.len());
        let order = if is_tagged && self.pairs(&all, Self::is_above).is_empty() {
            self.check_tags();
            all
        } else {
            self.arrange(all)
        };
        self.check_sentences(&order);
        self.check_numbers(&order);
        self.check_headings(&order);
        order
    }

    fn is_above(&self, a: usize, b: usize) -> bool {
        let passages = self.units[a].passage().zip(self.units[b].passage());
        let (a, b) = (self.rects[a], self.rects[b]);
        let is_over = || passages.is_some_and(|(a, b)| a.overhangs(b) && !b.overhangs(a));
        shared_width(a, b) > 0.0 && (a.y1 <= b.y0 || (a.overlaps(b) && is_over()))
    }

    fn is_before(&self, a: usize, b: usize) -> bool {
        let (a, b) = (self.rects[a], self.rects[b]);
        shared_height(a, b) > 0.0 && a.x1 <= b.x0
    }

    fn is_prose(&self, unit: usize) -> bool {
        self.units[unit]
            .passage()
            .is_none_or(|it| it.is_prose() || it.takes_up())
    }

    fn doubt(&mut self, units: &[usize]) {
        self.doubts
            .push(enclosing(units.iter().map(|&unit| self.units[unit].rect())));
    }

    /// Tags are often made by a program that nobody checked. They are doubted where they go back to
    /// the left, or where the page is drawn in another order that could be right.
    fn check_tags(&mut self) {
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

    /// Each two units in `order` of which the later should be the earlier.
    fn pairs(&self, order: &[usize], precedes: fn(&Self, usize, usize) -> bool) -> Vec<[usize; 2]> {
        let passed = |(index, &later): (usize, &usize)| {
            let earlier = order[..index]
                .iter()
                .find(|&&it| precedes(self, later, it))?;
            Some([*earlier, later])
        };
        order.iter().enumerate().filter_map(passed).collect()
    }

    fn arrange(&mut self, mut units: Vec<usize>) -> Vec<usize> {
        if units.len() < 2 {
            return units;
        }
        self.budget = self.budget.saturating_sub(units.len().pow(2));
        if self.budget == 0 {
            self.doubt(&units);
            units.sort_unstable();
            return units;
        }
        let (columns, bands) = (self.columns(&units), self.bands(&units));
        let parts = match (columns.len(), bands.len()) {
            (1, 1) => return self.untangle(units),
            (1, _) => self.checked_bands(self.join_bands(bands)),
            (_, 1) => self.checked_columns(columns),
            _ => self.choose(&units, columns, bands),
        };
        parts
            .into_iter()
            .flat_map(|part| self.arrange(part))
            .collect()
    }

    fn columns(&self, units: &[usize]) -> Vec<Vec<usize>> {
        self.cut(units, |rect| (rect.x0, rect.x1))
    }

    fn bands(&self, units: &[usize]) -> Vec<Vec<usize>> {
        self.cut(units, |rect| (rect.y0, rect.y1))
    }

    /// Parts the units wherever none covers some stretch of one axis.
    fn cut(&self, units: &[usize], extent: fn(Rect) -> (f64, f64)) -> Vec<Vec<usize>> {
        let mut sorted = Vec::from_iter(units.iter().map(|&unit| (extent(self.rects[unit]), unit)));
        sorted.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
        let mut parts: Vec<Vec<usize>> = Vec::new();
        let mut reach = f64::MIN;
        for ((start, end), unit) in sorted {
            match parts.last_mut() {
                Some(part) if start < reach => part.push(unit),
                _ => parts.push(vec![unit]),
            }
            reach = reach.max(end);
        }
        parts
    }

    /// Under a wide heading, columns whose gaps happen to be level are still whole columns.
    fn join_bands(&self, bands: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
        let mut joined: Vec<Vec<usize>> = Vec::new();
        for band in bands {
            match joined.last_mut() {
                Some(last) if self.columns(&[&last[..], &band].concat()).len() > 1 => {
                    last.extend(band)
                }
                _ => joined.push(band),
            }
        }
        joined
    }

    /// The prose of each part, as the first and last of its places in the file.
    fn stretches(&self, parts: &[Vec<usize>]) -> Vec<Option<(usize, usize)>> {
        let has_prose = parts.iter().flatten().any(|&unit| self.is_prose(unit));
        let stretch = |part: &Vec<usize>| {
            let prose = part
                .iter()
                .copied()
                .filter(|&unit| !has_prose || self.is_prose(unit));
            prose.clone().min().zip(prose.max())
        };
        parts.iter().map(stretch).collect()
    }

    /// For units that could be read column by column, or band by band.
    fn choose(
        &mut self,
        units: &[usize],
        columns: Vec<Vec<usize>>,
        bands: Vec<Vec<usize>>,
    ) -> Vec<Vec<usize>> {
        let mut stretches = Vec::from_iter(self.stretches(&columns).into_iter().flatten());
        // Labels beside one column of prose belong with their own bands.
        if stretches.len() == 1 {
            self.check_labels(&columns);
            return bands;
        }
        stretches.sort_unstable();
        if stretches.windows(2).all(|two| two[0].1 < two[1].0) {
            return self.checked_columns(columns);
        }
        // The file goes back and forth between the columns, so look for a band that it ends first.
        let halves = |cut: usize| [bands[..cut].concat(), bands[cut..].concat()];
        let is_kept = |halves: &[Vec<usize>; 2]| {
            let stretches = self.stretches(halves);
            stretches[0]
                .zip(stretches[1])
                .is_some_and(|(upper, lower)| upper.1 < lower.0)
                && self.columns(&halves[0]).len() > 1
        };
        let gap = |halves: &[Vec<usize>; 2]| {
            let [upper, lower] = halves
                .each_ref()
                .map(|half| enclosing(half.iter().map(|&it| self.rects[it])));
            lower.y0 - upper.y1
        };
        let kept = (1..bands.len()).map(halves).filter(is_kept);
        let Some(halves) = kept.max_by(|a, b| gap(a).total_cmp(&gap(b))) else {
            self.doubt(units);
            return columns;
        };
        if gap(&halves) < self.em * 2.5 {
            self.doubt(units);
        }
        halves.into()
    }

    /// Something that only strays across a gutter would cut both columns in two. The file then has
    /// prose of a lower band in the midst of an upper one.
    fn checked_bands(&mut self, bands: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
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

    fn checked_columns(&mut self, columns: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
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
    fn check_labels(&mut self, columns: &[Vec<usize>]) {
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

    /// For units with no blank strip between them: the file's order, as far as it neither goes back
    /// up a column nor back to the left.
    fn untangle(&mut self, mut units: Vec<usize>) -> Vec<usize> {
        units.sort_unstable();
        let precedes = |a: usize, b: usize| self.is_above(a, b) || self.is_before(a, b);
        let count = |&unit: &usize| {
            (
                unit,
                units.iter().filter(|&&other| precedes(other, unit)).count(),
            )
        };
        let mut waiting = Vec::from_iter(units.iter().map(count));
        let mut order: Vec<usize> = Vec::new();
        while !waiting.is_empty() {
            let free = (0..waiting.len()).filter(|&index| waiting[index].1 == 0);
            let is_next = |&index: &usize| {
                order
                    .last()
                    .is_some_and(|last| waiting[index].0 == last + 1)
            };
            let leftmost =
                |&index: &usize| (self.rects[waiting[index].0].x0 / (self.em * 4.0)) as i32;
            let chosen = free
                .clone()
                .find(is_next)
                .or_else(|| free.min_by_key(leftmost));
            let (unit, _) = waiting.remove(chosen.unwrap_or(0));
            for (_, count) in waiting
                .iter_mut()
                .filter(|(other, _)| precedes(unit, *other))
            {
                *count -= 1;
            }
            order.push(unit);
        }
        if !order
            .iter()
            .filter(|&&unit| self.is_prose(unit))
            .is_sorted()
        {
            self.doubt(&order);
        }
        order
    }

    /// A sentence that breaks off must be taken up by the next passage of its size.
    fn check_sentences(&mut self, order: &[usize]) {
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
    fn check_headings(&mut self, order: &[usize]) {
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
    fn check_numbers(&mut self, order: &[usize]) {
        let passages = order.iter().filter_map(|&unit| self.units[unit].passage());
        let step = |line: &PageLine| match line.marker()? {
            ListMarker::Label(label) => Some((
                label.trim_end_matches(['.', ')']).parse::<u32>().ok()?,
                line.rect,
            )),
            ListMarker::Bullet => None,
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

/// Makes each heading as wide as the prose that it heads, so that the two are never cut apart.
fn with_wide_headings(units: &[PageUnit], mut rects: Vec<Rect>, em: f64) -> Vec<Rect> {
    for (index, unit) in units.iter().enumerate() {
        let Some(heading) = unit
            .passage()
            .filter(|it| it.lines.len() < 3 && !it.is_prose())
        else {
            continue;
        };
        // A large heading may be centred clear of its text, but a label must not reach over a gutter.
        let reach = if heading.first().size > em * 1.14 {
            em * 4.0
        } else {
            0.0
        };
        let own = rects[index];
        let is_under = |other: &usize| {
            (0.0..em * 3.5).contains(&(rects[*other].y0 - own.y1))
                && shared_width(own, rects[*other]) > -reach
        };
        let distance =
            |other: &usize| rects[*other].y0 - shared_width(own, rects[*other]).min(0.0) * 4.0;
        let Some(under) = (0..units.len())
            .filter(is_under)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        else {
            continue;
        };
        let wide = Rect {
            y0: own.y0,
            y1: own.y1,
            ..own.union(rects[under])
        };
        let is_alone = (0..units.len()).all(|other| other == index || !rects[other].overlaps(wide));
        if is_alone
            && units[under]
                .passage()
                .is_none_or(|it| it.lines.len() > 1 || it.is_prose())
        {
            rects[index] = wide;
        }
    }
    rects
}
