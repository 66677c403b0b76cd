//! Reads a deck file, and all that it names, into a resolved deck.
//!
//! Broken TOML stops it, unless the faulty line is in a table on which no card depends.

use std::sync::Arc;

use super::built_in::BUILT_IN;
use super::edition::Overrides;
use super::file::{DeckFile, DeckTable, check_format};
use super::translation::Wording;
use super::{Artwork, Deck, RulesDocument, Theme, include, slug};
use crate::base::diag::{Report, SourceFile, error, warning};
use crate::base::geom::CardSize;
use crate::source::{KeySlot, Node, Place, TomlTable};

/// The tables on which no card depends, so that a faulty line in one causes no other error.
const SELF_CONTAINED: [&str; 3] = ["[game]", "[theme]", "[words]"];

/// Which version of a deck is wanted.
#[derive(Clone, Default)]
pub struct DeckSelection {
    pub editions: Vec<String>,
    pub card_size: Option<CardSize>,
    pub artwork: Artwork,
    /// A name for the game in place of its own.
    pub title: Option<String>,
    /// Whether to record the deck's texts for a translation file, even if no edition has one.
    pub lists_texts: bool,
    /// Whether a card whose fields have an error keeps its place, with what could be read of it.
    pub keeps_faulty_cards: bool,
}

/// Returns as much of the deck as could be read, so that later stages can add their own findings.
pub fn load(file: &Place, selection: &DeckSelection, report: &Report) -> Option<Deck> {
    let source = report.ok(file.read_words("", report))?;
    let root = Node::parse_skipping_faults(&source, &SELF_CONTAINED, report);
    // A newer format may have keys that this release does not know, so it is checked first.
    report.ok(check_format(&DeckTable::unchecked(&root, report)))?;
    let mut root = include::resolve(root, file, report);
    // Whatever the rest seemed to lack might be on a line that could not be read.
    if report.has_unparsed() {
        return None;
    }
    let well_formed = !report.has_errors();
    let base_id = base_id(&DeckTable::open(&root, report));
    let own_language = written_language(&DeckTable::unchecked(&root, report));

    let mut artwork = selection.artwork.clone();
    let mut overrides = Overrides::default();
    if let Some(photos) = DeckTable::unchecked(&root, report).photos.table() {
        artwork.count_art_as_photos();
        let edition = photos.edition.table().map(|edition| edition.node.clone());
        if let Some(edition) = edition.filter(|_| artwork.has_photos) {
            overrides.add(&edition, &mut root, report);
            overrides.replace_for_photos = overrides.replace.clone();
        }
    }
    let built_in_editions = DeckTable::unchecked(&BUILT_IN, report).editions.node?;
    overrides.apply(&mut root, built_in_editions, &selection.editions, report);
    let mut id = base_id.clone();
    for edition in &overrides.applied {
        id = format!("{id}-{}", slug(edition));
    }
    let home = file.parent();
    let table = DeckTable::unchecked(&root, report);
    let mut wording = Wording::new(&overrides, &home, &written_language(&table), report);
    if selection.lists_texts {
        wording.translation.get_or_insert_default();
    }
    if report.has_unparsed() {
        return None;
    }
    let file = DeckFile {
        table,
        home: &home,
        own_language: &own_language,
        overrides: &overrides,
        wording: &Arc::new(wording),
        artwork: &artwork,
        title: selection.title.as_deref(),
        keeps_faulty_cards: selection.keeps_faulty_cards,
        report,
    };

    let mut deck = file.settings(id, base_id);
    deck.complete = well_formed;
    if well_formed {
        file.check_name();
    }
    let rules = file.markdown(&file.table.rules);
    let reference = file.markdown(&file.table.reference);
    let documents = rules.iter().chain(&reference);
    let mentioned = documents.flat_map(RulesFile::names_in_tags).collect();
    for slot in [&file.table.rules, &file.table.reference] {
        let named = slot.get().map(|path| (slot.name.to_owned(), path));
        deck.document_paths.extend(named);
    }
    file.add_cards(&mut deck, selection.card_size, &mentioned);
    if deck.complete {
        deck.rules = rules.and_then(|rules| rules.parse(&deck, report));
        deck.reference = reference.and_then(|reference| reference.parse(&deck, report));
        if let Some(reference) = &mut deck.reference {
            reference.is_reference = true;
        }
        let theme = file.table.theme.table();
        deck.theme = theme.map(|theme| Theme::read(&theme, &deck, report));
    }
    Some(deck)
}

/// The `language` key, unchecked, as a hint for guessing a file's encoding.
fn written_language(table: &DeckTable) -> String {
    let tag = table.language.node.and_then(Node::as_str);
    tag.unwrap_or_default().to_owned()
}

/// The output folder's name, before any edition renames the deck.
fn base_id(table: &DeckTable) -> String {
    let name = table.name.node.map(|name| name.value().to_string());
    let id = slug(&table.id.get().or(name).unwrap_or_default());
    if id.is_empty() { "deck".to_owned() } else { id }
}

/// A rules file, read but not yet run as a template.
struct RulesFile {
    source: Arc<SourceFile>,
    /// As the deck file gives it.
    path: String,
}

impl RulesFile {
    /// Every word inside the file's tags: a generous guess at the fields that it reads.
    fn names_in_tags(&self) -> impl Iterator<Item = &str> {
        let opened = self.source.text.split('{').skip(1);
        let tags = opened.filter_map(|piece| piece.split('}').next());
        tags.flat_map(|tag| tag.split(|c: char| !c.is_alphanumeric() && c != '_'))
    }

    fn parse(&self, deck: &Deck, report: &Report) -> Option<RulesDocument> {
        report.ok(RulesDocument::parse(&self.source, &self.path, deck, report))
    }
}

impl DeckFile<'_> {
    fn check_name(&self) {
        let name = &self.table.name;
        let text = name.node.and_then(Node::as_str);
        if !name.is_set() || text.is_some_and(|text| text.trim().is_empty()) {
            let hint = "add name = \"My game\" at the top of the file";
            let fault = error!(MissingValue, "the deck has no name");
            self.report.push(fault.at(name.span()).hint(hint));
        }
    }

    fn markdown(&self, slot: &KeySlot<String>) -> Option<RulesFile> {
        let (path, span) = slot.spanned()?;
        let is_untranslated =
            self.wording.is_translation() && self.overrides.translated(slot.name).next().is_none();
        if is_untranslated {
            let key = slot.name;
            let hint =
                format!("translate the file, and name it with {key} = \"...\" in the edition");
            let fault = warning!(Untranslated, "untranslated text: all of `{path}`");
            self.report.push(fault.at(&span).hint(hint));
        }
        let language = if is_untranslated {
            self.own_language
        } else {
            &written_language(&self.table)
        };
        let source = self.home.join(&path).read_words(language, self.report);
        let source = source.map_err(|fault| fault.at(&span));
        Some(RulesFile {
            source: self.report.ok(source)?,
            path,
        })
    }
}
