//! Deals the chosen cards onto sheets. Printed sheets and cut files both start here, so they match.

use std::sync::Arc;

use super::Tally;
use crate::diag::Report;
use crate::layout::card::Printable;
use crate::layout::sheet::{self, Sheet, Sides};
use crate::project::Project;

/// Cards on their sheets.
pub struct Imposition<'a> {
    pub sheets: Vec<Sheet<'a>>,
    pub tally: Tally,
}

impl<'a> Imposition<'a> {
    /// With no backs printed, a two-sided marker's back is added as a card.
    pub fn new(
        project: &'a Project,
        mut cards: Vec<(&'a Printable, u64)>,
        options: &sheet::Options,
        report: &Report,
    ) -> Self {
        let chosen = cards.len();
        if options.sides == Sides::None {
            for back in &project.loose_backs {
                let mut fronts = cards[..chosen].iter();
                if fronts.any(|(front, _)| Arc::ptr_eq(&front.card, &back.card)) {
                    cards.push((back, back.card.count));
                }
            }
        }
        let sheets = sheet::plan(&cards, options, report);
        let tally = Tally {
            cards: cards.iter().map(|(_, count)| count).sum(),
            sheets: sheets.len(),
            registration: sheets.first().and_then(|sheet| sheet.grid.registration),
            has_loose_back: cards.len() > chosen,
            to_throw_away: None,
        };
        Self { sheets, tally }
    }
}
