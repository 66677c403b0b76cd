//! The options that the preview was started with, for the command that the page shows.

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command};

use crate::cli::job::JobArgs;
use crate::cli::options::{CardArgs, PaperArgs};
use crate::studio::{CommandFlag, CommandLine, FlagScope};

/// The options of `build` among `matches`, apart from those that the page chooses.
pub fn flags(matches: &ArgMatches, roots: &[String]) -> Vec<CommandFlag> {
    let root = |folder| CommandFlag::new(FlagScope::Cards, "root", folder);
    let mut flags = Vec::from_iter(roots.iter().map(root));
    for option in options_of::<JobArgs>().get_arguments() {
        let (id, name) = (option.get_id().as_str(), option.get_long().unwrap_or(""));
        let is_typed = matches.value_source(id) == Some(ValueSource::CommandLine);
        if !is_typed || CommandLine::CHOSEN.contains(&name) {
            continue;
        }
        for value in matches.get_raw(id).into_iter().flatten() {
            let mut flag = CommandFlag::new(scope_of(name), name, value.to_string_lossy());
            flag.value.take_if(|_| !option.get_action().takes_values());
            flags.push(flag);
        }
    }
    flags
}

fn options_of<T: Args>() -> Command {
    T::augment_args(Command::new(""))
}

fn scope_of(name: &str) -> FlagScope {
    let has = |options: Command| {
        options
            .get_arguments()
            .any(|it| it.get_long() == Some(name))
    };
    if has(options_of::<CardArgs>()) {
        FlagScope::Cards
    } else if has(options_of::<PaperArgs>()) {
        FlagScope::Paper
    } else {
        FlagScope::Build
    }
}
