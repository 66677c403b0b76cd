//! Finds the grid of every page, or asks for it.

use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::Pdf;
use rayon::prelude::*;

use std::collections::BTreeSet;

use super::grid::CardGrid;
use super::ink::PageInk;
use super::search::{self, GridCandidate};
use super::sizes::{is_card_sized, to_lengths};
use super::stated::StatedGrid;
use super::{bitmap, likely, page_list};
use crate::base::diag::{Diagnostic, Hint, Result, Setting, error, hint};
use crate::base::geom::CardSize;
use crate::base::limits;

/// What the pages with these numbers draw.
pub fn read(pdf: &Pdf, numbers: &BTreeSet<usize>, stated: &StatedGrid) -> Result<Vec<PageInk>> {
    let pages = &pdf.pages()[..];
    let read = |cache: &mut _, &number: &usize| {
        let source = &pages[number - 1];
        let mut page = PageInk::read(source, number, cache);
        if page.pixels > limits::PIXELS {
            let limit = limits::PIXELS / 1_000_000;
            let fault = error!(Limit, "page {number} has a picture over the limit of {limit} megapixels");
            return Err(fault.hint(hint!["leave it out with ", Setting::Pages]));
        }
        let is_one_card = stated.single_card(&page).or(stated.scaled_card(&page)).is_some() || stated.counts == Some([1, 1]);
        if !is_one_card && bitmap::sheet_picture(&page).is_some() {
            let traces = !stated.is_placed() && page.content().count() < 100;
            bitmap::look_at(source, &mut page, traces);
        } else if page.has_flat_image {
            bitmap::look_at(source, &mut page, false);
        }
        Ok(page)
    };
    let numbers = Vec::from_iter(numbers);
    let inks: Vec<_> = numbers.into_par_iter().map_init(InterpreterCache::new, read).collect();
    inks.into_iter().collect()
}

/// The grid of each page that holds cards. `backs` are the pages that are said to be mirrored, and
/// with `are_picked` all the pages are said to hold cards.
pub fn grids(pages: &[PageInk], stated: &StatedGrid, backs: &BTreeSet<usize>, are_picked: bool) -> Result<Vec<Option<CardGrid>>> {
    if stated.is_placed() {
        return given(pages, stated, backs, are_picked);
    }
    let found: Vec<_> = pages.par_iter().map(|page| search::candidates(page, stated)).collect();
    let grids = search::settle(pages, &found, stated);
    let cards: usize = grids.iter().flatten().map(|grid| grid.slots.len()).sum();
    let is_missed = |(page, grid): &(&PageInk, &Option<CardGrid>)| grid.is_none() && page.content().next().is_some();
    let missed = pages.iter().zip(&grids).filter(is_missed).count();
    if cards > 0 && (cards >= missed * 2 || are_picked) {
        return Ok(grids);
    }
    if let Some(scaled) = pages.iter().map(|page| stated.scaled_card(page).map(Some)).collect() {
        return Ok(scaled);
    }
    if stated.counts.is_some() {
        return given(pages, stated, backs, are_picked);
    }
    let seen = pages.iter().zip(&grids).filter(|(_, grid)| grid.is_some());
    Err(question(pages, &found, stated, seen.map(|(page, _)| page.number).collect()))
}

/// The stated grid, on the pages that it suits, or on all if it suits none.
fn given(pages: &[PageInk], stated: &StatedGrid, backs: &BTreeSet<usize>, are_picked: bool) -> Result<Vec<Option<CardGrid>>> {
    let place = |page: &PageInk| {
        let grid = stated.grid(page, pages)?;
        let mirrored = grid.mirrored(page.bounds, 0);
        Ok(match backs.contains(&page.number) {
            true => search::better_of(mirrored, grid, page),
            false => grid,
        })
    };
    let grids: Vec<Result<CardGrid>> = pages.par_iter().map(place).collect();
    let suits = |page: &PageInk, grid: &CardGrid| grid.fit(page).cut_text < 0.005;
    let any_suits = pages.iter().zip(&grids).any(|(page, grid)| grid.as_ref().is_ok_and(|it| suits(page, it)));
    if are_picked || !any_suits {
        return grids.into_iter().map(|grid| grid.map(Some)).collect();
    }
    let kept = |(page, grid): (&PageInk, Result<CardGrid>)| grid.ok().filter(|it| suits(page, it));
    Ok(pages.iter().zip(grids).map(kept).collect())
}

/// Offers what is likeliest. `seen` are the few pages on which cards were found.
fn question(pages: &[PageInk], found: &[Vec<GridCandidate>], stated: &StatedGrid, seen: Vec<usize>) -> Diagnostic {
    let page = &pages[pages.len() / 2];
    let mut choices = Vec::new();
    if !seen.is_empty() {
        choices.push(Setting::Pages.to(page_list::written(seen)));
    }
    let boxes = found.iter().filter_map(|it| it.iter().find(|it| it.is_worth_offering()));
    if let Some(best) = boxes.max_by_key(|it| it.grid.slots.len()).filter(|it| is_card_sized(it.grid.size())) {
        choices.push(Setting::CardSize.to(CardSize::from(to_lengths(best.grid.size())).as_option()));
    }
    let fitting = stated.card.and_then(|_| stated.grid(page, pages).ok()).map(|grid| grid.counts());
    let counts = fitting.or_else(|| likely::counts(page, pages));
    let [across, down] = counts.unwrap_or([3, 3]);
    choices.push(Setting::Grid.to(format!("{across}x{down}")));
    if counts.is_none() {
        choices.push(Setting::Grid.to("1x1"));
    }
    let cards = stated.card.map_or("cards".into(), |card| format!("cards of {}", to_lengths(card)));
    let size = to_lengths(page.bounds.size());
    error!(Unsettled, "no marks or edges show for certain where {cards} lie on pages of {size}").hint(hint![
        "try ",
        Hint::joined(choices, " or "),
        "; a grid is columns x rows, and ",
        Setting::CardSize,
        ", ",
        Setting::Origin,
        " and ",
        Setting::Gap,
        " place it exactly"
    ])
}
