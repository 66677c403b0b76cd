//! The resolved deck. Later stages may assume that editions are applied, that cards have no
//! templates, defaults or ranges left, and that every card's suit and layouts exist.

mod axis;
mod card;
mod chance;
mod checks;
mod edition;
mod effects;
mod expand;
mod extends;
mod extras;
pub mod field;
mod file;
mod filter;
mod finish;
mod fonts;
mod from;
mod gallery;
mod game;
pub mod given;
mod idle;
mod include;
mod item;
mod labels;
mod layouts;
mod load;
mod long_text;
mod make;
mod names;
mod namesakes;
mod numbers;
mod photos;
mod picture;
mod play;
mod prop;
mod property;
mod ranks;
mod rows;
mod rules;
mod setting;
mod slug;
mod styles;
mod theme;
mod wording;

use std::collections::BTreeMap;
use std::sync::Arc;

#[cfg(test)]
pub use card::Field;
pub use card::{Back, Card};
pub use chance::{Chance, Condition, Share};
pub use checks::{Bounds, Check};
pub use effects::{Dash, Offset};
pub use expand::{card_keys, too_many_cards};
pub use file::file_section;
pub use filter::Filter;
pub use fonts::{FamilyChoice, FontChoices};
pub use gallery::{Chosen, Gallery, Origin, OwnTable, PictureFolder, PictureGroup, Replacements};
pub use game::{Game, Hand};
pub use item::{Content, GroupProps, Item, PictureProps, RowProps, TextProps};
pub use labels::{LabelChoices, Labels};
pub use layouts::Layout;
pub use load::{BUNDLED, Selection, bundled, load};
pub use long_text::Continue;
pub use photos::{Artwork, PhotoRules};
pub use picture::{Crop, Fit, PICTURE_EXTENSIONS, PictureSettings, Turn, is_clutter, picture_name};
pub use play::{EngineKind, Options, Piles, Play};
pub use prop::Prop;
pub use property::{Align, Dimension, Direction, Outline, Weight};
pub use rules::{Document, Subject, anchor};
pub use slug::slug;
pub use styles::{NamedStyle, Styles};
pub use theme::Theme;

use crate::color::Color;
use crate::diag::Span;
use crate::source::markup::Markup;
use crate::source::{Place, Value};

/// A game, ready to be checked, played or drawn.
pub struct Deck {
    pub name: String,
    pub name_span: Span,
    /// The output folder's name, editions included.
    pub id: String,
    /// The id that all its editions share.
    pub base_id: String,
    pub description: String,
    pub language: String,
    /// The folder that the deck file's paths start from.
    pub home: Place,
    /// The folder that paths of pictures start from.
    pub art_home: Place,

    pub large_print: bool,
    pub ink_saver: bool,
    /// Whether it is in another language than the descriptions inside its pictures.
    pub translated: bool,
    pub fonts: FontChoices,
    pub game: Option<Game>,
    pub suits: Vec<Suit>,
    pub icons: BTreeMap<String, (String, Span)>,
    pub gallery: Arc<Gallery>,
    pub photo_rules: PhotoRules,
    pub markup: Markup,
    pub styles: Styles,
    pub words: Words,
    pub labels: LabelChoices,
    pub theme: Option<Theme>,
    /// The outermost scope of every template: [`given::Globals`], and a card's default `count`.
    pub globals: Value,
    pub cards: Vec<Arc<Card>>,
    /// What may fill the slots that the cards leave empty, the most wanted first.
    pub extras: Vec<Arc<Card>>,
    /// Whether every card could be read. If not, counting them would only mislead.
    pub complete: bool,
    pub checks: Vec<Check>,
    /// The layouts of its rectangular cards.
    pub layouts: BTreeMap<Arc<str>, Layout>,
    /// Those of the round and hexagonal ones, on which the built-in layouts differ.
    pub shaped_layouts: BTreeMap<Arc<str>, Layout>,
    /// The messages of the errors for which a layout is left out of those, by its name.
    pub layout_errors: BTreeMap<Arc<str>, Vec<String>>,
    pub rules: Option<Document>,
    pub reference: Option<Document>,
    /// The name and description of each edition on offer.
    pub editions: Vec<(String, String)>,
}

/// A class of cards with a colour and a symbol.
pub struct Suit {
    pub name: String,
    pub color: Option<Color>,
    pub symbol: Option<(String, Span)>,
    pub span: Span,
}

/// The words that cutdeck itself adds to the rules.
pub struct Words {
    pub page: String,
    pub card: String,
    pub picture: String,
    pub copies: String,
    pub effect: String,
    pub contents: String,
    /// `None` in another language that has no word for it, where it is better left out.
    pub sign: Option<String>,
    /// The deck's own words for a number of players, with `{n}`.
    pub players: Option<String>,
    /// The same for a number of cards.
    pub cards: Option<String>,
    /// The number of a face of a text that continues, with `{part}` and `{parts}`.
    pub part: String,
}

impl Deck {
    /// The layout called `name`, as it is on this card. `None` if it has an error.
    pub fn layout(&self, name: &str, card: &Card) -> Option<&Layout> {
        if card.contour.is_shaped() {
            self.shaped_layouts.get(name)
        } else {
            self.layouts.get(name)
        }
    }

    /// Whether its `language` is any kind of English.
    pub fn is_english(&self) -> bool {
        is_english(&self.language)
    }

    /// The cards that are dealt: all but the markers.
    pub fn dealt(&self) -> impl Iterator<Item = &Card> + Clone {
        self.cards
            .iter()
            .map(|card| &**card)
            .filter(|card| !card.is_marker())
    }

    /// How many cards are dealt from one copy of the deck.
    pub fn total(&self) -> u64 {
        self.dealt().map(|card| card.count).sum()
    }

    /// The paths of the icons and the suits' symbols.
    pub fn symbols(&self) -> impl Iterator<Item = &(String, Span)> {
        self.icons
            .values()
            .chain(self.suits.iter().filter_map(|suit| suit.symbol.as_ref()))
    }

    /// The suit that the card names, if it names one.
    pub fn suit_of(&self, card: &Card) -> Option<&Suit> {
        let name = card.text("suit");
        self.suits.iter().find(|suit| suit.name == name)
    }
}

fn is_english(tag: &str) -> bool {
    let language = tag.split('-').next().unwrap_or_default();
    language.eq_ignore_ascii_case("en")
}
