//! A leaflet's covers, from the back of the deck's cards.

use std::sync::Arc;

use super::impose::BLEED;
use super::inside::LEAST_TYPE;
use super::{Contents, Format};
use crate::base::color::Color;
use crate::base::geom::{Length, Rect, Size, mm, pt, rect};
use crate::frame::{Frame, Item, rect_path, with_text_as_outlines};
use crate::layout::Context;
use crate::layout::card::{Face, Printable, Stock};
use crate::layout::lettering::{Lettering, centred};
use crate::layout::ornament::{Exhibit, edge_color};
use crate::layout::rules::Style;
use crate::markup::Inline;

/// A card's back, right to the edges. Where that cannot be, the title over a picture of a card.
pub fn front(
    contents: Contents,
    format: Format,
    page: Size,
    margin: Length,
    context: &mut Context,
) -> Arc<Frame> {
    if let Some(back) = full_cover(contents, format, page) {
        let filling = back.size.scaled(1.0 / page.scale_to_fit(back.size));
        let onto_page = page.rect().align(filling, (0.5, 0.5));
        let art = with_text_as_outlines(&[back.uncut([BLEED * 2.0; 4])]);
        let placed = Item::transformed(onto_page.mapping(back.size.rect()), art);
        return Arc::new(Frame::new(page, vec![placed]));
    }

    let area = page.rect().outset(-margin);
    let above = rect(area.x, area.y, area.w, area.h * 0.3);
    let below = rect(area.x, above.bottom(), area.w, area.h * 0.6);
    let color = Style::themed(context).accent;
    let title = words(&contents.rules.title, page.w / 7.0, color, above, context);
    let mut items = Vec::from_iter(title);
    if let Some(card) = commonest(contents) {
        let face = card.usual_back().unwrap_or(&card.front);
        let picture = Exhibit::card(face).frame;
        let shown = face
            .size
            .scaled(face.size.scale_to_fit(below.size()).min(1.2));
        items.push(picture.placed(below.align(shown, (0.5, 0.5))));
    }
    Arc::new(Frame::new(page, items))
}

/// The deck's description, on the colour of the front cover's edge.
pub fn back(
    contents: Contents,
    format: Format,
    page: Size,
    margin: Length,
    context: &mut Context,
) -> Arc<Frame> {
    let cover = full_cover(contents, format, page);
    let ground = cover.map_or(Color::WHITE, |back| edge_color(&back, mm(0.5)));
    let whole = rect_path(page.rect().outset(BLEED), Length::ZERO);
    let mut items = vec![Item::filled(whole, ground)];
    let deck = context.deck;
    let largest = pt(16.0).min(page.w / 14.0);
    let area = page.rect().outset(-margin * 1.5);
    items.extend(words(
        &deck.description,
        largest,
        ground.ink(),
        area,
        context,
    ));
    Arc::new(Frame::new(page, items))
}

/// A marker only if there is nothing else.
fn commonest<'a>(contents: Contents<'a>) -> Option<&'a Printable> {
    let cards = contents.cards.iter();
    let (card, _) = cards.max_by_key(|(card, count)| (!card.card.is_marker(), *count))?;
    Some(card)
}

/// The back to fill the cover with. A booklet is not trimmed, so no ink can reach its edges.
fn full_cover(contents: Contents, format: Format, page: Size) -> Option<Arc<Face>> {
    if format == Format::Booklet {
        return None;
    }
    Stock(page.into()).usual_back(commonest(contents)?)
}

/// The text in the middle of `area`, in the style of the title. The pages inside have the title
/// too, so a cover does without words that are too long for it.
fn words(
    text: &str,
    largest: Length,
    color: Color,
    area: Rect,
    context: &mut Context,
) -> Option<Item> {
    let lettering = Lettering {
        style: Style::themed(context).heading(1).text,
        largest,
        least: LEAST_TYPE,
        leading: 1.2,
        color,
    };
    let set = lettering.fit(&[Inline::plain(text)], area.size(), context)?;
    Some(centred(set, area))
}
