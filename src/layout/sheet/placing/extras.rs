//! Puts extras in the slots that would be empty.

use std::iter::repeat_n;

use super::forme::Forme;
use super::hands::{Hand, Piece};
use super::seating::Seater;

/// Adds one of each extra, and then the further copies in order, as long as any has a place.
pub fn fill<'a>(hands: &mut [Hand<'a>], extras: &[Piece<'a>], formes: &[Forme]) {
    let capacity = formes[0].capacity();
    let mut seater = Seater::new(formes);
    let mut unfilled: Vec<&mut Hand> = hands.iter_mut().rev().collect();
    unfilled.retain(|hand| hand.pieces.len() < capacity);
    let mut add = |extra, copies| add(extra, copies, &mut unfilled, capacity, &mut seater);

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

/// Seats as many of the copies as it has room for on the first sheet where they put fewest spares at
/// risk, and says how many. A sheet refuses them if more playing cards would then be at risk.
fn add<'a>(
    extra: Piece<'a>,
    copies: usize,
    hands: &mut [&mut Hand<'a>],
    capacity: usize,
    seater: &mut Seater,
) -> usize {
    let mut offers = Vec::new();
    for hand in hands {
        let room = capacity - hand.pieces.len();
        if room == 0 {
            continue;
        }
        let mut backs = Vec::from_iter(hand.pieces.iter().map(|piece| piece.back));
        backs.extend(repeat_n(extra.back, copies.min(room)));
        if let Some(seating) = seater.search(&backs)
            && seating.at_risk.len() <= hand.seating.at_risk.len()
        {
            offers.push((hand, seating));
        }
    }
    let best = offers.into_iter().min_by_key(|(hand, seating)| {
        let before = hand.seating.spares_at_risk;
        seating.spares_at_risk.saturating_sub(before)
    });
    let Some((hand, seating)) = best else {
        return 0;
    };
    let added = seating.cells.len() - hand.pieces.len();
    hand.pieces.extend(repeat_n(extra, added));
    hand.seating = seating;
    hand.extras += added;
    added
}
