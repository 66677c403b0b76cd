//! A rulebook by itself, read as a deck with no cards.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::edition::Overrides;
use super::file::{DeckFile, DeckTable, is_language_tag};
use super::rules::file::{RulesFile, RulesFormat};
use super::translation::Wording;
use super::{Deck, DeckSelection, Gallery, RulesDocument, slug};
use crate::base::diag::{Report, SourceFile};
use crate::base::language::language_of_prose;
use crate::convert;
use crate::markup::rulebook::front_matter::{setting, with_setting};
use crate::source::{Entry, Node, Place, TomlTable};

/// How a rulebook is read.
#[derive(Clone, Default)]
pub struct RulebookOptions {
    /// A language tag, or "" for the file's own.
    pub language: String,
    /// Where its Markdown and pictures will be, for diagnostics to name.
    pub folder: PathBuf,
}

/// The one file that a deck is made of.
pub struct Rulebook {
    file: RulesFile,
    /// Its Markdown, with whatever else is needed to make the same pages of it under any name.
    pub markdown: String,
    /// Whether its language was given or found, and is not just taken for English.
    pub has_language: bool,
}

/// Whether a file is named as a rulebook is. Notepad saves a deck file as deck.toml.txt.
pub fn is_rulebook(file: &Place) -> bool {
    convert::is_rulebook(file) && !file.stem().ends_with(".toml")
}

impl Rulebook {
    /// The name of the Markdown that is written for proofreading.
    pub const FILE: &str = "rules.md";

    /// The name of the output folder for a file.
    pub fn id(file: &Path) -> String {
        let stem = slug(&file.file_stem().unwrap_or_default().to_string_lossy());
        if stem.is_empty() {
            "rules".into()
        } else {
            stem
        }
    }

    /// The pictures that came out of a converted file. `None` if it was Markdown already.
    pub fn converted_pictures(&self) -> Option<&[(String, Vec<u8>)]> {
        match &self.file.format {
            RulesFormat::Converted(pictures) => Some(pictures),
            _ => None,
        }
    }

    /// The gallery's path for a picture as the Markdown names it.
    pub fn picture_path(&self, written: &str, gallery: &Gallery) -> String {
        self.file.picture_path(written, gallery)
    }
}

/// A deck that has only these rules.
pub(super) fn load(place: &Place, selection: &DeckSelection, report: &Report) -> Option<Deck> {
    let options = selection.rulebook.clone().unwrap_or_default();
    let read = RulesFile::of_rulebook(place, &place.name(), &options.language, report);
    let mut file = report.ok(read)?;
    let mut markdown = file.source.text.clone();
    let stated = [Some(file.language.clone()), setting(&markdown, "lang")].into_iter();
    let mut tags = stated.flatten().map(|tag| tag.replace('_', "-"));
    let language = tags.find(|tag| is_language_tag(tag)).or_else(|| {
        let found = language_of_prose(&markdown, "");
        (!found.is_empty()).then(|| found.to_owned())
    });
    if let Some(tag) = &language {
        markdown = with_setting(&markdown, "lang", tag);
    }
    let title = setting(&markdown, "title").unwrap_or_else(|| convert::title_of(&place.stem()));
    if !RulesDocument::has_title(&file.source) {
        markdown = with_setting(&markdown, "title", &title);
    }
    if let RulesFormat::Converted(_) = file.format {
        let name = options.folder.join(Rulebook::FILE);
        file.source = SourceFile::new(name.to_string_lossy(), &markdown);
        file.folder = options.folder.join("").to_string_lossy().into_owned();
    }

    let keys = [
        ("name", &*title),
        ("language", language.as_deref().unwrap_or("en")),
    ];
    let mut deck = empty_deck(place, keys, &file, selection, report);
    deck.rules = report.ok(RulesDocument::parse(&file, &deck, report));
    if let Some(rules) = &deck.rules {
        deck.name.clone_from(&rules.title);
    }
    deck.rulebook = Some(Rulebook {
        file,
        markdown,
        has_language: language.is_some(),
    });
    Some(deck)
}

/// What a deck file of just these keys gives.
fn empty_deck(
    place: &Place,
    keys: [(&str, &str); 2],
    rules: &RulesFile,
    selection: &DeckSelection,
    report: &Report,
) -> Deck {
    let span = place.span();
    let entries = keys.map(|(key, value)| Entry {
        key: key.into(),
        key_span: span.clone(),
        node: Node::scalar(value, &span),
    });
    let root = Node::table(entries.into(), &span);
    let file = DeckFile {
        table: DeckTable::unchecked(&root, report),
        home: &place.parent(),
        own_language: "",
        overrides: &Overrides::default(),
        wording: &Arc::new(Wording::default()),
        artwork: &selection.artwork,
        title: selection.title.as_deref(),
        keeps_faulty_cards: false,
        report,
    };
    let (id, held) = (Rulebook::id(place.path()), rules.held_pictures());
    let mut deck = file.settings(id.clone(), id, held.into_iter().collect());
    deck.complete = true;
    deck
}
