//! The lists and ranges of `each`, and of a check's `per`.

use std::sync::Arc;

use super::card::{Field, Fields};
use super::expand::too_many_cards;
use crate::base::diag::{Result, Span, error};
use crate::base::limits;
use crate::source::{Entry, Node, Value, integer_range};

/// A field and the values that it takes in turn.
pub struct EachAxis {
    pub name: Arc<str>,
    pub values: Vec<(Value, Span)>,
}

impl EachAxis {
    /// Reads a list, a range, or a list with ranges in it.
    pub fn read(entry: &Entry) -> Result<Self> {
        let mut axis = Self {
            name: entry.key.clone(),
            values: Vec::new(),
        };
        for node in entry.node.one_or_many() {
            axis.add(node).map_err(|fault| fault.at(&node.span))?;
        }
        if axis.values.is_empty() {
            let empty = error!(InvalidValue, "`{}` has no values", entry.key);
            return Err(empty.at(&entry.node.span).hint("list at least one"));
        }
        Ok(axis)
    }

    fn add(&mut self, node: &Node) -> Result<()> {
        let text = node.as_str().unwrap_or_default();
        if let Some(range) = integer_range(text).filter(|range| !range.is_empty()) {
            let room = limits::CARDS.saturating_sub(self.values.len() as u64);
            if range.end().abs_diff(*range.start()) >= room {
                return Err(too_many_cards());
            }
            self.values
                .extend(range.map(|number| (number.into(), node.span.clone())));
        } else if looks_like_range(text) {
            let hint = "write whole numbers, low end first, as in \"1..7\"; \
                        the limit is 100,000 cards";
            return Err(error!(InvalidValue, "`{text}` is not a range").hint(hint));
        } else {
            self.values.push((node.value(), node.span.clone()));
        }
        Ok(())
    }
}

fn looks_like_range(text: &str) -> bool {
    text.contains("..") && text.starts_with(|c: char| c.is_ascii_digit() || c == '-')
}

/// How many ways there are to take one value from each axis.
pub fn combinations(axes: &[EachAxis]) -> usize {
    let lengths = axes.iter().map(|axis| axis.values.len());
    lengths.fold(1, usize::saturating_mul)
}

/// Gives `card` the values of the combination at `index`. The last axis changes fastest.
pub fn set_combination(card: &mut Fields, axes: &[EachAxis], index: usize) {
    let mut stride = combinations(axes);
    for axis in axes {
        stride /= axis.values.len();
        let (value, span) = &axis.values[index / stride % axis.values.len()];
        card.set(Field::new(axis.name.clone(), value.clone(), span));
    }
}
