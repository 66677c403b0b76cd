//! Where cards go on a sheet, and where their backs must go to meet them.

use std::cmp::Reverse;

use super::{Options, Orientation, Sides, remedy};
use crate::diag::{Diagnostic, Result, error};
use crate::frame::Flip;
use crate::geom::{Edges, Length, Rect, Size, Transform, inch, mm, rotation, size, translate};
use crate::layout::axis::{BOTTOM, LEFT, RIGHT, TOP};

/// The bleed round the outside of the block of cards, unless another is asked for.
const OUTER_BLEED: Length = inch(0.125);
/// Between fronts and backs on a sheet that is folded.
const GUTTER: Length = mm(4.0);

/// Which way the sheet is turned over or folded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mirror {
    LeftToRight,
    TopToBottom,
}

/// The slots for one size of card.
#[derive(Clone, Debug)]
pub struct Grid {
    pub page: Size,
    pub card: Size,
    /// Whether cards lie on their sides.
    pub turned: bool,
    pub columns: usize,
    pub rows: usize,
    pub mirror: Mirror,
    /// Whether the backs are on the same page, across a fold.
    pub folded: bool,
    /// The trim of a full sheet's fronts.
    pub block: Rect,
    spacing: Length,
    outer_bleed: Length,
}

/// One card on one side of a sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub trim: Rect,
    /// Clockwise, in quarter turns.
    pub turns: usize,
    /// By the page's edges.
    pub bleed: Edges,
}

impl Slot {
    /// From the card's own coordinates to the page's.
    pub fn transform(&self, card: Size) -> Transform {
        let upright = self.trim.align(card, (0.5, 0.5));
        rotation(90.0 * self.turns as f32, self.trim.centre())
            .pre_concat(translate(upright.x, upright.y))
    }

    /// The bleed by the card's own edges.
    pub fn card_bleed(&self) -> Edges {
        [LEFT, TOP, RIGHT, BOTTOM].map(|edge| self.bleed[(edge + self.turns) % 4])
    }
}

impl Grid {
    /// The arrangement that fits most cards, or an error that says what would fit.
    pub fn new(card: Size, options: &Options) -> Result<Self> {
        Self::best(card, options).ok_or_else(|| too_large(card, options))
    }

    /// The smallest page that holds one card, upright.
    pub(super) fn page_for_one(card: Size, options: &Options) -> Size {
        let border = (options.margin + options.bleed.unwrap_or_default()) * 2.0;
        let mut page = size(card.w + border, card.h + border);
        if options.sides == Sides::Fold {
            page.h = page.h * 2.0 + GUTTER;
        }
        page
    }

    /// The arrangement that fits most cards, if any fits one.
    pub(super) fn best(card: Size, options: &Options) -> Option<Self> {
        // Turning the cards, not the page, keeps the paper in the printer the way it was
        // calibrated.
        let turns: &[bool] = match options.orientation {
            Orientation::Auto => &[false, true],
            Orientation::Portrait | Orientation::Landscape => &[false],
        };
        let mut grids = Vec::new();
        for &turned in turns {
            for &mirror in mirrors(options) {
                grids.push(Self::arranged(card, turned, mirror, options));
            }
        }
        // Of equals, the first wins; on a folded sheet, the one with all its cards along the fold.
        grids
            .into_iter()
            .filter(|grid| grid.capacity() > 0)
            .min_by_key(|grid| (Reverse(grid.capacity()), !grid.lies_along_fold()))
    }

    fn arranged(card: Size, turned: bool, mirror: Mirror, options: &Options) -> Self {
        let page = options.page();
        let bleed = options.bleed.unwrap_or_default();
        let folded = options.sides == Sides::Fold;

        let mut room = page.rect().outset(-options.margin - bleed);
        let align = match mirror {
            Mirror::LeftToRight if folded => {
                room.w = before_fold(room.w, bleed);
                (1.0, 0.5)
            }
            Mirror::TopToBottom if folded => {
                room.h = before_fold(room.h, bleed);
                (0.5, 1.0)
            }
            _ => (0.5, 0.5),
        };

        let cell = if turned { card.turned() } else { card };
        let spacing = options.gap + bleed * 2.0;
        let pitch = size(cell.w + spacing, cell.h + spacing);
        let columns = pitch.w.times_in(room.w + spacing);
        let rows = pitch.h.times_in(room.h + spacing);
        let extent = size(
            pitch.w * columns as f32 - spacing,
            pitch.h * rows as f32 - spacing,
        );
        Self {
            page,
            card,
            turned,
            columns,
            rows,
            mirror,
            folded,
            block: room.align(extent, align),
            spacing,
            outer_bleed: options.bleed.unwrap_or(OUTER_BLEED),
        }
    }

    fn lies_along_fold(&self) -> bool {
        let depth = match self.mirror {
            Mirror::LeftToRight => self.columns,
            Mirror::TopToBottom => self.rows,
        };
        self.folded && depth == 1
    }

    /// How many cards a sheet holds.
    pub fn capacity(&self) -> usize {
        self.columns * self.rows
    }

    /// The bleed on an edge that has no card beside it.
    pub fn outer_bleed(&self) -> Length {
        self.outer_bleed
    }

    /// The fronts of a sheet with `count` cards on it.
    pub fn fronts(&self, count: usize) -> Vec<Slot> {
        (0..count).map(|index| self.front(index, count)).collect()
    }

    fn front(&self, index: usize, count: usize) -> Slot {
        let column = index % self.columns;
        let row = index / self.columns;
        let cell = if self.turned {
            self.card.turned()
        } else {
            self.card
        };
        let trim = cell.at(
            self.block.x + (cell.w + self.spacing) * column as f32,
            self.block.y + (cell.h + self.spacing) * row as f32,
        );

        let mut bleed = [
            self.bleed(column > 0),
            self.bleed(row > 0),
            self.bleed(column + 1 < self.columns && index + 1 < count),
            self.bleed(index + self.columns < count),
        ];
        if self.folded {
            let centre = self.page.rect().centre();
            let (edge, to_fold) = match self.mirror {
                Mirror::LeftToRight => (RIGHT, centre.x - trim.right()),
                Mirror::TopToBottom => (BOTTOM, centre.y - trim.bottom()),
            };
            bleed[edge] = bleed[edge].min(to_fold);
        }
        Slot {
            trim,
            turns: usize::from(self.turned),
            bleed,
        }
    }

    /// Towards another card, bleed may use only half of the space between them.
    fn bleed(&self, has_neighbour: bool) -> Length {
        if has_neighbour {
            self.outer_bleed.min(self.spacing / 2.0)
        } else {
            self.outer_bleed
        }
    }

    /// Where the back of `front` goes, turned so that it is upright on the cut card.
    pub fn behind(&self, front: &Slot) -> Slot {
        let mut back = *front;
        match self.mirror {
            Mirror::LeftToRight => {
                back.trim.x = self.page.w - front.trim.right();
                back.bleed.swap(LEFT, RIGHT);
                back.turns = (4 - front.turns) % 4;
            }
            Mirror::TopToBottom => {
                back.trim.y = self.page.h - front.trim.bottom();
                back.bleed.swap(TOP, BOTTOM);
                back.turns = (6 - front.turns) % 4;
            }
        }
        back
    }
}

/// The ways in which the sheet may be turned over. A fold can run either way.
fn mirrors(options: &Options) -> &'static [Mirror] {
    let page = options.page();
    let is_portrait = page.w <= page.h;
    if options.sides == Sides::Fold {
        &[Mirror::LeftToRight, Mirror::TopToBottom]
    } else if is_portrait == (options.flip == Flip::Long) {
        &[Mirror::LeftToRight]
    } else {
        &[Mirror::TopToBottom]
    }
}

/// How much of `whole` is left for fronts when it is folded in half.
fn before_fold(whole: Length, bleed: Length) -> Length {
    whole / 2.0 - bleed.max(GUTTER / 2.0)
}

fn too_large(card: Size, options: &Options) -> Diagnostic {
    let bleed = options.bleed.unwrap_or_default();
    let mut room = options.page().rect().outset(-options.margin - bleed);
    if options.sides == Sides::Fold {
        room.h = before_fold(room.h, bleed);
    }
    let room = size(room.w.max(Length::ZERO), room.h.max(Length::ZERO));
    let remedy = remedy::for_large_card(card, options);
    let hint = format!("with these margins a card of up to {room} would fit; {remedy}");
    error!("a card of {card} does not fit on {} paper", options.paper).hint(hint)
}
