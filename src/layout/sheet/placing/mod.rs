//! Decides which sheet and slot each card has: unlike backs apart, and extras in what is left.
//! Neither ever adds a sheet.

mod extras;
mod forme;
mod hands;
mod rim;
mod risk;
mod seating;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Grid, Options, Placed, Sheet, Sides, Slot, arrange};
use crate::base::diag::Report;
use crate::base::geom::{Length, mm};
use crate::layout::card::{Printable, Stock, Stocks};
use forme::Forme;
use hands::{Hand, Piece};
use rim::Rim;
use seating::{Back, Role};

/// How far backs may miss their fronts, any way, and still not be marked.
const DRIFT: Length = mm(2.0);

/// Deals each card, as many times as is given with it, onto sheets. `extras`, in order of priority,
/// take slots that would be empty.
pub fn plan<'a>(
    cards: &[(&'a Printable, u64)],
    extras: &'a [Printable],
    options: &Options,
    report: &Report,
) -> Vec<Sheet<'a>> {
    let piles = piles_by_size(cards, extras);
    let mut sheets = Vec::new();
    let samples = Vec::from_iter(piles.iter().map(|pile| pile.cards[0].0));
    let Some(options) = &report.ok(arrange::for_all_sizes(&samples, options)) else {
        return sheets;
    };
    let mut at_risk = Vec::new();
    for pile in &piles {
        match Grid::new(pile.stock.0, options) {
            Ok(grid) => sheets.extend(pile.place(&Arc::new(grid), options, &mut at_risk)),
            Err(fault) => {
                let card = &pile.cards[0].0.card;
                report.push(fault.at(card.span_of("size")).card(card.mention()));
            }
        }
    }
    report.extend(risk::note(&at_risk, &piles, sheets.len(), options));
    sheets
}

/// The cards of one size, of which there is at least one, and the extras of that size.
struct Pile<'a> {
    stock: Stock,
    cards: Vec<(&'a Printable, usize)>,
    extras: Vec<&'a Printable>,
}

fn piles_by_size<'a>(cards: &[(&'a Printable, u64)], extras: &'a [Printable]) -> Vec<Pile<'a>> {
    let stocks = Stocks::of(cards);
    let mut piles: Vec<Pile> = Vec::new();
    for &(card, count) in cards {
        if count == 0 {
            continue;
        }
        let size = card.front.card_size();
        let copies = (card, count as usize);
        match piles.iter_mut().find(|pile| pile.stock.is_piece_for(size)) {
            Some(pile) => pile.cards.push(copies),
            None => piles.push(Pile {
                stock: stocks.of_card(card),
                cards: vec![copies],
                extras: Vec::new(),
            }),
        }
    }
    for extra in extras {
        let size = extra.front.card_size();
        if let Some(pile) = piles.iter_mut().find(|pile| pile.stock.is_piece_for(size)) {
            pile.extras.push(extra);
        }
    }
    piles
}

impl<'a> Pile<'a> {
    /// Without the extras.
    fn count(&self) -> usize {
        self.cards.iter().map(|(_, count)| count).sum()
    }

    /// Adds to `at_risk` each playing card that still touches an unlike back.
    fn place(
        &self,
        grid: &Arc<Grid>,
        options: &Options,
        at_risk: &mut Vec<&'a Printable>,
    ) -> Vec<Sheet<'a>> {
        let rims = self.rims(options);
        let (card_rims, extra_rims) = rims.split_at(self.cards.len());
        let pieces = self.pieces(card_rims);
        if self.extras.is_empty() && rims.iter().all(|&rim| rim == rims[0]) {
            let plain = |pieces: &[Piece<'a>]| sheet(grid, pieces, grid.fronts(pieces.len()));
            return pieces.chunks(grid.capacity()).map(plain).collect();
        }

        let formes = Forme::all(grid, pieces.len(), options);
        let mut hands = hands::deal(&pieces, &formes);
        extras::fill(&mut hands, &self.extra_pieces(extra_rims), &formes);

        let mut sheets = Vec::with_capacity(hands.len());
        for Hand {
            pieces,
            seating,
            extras,
        } in hands
        {
            at_risk.extend(seating.at_risk.iter().map(|&index| pieces[index].card));
            let forme = &formes[seating.forme];
            sheets.push(Sheet {
                extras,
                ..sheet(&forme.grid, &pieces, forme.slots(&seating.cells))
            });
        }
        sheets
    }

    /// Those of the cards, and then of the extras.
    fn rims(&self, options: &Options) -> Vec<Rim> {
        let mut all = Vec::from_iter(self.cards.iter().map(|&(card, _)| card));
        all.extend(&self.extras);
        if options.sides == Sides::None {
            return vec![Rim::default(); all.len()];
        }
        rim::of_backs(&all, self.stock)
    }

    /// Every copy of every card.
    fn pieces(&self, rims: &[Rim]) -> Vec<Piece<'a>> {
        let mut pieces = Vec::with_capacity(self.count());
        for (&(card, count), &rim) in self.cards.iter().zip(rims) {
            let role = if card.card.is_marker() {
                Role::Open
            } else {
                Role::Playing
            };
            let back = Back { rim, role };
            for order in pieces.len()..pieces.len() + count {
                pieces.push(Piece { card, back, order });
            }
        }
        pieces
    }

    /// One copy of each extra.
    fn extra_pieces(&self, rims: &[Rim]) -> Vec<Piece<'a>> {
        let look = |card: &Printable| card.back.as_ref().map(|back| back.fingerprint);
        let playing = self.cards.iter().filter(|(card, _)| !card.card.is_marker());
        let playing_backs = FxHashSet::from_iter(playing.map(|(card, _)| look(card)));

        let mut extras = Vec::with_capacity(rims.len());
        for (&card, &rim) in self.extras.iter().zip(rims) {
            let role = if playing_backs.contains(&look(card)) {
                Role::Spare
            } else {
                Role::Open
            };
            extras.push(Piece {
                card,
                back: Back { rim, role },
                order: extras.len(),
            });
        }
        extras
    }
}

/// A sheet with each piece in its slot.
fn sheet<'a>(grid: &Arc<Grid>, pieces: &[Piece<'a>], slots: Vec<Slot>) -> Sheet<'a> {
    let cards = pieces.iter().map(|piece| piece.card).zip(slots);
    Sheet {
        grid: grid.clone(),
        cards: cards.map(|(card, slot)| Placed { card, slot }).collect(),
        extras: 0,
    }
}
