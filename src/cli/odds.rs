//! `cutdeck odds`: the exact chance that a hand holds certain cards.

use std::path::PathBuf;

use serde_json::json;

use super::console::{Console, Failure, Outcome, columns};
use super::decks::{self, VersionArgs};
use super::root::Root;
use crate::base::diag::{Diagnostic, error, plural};
use crate::base::limits;
use crate::deck::{Condition, Deck, Filter, Share, too_many_cards};
use crate::play::odds;
use crate::source::integer_range;

/// Work out the exact chance that a hand holds certain cards
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cutdeck odds stool                                    a table for each kind and suit
  cutdeck odds stool --where name=Joker                 at least one Joker
  cutdeck odds stool --where suit=green --where kind=value --at-least 3
  cutdeck odds stool --where suit=wild --at-most 0      no wild card
  cutdeck odds thrones --where suit=brown --and 2:kind=special")]
pub struct OddsArgs {
    /// Count the cards with this value; repeat to narrow the set
    #[arg(long = "where", value_name = "FIELD=VALUE", value_parser = decks::condition)]
    filter: Vec<(String, String)>,
    /// The hand holds this many of them, or more [default: 1, or 0 with --at-most]
    #[arg(long, value_name = "K")]
    at_least: Option<u64>,
    /// The hand holds this many of them, or fewer
    #[arg(long, value_name = "K")]
    at_most: Option<u64>,
    /// Another condition on the same hand. COUNT is a least number or a range such as 0..2; join
    /// fields with +
    #[arg(long, value_name = "[COUNT:]FIELD=VALUE", requires = "filter")]
    #[arg(value_parser = further_condition)]
    and: Vec<Condition>,
    /// The cards in the hand [default: the game's]
    #[arg(long, value_name = "N", value_parser = decks::at_least::<1>)]
    hand: Option<u64>,
    #[command(flatten)]
    common: ShuffledDeckArgs,
}

// The arguments that `odds` and `playtest` share.
#[derive(clap::Args)]
pub struct ShuffledDeckArgs {
    /// A bundled deck, a .toml file or a folder [default: deck.toml]
    deck: Option<PathBuf>,
    /// Shuffle this many decks together
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = decks::at_least::<1>)]
    pub copies: u64,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    version: VersionArgs,
}

impl ShuffledDeckArgs {
    pub fn open(&self, root: &Root, console: Console) -> Outcome<Deck> {
        decks::open(self.deck.as_deref(), &self.version, root, console)
    }

    /// The cards in all the copies, which must be within the limit.
    pub fn total(&self, deck: &Deck) -> Outcome<u64> {
        let total = deck.total().saturating_mul(self.copies);
        if total.max(self.copies) > limits::CARDS {
            return Err(Failure::Usage(too_many_cards().hint("use fewer --copies")));
        }
        Ok(total)
    }
}

/// Reads `2:suit=green+kind=value`.
fn further_condition(text: &str) -> Result<Condition, String> {
    let (count, fields) = match text.split_once(':') {
        Some((count, fields)) if !count.contains('=') => (count, fields),
        _ => ("1", text),
    };
    let (min, max) = count_bounds(count)?;
    let filter = Filter::from_options(&joined_fields(fields)?);
    Condition::new(filter, Some(min), max).map_err(|fault| fault.message)
}

/// Reads a least number, such as `2`, or a range, such as `0..1`.
fn count_bounds(text: &str) -> Result<(u64, Option<u64>), String> {
    if let Some(range) = integer_range(text)
        && *range.start() >= 0
        && !range.is_empty()
    {
        return Ok((*range.start() as u64, Some(*range.end() as u64)));
    }
    match text.trim().parse() {
        Ok(least) => Ok((least, None)),
        Err(_) => Err("start with a number or a range, as in 2: or 0..1:".to_owned()),
    }
}

/// Reads `suit=green+kind=value`.
fn joined_fields(text: &str) -> Result<Vec<(String, String)>, String> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for piece in text.split('+') {
        match pairs.last_mut() {
            // A plus with no field after it is part of a value, as in name=Draw+2.
            Some((_, value)) if !piece.contains('=') => *value = format!("{value}+{piece}"),
            _ => pairs.push(decks::condition(piece)?),
        }
    }
    Ok(pairs)
}

/// Answers the question that `--where` asks, or without it prints a table of the usual ones.
pub fn run(args: &OddsArgs, root: &Root, console: Console) -> Outcome {
    let deck = args.common.open(root, console)?;
    let total = args.common.total(&deck)?;
    let Some(hand) = args.hand.or(odds::usual_hand(&deck, args.common.copies)) else {
        let fault = error!(
            MissingValue,
            "the deck does not say how many cards are in a hand"
        );
        let hint = "give one with --hand N, or set `hand` in [game]";
        return Err(Failure::Usage(fault.hint(hint)));
    };
    let filter = Filter::from_options(&args.filter);
    let first = Condition::new(filter, args.at_least, args.at_most).map_err(Failure::Usage)?;

    let question = OddsQuestion {
        args,
        deck: &deck,
        total,
        hand,
    };
    if args.filter.is_empty() {
        question.table(&first, console)
    } else {
        question.answer(first, console)
    }
}

/// A hand of `hand` cards, dealt from `total`.
struct OddsQuestion<'a> {
    args: &'a OddsArgs,
    deck: &'a Deck,
    total: u64,
    hand: u64,
}

impl OddsQuestion<'_> {
    /// A hand that is too large is the deck's fault unless the command chose it.
    fn failure(&self, fault: Diagnostic) -> Failure {
        match &self.deck.game {
            Some(game) if self.args.hand.is_none() && self.hand > self.total => {
                Failure::Fault(fault.at(&game.span))
            }
            _ => Failure::Usage(fault),
        }
    }

    fn heading(&self) -> String {
        let cards = plural(self.total, "card");
        format!("{}: a hand of {} from {cards}", self.deck.name, self.hand)
    }

    fn matching(&self, condition: &Condition) -> u64 {
        odds::matching(self.deck, self.args.common.copies, &condition.filter)
    }

    /// Prints the chance that a hand meets `first` and each `--and`.
    fn answer(&self, first: Condition, console: Console) -> Outcome {
        let mut conditions = vec![first];
        conditions.extend_from_slice(&self.args.and);
        for Condition { filter, .. } in &conditions {
            filter.validate(self.deck).map_err(Failure::Usage)?;
        }
        let probability = odds::chance(self.deck, self.args.common.copies, self.hand, &conditions)
            .map_err(|fault| self.failure(fault))?;
        if self.args.common.json {
            return console.json(&self.answer_json(&conditions, probability));
        }

        let mut lines = vec![self.heading()];
        for condition in &conditions {
            let matching = self.matching(condition);
            lines.push(format!("  {condition} (the deck has {matching})"));
        }
        let chance = Share(probability);
        lines.push(format!("Chance: {chance}{}", rarity(probability)));
        console.result(lines.join("\n"))
    }

    fn answer_json(&self, conditions: &[Condition], probability: f64) -> serde_json::Value {
        let mut described = Vec::new();
        for condition in conditions {
            described.push(json!({
                "where": condition.filter.to_string(),
                "matching": self.matching(condition),
                "at_least": condition.bounds.min.unwrap_or(0),
                "at_most": condition.bounds.max,
            }));
        }
        json!({
            "deck": self.deck.name,
            "cards": self.total,
            "hand": self.hand,
            "conditions": described,
            "probability": probability,
        })
    }

    /// Prints the chance of the condition's quantity of each kind and suit, or else of each name.
    fn table(&self, condition: &Condition, console: Console) -> Outcome {
        let bounds = condition.bounds;
        let groups = odds::by_group(self.deck, self.args.common.copies, self.hand, bounds);
        let groups = groups.map_err(|fault| self.failure(fault))?;
        if self.args.common.json {
            return console.json(&json!({
                "deck": self.deck.name,
                "cards": self.total,
                "hand": self.hand,
                "at_least": bounds.min.unwrap_or(0),
                "at_most": bounds.max,
                "groups": groups,
            }));
        }

        let headings = ["field", "value", "cards", "average", "chance"];
        let mut rows = vec![headings.map(str::to_owned).to_vec()];
        for group in groups {
            rows.push(vec![
                group.field.to_owned(),
                group.value,
                group.matching.to_string(),
                format!("{:.2}", group.average),
                Share(group.probability).to_string(),
            ]);
        }
        console.result(format_args!(
            "{}, and its chance of holding {} of each group\n\n{}",
            self.heading(),
            condition.quantity(),
            columns(&rows)
        ))
    }
}

/// ", or 1 hand in 3.5", for a chance of a half or less.
fn rarity(probability: f64) -> String {
    let hands = 1.0 / probability;
    if hands < 2.0 || hands.is_infinite() {
        String::new()
    } else if hands < 1e9 {
        format!(", or 1 hand in {hands:.1}")
    } else {
        format!(", or 1 hand in {hands:.2e}")
    }
}
