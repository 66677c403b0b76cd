//! Whether there are enough cards to deal.

use serde::Serialize;

use crate::base::diag::{Diagnostic, Report, Setting, error, hint, plural};
use crate::deck::{Deck, Game};

/// How many players the printed cards are enough for.
#[derive(Serialize)]
pub struct Deal {
    pub min_players: u64,
    pub max_players: u64,
    /// The largest number of players that can be dealt to.
    pub most_players: u64,
    /// The `--copies` that one more player than that would need.
    pub copies_for_one_more: u64,
}

fn copies_for(game: &Game, players: u64, total: u64) -> u64 {
    game.cards_needed(players).div_ceil(total.max(1))
}

/// Reports a game whose largest table cannot be dealt from `copies` decks. `None` if the deck
/// has no `[game]`.
pub fn check(deck: &Deck, copies: u64, report: &Report) -> Option<Deal> {
    let game = deck.game.as_ref()?;
    let total = deck.total();
    let cards = total.saturating_mul(copies);
    let max_players = *game.players.end();
    let most_players = game.most_players(cards);
    if most_players < max_players {
        report.push(too_few_cards(game, cards, total));
    }
    Some(Deal {
        min_players: *game.players.start(),
        max_players,
        most_players,
        copies_for_one_more: copies_for(game, most_players.saturating_add(1), total),
    })
}

/// `cards` are printed, from a deck of `total`.
fn too_few_cards(game: &Game, cards: u64, total: u64) -> Diagnostic {
    let players = *game.players.end();
    let needed = game.cards_needed(players);
    let works = match game.most_players(cards) {
        0 => "no number of players works".to_owned(),
        most => format!("at most {} can play", plural(most, "player")),
    };
    let fault = error!(
        CannotDeal,
        "cannot deal to {}: that takes {needed} cards and there are {cards}, so {works}",
        plural(players, "player")
    );
    let copies = copies_for(game, players, total);
    let hint = hint![
        format!("{players} would need "),
        Setting::Copies.to(copies),
        "; or lower `players` or `hand`"
    ];
    fault.at(&game.span).hint(hint)
}
