//! Puts a leaflet's pages on two-sided sheets, so that they are in order once they are folded.

use std::sync::Arc;

use super::LeafletFormat;
use super::inside::LEAST_TYPE;
use crate::base::color::Color;
use crate::base::diag::{Diagnostic, Setting, hint, warning};
use crate::base::geom::{
    Length, Rect, Size, Transform, mm, point, pt, rect, rotation, size, translate,
};
use crate::deck::{Align, Words};
use crate::frame::{Flip, Frame, Item, Page, Stroke, rect_path};
use crate::layout::Context;
use crate::layout::sheet::{SheetOptions, lines_along};
use crate::layout::text::{Shaper, recolor};

/// A piece of paper has two pages on each side.
pub const PAGES_IN_PIECE: usize = 4;
/// More paper than this would not fold flat enough for the box.
pub const MOST_SHEETS: usize = 2;
/// How far a cover runs past its cuts. Pieces are twice this apart.
pub const BLEED: Length = mm(1.5);

/// How far the marks reach out from a piece.
const MARK: Length = mm(4.0);
const MARK_COLOR: Color = Color::grey(130);
const STEPS_HEIGHT: Length = mm(12.0);

/// Where the pieces lie on a sheet.
pub struct LeafletImposition<'a> {
    format: LeafletFormat,
    pub options: &'a SheetOptions,
    paper: Size,
    /// One page of the leaflet.
    page: Size,
    /// For each piece, the transform to its place on the front of the sheet.
    places: Vec<Transform>,
    /// Whether the pieces have their numbers in the fold, in small type.
    pub numbers_pieces: bool,
}

impl<'a> LeafletImposition<'a> {
    /// As many pieces as fit. They may be turned, but the paper is not, so that a printer's
    /// profile still holds.
    pub fn new(page: Size, format: LeafletFormat, options: &'a SheetOptions) -> Self {
        let paper = options.paper.portrait();
        let open = size(page.w * 2.0, page.h);
        let places = match format {
            LeafletFormat::Booklet => vec![centred_in(paper.rect(), open, 90.0)],
            LeafletFormat::Box => {
                let mut room = paper.rect().outset(-options.margin - MARK);
                room.y += STEPS_HEIGHT;
                room.h -= STEPS_HEIGHT;
                let [upright, turned] = [0.0, 90.0].map(|degrees| grid(room, open, degrees));
                std::cmp::max_by_key(turned, upright, Vec::len)
            }
        };
        Self {
            format,
            options,
            paper,
            page,
            places,
            numbers_pieces: true,
        }
    }

    /// `None` if not even one piece fits on the paper.
    pub fn sheets_for(&self, page_count: usize) -> Option<usize> {
        let on_sheet = self.places.len() * PAGES_IN_PIECE;
        (on_sheet > 0).then(|| page_count.div_ceil(on_sheet))
    }

    /// Whether so many pages take few enough sheets.
    pub fn fits_box(&self, page_count: usize) -> bool {
        self.sheets_for(page_count)
            .is_some_and(|sheets| sheets <= MOST_SHEETS)
    }

    /// A warning if the printer's corrections move words, which keep `margin` from the cuts, out
    /// of its reach.
    pub fn check_reach(&self, margin: Length) -> Option<Diagnostic> {
        let SheetOptions { correction, .. } = self.options;
        let words = self.open().outset(-margin);
        let is_reached = |&place: &Transform| {
            let front = correction.front(self.paper).pre_concat(place);
            let back = correction.back(self.paper).pre_concat(self.behind(place));
            let both = words.transformed(front).union(words.transformed(back));
            self.options.reachable(self.paper).contains(both)
        };
        if self.places.iter().all(is_reached) {
            return None;
        }
        let fault = warning!(
            NearPaperEdge,
            "the printer profile pushes words into the edge that most printers cannot reach"
        );
        let (margin, printer) = (Setting::Margin, Setting::Printer);
        Some(fault.hint(hint!["give a larger ", margin, ", or leave out ", printer]))
    }

    /// Both sides of each sheet. `pages` are in reading order, and fill whole pieces. A leaflet
    /// that reads from right to left is bound on the right.
    pub fn sides(&self, pages: &[Arc<Frame>], rtl: bool, context: &mut Context) -> Vec<Page> {
        let options = self.options;
        let words = &context.deck.words;
        let shaper = &mut context.shaper;
        let last = pages.len() - 1;
        let facing = |left: usize, right: usize| {
            let (left, right) = if rtl { (right, left) } else { (left, right) };
            self.spread(&pages[left], &pages[right])
        };
        let pieces: Vec<usize> = (0..pages.len() / PAGES_IN_PIECE).collect();
        let mut sides = Vec::new();
        for on_sheet in pieces.chunks(self.places.len()) {
            let mut front = Vec::new();
            let mut back = Vec::new();
            for (&piece, &place) in on_sheet.iter().zip(&self.places) {
                let first = piece * 2;
                let mut outer = facing(last - first, first);
                outer.extend(self.marks(piece, shaper));
                front.push(Item::transformed(place, outer));
                let inner = facing(first + 1, last - first - 1);
                back.push(Item::transformed(self.behind(place), inner));
            }
            let correction = options.correction.front(self.paper);
            let mut front = vec![Item::transformed(correction, front)];
            if self.format == LeafletFormat::Box {
                let steps = shaper.note(&steps(options, words), pt(8.0));
                front.extend(steps.draw(self.paper.rect().outset(-options.margin), Align::Left));
            }
            let back = vec![Item::transformed(options.correction.back(self.paper), back)];
            sides.push(Frame::new(self.paper, front).into());
            sides.push(Frame::new(self.paper, back).into());
        }
        sides
    }

    /// One piece, opened flat.
    fn open(&self) -> Rect {
        size(self.page.w * 2.0, self.page.h).rect()
    }

    /// The place on the back of the sheet. A page turns about the spine, whichever way the
    /// printer turns the sheet.
    fn behind(&self, place: Transform) -> Transform {
        let across = |width: Length| Transform::from_row(-1.0, 0.0, 0.0, 1.0, width.pt(), 0.0);
        let turn_sheet = match self.options.flip {
            Flip::Long => across(self.paper.w),
            Flip::Short => Transform::from_row(1.0, 0.0, 0.0, -1.0, 0.0, self.paper.h.pt()),
        };
        turn_sheet
            .pre_concat(place)
            .pre_concat(across(self.open().w))
    }

    /// Two pages side by side, each of which may bleed but not cross the fold.
    fn spread(&self, left: &Arc<Frame>, right: &Arc<Frame>) -> Vec<Item> {
        let mut items = Vec::new();
        for (page, x, bleed) in [
            (left, Length::ZERO, [BLEED, BLEED, Length::ZERO, BLEED]),
            (right, self.page.w, [Length::ZERO, BLEED, BLEED, BLEED]),
        ] {
            let area = self.page.at(x, Length::ZERO);
            let window = rect_path(area.grown(bleed), Length::ZERO);
            items.push(Item::clipped(window, vec![page.placed(area)]));
        }
        items
    }

    /// Where to cut and fold. Each piece inside the cover has its number in the fold.
    fn marks(&self, piece: usize, shaper: &mut Shaper) -> Vec<Item> {
        let open = self.open();
        let spine = self.page.w;
        let stroke = Stroke::new(MARK_COLOR, pt(0.3));
        let mut items = Vec::new();
        // Where the marks start, measured inwards from the head and the foot.
        let inset = match self.format {
            LeafletFormat::Box => {
                // The lines to cut along run on past the corners.
                let (xs, ys) = ([open.x, open.right()], [open.y, open.bottom()]);
                let cuts = lines_along(&xs, &ys, open.outset(BLEED * 2.0));
                items.push(Item::lines(cuts, stroke.clone()));
                -MARK
            }
            LeafletFormat::Booklet => self.options.margin,
        };
        let ends = [inset, open.h - inset - MARK];
        let folds = ends.map(|top| [point(spine, top), point(spine, top + MARK)]);
        items.push(Item::lines(folds, stroke.dashed(mm(0.7))));
        if piece > 0 && self.numbers_pieces {
            let number = shaper.label(&(piece + 1).to_string(), LEAST_TYPE);
            let area = rect(spine - mm(4.0), open.h / 2.0, mm(8.0), mm(4.0));
            let mut digits = number.draw(area, Align::Centre);
            recolor(&mut digits, MARK_COLOR);
            items.extend(digits);
        }
        items
    }
}

fn steps(options: &SheetOptions, words: &Words) -> String {
    let edge = words.get(match options.flip {
        Flip::Long => "long_edge",
        Flip::Short => "short_edge",
    });
    words.fill("leaflet_steps", &[("edge", &edge)])
}

/// The places in `room` for pieces of size `open`, each turned by `degrees`.
fn grid(room: Rect, open: Size, degrees: f32) -> Vec<Transform> {
    let piece = if degrees == 0.0 { open } else { open.turned() };
    let gap = BLEED * 2.0;
    let cell = size(piece.w + gap, piece.h + gap);
    let columns = cell.w.times_in(room.w + gap);
    let rows = cell.h.times_in(room.h + gap);
    let block = size(cell.w * columns as f32, cell.h * rows as f32);
    let block = room.align(block, (0.5, 0.5));

    let mut places = Vec::new();
    for row in 0..rows {
        for column in 0..columns {
            let x = block.x + cell.w * column as f32;
            let y = block.y + cell.h * row as f32;
            places.push(centred_in(cell.at(x, y), open, degrees));
        }
    }
    places
}

fn centred_in(area: Rect, open: Size, degrees: f32) -> Transform {
    let place = area.align(open, (0.5, 0.5));
    rotation(degrees, area.centre()).pre_concat(translate(place.x, place.y))
}
