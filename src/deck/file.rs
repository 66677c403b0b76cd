//! The top level of a deck file: its keys, and the settings that are read straight from them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::accept::{AcceptTable, Accepted};
use super::cards::expand::{DefaultsTable, EntryTable};
use super::checks::CheckTable;
use super::edition::{EditionTable, Overrides};
use super::fonts::FontsTable;
use super::game::GameTable;
use super::labels::{LabelChoices, LabelsTable};
use super::layouts::LayoutTable;
use super::layouts::styles::{NamedStyles, StyleTable};
use super::pictures::photos::{PhotoRules, PhotosTable};
use super::pictures::settings::PictureTable;
use super::rules::file::RulesEntry;
use super::rules::theme::ThemeTable;
use super::template_names::{CardNames, Globals};
use super::translation::Wording;
use super::translation::built_in_words::WordsTable;
use super::translation::file::Need;
use super::{Artwork, Check, Deck, FontChoices, Gallery, Game, Suit, Words};
use crate::base::color::Color;
use crate::base::diag::{Report, Result, Span, error};
use crate::markup::Markup;
use crate::source::{
    KeySlot, ListOf, MapOf, Place, Section, Template, Texts, TomlTable, Value, section, text_of,
};

/// The newest deck format that this release reads.
const FORMAT: u64 = 1;

section! {
    /// A whole deck file. An edition may set the keys that are marked `overridable`.
    pub struct DeckTable {
        /// The version of the deck format: 1
        format: u64,
        /// Files of layouts, suits, fonts and icons that are shared with other decks
        include: Texts,
        /// The game's name
        name: String [overridable],
        /// The name of the deck's output folder
        id: String,
        /// One line about the game
        description: String,
        /// A language tag such as en or fr-CA
        language: String [overridable],
        /// A Markdown, Word or PDF file of rules
        rules: RulesEntry<'a> [overridable],
        /// The same for the quick reference
        reference: RulesEntry<'a> [overridable],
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
        suits: MapOf<SuitTable<'a>> [overridable],
        /// Pictures for {name} in text
        icons: MapOf<String> [overridable],
        /// Looks for <name>words</name> in card text
        styles: MapOf<StyleTable<'a>> [overridable],
        /// Settings for pictures, by file stem
        pictures: MapOf<PictureTable<'a>> [overridable],
        /// Names under which one picture replaces several
        picture_groups: MapOf<Texts>,
        /// How --photos are dealt onto the deck
        photos: PhotosTable<'a>,
        /// Keep a spare photo off the back
        keep_back: bool [overridable],
        /// Values for templates, read as vars.name
        vars: MapOf<Value> [overridable],
        /// The words that cutdeck adds to what it prints
        words: WordsTable<'a> [overridable],
        /// Braille labels for the cards
        labels: LabelsTable<'a> [overridable],
        /// How the rules look
        theme: ThemeTable<'a> [overridable],
        /// The cards
        cards: ListOf<EntryTable<'a>>,
        /// Cards that print only in slots that would be empty
        extras: ListOf<EntryTable<'a>>,
        /// What the deck must hold
        checks: ListOf<CheckTable<'a>>,
        /// Warnings that have been seen, and are not to be reported again
        accept: ListOf<AcceptTable<'a>> [overridable],
        /// Layouts, by name
        layouts: MapOf<LayoutTable<'a>> [overridable],
        /// Named sets of overrides
        editions: MapOf<EditionTable<'a>>,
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
    /// The folder that the deck file's paths start from.
    pub home: &'a Place,
    /// The `language` before any edition, which is that of the files that the deck itself names.
    pub own_language: &'a str,
    pub overrides: &'a Overrides,
    pub wording: &'a Arc<Wording>,
    pub artwork: &'a Artwork,
    /// The name that the user gives the game for this run.
    pub title: Option<&'a str>,
    /// Whether a card whose fields have an error keeps its place.
    pub keeps_faulty_cards: bool,
    pub report: &'a Report,
}

impl DeckFile<'_> {
    /// The deck without its cards, layouts and rules. `held` are the pictures of converted rules.
    pub fn settings(&self, id: String, base_id: String, held: BTreeMap<String, Place>) -> Deck {
        let (table, report) = (&self.table, self.report);
        let art_home = self.home.join(&table.art_folder.get().unwrap_or_default());
        let allowed = art_home.require_allowed();
        report.ok(allowed.map_err(|fault| fault.at(table.art_folder.span())));
        let gallery = Arc::new(Gallery::read(self, art_home.clone(), held));
        let photos = table.photos.table();
        let mut name = self.worded(&table.name);
        let mut description = self.worded(&table.description);
        let game = table.game.table().map(|game| {
            let globals = self.globals(&name, &description, &Value::UNDEFINED, &gallery);
            Game::read(&game, &globals, report)
        });
        let language = self.language();
        let own_words = table.words.table().map(|WordsTable(own)| own);
        let words = Words::new(own_words, &language, self.wording, report);
        // A card's text is looked up in a translation as it reads in the deck's own language.
        let game_value = match &game {
            Some(game) if self.wording.is_translation() => {
                let untranslated = Words::new(None, self.own_language, &Wording::default(), report);
                game.to_value(&untranslated)
            }
            Some(game) => game.to_value(&words),
            None => Value::UNDEFINED,
        };
        if let Some(photos) = &photos {
            let before = self.globals(&name, &description, &game_value, &gallery);
            self.retitle(&mut name, &photos.name, &before);
            self.retitle(&mut description, &photos.description, &before);
        }
        if let Some(title) = self.title {
            title.clone_into(&mut name);
        }
        let globals = self.globals(&name, &description, &game_value, &gallery);
        let language_span = table.language.node.map_or(table.name.span(), |it| &it.span);
        let styles = NamedStyles::read(&table.styles, report);
        Deck {
            name,
            name_span: table.name.span().clone(),
            is_titled: self.title.is_some(),
            id,
            base_id,
            description,
            language,
            language_span: language_span.clone(),
            home: self.home.clone(),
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
            has_photos: self.artwork.has_photos,
            keeps_back: table.keep_back.get().unwrap_or(false),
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
            accepted: Accepted::default(),
            is_as_written: false,
            layouts: BTreeMap::new(),
            shaped_layouts: BTreeMap::new(),
            layout_errors: BTreeMap::new(),
            rules: None,
            reference: None,
            rulebook: None,
            document_paths: Vec::new(),
            editions: self.overrides.available.clone(),
        }
    }

    fn is_large_print(&self) -> bool {
        self.table.large_print.get().unwrap_or(false)
    }

    /// A text as the edition words it, or "".
    fn worded(&self, slot: &KeySlot<String>) -> String {
        let reword = |text: String| self.wording.text(&text, slot.span());
        slot.get().map(reword).unwrap_or_default()
    }

    /// Replaces `text` with the value of a `[photos]` template, if a photo is on a card.
    fn retitle(&self, text: &mut String, slot: &KeySlot<String>, globals: &Value) {
        let Some((written, span)) = slot.spanned() else {
            return;
        };
        if !Template::is_in(&written) {
            self.wording.translated(&written, &span, Need::Elsewhere);
        }
        if let Some(template) = self.report.ok(Template::new(&written, &span))
            && self.artwork.has_photos
            && let Some(value) = self.report.ok(template.eval(globals))
        {
            *text = self.wording.text(&text_of(&value), &span);
        }
    }

    fn globals(
        &self,
        name: &str,
        description: &str,
        game: &Value,
        gallery: &Arc<Gallery>,
    ) -> Value {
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
                ("name", Value::from(name)),
                ("titled", self.title.is_some().into()),
                ("description", description.into()),
                ("pictures", Value::from_dyn_object(gallery.clone())),
                ("large_print", self.is_large_print().into()),
                ("photos", self.artwork.has_photos.into()),
                ("photo_count", gallery.photo_count().into()),
                ("sets", Value::from_pairs(self.artwork.sets.clone())),
            ]),
            game: game.clone(),
            vars: Value::from_pairs(vars),
        };
        let card_defaults = CardNames { count: 1.into() };
        Value::from_pairs(globals.pairs().chain(card_defaults.pairs()))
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
            let translated = self.wording.translated(slot.name, slot.name_span, need);
            suits.push(Suit {
                name: slot.name.to_owned(),
                printed_name: self.wording.swapped(&translated),
                color: table.color.get(),
                symbol: table.symbol.spanned(),
                span: slot.name_span.clone(),
            });
        }
        suits
    }

    fn markup(&self, styles: &NamedStyles) -> Markup {
        let icons = self.table.icons.entries().iter();
        let mut icons = BTreeSet::from_iter(icons.map(|icon| icon.key.to_string()));
        for suit in self.table.suits.entries() {
            let table = SuitTable::unchecked(&suit.node, self.report);
            if table.symbol.is_set() {
                icons.insert(suit.key.to_string());
            }
        }
        Markup {
            icons: icons.into(),
            styles: styles.all.iter().map(|style| style.name.clone()).collect(),
            html: self.table.html.get(),
            ..Markup::default()
        }
    }

    fn language(&self) -> String {
        let Some((tag, span)) = self.table.language.spanned() else {
            return "en".to_owned();
        };
        let tag = tag.replace('_', "-");
        if !is_language_tag(&tag) {
            let hint = "write a code such as \"en\", \"fr\" or \"pt-BR\"";
            let fault = error!(InvalidValue, "`{tag}` is not a language tag");
            self.report.push(fault.at(&span).hint(hint));
        }
        tag
    }

    fn checks(&self) -> Vec<Check> {
        let read = |check| Check::read(check, self.report);
        self.table.checks.tables().iter().map(read).collect()
    }
}

fn icon(slot: &KeySlot<String>) -> Option<(String, (String, Span))> {
    Some((slot.name.to_owned(), slot.spanned()?))
}

/// Whether `tag` is two or three letters, and then any short parts after hyphens.
pub fn is_language_tag(tag: &str) -> bool {
    let is_subtag = |part: &str| {
        (1..=8).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphanumeric())
    };
    let mut parts = tag.split('-');
    let language = parts.next().unwrap_or_default();
    matches!(language.len(), 2 | 3)
        && language.bytes().all(|b| b.is_ascii_alphabetic())
        && parts.all(is_subtag)
}

/// Refuses a file that is in a newer format.
pub fn check_format(table: &DeckTable) -> Result<()> {
    let format = table.format.get().unwrap_or(FORMAT);
    if (1..=FORMAT).contains(&format) {
        return Ok(());
    }
    let fault = error!(
        NewerFormat,
        "the deck is in format {format}, which this release cannot read"
    );
    let hint = format!("this cutdeck reads format {FORMAT}; for a newer deck, upgrade cutdeck");
    Err(fault.at(table.format.span()).hint(hint))
}
