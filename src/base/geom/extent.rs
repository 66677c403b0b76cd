//! A length that may depend on the box round it, written as a sum with units.

use std::str::FromStr;

use crate::base::diag::{Diagnostic, Result, error};
use crate::base::geom::{Length, inch, mm, pt};
use crate::base::limits;

/// A length such as "5mm" or "50% - 2mm".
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

    fn sum(text: &str) -> Option<Self> {
        let mut total = Self::default();
        let mut rest = text.trim();
        loop {
            let sign = if rest.starts_with('-') { -1.0 } else { 1.0 };
            rest = rest.strip_prefix(['+', '-']).unwrap_or(rest).trim_start();
            let (term, tail) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
            let unit = term.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            let number = sign * term[..term.len() - unit.len()].parse::<f32>().ok()?;
            match unit.trim() {
                unit if unit.eq_ignore_ascii_case("mm") => total.fixed += mm(number),
                unit if unit.eq_ignore_ascii_case("cm") => total.fixed += mm(number * 10.0),
                unit if unit.eq_ignore_ascii_case("in") => total.fixed += inch(number),
                unit if unit.eq_ignore_ascii_case("pt") => total.fixed += pt(number),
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

impl FromStr for Extent {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let is_not = |what: &str| error!(InvalidValue, "`{text:.60}` is not {what}");
        let Some(extent) = Self::sum(text) else {
            return Err(is_not("a length").hint(
                "write a number with a unit: mm, cm, in, pt or %, as in \"5mm\" or \"50% - 2mm\"",
            ));
        };
        if extent.fixed.pt().abs() <= limits::LENGTH && extent.share.abs() <= 100.0 {
            return Ok(extent);
        }
        Err(is_not("a length that can be printed").hint("write a length of 200 in or less"))
    }
}
