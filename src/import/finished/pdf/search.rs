//! Chooses each page's grid from those that its lines and boxes could mean.
//!
//! A page is first judged alone. The pages that are sure of their grids then settle the others:
//! a last page with one card, or backs that have no marks.

use hayro::kurbo::Size;

use super::grid::{self, CardGrid, Evidence, GridFit, is_same_size};
use super::ink::PageInk;
use super::looks;
use super::rulings;
use super::sizes::{is_card_sized, known_card};
use super::stated::StatedGrid;

/// A grid that a page may have.
pub struct GridCandidate {
    pub grid: CardGrid,
    fit: GridFit,
    is_known_size: bool,
}

impl GridCandidate {
    fn is_marked(&self) -> bool {
        self.grid.evidence == Evidence::Marks
    }

    /// Whether its cuts spare the text, and leave none between the cards.
    fn is_possible(&self) -> bool {
        let is_trusted = self.is_marked() || self.is_known_size;
        let (cut_text, between) = if is_trusted {
            (0.02, 0.03)
        } else {
            (0.01, 0.004)
        };
        self.fit.filled > 0 && self.fit.cut_text < cut_text && self.fit.between < between
    }

    /// Whether the page alone is enough to show that these are cards.
    fn is_sure(&self, page: &PageInk) -> bool {
        let size = self.grid.size();
        let share = size.area() * self.grid.slots.len() as f64 / page.bounds.area();
        let packing = size.area() * self.grid.slots.len() as f64 / self.grid.block().area();
        let is_sheet = self.grid.slots.len() > 1 && share > 0.25 && packing > 0.5;
        let is_shaped = size.min_side() > 18.0 && size.aspect_ratio_width().ln().abs() < 1.1;
        if !is_card_sized(size) {
            false
        } else if self.is_known_size {
            self.fit.outside < 0.7
        } else if self.is_marked() {
            is_shaped && self.fit.outside < 0.1
        } else {
            is_shaped && is_sheet && self.fit.outside < 0.1 && !self.fit.is_on_picture
        }
    }

    /// Whether a user might be asked if these are the cards.
    pub fn is_worth_offering(&self) -> bool {
        self.fit.outside < 0.3
    }

    /// The greater is the likelier. Marks beat edges, since art may bleed beyond the cut.
    fn rank(&self) -> impl Ord + use<> {
        let is_several = self.fit.filled > 1;
        (
            self.fit.outside < 0.1,
            is_several && self.is_marked(),
            is_several && self.is_known_size,
            self.fit.filled,
            self.is_marked(),
            self.is_known_size,
            self.grid.evidence != Evidence::UnseenEdges,
            self.grid.bleed.is_none(),
            (self.grid.size().area() / 10.0) as u64,
            self.grid.slots.len(),
        )
    }
}

/// The possible grids of a page that agree with what the user said, the likeliest first.
pub fn candidates(page: &PageInk, stated: &StatedGrid) -> Vec<GridCandidate> {
    let mut grids = rulings::grids(page);
    let folded = grids.iter().filter_map(|grid| unfolded(grid, page));
    grids.extend(Vec::from_iter(folded));
    grids.extend(grid::of_boxes(page));
    let mut found = Vec::new();
    for grid in grids.into_iter().filter(|grid| grid.slots.len() <= 400) {
        let Some(grid) = stated.without_bleed(grid) else {
            continue;
        };
        found.push(GridCandidate {
            fit: grid.fit(page),
            is_known_size: stated.card.is_some() || known_card(grid.size()).is_some(),
            grid,
        });
    }
    found.retain(GridCandidate::is_possible);
    // Lines within the cards' design can look like marks, but leave more of the page out.
    let sure = found.iter().filter(|it| it.is_sure(page));
    let least = sure
        .map(|it| it.fit.stray)
        .reduce(f64::min)
        .unwrap_or(f64::MAX);
    let is_whole =
        |it: &GridCandidate| it.fit.stray < least + 10.0 || it.is_marked() && it.is_known_size;
    found.sort_by_key(|it| std::cmp::Reverse((is_whole(it), it.rank())));
    found
}

/// A sheet that is folded needs marks on only one half. This adds the other, if it has cards.
fn unfolded(grid: &CardGrid, page: &PageInk) -> Option<CardGrid> {
    let others = [0, 1].map(|axis| grid.mirrored(page.bounds, axis));
    let block = grid.block().inflate(-1.0, -1.0);
    let mut others = others.into_iter().filter(|it| !it.block().overlaps(block));
    let other = others.find(|it| grid.evidence == Evidence::Marks && it.fit(page).filled > 0)?;
    Some(CardGrid::new(
        [&grid.slots[..], &other.slots].concat(),
        grid.evidence,
    ))
}

/// The grid of each page that has one.
pub fn settle(
    pages: &[PageInk],
    found: &[Vec<GridCandidate>],
    stated: &StatedGrid,
) -> Vec<Option<CardGrid>> {
    let alone = |(page, found): (&PageInk, &Vec<GridCandidate>)| {
        let is_stated = |it: &GridCandidate| stated.counts == Some(it.grid.counts());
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
            Some(own) => Some(behind_marks(&own, index, pages, &sure).unwrap_or(own)),
            None => borrowed(index, pages, &sure),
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
) -> Option<CardGrid> {
    let marked = sure[index.checked_sub(1)?].as_ref()?;
    let is_marked = marked.evidence == Evidence::Marks && own.evidence != Evidence::Marks;
    let is_larger =
        own.size().area() > marked.size().area() * 1.05 && known_card(own.size()).is_none();
    let is_behind = is_marked && is_larger && own.slots.len() == marked.slots.len();
    is_behind.then(|| borrowed(index, pages, sure))?
}

/// The grid of a neighbour, for a page that shows none but has its ink just where that has cards.
fn borrowed(index: usize, pages: &[PageInk], sure: &[Option<CardGrid>]) -> Option<CardGrid> {
    let page = &pages[index];
    let nearest = (0..index).rev().chain(index + 1..pages.len());
    let mut lenders =
        nearest.filter(|other| is_same_size(pages[*other].bounds.size(), page.bounds.size()));
    let (lender, lent) = lenders.find_map(|other| Some((other, sure[other].as_ref()?)))?;
    let grid = CardGrid {
        evidence: Evidence::Borrowed,
        bleed: None,
        ..better_of(lent.mirrored(page.bounds, 0), lent.clone(), page)
    };
    let fit = grid.fit(page);
    let is_clean = fit.cut_text == 0.0 && fit.outside < 0.02 && fit.filled * 2 > grid.slots.len();
    // A cover or a board would fit any grid, but would not be the same in each slot.
    let is_next = lender.abs_diff(index) == 1;
    let is_cards =
        is_next && !fit.is_on_picture && grid.slots.len() > 2 || looks::is_uniform(&grid, page);
    (is_clean && is_cards).then_some(grid)
}

/// The first of two grids, unless the second leaves clearly less of the page out.
pub fn better_of(first: CardGrid, second: CardGrid, page: &PageInk) -> CardGrid {
    let (a, b) = (first.fit(page), second.fit(page));
    if b.cut_text < a.cut_text || b.stray + 1.0 < a.stray {
        second
    } else {
        first
    }
}
