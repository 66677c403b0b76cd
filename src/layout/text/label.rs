//! Plain black text in the body font, for labels and instructions.

use super::{Paragraph, Shaper, TextLine, TextStyle};
use crate::base::color::Color;
use crate::base::diag::{Diagnostic, error};
use crate::base::geom::{Length, Rect, Size, rect, size};
use crate::deck::Align;
use crate::fonts::Family;
use crate::frame::Item;
use crate::markup::{Inline, Markup};

const LEADING: f32 = 1.25;

/// Text that is shaped, and can be measured and then drawn.
pub struct Label {
    paragraph: Paragraph,
    size: Length,
}

impl Shaper<'_> {
    /// A user's text, as typed.
    pub fn label(&mut self, text: &str, size: Length) -> Label {
        self.set(Family::BODY, &[Inline::plain(text)], size)
    }

    /// cutdeck's own text, in which `**` makes bold.
    pub fn note(&mut self, text: &str, size: Length) -> Label {
        self.set(Family::BODY, &Markup::default().parse(text), size)
    }

    /// cutdeck's own heading, in the font of titles.
    pub fn title(&mut self, text: &str, size: Length) -> Label {
        self.set(Family::TITLE, &[Inline::plain(text)], size)
    }

    /// Whether the fonts have all the letters of a user's text, for the body or for titles.
    pub fn can_set(&mut self, text: &str) -> bool {
        [Family::BODY, Family::TITLE].into_iter().any(|family| {
            let label = self.set(family, &[Inline::plain(text)], Length::ZERO);
            label.faults().is_empty()
        })
    }

    fn set(&mut self, family: Family, inlines: &[Inline], size: Length) -> Label {
        let no_icons =
            |name: &str| Err(error!(InvalidValue, "a label cannot hold the icon {name}"));
        let style = TextStyle {
            is_label: true,
            ..TextStyle::new(family)
        };
        Label {
            paragraph: Paragraph::new(inlines, style, &[], self, &no_icons),
            size,
        }
    }
}

impl Label {
    /// The characters that no font has, as errors with no place.
    pub fn faults(&self) -> &[Diagnostic] {
        &self.paragraph.faults
    }

    /// Its size when it is wrapped to `width`.
    pub fn measure(&self, width: Length) -> Size {
        let lines = self.paragraph.lines(width / self.size);
        size(
            self.size * TextLine::widest(&lines),
            self.size * LEADING * lines.len() as f32,
        )
    }

    /// Whether it stays within `room` when it is wrapped to that width.
    pub fn fits(&self, room: Size) -> bool {
        self.measure(room.w).scale_to_fit(room) >= 1.0
    }

    /// Wrapped to the width of `area`, from its top.
    pub fn draw(&self, area: Rect, align: Align) -> Vec<Item> {
        let pitch = self.size * LEADING;
        let lines = self.paragraph.lines(area.w / self.size);
        let mut items = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let row = rect(area.x, area.y + pitch * index as f32, area.w, pitch);
            items.extend((self.paragraph).draw_in(line, row, self.size, align, Color::BLACK));
        }
        items
    }
}
