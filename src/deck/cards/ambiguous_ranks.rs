//! Finds the ranks that can be misread on a card that is held upside down.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::card::Card;
use crate::source::Value;

/// What templates see as `deck.ambiguous_ranks`.
pub fn of(cards: &[Arc<Card>]) -> Value {
    let ranks = BTreeSet::from_iter(cards.iter().map(|card| card.text("rank")));
    Value::from_iter(ambiguous(&ranks.iter().map(|rank| &**rank).collect()))
}

/// Those of `ranks` that read as another of them when they are turned round, such as 6 and 9.
fn ambiguous<'a>(ranks: &BTreeSet<&'a str>) -> Vec<&'a str> {
    let is_ambiguous = |rank: &&str| {
        upside_down(rank).is_some_and(|other| other != *rank && ranks.contains(&*other))
    };
    ranks.iter().copied().filter(is_ambiguous).collect()
}

/// The rank as it reads upside down, or `None` if that is no number.
fn upside_down(rank: &str) -> Option<String> {
    let turned = |digit| match digit {
        '6' => Some('9'),
        '9' => Some('6'),
        '0' | '1' | '8' => Some(digit),
        _ => None,
    };
    rank.chars().rev().map(turned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn among<'a>(ranks: &[&'a str]) -> Vec<&'a str> {
        ambiguous(&ranks.iter().copied().collect())
    }

    #[test]
    fn a_rank_is_ambiguous_only_beside_the_one_that_it_turns_into() {
        assert_eq!(among(&["1", "6", "8", "9", "10", "K", ""]), ["6", "9"]);
        assert_eq!(among(&["68", "69", "86", "89", "96"]), ["68", "89"]);
        assert!(among(&["5", "6", "7"]).is_empty());
    }
}
