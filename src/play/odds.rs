//! Exact chances that a dealt hand meets conditions: the multivariate hypergeometric distribution.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::cards::intern;
use crate::base::diag::{Diagnostic, Result, error, plural};
use crate::deck::{Bounds, Condition, Deck, Filter, Hand};

/// Terms that one question may add up, which keeps it to seconds and to modest memory.
const MOST_TERMS: usize = 3_000_000;

/// The game's hand. When all the cards are dealt, that is the smallest hand of the fewest players.
pub fn usual_hand(deck: &Deck, copies: u64) -> Option<u64> {
    let game = deck.game.as_ref()?;
    match game.hand? {
        Hand::Cards(cards) => Some(cards),
        Hand::All => {
            let dealt = (deck.total() * copies).saturating_sub(game.reserve);
            Some((dealt / game.players.start()).max(1))
        }
    }
}

/// How many of the cards dealt from `copies` decks match.
pub fn matching(deck: &Deck, copies: u64, filter: &Filter) -> u64 {
    let cards = deck.dealt().filter(|card| filter.matches(card));
    cards.map(|card| card.count * copies).sum()
}

/// The cards that have one value in a field, and their odds.
#[derive(Serialize)]
pub struct GroupOdds {
    pub field: &'static str,
    pub value: String,
    pub matching: u64,
    /// How many of them a hand holds on average.
    pub average: f64,
    pub probability: f64,
}

/// The chance of a number within `bounds` of each kind and each suit, or else of each name.
pub fn by_group(deck: &Deck, copies: u64, hand: u64, bounds: Bounds) -> Result<Vec<GroupOdds>> {
    let mut groups = groups_by("kind", deck, copies);
    groups.extend(groups_by("suit", deck, copies));
    if groups.is_empty() {
        groups = groups_by("name", deck, copies);
    }
    let total = deck.total() * copies;
    // Groups of one size share an answer, and a large deck has many of them.
    let mut chances = BTreeMap::new();
    for group in &mut groups {
        group.probability = match chances.get(&group.matching) {
            Some(&known) => known,
            None => simple_chance(total, group.matching, hand, bounds)?,
        };
        chances.insert(group.matching, group.probability);
        group.average = (hand * group.matching) as f64 / total as f64;
    }
    Ok(groups)
}

/// Counts the cards with each value of a field, whatever its case, in the deck's order.
fn groups_by(field: &'static str, deck: &Deck, copies: u64) -> Vec<GroupOdds> {
    let mut groups = Vec::new();
    let mut seen = FxHashMap::default();
    for card in deck.dealt().filter(|it| it.fields.filled(field).is_some()) {
        let value = card.text(field).into_owned();
        let index = intern(&mut seen, value.to_lowercase());
        if index == groups.len() {
            groups.push(GroupOdds {
                field,
                value,
                matching: 0,
                average: 0.0,
                probability: 0.0,
            });
        }
        groups[index].matching += card.count * copies;
    }
    groups
}

/// The chance that one hand meets all the conditions. A card counts towards each that it matches.
pub fn chance(deck: &Deck, copies: u64, hand: u64, conditions: &[Condition]) -> Result<f64> {
    let mut classes = Classes::new();
    for card in deck.dealt() {
        let matches = conditions.iter().map(|it| it.filter.matches(card));
        *classes.entry(matches.collect()).or_default() += card.count * copies;
    }
    let bounds: Vec<Bounds> = conditions.iter().map(|each| each.bounds).collect();
    joint(&classes, hand, &bounds)
}

/// The chance that a hand from `total` cards holds a number within `bounds` of `wanted` ones.
fn simple_chance(total: u64, wanted: u64, hand: u64, bounds: Bounds) -> Result<f64> {
    let classes = Classes::from([(vec![false], total - wanted), (vec![true], wanted)]);
    joint(&classes, hand, &[bounds])
}

/// The number of cards in each class. A class is the cards that match the same conditions, so no
/// two overlap even where the conditions do.
type Classes = BTreeMap<Vec<bool>, u64>;

/// A hand that is partly dealt.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PartialHand {
    to_deal: u64,
    /// The cards so far that count towards each condition.
    counts: Vec<u64>,
}

impl PartialHand {
    /// This hand with `dealt` more cards, from the class that `matches` those conditions.
    fn with(&self, dealt: u64, matches: &[bool], bounds: &[Bounds]) -> Self {
        let mut counts = self.counts.clone();
        for (condition, count) in counts.iter_mut().enumerate() {
            if matches[condition] {
                *count = settling_count(bounds[condition]).min(*count + dealt);
            }
        }
        Self {
            to_deal: self.to_deal - dealt,
            counts,
        }
    }

    fn meets(&self, bounds: &[Bounds]) -> bool {
        let mut counts = self.counts.iter().zip(bounds);
        counts.all(|(&count, bounds)| bounds.missing(count) == 0 && bounds.extra(count) == 0)
    }
}

/// Counts past the one that settles a condition are merged with it, which keeps the hands few.
fn settling_count(bounds: Bounds) -> u64 {
    match bounds.max {
        Some(max) => max.saturating_add(1),
        None => bounds.min.unwrap_or(0),
    }
}

/// Deals from one class at a time, keeping the chance of every hand that could have come so far.
fn joint(classes: &Classes, hand: u64, bounds: &[Bounds]) -> Result<f64> {
    let mut left: u64 = classes.values().sum();
    if hand > left || hand == 0 {
        return Err(cannot_deal(hand, left));
    }

    let empty = PartialHand {
        to_deal: hand,
        counts: vec![0; bounds.len()],
    };
    let mut hands = BTreeMap::from([(empty, 1.0)]);
    let mut work = 0;
    for (matches, &size) in classes {
        if !matches.contains(&true) {
            continue;
        }
        let mut next = BTreeMap::new();
        for (partial, so_far) in hands {
            let terms = hypergeometric(left, size, partial.to_deal);
            work += terms.len();
            if work > MOST_TERMS {
                let fault = error!(
                    Limit,
                    "these conditions have too many cases to work out exactly"
                );
                return Err(fault.hint("ask about a smaller hand, or fewer conditions"));
            }
            for (dealt, chance) in terms {
                let larger = partial.with(dealt, matches, bounds);
                *next.entry(larger).or_default() += so_far * chance;
            }
        }
        hands = next;
        left -= size;
    }
    Ok(share_that_meets(&hands, bounds))
}

fn cannot_deal(hand: u64, cards: u64) -> Diagnostic {
    let hint = match cards {
        0 => "markers are never dealt".to_owned(),
        _ => format!("use a hand of 1 to {cards}"),
    };
    let cards = plural(cards, "card");
    error!(CannotDeal, "a hand of {hand} cannot be dealt from {cards}").hint(hint)
}

fn share_that_meets(hands: &BTreeMap<PartialHand, f64>, bounds: &[Bounds]) -> f64 {
    let mut met = 0.0;
    let mut missed = 0.0;
    for (hand, chance) in hands {
        if hand.meets(bounds) {
            met += chance;
        } else {
            missed += chance;
        }
    }
    // Dividing makes a certainty exactly 1, whatever the sums lost in rounding.
    met / (met + missed)
}

/// The chance of each number of `wanted` cards in a hand. Terms are worked out from the likeliest
/// by their ratios, since the binomials themselves would overflow.
fn hypergeometric(total: u64, wanted: u64, hand: u64) -> Vec<(u64, f64)> {
    let others = total - wanted;
    let fewest = hand.saturating_sub(others);
    let most = hand.min(wanted);
    let likeliest = ((hand + 1) * (wanted + 1) / (total + 2)).clamp(fewest, most);
    // How many times as likely k + 1 cards are as k.
    let rise =
        |k: u64| ((wanted - k) * (hand - k)) as f64 / ((k + 1) * (others + k + 1 - hand)) as f64;

    let mut terms = Vec::new();
    let mut term = 1.0;
    for k in (fewest..likeliest).rev() {
        term /= rise(k);
        if term < f64::MIN_POSITIVE {
            break;
        }
        terms.push((k, term));
    }
    term = 1.0;
    terms.push((likeliest, term));
    for k in likeliest..most {
        term *= rise(k);
        if term < f64::MIN_POSITIVE {
            break;
        }
        terms.push((k + 1, term));
    }

    let sum: f64 = terms.iter().map(|(_, term)| term).sum();
    for (_, term) in &mut terms {
        *term /= sum;
    }
    terms
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn at_least(min: u64) -> Bounds {
        Bounds {
            min: Some(min),
            max: None,
        }
    }

    /// Goes through every hand, each as a set of bits. `cards` says which conditions each matches.
    fn by_counting(cards: &[Vec<bool>], hand: u32, bounds: &[Bounds]) -> f64 {
        let mut hands = 0;
        let mut met = 0;
        for held in 0..1u32 << cards.len() {
            if held.count_ones() != hand {
                continue;
            }
            let mut meets = true;
            for (condition, bounds) in bounds.iter().enumerate() {
                let mut count = 0;
                for (card, matches) in cards.iter().enumerate() {
                    count += u64::from(held >> card & 1 == 1 && matches[condition]);
                }
                meets &= bounds.min.unwrap() <= count && count <= bounds.max.unwrap_or(u64::MAX);
            }
            hands += 1;
            met += u32::from(meets);
        }
        f64::from(met) / f64::from(hands)
    }

    proptest! {
        #[test]
        fn overlapping_conditions_agree_with_counting_every_hand(
            cards in prop::collection::vec(prop::collection::vec(any::<bool>(), 3), 1..12),
            hand in any::<prop::sample::Index>(),
            limits in prop::collection::vec((0..3u64, prop::option::of(0..4u64)), 3),
        ) {
            let hand = hand.index(cards.len()) as u32 + 1;
            let mut bounds = Vec::new();
            for (min, more) in limits {
                bounds.push(Bounds { min: Some(min), max: more.map(|more| min + more) });
            }
            let mut classes = Classes::new();
            for card in &cards {
                *classes.entry(card.clone()).or_default() += 1;
            }

            let counted = by_counting(&cards, hand, &bounds);
            let worked_out = joint(&classes, hand.into(), &bounds).unwrap();
            prop_assert!((worked_out - counted).abs() < 1e-12, "{worked_out} is not {counted}");
        }
    }

    #[test]
    fn the_largest_deck_does_not_overflow() {
        // With an odd hand from two equal halves, each half is as likely to be the majority.
        let majority = simple_chance(100_000, 50_000, 49_999, at_least(25_000)).unwrap();
        assert!((majority - 0.5).abs() < 1e-12);
        let one_card = simple_chance(100_000, 1, 30_000, at_least(1)).unwrap();
        assert!((one_card - 0.3).abs() < 1e-12);
    }

    #[test]
    fn a_tiny_chance_keeps_its_digits() {
        let all_thirteen_spades = simple_chance(52, 13, 13, at_least(13)).unwrap();
        assert!((all_thirteen_spades * 635_013_559_600.0 - 1.0).abs() < 1e-12);
    }

    #[test]
    fn certain_and_impossible_hands_are_exactly_one_and_zero() {
        assert_eq!(simple_chance(56, 28, 29, at_least(1)).unwrap(), 1.0);
        assert_eq!(simple_chance(56, 2, 8, at_least(3)).unwrap(), 0.0);
    }
}
