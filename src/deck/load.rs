//! Reads a deck file, and all that it names, into a resolved deck.
//!
//! Broken TOML stops it, unless the faulty line is in a table on which no card depends.

use std::sync::Arc;

use super::accept::Accepted;
use super::built_in::BUILT_IN;
use super::edition::Overrides;
use super::file::{DeckFile, DeckTable, check_format};
use super::rulebook::{self, RulebookOptions, is_rulebook};
use super::rules::file::RulesFile;
use super::translation::Wording;
use super::{Artwork, Deck, RulesDocument, Theme, include, slug};
use crate::base::diag::{Report, error};
use crate::base::geom::CardSize;
use crate::source::{Node, Place, TomlTable};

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
    /// Set if the file is to be read as a rulebook, whatever its name.
    pub rulebook: Option<RulebookOptions>,
}

impl DeckSelection {
    /// Whether the user gives pictures or a title in place of the deck's.
    fn has_own_content(&self) -> bool {
        let artwork = &self.artwork;
        self.title.is_some() || artwork.photo_folder.is_some() || !artwork.replacements.is_empty()
    }
}

/// Returns as much of the deck as could be read, so that later stages can add their own findings.
pub fn load(file: &Place, selection: &DeckSelection, report: &Report) -> Option<Deck> {
    if selection.rulebook.is_some() || is_rulebook(file) {
        return rulebook::load(file, selection, report);
    }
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

    let own_accept = place_of_accept(&root);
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

    let rules = RulesFile::named(&file.table.rules, &file);
    let reference = RulesFile::named(&file.table.reference, &file);
    let documents = || rules.iter().chain(&reference);
    let held = documents().flat_map(RulesFile::held_pictures).collect();
    let mut deck = file.settings(id, base_id, held);
    deck.complete = well_formed;
    if well_formed {
        file.check_name();
    }
    let mentioned = documents().flat_map(RulesFile::names_in_tags).collect();
    for (key, document) in [("rules", &rules), ("reference", &reference)] {
        let named = document
            .as_ref()
            .map(|it| (key.to_owned(), it.path.clone()));
        deck.document_paths.extend(named);
    }
    file.add_cards(&mut deck, selection.card_size, &mentioned);
    let editions = overrides.applied.len();
    deck.is_as_written =
        editions == 0 && selection.card_size.is_none() && !selection.has_own_content();
    // The names are those of the deck with no edition, or with just the one that gives them.
    let expected = usize::from(place_of_accept(&root) != own_accept);
    let names_are_sure = editions == expected && !selection.has_own_content();
    deck.accepted = Accepted::read(&file.table.accept, &deck, names_are_sure, report);
    if deck.complete {
        let parse = |file: RulesFile| report.ok(RulesDocument::parse(&file, &deck, report));
        (deck.rules, deck.reference) = (rules.and_then(parse), reference.and_then(parse));
        if let Some(reference) = &mut deck.reference {
            reference.is_reference = true;
        }
        let theme = file.table.theme.table();
        deck.theme = theme.map(|theme| Theme::read(&theme, &deck, report));
    }
    Some(deck)
}

fn place_of_accept(root: &Node) -> Option<String> {
    Some(root.get("accept")?.span.to_string())
}

/// The `language` key, unchecked, as a hint for guessing a file's encoding.
pub(super) fn written_language(table: &DeckTable) -> String {
    let tag = table.language.node.and_then(Node::as_str);
    tag.unwrap_or_default().to_owned()
}

/// The output folder's name, before any edition renames the deck.
fn base_id(table: &DeckTable) -> String {
    let name = table.name.node.map(|name| name.value().to_string());
    let id = slug(&table.id.get().or(name).unwrap_or_default());
    if id.is_empty() { "deck".to_owned() } else { id }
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
}
