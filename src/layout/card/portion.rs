//! Sets as much of a continuing text as one face holds, with the face's number under it.

use super::rich::{Column, Cursor, RichText, Row, extent};
use crate::base::diag::{Diagnostic, error};
use crate::base::geom::{Length, Size};
use crate::deck::{Align, Continue};
use crate::frame::Fingerprint;
use crate::layout::text::Paragraph;

/// How many rows a face gives up so as not to strand a heading or a line.
const MOST_GIVEN_UP: usize = 4;

/// Which face of a continuing text is being drawn.
#[derive(Clone, Copy)]
pub struct Portion {
    /// From 1.
    pub part: usize,
    pub parts: usize,
    /// `None` if the faces before it hold all the text.
    pub from: Option<Cursor>,
    pub type_size: Length,
}

/// What a text item needs in order to continue.
pub struct Continuing {
    pub way: Continue,
    /// Of its text, which must be the same on every face.
    pub source: Fingerprint,
    /// Whether the text is known to need several faces, and this is one of them.
    pub is_divided: bool,
    /// The face's number, unless the layout prints that itself.
    pub number: Option<Paragraph>,
}

/// What became of a face's continuing text.
pub enum Outcome {
    /// It does not fit on one face.
    Overruns(Overrun),
    /// The face holds all up to `rest`.
    Divided {
        rest: Option<Cursor>,
        source: Fingerprint,
    },
    /// Its next row does not fit.
    Stuck(Diagnostic),
}

/// A text that is to be divided among faces.
#[derive(Clone, Copy)]
pub struct Overrun {
    pub way: Continue,
    pub size: Length,
    pub floor: Length,
    /// The place of its overflow error among the drawing's faults.
    pub fault: usize,
}

impl Continuing {
    /// The face's number as a row, to go under the text.
    pub fn number_row(&self, column: Column) -> Option<Row<'_>> {
        let set = column
            .setter
            .set(self.number.as_ref()?, column.width, Align::End);
        Some(Row {
            lines: set.lines,
            size: set.size,
            gap: column.setter.type_size * 0.15,
            ..Row::default()
        })
    }

    /// The rows that this face holds, with its number at the foot, and what became of the text.
    pub fn divide<'a>(
        &'a self,
        text: &'a RichText,
        column: Column,
        height: Length,
    ) -> (Vec<Row<'a>>, Outcome) {
        let number = self.number_row(column);
        let room = Size {
            w: column.width,
            h: height - extent(number.as_slice()).h,
        };
        let mut rows = text.rows(column);
        let count = match rows_for(&rows, room, column.setter.type_size) {
            Ok(count) => count,
            Err(fault) => return (Vec::new(), Outcome::Stuck(fault)),
        };
        let outcome = Outcome::Divided {
            rest: rows.get(count).map(|row| row.start),
            source: self.source,
        };
        rows.truncate(count);
        if let Some(mut number) = number {
            number.gap += room.h - extent(&rows).h;
            rows.push(number);
        }
        (rows, outcome)
    }
}

/// How many of the rows go on a face with this `room`. If any are left, one at least does.
fn rows_for(rows: &[Row], room: Size, type_size: Length) -> Result<usize, Diagnostic> {
    let mut height = Length::ZERO;
    let mut fitting = 0;
    for row in rows {
        height += row.gap + row.size.h;
        if !height.fits(room.h) {
            break;
        }
        fitting += 1;
    }
    if let Some(first) = rows.first()
        && fitting == 0
    {
        let fault = error!(
            Overflow,
            "overflow: a face has no room for a line of the text that continues"
        );
        return Err(fault.hint(format!(
            "the next line or row needs {} of height and has {}; give the item more room, or \
             lower its `min_size`",
            first.size.h,
            room.h.max(Length::ZERO)
        )));
    }
    let count = good_break(rows, fitting);
    let width = extent(&rows[..count]).w;
    if !width.fits(room.w + type_size * 0.002) {
        let fault = error!(
            Overflow,
            "overflow: the text that continues is too wide, even at its floor"
        );
        return Err(fault.hint(format!(
            "a word is {width} wide and has {}; shorten it, use a larger card, or \
             lower `min_size` in the layout",
            room.w
        )));
    }
    Ok(count)
}

/// The last place, up to `fitting` rows, at which a face may well end.
fn good_break(rows: &[Row], fitting: usize) -> usize {
    if fitting == rows.len() {
        return fitting;
    }
    // A face of a few large lines cannot spare many.
    let fewest = fitting - MOST_GIVEN_UP.min(fitting / 2);
    let mut counts = (fewest..=fitting).rev();
    let good = counts.find(|&count| !rows[count - 1].holds_next);
    good.unwrap_or(fitting)
}
