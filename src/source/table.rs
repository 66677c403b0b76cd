//! Reads typed values from a TOML table, reporting each problem and carrying on.

use std::marker::PhantomData;

use super::{Entry, Key, ListOf, MapOf, Node, Parse, Section, Texts, ValueOr};
use crate::base::diag::{Report, Span, error};

/// A table of a deck file, as a `section!` declares it.
pub trait TomlTable<'a>: Sized {
    /// The keys that it has slots for. In an open table, every other key is data.
    const OWN_KEYS: &'static [&'static str];

    /// All of its known keys.
    fn section() -> Section;

    /// Finds the known keys, and passes over any others.
    fn unchecked(node: &'a Node, report: &'a Report) -> Self;

    /// Finds the known keys, and reports those that do not belong.
    fn open(node: &'a Node, report: &'a Report) -> Self {
        Self::section().check(node, report);
        Self::unchecked(node, report)
    }
}

/// A key of a table, set or not. Its value is read as a `T` only when asked for, so that a fault
/// in an edition that is not chosen stops nothing.
pub struct KeySlot<'a, T> {
    pub name: &'a str,
    /// The place of the name, or of the table where the key is absent.
    pub name_span: &'a Span,
    /// The place of the table that holds it.
    pub table_span: &'a Span,
    /// The value as written.
    pub node: Option<&'a Node>,
    report: &'a Report,
    kind: PhantomData<fn() -> T>,
}

impl<'a, T> KeySlot<'a, T> {
    /// The key of `table` that a Rust `field` stands for.
    pub fn find(table: &'a Node, field: &'static str, report: &'a Report) -> Self {
        let name = Key::name_of(field);
        Self::new(name, table.entry(name), table, report)
    }

    /// A key whose name is the user's own.
    pub fn of(entry: &'a Entry, table: &'a Node, report: &'a Report) -> Self {
        Self::new(&entry.key, Some(entry), table, report)
    }

    fn new(name: &'a str, entry: Option<&'a Entry>, table: &'a Node, report: &'a Report) -> Self {
        Self {
            name,
            name_span: entry.map_or(&table.span, |entry| &entry.key_span),
            table_span: &table.span,
            node: entry.map(|entry| &entry.node),
            report,
            kind: PhantomData,
        }
    }

    /// Whether the table has the key, whatever its value.
    pub fn is_set(&self) -> bool {
        self.node.is_some()
    }

    /// The place of the value, or of the table where the key is absent.
    pub fn span(&self) -> &'a Span {
        self.node.map_or(self.name_span, |node| &node.span)
    }

    /// Each item of a list, or a lone value, to be read as a `U`.
    pub fn one_or_many<U>(&self) -> impl Iterator<Item = KeySlot<'a, U>> {
        let items = self.node.map(Node::one_or_many).unwrap_or_default();
        items.iter().map(|item| KeySlot {
            name: self.name,
            name_span: self.name_span,
            table_span: self.table_span,
            node: Some(item),
            report: self.report,
            kind: PhantomData,
        })
    }

    /// The items of an array of tables, such as `[[cards]]`. Anything else is reported.
    pub fn list(&self) -> &'a [Node] {
        let Some(node) = self.node else {
            return &[];
        };
        node.as_list().unwrap_or_else(|| {
            let fault = error!(InvalidValue, "`{}` must be a list of tables", self.name);
            let hint = format!("start each one with [[{}]], in double brackets", self.name);
            self.report.push(fault.at(&node.span).hint(hint));
            &[]
        })
    }
}

impl<T: Parse> KeySlot<'_, T> {
    /// The value; `None` if it is absent, or wrong and now reported.
    pub fn get(&self) -> Option<T> {
        self.node?.read(self.report)
    }

    /// The value and its place.
    pub fn spanned(&self) -> Option<(T, Span)> {
        Some((self.get()?, self.span().clone()))
    }
}

impl KeySlot<'_, Texts> {
    /// The texts that could be read.
    pub fn texts(&self) -> Vec<String> {
        let items = self.one_or_many::<String>();
        items.filter_map(|item| item.get()).collect()
    }
}

impl<'a, T: TomlTable<'a>> KeySlot<'a, T> {
    /// The nested table, with its unknown keys reported.
    pub fn table(&self) -> Option<T> {
        Some(T::open(self.node?, self.report))
    }
}

impl<'a, T: TomlTable<'a>> KeySlot<'a, ListOf<T>> {
    /// The tables of the list, with their unknown keys reported.
    pub fn tables(&self) -> Vec<T> {
        let items = self.list().iter();
        items.map(|item| T::open(item, self.report)).collect()
    }
}

impl<'a, T> KeySlot<'a, MapOf<T>> {
    /// The entries as written.
    pub fn entries(&self) -> &'a [Entry] {
        self.node.map_or(&[], |node| node.entries(self.report))
    }

    /// The entries, each to be read as a `T`.
    pub fn slots(&self) -> Vec<KeySlot<'a, T>> {
        let slot = |entry| Some(KeySlot::of(entry, self.node?, self.report));
        self.entries().iter().filter_map(slot).collect()
    }
}

impl<'a, V: Parse, T: TomlTable<'a>> KeySlot<'a, ValueOr<V, T>> {
    /// Whichever form was written.
    pub fn value_or_table(&self) -> Option<ValueOr<V, T>> {
        let node = self.node?;
        if node.as_table().is_some() {
            return Some(ValueOr::Table(T::open(node, self.report)));
        }
        Some(ValueOr::Value(node.read(self.report)?, node.span.clone()))
    }
}

impl Node {
    /// The value as a `T`; `None` if it is wrong and now reported.
    pub fn read<T: Parse>(&self, report: &Report) -> Option<T> {
        report.ok(T::parse(&self.value()).map_err(|fault| fault.at(&self.span)))
    }

    /// The entries of a table; anything else is reported and has none.
    pub fn entries(&self, report: &Report) -> &[Entry] {
        self.as_table().unwrap_or_else(|| {
            let hint = "write { key = value }, or put the keys under a [heading]";
            let fault = error!(InvalidValue, "expected a table of keys");
            report.push(fault.at(&self.span).hint(hint));
            &[]
        })
    }
}
