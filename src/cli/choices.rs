//! The words by which options name the engine's choices, with their lines of help.

use std::fmt;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::export::tts::Piles;
use crate::frame::Flip;
use crate::layout::rules::Colors;
use crate::layout::sheet::{Marks, Orientation, Sides};
use crate::plan::Shop;

fn choice(word: &'static str, help: &'static str) -> PossibleValue {
    PossibleValue::new(word).help(help)
}

impl ValueEnum for Flip {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Long, Self::Short]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Long => "long".into(),
            Self::Short => "short".into(),
        })
    }
}

impl ValueEnum for Colors {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::BlackOnWhite, Self::WhiteOnBlack, Self::YellowOnBlack]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::BlackOnWhite => "black-on-white".into(),
            Self::WhiteOnBlack => "white-on-black".into(),
            Self::YellowOnBlack => "yellow-on-black".into(),
        })
    }
}

impl ValueEnum for Sides {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Separate, Self::Duplex, Self::Fold, Self::None]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Separate => choice("separate", "Fronts in cards.pdf and backs in backs.pdf"),
            Self::Duplex => choice(
                "duplex",
                "Fronts and backs on alternate pages, for a two-sided printer",
            ),
            Self::Fold => choice("fold", "Fronts and backs on one side, to fold and glue"),
            Self::None => choice("none", "No backs, for sleeves"),
        })
    }
}

impl ValueEnum for Marks {
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self::Corners,
            Self::Lines,
            Self::Rounded,
            Self::Silhouette,
            Self::Silhouette4,
            Self::None,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Corners => choice(
                "corners",
                "Small crosses at the corners, and ticks in the margins",
            ),
            Self::Lines => choice("lines", "Lines along every cut"),
            Self::Rounded => choice("rounded", "An outline with round corners"),
            Self::Silhouette => choice(
                "silhouette",
                "Three registration marks for a Silhouette cutter",
            ),
            Self::Silhouette4 => choice("silhouette-4", "Four of them, for the Cameo 5 Alpha"),
            Self::None => "none".into(),
        })
    }
}

impl ValueEnum for Orientation {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Auto, Self::Portrait, Self::Landscape]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Auto => choice(
                "auto",
                "Turn the cards on their sides if more of them then fit",
            ),
            Self::Portrait => "portrait".into(),
            Self::Landscape => "landscape".into(),
        })
    }
}

impl ValueEnum for Shop {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::GameCrafter, Self::MakePlayingCards]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::GameCrafter => choice("tgc", "The Game Crafter"),
            Self::MakePlayingCards => choice("mpc", "MakePlayingCards"),
        })
    }
}

impl ValueEnum for Piles {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Size, Self::Back]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Size => choice("size", "A pile for each size of card"),
            Self::Back => choice("back", "A pile for each different back"),
        })
    }
}

/// As `--flip` takes it, which is also how a sentence names the edge.
impl fmt::Display for Flip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = self.to_possible_value().ok_or(fmt::Error)?;
        f.write_str(word.get_name())
    }
}
