//! Finds the cards on the pages of a PDF.
//!
//! Each page is read as `ink`, with the `shapes` that could be cuts. `search` weighs the grids that
//! those could mean against the ink, unless a grid is `stated`. The `looks` of the slots then tell
//! the empty ones and the `backs`. Lengths are in millimetres, and come from the page's geometry:
//! only a page that is one `bitmap` is measured in pixels.

mod asking;
mod backs;
mod bitmap;
mod candidates;
mod finding;
mod grid;
mod ink;
mod likely;
mod looks;
mod page_list;
mod pairing;
mod parts;
mod rulings;
mod search;
mod shapes;
mod sheet;
mod sizes;
mod stated;
mod telling;

use std::collections::BTreeSet;

use hayro::hayro_syntax::Pdf;
use rayon::prelude::*;

use super::FinishedCards;
use crate::base::diag::{Report, Result, Setting, error, guard_decoder, hint};
use crate::base::geom::mm;
use crate::import::{Import, NewDeck};
use crate::picture;
use crate::source::pdf::damaged;
use backs::BackPlaces;
use ink::PageInk;
use parts::PartNamer;
use sheet::CutPage;
use stated::StatedGrid;
use telling::PdfOutcome;

/// The PDF's cards, each as a part of a page, with their backs.
pub fn cards(import: &Import, report: &Report) -> Result<FinishedCards> {
    let pdf = picture::pdf::open(import.file)?;
    guard_decoder(
        || cut(&pdf, import, report),
        |cause| Err(damaged(&format!("`{}`", import.file), cause)),
    )
}

fn cut(pdf: &Pdf, import: &Import, report: &Report) -> Result<FinishedCards> {
    let (answers, count) = (&import.answers.pdf, pdf.pages().len());
    let picked = page_list::parse(
        answers.pages.as_deref().unwrap_or("1-"),
        count,
        Setting::Pages,
    )?;
    let said = answers
        .backs
        .as_deref()
        .map(|it| backs::stated_pages(it, count))
        .transpose()?;
    let mut stated = StatedGrid::new(import.answers);

    let inks = finding::read(pdf, &picked, &stated)?;
    stated.backs = said.clone().flatten().unwrap_or_default();
    let mut pages = cut_pages(&inks, &stated, import)?;
    let backs = match said {
        Some(Some(numbers)) => BackPlaces::Pages(numbers),
        Some(None) => backs::stated_fold(&pages)?,
        None => backs::find(&pages)?,
    };
    // An origin is that of the fronts, and it was not yet known which pages those are.
    if let BackPlaces::Pages(numbers) = &backs
        && stated.origin.is_some()
        && *numbers != stated.backs
    {
        stated.backs.clone_from(numbers);
        pages = cut_pages(&inks, &stated, import)?;
    }
    let paired = pairing::pair(&pages, &backs, &stated)?;
    let file = copy_name(&import.file.name());
    let mut namer = PartNamer::new(&file, &pages, &stated)?;
    let cards = paired.cards.iter().map(|card| namer.card(card)).collect();

    let used = BTreeSet::from_iter(pages.iter().map(|page| page.ink.number));
    let outcome = PdfOutcome {
        pages: &pages,
        fits: pages
            .par_iter()
            .map(|page| page.grid.fit(page.ink))
            .collect(),
        left_out: inks
            .iter()
            .filter(|it| !used.contains(&it.number))
            .collect(),
        unpicked: (1..=count).filter(|it| !picked.contains(it)).collect(),
        backs: &backs,
        paired: &paired,
        bleed: namer.bleed,
    };
    outcome.warn(report);
    let mut new = NewDeck {
        summary: Some(outcome.summary()),
        ..NewDeck::default()
    };
    new.add(file.clone(), pdf.data().as_ref());
    let bleed = mm(namer.bleed as f32);
    Ok(FinishedCards { cards, bleed, new })
}

/// The pages that have cards, of which there is at least one.
fn cut_pages<'a>(
    inks: &'a [PageInk],
    stated: &StatedGrid,
    import: &Import,
) -> Result<Vec<CutPage<'a>>> {
    let grids = finding::grids(inks, stated, &import.answers.pdf)?;
    let cut = inks.par_iter().zip(grids);
    let mut pages: Vec<_> = cut
        .filter_map(|(ink, grid)| CutPage::new(ink, grid?))
        .collect();
    if pages.is_empty() {
        let fault = error!(NoCards, "every card and page of `{}` is blank", import.file);
        return Err(fault.hint(hint!["check the file, and ", Setting::Pages]));
    }
    sheet::number_designs(&mut pages);
    Ok(pages)
}

/// The name of the PDF's copy, which must read as a picture's path.
fn copy_name(name: &str) -> String {
    let name = name.replace(['#', '{', '}', '\\'], "-");
    if name.to_lowercase().ends_with(".pdf") {
        name
    } else {
        format!("{name}.pdf")
    }
}
