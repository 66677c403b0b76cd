//! Finds the grid of every page, or asks for it.

use std::collections::BTreeSet;

use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::Pdf;
use rayon::prelude::*;

use super::grid::CardGrid;
use super::ink::PageInk;
use super::sizes::enlarged_card;
use super::stated::StatedGrid;
use super::{asking, bitmap, candidates, search};
use crate::base::diag::{Result, Setting, error, hint};
use crate::base::limits;
use crate::import::PdfAnswers;

/// The longest side that PDF allows a page, in millimetres.
const LARGEST_PAGE: f64 = 5_081.0;

/// What the pages with these numbers draw.
pub fn read(pdf: &Pdf, numbers: &BTreeSet<usize>, stated: &StatedGrid) -> Result<Vec<PageInk>> {
    let pages = &pdf.pages()[..];
    let read = |cache: &mut _, &number: &usize| {
        let source = &pages[number - 1];
        let mut page = PageInk::read(source, number, cache);
        if !(0.0..=LARGEST_PAGE).contains(&page.bounds.size().max_side()) {
            let fault = error!(Limit, "page {number} is over the limit of 200 in on a side");
            return Err(fault.hint(hint!["leave it out with ", Setting::Pages]));
        }
        if page.pixels > limits::PIXELS {
            let limit = limits::PIXELS / 1_000_000;
            let fault = error!(
                Limit,
                "page {number} has a picture over the limit of {limit} megapixels"
            );
            return Err(fault.hint(hint!["leave it out with ", Setting::Pages]));
        }
        let is_one_card = stated
            .single_card(&page)
            .or(stated.scaled_card(&page))
            .is_some()
            || stated.counts == Some([1, 1]);
        let is_enlarged = stated.counts.is_none() && enlarged_card(page.bounds.size()).is_some();
        if !is_one_card && !is_enlarged && bitmap::sheet_picture(&page).is_some() {
            let traces = !stated.is_placed() && page.content().count() < 100;
            bitmap::look_at(source, &mut page, traces);
        } else if page.has_flat_image {
            bitmap::look_at(source, &mut page, false);
        }
        Ok(page)
    };
    let numbers = Vec::from_iter(numbers);
    let inks: Vec<_> = numbers
        .into_par_iter()
        .map_init(InterpreterCache::new, read)
        .collect();
    inks.into_iter().collect()
}

/// The grid of each page that holds cards. Pages that the user picked are all said to.
pub fn grids(
    pages: &[PageInk],
    stated: &StatedGrid,
    answers: &PdfAnswers,
) -> Result<Vec<Option<CardGrid>>> {
    let are_picked = answers.pages.is_some();
    if stated.is_placed() {
        return given(pages, stated, are_picked);
    }
    let found: Vec<_> = pages
        .par_iter()
        .map(|page| candidates::of_page(page, stated))
        .collect();
    let grids = search::settle(pages, &found, stated);
    let cards: usize = grids.iter().flatten().map(|grid| grid.slots.len()).sum();
    let is_missed = |(page, grid): &(&PageInk, &Option<CardGrid>)| {
        grid.is_none() && page.content().next().is_some()
    };
    let missed = pages.iter().zip(&grids).filter(is_missed).count();
    let is_blank = pages.iter().all(|page| page.content().next().is_none());
    if is_blank || cards > 0 && (cards >= missed * 2 || are_picked) {
        return Ok(grids);
    }
    if let Some(scaled) = pages
        .iter()
        .map(|page| stated.scaled_card(page).map(Some))
        .collect()
    {
        return Ok(scaled);
    }
    if cards == 0 {
        check_size(pages, stated)?;
    }
    if stated.counts.is_some() {
        return given(pages, stated, are_picked);
    }
    let seen = pages.iter().zip(&grids).filter(|(_, grid)| grid.is_some());
    let seen = seen.map(|(page, _)| page.number).collect();
    Err(asking::for_grid(pages, &found, stated, seen, answers))
}

/// Fails if the pages show cards of another size than the stated one, as 63 x 88 mm is from poker.
fn check_size(pages: &[PageInk], stated: &StatedGrid) -> Result<()> {
    let Some(card) = stated.card else {
        return Ok(());
    };
    let (pages, free) = (&pages[..pages.len().min(8)], StatedGrid::default());
    let found = Vec::from_iter(pages.iter().map(|page| candidates::of_page(page, &free)));
    let mut grids = search::settle(pages, &found, &free).into_iter().flatten();
    let Some(shown) = grids.find(|grid| stated.counts.is_none_or(|it| it == grid.counts())) else {
        return Ok(());
    };
    let has_room = pages.iter().all(|page| stated.grid(page, pages).is_ok());
    Err(asking::for_size(shown.size(), card, has_room))
}

/// The stated grid, on the pages that it suits, or on all if it suits none.
fn given(
    pages: &[PageInk],
    stated: &StatedGrid,
    are_picked: bool,
) -> Result<Vec<Option<CardGrid>>> {
    let place = |page: &PageInk| {
        let grid = stated.grid(page, pages)?;
        Ok(match stated.backs.contains(&page.number) {
            true => search::behind(&grid, page, stated),
            false => grid,
        })
    };
    let grids: Vec<Result<CardGrid>> = pages.par_iter().map(place).collect();
    let suits = |page: &PageInk, grid: &CardGrid| grid.fit(page).cut_text < 0.005;
    let any_suits = pages
        .iter()
        .zip(&grids)
        .any(|(page, grid)| grid.as_ref().is_ok_and(|it| suits(page, it)));
    if are_picked || !any_suits {
        return grids.into_iter().map(|grid| grid.map(Some)).collect();
    }
    let kept = |(page, grid): (&PageInk, Result<CardGrid>)| grid.ok().filter(|it| suits(page, it));
    Ok(pages.iter().zip(grids).map(kept).collect())
}
