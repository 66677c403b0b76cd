//! The title: on a banner with the theme's art and facts, or plain.

use super::band::{Band, height_of, stacked};
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::color::Color;
use crate::base::diag::Span;
use crate::base::geom::{Length, pt, rect, size};
use crate::deck::{self, Align, Theme};
use crate::frame::{Item, Stroke, ellipse_path, rect_path};
use crate::layout::ornament::{Badge, Fan};
use crate::markup::{Block, Inline};

/// The side of the square that holds the art, in ems.
const ART: f32 = 12.5;

impl<'c> Typesetter<'_, 'c> {
    /// The deck's theme, if this style has its banner.
    pub fn banner_theme(&self) -> Option<&'c Theme> {
        let theme = self.context.deck.theme.as_ref();
        theme.filter(|_| self.style.is_rulebook)
    }

    /// The first heading, with what the theme sets round it.
    pub fn title(
        &mut self,
        title: &Block,
        source: &deck::RulesDocument,
        column: RulesColumn,
    ) -> Vec<Band> {
        if let Some(theme) = self.banner_theme() {
            let start = self.structure.checkpoint(column.parent);
            let anchors = self.anchors.clone();
            let banner = self.banner(title, theme, column);
            if banner.height < self.page_height / 2.0 {
                return vec![banner];
            }
            self.structure.rewind(start);
            self.anchors = anchors;
        }
        let mut bands = self.title_lines(title, column);
        if let Some(theme) = &self.context.deck.theme
            && (self.style.is_large || self.style.is_rulebook)
            && !source.is_reference
            && !theme.facts.is_empty()
        {
            let facts = [Inline::plain(theme.facts.join(", "))];
            bands.extend(self.paragraph(&facts, &title.span, column));
        }
        bands
    }

    fn title_lines(&mut self, title: &Block, column: RulesColumn) -> Vec<Band> {
        let mut bands = self.blocks(std::slice::from_ref(title), column);
        for band in &mut bands {
            band.section = None;
        }
        bands
    }

    fn banner(&mut self, title: &Block, theme: &Theme, column: RulesColumn) -> Band {
        let deck = self.context.deck;
        let em = self.style.size;
        let ground = if deck.ink_saver {
            Color::WHITE
        } else {
            theme.color
        };
        let mut art = Vec::new();
        if column.width >= em * 32.0 {
            art = self.illustrations.theme_art(deck);
        }
        let padding = em * 1.5;
        let art_side = if art.is_empty() {
            Length::ZERO
        } else {
            em * ART
        };
        let art_room = art_side * 1.15;

        // The outer cards of a fan lean out of the art's room.
        let beside_art = column.width - art_room - art_side * 0.08;
        let words = self.part(column, padding, beside_art - padding * 2.0);
        let words = words.in_color(ground.ink());
        let mut lines = self.title_lines(title, words);
        if !deck.description.is_empty() {
            let tagline = [Inline::plain(&deck.description)];
            lines.extend(self.paragraph(&tagline, &title.span, words));
        }
        lines.extend(self.facts(&theme.facts, &title.span, words, ground));

        let height = (height_of(&lines) + padding * 2.0).max(art_side);
        let outline = rect_path(rect(column.x, Length::ZERO, column.width, height), em);
        let edge = (ground.luminance() > 0.9).then(|| Stroke::new(self.style.accent, pt(1.0)));
        let mut items = vec![Item::shape(outline.clone(), Some(ground), edge)];
        if !art.is_empty() {
            let place = self.part(column, column.width - art_room - em, art_room);
            let area = rect(place.x, Length::ZERO, place.width, height);
            let stage = area.align(size(art_side, art_side), (0.5, 0.5));
            if !deck.ink_saver {
                let glow = Item::filled(ellipse_path(stage.outset(em * 1.2)), theme.accent);
                items.push(Item::clipped(outline, vec![glow]));
            }
            items.extend(Fan::on(stage, &art).items);
        }
        let top = (height - height_of(&lines)) / 2.0;
        items.extend(stacked(lines, top));
        Band::new(height + em * 0.7, items)
    }

    /// Each fact on a badge, in as many rows as they need.
    fn facts(
        &mut self,
        facts: &[String],
        span: &Span,
        column: RulesColumn,
        ground: Color,
    ) -> Vec<Band> {
        let em = self.style.size;
        let bold = self.style.bold();
        let facts = Vec::from_iter(facts.iter().map(|fact| [Inline::plain(fact)]));
        let widths = Vec::from_iter(facts.iter().map(|fact| self.widths(fact, bold).most));
        let ink = self.style.accent;
        let padding = em * Badge::PADDING;

        let mut rows = Vec::new();
        for badges in Badge::rows(&widths, em, column.width) {
            let mut row =
                Band::default().spaced(em * if rows.is_empty() { 0.9 } else { Badge::GAP });
            for Badge { fact, start, width } in badges {
                let mut place = self.part(column, start, width).in_bold().in_color(ink);
                place.align = Align::Centre;
                let lines = self.paragraph(&facts[fact], span, place);
                let height = height_of(&lines) + padding * 2.0;
                let area = rect(place.x, Length::ZERO, width, height);
                row.items.push(Badge::shape(area, em, ground, ink));
                row.items.extend(stacked(lines, padding));
                row.height = row.height.max(height);
            }
            rows.push(row);
        }
        rows
    }
}
