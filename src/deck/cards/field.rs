//! The fields of a card that cutdeck knows. Any other field is the user's own.

use crate::base::geom::CardSize;
use crate::deck::Fit;
use crate::source::{FocusMode, Key, Typed, Value};

/// Every known field.
#[rustfmt::skip]
pub const FIELDS: &[KnownField] = &[
    KnownField { holds: Holds::Prose, synonyms: &["title", "card", "card_name"],
        ..field::<String>("name", "The card's name") },
    KnownField { synonyms: &["quantity", "qty", "copies"],
        ..field::<u64>("count", "How many copies; 0 leaves the card out") },
    optional::<String>("kind", Holds::Code,
        "A class of card; a marker is printed once and never dealt"),
    optional::<String>("suit", Holds::Code, "One of the deck's suits"),
    optional::<Value>("rank", Holds::Label, "Shown in the corners"),
    KnownField { like_other_words: true,
        ..optional::<String>("sign", Holds::Code, "A small picture shown in the corners") },
    KnownField { synonyms: &["rules", "rules_text", "ability", "effect", "description", "body"],
        ..optional::<String>("text", Holds::Prose,
            "The card's text, with **bold**, *italics* and {icons}") },
    KnownField { like_other_words: true,
        ..optional::<String>("short", Holds::Prose, "Shorter text for large print") },
    KnownField { synonyms: &["image", "picture", "photo", "artwork"],
        ..optional::<String>("art", Holds::Code, "The card's picture") },
    KnownField { like_other_words: true,
        ..optional::<Fit>("fit", Holds::Code,
            "How the picture fills its place in a built-in layout") },
    optional::<FocusMode>("focus", Holds::Code, "The point of the picture to keep in view, or `auto`"),
    optional::<String>("description", Holds::Prose,
        "What the card looks like, for those who cannot see it"),
    KnownField { holds: Holds::Code,
        ..play_only::<String>("effect", "What the game's engine does when the card is played") },
    play_only::<u64>("amount", "The number in its effect"),
    play_only::<String>("to_suit", "The suit that a set effect changes to"),
    play_only::<bool>("wild",
        "In a shedding game it goes on anything, and its player names the suit"),
    play_only::<u64>("points",
        "What it counts against a hand in a shedding game; by default its rank"),
    play_only::<String>("call", "What players shout for a pair of it in a snap game"),
    deck_wide::<CardSize>("size", "poker, bridge, mini, tarot, square, jumbo, { width, height }, \
        or { shape, width } for a circle or hex"),
    deck_wide::<String>("layout", "The layout of the face"),
    deck_wide::<String>("back", "A picture, a layout's name, or none"),
];

/// A row of [`FIELDS`].
#[derive(Clone, Copy)]
pub struct KnownField {
    pub key: Key,
    pub holds: Holds,
    /// The built-in layouts and the rules can do without the field, and read "" when it is absent.
    pub optional: bool,
    /// Only `playtest` reads it.
    pub play_only: bool,
    /// Headings that people often use for this field.
    pub synonyms: &'static [&'static str],
    /// It is usually set for the whole deck, so it is described under `[card]`.
    deck_wide: bool,
    /// Whether a name one letter away, such as `hit` or `sort`, is likelier to be a game's own
    /// field than a misspelling.
    pub(super) like_other_words: bool,
}

/// What kind of thing a field's value is, which decides how cells and editions treat it.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    /// Words to print. They need a translation, and a cell stays exactly as typed.
    Prose,
    /// A word or a number to print. It needs a translation.
    Label,
    /// Something that the engine matches or opens, which no edition rewords.
    Code,
    /// Anything else, like a field of the user's own.
    Data,
}

const fn field<T: Typed>(name: &'static str, meaning: &'static str) -> KnownField {
    KnownField {
        key: Key::new::<T>(name, meaning),
        holds: Holds::Data,
        optional: false,
        play_only: false,
        synonyms: &[],
        deck_wide: false,
        like_other_words: false,
    }
}

const fn optional<T: Typed>(name: &'static str, holds: Holds, meaning: &'static str) -> KnownField {
    KnownField {
        holds,
        optional: true,
        ..field::<T>(name, meaning)
    }
}

const fn play_only<T: Typed>(name: &'static str, meaning: &'static str) -> KnownField {
    KnownField {
        play_only: true,
        ..field::<T>(name, meaning)
    }
}

const fn deck_wide<T: Typed>(name: &'static str, meaning: &'static str) -> KnownField {
    KnownField {
        holds: Holds::Code,
        deck_wide: true,
        ..field::<T>(name, meaning)
    }
}

/// The known field of this name.
pub fn find(name: &str) -> Option<&'static KnownField> {
    FIELDS.iter().find(|field| field.key.name == name)
}

/// The names of the fields that pass `test`.
pub fn names(test: impl Fn(&KnownField) -> bool) -> impl Iterator<Item = &'static str> {
    let fields = FIELDS.iter().filter(move |field| test(field));
    fields.map(|field| field.key.name)
}

/// Whether `name` is a known field that passes `test`.
pub fn is(name: &str, test: impl Fn(&KnownField) -> bool) -> bool {
    find(name).is_some_and(test)
}

/// Each field that has other common names, with those names.
pub fn synonyms() -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
    let fields = FIELDS.iter().filter(|field| !field.synonyms.is_empty());
    fields.map(|field| (field.key.name, field.synonyms))
}

/// The fields as keys of a `[[cards]]` entry.
pub(super) fn entry_keys() -> impl Iterator<Item = Key> {
    FIELDS.iter().map(|field| {
        if field.deck_wide {
            field.key.described("As in [card]")
        } else {
            field.key
        }
    })
}

/// The fields that are listed as keys of `[card]`, although it takes any.
pub(super) fn deck_wide_keys() -> impl Iterator<Item = Key> {
    let fields = FIELDS.iter().filter(|field| field.deck_wide);
    fields.map(|field| field.key)
}
