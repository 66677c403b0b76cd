//! The command line.

mod console;
mod decks;
mod odds;
mod playtest;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use console::{Console, Failure, Outcome};

#[derive(Parser)]
enum Command {
    Cards { deck: Option<PathBuf> },
    Check { deck: Option<PathBuf> },
    Odds(odds::Args),
    Playtest(playtest::Args),
}

pub fn run() -> ExitCode {
    let console = Console { quiet: false };
    let outcome = || -> Outcome {
        match Command::parse() {
            Command::Cards { deck } => {
                let deck = decks::open(deck.as_deref(), &Default::default(), console)?;
                console.json(&deck.cards.iter().map(|card| card.to_json()).collect::<Vec<_>>())
            }
            Command::Check { deck } => {
                let deck = decks::open(deck.as_deref(), &Default::default(), console)?;
                let report = crate::diag::Report::default();
                crate::check::composition::check(&deck, &report);
                crate::check::deal::check(&deck, 1, &report);
                crate::check::play::check(&deck, &report);
                console.settle(&report)
            }
            Command::Odds(args) => odds::run(&args, console),
            Command::Playtest(args) => playtest::run(&args, console),
        }
    };
    match outcome() {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Reported) => ExitCode::from(1),
        Err(Failure::Fault(fault)) => {
            console.diagnostic(&fault);
            ExitCode::from(1)
        }
        Err(Failure::Usage(fault)) => {
            console.diagnostic(&fault);
            ExitCode::from(2)
        }
    }
}
