//! Turns a deck and its options into the rules of the engine that it names.

use std::ops::RangeInclusive;

use super::cards::{CardId, CardReader};
use super::climbing::Climbing;
use super::shedding::Shedding;
use super::snap::Snap;
use crate::base::diag::{Report, Result, Task, error, hint};
use crate::deck::{Deck, EngineKind, EngineOptions, Game, Hand, Play};

/// The number of players when none is asked for, as far as the game allows.
const USUAL_PLAYERS: u64 = 4;

/// A deck that is known to be playable.
pub struct Rules {
    pub(super) engine: AnyEngine,
    pub kind: EngineKind,
    /// How many can play with one copy of the deck.
    pub players: RangeInclusive<u64>,
    /// One copy of the deck.
    pub(super) cards: Vec<CardId>,
    /// Each card's name in this edition.
    pub(super) names: Vec<String>,
    cards_each: u64,
    reserve: u64,
}

/// An enum and not a trait object, so that the loop of moves is compiled for each engine.
pub(super) enum AnyEngine {
    Shedding(Shedding),
    Climbing(Climbing),
    Snap(Snap),
}

impl Rules {
    /// Reports everything that the engine cannot play, and gives rules only if there is nothing.
    pub fn read(
        deck: &Deck,
        game: &Game,
        play: &Play,
        options: &EngineOptions,
        report: &Report,
    ) -> Option<Self> {
        let reader = CardReader::new(deck, report);
        if *game.players.end() < 2 {
            let name = play.engine.name();
            let fault = error!(Unplayable, "the {name} engine needs at least two players");
            let hint = "write players = \"2..6\", or another range, in [game]";
            reader.fault(fault.at(&game.span).hint(hint));
        }
        let cards_each = cards_each(play, options).unwrap_or_else(|fault| {
            reader.fault(fault);
            1
        });
        let hand = cards_each as usize;
        let engine = match play.engine {
            EngineKind::Shedding => {
                AnyEngine::Shedding(Shedding::read(&reader, play, hand, options))
            }
            EngineKind::Climbing => AnyEngine::Climbing(Climbing::read(&reader, play, hand)),
            EngineKind::Snap => AnyEngine::Snap(Snap::read(&reader, play, options)),
        };
        if reader.failed() {
            return None;
        }

        let mut cards = Vec::new();
        let mut names = Vec::new();
        for (face, card) in deck.dealt().enumerate() {
            cards.extend(std::iter::repeat_n(face, card.count as usize));
            names.push(card.name.clone());
        }
        // A shedding game turns one card up, whether or not the deck file says so.
        let turned_up = u64::from(play.engine == EngineKind::Shedding);
        Some(Self {
            engine,
            kind: play.engine,
            players: *game.players.start().max(&2)..=*game.players.end(),
            cards,
            names,
            cards_each,
            reserve: game.reserve.max(turned_up),
        })
    }

    /// The number of players to use when none is asked for.
    pub fn usual_players(&self) -> u64 {
        USUAL_PLAYERS.clamp(*self.players.start(), *self.players.end())
    }

    /// The fewest cards from which `players` can be dealt.
    pub fn cards_needed(&self, players: u64) -> u64 {
        let in_hands = players.saturating_mul(self.cards_each);
        in_hands.saturating_add(self.reserve)
    }

    /// The turns after which a game counts as unfinished. Snap's flips are many and quick.
    pub fn usual_turn_limit(&self) -> u64 {
        match self.kind {
            EngineKind::Snap => 200_000,
            EngineKind::Shedding | EngineKind::Climbing => 10_000,
        }
    }
}

/// The deck's `[game]`, with the engine that it must name.
pub fn engine_of(deck: &Deck) -> Result<(&Game, &Play)> {
    let game = deck.game.as_ref();
    game.and_then(|game| Some((game, game.play.as_ref()?)))
        .ok_or_else(|| {
            let fault = error!(MissingValue, "the deck names no engine to play it with");
            let advice = "add engine = \"shedding\", \"climbing\" or \"snap\" to [game]; ";
            let span = game.map_or(&deck.name_span, |game| &game.span);
            fault
                .at(span)
                .hint(hint![advice, Task::Odds, " needs none"])
        })
}

/// The fewest cards that each player must be dealt.
fn cards_each(play: &Play, options: &EngineOptions) -> Result<u64> {
    if play.engine == EngineKind::Snap {
        if let Some((Hand::Cards(_), span)) = &options.hand {
            let fault = error!(Unplayable, "the snap engine deals every card");
            return Err(fault.at(span).hint("write hand = \"all\""));
        }
        return Ok(1);
    }

    let span = match &options.hand {
        Some((Hand::Cards(cards), _)) => return Ok(*cards),
        Some((Hand::All, span)) => span,
        None => &play.span,
    };
    let name = play.engine.name();
    let fault = error!(
        Unplayable,
        "the {name} engine needs a number of cards in a hand"
    );
    let hint = "write hand = 5, or another number, in [game]";
    Err(fault.at(span).hint(hint))
}
