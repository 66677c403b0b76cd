//! The foot of each page, on one line: its number, and the name of its section or of the game.

use unicode_linebreak::linebreaks;

use super::band::{Band, stacked, untagged};
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::geom::{Length, Size};
use crate::deck;
use crate::frame::Item;
use crate::markup::Inline;

/// "Page 2 of 7" becomes "2/7" rather than cut a name to fewer ems than this.
const SHORTEST_NAME: f32 = 7.0;

/// What the footers of one text share, as its pages go by.
pub struct Footers {
    /// The text area that they stand under.
    area: Size,
    /// With `{page}` for the page's number.
    number: String,
    /// What is left for the name.
    room: Length,
    /// The name so far, as it is printed. `None` if the footers have only numbers.
    name: Option<String>,
    names_sections: bool,
}

impl Typesetter<'_, '_> {
    /// Only large print names its sections, and a quick reference never does.
    pub fn footers(
        &mut self,
        source: &deck::RulesDocument,
        bands: &[Band],
        total: usize,
        area: Size,
    ) -> Footers {
        let mut names = Vec::new();
        if self.style.is_large && !source.is_reference {
            let sections = bands.iter().filter_map(|band| band.section.as_ref());
            names.extend(sections.map(|section| &section.name));
        }
        let names_sections = !names.is_empty();
        let is_named = names_sections || self.banner_theme().is_some();
        names.extend(is_named.then_some(&source.title));
        let widths = names.iter().map(|name| self.name_width(name));
        let widest = widths.fold(Length::ZERO, Length::max);

        let em = self.style.size;
        let gap = if is_named { em } else { Length::ZERO };
        let total = total.to_string();
        let mut number = self.context.deck.words.page.replace("{pages}", &total);
        let mut room_beside = |number: &str| {
            let longest = number.replace("{page}", &"0".repeat(total.len()));
            area.w - self.plain_widths(&longest).most - gap
        };
        if room_beside(&number) < widest.min(em * SHORTEST_NAME) {
            number = format!("{{page}}/{total}");
        }
        let room = room_beside(&number);
        Footers {
            area,
            number,
            room,
            name: is_named.then(|| self.shortened(&source.title, room)),
            names_sections,
        }
    }

    /// The footer of the next page, which holds `bands`. A screen reader passes over it.
    pub fn footer(&mut self, footers: &mut Footers, page: usize, bands: &[Band]) -> Vec<Item> {
        let mut column = RulesColumn::new(footers.area.w).in_color(self.style.accent);
        let start = self.structure.checkpoint(column.parent);
        let top = footers.area.h + self.style.footer_gap();
        let number = footers.number.replace("{page}", &page.to_string());
        let number = self.footer_text(&number, column);

        let mut items = Vec::new();
        self.follow_sections(footers, &bands[..1]);
        if let Some(name) = &footers.name {
            // Large print's wide leading already leaves room under the line.
            let lift = if self.style.is_large { 0.0 } else { 0.25 };
            let rule = vec![self.hairline(column)];
            items.extend(stacked(rule, top - self.style.size * lift));
            column.align = self.end_align();
            items.extend(stacked(self.footer_text(name, column.in_bold()), top));
        }
        self.follow_sections(footers, &bands[1..]);
        items.extend(stacked(number, top));
        self.structure.rewind(start);
        untagged(items)
    }

    /// Takes the name of the last section that starts in `bands`.
    fn follow_sections(&mut self, footers: &mut Footers, bands: &[Band]) {
        let last = bands.iter().rev().find_map(|band| band.section.as_ref());
        if let Some(section) = last.filter(|_| footers.names_sections) {
            footers.name = Some(self.shortened(&section.name, footers.room));
        }
    }

    fn footer_text(&mut self, text: &str, column: RulesColumn) -> Vec<Band> {
        let span = &self.context.deck.name_span;
        self.text(&[Inline::plain(text)], self.style.footer(), span, column)
    }

    fn name_width(&mut self, name: &str) -> Length {
        self.widths(&[Inline::plain(name)], self.style.bold()).most
    }

    /// The name on one line. If it is longer than `room`, the words that fit, and an ellipsis.
    fn shortened(&mut self, name: &str, room: Length) -> String {
        let whole = name.replace('\n', " ");
        if self.name_width(&whole).fits(room) {
            return whole;
        }
        let starts = linebreaks(&whole).map(|(end, _)| format!("{}…", whole[..end].trim_end()));
        let fitting = starts.take_while(|start| self.name_width(start).fits(room));
        fitting.last().unwrap_or_default()
    }
}
