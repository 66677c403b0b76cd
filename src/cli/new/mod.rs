//! `cutdeck new`: a folder with a commented deck that builds at once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::{Console, Failure, Outcome, one_line, shell_word};
use super::disk::Disk;
use super::root::Root;
use super::schema::deck_schema;
use super::staging::Staging;
use crate::base::diag::{Report, Result, did_you_mean, error, plural};
use crate::base::limits;
use crate::base::progress::Progress;
use crate::deck::{self, BUNDLED, PICTURE_EXTENSIONS, slug};
use crate::import;
use crate::source::Place;
pub use import::is_spreadsheet;
use import::{Import, holds_cards};

/// Start a deck of your own
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cutdeck new my-game                      a small commented deck
  cutdeck new my-stool --from stool        an editable copy of a bundled game, with its art
  cutdeck new my-game --from cards.xlsx    a card for each row of a spreadsheet, JSON file or list
  cutdeck new memory --from holiday/       a pair of cards for each picture in a folder")]
pub struct Args {
    /// The folder to make
    dir: PathBuf,
    /// A bundled deck, a spreadsheet, a JSON file, a list or a folder of pictures to start from
    #[arg(long, value_name = "DECK")]
    from: Option<PathBuf>,
    /// The sheet of a workbook, or the list in a JSON file, to start from
    #[arg(long, value_name = "NAME", requires = "from")]
    sheet: Option<String>,
}

/// A new deck, before it is written.
#[derive(Default)]
pub struct Draft {
    /// The text of `deck.toml`.
    pub deck: String,
    /// Its other files, by path within the new folder.
    pub files: BTreeMap<String, Vec<u8>>,
    /// What was chosen for it, in whole lines.
    pub account: String,
}

/// Writes the new deck, unless a file is in its way. One that does not build yet is written too, to
/// be mended, but the command then fails.
pub fn run(args: &Args, root: &Root, console: Console) -> Outcome {
    let report = Report::default();
    let disk = disk_for(args.from.as_deref(), root);
    let drafted = draft(args, &disk, &report, &console.progress());
    let refused = Report::default();
    disk.report_refusals(&refused);
    console.settle(&refused)?;
    let draft = drafted.inspect_err(|_| console.show(&report))?;
    let written = plural(draft.write(&args.dir, console)?, "file");

    let dir = shell_word(&args.dir);
    let account = &draft.account;
    if console.settle(&report).is_err() {
        console.summary(account.trim_end())?;
        console.remark(format_args!(
            "Wrote {written} to {dir}, but the deck does not build yet. Mend the errors above, \
             then:\n  cutdeck check {dir}"
        ));
        return Err(Failure::Reported);
    }
    console.summary(format_args!(
        "{account}Wrote {written} to {dir}. Edit deck.toml there, then:\n  \
         cutdeck preview {dir}\n  cutdeck build {dir}"
    ))
}

/// A file to start from may be a stranger's too, so its links may not lead just anywhere.
fn disk_for(from: Option<&Path>, root: &Root) -> Arc<Disk> {
    let mut root = root.clone();
    if let Some(from) = from {
        root.allow(from);
        if holds_cards(from) {
            for folder in import::FOLDERS {
                root.allow_name(&from.with_file_name(".."), folder);
            }
            root.allow_around(from);
        } else {
            root.allow_around(&from.join("art.toml"));
        }
    }
    Disk::new(root)
}

fn draft(args: &Args, disk: &Arc<Disk>, report: &Report, progress: &Progress) -> Result<Draft> {
    let absolute = std::path::absolute(&args.dir).unwrap_or_default();
    let folder_name = absolute
        .file_name()
        .unwrap_or("my game".as_ref())
        .to_string_lossy();
    let title = title_of(&folder_name);
    let Some(from) = args.from.as_deref() else {
        return Ok(Draft::of_bundled("starter")?.replacing("\"Starter\"", &quoted(&title)));
    };
    let name = from.to_string_lossy();
    let place = disk.place(from);
    if let Some(fault) = place.web_address_error() {
        Err(fault)
    } else if holds_cards(from) {
        let import = Import {
            file: &place,
            sheet: args.sheet.as_deref(),
            title: &title,
            dir: &args.dir,
        };
        import.draft(report, progress)
    } else if args.sheet.is_some() {
        Err(
            error!(Usage, "`{name}` is not a workbook, and has no sheets")
                .hint("leave out --sheet"),
        )
    } else if BUNDLED.iter().any(|game| from == Path::new(game)) {
        from_game(&name, &slug(&folder_name))
    } else if from.is_dir() && !from.join("deck.toml").exists() {
        from_pictures(&place, &title)
    } else {
        let near = did_you_mean(&name, BUNDLED);
        Err(
            error!(UnsupportedFormat, "cannot start a deck from `{name}`").hint(format!(
                "name a spreadsheet, a .json or .txt file, a folder of pictures or a bundled deck; \
             {near}"
            )),
        )
    }
}

/// "My game" for `my-game`.
fn title_of(folder_name: &str) -> String {
    let words = folder_name.replace(['-', '_'], " ");
    let mut letters = words.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => words,
    }
}

/// A TOML string.
pub fn quoted(text: &str) -> String {
    toml::Value::from(one_line(text)).to_string()
}

/// A deck file with the line by which an editor finds its schema.
pub fn with_schema(deck: &str) -> String {
    format!("#:schema ./deck.schema.json\n{deck}")
}

fn from_game(name: &str, id: &str) -> Result<Draft> {
    let mut draft = Draft::of_bundled(name)?
        .replacing(&format!("../../art/{name}"), "art")
        .replacing(&format!("id = \"{name}\""), &format!("id = {}", quoted(id)));
    draft.copy(&Place::bundled("art").join(name), "art/")?;
    Ok(draft)
}

fn from_pictures(folder: &Place, title: &str) -> Result<Draft> {
    let mut files = BTreeMap::new();
    for file in folder.children()? {
        if PICTURE_EXTENSIONS.contains(&file.extension().as_str()) {
            files.insert(
                format!("pictures/{}", file.name()),
                file.read(limits::ASSET_BYTES)?,
            );
        }
    }
    if files.is_empty() {
        let hint = "pictures are SVG, PNG, JPEG, WebP or GIF files";
        return Err(error!(MissingFile, "there are no pictures in `{folder}`").hint(hint));
    }
    // Each player needs a chance of a pair.
    let players = format!("\"1..{}\"", files.len().min(6));
    let settings = folder.join("art.toml");
    if settings.is_file() {
        files.insert(
            "pictures/art.toml".to_owned(),
            settings.read(limits::SOURCE_BYTES)?,
        );
    }
    let mut draft = Draft::of_bundled("memory")?
        .replacing("\"1..6\"", &players)
        .replacing("\"Memory\"", &quoted(title));
    draft.files.extend(files);
    Ok(draft)
}

impl Draft {
    fn of_bundled(name: &str) -> Result<Self> {
        let file = deck::bundled(name);
        let mut draft = Self {
            deck: file.read_text()?.text.clone(),
            ..Self::default()
        };
        draft.copy(&file.parent(), "")?;
        Ok(draft)
    }

    fn replacing(self, old: &str, new: &str) -> Self {
        Self {
            deck: self.deck.replacen(old, new, 1),
            ..self
        }
    }

    /// Adds all that is under `folder`, with `prefix` before each path.
    fn copy(&mut self, folder: &Place, prefix: &str) -> Result<()> {
        for child in folder.children()? {
            let path = format!("{prefix}{}", child.name());
            if child.is_folder() {
                self.copy(&child, &format!("{path}/"))?;
            } else {
                self.files.insert(path, child.read(limits::ASSET_BYTES)?);
            }
        }
        Ok(())
    }

    /// Returns how many files were written.
    fn write(&self, dir: &Path, console: Console) -> Result<usize> {
        let schema = format!("{:#}\n", deck_schema());
        let deck = with_schema(&self.deck);
        let mut others = vec![("deck.schema.json", schema.as_bytes())];
        for (path, bytes) in &self.files {
            if !["deck.toml", "deck.schema.json"].contains(&path.as_str()) {
                others.push((path, bytes));
            }
        }
        let staging = Staging::new("choose another folder");
        let count = staging.write_tree(dir, ("deck.toml", deck.as_bytes()), &others, console)?;
        staging.commit().map_err(|unwritten| unwritten.fault)?;
        Ok(count)
    }
}
