//! Deals the chosen cards onto sheets. Printed sheets and cut files both start here, so they match.

use std::sync::Arc;

use super::SheetTally;
use crate::base::diag::Report;
use crate::compile::Project;
use crate::layout::card::Printable;
use crate::layout::sheet::{self, CardSheet, SheetSides};

/// Cards on their sheets.
pub struct Imposition<'a> {
    pub sheets: Vec<CardSheet<'a>>,
    pub tally: SheetTally,
}

impl<'a> Imposition<'a> {
    /// With no backs printed, a two-sided marker's back is added as a card. Extras are added only
    /// if `is_whole_deck`.
    pub fn new(
        project: &'a Project,
        mut cards: Vec<(&'a Printable, u64)>,
        is_whole_deck: bool,
        options: &sheet::SheetOptions,
        report: &Report,
    ) -> Self {
        let chosen = cards.len();
        if options.sides == SheetSides::None {
            for back in &project.loose_backs {
                let mut fronts = cards[..chosen].iter();
                if fronts.any(|(front, _)| Arc::ptr_eq(&front.card, &back.card)) {
                    cards.push((back, back.card.count));
                }
            }
        }
        let extras = if is_whole_deck && options.extras {
            project.extras.as_slice()
        } else {
            &[]
        };
        let mut pieces = Vec::with_capacity(cards.len());
        for &(card, count) in &cards {
            if options.sides == SheetSides::None {
                pieces.extend(card.one_sided_pieces().map(|piece| (piece, count)));
            } else {
                pieces.extend(card.pieces().map(|piece| (piece, count)));
            }
        }
        let total = |cards: &[(&Printable, u64)]| cards.iter().map(|(_, count)| count).sum::<u64>();
        let continuing = cards.iter().filter(|(card, _)| card.continuation.is_some());
        let sheets = sheet::plan(&pieces, extras, options, report);
        let extras = sheets.iter().map(|sheet| sheet.extras).sum();
        let is_filled =
            |last: &CardSheet| last.extras == extras && last.cards.len() == last.grid.capacity();
        let tally = SheetTally {
            cards: total(&cards),
            continuing: continuing.map(|(_, count)| count).sum(),
            further: total(&pieces) - total(&cards),
            sheets: sheets.len(),
            extras,
            extras_fill_last_sheet: sheets.last().is_some_and(is_filled),
            registration: sheets.first().and_then(|sheet| sheet.grid.registration),
            has_loose_back: cards.len() > chosen,
            to_throw_away: None,
        };
        Self { sheets, tally }
    }
}
