//! The sizes of card stock in a deck. Landscape and upright cards of one size share a stock.

use std::sync::Arc;

use super::{Face, Printable, Side};
use crate::base::geom::{CardSize, Size};

/// A piece of card, the way up that it is printed and stacked.
#[derive(Clone, Copy)]
pub struct Stock(pub CardSize);

impl Stock {
    /// The piece that a card of this size is cut from, with its short side across.
    pub fn upright(card: CardSize) -> Self {
        if is_landscape(card.size) {
            Self(card.turned())
        } else {
            Self(card)
        }
    }

    /// Whether a card of this size is this piece, either way up and in whatever units.
    pub fn is_piece_for(self, card: CardSize) -> bool {
        let a = Self::upright(self.0).0.size;
        let b = Self::upright(card).0.size;
        self.0.contour == card.contour
            && a.w.fits(b.w)
            && b.w.fits(a.w)
            && a.h.fits(b.h)
            && b.h.fits(a.h)
    }

    /// Whether a face of this size has to be turned to lie on the piece.
    pub fn turns(self, size: Size) -> bool {
        is_landscape(size) != is_landscape(self.0.size)
    }

    /// The face as it lies on the piece. The two sides turn opposite ways, so that their tops
    /// share an edge.
    pub fn lay(self, face: &Arc<Face>, side: Side) -> Arc<Face> {
        if !self.turns(face.size) {
            return face.clone();
        }
        let quarters = match side {
            Side::Front => 1,
            Side::Back => 3,
        };
        Arc::new(face.turned(quarters))
    }

    /// The card's front as it lies on the piece.
    pub fn front(self, card: &Printable) -> Arc<Face> {
        self.lay(&card.front, Side::Front)
    }

    /// The card's back as it lies on the piece.
    pub fn back(self, card: &Printable) -> Option<Arc<Face>> {
        Some(self.lay(card.back.as_ref()?, Side::Back))
    }

    /// The back that the deck gives the card, even if its text has taken that side.
    pub fn usual_back(self, card: &Printable) -> Option<Arc<Face>> {
        Some(self.lay(card.usual_back()?, Side::Back))
    }
}

/// The different pieces that some cards are cut from, in the order in which they first appear.
pub struct Stocks(Vec<Stock>);

impl Stocks {
    /// A piece lies on its side only if every face on it is landscape.
    pub fn of(cards: &[(&Printable, u64)]) -> Self {
        let mut stocks: Vec<Stock> = Vec::new();
        for (card, _) in cards {
            for face in std::iter::once(&card.front).chain(&card.back) {
                let size = face.card_size();
                match stocks.iter_mut().find(|stock| stock.is_piece_for(size)) {
                    Some(stock) if !is_landscape(face.size) => *stock = Stock::upright(stock.0),
                    Some(_) => {}
                    None => stocks.push(Stock(size)),
                }
            }
        }
        Self(stocks)
    }

    /// The piece that the card is cut from.
    pub fn of_card(&self, card: &Printable) -> Stock {
        let size = card.front.card_size();
        let shared = self.0.iter().find(|stock| stock.is_piece_for(size));
        shared.copied().unwrap_or(Stock(size))
    }

    /// Each piece once.
    pub fn iter(&self) -> impl Iterator<Item = Stock> {
        self.0.iter().copied()
    }

    /// Whether every piece lies on its side.
    pub fn are_landscape(&self) -> bool {
        self.0.iter().all(|stock| is_landscape(stock.0.size))
    }
}

/// A square whose sides are given in different units is not.
fn is_landscape(size: Size) -> bool {
    !size.w.fits(size.h)
}
