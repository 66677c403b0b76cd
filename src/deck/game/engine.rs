//! The part of `[game]` that says how it is played: the engine, its options and their variants.

use super::{GameTable, Hand};
use crate::base::diag::{Report, Result, Span, did_you_mean, error};
use crate::deck::Share;
use crate::source::{Choice, KeySlot, Node, Section, TomlTable, Type, Typed, Value};

/// One variant. Its keys are the overridable ones of `[game]`, so it is read as a [`GameTable`].
pub struct VariantTable<'a>(GameTable<'a>);

impl<'a> TomlTable<'a> for VariantTable<'a> {
    const OWN_KEYS: &'static [&'static str] = GameTable::OWN_KEYS;

    fn section() -> Section {
        let keys = GameTable::section().overridable();
        Section::closed("variant", "[game.variants.NAME]")
            .with(keys.map(|key| key.described("As in [game]")))
    }

    fn unchecked(node: &'a Node, report: &'a Report) -> Self {
        Self(GameTable::unchecked(node, report))
    }
}

impl Typed for VariantTable<'_> {
    const TYPE: Type = Type::Table(VariantTable::section);
}

/// How a game is played.
pub struct Play {
    pub engine: EngineKind,
    pub span: Span,
    /// The options of `[game]` itself.
    options: EngineOptions,
    variants: Vec<(String, EngineOptions)>,
    pub default_variant: Option<String>,
    /// What templates see as `game.variants`.
    pub(super) variants_value: Value,
}

/// The families of rules that `playtest` can play.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EngineKind {
    Shedding,
    Climbing,
    Snap,
}

/// Where the cards of a snap game are flipped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SnapPiles {
    Centre,
    Own,
}

/// The options that the deck file sets. The engines hold the defaults.
#[derive(Clone, Default)]
pub struct EngineOptions {
    pub hand: Option<(Hand, Span)>,
    pub draw: Option<u64>,
    pub piles: Option<SnapPiles>,
    pub minutes: Option<u64>,
    pub flip_ms: Option<u64>,
    pub reaction_ms: Option<u64>,
    pub tie_ms: Option<u64>,
    pub wrong_calls: Option<Share>,
}

/// Far above any real setting, and low enough that sums of times cannot overflow.
const LARGEST_OPTION: u64 = 100_000;

impl Choice for EngineKind {
    const WHAT: &str = "engine";
    const WORDS: &[(&str, Self)] = &[
        ("shedding", Self::Shedding),
        ("climbing", Self::Climbing),
        ("snap", Self::Snap),
    ];
}

impl EngineKind {
    /// As a deck file spells it.
    pub fn name(self) -> &'static str {
        Self::WORDS[self as usize].0
    }
}

impl Choice for SnapPiles {
    const WHAT: &str = "kind of pile";
    const WORDS: &[(&str, Self)] = &[
        ("centre", Self::Centre),
        ("center", Self::Centre),
        ("own", Self::Own),
    ];
}

impl Play {
    /// `None` if the game names no engine.
    pub fn read(game: &GameTable, report: &Report) -> Option<Self> {
        if !game.engine.is_set() {
            refuse_without_engine(game, report);
        }
        let (engine, span) = game.engine.spanned()?;
        let variant = |slot: &KeySlot<VariantTable>| {
            let options = EngineOptions::read(&slot.table()?.0, engine, report);
            Some((slot.name.to_owned(), options))
        };
        let mut play = Self {
            engine,
            span,
            options: EngineOptions::read(game, engine, report),
            variants: Vec::from_iter(game.variants.slots().iter().filter_map(variant)),
            default_variant: None,
            variants_value: game.variants.node.map(Node::value).unwrap_or_default(),
        };
        if let Some((name, span)) = game.variant.spanned() {
            match play.variant(&name) {
                Ok(_) => play.default_variant = Some(name),
                Err(fault) => report.push(fault.at(&span)),
            }
        }
        Some(play)
    }

    /// The variants, in the order written.
    pub fn variant_names(&self) -> impl Iterator<Item = &String> {
        self.variants.iter().map(|(name, _)| name)
    }

    fn variant(&self, name: &str) -> Result<&EngineOptions> {
        let mut variants = self.variants.iter();
        let found = variants.find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, options)| options).ok_or_else(|| {
            error!(UnknownName, "the game has no variant `{name}`")
                .hint(did_you_mean(name, self.variant_names()))
        })
    }

    /// The game's options under its default variant, and then each of `variants` in turn.
    pub fn options(&self, variants: &[String]) -> Result<EngineOptions> {
        let mut options = self.options.clone();
        for name in self.default_variant.iter().chain(variants) {
            options = self.variant(name)?.over(options);
        }
        Ok(options)
    }
}

/// Reports each key that means something only to an engine.
fn refuse_without_engine(game: &GameTable, report: &Report) {
    let options = GameTable::section().keys.into_iter();
    let options = options.filter_map(|key| key.engine.and(Some(key.name)));
    for key in options.chain([game.variants.name, game.variant.name]) {
        if let Some(node) = game.node.get(key) {
            let hint = "add engine = \"shedding\", \"climbing\" or \"snap\" to [game]";
            let fault = error!(MissingValue, "`{key}` does nothing without an engine");
            report.push(fault.at(&node.span).hint(hint));
        }
    }
}

/// Reports each option that belongs to another engine.
fn refuse_foreign_options(table: &Node, engine: EngineKind, report: &Report) {
    let engine = engine.name();
    for key in GameTable::section().keys {
        if let Some(owner) = key.engine.filter(|owner| *owner != engine)
            && let Some(node) = table.get(key.name)
        {
            let name = key.name;
            let fault = error!(UnknownKey, "the {engine} engine has no option `{name}`");
            let hint = format!("remove it; only the {owner} engine reads it");
            report.push(fault.at(&node.span).hint(hint));
        }
    }
}

/// An option's number, if it is `least` or more and not absurdly large.
fn bounded(option: &KeySlot<u64>, least: u64, report: &Report) -> Option<u64> {
    let number = option.get()?;
    if (least..=LARGEST_OPTION).contains(&number) {
        return Some(number);
    }
    let hint = format!("write a number from {least} to {LARGEST_OPTION}");
    let fault = error!(InvalidValue, "{} = {number} is out of range", option.name);
    report.push(fault.at(option.span()).hint(hint));
    None
}

impl EngineOptions {
    fn read(table: &GameTable, engine: EngineKind, report: &Report) -> Self {
        refuse_foreign_options(table.node, engine, report);
        Self {
            hand: table.hand.spanned(),
            draw: bounded(&table.draw, 1, report),
            piles: table.piles.get(),
            minutes: bounded(&table.minutes, 1, report),
            flip_ms: bounded(&table.flip_ms, 1, report),
            reaction_ms: bounded(&table.reaction_ms, 1, report),
            tie_ms: bounded(&table.tie_ms, 0, report),
            wrong_calls: table.wrong_calls.get(),
        }
    }

    fn over(&self, below: Self) -> Self {
        Self {
            hand: self.hand.clone().or(below.hand),
            draw: self.draw.or(below.draw),
            piles: self.piles.or(below.piles),
            minutes: self.minutes.or(below.minutes),
            flip_ms: self.flip_ms.or(below.flip_ms),
            reaction_ms: self.reaction_ms.or(below.reaction_ms),
            tie_ms: self.tie_ms.or(below.tie_ms),
            wrong_calls: self.wrong_calls.or(below.wrong_calls),
        }
    }
}
