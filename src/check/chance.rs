//! Compares a hand's odds with the `chance` in each of the deck file's `[[checks]]`.

use super::composition::unknown_field;
use crate::base::diag::{Report, Result, Task, error, hint, list};
use crate::deck::{Chance, Deck, Share};
use crate::play::odds;

/// A bound that equals the true chance must not fail on the last bit of a float.
const TOLERANCE: f64 = 1e-12;

/// Reports each `chance` that the true odds fall outside.
pub fn check(deck: &Deck, report: &Report) {
    for check in &deck.checks {
        // The composition check reports unknown fields.
        if let Some(chance) = &check.chance
            && unknown_field(check, deck).is_none()
            && let Err(fault) = compare(deck, chance)
        {
            report.push(fault.at(&chance.span));
        }
    }
}

fn compare(deck: &Deck, chance: &Chance) -> Result<()> {
    for filter in chance.filters() {
        filter.validate(deck)?;
    }
    let Some(hand) = chance.hand.or(odds::usual_hand(deck, 1)) else {
        let fault = error!(MissingValue, "this chance has no hand size");
        return Err(fault.hint("add hand = 5 to it, or to [game]"));
    };

    let found = odds::chance(deck, 1, hand, &chance.conditions)?;
    let (wanted, change) = match (chance.min, chance.max) {
        (Some(min), _) if found < min.0 - TOLERANCE => (format!("at least {min}"), "lower `min`"),
        (_, Some(max)) if found > max.0 + TOLERANCE => (format!("at most {max}"), "raise `max`"),
        _ => return Ok(()),
    };
    let fault = error!(
        FailedCheck,
        "the chance that a hand of {hand} holds {} is {}, but should be {wanted}",
        list(&chance.conditions),
        Share(found)
    );
    let remedy = format!("change the cards' counts, or {change}; ");
    Err(fault.hint(hint![remedy, Task::Odds, " gives such chances"]))
}
