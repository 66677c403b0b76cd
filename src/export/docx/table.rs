//! Tables, with a heading row that repeats on each page.

use super::body::{BlockContainer, DocxBody};
use super::pictures::CELL_ROOM;
use super::twips;
use crate::base::diag::Result;
use crate::base::geom::{Length, pt};
use crate::markup::{self, Cell, Table, cell_text};

/// About the width of a letter at the size that the document starts with.
const LETTER: Length = pt(7.0);
/// Both sides of a cell together, as the table's style has them.
const PADDING: Length = pt(12.0);
/// A cell of more letters than this wraps, and claims no more room.
const MOST_LETTERS: usize = 36;

impl DocxBody<'_> {
    /// A table as wide as its place.
    pub fn table(&mut self, table: &Table, place: BlockContainer) -> Result<()> {
        let widths = column_widths(table, place.width);
        self.open_table(&widths);
        for (index, row) in table.rows.iter().enumerate() {
            self.xml.open("w:tr", &[]);
            self.xml.open("w:trPr", &[]);
            self.xml.empty("w:cantSplit", &[]);
            let mut style = "TableText";
            if index == 0 && table.has_header {
                self.xml.empty("w:tblHeader", &[]);
                style = "TableHeading";
            }
            self.xml.close("w:trPr");
            for (cell, &width) in row.iter().zip(&widths) {
                let inside = BlockContainer {
                    style,
                    depth: 0,
                    width: (width - PADDING).max(LETTER),
                    in_table: true,
                };
                self.cell(cell, inside)?;
            }
            self.xml.close("w:tr");
        }
        self.xml.close("w:tbl");
        Ok(())
    }

    fn open_table(&mut self, widths: &[Length]) {
        let xml = &mut self.xml;
        xml.open("w:tbl", &[]);
        xml.open("w:tblPr", &[]);
        xml.value("w:tblStyle", "TableGrid");
        if self.source.document.rtl {
            xml.empty("w:bidiVisual", &[]);
        }
        // In fiftieths of a percent.
        xml.empty("w:tblW", &[("w:w", "5000"), ("w:type", "pct")]);
        xml.empty("w:tblLook", &[("w:val", "0020"), ("w:firstRow", "1")]);
        xml.close("w:tblPr");
        xml.open("w:tblGrid", &[]);
        for &width in widths {
            xml.empty("w:gridCol", &[("w:w", &twips(width))]);
        }
        xml.close("w:tblGrid");
    }

    fn cell(&mut self, cell: &Cell, place: BlockContainer) -> Result<()> {
        self.xml.open("w:tc", &[]);
        if cell.is_empty() {
            self.paragraph(place.style, None, &[])?;
        }
        self.blocks(cell, place)?;
        self.xml.close("w:tc");
        Ok(())
    }
}

/// Shares `total` by what each column holds. A word processor starts from these.
fn column_widths(table: &Table, total: Length) -> Vec<Length> {
    let mut wanted = vec![PADDING; table.column_count()];
    for row in &table.rows {
        for (width, cell) in wanted.iter_mut().zip(row) {
            *width = width.max(wanted_width(cell) + PADDING);
        }
    }
    let scale = total / wanted.iter().copied().sum::<Length>();
    wanted.into_iter().map(|width| width * scale).collect()
}

fn wanted_width(cell: &Cell) -> Length {
    let letters = cell_text(cell).chars().count().min(MOST_LETTERS);
    let words = LETTER * letters as f32;
    if markup::figures(cell).is_empty() {
        words
    } else {
        words.max(CELL_ROOM.w)
    }
}
