//! Sorts cards into a pile for each size, since sizes never share a sheet.

use crate::layout::card::{Printable, Stock, Stocks};

/// The cards of one size, whichever way up. There is at least one.
pub struct SizePile<'a> {
    pub stock: Stock,
    /// Each with its number of copies.
    pub cards: Vec<(&'a Printable, usize)>,
}

impl SizePile<'_> {
    /// How many cards it has, with all their copies.
    pub fn count(&self) -> usize {
        self.cards.iter().map(|(_, count)| count).sum()
    }

    /// Whether `card` is of this size.
    pub fn takes(&self, card: &Printable) -> bool {
        self.stock.is_piece_for(card.front.card_size())
    }
}

/// The piles, in the order in which their sizes first appear. Cards with no copies are left out.
pub fn piles_by_size<'a>(cards: &[(&'a Printable, u64)]) -> Vec<SizePile<'a>> {
    let stocks = Stocks::of(cards);
    let mut piles: Vec<SizePile> = Vec::new();
    for &(card, count) in cards.iter().filter(|(_, count)| *count > 0) {
        let copies = (card, count as usize);
        match piles.iter_mut().find(|pile| pile.takes(card)) {
            Some(pile) => pile.cards.push(copies),
            None => piles.push(SizePile {
                stock: stocks.of_card(card),
                cards: vec![copies],
            }),
        }
    }
    piles
}
