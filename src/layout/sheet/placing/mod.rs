//! Decides which sheet and slot each card has: unlike backs apart, and extras in what is left.
//! Neither ever adds a sheet.
//!
//! A printer's drift carries the edge of one back onto its neighbour, which marks that card if the
//! two differ. Backs are classed by the colours near their edges. For each mixed sheet, a few ways
//! of filling it are tried with each choice of gutters that fits. Sheets that are alike are
//! searched once, and the search has a fixed allowance of work, so time stays linear.

mod assignment;
mod back_edges;
mod dealing;
mod extras;
mod gutters;
mod risk;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::pile::SizePile;
use super::{
    CardSheet, PlacedCard, SheetGrid, SheetOptions, SheetSides, SheetSlot, arrange, piles_by_size,
};
use crate::base::diag::Report;
use crate::base::geom::{Length, mm};
use crate::layout::card::Printable;
use assignment::{BackTraits, Secrecy};
use back_edges::EdgeClass;
use dealing::CardCopy;
use gutters::GutteredGrid;

/// How far a printer may shift the backs in any direction without any card being marked.
const DRIFT: Length = mm(2.0);

/// Deals each card, as many times as is given with it, onto sheets. `extras`, in order of priority,
/// take slots that would be empty.
pub fn plan<'a>(
    cards: &[(&'a Printable, u64)],
    extras: &'a [Printable],
    options: &SheetOptions,
    report: &Report,
) -> Vec<CardSheet<'a>> {
    let piles = piles_by_size(cards);
    let mut sheets = Vec::new();
    let samples = Vec::from_iter(piles.iter().map(|pile| pile.cards[0].0));
    let Some(options) = &report.ok(arrange::for_all_sizes(&samples, options)) else {
        return sheets;
    };
    let mut at_risk = Vec::new();
    for pile in &piles {
        let extras = Vec::from_iter(extras.iter().filter(|extra| pile.takes(extra)));
        match SheetGrid::new(pile.stock.0, options) {
            Ok(grid) => sheets.extend(place(pile, &extras, &Arc::new(grid), options, &mut at_risk)),
            Err(fault) => {
                let card = &pile.cards[0].0.card;
                report.push(fault.at(card.span_of("size")).card(card.mention()));
            }
        }
    }
    report.extend(risk::note(&at_risk, &piles, sheets.len(), options));
    sheets
}

/// The sheets of one pile. Adds to `at_risk` each playing card that still touches an unlike back.
fn place<'a>(
    pile: &SizePile<'a>,
    extras: &[&'a Printable],
    grid: &Arc<SheetGrid>,
    options: &SheetOptions,
    at_risk: &mut Vec<&'a Printable>,
) -> Vec<CardSheet<'a>> {
    let mut all = Vec::from_iter(pile.cards.iter().map(|&(card, _)| card));
    all.extend(extras);
    let classes = match options.sides {
        SheetSides::None => vec![EdgeClass::default(); all.len()],
        _ => back_edges::classes(&all, pile.stock),
    };
    let (card_classes, extra_classes) = classes.split_at(pile.cards.len());
    let copies = card_copies(pile, card_classes);
    if extras.is_empty() && classes.iter().all(|&edge_class| edge_class == classes[0]) {
        let plain = |copies: &[CardCopy<'a>]| sheet(grid, copies, grid.fronts(copies.len()), 0);
        return copies.chunks(grid.capacity()).map(plain).collect();
    }

    let variants = GutteredGrid::all(grid, copies.len(), options);
    let mut all_dealt = dealing::deal(&copies, &variants);
    let extras = extra_copies(pile, extras, extra_classes);
    extras::fill(&mut all_dealt, &extras, &variants);

    let mut sheets = Vec::with_capacity(all_dealt.len());
    for dealt in all_dealt {
        let (copies, assignment) = (dealt.copies, dealt.assignment);
        at_risk.extend(assignment.at_risk.iter().map(|&index| copies[index].card));
        let variant = &variants[assignment.variant];
        let slots = variant.slots(&assignment.cells);
        sheets.push(sheet(&variant.grid, &copies, slots, dealt.extras));
    }
    sheets
}

/// Every copy of every card.
fn card_copies<'a>(pile: &SizePile<'a>, classes: &[EdgeClass]) -> Vec<CardCopy<'a>> {
    let mut copies = Vec::with_capacity(pile.count());
    for (&(card, count), &edge_class) in pile.cards.iter().zip(classes) {
        let secrecy = if card.card.is_marker() {
            Secrecy::Open
        } else {
            Secrecy::Playing
        };
        let back = BackTraits {
            edge_class,
            secrecy,
        };
        for order in copies.len()..copies.len() + count {
            copies.push(CardCopy { card, back, order });
        }
    }
    copies
}

/// One copy of each extra.
fn extra_copies<'a>(
    pile: &SizePile,
    extras: &[&'a Printable],
    classes: &[EdgeClass],
) -> Vec<CardCopy<'a>> {
    let look = |card: &Printable| card.back.as_ref().map(|back| back.fingerprint);
    let playing = pile.cards.iter().filter(|(card, _)| !card.card.is_marker());
    let playing_backs = FxHashSet::from_iter(playing.map(|(card, _)| look(card)));

    let mut copies = Vec::with_capacity(classes.len());
    for (order, (&card, &edge_class)) in extras.iter().zip(classes).enumerate() {
        let is_spare = playing_backs.contains(&look(card));
        let secrecy = if is_spare {
            Secrecy::Spare
        } else {
            Secrecy::Open
        };
        let back = BackTraits {
            edge_class,
            secrecy,
        };
        copies.push(CardCopy { card, back, order });
    }
    copies
}

/// A sheet with each card in its slot.
fn sheet<'a>(
    grid: &Arc<SheetGrid>,
    copies: &[CardCopy<'a>],
    slots: Vec<SheetSlot>,
    extras: usize,
) -> CardSheet<'a> {
    let cards = copies.iter().map(|copy| copy.card).zip(slots);
    CardSheet {
        grid: grid.clone(),
        cards: cards
            .map(|(card, slot)| PlacedCard { card, slot })
            .collect(),
        extras,
    }
}
