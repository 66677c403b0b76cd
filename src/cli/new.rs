//! `cutdeck new`: a folder with a commented deck that builds at once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::{Console, Failure, Outcome, columns, indented, one_line, shell_word};
use super::decks;
use super::diagnostics::with_flags;
use super::disk::Disk;
use super::root::Root;
use super::staging::Staging;
use crate::base::diag::{Report, Result, did_you_mean, error, plural};
use crate::base::progress::Progress;
use crate::deck::{ILLUSTRATED, slug};
use crate::import::{
    Import, ImportAnswers, ImportSummary, NewDeck, NewFile, PICTURE_FOLDERS, holds_cards, title_of,
};

/// Start a deck of your own
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cutdeck new my-game                      a small commented deck
  cutdeck new my-stool --from stool        an editable copy of a bundled game, with its art
  cutdeck new my-game --from cards.xlsx    a card for each row of a spreadsheet, JSON file or list
  cutdeck new memory --from holiday/       a pair of cards for each picture in a folder")]
pub struct NewArgs {
    /// The folder to make
    dir: PathBuf,
    /// A bundled deck, a spreadsheet, a JSON file, a list or a folder of pictures to start from
    #[arg(long, value_name = "DECK")]
    from: Option<PathBuf>,
    /// The sheet of a workbook, or the list in a JSON file, to start from
    #[arg(long, value_name = "NAME", requires = "from")]
    sheet: Option<String>,
}

/// Writes the new deck, unless a file is in its way. One that does not build yet is written too, to
/// be mended, but the command then fails.
pub fn run(args: &NewArgs, root: &Root, console: Console) -> Outcome {
    let report = Report::default();
    let disk = disk_for(args.from.as_deref(), root);
    let new = new_deck(args, &disk, &report, &console.progress());
    let refused = Report::default();
    disk.report_refusals(&refused);
    console.settle(&refused)?;
    let new = new.inspect_err(|_| console.show(&report))?;
    let deck = NewFile::Bytes(new.deck.into());
    let mut staging = Staging::new("choose another folder", console);
    let count = staging.write_tree(&args.dir, ("deck.toml", &deck), &new.files)?;
    staging.commit()?;
    drop(staging);

    let (written, dir) = (plural(count, "file"), shell_word(&args.dir));
    let summary = new.summary.map(in_words).unwrap_or_default();
    if console.settle(&report).is_err() {
        console.summary(summary.trim_end())?;
        console.remark(format_args!(
            "Wrote {written} to {dir}, but the deck does not build yet. Mend the errors above, \
             then:\n  cutdeck check {dir}"
        ));
        return Err(Failure::Reported);
    }
    console.summary(format_args!(
        "{summary}Wrote {written} to {dir}. Edit deck.toml there, then:\n  \
         cutdeck preview {dir}\n  cutdeck build {dir}"
    ))
}

/// The file to start from may be a stranger's, so it gets a root as a deck does.
fn disk_for(from: Option<&Path>, root: &Root) -> Arc<Disk> {
    let mut root = root.clone();
    if let Some(from) = from {
        root.allow(from);
        if holds_cards(from) {
            for folder in PICTURE_FOLDERS {
                root.allow_name(&from.with_file_name(".."), folder);
            }
            root.allow_around(from);
        } else {
            root.allow_around(&from.join("art.toml"));
        }
    }
    Disk::new(root)
}

fn new_deck(
    args: &NewArgs,
    disk: &Arc<Disk>,
    report: &Report,
    progress: &Progress,
) -> Result<NewDeck> {
    let absolute = std::path::absolute(&args.dir).unwrap_or_default();
    let folder_name = absolute.file_name().unwrap_or("my game".as_ref());
    let folder_name = folder_name.to_string_lossy();
    let title = title_of(&folder_name);
    let Some(from) = args.from.as_deref() else {
        return NewDeck::starter(&title);
    };
    let name = from.to_string_lossy();
    let place = disk.place(from);
    if let Some(fault) = place.web_address_error() {
        Err(fault)
    } else if holds_cards(from) {
        let import = Import {
            file: &place,
            answers: &ImportAnswers {
                sheet: args.sheet.clone(),
                ..ImportAnswers::default()
            },
            title: &title,
            dir: &args.dir,
        };
        import.run(report, progress)
    } else if args.sheet.is_some() {
        let fault = error!(Usage, "`{name}` is not a workbook, and has no sheets");
        Err(fault.hint("leave out --sheet"))
    } else if let Some(game) = ILLUSTRATED.iter().find(|game| from == Path::new(game)) {
        NewDeck::from_game(game, &slug(&folder_name))
    } else if from.is_dir() && !from.join("deck.toml").exists() {
        NewDeck::from_pictures(&place, &title, report)
    } else {
        let hint = format!(
            "name a spreadsheet, a .json or .txt file, a folder of pictures or a bundled deck; {}",
            decks::rulebook_hint(from, disk).unwrap_or_else(|| did_you_mean(&name, ILLUSTRATED))
        );
        Err(error!(UnsupportedFormat, "cannot start a deck from `{name}`").hint(hint))
    }
}

fn in_words(summary: ImportSummary) -> String {
    let mut text = one_line(&summary.headline) + "\n" + &indented(&columns(&summary.places));
    let to_do = summary.to_do.iter().map(with_flags).collect();
    for (heading, lines) in [
        ("Chosen", [summary.choices, summary.in_deck_file].concat()),
        ("To do", to_do),
    ] {
        if !lines.is_empty() {
            text += &format!("{heading}:\n");
        }
        text.extend(lines.iter().map(|line| indented(&one_line(line))));
    }
    text
}
