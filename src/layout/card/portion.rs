//! Sets as much of a continuing text as one face holds, with the face's number under it.

use super::rich::{RichText, TextColumn, TextCursor, TextRow, extent};
use crate::base::diag::{Result, error};
use crate::base::geom::{Length, Size, size};
use crate::deck::{Align, Continue};
use crate::frame::Fingerprint;
use crate::layout::Context;
use crate::layout::text::{Paragraph, StyleOverride, TextStyle};
use crate::markup::{Inline, InlineStyle};

/// How many rows a face gives up so as not to strand a heading or a line.
const MOST_GIVEN_UP: usize = 4;
/// The size of a face's number, as a share of the text's.
const NUMBER_SCALE: f32 = 0.8;

/// Which face of a continuing text is being drawn.
#[derive(Clone, Copy)]
pub struct Portion {
    /// The number of the face, from 1.
    pub part: usize,
    pub parts: usize,
    /// `None` if the faces before it hold all the text.
    pub from: Option<TextCursor>,
    pub type_size: Length,
}

impl Portion {
    /// The face's number, such as "2 of 3", a little smaller than the text.
    pub fn number(self, style: TextStyle, context: &mut Context) -> Paragraph {
        let scale = (context.least_type_size() / self.type_size).clamp(NUMBER_SCALE, 1.0);
        let key = (self.part, self.parts, scale.to_bits());
        if let Some((known, number)) = context.face_numbers.get(&key)
            && *known == style
        {
            return number.clone();
        }
        let smaller = StyleOverride {
            scale: Some(scale),
            ..StyleOverride::default()
        };
        let named = InlineStyle {
            named: vec![0],
            ..InlineStyle::default()
        };
        let words = Inline::Text(context.deck.words.part(self.part, self.parts), named);
        let number = context.styled_paragraph(&[words], style, &[smaller]);
        context.face_numbers.insert(key, (style, number.clone()));
        number
    }
}

/// What a text item needs in order to continue.
#[derive(Clone)]
pub struct ContinuingText {
    pub way: Continue,
    /// The fingerprint of the text, which must be the same on every face.
    pub source: Fingerprint,
    /// Whether the text is known to need several faces, and this is one of them.
    pub is_divided: bool,
    /// The style of the face's number, unless the layout prints that itself.
    pub number_style: Option<TextStyle>,
    pub number: Option<Paragraph>,
}

/// A text that is to be divided among faces.
#[derive(Clone, Copy)]
pub struct Overrun {
    pub way: Continue,
    pub size: Length,
    pub floor: Length,
    /// The index of its overflow error among the side's faults.
    pub fault: usize,
}

impl ContinuingText {
    /// The face's number as a row, to go under the text.
    pub fn number_row(&self, column: TextColumn) -> Option<TextRow<'_>> {
        let set = column
            .setter
            .set(self.number.as_ref()?, column.width, Align::End);
        Some(TextRow {
            lines: set.lines,
            size: set.size,
            gap: column.setter.type_size * 0.15,
            ..TextRow::default()
        })
    }

    /// The rows that this face holds, with its number at the foot, and where the text goes on.
    pub fn divide<'a>(
        &'a self,
        text: &'a RichText,
        column: TextColumn,
        height: Length,
    ) -> Result<(Vec<TextRow<'a>>, Option<TextCursor>)> {
        let number = self.number_row(column);
        let room = size(column.width, height - extent(number.as_slice()).h);
        let mut rows = text.rows(column, room.h);
        let count = rows_for(&rows, room, column.setter.type_size)?;
        let rest = rows.get(count).map(|row| row.start);
        rows.truncate(count);
        if let Some(mut number) = number {
            number.gap += room.h - extent(&rows).h;
            rows.push(number);
        }
        Ok((rows, rest))
    }
}

/// How many of the rows go on a face with this `room`. It is an error if none fits.
fn rows_for(rows: &[TextRow], room: Size, type_size: Length) -> Result<usize> {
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

/// The last place, up to `fitting` rows, at which a face can end without stranding a row.
fn good_break(rows: &[TextRow], fitting: usize) -> usize {
    if fitting == rows.len() {
        return fitting;
    }
    // A face of a few large lines cannot spare many.
    let fewest = fitting - MOST_GIVEN_UP.min(fitting / 2);
    let mut counts = (fewest..=fitting).rev();
    let good = counts.find(|&count| !rows[count - 1].keep_with_next);
    good.unwrap_or(fitting)
}
