//! The note on cards whose backs could not be parted from unlike ones.

use rustc_hash::FxHashSet;

use super::DRIFT;
use super::gutters::parts_every_card;
use crate::base::diag::{Diagnostic, Hint, Setting, hint, note, plural};
use crate::layout::card::Printable;
use crate::layout::sheet::pile::SizePile;
use crate::layout::sheet::{SheetGrid, SheetOptions};

/// The note on `cards`, if there are any. `piles` are all that is printed, on `sheets` sheets.
pub fn note(
    cards: &[&Printable],
    piles: &[SizePile],
    sheets: usize,
    options: &SheetOptions,
) -> Option<Diagnostic> {
    let first = &cards.first()?.card;
    let mut seen = FxHashSet::default();
    let mut names = Vec::from_iter(cards.iter().map(|card| card.card.mention()));
    names.retain(|&name| seen.insert(name));

    let remark = note!(
        UnlikeBacks,
        "backs with unlike edges share a cut, so a printer's drift will mark cards"
    )
    .at(first.span_of("back"))
    .hint(remedy(piles, sheets, options));
    Some(remark.cards(&names))
}

fn remedy(piles: &[SizePile], sheets: usize, options: &SheetOptions) -> Hint {
    let drift = DRIFT.mm().round();
    let border = format!("give every back a border of the same colour, at least {drift} mm wide");
    let Some(needed) = sheets_with_bleed(piles, options) else {
        let apart = "print the cards of each back by themselves, with ";
        return hint![apart, Setting::Where, format!("; or {border}")];
    };
    let cost = if needed > sheets {
        format!("{} in place of {sheets}", plural(needed, "sheet"))
    } else {
        "no more sheets".to_owned()
    };
    let bleed = Setting::Bleed.to(format!("{drift}mm"));
    hint![bleed, format!(" parts them, on {cost}; or {border}")]
}

/// How many sheets it takes with bleed round every card, if that is possible and parts them.
fn sheets_with_bleed(piles: &[SizePile], options: &SheetOptions) -> Option<usize> {
    let trial = SheetOptions {
        bleed: Some(DRIFT),
        ..*options
    };
    let mut sheets = 0;
    for pile in piles {
        let grid = SheetGrid::best(pile.stock.0, &trial).filter(parts_every_card)?;
        sheets += pile.count().div_ceil(grid.capacity());
    }
    Some(sheets)
}
