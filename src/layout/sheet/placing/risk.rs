//! The note on cards whose backs could not be parted from unlike ones.

use rustc_hash::FxHashSet;

use super::forme::parts_every_card;
use super::{DRIFT, Pile};
use crate::base::diag::{Diagnostic, Hint, Setting, hint, note, plural};
use crate::layout::card::Printable;
use crate::layout::sheet::{Grid, Options};

/// The note on `cards`, if there are any. `piles` are all that is printed, on `sheets` sheets.
pub fn note(
    cards: &[&Printable],
    piles: &[Pile],
    sheets: usize,
    options: &Options,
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

fn remedy(piles: &[Pile], sheets: usize, options: &Options) -> Hint {
    let drift = DRIFT.mm().round();
    let border = format!("give every back a border of the same colour, at least {drift} mm wide");
    match sheets_with_bleed(piles, options) {
        Some(needed) if needed > sheets => hint![
            Setting::Bleed.to(format!("{drift}mm")),
            format!(
                " parts them, on {} in place of {sheets}; or {border}",
                plural(needed, "sheet")
            )
        ],
        Some(_) => hint![
            Setting::Bleed.to(format!("{drift}mm")),
            format!(" parts them, on no more sheets; or {border}")
        ],
        None => hint![
            "print the cards of each back by themselves, with ",
            Setting::Where,
            format!("; or {border}")
        ],
    }
}

/// How many sheets it takes with bleed round every card, if that is possible and parts them.
fn sheets_with_bleed(piles: &[Pile], options: &Options) -> Option<usize> {
    let trial = Options {
        bleed: Some(DRIFT),
        ..*options
    };
    let mut sheets = 0;
    for pile in piles {
        let grid = Grid::best(pile.stock.0, &trial).filter(parts_every_card)?;
        sheets += pile.count().div_ceil(grid.capacity());
    }
    Some(sheets)
}
