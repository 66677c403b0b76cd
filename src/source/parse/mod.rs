//! The values that deck files and options spell out: numbers, lengths, sizes, colours, ranges.

mod fill;
mod length;
mod shaped;
mod size;

use std::borrow::Cow;
use std::ops::RangeInclusive;

pub use fill::Fill;
pub use length::Extent;
use minijinja::value::ValueKind;
pub use size::{CARD_SIZES, Paper};

use super::{Type, Value};
use crate::base::color::Color;
use crate::base::diag::{Diagnostic, Result, did_you_mean, error};
use crate::data::is_printable;

/// A type that a user can spell out as one value.
pub trait Parse: Sized {
    /// What the JSON Schema allows for a key of this type.
    const SCHEMA: Type = Type::Any;

    /// The error has a hint but no place, which the caller adds.
    fn parse(value: &Value) -> Result<Self>;
}

/// A type that is spelt as one of a few words. They give both its parsing and its schema.
pub trait Choice: Copy + 'static {
    /// What a message calls it.
    const WHAT: &'static str;
    const WORDS: &'static [(&'static str, Self)];
}

impl<T: Choice> Parse for T {
    const SCHEMA: Type = Type::OneOf(|| T::WORDS.iter().map(|(word, _)| *word).collect());

    fn parse(value: &Value) -> Result<Self> {
        choice(T::WHAT, value, T::WORDS)
    }
}

/// A value as it is printed and compared.
pub fn text_of(value: &Value) -> Cow<'_, str> {
    match (value.as_str(), value.kind()) {
        (Some(text), _) => text.into(),
        (_, ValueKind::Bool) => if value.is_true() { "true" } else { "false" }.into(),
        (_, ValueKind::None | ValueKind::Undefined) => "".into(),
        (_, ValueKind::Number) if !value.is_integer() => f64::try_from(value.clone())
            .map_or_else(|_| value.to_string(), decimal)
            .into(),
        _ => value.to_string().into(),
    }
}

/// A list as text with a line for each of its values; `None` for anything else.
pub fn paragraphs_of(value: &Value) -> Option<String> {
    if !matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable) {
        return None;
    }
    let values = value
        .try_iter()
        .ok()?
        .take(crate::base::limits::CARD_TEXT_BYTES);
    let lines = Vec::from_iter(values.map(|value| text_of(&value).into_owned()));
    Some(lines.join("\n"))
}

/// A number to 15 digits, as a spreadsheet shows it: 2 for 2.0, and 0.3 for 0.1 + 0.2.
pub fn decimal(number: f64) -> String {
    format!("{number:.14e}")
        .parse()
        .unwrap_or(number)
        .to_string()
}

fn expected(what: &str, value: &Value, example: &str) -> Diagnostic {
    let found: String = text_of(value).chars().take(60).collect();
    error!(InvalidValue, "`{found}` is not {what}").hint(format!("write {example}"))
}

/// Looks a word up in a list of named options.
pub fn choice<T: Copy>(what: &str, value: &Value, options: &[(&str, T)]) -> Result<T> {
    let value = super::Truth::plain(value);
    let word = text_of(&value);
    let found = options
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
    found.map(|(_, option)| *option).ok_or_else(|| {
        error!(InvalidValue, "unknown {what} `{word}`")
            .hint(did_you_mean(&word, options.iter().map(|o| o.0)))
    })
}

/// Reads "1..7", which includes both ends.
pub fn integer_range(text: &str) -> Option<RangeInclusive<i64>> {
    let (low, high) = text.split_once("..")?;
    Some(low.trim().parse().ok()?..=high.trim().parse().ok()?)
}

impl Parse for Value {
    fn parse(value: &Value) -> Result<Self> {
        Ok(value.clone())
    }
}

impl Parse for String {
    const SCHEMA: Type = Type::Text;

    fn parse(value: &Value) -> Result<Self> {
        match value.kind() {
            ValueKind::Seq | ValueKind::Map if !is_printable(value) => {
                Err(expected("text", value, "one piece of text in quotes"))
            }
            _ => Ok(text_of(value).into_owned()),
        }
    }
}

impl Parse for bool {
    const SCHEMA: Type = Type::Flag;

    fn parse(value: &Value) -> Result<Self> {
        choice("truth value", value, &[("true", true), ("false", false)])
    }
}

impl Parse for u64 {
    const SCHEMA: Type = Type::Whole;

    fn parse(value: &Value) -> Result<Self> {
        let text = text_of(value);
        // Spreadsheets write whole numbers as 2.0, 2,00 or 2E+00 too. Three zeros may mean thousands.
        let digits = [".0", ",0", ".00", ",00"]
            .iter()
            .find_map(|zeros| text.trim().strip_suffix(zeros));
        let scientific = || {
            text.trim()
                .parse::<f64>()
                .ok()
                .filter(|n| text.contains(['e', 'E']) && *n >= 0.0 && n.fract() == 0.0)
        };
        let number = digits
            .unwrap_or(text.trim())
            .parse()
            .ok()
            .or_else(|| scientific().map(|n| n as u64));
        number.ok_or_else(|| expected("a whole number, 0 or more", value, "digits, such as 4"))
    }
}

impl Parse for f32 {
    const SCHEMA: Type = Type::Number;

    fn parse(value: &Value) -> Result<Self> {
        let number = text_of(value)
            .trim()
            .parse()
            .ok()
            .filter(|n: &f32| n.abs() < 1e6);
        number.ok_or_else(|| expected("a number", value, "a number such as 1.5"))
    }
}

impl Parse for RangeInclusive<u64> {
    fn parse(value: &Value) -> Result<Self> {
        let text = text_of(value);
        let range = integer_range(&text).or_else(|| text.trim().parse().ok().map(|n| n..=n));
        let range = range.filter(|range| !range.is_empty() && *range.start() >= 0);
        range
            .map(|range| *range.start() as u64..=*range.end() as u64)
            .ok_or_else(|| {
                expected(
                    "a range",
                    value,
                    "the low end first, as in \"2..6\", or one number",
                )
            })
    }
}

impl Parse for Color {
    const SCHEMA: Type = Type::String;

    fn parse(value: &Value) -> Result<Self> {
        let parsed: std::result::Result<svgtypes::Color, _> = text_of(value).trim().parse();
        let c = parsed.map_err(|_| {
            if fill::is_gradient(&text_of(value)) {
                return error!(InvalidValue, "a gradient cannot be used here")
                    .hint("write one colour; gradients are for `fill`, `stroke` and `background`");
            }
            expected(
                "a colour",
                value,
                "\"#009E73\", or a CSS name such as \"navy\"",
            )
        })?;
        Ok(Self {
            rgb: [c.red, c.green, c.blue],
            alpha: c.alpha,
        })
    }
}

/// A point of a box, from (0, 0) at the top left to (1, 1) at the bottom right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus(pub f32, pub f32);

impl Focus {
    pub const CENTRE: Self = Self(0.5, 0.5);
    pub const TOP_LEFT: Self = Self(0.0, 0.0);

    const NAMED: [(&str, Self); 10] = [
        ("top-left", Self::TOP_LEFT),
        ("top", Self(0.5, 0.0)),
        ("top-right", Self(1.0, 0.0)),
        ("left", Self(0.0, 0.5)),
        ("center", Self::CENTRE),
        ("centre", Self::CENTRE),
        ("right", Self(1.0, 0.5)),
        ("bottom-left", Self(0.0, 1.0)),
        ("bottom", Self(0.5, 1.0)),
        ("bottom-right", Self(1.0, 1.0)),
    ];
}

/// Percentages from 0 to 100, as shares of 1.
pub fn percentages<const N: usize>(value: &Value, example: &str) -> Result<[f32; N]> {
    let text = text_of(value);
    let share = |word: &str| {
        Some(word.strip_suffix('%')?.parse::<f32>().ok()? / 100.0)
            .filter(|s| (0.0..=1.0).contains(s))
    };
    let shares: Option<Vec<f32>> = text
        .split([' ', ','])
        .filter(|word| !word.is_empty())
        .map(share)
        .collect();
    shares
        .and_then(|shares| shares.try_into().ok())
        .ok_or_else(|| expected(&format!("{N} percentages from 0% to 100%"), value, example))
}

impl Parse for Focus {
    const SCHEMA: Type = Type::Text;

    fn parse(value: &Value) -> Result<Self> {
        if text_of(value).contains(|c: char| c.is_ascii_digit()) {
            return percentages(value, "across and then down, as in \"50% 30%\"")
                .map(|[x, y]| Self(x, y));
        }
        choice("position", value, &Self::NAMED)
    }
}

/// What a picture's `focus` keeps in view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    At(Focus),
    /// Its faces, or else whatever stands out.
    Auto,
}

impl Parse for Aim {
    const SCHEMA: Type = Type::Text;

    fn parse(value: &Value) -> Result<Self> {
        if text_of(value).contains(|c: char| c.is_ascii_digit()) {
            return Focus::parse(value).map(Self::At);
        }
        let mut words = vec![("auto", Self::Auto)];
        words.extend(Focus::NAMED.map(|(name, point)| (name, Self::At(point))));
        choice("position", value, &words)
    }
}
