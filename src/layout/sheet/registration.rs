//! The marks by which a Silhouette cutter finds a sheet, and the corners that they keep clear.

use super::margins::LANE;
use super::options::OUTER_BLEED;
use super::{CutMarks, SheetOptions};
use crate::base::color::Color;
use crate::base::geom::{Length, Rect, Size, mm, point, size};
use crate::deck::Words;
use crate::frame::{Item, Stroke, polyline_path, rect_path};
use crate::source::Paper;

/// Silhouette Studio takes no smaller inset.
const LEAST_INSET: Length = mm(10.0);
const SHORTEST_ARM: Length = mm(5.0);
/// The side of the filled square, before it is stroked.
const SQUARE: Length = mm(5.0);
/// White paper between a keep-out and any bleed. It covers the outer half of the square's stroke.
const CLEARANCE: Length = mm(0.6);
/// Settings are typed in, so they come in whole steps of this.
const STEP: Length = mm(0.1);

/// The marks of one sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Registration {
    pub page: Size,
    /// How many marks there are: three or four.
    pub count: usize,
    /// From the paper's edge to the middle of a stroke.
    pub inset: Length,
    /// The length of each arm.
    pub length: Length,
}

impl Registration {
    /// The thickest stroke that Studio takes, which is the easiest to find.
    pub const THICKNESS: Length = mm(1.0);
    pub const LONGEST_ARM: Length = mm(20.0);

    /// The marks with the longest arms that keep clear of a block of cards and its least bleed.
    /// There are none if the cards lie outside the marks, or leave no room for the shortest.
    pub(super) fn around(block: Rect, options: &SheetOptions) -> Option<Self> {
        let page = options.page();
        let inset = Self::inset(options);
        if !page.rect().outset(-inset).contains(block) {
            return None;
        }
        let ink = block.outset(options.least_outer_bleed());
        // A corner is clear if the ink passes it on either side.
        let free = wider_margin(page, ink) - inset - CLEARANCE;
        // Two arms along one edge must not meet.
        let apart = page.short_side() / 2.0 - inset - CLEARANCE;
        let length = STEP * STEP.times_in(free.min(apart).min(options.longest_arm)) as f32;
        let count = match options.marks {
            CutMarks::Silhouette4 => 4,
            _ => 3,
        };
        SHORTEST_ARM.fits(length).then_some(Self {
            page,
            count,
            inset,
            length,
        })
    }

    /// The bleed round a block of cards, away from the marks. It leaves room for the label and the
    /// line of settings.
    pub(super) fn outer_bleed(block: Rect, options: &SheetOptions) -> Length {
        let room = wider_margin(options.page(), block) - options.margin - LANE * 2.0;
        let wanted = options.bleed.unwrap_or(OUTER_BLEED);
        wanted.min(room).max(options.least_outer_bleed())
    }

    /// A card that covers `ink`, less any of its bleed that is in a mark's corner.
    pub(super) fn kept_clear(&self, card: Item, ink: Rect) -> Item {
        let (page, side) = (self.page, self.keep_out() + CLEARANCE);
        let across = page
            .rect()
            .grown([Length::ZERO, -side, Length::ZERO, -side]);
        let down = page
            .rect()
            .grown([-side, Length::ZERO, -side, Length::ZERO]);
        if across.contains(ink) || down.contains(ink) {
            return card;
        }
        let [a, b, c] = [across, page.rect().outset(-side), down].map(Rect::corners);
        let cross = [
            a[0], b[0], c[0], c[1], b[1], a[1], a[2], b[2], c[2], c[3], b[3], a[3],
        ];
        Item::clipped(polyline_path(&cross, true), vec![card])
    }

    /// The least inset at which the printer reaches the whole of each stroke.
    pub(super) fn inset(options: &SheetOptions) -> Length {
        let reachable = options.margin + Self::THICKNESS / 2.0;
        let mut steps = STEP.times_in(reachable) as f32;
        if !reachable.fits(STEP * steps) {
            steps += 1.0;
        }
        LEAST_INSET.max(STEP * steps)
    }

    /// How far from the paper's edge ink must stay, to pass the shortest marks.
    pub(super) fn least_border(options: &SheetOptions) -> Length {
        Self::inset(options) + SHORTEST_ARM + CLEARANCE
    }

    /// The side of the square at each corner of the paper that holds nothing but its mark.
    pub(super) fn keep_out(&self) -> Length {
        self.inset + self.length
    }

    /// Which way up the page is, in Studio's word.
    pub fn orientation(&self) -> &'static str {
        if self.page.w > self.page.h {
            "landscape"
        } else {
            "portrait"
        }
    }

    /// A sentence on how to set the cutter's program up.
    pub fn advice(&self) -> String {
        let paper = Paper(self.page);
        let orientation = self.orientation();
        format!(
            "In Silhouette Studio, set the page to {paper}, {orientation}, with {} marks, \
             inset {}, length {}, thickness {}.",
            self.count,
            self.inset,
            self.length,
            Self::THICKNESS
        )
    }

    /// The marks' settings, as they are printed on the sheet.
    pub(super) fn in_words(&self, words: &Words) -> String {
        words.fill(
            "cutter_marks",
            &[
                ("n", &self.count),
                ("inset", &self.inset),
                ("length", &self.length),
                ("thickness", &Self::THICKNESS),
            ],
        )
    }

    /// A square, and an L top right and bottom left; or else an L in every corner.
    pub(super) fn draw(&self) -> Vec<Item> {
        let stroke = Stroke::new(Color::BLACK, Self::THICKNESS);
        let frame = self.page.rect().outset(-self.inset);
        let [top_left, top_right, bottom_right, bottom_left] = frame.corners();
        let mut items = Vec::new();
        let mut corners = vec![top_right, bottom_left];
        if self.count == 4 {
            corners.extend([top_left, bottom_right]);
        } else {
            let square = size(SQUARE, SQUARE).at(top_left.x, top_left.y);
            let outline = rect_path(square.outset(Self::THICKNESS / 2.0), Length::ZERO);
            items.push(Item::filled(outline, Color::BLACK));
        }

        let centre = frame.centre();
        let inwards = |from: Length, to: Length| from + self.length * (to - from).pt().signum();
        for corner in corners {
            let across = point(inwards(corner.x, centre.x), corner.y);
            let down = point(corner.x, inwards(corner.y, centre.y));
            let path = polyline_path(&[across, corner, down], false);
            items.push(Item::stroked(path, stroke.clone()));
        }
        items
    }
}

/// The room that `area` leaves at both sides of the page, or else above and below if that is more.
fn wider_margin(page: Size, area: Rect) -> Length {
    let [left, top, right, bottom] = page.rect().beyond(area);
    left.min(right).max(top.min(bottom))
}
