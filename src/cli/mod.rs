//! The command line, and all else that touches the outside: the terminal, the disk, installed
//! fonts and the preview server.

mod accept;
mod art;
mod build;
mod calibrate;
mod check;
mod choices;
mod console;
mod decks;
mod diagnostics;
mod disk;
mod export;
mod info;
mod job;
mod new;
mod odds;
mod options;
mod panics;
mod playtest;
mod preview;
mod profiles;
mod progress;
mod project;
mod refusals;
mod region;
mod root;
mod rules;
mod sheets;
mod staging;
mod summary;
mod write;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use console::{Console, Failure, Outcome};
use root::Root;

use crate::deck::deck_schema;

/// Turns a deck described in TOML into print-and-cut cards, backs and large-print rules
#[derive(Parser)]
#[command(
    name = "cutdeck",
    version,
    max_term_width = 100,
    after_help = "\
A DECK is a bundled name (stool, thrones, snap, playing-cards), a .toml file, a folder with
deck.toml, or a project that was saved from the page.

Examples:
  cutdeck build                          the three bundled games, into output/
  cutdeck build stool --photos holiday   with your own photos
  cutdeck new my-game --from cards.csv   a deck from a spreadsheet
  cutdeck preview my-game                see it change as you edit
  cutdeck rules rummy.pdf                any game's rules in large print"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print only errors, warnings and what was asked for
    #[arg(long, short, global = true)]
    quiet: bool,
}

/// The parser of the whole command line.
fn parser() -> clap::Command {
    with_root_option(Cli::command())
}

/// Gives `--root` to a command and to all under it. A global option would keep only the folders
/// that are given at the last level.
fn with_root_option(command: clap::Command) -> clap::Command {
    let root = Arg::new("root")
        .long("root")
        .value_name("DIR")
        .action(ArgAction::Append)
        .value_parser(existing_folder)
        .help_heading(None)
        // Just before `--help`.
        .display_order(998)
        .help(
            "Let the deck read in this folder too, beyond its git repository or its own folder \
             [env: CUTDECK_ROOT]",
        );
    command.arg(root).mut_subcommands(with_root_option)
}

fn existing_folder(text: &str) -> Result<PathBuf, &'static str> {
    let path = Some(PathBuf::from(text)).filter(|path| path.is_dir());
    path.ok_or("there is no such folder")
}

#[derive(Subcommand)]
enum Command {
    Build(build::BuildArgs),
    Check(check::CheckArgs),
    Rules(rules::RulesArgs),
    /// List the bundled decks and their editions
    #[command(after_help = "\
Examples:
  cutdeck list
  cutdeck list my-game    the editions of your own deck")]
    List(info::ListArgs),
    /// List a deck's cards, with ranges and templates worked out
    #[command(after_help = "\
Examples:
  cutdeck cards stool
  cutdeck cards thrones --where kind=special --json")]
    Cards(info::CardsArgs),
    /// List a deck's pictures, with the name and size to give your own
    #[command(
        visible_alias = "pictures",
        after_help = "Examples:\n  cutdeck art stool\n  cutdeck build stool --art my-pictures"
    )]
    Art(art::ArtArgs),
    New(new::NewArgs),
    Preview(preview::PreviewArgs),
    Export(export::ExportArgs),
    Calibrate(calibrate::CalibrateArgs),
    Odds(odds::OddsArgs),
    Playtest(playtest::PlaytestArgs),
    /// Print a JSON Schema, with which editors complete and check deck files
    #[command(after_help = "Example:\n  cutdeck schema > deck.schema.json")]
    Schema,
    /// Print a completion script for a shell
    #[command(after_help = "\
Example:
  cutdeck completions bash > ~/.local/share/bash-completion/completions/cutdeck")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the program with the process's arguments, and returns its exit status: 0 when done, 1 when
/// a deck or a file is at fault, 2 when the command is, and 101 when cutdeck is.
pub fn run() -> ExitCode {
    panics::silence();
    let (fault, status) = match panics::catch(start) {
        Ok(Ok(())) => (None, 0),
        Ok(Err(Failure::Reported)) => (None, 1),
        Ok(Err(Failure::Fault(fault))) => (Some(fault), 1),
        Ok(Err(Failure::Usage(fault))) => (Some(fault), 2),
        Err(bug) => (Some(bug), 101),
    };
    if let Some(fault) = fault {
        Console::default().diagnostic(&fault);
    }
    ExitCode::from(status)
}

fn start() -> Outcome {
    let matches = project::with_its_options(parser().get_matches())?;
    let Cli { command, quiet } = Cli::from_arg_matches(&matches).unwrap_or_else(|bad| bad.exit());

    // Templates and SVGs are compiled by recursion, so workers get the main thread's stack size.
    let mut pool = rayon::ThreadPoolBuilder::new().stack_size(8 << 20);
    // This thread works too, which saves waking another at each stage, unless it waits on files.
    if !matches!(command, Command::Preview(_)) {
        pool = pool.use_current_thread();
    }
    // If threads cannot be had, rayon falls back to this one.
    let _ = pool.build_global();
    let lists_all = matches!(command, Command::Rules(_));
    dispatch(command, &matches, Console { quiet, lists_all })
}

/// The matches of the command, and then of each subcommand.
fn levels(matches: &ArgMatches) -> impl Iterator<Item = &ArgMatches> {
    std::iter::successors(Some(matches), |level| Some(level.subcommand()?.1))
}

fn innermost(matches: &ArgMatches) -> &ArgMatches {
    levels(matches).last().unwrap_or(matches)
}

/// The folders of `--root`.
fn roots(matches: &ArgMatches) -> impl Iterator<Item = &PathBuf> {
    levels(matches).flat_map(|level| level.get_many("root").unwrap_or_default())
}

fn dispatch(command: Command, matches: &ArgMatches, console: Console) -> Outcome {
    let root = &Root::from_options(roots(matches));
    match command {
        Command::Build(args) => build::run(&args, root, console),
        Command::Check(args) => check::run(&args, root, console),
        Command::Rules(args) => rules::run(&args, root, console),
        Command::List(args) => info::list(&args, root, console),
        Command::Cards(args) => info::cards(&args, root, console),
        Command::Art(args) => art::run(&args, root, console),
        Command::New(args) => new::run(&args, root, console),
        Command::Preview(args) => preview::run(args, matches, root, console),
        Command::Export(args) => export::run(&args, root, console),
        Command::Calibrate(args) => calibrate::run(&args, console),
        Command::Odds(args) => odds::run(&args, root, console),
        Command::Playtest(args) => playtest::run(&args, root, console),
        Command::Schema => console.json(&deck_schema()),
        Command::Completions { shell } => {
            // Into memory first, since the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut parser(), "cutdeck", &mut script);
            console.result(String::from_utf8_lossy(&script))
        }
    }
}
