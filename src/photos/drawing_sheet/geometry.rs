//! Where everything is on a drawing sheet. Sheets that people have drawn on are read by these
//! numbers, so a change to them needs a new `FORMAT` in `code`.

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

/// The top left corners of the QR code's two copies. Either is enough, if crayon covers one.
pub const CODES: [Point; 2] = [point(mm(142.0), mm(1.0)), point(mm(29.0), mm(240.0))];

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
pub struct FrameAspect(pub u8);

impl FrameAspect {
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
pub struct DrawingPanel {
    /// Where it is on the sheet, in words.
    pub position: &'static str,
    pub line: Rect,
    pub caption: Rect,
}

impl DrawingPanel {
    /// The part of the frame that goes on the cards.
    pub fn window(&self) -> Rect {
        self.line.outset(-LINE_GAP)
    }
}

/// The panels of a sheet whose frames have these aspects.
pub fn panels(aspects: impl Iterator<Item = FrameAspect>) -> Vec<DrawingPanel> {
    let cells = aspects.zip(CELLS);
    cells
        .map(|(aspect, (position, cell))| panel(position, cell, aspect))
        .collect()
}

/// Puts the caption under the frame or beside it, whichever leaves more room to draw.
fn panel(position: &'static str, cell: Rect, aspect: FrameAspect) -> DrawingPanel {
    let below = CAPTION_GAP + CAPTION_HEIGHT;
    let beside = CAPTION_GAP + CAPTION_WIDTH;
    let wide = aspect.within(size(cell.w, cell.h - below));
    let tall = aspect.within(size(cell.w - beside, cell.h));
    let (line, caption) = if tall.w > wide.w {
        let both = cell.align(size(tall.w + beside, tall.h), (0.5, 0.5));
        let caption = rect(both.right() - CAPTION_WIDTH, both.y, CAPTION_WIDTH, tall.h);
        (tall.at(both.x, both.y), caption)
    } else {
        let both = cell.align(size(wide.w, wide.h + below), (0.5, 0.5));
        let caption = size(wide.w, CAPTION_HEIGHT).at(both.x, both.bottom() - CAPTION_HEIGHT);
        (wide.at(both.x, both.y), caption)
    };
    DrawingPanel {
        position,
        line,
        caption,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panel_of_any_shape_stays_in_its_cell() {
        for aspect in (0..=u8::MAX).map(FrameAspect) {
            for (panel, (_, cell)) in panels([aspect; FRAMES].into_iter()).iter().zip(CELLS) {
                assert!(cell.contains(panel.line.union(panel.caption)), "{aspect:?}");
                assert!(!panel.line.overlaps(panel.caption), "{aspect:?}");
            }
        }
    }

    #[test]
    fn a_window_has_the_shape_of_its_picture() {
        for room in [size(mm(52.0), mm(44.0)), size(mm(63.5), mm(88.9))] {
            let window = panels([FrameAspect::of(room)].into_iter())[0].window();
            assert!(((window.w / window.h) / (room.w / room.h) - 1.0).abs() < 0.006);
        }
    }
}
