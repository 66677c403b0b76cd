//! Bands: the lines, rows and pictures between which a page may break.

use std::rc::Rc;

use super::contents::Section;
use super::squeeze::{ShrinkablePicture, Squeeze};
use crate::base::color::Color;
use crate::base::geom::{Length, rect};
use crate::frame::{Item, rect_path};

/// A horizontal slice of a column that is never split. Its items are positioned from the left of
/// its column and from its own top.
#[derive(Clone, Default)]
pub struct Band {
    /// Dropped at the top of a page.
    pub space_before: Length,
    /// Before any squeeze.
    pub height: Length,
    pub items: Vec<Item>,
    /// What is drawn after the items, once the page's squeeze is known.
    pub flexible: Option<Box<FlexibleContent>>,
    /// The bars of the quotations and call-outs that it is in.
    pub bars: Vec<SideBar>,
    /// How firmly it is kept on the page of the next band.
    pub keep: Keep,
    /// The header row to repeat above this row of a table, if it opens a page.
    pub table_header: Option<Rc<Band>>,
    /// The section that starts here.
    pub section: Option<Rc<Section>>,
    /// Whether the author asks for a new page here.
    pub starts_page: bool,
    /// Whether it runs across both columns of a page that has two.
    pub spans_columns: bool,
    /// Whether it reaches into its list's indent, where a label would stand.
    pub is_outdented: bool,
}

/// How bad a page break is. Ordinary rules avoid all alike, and large print weighs each against
/// the paper that it saves.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keep {
    #[default]
    Free,
    /// Inside an entry of a table, or after a line in bold.
    Loose,
    /// A widow or an orphan, or inside something short that is read as one.
    Firm,
    /// Between pictures that are to be compared.
    Compared,
    /// After a heading.
    Heading,
    /// Between a picture and its caption.
    Always,
}

/// The part of a band that can lose height.
#[derive(Clone)]
pub enum FlexibleContent {
    Picture(ShrinkablePicture),
    /// Stacks of bands, side by side.
    Cells(Vec<Vec<Band>>),
}

/// An upright bar beside a band.
#[derive(Clone, Copy)]
pub struct SideBar {
    pub x: Length,
    pub width: Length,
    pub color: Color,
    /// Whether it goes on from the band above, through the space between them.
    pub is_continued: bool,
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

    /// Stacks of bands, side by side as one band.
    pub fn row(cells: Vec<Vec<Self>>) -> Self {
        let heights = cells.iter().map(|cell| height_of(cell));
        Self {
            height: heights.fold(Length::ZERO, Length::max),
            flexible: Some(Box::new(FlexibleContent::Cells(cells))),
            ..Self::default()
        }
    }

    /// The same, with this much space before it.
    pub fn spaced(mut self, space_before: Length) -> Self {
        self.space_before = space_before;
        self
    }

    /// Keeps each of the bands with the next, at least as firmly as `keep`.
    pub fn keep_with_next(bands: &mut [Self], keep: Keep) {
        for band in bands {
            band.keep = band.keep.max(keep);
        }
    }

    /// The same, but for the last.
    pub fn keep_together(bands: &mut [Self], keep: Keep) {
        if let Some((_, others)) = bands.split_last_mut() {
            Self::keep_with_next(others, keep);
        }
    }

    /// Its height on a page that is squeezed.
    pub fn height_at(&self, squeeze: Squeeze) -> Length {
        match self.flexible.as_deref() {
            None => self.height,
            Some(FlexibleContent::Picture(picture)) => picture.height_at(squeeze),
            Some(FlexibleContent::Cells(cells)) => {
                let heights = cells.iter().map(|cell| squeezed_height(cell, squeeze));
                heights.fold(Length::ZERO, Length::max)
            }
        }
    }

    /// What it costs to shrink its pictures, in pages.
    pub fn stiffness(&self) -> f32 {
        match self.flexible.as_deref() {
            None => 0.0,
            Some(FlexibleContent::Picture(picture)) => picture.stiffness,
            Some(FlexibleContent::Cells(cells)) => {
                let bands = cells.iter().flatten();
                bands.map(Self::stiffness).fold(0.0, f32::max)
            }
        }
    }

    /// Its pictures that can shrink.
    pub fn pictures(&mut self) -> Vec<&mut ShrinkablePicture> {
        match self.flexible.as_deref_mut() {
            None => Vec::new(),
            Some(FlexibleContent::Picture(picture)) => vec![picture],
            Some(FlexibleContent::Cells(cells)) => {
                Vec::from_iter(cells.iter_mut().flatten().flat_map(Self::pictures))
            }
        }
    }

    /// The height of the header row that is repeated above it, if it opens a page.
    pub fn header_height(&self) -> Length {
        let header = self.table_header.as_ref();
        header.map_or(Length::ZERO, |header| header.height)
    }
}

/// Joins `picture` and the lines that are level with it as one band, followed by the rest. The
/// picture is drawn, and so read, after the first `read_after` lines.
pub fn alongside(picture: Band, mut lines: Vec<Band>, read_after: usize) -> Vec<Band> {
    let level = (1..=lines.len())
        .find(|&count| height_of(&lines[..count]) >= picture.height)
        .unwrap_or(lines.len());
    let mut rest = lines.split_off(level.max(read_after));
    let keep = lines.last().map_or(Keep::Free, |last| last.keep);

    let mut later = lines.split_off(read_after);
    if read_after > 0 {
        later.insert(0, Band::new(height_of(&lines), Vec::new()));
    }
    let space_before = picture.space_before;
    let joined = Band::row(vec![lines, vec![picture], later]).spaced(space_before);
    rest.insert(0, Band { keep, ..joined });
    rest
}

/// The height of the bands when they are `stacked`.
pub fn height_of(bands: &[Band]) -> Length {
    let spaces = bands.iter().skip(1).map(|band| band.space_before);
    spaces.chain(bands.iter().map(|band| band.height)).sum()
}

/// The same on a page that is squeezed.
pub fn squeezed_height(bands: &[Band], squeeze: Squeeze) -> Length {
    let spaces = bands.iter().skip(1).map(|band| band.space_before);
    let heights = bands.iter().map(|band| band.height_at(squeeze));
    squeeze.space(spaces.sum()) + heights.sum()
}

/// The bands one under another, from `top`.
pub fn stacked(bands: Vec<Band>, top: Length) -> Vec<Item> {
    stacked_at(bands, Length::ZERO, top, Squeeze::NONE)
}

/// The same in a column that starts at `left`, on a page that is squeezed.
pub fn stacked_at(bands: Vec<Band>, left: Length, mut top: Length, squeeze: Squeeze) -> Vec<Item> {
    let mut items = Vec::new();
    for (index, band) in bands.into_iter().enumerate() {
        let above = top;
        if index > 0 {
            top += squeeze.space(band.space_before);
        }
        let bottom = top + band.height_at(squeeze);
        for bar in band.bars {
            let from = if bar.is_continued { above } else { top };
            let area = rect(left + bar.x, from, bar.width, bottom - from);
            items.push(Item::filled(rect_path(area, Length::ZERO), bar.color));
        }
        let place = |item: Item| item.moved(left, top);
        items.extend(band.items.into_iter().map(place));
        match band.flexible.map(|content| *content) {
            None => {}
            Some(FlexibleContent::Picture(picture)) => {
                items.extend(picture.items_at(squeeze).into_iter().map(place));
            }
            Some(FlexibleContent::Cells(cells)) => {
                for cell in cells {
                    items.extend(stacked_at(cell, left, top, squeeze));
                }
            }
        }
        top = bottom;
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
