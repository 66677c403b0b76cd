//! A table's row about one card, as an entry: its name, its sign or picture, and its rule.

use super::band::{Band, Keep, alongside, height_of};
use super::figure::DrawnFigure;
use super::illustrations::CornerSign;
use super::prose::paragraph_block;
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::diag::Span;
use crate::base::geom::{Length, Size, mm, size};
use crate::frame::Recolor;
use crate::markup::{Block, BlockKind, Cell, Figure, Inline, cell_text};

/// The side of the square that holds a sign at 18 pt. Signs have a margin of their own.
const SIGN: Length = mm(28.0);

impl Typesetter<'_, '_> {
    /// `None` unless the row is like a glossary's: a name, a card's picture, and any other cells.
    pub fn card_entry(
        &mut self,
        row: &[Cell],
        headings: &[Cell],
        column: RulesColumn,
    ) -> Option<Vec<Band>> {
        let [name, picture, rest @ ..] = row else {
            return None;
        };
        if headings.len() < row.len() || !self.is_glossary_heading(&headings[1]) {
            return None;
        }
        let shown = self.drawn(only_figure(picture)?)?;
        if !shown.art.is_card || cell_text(name).is_empty() {
            return None;
        }
        let span = &shown.figure.span;
        let sign = shown.art.sign.as_ref();
        let sign = sign.filter(|_| self.style.is_large);
        let drawn = self.entry_picture_size(shown, sign, column);

        let name = self.entry_cell(name, &headings[0], span);
        let beside = self.beside(drawn.w, column);
        let bold = self.style.bold();
        let longest_word = self.widths(&[Inline::plain(cell_text(&name))], bold).least;
        let is_name_beside = longest_word.fits(beside.width);
        let place = if is_name_beside { beside } else { column };
        let mut bands = self.blocks(&name, place.in_bold().in_color(self.style.accent));
        let name_lines = bands.len();
        let picture = match sign {
            Some(sign) => self.sign(sign, drawn, shown, column),
            None => self.picture(shown, column),
        };

        let mut blocks = Vec::new();
        for (cell, heading) in rest.iter().zip(&headings[2..]) {
            blocks.extend(self.entry_cell(cell, heading, span));
        }
        let first_detail = blocks.len().min(1);
        if let Some(words) = sign.and_then(|sign| self.sign_words(sign, span)) {
            blocks.insert(first_detail, words);
        }
        let (rule, details) = blocks.split_at(first_detail);
        let is_all_beside = is_name_beside && beside.width >= self.style.size * 10.0;
        let place = if is_all_beside { beside } else { column };
        let mut rule = self.blocks(rule, place);
        let mut details = self.blocks(details, place);
        for band in rule.iter_mut().take(1).chain(&mut details) {
            band.space_before = Length::ZERO;
        }

        if is_all_beside {
            bands.extend(rule.into_iter().chain(details));
            bands = alongside(picture, bands, name_lines);
            self.keep_on_one_page(&mut bands, Keep::Firm);
            return Some(bands);
        }
        if is_name_beside {
            bands = alongside(picture, bands, name_lines);
        } else {
            Band::keep_with_next(&mut bands, Keep::Heading);
            bands.push(picture);
        }
        if let Some(last) = bands.last_mut() {
            last.keep = if rule.is_empty() {
                Keep::Free
            } else {
                Keep::Heading
            };
        }
        bands.extend(rule);
        self.keep_on_one_page(&mut bands, Keep::Firm);
        bands.extend(details);
        self.keep_on_one_page(&mut bands, Keep::Loose);
        Some(bands)
    }

    fn keep_on_one_page(&self, bands: &mut [Band], keep: Keep) {
        if height_of(bands).fits(self.page_height - self.style.paragraph_gap()) {
            Band::keep_together(bands, keep);
        }
    }

    fn entry_picture_size(
        &self,
        shown: DrawnFigure,
        sign: Option<&CornerSign>,
        column: RulesColumn,
    ) -> Size {
        let Some(sign) = sign else {
            return self.figure_size(shown, column);
        };
        let side = (SIGN * self.full_zoom().sqrt()).min(column.width);
        let natural = sign.picture.frame.size;
        natural.scaled(natural.scale_to_fit(size(side, side.min(self.page_height * 0.3))))
    }

    /// The sign in the text's ink, unless it has colours of its own.
    fn sign(
        &mut self,
        sign: &CornerSign,
        drawn: Size,
        shown: DrawnFigure,
        column: RulesColumn,
    ) -> Band {
        let is_tinted = sign.picture.is_plain;
        let frame = if is_tinted {
            sign.picture.recolored(Some(Recolor::Tint(self.style.ink)))
        } else {
            self.context.inked(&sign.picture, None)
        };
        let x = self.part(column, Length::ZERO, drawn.w).x;
        let area = drawn.at(x, Length::ZERO);
        let description = sign.description.as_ref().unwrap_or(&shown.art.name);
        let mut band = self.tagged(&frame, area, description, column);
        if !is_tinted {
            band.items.splice(0..0, self.white_ground(area));
        }
        band
    }

    fn sign_words(&self, sign: &CornerSign, span: &Span) -> Option<Block> {
        let description = sign.description.as_ref()?;
        let mut words = Vec::new();
        if let Some(label) = &self.context.deck.words.sign {
            words.push(Inline::bold(format!("{label}: ")));
        }
        words.push(Inline::plain(description));
        Some(paragraph_block(words, span))
    }
}

/// The figure of a cell that holds just one, with no caption.
fn only_figure(cell: &Cell) -> Option<&Figure> {
    if let [block] = cell.as_slice()
        && let BlockKind::Figures(figures) = &block.kind
        && let [figure] = figures.as_slice()
    {
        return figure.caption.is_empty().then_some(figure);
    }
    None
}
