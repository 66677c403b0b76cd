//! Draws planned sheets as pages.

use std::sync::Arc;

use super::margins::LABEL_SIZE;
use super::template::SheetTemplate;
use super::{CardSheet, PlacedFace, SheetOptions, SheetPage, SheetPages};
use crate::base::diag::Report;
use crate::base::geom::{Length, pt};
use crate::deck::Words;
use crate::frame::{Frame, Item};
use crate::layout::Context;
use crate::layout::card::{Face, Side, Stock};
use crate::layout::text::Shaper;

/// Where two copies of a face touch, they overlap by this much, or viewers show a white hairline.
const OVERLAP: Length = pt(0.25);

/// Draws the sheets. `title` goes in each label.
pub fn draw(
    sheets: &[CardSheet],
    options: &SheetOptions,
    title: &str,
    context: &mut Context,
    report: &Report,
) -> Vec<SheetPages> {
    let words = &context.deck.words;
    let shaper = &mut context.shaper;
    for fault in shaper.label(title, LABEL_SIZE).faults() {
        report.push(fault.clone().at(&context.deck.name_span));
    }
    let mut cards = sheets.iter().flat_map(|sheet| &sheet.cards);
    let has_back_page = options.has_back_pages() && cards.any(|placed| placed.card.back.is_some());

    let mut pages = Vec::with_capacity(sheets.len());
    let mut last_template: Option<SheetTemplate> = None;
    for (index, sheet) in sheets.iter().enumerate() {
        let template = match last_template {
            Some(template) if template.suits(sheet) => template,
            _ => {
                let template = SheetTemplate::new(sheet, options, words, shaper);
                report.ok(template.check(options, has_back_page));
                template
            }
        };
        let mut page = |side| {
            let labels = labels(title, side, [index + 1, sheets.len()], options, words);
            page(sheet, side, &template, &labels, shaper)
        };
        pages.push(SheetPages {
            front: page(Side::Front),
            back: has_back_page.then(|| page(Side::Back)),
        });
        last_template = Some(template);
    }
    pages
}

/// One side of a sheet, with the first of `labels` that fits its margin.
fn page(
    sheet: &CardSheet,
    side: Side,
    template: &SheetTemplate,
    labels: &[String],
    shaper: &mut Shaper,
) -> SheetPage {
    let own = template.side(side);
    let stock = Stock(sheet.grid.card_size());
    let mut items = Vec::new();
    let mut seats = Vec::new();
    // A folded sheet has only a front page, which carries the backs too.
    for side in [side]
        .into_iter()
        .chain(sheet.grid.folded.then_some(Side::Back))
    {
        let faces = Vec::from_iter(sheet.cards.iter().map(|placed| match side {
            Side::Front => Some(&placed.card.front),
            Side::Back => placed.card.back.as_ref(),
        }));
        for (index, slot) in template.side(side).slots.iter().enumerate() {
            let Some(face) = faces[index] else { continue };
            let overlaps = is_repeated(face, &faces, side) && !face.has_mirrored_bleed();
            let least = if overlaps { OVERLAP } else { Length::ZERO };
            let bleed = slot.card_bleed().map(|bleed| bleed.max(least));
            let laid = stock.lay(face, side);
            let transform = slot.transform(laid.size);
            let card = Item::transformed(transform, vec![laid.with_bleed(bleed)]);
            items.push(match sheet.grid.registration {
                Some(marks) => marks.kept_clear(card, slot.trim.grown(slot.bleed)),
                None => card,
            });
            seats.push(PlacedFace {
                card: sheet.cards[index].card.card.clone(),
                side,
                face: face.clone(),
                trim: slot.trim.transformed(own.correction),
            });
        }
    }
    items.push(Item::Shared(own.marks.clone()));
    items.extend(own.margins.label(labels, shaper));
    if !own.correction.is_identity() {
        items = vec![Item::transformed(own.correction, items)];
    }
    let frame = Frame::new(sheet.grid.page, items);
    SheetPage { frame, seats }
}

/// The wordings of a sheet's label, from the longest to the shortest.
fn labels(
    title: &str,
    side: Side,
    [number, total]: [usize; 2],
    options: &SheetOptions,
    words: &Words,
) -> [String; 3] {
    let key = match side {
        Side::Front => "sheet",
        Side::Back => "sheet_back",
    };
    let short = words.fill(key, &[("n", &number), ("total", &total)]);
    let titled = format!("{title} · {short}");
    let (paper, actual_size) = (options.paper, words.get("actual_size"));
    let long = format!("{titled} · {paper} · {actual_size}");
    let mut status = String::new();
    if options.is_draft {
        status = format!("{} · ", words.get("draft"));
    }
    [long, titled, short].map(|label| format!("{status}{label}"))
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
