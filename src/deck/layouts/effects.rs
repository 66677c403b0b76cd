//! The values of `opacity`, `dash` and `shadow_offset`.

use crate::base::diag::{Result, error};
use crate::base::geom::{Extent, Length};
use crate::base::limits;
use crate::source::{Parse, Type, Value, text_of};

/// From 0, which is invisible, to 1.
#[derive(Clone, Copy)]
pub struct Opacity(pub f32);

impl Parse for Opacity {
    fn parse(value: &Value) -> Result<Self> {
        let text = text_of(value);
        let share = match text.trim().strip_suffix('%') {
            Some(percent) => percent.trim().parse().map(|percent: f32| percent / 100.0),
            None => text.trim().parse(),
        };
        match share {
            Ok(share) if (0.0..=1.0).contains(&share) => Ok(Self(share)),
            _ => Err(error!(InvalidValue, "`{text}` is not an opacity")
                .hint("write a number from 0 to 1, such as 0.5, or a percentage such as \"50%\"")),
        }
    }
}

/// How a stroke is broken up.
#[derive(Clone)]
pub enum Dash {
    /// Dashes and gaps in turn: an even number of lengths, all over 0.
    Pattern(Vec<Length>),
    /// Round dots, and the distance between their centres if it is given.
    Dots(Option<Length>),
}

impl Parse for Dash {
    const SCHEMA: Type = Type::Text;

    fn parse(value: &Value) -> Result<Self> {
        let text = text_of(value);
        Self::from_words(&words(&text)).ok_or_else(|| {
            error!(InvalidValue, "`{text}` is not a pattern of dashes").hint(format!(
                "write \"2mm\", \"dots\", \"dots 2mm\", or up to {} lengths over 0 for dashes and \
                 gaps in turn, as in \"3mm 1mm\"",
                limits::DASH_LENGTHS
            ))
        })
    }
}

impl Dash {
    fn from_words(words: &[&str]) -> Option<Self> {
        let is_dots = |word: &str| word.eq_ignore_ascii_case("dots");
        let length = |word: &&str| {
            let length = Length::parse(&Value::from(*word)).ok()?;
            (length > Length::ZERO).then_some(length)
        };
        match words {
            [word] if is_dots(word) => Some(Self::Dots(None)),
            [word, pitch] if is_dots(word) => Some(Self::Dots(Some(length(pitch)?))),
            _ if (1..=limits::DASH_LENGTHS).contains(&words.len()) => {
                let lengths: Vec<Length> = words.iter().map(length).collect::<Option<_>>()?;
                // As in SVG, an odd number goes round twice.
                Some(Self::Pattern(lengths.repeat(1 + lengths.len() % 2)))
            }
            _ => None,
        }
    }

    /// The same on a card that is `factor` times as large.
    pub fn scaled(self, factor: f32) -> Self {
        match self {
            Self::Pattern(lengths) => Self::Pattern(lengths.iter().map(|l| *l * factor).collect()),
            Self::Dots(pitch) => Self::Dots(pitch.map(|pitch| pitch * factor)),
        }
    }
}

/// A distance to the right and a distance down.
#[derive(Clone, Copy)]
pub struct Offset(pub [Extent; 2]);

impl Parse for Offset {
    const SCHEMA: Type = Type::Length;

    fn parse(value: &Value) -> Result<Self> {
        let text = text_of(value);
        let extent = |word: &str| Extent::parse(&Value::from(word));
        match words(&text)[..] {
            [both] => Ok(Self([extent(both)?; 2])),
            [across, down] => Ok(Self([extent(across)?, extent(down)?])),
            _ => Err(error!(InvalidValue, "`{text}` is not an offset")
                .hint("write one length, or two for across and down, as in \"0.3mm 0.5mm\"")),
        }
    }
}

fn words(text: &str) -> Vec<&str> {
    let words = text.split([' ', ',']);
    words.filter(|word| !word.is_empty()).collect()
}
