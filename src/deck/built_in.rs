//! What is compiled in: the bundled decks, and the layouts and editions that every deck has.
//!
//! A built-in layout may have a variant for round, hexagonal and tiny cards. A variant is chosen by
//! the card's shape and has no name of its own, so it cannot clash with a layout of the deck's.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::{Card, DeckSelection, load, slug};
use crate::base::diag::{Report, SourceFile, Span};
use crate::source::{CARD_SIZES, Entry, Node, Place};

/// The decks that are compiled in.
pub const BUNDLED: [&str; 5] = ["stool", "thrones", "snap", "playing-cards", "memory"];
/// Those of them that have pictures of their own.
pub const ILLUSTRATED: &[&str] = BUNDLED.split_at(4).0;
/// Those of them that are built when no deck is named.
pub const GAMES: &[&str] = BUNDLED.split_at(3).0;

const BUILT_IN_FILE: &str = "built-in.toml";
const SHAPED_FILE: &str = "built-in-shaped.toml";
const IMPORTED_FILE: &str = "built-in-imported.toml";

/// The built-in layouts for a user's own data. Their file is parsed only if a deck names one.
pub const IMPORTED_LAYOUTS: [&str; 5] = ["game", "trumps", "list", "flash-front", "flash-back"];

/// The layouts and editions that every deck has.
pub static BUILT_IN: LazyLock<Node> =
    LazyLock::new(|| parse_built_in(BUILT_IN_FILE, include_str!("../../decks/built-in.toml")));

/// The shaped variants of the built-in layouts.
pub static SHAPED: LazyLock<Node> = LazyLock::new(|| {
    let text = include_str!("../../decks/built-in-shaped.toml");
    parse_built_in(SHAPED_FILE, text)
});

/// The layouts of [`IMPORTED_LAYOUTS`], by name.
pub fn imported_layouts() -> &'static [Entry] {
    static FILE: LazyLock<Node> = LazyLock::new(|| {
        let text = include_str!("../../decks/built-in-imported.toml");
        parse_built_in(IMPORTED_FILE, text)
    });
    let layouts = FILE.get("layouts").and_then(Node::as_table);
    layouts.unwrap_or_default()
}

/// The layout of a memory game that release 0.1.0 made.
pub static EARLY_MEMORY: LazyLock<Node> = LazyLock::new(|| {
    let text = include_str!("../../decks/memory-0.1.toml");
    parse_built_in("memory-0.1.toml", text)
});

/// Parses one of cutdeck's own TOML files, which messages call `name`.
pub fn parse_built_in(name: &str, text: &str) -> Node {
    Node::parse(&SourceFile::new(name, text), &Report::default())
}

/// Whether the span is in a built-in layout or edition, and so was not written by the user.
pub fn is_built_in(span: &Span) -> bool {
    [BUILT_IN_FILE, SHAPED_FILE, IMPORTED_FILE].contains(&span.file())
}

/// The deck file of a bundled deck.
pub fn bundled(name: &str) -> Place {
    Place::bundled("decks").join(name).join("deck.toml")
}

/// The names in the bundled decks, as slugs. A folder that was arranged for one of them has such
/// names in it, and serves the others too.
#[derive(Default)]
struct BundledNames {
    /// Of pictures, and of groups of them.
    pictures: BTreeSet<String>,
    cards: BTreeSet<String>,
}

static NAMES: LazyLock<BundledNames> = LazyLock::new(|| {
    let mut names = BundledNames::default();
    for id in ILLUSTRATED {
        let files = Place::bundled("art")
            .join(id)
            .children()
            .unwrap_or_default();
        let files = files.iter().filter(|file| file.is_file());
        names.pictures.extend(files.map(|file| slug(&file.stem())));
        if let Some(deck) = load(&bundled(id), &DeckSelection::default(), &Report::default()) {
            let groups = deck.gallery.groups.iter();
            names.pictures.extend(groups.map(|group| slug(&group.name)));
            names
                .cards
                .extend(deck.cards.iter().map(|it| slug(&it.name)));
        }
    }
    names
});

/// Whether a bundled deck has a picture of this name, or a group of pictures.
pub fn is_bundled_picture(name: &str) -> bool {
    NAMES.pictures.contains(name)
}

/// Whether some words name a picture or a card of a bundled deck, even with a copy's number or
/// something in brackets after.
pub fn is_bundled_name(words: &str) -> bool {
    let name = slug(words.split('(').next().unwrap_or_default());
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
    let is_known = |name: &str| is_bundled_picture(name) || NAMES.cards.contains(name);
    !unnumbered.is_empty() && (is_known(&name) || is_known(unnumbered))
}

/// Whether the card gets the shaped variants where it uses the layout `name`. Round and hexagonal
/// cards do. So does the face of a rectangle that has a rank, no text, and no room for corner
/// indices.
pub fn takes_shaped_layout(card: &Card, name: &str) -> bool {
    /// The least share of a poker card on which a corner holds two figures of 6 pt.
    const LEAST_SCALE: f32 = 0.265;
    let (_, poker) = CARD_SIZES[0];
    let is_tiny = poker.scale_to_fit(card.size) < LEAST_SCALE;
    let has = |field: &str| card.fields.filled(field).is_some();
    card.contour.is_shaped() || is_tiny && *card.layout == *name && has("rank") && !has("text")
}
