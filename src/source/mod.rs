//! Reads what users write, keeping the place of every value: TOML, spreadsheets, Markdown and
//! templates. Files come through the [`World`]. It knows how values are spelt, such as lengths and
//! card sizes; which keys there are and what they mean is for `deck` to say.

mod accents;
mod encoding;
mod keys;
mod memory;
mod node;
mod parse;
mod place;
mod syntax;
mod table;
mod template;
mod truth;
mod world;

pub use accents::{composed, folded};
pub use encoding::{Decoded, Encoding, decode, plain_line_ends};
pub(crate) use keys::section;
pub use keys::{Key, List, Map, Section, Texts, Type, Typed, ValueOr};
pub use memory::Memory;
pub use node::{Entry, Node};
pub use parse::{
    Aim, CARD_SIZES, Choice, Extent, Fill, Focus, Paper, Parse, choice, decimal, integer_range,
    paragraphs_of, percentages, text_of,
};
pub use place::Place;
pub use table::{Slot, Table};
pub use template::{Output, Rendered, Scope, Template, Value, words};
pub use truth::Truth;
pub use world::{Found, Stamp, World};
