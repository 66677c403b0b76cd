//! A leaflet's covers, from the back of the deck's cards.

use std::sync::Arc;

use super::impose::BLEED;
use super::inside::LEAST_TYPE;
use super::{LeafletFormat, PageSetter};
use crate::base::color::Color;
use crate::base::geom::{Length, Rect, mm, pt, rect};
use crate::frame::{Frame, Item, rect_path, with_text_as_outlines};
use crate::layout::card::{Face, Printable, Stock};
use crate::layout::lettering::{Lettering, centred};
use crate::layout::ornament::{Exhibit, edge_color};
use crate::layout::rules::RulesStyle;
use crate::markup::Inline;

impl<'a> PageSetter<'a, '_> {
    /// A card's back, right to the edges. Where that cannot be, the title over a picture of a card.
    pub(super) fn front_cover(&mut self) -> Arc<Frame> {
        let page = self.page;
        if let Some(back) = self.cover_art() {
            let filling = back.size.scaled(1.0 / page.scale_to_fit(back.size));
            let onto_page = page.rect().align(filling, (0.5, 0.5));
            let art = with_text_as_outlines(&[back.uncut([BLEED * 2.0; 4])]);
            let placed = Item::transformed(onto_page.mapping(back.size.rect()), art);
            return Arc::new(Frame::new(page, vec![placed]));
        }

        let area = page.rect().outset(-self.margin);
        let above = rect(area.x, area.y, area.w, area.h * 0.3);
        let below = rect(area.x, above.bottom(), area.w, area.h * 0.6);
        let color = RulesStyle::themed(self.context).accent;
        let title = self.cover_text(&self.contents.rules.title, page.w / 7.0, color, above);
        let mut items = Vec::from_iter(title);
        if let Some(card) = self.commonest_card() {
            let face = card.usual_back().unwrap_or(&card.front);
            let scale = face.size.scale_to_fit(below.size()).min(1.2);
            let area = below.align(face.size.scaled(scale), (0.5, 0.5));
            items.push(Exhibit::card(face).frame.placed(area));
        }
        Arc::new(Frame::new(page, items))
    }

    /// The deck's description, on the colour of the front cover's edge.
    pub(super) fn back_cover(&mut self) -> Arc<Frame> {
        let page = self.page;
        let art = self.cover_art();
        let ground = art.map_or(Color::WHITE, |back| edge_color(&back, mm(0.5)));
        let whole = rect_path(page.rect().outset(BLEED), Length::ZERO);
        let mut items = vec![Item::filled(whole, ground)];
        let description = &self.context.deck.description;
        let largest = pt(16.0).min(page.w / 14.0);
        let area = page.rect().outset(-self.margin * 1.5);
        items.extend(self.cover_text(description, largest, ground.ink(), area));
        Arc::new(Frame::new(page, items))
    }

    /// The card with most copies. It is a marker only if there is nothing else.
    fn commonest_card(&self) -> Option<&'a Printable> {
        let cards = self.contents.cards.iter();
        let (card, _) = cards.max_by_key(|(card, count)| (!card.card.is_marker(), *count))?;
        Some(card)
    }

    /// The back to fill the cover with. A booklet is not trimmed, so no ink can reach its edges.
    fn cover_art(&self) -> Option<Arc<Face>> {
        if self.format == LeafletFormat::Booklet {
            return None;
        }
        Stock(self.page.into()).usual_back(self.commonest_card()?)
    }

    /// The text in the middle of `area`, in the style of the title. The pages inside have the title
    /// too, so a cover does without words that are too long for it.
    fn cover_text(&mut self, text: &str, most: Length, color: Color, area: Rect) -> Option<Item> {
        let lettering = Lettering {
            style: RulesStyle::themed(self.context).heading(1).text,
            largest: most,
            least: LEAST_TYPE,
            leading: 1.2,
            color,
        };
        let set = lettering.fit(&[Inline::plain(text)], area.size(), self.context)?;
        Some(centred(set, area))
    }
}
