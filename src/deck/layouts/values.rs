//! The values that a layout item's properties take, besides plain lengths, colours and numbers.

use crate::base::diag::{Result, error};
use crate::base::geom::{CardSize, Contour, Extent, Length, Rect};
use crate::base::limits;
use crate::source::{Choice, Parse, Type, Value, text_of};

/// An item's width or height.
#[derive(Clone, Copy)]
pub enum Dimension {
    /// As large as the content.
    Auto,
    Given(Extent),
}

impl Parse for Dimension {
    const SCHEMA: Type = Type::Length;

    fn parse(value: &Value) -> Result<Self> {
        if value.as_str() == Some("auto") {
            return Ok(Self::Auto);
        }
        Extent::parse(value).map(Self::Given)
    }
}

/// The room on each side of an item's content.
#[derive(Clone, Copy, Default)]
pub struct Padding {
    pub down: Length,
    pub across: Length,
}

impl Parse for Padding {
    const SCHEMA: Type = Type::Length;

    fn parse(value: &Value) -> Result<Self> {
        // Either of two lengths may be a sum with spaces in it, so every space is tried.
        let split = |text: &str| {
            text.match_indices(' ').find_map(|(at, _)| {
                let length = |text: &str| Length::parse(&text.into()).ok();
                length(&text[..at]).zip(length(&text[at..]))
            })
        };
        let (down, across) = match Length::parse(value) {
            Ok(all) => (all, all),
            Err(fault) => split(&text_of(value)).ok_or(fault)?,
        };
        Ok(Self { down, across })
    }
}

/// The shape of an item's box.
#[derive(Clone, Copy, PartialEq)]
pub enum ItemShape {
    Rect,
    Ellipse,
    Circle,
    /// With a point at the top.
    Hex,
    FlatHex,
    /// Whichever of the others the card is cut to.
    Card,
    Line,
    Polygon,
}

impl ItemShape {
    /// What this shape is on `card`.
    pub fn on(self, card: CardSize) -> Self {
        if self != Self::Card {
            return self;
        }
        match card.contour {
            Contour::Rect => Self::Rect,
            Contour::Circle => Self::Circle,
            Contour::Hex if card.size.w > card.size.h => Self::FlatHex,
            Contour::Hex => Self::Hex,
        }
    }

    /// The part of `area` that the shape spans. A circle or a hexagon keeps its proportions.
    pub fn within(self, area: Rect) -> Rect {
        let hexagon = CardSize::hex(area.size().short_side()).size;
        let own = match self {
            Self::Circle => CardSize::circle(area.size().short_side()).size,
            Self::Hex => hexagon.scaled((area.h / hexagon.h).min(1.0)),
            Self::FlatHex => hexagon.turned().scaled((area.w / hexagon.h).min(1.0)),
            _ => return area,
        };
        area.align(own, (0.5, 0.5))
    }
}

impl Choice for ItemShape {
    const WHAT: &str = "shape";
    const WORDS: &[(&str, Self)] = &[
        ("rect", Self::Rect),
        ("ellipse", Self::Ellipse),
        ("circle", Self::Circle),
        ("hex", Self::Hex),
        ("flat-hex", Self::FlatHex),
        ("card", Self::Card),
        ("line", Self::Line),
        ("polygon", Self::Polygon),
    ];
}

/// How lines are aligned. `Start` is the left for left-to-right text, and the right for
/// right-to-left text.
#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Start,
    Left,
    Centre,
    Right,
    End,
    Justify,
}

impl Choice for Align {
    const WHAT: &str = "alignment";
    const WORDS: &[(&str, Self)] = &[
        ("start", Self::Start),
        ("left", Self::Left),
        ("center", Self::Centre),
        ("centre", Self::Centre),
        ("right", Self::Right),
        ("end", Self::End),
        ("justify", Self::Justify),
    ];
}

/// The share of spare room that goes before the content.
#[derive(Clone, Copy, Default)]
pub struct VerticalAlign(pub f32);

impl Choice for VerticalAlign {
    const WHAT: &str = "alignment";
    const WORDS: &[(&str, Self)] = &[
        ("top", Self(0.0)),
        ("middle", Self(0.5)),
        ("center", Self(0.5)),
        ("centre", Self(0.5)),
        ("bottom", Self(1.0)),
    ];
}

/// The way that a stack runs.
#[derive(Clone, Copy, PartialEq)]
pub enum StackDirection {
    Down,
    Right,
}

impl Choice for StackDirection {
    const WHAT: &str = "stack direction";
    const WORDS: &[(&str, Self)] = &[("down", Self::Down), ("right", Self::Right)];
}

/// How many cells a grid has in each row.
#[derive(Clone, Copy)]
pub struct Columns(pub usize);

impl Parse for Columns {
    const SCHEMA: Type = u64::SCHEMA;

    fn parse(value: &Value) -> Result<Self> {
        match u64::parse(value) {
            Ok(count) if (1..=limits::ITEMS as u64).contains(&count) => Ok(Self(count as usize)),
            _ => {
                let text = text_of(value);
                let fault = error!(InvalidValue, "a grid cannot have `{text}` columns");
                Err(fault.hint(format!("give a whole number from 1 to {}", limits::ITEMS)))
            }
        }
    }
}

/// How heavy type is, on the scale where 400 is regular and 700 is bold.
#[derive(Clone, Copy, PartialEq)]
pub struct Weight(pub u16);

impl Weight {
    pub const LIGHTEST: u16 = 100;
    pub const HEAVIEST: u16 = 900;

    const NAMES: [(&str, u16); 11] = [
        ("thin", 100),
        ("extralight", 200),
        ("light", 300),
        ("regular", 400),
        ("normal", 400),
        ("medium", 500),
        ("semibold", 600),
        ("bold", 700),
        ("extrabold", 800),
        ("black", 900),
        ("heavy", 900),
    ];
}

impl Parse for Weight {
    fn parse(value: &Value) -> Result<Self> {
        let text = text_of(value);
        let word = text.replace([' ', '-', '_'], "").to_lowercase();
        if let Some((_, weight)) = Self::NAMES.into_iter().find(|(name, _)| *name == word) {
            return Ok(Self(weight));
        }
        let range = f32::from(Self::LIGHTEST)..=f32::from(Self::HEAVIEST);
        match f32::parse(value) {
            Ok(number) if range.contains(&number) => Ok(Self(number.round() as u16)),
            _ => {
                let names = Self::NAMES.map(|(name, _)| name).join(", ");
                let hint = format!("give a number from 100 to 900, or one of {names}");
                Err(error!(InvalidValue, "`{text}` is not a weight").hint(hint))
            }
        }
    }
}
