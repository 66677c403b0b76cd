//! Plans the sheets that a deck's pictures are drawn on.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{CardCopies, Exported};
use crate::base::diag::{Result, Setting, Task, error, hint, plural};
use crate::compile::Project;
use crate::frame::{Frame, Item, Page, Recolor};
use crate::layout::card::Printable;
use crate::layout::sheet;
use crate::photos::drawing_sheet::{self, DrawingSlot};
use crate::plan::OutputKind;

/// A frame for each picture of these cards, and for the back.
pub(super) fn lay_out(
    project: &Project,
    cards: &CardCopies,
    options: &sheet::SheetOptions,
) -> Result<Exported> {
    if project.deck.gallery.is_made_of_given_photos() {
        let fault = error!(
            Usage,
            "a sheet among these photos would become a card itself"
        );
        return Err(fault.hint(hint![
            "first make a deck that keeps them with ",
            Task::Import
        ]));
    }
    let slots = slots_of(project, cards);
    if slots.is_empty() {
        let hint = "give the cards an `art`, with any picture to start from";
        return Err(error!(TooFewPictures, "these cards have no pictures to draw").hint(hint));
    }
    let paths = project.picture_names();
    let thumbnail = |slot: &DrawingSlot| {
        let path = paths.get(&slot.name)?;
        let picture = project.assets.pictures.get(path).ok()?;
        let mut has_pixels = false;
        picture
            .frame
            .visit(&mut |item, _| has_pixels |= matches!(item, Item::Image(_)));
        if has_pixels {
            return side_with(path, project, cards);
        }
        Some(picture.recolored(project.deck.ink_saver.then_some(Recolor::Grey)))
    };
    let sheets = drawing_sheet::sheets(&slots, &thumbnail, options, &project.context())?;

    let mut advice = hint![
        format!(
            "{} on {} of {}. Draw in them, photograph each sheet, and give the photos \
             with ",
            plural(slots.len(), "frame"),
            plural(sheets.len(), "sheet"),
            options.paper
        ),
        Setting::Photos.to("FOLDER"),
        "."
    ];
    if cards.iter().any(|(card, _)| card.front.contour.is_shaped()) {
        advice += "\nThe frames are rectangles, since a line in one would be read as drawing. \
            Where a picture fills a circle or a hexagon, its corners are cut off.";
    }
    let pages = sheets.into_iter().map(Page::from).collect();
    let document = project.document("drawing sheets", pages);
    Ok(Exported::pdf(OutputKind::DrawingSheets, document, advice))
}

/// The first side of these cards that has the picture. It stands in for a photo's thumbnail, since
/// what the card crops off may be private.
fn side_with(path: &str, project: &Project, cards: &CardCopies) -> Option<Arc<Frame>> {
    let used = project.picture_uses.of(path)?;
    let is_wanted = |card: &Printable| {
        cards
            .iter()
            .any(|(own, _)| Arc::ptr_eq(&own.card, &card.card))
    };
    let mut places = used.cards.iter();
    let index = places.find(|&&index| project.cards.get(index).is_some_and(is_wanted))?;
    let card = &project.cards[*index];
    let side = if used.fronts.contains(index) {
        &card.front
    } else {
        card.back.as_ref()?
    };
    Some(side.cut_out().into())
}

/// The deck's slots, less those that are only on cards which were not asked for.
fn slots_of(project: &Project, cards: &CardCopies) -> Vec<DrawingSlot> {
    let gallery = &project.deck.gallery;
    let mut unwanted = BTreeSet::new();
    for card in &project.deck.cards {
        unwanted.insert(gallery.name_of(&card.text("art")));
    }
    for (card, _) in cards {
        unwanted.remove(&gallery.name_of(&card.card.text("art")));
    }
    let mut slots = project.drawing_slots();
    slots.retain(|slot| !unwanted.contains(&slot.name));
    slots
}
