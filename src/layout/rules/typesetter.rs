//! Turns each kind of block into bands, and spaces one block from the next.

use std::collections::BTreeSet;

use super::band::{Band, Keep};
use super::{Illustrations, RulesStyle};
use crate::base::color::Color;
use crate::base::diag::Report;
use crate::base::geom::{Length, point, pt};
use crate::deck::Align;
use crate::frame::{Item, NodeId, Stroke, Structure, StructureRole};
use crate::layout::Context;
use crate::layout::flow::Lane;
use crate::markup::{Block, BlockKind, Inline};

/// A column of fewer ems than this has little width to spare for indents.
const NARROW: f32 = 9.0;

/// The part of the page's width in which blocks are set, and what they inherit there.
#[derive(Clone, Copy)]
pub struct RulesColumn {
    pub x: Length,
    pub width: Length,
    /// The node of the reading structure that its blocks are added to.
    pub parent: NodeId,
    pub in_table: bool,
    pub in_callout: bool,
    /// Whether it is a cell in rows of many pictures.
    pub in_gallery: bool,
    pub bold: bool,
    pub align: Align,
    /// The colour of its text, in place of the style's.
    pub color: Option<Color>,
    /// What a figure's width is a share of.
    pub outer_width: Length,
    /// The indent before it that lists have made, which may be given up.
    pub indent: Length,
    /// How many lists it is in.
    pub depth: usize,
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
            in_callout: false,
            in_gallery: false,
            outer_width: width,
            indent: Length::ZERO,
            depth: 0,
        }
    }

    /// The same, in another part of the page's width.
    pub fn in_lane(self, Lane { x, width, .. }: Lane) -> Self {
        let indent = Length::ZERO;
        Self {
            x,
            width,
            indent,
            ..self
        }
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
    /// How many groups of cards to compare have been set so far.
    pub card_groups: usize,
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

    /// Whether indents would soon leave `column` too little room for its words.
    pub fn is_narrow(&self, column: RulesColumn) -> bool {
        column.width < self.style.size * NARROW
    }

    /// `column` with up to `by` of its indent given up.
    pub fn outdented(&self, column: RulesColumn, by: Length) -> RulesColumn {
        let by = by.min(column.indent).max(Length::ZERO);
        RulesColumn {
            indent: column.indent - by,
            ..self.part(column, -by, column.width + by)
        }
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
            let place = self.place_for(block, column);
            let mut own = self.block(block, place);
            if let Some(first) = own.first_mut() {
                first.space_before = self.style.paragraph_gap() * gaps;
                first.is_outdented |= place.indent < column.indent;
                first.starts_page = std::mem::take(&mut starts_page);
            }
            bands.extend(own);
            after_heading = is_heading;
        }
        bands
    }

    /// In a narrow list, an inner list steps in only a little, and tables, pictures and call-outs
    /// take the whole width.
    fn place_for(&self, block: &Block, column: RulesColumn) -> RulesColumn {
        let kept = match block.kind {
            _ if !self.is_narrow(column) => return column,
            BlockKind::Heading(..) | BlockKind::Paragraph(_) => return column,
            BlockKind::List(_) => self.style.size * 0.5 * column.depth.min(3) as f32,
            _ => Length::ZERO,
        };
        self.outdented(column, column.indent - kept)
    }

    fn block(&mut self, block: &Block, column: RulesColumn) -> Vec<Band> {
        let span = &block.span;
        match &block.kind {
            BlockKind::Heading(level, words) => self.heading(*level, words, span, column),
            BlockKind::Paragraph(words) => {
                let mut lines = self.paragraph(words, span, column);
                // One line in bold is most often a heading in all but name.
                if self.style.is_large && lines.len() == 1 && words.iter().all(is_bold) {
                    Band::keep_with_next(&mut lines, Keep::Loose);
                }
                lines
            }
            BlockKind::Code(words) => {
                let mut inner = self.indented(column, self.style.size);
                inner.indent = column.indent + column.width - inner.width;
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

fn is_bold(inline: &Inline) -> bool {
    match inline {
        Inline::Text(text, style) => style.bold || !text.contains(char::is_alphanumeric),
        Inline::Icon(_) => true,
    }
}
