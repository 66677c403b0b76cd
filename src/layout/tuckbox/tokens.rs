//! Tells a box's tokens from its cards, and finds how deep they lie.

use crate::base::geom::Size;
use crate::layout::card::{Printable, Stock, Stocks};
use crate::layout::leaflet::largest_card;

/// What goes in a box, each with its number of copies.
pub struct CardsAndTokens<'a> {
    pub cards: Vec<(&'a Printable, u64)>,
    /// Markers that are round or hexagonal, or under half the size of the largest card.
    pub tokens: Vec<(&'a Printable, u64)>,
    /// The size of the largest card.
    floor: Size,
}

impl<'a> CardsAndTokens<'a> {
    /// Parts the tokens from the cards, and keeps the order of each.
    pub fn of(all: &[(&'a Printable, u64)]) -> Self {
        let floor = largest_card(all);
        let (tokens, cards) = all.iter().partition(|(card, _)| is_token(card, floor));
        Self {
            cards,
            tokens,
            floor,
        }
    }

    /// How many tokens there are, with all their copies.
    pub fn token_count(&self) -> u64 {
        self.tokens.iter().map(|(_, count)| count).sum()
    }

    /// How many layers the tokens make, if those of one size lie side by side.
    pub fn token_layers(&self) -> u64 {
        let mut layers = 0;
        for stock in Stocks::of(&self.tokens).iter() {
            let is_alike = |token: &Printable| stock.is_piece_for(token.front.card_size());
            let alike = self.tokens.iter().filter(|(token, _)| is_alike(token));
            let count: u64 = alike.map(|(_, count)| count).sum();
            let piece = Stock::upright(stock.0).0.size;
            let in_layer = piece.w.times_in(self.floor.w) * piece.h.times_in(self.floor.h);
            layers += count.div_ceil(in_layer.max(1) as u64);
        }
        layers
    }
}

fn is_token(card: &Printable, largest: Size) -> bool {
    let face = &card.front;
    let share = (face.size.w / largest.w) * (face.size.h / largest.h);
    card.card.is_marker() && (face.contour.is_shaped() || share < 0.5)
}
