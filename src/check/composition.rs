//! Compares the cards with the deck file's `[[checks]]`, naming those that are missing or extra.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::diag::{Diagnostic, Report, Span, did_you_mean, error, list, plural};
use crate::base::limits;
use crate::deck::{Bounds, Card, Check, Deck, Filter};
use crate::source::{TruthCell, text_of};

/// Reports every way in which the cards break a check, apart from its `chance`.
pub fn check(deck: &Deck, report: &Report) {
    for check in &deck.checks {
        if let Some(unknown) = unknown_field(check, deck) {
            let fault = error!(UnknownName, "unknown field `{unknown}` in a check");
            let fields = deck.cards.iter().flat_map(|card| card.fields.iter());
            let names = BTreeSet::from_iter(fields.map(|field| &*field.name).chain(["count"]));
            let hint = did_you_mean(unknown, &names);
            report.push(fault.at(&check.span).hint(hint));
            continue;
        }

        let run = CheckRun {
            check,
            cards: selected(deck, &check.filter),
            report,
        };
        if let Some((total, span)) = &check.total {
            run.count(Bounds::exactly(*total), span);
        }
        if check.per.is_empty() {
            run.count(check.bounds, &check.span);
        } else {
            run.combinations();
        }
        for card in &run.cards {
            run.required(card);
            run.allowed(card);
        }
        run.unique();
    }
}

/// The first field that the check selects cards by, and that no card has.
pub(super) fn unknown_field<'a>(check: &'a Check, deck: &Deck) -> Option<&'a str> {
    let mut names = check.selects_by().filter(|&name| name != "count");
    names.find(|name| {
        deck.cards
            .iter()
            .all(|card| card.fields.find(name).is_none())
    })
}

/// Markers are left out of totals, unless the check asks for cards by kind or name.
fn selected<'a>(deck: &'a Deck, filter: &Filter) -> Vec<&'a Card> {
    let with_markers = filter.fields().any(|name| matches!(name, "kind" | "name"));
    let is_selected = |card: &&Card| filter.matches(card) && (with_markers || !card.is_marker());
    deck.cards
        .iter()
        .map(|card| &**card)
        .filter(is_selected)
        .collect()
}

/// A field as the deck file gave it, before any edition. Every spelling of true is the same.
fn original(card: &Card, field: &str) -> String {
    let value = card.fields.original(field);
    value.map_or_else(String::new, |value| {
        text_of(&TruthCell::plain(value)).into_owned()
    })
}

/// One value for each field that a check counts by.
type Combination = Vec<String>;

/// The cards that have one combination.
#[derive(Default)]
struct MatchingCards<'a> {
    count: u64,
    cards: Vec<&'a Card>,
}

/// The combination at `index` of the `total` that the axes give. The last axis changes fastest.
fn nth_combination(axes: &[Vec<String>], total: usize, index: usize) -> Combination {
    let mut combination = Vec::new();
    let mut stride = total;
    for axis in axes {
        stride /= axis.len();
        combination.push(axis[index / stride % axis.len()].clone());
    }
    combination
}

/// One check, with the cards that its `where` selects.
struct CheckRun<'a> {
    check: &'a Check,
    cards: Vec<&'a Card>,
    report: &'a Report,
}

impl CheckRun<'_> {
    /// The check's `where`, as words to follow "cards".
    fn scope(&self) -> String {
        if self.check.filter.is_empty() {
            return String::new();
        }
        format!(" with {}", self.check.filter)
    }

    fn blame(&self, card: &Card, field: &str, fault: Diagnostic) {
        let fault = fault.at(card.span_of(field));
        self.report.push(fault.card(card.mention()));
    }

    fn count(&self, bounds: Bounds, span: &Span) {
        let found: u64 = self.cards.iter().map(|card| card.count).sum();
        let difference = match (bounds.missing(found), bounds.extra(found)) {
            (0, 0) => return,
            (0, extra) => format!("{extra} extra"),
            (missing, _) => format!("{missing} missing"),
        };
        let fault = error!(
            FailedCheck,
            "the deck has {}{}, but should have {bounds}: {difference}",
            plural(found, "card"),
            self.scope()
        );
        self.report.push(fault.at(span).hint(self.count_hint()));
    }

    fn count_hint(&self) -> String {
        if self.cards.is_empty() {
            return "add the cards, or check the spelling in `where`".to_owned();
        }
        let cards = self.cards.iter();
        let counted = cards.map(|card| format!("{} x {}", card.count, card.distinct_label()));
        let counted = list(counted);
        format!("change the cards or this check; it counts {counted}")
    }

    /// Compares the count of each combination of the `per` fields with the check's bounds.
    fn combinations(&self) {
        let mut groups = self.groups();
        let axes = self.axes(&groups);
        let total = axes.iter().map(Vec::len).fold(1, usize::saturating_mul);
        let fault = if total == 0 {
            Some(error!(FailedCheck, "this check finds no cards to count"))
        } else {
            let is_too_many = total as u64 > limits::CARDS;
            is_too_many.then(|| error!(Limit, "this check has over 100,000 combinations"))
        };
        if let Some(fault) = fault {
            let hint = "look at its `where` and `per`";
            return self.report.push(fault.at(&self.check.span).hint(hint));
        }

        let mut missing = Vec::new();
        let mut extra = Vec::new();
        for index in 0..total {
            let combination = nth_combination(&axes, total, index);
            let group = groups.remove(&combination);
            let found = group.as_ref().map_or(0, |group| group.count);
            let short = self.check.bounds.missing(found);
            let over = self.check.bounds.extra(found);
            if short > 0 {
                missing.push(format!("{short} x ({})", self.describe(&combination)));
            } else if let Some(group) = group
                && over > 0
            {
                extra.push(self.describe_extra(over, &group, &combination));
            }
        }
        // What is left has a value that is on no axis.
        for (combination, group) in &groups {
            extra.push(self.describe_extra(group.count, group, combination));
        }

        self.report_cards("missing", &missing);
        self.report_cards("extra", &extra);
    }

    fn groups(&self) -> BTreeMap<Combination, MatchingCards<'_>> {
        let mut groups = BTreeMap::new();
        for card in &self.cards {
            let values = self
                .check
                .per
                .iter()
                .map(|(field, _)| original(card, field));
            let group: &mut MatchingCards = groups.entry(values.collect()).or_default();
            group.count += card.count;
            group.cards.push(card);
        }
        groups
    }

    /// The values of each `per` field: those that the check declares, or else those on the cards.
    fn axes(&self, groups: &BTreeMap<Combination, MatchingCards>) -> Vec<Vec<String>> {
        let mut axes = Vec::new();
        for (index, (_, declared)) in self.check.per.iter().enumerate() {
            let on_cards = BTreeSet::from_iter(groups.keys().map(|values| &values[index]));
            // `per = { rare = ["TRUE"] }` means the true cells, unless some card has that word.
            let spelt_as_on_cards = |value: &String| match TruthCell::read(value) {
                Some(truth) if !on_cards.contains(value) => truth.is_true().to_string(),
                _ => value.clone(),
            };
            let filled = on_cards.iter().copied().filter(|value| !value.is_empty());
            axes.push(match declared {
                Some(values) => values.iter().map(spelt_as_on_cards).collect(),
                None => filled.cloned().collect(),
            });
        }
        axes
    }

    /// As in "suit = red, rank = 3".
    fn describe(&self, combination: &[String]) -> String {
        let mut pairs = Vec::new();
        for ((field, _), value) in self.check.per.iter().zip(combination) {
            let value = if value.is_empty() { "nothing" } else { value };
            pairs.push(format!("{field} = {value}"));
        }
        pairs.join(", ")
    }

    /// Names only cards that are surely extra. Of several with one combination, any might be.
    fn describe_extra(&self, count: u64, group: &MatchingCards, combination: &[String]) -> String {
        let values = self.describe(combination);
        let quoted = |card: &&Card| format!("\"{}\"", card.mention());
        let names = group.cards.iter().map(quoted);
        match group.cards.as_slice() {
            [card] => format!("{count} x \"{}\" ({values})", card.name),
            _ if count == group.count => format!("{count} x ({values}: {})", list(names)),
            [_, _] | [_, _, _] => format!("{count} x ({values}: one of {})", list(names)),
            _ => format!("{count} x ({values})"),
        }
    }

    fn report_cards(&self, what: &str, cards: &[String]) {
        if cards.is_empty() {
            return;
        }
        let fault = error!(FailedCheck, "{what} cards: {}", list(cards));
        let hint = format!(
            "the cards{} should have {} of each {}",
            self.scope(),
            self.check.bounds,
            list(self.check.per.iter().map(|(field, _)| field))
        );
        self.report.push(fault.at(&self.check.span).hint(hint));
    }

    fn required(&self, card: &Card) {
        for field in &self.check.required {
            if field == "count" || card.fields.original(field).is_some() {
                continue;
            }
            let fault = error!(FailedCheck, "the field `{field}` is missing");
            let hint = format!("the check at {} requires it", self.check.span);
            self.blame(card, field, fault.hint(hint));
        }
    }

    fn allowed(&self, card: &Card) {
        for allowed in &self.check.allowed {
            if allowed.matches(card) {
                continue;
            }
            for field in allowed.fields() {
                if card.fields.filled(field).is_none() {
                    continue;
                }
                let value = original(card, field);
                let fault = error!(FailedCheck, "{field} = {value} is not allowed");
                let hint = format!("the check at {} allows {allowed}", self.check.span);
                self.blame(card, field, fault.hint(hint));
            }
        }
    }

    fn unique(&self) {
        let fields = &self.check.unique;
        let Some(first_field) = fields.first() else {
            return;
        };
        let mut seen = BTreeMap::new();
        for card in &self.cards {
            let values: Vec<String> = fields.iter().map(|field| original(card, field)).collect();
            if values.iter().all(String::is_empty) {
                continue;
            }
            let Some(earlier) = seen.insert(values.clone(), card) else {
                continue;
            };
            let fault = error!(
                FailedCheck,
                "duplicate {}: `{}` is not unique",
                list(fields),
                values.join(" ").trim()
            );
            let hint = format!(
                "it is also at {}; for copies of one card, use `count`",
                earlier.span_of(first_field)
            );
            self.blame(card, first_field, fault.hint(hint));
        }
    }
}
