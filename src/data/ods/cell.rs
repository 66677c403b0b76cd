//! What one cell shows.

use quick_xml::escape;
use quick_xml::events::{BytesStart, Event};

use super::{OdsReader, OdsStyles, next_child, skip, skip_drawing, times};
use crate::base::diag::Result;
use crate::base::limits;
use crate::data::grid::{NO_VALUE, too_large};
use crate::data::omissions::Omission;
use crate::data::package::{attribute, attributes};
use crate::data::workbook::damaged;

/// One `table-cell` element.
pub struct OdsCell {
    pub text: String,
    /// The number that the text stands for.
    pub number: Option<f64>,
    pub row_span: u32,
    /// Whether the text is what a formula has in place of a result.
    pub is_failure: bool,
    pub omissions: Vec<Omission>,
}

impl OdsCell {
    /// Reads to the end of `element`. `has_own_date` says that its author chose its date format.
    pub fn read(
        xml: &mut OdsReader,
        element: &BytesStart,
        styles: &OdsStyles,
        has_own_date: bool,
    ) -> Result<Self> {
        let mut omissions = Vec::new();
        let shown = shown_text(xml, styles, &mut omissions)?;
        omissions.dedup();
        let failure = failure(element, shown.as_deref());
        let number = attribute(element, "value").and_then(|value| value.parse().ok());
        Ok(Self {
            is_failure: failure.is_some(),
            text: failure.unwrap_or_else(|| text(element, shown, has_own_date)),
            number,
            omissions,
            row_span: times(element, "number-rows-spanned")?,
        })
    }
}

/// What the cell's formula has in place of a result.
fn failure(element: &BytesStart, shown: Option<&str>) -> Option<String> {
    let kinds: Vec<String> = attributes(element, "value-type").collect();
    if kinds.iter().any(|kind| kind == "error") {
        let code = shown.filter(|code| !code.trim().is_empty());
        return Some(code.unwrap_or("an error").to_owned());
    }
    if kinds.is_empty() && shown.is_none() && attribute(element, "formula").is_some() {
        return Some(NO_VALUE.to_owned());
    }
    None
}

/// Default dates and truth values are spelled as they are for XLSX, whatever the author's locale.
fn text(element: &BytesStart, shown: Option<String>, has_own_date: bool) -> String {
    let stored = |name| attribute(element, name);
    if let Some(moment) = stored("date-value") {
        let own = shown.filter(|_| has_own_date);
        return own.unwrap_or_else(|| default_date(&moment));
    }
    if let Some(flag) = stored("boolean-value") {
        return flag.to_uppercase();
    }
    let Some(shown) = shown else {
        let mut values = ["string-value", "value", "time-value"].into_iter();
        return values.find_map(stored).unwrap_or_default();
    };
    // A number's format may pad it, to line a column up.
    if stored("value").is_some() {
        shown.trim().to_owned()
    } else {
        shown
    }
}

/// `2030-01-31T09:05:00` as `2030-01-31 9:05`, and without the time at midnight.
pub fn default_date(moment: &str) -> String {
    let Some((day, time)) = moment.split_once('T') else {
        return moment.to_owned();
    };
    match time.get(..5) {
        None | Some("00:00") => day.to_owned(),
        Some(time) => format!("{day} {}", time.strip_prefix('0').unwrap_or(time)),
    }
}

/// A cell's paragraphs, if it has any, without its comments and drawings.
fn shown_text(
    xml: &mut OdsReader,
    styles: &OdsStyles,
    omissions: &mut Vec<Omission>,
) -> Result<Option<String>> {
    let mut shown: Option<String> = None;
    while let Some(element) = next_child(xml)? {
        if !["p", "h"].contains(&element.local_name().as_ref()) {
            omissions.extend(skip_drawing(xml, &element)?);
            continue;
        }
        if let Some(earlier) = &mut shown {
            earlier.push('\n');
        }
        read_paragraph(xml, styles, shown.get_or_insert_default(), omissions)?;
    }
    Ok(shown)
}

/// Adds the text up to the end of the open paragraph.
fn read_paragraph(
    xml: &mut OdsReader,
    styles: &OdsStyles,
    text: &mut String,
    omissions: &mut Vec<Omission>,
) -> Result<()> {
    let mut depth = 0usize;
    loop {
        match xml.read_event().map_err(damaged)? {
            Event::Start(element) if element.local_name().as_ref() == "annotation" => {
                skip(xml, &element)?;
            }
            Event::Start(element) => {
                add_white_space(&element, text)?;
                if attribute(&element, "style-name").is_some_and(|it| styles.is_emphatic(&it)) {
                    omissions.push(Omission::Emphasis);
                }
                depth += 1;
            }
            Event::Text(piece) => text.push_str(&piece.xml10_content()),
            Event::CData(piece) => text.push_str(&piece.xml10_content()),
            Event::GeneralRef(name) => {
                let entity = format!("&{};", name.xml10_content());
                text.push_str(&escape::unescape(&entity).map_err(damaged)?);
            }
            Event::End(_) if depth > 0 => depth -= 1,
            Event::End(_) | Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// Adds the spaces, tab or line break that an element stands for, if it does.
fn add_white_space(element: &BytesStart, text: &mut String) -> Result<()> {
    match element.local_name().as_ref() {
        "s" => {
            let spaces = times(element, "c")? as usize;
            if (text.len() + spaces) as u64 > limits::SOURCE_BYTES {
                return Err(too_large());
            }
            text.push_str(&" ".repeat(spaces));
        }
        "tab" => text.push('\t'),
        "line-break" => text.push('\n'),
        _ => {}
    }
    Ok(())
}
