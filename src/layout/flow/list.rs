//! The bullets and numbers of a list, which hang beside its items.

use super::Lane;
use crate::base::geom::Length;
use crate::markup::{Inline, List};

/// Where a list's labels and its items stand.
#[derive(Clone, Copy)]
pub struct HangingList {
    pub label: Lane,
    pub item: Lane,
    /// Whether a label has room on its item's first line. If not, it takes a line of its own.
    pub shares_line: bool,
}

impl HangingList {
    /// For labels up to `widest`, which stand a `gap` before words whose type is `em` high.
    pub fn new(lane: Lane, widest: Length, gap: Length, em: Length) -> Self {
        let item = lane.indented(widest + gap, em);
        let shares_line = lane.width - item.width > widest;
        Self {
            label: if shares_line {
                lane.part(Length::ZERO, widest)
            } else {
                lane
            },
            item,
            shares_line,
        }
    }
}

/// The label of the item at `index`, in a list that is inside `depth` others.
pub fn list_label(list: &List, index: usize, depth: usize, is_rtl: bool) -> [Inline; 1] {
    let label = list.label(index, depth);
    // The mark keeps a number's full stop on the side of its text.
    let needs_mark = is_rtl && list.number(index).is_some();
    let mark = if needs_mark { "\u{200f}" } else { "" };
    [Inline::plain(format!("{mark}{label}"))]
}
