//! Finds the decks that a command names, and the options that choose a version of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::{Console, Failure, Outcome, shell_word};
use super::disk::Disk;
use super::project;
use super::root::Root;
use crate::base::diag::{Report, Result, error, nearest};
use crate::base::geom::CardSize;
use crate::compile::CardRequest;
use crate::deck::{self, BUNDLED, Deck, DeckSelection, GAMES};
use crate::import::{is_pdf, is_spreadsheet};
use crate::source::Place;
use crate::source::typed::parsed;
use crate::studio::PROJECT_FILE;

#[derive(clap::Args, Clone, Default)]
pub struct VersionArgs {
    /// Use an edition, such as large-print; repeat to combine them
    #[arg(long = "edition", value_name = "NAME", value_delimiter = ',')]
    editions: Vec<String>,
    /// Print every card at this size: a preset such as jumbo, WxH, "circle 40mm" or "hex 50mm"
    #[arg(long, value_name = "SIZE", value_parser = parsed::<CardSize>)]
    card_size: Option<CardSize>,
}

impl VersionArgs {
    fn selection(&self) -> DeckSelection {
        DeckSelection {
            editions: self.editions.clone(),
            card_size: self.card_size,
            ..DeckSelection::default()
        }
    }

    /// One copy of every card in this version.
    pub fn request(&self) -> CardRequest {
        CardRequest {
            selection: self.selection(),
            ..CardRequest::default()
        }
    }
}

/// Reads a whole number that has a floor.
pub fn at_least<const LEAST: u64>(text: &str) -> std::result::Result<u64, String> {
    text.parse()
        .ok()
        .filter(|number| *number >= LEAST)
        .ok_or_else(|| format!("give a whole number, {LEAST} or more"))
}

/// Reads the `FIELD=VALUE` of `--where`.
pub fn condition(text: &str) -> std::result::Result<(String, String), String> {
    let (field, value) = text
        .split_once('=')
        .ok_or("write FIELD=VALUE, as in suit=green")?;
    Ok((field.trim().to_owned(), value.trim().to_owned()))
}

/// The decks named; with none, `deck.toml` here, or else the bundled games.
pub fn or_default(named: &[PathBuf]) -> Vec<PathBuf> {
    match named {
        [] if let Some(deck) = here() => vec![deck.into()],
        [] => GAMES.iter().map(PathBuf::from).collect(),
        named => named.to_vec(),
    }
}

/// The one deck that a command works on; with none named, `deck.toml` here.
pub fn only(named: Option<&Path>) -> Outcome<&Path> {
    named.or(here()).ok_or_else(|| {
        let fault = error!(
            MissingFile,
            "no deck is named, and there is no deck.toml here"
        );
        Failure::Usage(fault.hint(how_to_name_a_deck()))
    })
}

/// The project or the deck in the current folder.
pub fn here() -> Option<&'static Path> {
    let project = Path::new(PROJECT_FILE).exists().then_some(Path::new("."));
    project.or(Some(Path::new("deck.toml")).filter(|file| file.exists()))
}

fn how_to_name_a_deck() -> String {
    let bundled = BUNDLED.join(", ");
    format!("name a bundled deck ({bundled}), a .toml file or a folder")
}

/// The deck file for a bundled name, a `.toml` file or a folder. The user's own folder wins.
pub fn locate(named: &Path, disk: &Arc<Disk>) -> Result<Place> {
    let name = named.to_string_lossy();
    if let Some(fault) = disk.place(named).web_address_error() {
        return Err(fault);
    }
    if project::rulebook_of(named).is_some() {
        let fault = error!(
            UnsupportedFormat,
            "`{name}` is a project of rules, with no cards"
        );
        return Err(fault.hint(format!("run `cutdeck rules {}`", shell_word(named))));
    }
    if let Some(file) = project::deck_of(named)? {
        return Ok(file);
    }
    let is_bundled = BUNDLED.contains(&&*name);
    let is_file = named.exists() || named.extension().is_some();
    if is_file && !is_bundled && !named.is_dir() {
        if is_spreadsheet(named) {
            let hint = import_hint(named);
            let fault = error!(
                UnsupportedFormat,
                "`{name}` is a spreadsheet, not a deck file"
            );
            return Err(fault.hint(hint));
        }
        if let Some(mut hint) = rulebook_hint(named, disk) {
            if is_pdf(named) {
                hint = format!("if it holds cards, {}; {hint}", import_hint(named));
            }
            return Err(error!(UnsupportedFormat, "`{name}` is not a deck file").hint(hint));
        }
        return Ok(disk.deck_file(named, named));
    }
    let inside = disk.deck_file(named.join("deck.toml"), named);
    // Asked of `disk`, so that a watcher learns when a deck that has gone comes back.
    if inside.is_file() {
        return Ok(inside);
    }
    if named.is_dir() && !is_bundled {
        if !holds_pictures(&inside.parent()) {
            return Ok(inside);
        }
        let fault = error!(MissingFile, "cannot find `{inside}`");
        return Err(fault.hint(format!("the folder holds pictures; {}", import_hint(named))));
    }
    if is_bundled {
        return Ok(deck::bundled(&name));
    }
    let hint = match nearest(&name, BUNDLED) {
        Some(near) => format!("did you mean `{near}`?"),
        None => how_to_name_a_deck() + " with deck.toml",
    };
    Err(error!(MissingFile, "there is no deck `{name}`").hint(hint))
}

fn import_hint(named: &Path) -> String {
    let file = shell_word(named);
    format!("make a deck of it with `cutdeck new my-game --from {file}`")
}

/// Whether there are pictures in a folder or just under it, and no deck file of another name.
fn holds_pictures(folder: &Place) -> bool {
    let own = folder.children().unwrap_or_default();
    let is_deck = |file: &Place| file.extension() == "toml" && file.name() != deck::SETTINGS_FILE;
    let inner = own.iter().filter(|it| it.is_folder());
    let mut inner = inner.flat_map(|it| it.children().unwrap_or_default());
    !own.iter().any(is_deck)
        && (own.iter().any(deck::is_picture) || inner.any(|it| deck::is_picture(&it)))
}

/// What to do with a file that is named where a deck is wanted, if it may be a rulebook.
pub fn rulebook_hint(named: &Path, disk: &Arc<Disk>) -> Option<String> {
    let file = shell_word(named);
    let hint = format!("if it holds a game's rules, `cutdeck rules {file}` makes them large print");
    deck::is_rulebook(&disk.place(named)).then_some(hint)
}

/// Loads a deck for a command that draws nothing, printing any problems.
pub fn open(
    named: Option<&Path>,
    version: &VersionArgs,
    root: &Root,
    console: Console,
) -> Outcome<Deck> {
    let report = Report::default();
    let (named, mut root) = (only(named)?, root.clone());
    // A project's cards may be made from its photos.
    let photos = project::photos_of(named)?.inspect(|it| root.allow(it));
    let disk = Disk::new(root);
    let mut selection = version.selection();
    selection.artwork.photo_folder = photos.map(|it| disk.place(it));
    let deck = deck::load(&locate(named, &disk)?, &selection, &report);
    if let Some(deck) = &deck {
        deck.accepted.sift(&report);
    }
    disk.report_refusals(&report);
    console.settle(&report)?;
    deck.ok_or(Failure::Reported)
}
