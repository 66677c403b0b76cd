//! Tables, lightly ruled or, in large print, fully. One that is too wide for the type is set as
//! stacked entries; it never shrinks.

use std::rc::Rc;

use super::band::{Band, Keep, height_of, stacked, untagged};
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::diag::Span;
use crate::base::geom::{Length, pt, rect};
use crate::frame::{Item, Stroke, StructureRole, rect_path};
use crate::layout::flow::{Lane, TableColumns, Widths, cell_align, column_widths};
use crate::markup::{self, Cell, Table};

impl Typesetter<'_, '_> {
    /// A band for each row if the table can be ruled.
    pub fn table(&mut self, table: &Table, span: &Span, column: RulesColumn) -> Vec<Band> {
        let column = for_table(column);
        if let Some(lanes) = self.lanes(table, column)
            && let Some(bands) = self.ruled(table, &lanes, column)
        {
            return bands;
        }
        self.stacked_table(table, span, column)
    }

    /// Whether the table cannot be ruled in `column`, but can in `whole`. One that shows cards is
    /// better as entries.
    pub fn is_wide(&mut self, table: &Table, column: RulesColumn, whole: RulesColumn) -> bool {
        let cells = table.rows.iter().flatten();
        let mut figures = cells.flat_map(|cell| markup::figures(cell));
        !figures.any(|figure| self.drawn(figure).is_some_and(|shown| shown.art.is_card))
            && self.lanes(table, for_table(column)).is_none()
            && self.lanes(table, for_table(whole)).is_some()
    }

    fn padding(&self) -> Length {
        self.style.size * if self.style.is_giant() { 0.3 } else { 0.4 }
    }

    /// `None` if the columns cannot all be wide enough to read.
    fn lanes(&mut self, table: &Table, column: RulesColumn) -> Option<Vec<Lane>> {
        let mut needs = column_widths(&table.rows, |cell, row| {
            self.widths_of_cell(cell, table.has_header && row == 0, column)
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
        let grid = TableColumns::new(&needs, inside, padding * 2.0);
        grid.needed.fits(inside.width).then_some(grid.columns)
    }

    fn widths_of_cell(&mut self, cell: &Cell, is_header: bool, column: RulesColumn) -> Widths {
        let em = self.style.size;
        let mut setting = self.style.body();
        setting.text.bold = is_header;
        let Widths { least, most } = self.widths(&markup::flattened(cell), setting);
        // Prose in a column of a word or two is hard to follow.
        let prose = if self.style.is_giant() { 6.0 } else { 7.0 };
        let mut least = least.max(most.min(em * prose)).max(em);
        for figure in markup::figures(cell) {
            let Some(shown) = self.drawn(figure) else {
                continue;
            };
            let picture = self.figure_size(shown, column);
            least = least
                .max(picture.w)
                .max(self.plain_widths(&figure.caption).least);
            // In large print a card needs room beside it for its name, which no column has.
            if shown.art.is_card && self.style.is_large {
                least = column.width;
            }
        }
        let most = most.max(least);
        Widths { least, most }
    }

    /// `None` if a row would not fit on a page under the headings. A row is never split, so in
    /// large print it must also be too low to leave a third of a page empty.
    fn ruled(&mut self, table: &Table, lanes: &[Lane], column: RulesColumn) -> Option<Vec<Band>> {
        let start = self.structure.checkpoint(column.parent);
        let column = self.nested(column, StructureRole::Table);
        let mut bands = Vec::with_capacity(table.rows.len());
        for index in 0..table.rows.len() {
            bands.push(self.row(table, index, lanes, column));
        }

        let (head, body) = bands.split_at_mut(usize::from(table.has_header));
        let heights = body.iter().map(|row| row.height);
        let tallest = heights.fold(Length::ZERO, Length::max);
        let leaves_holes =
            self.style.is_large && tallest.max(height_of(head)) > self.page_height / 3.0;
        if leaves_holes || tallest + height_of(head) > self.page_height * 0.8 {
            self.structure.rewind(start);
            return None;
        }
        // Large print would rather not leave the first row or the last by itself.
        if self.style.is_large && body.len() > 1 {
            body[0].keep = Keep::Loose;
            body[body.len() - 2].keep = Keep::Loose;
        }
        if let [head] = head {
            if !body.is_empty() {
                head.keep = Keep::Heading;
            }
            // A screen reader has heard the header already, so its repeats are decoration.
            let repeat = Rc::new(Band::new(head.height, untagged(head.items.clone())));
            for row in body {
                row.table_header = Some(repeat.clone());
            }
        }
        Some(bands)
    }

    fn row(&mut self, table: &Table, index: usize, lanes: &[Lane], column: RulesColumn) -> Band {
        let cells = &table.rows[index];
        let is_header = table.has_header && index == 0;
        let row = self.nested(column, StructureRole::Row);
        let role = if is_header {
            StructureRole::HeaderCell
        } else {
            StructureRole::Cell
        };
        let padding = self.padding();

        let mut contents = Vec::new();
        let mut tallest = self.style.line();
        for (index, &lane) in lanes.iter().enumerate() {
            let mut place = self.nested(row.in_lane(lane), role.clone());
            // Large print keeps to one edge, where a magnifier finds it.
            if !self.style.is_large {
                place.align = cell_align(table.alignments.get(index), lane);
            }
            place.bold = is_header;
            place.color = is_header.then_some(self.style.accent);
            let blocks = cells.get(index).map(Vec::as_slice).unwrap_or_default();
            let bands = self.blocks(blocks, place);
            tallest = tallest.max(height_of(&bands));
            contents.push((place, bands));
        }

        let height = tallest + padding * 1.5;
        let mut items = Vec::new();
        if !self.style.is_large {
            items.extend(self.light_rules(column, height, is_header));
        }
        for (place, bands) in contents {
            if self.style.is_large {
                items.push(self.cell_box(place, height));
            }
            let top = (height - height_of(&bands)) / 2.0;
            items.extend(stacked(bands, top));
        }
        Band::new(height, items)
    }

    /// A line under a row, and a shade behind the headings.
    fn light_rules(&self, column: RulesColumn, height: Length, is_header: bool) -> Vec<Item> {
        let mut items = Vec::new();
        let mut line = self.hairline(column);
        if is_header {
            line = self.rule(column);
            if let Some(shade) = self.style.shade(self.style.accent) {
                let area = rect(column.x, Length::ZERO, column.width, height);
                items.push(Item::filled(rect_path(area, Length::ZERO), shade));
            }
        }
        let top = height - line.height;
        items.extend(stacked(vec![line], top));
        items
    }

    /// The lines round a cell's content.
    fn cell_box(&self, content: RulesColumn, height: Length) -> Item {
        let left = content.x - self.padding();
        let width = content.width + self.padding() * 2.0;
        let outline = rect_path(rect(left, Length::ZERO, width, height), Length::ZERO);
        Item::stroked(outline, Stroke::new(self.style.ink, pt(1.0)))
    }
}

fn for_table(column: RulesColumn) -> RulesColumn {
    RulesColumn {
        in_table: true,
        outer_width: column.width,
        ..column
    }
}
