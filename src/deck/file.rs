//! The top level of a deck file: its keys, and the settings that are read straight from them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::checks::CheckTable;
use super::edition::{EditionTable, Overrides};
use super::expand::{DefaultsTable, EntryTable};
use super::fonts::FontsTable;
use super::game::GameTable;
use super::given::{self, CardNames, Globals};
use super::labels::{LabelChoices, LabelsTable};
use super::layouts::LayoutTable;
use super::photos::PhotosTable;
use super::picture::PictureTable;
use super::styles::{StyleTable, Styles};
use super::theme::{Theme, ThemeTable};
use super::translation::{Need, is_phrase, map_texts};
use super::wording::Wording;
use super::words::WordsTable;
use super::{
    Artwork, Check, Deck, FontChoices, Gallery, Game, Hand, PhotoRules, PictureGroup,
    PictureSettings, Replacements, Suit, Words,
};
use crate::base::color::Color;
use crate::base::diag::{Report, Span, error};
use crate::markup::Markup;
use crate::source::{
    List, Map, Place, Scope, Section, Slot, Table, Template, Texts, Value, section, text_of,
};

section! {
    /// A whole deck file. An edition may set the keys that are marked `overridable`.
    pub struct DeckTable {
        /// The version of the deck format: 1
        format: u64,
        /// Files of layouts, suits, fonts and icons that it shares with other decks
include: Texts,
/// The game's name
        name: String [overridable],
        /// The name of its output folder
        id: String,
        /// One line about the game
        description: String,
        /// A language tag such as en or fr-CA
        language: String [overridable],
        /// A Markdown file of rules
        rules: String [overridable],
        /// A Markdown file for the quick reference
        reference: String [overridable],
        /// The folder that paths of pictures start from
        art_folder: String,
        /// Hold the cards to 18 pt and 7:1 contrast
        large_print: bool [overridable],
        /// Draw everything as line art in black and light grey
        ink_saver: bool [overridable],
        /// Whether card text obeys <b>, <i>, <br>, entities and a written \n
        html: bool,
        /// Defaults for every card
        card: DefaultsTable<'a> [overridable],
        /// Fonts, by file or installed family
        fonts: FontsTable<'a> [overridable],
        /// Players, the deal and how the game is played
        game: GameTable<'a>,
        /// The suits, by name
        suits: Map<SuitTable<'a>> [overridable],
        /// Pictures for {name} in text
        icons: Map<String> [overridable],
        /// Looks for <name>words</name> in card text
        styles: Map<StyleTable<'a>> [overridable],
        /// Settings for pictures, by file stem
        pictures: Map<PictureTable<'a>> [overridable],
        /// Names under which one picture replaces several
        picture_groups: Map<Texts>,
        /// How --photos are dealt onto the deck
        photos: PhotosTable<'a>,
        /// Values for templates, read as vars.name
        vars: Map<Value> [overridable],
        /// The words that cutdeck adds to what it prints
        words: WordsTable<'a> [overridable],
        /// Braille labels for the cards
        labels: LabelsTable<'a> [overridable],
        /// How the rules look
        theme: ThemeTable<'a> [overridable],
        /// The cards
        cards: List<EntryTable<'a>>,
        /// Cards that print only in slots that would be empty
        extras: List<EntryTable<'a>>,
        /// What the deck must hold
        checks: List<CheckTable<'a>>,
        /// Layouts, by name
        layouts: Map<LayoutTable<'a>> [overridable],
        /// Named sets of overrides
        editions: Map<EditionTable<'a>>,
    }
    Section::closed("deck", "the deck file")
}

section! {
    /// One suit.
    pub struct SuitTable {
        /// The suit's colour
        color: Color,
        /// A one-colour picture, so that colour is not the only clue
        symbol: String,
    }
    Section::closed("suit", "[suits.NAME]")
}

/// The keys of a deck file, which lead to those of every other section.
pub fn file_section() -> Section {
    DeckTable::section()
}

/// A deck file with the chosen editions laid over it.
pub struct DeckFile<'a> {
    pub table: DeckTable<'a>,
    /// The folder that its paths start from.
    pub home: &'a Place,
    /// Its `language` before any edition, which is that of the files that it names itself.
    pub own_language: &'a str,
    pub overrides: &'a Overrides,
    pub wording: &'a Arc<Wording>,
    pub artwork: &'a Artwork,
    pub report: &'a Report,
}

/// What a deck calls itself.
struct About {
    name: String,
    description: String,
}

impl DeckFile<'_> {
    /// The deck without its cards, layouts and rules.
    pub fn settings(&self, id: String, base_id: String) -> Deck {
        let Self {
            table,
            home,
            overrides,
            report,
            ..
        } = self;
        let art_home = home.join(&table.art_folder.get().unwrap_or_default());
        let allowed = art_home.require_allowed();
        report.ok(allowed.map_err(|fault| fault.at(table.art_folder.span())));
        let gallery = Arc::new(Gallery::new(
            (*home).clone(),
            art_home.clone(),
            self.pictures(),
            self.picture_groups(),
            self.replacements(),
        ));
        let photos = table.photos.table();
        let mut about = About {
            name: self.worded(&table.name),
            description: self.worded(&table.description),
        };
        let game = table.game.table().map(|game| Game::read(&game, report));
        let language = self.language();
        let own_words = table.words.table().map(|WordsTable(own)| own);
        let words = Words::new(own_words, &language, self.wording, report);
        // A card's text is looked up in a translation as it reads in the deck's own language.
        let game_value = match &game {
            Some(game) if self.wording.is_translation() => game.to_value(&Words::new(
                None,
                self.own_language,
                &Wording::default(),
                report,
            )),
            Some(game) => game.to_value(&words),
            None => Value::UNDEFINED,
        };
        if let Some(photos) = &photos {
            let plain = self.globals(&about, &game_value, &gallery);
            self.retitle(&mut about.name, &photos.name, &plain);
            self.retitle(&mut about.description, &photos.description, &plain);
        }
        let globals = self.globals(&about, &game_value, &gallery);
        let styles = Styles::read(&table.styles, report);
        Deck {
            name: about.name,
            name_span: table.name.span().clone(),
            id,
            base_id,
            description: about.description,
            language,
            language_span: table
                .language
                .node
                .map_or(table.name.span(), |tag| &tag.span)
                .clone(),
            home: (*home).clone(),
            art_home,
            large_print: self.is_large_print(),
            ink_saver: table.ink_saver.get().unwrap_or(false),
            translated: self.wording.is_translation(),
            fonts: FontChoices::read(&table.fonts, report),
            game,
            suits: self.suits(),
            icons: table.icons.slots().iter().filter_map(icon).collect(),
            gallery,
            photo_rules: photos.as_ref().map(PhotoRules::read).unwrap_or_default(),
            markup: self.markup(&styles),
            styles,
            labels: LabelChoices::read(table.labels.table(), report),
            words,
            wording: Arc::clone(self.wording),
            theme: None,
            globals,
            cards: Vec::new(),
            extras: Vec::new(),
            complete: false,
            checks: self.checks(),
            layouts: BTreeMap::new(),
            shaped_layouts: BTreeMap::new(),
            layout_errors: BTreeMap::new(),
            rules: None,
            reference: None,
            document_paths: Vec::new(),
            editions: overrides.on_offer.clone(),
        }
    }

    fn is_large_print(&self) -> bool {
        self.table.large_print.get().unwrap_or(false)
    }

    /// A text as the edition words it, or "".
    fn worded(&self, slot: &Slot<String>) -> String {
        match slot.get() {
            Some(text) => self.wording.text(&text, slot.span()),
            None => String::new(),
        }
    }

    /// Puts a `[photos]` template's value in place of `text`, once photos are dealt.
    fn retitle(&self, text: &mut String, slot: &Slot<String>, globals: &Value) {
        let Some((written, span)) = slot.spanned() else {
            return;
        };
        if !Template::is_in(&written) {
            self.wording.translated(&written, &span, Need::Elsewhere);
        }
        if let Some(template) = self.report.ok(Template::new(&written, &span))
            && self.artwork.is_dealt
            && let Some(value) = self.report.ok(template.eval(globals))
        {
            *text = self.wording.text(&text_of(&value), &span);
        }
    }

    /// The editions' folders of pictures, and then the command's.
    fn replacements(&self) -> Vec<Replacements> {
        let mut all = Vec::new();
        for (path, span) in &self.overrides.art {
            let read = Replacements::read(&self.home.join(path), self.report);
            all.extend(self.report.ok(read.map_err(|fault| fault.at(span))));
        }
        all.extend(self.artwork.replacements.iter().cloned());
        all
    }

    fn globals(&self, about: &About, game: &Value, gallery: &Arc<Gallery>) -> Value {
        let mut vars = Vec::new();
        for entry in self.table.vars.entries() {
            let value = match entry.node.as_str() {
                Some(text) => self.wording.swapped(text).into(),
                None => entry.node.value(),
            };
            vars.push((entry.key.clone(), value));
        }
        let globals = Globals {
            deck: Value::from_pairs([
                ("name", Value::from(&about.name)),
                ("description", Value::from(&about.description)),
                ("pictures", Value::from_dyn_object(gallery.clone())),
                ("large_print", self.is_large_print().into()),
                ("photos", self.artwork.is_dealt.into()),
                ("sets", self.artwork.sets_value()),
            ]),
            game: game.clone(),
            vars: Value::from_pairs(vars),
        };
        let card_defaults = CardNames { count: 1.into() };
        Value::from_pairs(globals.pairs().chain(card_defaults.pairs()))
    }

    /// Once the cards' own templates have run, gives layouts and rules the edition's language.
    pub(super) fn translate_globals(&self, deck: &mut Deck) {
        if self.wording.translation.is_none() {
            return;
        }
        for entry in self.table.vars.entries() {
            let (value, span) = (entry.node.value(), &entry.node.span);
            self.wording.add_data(&value, span);
            // Another edition may print a phrase that this one does not.
            map_texts(&value, &mut |text| {
                is_phrase(text).then(|| self.wording.translated(text, span, Need::Elsewhere))
            });
        }
        deck.globals = given::with(&deck.globals, Scope::TRANSLATOR, self.wording.translator());
        if let Some(game) = &deck.game {
            if matches!(game.hand, Some(Hand::All)) {
                self.wording.add_data(&"all".into(), self.table.game.span());
            }
            deck.globals = given::with(&deck.globals, "game", game.to_value(&deck.words));
        }
    }

    fn suits(&self) -> Vec<Suit> {
        // The rules name a card's suit wherever they describe the card.
        let need = if self.table.rules.is_set() {
            Need::Likely
        } else {
            Need::Elsewhere
        };
        let mut suits = Vec::new();
        for slot in self.table.suits.slots() {
            let Some(table) = slot.table() else {
                continue;
            };
            self.wording.add_data(&slot.name.into(), slot.name_span);
            suits.push(Suit {
                name: slot.name.to_owned(),
                printed_name: self.wording.translated(slot.name, slot.name_span, need),
                color: table.color.get(),
                symbol: table.symbol.spanned(),
                span: slot.name_span.clone(),
            });
        }
        suits
    }

    fn markup(&self, styles: &Styles) -> Markup {
        let mut icons = BTreeSet::new();
        for icon in self.table.icons.entries() {
            icons.insert(icon.key.to_string());
        }
        for suit in self.table.suits.entries() {
            if SuitTable::unchecked(&suit.node, self.report)
                .symbol
                .is_set()
            {
                icons.insert(suit.key.to_string());
            }
        }
        Markup {
            icons: icons.into(),
            styles: styles.all.iter().map(|style| style.name.clone()).collect(),
            html: self.table.html.get(),
            is_rich: false,
        }
    }

    fn pictures(&self) -> BTreeMap<String, PictureSettings> {
        let mut pictures = PictureSettings::read_all(self.table.pictures.entries(), self.report);
        for picture in pictures.values_mut() {
            picture.report_idle_pin(self.report);
            if let Some(caption) = &mut picture.caption {
                *caption = self.wording.text(caption, &picture.span);
            }
            if let Some(description) = &mut picture.description {
                *description = self.wording.text(description, &picture.span);
            }
        }
        pictures
    }

    fn picture_groups(&self) -> Vec<PictureGroup> {
        let slots = self.table.picture_groups.slots();
        slots.iter().map(PictureGroup::read).collect()
    }

    fn language(&self) -> String {
        let Some((tag, span)) = self.table.language.spanned() else {
            return "en".to_owned();
        };
        let tag = tag.replace('_', "-");
        if !is_language_tag(&tag) {
            let hint = "write a code such as \"en\", \"fr\" or \"pt-BR\"";
            self.report.push(
                error!(InvalidValue, "`{tag}` is not a language tag")
                    .at(&span)
                    .hint(hint),
            );
        }
        tag
    }

    /// `[theme]`, for a deck whose cards are known.
    pub fn theme(&self, deck: &Deck) -> Option<Theme> {
        Some(Theme::read(&self.table.theme.table()?, deck, self.report))
    }

    fn checks(&self) -> Vec<Check> {
        let tables = self.table.checks.tables();
        tables
            .iter()
            .map(|check| Check::read(check, self.report))
            .collect()
    }
}

fn icon(slot: &Slot<String>) -> Option<(String, (String, Span))> {
    Some((slot.name.to_owned(), slot.spanned()?))
}

/// Two or three letters, and then any short parts after hyphens.
pub(super) fn is_language_tag(tag: &str) -> bool {
    let is_subtag = |part: &str| {
        (1..=8).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphanumeric())
    };
    let mut parts = tag.split('-');
    let language = parts.next().unwrap_or_default();
    matches!(language.len(), 2 | 3)
        && language.bytes().all(|b| b.is_ascii_alphabetic())
        && parts.all(is_subtag)
}
