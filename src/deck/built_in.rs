//! What is compiled in: the bundled decks, and the layouts and editions that every deck has.
//!
//! A built-in layout may have a variant for round, hexagonal and tiny cards. A variant is chosen by
//! the card's shape and has no name of its own, so it cannot clash with a layout of the deck's.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::file::DeckTable;
use super::{Card, picture_name};
use crate::base::diag::{Report, SourceFile, Span};
use crate::source::{CARD_SIZES, Node, Place, TomlTable};

/// The decks that are compiled in.
pub const BUNDLED: [&str; 4] = ["stool", "thrones", "snap", "playing-cards"];
/// Those of them that are built when no deck is named.
pub const GAMES: &[&str] = BUNDLED.split_at(3).0;

const BUILT_IN_FILE: &str = "built-in.toml";
const SHAPED_FILE: &str = "built-in-shaped.toml";

/// The layouts and editions that every deck has.
pub static BUILT_IN: LazyLock<Node> =
    LazyLock::new(|| parse_built_in(BUILT_IN_FILE, include_str!("../../decks/built-in.toml")));

/// The shaped variants of the built-in layouts.
pub static SHAPED: LazyLock<Node> = LazyLock::new(|| {
    let text = include_str!("../../decks/built-in-shaped.toml");
    parse_built_in(SHAPED_FILE, text)
});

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
    [BUILT_IN_FILE, SHAPED_FILE].contains(&span.file())
}

/// The deck file of a bundled deck.
pub fn bundled(name: &str) -> Place {
    Place::bundled("decks").join(name).join("deck.toml")
}

/// Whether a bundled deck has a picture of this name, or a group of pictures. A folder that was
/// arranged for one of them has such names in it, and serves the others too.
pub fn is_bundled_picture(name: &str) -> bool {
    static NAMES: LazyLock<BTreeSet<String>> =
        LazyLock::new(|| BUNDLED.into_iter().flat_map(picture_names).collect());
    NAMES.contains(name)
}

fn picture_names(deck: &str) -> Vec<String> {
    let mut files = Place::bundled("art")
        .join(deck)
        .children()
        .unwrap_or_default();
    files.retain(Place::is_file);
    let mut names = Vec::from_iter(files.iter().map(|file| picture_name(&file.stem())));
    if let Ok(source) = bundled(deck).read_text() {
        let report = Report::default();
        let root = Node::parse(&source, &report);
        let groups = DeckTable::unchecked(&root, &report).picture_groups;
        names.extend(
            groups
                .entries()
                .iter()
                .map(|group| picture_name(&group.key)),
        );
    }
    names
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
