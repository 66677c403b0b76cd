//! Reads deck files, keeping the place of every value: TOML and templates. Files come through the
//! [`World`]. This module knows how values are spelt, such as lengths and card sizes; which keys
//! there are and what they mean is for `deck` to say.

mod accents;
mod encoding;
mod keys;
mod memory;
mod node;
mod parse;
pub mod pdf;
mod place;
mod syntax;
mod table;
mod template;
mod truth;
pub mod typed;
mod value;
mod world;

pub use accents::{composed, folded};
pub use encoding::{DecodedText, Encoding, decode, plain_line_ends};
pub(crate) use keys::section;
pub use keys::{Key, ListOf, MapOf, Section, Texts, Type, Typed, ValueOr};
pub use memory::MemoryWorld;
pub use node::{Entry, Node};
pub use parse::{
    CARD_SIZES, Choice, Fill, Focus, FocusMode, Paper, Parse, choice, integer_range, percentages,
};
pub use place::Place;
pub use table::{KeySlot, TomlTable};
pub use template::{PrintedParts, Scope, Template, Value, words};
pub use truth::TruthCell;
pub use value::{PrintableList, decimal, is_printable, paragraphs_of, text_of};
pub use world::{FileStamp, PathKind, World};
