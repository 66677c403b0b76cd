//! What the page is told of the project as a whole.

use serde::Serialize;

use super::choices::{DECK_FILE, PHOTO_FOLDER, PRINTER_FILE};
use super::desk::DeskView;
use super::edit::HistorySummary;
use super::rulebook::RulebookState;
use super::{CommandFlag, CommandLine, FlagScope, Keeping, ProjectChoices};
use crate::plan::PrinterProfile;
use crate::source::Place;

/// The desk as it stood when a build began.
#[derive(Default, Serialize)]
pub struct ProjectState {
    /// How many changes the page has made to it.
    pub writes: u64,
    /// Whether there is a deck. Without one, the page shows its gallery.
    pub is_started: bool,
    /// Set if the deck is a rulebook.
    pub rulebook: Option<RulebookState>,
    pub choices: ProjectChoices,
    /// What the page's calibration does, in words.
    printer: Option<String>,
    /// Whether anything is held that the user could not have again with a few clicks.
    has_own_files: bool,
    /// Whether the deck is made from a file of the user's.
    #[serde(skip)]
    pub is_imported: bool,
    pub steps: HistorySummary,
    /// Whether the page may offer to make the folder of photos.
    pub lacks_folder: bool,
}

impl ProjectState {
    /// With no deck yet.
    pub fn new(desk: &DeskView, choices: ProjectChoices, steps: HistorySummary) -> Self {
        let (held, overlay) = (&desk.files.held, &desk.files.overlay);
        let printer = desk.printer().ok().flatten();
        let is_missing = |folder: Place| !folder.is_folder() && !folder.is_file();
        Self {
            writes: desk.files.writes,
            is_started: false,
            rulebook: None,
            choices,
            printer: printer.as_ref().map(PrinterProfile::in_words),
            has_own_files: held.has(PHOTO_FOLDER)
                || held.has(DECK_FILE)
                || desk.holds_rulebook()
                || overlay.has(""),
            is_imported: held.has(DECK_FILE),
            steps,
            lacks_folder: desk.setup.keeping == Keeping::Folder
                && desk.host.photo_folder().is_some_and(is_missing),
        }
    }

    /// Whether the command that gives the page's files has to read the saved project.
    pub fn is_needed(&self) -> bool {
        match &self.rulebook {
            Some(rulebook) => rulebook.text.is_some(),
            None => self.has_own_files || self.printer.is_some(),
        }
    }

    /// That command. `typed` is what the preview was started with, and `saved` is the name of the
    /// saved project.
    pub fn command_line(&self, typed: &CommandLine, saved: &str, has_photos: bool) -> CommandLine {
        if self.rulebook.is_some() {
            return self.rulebook_line(typed, saved);
        }
        let mut line = typed.clone();
        let is_whole = typed.deck.is_empty() || self.choices.deck.is_some();
        // The command refuses an empty folder.
        if self.has_own_files || !has_photos {
            line.flags.retain(|flag| flag.name != "photos");
        }
        if self.printer.is_some() {
            line.flags
                .retain(|flag| flag.name != "printer" && flag.name != "back-offset");
        }
        if self.is_needed() && is_whole {
            line.deck = saved.to_owned();
            return line;
        }

        let within = |path| format!("{saved}/{path}");
        if self.has_own_files {
            let photos = CommandFlag::new(FlagScope::Cards, "photos", within(PHOTO_FOLDER));
            line.flags.push(photos);
        }
        if self.printer.is_some() {
            let printer = CommandFlag::new(FlagScope::Paper, "printer", within(PRINTER_FILE));
            line.flags.push(printer);
        }
        line.flags.extend(self.choices.flags(has_photos));
        line.deck = self.choices.deck.clone().unwrap_or(line.deck);
        line
    }

    fn rulebook_line(&self, typed: &CommandLine, saved: &str) -> CommandLine {
        const CHOSEN: [&str; 5] = [
            "paper",
            "orientation",
            "rules-size",
            "rules-colors",
            "language",
        ];
        let mut line = typed.clone();
        line.flags.retain(|flag| flag.name == "root");
        if self.is_needed() {
            line.deck = saved.to_owned();
        } else {
            let flags = self.choices.flags(false).into_iter();
            line.flags
                .extend(flags.filter(|flag| CHOSEN.contains(&&*flag.name)));
        }
        line
    }
}
