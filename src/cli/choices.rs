//! The words by which options name the engine's choices, with their lines of help.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::export::tts::PilesBy;
use crate::frame::Flip;
use crate::layout::rules::LargePrintColors;
use crate::layout::sheet::{CutMarks, Orientation, SheetSides};
use crate::plan::Shop;

/// Stands in for `#[derive(ValueEnum)]`, since the engine does not depend on clap.
macro_rules! value_enum {
    ($name:ident { $($variant:ident => $word:literal $(: $help:literal)?,)+ }) => {
        impl ValueEnum for $name {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),+]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => PossibleValue::new($word)$(.help($help))?),+
                })
            }
        }
    };
}

value_enum!(Flip {
    Long => "long",
    Short => "short",
});

value_enum!(LargePrintColors {
    BlackOnWhite => "black-on-white",
    WhiteOnBlack => "white-on-black",
    YellowOnBlack => "yellow-on-black",
});

value_enum!(SheetSides {
    Separate => "separate": "Fronts in cards.pdf and backs in backs.pdf",
    Duplex => "duplex": "Fronts and backs on alternate pages, for a two-sided printer",
    Fold => "fold": "Fronts and backs on one side, to fold and glue",
    None => "none": "No backs, for sleeves",
});

value_enum!(CutMarks {
    Corners => "corners": "Small crosses at the corners, and ticks in the margins",
    Lines => "lines": "Lines along every cut",
    Rounded => "rounded": "An outline with round corners",
    Silhouette => "silhouette": "Three registration marks for a Silhouette cutter",
    Silhouette4 => "silhouette-4": "Four of them, for the Cameo 5 Alpha",
    None => "none",
});

value_enum!(Orientation {
    Auto => "auto": "Turn the cards on their sides if more of them then fit",
    Portrait => "portrait",
    Landscape => "landscape",
});

value_enum!(Shop {
    GameCrafter => "tgc": "The Game Crafter",
    MakePlayingCards => "mpc": "MakePlayingCards",
});

value_enum!(PilesBy {
    Size => "size": "A pile for each size of card",
    Back => "back": "A pile for each different back",
});
