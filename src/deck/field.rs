//! The fields of a card that cutdeck knows. Any other field is the user's own.

use super::Fit;
use crate::base::geom::CardSize;
use crate::source::{Aim, Key, Typed, Value};

/// Every known field, with what sets it apart.
#[rustfmt::skip]
pub const FIELDS: &[KnownField] = &[
    field::<String>("name", "The card's name")
        .holds(Holds::Prose).also(&["title", "card", "card_name"]),
    field::<u64>("count", "How many copies; 0 leaves the card out")
        .also(&["quantity", "qty", "copies"]),
    field::<String>("kind", "A class of card; a marker is printed once and never dealt")
        .holds(Holds::Code).optional(),
    field::<String>("suit", "One of the deck's suits")
        .holds(Holds::Code).optional(),
    field::<Value>("rank", "Shown in the corners")
        .holds(Holds::Label).optional(),
    field::<String>("sign", "A small picture shown in the corners")
        .holds(Holds::Code).optional().like_other_words(),
    field::<String>("text", "The card's text, with **bold**, *italics* and {icons}")
        .holds(Holds::Prose).optional()
        .also(&["rules", "rules_text", "ability", "effect", "description", "body"]),
    field::<String>("short", "Shorter text for large print")
        .holds(Holds::Prose).optional().like_other_words(),
    field::<String>("art", "The card's picture")
        .holds(Holds::Code).optional().also(&["image", "picture", "photo", "artwork"]),
    field::<Fit>("fit", "How the picture fills its place in a built-in layout")
        .holds(Holds::Code).optional().like_other_words(),
    field::<Aim>("focus", "The point of the picture to keep in view, or `auto`")
        .holds(Holds::Code).optional(),
    field::<String>("description", "What the card looks like, for those who cannot see it")
        .holds(Holds::Prose).optional(),
    field::<String>("effect", "What the game's engine does when the card is played")
        .holds(Holds::Code).play_only(),
    field::<u64>("amount", "The number in its effect")
        .play_only(),
    field::<String>("to_suit", "The suit that a set effect changes to")
        .play_only(),
    field::<bool>("wild", "In a shedding game it goes on anything, and its player names the suit")
        .play_only(),
    field::<u64>("points", "What it counts against a hand in a shedding game; by default its rank")
        .play_only(),
    field::<String>("call", "What players shout for a pair of it in a snap game")
        .play_only(),
    field::<CardSize>("size", "poker, bridge, mini, tarot, square, jumbo, { width, height }, or { shape, width } for a circle or hex")
        .holds(Holds::Code).deck_wide(),
    field::<String>("layout", "The layout of the face")
        .holds(Holds::Code).deck_wide(),
    field::<String>("back", "A picture, a layout's name, or none")
        .holds(Holds::Code).deck_wide(),
];

/// A row of [`FIELDS`].
#[derive(Clone, Copy)]
pub struct KnownField {
    pub key: Key,
    pub(super) holds: Holds,
    /// The built-in layouts and the rules can do without it, and read "" when it is absent.
    pub optional: bool,
    /// Only `playtest` reads it.
    pub play_only: bool,
    /// What people often head a column in place of our name for it.
    pub synonyms: &'static [&'static str],
    /// It is usually set for the whole deck, so it is described under `[card]`.
    deck_wide: bool,
    /// A name one letter from it, such as `hit` or `sort`, is likelier a game's own than a slip.
    pub(super) like_other_words: bool,
}

/// What kind of thing a field's value is, which decides how cells and editions treat it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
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

impl KnownField {
    const fn holds(self, holds: Holds) -> Self {
        Self { holds, ..self }
    }

    const fn optional(self) -> Self {
        Self {
            optional: true,
            ..self
        }
    }

    const fn play_only(self) -> Self {
        Self {
            play_only: true,
            ..self
        }
    }

    const fn also(self, synonyms: &'static [&'static str]) -> Self {
        Self { synonyms, ..self }
    }

    const fn deck_wide(self) -> Self {
        Self {
            deck_wide: true,
            ..self
        }
    }

    const fn like_other_words(self) -> Self {
        Self {
            like_other_words: true,
            ..self
        }
    }
}

/// The names of the fields that pass `test`.
pub fn names(test: impl Fn(&KnownField) -> bool) -> impl Iterator<Item = &'static str> {
    FIELDS
        .iter()
        .filter(move |field| test(field))
        .map(|field| field.key.name)
}

/// Whether `name` is a known field that passes `test`.
pub fn is(name: &str, test: impl Fn(&KnownField) -> bool) -> bool {
    names(test).any(|known| known == name)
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
    FIELDS
        .iter()
        .filter(|field| field.deck_wide)
        .map(|field| field.key)
}
