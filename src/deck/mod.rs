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
mod reword;
mod rows;
mod rules;
mod setting;
mod slug;
mod styles;
mod theme;
mod translation;
mod wording;
mod words;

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
pub use words::Words;

use crate::base::color::Color;
use crate::base::diag::{Report, Result, Setting, Span, error, hint};
use crate::markup::Markup;
use crate::source::{CARD_SIZES, Place, Value};
use wording::Wording;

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
    /// The place of that key, or else of the name.
    language_span: Span,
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
    wording: Arc<Wording>,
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
    /// Those of the round, the hexagonal and the tiny ones, on which the built-in layouts differ.
    pub shaped_layouts: BTreeMap<Arc<str>, Layout>,
    /// The messages of the errors for which a layout is left out of those, by its name.
    pub layout_errors: BTreeMap<Arc<str>, Vec<String>>,
    pub rules: Option<Document>,
    pub reference: Option<Document>,
    /// The key and the path of each of those two files.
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

    /// Whether its `language` is any kind of English.
    pub fn is_english(&self) -> bool {
        let language = self.language.split('-').next().unwrap_or_default();
        language.eq_ignore_ascii_case("en")
    }

    /// Says what was printed in another language than the deck's. Call it when all text is laid out.
    pub fn report_untranslated(&self, report: &Report) {
        if !self.complete {
            return;
        }
        if let Some(translation) = &self.wording.translation
            && self.translated
        {
            translation.report_gaps(report);
        }
        let span = &self.language_span;
        self.words
            .report_english(&self.language, self.translated, span, report);
    }

    /// The translation file to fill in for `language`, for a deck that was loaded to list its texts.
    pub fn translation_file(&self, language: &str) -> Result<String> {
        if !file::is_language_tag(language) {
            let hint = hint![
                "give a code such as ",
                Setting::Language.to("de"),
                ", or ",
                Setting::Language.to("pt-BR")
            ];
            return Err(error!(InvalidValue, "`{language}` is not a language tag").hint(hint));
        }
        let mut file = format!(
            "# Write each translation between the quotes on its right. Keep any **marks**, {{icons}} and\n\
             # {{{{ tags }}}}. Then move this file beside the deck file, and add to that:\n\
             #\n\
             # [editions.{language}]\n\
             # language = \"{language}\"\n\
             # translation = \"{language}.toml\"\n"
        );
        for (key, path) in &self.document_paths {
            let path = translation::quoted(path);
            file += &format!("# {key} = \"{key}.{language}.md\"  # your translation of {path}\n");
        }
        if let Some(translation) = &self.wording.translation {
            file += "\n";
            file += &translation.lines(&Words::wanted_in(language));
        }
        Ok(file)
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

/// Whether the card has the built-in layouts' shaped variants where it uses the layout `name`. A
/// rectangle does on its face, if that has a rank, no text, and no room for corner indices.
fn takes_shaped_layout(card: &Card, name: &str) -> bool {
    /// The least share of a poker card on which a corner holds two figures of 6 pt.
    const LEAST_SCALE: f32 = 0.265;
    let (_, poker) = CARD_SIZES[0];
    let is_tiny = poker.scale_to_fit(card.size) < LEAST_SCALE;
    let has = |field: &str| card.fields.filled(field).is_some();
    card.contour.is_shaped() || is_tiny && *card.layout == *name && has("rank") && !has("text")
}
