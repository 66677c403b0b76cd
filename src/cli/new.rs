//! `cutdeck new`: a folder with a commented deck that builds at once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::{Console, Failure, Outcome, columns, indented, one_line, shell_word};
use super::decks;
use super::diagnostics::with_flags;
use super::disk::Disk;
use super::root::Root;
use super::staging::Staging;
use crate::base::diag::{DiagnosticKind, Report, Result, did_you_mean, error, hint, plural};
use crate::base::geom::{CardSize, Length, Point, Size};
use crate::base::progress::Progress;
use crate::deck::{ILLUSTRATED, slug};
use crate::frame::Flip;
use crate::import::{
    DeckKind, Import, ImportAnswers, ImportSummary, NewDeck, NewFile, PICTURE_FOLDERS, PdfAnswers,
    has_only_rows, holds_cards, is_pdf, kinds_hint, title_of,
};
use crate::layout::card::typed_bleed;
use crate::source::typed::{gap, grid, origin, parsed};

/// Start a deck of your own
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cutdeck new my-game                      a small commented deck
  cutdeck new my-stool --from stool        an editable copy of a bundled game, with its art
  cutdeck new my-game --from cards.xlsx    a card for each row of a spreadsheet, JSON file or list
  cutdeck new my-game --from cards/        finished cards, from a folder of their pictures
  cutdeck new my-game --from game.pdf      the cards of a print-and-play PDF
  cutdeck new memory --from holiday/       a pair of cards for each picture in a folder")]
pub struct NewArgs {
    /// The folder to make
    dir: PathBuf,
    /// A bundled deck, a spreadsheet, a JSON or YAML file, a list, a PDF or a folder of pictures to
    /// start from
    #[arg(long, value_name = "DECK")]
    from: Option<PathBuf>,
    #[command(flatten)]
    answers: AnswerArgs,
}

#[derive(clap::Args)]
#[group(id = "answers", multiple = true, requires = "from")]
struct AnswerArgs {
    /// The kind of deck: finished, memory, flash, list, game or trumps [default: by the file]
    #[arg(long = "as", value_name = "KIND", value_parser = parsed::<DeckKind>)]
    kind: Option<DeckKind>,
    /// The sheet of a workbook, or the list in a JSON or YAML file, to start from
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// A deck list, with lines such as "4 Old Elm", of the cards to take
    #[arg(long, value_name = "FILE", help_heading = FINISHED)]
    list: Option<PathBuf>,
    /// Their size once cut: a preset such as poker, WxH, or "circle 80mm" [default: by the file]
    #[arg(long, value_name = "SIZE", value_parser = parsed::<CardSize>, help_heading = FINISHED)]
    card_size: Option<CardSize>,
    /// The bleed that each already has on every side, such as 3mm [default: by the file]
    #[arg(long, value_name = "LENGTH", value_parser = typed_bleed, help_heading = FINISHED)]
    bleed: Option<Length>,
    /// Their backs: none; in a folder, a picture's name; in a PDF, even, odd, fold or pages
    /// such as 10
    #[arg(long, value_name = "WHICH", help_heading = FINISHED)]
    backs: Option<String>,
    /// The columns and rows of cards on a page, such as 3x3 [default: by its marks or edges]
    #[arg(long, value_name = "CxR", value_parser = grid, help_heading = PDF)]
    grid: Option<[usize; 2]>,
    /// The first card's top left corner, from the page's, such as 0.5in,0.25in
    #[arg(long, value_name = "X,Y", value_parser = origin, help_heading = PDF)]
    origin: Option<Point>,
    /// The space between cards, or X,Y for across and down
    #[arg(long, value_name = "LENGTH", value_parser = gap, help_heading = PDF)]
    gap: Option<Size>,
    /// The pages that hold cards, such as 2-9,12
    #[arg(long, value_name = "PAGES", help_heading = PDF)]
    pages: Option<String>,
    /// The edge on which the PDF's own sheets turn over [default: by the file, or left to right]
    #[arg(long, value_name = "EDGE", help_heading = PDF)]
    flip: Option<Flip>,
}

const FINISHED: &str = "Finished cards";
const PDF: &str = "Cards in a PDF";

impl AnswerArgs {
    fn on(&self, disk: &Arc<Disk>) -> ImportAnswers {
        ImportAnswers {
            kind: self.kind,
            sheet: self.sheet.clone(),
            list: self.list.as_ref().map(|file| disk.place(file)),
            card_size: self.card_size.map(|card| card.size),
            card_contour: self.card_size.unwrap_or_default().contour,
            bleed: self.bleed,
            pdf: PdfAnswers {
                grid: self.grid,
                origin: self.origin,
                gap: self.gap,
                pages: self.pages.clone(),
                backs: self.backs.clone(),
                flip: self.flip,
            },
        }
    }
}

/// Writes the new deck, unless a file is in its way. One that does not build yet is written too, to
/// be mended, but the command then fails.
pub fn run(args: &NewArgs, root: &Root, console: Console) -> Outcome {
    let report = Report::default();
    let disk = disk_for(args, root);
    let new = new_deck(args, &disk, &report, &console.progress());
    let refused = Report::default();
    disk.report_refusals(&refused);
    console.settle(&refused)?;
    let new = new.inspect_err(|_| console.show(&report));
    let new = new.map_err(|fault| match fault.kind {
        // Scripts may rely on the status of 1 that a needless --sheet has always given.
        DiagnosticKind::Usage if args.answers.sheet.is_none() => Failure::Usage(fault),
        _ => Failure::Fault(fault),
    })?;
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
fn disk_for(args: &NewArgs, root: &Root) -> Arc<Disk> {
    let mut root = root.clone();
    if let Some(list) = &args.answers.list {
        root.allow(list);
    }
    if let Some(from) = &args.from {
        root.allow(from);
        if holds_cards(from) {
            for folder in PICTURE_FOLDERS {
                root.allow_name(&from.with_file_name(".."), folder);
            }
            root.allow_around(from);
        } else if from.is_dir() {
            let mut own = root.clone();
            own.allow_around(&from.join("art.toml"));
            // Rows may name pictures beside their folder. A folder of pictures has no such need.
            if has_only_rows(&Disk::new(own).place(from)) {
                for folder in PICTURE_FOLDERS {
                    root.allow_name(&from.join(".."), folder);
                }
            }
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
    let import = Import {
        file: &place,
        answers: &args.answers.on(disk),
        title: &title,
        dir: &args.dir,
    };
    let is_folder = from.is_dir() && !from.join("deck.toml").exists();
    if let Some(fault) = place.web_address_error() {
        Err(fault)
    } else if let Some(game) = ILLUSTRATED.iter().find(|game| from == Path::new(game)) {
        if let Some(setting) = import.answers.first_given() {
            let fault = error!(
                Usage,
                "`{name}` is a bundled deck, which is copied as it is"
            );
            let folder = format!(", or write ./{name} for a folder of that name");
            return Err(fault.hint(hint!["leave out ", setting, folder]));
        }
        NewDeck::from_game(game, &slug(&folder_name))
    } else if holds_cards(from) || is_pdf(from) || is_folder {
        import.run(report, progress)
    } else {
        let hint = format!(
            "name a spreadsheet, a .json, .yaml or .txt file, a PDF, a folder of pictures or a \
             bundled deck; {}",
            decks::rulebook_hint(from, disk).unwrap_or_else(|| did_you_mean(&name, ILLUSTRATED))
        );
        Err(error!(UnsupportedFormat, "cannot start a deck from `{name}`").hint(hint))
    }
}

fn in_words(summary: ImportSummary) -> String {
    let mut text = one_line(&summary.headline) + "\n" + &indented(&columns(&summary.places));
    let mut choices = summary.choices;
    if let [kind, others @ ..] = &summary.kinds[..] {
        let mut line = format!("The kind of deck is `{}`.", kind.word());
        if !others.is_empty() {
            line += &with_flags(&hint![
                " It could also be made with ",
                kinds_hint(others),
                "."
            ]);
        }
        choices.insert(0, line);
    }
    let to_do = summary.to_do.iter().map(with_flags).collect();
    for (heading, lines) in [
        ("Chosen", [choices, summary.in_deck_file].concat()),
        ("To do", to_do),
    ] {
        if !lines.is_empty() {
            text += &format!("{heading}:\n");
        }
        text.extend(lines.iter().map(|line| indented(&one_line(line))));
    }
    text
}
