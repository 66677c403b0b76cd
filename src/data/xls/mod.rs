//! The older XLS workbooks. calamine gives their values, but not their number formats, hidden rows,
//! bold words or pictures. Those are read here from the file's records, as [MS-XLS] lays them out.

mod strings;

use std::io::{Cursor, Read};

use calamine::Reader;
use encoding_rs::{UTF_16LE, WINDOWS_1252};
use rustc_hash::{FxHashMap, FxHashSet};

use super::excel;
use super::grid::{CellGrid, Position};
use super::number_format::CellFormat;
use super::omissions::{Omission, Omissions};
use super::workbook::{Tab, Workbook, damaged};
use crate::base::diag::Result;

const BEGIN: u16 = 0x0809;
const END: u16 = 0x000A;
const SHEET: u16 = 0x0085;
const NUMBER_FORMAT: u16 = 0x041E;
const STYLE: u16 = 0x00E0;
const SHARED_STRINGS: u16 = 0x00FC;
const DRAWING: u16 = 0x00EC;
const OBJECT: u16 = 0x005D;
/// LabelSst: a cell that holds the number of a shared string.
const SHARED_TEXT: u16 = 0x00FD;
const ROW: u16 = 0x0208;
const COLUMNS: u16 = 0x007D;
/// Formula, Number, RK, Label and LabelSst, which all start with a row, a column and a style.
const CELLS: [u16; 5] = [0x0006, 0x0203, 0x027E, 0x0204, SHARED_TEXT];
/// BoolErr: true, false or an error, after a row and a column.
const TRUTH: u16 = 0x0205;
/// MulRk: numbers side by side.
const RUN_OF_CELLS: u16 = 0x00BD;

/// The version that Excel 97 and later write, in which text is Unicode.
const BIFF_8: u16 = 0x0600;

/// An open workbook.
pub struct Xls<'a> {
    book: calamine::Xls<Cursor<&'a [u8]>>,
    stream: Vec<u8>,
    /// Where each sheet's records start in `stream`, in the order of the tabs.
    sheet_starts: Vec<usize>,
    /// The number format of each style.
    formats: Vec<CellFormat>,
    /// The numbers of the shared strings in which some words have a font of their own.
    emphatic_strings: FxHashSet<u32>,
}

impl<'a> Xls<'a> {
    /// Reads the workbook's list of sheets and its styles.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let stream = workbook_stream(bytes).map_err(damaged)?;
        let mut is_unicode = true;
        let mut sheet_starts = Vec::new();
        let mut codes = FxHashMap::default();
        let mut styles = Vec::new();
        let mut emphatic_strings = FxHashSet::default();
        let records = records(&stream);
        for (index, record) in records.iter().enumerate() {
            match record.kind {
                SHARED_STRINGS => emphatic_strings.extend(strings::emphatic(&records[index..])),
                BEGIN => is_unicode = record.word(0) == BIFF_8,
                SHEET => sheet_starts.push(record.double_word(0) as usize),
                NUMBER_FORMAT => {
                    codes.insert(record.word(0), record.format_code(is_unicode));
                }
                STYLE => styles.push(record.word(2)),
                _ => {}
            }
        }
        check_columns(&stream, &sheet_starts)?;
        let book = calamine::Xls::new(Cursor::new(bytes)).map_err(damaged)?;
        let format = |id: u16| {
            let code = codes.get(&id).map(String::as_str);
            CellFormat::new(id.into(), code, book.has_1904_epoch())
        };
        let formats = styles.into_iter().map(format).collect();
        Ok(Self {
            book,
            stream,
            sheet_starts,
            formats,
            emphatic_strings,
        })
    }

    /// The records of the sheet with this name.
    fn records_of(&self, name: &str) -> Option<Vec<BiffRecord<'_>>> {
        let sheets = self.book.sheets_metadata();
        let index = sheets.iter().position(|sheet| sheet.name == name)?;
        Some(records(self.stream.get(*self.sheet_starts.get(index)?..)?))
    }
}

impl Workbook for Xls<'_> {
    fn tabs(&self) -> Vec<Tab> {
        excel::tabs(self.book.sheets_metadata())
    }

    fn grid(&mut self, name: &str) -> Result<CellGrid> {
        let records = self.records_of(name);
        let mut sheet = XlsSheet::default();
        for record in records.ok_or_else(|| damaged("a sheet is missing"))? {
            sheet.add(&record, &self.emphatic_strings);
        }
        let range = self.book.worksheet_range(name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        let general = CellFormat::default();
        let mut grid = sheet.grid;
        for (row, column, data) in range.used_cells() {
            let position = (top + row as u32, left + column as u32);
            let style = sheet.styles.get(&position);
            let format = style.and_then(|style| self.formats.get(*style as usize));
            let format = format.unwrap_or(&general);
            excel::add(&mut grid, position, data.clone(), format)?;
        }
        let merges = self.book.merge_cells_by_sheet_name(name).map_err(damaged)?;
        grid.finish(merges.iter().map(|merged| (merged.start, merged.end.0)))
    }
}

/// What a sheet's records say besides its values.
#[derive(Default)]
struct XlsSheet {
    styles: FxHashMap<Position, u16>,
    /// It has no cells yet: only what is hidden, and what cards will lack.
    grid: CellGrid,
    /// The top left cell of the last thing that was drawn over the sheet.
    anchor: Option<Position>,
}

impl XlsSheet {
    fn add(&mut self, record: &BiffRecord, emphatic_strings: &FxHashSet<u32>) {
        const PICTURE: u16 = 0x08;
        /// The header of an OfficeArtClientAnchorSheet.
        const ANCHOR: [u8; 8] = [0, 0, 0x10, 0xF0, 0x12, 0, 0, 0];
        const HIDDEN_ROW: u16 = 0x20;
        const HIDDEN_COLUMNS: u16 = 0x01;
        let CellGrid {
            hidden, omissions, ..
        } = &mut self.grid;
        let first = u32::from(record.word(0));
        let second = u32::from(record.word(2));
        match record.kind {
            ROW if record.word(12) & HIDDEN_ROW != 0 => hidden.rows.push(first..first + 1),
            COLUMNS if record.word(8) & HIDDEN_COLUMNS != 0 => {
                hidden.columns.push(first..second + 1);
            }
            RUN_OF_CELLS => {
                // Each cell takes six bytes, and so do the row and the first and last columns.
                let count = (record.data.len() / 6).saturating_sub(1);
                for cell in 0..count {
                    let position = (first, second + cell as u32);
                    self.styles.insert(position, record.word(4 + 6 * cell));
                }
            }
            kind if CELLS.contains(&kind) => {
                self.styles.insert((first, second), record.word(4));
                if kind == SHARED_TEXT && emphatic_strings.contains(&record.double_word(6)) {
                    omissions.add(Omission::Emphasis, (first, second));
                }
            }
            DRAWING => {
                let start = memchr::memmem::rfind(record.data, &ANCHOR);
                self.anchor =
                    start.map(|at| (record.word(at + 14).into(), record.word(at + 10).into()));
            }
            OBJECT if record.word(4) == PICTURE => {
                omissions.add(
                    Omission::Picture,
                    self.anchor.unwrap_or(Omissions::ANYWHERE),
                );
            }
            _ => {}
        }
    }
}

/// calamine makes room for every cell up to the furthest, so one stray column can cost gigabytes.
fn check_columns(stream: &[u8], sheet_starts: &[usize]) -> Result<()> {
    const COLUMNS_IN_A_SHEET: u16 = 256;
    let is_stray = |record: &BiffRecord| {
        let is_cell = CELLS.contains(&record.kind) || [RUN_OF_CELLS, TRUTH].contains(&record.kind);
        is_cell && record.word(2) >= COLUMNS_IN_A_SHEET
    };
    for &start in sheet_starts {
        let sheet = records(stream.get(start..).unwrap_or_default());
        if sheet.iter().any(is_stray) {
            return Err(damaged("it has a cell beyond the last column"));
        }
    }
    Ok(())
}

fn workbook_stream(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes))?;
    let is_recent = file.is_stream("Workbook");
    let name = if is_recent { "Workbook" } else { "Book" };
    let mut stream = Vec::new();
    file.open_stream(name)?.read_to_end(&mut stream)?;
    Ok(stream)
}

/// One record of the binary format, which [MS-XLS] calls BIFF.
struct BiffRecord<'a> {
    kind: u16,
    data: &'a [u8],
}

impl BiffRecord<'_> {
    /// The 16 bits at this offset, or 0 past the end.
    fn word(&self, offset: usize) -> u16 {
        let bytes = self.data.get(offset..).and_then(<[u8]>::first_chunk);
        bytes.map_or(0, |bytes| u16::from_le_bytes(*bytes))
    }

    fn double_word(&self, offset: usize) -> u32 {
        u32::from(self.word(offset)) | u32::from(self.word(offset + 2)) << 16
    }

    /// The text of a number format, which fills the rest of its record.
    fn format_code(&self, is_unicode: bool) -> String {
        let from = |offset: usize| self.data.get(offset..).unwrap_or_default();
        let is_wide = self.word(4) & 1 != 0;
        let code = match (is_unicode, is_wide) {
            (false, _) => WINDOWS_1252.decode_without_bom_handling(from(3)).0,
            (true, true) => UTF_16LE.decode_without_bom_handling(from(5)).0,
            (true, false) => encoding_rs::mem::decode_latin1(from(5)),
        };
        code.into_owned()
    }
}

/// The records of the part that starts the stream, without those of any chart inside it.
fn records(mut stream: &[u8]) -> Vec<BiffRecord<'_>> {
    let mut records = Vec::new();
    let mut depth = 0;
    while let [a, b, c, d, rest @ ..] = stream
        && let Some((data, rest)) = rest.split_at_checked(u16::from_le_bytes([*c, *d]).into())
    {
        stream = rest;
        let kind = u16::from_le_bytes([*a, *b]);
        match kind {
            BEGIN => depth += 1,
            END if depth <= 1 => break,
            END => depth -= 1,
            _ => {}
        }
        if depth <= 1 {
            records.push(BiffRecord { kind, data });
        }
    }
    records
}
