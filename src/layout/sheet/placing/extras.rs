//! Puts extras in the slots that would be empty.

use std::iter::repeat_n;

use super::assignment::CellSearch;
use super::dealing::{CardCopy, DealtSheet};
use super::gutters::GutteredGrid;

/// Adds one of each extra, and then the further copies in order, as long as any has a place.
pub fn fill<'a>(sheets: &mut [DealtSheet<'a>], extras: &[CardCopy<'a>], variants: &[GutteredGrid]) {
    let capacity = variants[0].capacity();
    let mut search = CellSearch::new(variants);
    let mut unfilled: Vec<&mut DealtSheet> = sheets.iter_mut().rev().collect();
    unfilled.retain(|dealt| dealt.copies.len() < capacity);
    let mut add = |extra, count| add(extra, count, &mut unfilled, capacity, &mut search);

    let mut placed = extras.to_vec();
    placed.retain(|&extra| add(extra, 1) > 0);
    for extra in placed {
        let mut wanted = extra.card.card.count as usize - 1;
        let mut batch = wanted;
        while batch > 0 {
            match add(extra, batch) {
                0 => batch /= 2,
                added => wanted -= added,
            }
            batch = batch.min(wanted);
        }
    }
}

/// Adds up to `count` copies to one sheet, and says how many. It is the first sheet where they put
/// fewest spares at risk. A sheet refuses them if more playing cards would be at risk.
fn add<'a>(
    extra: CardCopy<'a>,
    count: usize,
    sheets: &mut [&mut DealtSheet<'a>],
    capacity: usize,
    search: &mut CellSearch,
) -> usize {
    let mut offers = Vec::new();
    for dealt in sheets {
        let room = capacity - dealt.copies.len();
        if room == 0 {
            continue;
        }
        let mut backs = Vec::from_iter(dealt.copies.iter().map(|copy| copy.back));
        backs.extend(repeat_n(extra.back, count.min(room)));
        if let Some(assignment) = search.best(&backs)
            && assignment.at_risk.len() <= dealt.assignment.at_risk.len()
        {
            offers.push((dealt, assignment));
        }
    }
    let best = offers.into_iter().min_by_key(|(dealt, assignment)| {
        let before = dealt.assignment.spares_at_risk;
        assignment.spares_at_risk.saturating_sub(before)
    });
    let Some((dealt, assignment)) = best else {
        return 0;
    };
    let added = assignment.cells.len() - dealt.copies.len();
    dealt.copies.extend(repeat_n(extra, added));
    dealt.assignment = assignment;
    dealt.extras += added;
    added
}
