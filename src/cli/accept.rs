//! What a failure of `--strict` says about accepting its warnings.

use std::collections::{BTreeMap, BTreeSet};

use super::console::one_line;
use crate::base::diag::{Diagnostic, Report, Severity};
use crate::deck::Deck;
use crate::plan::Plan;

/// An entry for more cards than this accepts its kind everywhere, and says so.
const MOST_CARDS: usize = 12;

/// How to accept the report's warnings. `None` if no deck could accept any of them.
pub fn advice(plans: &[Plan], report: &Report) -> Option<String> {
    let found = report.take();
    let entries = entries_for(&found);
    report.extend(found);
    // A rulebook has no deck file.
    let is_rulebook = |plan: &Plan| plan.project.deck.rulebook.is_some();
    if entries.is_empty() || plans.iter().all(is_rulebook) {
        return None;
    }
    let step = match plans {
        [plan] => where_to_paste(&plan.project.deck, &entries),
        _ => "check each deck alone for the `accept` that lets them pass.".to_owned(),
    };
    Some(format!("If they are as you mean them, {step}"))
}

fn where_to_paste(deck: &Deck, entries: &str) -> String {
    // An edition may give its cards names that the deck does not know.
    let (place, list) = if deck.id == deck.base_id {
        ("at the top of the deck file", "the deck's `accept`")
    } else {
        let list = "the edition's `accept`, which replaces the deck's";
        ("in the edition's table", list)
    };
    if deck.accepted.is_empty() {
        format!("put this {place}:\naccept = [\n{entries}]")
    } else {
        format!("add this to {list}:\n{}", entries.trim_end())
    }
}

/// A line of TOML for each kind of warning.
fn entries_for(found: &[Diagnostic]) -> String {
    let mut by_kind = BTreeMap::<&str, Vec<&Diagnostic>>::new();
    for fault in found {
        let can_be_accepted = !fault.kind.is_about_the_run() && !fault.is_excused;
        if fault.severity == Severity::Warning && can_be_accepted {
            by_kind.entry(fault.kind.name()).or_default().push(fault);
        }
    }
    let line = |(kind, all): (_, Vec<_>)| match cards_of(&all) {
        Some(cards) => format!("  {{ kind = \"{kind}\", cards = {cards} }},\n"),
        None => format!("  {{ kind = \"{kind}\" }}, # everywhere, even on cards added later\n"),
    };
    by_kind.into_iter().map(line).collect()
}

/// The names of the warnings' cards, unless there are too many or a warning is on no card.
fn cards_of(warnings: &[&Diagnostic]) -> Option<toml_edit::Array> {
    let cards = warnings.iter().flat_map(|fault| &fault.cards);
    let names = BTreeSet::from_iter(cards.map(|card| one_line(&card.name)));
    let are_on_cards = warnings.iter().all(|fault| !fault.cards.is_empty());
    (are_on_cards && names.len() <= MOST_CARDS).then(|| names.into_iter().collect())
}
