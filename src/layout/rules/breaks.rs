//! Chooses where one page or column ends and the next begins.
//!
//! Ordinary rules fill each page in turn. Large print chooses its breaks for the whole text at
//! once, so that pictures which stay together leave no page half empty.

use super::band::{Band, height_of};
use crate::base::geom::Length;

/// Large print avoids leaving more of a page empty than this, which is safely under a quarter.
const MOST_EMPTY: f32 = 0.22;

/// Breaks bands into pages, or columns, of one height.
#[derive(Clone, Copy)]
pub struct PageBreaker {
    pub height: Length,
    /// The space between two blocks, which is the least bad place for a forced break.
    pub gap: Length,
}

/// A place where a page may end.
#[derive(Clone, Copy)]
struct PageBreak {
    /// How many bands the page then has.
    count: usize,
    used: Length,
}

impl PageBreaker {
    /// How many of the bands go on a page that is filled as far as it can be.
    pub fn fill(self, bands: &[Band]) -> usize {
        self.breaks(bands).last().map_or(0, |last| last.count)
    }

    /// How many bands go on each page. A page may end early, if that saves a later one from being
    /// left half empty by pictures that stay together.
    pub fn fill_evenly(self, bands: &[Band]) -> Vec<usize> {
        // For the pages that start at each band: their least cost, and the first one's length.
        let mut best = vec![(0.0, 0); bands.len() + 1];
        for start in (0..bands.len()).rev() {
            best[start] = (f32::INFINITY, 1);
            for PageBreak { count, used } in self.breaks(&bands[start..]) {
                let is_last = start + count == bands.len();
                let stretch = self.stretch(&bands[start..start + count]);
                let cost = self.page_cost(used, stretch, is_last) + best[start + count].0;
                if cost <= best[start].0 {
                    best[start] = (cost, count);
                }
            }
        }
        let mut counts = Vec::new();
        let mut start = 0;
        while start < bands.len() {
            let (_, count) = best[start];
            counts.push(count);
            start += count;
        }
        counts
    }

    /// Widens the gaps between the blocks of a page that is too empty, up to twice their size.
    pub fn spread(self, page: &mut [Band]) {
        let lacking = self.height * (1.0 - MOST_EMPTY) - height_of(page);
        let stretch = self.stretch(page);
        for band in page.iter_mut().skip(1) {
            if self.may_stretch(band) {
                band.space_before += band.space_before * (lacking / stretch).clamp(0.0, 1.0);
            }
        }
    }

    fn may_stretch(self, band: &Band) -> bool {
        !band.is_joined && self.gap.fits(band.space_before)
    }

    /// The most that spreading can add to a page.
    fn stretch(self, page: &[Band]) -> Length {
        let loose = page.iter().skip(1).filter(|band| self.may_stretch(band));
        loose.map(|band| band.space_before).sum()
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

    /// How many bands go in the first of two columns so that they end level. `None` if the bands
    /// need more than two.
    pub fn balance(self, bands: &[Band]) -> Option<usize> {
        if height_of(bands) > self.height * 3.0 {
            return None;
        }
        let mut best: Option<PageBreak> = None;
        for PageBreak { count, used } in self.breaks(bands) {
            let rest = &bands[count..];
            let second = repeated_height(rest) + height_of(rest);
            let used = used.max(second);
            if second.fits(self.height) && best.is_none_or(|best| used.fits(best.used)) {
                best = Some(PageBreak { count, used });
            }
        }
        best.map(|best| best.count)
    }

    /// Every break that is allowed. If what should stay together is more than a page, there is one
    /// forced break: at the last gap between blocks, or else after as many bands as fit.
    fn breaks(self, bands: &[Band]) -> Vec<PageBreak> {
        let mut allowed = Vec::new();
        let mut between_blocks = None;
        let mut used = repeated_height(bands);
        for (index, band) in bands.iter().enumerate() {
            let before = PageBreak {
                count: index.max(1),
                used,
            };
            if index > 0 {
                used += band.space_before;
            }
            used += band.height;
            if index > 1 && self.gap.fits(band.space_before) {
                between_blocks = Some(before);
            }
            if !used.fits(self.height) {
                if allowed.is_empty() {
                    allowed.push(between_blocks.unwrap_or(before));
                }
                break;
            }
            let count = index + 1;
            if !band.keep_with_next || count == bands.len() {
                allowed.push(PageBreak { count, used });
            }
        }
        allowed
    }
}

/// The height of the header row that is repeated above bands which open inside a table.
fn repeated_height(bands: &[Band]) -> Length {
    let header = bands.first().and_then(|first| first.table_header.as_ref());
    header.map_or(Length::ZERO, |header| header.height)
}
