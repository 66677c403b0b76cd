//! Strips: the lines, rows and pictures between which a page may break.

use std::rc::Rc;

use crate::base::geom::Length;
use crate::frame::Item;

/// Something that stays on one page. Its items are placed across, and start from its own top.
#[derive(Default)]
pub struct Strip {
    /// Dropped at the top of a page.
    pub space_before: Length,
    pub height: Length,
    pub items: Vec<Item>,
    pub keep_with_next: bool,
    /// A table's headings, to repeat above this row if it opens a page.
    pub heading: Option<Rc<Strip>>,
    /// The anchor of the section that starts here.
    pub section: Option<String>,
    /// Whether the author asks for a new page here.
    pub starts_page: bool,
    /// Whether something is drawn through the space before it, which therefore cannot grow.
    pub is_joined: bool,
}

impl Strip {
    /// Allows no break between the strips.
    pub fn keep_together(strips: &mut [Self]) {
        for strip in strips.iter_mut().rev().skip(1) {
            strip.keep_with_next = true;
        }
    }
}

/// Joins `picture` and the lines that are level with it as one strip, followed by the rest. It is
/// drawn, and so read, after the first `read_after` lines.
pub fn alongside(picture: Strip, mut lines: Vec<Strip>, read_after: usize) -> Vec<Strip> {
    let level = (1..=lines.len())
        .find(|&count| height_of(&lines[..count]) >= picture.height)
        .unwrap_or(lines.len());
    let mut rest = lines.split_off(level.max(read_after));
    let height = picture.height.max(height_of(&lines));
    let keep_with_next = lines.last().is_some_and(|last| last.keep_with_next);

    let whole = height_of(&lines);
    let later = lines.split_off(read_after);
    let later_top = whole - height_of(&later);
    let mut items = stacked(lines, Length::ZERO);
    items.extend(picture.items);
    items.extend(stacked(later, later_top));
    let joined = Strip {
        space_before: picture.space_before,
        height,
        items,
        keep_with_next,
        ..Strip::default()
    };
    rest.insert(0, joined);
    rest
}

/// The height of the strips when they are `stacked`.
pub fn height_of(strips: &[Strip]) -> Length {
    let Some(first) = strips.first() else {
        return Length::ZERO;
    };
    let mut total = Length::ZERO;
    for strip in strips {
        total += strip.space_before + strip.height;
    }
    total - first.space_before
}

/// The strips one under another, from `top`.
pub fn stacked(strips: Vec<Strip>, mut top: Length) -> Vec<Item> {
    let mut items = Vec::new();
    for (index, strip) in strips.into_iter().enumerate() {
        if index > 0 {
            top += strip.space_before;
        }
        for item in strip.items {
            items.push(item.moved(Length::ZERO, top));
        }
        top += strip.height;
    }
    items
}
