//! What a user may say of the file that a deck is made from.

use serde::{Deserialize, Serialize};

use crate::base::geom::{Length, Point, Size};
use crate::source::Place;

/// What the cards of a new deck are like.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DeckKind {
    /// Each picture, or each part of a PDF, is a whole card.
    Finished,
    /// A pair of cards for each picture.
    Memory,
    /// A question or a picture in front, and its answer behind.
    Flash,
    /// One text in large type.
    List,
    /// A title, a type line, a picture, text and stats.
    Game,
    /// A large photo over even rows of stats.
    Trumps,
}

impl DeckKind {
    /// The word by which a user names it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Memory => "memory",
            Self::Flash => "flash",
            Self::List => "list",
            Self::Game => "game",
            Self::Trumps => "trumps",
        }
    }
}

/// Whatever is left open is taken from the file, or else asked for.
#[derive(Clone, Default)]
pub struct ImportAnswers {
    pub kind: Option<DeckKind>,
    /// The sheet of a workbook, or one of the lists in a JSON or YAML file.
    pub sheet: Option<String>,
    /// A deck list, which says how many there are of each finished card.
    pub list: Option<Place>,
    /// The size of a finished card, once it is cut.
    pub card_size: Option<Size>,
    /// What each finished card has beyond that size, on every side.
    pub bleed: Option<Length>,
    pub pdf: PdfAnswers,
}

/// Where the cards of a PDF are.
#[derive(Clone, Default)]
pub struct PdfAnswers {
    /// Columns and rows.
    pub grid: Option<[usize; 2]>,
    /// The first card's top left corner, from the page's.
    pub origin: Option<Point>,
    pub gap: Option<Size>,
    /// The pages that hold cards, such as `2-9,12`.
    pub pages: Option<String>,
    /// Which of those hold backs: `even`, `odd`, `none`, or pages as in `pages`.
    pub backs: Option<String>,
}
