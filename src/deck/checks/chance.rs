//! A check's `chance`: how likely a hand must be to hold certain cards.

use std::fmt;

use super::{Bounds, CheckTable};
use crate::base::diag::{Report, Result, Span, error, plural};
use crate::deck::Filter;
use crate::source::{KeySlot, ListOf, MapOf, Parse, Section, Value, section, text_of};

section! {
    /// A check's `chance`, as written.
    pub struct ChanceTable {
        /// The lowest chance allowed, as 90% or 0.9
        min: Share,
        /// The highest chance allowed
        max: Share,
        /// The cards in the hand; by default the game's
        hand: u64,
        /// The hand holds this many of the cards, or more
        at_least: u64,
        /// The hand holds this many of the cards, or fewer
        at_most: u64,
        /// Further conditions that the same hand must meet
        and: ListOf<ConditionTable<'a>>,
    }
    Section::closed("chance", "a check's chance")
}

section! {
    /// One of a chance's further conditions.
    pub struct ConditionTable {
        /// The cards that the condition counts
        r#where: MapOf<Value>,
        /// As in a check's chance
        at_least: u64,
        /// As in a check's chance
        at_most: u64,
    }
    Section::closed("condition", "a chance's condition")
}

/// Bounds on the chance that one hand meets every condition.
pub struct Chance {
    /// The first counts the cards in the check's own `where`.
    pub conditions: Vec<Condition>,
    pub hand: Option<u64>,
    pub min: Option<Share>,
    pub max: Option<Share>,
    pub span: Span,
}

/// A set of cards, and how many of them a hand must hold.
#[derive(Clone)]
pub struct Condition {
    pub filter: Filter,
    pub bounds: Bounds,
}

/// A proportion from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Share(pub f64);

impl Chance {
    /// `None` if the check has no chance, or one with a fault that is now reported.
    pub fn read(check: &CheckTable, report: &Report) -> Option<Self> {
        let table = check.chance.table()?;
        // Anything but a table is already reported.
        table.node.as_table()?;
        let span = table.node.span.clone();
        let min = table.min.get();
        let max = table.max.get();
        if !table.min.is_set() && !table.max.is_set() {
            let hint = "add min = \"90%\", or a max";
            let fault = error!(MissingValue, "this chance has no bounds");
            report.push(fault.at(&span).hint(hint));
        } else if min.zip(max).is_some_and(|(min, max)| min > max) {
            let fault = error!(InvalidValue, "`min` is above `max`");
            report.push(fault.at(&span).hint("swap them"));
        }

        let read = |cards, at_least, at_most| Condition::read(cards, at_least, at_most, report);
        let further = table.and.tables();
        let mut conditions = vec![read(&check.r#where, &table.at_least, &table.at_most)];
        for and in &further {
            conditions.push(read(&and.r#where, &and.at_least, &and.at_most));
        }
        let hand = table.hand.get();
        Some(Self {
            conditions: conditions.into_iter().collect::<Option<_>>()?,
            hand,
            min,
            max,
            span,
        })
    }

    /// The cards that each condition counts.
    pub fn filters(&self) -> impl Iterator<Item = &Filter> {
        self.conditions.iter().map(|condition| &condition.filter)
    }
}

impl Condition {
    /// With neither bound, it asks for at least one card.
    pub fn new(filter: Filter, at_least: Option<u64>, max: Option<u64>) -> Result<Self> {
        if let (Some(min), Some(max)) = (at_least, max)
            && min > max
        {
            let fault = error!(
                InvalidValue,
                "no hand holds at least {min} and at most {max}"
            );
            return Err(fault.hint("swap the two numbers"));
        }
        let min = at_least.or(max.is_none().then_some(1));
        let bounds = Bounds { min, max };
        Ok(Self { filter, bounds })
    }

    fn read(
        cards: &KeySlot<MapOf<Value>>,
        at_least: &KeySlot<u64>,
        at_most: &KeySlot<u64>,
        report: &Report,
    ) -> Option<Self> {
        if !cards.is_set() {
            let hint = "name the cards, as in where = { kind = \"action\" }";
            let fault = error!(MissingValue, "a chance needs a `where`");
            report.push(fault.at(cards.span()).hint(hint));
        }
        let filter = Filter::from_entries(cards.entries());
        let condition = Self::new(filter, at_least.get(), at_most.get());
        report.ok(condition.map_err(|fault| fault.at(at_most.span())))
    }

    /// "at least 2 cards", "exactly 1 card".
    pub fn quantity(&self) -> String {
        match (self.bounds.min.unwrap_or(0), self.bounds.max) {
            (_, Some(0)) => "no cards".to_owned(),
            (min, Some(max)) if min == max => format!("exactly {}", plural(max, "card")),
            (0, Some(max)) => format!("at most {}", plural(max, "card")),
            (min, Some(max)) => format!("{min} to {max} cards"),
            (min, None) => format!("at least {}", plural(min, "card")),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} with {}", self.quantity(), self.filter)
    }
}

impl Parse for Share {
    fn parse(value: &Value) -> Result<Self> {
        let text = text_of(value);
        let (digits, whole) = match text.trim().strip_suffix('%') {
            Some(digits) => (digits, 100.0),
            None => (&*text, 1.0),
        };
        if let Ok(number) = digits.trim().parse::<f64>()
            && (0.0..=1.0).contains(&(number / whole))
        {
            return Ok(Self(number / whole));
        }
        let hint = "write a percentage such as \"90%\", or a number from 0 to 1";
        Err(error!(InvalidValue, "`{text}` is not a chance").hint(hint))
    }
}

/// A percentage that never rounds a possible thing to 0% or an uncertain one to 100%.
impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 * 100.0 {
            percent if percent > 0.0 && percent < 0.005 => f.write_str("<0.01%"),
            percent if (99.995..100.0).contains(&percent) => f.write_str(">99.99%"),
            percent => write!(f, "{percent:.2}%"),
        }
    }
}
