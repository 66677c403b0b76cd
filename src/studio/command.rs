//! The command that gives the same files as the page.

use serde::Serialize;
use serde_json::json;

use super::ProjectChoices;

/// The commands that take an option. Each takes those of the scopes before it too.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum FlagScope {
    /// All that draw cards.
    Cards,
    /// Those that make pages to read.
    Page,
    /// Those that make sheets to cut.
    Paper,
    Build,
}

/// An option of the command.
#[derive(Clone)]
pub struct CommandFlag {
    pub scope: FlagScope,
    /// Without its dashes.
    pub name: String,
    pub value: Option<String>,
}

/// A deck and its options.
#[derive(Clone, Default)]
pub struct CommandLine {
    /// Empty if no deck is named.
    pub deck: String,
    pub flags: Vec<CommandFlag>,
}

impl CommandFlag {
    /// An option that has a value.
    pub fn new(scope: FlagScope, name: &str, value: impl Serialize) -> Self {
        let value = json!(value);
        let text = value.as_str().map(str::to_owned);
        Self {
            scope,
            name: name.to_owned(),
            value: text.or_else(|| Some(value.to_string())),
        }
    }

    /// An option that has none.
    pub fn switch(scope: FlagScope, name: &str) -> Self {
        let (name, value) = (name.to_owned(), None);
        Self { scope, name, value }
    }

    /// As it is typed into a shell.
    fn spelt(&self) -> String {
        let name = &self.name;
        match self.value.as_deref() {
            None => format!("--{name}"),
            Some(value) if value.starts_with('-') => format!("--{name}={}", shell_quoted(value)),
            Some(value) => format!("--{name} {}", shell_quoted(value)),
        }
    }
}

impl CommandLine {
    /// The names of the options that [`ProjectChoices::flags`] may give.
    pub const CHOSEN: [&str; 9] = [
        "edition",
        "title",
        "keep-back",
        "copies",
        "paper",
        "flip",
        "sides",
        "rules-size",
        "rules-colors",
    ];

    /// The whole of a command such as `export box`, which takes the options of `scope`.
    pub fn spelt(&self, command: &str, scope: FlagScope) -> String {
        let mut words = vec![format!("cutdeck {command}"), shell_quoted(&self.deck)];
        let taken = self.flags.iter().filter(|flag| flag.scope <= scope);
        words.extend(taken.map(CommandFlag::spelt));
        words.retain(|word| !word.is_empty());
        words.join(" ")
    }
}

impl ProjectChoices {
    /// The options that make these choices. Those that have their defaults are left out, but for
    /// the paper, whose default differs between computers.
    pub fn flags(&self, has_photos: bool) -> Vec<CommandFlag> {
        use FlagScope::{Build, Cards, Page, Paper};
        let [chosen, usual] = [self, &Self::default()].map(|it| {
            [
                CommandFlag::new(Cards, "edition", it.editions.join(",")),
                CommandFlag::new(Cards, "title", it.title.as_deref().unwrap_or_default()),
                CommandFlag::new(Cards, "copies", it.copies),
                CommandFlag::new(Paper, "flip", it.flip),
                CommandFlag::new(Build, "sides", it.sides),
                CommandFlag::new(Build, "rules-size", it.rules_size.to_string()),
                CommandFlag::new(Build, "rules-colors", it.rules_colors),
            ]
        });
        let mut flags = vec![CommandFlag::new(Page, "paper", &self.paper)];
        for (chosen, usual) in chosen.into_iter().zip(usual) {
            flags.extend((chosen.value != usual.value).then_some(chosen));
        }
        flags.extend(
            self.orientation
                .map(|it| CommandFlag::new(Build, "orientation", it)),
        );
        flags.extend((self.language.as_ref()).map(|it| CommandFlag::new(Build, "language", it)));
        if self.keep_back && has_photos {
            flags.push(CommandFlag::switch(Cards, "keep-back"));
        }
        flags
    }
}

/// The text as one word of a command that can be pasted into a shell.
pub fn shell_quoted(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let is_plain =
        |c: char| c.is_alphanumeric() || std::path::is_separator(c) || "._-+:,".contains(c);
    if text.chars().all(is_plain) {
        text
    } else if cfg!(windows) || !text.contains(['$', '`', '"', '\\', '!']) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
