//! Turns each kind of block into strips, and spaces one block from the next.

use std::collections::BTreeSet;

use super::strip::{Strip, height_of};
use super::{Illustrations, Style};
use crate::base::color::Color;
use crate::base::diag::Report;
use crate::base::geom::{Length, point, pt};
use crate::deck::Align;
use crate::frame::{Item, NodeId, Stroke, Structure};
use crate::layout::Context;
use crate::layout::flow::Lane;
use crate::markup::{Block, BlockKind};

/// The part of the page's width in which blocks are set, and what they inherit there.
#[derive(Clone, Copy)]
pub struct Column {
    pub x: Length,
    pub width: Length,
    pub in_table: bool,
    pub bold: bool,
    pub align: Align,
    /// The colour of its text, in place of the style's.
    pub color: Option<Color>,
    /// The size of its pictures in large print, in place of the one that suits the type.
    pub zoom: Option<f32>,
    /// What a figure's width is a share of.
    pub outer_width: Length,
    /// The height of the headings straight above, which should share a page with what comes next.
    pub headroom: Length,
}

impl Column {
    /// The whole width of the text area.
    pub fn new(width: Length) -> Self {
        Self {
            x: Length::ZERO,
            width,
            in_table: false,
            bold: false,
            align: Align::Start,
            color: None,
            zoom: None,
            outer_width: width,
            headroom: Length::ZERO,
        }
    }

    /// The same, in another part of the page's width.
    pub fn in_lane(self, Lane { x, width, .. }: Lane) -> Self {
        Self { x, width, ..self }
    }

    /// The same, with pictures `zoom` times their size at 18 pt.
    pub fn zoomed(self, zoom: f32) -> Self {
        Self {
            zoom: Some(zoom),
            ..self
        }
    }
}

/// Sets one document, and builds its reading structure as it goes.
pub struct Flow<'a, 'c> {
    pub context: &'a mut Context<'c>,
    pub style: Style,
    pub illustrations: &'a Illustrations,
    pub report: &'a Report,
    pub rtl: bool,
    pub page_width: Length,
    pub page_height: Length,
    pub structure: Structure,
    /// Those that headings have taken.
    pub anchors: BTreeSet<String>,
}

impl Flow<'_, '_> {
    /// The width that `column` takes, and the way in which it is read.
    pub fn lane(&self, Column { x, width, .. }: Column) -> Lane {
        let is_rtl = self.rtl;
        Lane { x, width, is_rtl }
    }

    /// The part of `column` that is `width` wide and starts `from` its reading edge.
    pub fn part(&self, column: Column, from: Length, width: Length) -> Column {
        column.in_lane(self.lane(column).part(from, width))
    }

    /// What is left of `column` after an indent.
    pub fn indented(&self, column: Column, by: Length) -> Column {
        column.in_lane(self.lane(column).indented(by, self.style.size))
    }

    /// Sets `blocks` one under another, and adds them to the structure under `parent`.
    pub fn blocks(&mut self, blocks: &[Block], column: Column, parent: NodeId) -> Vec<Strip> {
        let mut strips = Vec::new();
        let mut after_heading = false;
        let mut headroom = Length::ZERO;
        let mut starts_page = false;
        for block in blocks {
            if matches!(block.kind, BlockKind::PageBreak) {
                starts_page = self.style.is_rulebook;
                continue;
            }
            let is_heading = matches!(block.kind, BlockKind::Heading(..));
            let gaps = if after_heading || column.in_table {
                0.5
            } else if is_heading {
                2.2
            } else {
                1.0
            };
            let mut own = self.block(block, Column { headroom, ..column }, parent);
            if let Some(first) = own.first_mut() {
                first.space_before = self.style.paragraph_gap() * gaps;
                first.starts_page = std::mem::take(&mut starts_page);
            }
            if is_heading {
                headroom += height_of(&own) + self.style.paragraph_gap() * 0.5;
            } else {
                headroom = Length::ZERO;
            }
            strips.extend(own);
            after_heading = is_heading;
        }
        strips
    }

    fn block(&mut self, block: &Block, column: Column, parent: NodeId) -> Vec<Strip> {
        let span = &block.span;
        match &block.kind {
            BlockKind::Heading(level, words) => self.heading(*level, words, span, column, parent),
            BlockKind::Paragraph(words) => self.paragraph(words, span, column, parent),
            BlockKind::Code(words) => {
                let inner = self.indented(column, self.style.size);
                self.paragraph(words, span, inner, parent)
            }
            BlockKind::List(list) => self.list(list, span, column, parent),
            BlockKind::Quote(blocks) => self.quote(blocks, column, parent),
            BlockKind::Callout(tone, blocks) => self.callout(*tone, blocks, column, parent),
            BlockKind::Figures(figures) => self.figures(figures, column, parent),
            BlockKind::Table(table) => self.table(table, span, column, parent),
            BlockKind::Rule => vec![self.rule(column)],
            BlockKind::PageBreak => Vec::new(),
        }
    }

    /// A line right across the column.
    pub fn rule(&self, column: Column) -> Strip {
        self.line_across(column, self.style.accent, pt(1.0))
    }

    /// A line between rows or entries: faint, unless it is large print.
    pub fn hairline(&self, column: Column) -> Strip {
        if self.style.is_large {
            return self.rule(column);
        }
        self.line_across(column, self.style.accent.mix(Color::WHITE, 0.65), pt(0.5))
    }

    /// A strip that is all line.
    pub fn line_across(&self, column: Column, color: Color, weight: Length) -> Strip {
        let left = point(column.x, weight / 2.0);
        let right = point(column.x + column.width, weight / 2.0);
        Strip {
            space_before: self.style.paragraph_gap(),
            height: weight,
            items: vec![Item::lines([[left, right]], Stroke::new(color, weight))],
            ..Strip::default()
        }
    }
}
