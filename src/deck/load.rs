//! Reads a deck file, and all that it names, into a resolved deck.

use std::sync::{Arc, LazyLock};

use super::edition::Overrides;
use super::file::{DeckFile, DeckTable};
use super::layouts::{BUILT_IN_FILE, SHAPED_FILE};
use super::wording::Wording;
use super::{Artwork, Deck, Document, include, slug};
use crate::base::diag::{Report, Result, Source, error, warning};
use crate::base::geom::CardSize;
use crate::source::{Node, Place, Slot, Table};

/// The newest deck format that this release reads.
const FORMAT: u64 = 1;

/// The tables on which no card depends, so that a faulty line in one causes no other error.
const SELF_CONTAINED: [&str; 3] = ["[game]", "[theme]", "[words]"];

/// The decks that are compiled in.
pub const BUNDLED: [&str; 3] = ["stool", "thrones", "snap"];

/// The layouts and editions that every deck has.
static BUILT_IN: LazyLock<Node> = LazyLock::new(|| {
    let source = Source::new(BUILT_IN_FILE, include_str!("../../decks/built-in.toml"));
    Node::parse(&source, &Report::default())
});

/// What those layouts become on a round or hexagonal card.
pub(super) static SHAPED: LazyLock<Node> = LazyLock::new(|| {
    let source = Source::new(
        SHAPED_FILE,
        include_str!("../../decks/built-in-shaped.toml"),
    );
    Node::parse(&source, &Report::default())
});

/// The deck file of a bundled deck.
pub fn bundled(name: &str) -> Place {
    Place::bundled("decks").join(name).join("deck.toml")
}

/// Which version of a deck is wanted.
#[derive(Clone, Default)]
pub struct Selection {
    pub editions: Vec<String>,
    pub card_size: Option<CardSize>,
    pub artwork: Artwork,
    /// Whether to record its texts for a translation file, even if no edition has one.
    pub lists_texts: bool,
}

/// Returns as much of the deck as could be read, so that later stages can add their own findings.
pub fn load(file: &Place, selection: &Selection, report: &Report) -> Option<Deck> {
    let source = report.ok(file.read_words("", report))?;
    let root = Node::parse_sparing(&source, &SELF_CONTAINED, report);
    // A newer format may have keys that this release does not know, so it is checked first.
    report.ok(check_format(&DeckTable::unchecked(&root, report)))?;
    let mut root = include::resolve(root, file, report);
    // Whatever the rest seemed to lack might be on a line that could not be read.
    if report.has_unparsed() {
        return None;
    }
    let well_formed = !report.has_errors();
    let base_id = base_id(&DeckTable::open(&root, report));
    let mut id = base_id.clone();
    let own_language = written_language(&DeckTable::unchecked(&root, report));

    let built_in = DeckTable::unchecked(&BUILT_IN, report);
    let overrides = Overrides::apply(
        &mut root,
        built_in.editions.node?,
        &selection.editions,
        report,
    );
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
        artwork: &selection.artwork,
        report,
    };

    let mut deck = file.settings(id, base_id);
    deck.complete = well_formed;
    if well_formed {
        file.check_name();
    }
    let rules = file.markdown(&file.table.rules);
    let reference = file.markdown(&file.table.reference);
    let mentioned = rules
        .iter()
        .chain(&reference)
        .flat_map(Markdown::names_in_tags)
        .collect();
    for slot in [&file.table.rules, &file.table.reference] {
        let named = slot.get().map(|path| (slot.name.to_owned(), path));
        deck.document_paths.extend(named);
    }
    file.add_cards(&mut deck, &built_in, selection, &mentioned);
    if deck.complete {
        deck.rules = rules.and_then(|rules| file.document(&rules, &deck));
        deck.reference = reference.and_then(|reference| file.document(&reference, &deck));
        if let Some(reference) = &mut deck.reference {
            reference.is_reference = true;
        }
        deck.theme = file.theme(&deck);
    }
    Some(deck)
}

/// Refuses a file that is in a newer format.
pub(super) fn check_format(table: &DeckTable) -> Result<()> {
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
struct Markdown {
    source: Arc<Source>,
    /// As the deck file gives it.
    path: String,
}

impl Markdown {
    /// Every word inside its tags: a generous guess at the fields that it reads.
    fn names_in_tags(&self) -> impl Iterator<Item = &str> {
        let opened = self.source.text.split('{').skip(1);
        let tags = opened.filter_map(|piece| piece.split('}').next());
        tags.flat_map(|tag| tag.split(|c: char| !c.is_alphanumeric() && c != '_'))
    }
}

impl DeckFile<'_> {
    fn check_name(&self) {
        let name = &self.table.name;
        let text = name.node.and_then(Node::as_str);
        if !name.is_set() || text.is_some_and(|text| text.trim().is_empty()) {
            let hint = "add name = \"My game\" at the top of the file";
            self.report.push(
                error!(MissingValue, "the deck has no name")
                    .at(name.span())
                    .hint(hint),
            );
        }
    }

    fn markdown(&self, slot: &Slot<String>) -> Option<Markdown> {
        let (path, span) = slot.spanned()?;
        let is_untranslated =
            self.wording.is_translation() && self.overrides.translated(slot.name).next().is_none();
        if is_untranslated {
            let key = slot.name;
            let hint =
                format!("translate the file, and name it with {key} = \"...\" in the edition");
            self.report.push(
                warning!(Untranslated, "untranslated text: all of `{path}`")
                    .at(&span)
                    .hint(hint),
            );
        }
        let language = if is_untranslated {
            self.own_language
        } else {
            &written_language(&self.table)
        };
        let source = self.home.join(&path).read_words(language, self.report);
        let source = source.map_err(|fault| fault.at(&span));
        Some(Markdown {
            source: self.report.ok(source)?,
            path,
        })
    }

    fn document(&self, markdown: &Markdown, deck: &Deck) -> Option<Document> {
        let Markdown { source, path } = markdown;
        self.report
            .ok(Document::parse(source, path, deck, self.report))
    }
}
