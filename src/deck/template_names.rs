//! The names that cutdeck gives to templates, besides a card's own fields.
//!
//! Each group of names is a struct. Giving the names means filling it in, and the check for unknown
//! names reads its `NAMES`, so no name can be known and not given, or the reverse.

use crate::source::Value;

macro_rules! names {
    ($(#[$about:meta])* $group:ident { $($(#[$meaning:meta])+ $name:ident,)+ }) => {
        $(#[$about])*
        pub struct $group {
            $($(#[$meaning])+ pub $name: Value,)+
        }

        impl $group {
            /// The names, as templates spell them.
            pub const NAMES: &[&str] = &[$(stringify!($name)),+];

            /// Each name with its value.
            pub fn pairs(self) -> impl Iterator<Item = (&'static str, Value)> {
                Self::NAMES.iter().copied().zip([$(self.$name),+])
            }
        }
    };
}

names! {
    /// For every template: in cards, layouts and rules.
    Globals {
        /// What is known of the deck as a whole, such as its `name` and its `pictures`.
        deck,
        /// The players and the deal.
        game,
        /// The deck's `[vars]`.
        vars,
    }
}

names! {
    /// For the templates of cards and layouts, even where the card sets no such field.
    CardNames {
        /// The number of copies.
        count,
    }
}

names! {
    /// For layouts. Each is "" where the card has no suit, or the suit lacks it.
    SuitNames {
        /// The suit's colour.
        suit_color,
        /// The path of the suit's symbol.
        suit_symbol,
        /// Whether that symbol is in one colour, and so can be tinted.
        plain_symbol,
    }
}

names! {
    /// For layouts, and the same for every card.
    ArtNames {
        /// The stems of the pictures that replacement art stands in for.
        replaced,
    }
}

names! {
    /// For a layout item with `repeat`, and the items inside it.
    RepeatNames {
        /// The value from the list.
        item,
        /// The value's index in the list, from 0.
        index,
    }
}

names! {
    /// For layouts, through `card`, unless a field has the name.
    PartNames {
        /// Which face of a continuing text this is, from 1.
        part,
        /// How many faces the text takes.
        parts,
        /// Such as "2 of 3", or "" if the text takes one face.
        part_label,
        /// Whether this face is not the first.
        continued,
    }
}

/// The globals, with one more name in `deck`.
pub(super) fn with_deck_value(globals: &Value, name: &str, value: Value) -> Value {
    let deck = globals.get_attr("deck").unwrap_or_default();
    with_value(globals, "deck", with_value(&deck, name, value))
}

/// A copy of a table, with one name set.
pub(super) fn with_value(table: &Value, name: &str, value: Value) -> Value {
    let pairs = table.as_object().and_then(|table| table.try_iter_pairs());
    Value::from_pairs(pairs.into_iter().flatten().chain([(name.into(), value)]))
}

/// What the template of a card's field may read, besides the card's other fields.
pub(super) fn for_cards() -> impl Iterator<Item = &'static str> {
    Globals::NAMES.iter().chain(CardNames::NAMES).copied()
}

/// What a layout may read, besides the card's fields and its own `let`.
pub fn for_layouts() -> impl Iterator<Item = &'static str> {
    let own = [SuitNames::NAMES, ArtNames::NAMES, RepeatNames::NAMES];
    for_cards().chain(own.into_iter().flatten().copied())
}
