//! OpenDocument spreadsheets. Each cell stores the text that it shows, which is what its author
//! typed. calamine gives only the value behind it, so `25%` would print as `0.25`.

mod cell;
mod styles;
mod table;

use std::ops::Range;

pub use cell::default_date;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use styles::OdsStyles;

use super::grid::{CellGrid, too_large};
use super::omissions::Omission;
use super::package::{Package, attribute};
use super::workbook::{Tab, Workbook, damaged};
use crate::base::diag::Result;
use crate::base::limits;

const MEDIA_TYPE: &str = "application/vnd.oasis.opendocument.spreadsheet";

type OdsReader<'a> = Reader<&'a [u8]>;

/// An open workbook.
pub struct Ods {
    content: String,
    styles: OdsStyles,
    /// Each sheet, and where its rows are in `content`.
    tables: Vec<(Tab, Range<usize>)>,
}

impl Ods {
    /// Whether the package is this kind of workbook.
    pub fn is_in(package: &mut Package) -> bool {
        let kind = package.text("mimetype");
        kind.is_ok_and(|kind| kind.starts_with(MEDIA_TYPE))
    }

    /// Reads the styles and finds the sheets.
    pub fn open(mut package: Package) -> Result<Self> {
        let mut styles = OdsStyles::default();
        package.visit("styles.xml", |element| styles.add(element))?;
        let content = package.text("content.xml")?;
        let tables = find_tables(&content, &mut styles)?;
        Ok(Self {
            content,
            styles,
            tables,
        })
    }
}

impl Workbook for Ods {
    fn tabs(&self) -> Vec<Tab> {
        self.tables.iter().map(|(tab, _)| tab.clone()).collect()
    }

    fn grid(&mut self, name: &str) -> Result<CellGrid> {
        let table = self.tables.iter().find(|(tab, _)| tab.name == name);
        let rows = table.and_then(|(_, range)| self.content.get(range.clone()));
        let rows = rows.ok_or_else(|| damaged("a sheet is missing"))?;
        // Reading as far as the limit would take seconds. An empty cell has no end tag.
        let filled = memchr::memmem::find_iter(rows.as_bytes(), "</table:table-cell>");
        if filled.count() > limits::CELLS {
            return Err(too_large());
        }
        table::read(&mut reader(rows), &self.styles)
    }
}

/// The sheets and their places. The styles that come before them are added to `styles`.
fn find_tables(content: &str, styles: &mut OdsStyles) -> Result<Vec<(Tab, Range<usize>)>> {
    let mut xml = reader(content);
    let mut tables = Vec::new();
    loop {
        let element = match xml.read_event().map_err(damaged)? {
            Event::Start(element) => element,
            Event::Eof => return Ok(tables),
            _ => continue,
        };
        match element.local_name().as_ref() {
            "table" => {
                let style = attribute(&element, "style-name").unwrap_or_default();
                let tab = Tab {
                    name: attribute(&element, "name").unwrap_or_default(),
                    is_visible: !styles.hides_table(&style),
                };
                let rows = xml.read_to_end(element.name()).map_err(damaged)?;
                tables.push((tab, rows.start as usize..rows.end as usize));
            }
            // A link to another file keeps a copy of its cells, in a table that is no sheet.
            "dde-links" => skip(&mut xml, &element)?,
            _ => styles.add(&element),
        }
    }
}

fn reader(text: &str) -> OdsReader<'_> {
    let mut xml = Reader::from_str(text);
    xml.config_mut().expand_empty_elements = true;
    xml
}

/// The opening tag of the open element's next child. The last child must have been read to its end.
fn next_child<'a>(xml: &mut OdsReader<'a>) -> Result<Option<BytesStart<'a>>> {
    loop {
        match xml.read_event().map_err(damaged)? {
            Event::Start(element) => return Ok(Some(element)),
            Event::End(_) | Event::Eof => return Ok(None),
            _ => {}
        }
    }
}

fn skip(xml: &mut OdsReader, element: &BytesStart) -> Result<()> {
    xml.read_to_end(element.name()).map_err(damaged)?;
    Ok(())
}

/// Skips what lies over a sheet or a cell, and gives an omission if that is or holds a picture.
fn skip_drawing(xml: &mut OdsReader, element: &BytesStart) -> Result<Option<Omission>> {
    let inside = xml.read_text(element.name()).map_err(damaged)?;
    let inside = inside.xml10_content();
    // A chart has an image too, which stands in for it.
    let count = |tag: &str| inside.matches(tag).count();
    Ok((count("<draw:image") > count("<draw:object")).then_some(Omission::Picture))
}

/// How many rows, columns or spaces an element stands for.
fn times(element: &BytesStart, name: &str) -> Result<u32> {
    let Some(text) = attribute(element, name) else {
        return Ok(1);
    };
    text.parse()
        .map_err(|_| damaged(format!("{name} is `{text}`")))
}
