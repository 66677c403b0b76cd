//! `cutdeck new`: a folder with a commented deck that builds at once.

mod import;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::console::{Console, Failure, Outcome, one_line};
use super::disk::Disk;
use super::schema::deck_schema;
use super::staging::Staging;
use crate::deck::{self, BUNDLED, PICTURE_EXTENSIONS, slug};
use crate::diag::{Report, Result, did_you_mean, error, list, plural};
use crate::limits;
use crate::progress::Progress;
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
struct Draft {
    /// The text of `deck.toml`.
    deck: String,
    /// Its other files, by path within the new folder.
    files: BTreeMap<String, Vec<u8>>,
    /// What was chosen for it, in whole lines.
    account: String,
}

/// Writes the new deck, unless a file is in its way. One that does not build yet is written too, to
/// be mended, but the command then fails.
pub fn run(args: &Args, console: Console) -> Outcome {
    let report = Report::default();
    let drafted = draft(args, &report, &console.progress());
    let draft = drafted.inspect_err(|_| console.show(&report))?;
    let written = plural(draft.write(&args.dir)?, "file");

    let mut dir = args.dir.display().to_string();
    if dir.contains(' ') {
        dir = quoted(&dir);
    }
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

fn draft(args: &Args, report: &Report, progress: &Progress) -> Result<Draft> {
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
    let place = Disk::new().place(from);
    if holds_cards(from) {
        let import = Import {
            file: &place,
            sheet: args.sheet.as_deref(),
            title: &title,
            dir: &args.dir,
        };
        import.draft(report, progress)
    } else if args.sheet.is_some() {
        Err(error!("`{name}` is not a workbook, and has no sheets").hint("leave out --sheet"))
    } else if BUNDLED.iter().any(|game| from == Path::new(game)) {
        from_game(&name, &slug(&folder_name))
    } else if from.is_dir() && !from.join("deck.toml").exists() {
        from_pictures(&place, &title)
    } else {
        let near = did_you_mean(&name, BUNDLED);
        Err(error!("cannot start a deck from `{name}`").hint(format!(
            "name a spreadsheet, a .json or .txt file, a folder of pictures or a bundled deck; \
             {near}"
        )))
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
fn quoted(text: &str) -> String {
    toml::Value::from(one_line(text)).to_string()
}

/// A deck file with the line by which an editor finds its schema.
fn with_schema(deck: &str) -> String {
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
        return Err(error!("there are no pictures in `{folder}`").hint(hint));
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
    fn write(&self, dir: &Path) -> Result<usize> {
        let schema = format!("{:#}\n", deck_schema());
        let deck = with_schema(&self.deck);
        let mut files: BTreeMap<&str, &[u8]> = BTreeMap::new();
        for (path, bytes) in &self.files {
            files.insert(path, bytes);
        }
        files.insert("deck.schema.json", schema.as_bytes());
        // A spreadsheet or picture that is already in the folder is just what would be put there.
        files.retain(|path, bytes| {
            !std::fs::read(dir.join(path)).is_ok_and(|there| there == *bytes)
        });
        files.insert("deck.toml", deck.as_bytes());

        let mut in_the_way = Vec::new();
        for path in files.keys().map(|path| dir.join(path)) {
            if path.symlink_metadata().is_ok() {
                in_the_way.push(format!("`{}`", path.display()));
            }
        }
        if !in_the_way.is_empty() {
            let fault = error!(
                "will not overwrite what already exists: {}",
                list(in_the_way)
            );
            return Err(fault.hint("choose another folder"));
        }

        let staging = Staging::new("choose another folder");
        for (path, bytes) in &files {
            staging.write(&dir.join(path), bytes)?;
        }
        staging.commit().map_err(|unwritten| unwritten.fault)?;
        Ok(files.len())
    }
}
