//! A TOML document as a tree in which every key and value knows its place.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Value, syntax};
use crate::base::diag::{Report, SourceFile, Span, error};

/// A value, a list or a table, with its place.
#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    kind: NodeKind,
}

#[derive(Clone, Debug)]
enum NodeKind {
    Scalar(Value),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

/// One key of a table.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Arc<str>,
    pub key_span: Span,
    pub node: Node,
}

impl Node {
    /// A file with an error in its syntax is read as empty, and the report then `has_unparsed`.
    pub fn parse(source: &Arc<SourceFile>, report: &Report) -> Self {
        Self::parse_skipping_faults(source, &[], report)
    }

    /// The same, but a faulty line in a table with one of these `headers` is reported and skipped.
    pub fn parse_skipping_faults(
        source: &Arc<SourceFile>,
        headers: &[&str],
        report: &Report,
    ) -> Self {
        let reader = NodeReader { source, report };
        let read = |text: &str| Some(reader.table(DeTable::parse(text).ok()?.get_ref()));
        let mut kind = read(&source.text);
        if kind.is_none() {
            kind = syntax::without_faulty_lines(&source.text, headers).and_then(|text| read(&text));
            for mut fault in syntax::errors(source) {
                fault.is_unparsed = kind.is_none();
                report.push(fault);
            }
        }
        Self {
            span: Span::bytes(source, 0..0),
            kind: kind.unwrap_or(NodeKind::Table(Vec::new())),
        }
    }

    /// A plain value that stands for the text at `span`.
    pub fn scalar(value: impl Into<Value>, span: &Span) -> Self {
        Self {
            span: span.clone(),
            kind: NodeKind::Scalar(value.into()),
        }
    }

    /// A table that stands for the text at `span`.
    pub fn table(entries: Vec<Entry>, span: &Span) -> Self {
        Self {
            span: span.clone(),
            kind: NodeKind::Table(entries),
        }
    }

    /// The text, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            NodeKind::Scalar(value) => value.as_str(),
            _ => None,
        }
    }

    /// The items, if it is a list.
    pub fn as_list(&self) -> Option<&[Node]> {
        match &self.kind {
            NodeKind::List(items) => Some(items),
            _ => None,
        }
    }

    /// The items to change, if it is a list.
    pub fn as_list_mut(&mut self) -> Option<&mut Vec<Node>> {
        match &mut self.kind {
            NodeKind::List(items) => Some(items),
            _ => None,
        }
    }

    /// The entries, if it is a table.
    pub fn as_table(&self) -> Option<&[Entry]> {
        match &self.kind {
            NodeKind::Table(entries) => Some(entries),
            _ => None,
        }
    }

    fn as_table_mut(&mut self) -> Option<&mut Vec<Entry>> {
        match &mut self.kind {
            NodeKind::Table(entries) => Some(entries),
            _ => None,
        }
    }

    /// The items of a list, or a lone value as a list of one.
    pub fn one_or_many(&self) -> &[Node] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    /// A key of a table, with its place and value.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.as_table()?.iter().find(|entry| &*entry.key == key)
    }

    /// The entries of a table, apart from those with these `keys`.
    pub fn entries_except(&self, keys: &[&str]) -> Vec<&Entry> {
        let entries = self.as_table().into_iter().flatten();
        entries.filter(|it| !keys.contains(&&*it.key)).collect()
    }

    /// The value of a table's key.
    pub fn get(&self, key: &str) -> Option<&Node> {
        Some(&self.entry(key)?.node)
    }

    /// The value of a table's key, to change.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let (_, node) = self.pairs_mut().find(|(own, _)| *own == key)?;
        Some(node)
    }

    /// The keys of a table, each with its value to change.
    pub fn pairs_mut(&mut self) -> impl Iterator<Item = (&str, &mut Node)> {
        let entries = self.as_table_mut().into_iter().flatten();
        entries.map(|entry| (&*entry.key, &mut entry.node))
    }

    /// Replaces each text, at any depth, for which `edit` gives another. `edit` is also given
    /// the nearest key above the text, which for this node is `key`.
    pub fn edit_texts(&mut self, key: &str, edit: &impl Fn(&str, &str) -> Option<String>) {
        if let Some(new) = self.as_str().and_then(|text| edit(key, text)) {
            self.kind = NodeKind::Scalar(new.into());
        }
        for item in self.as_list_mut().into_iter().flatten() {
            item.edit_texts(key, edit);
        }
        for (key, value) in self.pairs_mut() {
            value.edit_texts(key, edit);
        }
    }

    /// Adds the entries of another table after its own, even those whose keys it has.
    pub fn append(&mut self, other: Node) {
        if let (NodeKind::Table(entries), NodeKind::Table(more)) = (&mut self.kind, other.kind) {
            entries.extend(more);
        }
    }

    /// Takes a key out of a table.
    pub fn remove(&mut self, key: &str) -> Option<Node> {
        let entries = self.as_table_mut()?;
        let index = entries.iter().position(|entry| &*entry.key == key)?;
        Some(entries.remove(index).node)
    }

    /// Lays `other` over this node: tables merge key by key, and anything else is replaced.
    pub fn merge(&mut self, other: &Node) {
        let (NodeKind::Table(entries), NodeKind::Table(overrides)) = (&mut self.kind, &other.kind)
        else {
            *self = other.clone();
            return;
        };
        for new in overrides {
            match entries.iter_mut().find(|entry| entry.key == new.key) {
                Some(entry) => entry.node.merge(&new.node),
                None => entries.push(new.clone()),
            }
        }
    }

    /// The data without its places, as templates and parsers take it.
    pub fn value(&self) -> Value {
        match &self.kind {
            NodeKind::Scalar(value) => value.clone(),
            NodeKind::List(items) => items.iter().map(Self::value).collect(),
            NodeKind::Table(entries) => {
                Value::from_pairs(entries.iter().map(|e| (e.key.clone(), e.node.value())))
            }
        }
    }
}

struct NodeReader<'a> {
    source: &'a Arc<SourceFile>,
    report: &'a Report,
}

impl NodeReader<'_> {
    fn table(&self, table: &DeTable) -> NodeKind {
        let entries = table.iter().map(|(key, value)| Entry {
            key: key.get_ref().as_ref().into(),
            key_span: Span::bytes(self.source, key.span()),
            node: self.node(value),
        });
        NodeKind::Table(entries.collect())
    }

    fn node(&self, value: &Spanned<DeValue>) -> Node {
        let span = Span::bytes(self.source, value.span());
        let kind = match value.get_ref() {
            DeValue::String(text) => NodeKind::Scalar(text.as_ref().into()),
            DeValue::Integer(digits) => {
                let number = i64::from_str_radix(digits.as_str(), digits.radix());
                self.number(number.ok(), &span)
            }
            DeValue::Float(digits) => {
                let number = digits.as_str().parse::<f64>().ok();
                self.number(number.filter(|number| number.is_finite()), &span)
            }
            DeValue::Boolean(flag) => NodeKind::Scalar((*flag).into()),
            DeValue::Datetime(date) => NodeKind::Scalar(date.to_string().into()),
            DeValue::Array(items) => {
                NodeKind::List(items.iter().map(|item| self.node(item)).collect())
            }
            DeValue::Table(table) => self.table(table),
        };
        Node { span, kind }
    }

    /// A number that is out of range is reported, and read as 1 so that nothing else fails.
    fn number(&self, parsed: Option<impl Into<Value>>, span: &Span) -> NodeKind {
        let Some(number) = parsed else {
            let fault = error!(InvalidValue, "this number is out of range").at(span);
            self.report.push(fault.hint("use a smaller number"));
            return NodeKind::Scalar(1.into());
        };
        NodeKind::Scalar(number.into())
    }
}
