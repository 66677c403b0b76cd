//! Excel's number formats. Someone who typed 25%, 007 or 1:30 has stored a number and a format.

use ssfmt::ast::FormatPart;
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use crate::source::decimal;

/// ssfmt loses a `General` that follows a literal, and shows the number for an empty section. It is
/// given these private characters in their place.
const GENERAL: char = '\u{e000}';
const NOTHING: char = '\u{e001}';

/// Each computer shows the default date in its own way, so this is the one that all can read.
const DATE: &str = "yyyy\\-mm\\-dd";
const DATE_AND_TIME: &str = "yyyy\\-mm\\-dd h:mm";

/// How a cell shows its value.
#[derive(Default)]
pub struct CellFormat {
    /// `None` for General.
    pattern: Option<NumberFormat>,
    options: FormatOptions,
    /// The format's code, if it cannot be followed and a plainer one stands in for it.
    pub unsupported: Option<String>,
}

impl CellFormat {
    /// The format with this number. `code` is the workbook's own definition, if it gives one.
    pub fn new(id: u32, code: Option<&str>, counts_from_1904: bool) -> Self {
        let code = match id {
            14 => DATE,
            22 => DATE_AND_TIME,
            _ => code.or(built_in(id)).unwrap_or_default(),
        };
        let mut format = Self::default();
        if counts_from_1904 {
            format.options.date_system = DateSystem::Date1904;
        }
        if code.is_empty() || code == "@" || is_general(code) {
            return format;
        }
        format.pattern = NumberFormat::parse(&with_stand_ins(code)).ok();
        // Excel stops at thousandths of a second, and many more digits overflow in ssfmt.
        let is_too_fine = code.contains(".0000");
        if format.is_date() && (is_too_fine || has_foreign_names(code)) {
            format.pattern = NumberFormat::parse(DATE).ok();
            format.unsupported = Some(code.to_owned());
        } else if format.pattern.is_none() {
            format.unsupported = Some(code.to_owned());
        }
        format
    }

    /// Whether it shows a date, a time or a duration.
    pub fn is_date(&self) -> bool {
        self.pattern
            .as_ref()
            .is_some_and(NumberFormat::is_date_format)
    }

    /// A number as the cell shows it, without the padding that lines a column up.
    pub fn number(&self, number: f64) -> String {
        /// The day after 9999-12-31, where Excel's calendar ends.
        const END_OF_DATES: f64 = 2_958_466.0;
        let Some(pattern) = &self.pattern else {
            return general(number);
        };
        if self.is_date() && number.abs() >= END_OF_DATES {
            return general(number);
        }
        let mut shown = pattern.format(number, &self.options);
        if shown.contains(GENERAL) {
            shown = shown.replace(GENERAL, &general(number.abs()));
            // A second section is for negative numbers, and spells their sign itself.
            if number < 0.0 && (pattern.sections().len() == 1 || pattern.has_condition()) {
                shown.insert(0, '-');
            }
        }
        shown.replace(NOTHING, "").trim().to_owned()
    }

    /// Text as the cell shows it: `Sir Kay` for `Kay` in the format `"Sir "@`.
    pub fn text(&self, text: String) -> String {
        let sections = self.pattern.as_ref().map(NumberFormat::sections);
        let last = sections.and_then(<[_]>::last);
        let Some(section) = last.filter(|section| section.has_text_placeholder()) else {
            return text;
        };
        let mut shown = String::new();
        for part in &section.parts {
            match part {
                FormatPart::TextPlaceholder => shown += &text,
                FormatPart::Literal(words) | FormatPart::EscapedLiteral(words) => shown += words,
                _ => {}
            }
        }
        shown
    }
}

fn is_general(code: &str) -> bool {
    code.eq_ignore_ascii_case("general")
}

/// The formats that a workbook may use by their numbers alone.
fn built_in(id: u32) -> Option<&'static str> {
    match id {
        5 | 6 => Some("\"$\"#,##0_);(\"$\"#,##0)"),
        7 | 8 => Some("\"$\"#,##0.00_);(\"$\"#,##0.00)"),
        // The default dates and times of East Asian locales.
        27..=31 | 34..=36 | 50..=58 => Some(DATE),
        32 => Some("h:mm"),
        33 => Some("h:mm:ss"),
        41 => Some("#,##0;(#,##0);\"-\""),
        42 => Some("\"$\"#,##0;\"$\"(#,##0);\"$-\""),
        43 => Some("#,##0.00;(#,##0.00);\"-\""),
        44 => Some("\"$\"#,##0.00;\"$\"(#,##0.00);\"$-\""),
        47 => Some("mm:ss.0"),
        _ => ssfmt::format_code_from_id(id),
    }
}

/// A number with no format. A fraction is rounded to ten digits, and a whole number is not.
fn general(number: f64) -> String {
    if number.fract() == 0.0 || !(1e-4..1e9).contains(&number.abs()) {
        return decimal(number);
    }
    ssfmt::format_default(number, "General").unwrap_or_else(|_| decimal(number))
}

/// The code with [`GENERAL`] and [`NOTHING`] written in.
fn with_stand_ins(code: &str) -> String {
    let mut sections = vec![String::new()];
    let mut rest = code;
    while let Some(token) = first_token(rest) {
        rest = &rest[token.len()..];
        let last = sections.len() - 1;
        if token == ";" {
            sections.push(String::new());
        } else if is_general(token) {
            sections[last] += &format!("\"{GENERAL}\"");
        } else {
            sections[last] += token;
        }
    }
    for section in &mut sections {
        if section.is_empty() || section == "\"\"" {
            *section = format!("\"{NOTHING}\"");
        }
    }
    sections.join(";")
}

/// The start of a code: a quoted or bracketed run, an escape, `General`, or one character.
fn first_token(code: &str) -> Option<&str> {
    let mut characters = code.chars();
    let first = characters.next()?;
    let through = |close: char| code[1..].find(close).map_or(code.len(), |at| at + 2);
    let length = match first {
        '"' => through('"'),
        '[' => through(']'),
        '\\' | '_' | '*' => 1 + characters.next().map_or(0, char::len_utf8),
        _ if code.get(..7).is_some_and(is_general) => 7,
        _ => first.len_utf8(),
    };
    Some(&code[..length])
}

/// Whether a date names its month or its day in another language than English, as in
/// `[$-407]d. mmmm`. ssfmt has only the English names.
fn has_foreign_names(code: &str) -> bool {
    /// The low bits of a Windows locale's number give its language. 0 is the computer's own.
    const LANGUAGE_BITS: u32 = 0x3ff;
    const ENGLISH: u32 = 9;
    let code = code.to_lowercase();
    let after = code.split_once("[$-").map(|(_, after)| after);
    let Some((locale, _)) = after.and_then(|after| after.split_once(']')) else {
        return false;
    };
    let is_english = match u32::from_str_radix(locale, 16) {
        Ok(number) => [0, ENGLISH].contains(&(number & LANGUAGE_BITS)),
        Err(_) => locale.starts_with("en") || locale.starts_with("x-"),
    };
    let names = ["mmm", "ddd", "aaa", "gg"];
    !is_english && names.iter().any(|name| code.contains(name))
}
