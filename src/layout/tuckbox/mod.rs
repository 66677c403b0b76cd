//! A fold-up tuck box for the deck, in one piece or two, with the steps for making it.

mod design;
mod net;
mod panels;
mod piece;
mod sheets;
#[cfg(test)]
mod tests;
mod text;
mod tokens;

use design::BoxDesign;
pub use net::BoxSize;
use panels::Panels;
use sheets::{BoxSheets, STEPS_TYPE};
use text::BoxTypesetter;
pub use tokens::CardsAndTokens;

use super::card::{Printable, Stocks};
use super::rules::{Illustrations, RulesStyle};
use super::sheet::SheetOptions;
use super::{Context, leaflet};
use crate::base::diag::{Report, Result, Setting, error, hint};
use crate::base::geom::{Length, Size, mm, size};
use crate::deck::Align;
use crate::frame::{Frame, Item, Page};

/// Room for the cards to slide in and out.
const SLACK: Length = mm(1.5);

/// What a box is made for.
#[derive(Clone, Copy)]
pub struct BoxContents<'a> {
    /// The game's cards, each with its number of copies.
    pub cards: &'a [(&'a Printable, u64)],
    /// The height of all that goes in, when it is stacked.
    pub stack: Length,
    /// The outside of the sleeve that the largest card is in, either way up.
    pub sleeve: Option<Size>,
    pub illustrations: &'a Illustrations,
}

/// The sheets to print, and the measures of the box that they make.
pub struct Tuckbox {
    pub sheets: Vec<Page>,
    pub piece_count: usize,
    pub inside: BoxSize,
}

/// Draws the box on as few sheets as hold it. Words that have no room on it are reported.
pub fn draw(
    contents: BoxContents,
    options: &SheetOptions,
    context: &mut Context,
    report: &Report,
) -> Result<Tuckbox> {
    if contents.cards.is_empty() {
        return Err(error!(NoCards, "there are no cards to box"));
    }
    let inside = room_for(contents, context.deck.large_print)?;
    let arrangement = arrange(inside, options, context)?;

    let design = BoxDesign::new(context.deck, contents.cards, contents.illustrations);
    let mut setter = BoxTypesetter {
        context,
        colors: design.colors,
        report,
    };
    let panels = Panels::draw(&design, inside, &mut setter);

    let paper = options.paper.portrait();
    let printable = sheets::printable(options.paper, options);
    let mut sheets = Vec::new();
    for sheet in &arrangement.sheets {
        let mut items = arrangement.steps.draw(printable, Align::Left);
        for placed in sheet {
            let corrected = options.correction.front(paper).pre_concat(placed.place);
            let piece = piece::draw(&placed.piece, &panels, inside, &mut setter);
            items.push(Item::transformed(corrected, piece));
        }
        sheets.push(Frame::new(paper, items).into());
    }
    Ok(Tuckbox {
        sheets,
        piece_count: arrangement.sheets.iter().map(Vec::len).sum(),
        inside,
    })
}

/// The inside of the box. Cards stand upright in it, unless all are landscape, and it is always
/// deep enough for a legible spine.
fn room_for(contents: BoxContents, is_large_print: bool) -> Result<BoxSize> {
    let mut largest = leaflet::largest_card(contents.cards);
    if let Some(sleeve) = contents.sleeve {
        largest = sleeved(largest, sleeve)?;
    }
    if Stocks::of(contents.cards).are_landscape() {
        largest = largest.turned();
    }
    let least = if is_large_print { mm(10.0) } else { mm(6.0) };
    Ok(BoxSize {
        wall: size(largest.w + SLACK, largest.h + SLACK),
        depth: (contents.stack + SLACK).max(least),
    })
}

/// The size of an upright card once it is in its sleeve.
fn sleeved(card: Size, sleeve: Size) -> Result<Size> {
    let upright = size(sleeve.short_side(), sleeve.w.max(sleeve.h));
    if card.w.fits(upright.w) && card.h.fits(upright.h) {
        return Ok(upright);
    }
    let [w, h] = [card.w, card.h].map(|side| (side.mm() + 2.0).round());
    let hint = hint![
        "measure the outside of a sleeve; for this card it is about ",
        Setting::Sleeve.to(format!("{w}x{h}mm"))
    ];
    let fault = error!(
        DoesNotFit,
        "a card of {card} does not fit in a sleeve of {sleeve}"
    );
    Err(fault.hint(hint))
}

/// A large-print deck has its steps in large print too, unless no box would then fit.
fn arrange(inside: BoxSize, options: &SheetOptions, context: &mut Context) -> Result<BoxSheets> {
    let printable = sheets::printable(options.paper, options);
    if context.deck.large_print
        && let Some(large) = BoxSheets::new(inside, printable, RulesStyle::LEAST_LARGE, context)
    {
        return Ok(large);
    }
    BoxSheets::new(inside, printable, STEPS_TYPE, context)
        .ok_or_else(|| sheets::too_large(inside, options, context))
}
