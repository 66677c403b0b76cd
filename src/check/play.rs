//! Whether the deck's engine can play its cards, in every variant, and whether its chances hold.

use crate::base::diag::Report;
use crate::deck::{Deck, Game, Play};
use crate::play::Rules;

/// Reports what `playtest` and `odds` would trip on. A deck with unread cards is left alone.
pub fn check(deck: &Deck, report: &Report) {
    if !deck.complete {
        return;
    }
    super::chance::check(deck, report);

    let Some(game) = &deck.game else { return };
    let Some(play) = &game.play else { return };
    // Variants share the cards, so a fault in those would be counted once for each.
    if read_rules(deck, game, play, &[], report).is_none() {
        return;
    }
    for name in play.variant_names() {
        read_rules(deck, game, play, std::slice::from_ref(name), report);
    }
}

fn read_rules(
    deck: &Deck,
    game: &Game,
    play: &Play,
    variants: &[String],
    report: &Report,
) -> Option<Rules> {
    let options = report.ok(play.options(variants))?;
    Rules::read(deck, game, play, &options, report)
}
