//! Puts a page's passages in reading order, and says where that order is in doubt.
//!
//! The page is cut into columns and bands at its blank strips, again and again. Where it could be
//! cut either way, the file's own order decides. An order is trusted only if the layout leaves no
//! other, or the file agrees with it, and if no sentence is then left broken.

mod doubts;

use hayro::kurbo::Rect;

use super::geometry::{enclosing, facing, shared_height, shared_width};
use super::tables::PageUnit;
pub use doubts::is_unconfirmed;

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
