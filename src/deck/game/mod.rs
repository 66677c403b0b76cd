//! `[game]`: who plays, what is dealt, and by which rules.

mod engine;

use std::ops::RangeInclusive;

use super::{Share, Words};
use crate::base::diag::{Report, Result, Span, error};
use crate::base::limits;
use crate::source::{MapOf, Parse, Section, Template, Value, section, text_of};
use engine::VariantTable;

pub use engine::{EngineKind, EngineOptions, Play, SnapPiles};

section! {
    /// `[game]`. A variant may set the keys that are marked `overridable`.
    pub struct GameTable {
        /// A number or a range such as 2..6, which may be a template
        players: RangeInclusive<u64>,
        /// Cards dealt to each player, or all
        hand: Hand [overridable],
        /// Cards that must be left after the deal
        reserve: u64,
        /// The rules that `cutdeck playtest` plays by
        engine: EngineKind,
        /// Named changes to the hand and the engine's options
        variants: MapOf<VariantTable<'a>>,
        /// The variant that is played unless another overrides it
        variant: String,
        /// Shedding: the most cards that a player with no match draws
        draw: u64 [overridable, engine("shedding")],
        /// Snap: where cards are flipped
        piles: SnapPiles [overridable, engine("snap")],
        /// Snap: stop after this long, and the most cards win
        minutes: u64 [overridable, engine("snap")],
        /// Snap: milliseconds from one flip to the next
        flip_ms: u64 [overridable, engine("snap")],
        /// Snap: the average milliseconds that a call takes
        reaction_ms: u64 [overridable, engine("snap")],
        /// Snap: calls less than this many milliseconds apart are a tie
        tie_ms: u64 [overridable, engine("snap")],
        /// Snap: the share of a sensible bot's calls that are wrong
        wrong_calls: Share [overridable, engine("snap")],
    }
    Section::closed("game", "[game]")
}

/// Who plays, and what they are dealt.
pub struct Game {
    pub players: RangeInclusive<u64>,
    pub hand: Option<Hand>,
    pub reserve: u64,
    /// How it is played, if it names an engine.
    pub play: Option<Play>,
    pub span: Span,
}

/// What each player is dealt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hand {
    Cards(u64),
    /// The whole deck is dealt out.
    All,
}

impl Parse for Hand {
    fn parse(value: &Value) -> Result<Self> {
        let text = text_of(value);
        match u64::parse(value) {
            Ok(cards @ 1..=limits::CARDS) => Ok(Self::Cards(cards)),
            _ if text.eq_ignore_ascii_case("all") => Ok(Self::All),
            _ => Err(error!(InvalidValue, "`{text}` is not a hand size")
                .hint("write a number from 1 up, or \"all\"")),
        }
    }
}

/// `players` may be a template, since a deck that is made from photos has no fixed size.
fn players(table: &GameTable, globals: &Value, report: &Report) -> Option<RangeInclusive<u64>> {
    let written = table.players.node.and_then(|node| node.as_str());
    let Some(template) = written.filter(|text| Template::is_in(text)) else {
        return table.players.get();
    };
    let span = table.players.span();
    let value = Template::new(template, span).and_then(|it| it.eval(globals));
    let range = value.and_then(|value| Parse::parse(&value));
    report.ok(range.map_err(|fault| fault.at(span)))
}

impl Game {
    /// Reports each fault, and reads what it can.
    pub(super) fn read(table: &GameTable, globals: &Value, report: &Report) -> Self {
        let span = table.players.span().clone();
        let players = players(table, globals, report);
        let (fewest, most) = players.unwrap_or(1..=1).into_inner();
        if fewest == 0 {
            let hint = "start the range at 1 or more";
            let fault = error!(InvalidValue, "a game needs at least one player");
            report.push(fault.at(&span).hint(hint));
        }
        Self {
            players: fewest.max(1)..=most.max(1),
            hand: table.hand.get(),
            reserve: table.reserve.get().unwrap_or(0),
            play: Play::read(table, report),
            span,
        }
    }

    /// The fewest cards from which `players` can be dealt.
    pub fn cards_needed(&self, players: u64) -> u64 {
        let in_hands = players.saturating_mul(self.cards_each());
        in_hands.saturating_add(self.reserve)
    }

    /// The most players that `cards` can be dealt to.
    pub fn most_players(&self, cards: u64) -> u64 {
        cards.saturating_sub(self.reserve) / self.cards_each()
    }

    fn cards_each(&self) -> u64 {
        match self.hand {
            Some(Hand::Cards(cards)) => cards,
            Some(Hand::All) | None => 1,
        }
    }

    /// What templates see as `game`.
    pub(super) fn to_value(&self, words: &Words) -> Value {
        let (min, max) = self.players.clone().into_inner();
        let hand = match self.hand {
            Some(Hand::Cards(cards)) => cards.into(),
            Some(Hand::All) => "all".into(),
            None => Value::UNDEFINED,
        };
        let variants = self.play.as_ref().map(|play| play.variants_value.clone());
        Value::from_pairs([
            ("players", words.range(&self.players).into()),
            ("min_players", min.into()),
            ("max_players", max.into()),
            ("hand", hand),
            ("reserve", self.reserve.into()),
            ("variants", variants.unwrap_or_default()),
        ])
    }
}
