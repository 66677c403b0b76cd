//! Turns a deck and its options into the rules of the engine that it names.

use super::climbing::Climbing;
use super::faces::{Face, Reader};
use super::shedding::Shedding;
use super::snap::Snap;
use crate::base::diag::{Report, Result, error};
use crate::deck::{Deck, EngineKind, Game, Hand, Options, Play};

/// A deck that is known to be playable.
pub struct Rules {
    pub(super) engine: AnyEngine,
    pub kind: EngineKind,
    /// One copy of the deck.
    pub(super) cards: Vec<Face>,
    /// Each face's name in this edition.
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
        options: &Options,
        report: &Report,
    ) -> Option<Self> {
        let reader = Reader::new(deck, report);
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
        let engine = AnyEngine::read(&reader, play, cards_each as usize, options);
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
            cards,
            names,
            cards_each,
            reserve: game.reserve.max(turned_up),
        })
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

impl AnyEngine {
    fn read(reader: &Reader, play: &Play, hand: usize, options: &Options) -> Self {
        match play.engine {
            EngineKind::Shedding => Self::Shedding(Shedding::read(reader, play, hand, options)),
            EngineKind::Climbing => Self::Climbing(Climbing::read(reader, play, hand)),
            EngineKind::Snap => Self::Snap(Snap::read(reader, play, options)),
        }
    }
}

/// The fewest cards that each player must be dealt.
fn cards_each(play: &Play, options: &Options) -> Result<u64> {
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
