//! One picture in the rules: its size, its tags and its caption.

use std::sync::Arc;

use super::Illustration;
use super::flow::{Column, Flow};
use super::strip::{Strip, alongside};
use super::style::Style;
use crate::base::color::Color;
use crate::base::geom::{Length, Rect, Size, mm, pt, size};
use crate::deck::Align;
use crate::frame::{Frame, Item, NodeId, Role, rect_path};
use crate::markup::{Figure, Inline};

/// The least width of a card in large print, where the page has room for it.
const LARGE_CARD: Length = mm(45.0);

/// A figure whose picture could be drawn.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub figure: &'a Figure,
    pub illustration: &'a Illustration,
}

impl<'a> Flow<'a, '_> {
    /// `None` if its picture could not be drawn, which is already reported.
    pub fn shown<'f>(&self, figure: &'f Figure) -> Option<Shown<'f>>
    where
        'a: 'f,
    {
        let illustration = self.illustrations.get(figure)?;
        Some(Shown {
            figure,
            illustration,
        })
    }

    /// How many times its size at 18 pt a large-print picture is, where the page allows.
    pub fn full_zoom(&self) -> f32 {
        self.style.size / Style::LEAST_LARGE
    }

    /// The size at which a picture is printed in `column`.
    pub fn figure_size(&self, shown: Shown, column: Column) -> Size {
        let natural = shown.illustration.frame.size;
        let own = if self.style.is_large {
            self.large_room(shown.illustration, column)
        } else {
            self.regular_room(shown.illustration, column)
        };
        let mut scale = natural.scale_to_fit(own);
        if let Some(width) = shown.figure.width {
            let asked = width.of(column.outer_width) / natural.w;
            // Large print lets a width enlarge a picture, but never shrink it.
            scale = if self.style.is_large {
                scale.max(asked)
            } else {
                asked
            };
        }
        let most = size(column.width, self.page_height * 0.7);
        natural.scaled(scale.min(natural.scale_to_fit(most)))
    }

    fn regular_room(&self, illustration: &Illustration, column: Column) -> Size {
        let (width, height) = match (illustration.is_card, column.in_table) {
            (true, true) => (17.0, 23.5),
            (true, false) => (32.0, 45.0),
            (false, true) => (24.0, 14.0),
            (false, false) => (170.0, 65.0),
        };
        let room = size(mm(width), mm(height)).scaled(self.style.size / pt(12.0));
        let height = room.h.min(self.page_height / 2.0);
        if illustration.is_card && !column.in_table {
            // In a narrow column, a card is smaller too.
            let width = (column.outer_width * 0.31).max(room.w * 0.8).min(room.w);
            return size(width, height);
        }
        size(room.w, height)
    }

    fn large_room(&self, illustration: &Illustration, column: Column) -> Size {
        let zoom = column.zoom.unwrap_or(self.full_zoom());
        let half_page = self.page_height / 2.0;
        if illustration.is_card {
            let natural = illustration.frame.size;
            let least_height = LARGE_CARD * (natural.h / natural.w);
            return size(LARGE_CARD * zoom, least_height.max(self.page_height * 0.6));
        }
        let (width, height) = if column.in_table {
            (26.0, 26.0)
        } else {
            (170.0, 65.0)
        };
        let room = size(mm(width), mm(height)).scaled(zoom.sqrt());
        size(room.w, room.h.min(half_page))
    }

    /// The picture alone, as a tagged figure.
    pub fn picture(&mut self, shown: Shown, column: Column, parent: NodeId) -> Strip {
        let Shown {
            figure,
            illustration,
        } = shown;
        let drawn = self.figure_size(shown, column);
        let x = if column.align == Align::Centre {
            column.x + (column.width - drawn.w) / 2.0
        } else {
            self.part(column, Length::ZERO, drawn.w).x
        };
        let area = drawn.at(x, Length::ZERO);
        let description = illustration.description(figure, column.in_table);
        let mut strip = self.tagged(&illustration.frame, area, description, parent);
        if !illustration.is_card {
            strip.items.splice(0..0, self.plate(area));
        }
        strip
    }

    /// A strip that shows `frame` in `area`, and that a screen reader speaks as `description`.
    pub fn tagged(
        &mut self,
        frame: &Arc<Frame>,
        area: Rect,
        description: &str,
        parent: NodeId,
    ) -> Strip {
        let description = description.to_owned();
        let node = self.structure.add(parent, Role::Figure { description });
        let content = self.structure.add(node, Role::Content);
        Strip {
            space_before: self.style.paragraph_gap(),
            height: area.h,
            items: vec![Item::Tagged(content, vec![frame.placed(area)])],
            ..Strip::default()
        }
    }

    /// On dark paper, the white ground that a picture was drawn for.
    pub fn plate(&self, area: Rect) -> Option<Item> {
        let outline = rect_path(area, area.size().short_side() * 0.04);
        (self.style.paper != Color::WHITE).then(|| Item::filled(outline, Color::WHITE))
    }

    /// The words that are printed with a picture. Large print adds a card's name to its caption.
    pub fn caption_words(&self, shown: Shown) -> Vec<Inline> {
        let caption = &shown.figure.caption;
        let name = &shown.illustration.name;
        if !self.style.is_large {
            return match caption.as_str() {
                "" => Vec::new(),
                _ => vec![Inline::plain(caption)],
            };
        }
        match (caption.as_str(), name.as_str()) {
            ("", "") => Vec::new(),
            (only, "") | ("", only) => vec![Inline::bold(only)],
            _ if caption.contains(name) => vec![Inline::bold(caption)],
            _ => vec![Inline::bold(format!("{caption}\n")), Inline::plain(name)],
        }
    }

    /// Sets `words` as the caption of `shown`.
    pub fn caption(
        &mut self,
        shown: Shown,
        words: &[Inline],
        column: Column,
        parent: NodeId,
    ) -> Vec<Strip> {
        if words.is_empty() {
            return Vec::new();
        }
        let regular = Column {
            bold: false,
            ..column
        };
        let mut strips = self.paragraph(words, &shown.figure.span, regular, parent);
        if let Some(first) = strips.first_mut() {
            first.space_before = mm(1.0);
        }
        strips
    }

    /// A picture by itself in large print. A card's own words are too small there, so they are set
    /// beside it, or under it where the type is too large for that.
    pub fn described(&mut self, shown: Shown, column: Column, parent: NodeId) -> Vec<Strip> {
        let mut picture = self.picture(shown, column, parent);
        let mut words = self.caption_words(shown);
        if !column.in_table && !shown.illustration.text.is_empty() {
            words.push(Inline::plain(format!("\n{}", shown.illustration.text)));
        }
        let beside = self.beside(self.figure_size(shown, column).w, column);
        if beside.width >= self.style.size * 11.0 {
            let lines = self.caption(shown, &words, beside, parent);
            return alongside(picture, lines, 0);
        }
        let mut lines = self.caption(shown, &words, column, parent);
        picture.keep_with_next = !lines.is_empty();
        lines.insert(0, picture);
        lines
    }

    /// What is left of `column` beside a picture of this width.
    pub fn beside(&self, width: Length, column: Column) -> Column {
        let indent = width + (self.style.size * 0.8).min(mm(7.0));
        self.part(column, indent, column.width - indent)
    }
}
