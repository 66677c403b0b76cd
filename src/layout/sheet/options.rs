//! The choices that shape a sheet, and the correction for a printer's faults.

use serde::{Deserialize, Serialize};

use super::Registration;
use crate::base::geom::{
    Contour, Length, Point, Rect, Size, Transform, inch, mm, rotation, size, translate,
};
use crate::frame::Flip;
use crate::source::Paper;

/// The bleed round the outside of the block of cards, unless another is asked for.
pub(super) const OUTER_BLEED: Length = inch(0.125);
/// Between cards that a machine cuts. It leaves eight poker cards room on Letter.
const MACHINE_GAP: Length = mm(1.25);
/// Between round or hexagonal pieces that are cut by hand, so that each has 2 mm of bleed.
const SHAPED_GAP: Length = mm(4.0);

/// Where the backs are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SheetSides {
    /// Fronts in cards.pdf and backs in backs.pdf
    #[default]
    Separate,
    /// Fronts and backs on alternate pages, for a two-sided printer
    Duplex,
    /// Fronts and backs on one side, to fold and glue
    Fold,
    /// No backs, for sleeves
    None,
}

/// What shows where to cut.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CutMarks {
    /// Small crosses at the corners, and ticks in the margins
    #[default]
    Corners,
    /// Lines along every cut
    Lines,
    /// An outline with round corners
    Rounded,
    /// Three registration marks for a Silhouette cutter
    Silhouette,
    /// Four of them, for the Cameo 5 Alpha
    Silhouette4,
    None,
}

impl CutMarks {
    /// Whether a cutting machine reads them.
    pub fn is_for_machine(self) -> bool {
        matches!(self, Self::Silhouette | Self::Silhouette4)
    }
}

/// Which way up the paper is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Orientation {
    /// Turn the cards on their sides if more of them then fit
    #[default]
    Auto,
    Portrait,
    Landscape,
}

impl Orientation {
    /// The paper this way up. `Auto` leaves it as it was given.
    pub fn turn(self, paper: Paper) -> Paper {
        match self {
            Self::Auto => paper,
            Self::Portrait => Paper(paper.portrait()),
            Self::Landscape => Paper(paper.portrait().turned()),
        }
    }
}

/// What makes up for a printer's faults.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Correction {
    /// Right and down, as the back is seen.
    pub back_offset_mm: [f32; 2],
    /// Clockwise, as the back is seen.
    pub back_rotation_degrees: f32,
    /// Across and down, on both sides.
    pub scale: [f32; 2],
}

impl Default for Correction {
    fn default() -> Self {
        Self {
            back_offset_mm: [0.0; 2],
            back_rotation_degrees: 0.0,
            scale: [1.0; 2],
        }
    }
}

impl Correction {
    /// Scales a page of fronts about its centre.
    pub fn front(&self, page: Size) -> Transform {
        let centre = page.rect().centre();
        let [across, down] = self.scale;
        let shift = translate(centre.x * (1.0 - across), centre.y * (1.0 - down));
        shift.pre_scale(across, down)
    }

    /// Turns and shifts a page of backs, and scales it like the fronts.
    pub fn back(&self, page: Size) -> Transform {
        let [x, y] = self.back_offset_mm.map(mm);
        self.front(page)
            .pre_concat(translate(x, y))
            .pre_concat(rotation(self.back_rotation_degrees, page.rect().centre()))
    }
}

/// How cards are put on paper.
#[derive(Clone, Copy, Debug)]
pub struct SheetOptions {
    pub paper: Paper,
    pub orientation: Orientation,
    pub margin: Length,
    /// Between cards, across and down. Without it they touch, unless a machine cuts them.
    pub gap: Option<Size>,
    /// Columns and rows. Without it, as many as fit.
    pub grid: Option<[usize; 2]>,
    /// The first card's top left corner. Without it, the cards are centred.
    pub origin: Option<Point>,
    /// The bleed round every card. Without it, only the outside of the block has bleed.
    pub bleed: Option<Length>,
    pub marks: CutMarks,
    /// The most that the arms of a machine's marks may measure.
    pub longest_arm: Length,
    pub sides: SheetSides,
    pub flip: Flip,
    pub correction: Correction,
    /// Whether each sheet's label says that it is a draft.
    pub is_draft: bool,
    /// Whether a deck's extras take the slots that would be empty.
    pub extras: bool,
}

impl SheetOptions {
    /// Most printers cannot reach further than this.
    pub const MARGIN: Length = inch(0.25);

    /// The defaults, on `paper`.
    pub fn new(paper: Paper) -> Self {
        Self {
            paper,
            orientation: Orientation::default(),
            margin: Self::MARGIN,
            gap: None,
            grid: None,
            origin: None,
            bleed: None,
            marks: CutMarks::default(),
            longest_arm: Registration::LONGEST_ARM,
            sides: SheetSides::default(),
            flip: Flip::default(),
            correction: Correction::default(),
            is_draft: false,
            extras: true,
        }
    }

    /// The paper, the way up that it is printed.
    pub fn page(&self) -> Size {
        match self.orientation {
            Orientation::Auto if self.marks.is_for_machine() => self.paper.portrait().turned(),
            asked => asked.turn(self.paper).0,
        }
    }

    /// The part of `page` that a printer's correction may shift cards into.
    pub fn reachable(&self, page: Size) -> Rect {
        page.rect().outset(-self.margin.min(Self::MARGIN))
    }

    /// Whether backs go on a page of their own.
    pub(super) fn has_back_pages(&self) -> bool {
        matches!(self.sides, SheetSides::Separate | SheetSides::Duplex)
    }

    /// Whether the cards' places are given, as on pre-cut stock.
    pub fn is_fixed(&self) -> bool {
        self.grid.is_some() || self.origin.is_some()
    }

    /// From one card's trim to the next, across and down.
    pub fn spacing(&self) -> Size {
        // Bleed must not move a card off its place on pre-cut stock.
        let bleeds = match self.bleed {
            Some(bleed) if !self.is_fixed() => bleed * 2.0,
            _ => Length::ZERO,
        };
        if let Some(gap) = self.gap {
            return size(gap.w + bleeds, gap.h + bleeds);
        }
        let least = if self.marks.is_for_machine() {
            MACHINE_GAP
        } else {
            Length::ZERO
        };
        size(bleeds.max(least), bleeds.max(least))
    }

    /// The spacing for cards of this shape. Circles and hexagons share no cuts, so they lie apart.
    pub(super) fn spacing_of(&self, contour: Contour) -> Size {
        let is_given = self.gap.is_some() || self.bleed.is_some() || self.is_fixed();
        if contour.is_shaped() && !is_given && !self.marks.is_for_machine() {
            return size(SHAPED_GAP, SHAPED_GAP);
        }
        self.spacing()
    }

    /// The bleed that an edge with no card beside it is sure of, even beside a machine's mark.
    pub(super) fn least_outer_bleed(&self) -> Length {
        if let Some(bleed) = self.bleed {
            return bleed;
        }
        if !self.marks.is_for_machine() {
            return OUTER_BLEED;
        }
        // Any more would shorten the marks, or cost cards.
        let between = self.spacing().short_side().max(MACHINE_GAP);
        OUTER_BLEED.min(between / 2.0)
    }
}
