//! Draws planned sheets as pages.

use std::sync::Arc;

use super::grid::Slot;
use super::margins::LABEL_SIZE;
use super::plate::{Plate, PlateSide};
use super::{Options, Pages, Seat, Sheet, SheetPage, Sides};
use crate::base::diag::Report;
use crate::base::geom::{Length, pt};
use crate::deck::Words;
use crate::frame::{Frame, Item};
use crate::layout::Context;
use crate::layout::card::{Face, Side, Stock};
use crate::layout::text::Shaper;

/// Where two of one back touch, they overlap by this much, or viewers show a hairline of paper.
const OVERLAP: Length = pt(0.25);

/// Draws the sheets. `title` goes in each label.
pub fn draw(
    sheets: &[Sheet],
    options: &Options,
    title: &str,
    context: &mut Context,
    report: &Report,
) -> Vec<Pages> {
    let words = &context.deck.words;
    let shaper = &mut context.shaper;
    for fault in shaper.label(title, LABEL_SIZE).faults() {
        report.push(fault.clone().at(&context.deck.name_span));
    }
    let backs_go_apart = matches!(options.sides, Sides::Separate | Sides::Duplex);
    let has_back_page = backs_go_apart && sheets.iter().any(has_backs);

    let mut pages = Vec::with_capacity(sheets.len());
    let mut last_plate: Option<Plate> = None;
    for (index, sheet) in sheets.iter().enumerate() {
        let plate = match last_plate {
            Some(plate) if plate.suits(sheet) => plate,
            _ => {
                let plate = Plate::new(sheet, options, words, shaper);
                report.ok(plate.check(options, has_back_page));
                plate
            }
        };
        let impression = Impression {
            sheet,
            plate: &plate,
            options,
            title,
            words,
            number: index + 1,
            total: sheets.len(),
        };
        pages.push(Pages {
            front: impression.page(Side::Front, shaper),
            back: has_back_page.then(|| impression.page(Side::Back, shaper)),
        });
        last_plate = Some(plate);
    }
    pages
}

fn has_backs(sheet: &Sheet) -> bool {
    sheet.cards.iter().any(|placed| placed.card.back.is_some())
}

/// One sheet on its plate, with what its label says.
struct Impression<'a> {
    sheet: &'a Sheet<'a>,
    plate: &'a Plate,
    options: &'a Options,
    title: &'a str,
    words: &'a Words,
    number: usize,
    total: usize,
}

impl Impression<'_> {
    fn page(&self, side: Side, shaper: &mut Shaper) -> SheetPage {
        let (plate_side, mut items) = match side {
            Side::Front => (&self.plate.front, self.fronts()),
            Side::Back => (&self.plate.back, self.backs()),
        };
        let mut seats = self.seats(side, plate_side);
        // A folded sheet has only a front page, which carries the backs too.
        if self.options.sides == Sides::Fold {
            items.extend(self.backs());
            seats.extend(self.seats(Side::Back, &self.plate.back));
        }
        items.push(Item::Shared(plate_side.marks.clone()));
        items.extend(plate_side.margins.label(&self.labels(side), shaper));
        if !plate_side.correction.is_identity() {
            items = vec![Item::transformed(plate_side.correction, items)];
        }
        SheetPage {
            frame: Frame::new(self.sheet.grid.page, items),
            seats,
        }
    }

    fn seats(&self, side: Side, plate_side: &PlateSide) -> Vec<Seat> {
        let mut seats = Vec::new();
        for (placed, slot) in self.sheet.cards.iter().zip(&plate_side.slots) {
            let face = match side {
                Side::Front => Some(&placed.card.front),
                Side::Back => placed.card.back.as_ref(),
            };
            seats.extend(face.map(|face| Seat {
                card: placed.card.card.clone(),
                side,
                face: face.clone(),
                trim: slot.trim.transformed(plate_side.correction),
            }));
        }
        seats
    }

    fn fronts(&self) -> Vec<Item> {
        let cards = self.sheet.cards.iter();
        let faces: Vec<_> = cards.map(|placed| Some(&placed.card.front)).collect();
        self.placed(&faces, &self.plate.front.slots, Side::Front)
    }

    fn backs(&self) -> Vec<Item> {
        let cards = self.sheet.cards.iter();
        let faces: Vec<_> = cards.map(|placed| placed.card.back.as_ref()).collect();
        self.placed(&faces, &self.plate.back.slots, Side::Back)
    }

    /// Each face in its slot.
    fn placed(&self, faces: &[Option<&Arc<Face>>], slots: &[Slot], side: Side) -> Vec<Item> {
        let stock = Stock(self.sheet.grid.card_size());
        let mut items = Vec::with_capacity(faces.len());
        for (face, slot) in faces.iter().zip(slots) {
            let Some(face) = face else {
                continue;
            };
            let least = if is_repeated(face, faces, side) && !face.has_mirrored_bleed() {
                OVERLAP
            } else {
                Length::ZERO
            };
            let bleed = slot.card_bleed().map(|bleed| bleed.max(least));
            let face = stock.lay(face, side);
            let transform = slot.transform(face.size);
            items.push(Item::transformed(transform, vec![face.with_bleed(bleed)]));
        }
        items
    }

    /// The wordings of the label, from the longest to the shortest.
    fn labels(&self, side: Side) -> [String; 3] {
        let words = self.words;
        let key = match side {
            Side::Front => "sheet",
            Side::Back => "sheet_back",
        };
        let short = words.fill(key, &[("n", &self.number), ("total", &self.total)]);
        let titled = format!("{} · {short}", self.title);
        let paper = self.options.paper;
        let long = format!("{titled} · {paper} · {}", words.get("actual_size"));
        let mut status = String::new();
        if self.options.is_draft {
            status = format!("{} · ", words.get("draft"));
        }
        [long, titled, short].map(|label| format!("{status}{label}"))
    }
}

/// Whether `face` will mostly touch itself. Like backs lie together, but a front must be on more
/// than half of the sheet's cards.
fn is_repeated(face: &Arc<Face>, faces: &[Option<&Arc<Face>>], side: Side) -> bool {
    let others = faces.iter().flatten();
    if side == Side::Back {
        let mut copies = others.filter(|other| other.fingerprint == face.fingerprint);
        return copies.nth(1).is_some();
    }
    let copies = others.filter(|other| Arc::ptr_eq(other, face)).count();
    copies * 2 > faces.len().max(2)
}
