//! Lengths, with their units and sums.

use super::{Parse, expected, text_of};
use crate::base::diag::Result;
use crate::base::geom::{Length, inch, mm, pt};
use crate::base::limits;
use crate::source::{Type, Value};

/// A length that may depend on the box round it, such as "50% - 2mm".
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extent {
    pub fixed: Length,
    /// A share of the box, where 1 is all of it.
    pub share: f32,
}

impl Extent {
    /// The length within a box that is `whole` long.
    pub fn of(self, whole: Length) -> Length {
        self.fixed + whole * self.share
    }

    fn from_text(text: &str) -> Option<Self> {
        let mut total = Self::default();
        let mut rest = text.trim();
        loop {
            let sign = if rest.starts_with('-') { -1.0 } else { 1.0 };
            rest = rest.strip_prefix(['+', '-']).unwrap_or(rest).trim_start();
            let (term, tail) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
            let (number, unit) = term.split_at(
                term.find(|c: char| !c.is_ascii_digit() && c != '.')
                    .unwrap_or(term.len()),
            );
            let number = sign * number.parse::<f32>().ok()?;
            match unit.trim().to_ascii_lowercase().as_str() {
                "mm" => total.fixed += mm(number),
                "cm" => total.fixed += mm(number * 10.0),
                "in" => total.fixed += inch(number),
                "pt" => total.fixed += pt(number),
                "%" => total.share += number / 100.0,
                "" if number == 0.0 => {}
                _ => return None,
            }
            if tail.is_empty() {
                return Some(total);
            }
            rest = tail;
        }
    }
}

impl Parse for Extent {
    const SCHEMA: Type = Type::Length;

    fn parse(value: &Value) -> Result<Self> {
        let example = "a number with a unit: mm, cm, in, pt or %, as in \"5mm\" or \"50% - 2mm\"";
        let extent =
            Self::from_text(&text_of(value)).ok_or_else(|| expected("a length", value, example))?;
        if extent.fixed.pt().abs() <= limits::LENGTH && extent.share.abs() <= 100.0 {
            Ok(extent)
        } else {
            Err(expected(
                "a length that can be printed",
                value,
                "a length of 200 in or less",
            ))
        }
    }
}

impl Parse for Length {
    const SCHEMA: Type = Type::Length;

    fn parse(value: &Value) -> Result<Self> {
        match Extent::parse(value)? {
            Extent { fixed, share: 0.0 } if fixed >= Length::ZERO => Ok(fixed),
            _ => Err(expected(
                "a plain length, 0 or more",
                value,
                "a number with mm, cm, in or pt, such as \"3mm\"",
            )),
        }
    }
}
