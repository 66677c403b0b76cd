//! Chooses where the pages and columns of ordinary rules end, by filling each in turn.

use super::band::{Band, Keep, height_of};
use super::squeeze::Squeeze;
use crate::base::geom::Length;

/// Breaks bands into pages of one height.
#[derive(Clone, Copy)]
pub struct PageBreaker {
    pub height: Length,
    /// The space between two blocks.
    pub gap: Length,
    pub has_two_columns: bool,
}

/// Where some bands that follow each other go.
#[derive(Clone, Copy)]
pub struct ColumnFill {
    /// How many bands.
    pub count: usize,
    /// From 0.
    pub page: usize,
    pub top: Length,
    /// 0 or 1 in the order of reading. `None` for the page's whole width.
    pub column: Option<usize>,
    pub squeeze: Squeeze,
}

/// A place where a column may end.
#[derive(Clone, Copy)]
struct PageBreak {
    /// How many bands the column then has.
    count: usize,
    used: Length,
}

impl PageBreaker {
    /// Fills each page as far as it can be. Two columns end level at the end of the text, at the
    /// author's page breaks, and above whatever spans them.
    pub fn fill_in_turn(self, bands: &[Band]) -> Vec<ColumnFill> {
        let mut fills = Vec::new();
        let (mut page, mut top) = (0, Length::ZERO);
        let is_one_run = |a: &Band, b: &Band| a.spans_columns == b.spans_columns && !b.starts_page;
        for mut run in bands.chunk_by(is_one_run) {
            let is_split = self.has_two_columns && !run[0].spans_columns;
            if !fills.is_empty() {
                top += run[0].space_before;
                if run[0].starts_page {
                    (page, top) = (page + 1, Length::ZERO);
                }
            }
            loop {
                let mut bottom = top;
                for column in 0..=usize::from(is_split) {
                    let level = (is_split && column == 0).then(|| self.balance(run, top));
                    let Some(PageBreak { count, used }) =
                        level.flatten().or_else(|| self.breaks(run, top).pop())
                    else {
                        break;
                    };
                    fills.push(ColumnFill {
                        count,
                        page,
                        top,
                        column: is_split.then_some(column),
                        squeeze: Squeeze::NONE,
                    });
                    bottom = bottom.max(top + used);
                    run = &run[count..];
                }
                if run.is_empty() {
                    top = bottom;
                    break;
                }
                (page, top) = (page + 1, Length::ZERO);
            }
        }
        fills
    }

    /// The end of the first of two columns from `top`, at which they are most nearly level. `None`
    /// if the bands need more than two.
    fn balance(self, bands: &[Band], top: Length) -> Option<PageBreak> {
        let mut total = Length::ZERO;
        for band in bands {
            total += band.height;
            if total > self.height * 2.0 {
                return None;
            }
        }
        let mut best: Option<(PageBreak, Length)> = None;
        for end in self.breaks(bands, top) {
            let rest = &bands[end.count..];
            let second = rest.first().map_or(Length::ZERO, Band::header_height) + height_of(rest);
            let longer = end.used.max(second);
            if second.fits(self.height - top) && best.is_none_or(|(_, best)| longer.fits(best)) {
                best = Some((end, longer));
            }
        }
        best.map(|(end, _)| end)
    }

    /// Every break that is allowed in a column from `top`. If what should stay together is too
    /// long, a column of over half a page has one forced break: at the last gap between blocks, or
    /// else after as many bands as fit.
    fn breaks(self, bands: &[Band], top: Length) -> Vec<PageBreak> {
        let mut allowed = Vec::new();
        let mut between_blocks = None;
        let mut used = bands.first().map_or(Length::ZERO, Band::header_height);
        for (index, band) in bands.iter().enumerate() {
            let before = PageBreak { count: index, used };
            if index > 0 {
                used += band.space_before;
            }
            used += band.height;
            if index > 1 && self.gap.fits(band.space_before) {
                between_blocks = Some(before);
            }
            let count = index + 1;
            if !used.fits(self.height - top) {
                if index == 0 && top == Length::ZERO {
                    allowed.push(PageBreak { count, used });
                } else if index > 0 && allowed.is_empty() && top < self.height / 2.0 {
                    allowed.push(between_blocks.unwrap_or(before));
                }
                break;
            }
            if band.keep == Keep::Free || count == bands.len() {
                allowed.push(PageBreak { count, used });
            }
        }
        allowed
    }
}
