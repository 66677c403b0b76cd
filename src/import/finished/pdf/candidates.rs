//! The grids that one page's lines and boxes could mean, each weighed against its ink.

use super::grid::{self, CardGrid, Evidence, GridFit};
use super::ink::PageInk;
use super::rulings;
use super::shapes::ends;
use super::sizes::{is_card_sized, known_card};
use super::stated::StatedGrid;
use crate::base::limits;

/// A grid that a page may have.
pub struct GridCandidate {
    pub grid: CardGrid,
    pub fit: GridFit,
    pub is_known_size: bool,
}

impl GridCandidate {
    /// Whether cut marks show it.
    pub fn is_marked(&self) -> bool {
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
        // Cards of a known size may have other things among them, which are then told of.
        let is_mixed =
            self.is_known_size && self.grid.evidence == Evidence::Edges && self.fit.filled > 2;
        self.fit.filled > 0
            && self.fit.cut_text < cut_text
            && (self.fit.between < between || is_mixed)
    }

    /// Whether the page alone is enough to show that these are cards.
    pub fn is_sure(&self, page: &PageInk) -> bool {
        let size = self.grid.size();
        let share = size.area() * self.grid.slots.len() as f64 / page.bounds.area();
        let packing = size.area() * self.grid.slots.len() as f64 / self.grid.block().area();
        let is_sheet = self.grid.slots.len() > 1 && share > 0.25 && packing > 0.5;
        let is_shaped = size.min_side() > 18.0 && size.aspect_ratio_width().ln().abs() < 1.1;
        if !is_card_sized(size) || self.fit.missed > 3 {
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
        self.fit.outside < 0.3 && self.fit.missed <= 3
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
pub fn of_page(page: &PageInk, stated: &StatedGrid) -> Vec<GridCandidate> {
    let mut grids = rulings::grids(page);
    let folded = grids.iter().filter_map(|grid| unfolded(grid, page));
    grids.extend(Vec::from_iter(folded));
    grids.extend(grid::of_boxes(page));
    let mut found = Vec::new();
    let is_stated = stated.card.is_some() || stated.counts.is_some();
    grids.retain(|grid| {
        grid.slots.len() <= limits::PAGE_CARDS && (is_stated || is_card_sized(grid.size()))
    });
    for grid in grids {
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
    let has_fold = |axis: &usize| {
        let middle = ends(page.bounds, *axis)[1] / 2.0;
        page.shapes.lines[*axis]
            .iter()
            .any(|line| (line.at - middle).abs() < 0.3)
    };
    let others = (0..2)
        .filter(has_fold)
        .map(|axis| grid.mirrored(page.bounds, axis));
    let block = grid.block().inflate(-1.0, -1.0);
    let mut others = others.filter(|it| !it.block().overlaps(block));
    let other = others.find(|it| grid.evidence == Evidence::Marks && it.fit(page).filled > 0)?;
    Some(CardGrid::new(
        [&grid.slots[..], &other.slots].concat(),
        grid.evidence,
    ))
}
