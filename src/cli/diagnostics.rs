//! Diagnostics as terminal text and as JSON.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde_json::json;

use super::console::shell_word;
use crate::base::diag::{Diagnostic, Hint, Remedy, Setting, Severity, Span, Task, list};

/// How many of the cards that share a fault are named.
const NAMED_CARDS: usize = 3;

/// The message, the underlined source and the hint, with terminal colours if `styled`.
pub fn render(diagnostic: &Diagnostic, styled: bool) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut group = Group::with_title(level.primary_title(title(diagnostic)));
    if let Some(span) = &diagnostic.span {
        let (line, column) = span.position().unzip();
        group = match span.quoted() {
            Some((text, range)) => group.element(
                Snippet::source(text)
                    .path(span.file())
                    .line_start(line.unwrap_or(1))
                    .annotation(AnnotationKind::Primary.span(range)),
            ),
            None => group.element(match line.zip(column) {
                Some((line, column)) => Origin::path(span.file()).line(line).char_column(column),
                None => Origin::path(span.file()),
            }),
        };
        if let Some(cell) = span.cell_name() {
            group = group.element(Level::NOTE.with_name("cell").message(cell));
        }
    }
    if let Some(hint) = &diagnostic.hint {
        // A hint may quote a user's text, which must not drive the terminal.
        let hint = with_flags(hint).replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
        group = group.element(Level::HELP.with_name("hint").message(hint));
    }
    if diagnostic.severity == Severity::Warning {
        group = group.element(
            Level::NOTE
                .with_name("kind")
                .message(diagnostic.kind.name()),
        );
    }
    if styled {
        Renderer::styled()
    } else {
        Renderer::plain()
    }
    .render(&[group])
}

fn named_cards(diagnostic: &Diagnostic) -> impl Iterator<Item = &str> {
    let first = diagnostic.cards.iter().take(NAMED_CARDS);
    first.map(|card| card.name.as_str())
}

fn title(diagnostic: &Diagnostic) -> String {
    let names = named_cards(diagnostic).map(|name| format!("\"{}\"", name.replace('\n', " ")));
    let message = &diagnostic.message;
    match diagnostic.cards.len() {
        0 => message.clone(),
        1 => format!("{message} (card {})", list(names)),
        count => {
            let more = (count > NAMED_CARDS).then(|| format!("{} more", count - NAMED_CARDS));
            format!("{message} ({count} cards: {})", list(names.chain(more)))
        }
    }
}

/// As `check --json` lists it.
pub fn to_json(diagnostic: &Diagnostic) -> serde_json::Value {
    let (line, column) = diagnostic.span.as_ref().and_then(Span::position).unzip();
    json!({
        "severity": diagnostic.severity,
        "kind": diagnostic.kind,
        "message": diagnostic.message,
        "file": diagnostic.span.as_ref().map(Span::file),
        "line": line,
        "column": column,
        "cards": Vec::from_iter(named_cards(diagnostic)),
        "card_count": diagnostic.cards.len(),
        "hint": diagnostic.hint.as_ref().map(with_flags),
        "remedies": Vec::from_iter(diagnostic.hint.iter().flat_map(Hint::remedies)),
    })
}

/// The hint, with each remedy as it is typed at the command line.
pub fn with_flags(hint: &Hint) -> String {
    hint.worded(|remedy| match remedy {
        Remedy::Change { setting, value } => {
            let flag = format!("--{}", json!(setting).as_str().unwrap_or_default());
            match value {
                Some(path) if *setting == Setting::Root => {
                    format!("{flag} {}", shell_word(Path::new(path)))
                }
                Some(name) if *setting == Setting::Sheet => {
                    format!("{flag} {}", crate::studio::shell_quoted(name))
                }
                Some(words) if words.contains(' ') => format!("{flag} \"{words}\""),
                Some(value) => format!("{flag} {value}"),
                None => flag,
            }
        }
        Remedy::Run { task } => format!("`cutdeck {}`", command_for(*task)),
    })
}

fn command_for(task: Task) -> &'static str {
    match task {
        Task::Build => "build",
        Task::Calibrate => "calibrate",
        Task::Import => "new --from",
        Task::ListCards => "cards",
        Task::ListPictures => "art DECK",
        Task::Odds => "odds",
        Task::PrintDrawingSheets => "export drawing",
        Task::PrintRules => "rules FILE",
    }
}

#[cfg(test)]
mod tests {
    use clap::Command;
    use serde::Deserialize;
    use serde::de::value::{Error, U32Deserializer};

    use super::*;
    use crate::cli::parser;

    /// Every variant of an enum, by the numbers that serde gives them.
    fn variants<T: for<'a> Deserialize<'a>>() -> Vec<T> {
        let variant = |number| T::deserialize(U32Deserializer::<Error>::new(number)).ok();
        let all = Vec::from_iter((0..).map_while(variant));
        assert!(all.len() > 1);
        all
    }

    fn has_flag(command: &Command, flag: &str) -> bool {
        let mut names = command.get_arguments().filter_map(clap::Arg::get_long);
        names.any(|name| flag == format!("--{name}"))
            || command.get_subcommands().any(|it| has_flag(it, flag))
    }

    #[test]
    fn every_setting_is_a_flag() {
        for setting in variants::<Setting>() {
            let flag = with_flags(&setting.into());
            assert!(has_flag(&parser(), &flag), "{flag}");
        }
    }

    #[test]
    fn every_task_is_a_command() {
        for task in variants::<Task>() {
            let mut command = &parser();
            for word in command_for(task).split(' ') {
                match command.find_subcommand(word) {
                    Some(inner) => command = inner,
                    None => assert!(
                        ["DECK", "FILE"].contains(&word) || has_flag(command, word),
                        "{word}"
                    ),
                }
            }
        }
    }
}
