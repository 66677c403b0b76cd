//! `cutdeck playtest`: bots play the deck many times, or one game is told move by move.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use serde::Serialize;
use serde_json::json;

use super::console::{Console, Failure, Outcome};
use super::decks::{self, VersionArgs};
use super::odds::cards_in;
use super::root::Root;
use crate::base::diag::{Diagnostic, Report, error, list, plural};
use crate::deck::{Deck, Game, Play};
use crate::play::{Bot, Rules, Setup, Summary};

/// The number of players when none is asked for, as far as the game allows.
const USUAL_PLAYERS: u64 = 4;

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
pub struct Args {
    /// A bundled deck, a .toml file or a folder [default: deck.toml]
    deck: Option<PathBuf>,
    /// How many play [default: 4, or the nearest that the game allows]
    #[arg(long, value_name = "N", value_parser = decks::at_least::<2>)]
    players: Option<u64>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..=1_000_000_000))]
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
    /// Shuffle this many decks together
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = decks::at_least::<1>)]
    copies: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    version: VersionArgs,
}

fn bots() -> impl TypedValueParser<Value = Bot> {
    PossibleValuesParser::new(["sensible", "random"]).map(|name| match name.as_str() {
        "random" => Bot::Random,
        _ => Bot::Sensible,
    })
}

#[derive(Serialize)]
struct Findings<'a> {
    deck: &'a str,
    variants: &'a [String],
    #[serde(flatten)]
    summary: &'a Summary,
}

/// Plays the games and prints what they showed, or tells the one game of `--replay`.
pub fn run(args: &Args, root: &Root, console: Console) -> Outcome {
    let deck = decks::open(args.deck.as_deref(), &args.version, root, console)?;
    let (game, play) = engine_of(&deck)?;
    let options = play.options(&args.variants).map_err(Failure::Usage)?;
    let report = Report::default();
    let rules = Rules::read(&deck, game, play, &options, &report);
    console.settle(&report)?;
    let rules = rules.ok_or(Failure::Reported)?;

    let setup = Setup {
        players: players(args, &deck, game, &rules)? as usize,
        copies: args.copies as usize,
        bot: args.bot,
        max_turns: args.max_turns.unwrap_or(rules.usual_turn_limit()),
    };
    if let Some(seed) = args.replay {
        return print_replay(args, &deck, seed, &rules.replay(setup, seed), console);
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
    let findings = Findings {
        deck: &deck.name,
        variants,
        summary: &summary,
    };
    if args.json {
        console.json(&findings)
    } else {
        console.result(findings.in_words())
    }
}

/// The deck's `[game]`, with the engine that it must name.
fn engine_of(deck: &Deck) -> Outcome<(&Game, &Play)> {
    let span = match &deck.game {
        Some(game) => match &game.play {
            Some(play) => return Ok((game, play)),
            None => &game.span,
        },
        None => &deck.name_span,
    };
    let fault = error!(MissingValue, "the deck names no engine to play it with");
    let hint = "add engine = \"shedding\", \"climbing\" or \"snap\" to [game]; \
                `cutdeck odds` needs none";
    Err(fault.at(span).hint(hint).into())
}

fn print_replay(
    args: &Args,
    deck: &Deck,
    seed: u64,
    moves: &[String],
    console: Console,
) -> Outcome {
    if args.json {
        return console.json(&json!({ "deck": deck.name, "seed": seed, "moves": moves }));
    }
    let mut lines = Vec::new();
    for line in moves {
        lines.push(line.replace(char::is_control, " "));
    }
    console.result(lines.join("\n"))
}

/// How many play: a number that the game allows and that the cards stretch to.
fn players(args: &Args, deck: &Deck, game: &Game, rules: &Rules) -> Outcome<u64> {
    let cards = cards_in(deck, args.copies)?;
    let fewest = (*game.players.start()).max(2);
    let most = *game.players.end();
    let players = args.players.unwrap_or(USUAL_PLAYERS.clamp(fewest, most));
    if players < fewest || players > most.saturating_mul(args.copies) {
        return Err(Failure::Usage(not_for(players, deck, fewest, most)));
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
fn not_for(players: u64, deck: &Deck, fewest: u64, most: u64) -> Diagnostic {
    let range = if fewest == most {
        most.to_string()
    } else {
        format!("{fewest} to {most}")
    };
    let hint = match players.div_ceil(most) {
        copies @ 2.. => format!("for {players}, shuffle decks together with --copies {copies}"),
        _ => format!("use --players {fewest} or more"),
    };
    error!(
        CannotDeal,
        "{} is for {range} players, not {players}", deck.name
    )
    .hint(hint)
}

impl Findings<'_> {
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
            "{title}: {} between {} {bot} bots, seed {}\n\n{summary}{}\n{}",
            plural(summary.games, "game"),
            summary.players,
            summary.seed,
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
