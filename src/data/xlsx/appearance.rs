//! What an XLSX sheet shows besides its values: hidden rows and columns, bold words and pictures.

use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashSet;

use crate::base::diag::Result;
use crate::data::grid::{CellGrid, Position};
use crate::data::omissions::{Omission, Omissions};
use crate::data::package::{Package, attribute, is_set};

/// The numbers of the strings in this part that have bold words or the like.
pub fn emphatic_strings(package: &mut Package, part: &str) -> Result<FxHashSet<u32>> {
    let mut count = 0_u32;
    let mut emphatic = FxHashSet::default();
    package.visit(part, |element| {
        if element.local_name().as_ref() == "si" {
            count = count.saturating_add(1);
        } else if is_emphasis(element) {
            emphatic.extend(count.checked_sub(1));
        }
    })?;
    Ok(emphatic)
}

/// Adds to the grid what the sheet in this part hides, and what its cards will lack.
pub fn read(
    package: &mut Package,
    part: &str,
    emphatic_strings: &FxHashSet<u32>,
    grid: &mut CellGrid,
) -> Result<()> {
    let mut reader = XlsxSheetReader {
        emphatic_strings,
        grid,
        row: 0,
        column: 0,
        is_in_cell: false,
        is_shared_string: false,
    };
    package.visit_events(part, |event| reader.read(event))?;
    let is_drawing =
        |link: &BytesStart| attribute(link, "Type").is_some_and(|kind| kind.ends_with("/drawing"));
    for drawing in package.related(part, is_drawing)?.iter().take(1) {
        find_pictures(package, drawing, &mut grid.omissions)?;
    }
    Ok(())
}

struct XlsxSheetReader<'a> {
    emphatic_strings: &'a FxHashSet<u32>,
    grid: &'a mut CellGrid,
    /// The row and the column both count from 1.
    row: u32,
    column: u32,
    is_in_cell: bool,
    is_shared_string: bool,
}

impl XlsxSheetReader<'_> {
    fn read(&mut self, event: &Event) {
        match event {
            Event::Start(element) if element.local_name().as_ref() == "c" => {
                self.next_cell(element);
                self.is_in_cell = true;
                self.is_shared_string = !self.emphatic_strings.is_empty()
                    && attribute(element, "t").as_deref() == Some("s");
            }
            Event::End(element) if element.local_name().as_ref() == "c" => self.is_in_cell = false,
            Event::Start(element) | Event::Empty(element) => self.element(element),
            Event::Text(text) if self.is_in_cell && self.is_shared_string => {
                let number = text.xml10_content().parse();
                if number.is_ok_and(|number| self.emphatic_strings.contains(&number)) {
                    self.grid.omissions.add(Omission::Emphasis, self.position());
                }
            }
            _ => {}
        }
    }

    fn element(&mut self, element: &BytesStart) {
        match element.local_name().as_ref() {
            "row" => {
                self.row = number(element, "r").unwrap_or(self.row.saturating_add(1));
                self.column = 0;
                if is_set(element, "hidden") {
                    let rows = self.row.saturating_sub(1)..self.row;
                    self.grid.hidden.rows.push(rows);
                }
            }
            "col" if is_set(element, "hidden") => {
                let first = number(element, "min").unwrap_or(1);
                let last = number(element, "max").unwrap_or(first);
                self.grid.hidden.columns.push(first.saturating_sub(1)..last);
            }
            "c" => self.next_cell(element),
            _ if self.is_in_cell && is_emphasis(element) => {
                self.grid.omissions.add(Omission::Emphasis, self.position());
            }
            _ => {}
        }
    }

    /// A cell gives its place as in `AB12`, or else follows the one before it.
    fn next_cell(&mut self, cell: &BytesStart) {
        let Some(reference) = attribute(cell, "r") else {
            self.column = self.column.saturating_add(1);
            return;
        };
        let letters = reference.bytes().take_while(u8::is_ascii_uppercase).take(3);
        self.column = letters.fold(0, |sum, letter| sum * 26 + u32::from(letter - b'A') + 1);
    }

    fn position(&self) -> Position {
        (self.row.saturating_sub(1), self.column.saturating_sub(1))
    }
}

/// Each picture follows an anchor, whose first `row` and `col` are those of its top left corner.
fn find_pictures(package: &mut Package, drawing: &str, omissions: &mut Omissions) -> Result<()> {
    let mut last_number = 0;
    let (mut row, mut column) = (None, None);
    package.visit_events(drawing, |event| match event {
        Event::Text(text) => last_number = text.xml10_content().parse().unwrap_or(0),
        Event::End(element) => match element.local_name().as_ref() {
            "row" => row = row.or(Some(last_number)),
            "col" => column = column.or(Some(last_number)),
            "pic" => omissions.add(
                Omission::Picture,
                row.zip(column).unwrap_or(Omissions::ANYWHERE),
            ),
            name if name.ends_with("Anchor") => (row, column) = (None, None),
            _ => {}
        },
        _ => {}
    })
}

/// Whether it is a property of a run of text that changes how the words read.
fn is_emphasis(element: &BytesStart) -> bool {
    let is_off = |value: String| ["0", "false", "none", "baseline"].contains(&value.as_str());
    ["b", "i", "u", "strike", "vertAlign"].contains(&element.local_name().as_ref())
        && !attribute(element, "val").is_some_and(is_off)
}

fn number(element: &BytesStart, name: &str) -> Option<u32> {
    attribute(element, name)?.parse().ok()
}
