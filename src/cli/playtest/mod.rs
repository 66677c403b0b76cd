//! `cutdeck playtest`: bots play the deck many times, or one game is told move by move.

mod chart;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use serde::Serialize;
use serde_json::json;

use super::console::{Console, Failure, Outcome, one_line};
use super::decks;
use super::odds::ShuffledDeckArgs;
use super::root::Root;
use crate::base::diag::{Report, error, list, plural};
use crate::deck::{Deck, Game};
use crate::play::{Bot, Rules, Setup, Summary, engine_of};

/// Let bots play the deck, and report who wins, how soon and with which cards
#[derive(clap::Args)]
#[command(after_help = "\
Bots are weak evidence about people. They find games that stall and seats that are favoured, but
not whether a game is fun.

Examples:
  cutdeck playtest stool                          10,000 four-player games
  cutdeck playtest thrones --players 2 --json
  cutdeck playtest snap --variant hard,short
  cutdeck playtest stool --replay 7               one game, move by move")]
pub struct PlaytestArgs {
    /// How many play [default: 4, or the nearest that the game allows]
    #[arg(long, value_name = "N", value_parser = decks::at_least::<2>)]
    players: Option<u64>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    games: u64,
    /// The same seed gives the same result
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Play a variant from the deck file; repeat to combine them
    #[arg(long = "variant", value_name = "NAME", value_delimiter = ',')]
    variants: Vec<String>,
    /// How every seat plays
    #[arg(long, default_value = "sensible", value_parser = bots())]
    bot: Bot,
    /// Give a game up as unfinished after this many turns [default: 10000, or 200000 for snap]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000))]
    max_turns: Option<u64>,
    /// Tell the one game with this seed in words
    #[arg(long, value_name = "SEED", conflicts_with_all = ["games", "seed"])]
    replay: Option<u64>,
    #[command(flatten)]
    common: ShuffledDeckArgs,
}

fn bots() -> impl TypedValueParser<Value = Bot> {
    PossibleValuesParser::new(["sensible", "random"]).map(|name| match name.as_str() {
        "random" => Bot::Random,
        _ => Bot::Sensible,
    })
}

#[derive(Serialize)]
struct PlaytestReport<'a> {
    deck: &'a str,
    variants: &'a [String],
    #[serde(flatten)]
    summary: &'a Summary,
}

/// Plays the games and prints what they showed, or tells the one game of `--replay`.
pub fn run(args: &PlaytestArgs, root: &Root, console: Console) -> Outcome {
    let deck = args.common.open(root, console)?;
    let (game, play) = engine_of(&deck)?;
    let options = play.options(&args.variants).map_err(Failure::Usage)?;
    let report = Report::default();
    let rules = Rules::read(&deck, game, play, &options, &report);
    console.settle(&report)?;
    let rules = rules.ok_or(Failure::Reported)?;

    let setup = Setup {
        players: players(args, &deck, game, &rules)? as usize,
        copies: args.common.copies as usize,
        bot: args.bot,
        max_turns: args.max_turns.unwrap_or(rules.usual_turn_limit()),
    };
    if let Some(seed) = args.replay {
        let moves = rules.replay(setup, seed);
        if args.common.json {
            return console.json(&json!({ "deck": deck.name, "seed": seed, "moves": moves }));
        }
        let lines = Vec::from_iter(moves.iter().map(|line| one_line(line)));
        return console.result(lines.join("\n"));
    }

    let progress = console.progress();
    progress.start("Playing", args.games);
    let advance = |games| progress.advance(games);
    let summary = rules.playtest(setup, args.games, args.seed, &advance);
    drop(progress);

    let variants = if args.variants.is_empty() {
        play.default_variant.as_slice()
    } else {
        &args.variants
    };
    let report = PlaytestReport {
        deck: &deck.name,
        variants,
        summary: &summary,
    };
    if args.common.json {
        console.json(&report)
    } else {
        console.result(report.in_words())
    }
}

/// How many play: a number that the game allows and that the cards stretch to.
fn players(args: &PlaytestArgs, deck: &Deck, game: &Game, rules: &Rules) -> Outcome<u64> {
    let cards = args.common.total(deck)?;
    let (fewest, most) = rules.players.clone().into_inner();
    let players = args.players.unwrap_or(rules.usual_players());
    if players < fewest || players > most.saturating_mul(args.common.copies) {
        return Err(wrong_number(players, &deck.name, fewest, most));
    }

    let needed = rules.cards_needed(players);
    if needed <= cards {
        return Ok(players);
    }
    let fault = error!(
        CannotDeal,
        "cannot deal to {players} players: that takes {needed} cards and there are {cards}"
    );
    let fault = fault.hint("use fewer --players or more --copies, or lower `hand`");
    if players > most {
        Err(Failure::Usage(fault))
    } else {
        Err(Failure::Fault(fault.at(&game.span)))
    }
}

/// Says that the game is for `fewest` to `most`, and not for `players`.
fn wrong_number(players: u64, name: &str, fewest: u64, most: u64) -> Failure {
    let range = if fewest == most {
        most.to_string()
    } else {
        format!("{fewest} to {most}")
    };
    let hint = match players.div_ceil(most) {
        copies @ 2.. => format!("for {players}, shuffle decks together with --copies {copies}"),
        _ => format!("use --players {fewest} or more"),
    };
    let fault = error!(CannotDeal, "{name} is for {range} players, not {players}");
    Failure::Usage(fault.hint(hint))
}

impl PlaytestReport<'_> {
    fn in_words(&self) -> String {
        let summary = self.summary;
        let mut title = self.deck.to_owned();
        if !self.variants.is_empty() {
            title += &format!(" ({})", self.variants.join(", "));
        }
        let bot = match summary.bot {
            Bot::Sensible => "sensible",
            Bot::Random => "random",
        };
        format!(
            "{title}: {} between {} {bot} bots, seed {}\n\n{}{}\n{}",
            plural(summary.games, "game"),
            summary.players,
            summary.seed,
            chart::charts(summary),
            unfinished_games(summary),
            summary.caveat
        )
    }
}

fn unfinished_games(summary: &Summary) -> String {
    let Some(first) = summary.unfinished_seeds.first() else {
        return "Every game finished.".to_owned();
    };
    format!(
        "{} did not finish. To read one, run this command with --replay {first} in place of any \
         --games and --seed.\nThe first seeds: {}.",
        plural(summary.unfinished, "game"),
        list(&summary.unfinished_seeds)
    )
}
