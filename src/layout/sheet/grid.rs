//! Where cards go on a sheet, and where their backs must go to meet them.

use super::registration::Registration;
use crate::geom::{Edges, Length, Rect, Size, Transform, rotation, translate};
use crate::layout::axis::{Axis, BOTTOM, LEFT, RIGHT, TOP};

/// Which way the sheet is turned over or folded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mirror {
    LeftToRight,
    TopToBottom,
}

/// The slots for one size of card.
#[derive(Clone, Debug)]
pub struct Grid {
    pub page: Size,
    pub card: Size,
    /// Whether cards lie on their sides.
    pub turned: bool,
    pub columns: usize,
    pub rows: usize,
    pub mirror: Mirror,
    /// Whether the backs are on the same page, across a fold.
    pub folded: bool,
    /// Whether the slots are those of pre-cut stock.
    pub fixed: bool,
    /// A cutting machine's marks.
    pub registration: Option<Registration>,
    /// The trim of a full sheet's fronts.
    pub block: Rect,
    /// From one card's trim to the next, across and down.
    pub(super) spacing: Size,
    pub(super) outer_bleed: Length,
}

/// One card on one side of a sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub trim: Rect,
    /// Clockwise, in quarter turns.
    pub turns: usize,
    /// By the page's edges.
    pub bleed: Edges,
}

impl Slot {
    /// From the card's own coordinates to the page's.
    pub fn transform(&self, card: Size) -> Transform {
        let upright = self.trim.align(card, (0.5, 0.5));
        rotation(90.0 * self.turns as f32, self.trim.centre())
            .pre_concat(translate(upright.x, upright.y))
    }

    /// The bleed by the card's own edges.
    pub fn card_bleed(&self) -> Edges {
        [LEFT, TOP, RIGHT, BOTTOM].map(|edge| self.bleed[(edge + self.turns) % 4])
    }
}

impl Grid {
    /// Whether cards may leave their places in the grid. Pre-cut stock and a machine's marks both
    /// hold them there.
    pub fn slots_may_move(&self) -> bool {
        !self.fixed && self.registration.is_none()
    }

    /// How many cards a sheet holds.
    pub fn capacity(&self) -> usize {
        self.columns * self.rows
    }

    /// The bleed on an edge that has no card beside it.
    pub fn outer_bleed(&self) -> Length {
        self.outer_bleed
    }

    /// The fronts of a sheet with `count` cards on it.
    pub fn fronts(&self, count: usize) -> Vec<Slot> {
        (0..count).map(|index| self.front(index, count)).collect()
    }

    fn front(&self, index: usize, count: usize) -> Slot {
        let column = index % self.columns;
        let row = index / self.columns;
        let cell = if self.turned {
            self.card.turned()
        } else {
            self.card
        };
        let trim = cell.at(
            self.block.x + (cell.w + self.spacing.w) * column as f32,
            self.block.y + (cell.h + self.spacing.h) * row as f32,
        );

        let mut bleed = [
            self.bleed(Axis::Across, column > 0),
            self.bleed(Axis::Down, row > 0),
            self.bleed(Axis::Across, column + 1 < self.columns && index + 1 < count),
            self.bleed(Axis::Down, index + self.columns < count),
        ];
        if self.folded {
            let centre = self.page.rect().centre();
            let (edge, to_fold) = match self.mirror {
                Mirror::LeftToRight => (RIGHT, centre.x - trim.right()),
                Mirror::TopToBottom => (BOTTOM, centre.y - trim.bottom()),
            };
            bleed[edge] = bleed[edge].min(to_fold);
        }
        Slot {
            trim,
            turns: usize::from(self.turned),
            bleed,
        }
    }

    /// Towards another card, bleed may use only half of the space between them.
    fn bleed(&self, axis: Axis, has_neighbour: bool) -> Length {
        if has_neighbour {
            self.outer_bleed.min(self.spacing[axis] / 2.0)
        } else {
            self.outer_bleed
        }
    }

    /// Where the back of `front` goes, turned so that it is upright on the cut card.
    pub fn behind(&self, front: &Slot) -> Slot {
        let mut back = *front;
        match self.mirror {
            Mirror::LeftToRight => {
                back.trim.x = self.page.w - front.trim.right();
                back.bleed.swap(LEFT, RIGHT);
                back.turns = (4 - front.turns) % 4;
            }
            Mirror::TopToBottom => {
                back.trim.y = self.page.h - front.trim.bottom();
                back.bleed.swap(TOP, BOTTOM);
                back.turns = (6 - front.turns) % 4;
            }
        }
        back
    }
}
