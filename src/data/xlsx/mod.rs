//! XLSX workbooks. calamine reads the cells; what it leaves out is read here.

mod appearance;

use std::io::Cursor;

use calamine::{DataRef, Reader, Style};
use quick_xml::events::BytesStart;
use rustc_hash::{FxHashMap, FxHashSet};

use super::excel;
use super::faults::is_error_value;
use super::grid::{CellGrid, NO_VALUE, Position, too_large};
use super::number_format::CellFormat;
use super::package::{Package, attribute};
use super::workbook::{Tab, Workbook, damaged};
use crate::base::diag::Result;
use crate::base::limits;

const SHARED_STRINGS: &str = "xl/sharedStrings.xml";

/// An open workbook.
pub struct Xlsx<'a> {
    book: calamine::Xlsx<Cursor<&'a [u8]>>,
    package: Package<'a>,
    /// The numbers of the shared strings that have bold words or the like.
    emphatic_strings: FxHashSet<u32>,
}

impl<'a> Xlsx<'a> {
    /// `package` holds the same `bytes`.
    pub fn open(bytes: &'a [u8], mut package: Package<'a>) -> Result<Self> {
        package.check_size(SHARED_STRINGS)?;
        let book = calamine::Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
        let emphatic_strings = appearance::emphatic_strings(&mut package, SHARED_STRINGS)?;
        Ok(Self {
            book,
            package,
            emphatic_strings,
        })
    }

    /// Reads cell by cell, since as a rectangle one stray cell in a far corner would take
    /// gigabytes. Returns the cells that are there but have no value.
    fn read_cells(&mut self, name: &str, grid: &mut CellGrid) -> Result<FxHashSet<Position>> {
        let counts_from_1904 = self.book.has_1904_epoch();
        let mut reader = self.book.worksheet_cells_reader(name).map_err(damaged)?;
        let mut formats = FxHashMap::default();
        let mut blanks = FxHashSet::default();
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
            let position = cell.get_position();
            match cell.get_value() {
                DataRef::Empty => {
                    blanks.insert(position);
                    continue;
                }
                // Some programs save a formula's error as its text.
                DataRef::String(text) if is_error_value(text) => grid.fail(position, text),
                _ => {}
            }
            let format = formats
                .entry(style)
                .or_insert_with(|| format_of(reader.styles().get(style), counts_from_1904));
            excel::add(grid, position, cell.get_value().clone().into(), format)?;
        }
        Ok(blanks)
    }

    /// Finds the formulas among the `blanks`. Scripts write formulas without working them out.
    fn find_unsaved(
        &mut self,
        name: &str,
        blanks: &FxHashSet<Position>,
        grid: &mut CellGrid,
    ) -> Result<()> {
        let mut reader = self.book.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(formula) = reader.next_formula().map_err(damaged)? {
            let position = formula.get_position();
            if !formula.get_value().is_empty() && blanks.contains(&position) {
                grid.fail(position, NO_VALUE);
            }
        }
        Ok(())
    }

    /// The path of the part that holds a sheet.
    fn part_of(&mut self, name: &str) -> Result<String> {
        let mut link = None;
        self.package.visit("xl/workbook.xml", |element| {
            let is_sheet = element.local_name().as_ref() == "sheet";
            if is_sheet && attribute(element, "name").as_deref() == Some(name) {
                link = attribute(element, "id");
            }
        })?;
        let is_wanted = |element: &BytesStart| attribute(element, "Id") == link;
        let mut parts = self.package.related("xl/workbook.xml", is_wanted)?;
        Ok(parts.pop().unwrap_or_default())
    }
}

impl Workbook for Xlsx<'_> {
    fn tabs(&self) -> Vec<Tab> {
        excel::tabs(self.book.sheets_metadata())
    }

    fn grid(&mut self, name: &str) -> Result<CellGrid> {
        let part = self.part_of(name)?;
        // Reading as far as the limit would take seconds.
        for value_end in ["</v>", "</is>"] {
            if self.package.repeats(&part, value_end, limits::CELLS)? {
                return Err(too_large());
            }
        }
        let mut grid = CellGrid::default();
        let blanks = self.read_cells(name, &mut grid)?;
        if !blanks.is_empty() {
            self.find_unsaved(name, &blanks, &mut grid)?;
        }
        appearance::read(&mut self.package, &part, &self.emphatic_strings, &mut grid)?;
        let merges = self.book.merge_cells_by_sheet_name(name).map_err(damaged)?;
        grid.finish(merges.iter().map(|merged| (merged.start, merged.end.0)))
    }
}

fn format_of(style: Option<&Style>, counts_from_1904: bool) -> CellFormat {
    let Some(format) = style.and_then(|style| style.number_format.as_ref()) else {
        return CellFormat::default();
    };
    // calamine has no code for some built-in formats, and the wrong one for `mm:ss.0`.
    let code = Some(format.format_code.as_str());
    let code = code.filter(|code| !["", "General", "mmss.0"].contains(code));
    CellFormat::new(format.format_id.unwrap_or(0), code, counts_from_1904)
}
