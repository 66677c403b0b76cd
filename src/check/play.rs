//! Whether the deck's engine can play its cards, in every variant, and whether its chances hold.

use crate::base::diag::Report;
use crate::deck::Deck;
use crate::play::Rules;

/// Reports what would make `playtest` or `odds` fail. All the deck's cards must have been read.
pub fn check(deck: &Deck, report: &Report) {
    super::chance::check(deck, report);

    let Some(game) = &deck.game else { return };
    let Some(play) = &game.play else { return };
    let read_rules = |variants: &[String]| {
        let options = report.ok(play.options(variants))?;
        Rules::read(deck, game, play, &options, report)
    };
    // Variants share the cards, so a fault in those would be counted once for each.
    if read_rules(&[]).is_some() {
        for name in play.variant_names() {
            read_rules(std::slice::from_ref(name));
        }
    }
}
