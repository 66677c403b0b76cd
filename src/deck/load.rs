//! Reads a deck file, and all that it names, into a resolved deck.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use super::edition::Overrides;
use super::expand::{EntryTable, Expanded, Expander};
use super::field::{self, Holds};
use super::file::{DeckFile, DeckTable};
use super::finish::Finisher;
use super::from::RowReader;
use super::layouts::{BUILT_IN_FILE, Catalogue, SHAPED_FILE};
use super::names::Names;
use super::numbers::Numbers;
use super::wording::Wording;
use super::{Artwork, Card, Deck, Document, Layout, extras, given, include, slug};
use crate::diag::{Report, Result, Source, error, warning};
use crate::geom::CardSize;
use crate::source::{Entry, List, Node, Place, Slot, Table};

/// The newest deck format that this release reads.
const FORMAT: u64 = 1;

/// The decks that are compiled in.
pub const BUNDLED: [&str; 3] = ["stool", "thrones", "snap"];

/// The layouts and editions that every deck has.
static BUILT_IN: LazyLock<Node> = LazyLock::new(|| {
    let source = Source::new(BUILT_IN_FILE, include_str!("../../decks/built-in.toml"));
    Node::parse(&source, &Report::default())
});

/// What those layouts become on a round or hexagonal card.
static SHAPED: LazyLock<Node> = LazyLock::new(|| {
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
}

/// Returns as much of the deck as could be read, so that later stages can add their own findings.
pub fn load(file: &Place, selection: &Selection, report: &Report) -> Option<Deck> {
    let root = Node::parse(&report.ok(file.read_words("", report))?, report);
    // A newer format may have keys that this release does not know, so it is checked first.
    report.ok(check_format(&DeckTable::unchecked(&root, report)))?;
    let mut root = include::resolve(root, file, report);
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
    let wording = Wording::new(&overrides, &home, &written_language(&table), report);
    let file = DeckFile {
        table,
        home: &home,
        own_language: &own_language,
        overrides: &overrides,
        wording: &wording,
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
    file.add_cards(&mut deck, &built_in, selection, &mentioned);
    if deck.complete {
        deck.rules = rules.and_then(|rules| file.document(&rules, &deck));
        deck.reference = reference.and_then(|reference| file.document(&reference, &deck));
        if let Some(reference) = &mut deck.reference {
            reference.is_reference = true;
        }
        deck.theme = file.theme(&deck);
        wording.report_gaps(report);
    }
    Some(deck)
}

/// Refuses a file that is in a newer format.
pub(super) fn check_format(table: &DeckTable) -> Result<()> {
    let format = table.format.get().unwrap_or(FORMAT);
    if (1..=FORMAT).contains(&format) {
        return Ok(());
    }
    let fault = error!("the deck is in format {format}, which this release cannot read");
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
            self.report
                .push(error!("the deck has no name").at(name.span()).hint(hint));
        }
    }

    fn markdown(&self, slot: &Slot<String>) -> Option<Markdown> {
        let (path, span) = slot.spanned()?;
        let is_untranslated =
            self.wording.is_translation() && !self.overrides.translates(slot.name);
        if is_untranslated {
            let key = slot.name;
            let hint =
                format!("translate the file, and name it with {key} = \"...\" in the edition");
            self.report.push(
                warning!("untranslated text: all of `{path}`")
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
        self.report.ok(Document::parse(
            source,
            path,
            deck,
            self.wording,
            self.report,
        ))
    }

    /// Expands the cards and compiles their layouts. `mentioned` holds the names in the rules' tags.
    fn add_cards(
        &self,
        deck: &mut Deck,
        built_in: &DeckTable,
        selection: &Selection,
        mentioned: &BTreeSet<&str>,
    ) {
        let Self {
            table,
            overrides,
            report,
            ..
        } = self;
        let defaults = table.card.table().map(|card| card.defaults());
        let defaults = defaults.unwrap_or_default();
        let Some(Expanded {
            mut cards,
            mut declared,
            mut read,
            ..
        }) = self.expand_cards(&defaults, deck)
        else {
            return;
        };
        let Some(mut extras) = self.expand_extras(&defaults, deck) else {
            return;
        };
        declared.append(&mut extras.declared);
        read.append(&mut extras.read);

        let built_in = built_in.layouts.entries();
        let catalogue = Catalogue::new(
            built_in,
            table.layouts.entries(),
            &overrides.stand_ins,
            report,
        );
        let own_layouts = catalogue.compile_own(report);
        deck.markup.is_rich = own_layouts.iter().any(|layout| layout.has_rich_text);
        let printed = printed_fields(&own_layouts);
        for card in cards.iter_mut().chain(&mut extras.cards) {
            self.wording.card(card, &printed);
        }

        let finisher = Finisher {
            suits: &deck.suits,
            layouts: &catalogue,
            size: selection.card_size,
            markup: &deck.markup,
            report,
        };
        let (mut cards, all_finished) = finisher.finish_all(cards);
        let (mut extras, all_extras_finished) = finisher.finish_all(extras.cards);
        extras::label_backs(&mut extras, &cards, &catalogue);
        self.artwork.give_backs(&mut cards, &mut extras);
        deck.globals = given::with_cards(&deck.globals, &cards);
        deck.cards = cards;
        deck.extras = extras;
        deck.complete &= all_finished && all_extras_finished;
        if deck.complete && deck.cards.is_empty() {
            deck.complete = false;
            self.report_no_cards();
        }

        declared.extend(overrides.fields());
        for (name, _) in &declared {
            if mentioned.contains(&**name) {
                read.insert(name.to_string());
            }
        }
        read.extend(deck.labels.reads().cloned());
        read.extend(deck.styles.reads.iter().cloned());
        let names = Names::new(table, &declared, read, &own_layouts, &deck.checks, report);
        report.extend(deck.styles.unknown_names(&names.fields));
        self.add_layouts(deck, &catalogue, &names.fields);
        names.report_unread(&deck.styles);
    }

    /// The fields of every card, as the editions leave them. The numbers are known only then, so
    /// fields that print them are worked out a second time.
    fn expand_cards(&self, defaults: &[&Entry], deck: &mut Deck) -> Option<Expanded> {
        let with_total =
            |deck: &Deck, total: u32| given::with_in_deck(&deck.globals, "total", total.into());
        let expand = |deck: &mut Deck, numbers: &Numbers| {
            let mut expanded = self.expand(&self.table.cards, defaults, numbers, deck)?;
            self.overrides
                .change_cards(&mut expanded.cards, &deck.globals, self.report);
            Some(expanded)
        };
        deck.globals = with_total(deck, 1);
        let mut expanded = expand(deck, &Numbers::default())?;
        let numbers = Numbers::give(&mut expanded.cards);
        deck.globals = with_total(deck, numbers.total);
        if expanded.reads_numbers || self.overrides.reads_numbers() {
            return expand(deck, &numbers);
        }
        Some(expanded)
    }

    fn expand_extras(&self, defaults: &[&Entry], deck: &mut Deck) -> Option<Expanded> {
        let mut defaults = defaults.to_vec();
        defaults.retain(|default| extras::inherits(default));
        let mut expanded = self.expand(&self.table.extras, &defaults, &Numbers::default(), deck)?;
        for extra in &mut expanded.cards {
            extra.number = None;
            extras::give_layout(extra);
        }
        Some(expanded)
    }

    /// The fields of every card of `entries`; `None` if there are too many to be worth drawing.
    fn expand<'a>(
        &self,
        entries: &Slot<'a, List<EntryTable<'a>>>,
        defaults: &[&Entry],
        numbers: &Numbers,
        deck: &mut Deck,
    ) -> Option<Expanded> {
        let mut expander = Expander {
            row_reader: RowReader {
                home: &deck.home,
                art_home: &deck.art_home,
                language: self.own_language,
                report: self.report,
            },
            defaults: defaults.to_vec(),
            globals: &deck.globals,
            numbers,
            report: self.report,
            expanded: Expanded::default(),
        };
        for entry in entries.tables() {
            deck.complete &= expander.expand(&entry).is_some();
            if expander.expanded.is_over_limit {
                return None;
            }
        }
        Some(expander.expanded)
    }

    fn report_no_cards(&self) {
        let cards = &self.table.cards;
        // Anything but a list is already reported.
        if cards.node.is_none_or(|cards| cards.as_list().is_some()) {
            let hint = "add [[cards]] with name = \"...\" on the next line";
            self.report
                .push(error!("the deck has no cards").at(cards.span()).hint(hint));
        }
    }

    /// Compiles the layouts that the cards use.
    fn add_layouts(&self, deck: &mut Deck, catalogue: &Catalogue, fields: &BTreeSet<String>) {
        let cards = deck.cards.iter().chain(&deck.extras);
        let (shaped, plain): (Vec<_>, Vec<_>) = cards.partition(|card| card.contour.is_shaped());
        deck.layouts = self.layouts_of(&plain, deck, catalogue, fields);
        if !shaped.is_empty() {
            let variants = DeckTable::unchecked(&SHAPED, self.report).layouts;
            let catalogue = catalogue.with_variants(variants.entries());
            deck.shaped_layouts = self.layouts_of(&shaped, deck, &catalogue, fields);
        }
    }

    fn layouts_of(
        &self,
        cards: &[&Arc<Card>],
        deck: &Deck,
        catalogue: &Catalogue,
        fields: &BTreeSet<String>,
    ) -> BTreeMap<Arc<str>, Layout> {
        let mut used = BTreeSet::new();
        for card in cards {
            used.insert(&*card.layout);
            used.extend(card.back_label.as_deref());
            used.extend(card.back.layout());
        }
        let mut layouts = BTreeMap::new();
        for name in used {
            let Some(mut layout) = catalogue.compile(name, self.wording, self.report) else {
                continue;
            };
            // A layout that reads an unknown name is left out, or every card would repeat the error.
            let unknown = layout.unknown_names(fields);
            if unknown.is_empty() {
                layout.report_hidden_fields(deck, self.report);
                layout.part_names = given::PartNames::NAMES.to_vec();
                layout
                    .part_names
                    .retain(|&name| layout.reads.contains(name) && !fields.contains(name));
                layouts.insert(name.into(), layout);
            }
            self.report.extend(unknown);
        }
        layouts
    }
}

/// The fields that need a translation: our own words, and whatever the deck's layouts print.
fn printed_fields(layouts: &[Layout]) -> BTreeSet<String> {
    let ours = field::names(|field| matches!(field.holds, Holds::Prose | Holds::Label));
    let theirs = layouts.iter().flat_map(|layout| &layout.printed);
    ours.map(str::to_owned).chain(theirs.cloned()).collect()
}
