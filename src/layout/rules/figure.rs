//! One picture in the rules: its size, its tags and its caption.

use std::sync::Arc;

use super::Illustration;
use super::band::{Band, FlexibleContent, Keep, alongside, height_of};
use super::squeeze::{ShrinkablePicture, Squeeze};
use super::style::RulesStyle;
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::color::Color;
use crate::base::geom::{Length, Rect, Size, mm, pt, size};
use crate::deck::Align;
use crate::frame::{Frame, Item, StructureRole, rect_path};
use crate::layout::flow::Widths;
use crate::markup::{Figure, Inline};

/// The least width of a card in large print, where the page has room for it.
pub const LARGE_CARD: Length = mm(45.0);
/// The pixels to an inch at which a bitmap with no width is taken to have been printed.
const USUAL_DPI: f32 = 150.0;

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
        let DrawnFigure { figure, art } = shown;
        let natural = art.frame.size;
        let asked = (figure.width).map(|width| width.of(column.outer_width) / natural.w);
        let scale = if !self.style.is_large {
            asked.unwrap_or_else(|| natural.scale_to_fit(self.regular_room(art, column)))
        } else if art.is_card {
            // A width may enlarge a card, but never shrinks it.
            let least_height = LARGE_CARD * (natural.h / natural.w);
            let height = least_height.max(self.page_height * 0.6);
            // Rows of cards start larger, so that they can shrink until whole rows fill a page.
            let zoom = self.full_zoom() * if column.in_gallery { 1.25 } else { 1.0 };
            let own = natural.scale_to_fit(size(LARGE_CARD * zoom, height));
            own.max(asked.unwrap_or(0.0))
        } else {
            asked.map_or_else(
                || self.large_scale(art, column),
                |asked| asked * self.enlargement(),
            )
        };
        let share = if self.is_small_print(art, column) {
            1.0
        } else {
            0.7
        };
        let most = size(column.width, self.page_height * share);
        natural.scaled(scale.min(natural.scale_to_fit(most)))
    }

    /// How much larger large print makes a picture. It grows more slowly than the type does.
    fn enlargement(&self) -> f32 {
        1.5 * self.full_zoom().sqrt()
    }

    /// Whether large print takes the picture to hold words that must be read, as in a call-out.
    pub fn is_small_print(&self, art: &Illustration, column: RulesColumn) -> bool {
        self.style.is_large && column.in_callout && !column.in_table && !art.is_card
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

    /// The scale in large print of a picture with no width. A small one stays fairly small.
    fn large_scale(&self, art: &Illustration, column: RulesColumn) -> f32 {
        let natural = art.frame.size;
        let scale_for = |width, height| {
            let room = size(mm(width), mm(height)).scaled(self.full_zoom().sqrt());
            natural.scale_to_fit(size(room.w, room.h.min(self.page_height / 2.0)))
        };
        let least = scale_for(26.0, 26.0);
        if column.in_table {
            // With its padding, the row stays low enough to be ruled.
            return least.min((self.page_height / 3.0 - self.style.size * 0.7) / natural.h);
        }
        let own = if art.is_bitmap { 72.0 / USUAL_DPI } else { 1.0 };
        let enlarged = (own * self.enlargement()).max(least);
        if self.is_small_print(art, column) {
            return enlarged;
        }
        enlarged.min(scale_for(170.0, 65.0))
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
        if self.style.is_large {
            let picture = self.shrinkable(std::mem::take(&mut band.items), area, art, column);
            band.flexible = Some(Box::new(FlexibleContent::Picture(picture)));
        }
        band
    }

    /// How far a picture that is drawn in `area` may shrink, rather than leave a hole before it.
    fn shrinkable(
        &self,
        items: Vec<Item>,
        area: Rect,
        art: &Illustration,
        column: RulesColumn,
    ) -> ShrinkablePicture {
        let small = area.h.min(self.page_height * 0.2);
        let (fair, least, stiffness) = if self.is_small_print(art, column) {
            // Halving it costs nearly as much as leaving a third of a page empty.
            (0.85, 0.5, 6.0)
        } else if art.is_card {
            ((LARGE_CARD / area.w).min(1.0), 0.0, 0.35)
        } else {
            (0.65, 0.0, 0.35)
        };
        let fair_height = area.h * fair;
        let least_height = (area.h * least).max(small);
        ShrinkablePicture {
            items,
            edge: if self.rtl { area.right() } else { area.x },
            height: area.h,
            fair_height: fair_height.max(least_height),
            least_height,
            stiffness: if least_height < area.h {
                stiffness
            } else {
                0.0
            },
            group: None,
            shared_scale: None,
        }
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

    /// A picture by itself in large print. A card's own words are too small there, so they follow
    /// its caption.
    pub fn lone_figure(&mut self, shown: DrawnFigure, column: RulesColumn) -> Vec<Band> {
        let mut words = self.caption_words(shown);
        if !column.in_table && !shown.art.text.is_empty() {
            words.push(Inline::plain(format!("\n{}", shown.art.text)));
        }
        self.captioned(shown, &words, column)
    }

    /// A picture with `words` beside it, or under it where the type is too large for that.
    pub fn captioned(
        &mut self,
        shown: DrawnFigure,
        words: &[Inline],
        column: RulesColumn,
    ) -> Vec<Band> {
        let picture = self.picture(shown, column);
        if words.is_empty() {
            return vec![picture];
        }
        let start = self.structure.checkpoint(column.parent);
        let beside = self.beside(self.figure_size(shown, column).w, column);
        let Widths { least, most } = self.widths(words, self.style.body());
        let measure = self.style.size * if self.style.is_giant() { 6.5 } else { 11.0 };
        if beside.width >= most.min(measure).max(least) {
            let lines = self.caption(shown, words, beside);
            let mut bands = alongside(picture.clone(), lines, 0);
            if bands[0].height_at(Squeeze::UTMOST) < self.page_height / 3.0 {
                Band::keep_together(&mut bands, Keep::Firm);
                return bands;
            }
            self.structure.rewind(start);
        }
        let mut bands = self.caption(shown, words, column);
        // A long caption starts under its picture, but may have to run on.
        let is_short = height_of(&bands) < self.page_height / 4.0;
        Band::keep_together(&mut bands, if is_short { Keep::Always } else { Keep::Firm });
        let keep = Keep::Always;
        bands.insert(0, Band { keep, ..picture });
        bands
    }

    /// What is left of `column` beside a picture of this width.
    pub fn beside(&self, width: Length, column: RulesColumn) -> RulesColumn {
        let indent = width + (self.style.size * 0.8).min(mm(7.0));
        self.part(column, indent, column.width - indent)
    }
}
