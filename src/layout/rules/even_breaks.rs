//! Chooses where the pages of large print end, for the whole text at once.
//!
//! A page holds few lines, so keeping things together soon leaves it half empty. Every page, hole,
//! bad break and squeeze therefore has a cost, counted in pages, and the cheapest breaks win. The
//! work is the number of bands times the number that a page holds.

use std::collections::BTreeMap;

use super::band::{Band, Keep, squeezed_height};
use super::breaks::{ColumnFill, PageBreaker};
use super::squeeze::Squeeze;
use crate::base::geom::Length;

/// It costs little to leave this much of a page empty.
const SOMEWHAT_EMPTY: f32 = 0.18;
/// A page that is emptier than this has its spaces widened.
const LOOSE_EMPTY: f32 = 0.22;
/// A page that is emptier than this looks a quarter empty, which is worth a page to avoid.
const PLAINLY_EMPTY: f32 = 0.24;
/// Only a caption and its picture are worth leaving more of a page empty than this.
const MOST_EMPTY: f32 = 0.33;

/// The best way to set the bands from some one to the end.
#[derive(Clone, Copy)]
struct CheapestRest {
    cost: f64,
    /// How many bands its first column has.
    count: usize,
    squeeze: Squeeze,
}

impl PageBreaker {
    /// Each of two columns is filled as a page is. Cards to compare end up at one scale.
    pub fn fill_evenly(self, bands: &mut [Band]) -> Vec<ColumnFill> {
        for picture in bands.iter_mut().flat_map(Band::pictures) {
            picture.shared_scale = None;
        }
        loop {
            let fills = self.cheapest_fills(bands);
            if !share_scales(bands, &fills) {
                return fills;
            }
        }
    }

    fn cheapest_fills(self, bands: &[Band]) -> Vec<ColumnFill> {
        let end = CheapestRest {
            cost: 0.0,
            count: 1,
            squeeze: Squeeze::UTMOST,
        };
        let mut best = vec![end; bands.len() + 1];
        for start in (0..bands.len()).rev() {
            // A band that no page can hold has one to itself.
            best[start].cost = best[start + 1].cost;
            if let Some(found) = self.cheapest(&bands[start..], &best[start + 1..]) {
                best[start] = found;
            }
        }
        let per_page = if self.has_two_columns { 2 } else { 1 };
        let mut fills = Vec::new();
        let mut start = 0;
        while start < bands.len() {
            let CheapestRest {
                count, mut squeeze, ..
            } = best[start];
            if start + count < bands.len() {
                squeeze = self
                    .loosened(&bands[start..start + count])
                    .unwrap_or(squeeze);
            }
            fills.push(ColumnFill {
                count,
                page: fills.len() / per_page,
                top: Length::ZERO,
                column: self.has_two_columns.then_some(fills.len() % 2),
                squeeze,
            });
            start += count;
        }
        fills
    }

    /// Wider spaces for a column that is a little short. They never disguise a real hole.
    fn loosened(self, column: &[Band]) -> Option<Squeeze> {
        let height = squeezed_height(column, Squeeze::NONE);
        let used = column[0].header_height() + height;
        let lacking = self.height * (1.0 - LOOSE_EMPTY) - used;
        let stretch = squeezed_height(column, Squeeze::LOOSEST) - height;
        let is_short = lacking > Length::ZERO && self.emptiness(used, column.last()?) <= MOST_EMPTY;
        is_short.then(|| Squeeze(-(lacking / stretch).min(1.0)))
    }

    /// The share of a column that is blank under its `last` band. A line's ink ends at its baseline.
    fn emptiness(self, used: Length, last: &Band) -> f32 {
        let ink = used.min(self.height) - (last.height * 0.28).min(self.gap);
        1.0 - ink / self.height
    }

    /// Tries each end for a column that opens with `bands`. `after` is for what follows each band.
    fn cheapest(self, bands: &[Band], after: &[CheapestRest]) -> Option<CheapestRest> {
        let mut best: Option<CheapestRest> = None;
        let mut heights = [bands[0].header_height(); 4];
        let mut stiffness = 0.0;
        for (index, band) in bands.iter().enumerate() {
            for (height, stage) in heights.iter_mut().zip(Squeeze::STAGES) {
                if index > 0 {
                    *height += stage.space(band.space_before);
                }
                *height += band.height_at(stage);
            }
            stiffness += band.stiffness();
            let Some(squeeze) = Squeeze::to_fit(heights, self.height) else {
                break;
            };
            let empty = self.emptiness(heights[0], band);
            let count = index + 1;
            let ending = if count == bands.len() {
                last_page_cost(empty)
            } else {
                hole_cost(empty) + break_cost(band.keep)
            };
            let own = 1.0 + ending + squeeze_cost(squeeze, stiffness);
            let cost = f64::from(own) + after[index].cost;
            if best.is_none_or(|best| cost <= best.cost) {
                best = Some(CheapestRest {
                    cost,
                    count,
                    squeeze,
                });
            }
        }
        best
    }
}

/// Gives each group of cards that the fills print at several scales the least of them. Returns
/// whether there was any.
fn share_scales(bands: &mut [Band], fills: &[ColumnFill]) -> bool {
    let mut groups: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    let squeezes = fills.iter().flat_map(|it| vec![it.squeeze; it.count]);
    for (band, squeeze) in bands.iter_mut().zip(squeezes) {
        for card in band.pictures() {
            if let (Some(group), None) = (card.group, card.shared_scale) {
                let scale = card.height_at(squeeze) / card.height;
                groups.entry(group).or_default().push((scale, card));
            }
        }
    }
    let mut has_changed = false;
    for cards in groups.into_values() {
        let least = cards.iter().map(|it| it.0).fold(1.0, f32::min);
        if cards.iter().any(|(scale, _)| *scale > least + 0.005) {
            has_changed = true;
            for (_, card) in cards {
                card.shared_scale = Some(least);
            }
        }
    }
    has_changed
}

fn hole_cost(empty: f32) -> f32 {
    let excess = (empty - SOMEWHAT_EMPTY).max(0.0);
    let mut cost = empty * empty + 250.0 * excess * excess;
    if empty > PLAINLY_EMPTY {
        cost += 1.5;
    }
    if empty > MOST_EMPTY {
        cost += 100.0 + 300.0 * (empty - MOST_EMPTY);
    }
    cost
}

/// The last page may end anywhere, but is better not spent on a closing line or two.
fn last_page_cost(empty: f32) -> f32 {
    if empty > 0.7 { 1.4 } else { 0.0 }
}

fn break_cost(keep: Keep) -> f32 {
    match keep {
        Keep::Free => 0.0,
        Keep::Loose => 0.4,
        Keep::Firm => 4.0,
        Keep::Compared => 8.0,
        Keep::Heading => 40.0,
        Keep::Always => 1000.0,
    }
}

/// `stiffness` is that of all the page's pictures.
fn squeeze_cost(squeeze: Squeeze, stiffness: f32) -> f32 {
    let [to_fair, spaces, to_least] = squeeze.progress();
    let mut cost = stiffness * to_fair * to_fair + 0.4 * spaces;
    if to_least > 0.0 {
        cost += 9.0 + 12.0 * stiffness * to_least;
    }
    // However many pictures there are, a hole of over a third is worse.
    cost.min(95.0)
}
