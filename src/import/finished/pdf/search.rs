//! Chooses each page's grid from those that its lines and boxes could mean.
//!
//! A page is first judged alone. The pages that are sure of their grids then settle the others:
//! a last page with one card, or backs that have no marks.

use hayro::kurbo::Size;

use super::candidates::GridCandidate;
use super::grid::{CardGrid, Evidence, is_same_size};
use super::ink::PageInk;
use super::looks;
use super::shapes::enclosing;
use super::sizes::known_card;
use super::stated::StatedGrid;

/// The grid of each page that has one.
pub fn settle(
    pages: &[PageInk],
    found: &[Vec<GridCandidate>],
    stated: &StatedGrid,
) -> Vec<Option<CardGrid>> {
    let alone = |(page, found): (&PageInk, &Vec<GridCandidate>)| {
        let is_stated =
            |it: &GridCandidate| stated.counts == Some(it.grid.counts()) && it.is_worth_offering();
        let agrees = |it: &GridCandidate| stated.counts.is_none() && it.is_sure(page);
        let mut sure = found.iter().filter(|it| is_stated(it) || agrees(it));
        match stated.single_card(page) {
            Some(whole) if whole.evidence == Evidence::TrimBox => Some(whole),
            // The frames and panels of a card's own design are not cuts.
            Some(whole) => Some(
                sure.find(|it| is_cut_from(it, page))
                    .map_or(whole, |it| it.grid.clone()),
            ),
            None => sure.next().map(|it| it.grid.clone()),
        }
    };
    let sure = Vec::from_iter(pages.iter().zip(found).map(alone));
    let models = models(pages, &sure);
    let mut grids = Vec::new();
    for (index, page) in pages.iter().enumerate() {
        let own = own_grid(page, sure[index].as_ref(), &found[index], &models);
        grids.push(match own {
            Some(own) => Some(behind_marks(&own, index, pages, &sure, stated).unwrap_or(own)),
            None => borrowed(index, pages, &sure, stated),
        });
    }
    grids
}

/// Whether a page that could be one card is rather to be cut along these lines.
fn is_cut_from(candidate: &GridCandidate, page: &PageInk) -> bool {
    let is_most = candidate.grid.block().area() > page.bounds.area() * 0.4;
    let is_page_known = known_card(page.bounds.size()).is_some();
    let is_one = candidate.grid.slots.len() == 1;
    let is_shown = candidate.is_marked() && is_one || candidate.is_known_size && !is_page_known;
    is_most && is_shown && candidate.fit.outside < 0.02
}

/// A size of card that some pages are sure of.
struct ModelGrid<'a> {
    size: Size,
    /// Its grid with the most slots.
    grid: &'a CardGrid,
    page: Size,
    is_marked: bool,
    slots: usize,
}

/// The best shown first.
fn models<'a>(pages: &[PageInk], sure: &'a [Option<CardGrid>]) -> Vec<ModelGrid<'a>> {
    let mut models: Vec<ModelGrid> = Vec::new();
    for (page, grid) in pages.iter().zip(sure) {
        let Some(grid) = grid else { continue };
        let size = grid.size();
        let known = models.iter().position(|it| is_same_size(it.size, size));
        let index = known.unwrap_or(models.len());
        if known.is_none() {
            let page = page.bounds.size();
            models.push(ModelGrid {
                size,
                grid,
                page,
                is_marked: false,
                slots: 0,
            });
        }
        let model = &mut models[index];
        model.is_marked |= matches!(grid.evidence, Evidence::Marks | Evidence::TrimBox);
        model.slots += grid.slots.len();
        if grid.slots.len() > model.grid.slots.len() {
            model.grid = grid;
        }
    }
    models.sort_by_key(|it| {
        (
            !it.is_marked,
            known_card(it.size).is_none(),
            usize::MAX - it.slots,
        )
    });
    models
}

/// The grid that the page itself shows, in the light of the others.
fn own_grid(
    page: &PageInk,
    sure: Option<&CardGrid>,
    found: &[GridCandidate],
    models: &[ModelGrid],
) -> Option<CardGrid> {
    for model in models {
        if sure.is_some_and(|grid| is_same_size(grid.size(), model.size)) {
            break;
        }
        let is_sized = |it: &&GridCandidate| {
            let is_cut = it.fit.outside < 0.1 || sure.is_none() && it.fit.outside < 1.5;
            let is_cut = is_cut && it.fit.missed <= 3;
            is_same_size(it.grid.size(), model.size) && is_cut
        };
        let is_sheet = sure
            .is_none_or(|grid| !matches!(grid.evidence, Evidence::WholePage | Evidence::TrimBox));
        if let Some(same) = found.iter().find(is_sized).filter(|_| is_sheet) {
            return Some(same.grid.clone());
        }
        if let Some(resized) = sure.and_then(|grid| concentric(grid, model, page)) {
            return Some(resized);
        }
    }
    sure.cloned()
}

/// Backs are often a little larger or smaller than their fronts, and are cut with them.
fn concentric(grid: &CardGrid, model: &ModelGrid, page: &PageInk) -> Option<CardGrid> {
    let is_near = (grid.size().area() / model.size.area()).ln().abs() < 0.4;
    let sides = [0, 1].map(|axis| model.grid.mirrored(page.bounds, axis));
    let lines_up = |side: &CardGrid| grid.slots.iter().all(|slot| side.has_centre_of(*slot));
    let is_behind = sides.iter().chain([model.grid]).any(lines_up);
    let is_stated = matches!(grid.evidence, Evidence::Marks | Evidence::TrimBox);
    let resized = CardGrid {
        bleed: None,
        ..grid.resized(model.size)
    };
    let is_cut = is_near && is_behind && !is_stated && is_same_size(model.page, page.bounds.size());
    (is_cut && resized.fit(page).cut_text == 0.0).then_some(resized)
}

/// The marked grid of the page before, for a page that has as many larger slots and no marks.
fn behind_marks(
    own: &CardGrid,
    index: usize,
    pages: &[PageInk],
    sure: &[Option<CardGrid>],
    stated: &StatedGrid,
) -> Option<CardGrid> {
    let marked = sure[index.checked_sub(1)?].as_ref()?;
    let is_marked = marked.evidence == Evidence::Marks && own.evidence != Evidence::Marks;
    let is_larger =
        own.size().area() > marked.size().area() * 1.05 && known_card(own.size()).is_none();
    let is_behind = is_marked && is_larger && own.slots.len() == marked.slots.len();
    is_behind.then(|| borrowed(index, pages, sure, stated))?
}

/// The grid of a neighbour, for a page that shows none but has its ink just where that has cards.
fn borrowed(
    index: usize,
    pages: &[PageInk],
    sure: &[Option<CardGrid>],
    stated: &StatedGrid,
) -> Option<CardGrid> {
    let page = &pages[index];
    let nearest = (0..index).rev().chain(index + 1..pages.len());
    let mut lenders =
        nearest.filter(|other| is_same_size(pages[*other].bounds.size(), page.bounds.size()));
    let (lender, lent) = lenders.find_map(|other| Some((other, sure[other].as_ref()?)))?;
    let grid = CardGrid {
        evidence: Evidence::Borrowed,
        bleed: None,
        ..behind(lent, page, stated)
    };
    let fit = grid.fit(page);
    let is_next = lender.abs_diff(index) == 1;
    if is_next && stated.backs.contains(&page.number) && fit.cut_text == 0.0 {
        return Some(grid);
    }
    let is_clean = fit.cut_text == 0.0 && fit.outside < 0.02 && fit.filled * 2 > grid.slots.len();
    // A cover or a board would fit any grid, but would not be the same in each slot.
    let is_cards =
        is_next && !fit.is_on_picture && grid.slots.len() > 2 || looks::is_uniform(&grid, page);
    (is_clean && is_cards).then_some(grid)
}

/// A grid of fronts as it lies on a page of their backs.
pub fn behind(grid: &CardGrid, page: &PageInk, stated: &StatedGrid) -> CardGrid {
    let axis = stated.turning_axis(page).unwrap_or_default();
    better_of(grid.mirrored(page.bounds, axis), grid.clone(), page)
}

/// The first of two grids, unless the second leaves clearly less of the page out, or only the
/// second has the ink in its middle.
fn better_of(first: CardGrid, second: CardGrid, page: &PageInk) -> CardGrid {
    let (a, b) = (first.fit(page), second.fit(page));
    let inked = enclosing(page.content().map(|ink| ink.rect)).unwrap_or_default();
    let off_centre = |grid: &CardGrid| {
        let apart = grid.block().center() - inked.center();
        [apart.x.abs(), apart.y.abs()]
    };
    let mut axes = off_centre(&first).into_iter().zip(off_centre(&second));
    let is_centred = axes.any(|(first, second)| first > 1.0 && second < 0.2);
    let is_no_worse = b.cut_text <= a.cut_text && b.stray < a.stray + 1.0;
    if b.cut_text < a.cut_text || b.stray + 1.0 < a.stray || is_centred && is_no_worse {
        second
    } else {
        first
    }
}
