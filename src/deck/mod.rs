//! The resolved deck. Later stages may assume that editions are applied, that cards have no
//! templates, defaults or ranges left, and that every card's suit and layouts exist.
//!
//! `load` runs the steps in order, and `file` declares the top-level keys. Each folder declares and
//! reads the keys of its own subject.

mod accept;
mod built_in;
mod cards;
mod checks;
mod edition;
mod file;
mod fonts;
mod game;
mod include;
mod labels;
mod layouts;
mod load;
mod pictures;
mod rulebook;
mod rules;
mod schema;
mod slug;
pub mod template_names;
mod translation;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::color::Color;
use crate::base::diag::Span;
use crate::markup::Markup;
use crate::source::{Place, Value};
use accept::Accepted;
use built_in::takes_shaped_layout;
use labels::LabelChoices;
use layouts::styles::NamedStyles;

use translation::Wording;

pub use built_in::{BUNDLED, GAMES, ILLUSTRATED, bundled, imported_layouts, is_bundled_picture};
#[cfg(test)]
pub use cards::card::Field;
pub use cards::card::{Back, Card};
pub use cards::expand::{card_keys, too_many_cards};
pub use cards::field;
pub use cards::filter::Filter;
pub use checks::{Bounds, Chance, Check, Condition, Share};
pub use file::{file_section, is_language_tag};
pub use fonts::{FamilyChoice, FontChoices};
pub use game::{EngineKind, EngineOptions, Game, Hand, Play, SnapPiles};
pub use labels::Labels;
pub use layouts::Layout;
pub use layouts::compiler::Prop;
pub use layouts::effects::{Dash, Offset};
pub use layouts::item::{GroupProps, ItemContent, LayoutItem, PictureProps, RowProps, TextProps};
pub use layouts::long_text::Continue;
pub use layouts::styles::NamedStyle;
pub use layouts::values::{Align, Dimension, ItemShape, StackDirection, Weight};
pub use load::{DeckSelection, load};
pub use pictures::pattern::find_files;
pub use pictures::photos::{Artwork, PhotoRules};
pub use pictures::settings::{Crop, Fit, Mirror, PictureRotation, PictureSettings};
pub use pictures::{
    CardPhotos, ChosenPicture, Gallery, OUTPUT_MANIFEST, OrphanTable, OwnTable, PICTURE_EXTENSIONS,
    PICTURE_FORMATS, Photo, PhotoFolder, PictureFolder, PictureKey, PictureOrigin, Replacements,
    SETTINGS_FILE, is_picture, is_picture_extension, is_picture_path, names_with_settings,
    picture_name,
};
pub use rulebook::{Rulebook, RulebookOptions, is_rulebook};
pub use rules::theme::Theme;
pub use rules::{FigureSubject, RulesDocument, anchor};
pub use schema::deck_schema;
pub use slug::slug;
pub use translation::built_in_words::{Words, built_in_word};

/// A game, ready to be checked, played or drawn.
pub struct Deck {
    pub name: String,
    pub name_span: Span,
    /// Whether the user gave that name for this run.
    pub is_titled: bool,
    /// The output folder's name, editions included.
    pub id: String,
    /// The id that all its editions share.
    pub base_id: String,
    pub description: String,
    pub language: String,
    /// The place of `language`, or else of `name`.
    language_span: Span,
    /// The folder that the deck file's paths start from.
    pub home: Place,
    /// The folder that paths of pictures start from.
    pub art_home: Place,

    pub large_print: bool,
    pub ink_saver: bool,
    /// Whether an edition translates the deck. The descriptions inside its pictures are then in
    /// another language.
    pub translated: bool,
    pub fonts: FontChoices,
    pub game: Option<Game>,
    pub suits: Vec<Suit>,
    pub icons: BTreeMap<String, (String, Span)>,
    pub gallery: Arc<Gallery>,
    pub photo_rules: PhotoRules,
    /// Whether a photo is on the face of a card.
    pub has_photos: bool,
    /// Whether the back stays as it is when there is a photo to spare.
    pub keeps_back: bool,
    pub markup: Markup,
    pub styles: NamedStyles,
    pub words: Words,
    wording: Arc<Wording>,
    pub labels: LabelChoices,
    pub theme: Option<Theme>,
    /// The outermost scope of every template: [`template_names::Globals`], and the default `count`.
    pub globals: Value,
    pub cards: Vec<Arc<Card>>,
    /// What may fill the slots that the cards leave empty, the most wanted first.
    pub extras: Vec<Arc<Card>>,
    /// Whether every card could be read. If not, counting them would only mislead.
    pub complete: bool,
    pub checks: Vec<Check>,
    /// The warnings and notes that are not to be reported.
    pub accepted: Accepted,
    /// Whether no edition, size or other pictures were asked for.
    pub is_as_written: bool,
    /// The layouts of rectangular cards.
    pub layouts: BTreeMap<Arc<str>, Layout>,
    /// The layouts of round, hexagonal and tiny cards, on which the built-in layouts differ.
    pub shaped_layouts: BTreeMap<Arc<str>, Layout>,
    /// The error messages of each layout that could not be compiled, by its name.
    pub layout_errors: BTreeMap<Arc<str>, Vec<String>>,
    pub rules: Option<RulesDocument>,
    pub reference: Option<RulesDocument>,
    /// Set if there is no deck file, but only a rulebook.
    pub rulebook: Option<Rulebook>,
    /// The key and the path of the rules file and of the reference file.
    document_paths: Vec<(String, String)>,
    /// The name and description of each edition on offer.
    pub editions: Vec<(String, String)>,
}

/// A class of cards with a colour and a symbol.
pub struct Suit {
    pub name: String,
    /// The name in the edition's language.
    pub printed_name: String,
    pub color: Option<Color>,
    pub symbol: Option<(String, Span)>,
    pub span: Span,
}

impl Suit {
    /// How the suit that a card calls `name` is printed.
    fn printed_name<'a>(suits: &'a [Self], name: &'a str) -> &'a str {
        let suit = suits.iter().find(|suit| suit.name == name);
        suit.map_or(name, |suit| &suit.printed_name)
    }
}

impl Deck {
    /// The layout called `name`, as it is on this card. `None` if it has an error.
    pub fn layout(&self, name: &str, card: &Card) -> Option<&Layout> {
        if takes_shaped_layout(card, name) {
            self.shaped_layouts.get(name)
        } else {
            self.layouts.get(name)
        }
    }

    /// Whether the deck's `language` is any kind of English.
    pub fn is_english(&self) -> bool {
        let language = self.language.split('-').next().unwrap_or_default();
        language.eq_ignore_ascii_case("en")
    }

    /// The cards that are dealt: all but the markers.
    pub fn dealt(&self) -> impl Iterator<Item = &Card> + Clone {
        let cards = self.cards.iter().map(|card| &**card);
        cards.filter(|card| !card.is_marker())
    }

    /// How many cards are dealt from one copy of the deck.
    pub fn total(&self) -> u64 {
        self.dealt().map(|card| card.count).sum()
    }

    /// The paths of the icons and the suits' symbols.
    pub fn symbols(&self) -> impl Iterator<Item = &(String, Span)> {
        let suits = self.suits.iter().filter_map(|suit| suit.symbol.as_ref());
        self.icons.values().chain(suits)
    }

    /// The suit that the card names, if it names one.
    pub fn suit_of(&self, card: &Card) -> Option<&Suit> {
        let name = card.text("suit");
        self.suits.iter().find(|suit| suit.name == name)
    }
}
