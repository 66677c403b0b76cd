//! Where everything is on a drawing sheet. Sheets that people have drawn on are read by these
//! numbers, so a change to them needs a new `FORMAT` of ticket.

use crate::base::geom::{Length, Point, Rect, Size, mm, point, rect, size};

/// What fits within the margins of both A4 and Letter. It is scaled to any other paper.
pub const SHEET: Size = size(mm(196.0), mm(266.0));

/// The centres of the flowers, clockwise from the top left.
pub const FLOWERS: [Point; 4] = [
    point(mm(13.0), mm(13.0)),
    point(mm(183.0), mm(13.0)),
    point(mm(183.0), mm(253.0)),
    point(mm(13.0), mm(253.0)),
];
/// The number of petals tells which corner a flower is in.
pub const PETALS: [usize; 4] = [6, 7, 8, 9];

/// A flower is a dot in a ring, with petals round it. These are radii, in millimetres.
pub mod flower {
    pub const DOT: f32 = 1.8;
    pub const RING_INSIDE: f32 = 3.6;
    pub const RING_OUTSIDE: f32 = 5.4;
    /// To the middle of a petal.
    pub const PETALS: f32 = 9.2;
    /// Nothing is printed at this distance.
    pub const CLEARING: f32 = 12.6;
}

/// The top left corners of the ticket's two copies. One is enough, if a crayon strays over the other.
pub const TICKETS: [Point; 2] = [point(mm(142.0), mm(1.0)), point(mm(29.0), mm(240.0))];

/// The most frames on a sheet.
pub const FRAMES: usize = 4;
/// How far a frame's line is outside the part that is kept.
pub const LINE_GAP: Length = mm(2.0);

const CELL: Size = size(mm(92.0), mm(101.0));
const CELLS: [(&str, Rect); FRAMES] = [
    ("top left", rect(mm(3.0), mm(30.0), CELL.w, CELL.h)),
    ("top right", rect(mm(101.0), mm(30.0), CELL.w, CELL.h)),
    ("bottom left", rect(mm(3.0), mm(135.0), CELL.w, CELL.h)),
    ("bottom right", rect(mm(101.0), mm(135.0), CELL.w, CELL.h)),
];
const CAPTION_GAP: Length = mm(2.5);
const CAPTION_HEIGHT: Length = mm(12.0);
const CAPTION_WIDTH: Length = mm(22.0);

/// The proportions of a frame, in a byte: steps of about 1%, from 1:4 to 4:1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape(pub u8);

impl Shape {
    const SQUARE: f32 = 128.0;
    const STEPS_TO_DOUBLE: f32 = 63.0;

    /// The nearest to the shape of `room`.
    pub fn of(room: Size) -> Self {
        let doublings = (room.w / room.h).log2().clamp(-2.0, 2.0);
        Self((Self::SQUARE + doublings * Self::STEPS_TO_DOUBLE).round() as u8)
    }

    /// The largest frame of this shape whose line stays within `room`, measured at that line.
    fn within(self, room: Size) -> Size {
        let doublings = (f32::from(self.0) - Self::SQUARE) / Self::STEPS_TO_DOUBLE;
        let unit = size(mm(doublings.exp2()), mm(1.0));
        let inside = room.rect().outset(-LINE_GAP).size();
        let window = unit.scaled(unit.scale_to_fit(inside));
        window.rect().outset(LINE_GAP).size()
    }
}

/// A frame and its caption.
pub struct Panel {
    /// Where it is on the sheet, in words.
    pub position: &'static str,
    pub line: Rect,
    pub caption: Rect,
}

impl Panel {
    /// The part of the frame that goes on the cards.
    pub fn window(&self) -> Rect {
        self.line.outset(-LINE_GAP)
    }
}

/// The panels of a sheet whose frames have these shapes.
pub fn panels(shapes: impl Iterator<Item = Shape>) -> Vec<Panel> {
    let mut panels = Vec::new();
    for (shape, (position, cell)) in shapes.zip(CELLS) {
        let (line, caption) = divide(cell, shape);
        panels.push(Panel {
            position,
            line,
            caption,
        });
    }
    panels
}

/// A frame's line, and its caption: under it or beside it, whichever leaves more room to draw.
fn divide(cell: Rect, shape: Shape) -> (Rect, Rect) {
    let below = CAPTION_GAP + CAPTION_HEIGHT;
    let beside = CAPTION_GAP + CAPTION_WIDTH;
    let wide = shape.within(size(cell.w, cell.h - below));
    let tall = shape.within(size(cell.w - beside, cell.h));
    if tall.w > wide.w {
        let both = cell.align(size(tall.w + beside, tall.h), (0.5, 0.5));
        let caption = rect(both.right() - CAPTION_WIDTH, both.y, CAPTION_WIDTH, tall.h);
        return (tall.at(both.x, both.y), caption);
    }
    let both = cell.align(size(wide.w, wide.h + below), (0.5, 0.5));
    let caption = rect(
        both.x,
        both.bottom() - CAPTION_HEIGHT,
        wide.w,
        CAPTION_HEIGHT,
    );
    (wide.at(both.x, both.y), caption)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panel_of_any_shape_stays_in_its_cell() {
        for shape in (0..=u8::MAX).map(Shape) {
            for (panel, (_, cell)) in panels([shape; FRAMES].into_iter()).iter().zip(CELLS) {
                assert!(cell.contains(panel.line.union(panel.caption)), "{shape:?}");
                assert!(!panel.line.overlaps(panel.caption), "{shape:?}");
            }
        }
    }

    #[test]
    fn a_window_has_the_shape_of_its_picture() {
        for room in [size(mm(52.0), mm(44.0)), size(mm(63.5), mm(88.9))] {
            let window = panels([Shape::of(room)].into_iter())[0].window();
            assert!(((window.w / window.h) / (room.w / room.h) - 1.0).abs() < 0.006);
        }
    }
}
