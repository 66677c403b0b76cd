//! How the keys of a deck file are declared. One declaration, in a `section!`, gives a key's
//! name, type and meaning; the reader, the unknown-key error and the JSON Schema all come from it.

use std::marker::PhantomData;

use super::{Node, Parse};
use crate::base::diag::{Report, Span, did_you_mean, error};

/// The keys that one kind of table accepts.
pub struct Section {
    /// The name in the schema, and in the manual's `<!-- keys: ID -->` marks.
    pub id: &'static str,
    /// The name in messages.
    pub title: &'static str,
    /// Whether it also takes names of the user's own.
    pub open: bool,
    pub keys: Vec<Key>,
}

impl Section {
    /// A table in which an unknown key is an error.
    pub fn closed(id: &'static str, title: &'static str) -> Self {
        Self {
            id,
            title,
            open: false,
            keys: Vec::new(),
        }
    }

    /// A table that also takes names of the user's own.
    pub fn open(id: &'static str, title: &'static str) -> Self {
        Self {
            open: true,
            ..Self::closed(id, title)
        }
    }

    /// Adds keys that are declared elsewhere.
    pub fn with(mut self, keys: impl IntoIterator<Item = Key>) -> Self {
        self.keys.extend(keys);
        self
    }

    /// The keys' names, in the order declared.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.keys.iter().map(|key| key.name)
    }

    /// Whether it declares a key of this name.
    pub fn has(&self, name: &str) -> bool {
        self.names().any(|key| key == name)
    }

    /// The keys that an edition or a variant may set again.
    pub fn overridable(self) -> impl Iterator<Item = Key> {
        self.keys.into_iter().filter(|key| key.overridable)
    }

    /// Reports a `node` that is not a table, and each key that does not belong in it.
    pub fn check(&self, node: &Node, report: &Report) {
        for entry in node.entries(report) {
            if !self.open && !self.has(&entry.key) {
                let unknown = error!(UnknownKey, "unknown key `{}` in {}", entry.key, self.title);
                let hint = did_you_mean(&entry.key, self.names());
                report.push(unknown.at(&entry.key_span).hint(hint));
            }
        }
    }
}

/// One key of a section.
#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    pub kind: Type,
    pub meaning: &'static str,
    /// Whether an edition may set it over the deck's, or a variant over the game's.
    pub overridable: bool,
    /// The one game engine that reads it.
    pub engine: Option<&'static str>,
}

impl Key {
    /// A key whose value is read as a `T`.
    pub const fn new<T: Typed>(name: &'static str, meaning: &'static str) -> Self {
        Self {
            name: Self::name_of(name),
            kind: T::TYPE,
            meaning: meaning.trim_ascii(),
            overridable: false,
            engine: None,
        }
    }

    /// The key that a Rust field stands for: `r#where` is `where`.
    pub const fn name_of(field: &'static str) -> &'static str {
        match field.as_bytes() {
            [b'r', b'#', ..] => field.split_at(2).1,
            _ => field,
        }
    }

    /// Lets an edition, or a variant, set it too.
    pub const fn overridable(self) -> Self {
        Self {
            overridable: true,
            ..self
        }
    }

    /// Makes it an error in a game with any other engine.
    pub const fn engine(self, engine: &'static str) -> Self {
        Self {
            engine: Some(engine),
            ..self
        }
    }

    /// The same key, as another section describes it.
    pub const fn described(self, meaning: &'static str) -> Self {
        Self { meaning, ..self }
    }
}

/// What the schema says of a key's value.
#[derive(Clone, Copy)]
pub enum Type {
    Any,
    /// Anything that can be printed: a string or a number.
    Text,
    /// A string only, such as a colour.
    String,
    /// One string, or a list of them.
    Texts,
    Whole,
    Number,
    Flag,
    Length,
    OneOf(fn() -> Vec<&'static str>),
    Table(fn() -> Section),
    List(&'static Type),
    /// A table of the user's own names.
    Map(&'static Type),
    Either(&'static Type, &'static Type),
}

/// What a key can be declared as: any [`Parse`] type, another section, or a wrapper below.
pub trait Typed {
    const TYPE: Type;
}

impl<T: Parse> Typed for T {
    const TYPE: Type = <T as Parse>::SCHEMA;
}

/// One text, or a list of them.
pub struct Texts;

impl Typed for Texts {
    const TYPE: Type = Type::Texts;
}

/// A list of tables, such as `[[cards]]`.
pub struct ListOf<T>(PhantomData<T>);

impl<T: Typed> Typed for ListOf<T> {
    const TYPE: Type = Type::List(&T::TYPE);
}

/// A table whose keys are the user's own names, such as `[suits]`.
pub struct MapOf<T>(PhantomData<T>);

impl<T: Typed> Typed for MapOf<T> {
    const TYPE: Type = Type::Map(&T::TYPE);
}

/// A plain value, or a table that says more: `"Lato"` or `{ regular = "Lato", bold = "..." }`.
pub enum ValueOr<V, T> {
    Value(V, Span),
    Table(T),
}

impl<V: Typed, T: Typed> Typed for ValueOr<V, T> {
    const TYPE: Type = Type::Either(&V::TYPE, &T::TYPE);
}

/// Declares a kind of `TomlTable`, as a struct with a `KeySlot` for each key.
///
/// ```text
/// section! {
///     /// One suit.
///     struct SuitTable {
///         /// The suit's colour
///         color: Color,
///     }
///     Section::closed("suit", "[suits.NAME]")
/// }
///
/// let color: Option<Color> = SuitTable::open(node, report).color.get();
/// ```
///
/// A key's doc comment is its meaning in the schema. Marks after its type, as in
/// `draw: u64 [overridable, engine("shedding")]`, call the methods of [`Key`]. A key that nothing
/// reads is a dead-code warning.
macro_rules! section {
    (
        $(#[$about:meta])*
        $visibility:vis struct $table:ident {
            $(
                $(#[doc = $meaning:literal])+
                $key:ident: $kind:ty $([$($mark:ident $(($argument:expr))?),+])?,
            )*
        }
        $section:expr
    ) => {
        $(#[$about])*
        $visibility struct $table<'a> {
            /// The whole table.
            #[allow(dead_code)]
            pub node: &'a $crate::source::Node,
            $($(#[doc = $meaning])+ pub $key: $crate::source::KeySlot<'a, $kind>,)*
        }

        impl<'a> $crate::source::TomlTable<'a> for $table<'a> {
            const OWN_KEYS: &'static [&'static str] =
                &[$($crate::source::Key::name_of(stringify!($key))),*];

            fn section() -> $crate::source::Section {
                let mut section = $section;
                section.keys.splice(0..0, [$(
                    $crate::source::Key::new::<$kind>(stringify!($key), concat!($($meaning),+))
                        $($(.$mark($($argument)?))+)?,
                )*]);
                section
            }

            fn unchecked(
                node: &'a $crate::source::Node,
                report: &'a $crate::base::diag::Report,
            ) -> Self {
                Self {
                    node,
                    $($key: $crate::source::KeySlot::find(node, stringify!($key), report),)*
                }
            }
        }

        impl $crate::source::Typed for $table<'_> {
            const TYPE: $crate::source::Type =
                $crate::source::Type::Table(<$table as $crate::source::TomlTable>::section);
        }
    };
}

pub(crate) use section;
