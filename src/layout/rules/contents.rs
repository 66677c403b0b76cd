//! The list of sections, with links and page numbers.

use std::cmp::Reverse;
use std::rc::Rc;

use super::RulesStyle;
use super::band::{Band, Keep, height_of};
use super::breaks::ColumnFill;
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::geom::{Length, point, rect};
use crate::deck;
use crate::frame::{Item, Stroke, StructureRole};
use crate::markup::{Block, BlockKind, Inline};

/// A part of the text, under a heading of level 1 or 2.
pub struct Section {
    pub name: String,
    pub anchor: String,
    pub level: u8,
}

/// The sections that are listed.
pub struct ContentsEntries {
    /// In order, each with its index among all the sections.
    sections: Vec<(usize, Rc<Section>)>,
    /// The width that is kept for page numbers.
    number_room: Length,
}

/// Whether the text has a contents list if it is long enough. Quick references and leaflets do not.
pub fn may_be_listed(source: &deck::RulesDocument, style: RulesStyle) -> bool {
    let mut sections = source.blocks.iter().skip(1).filter(|it| starts_section(it));
    (style.is_large || style.is_rulebook) && !source.is_reference && sections.nth(1).is_some()
}

fn starts_section(block: &Block) -> bool {
    matches!(block.kind, BlockKind::Heading(1 | 2, _))
}

/// How many blocks come before the first section, and before any page break that leads to it.
pub fn first_section(blocks: &[Block]) -> usize {
    let first = blocks.iter().position(starts_section).unwrap_or(0);
    let is_printed = |block: &Block| !matches!(block.kind, BlockKind::PageBreak);
    let last_printed = blocks[..first].iter().rposition(is_printed);
    last_printed.map_or(0, |last| last + 1)
}

/// The number of the page on which each section starts.
pub fn section_pages(bands: &[Band], fills: &[ColumnFill]) -> Vec<usize> {
    let pages = (fills.iter()).flat_map(|fill| std::iter::repeat_n(fill.page + 1, fill.count));
    let starts = pages.zip(bands).filter(|(_, band)| band.section.is_some());
    starts.map(|(page, _)| page).collect()
}

impl Typesetter<'_, '_> {
    /// The list's heading, and the place for its lines.
    pub fn contents_heading(&mut self, column: RulesColumn) -> (Vec<Band>, RulesColumn) {
        let deck = self.context.deck;
        let label = [Inline::plain(&deck.words.contents)];
        let mut bands = self.heading(2, &label, &deck.name_span, column);
        if let Some(first) = bands.first_mut() {
            first.space_before = self.style.paragraph_gap() * 2.2;
            first.section = None;
        }
        (bands, self.nested(column, StructureRole::Contents))
    }

    /// The sections of a text of so many `pages`, as far as two pages hold them, or up to four for
    /// a long text. Those of level 1 come first, and then the longest.
    pub fn choose_entries(
        &mut self,
        bands: &[Band],
        pages: usize,
        list: RulesColumn,
    ) -> ContentsEntries {
        let mut ranked = Vec::new();
        for part in bands.chunk_by(|_, next| next.section.is_none()) {
            if let Some(section) = &part[0].section {
                ranked.push((Reverse(part.len()), ranked.len(), section.clone()));
            }
        }
        ranked.sort_by_key(|(length, index, section)| (section.level, *length, *index));

        // The list itself adds pages, and so may add a digit.
        let digits = (pages * 5 / 4 + 6).to_string().len();
        let number_room = self.plain_widths(&"0".repeat(digits + 1)).most;
        let mut room = self.page_height * (pages / 40).clamp(2, 4) as f32;
        let mut sections = Vec::new();
        let start = self.structure.checkpoint(list.parent);
        for (_, index, section) in ranked {
            room -= height_of(&self.contents_line(&section, 1, number_room, list));
            if room < Length::ZERO && sections.len() >= 2 {
                break;
            }
            sections.push((index, section));
        }
        self.structure.rewind(start);
        sections.sort_by_key(|(index, _)| *index);
        ContentsEntries {
            sections,
            number_room,
        }
    }

    /// The list under its `heading`. `pages` has each section's page, or is empty for a draft.
    pub fn contents(
        &mut self,
        heading: Vec<Band>,
        entries: &ContentsEntries,
        pages: &[usize],
        list: RulesColumn,
    ) -> Vec<Band> {
        let mut bands = heading;
        for (row, (index, section)) in entries.sections.iter().enumerate() {
            // Neither the first line nor the last is left by itself.
            if (row == 1 || row + 1 == entries.sections.len())
                && let Some(last) = bands.last_mut()
            {
                last.keep = Keep::Firm;
            }
            let page = pages.get(*index).copied().unwrap_or(1);
            bands.extend(self.contents_line(section, page, entries.number_room, list));
        }
        let most_kept = if self.style.is_large { 0.9 } else { 0.3 };
        if height_of(&bands) < self.page_height * most_kept {
            Band::keep_together(&mut bands, Keep::Loose);
        }
        bands
    }

    /// A name, dots that lead the eye across, and a page number. All of it can be clicked.
    fn contents_line(
        &mut self,
        section: &Section,
        page: usize,
        number_room: Length,
        column: RulesColumn,
    ) -> Vec<Band> {
        let span = &self.context.deck.name_span;
        let body = self.style.body();
        let item = self.nested(column, StructureRole::ContentsItem);
        let target = format!("#{}", section.anchor);
        let column = self.nested(item, StructureRole::Link { target });

        let number = page.to_string();
        let words = [Inline::plain(&section.name)];
        let widths = self.widths(&words, body);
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
                let dots_start = self.last_line_width(&words, place);
                last.items.extend(self.dots(column, dots_start, dots_end));
                last.items
                    .extend(digits.into_iter().flat_map(|line| line.items));
            }
            _ => bands.extend(digits),
        }
        for band in &mut bands {
            let area = rect(column.x, Length::ZERO, column.width, band.height);
            band.items.push(Item::Link(column.parent, area));
        }
        Band::keep_together(&mut bands, Keep::Heading);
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
