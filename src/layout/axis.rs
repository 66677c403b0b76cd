//! The two directions of a page, for sums that are the same across and down.

use std::ops::{Index, IndexMut};

use crate::base::geom::{Length, Point, Rect, Size, point};

/// A direction on the page. It indexes a `Size`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    Across,
    Down,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::Across, Self::Down];

    /// The axis at right angles to this one.
    pub fn other(self) -> Self {
        self.pick([Self::Down, Self::Across])
    }

    /// The one of a pair that belongs to this axis.
    pub fn pick<T>(self, [across, down]: [T; 2]) -> T {
        match self {
            Self::Across => across,
            Self::Down => down,
        }
    }

    /// The point `distance` to the right of `from`, or below it.
    pub fn step(self, from: Point, distance: Length) -> Point {
        match self {
            Self::Across => point(from.x + distance, from.y),
            Self::Down => point(from.x, from.y + distance),
        }
    }

    /// The left or top of `area`.
    pub fn start_of(self, area: Rect) -> Length {
        self.pick([area.x, area.y])
    }

    /// The right or bottom of `area`.
    pub fn end_of(self, area: Rect) -> Length {
        self.pick([area.right(), area.bottom()])
    }
}

impl Index<Axis> for Size {
    type Output = Length;

    fn index(&self, axis: Axis) -> &Length {
        axis.pick([&self.w, &self.h])
    }
}

impl IndexMut<Axis> for Size {
    fn index_mut(&mut self, axis: Axis) -> &mut Length {
        axis.pick([&mut self.w, &mut self.h])
    }
}

// Where each side of a rectangle is in `Edges`.
pub const LEFT: usize = 0;
pub const TOP: usize = 1;
pub const RIGHT: usize = 2;
pub const BOTTOM: usize = 3;
