//! Plans the sheets that a deck's pictures are drawn on.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Cards, Exported};
use crate::build::{Content, Kind, Output};
use crate::deck::Crop;
use crate::diag::{Result, error, plural};
use crate::drawing::{self, Slot};
use crate::frame::{Frame, Item, Page, Recolor, rect_path};
use crate::geom::{Length, Size, size};
use crate::layout::sheet;
use crate::project::Project;

/// A frame for each picture of these cards, and for the back.
pub(super) fn lay_out(
    project: &Project,
    cards: &Cards,
    options: &sheet::Options,
) -> Result<Exported> {
    let slots = slots_of(project, cards);
    if slots.is_empty() {
        let hint = "give the cards an `art`, with any picture to start from";
        return Err(error!("these cards have no pictures to draw").hint(hint));
    }
    let paths = project.picture_names();
    let thumbnail = |slot: &Slot| {
        let path = paths.get(&slot.name)?;
        let picture = project.assets.pictures.get(path).ok()?;
        let whole = picture.recolored(project.deck.ink_saver.then_some(Recolor::Grey));
        let opening = project.picture_uses.of(path).and_then(|used| used.opening);
        Some(opening.map_or(whole.clone(), |opening| part_of(&whole, opening.shown)))
    };
    let sheets = drawing::sheets(&slots, &thumbnail, options, &project.context())?;

    let kind = Kind::DrawingSheets;
    let mut advice = format!(
        "{}: {} on {} of {}. Draw in them, photograph each sheet, and build with --photos FOLDER.",
        kind.file_name(),
        plural(slots.len(), "frame"),
        plural(sheets.len(), "sheet"),
        options.paper
    );
    if cards.iter().any(|(card, _)| card.front.contour.is_shaped()) {
        advice += "\nThe frames are rectangles, since a line in one would be read as drawing. \
            Where a picture fills a circle or a hexagon, its corners are cut off.";
    }
    let pages = sheets.into_iter().map(Page::from).collect();
    let document = project.document("drawing sheets", pages);
    Ok(Exported {
        outputs: vec![Output::new(kind, Content::Pdf(document))],
        advice,
    })
}

/// Only what a card shows of the picture, since the rest may be private.
fn part_of(picture: &Arc<Frame>, shown: Crop) -> Arc<Frame> {
    let Size { w, h } = picture.size;
    let (left, top) = (shown.left.max(0.0), shown.top.max(0.0));
    let part = size(w * shown.width.min(1.0), h * shown.height.min(1.0));
    if part == picture.size {
        return picture.clone();
    }
    let placed = picture.placed(picture.size.at(w * -left, h * -top));
    Frame::picture(
        part,
        vec![Item::clipped(
            rect_path(part.rect(), Length::ZERO),
            vec![placed],
        )],
    )
}

/// The deck's slots, less those that are only on cards which were not asked for.
fn slots_of(project: &Project, cards: &Cards) -> Vec<Slot> {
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
