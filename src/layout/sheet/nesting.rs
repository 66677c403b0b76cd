//! Rows or columns of round and hexagonal pieces that nest, as in a honeycomb.

use crate::base::geom::{Contour, FLATS_TO_POINTS, Size};
use crate::layout::axis::Axis;

/// Every second line of a grid is shifted by half a step, and fits into the hollows of the last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nesting {
    /// The way that the lines run, and are shifted.
    pub along: Axis,
    /// Whether the shifted lines lose their last piece, for want of room.
    pub is_short: bool,
}

impl Nesting {
    /// The ways in which pieces can nest, when each lies in a box of `cell`.
    pub fn all(contour: Contour, cell: Size) -> Vec<Self> {
        let mut ways = Vec::new();
        for along in Axis::BOTH {
            // Hexagons go flat side to flat side.
            if contour.is_shaped() && cell[along] == cell.short_side() {
                ways.extend([false, true].map(|is_short| Self { along, is_short }));
            }
        }
        ways
    }

    /// From one column to the next and one row to the next, given that of a straight grid.
    pub fn pitch(self, mut straight: Size) -> Size {
        straight[self.along.other()] = straight[self.along] * FLATS_TO_POINTS;
        straight
    }

    /// How far the shifted lines reach past the others.
    pub fn overhang(self, pitch: Size) -> Size {
        let mut overhang = Size::default();
        if !self.is_short {
            overhang[self.along] = pitch[self.along] / 2.0;
        }
        overhang
    }

    /// How far the piece in this column and row is shifted.
    pub fn shift(self, pitch: Size, place: [usize; 2]) -> Size {
        let mut shift = Size::default();
        if self.is_shifted(place) {
            shift[self.along] = pitch[self.along] / 2.0;
        }
        shift
    }

    /// Whether a grid of these columns and rows has no piece at `place`.
    pub fn omits(self, lines: [usize; 2], place: [usize; 2]) -> bool {
        let is_last = self.along.pick(place) + 1 == self.along.pick(lines);
        self.is_short && is_last && self.is_shifted(place)
    }

    /// How many places it omits.
    pub fn omitted(self, lines: [usize; 2]) -> usize {
        if self.is_short {
            self.along.other().pick(lines) / 2
        } else {
            0
        }
    }

    /// Whether the piece at `place` touches the one `step` away, which is one line at most.
    pub fn touches(self, place: [usize; 2], step: [isize; 2]) -> bool {
        let away = if self.is_shifted(place) { -1 } else { 1 };
        self.along.other().pick(step) == 0 || self.along.pick(step) != away
    }

    fn is_shifted(self, place: [usize; 2]) -> bool {
        self.along.other().pick(place) % 2 == 1
    }
}
