//! `[[checks]]`: what the deck file says that the deck must hold.

mod chance;

use std::fmt;

use super::Filter;
use super::cards::each::EachAxis;
use crate::base::diag::{Report, Span, error};
use crate::source::{KeySlot, MapOf, Node, Section, Texts, Value, section, text_of};
use chance::ChanceTable;

pub use chance::{Chance, Condition, Share};

section! {
    /// One check, as written.
    pub struct CheckTable {
        /// Check only the cards with these values
        r#where: MapOf<Value>,
        /// There are exactly this many cards
        total: u64,
        /// Count each combination of these fields separately
        per: Value,
        /// Exactly this many
        count: u64,
        /// At least this many
        min: u64,
        /// At most this many
        max: u64,
        /// No two distinct cards share a value of these fields; true means name
        unique: Value,
        /// Every card has these fields
        required: Texts,
        /// The values that each field may have
        allowed: MapOf<Value>,
        /// Bounds on the chance that a hand holds the cards in `where`
        chance: ChanceTable<'a>,
    }
    Section::closed("check", "[[checks]]")
}

/// What must be true of the cards that match a filter.
pub struct Check {
    pub filter: Filter,
    pub total: Option<(u64, Span)>,
    /// The fields to count by, each with its values if the check declares them.
    pub per: Vec<(String, Option<Vec<String>>)>,
    pub bounds: Bounds,
    pub unique: Vec<String>,
    pub required: Vec<String>,
    /// A filter for each field, which every value of that field must match.
    pub allowed: Vec<Filter>,
    pub chance: Option<Chance>,
    pub span: Span,
}

/// How many there may be. Both ends are included.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub min: Option<u64>,
    pub max: Option<u64>,
}

impl Bounds {
    /// Bounds that only `count` meets.
    pub fn exactly(count: u64) -> Self {
        Self {
            min: Some(count),
            max: Some(count),
        }
    }

    fn is_bounded(self) -> bool {
        self.min.is_some() || self.max.is_some()
    }

    /// How far `found` falls short.
    pub fn missing(self, found: u64) -> u64 {
        self.min.unwrap_or(0).saturating_sub(found)
    }

    /// How far `found` goes over.
    pub fn extra(self, found: u64) -> u64 {
        found.saturating_sub(self.max.unwrap_or(u64::MAX))
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.min, self.max) {
            (Some(min), Some(max)) if min == max => write!(f, "{min}"),
            (Some(min), Some(max)) => write!(f, "{min} to {max}"),
            (None, Some(max)) => write!(f, "at most {max}"),
            (min, None) => write!(f, "at least {}", min.unwrap_or(0)),
        }
    }
}

impl Check {
    /// Reports each fault, and reads what it can.
    pub(super) fn read(table: &CheckTable, report: &Report) -> Self {
        let span = table.node.span.clone();
        let per = read_per(&table.per, report);
        let mut bounds = read_bounds(table, report);
        if !per.is_empty() && !bounds.is_bounded() {
            bounds.min = Some(1);
        }
        let unique = read_unique(&table.unique);
        let allowed = table.allowed.entries().chunks(1);
        let is_table = table.node.as_table().is_some();
        if is_table && table.node.entries_except(&[table.r#where.name]).is_empty() {
            let hint = "add total, count, min, max, per, unique, required, allowed or chance";
            let fault = error!(MissingValue, "this check checks nothing");
            report.push(fault.at(&span).hint(hint));
        }
        Self {
            filter: Filter::from_entries(table.r#where.entries()),
            total: table.total.spanned(),
            per,
            bounds,
            unique,
            required: table.required.texts(),
            allowed: allowed.map(Filter::from_entries).collect(),
            chance: Chance::read(table, report),
            span,
        }
    }

    /// The fields that the check picks or counts cards by, which some card must have.
    pub fn selects_by(&self) -> impl Iterator<Item = &str> {
        let counted = self.per.iter().map(|(name, _)| name).chain(&self.unique);
        let others = self
            .allowed
            .iter()
            .chain(self.chance.iter().flat_map(Chance::filters));
        let own = self.filter.fields().chain(counted.map(String::as_str));
        own.chain(others.flat_map(Filter::fields))
    }
}

/// Names of fields, or a table that gives each field's values too.
fn read_per(per: &KeySlot<Value>, report: &Report) -> Vec<(String, Option<Vec<String>>)> {
    let Some(entries) = per.node.and_then(Node::as_table) else {
        let names = per.one_or_many::<String>().filter_map(|name| name.get());
        return names.map(|name| (name, None)).collect();
    };
    let mut fields = Vec::new();
    for entry in entries {
        if let Some(axis) = report.ok(EachAxis::read(entry)) {
            let values = axis.values.iter().map(|(it, _)| text_of(it).into_owned());
            fields.push((axis.name.to_string(), Some(values.collect())));
        }
    }
    fields
}

fn read_bounds(table: &CheckTable, report: &Report) -> Bounds {
    let bounds = Bounds {
        min: table.min.get(),
        max: table.max.get(),
    };
    let Some(count) = table.count.get() else {
        return bounds;
    };
    if bounds.is_bounded() {
        let both = error!(Conflict, "`count` is set together with `min` or `max`");
        report.push(both.at(&table.node.span).hint("keep one or the other"));
    }
    Bounds::exactly(count)
}

fn read_unique(unique: &KeySlot<Value>) -> Vec<String> {
    let mut fields = Vec::new();
    for name in unique.one_or_many::<String>().filter_map(|name| name.get()) {
        match name.as_str() {
            "false" => {}
            "true" => fields.push("name".to_owned()),
            _ => fields.push(name),
        }
    }
    fields
}
