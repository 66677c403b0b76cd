//! Large print's list of sections, with links and page numbers.

use super::RulesStyle;
use super::band::{Band, height_of};
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::geom::{Length, point, rect};
use crate::deck;
use crate::frame::{Item, Stroke, StructureRole};
use crate::markup::{self, Block, BlockKind, Inline};

/// The sections of a text, for the table of contents and the footers.
pub struct Sections {
    /// The name of each section. Empty unless it is large print.
    pub names: Vec<String>,
    /// Whether the table is printed.
    pub is_listed: bool,
    /// Where each section starts, once that is known.
    pub starts: Vec<SectionStart>,
}

/// Where a section starts.
pub struct SectionStart {
    pub anchor: String,
    /// From 1.
    pub page: usize,
}

impl Sections {
    /// Only large print names its sections, and a quick reference never does.
    pub fn of(source: &deck::RulesDocument, style: RulesStyle) -> Self {
        let mut names = Vec::new();
        if style.is_large && !source.is_reference {
            names.extend(source.blocks.iter().skip(1).filter_map(section_name));
        }
        Self {
            is_listed: names.len() > 1,
            names,
            starts: Vec::new(),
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

impl Typesetter<'_, '_> {
    /// The list under its heading.
    pub fn contents(&mut self, contents: &Sections, column: RulesColumn) -> Vec<Band> {
        let deck = self.context.deck;
        let label = [Inline::plain(&deck.words.contents)];
        let mut bands = self.heading(2, &label, &deck.name_span, column);
        if let Some(first) = bands.first_mut() {
            first.space_before = self.style.paragraph_gap() * 2.2;
            first.section = None;
        }
        let list = self.nested(column, StructureRole::Contents);
        for (index, name) in contents.names.iter().enumerate() {
            bands.extend(self.contents_line(name, contents.starts.get(index), list));
        }
        if height_of(&bands) < self.page_height * 0.6 {
            Band::keep_together(&mut bands);
        }
        bands
    }

    /// A name, dots that lead the eye across, and a page number. All of it can be clicked.
    fn contents_line(
        &mut self,
        name: &str,
        start: Option<&SectionStart>,
        column: RulesColumn,
    ) -> Vec<Band> {
        let span = &self.context.deck.name_span;
        let body = self.style.body();
        let item = self.nested(column, StructureRole::ContentsItem);
        let target = format!("#{}", start.map_or("", |start| &start.anchor));
        let column = self.nested(item, StructureRole::Link { target });

        let number = start.map_or(1, |start| start.page).to_string();
        let words = [Inline::plain(name)];
        let widths = self.widths(&words, body);
        let number_room = self.plain_widths("000").most;
        let name_room = column.width - number_room;
        let is_beside = widths.least.fits(name_room);
        let width = if is_beside { name_room } else { column.width };
        let place = self.part(column, Length::ZERO, width);
        let mut bands = self.text(&words, body, span, place);

        let far_edge = RulesColumn {
            align: self.end_align(),
            ..column
        };
        let digits = self.text(&[Inline::plain(&number)], body, span, far_edge);
        let dots_end = column.width - self.plain_widths(&number).most;
        match bands.last_mut() {
            Some(last) if is_beside => {
                last.items.extend(self.dots(column, widths.most, dots_end));
                last.items
                    .extend(digits.into_iter().flat_map(|line| line.items));
            }
            _ => bands.extend(digits),
        }
        for band in &mut bands {
            let area = rect(column.x, Length::ZERO, column.width, band.height);
            band.items.push(Item::Link(column.parent, area));
        }
        Band::keep_together(&mut bands);
        bands
    }

    /// Dots between two distances from the reading edge, if there is room for some.
    fn dots(&self, column: RulesColumn, from: Length, to: Length) -> Option<Item> {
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
