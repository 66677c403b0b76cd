//! Finds the grid of every page, or asks for it.

use std::collections::BTreeSet;

use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::Pdf;
use hayro::kurbo::Size;
use rayon::prelude::*;

use super::candidates::{self, GridCandidate};
use super::grid::CardGrid;
use super::ink::PageInk;
use super::sizes::{enlarged_card, to_lengths};
use super::stated::StatedGrid;
use super::{bitmap, likely, page_list, search};
use crate::base::diag::{Diagnostic, Hint, Remedy, Result, Setting, error, hint};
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

/// The grid of each page that holds cards. `backs` are the pages that are said to be mirrored, and
/// with `are_picked` all the pages are said to hold cards.
pub fn grids(
    pages: &[PageInk],
    stated: &StatedGrid,
    backs: &BTreeSet<usize>,
    are_picked: bool,
) -> Result<Vec<Option<CardGrid>>> {
    if stated.is_placed() {
        return given(pages, stated, backs, are_picked);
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
        return given(pages, stated, backs, are_picked);
    }
    let seen = pages.iter().zip(&grids).filter(|(_, grid)| grid.is_some());
    Err(question(
        pages,
        &found,
        stated,
        seen.map(|(page, _)| page.number).collect(),
    ))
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
    let (card, own) = (to_lengths(card), to_lengths(shown.size()));
    Err(
        error!(Unsettled, "the PDF shows cards of {own}, not {card}").hint(hint![
            "to cut them as they are, give ",
            size_option(shown.size()),
            format!("; to cut {card} from the middle of each page, add "),
            Setting::Gap.to("0mm")
        ]),
    )
}

fn size_option(size: Size) -> Remedy {
    Setting::CardSize.to(CardSize::from(to_lengths(size)).as_option())
}

/// The stated grid, on the pages that it suits, or on all if it suits none.
fn given(
    pages: &[PageInk],
    stated: &StatedGrid,
    backs: &BTreeSet<usize>,
    are_picked: bool,
) -> Result<Vec<Option<CardGrid>>> {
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

/// Offers what is likeliest. `seen` are the few pages on which cards were found.
fn question(
    pages: &[PageInk],
    found: &[Vec<GridCandidate>],
    stated: &StatedGrid,
    seen: Vec<usize>,
) -> Diagnostic {
    let page = &pages[pages.len() / 2];
    let mut choices = Vec::new();
    if !seen.is_empty() {
        choices.push(Setting::Pages.to(page_list::written(seen)));
    }
    choices.extend(enlarged_card(page.bounds.size()).map(|(card, _)| size_option(card)));
    let boxes = found
        .iter()
        .filter_map(|it| it.iter().find(|it| it.is_worth_offering()));
    let is_common = |best: &&GridCandidate| {
        best.grid.slots.len() > 3 || boxes.clone().count() * 2 > pages.len()
    };
    if let Some(best) = boxes
        .clone()
        .max_by_key(|it| it.grid.slots.len())
        .filter(is_common)
    {
        choices.push(size_option(best.grid.size()));
    }
    let fitting = stated
        .card
        .and_then(|_| stated.grid(page, pages).ok())
        .map(|grid| grid.counts());
    let counts = fitting.or_else(|| likely::counts(page, pages));
    let [across, down] = counts.unwrap_or([3, 3]);
    choices.push(Setting::Grid.to(format!("{across}x{down}")));
    if counts.is_none() {
        choices.push(Setting::Grid.to("1x1"));
    }
    let cards = stated.card.map_or("cards".into(), |card| {
        format!("cards of {}", to_lengths(card))
    });
    let size = to_lengths(page.bounds.size());
    error!(
        Unsettled,
        "no marks or edges show for certain where {cards} lie on pages of {size}"
    )
    .hint(hint![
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
