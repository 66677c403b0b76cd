//! Makes finished cards of the pictures that a file's rows name.

use super::card_sizes::{self, lie_alike, on_card};
use super::measure::PictureExtent;
use super::survey::commonest;
use super::{FinishedCard, FinishedCards};
use crate::base::diag::{Result, error};
use crate::import::pictures::PictureCopy;
use crate::import::plan::ImportPlan;
use crate::import::roles::ColumnRole;
use crate::import::{Import, NewDeck};

/// `new` has the pictures and the summary so far. Every row of the plan has its `art`.
pub(in crate::import) fn of_rows(
    plan: &ImportPlan,
    new: NewDeck,
    import: &Import,
) -> Result<NewDeck> {
    let picture = |field, row: usize| {
        let pictures = plan.pictures_for(field)?;
        pictures
            .found
            .get(&plan.columns[pictures.column].column.cells[row])
    };
    let rows = 0..plan.columns[0].column.cells.len();
    let fronts = Vec::from_iter(rows.filter_map(|row| picture("art", row)));
    let extents = fronts.iter().map(|it| PictureExtent::of_file(&it.file));
    let extents = extents.collect::<Result<Vec<_>>>()?;
    let usual = commonest(extents.iter().copied()).unwrap_or(extents[0]);
    let cut = card_sizes::settle(usual, import.answers)?;
    let size_of = |picture: &PictureCopy| {
        let extent = PictureExtent::of_file(&picture.file)?;
        let own = on_card(extent, cut.size, Some(cut.bleed)).map(|own| own.size);
        own.ok_or_else(|| {
            let (file, size) = (&picture.file, cut.size);
            let fault = error!(InvalidValue, "`{file}`, of {extent}, is no card of {size}");
            fault.hint("give it the cards' shape, or make a deck of their folder")
        })
    };
    if let Some(missing) = plan.pictures_for("back").and_then(|it| it.missing.first()) {
        let fault = error!(MissingFile, "there is no picture for the back `{missing}`");
        return Err(fault.hint("put it beside the fronts, or empty its cells"));
    }

    let mut cards = Vec::new();
    for (row, front) in fronts.into_iter().enumerate() {
        let title = plan
            .with(&[ColumnRole::Title])
            .pop()
            .map(|it| it.column.cells[row].clone());
        let (size, back) = (size_of(front)?, picture("back", row));
        if let Some(back) = back
            && !lie_alike(size_of(back)?, size)
        {
            let (back, front) = (&back.file, &front.file);
            let fault = error!(Conflict, "`{back}` lies across its front, `{front}`");
            return Err(fault.hint("turn one of them, or make a deck of their folder"));
        }
        cards.push(FinishedCard {
            name: title
                .filter(|it| !it.is_empty())
                .unwrap_or(front.file.stem().into()),
            front: front.path.clone(),
            back: back.map(|back| back.path.clone()),
            is_back_turned: false,
            count: count_of(plan, row)?,
            size,
        });
    }
    let bleed = cut.bleed;
    FinishedCards { cards, bleed, new }.into_deck(import)
}

fn count_of(plan: &ImportPlan, row: usize) -> Result<u32> {
    let counts = plan.with(&[ColumnRole::Count]).pop().map(|it| &it.column);
    let Some(counts) = counts.filter(|it| !it.cells[row].is_empty()) else {
        return Ok(1);
    };
    let copies = counts.copies[row].and_then(|it| u32::try_from(it).ok());
    copies.ok_or_else(|| {
        let (cell, heading) = (&counts.cells[row], &counts.heading);
        error!(
            InvalidValue,
            "`{cell}`, under `{heading}`, is not a number of copies"
        )
        .hint("write a whole number there")
    })
}
