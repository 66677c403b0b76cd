//! Chooses where one page or column ends and the next begins.

use super::strip::{Strip, height_of};
use crate::base::geom::Length;

/// Large print avoids leaving more of a page empty than this, which is safely under a quarter.
const MOST_EMPTY: f32 = 0.22;

/// The room in a page or a column.
#[derive(Clone, Copy)]
pub struct Room {
    pub height: Length,
    /// The space between two blocks, which is the least bad place for a forced break.
    pub gap: Length,
}

/// A place where a page may end.
#[derive(Clone, Copy)]
struct Break {
    /// How many strips the page then has.
    count: usize,
    used: Length,
}

impl Room {
    /// How many of the strips go in, if it is filled as far as it can be.
    pub fn fill(self, strips: &[Strip]) -> usize {
        self.breaks(strips).last().map_or(0, |last| last.count)
    }

    /// How many strips go on each page. A page may end early, if that saves a later one from being
    /// left half empty by pictures that stay together.
    pub fn fill_evenly(self, strips: &[Strip]) -> Vec<usize> {
        // For the pages that start at each strip: their least cost, and the first one's length.
        let mut best = vec![(0.0, 0); strips.len() + 1];
        for start in (0..strips.len()).rev() {
            best[start] = (f32::INFINITY, 1);
            for Break { count, used } in self.breaks(&strips[start..]) {
                let is_last = start + count == strips.len();
                let stretch = self.stretch(&strips[start..start + count]);
                let cost = self.page_cost(used, stretch, is_last) + best[start + count].0;
                if cost <= best[start].0 {
                    best[start] = (cost, count);
                }
            }
        }
        let mut counts = Vec::new();
        let mut start = 0;
        while start < strips.len() {
            let (_, count) = best[start];
            counts.push(count);
            start += count;
        }
        counts
    }

    /// Widens the gaps between the blocks of a page that is too empty, to twice their size at most.
    pub fn spread(self, page: &mut [Strip]) {
        let lacking = self.height * (1.0 - MOST_EMPTY) - height_of(page);
        let stretch = self.stretch(page);
        for strip in page.iter_mut().skip(1) {
            if self.may_stretch(strip) {
                strip.space_before += strip.space_before * (lacking / stretch).clamp(0.0, 1.0);
            }
        }
    }

    fn may_stretch(self, strip: &Strip) -> bool {
        !strip.is_joined && self.gap.fits(strip.space_before)
    }

    /// The most that spreading can add to a page.
    fn stretch(self, page: &[Strip]) -> Length {
        let loose = page.iter().skip(1).filter(|strip| self.may_stretch(strip));
        loose.map(|strip| strip.space_before).sum()
    }

    /// Each page costs paper, and one that stays too empty when spread costs as much as several.
    fn page_cost(self, used: Length, stretch: Length, is_last: bool) -> f32 {
        let empty = 1.0 - used / self.height;
        if is_last {
            // It may end anywhere, but is better not wasted on a line or two.
            return if empty > 0.85 { 1.3 } else { 1.0 };
        }
        let cost = 1.0 + empty * empty;
        let excess = empty - stretch / self.height - MOST_EMPTY;
        if excess > 0.0 {
            return cost + 1.5 + 20.0 * excess + 20.0 * excess * excess;
        }
        cost
    }

    /// How many strips go in the first of two columns so that they end level. `None` if the strips
    /// need more than two.
    pub fn balance(self, strips: &[Strip]) -> Option<usize> {
        if height_of(strips) > self.height * 3.0 {
            return None;
        }
        let mut best: Option<Break> = None;
        for Break { count, used } in self.breaks(strips) {
            let rest = &strips[count..];
            let second = repeated_height(rest) + height_of(rest);
            let used = used.max(second);
            if second.fits(self.height) && best.is_none_or(|best| used.fits(best.used)) {
                best = Some(Break { count, used });
            }
        }
        best.map(|best| best.count)
    }

    /// Every break that is allowed. If what should stay together is more than a page, the one at
    /// the last gap between blocks, or else after as many strips as fit.
    fn breaks(self, strips: &[Strip]) -> Vec<Break> {
        let mut allowed = Vec::new();
        let mut between_blocks = None;
        let mut used = repeated_height(strips);
        for (index, strip) in strips.iter().enumerate() {
            let before = Break {
                count: index.max(1),
                used,
            };
            if index > 0 {
                used += strip.space_before;
            }
            used += strip.height;
            if index > 1 && self.gap.fits(strip.space_before) {
                between_blocks = Some(before);
            }
            if !used.fits(self.height) {
                if allowed.is_empty() {
                    allowed.push(between_blocks.unwrap_or(before));
                }
                break;
            }
            let count = index + 1;
            if !strip.keep_with_next || count == strips.len() {
                allowed.push(Break { count, used });
            }
        }
        allowed
    }
}

/// Strips that open inside a table have its headings above them.
fn repeated_height(strips: &[Strip]) -> Length {
    let heading = strips.first().and_then(|first| first.heading.as_ref());
    heading.map_or(Length::ZERO, |heading| heading.height)
}
