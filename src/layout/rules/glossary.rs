//! A table's row about one card, as an entry: its name, its sign or picture, and its rule.

use super::figures::Shown;
use super::flow::{Column, Flow};
use super::illustration::Sign;
use super::strip::{Strip, alongside, height_of};
use crate::base::diag::Span;
use crate::base::geom::{Length, Size, mm, size};
use crate::frame::{NodeId, Recolor};
use crate::markup::{Block, BlockKind, Cell, Figure, Inline, cell_text};

/// The side of the square that holds a sign at 18 pt. Signs have a margin of their own.
const SIGN: Length = mm(28.0);

impl Flow<'_, '_> {
    /// `None` unless the row is as a glossary's: a name, a card's picture, and any other cells.
    pub fn card_entry(
        &mut self,
        row: &[Cell],
        headings: &[Cell],
        column: Column,
        node: NodeId,
    ) -> Option<Vec<Strip>> {
        let [name, picture, rest @ ..] = row else {
            return None;
        };
        if headings.len() < row.len() || !self.is_glossary_heading(&headings[1]) {
            return None;
        }
        let shown = self.shown(only_figure(picture)?)?;
        if !shown.illustration.is_card || cell_text(name).is_empty() {
            return None;
        }
        let span = &shown.figure.span;
        let sign = shown.illustration.sign.as_ref();
        let sign = sign.filter(|_| self.style.is_large);
        let drawn = self.entry_picture_size(shown, sign, column);

        let name = self.entry_cell(name, &headings[0], span);
        let beside = self.beside(drawn.w, column);
        let is_all_beside = beside.width >= self.style.size * 10.0;
        let mut bold = self.style.body();
        bold.text.bold = true;
        let longest_word = self.widths(&[Inline::plain(cell_text(&name))], bold).least;
        let is_name_beside = longest_word.fits(beside.width);
        let name_place = Column {
            bold: true,
            color: Some(self.style.accent),
            ..if is_name_beside { beside } else { column }
        };
        let mut strips = self.blocks(&name, name_place, node);
        let name_lines = strips.len();
        let picture = match sign {
            Some(sign) => self.sign(sign, drawn, shown, column, node),
            None => self.picture(shown, column, node),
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
        let is_all_beside = is_all_beside && is_name_beside;
        let place = if is_all_beside { beside } else { column };
        let mut rule = self.blocks(rule, place, node);
        let mut details = self.blocks(details, place, node);
        for strip in rule.iter_mut().take(1).chain(&mut details) {
            strip.space_before = Length::ZERO;
        }

        if is_all_beside {
            strips.extend(rule.into_iter().chain(details));
            return Some(self.kept(alongside(picture, strips, name_lines), Vec::new()));
        }
        if is_name_beside {
            strips = alongside(picture, strips, name_lines);
        } else {
            strips.push(picture);
        }
        if let Some(last) = strips.last_mut() {
            last.keep_with_next = !rule.is_empty();
        }
        strips.extend(rule);
        Some(self.kept(strips, details))
    }

    /// Keeps a whole entry on one page or, if none could hold it, the part before its details.
    fn kept(&self, mut strips: Vec<Strip>, details: Vec<Strip>) -> Vec<Strip> {
        let room = self.page_height - self.style.paragraph_gap();
        if height_of(&strips).fits(room) {
            Strip::keep_together(&mut strips);
        }
        strips.extend(details);
        if height_of(&strips).fits(room) {
            Strip::keep_together(&mut strips);
        }
        strips
    }

    fn entry_picture_size(&self, shown: Shown, sign: Option<&Sign>, column: Column) -> Size {
        let Some(sign) = sign else {
            return self.figure_size(shown, column);
        };
        let side = (SIGN * self.full_zoom().sqrt()).min(column.width);
        let natural = sign.picture.frame.size;
        natural.scaled(natural.scale_to_fit(size(side, side.min(self.page_height / 2.0))))
    }

    /// The sign in the text's ink, unless it has colours of its own.
    fn sign(
        &mut self,
        sign: &Sign,
        drawn: Size,
        shown: Shown,
        column: Column,
        node: NodeId,
    ) -> Strip {
        let is_tinted = sign.picture.is_plain;
        let frame = if is_tinted {
            sign.picture.recolored(Some(Recolor::Tint(self.style.ink)))
        } else {
            self.context.inked(&sign.picture, None)
        };
        let x = self.part(column, Length::ZERO, drawn.w).x;
        let area = drawn.at(x, Length::ZERO);
        let description = sign
            .description
            .as_ref()
            .unwrap_or(&shown.illustration.name);
        let mut strip = self.tagged(&frame, area, description, node);
        if !is_tinted {
            strip.items.splice(0..0, self.plate(area));
        }
        strip
    }

    fn sign_words(&self, sign: &Sign, span: &Span) -> Option<Block> {
        let description = sign.description.as_ref()?;
        let mut words = Vec::new();
        if let Some(label) = &self.context.deck.words.sign {
            words.push(Inline::bold(format!("{label}: ")));
        }
        words.push(Inline::plain(description));
        Some(Block {
            kind: BlockKind::Paragraph(words),
            span: span.clone(),
        })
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
