//! Where the parts of lists and tables stand across a column of text. Cards and the rules both
//! lay theirs out here, and differ only in how they draw them and break them between pages.

mod list;
mod table;

pub use list::{HangingList, list_label};
pub use table::{TableColumns, Widths, cell_align, column_widths};

use crate::base::geom::Length;
use crate::deck::Align;

/// A part of the width of a page or a card.
#[derive(Clone, Copy)]
pub struct Lane {
    /// Its left edge.
    pub x: Length,
    pub width: Length,
    /// Whether it is read from the right.
    pub is_rtl: bool,
}

impl Lane {
    /// The part that is `width` wide, and starts `from` its reading edge.
    pub fn part(self, from: Length, width: Length) -> Self {
        let from_left = if self.is_rtl {
            self.width - from - width
        } else {
            from
        };
        Self {
            x: self.x + from_left,
            width,
            ..self
        }
    }

    /// Deep nesting stops indenting before it squeezes out the words, whose type is `em` high.
    pub fn indented(self, by: Length, em: Length) -> Self {
        let by = by.min(self.width * 0.4);
        if self.width - by < em * 3.0 {
            return self;
        }
        self.part(by, self.width - by)
    }

    /// The side at which it is read first.
    pub fn start_side(self) -> Align {
        if self.is_rtl {
            Align::Right
        } else {
            Align::Left
        }
    }

    /// The other side.
    pub fn end_side(self) -> Align {
        if self.is_rtl {
            Align::Left
        } else {
            Align::Right
        }
    }
}
