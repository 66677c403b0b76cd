//! Tables, lightly ruled or, in large print, fully. One that is too wide for the type becomes stacked entries; it never shrinks.

use std::rc::Rc;

use super::flow::{Column, Flow};
use super::strip::{Strip, height_of, stacked};
use crate::base::diag::Span;
use crate::base::geom::{Length, pt, rect};
use crate::frame::{Item, NodeId, Role, Stroke, rect_path};
use crate::layout::flow::{Grid, Lane, Widths, cell_align, column_widths};
use crate::markup::{self, Cell, Table};

impl Flow<'_, '_> {
    /// A strip for each row if the table can be ruled.
    pub fn table(
        &mut self,
        table: &Table,
        span: &Span,
        column: Column,
        parent: NodeId,
    ) -> Vec<Strip> {
        let column = Column {
            in_table: true,
            outer_width: column.width,
            ..column
        };
        if let Some(lanes) = self.lanes(table, column)
            && let Some(strips) = self.ruled(table, &lanes, column, parent)
        {
            return strips;
        }
        self.entries(table, span, column, parent)
    }

    fn padding(&self) -> Length {
        self.style.size * 0.4
    }

    /// `None` if the columns cannot all be wide enough to read.
    fn lanes(&mut self, table: &Table, column: Column) -> Option<Vec<Lane>> {
        let mut needs = column_widths(&table.rows, |cell, row| {
            self.cell_needs(cell, table.has_header && row == 0, column)
        });
        let padding = self.padding();
        let inside = self
            .lane(column)
            .part(padding, column.width - padding * 2.0);
        // A page often has room to spare, of which the widest columns get most.
        let gutters = padding * 2.0 * needs.len().saturating_sub(1) as f32;
        let growth = (inside.width - gutters) / needs.iter().map(|need| need.most).sum::<Length>();
        for need in &mut needs {
            need.most = need.most * growth.max(1.0);
        }
        let grid = Grid::new(&needs, inside, padding * 2.0);
        grid.needed.fits(inside.width).then_some(grid.columns)
    }

    fn cell_needs(&mut self, cell: &Cell, is_heading: bool, column: Column) -> Widths {
        let em = self.style.size;
        let mut setting = self.style.body();
        setting.text.bold = is_heading;
        let Widths { least, most } = self.widths(&markup::flattened(cell), setting);
        // Prose in a column of a word or two is hard to follow.
        let mut least = least.max(most.min(em * 7.0)).max(em);
        for figure in markup::figures(cell) {
            let Some(shown) = self.shown(figure) else {
                continue;
            };
            let picture = self.figure_size(shown, column);
            least = least
                .max(picture.w)
                .max(self.plain_widths(&figure.caption).least);
            // In large print a card needs room beside it for its name, which no column has.
            if shown.illustration.is_card && self.style.is_large {
                least = column.width;
            }
        }
        let most = most.max(least);
        Widths { least, most }
    }

    /// `None` if a row would not fit on a page under the headings.
    fn ruled(
        &mut self,
        table: &Table,
        lanes: &[Lane],
        column: Column,
        parent: NodeId,
    ) -> Option<Vec<Strip>> {
        let start = self.structure.checkpoint(parent);
        let node = self.structure.add(parent, Role::Table);
        let mut strips = Vec::with_capacity(table.rows.len());
        for index in 0..table.rows.len() {
            strips.push(self.row(table, index, lanes, column, node));
        }

        let (head, body) = strips.split_at_mut(usize::from(table.has_header));
        let heights = body.iter().map(|row| row.height);
        let tallest = heights.fold(Length::ZERO, Length::max);
        if tallest + height_of(head) > self.page_height * 0.8 {
            self.structure.rewind(start);
            return None;
        }
        if let [head] = head {
            head.keep_with_next = !body.is_empty();
            let repeat = Rc::new(untagged(head));
            for row in body {
                row.heading = Some(repeat.clone());
            }
        }
        Some(strips)
    }

    fn row(
        &mut self,
        table: &Table,
        index: usize,
        lanes: &[Lane],
        column: Column,
        parent: NodeId,
    ) -> Strip {
        let cells = &table.rows[index];
        let is_heading = table.has_header && index == 0;
        let row = self.structure.add(parent, Role::Row);
        let role = if is_heading {
            Role::HeaderCell
        } else {
            Role::Cell
        };
        let padding = self.padding();

        let mut contents = Vec::new();
        let mut tallest = self.style.line();
        for (index, &lane) in lanes.iter().enumerate() {
            let node = self.structure.add(row, role.clone());
            let mut place = column.in_lane(lane);
            // Large print keeps to one edge, where a magnifier finds it.
            if !self.style.is_large {
                place.align = cell_align(table.alignments.get(index), lane);
            }
            place.bold = is_heading;
            place.color = is_heading.then_some(self.style.accent);
            let blocks = cells.get(index).map(Vec::as_slice).unwrap_or_default();
            let strips = self.blocks(blocks, place, node);
            tallest = tallest.max(height_of(&strips));
            contents.push((place, strips));
        }

        let height = tallest + padding * 1.5;
        let mut items = Vec::new();
        if !self.style.is_large {
            items.extend(self.light_rules(column, height, is_heading));
        }
        for (place, strips) in contents {
            if self.style.is_large {
                items.push(self.cell_box(place, height));
            }
            let top = (height - height_of(&strips)) / 2.0;
            items.extend(stacked(strips, top));
        }
        Strip {
            height,
            items,
            ..Strip::default()
        }
    }

    /// A line under a row, and a shade behind the headings.
    fn light_rules(&self, column: Column, height: Length, is_heading: bool) -> Vec<Item> {
        let mut items = Vec::new();
        let mut line = self.hairline(column);
        if is_heading {
            line = self.rule(column);
            if let Some(shade) = self.style.shade(self.style.accent) {
                let band = rect(column.x, Length::ZERO, column.width, height);
                items.push(Item::filled(rect_path(band, Length::ZERO), shade));
            }
        }
        let top = height - line.height;
        items.extend(stacked(vec![line], top));
        items
    }

    /// The lines round a cell's content.
    fn cell_box(&self, content: Column, height: Length) -> Item {
        let left = content.x - self.padding();
        let width = content.width + self.padding() * 2.0;
        let outline = rect_path(rect(left, Length::ZERO, width, height), Length::ZERO);
        Item::stroked(outline, Stroke::new(self.style.ink, pt(1.0)))
    }
}

/// A screen reader has the headings already, so their repeats are decoration.
fn untagged(head: &Strip) -> Strip {
    let mut items = Vec::new();
    for item in &head.items {
        match item {
            Item::Tagged(_, content) => items.extend_from_slice(content),
            Item::Link(..) => {}
            other => items.push(other.clone()),
        }
    }
    Strip {
        height: head.height,
        items,
        ..Strip::default()
    }
}
