//! Bands: the lines, rows and pictures between which a page may break.

use std::rc::Rc;

use crate::base::geom::Length;
use crate::frame::Item;

/// A horizontal slice of a column that is never split. Its items are positioned from the left of
/// the text area and from its own top.
#[derive(Clone, Default)]
pub struct Band {
    /// Dropped at the top of a page.
    pub space_before: Length,
    pub height: Length,
    pub items: Vec<Item>,
    pub keep_with_next: bool,
    /// The header row to repeat above this row of a table, if it opens a page.
    pub table_header: Option<Rc<Band>>,
    /// The anchor of the section that starts here.
    pub section: Option<String>,
    /// Whether the author asks for a new page here.
    pub starts_page: bool,
    /// Whether something is drawn through the space before it, which therefore cannot grow.
    pub is_joined: bool,
}

impl Band {
    /// A band with no space before it, after which a page may break.
    pub fn new(height: Length, items: Vec<Item>) -> Self {
        Self {
            height,
            items,
            ..Self::default()
        }
    }

    /// The same, with this much space before it.
    pub fn spaced(mut self, space_before: Length) -> Self {
        self.space_before = space_before;
        self
    }

    /// Allows no break between the bands.
    pub fn keep_together(bands: &mut [Self]) {
        for band in bands.iter_mut().rev().skip(1) {
            band.keep_with_next = true;
        }
    }
}

/// Joins `picture` and the lines that are level with it as one band, followed by the rest. The
/// picture is drawn, and so read, after the first `read_after` lines.
pub fn alongside(picture: Band, mut lines: Vec<Band>, read_after: usize) -> Vec<Band> {
    let level = (1..=lines.len())
        .find(|&count| height_of(&lines[..count]) >= picture.height)
        .unwrap_or(lines.len());
    let mut rest = lines.split_off(level.max(read_after));
    let keep_with_next = lines.last().is_some_and(|last| last.keep_with_next);

    let whole = height_of(&lines);
    let later = lines.split_off(read_after);
    let later_top = whole - height_of(&later);
    let mut items = stacked(lines, Length::ZERO);
    items.extend(picture.items);
    items.extend(stacked(later, later_top));
    let mut joined = Band::new(picture.height.max(whole), items).spaced(picture.space_before);
    joined.keep_with_next = keep_with_next;
    rest.insert(0, joined);
    rest
}

/// The height of the bands when they are `stacked`.
pub fn height_of(bands: &[Band]) -> Length {
    let Some(first) = bands.first() else {
        return Length::ZERO;
    };
    let mut total = Length::ZERO;
    for band in bands {
        total += band.space_before + band.height;
    }
    total - first.space_before
}

/// The bands one under another, from `top`.
pub fn stacked(bands: Vec<Band>, mut top: Length) -> Vec<Item> {
    let mut items = Vec::new();
    for (index, band) in bands.into_iter().enumerate() {
        if index > 0 {
            top += band.space_before;
        }
        for item in band.items {
            items.push(item.moved(Length::ZERO, top));
        }
        top += band.height;
    }
    items
}

/// The items as decoration: without their links, or their place in the reading structure.
pub fn untagged(items: Vec<Item>) -> Vec<Item> {
    let mut plain = Vec::with_capacity(items.len());
    for item in items {
        match item {
            Item::Tagged(_, content) => plain.extend(content),
            Item::Link(..) => {}
            other => plain.push(other),
        }
    }
    plain
}
