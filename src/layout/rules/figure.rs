//! One picture in the rules: its size, its tags and its caption.

use std::sync::Arc;

use super::Illustration;
use super::band::{Band, alongside};
use super::style::RulesStyle;
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::color::Color;
use crate::base::geom::{Length, Rect, Size, mm, pt, size};
use crate::deck::Align;
use crate::frame::{Frame, Item, StructureRole, rect_path};
use crate::markup::{Figure, Inline};

/// The least width of a card in large print, where the page has room for it.
const LARGE_CARD: Length = mm(45.0);

/// A figure whose picture could be drawn.
#[derive(Clone, Copy)]
pub struct DrawnFigure<'a> {
    pub figure: &'a Figure,
    pub art: &'a Illustration,
}

impl<'a> Typesetter<'a, '_> {
    /// The figure with its picture. `None` if that could not be drawn, which is already reported.
    pub fn drawn<'f>(&self, figure: &'f Figure) -> Option<DrawnFigure<'f>>
    where
        'a: 'f,
    {
        let art = self.illustrations.get(figure)?;
        Some(DrawnFigure { figure, art })
    }

    /// The scale at which large print's pictures keep pace with its type. It is 1 at 18 pt.
    pub fn full_zoom(&self) -> f32 {
        self.style.size / RulesStyle::LEAST_LARGE
    }

    /// The size at which a picture is printed in `column`.
    pub fn figure_size(&self, shown: DrawnFigure, column: RulesColumn) -> Size {
        let natural = shown.art.frame.size;
        let own = if self.style.is_large {
            self.large_room(shown.art, column)
        } else {
            self.regular_room(shown.art, column)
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

    fn regular_room(&self, art: &Illustration, column: RulesColumn) -> Size {
        let (width, height) = match (art.is_card, column.in_table) {
            (true, true) => (17.0, 23.5),
            (true, false) => (32.0, 45.0),
            (false, true) => (24.0, 14.0),
            (false, false) => (170.0, 65.0),
        };
        let room = size(mm(width), mm(height)).scaled(self.style.size / pt(12.0));
        let height = room.h.min(self.page_height / 2.0);
        if art.is_card && !column.in_table {
            // In a narrow column, a card is smaller too.
            let width = (column.outer_width * 0.31).max(room.w * 0.8).min(room.w);
            return size(width, height);
        }
        size(room.w, height)
    }

    fn large_room(&self, art: &Illustration, column: RulesColumn) -> Size {
        let zoom = column.zoom.unwrap_or(self.full_zoom());
        let half_page = self.page_height / 2.0;
        if art.is_card {
            let natural = art.frame.size;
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
    pub fn picture(&mut self, shown: DrawnFigure, column: RulesColumn) -> Band {
        let DrawnFigure { figure, art } = shown;
        let drawn = self.figure_size(shown, column);
        let x = if column.align == Align::Centre {
            column.x + (column.width - drawn.w) / 2.0
        } else {
            self.part(column, Length::ZERO, drawn.w).x
        };
        let area = drawn.at(x, Length::ZERO);
        let description = art.description(figure, column.in_table);
        let mut band = self.tagged(&art.frame, area, description, column);
        if !art.is_card {
            band.items.splice(0..0, self.white_ground(area));
        }
        band
    }

    /// A band that shows `frame` in `area`, and that a screen reader speaks as `alt`.
    pub fn tagged(
        &mut self,
        frame: &Arc<Frame>,
        area: Rect,
        alt: &str,
        column: RulesColumn,
    ) -> Band {
        let description = alt.to_owned();
        let figure = self.nested(column, StructureRole::Figure { description });
        let content = self.structure.add(figure.parent, StructureRole::Content);
        let picture = Item::Tagged(content, vec![frame.placed(area)]);
        Band::new(area.h, vec![picture]).spaced(self.style.paragraph_gap())
    }

    /// On dark paper, the white ground that a picture was drawn for.
    pub fn white_ground(&self, area: Rect) -> Option<Item> {
        let outline = rect_path(area, area.size().short_side() * 0.04);
        (self.style.paper != Color::WHITE).then(|| Item::filled(outline, Color::WHITE))
    }

    /// The words that are printed with a picture. Large print adds a card's name to its caption.
    pub fn caption_words(&self, shown: DrawnFigure) -> Vec<Inline> {
        let caption = &shown.figure.caption;
        let name = &shown.art.name;
        if !self.style.is_large {
            return Vec::from_iter((!caption.is_empty()).then(|| Inline::plain(caption)));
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
        shown: DrawnFigure,
        words: &[Inline],
        column: RulesColumn,
    ) -> Vec<Band> {
        if words.is_empty() {
            return Vec::new();
        }
        let regular = RulesColumn {
            bold: false,
            ..column
        };
        let mut bands = self.paragraph(words, &shown.figure.span, regular);
        if let Some(first) = bands.first_mut() {
            first.space_before = mm(1.0);
        }
        bands
    }

    /// A picture by itself in large print. A card's own words are too small there, so they are set
    /// beside it, or under it where the type is too large for that.
    pub fn lone_figure(&mut self, shown: DrawnFigure, column: RulesColumn) -> Vec<Band> {
        let mut picture = self.picture(shown, column);
        let mut words = self.caption_words(shown);
        if !column.in_table && !shown.art.text.is_empty() {
            words.push(Inline::plain(format!("\n{}", shown.art.text)));
        }
        let beside = self.beside(self.figure_size(shown, column).w, column);
        if beside.width >= self.style.size * 11.0 {
            let lines = self.caption(shown, &words, beside);
            return alongside(picture, lines, 0);
        }
        let mut lines = self.caption(shown, &words, column);
        picture.keep_with_next = !lines.is_empty();
        lines.insert(0, picture);
        lines
    }

    /// What is left of `column` beside a picture of this width.
    pub fn beside(&self, width: Length, column: RulesColumn) -> RulesColumn {
        let indent = width + (self.style.size * 0.8).min(mm(7.0));
        self.part(column, indent, column.width - indent)
    }
}
