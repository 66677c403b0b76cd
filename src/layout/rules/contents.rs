//! Large print's list of sections, with links and page numbers.

use super::Style;
use super::flow::{Column, Flow};
use super::strip::{Strip, height_of};
use crate::base::geom::{Length, point, rect};
use crate::deck::{self, Align};
use crate::frame::{Item, NodeId, Role, Stroke, Structure};
use crate::markup::{self, Block, BlockKind, Inline};

/// What a reader finds their way by.
pub struct Contents {
    /// The name of each section. Empty where there is no need of them.
    pub names: Vec<String>,
    pub is_listed: bool,
    /// Where each section starts, once that is known.
    pub places: Vec<Place>,
}

/// Where a section starts.
pub struct Place {
    pub anchor: String,
    /// From 1.
    pub page: usize,
}

impl Contents {
    /// Only large print has them, and a quick reference never does.
    pub fn of(source: &deck::Document, style: Style) -> Self {
        let mut names = Vec::new();
        if style.is_large && !source.is_reference {
            names.extend(source.blocks.iter().skip(1).filter_map(section_name));
        }
        Self {
            is_listed: names.len() > 1,
            names,
            places: Vec::new(),
        }
    }
}

/// The words of a heading that starts a section.
pub fn section_name(block: &Block) -> Option<String> {
    match &block.kind {
        BlockKind::Heading(1 | 2, words) => Some(markup::plain_text(words)),
        _ => None,
    }
}

impl Flow<'_, '_> {
    /// The list under its heading.
    pub fn contents(&mut self, contents: &Contents, column: Column) -> Vec<Strip> {
        let deck = self.context.deck;
        let label = [Inline::plain(&deck.words.contents)];
        let mut strips = self.heading(2, &label, &deck.name_span, column, Structure::ROOT);
        if let Some(first) = strips.first_mut() {
            first.space_before = self.style.paragraph_gap() * 2.2;
            first.section = None;
        }
        let list = self.structure.add(Structure::ROOT, Role::Contents);
        for (index, name) in contents.names.iter().enumerate() {
            strips.extend(self.entry(name, contents.places.get(index), column, list));
        }
        if height_of(&strips) < self.page_height * 0.6 {
            Strip::keep_together(&mut strips);
        }
        strips
    }

    /// A name, dots that lead the eye across, and a page number. All of it can be clicked.
    fn entry(
        &mut self,
        name: &str,
        place: Option<&Place>,
        column: Column,
        list: NodeId,
    ) -> Vec<Strip> {
        let span = &self.context.deck.name_span;
        let body = self.style.body();
        let item = self.structure.add(list, Role::ContentsItem);
        let target = format!("#{}", place.map_or("", |place| &place.anchor));
        let link = self.structure.add(item, Role::Link { target });

        let number = place.map_or(1, |place| place.page).to_string();
        let words = [Inline::plain(name)];
        let widths = self.widths(&words, body);
        let number_room = self.plain_widths("000").most;
        let name_room = column.width - number_room;
        let is_beside = widths.least.fits(name_room);
        let width = if is_beside { name_room } else { column.width };
        let place = self.part(column, Length::ZERO, width);
        let mut strips = self.text(&words, body, span, place, Some(link));

        let far_edge = Column {
            align: if self.rtl { Align::Left } else { Align::Right },
            ..column
        };
        let figures = self.text(&[Inline::plain(&number)], body, span, far_edge, Some(link));
        let dots_end = column.width - self.plain_widths(&number).most;
        match strips.last_mut() {
            Some(last) if is_beside => {
                last.items.extend(self.dots(column, widths.most, dots_end));
                last.items
                    .extend(figures.into_iter().flat_map(|line| line.items));
            }
            _ => strips.extend(figures),
        }
        for strip in &mut strips {
            let area = rect(column.x, Length::ZERO, column.width, strip.height);
            strip.items.push(Item::Link(link, area));
        }
        Strip::keep_together(&mut strips);
        strips
    }

    /// Dots between two distances from the reading edge, if there is room for some.
    fn dots(&self, column: Column, from: Length, to: Length) -> Option<Item> {
        let em = self.style.size;
        if to - from < em * 1.5 {
            return None;
        }
        let room = self.part(column, from + em * 0.4, to - from - em * 0.8);
        let ends = [room.x, room.x + room.width].map(|x| point(x, em * 1.03));
        let stroke = Stroke::new(self.style.ink, em * 0.08).dashed(em * 0.12);
        Some(Item::lines([ends], stroke))
    }
}
