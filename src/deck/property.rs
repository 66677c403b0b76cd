//! The values that a layout item's properties take, besides plain lengths, colours and numbers.

use crate::diag::Result;
use crate::geom::Length;
use crate::source::{Choice, Extent, Parse, Type, Value, text_of};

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
        let fault = match Length::parse(value) {
            Ok(all) => {
                return Ok(Self {
                    down: all,
                    across: all,
                });
            }
            Err(fault) => fault,
        };
        // Either length may be a sum with spaces in it.
        let text = text_of(value);
        for (at, _) in text.match_indices(' ') {
            let (down, across) = text.split_at(at);
            if let Ok(down) = Length::parse(&down.into())
                && let Ok(across) = Length::parse(&across.into())
            {
                return Ok(Self { down, across });
            }
        }
        Err(fault)
    }
}

/// The shape of an item's box.
#[derive(Clone, Copy, PartialEq)]
pub enum Outline {
    Rect,
    Ellipse,
    Circle,
    Line,
    Polygon,
}

impl Choice for Outline {
    const WHAT: &str = "shape";
    const WORDS: &[(&str, Self)] = &[
        ("rect", Self::Rect),
        ("ellipse", Self::Ellipse),
        ("circle", Self::Circle),
        ("line", Self::Line),
        ("polygon", Self::Polygon),
    ];
}

/// `Start` is the left for left-to-right text and the right for right-to-left text.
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
pub enum Direction {
    Down,
    Right,
}

impl Choice for Direction {
    const WHAT: &str = "stack direction";
    const WORDS: &[(&str, Self)] = &[("down", Self::Down), ("right", Self::Right)];
}
