//! What a failure of `--strict` says about accepting its warnings.

use std::collections::{BTreeMap, BTreeSet};

use super::console::one_line;
use crate::base::diag::{Diagnostic, Report, Severity};
use crate::plan::Plan;

/// An entry for more cards than this accepts its kind everywhere.
const MOST_CARDS: usize = 12;

/// How to accept the report's warnings. `None` if no deck could accept any of them.
pub fn advice(plans: &[Plan], report: &Report) -> Option<String> {
    let found = report.take();
    let entries = entries_for(&found);
    report.extend(found);
    if entries.is_empty() {
        return None;
    }
    let start = "If they are as you mean them,";
    Some(match plans {
        [plan] if plan.project.deck.accepted.is_empty() => {
            format!("{start} put this at the top of the deck file:\naccept = [\n{entries}]")
        }
        [_] => format!(
            "{start} add this to the deck's `accept`:\n{}",
            entries.trim_end()
        ),
        _ => format!("{start} check each deck alone for the `accept` that lets them pass."),
    })
}

/// A line of TOML for each kind of warning.
fn entries_for(found: &[Diagnostic]) -> String {
    let mut by_kind = BTreeMap::<&str, Vec<&Diagnostic>>::new();
    for fault in found {
        if fault.severity == Severity::Warning && !fault.kind.is_about_the_run() {
            by_kind.entry(fault.kind.name()).or_default().push(fault);
        }
    }
    let line = |(kind, all): (_, Vec<_>)| format!("  {{ kind = \"{kind}\"{} }},\n", cards_of(&all));
    by_kind.into_iter().map(line).collect()
}

/// The key that names the warnings' cards, or "" if naming them would not do.
fn cards_of(warnings: &[&Diagnostic]) -> String {
    let cards = warnings.iter().flat_map(|fault| &fault.cards);
    let names = BTreeSet::from_iter(cards.map(|card| one_line(&card.name)));
    if names.len() > MOST_CARDS || warnings.iter().any(|fault| fault.cards.is_empty()) {
        return String::new();
    }
    format!(", cards = {}", toml_edit::Array::from_iter(names))
}
