//! Pictures for Cricut's Print Then Cut: cards on a clear ground. Design Space prints each with
//! marks of its own, and cuts round whatever is not clear.

use std::cmp::Reverse;
use std::sync::Arc;

use super::CutOutline;
use crate::base::color::Color;
use crate::base::geom::{Length, Size, inch, size};
use crate::frame::{Frame, Item, rect_path};
use crate::layout::card::Face;
use crate::source::Paper;

/// The resolution of the pictures.
pub const DPI: f32 = 300.0;
/// Each paper, and the most of it that the machine can cut.
pub const AREAS: [(Paper, Size); 2] = [
    (Paper::A4, size(inch(7.2), inch(10.62))),
    (Paper::LETTER, size(inch(7.44), inch(9.94))),
];
/// The side of the square that is left to the machine's marks, in each corner of its area.
const CORNER: Length = inch(1.0);
/// A whole number of pixels, with room for Design Space to add 1/16 in of bleed to each card.
const GAP: Length = inch(0.14);

/// The largest rectangles in an area that miss its corners: the widest, and the tallest.
pub fn rooms(area: Size) -> [Size; 2] {
    [
        size(area.w, area.h - CORNER * 2.0),
        size(area.w - CORNER * 2.0, area.h),
    ]
}

/// The slots of a full picture, for one size of card.
pub struct CricutGrid {
    /// A card as it lies, in whole pixels so that its edges are sharp.
    pub cell: Size,
    columns: usize,
    rows: usize,
}

impl CricutGrid {
    /// The arrangement that fits most cards in one of [`AREAS`], if any fits one.
    pub fn best(card: Size, area: Size) -> Option<Self> {
        let card = size(whole_pixels(card.w), whole_pixels(card.h));
        let mut grids = Vec::new();
        for cell in [card, card.turned()] {
            for room in rooms(area) {
                grids.push(Self {
                    cell,
                    columns: (cell.w + GAP).times_in(room.w + GAP),
                    rows: (cell.h + GAP).times_in(room.h + GAP),
                });
            }
        }
        grids.retain(|grid| grid.capacity() > 0);
        // Fewer columns win a tie, so that a card left over makes a picture of the same width.
        let rank = |grid: &Self| (Reverse(grid.capacity()), grid.columns);
        grids.into_iter().min_by_key(rank)
    }

    fn capacity(&self) -> usize {
        self.columns * self.rows
    }

    /// Deals faces that lie as the cell does onto pictures, in reading order. Each picture is
    /// cropped to its cards, as Design Space would crop it, and all are of one width if they can be.
    pub fn draw(&self, faces: &[Arc<Face>], radius: Option<Length>) -> Vec<Frame> {
        let mut sheets: Vec<&[Arc<Face>]> = faces.chunks(self.capacity()).collect();
        // A card alone would make a narrower picture, so the sheet before it gives one up.
        if let [.., full, last @ [_]] = sheets.as_mut_slice()
            && self.columns > 1
            && full.len() > 2
        {
            *full = &full[..full.len() - 1];
            *last = &faces[faces.len() - 2..];
        }
        let pictures = sheets.into_iter().map(|faces| self.picture(faces, radius));
        pictures.collect()
    }

    fn picture(&self, faces: &[Arc<Face>], radius: Option<Length>) -> Frame {
        let mut items = Vec::with_capacity(faces.len());
        let mut extent = self.cell.rect();
        for (index, face) in faces.iter().enumerate() {
            let x = (self.cell.w + GAP) * self.column(index, faces.len()) as f32;
            let y = (self.cell.h + GAP) * (index / self.columns) as f32;
            let trim = self.cell.at(x, y);
            extent = extent.union(trim);

            let path = CutOutline::of_card(face.contour, trim, radius).to_path();
            let paper = Item::filled(rect_path(trim, Length::ZERO), Color::WHITE);
            let trimmed = face.uncut([Length::ZERO; 4]);
            let print = Item::transformed(trim.mapping(face.size.rect()), vec![trimmed]);
            items.push(Item::clipped(path, vec![paper, print]));
        }
        Frame::new(extent.size(), items)
    }

    /// Cards that do not fill the first row still reach both ends of it.
    fn column(&self, index: usize, count: usize) -> usize {
        let ends_short_row = count < self.columns && index + 1 == count;
        if ends_short_row && index > 0 {
            self.columns - 1
        } else {
            index % self.columns
        }
    }
}

fn whole_pixels(side: Length) -> Length {
    inch((side.inches() * DPI).round() / DPI)
}
