//! The values that deck files and options spell out: numbers, lengths, sizes, colours, ranges.

mod fill;
mod shaped;
mod size;

use std::ops::RangeInclusive;

pub use fill::Fill;
use minijinja::value::ValueKind;
pub use size::{CARD_SIZES, Paper};

use super::{TruthCell, Type, Value, is_printable, text_of};
use crate::base::color::Color;
use crate::base::diag::{Diagnostic, Result, did_you_mean, error};
use crate::base::geom::{Extent, Length};

/// A type that a user can spell out as one value.
pub trait Parse: Sized {
    /// What the JSON Schema allows for a key of this type.
    const SCHEMA: Type = Type::Any;

    /// The error has a hint but no place, which the caller adds.
    fn parse(value: &Value) -> Result<Self>;
}

/// A type that is spelt as one of a few words, which give both its parsing and its schema.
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

/// The error for text that does not spell `what`.
fn expected(what: &str, found: &str, example: &str) -> Diagnostic {
    error!(InvalidValue, "`{found:.60}` is not {what}").hint(format!("write {example}"))
}

fn lookup<T: Copy>(word: &str, options: &[(&str, T)]) -> Option<T> {
    let is_named = |(name, _): &&(&str, T)| name.eq_ignore_ascii_case(word);
    Some(options.iter().find(is_named)?.1)
}

/// Looks a word up in a list of named options, in any letter case.
pub fn choice<T: Copy>(what: &str, value: &Value, options: &[(&str, T)]) -> Result<T> {
    let value = TruthCell::plain(value);
    let word = text_of(&value);
    lookup(word.trim(), options).ok_or_else(|| {
        let names = options.iter().map(|(name, _)| name);
        error!(InvalidValue, "unknown {what} `{word}`").hint(did_you_mean(&word, names))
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
        let text = text_of(value);
        if matches!(value.kind(), ValueKind::Seq | ValueKind::Map) && !is_printable(value) {
            return Err(expected("text", &text, "one piece of text in quotes"));
        }
        Ok(text.into_owned())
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
        let written = text.trim();
        // Spreadsheets also write 2 as 2.0, 2,00 or 2E+00. Three zeros may mean thousands.
        let mut zeros = [".0", ",0", ".00", ",00"].into_iter();
        let digits = zeros.find_map(|zeros| written.strip_suffix(zeros));
        let scientific = || {
            let number: f64 = written.parse().ok()?;
            let is_whole = number >= 0.0 && number.fract() == 0.0;
            (is_whole && written.contains(['e', 'E'])).then_some(number as u64)
        };
        let number = digits.unwrap_or(written).parse().ok().or_else(scientific);
        number.ok_or_else(|| expected("a whole number, 0 or more", &text, "digits, such as 4"))
    }
}

impl Parse for f32 {
    const SCHEMA: Type = Type::Number;

    fn parse(value: &Value) -> Result<Self> {
        let text = text_of(value);
        let number = text.trim().parse().ok().filter(|n: &f32| n.abs() < 1e6);
        number.ok_or_else(|| expected("a number", &text, "a number such as 1.5"))
    }
}

impl Parse for RangeInclusive<u64> {
    fn parse(value: &Value) -> Result<Self> {
        let text = text_of(value);
        let range = integer_range(&text).or_else(|| text.trim().parse().ok().map(|n| n..=n));
        let Some(range) = range.filter(|range| !range.is_empty() && *range.start() >= 0) else {
            let example = "the low end first, as in \"2..6\", or one number";
            return Err(expected("a range", &text, example));
        };
        Ok(*range.start() as u64..=*range.end() as u64)
    }
}

impl Parse for Extent {
    const SCHEMA: Type = Type::Length;

    fn parse(value: &Value) -> Result<Self> {
        text_of(value).parse()
    }
}

impl Parse for Length {
    const SCHEMA: Type = Type::Length;

    fn parse(value: &Value) -> Result<Self> {
        let text = text_of(value);
        let example = "a number with mm, cm, in or pt, such as \"3mm\"";
        match text.parse()? {
            Extent { fixed, share: 0.0 } if fixed >= Length::ZERO => Ok(fixed),
            _ => Err(expected("a plain length, 0 or more", &text, example)),
        }
    }
}

impl Parse for Color {
    const SCHEMA: Type = Type::String;

    fn parse(value: &Value) -> Result<Self> {
        let text = text_of(value);
        let example = "\"#009E73\", or a CSS name such as \"navy\"";
        match text.trim().parse::<svgtypes::Color>() {
            Ok(color) => Ok(Self {
                rgb: [color.red, color.green, color.blue],
                alpha: color.alpha,
            }),
            Err(_) if fill::is_gradient(&text) => {
                let hint = "write one colour; gradients are for `fill`, `stroke` and `background`";
                Err(error!(InvalidValue, "a gradient cannot be used here").hint(hint))
            }
            Err(_) => Err(expected("a colour", &text, example)),
        }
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
        let share = word.strip_suffix('%')?.parse::<f32>().ok()? / 100.0;
        (0.0..=1.0).contains(&share).then_some(share)
    };
    let words = text.split([' ', ',']).filter(|word| !word.is_empty());
    let shares: Option<Vec<f32>> = words.map(share).collect();
    shares
        .and_then(|shares| shares.try_into().ok())
        .ok_or_else(|| expected(&format!("{N} percentages from 0% to 100%"), &text, example))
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
pub enum FocusMode {
    At(Focus),
    /// The faces in the picture, or else whatever stands out.
    Auto,
}

impl Parse for FocusMode {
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
