//! Turns each kind of block into bands, and spaces one block from the next.

use std::collections::BTreeSet;

use super::band::{Band, height_of};
use super::{Illustrations, RulesStyle};
use crate::base::color::Color;
use crate::base::diag::Report;
use crate::base::geom::{Length, point, pt};
use crate::deck::Align;
use crate::frame::{Item, NodeId, Stroke, Structure, StructureRole};
use crate::layout::Context;
use crate::layout::flow::Lane;
use crate::markup::{Block, BlockKind};

/// The part of the page's width in which blocks are set, and what they inherit there.
#[derive(Clone, Copy)]
pub struct RulesColumn {
    pub x: Length,
    pub width: Length,
    /// The node of the reading structure that its blocks are added to.
    pub parent: NodeId,
    pub in_table: bool,
    pub bold: bool,
    pub align: Align,
    /// The colour of its text, in place of the style's.
    pub color: Option<Color>,
    /// The scale of large print's pictures, if they had to depart from [`Typesetter::full_zoom`].
    pub zoom: Option<f32>,
    /// What a figure's width is a share of.
    pub outer_width: Length,
    /// The height of the headings straight above, which should share a page with what comes next.
    pub headroom: Length,
}

impl RulesColumn {
    /// The whole width of the text area.
    pub fn new(width: Length) -> Self {
        Self {
            x: Length::ZERO,
            width,
            parent: Structure::ROOT,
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

    /// The same, with all its text in bold.
    pub fn in_bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// The same, with its text in `color`.
    pub fn in_color(self, color: Color) -> Self {
        let color = Some(color);
        Self { color, ..self }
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
pub struct Typesetter<'a, 'c> {
    pub context: &'a mut Context<'c>,
    pub style: RulesStyle,
    pub illustrations: &'a Illustrations,
    pub report: &'a Report,
    pub rtl: bool,
    pub page_width: Length,
    pub page_height: Length,
    pub structure: Structure,
    /// The anchors of the headings set so far.
    pub anchors: BTreeSet<String>,
}

impl Typesetter<'_, '_> {
    /// The width that `column` takes, and the way in which it is read.
    pub fn lane(&self, RulesColumn { x, width, .. }: RulesColumn) -> Lane {
        let is_rtl = self.rtl;
        Lane { x, width, is_rtl }
    }

    /// The part of `column` that is `width` wide and starts `from` its reading edge.
    pub fn part(&self, column: RulesColumn, from: Length, width: Length) -> RulesColumn {
        column.in_lane(self.lane(column).part(from, width))
    }

    /// What is left of `column` after an indent.
    pub fn indented(&self, column: RulesColumn, by: Length) -> RulesColumn {
        column.in_lane(self.lane(column).indented(by, self.style.size))
    }

    /// Adds a node to the reading structure, and gives the column for that node's content.
    pub fn nested(&mut self, column: RulesColumn, role: StructureRole) -> RulesColumn {
        let parent = self.structure.add(column.parent, role);
        RulesColumn { parent, ..column }
    }

    /// The alignment against the edge at which lines end.
    pub fn end_align(&self) -> Align {
        if self.rtl { Align::Left } else { Align::Right }
    }

    /// Sets `blocks` one under another.
    pub fn blocks(&mut self, blocks: &[Block], column: RulesColumn) -> Vec<Band> {
        let mut bands = Vec::new();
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
            let mut own = self.block(block, RulesColumn { headroom, ..column });
            if let Some(first) = own.first_mut() {
                first.space_before = self.style.paragraph_gap() * gaps;
                first.starts_page = std::mem::take(&mut starts_page);
            }
            if is_heading {
                headroom += height_of(&own) + self.style.paragraph_gap() * 0.5;
            } else {
                headroom = Length::ZERO;
            }
            bands.extend(own);
            after_heading = is_heading;
        }
        bands
    }

    fn block(&mut self, block: &Block, column: RulesColumn) -> Vec<Band> {
        let span = &block.span;
        match &block.kind {
            BlockKind::Heading(level, words) => self.heading(*level, words, span, column),
            BlockKind::Paragraph(words) => self.paragraph(words, span, column),
            BlockKind::Code(words) => {
                let inner = self.indented(column, self.style.size);
                self.paragraph(words, span, inner)
            }
            BlockKind::List(list) => self.list(list, span, column),
            BlockKind::Quote(blocks) => self.quote(blocks, column),
            BlockKind::Callout(tone, blocks) => self.callout(*tone, blocks, column),
            BlockKind::Figures(figures) => self.figures(figures, column),
            BlockKind::Table(table) => self.table(table, span, column),
            BlockKind::Rule => vec![self.rule(column)],
            BlockKind::PageBreak => Vec::new(),
        }
    }

    /// A line right across the column.
    pub fn rule(&self, column: RulesColumn) -> Band {
        self.line_across(column, self.style.accent, pt(1.0))
    }

    /// A line between rows or entries: faint, unless it is large print.
    pub fn hairline(&self, column: RulesColumn) -> Band {
        if self.style.is_large {
            return self.rule(column);
        }
        self.line_across(column, self.style.accent.mix(Color::WHITE, 0.65), pt(0.5))
    }

    /// A band that holds only a horizontal line.
    pub fn line_across(&self, column: RulesColumn, color: Color, weight: Length) -> Band {
        let left = point(column.x, weight / 2.0);
        let right = point(column.x + column.width, weight / 2.0);
        let line = Item::lines([[left, right]], Stroke::new(color, weight));
        Band::new(weight, vec![line]).spaced(self.style.paragraph_gap())
    }
}
