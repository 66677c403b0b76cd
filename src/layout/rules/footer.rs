//! The foot of each page: its number, and the name of its section or of the game.

use super::band::{Band, height_of, stacked, untagged};
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::geom::{Length, Size};
use crate::frame::Item;
use crate::markup::Inline;

/// What the foot of one page says.
pub struct Footer<'a> {
    pub number: usize,
    pub total: usize,
    /// May be empty.
    pub name: &'a str,
    /// Whether the name has a line of its own, above the number.
    pub is_stacked: bool,
}

impl Typesetter<'_, '_> {
    /// Whether any of the names is too long to share a line with the page number.
    pub fn needs_stacked_footer(&mut self, names: &[String], width: Length) -> bool {
        let number = self.page_number(88, 88, width);
        let room = self.room_beside(&number, width);
        names.iter().any(|name| !self.name_width(name).fits(room))
    }

    /// The footer under a text area of size `area`. A screen reader passes over it.
    pub fn footer(&mut self, footer: Footer, area: Size) -> Vec<Item> {
        let number = self.page_number(footer.number, footer.total, area.w);
        let mut column = RulesColumn::new(area.w).in_color(self.style.accent);
        let start = self.structure.checkpoint(column.parent);
        let lines = self.footer_text(&number, column);
        let bottom = area.h + self.style.footer_gap() + self.style.line();
        let top = bottom - height_of(&lines);

        let mut items = Vec::new();
        if !footer.name.is_empty() {
            column.bold = true;
            let mut room = area.w;
            let mut name_top = top - self.style.line();
            if !footer.is_stacked {
                column.align = self.end_align();
                room = self.room_beside(&number, area.w);
                name_top = top;
            }
            // Large print's wide leading already leaves room under the line.
            let lift = if self.style.is_large { 0.0 } else { 0.25 };
            let rule = vec![self.hairline(column)];
            items.extend(stacked(rule, name_top - self.style.size * lift));
            let name = self.shortened(footer.name, room);
            items.extend(stacked(self.footer_text(&name, column), name_top));
        }
        items.extend(stacked(lines, top));
        self.structure.rewind(start);
        untagged(items)
    }

    fn footer_text(&mut self, text: &str, column: RulesColumn) -> Vec<Band> {
        let span = &self.context.deck.name_span;
        self.text(&[Inline::plain(text)], self.style.body(), span, column)
    }

    fn page_number(&mut self, number: usize, total: usize, width: Length) -> String {
        let words = &self.context.deck.words.page;
        let text = words
            .replace("{page}", &number.to_string())
            .replace("{pages}", &total.to_string());
        // In very large type on small paper, the words may not fit where the digits do.
        if self.plain_widths(&text).most.fits(width) {
            return text;
        }
        format!("{number}/{total}")
    }

    fn room_beside(&mut self, number: &str, width: Length) -> Length {
        width - self.plain_widths(number).most - self.style.size * 1.5
    }

    fn name_width(&mut self, name: &str) -> Length {
        self.widths(&[Inline::plain(name)], self.style.bold()).most
    }

    /// The name on one line, ending in an ellipsis if it is longer than `room`.
    fn shortened(&mut self, name: &str, room: Length) -> String {
        const MOST_LETTERS: usize = 100;
        let whole = name.replace('\n', " ");
        if self.name_width(&whole).fits(room) {
            return whole;
        }
        let mut kept: String = whole.chars().take(MOST_LETTERS).collect();
        while !kept.is_empty() {
            let last_letter = kept.floor_char_boundary(kept.len() - 1);
            kept.truncate(kept.rfind(' ').unwrap_or(last_letter));
            let short = format!("{kept}…");
            if self.name_width(&short).fits(room) {
                return short;
            }
        }
        kept
    }
}
