//! Where cards go on a sheet, and where their backs must go to meet them.

use super::nesting::Nesting;
use super::registration::Registration;
use crate::base::geom::{
    CardSize, Contour, Edges, Length, Rect, Size, Transform, rotation, translate,
};
use crate::layout::axis::{Axis, BOTTOM, LEFT, RIGHT, TOP};

/// The slots for one size of card.
#[derive(Clone, Debug)]
pub struct SheetGrid {
    pub page: Size,
    pub card: Size,
    pub contour: Contour,
    /// Whether cards lie on their sides.
    pub turned: bool,
    pub columns: usize,
    pub rows: usize,
    pub(super) nesting: Option<Nesting>,
    /// The axis that is reversed when the sheet is turned over or folded.
    pub mirror: Axis,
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
    /// From one column to the next, and one row to the next.
    pub(super) pitch: Size,
    /// The bleed on an edge that has no card beside it.
    pub(super) outer_bleed: Length,
}

/// One card on one side of a sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SheetSlot {
    pub trim: Rect,
    /// Clockwise, in quarter turns.
    pub turns: usize,
    /// On each side, as the page has them and not as the card does.
    pub bleed: Edges,
}

impl SheetSlot {
    /// From the card's own coordinates to the page's.
    pub fn transform(&self, card: Size) -> Transform {
        let upright = self.trim.align(card, (0.5, 0.5));
        rotation(90.0 * self.turns as f32, self.trim.centre())
            .pre_concat(translate(upright.x, upright.y))
    }

    /// The bleed on each of the card's own sides.
    pub fn card_bleed(&self) -> Edges {
        [LEFT, TOP, RIGHT, BOTTOM].map(|edge| self.bleed[(edge + self.turns) % 4])
    }
}

impl SheetGrid {
    /// Whether cards may leave their places in the grid. Pre-cut stock and a machine's marks both
    /// hold them there, and circles and hexagons have no cuts that a gutter could follow.
    pub fn slots_may_move(&self) -> bool {
        !self.fixed && self.registration.is_none() && !self.contour.is_shaped()
    }

    /// The box and the outline of its cards.
    pub fn card_size(&self) -> CardSize {
        CardSize {
            size: self.card,
            contour: self.contour,
        }
    }

    /// How many cards a sheet holds.
    pub fn capacity(&self) -> usize {
        let lines = [self.columns, self.rows];
        let omitted = self.nesting.map_or(0, |nesting| nesting.omitted(lines));
        self.columns * self.rows - omitted
    }

    /// The column and row of each slot, in reading order.
    pub(super) fn places(&self) -> impl Iterator<Item = [usize; 2]> {
        let lines = [self.columns, self.rows];
        let all = (0..self.columns * self.rows).map(|at| [at % self.columns, at / self.columns]);
        let omits = move |place| {
            self.nesting
                .is_some_and(|nesting| nesting.omits(lines, place))
        };
        all.filter(move |&place| !omits(place))
    }

    /// The fronts of a full sheet.
    pub fn all_fronts(&self) -> Vec<SheetSlot> {
        self.fronts(self.capacity())
    }

    /// The fronts of a sheet with `count` cards on it.
    pub fn fronts(&self, count: usize) -> Vec<SheetSlot> {
        let places = self.places().take(count);
        places.map(|place| self.front(place, count)).collect()
    }

    fn front(&self, [column, row]: [usize; 2], count: usize) -> SheetSlot {
        let index = row * self.columns + column;
        let cell = if self.turned {
            self.card.turned()
        } else {
            self.card
        };
        let pitch = self.pitch;
        let shift = self
            .nesting
            .map(|nesting| nesting.shift(pitch, [column, row]));
        let shift = shift.unwrap_or_default();
        let trim = cell.at(
            self.block.x + pitch.w * column as f32 + shift.w,
            self.block.y + pitch.h * row as f32 + shift.h,
        );

        let mut bleed = [
            self.bleed(Axis::Across, column > 0),
            self.bleed(Axis::Down, row > 0),
            self.bleed(Axis::Across, column + 1 < self.columns && index + 1 < count),
            self.bleed(Axis::Down, index + self.columns < count),
        ];
        if self.folded {
            let edge = self.mirror.pick([RIGHT, BOTTOM]);
            let to_fold = self.page[self.mirror] / 2.0 - self.mirror.end_of(trim);
            bleed[edge] = bleed[edge].min(to_fold);
        }
        SheetSlot {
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
    pub fn behind(&self, front: &SheetSlot) -> SheetSlot {
        let mut back = *front;
        match self.mirror {
            Axis::Across => {
                back.trim.x = self.page.w - front.trim.right();
                back.bleed.swap(LEFT, RIGHT);
                back.turns = (4 - front.turns) % 4;
            }
            Axis::Down => {
                back.trim.y = self.page.h - front.trim.bottom();
                back.bleed.swap(TOP, BOTTOM);
                back.turns = (6 - front.turns) % 4;
            }
        }
        back
    }
}

/// A block of fronts in the middle of `room` or, on a folded sheet, against the fold.
pub fn place_block(room: Rect, extent: Size, mirror: Axis, is_folded: bool) -> Rect {
    let against_fold = mirror.pick([(1.0, 0.5), (0.5, 1.0)]);
    room.align(extent, if is_folded { against_fold } else { (0.5, 0.5) })
}
